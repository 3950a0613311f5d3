/* The figures that a look declares, as a table and as graphs. */
#include "screens/stage.h"

/* The library defines this, but the public API does not offer it yet. */
bool tac_is_defeated(const tac_world *world, int32_t seat);

enum { ROW = 22 };

float stage_figure(stage *st, int32_t figure, int32_t seat)
{
    const scene *s = st->scene;
    if (st->figures_showing != s->showing) {
        st->figures.count = 0;
        figures_measure(s, scene_world(s), &st->figures);
        st->figures_showing = s->showing;
    }
    return seat <= s->seats ? st->figures.items[figure_place(s, figure, seat)] : 0;
}

/* Under fog, what a seat can count of another is not the truth. */
static bool is_known(const scene *s, int32_t seat)
{
    return !seat || !s->viewer || !s->schema->has_fog || seat == s->viewer;
}

static bool is_of_world(const scene *s, int32_t figure)
{
    return s->look->figures.items[figure].show & TAC_SHOW_WORLD;
}

static bool is_listed(const scene *s, int32_t figure)
{
    return s->look->figures.items[figure].show & (TAC_SHOW_TABLE | TAC_SHOW_WORLD);
}

static int32_t count_listed(const scene *s)
{
    int32_t count = 0;
    for (int32_t f = 0; f < s->look->figures.count; f++) count += is_listed(s, f);
    return count;
}

/* From this one on, and round. There must be one. */
static int32_t next_listed(const scene *s, int32_t figure)
{
    while (!is_listed(s, figure % s->look->figures.count)) figure++;
    return figure % s->look->figures.count;
}

void plot_draw(canvas *c, box b, const float *values, int32_t count, int32_t stride, point range,
               tac_colour colour)
{
    point from = {0};
    for (int32_t i = 0; i < count; i++) {
        point to = {
            b.x + b.w * (float)i / most((float)count - 1, 1),
            b.y + b.h * (1 - (values[tac_offset(i, stride)] - range.x) / (range.y - range.x))};
        /* Strokes that are shorter than they are wide leave gaps at each bend. */
        if (i && i < count - 1 && point_length(point_less(to, from)) < 3) continue;
        if (i) canvas_line(c, from, to, 2, colour);
        from = to;
    }
}

/* The next of 1, 2, 4, 6, 8 or 10 times a power of ten. */
static float round_up(float value)
{
    float unit = powf(10, floorf(log10f(most(value, 2))));
    return value <= unit ? most(unit, 2) : 2 * unit * ceilf(value / (2 * unit));
}

static void draw_graph(const stage *st, canvas *c, box b, int32_t figure)
{
    const scene *s = st->scene;
    const match_stats *past = &st->match_stats;
    if (past->ticks.count < 2) return;
    int32_t stride = past->values.count / past->ticks.count;
    int32_t first = !is_of_world(s, figure);
    int32_t last = first ? s->seats : 0;
    if (figure_place(s, figure, last) >= stride) return;
    const float *values = past->values.items + figure_place(s, figure, 0);
    point range = {0};
    for (int32_t seat = first; seat <= last; seat++)
        for (int32_t i = 0; is_known(s, seat) && i < past->ticks.count; i++)
            range = (point){least(range.x, values[i * stride + seat]),
                            most(range.y, values[i * stride + seat])};
    range = (point){range.x < 0 ? -round_up(-range.x) : 0, round_up(range.y)};

    box scale = cut_left(&b, 40, 6);
    box times = cut_bottom(&b, 14, 3);
    cut_top(&b, 6, 0);
    int32_t ticks[] = {past->ticks.items[0], past->ticks.items[past->ticks.count - 1]};
    for (int32_t i = 0; i <= 2; i++) {
        float y = b.y + b.h * (1 - (float)i / 2);
        canvas_fill(c, (box){b.x, y, b.w, 1}, colour_faded(RULE, 0.7F));
        text_put(c, (box){scale.x, y - 7, scale.w, 14}, (pen){10, DIM, .align = ALIGN_RIGHT},
                 words_of_number(range.x + (range.y - range.x) * (float)i / 2).text);
        if (i < 2)
            text_put(c, times, (pen){10, DIM, .align = i ? ALIGN_RIGHT : ALIGN_LEFT},
                     words_of_time(ticks[i], s->schema->tick_rate).text);
    }
    for (int32_t seat = last; seat >= first; seat--)
        if (is_known(s, seat))
            plot_draw(c, b, values + seat, past->ticks.count, stride, range,
                      seat ? seat_colour(seat) : s->look->figures.items[figure].colour);
    float now = (float)(scene_tick(s) - ticks[0]) / (float)(ticks[1] - ticks[0]);
    if (now >= 0 && now < 1)
        canvas_fill(c, (box){b.x + b.w * now, b.y, 1, b.h}, colour_faded(INK, 0.6F));
}

