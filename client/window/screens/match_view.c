/* Opening and closing a match view, and what it records on each tick. */
#include "screens/match_view.h"

#include <string.h>

void match_view_close(match_view *mv)
{
    scene_destroy(mv->scene);
    selection_free(&mv->selection);
    orders_free(&mv->orders);
    controls_free(&mv->controls);
    keymap_close(&mv->keys);
    match_stats_free(&mv->match_stats);
    free(mv->figures.items);
    tac_buffer_free(&mv->inspector.why);
    free(mv->inspector.log.items);
    memset(mv, 0, sizeof *mv);
}

void match_view_open(match_view *mv, scene *s)
{
    TAC_ASSERT(s && s != mv->scene);
    message_log said = mv->log;
    inspector was = mv->inspector;
    bool shows_stats = mv->shows_stats;
    match_view_close(mv);
    mv->scene = s;
    mv->orders.out = tac_commands_create();
    mv->log = said;
    for (int32_t i = 0; i < said.count; i++) mv->log.messages[i].serial = 0;
    mv->shows_stats = shows_stats;
    mv->inspector = (inspector){was.open, was.tab};
    memcpy(mv->inspector.overlays, was.overlays, sizeof was.overlays);
}

void match_view_replace(match_view *mv, match_view *next, bool keeps_world)
{
    TAC_ASSERT(next->scene);
    if (mv->scene && mv->homed) {
        next->scene->camera = mv->scene->camera;
        next->homed = true;
        next->roams = mv->roams;
        next->screen_width = mv->screen_width;
    }
    next->log = mv->log;
    for (int32_t i = 0; i < next->log.count; i++) next->log.messages[i].serial = 0;
    next->dialog = mv->dialog;
    next->shows_stats = mv->shows_stats;
    next->inspector.open = mv->inspector.open;
    next->inspector.tab = mv->inspector.tab;
    memcpy(next->inspector.overlays, mv->inspector.overlays, sizeof mv->inspector.overlays);
    if (keeps_world) {
        const selection fresh = next->selection;
        next->selection = mv->selection;
        mv->selection = fresh;
        selection_prune(&next->selection, next->scene);
        next->follows = mv->follows;
        next->inspector.scroll = mv->inspector.scroll;
    }
    match_view_close(mv);
    *mv = *next;
    memset(next, 0, sizeof *next);
}

void match_view_post_notices(match_view *mv)
{
    const scene *s = mv->scene;
    for (int32_t i = 0; i < s->notice_count; i++) {
        game_notice t = game_notice_at(s->notifier, i, scene_tick(s));
        if (t.kind == TAC_NOTICE_FLASH) continue;
        log_message n = {(int32_t)t.kind, t.text, .placed = t.placed, .place = t.place,
                         .serial = s->notice_serials.items[i]};
        if (t.seat && !s->viewer) {
            n.colour = s->colour_numbers[t.seat];
            n.text = string_of("%s: %s", s->seat_names[t.seat - 1], t.text.text);
        }
        message_log_post(&mv->log, n);
    }
}

void match_view_predict(match_view *mv, const tac_world *world, const tac_predictor *predictor)
{
    int32_t count = 0;
    const int32_t *cancelled = tac_predictor_read(predictor, TAC_PREDICTOR_CANCELLED, &count);
    scene_predict(mv->scene, world, predictor);
    selection_prune(&mv->selection, mv->scene);
    match_view_post_notices(mv);
    for (int32_t i = 0; i < count; i++) message_log_cancel(&mv->log, cancelled[i]);
}

void tick_costs_add(tick_costs *m, const tac_world *world, int64_t time_ns, size_t bytes)
{
    if (m->count == COST_TICKS) {
        m->count--;
        memmove(m->milliseconds, m->milliseconds + 1, (size_t)m->count * sizeof(float));
        memmove(m->bytes, m->bytes + 1, (size_t)m->count * sizeof(float));
    }
    m->milliseconds[m->count] = (float)time_ns / 1e6F;
    m->bytes[m->count++] = (float)bytes;
    m->dirty_blocks = tac_world_dirty_blocks(world, &m->blocks);
}

void match_view_take_keys(match_view *mv, ui *u)
{
    if (hotkey_pressed(u, HOTKEY_KEYS))
        mv->dialog = mv->dialog == DIALOG_KEYS ? DIALOG_NONE : DIALOG_KEYS;
    if (ui_key(u, KEY_ESCAPE) || hotkey_pressed(u, HOTKEY_MENU))
        mv->dialog = mv->dialog ? DIALOG_NONE : DIALOG_MENU;
}
