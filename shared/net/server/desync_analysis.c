/* Running the history again to the tick of a desync, and comparing it with the client's copy. */
#include "net/server/desync_analysis.h"

#include "base/compress.h"
#include "replay/recorder.h"
#include "world/hash.h"

enum { SPARE_VALUES = 1 << 16 };

tac_desync_analysis *tac_desync_analysis_create(const tac_checkpoints *history,
                                                const tac_person *client, int32_t tick,
                                                tac_view_filter visibility)
{
    tac_desync_analysis *analysis = TAC_NEW(tac_desync_analysis);
    *analysis = (tac_desync_analysis){*client, tick, visibility};
    /* Verification finds a difference only on a tick that it simulates, so start before
     * that one. */
    const tac_checkpoint *checkpoint = tac_checkpoints_find(history, tick - 1);
    if (!checkpoint) checkpoint = tac_checkpoints_find(history, tick);
    for (int32_t i = 0; checkpoint && i < checkpoint->buffers.count && checkpoint->tick + i <= tick;
         i++)
        TAC_APPEND(analysis->past, tac_shared_buffer_retain(checkpoint->buffers.items[i]));
    return analysis;
}

static bool append_to_buffer(void *buffer, tac_bytes bytes, tac_error *error)
{
    (void)error;
    tac_buffer_append(buffer, bytes.data, bytes.size);
    return true;
}

static void note_frame(tac_desync_analysis *analysis, uint64_t hash, const tac_commands *commands)
{
    static const tac_refusal none_refused[TAC_MAX_STEP_COMMANDS];
    const tac_world *world = tac_match_world(analysis->driver);
    analysis->frame = (tac_frame){world->tick,
                                  hash,
                                  tac_world_ended(world),
                                  tac_world_winner(world),
                                  commands->count,
                                  commands->items,
                                  none_refused};
}

static bool begin(tac_desync_analysis *analysis, const tac_match *match)
{
    analysis->driver =
        tac_history_restore(match, tac_buffer_bytes(&analysis->past.items[0]->bytes), NULL);
    if (!analysis->driver) return false;
    tac_header header = tac_header_of(analysis->driver->sim, NULL, true);
    analysis->recorder =
        tac_recorder_begin(&header, (tac_sink){&analysis->replay, append_to_buffer}, false);
    note_frame(analysis, tac_match_hash(analysis->driver), &(tac_commands){0});
    return true;
}

/* The replay's state track holds only the first tick and the last. */
static void run_step(tac_desync_analysis *analysis)
{
    tac_recorder_add(analysis->recorder, &analysis->frame,
                     analysis->steps_run ? NULL : tac_match_world(analysis->driver));
    tac_recorder_interrupt(analysis->recorder);
    tac_message step = tac_history_run_step(
        analysis->driver, analysis->past.items[++analysis->steps_run], &analysis->reader);
    note_frame(analysis, step.hash, step.commands);
}

/* Copies into the whole world each value in which the client's view, `actual`, is wrong. Returns
 * false if the view has the wrong entities, which cannot be expressed that way. */
static bool copy_wrong_values(tac_world *whole, const tac_world *expected, const tac_world *actual)
{
    for (int32_t t = 0; t < whole->schema->types.count; t++) {
        const tac_type *type = &whole->schema->types.items[t];
        int32_t rows = expected->tables[t].rows;
        if (actual->tables[t].rows != rows) return false;
        for (int32_t c = 0; rows && c < type->column_count; c++) {
            const int32_t *ids = expected->tables[t].columns[TAC_COLUMN_ID].values;
            const int32_t *right = expected->tables[t].columns[c].values;
            const int32_t *wrong = actual->tables[t].columns[c].values;
            size_t stride = (size_t)type->columns[c].stride;
            for (size_t i = 0; i < (size_t)rows * stride; i++) {
                if (right[i] == wrong[i]) continue;
                /* Under fog, the entity has another row in the whole world. */
                const tac_place *place = tac_world_locate(whole, ids[i / stride]);
                if (c == TAC_COLUMN_ID || !place) return false;
                tac_column_store(&whole->tables[t].columns[c],
                                 (size_t)place->row * stride + i % stride, wrong[i]);
            }
        }
    }
    return true;
}