/* Names that are cut short may all read alike, so they follow their seat's number. */
static void draw_seat_name(const scene *s, canvas *c, box b, int32_t seat, pen p)
{
    const char *name = s->seat_names[seat - 1];
    canvas_disc(c, box_middle(cut_left(&b, 10, 6)), 5, seat_colour(seat));
    text_put(c, b, p, text_width(c, p, name) > b.w ? words_of("%d %s", seat, name).text : name);
}

/* A column for each of `count` seats. */
static void draw_block(stage *st, ui *u, box *room, int32_t first, int32_t count)
{
    const scene *s = st->scene;
    canvas *c = u->canvas;
    float width = (room->w - 104) / (float)tac_max(count, 1);
    box head = cut_top(room, count ? ROW : 0, 0);
    cut_left(&head, 104, 0);
    for (int32_t seat = first; seat < first + count; seat++) {
        box b = cut_left(&head, width, 0);
        b = cut_right(&b, least(text_width(c, (pen){11}, s->seat_names[seat - 1]) + 21, width - 4),
                      0);
        draw_seat_name(s, c, b, seat, (pen){11, INK});
    }
    for (int32_t f = 0; f < s->look->figures.count; f++) {
        if (!is_listed(s, f) || (is_of_world(s, f) && first > 1)) continue;
        box row = cut_top(room, ROW, 0);
        const char *label = s->look->figures.items[f].label;
        if (ui_plate(u, row, words_of("Graph %s", label).text,
                     st->graphed == f ? IS_PLAIN : IS_FLAT))
            st->graphed = f;
        text_put(c, box_inset(cut_left(&row, 104, 0), 6, 0),
                 (pen){12, st->graphed == f ? ACCENT : DIM}, label);
        if (is_of_world(s, f))
            text_put(c, box_inset(row, 4, 0), (pen){12, INK, .align = ALIGN_RIGHT},
                     words_of_number(stage_figure(st, f, 0)).text);
        for (int32_t seat = first; !is_of_world(s, f) && seat < first + count; seat++)
            text_put(c, box_inset(cut_left(&row, width, 0), 4, 0),
                     (pen){12, INK, .align = ALIGN_RIGHT},
                     is_known(s, seat) ? words_of_number(stage_figure(st, f, seat)).text : "?");
    }
}

static int32_t seats_listed(const scene *s)
{
    for (int32_t f = 0; f < s->look->figures.count; f++)
        if (is_listed(s, f) && !is_of_world(s, f)) return s->seats;
    return 0;
}

static int32_t seats_across(float width) { return tac_max((int32_t)((width - 114) / 62), 1); }

/* The player's own come first. */
static void draw_feats(const stage *st, canvas *c, box *room)
{
    const match_stats *past = &st->match_stats;
    for (int others = 0; others < 2; others++) {
        for (int32_t i = 0; i < past->marks.count; i++) {
            const tiding *t = &past->marks.items[i];
            if (t->reaction->kind != TAC_NOTICE_ACHIEVEMENT ||
                (t->seat != st->selection.seat) != others)
                continue;
            words text = t->seat && others
                             ? words_of("%s: %s", st->scene->seat_names[t->seat - 1], t->text.text)
                             : t->text;
            cut_top(room, 10, 0);
            box row = cut_top(room, text_height(c, room->w - 26, SMALL, text.text), 0);
            box badge = cut_left(&row, 22, 4);
            icon_put(c, ICON_STAR, (point){badge.x + 12, badge.y + 8}, 7,
                     t->seat ? seat_colour(t->seat) : ACCENT);
            text_wrap(c, row, pen_in(SMALL, INK), text.text);
        }
    }
}

static void draw_table(stage *st, ui *u, box b, bool with_feats)
{
    int32_t seats = seats_listed(st->scene);
    int32_t across = seats_across(b.w);
    box room = ui_scroll_begin(u, b, &st->table_scroll);
    for (int32_t first = 1; first == 1 || first <= seats; first += across)
        draw_block(st, u, &room, first, tac_min(across, seats - first + 1));
    if (with_feats) draw_feats(st, u->canvas, &room);
    ui_scroll_end(u, b, &st->table_scroll, room);
}

