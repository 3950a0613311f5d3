/* The panels that every match view has. */
#include <stdio.h>

#include "screens/game_panels.h"
#include "screens/match_view.h"

typedef struct figure_text {
    short_string amount;
    bool is_at_limit;
    float label_width, amount_width;
} figure_text;

static figure_text measure_figure(match_view *mv, canvas *c, int32_t number, int32_t seat)
{
    const scene *s = mv->scene;
    const look_figure *figure = &s->look->figures[number];
    tac_entity self = seat ? tac_world_seat(scene_world(s), seat) : TAC_WORLD_ID;
    double value = match_view_figure(mv, number, seat);
    double limit = 0;
    tac_formula_evaluate(figure->of, scene_verified_world(s), s->viewer, &self, 1, 0, &limit);
    short_string amount = string_of_number(value);
    if (limit > 0) amount = string_of("%s / %s", amount.text, string_of_number(limit).text);
    return (figure_text){amount, limit > 0 && value >= limit,
                         text_width(c, QUIET, figure->label) + 6,
                         max_float(text_width(c, STRONG, amount.text), 34) + 14};
}

float figure_width(match_view *mv, canvas *c, int32_t figure, int32_t seat)
{
    const figure_text text = measure_figure(mv, c, figure, seat);
    return 16 + text.label_width + text.amount_width;
}

void figure_draw(match_view *mv, canvas *c, box *row, int32_t figure, int32_t seat)
{
    const look_figure *look = &mv->scene->look->figures[figure];
    const figure_text text = measure_figure(mv, c, figure, seat);
    canvas_disc(c, box_centre(cut_left(row, 10, 6)), 5, look->colour);
    text_put(c, cut_left(row, text.label_width, 0), QUIET, look->label);
    text_put(c, cut_left(row, text.amount_width, 0), pen_in(STRONG, text.is_at_limit ? BAD : INK),
             text.amount.text);
}

/* They leave room for what the screen adds at the right of the bar. */
static void draw_top_figures(match_view *mv, ui *u, box *row)
{
    const scene *s = mv->scene;
    for (int32_t f = 0; f < s->look->figure_count; f++) {
        const look_figure *figure = &s->look->figures[f];
        int32_t seat = figure->is_of_world ? 0 : s->viewer ? s->viewer : mv->orders.seat;
        if (!figure->in_top_bar || (!seat && !figure->is_of_world)) continue;
        if (row->w < figure_width(mv, u->canvas, f, seat) + 80) break;
        figure_draw(mv, u->canvas, row, f, seat);
    }
}

static void switch_button(ui *u, box *row, const char *label, hotkey key, const char *tip, bool *on)
{
    box b = ui_cut_button(u, row, label, ALIGN_RIGHT);
    *on ^= ui_button(u, b, label, *on ? IS_ON : IS_FLAT) || hotkey_pressed(u, key);
    ui_tip(u, b, with_key(label, hotkey_name(u, key)).text, tip);
}

box top_bar(match_view *mv, ui *u)
{
    canvas *c = u->canvas;
    box bar = {0, 0, c->bounds.w, BAR_HEIGHT};
    u->covered |= ui_over(u, bar);
    canvas_fill(c, bar, PANEL);
    canvas_fill(c, (box){0, bar.h - 1, bar.w, 1}, RULE);
    box row = box_inset(bar, GAP, 6);
    if (ui_button(u, ui_cut_button(u, &row, "Menu", ALIGN_LEFT), "Menu", IS_PLAIN))
        mv->dialog = DIALOG_MENU;
    text_put(c, cut_left(&row, 62, 8), pen_at(STRONG, ALIGN_MIDDLE),
             string_of_time(scene_tick(mv->scene), mv->scene->tick_rate).text);
    if (ui_button(u, ui_cut_button(u, &row, "Keys", ALIGN_RIGHT), "Keys", IS_FLAT))
        mv->dialog = DIALOG_KEYS;
    switch_button(u, &row, "Inspect", HOTKEY_INSPECT,
                  "The fields of what is selected, and overlays.", &mv->inspector.open);
    switch_button(u, &row, "Statistics", HOTKEY_STATISTICS,
                  "A table and graphs of how each player is doing.", &mv->shows_stats);
    draw_top_figures(mv, u, &row);
    return row;
}

