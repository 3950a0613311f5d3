/* Skirmish at scale: the time of a tick in great battles, and the bytes of a match of eight. */
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "timing.h"
#include "world/delta.h"
#include <tactus/match.h>
#include <tactus/replay.h>

enum { STRETCH_TICKS = 100, SEATS = 8, MOST_TICKS = 72000, FRAME_BYTES = 20 };

static int32_t count_units(const tac_world *world)
{
    const tac_component *soldier =
        &world->schema->components.items[tac_schema_component(world->schema, "Soldier")];
    int32_t count = 0;
    for (int32_t i = 0; i < soldier->type_count; i++)
        count += world->tables[soldier->types[i]].alive;
    return count;
}

/* It stops when half have fallen, since the ticks after that would flatter the mean. */
static void time_battle(int32_t count, bool json)
{
    char param[32];
    snprintf(param, sizeof param, "count=%d", count);
    tac_content *content = must_load("skirmish", "battle", (const char *[]){param, NULL});
    tac_sim *sim = must_start(&(tac_sim_desc){content, 1, 2});
    const tac_world *world = tac_sim_world(sim);
    double total_ms = 0;
    double worst_ms = 0;
    while (2 * count_units(world) > count && world->tick < MOST_TICKS) {
        int64_t before = tac_clock_ns();
        for (int32_t i = 0; i < STRETCH_TICKS; i++) tick_sim(sim);
        double ms = (double)(tac_clock_ns() - before) / 1e6;
        total_ms += ms;
        worst_ms = ms > worst_ms ? ms : worst_ms;
    }
    printf(json ? "{\"battle\": %d, \"ticks\": %d, \"mean_ms\": %.2f, \"worst_stretch_ms\": %.2f}\n"
                : "A battle of %d: over %d ticks, %.2f ms a tick; %.2f ms in its worst 100\n",
           count, world->tick, total_ms / world->tick, worst_ms / STRETCH_TICKS);
    fflush(stdout);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

static bool count_bytes(void *total, tac_bytes bytes, tac_error *error)
{
    (void)error;
    *(double *)total += (double)bytes.size;
    return true;
}

/* A mirror's bytes are its deltas, and the head of each frame with its hash. */
static void weigh_match(uint64_t seed, bool json)
{
    tac_content *content = must_load("skirmish", NULL, (const char *[]){NULL});
    tac_sim *sim = must_start(&(tac_sim_desc){content, seed, SEATS});
    const tac_world *world = tac_sim_world(sim);
    double recorded = 0;
    double entity_ticks = 0;
    double mirrored[SEATS] = {0};
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){{&recorded, count_bytes}, sim});
    tac_player *players[SEATS];
    tac_delta_writer *views[SEATS];
    for (int32_t s = 0; s < SEATS; s++) {
        players[s] = tac_player_create(content, s + 1, seed, 0);
        views[s] = tac_delta_writer_create(world, tac_view_filter_of_seat(world->schema, s + 1));
    }
    tac_commands commands = {0};
    tac_buffer delta = {0};
    while (!tac_world_ended(world) && world->tick < MOST_TICKS) {
        tac_commands_clear(&commands);
        for (int32_t s = 0; s < SEATS; s++) tac_player_think(players[s], world, &commands);
        tac_recorder_before_step(recorder, commands.items, commands.count);
        tac_sim_step(sim, commands.items, commands.count);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
        entity_ticks += world->entity_count;
        for (int32_t s = 0; s < SEATS; s++) {
            delta.size = 0;
            tac_delta_writer_advance(views[s], world, &delta);
            mirrored[s] += (double)delta.size + FRAME_BYTES;
        }
    }
    tac_recorder_finish(recorder, NULL);
    double most = 0;
    for (int32_t s = 0; s < SEATS; s++) {
        most = mirrored[s] > most ? mirrored[s] : most;
        tac_delta_writer_destroy(views[s]);
        tac_player_destroy(players[s]);
    }
    printf(json ? "{\"match\": %d, \"ticks\": %d, \"winner\": %d, \"entities\": %.0f, "
                  "\"replay_bytes\": %.2f, \"mirror_kb_per_second\": %.1f}\n"
                : "A match of %d: %d ticks, winner %d, %.0f entities on average\n"
                  "  its replay takes %.2f bytes for each entity and tick\n"
                  "  the seat that is sent most gets %.1f kB a second\n",
           SEATS, world->tick, tac_world_winner(world), entity_ticks / world->tick,
           recorded / entity_ticks, most / 1000 * world->schema->tick_rate / world->tick);
    tac_commands_free(&commands);
    tac_buffer_free(&delta);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
}

int main(int argc, char **argv)
{
    enum { BOTH, BATTLE, MATCH };
    int32_t only = BOTH;
    int32_t count = 0;
    uint64_t seed = 1;
    const tac_option options[] = {
        {"--only", "both|battle|match", "What to run (default: both).", .choice = &only},
        {"--count", "N", "The units in one battle (default: 4000, and then 20000).",
         .number = &count, .low = 2, .high = 200000},
        {"--seed", "N", "The seed of the match (default: 1).", .wide_number = &seed},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/bench skirmish",
        "",
        0,
        0,
        "Times skirmish's battles on one thread, with the hash, and counts the "
        "bytes of a whole match of eight computer players.",
        NULL,
        options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    if (only != MATCH) time_battle(count ? count : 4000, arguments.json);
    if (only != MATCH && !count) time_battle(20000, arguments.json);
    if (only != BATTLE) weigh_match(seed, arguments.json);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
