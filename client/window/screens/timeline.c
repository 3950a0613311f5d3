/* The timeline, and the controls round it. */
#include "screens/timeline.h"

enum { JUMP_SECONDS = 10 };

int32_t playback_controls(ui *u, box *row, playback *p, bool goes_back)
{
    int32_t steps = 0;
    if (goes_back)
        steps -= ui_icon_button(u, cut_left(row, 32, 4), ICON_STEP_BACK, "Step back", IS_PLAIN) ||
                 hotkey_pressed(u, HOTKEY_STEP_BACK);
    p->paused ^= ui_icon_button(u, cut_left(row, 44, 4), p->paused ? ICON_PLAY : ICON_PAUSE,
                                p->paused ? "Play" : "Pause", IS_MAIN) ||
                 hotkey_pressed(u, HOTKEY_PLAY);
    steps += ui_icon_button(u, cut_left(row, 32, 10), ICON_STEP_ON, "Step on", IS_PLAIN) ||
             hotkey_pressed(u, HOTKEY_STEP_ON);
    short_string speed = p->speed_log2 < 0 ? string_of("1/%d\u00d7", 1 << -p->speed_log2)
                                           : string_of("%d\u00d7", 1 << p->speed_log2);
    p->speed_log2 += ui_stepper(u, cut_left(row, 100, 12), "Speed", speed.text, true);
    p->speed_log2 += hotkey_pressed(u, HOTKEY_FASTER);
    p->speed_log2 -= hotkey_pressed(u, HOTKEY_SLOWER);
    p->speed_log2 = tac_min(tac_max(p->speed_log2, SLOWEST), FASTEST);
    p->paused |= steps != 0;
    return steps;
}

typedef struct track {
    box box;
    int32_t first, last;
} track;

static float along(const track *t, int32_t tick)
{
    return t->box.x +
           t->box.w * (float)(tick - t->first) / max_float((float)(t->last - t->first), 1);
}

/* Returns the mark that is under the pointer, or NULL. */
static const game_notice *draw_marks(const match_view *mv, ui *u, const track *t)
{
    const game_notice *nearest = NULL;
    float gap = 5;
    for (int32_t i = 0; i < mv->match_stats.marks.count; i++) {
        const game_notice *mark = &mv->match_stats.marks.items[i];
        tac_notice_kind kind = mark->kind;
        if (mark->tick < t->first) continue;
        if (mv->scene->viewer && mark->seat && mark->seat != mv->scene->viewer) continue;
        float x = along(t, mark->tick);
        float height = kind == TAC_NOTICE_NEWS ? 6 : 12;
        rgba colour =
            mark->seat ? seat_colour(mv->scene, mark->seat) : message_colour((int32_t)kind);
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

box timeline_track(match_view *mv, ui *u, box panel, const timeline *line)
{
    canvas *c = u->canvas;
    scene *s = mv->scene;
    box row = ui_panel(u, panel, 10);
    box b = cut_top(&row, 30, 6);
    track t = {box_inset(b, 6, 0), line->first, line->last};
    box groove = {t.box.x, b.y + 18, t.box.w, 6};
    float now = along(&t, tac_max(scene_tick(s), t.first));
    canvas_rounded(c, groove, 3, WELL);
    canvas_rounded(c, (box){groove.x, groove.y, along(&t, line->reach) - groove.x, groove.h}, 3,
                   RULE);
    canvas_rounded(c, (box){groove.x, groove.y, now - groove.x, groove.h}, 3, ACCENT);
    const game_notice *mark = draw_marks(mv, u, &t);
    if (line->difference_tick >= 0)
        canvas_fill(c, (box){along(&t, line->difference_tick) - 1.5F, b.y, 3, b.h}, BAD);
    canvas_disc(c, (point){now, groove.y + 3}, 7, INK);

    int32_t pointed =
        t.first + (int32_t)lroundf(clamp((u->in.pointer.x - t.box.x) / t.box.w, 0, 1) *
                                   (float)(t.last - t.first));
    short_string about = !mark ? string_of("%s", "")
                         : mark->seat
                             ? string_of("%s: %s", s->seat_names[mark->seat - 1], mark->text.text)
                             : mark->text;
    if (ui_over(u, b))
        ui_tip(u, (box){u->in.pointer.x - 1, b.y, 2, b.h},
               string_of_time(mark ? mark->tick : pointed, s->tick_rate).text, about.text);
    if (ui_dragged(u, b, "Timeline")) {
        line->playback->time = mark ? mark->tick : pointed;
        if (mark && mark->placed && !u->held[BUTTON_LEFT]) s->camera.centre = mark->place;
    }
    line->playback->scrubbing =
        u->held[BUTTON_LEFT] && !u->blocked && box_contains(b, u->pressed_at);
    return row;
}

void timeline_controls(match_view *mv, ui *u, box row, const timeline *line)
{
    const scene *s = mv->scene;
    playback *p = line->playback;
    int32_t steps = playback_controls(u, &row, p, true);
    if (steps) p->time = playback_tick(p) + steps;
    if (hotkey_pressed(u, HOTKEY_JUMP_BACK)) p->time -= JUMP_SECONDS * s->tick_rate;
    if (hotkey_pressed(u, HOTKEY_JUMP_ON)) p->time += JUMP_SECONDS * s->tick_rate;
    if (hotkey_pressed(u, HOTKEY_LATEST)) p->time = line->reach;

    box follow = ui_cut_button(u, &row, "Follow", ALIGN_RIGHT);
    mv->follows ^= ui_button(u, follow, "Follow",
                             !mv->selection.ids.count ? IS_OFF
                             : mv->follows            ? IS_ON
                                                      : IS_PLAIN) ||
                   hotkey_pressed(u, HOTKEY_FOLLOW_WATCHED);
    ui_tip(u, follow, with_key("Follow", hotkey_name(u, HOTKEY_FOLLOW_WATCHED)).text,
           "Keep what is selected in the middle.");
    const char *whole = line->fixed_view ? line->fixed_view : "See everything";
    int32_t turn =
        ui_stepper(u, cut_right(&row, clamp(row.w - 170, 160, 200), 12), "View",
                   s->viewer ? string_of("As %s", s->seat_names[s->viewer - 1]).text : whole,
                   s->seats && !line->fixed_view);
    turn += !line->fixed_view && hotkey_pressed(u, HOTKEY_NEXT_VIEWER);
    line->playback->viewer = (line->playback->viewer + turn + s->seats + 1) % (s->seats + 1);
    cut_left(&row,
             text_print(u->canvas, row, BODY, "%s / %s",
                        string_of_time(scene_tick(s), s->tick_rate).text,
                        string_of_time(line->last, s->tick_rate).text),
             12);
    const short_string tick = string_of("tick %d", scene_tick(s));
    if ((!mv->is_mirror || mv->inspector.open) && text_width(u->canvas, SMALL, tick.text) <= row.w)
        text_put(u->canvas, row, SMALL, tick.text);
}