/* A line goes in the log when it is first shown. */
static void log_line(match_view *mv, const widget_pass *pass)
{
    const shown_widget *line = pass->line;
    bool is_new = pass->queued ? !pass->queued->is_logged : line && line->look != mv->standing_line;
    if (pass->queued)
        pass->queued->is_logged = true;
    else
        mv->standing_line = line ? line->look : NULL;
    if (!is_new) return;
    int32_t owner = line->entity ? line->subject_owner : 0;
    if (owner < 0 || owner > TAC_MAX_SEATS) owner = 0;
    log_message entry = {MESSAGE_DIALOGUE, string_of("%s", line->text),
                         .colour = mv->scene->colour_numbers[owner],
                         .serial = pass->queued ? pass->queued->serial : 0};
    snprintf(entry.speaker, sizeof entry.speaker, "%s", line->speaker);
    message_log_post(&mv->log, entry);
}

void own_panels(match_view *mv, ui *u, box room)
{
    scene *s = mv->scene;
    widget_pass pass = {s, u, mv->orders.seat, .takes_space = mv->is_mirror && mv->orders.seat};
    s->editor = mv->orders.seat;
    cut_right(&room, mv->inspector.open ? INSPECTOR_WIDTH + GAP : 0, 0);
    cut_right(&room, mv->shows_stats ? stats_width(s, u->canvas, room.w) + GAP : 0, 0);
    cut_right(&room, mv->players.is_open ? PLAYERS_WIDTH + GAP : 0, 0);
    cut_top(&room, mv->headroom, 0);
    game_panels_draw(&pass, room);
    mv->notice_drop = pass.top_left_height;
    mv->notice_width = pass.top_left_width;
    mv->refusal_limit = pass.bottom_top > 0 ? pass.bottom_top - 20 : 0;
    log_line(mv, &pass);
    if (pass.pressed) {
        tac_entity self = 0;
        orders_press_widget(&mv->orders, &mv->selection, s, pass.pressed, u->in.shift);
        if (!orders_action_state(&mv->orders, &mv->selection, s, mv->orders.pressed, &self))
            message_log_print(&mv->log, MESSAGE_REFUSAL, "%s needs a unit that can do it.",
                              pass.pressed->text);
    }
    if (pass.closes_line) story_dismiss(&s->story);
}

static bool has_own_panels(const game_look *look)
{
    for (int32_t i = 0; i < look->widget_count; i++)
        if (look->widgets[i].kind == TAC_WIDGET_PANEL) return true;
    return false;
}

int32_t side_panels(match_view *mv, ui *u, box room)
{
    if (mv->dialog == DIALOG_RESULT) return -1; /* the dialog would hide most of them */
    int32_t typed =
        mv->inspector.open ? inspector_panel(mv, u, cut_right(&room, INSPECTOR_WIDTH, GAP)) : -1;
    cut_top(&room, mv->headroom, 0);
    if (mv->shows_stats) stats_panel(mv, u, room);
    if (mv->is_clean && !mv->shows_stats && !mv->players.is_open &&
        !has_own_panels(mv->scene->look))
        score_table(mv, u->canvas, room);
    cut_top(&room, mv->notice_drop, 0);
    room.w = min_float(mv->notice_width > 0 ? mv->notice_width : room.w, 330);
    room.h = min_float(room.h, 250);
    /* In a clean view, a click on a notice goes through it to the game. */
    bool was_blocked = u->blocked;
    u->blocked |= mv->is_clean;
    const log_message *clicked = message_log_draw(&mv->log, u, room);
    u->blocked = was_blocked;
    if (clicked) mv->scene->camera.centre = clicked->place;
    return typed;
}

static void draw_bars(const scene *s, canvas *c, const actor *p, box *room)
{
    const look_drawing *d = drawing_of(s, p->type);
    for (int32_t i = 0; i < d->bar_count && room->h >= 15; i++) {
        const look_bar *bar = &d->bars[i];
        float part = bar_fraction(s, bar, p->id);
        if (part < 0) continue;
        box row = cut_top(room, 15, 1);
        box track = box_inset(cut_left(&row, min_float(130, row.w / 2), 8), 0, 4);
        canvas_rounded(c, track, 3, WELL);
        canvas_rounded(c, (box){track.x, track.y, track.w * part, track.h}, 3,
                       bar_colour(bar, part, seat_colour(s, p->owner)));
        text_print(c, row, SMALL, "%s %s / %s", bar->label ? bar->label : "",
                   string_of_number(max_float((float)scene_value(s, bar->value, p->id), 0)).text,
                   string_of_number(scene_value(s, bar->max, p->id)).text);
    }
}

