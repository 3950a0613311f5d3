/* The screen for watching a replay: its controls, and its first difference from another. */
#include <stdio.h>

#include "screens/app.h"

static void draw_controls(app *a, box b)
{
    ui *u = &a->ui;
    replay_player *v = a->replay;
    match_view *mv = &a->view;
    const scene *s = mv->scene;
    const tac_replay *replay = v->replay_source.file.replay;
    timeline t = {&v->playback, tac_replay_first_tick(replay), replay_player_last_ready_tick(v),
                  tac_replay_last_tick(replay), v->difference_tick};
    bool was_paused = v->playback.paused;
    box row = timeline_track(mv, u, b, &t);
    const char *blocker = *v->blocker.text ? v->blocker.text
                          : a->parked && session_has_guests(a->parked->session)
                              ? "That would close your lobby for everyone."
                          : !s->seats                       ? "This match has no players."
                          : tac_world_ended(scene_world(s)) ? "The match is over. Go back a little."
                                                            : NULL;
    box button = ui_cut_button(u, &row, "Take over from here", ALIGN_RIGHT);
    if (ui_button(u, button, "Take over from here", blocker ? IS_OFF : IS_PLAIN))
        mv->dialog = DIALOG_TAKE_OVER;
    ui_tip(u, button, "Take over from here",
           blocker ? blocker : "Play on from this moment, as any player.");
    if (ui_button(u, ui_cut_button(u, &row, "Results", ALIGN_RIGHT), "Results", IS_PLAIN))
        mv->dialog = DIALOG_RESULT;
    timeline_controls(mv, u, row, &t);
    if (was_paused && !v->playback.paused && scene_tick(s) == t.last) v->playback.time = 0;
}

/* Describes the difference at the top of the area, and moves the notices down under it. */
static void draw_difference(app *a, box room)
{
    ui *u = &a->ui;
    replay_player *v = a->replay;
    match_view *mv = &a->view;
    cut_right(&room, mv->inspector.open ? INSPECTOR_WIDTH + GAP : 0, 0);
    float buttons_width = v->other ? 256 : 100;
    box b = cut_top(&room,
                    max_float(text_height(u->canvas, room.w - buttons_width - 30, BODY,
                                          v->difference_text.text),
                              28) +
                        20,
                    0);
    mv->headroom = b.h + GAP;
    b = ui_panel(u, b, 10);
    box buttons = cut_right(&b, buttons_width, 10);
    buttons.h = 28;
    text_wrap(u->canvas, (box){b.x, b.y + (b.h > 28 ? 0.0F : 5), b.w, b.h}, BODY,
              v->difference_text.text);
    if (v->difference_tick >= 0 && ui_button(u, cut_right(&buttons, 100, 6), "Go there", IS_PLAIN))
        replay_player_go_to_difference(v, &a->view);
    if (v->other && ui_button(u, cut_right(&buttons, 150, 0), "Show the other", IS_PLAIN))
        snprintf(app_go(a, TRANSITION_WATCH, v->other)->other, PATH_SIZE, "%s",
                 v->replay_source.path);
}

static void mark_difference(const replay_player *v, const scene *s, canvas *c)
{
    const actor *p = scene_actor(s, v->difference_entity);
    if (!p) return;
    point at = to_screen(&s->camera, actor_position(s, p));
    float radius = max_float(p->half.x, p->half.y) * s->camera.zoom * 1.5F + 12;
    canvas_ring(c, at, radius, 3, BAD);
    for (int i = 0; i < 4; i++) {
        point way = point_at_angle(TURN * (float)i / 4);
        canvas_line(c, point_add(at, point_scale(way, radius)),
                    point_add(at, point_scale(way, radius + 12)), 3, BAD);
    }
}

static void draw_take_over(app *a)
{
    ui *u = &a->ui;
    const scene *s = a->view.scene;
    box room = ui_dialog(u, 440, (float)(185 + 40 * tac_min(s->seats, 8)), "Take over from here");
    box buttons = cut_bottom(&room, 32, 10);
    text_wrap(
        u->canvas, cut_top(&room, 40, 10), QUIET,
        "Choose a player. The computer plays the others, in a new match; this replay stays as "
        "it is.");
    box list = ui_scroll_begin(u, room, &a->view.table_scroll);
    for (int32_t seat = 1; seat <= s->seats; seat++) {
        box b = cut_top(&list, 34, 6);
        if (ui_button(u, b, string_of("Play as %s", s->seat_names[seat - 1]).text, IS_PLAIN)) {
            transition *e = app_go(a, TRANSITION_PLAY, a->replay->replay_source.path);
            e->skips_lobby = e->resumes = true;
            e->tick = scene_tick(s);
            e->seat = seat;
        }
        canvas_disc(u->canvas, (point){b.x + 18, b.y + 17}, 6, seat_colour(s, seat));
    }
    ui_scroll_end(u, room, &a->view.table_scroll, list);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN)) a->view.dialog = DIALOG_NONE;
}

/* While the user is still in a lobby, the way out is through its results. */
static void draw_menu(app *a)
{
    box room = menu_dialog(a, a->parked ? 3 : 4);
    if (!a->parked) {
        menu_last_rows(a, &room, false);
        return;
    }
    if (menu_row(a, &room, "Settings", false)) a->view.dialog = DIALOG_SETTINGS;
    if (menu_row(a, &room, "Back to the results", false)) app_go(a, TRANSITION_MENU, "");
}

static void draw_dialogs(app *a)
{
    ui *u = &a->ui;
    match_view *mv = &a->view;
    keys_dialog(mv, u, ON_REPLAY);
    if (mv->dialog == DIALOG_TAKE_OVER) draw_take_over(a);
    if (mv->dialog == DIALOG_MENU) draw_menu(a);
    if (mv->dialog == DIALOG_RESULT) {
        box row = result_dialog(mv, u,
                                tac_world_ended(scene_world(mv->scene))
                                    ? outcome_of(mv->scene, 0, false).text
                                    : "How things stand",
                                0);
        if (ui_button(u, cut_right(&row, 110, 0), "Close", IS_MAIN)) mv->dialog = DIALOG_NONE;
    }
    match_view_take_keys(mv, u);
}

void watch_pass(app *a)
{
    TAC_ASSERT(a->replay);
    ui *u = &a->ui;
    match_view *mv = &a->view;
    const replay_player *v = a->replay;
    a->screen = "watch";
    box room = viewport_draw(mv, u);
    mark_difference(v, mv->scene, u->canvas);
    a->status_line = replay_player_warning(v);
    text_put(u->canvas, top_bar(mv, u),
             pen_at(pen_in(SMALL, v->replay_source.scan_error.status ? BAD : ACCENT), ALIGN_RIGHT),
             a->status_line.text);
    box rest = room;
    box map = minimap_panel(mv, u, room);
    cut_left(&rest, map.x + map.w - room.x, GAP);
    draw_controls(a, cut_bottom(&rest, TIMELINE_HEIGHT, GAP));
    room.h = rest.h;
    details_panel(mv, u, rest);
    if (*v->difference_text.text) draw_difference(a, room);
    own_panels(mv, u, (box){room.x, room.y, room.w, min_float(room.h, map.y - GAP - room.y)});
    side_panels(mv, u, room);
    viewport_take_input(mv, u);
    draw_dialogs(a);
}
