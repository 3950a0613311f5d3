/* The look's figures, as a table and as graphs. */
#include "screens/match_view.h"

enum { ROW = 22, LABEL_WIDTH = 104, NAME_MARGIN = 28, SCROLL_WIDTH = 10 };

float match_view_figure(match_view *mv, int32_t figure, int32_t seat)
{
    const scene *s = mv->scene;
    TAC_ASSERT(figure >= 0 && figure < s->look->figure_count && seat >= 0);
    if (mv->figures_revision != s->revision) {
        mv->figures.count = 0;
        figures_measure(s, scene_verified_world(s), &mv->figures);
        mv->figures_revision = s->revision;
    }
    return seat <= s->seats ? mv->figures.items[figure_index(s, figure, seat)] : 0;
}

/* Under fog, the figures of other seats would be wrong, apart from those that allies share. */
bool figure_is_known(const match_view *mv, int32_t figure, int32_t seat)
{
    const scene *s = mv->scene;
    const int32_t ally = s->viewer ? s->viewer : mv->watched_seat;
    if (!seat || !s->has_fog || seat == s->viewer || (!s->viewer && !mv->is_partial)) return true;
    return ally && s->look->figures[figure].is_for_allies &&
           tac_seats_are_friends(scene_verified_world(s), ally, seat);
}

static bool is_of_world(const scene *s, int32_t figure)
{
    return s->look->figures[figure].is_of_world;
}

static bool is_listed(const scene *s, int32_t figure)
{
    return s->look->figures[figure].in_table || is_of_world(s, figure);
}

static int32_t count_listed(const scene *s)
{
    int32_t count = 0;
    for (int32_t f = 0; f < s->look->figure_count; f++) count += is_listed(s, f);
    return count;
}

/* Returns the first listed figure from this one on, wrapping round. At least one must be listed. */
static int32_t next_listed(const scene *s, int32_t figure)
{
    while (!is_listed(s, figure % s->look->figure_count)) figure++;
    return figure % s->look->figure_count;
}

void plot_draw(canvas *c, box b, const float *values, int32_t count, int32_t stride, point range,
               rgba colour)
{
    point from = {0};
    for (int32_t i = 0; i < count; i++) {
        point to = {
            b.x + b.w * (float)i / max_float((float)count - 1, 1),
            b.y + b.h * (1 - (values[tac_offset(i, stride)] - range.x) / (range.y - range.x))};
        /* Strokes that are shorter than they are wide leave gaps at each bend. */
        if (i && i < count - 1 && point_length(point_subtract(to, from)) < 3) continue;
        if (i) canvas_line(c, from, to, 2, colour);
        from = to;
    }
}

/* Rounds up to 1, 2, 4, 6, 8 or 10 times a power of ten. */
static float round_up(float value)
{
    float unit = powf(10, floorf(log10f(max_float(value, 2))));
    return value <= unit ? max_float(unit, 2) : 2 * unit * ceilf(value / (2 * unit));
}

static void draw_graph(const match_view *mv, canvas *c, box b, int32_t figure)
{
    const scene *s = mv->scene;
    const match_stats *past = &mv->match_stats;
    if (past->ticks.count < 2) return;
    int32_t stride = past->values.count / past->ticks.count;
    int32_t first = !is_of_world(s, figure);
    int32_t last = first ? s->seats : 0;
    if (figure_index(s, figure, last) >= stride) return;
    const float *values = past->values.items + figure_index(s, figure, 0);
    point range = {0};
    for (int32_t seat = first; seat <= last; seat++)
        for (int32_t i = 0; figure_is_known(mv, figure, seat) && i < past->ticks.count; i++)
            range = (point){min_float(range.x, values[i * stride + seat]),
                            max_float(range.y, values[i * stride + seat])};
    range = (point){range.x < 0 ? -round_up(-range.x) : 0, round_up(range.y)};

    box scale = cut_left(&b, 40, 6);
    box times = cut_bottom(&b, 14, 3);
    cut_top(&b, 6, 0);
    int32_t ticks[] = {past->ticks.items[0], past->ticks.items[past->ticks.count - 1]};
    for (int32_t i = 0; i <= 2; i++) {
        float y = b.y + b.h * (1 - (float)i / 2);
        canvas_fill(c, (box){b.x, y, b.w, 1}, colour_faded(RULE, 0.7F));
        text_put(c, (box){scale.x, y - 7, scale.w, 14}, (pen){10, DIM, .align = ALIGN_RIGHT},
                 string_of_number(range.x + (range.y - range.x) * (float)i / 2).text);
        if (i < 2)
            text_put(c, times, (pen){10, DIM, .align = i ? ALIGN_RIGHT : ALIGN_LEFT},
                     string_of_time(ticks[i], s->tick_rate).text);
    }
    for (int32_t seat = last; seat >= first; seat--)
        if (figure_is_known(mv, figure, seat))
            plot_draw(c, b, values + seat, past->ticks.count, stride, range,
                      seat ? seat_colour(s, seat) : s->look->figures[figure].colour);
    float now = (float)(scene_tick(s) - ticks[0]) / (float)(ticks[1] - ticks[0]);
    if (now >= 0 && now < 1)
        canvas_fill(c, (box){b.x + b.w * now, b.y, 1, b.h}, colour_faded(INK, 0.6F));
}

