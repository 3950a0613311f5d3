/* Watching a replay: its controls, and where it parts from another. */
#include <stdio.h>

#include "screens/app.h"

static void draw_controls(app *a, box b)
{
    ui *u = &a->ui;
    viewing *v = a->viewing;
    stage *st = &a->stage;
    const scene *s = st->scene;
    const tac_replay *replay = v->replay_source.replay;
    timeline t = {&v->pace,         &v->viewer,
                  &v->scrubbing,    tac_replay_first_tick(replay),
                  viewing_reach(v), tac_replay_last_tick(replay),
                  v->parting_tick};
    bool was_paused = v->pace.paused;
    box row = timeline_track(st, u, b, &t);
    const char *hindrance = *v->hindrance.text ? v->hindrance.text
                            : !s->seats        ? "This match has no seats."
                            : tac_world_ended(scene_world(s))
                                ? "The match is over. Go back a little."
                                : NULL;
    box button = ui_cut_button(u, &row, "Take over from here", ALIGN_RIGHT);
    if (ui_button(u, button, "Take over from here", hindrance ? IS_OFF : IS_PLAIN))
        st->dialogue = DIALOGUE_TAKE_OVER;
    ui_tip(u, button, "Take over from here",
           hindrance ? hindrance : "Play on from this tick, in any seat.");
    if (ui_button(u, ui_cut_button(u, &row, "Results", ALIGN_RIGHT), "Results", IS_PLAIN))
        st->dialogue = DIALOGUE_RESULT;
    timeline_controls(st, u, row, &t);
    if (was_paused && !v->pace.paused && scene_tick(s) == t.last) v->pace.time = 0;
}

/* At the top of the room, with the notices under it. */
static void draw_finding(app *a, box room)
{
    ui *u = &a->ui;
    viewing *v = a->viewing;
    stage *st = &a->stage;
    cut_right(&room, st->inspector.open ? INSPECTOR_WIDTH + GAP : 0, 0);
    float buttons_width = v->other ? 256 : 100;
    box b = cut_top(
        &room,
        most(text_height(u->canvas, room.w - buttons_width - 30, BODY, v->finding.text), 28) + 20,
        0);
    st->headroom = b.h + GAP;
    b = ui_panel(u, b, 10);
    box buttons = cut_right(&b, buttons_width, 10);
    buttons.h = 28;
    text_wrap(u->canvas, (box){b.x, b.y + (b.h > 28 ? 0.0F : 5), b.w, b.h}, BODY, v->finding.text);
    if (v->parting_tick >= 0 && ui_button(u, cut_right(&buttons, 100, 6), "Go there", IS_PLAIN))
        viewing_go_to_parting(v, &a->stage);
    if (v->other && ui_button(u, cut_right(&buttons, 150, 0), "Show the other", IS_PLAIN))
        snprintf(app_go(a, ERRAND_WATCH, v->other)->other, PATH_SIZE, "%s", v->replay_source.path);
}

static void mark_parting(const viewing *v, const scene *s, canvas *c)
{
    const piece *p = scene_piece(s, v->parting_entity);
    if (!p) return;
    point at = to_screen(&s->camera, piece_place(s, p));
    float radius = most(p->half.x, p->half.y) * s->camera.zoom * 1.5F + 12;
    canvas_ring(c, at, radius, 3, BAD);
    for (int i = 0; i < 4; i++) {
        point way = point_at_angle(TURN * (float)i / 4);
        canvas_line(c, point_add(at, point_times(way, radius)),
                    point_add(at, point_times(way, radius + 12)), 3, BAD);
    }
}

static void draw_take_over(app *a)
{
    ui *u = &a->ui;
    const scene *s = a->stage.scene;
    box room = ui_dialogue(u, 440, (float)(184 + 40 * tac_min(s->seats, 8)), "Take over from here");
    box buttons = cut_bottom(&room, 32, 10);
    text_wrap(u->canvas, cut_top(&room, 40, 10), QUIET,
              "Choose a seat. The computer plays the others, in a new match; this replay stays as "
              "it is.");
    box list = ui_scroll_begin(u, room, &a->stage.table_scroll);
    for (int32_t seat = 1; seat <= s->seats; seat++) {
        box b = cut_top(&list, 34, 6);
        if (ui_button(u, b, words_of("Play as %s", s->seat_names[seat - 1]).text, IS_PLAIN)) {
            errand *e = app_go(a, ERRAND_PLAY, a->viewing->replay_source.path);
            e->straight = e->resumes = true;
            e->tick = scene_tick(s);
            e->seat = seat;
        }
        canvas_disc(u->canvas, (point){b.x + 18, b.y + 17}, 6, seat_colour(seat));
    }
    ui_scroll_end(u, room, &a->stage.table_scroll, list);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN))
        a->stage.dialogue = DIALOGUE_NONE;
}

static void draw_dialogues(app *a)
{
    ui *u = &a->ui;
    stage *st = &a->stage;
    keys_dialogue(st, u, timeline_keys(false));
    if (st->dialogue == DIALOGUE_TAKE_OVER) draw_take_over(a);
    if (st->dialogue == DIALOGUE_MENU) {
        box room = menu_dialogue(a, 3);
        menu_last_rows(a, &room, false);
    }
    if (st->dialogue == DIALOGUE_RESULT) {
        box row =
            result_dialogue(st, u,
                            tac_world_ended(scene_world(st->scene)) ? outcome_of(st->scene, 0).text
                                                                    : "How things stand");
        if (ui_button(u, cut_right(&row, 110, 0), "Close", IS_MAIN)) st->dialogue = DIALOGUE_NONE;
    }
    stage_take_keys(st, u);
}

void watch_pass(app *a)
{
    ui *u = &a->ui;
    stage *st = &a->stage;
    const viewing *v = a->viewing;
    a->screen = "watch";
    box room = field_draw(st, u);
    mark_parting(v, st->scene, u->canvas);
    a->holdup = viewing_flaw(v);
    text_put(u->canvas, top_bar(st, u),
             pen_at(pen_in(SMALL, v->scout.failure.status ? BAD : ACCENT), ALIGN_RIGHT),
             a->holdup.text);
    box rest = room;
    cut_left(&rest, minimap_panel(st, u, room).w, GAP);
    draw_controls(a, cut_bottom(&rest, TIMELINE_HEIGHT, GAP));
    room.h = rest.h;
    details_panel(st, u, rest);
    if (*v->finding.text) draw_finding(a, room);
    side_panels(st, u, room);
    field_take_input(st, u);
    draw_dialogues(a);
}
