/* The program behind scripts/soak, which plays whole matches in one process, each from one seed. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "workers.h"

enum {
    EXIT_SKIPPED = 77,
    CLEAN_LATENCY_TICKS = 2,
    SEEDS_PER_BULK_MATCH = 10,
    SEEDS_PER_WAITING_MATCH = 5,
    MAX_JOBS = 1024
};

/* A command's latency is from the tick that its client held when it gave it to the tick that ran
 * it. */
typedef struct latency {
    int64_t commands, total_ticks;
    int32_t worst_ticks;
} latency;

static latency latency_of(const soak *s, const client *c)
{
    latency found = {0};
    for (const given_command *o = s->commands.items; o < s->commands.items + s->commands.count;
         o++) {
        if (o->incarnation != c->incarnation || !o->run_tick) continue;
        found.commands++;
        found.total_ticks += o->run_tick - o->given_tick;
        found.worst_ticks = tac_max(found.worst_ticks, o->run_tick - o->given_tick);
    }
    return found;
}

static double mean_of(latency l) { return (double)l.total_ticks / (double)l.commands; }

static void play_lossy(soak *s)
{
    soak *clean = TAC_NEW(soak);
    *clean = (soak){s->seed, .counters = &(counters){0}};
    play_long_match(clean, false);
    latency usual = latency_of(clean, &clean->clients[0]);
    soak_close(clean);
    if (*clean->failure) fail(s, "on clean links, %s", clean->failure);
    free(clean);

    play_long_match(s, true);
    if (*s->failure) return;
    latency near = latency_of(s, &s->clients[0]);
    latency far = latency_of(s, &s->clients[1]);
    tac_seat_status status = tac_seat_status_of(s->clients[1].seat);
    double seconds = s->server.latest_tick * (TICK_MS / 1000.0);
    printf("seed %" PRIu64 ": %.1f kB/s, %" PRId64 " rejoins; ticks of latency, mean and worst: "
           "%.2f and %d on the bad link, %.2f and %d beside it, %.2f and %d without it\n",
           s->seed, (double)status.bytes_received / seconds / 1000, status.rejoins, mean_of(far),
           far.worst_ticks, mean_of(near), near.worst_ticks, mean_of(usual), usual.worst_ticks);
    if (!near.commands || mean_of(near) > mean_of(usual) || near.worst_ticks > usual.worst_ticks)
        fail(s, "the bad link has changed the other client's latency");
    if (near.worst_ticks > CLEAN_LATENCY_TICKS)
        fail(s, "a command took %d ticks on a clean link", near.worst_ticks);
}

typedef struct settings {
    bool lossy, action, bulk, waits, verbose;
    const char *game;
    tac_match_options game_options;
    int32_t action_seconds;
} settings;

static bool play_match(void (*play)(soak *s), soak start)
{
    soak *s = TAC_NEW(soak);
    *s = start;
    play(s);
    soak_close(s);
    bool passed = !*s->failure;
    if (!passed)
        printf("seed %" PRIu64 " FAILED %s%s\n", s->seed,
               play == play_bulk            ? "in its bulk match "
               : play == play_waiting_chaos ? "in its waiting match "
                                            : "",
               s->failure);
    fflush(stdout);
    free(s);
    return passed;
}

static bool play_seed(void *context, uint64_t seed, counters *totals)
{
    const settings *chosen = context;
    soak start = {seed, chosen->verbose, totals};
    if (chosen->lossy) return play_match(play_lossy, start);
    start.game_options = &chosen->game_options;
    start.action_seconds = chosen->action_seconds;
    start.game = chosen->game;
    if (chosen->action)
        return play_match(play_action_on_fair_links, start) &&
               play_match(play_action_on_bad_links, start);
    if (chosen->bulk) return play_match(play_bulk, start);
    if (chosen->waits) return play_match(play_waiting_chaos, start);
    return play_match(play_chaos, start) &&
           (seed % SEEDS_PER_WAITING_MATCH || play_match(play_waiting_chaos, start)) &&
           (seed % SEEDS_PER_BULK_MATCH || play_match(play_bulk, start));
}

/* Traced seeds are played in this process, so that a debugger can follow them. */
static tally play_here(const seed_range *range)
{
    tally sum = {0};
    for (int32_t i = 0; i < range->count && (range->goes_on || !sum.failed); i++) {
        bool passed = range->play(range->context, range->first + (uint64_t)i, &sum.totals);
        ++*(passed ? &sum.passed : &sum.failed);
    }
    return sum;
}

int main(int argc, char **argv)
{
    settings chosen = {.action_seconds = 300};
    tac_match_options_init(&chosen.game_options);
    seed_range range = {1, .jobs = 1, .play = play_seed, .context = &chosen};
    const tac_option options[] = {
        {"--seed", "N", "The first seed (default: 1).", .wide_number = &range.first},
        {"--seeds", "N",
         "How many (default: 1000, or 20 with --lossy or --action, or 1 with --trace).",
         .number = &range.count, .low = 1, .high = INT32_MAX},
        {"--jobs", "N", "Play this many seeds at once (default: 1).", .number = &range.jobs,
         .low = 1, .high = MAX_JOBS},
        {"--bulk", .help = "Play only the match with large transfers, which every tenth seed has.",
         .flag = &chosen.bulk},
        {"--waits",
         .help = "Play only the game that waits for commands, which every fifth seed has.",
         .flag = &chosen.waits},
        {"--lossy",
         .help = "Play ten minutes with one link that loses 10% each way and has a round trip of "
                 "150 ms, and compare the other client's latency.",
         .flag = &chosen.lossy},
        {"--action",
         .help = "Play five minutes at 60 ticks a second with four players who predict, at a round "
                 "trip of 100 ms and 2% loss, and again at 200 ms and 10%.",
         .flag = &chosen.action},
        {"--game", "GAME", "Do as --action does, with this game in place of the simulator's own.",
         .text = &chosen.game},
        {"--param", "NAME=VALUE", "Set one of that game's parameters. May be repeated.",
         .repeated = &chosen.game_options.params},
        {"--seconds", "N", "The longest that each match of --action lasts (default: 300).",
         .number = &chosen.action_seconds, .low = 1, .high = 86400},
        {"--trace", .help = "Print what happens, as it happens.", .flag = &chosen.verbose},
        {"--keep-going", .help = "Do not stop at the first seed that fails.",
         .flag = &range.goes_on},
        {0},
    };
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/soak",
        "",
        0,
        0,
        "Plays whole matches, with every kind of fault, on a simulated network.",
        "  scripts/soak --seed 417 --trace\n",
        options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    if (!lan_is_possible()) {
        puts("skipped: this system's ENet does not let a program replace its sockets");
        return EXIT_SKIPPED;
    }
    chosen.action |= chosen.game != NULL;
    if (!range.count) range.count = chosen.verbose ? 1 : chosen.lossy || chosen.action ? 20 : 1000;
    tally sum = chosen.verbose ? play_here(&range) : play_in_workers(&range);
    tac_match_options_free(&chosen.game_options);
#define PRINT_COUNTER(name) printf("%10" PRId64 " %s\n", sum.totals.name, #name);
    COUNTERS(PRINT_COUNTER)
    printf("%d seeds passed, %d failed\n", sum.passed, sum.failed);
    return tac_finish_output(sum.failed ? TAC_EXIT_NO : TAC_EXIT_SUCCESS);
}