/* Names that are cut short may look alike, so such a name gets its seat's number in front. */
void seat_name_draw(const scene *s, canvas *c, box b, int32_t seat, pen p)
{
    const char *name = s->seat_names[seat - 1];
    canvas_disc(c, box_centre(cut_left(&b, 10, 6)), 5, seat_colour(s, seat));
    text_put(c, b, p, text_width(c, p, name) > b.w ? string_of("%d %s", seat, name).text : name);
}

/* Draws one block of the table, which has `count` seats in the first of `across` columns. */
static void draw_block(match_view *mv, ui *u, box *room, int32_t first, int32_t count,
                       int32_t across)
{
    const scene *s = mv->scene;
    canvas *c = u->canvas;
    float width = (room->w - LABEL_WIDTH) / (float)tac_max(across, 1);
    box head = cut_top(room, count ? ROW : 0, 0);
    cut_left(&head, LABEL_WIDTH, 0);
    for (int32_t seat = first; seat < first + count; seat++) {
        box b = cut_left(&head, width, 0);
        b = cut_right(
            &b, min_float(text_width(c, (pen){11}, s->seat_names[seat - 1]) + 21, width - 4), 0);
        seat_name_draw(s, c, b, seat, (pen){11, INK});
    }
    for (int32_t f = 0; f < s->look->figure_count; f++) {
        if (!is_listed(s, f) || (is_of_world(s, f) && first > 1)) continue;
        box row = cut_top(room, ROW, 0);
        const char *label = s->look->figures[f].label;
        if (ui_blank_button(u, row, string_of("Graph %s", label).text,
                            mv->graphed == f ? IS_PLAIN : IS_FLAT))
            mv->graphed = f;
        text_put(c, box_inset(cut_left(&row, LABEL_WIDTH, 0), 6, 0),
                 (pen){12, mv->graphed == f ? ACCENT : DIM}, label);
        if (is_of_world(s, f))
            text_put(c, box_inset(row, 4, 0), (pen){12, INK, .align = ALIGN_RIGHT},
                     string_of_number(match_view_figure(mv, f, 0)).text);
        for (int32_t seat = first; !is_of_world(s, f) && seat < first + count; seat++)
            text_put(
                c, box_inset(cut_left(&row, width, 0), 4, 0), (pen){12, INK, .align = ALIGN_RIGHT},
                figure_is_known(mv, f, seat) ? string_of_number(match_view_figure(mv, f, seat)).text
                                             : "?");
    }
}

static int32_t seats_listed(const scene *s)
{
    for (int32_t f = 0; f < s->look->figure_count; f++)
        if (is_listed(s, f) && !is_of_world(s, f)) return s->seats;
    return 0;
}

/* A column is wide enough for the longest name. Seats that do not fit go in further blocks. */
static float column_width(const scene *s, canvas *c)
{
    float width = 62;
    for (int32_t seat = 1; seat <= s->seats; seat++)
        width = max_float(width, text_width(c, (pen){11}, s->seat_names[seat - 1]) + NAME_MARGIN);
    return ceilf(width);
}

static float table_width(const scene *s, canvas *c)
{
    return LABEL_WIDTH + SCROLL_WIDTH + column_width(s, c) * (float)seats_listed(s) + 1;
}

static int32_t seats_across(const scene *s, canvas *c, float width)
{
    return tac_max((int32_t)((width - LABEL_WIDTH - SCROLL_WIDTH) / column_width(s, c)), 1);
}

/* The player's own achievements come first. */
static void draw_achievements(const match_view *mv, canvas *c, box *room)
{
    const match_stats *past = &mv->match_stats;
    for (int others = 0; others < 2; others++) {
        for (int32_t i = 0; i < past->marks.count; i++) {
            const game_notice *t = &past->marks.items[i];
            if (t->kind != TAC_NOTICE_ACHIEVEMENT || (t->seat != mv->selection.seat) != others)
                continue;
            short_string text =
                t->seat && others
                    ? string_of("%s: %s", mv->scene->seat_names[t->seat - 1], t->text.text)
                    : t->text;
            cut_top(room, 10, 0);
            box row = cut_top(room, text_height(c, room->w - 26, SMALL, text.text), 0);
            box badge = cut_left(&row, 22, 4);
            icon_put(c, ICON_STAR, (point){badge.x + 12, badge.y + 8}, 7,
                     t->seat ? seat_colour(mv->scene, t->seat) : ACCENT);
            text_wrap(c, row, pen_in(SMALL, INK), text.text);
        }
    }
}

static void draw_table(match_view *mv, ui *u, box b, bool with_achievements)
{
    int32_t seats = seats_listed(mv->scene);
    int32_t across = seats_across(mv->scene, u->canvas, b.w);
    box room = ui_scroll_begin(u, b, &mv->table_scroll);
    for (int32_t first = 1; first == 1 || first <= seats; first += across)
        draw_block(mv, u, &room, first, tac_min(across, seats - first + 1), tac_min(across, seats));
    if (with_achievements) draw_achievements(mv, u->canvas, &room);
    ui_scroll_end(u, b, &mv->table_scroll, room);
}