static void record_client_state(tac_desync_analysis *analysis, const tac_world *expected,
                                const tac_world *actual)
{
    tac_world *whole = tac_sim_tamper(analysis->driver->sim);
    const tac_world *state = copy_wrong_values(whole, expected, actual) ? whole : actual;
    tac_hasher hasher = {0};
    analysis->frame.hash = tac_world_hash(state, TAC_FILTER_ALL, &hasher);
    tac_hasher_free(&hasher);
    tac_recorder_add(analysis->recorder, &analysis->frame, state);
}

/* Returns why no difference was found, or NULL. The server's world passes through a snapshot as the
 * client's does, so whatever the client is not sent is zero in both. */
static const char *compare(tac_desync_analysis *analysis, size_t max_snapshot_bytes)
{
    const tac_world *world = tac_match_world(analysis->driver);
    tac_world *expected = tac_world_create(world->schema);
    tac_world *actual = tac_world_create(world->schema);
    tac_compressor compressor = {0};
    tac_buffer snapshot = {0};
    tac_snapshot_write(world, analysis->visibility, &snapshot);
    TAC_ASSERT(tac_snapshot_restore(expected, tac_buffer_bytes(&snapshot), NULL));

    /* A few bytes can declare millions of rows, which no honest client's copy would have. */
    int64_t values =
        world->value_count > expected->value_count ? world->value_count : expected->value_count;
    if (2 * values + SPARE_VALUES < actual->max_values)
        actual->max_values = 2 * values + SPARE_VALUES;
    const char *failure = NULL;
    snapshot.size = 0;
    if (!tac_decompress(&compressor, tac_buffer_bytes(&analysis->evidence), max_snapshot_bytes,
                        &snapshot, NULL) ||
        !tac_snapshot_restore(actual, tac_buffer_bytes(&snapshot), NULL) ||
        actual->tick != world->tick)
        failure = "the client's copy cannot be read";
    else if (!tac_world_diff(expected, actual, &analysis->difference))
        failure = "the client's copy is right, so the fault is in its hash";
    else
        record_client_state(analysis, expected, actual);
    analysis->difference.tick = analysis->tick;

    tac_buffer_free(&snapshot);
    tac_compressor_free(&compressor);
    tac_world_destroy(actual);
    tac_world_destroy(expected);
    return failure;
}

static void stop_recording(tac_desync_analysis *analysis)
{
    bool recorded = analysis->recorder && tac_recorder_finish(analysis->recorder, NULL);
    analysis->recorder = NULL;
    if (!recorded || analysis->failure || (analysis->tick && !analysis->steps_run))
        tac_buffer_free(&analysis->replay);
}

bool tac_desync_analysis_advance(tac_desync_analysis *analysis, const tac_match *match,
                                 size_t max_snapshot_bytes)
{
    TAC_ASSERT(analysis->has_evidence && !analysis->failure);
    if (!analysis->past.count) {
        analysis->failure = "that tick is too long ago to compare";
    } else if (!analysis->evidence.size) {
        analysis->failure = "the client had no copy to compare";
    } else if (!analysis->driver) {
        if (begin(analysis, match)) return false;
        analysis->failure = "the server cannot restore its own snapshot";
    } else if (analysis->steps_run + 1 < analysis->past.count) {
        run_step(analysis);
        return false;
    } else {
        analysis->failure = compare(analysis, max_snapshot_bytes);
    }
    stop_recording(analysis);
    return true;
}

void tac_desync_analysis_destroy(tac_desync_analysis *analysis)
{
    stop_recording(analysis);
    tac_shared_buffers_free(&analysis->past);
    tac_buffer_free(&analysis->evidence);
    tac_buffer_free(&analysis->replay);
    tac_record_reader_free(&analysis->reader);
    tac_match_destroy(analysis->driver);
    free(analysis);
}
