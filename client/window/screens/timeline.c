/* The timeline, and the controls round it. */
#include "screens/timeline.h"

enum { LEAP_SECONDS = 10 };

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
    for (int32_t i = 0; i < st->match_stats.marks.count; i++) {
        const tiding *mark = &st->match_stats.marks.items[i];
        tac_notice_kind kind = mark->reaction->kind;
        if (mark->tick < t->first) continue;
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

box timeline_track(stage *st, ui *u, box panel, const timeline *line)
{
    canvas *c = u->canvas;
    scene *s = st->scene;
    box row = ui_panel(u, panel, 10);
    box b = cut_top(&row, 30, 6);
    track t = {box_inset(b, 6, 0), line->first, line->last};
    box groove = {t.box.x, b.y + 18, t.box.w, 6};
    float now = along(&t, tac_max(scene_tick(s), t.first));
    canvas_rounded(c, groove, 3, WELL);
    canvas_rounded(c, (box){groove.x, groove.y, along(&t, line->reach) - groove.x, groove.h}, 3,
                   RULE);
    canvas_rounded(c, (box){groove.x, groove.y, now - groove.x, groove.h}, 3, ACCENT);
    const tiding *mark = draw_marks(st, u, &t);
    if (line->parting_tick >= 0)
        canvas_fill(c, (box){along(&t, line->parting_tick) - 1.5F, b.y, 3, b.h}, BAD);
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
        line->pace->time = mark ? mark->tick : pointed;
        if (mark && mark->placed && !u->held[BUTTON_LEFT]) s->camera.centre = mark->place;
    }
    *line->scrubbing = u->held[BUTTON_LEFT] && !u->blocked && box_has(b, u->pressed_at);
    return row;
}

void timeline_controls(stage *st, ui *u, box row, const timeline *line)
{
    const scene *s = st->scene;
    pace *p = line->pace;
    int32_t steps = pace_controls(u, &row, p, true);
    if (steps) p->time = pace_tick(p) + steps;
    if (ui_control_key(u, KEY_LEFT)) p->time -= LEAP_SECONDS * s->schema->tick_rate;
    if (ui_control_key(u, KEY_RIGHT)) p->time += LEAP_SECONDS * s->schema->tick_rate;
    if (ui_key(u, KEY_END)) p->time = line->reach;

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
    *line->viewer = (*line->viewer + turn + s->seats + 1) % (s->seats + 1);
    cut_left(&row,
             text_print(u->canvas, row, BODY, "%s / %s",
                        words_of_time(scene_tick(s), s->schema->tick_rate).text,
                        words_of_time(line->last, s->schema->tick_rate).text),
             12);
    text_print(u->canvas, row, SMALL, "tick %d", scene_tick(s));
}

const char *const *timeline_keys(bool live)
{
    static const char *const keys[] = {"Enter",
                                       "Chat",
                                       "End",
                                       "Go to the latest tick",
                                       "Space",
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
    return keys + (live ? 0 : 2);
}
