/* Counting desyncs, and taking each one's analysis from the client's report to the room's event. */
#include "net/server/desyncs.h"

enum {
    MAX_LATE_RECOVERIES = 8, /* so that no client can keep a room open after its match */
    DESYNCS_TO_DEMOTE = 3,
    RECENT_SECONDS = 60,
    MAX_ANALYSES = TAC_MAX_SEATS,
};

bool tac_desync_stats_add(tac_desync_stats *stats, int64_t now_ns, bool lockstep)
{
    if (now_ns - stats->last_ns > TAC_SECONDS(RECENT_SECONDS)) stats->recent = 0;
    stats->last_ns = now_ns;
    stats->total += stats->total < INT32_MAX;
    stats->recent += stats->recent < INT32_MAX;
    if (stats->recent < DESYNCS_TO_DEMOTE || !lockstep) return false;
    stats->demoted = true;
    stats->recent = 0;
    return true;
}

bool tac_desync_stats_add_late_recovery(tac_desync_stats *stats)
{
    return ++stats->late_recoveries <= MAX_LATE_RECOVERIES;
}

void tac_desyncs_free(tac_desyncs *desyncs)
{
    for (int32_t i = 0; i < desyncs->analyses.count; i++)
        tac_desync_analysis_destroy(desyncs->analyses.items[i]);
    free(desyncs->analyses.items);
}

static void report(const tac_desyncs *desyncs, const tac_desync_analysis *analysis)
{
    const tac_person *client = &analysis->client;
    tac_buffer text = {0};
    if (analysis->failure)
        tac_buffer_print(&text, "tick %d: %s", analysis->tick, analysis->failure);
    else
        tac_difference_print(&analysis->difference, &text);
    tac_room_notify(desyncs->context,
                    (tac_room_event){TAC_ROOM_DESYNC, analysis->tick, client->seat,
                                     (tac_role)client->role, client->name, tac_buffer_text(&text),
                                     .difference = analysis->failure ? NULL : &analysis->difference,
                                     .bytes = tac_buffer_bytes(&analysis->replay)});
    tac_buffer_free(&text);
}

static void finish(tac_desyncs *desyncs, tac_desync_analysis *analysis)
{
    TAC_REMOVE(desyncs->analyses, analysis);
    report(desyncs, analysis);
    tac_desync_analysis_destroy(analysis);
}

static tac_desync_analysis *find(const tac_desyncs *desyncs, const tac_person *client)
{
    for (int32_t i = 0; i < desyncs->analyses.count; i++)
        if (desyncs->analyses.items[i]->client.id == client->id) return desyncs->analyses.items[i];
    return NULL;
}

void tac_desyncs_stop_waiting(tac_desyncs *desyncs, const tac_person *client)
{
    tac_desync_analysis *analysis = find(desyncs, client);
    if (!analysis || analysis->has_evidence) return;
    analysis->failure = "the client did not send its copy";
    finish(desyncs, analysis);
}

void tac_desyncs_open(tac_desyncs *desyncs, const tac_checkpoints *history,
                      const tac_person *client, int32_t tick, tac_view_filter visibility)
{
    TAC_ASSERT(tick >= 0 && tick <= desyncs->context->match->world->tick);
    tac_desyncs_stop_waiting(desyncs, client);
    if (find(desyncs, client) || desyncs->analyses.count == MAX_ANALYSES)
        report(desyncs,
               &(tac_desync_analysis){*client, tick,
                                      .failure = "earlier desyncs are still being looked into"});
    else
        TAC_APPEND(desyncs->analyses,
                   tac_desync_analysis_create(history, client, tick, visibility));
}

void tac_desyncs_add_evidence(tac_desyncs *desyncs, const tac_person *client,
                              const tac_message *evidence)
{
    TAC_ASSERT(evidence->type == TAC_MESSAGE_EVIDENCE);
    tac_desync_analysis *analysis = find(desyncs, client);
    if (!analysis || analysis->has_evidence || analysis->tick != evidence->tick) return;
    analysis->has_evidence = true;
    tac_buffer_append(&analysis->evidence, evidence->snapshot.data, evidence->snapshot.size);
}

size_t tac_desyncs_max_evidence_bytes(const tac_desyncs *desyncs)
{
    size_t bytes_per_value = TAC_MAX_SNAPSHOT_BYTES / TAC_MAX_STATE_VALUES;
    return (size_t)desyncs->context->match->most_values * bytes_per_value + ((size_t)1 << 20);
}

bool tac_desyncs_update(tac_desyncs *desyncs)
{
    /* An analysis that has begun goes first, so that only one at a time holds a simulation. */
    tac_desync_analysis *chosen = NULL;
    for (int32_t i = 0; i < desyncs->analyses.count; i++) {
        tac_desync_analysis *analysis = desyncs->analyses.items[i];
        if (analysis->driver || (!chosen && analysis->has_evidence)) chosen = analysis;
    }
    if (!chosen) return false;
    if (tac_desync_analysis_advance(chosen, desyncs->context->match->live.driver,
                                    tac_desyncs_max_evidence_bytes(desyncs)))
        finish(desyncs, chosen);
    return true;
}
