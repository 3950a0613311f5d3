/* Watching a replay: the timeline, and the controls round it. */
#include <stdio.h>

#include "screens/app.h"

enum { TIMELINE_HEIGHT = 84, LEAP_SECONDS = 10 };

int32_t pace_controls(ui *u, box *row, pace *p, bool goes_back)
{
    int32_t steps = 0;
    if (goes_back)
        steps -= ui_icon_button(u, cut_left(row, 32, 4), ICON_STEP_BACK, "Step back", IS_PLAIN) ||
                 ui_key(u, ',');
    p->paused ^= ui_icon_button(u, cut_left(row, 44, 4), p->paused ? ICON_PLAY : ICON_PAUSE,
                                p->paused ? "Play" : "Pause", IS_MAIN) ||
                 ui_key(u, ' ');
    steps += ui_icon_button(u, cut_left(row, 32, 10), ICON_STEP_ON, "Step on", IS_PLAIN) ||
             ui_key(u, '.');
    words speed = p->doublings < 0 ? words_of("1/%d\u00d7", 1 << -p->doublings)
                                   : words_of("%d\u00d7", 1 << p->doublings);
    p->doublings += ui_stepper(u, cut_left(row, 100, 12), "Speed", speed.text, true);
    p->doublings += ui_key(u, ']');
    p->doublings -= ui_key(u, '[');
    p->doublings = tac_min(tac_max(p->doublings, SLOWEST), FASTEST);
    p->paused |= steps != 0;
    return steps;
}

typedef struct track {
    box box;
    int32_t first, last;
} track;

static float along(const track *t, int32_t tick)
{
    return t->box.x + t->box.w * (float)(tick - t->first) / most((float)(t->last - t->first), 1);
}

/* Returns the one that the pointer is on, or NULL. */
static const tiding *draw_marks(const stage *st, ui *u, const track *t)
{
    const tiding *nearest = NULL;
    float gap = 5;
    for (int32_t i = 0; i < st->chronicle.marks.count; i++) {
        const tiding *mark = &st->chronicle.marks.items[i];
        tac_notice_kind kind = mark->reaction->kind;
        if (st->scene->viewer && mark->seat && mark->seat != st->scene->viewer) continue;
        float x = along(t, mark->tick);
        float height = kind == TAC_NOTICE_NEWS ? 6 : 12;
        tac_colour colour = mark->seat ? seat_colour(mark->seat) : note_colour((int32_t)kind);
        if (kind == TAC_NOTICE_ACHIEVEMENT)
            icon_put(u->canvas, ICON_STAR, (point){x, t->box.y + 8}, 7, colour);
        else
            canvas_fill(u->canvas, (box){x - 1, t->box.y + 15 - height, 2, height}, colour);
        if (fabsf(u->in.pointer.x - x) >= gap || !ui_over(u, (box){x - 5, t->box.y, 10, 16}))
            continue;
        gap = fabsf(u->in.pointer.x - x);
        nearest = mark;
    }
    return nearest;
}

static void draw_timeline(app *a, box b)
{
    ui *u = &a->ui;
    canvas *c = u->canvas;
    viewing *v = a->viewing;
    stage *st = &a->stage;
    scene *s = st->scene;
    track t = {box_inset(b, 6, 0), tac_replay_first_tick(v->reel.replay),
               tac_replay_last_tick(v->reel.replay)};
    box groove = {t.box.x, b.y + 18, t.box.w, 6};
    float now = along(&t, scene_tick(s));
    canvas_rounded(c, groove, 3, WELL);
    canvas_rounded(c, (box){groove.x, groove.y, along(&t, viewing_reach(v)) - groove.x, groove.h},
                   3, RULE);
    canvas_rounded(c, (box){groove.x, groove.y, now - groove.x, groove.h}, 3, ACCENT);
    const tiding *mark = draw_marks(st, u, &t);
    if (v->parting_tick >= 0)
        canvas_fill(c, (box){along(&t, v->parting_tick) - 1.5F, b.y, 3, b.h}, BAD);
    canvas_disc(c, (point){now, groove.y + 3}, 7, INK);

    int32_t pointed =
        t.first + (int32_t)lroundf(clamp((u->in.pointer.x - t.box.x) / t.box.w, 0, 1) *
                                   (float)(t.last - t.first));
    words about = !mark        ? words_of("%s", "")
                  : mark->seat ? words_of("%s: %s", s->seat_names[mark->seat - 1], mark->text.text)
                               : mark->text;
    if (ui_over(u, b))
        ui_tip(u, (box){u->in.pointer.x - 1, b.y, 2, b.h},
               words_of_time(mark ? mark->tick : pointed, s->schema->tick_rate).text, about.text);
    if (ui_dragged(u, b, "Timeline")) {
        v->pace.time = mark ? mark->tick : pointed;
        if (mark && mark->placed && !u->held[BUTTON_LEFT]) s->camera.centre = mark->place;
    }
    v->scrubbing = u->held[BUTTON_LEFT] && !u->blocked && box_has(b, u->pressed_at);
}