static void describe_one(match_view *mv, ui *u, const actor *p, box room)
{
    const scene *s = mv->scene;
    const look_drawing *d = drawing_of(s, p->type);
    canvas *c = u->canvas;
    box frame = cut_left(&room, 76, 12);
    canvas_rounded(c, frame, 6, WELL);
    entity_portrait_draw(s, c, box_inset(frame, 9, 9), p->id);
    box title = cut_top(&room, 20, 2);
    cut_left(&title, text_put(c, title, (pen){15, INK, FACE_BOLD}, d->label), 10);
    if (p->owner >= 1 && p->owner <= s->seats)
        cut_left(
            &title,
            text_put(c, title, pen_in(BODY, seat_ink(s, p->owner)), s->seat_names[p->owner - 1]),
            10);
    if (p->remembered) text_put(c, title, SMALL, "as last seen");
    if (queue_length(s, p)) queue_draw(mv, u, p, cut_bottom(&room, 34, 2));
    draw_bars(s, c, p, &room);
    for (int32_t i = 0; i < d->detail_count && room.h >= 16; i++)
        if (scene_holds(s, d->details[i].when, p->id))
            text_put(c, cut_top(&room, 16, 0), pen_in(SMALL, INK),
                     scene_phrase(s, d->details[i].part, p->id).text);
    if (room.h >= text_height(c, room.w, SMALL, d->about)) text_wrap(c, room, SMALL, d->about);
}

static void describe_many(match_view *mv, ui *u, box room)
{
    const scene *s = mv->scene;
    struct tally {
        int32_t count, owner;
        float health;
    } *tallies = tac_allocate((size_t)s->type_count, sizeof *tallies);
    for (int32_t i = 0; i < mv->selection.ids.count; i++) {
        const actor *p = scene_actor(s, mv->selection.ids.items[i]);
        if (!p) continue;
        tallies[p->type].count++;
        tallies[p->type].owner = p->owner;
        if (drawing_of(s, p->type)->bar_count)
            tallies[p->type].health +=
                max_float(bar_fraction(s, drawing_of(s, p->type)->bars, p->id), 0);
    }
    text_print(u->canvas, cut_top(&room, 20, 6), (pen){15, INK, FACE_BOLD}, "%s selected",
               string_of_number(mv->selection.ids.count).text);
    for (int32_t type = 1; type < s->type_count && room.w >= 62; type++) {
        const look_drawing *d = drawing_of(s, type);
        if (!tallies[type].count) continue;
        box b = cut_left(&room, 62, 5);
        float health = tallies[type].health / (float)tallies[type].count;
        if (ui_blank_button(u, b, string_of("Only %s", d->label).text, IS_PLAIN))
            selection_filter(&mv->selection, s, type, !u->in.shift);
        ui_tip(u, b, d->label, "Click to keep only these, or Shift-click to drop them.");
        b = box_inset(b, 6, 5);
        box track = cut_bottom(&b, 3, 2);
        if (d->bar_count)
            canvas_fill(u->canvas, (box){track.x, track.y, track.w * health, track.h},
                        bar_colour(d->bars, health, seat_colour(s, tallies[type].owner)));
        text_print(u->canvas, cut_bottom(&b, 14, 1), pen_at(STRONG, ALIGN_MIDDLE), "%d",
                   tallies[type].count);
        portrait_draw(s, u->canvas, b, type, tallies[type].owner, 1);
    }
    free(tallies);
}

static int32_t count_kinds(const match_view *mv)
{
    tac_ints types = {0};
    for (int32_t i = 0; i < mv->selection.ids.count; i++) {
        int32_t type = tac_world_type_of(scene_world(mv->scene), mv->selection.ids.items[i]);
        if (!type || ids_contain(&types, type)) continue;
        TAC_APPEND(types, type);
        ids_sort_unique(&types);
    }
    free(types.items);
    return types.count;
}

void details_panel(match_view *mv, ui *u, box room)
{
    const tac_ints *ids = &mv->selection.ids;
    const actor *only = ids->count == 1 ? scene_actor(mv->scene, ids->items[0]) : NULL;
    if ((!only && ids->count < 2) || room.w < 240) return;
    box b = cut_bottom(&room, 116, 0);
    b.w = min_float(b.w, only ? 440 : max_float((float)(67 * count_kinds(mv) + 16), 150));
    if (!only) queues_panel(mv, u, (box){b.x + b.w + GAP, b.y, room.w - b.w - GAP, b.h});
    b = ui_panel(u, b, 10);
    if (only)
        describe_one(mv, u, only, b);
    else
        describe_many(mv, u, b);
}
