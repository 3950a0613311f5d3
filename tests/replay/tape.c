/* Recording replays in memory, and checking them against what happened. */
#include "tape.h"

#include <string.h>

#include "cli/match.h"
#include "world/delta.h"
#include <tactus/match.h>

enum { SEATS = 2, SEED = 11 };

static bool append(void *t, tac_bytes bytes, tac_error *error)
{
    (void)error;
    tac_buffer_append(&((tape *)t)->bytes, bytes.data, bytes.size);
    return true;
}

static bool is_lagging(void *t) { return ((tape *)t)->lagging; }
static uint64_t size_of(void *t) { return ((tape *)t)->bytes.size; }

static bool read_at(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    tape *t = context;
    if (offset + size > t->bytes.size) cr_assert_fail("a read past the end");
    memcpy(out, t->bytes.data + offset, size);
    t->bytes_read += size;
    return true;
}

tac_sink tape_sink(tape *t) { return (tac_sink){t, append, is_lagging}; }

tac_replay *tape_try(tape *t, tac_error *error)
{
    return tac_replay_open((tac_storage){t, size_of, read_at}, error);
}

tac_replay *tape_open(tape *t)
{
    tac_error error;
    tac_replay *replay = tape_try(t, &error);
    cr_assert(replay, "%s", error.message);
    return replay;
}

tac_chunk tape_chunk(tape *t, tac_chunk_kind kind, int32_t nth)
{
    tac_chunk_reader reader = {{t, size_of, read_at}, t->bytes.size};
    tac_chunk chunk = {0};
    for (uint64_t at = TAC_PREAMBLE_BYTES; chunk.kind != (int32_t)kind || nth--;
         at = tac_chunk_end(&chunk))
        cr_assert(tac_chunk_at(&reader, at, &chunk));
    return chunk;
}

bool tape_copy(tac_replay *replay, int32_t first, int32_t last, bool commands_only, tape *to)
{
    tac_sink sink = tape_sink(to);
    return tac_replay_copy(replay, &(tac_verify_desc){0}, first, last, commands_only, &sink, NULL);
}

tac_verify_result tape_check(tape *t, tac_verify_desc desc)
{
    tac_replay *replay = tape_open(t);
    tac_verify_result result;
    tac_error error;
    cr_assert(tac_verify(replay, &desc, TAC_NONE, &result, &error), "%s", error.message);
    tac_replay_close(replay);
    return result;
}

tac_content *load_bank(void)
{
    const char *source = getenv("TACTUS_SOURCE");
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/tests/replay/bank.xml", source ? source : ".");
    tac_error error;
    tac_content *content = tac_game_load(tac_buffer_text(&path), (tac_content_desc){0}, &error);
    tac_buffer_free(&path);
    cr_assert(content, "%s", error.message);
    return content;
}

tac_content *load_planted(const char *component)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game name='planted' tick-rate='10'>"
        "<components><component name='After' phase='events'>"
        "  <field name='copy' type='int'/><set field='copy' to='%s.value'/>"
        "</component></components>"
        "<types><type name='thing'><component class='Before'/><component class='After'/>"
        "  <component class='%s'><activation>tick >= 5</activation></component>"
        "</type></types>"
        "<commands><command name='poke'><arg name='n' type='int'/></command></commands>"
        "<scenario name='s'><spawn type='thing' count='3'/></scenario></game>",
        component, component);
    tac_error error;
    tac_content *content =
        try_xml(tac_buffer_text(&xml), (tac_content_desc){.natives = planted_natives()}, &error);
    tac_buffer_free(&xml);
    cr_assert(content, "%s", error.message);
    return content;
}

static void describe(const tac_command *command, tac_refusal refusal, tac_buffer *out)
{
    tac_pack_int(out, command->seat);
    tac_pack_unsigned(out, command->sequence);
    tac_pack_int(out, refusal);
    tac_command_pack(command, out);
}

static void remember(history *h, tac_sim *sim)
{
    int32_t tick = tac_sim_world(sim)->tick;
    h->hashes[tick] = tac_sim_hash(sim);
    tac_snapshot_write(tac_sim_world(sim), TAC_FILTER_ALL, &h->snapshots[tick]);
    h->sizes[tick] = h->tape.bytes.size;
}

void history_record(history *h)
{
    size_t count = (size_t)h->ticks + 1;
    h->hashes = tac_allocate(count, sizeof *h->hashes);
    h->snapshots = tac_allocate(count, sizeof *h->snapshots);
    h->commands = tac_allocate(count, sizeof *h->commands);
    h->sizes = tac_allocate(count, sizeof *h->sizes);
    tac_sim *sim = start_sim(load_bank(), SEED, SEATS);
    const tac_world *world = tac_sim_world(sim);
    tac_player *players[SEATS];
    for (int32_t i = 0; i < SEATS; i++) players[i] = tac_player_create(NULL, i + 1, SEED, 0);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){
        tape_sink(&h->tape), sim, (const char *[]){"ann", "b\xc3\xa9\x1b"}, h->commands_only});
    remember(h, sim);

    tac_commands commands = {0};
    for (int32_t tick = 1; tick <= h->ticks; tick++) {
        tac_commands_clear(&commands);
        for (int32_t i = 0; i < SEATS; i++) tac_player_think(players[i], world, &commands);
        h->tape.lagging = tick >= h->lag_from && tick < h->lag_to;
        tac_recorder_before_step(recorder, commands.items, commands.count);
        tac_sim_step(sim, commands.items, commands.count);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
        for (int32_t i = 0; i < commands.count; i++)
            describe(&commands.items[i], tac_sim_verdicts(sim)[i].refusal, &h->commands[tick]);
        remember(h, sim);
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    tac_commands_free(&commands);
    for (int32_t i = 0; i < SEATS; i++) tac_player_destroy(players[i]);
    end_sim(sim);
}

void history_free(history *h)
{
    for (int32_t tick = 0; tick <= h->ticks; tick++) {
        tac_buffer_free(&h->snapshots[tick]);
        tac_buffer_free(&h->commands[tick]);
    }
    tac_buffer_free(&h->tape.bytes);
    free(h->hashes);
    free(h->snapshots);
    free(h->commands);
    free(h->sizes);
}

/* Frees `actual`. */
static bool equal(tac_buffer *actual, const tac_buffer *expected)
{
    bool same = actual->size == expected->size &&
                (!actual->size || !memcmp(actual->data, expected->data, actual->size));
    tac_buffer_free(actual);
    return same;
}

void assert_true_frame(const history *h, const tac_frame *frame)
{
    tac_buffer commands = {0};
    for (int32_t i = 0; i < frame->command_count; i++)
        describe(&frame->commands[i], frame->refusals[i], &commands);
    if (!equal(&commands, &h->commands[frame->tick]) || frame->hash != h->hashes[frame->tick])
        cr_assert_fail("the frame of tick %d is false", frame->tick);
}

void assert_true_world(const history *h, const tac_world *world, int32_t tick)
{
    tac_buffer snapshot = {0};
    if (world) tac_snapshot_write(world, TAC_FILTER_ALL, &snapshot);
    if (!equal(&snapshot, &h->snapshots[tick]))
        cr_assert_fail("the state of tick %d is missing or false", tick);
}
