/* verify-threaded: verifies replays with a pool that shares out even the least work, as
 * `tactus replay verify --threads` would only for a great match. */
#include <stdio.h>

#include "cli/match.h"
#include "cli/output.h"
#include "tools/verify.h"
#include <tactus/disk.h>
#include <tactus/kit.h>
#include <tactus/pool.h>

typedef struct counted_pool {
    tac_host host;
    tac_host *pool;
    long jobs;
} counted_pool;

static void run_counted(void *context, tac_job *job, void *data, int32_t pieces)
{
    counted_pool *c = context;
    c->jobs++;
    c->pool->run(c->pool->context, job, data, pieces);
}

static bool verify(const char *path, const tac_match_options *options, const tac_host *host)
{
    tac_error error;
    tac_input_file *file = tac_input_file_open(path, &error);
    tac_replay *replay = file ? tac_replay_open(tac_input_file_storage(file), &error) : NULL;
    tac_verify_result result = {0};
    tac_verify_desc desc = {tac_kit(), .portable = options->simd == TAC_SIMD_OFF, .host = host};
    int32_t last_tick = replay && options->ticks_given
                            ? tac_int_add(tac_replay_first_tick(replay), options->ticks)
                            : TAC_NONE;
    bool checked = replay && tac_verify(replay, &desc, last_tick, &result, &error);
    bool agreed = checked && !result.finding;
    if (!checked) tac_print_failure(false, &error);
    if (checked && !agreed) fprintf(stderr, "%s differs at tick %d\n", path, result.ticks);
    tac_verify_result_free(&result);
    tac_replay_close(replay);
    tac_input_file_close(file);
    return agreed;
}

int main(int argc, char **argv)
{
    tac_match_options o;
    tac_match_options_init(&o);
    const tac_option options[] = {{"--ticks", "N", "Check only the first N ticks of each.",
                                   .number = &o.ticks, .high = TAC_MAX_TICK,
                                   .given = &o.ticks_given},
                                  {"", .table = o.engine_table},
                                  {0}};
    const tac_usage usage = {"verify-threaded",
                             "FILE...",
                             1,
                             INT32_MAX,
                             "Verifies replays, sharing out even the least work.",
                             NULL,
                             options};
    tac_arguments arguments = {argv + 1, argc - 1};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;

    counted_pool c = {{o.threads, 32, run_counted, NULL, &c}, tac_pool_create(o.threads)};
    int32_t verified = 0;
    for (int32_t i = 0; i < arguments.count; i++)
        verified += verify(arguments.words[i], &o, &c.host);
    printf("%d replays verify on %d threads, with %ld jobs shared.\n", verified, o.threads, c.jobs);
    tac_pool_destroy(c.pool);
    tac_match_options_free(&o);
    bool passed = verified == arguments.count && (c.jobs || o.threads == 1);
    return tac_finish_output(passed ? TAC_EXIT_SUCCESS : TAC_EXIT_NO);
}
