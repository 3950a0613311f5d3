/* The inspector's Log tab: the latest messages of the game's <log>s and <assert>s. */
#include <string.h>

#include "base/arrays.h"
#include "screens/match_view.h"

enum { KEPT_MESSAGES = 2000, SHOWN_MESSAGES = 100 };

bool inspector_shows_log(const match_view *mv)
{
    return mv->inspector.open && mv->inspector.tab == TAB_LOG;
}

void inspector_clear_log(inspector *in)
{
    in->log.count = in->log_end_tick = 0;
    in->log_dropped = 0;
}

void inspector_note_log(inspector *in, const tac_sim *sim)
{
    const int32_t tick = tac_world_tick(tac_sim_world(sim));
    const tac_log log = tac_sim_log(sim);
    in->log_remark = "";
    if (tick < in->log_end_tick) return;
    in->log_end_tick = tick + (tick < INT32_MAX);
    in->log_dropped = log.dropped;
    const int32_t old = tac_min(in->log.count + log.count - KEPT_MESSAGES, in->log.count);
    if (old > 0) {
        in->log.count -= old;
        memmove(in->log.items, in->log.items + old, (size_t)in->log.count * sizeof *in->log.items);
    }
    TAC_EXTEND(in->log, log.messages, log.count);
}

static void draw_text(canvas *c, box *room, pen p, const char *text)
{
    if (*text) cut_top(room, text_wrap(c, (box){room->x, room->y, room->w}, p, text), 0);
}

static void draw_message(canvas *c, box *room, const tac_log_message *m, bool is_of_this_tick)
{
    short_string who = m->seat                     ? string_of("the computer in seat %d", m->seat)
                       : m->type                   ? string_of("%s %d", m->type, m->entity)
                       : m->entity == TAC_WORLD_ID ? string_of("the world")
                                                   : string_of("no entity");
    text_print(c, cut_top(room, 16, 0), pen_in(SMALL, is_of_this_tick ? ACCENT : DIM),
               "tick %d, %s, %s:%d", m->tick, who.text, m->file, m->line);
    if (m->test)
        draw_text(c, room, pen_in(CODE, BAD), string_of("assert failed: %s", m->test).text);
    draw_text(c, room, pen_in(CODE, INK), m->values);
    draw_text(c, room, pen_in(CODE, INK), m->text);
    cut_top(room, 6, 0);
}

void inspector_draw_log(const match_view *mv, canvas *c, box *room, tac_entity entity)
{
    const inspector *in = &mv->inspector;
    const char *remark = in->log_remark
                             ? in->log_remark
                             : "A live match does not send its log. Open its replay to see it.";
    if (*remark) {
        draw_text(c, room, QUIET, remark);
        return;
    }
    if (in->log_dropped)
        draw_text(
            c, room, SMALL,
            string_of("%lld more were dropped on this tick.", (long long)in->log_dropped).text);
    int32_t shown = 0;
    for (int32_t i = in->log.count - 1; i >= 0 && shown < SHOWN_MESSAGES; i--) {
        const tac_log_message *m = &in->log.items[i];
        if (entity != TAC_WORLD_ID && m->entity != entity) continue;
        draw_message(c, room, m, m->tick == scene_tick(mv->scene));
        shown++;
    }
    if (!shown)
        draw_text(
            c, room, QUIET,
            entity == TAC_WORLD_ID
                ? "No <log> has run lately, and no <assert> has failed."
                : "This entity has logged nothing lately. Choose World to see every message.");
}