float stats_width(const scene *s, canvas *c, float room)
{
    const float usual = (float)(136 + 96 * seats_listed(s));
    return clamp(max_float(usual, table_width(s, c) + 20), 280, min_float(room - 250, 600));
}

void stats_panel(match_view *mv, ui *u, box room)
{
    int32_t figures = count_listed(mv->scene);
    int32_t seats = seats_listed(mv->scene);
    box b = cut_right(&room, stats_width(mv->scene, u->canvas, room.w), 0);
    int32_t blocks = 1 + tac_max(seats - 1, 0) / seats_across(mv->scene, u->canvas, b.w - 20);
    b.h = min_float(b.h, (float)(ROW * blocks * (figures + (seats > 0)) + 137));
    b = ui_panel(u, b, 10);
    box graph = cut_bottom(&b, 108, 8);
    draw_table(mv, u, b, false);
    if (figures)
        draw_graph(mv, u->canvas, graph, mv->graphed = next_listed(mv->scene, mv->graphed));
}

/* Sorts the seats by a figure, from the highest. Seats that tie, or are unknown, keep their order.
 */
static void rank_seats(match_view *mv, int32_t figure, int32_t *ranked)
{
    float scores[TAC_MAX_SEATS + 1];
    for (int32_t seat = 1; seat <= mv->scene->seats; seat++) {
        scores[seat] =
            figure_is_known(mv, figure, seat) ? match_view_figure(mv, figure, seat) : -INFINITY;
        int32_t at = seat - 1;
        for (; at > 0 && scores[ranked[at - 1]] < scores[seat]; at--) ranked[at] = ranked[at - 1];
        ranked[at] = seat;
    }
}

void score_table(match_view *mv, canvas *c, box room)
{
    enum { MAX_COLUMNS = 3, MAX_ROWS = 12, NAME_WIDTH = 120, COLUMN_WIDTH = 56 };
    const scene *s = mv->scene;
    int32_t figures[MAX_COLUMNS];
    int32_t ranked[TAC_MAX_SEATS] = {0};
    int32_t columns = 0;
    for (int32_t f = 0; f < s->look->figure_count && columns < MAX_COLUMNS; f++)
        if (s->look->figures[f].in_table) figures[columns++] = f;
    if (!columns) return;
    rank_seats(mv, figures[0], ranked);
    int32_t rows = tac_min(s->seats, MAX_ROWS);
    box b = cut_right(&room, (float)(NAME_WIDTH + columns * COLUMN_WIDTH + 20), 0);
    b.h = (float)(ROW * (rows + 1) + 12);
    canvas_rounded(c, b, 8, colour_faded(PANEL, 0.7F));
    b = box_inset(b, 10, 6);
    for (int32_t r = -1; r < rows; r++) {
        int32_t seat = r < 0 ? 0 : ranked[r];
        box row = cut_top(&b, ROW, 0);
        box name = cut_left(&row, NAME_WIDTH, 0);
        pen p = {12, seat ? INK : DIM, seat && seat == s->viewer ? FACE_BOLD : FACE_PLAIN};
        if (seat) seat_name_draw(s, c, name, seat, p);
        for (int32_t i = 0; i < columns; i++)
            text_put(c, cut_left(&row, COLUMN_WIDTH, 0), pen_at(p, ALIGN_RIGHT),
                     !seat ? s->look->figures[figures[i]].label
                     : figure_is_known(mv, figures[i], seat)
                         ? string_of_number(match_view_figure(mv, figures[i], seat)).text
                         : "?");
    }
}

void stats_sheet(match_view *mv, ui *u, box room)
{
    const scene *s = mv->scene;
    canvas *c = u->canvas;
    box left = cut_left(&room, clamp(table_width(s, c), 320, room.w * 0.68F), 24);
    int32_t figures = count_listed(s);
    if (figures) mv->graphed = next_listed(s, mv->graphed);
    draw_table(mv, u, left, true);
    /* The chosen figure gets a large graph, and the next few get small ones. */
    int32_t small = tac_min(figures - 1, tac_min((int32_t)(room.w / 150), 3));
    box row = small > 0 ? cut_bottom(&room, 130, 12) : room;
    float width = (row.w + 10) / max_float((float)small, 1) - 10;
    for (int32_t i = 0, figure = mv->graphed; i <= small;
         i++, figure = next_listed(s, figure + 1)) {
        box b = i ? cut_left(&row, width, 10) : room;
        canvas_rounded(c, b, 6, WELL);
        if (i && ui_clicked(u, b, "Small graph")) mv->graphed = figure;
        b = box_inset(b, 10, 6);
        text_put(c, cut_top(&b, 20, 2), i ? SMALL : STRONG, s->look->figures[figure].label);
        draw_graph(mv, c, b, figure);
    }
}