float figures_width(const scene *s, float room)
{
    return clamp((float)(134 + 92 * seats_listed(s)), 280, least(room - 250, 560));
}

void figures_panel(stage *st, ui *u, box room)
{
    int32_t figures = count_listed(st->scene);
    int32_t seats = seats_listed(st->scene);
    box b = cut_right(&room, figures_width(st->scene, room.w), 0);
    int32_t blocks = 1 + tac_max(seats - 1, 0) / seats_across(b.w - 20);
    b.h = least(b.h, (float)(ROW * blocks * (figures + (seats > 0)) + 137));
    b = ui_panel(u, b, 10);
    box graph = cut_bottom(&b, 108, 8);
    draw_table(st, u, b, false);
    if (figures)
        draw_graph(st, u->canvas, graph, st->graphed = next_listed(st->scene, st->graphed));
}

bool is_defeated(const scene *s, int32_t seat)
{
    tac_formula_scope outlook = scene_outlook(s, tac_world_seat(scene_world(s), seat), 0);
    return seat && (s->look->defeated ? tac_formula_holds(s->look->defeated, &outlook)
                                      : tac_is_defeated(scene_world(s), seat));
}

words outcome_of(const scene *s, int32_t player)
{
    int32_t winner = tac_world_winner(scene_world(s));
    if (player && winner && tac_seats_are_friends(scene_world(s), winner, player))
        return words_of("Victory");
    if (player && (winner || is_defeated(s, player))) return words_of("Defeat");
    if (winner < 1 || winner > s->seats) return words_of("The match is over");
    for (int32_t seat = 1; seat <= s->seats; seat++)
        if (seat != winner && tac_seats_are_friends(scene_world(s), seat, winner))
            return words_of("%s's team has won", s->seat_names[winner - 1]);
    return words_of("%s has won", s->seat_names[winner - 1]);
}

static void draw_roll(const scene *s, canvas *c, box row)
{
    int32_t winner = tac_world_winner(scene_world(s));
    float width = least(row.w / most((float)s->seats, 1), 210);
    for (int32_t seat = 1; seat <= s->seats && width > 50; seat++) {
        box b = cut_left(&row, width - 6, 6);
        canvas_rounded(c, b, 5, WELL);
        b = box_inset(b, 9, 0);
        if (winner && tac_seats_are_friends(scene_world(s), seat, winner))
            icon_put(c, ICON_STAR, box_middle(cut_right(&b, 16, 2)), 8, ACCENT);
        draw_seat_name(s, c, b, seat, BODY);
    }
}

box result_dialogue(stage *st, ui *u, const char *title)
{
    const scene *s = st->scene;
    canvas *c = u->canvas;
    box room = ui_dialogue(u, 1020, 610, title);
    text_print(c, (box){room.x, room.y - 40, room.w, 26}, pen_at(QUIET, ALIGN_RIGHT), "%s, %s",
               s->look->title, words_of_time(scene_tick(s), s->schema->tick_rate).text);
    box buttons = cut_bottom(&room, 34, 16);
    draw_roll(s, c, cut_top(&room, 30, 16));
    box left = cut_left(&room, s->seats > 2 ? 420 : 320, 24);
    int32_t figures = count_listed(s);
    if (figures) st->graphed = next_listed(s, st->graphed);
    draw_table(st, u, left, true);
    /* The one that is chosen is large, and those after it are small. */
    int32_t small = tac_min(figures - 1, 3);
    box row = small > 0 ? cut_bottom(&room, 130, 12) : room;
    float width = (row.w + 10) / most((float)small, 1) - 10;
    for (int32_t i = 0, figure = st->graphed; i <= small;
         i++, figure = next_listed(s, figure + 1)) {
        box b = i ? cut_left(&row, width, 10) : room;

        canvas_rounded(c, b, 6, WELL);
        if (i && ui_clicked(u, b, "Small graph")) st->graphed = figure;
        b = box_inset(b, 10, 6);
        text_put(c, cut_top(&b, 20, 2), i ? SMALL : STRONG, s->look->figures.items[figure].label);
        draw_graph(st, c, b, figure);
    }
    return buttons;
}