static void draw_controls(app *a, box row)
{
    ui *u = &a->ui;
    viewing *v = a->viewing;
    stage *st = &a->stage;
    scene *s = st->scene;
    int32_t last = tac_replay_last_tick(v->reel.replay);
    bool was_paused = v->pace.paused;
    int32_t steps = pace_controls(u, &row, &v->pace, true);
    if (steps) v->pace.time = pace_tick(&v->pace) + steps;
    if (was_paused && !v->pace.paused && scene_tick(s) == last) v->pace.time = 0;
    if (ui_control_key(u, KEY_LEFT)) v->pace.time -= LEAP_SECONDS * s->schema->tick_rate;
    if (ui_control_key(u, KEY_RIGHT)) v->pace.time += LEAP_SECONDS * s->schema->tick_rate;

    int usable = s->seats && !tac_world_ended(scene_world(s)) ? IS_PLAIN : IS_OFF;
    if (ui_button(u, ui_cut_button(u, &row, "Take over from here", ALIGN_RIGHT),
                  "Take over from here", usable))
        st->dialogue = DIALOGUE_TAKE_OVER;
    if (ui_button(u, ui_cut_button(u, &row, "Results", ALIGN_RIGHT), "Results", IS_PLAIN))
        st->dialogue = DIALOGUE_RESULT;
    box follow = ui_cut_button(u, &row, "Follow", ALIGN_RIGHT);
    st->follows ^= ui_button(u, follow, "Follow",
                             !st->selection.ids.count ? IS_OFF
                             : st->follows            ? IS_ON
                                                      : IS_PLAIN) ||
                   ui_key(u, KEY_F4) || ui_key(u, 'f');
    ui_tip(u, follow, "Follow (F)", "Keep what is selected in the middle.");
    int32_t turn = ui_stepper(u, cut_right(&row, 200, 12), "View",
                              s->viewer ? words_of("As %s", s->seat_names[s->viewer - 1]).text
                                        : "See everything",
                              s->seats);
    turn += ui_key(u, 'v');
    v->viewer = (v->viewer + turn + s->seats + 1) % (s->seats + 1);
    cut_left(&row,
             text_print(u->canvas, row, BODY, "%s / %s",
                        words_of_time(scene_tick(s), s->schema->tick_rate).text,
                        words_of_time(last, s->schema->tick_rate).text),
             12);
    text_print(u->canvas, row, SMALL, "tick %d", scene_tick(s));
}

static void draw_finding(app *a, box *room)
{
    ui *u = &a->ui;
    viewing *v = a->viewing;
    float width = room->w - (a->stage.inspector.open ? (float)INSPECTOR_WIDTH + GAP : 0);
    box b = {room->x, room->y, width,
             most(text_height(u->canvas, width - 300, BODY, v->finding.text), 28) + 20};
    b = ui_panel(u, b, 10);
    box buttons = cut_right(&b, 270, 10);
    buttons.h = 28;
    text_wrap(u->canvas, (box){b.x, b.y + (b.h > 28 ? 0.0F : 5), b.w, b.h}, BODY, v->finding.text);
    if (v->parting_tick >= 0 && ui_button(u, cut_right(&buttons, 100, 6), "Go there", IS_PLAIN))
        viewing_go_to_parting(v, &a->stage);
    if (v->other && ui_button(u, cut_right(&buttons, 150, 0), "Show the other", IS_PLAIN))
        snprintf(app_go(a, ERRAND_WATCH, v->other)->other, PATH_SIZE, "%s", v->reel.path);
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
            errand *e = app_go(a, ERRAND_PLAY, a->viewing->reel.path);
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
    static const char *const keys[] = {"Space",
                                       "Play or pause",
                                       "Comma, full stop",
                                       "One tick back, one tick on",
                                       "[ ], or Page keys",
                                       "Slower, faster",
                                       "Ctrl and an arrow",
                                       "Ten seconds back or on",
                                       "V",
                                       "The next seat's view",
                                       "F",
                                       "Follow what is selected",
                                       NULL};
    ui *u = &a->ui;
    stage *st = &a->stage;
    keys_dialogue(st, u, keys);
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
    box bar = top_bar(st, u);
    if (v->scout.failure.status)
        text_print(u->canvas, bar, pen_at(pen_in(SMALL, BAD), ALIGN_RIGHT),
                   "This replay cannot be read at tick %d.", v->scout.next);
    box rest = room;
    cut_left(&rest, minimap_panel(st, u, room).w, GAP);
    box controls = ui_panel(u, cut_bottom(&rest, TIMELINE_HEIGHT, GAP), 10);
    draw_timeline(a, cut_top(&controls, 30, 6));
    draw_controls(a, controls);
    room.h = rest.h;
    details_panel(st, u, rest);
    side_panels(st, u, room);
    if (*v->finding.text) draw_finding(a, &room);
    field_take_input(st, u);
    draw_dialogues(a);
}
