/* Queueing a match's notices, and making those for its simulation's overflows and losses. */
#include "match/notices.h"

#include <inttypes.h>

tac_report *tac_notice_begin(const char *event)
{
    tac_report *report = tac_report_begin();
    if (event) tac_json_text(&report->json, "event", event);
    return report;
}

void tac_notices_post(tac_notices *notices, tac_report *report, bool ok)
{
    TAC_APPEND(notices->queue, tac_report_end(report, ok));
}

static tac_report *report_overflow(const tac_overflow *overflow)
{
    tac_report *report = tac_notice_begin("overflow");
    tac_buffer text = {0};
    tac_overflow_print(overflow, &text);
    tac_string_list_add(&report->warnings, "%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    tac_overflow_json(overflow, &report->json, "overflow");
    return tac_report_end(report, false);
}

static tac_report *report_loss(int kind, tac_loss loss)
{
    static const char *const phrases[TAC_LOSS_KINDS][2] = {
        [TAC_LOST_SPAWNS] = {"a spawn of", "was dropped at the limit on entities or state"},
        [TAC_LOST_ITEMS] = {"an item for the list",
                            "was dropped because the list was full; raise its max"},
        [TAC_LOST_ORDERS] = {"the order",
                             "was dropped because its queue was full; raise the queue's max"},
        [TAC_LOST_STATES] =
            {"the machine",
             "forgot its oldest interruption because its stack was full; raise its stack"},
        [TAC_LOST_EVENTS] = {"the event",
                             "was dropped because too many were waiting or shown; raise its max"},
        [TAC_LOST_RUNAWAYS] =
            {"the event",
             "was dropped from a chain of handlers that kept emitting; give one of them a delay"},
        [TAC_LOST_FLOODS] = {"the event", "was dropped at the limit on one kind in a tick; "
                                          "look for a handler that emits more of it than it gets"},
    };
    tac_report *report = tac_notice_begin(NULL);
    tac_string_list_add(&report->warnings, "at tick %d, %s '%s%s%s' %s (%" PRId64 " such so far)",
                        loss.tick, phrases[kind][0], loss.component ? loss.component : "",
                        loss.component ? "." : "", loss.subject, phrases[kind][1], loss.count);
    return tac_report_end(report, true);
}

/* Each kind of loss is reported when it first happens, and again at the end if there were more. */
static tac_report *take(tac_notices *notices, const tac_sim *sim)
{
    const tac_overflows *overflows = tac_sim_overflows(sim);
    if (notices->overflows < overflows->count)
        return report_overflow(&overflows->items[notices->overflows++]);
    if (notices->next < notices->queue.count) return notices->queue.items[notices->next++];
    notices->next = notices->queue.count = 0;
    const tac_loss *losses = tac_sim_losses(sim);
    for (int kind = 0; kind < TAC_LOSS_KINDS; kind++) {
        int64_t *reported = &notices->losses[kind];
        if (losses[kind].count == *reported || (*reported && !notices->is_final)) continue;
        *reported = losses[kind].count;
        return report_loss(kind, losses[kind]);
    }
    return NULL;
}

const tac_report *tac_notices_next(tac_notices *notices, const tac_sim *sim)
{
    tac_report_destroy(notices->lent);
    notices->lent = take(notices, sim);
    return notices->lent;
}

void tac_notices_free(tac_notices *notices)
{
    for (int32_t i = notices->next; i < notices->queue.count; i++)
        tac_report_destroy(notices->queue.items[i]);
    tac_report_destroy(notices->lent);
    free(notices->queue.items);
}
