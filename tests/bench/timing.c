/* Timing for benchmarks. */
#include "timing.h"

#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "cli/match.h"
#include "cli/output.h"
#include "platform/clock.h"

enum { TURN_TICKS = 20 };

static bool is_shorter(const void *a, const void *b)
{
    return *(const int64_t *)a < *(const int64_t *)b;
}

void race(rival *rivals, int32_t count, int32_t warm_up, int32_t ticks)
{
    int64_t *times = tac_allocate(tac_offset(count, ticks), sizeof *times);
    for (int32_t r = 0; r < count; r++)
        for (int32_t t = 0; t < warm_up; t++) rivals[r].tick(rivals[r].subject);
    for (int32_t first = 0; first < ticks; first += TURN_TICKS) {
        for (int32_t r = 0; r < count; r++) {
            for (int32_t t = first; t < tac_min(first + TURN_TICKS, ticks); t++) {
                int64_t start = tac_clock_ns();
                rivals[r].tick(rivals[r].subject);
                times[tac_offset(r, ticks) + (size_t)t] = tac_clock_ns() - start;
            }
        }
    }
    for (int32_t r = 0; r < count; r++) {
        int64_t *own = times + tac_offset(r, ticks);
        int32_t middle = ticks / 2;
        int32_t near_worst = ticks - 1 - ticks / 100;
        tac_sort(own, ticks, sizeof *own, is_shorter, NULL);
        rivals[r].median_ns = (double)own[middle];
        rivals[r].p99_ns = (double)own[near_worst];
        for (int32_t t = 0; t < ticks; t++) rivals[r].mean_ns += (double)own[t] / ticks;
    }
    free(times);
}

void tick_sim(void *sim)
{
    tac_sim_step(sim, NULL, 0);
    tac_sim_hash(sim);
}

tac_content *must_load(const char *game, const char *scenario, const char *const *params)
{
    tac_match_options options = {.scenario = scenario};
    for (; *params; params++) TAC_APPEND(options.params, *params);
    tac_error error;
    tac_content *content = tac_game_open(game, &options, NULL, NULL, &error);
    tac_match_options_free(&options);
    if (!content) exit(tac_print_failure(false, &error));
    return content;
}

tac_sim *must_start(const tac_sim_desc *desc)
{
    tac_error error;
    tac_sim *sim = tac_sim_create(desc, &error);
    if (!sim) exit(tac_print_failure(false, &error));
    return sim;
}

void begin_row(bool json, const char *path)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    tac_json line = tac_line_begin();
    tac_json_text(&line, "map", name);
    printf(json ? "%s" : "%-24s", json ? tac_buffer_text(&line.text) : name);
    tac_buffer_free(&line.text);
}
