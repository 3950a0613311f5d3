/* bench-env: steps a batch of environments, with observations and masks. Both seats make random
 * choices among those that are allowed. One thread and two take turns within the run. */
#include <stdio.h>

#include "base/arrays.h"
#include "cli/options.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "timing.h"
#include <tactus/env.h>
#include <tactus/pool.h>

typedef struct subject {
    tac_host *pool;
    tac_env_batch *batch;
    tac_env_buffers buffers;
    int32_t *actions;
    int64_t ns;
} subject;

static subject start(const tac_env *env, int32_t worlds, int32_t threads)
{
    static const tac_env_seat seats[] = {{TAC_ENV_AGENT}, {TAC_ENV_RANDOM}};
    const tac_env_layout *layout = tac_env_describe(env);
    const size_t count = (size_t)worlds;
    subject s = {tac_pool_create(threads),
                 .buffers = {tac_allocate(count * (size_t)layout->observation_size, sizeof(float)),
                             tac_allocate(count, (size_t)layout->mask_size),
                             tac_allocate(count, sizeof(float)), tac_allocate(count, sizeof(bool)),
                             tac_allocate(count, sizeof(bool))},
                 .actions = tac_allocate(count * (size_t)layout->action_size, sizeof(int32_t))};
    tac_error error;
    s.batch = tac_env_batch_create(&(tac_env_batch_desc){env, worlds, seats, TAC_COUNT(seats), 1,
                                                         .buffers = s.buffers, .host = s.pool},
                                   &error);
    if (!s.batch) exit(tac_print_failure(false, &error));
    return s;
}

static void finish(subject *s)
{
    tac_env_batch_destroy(s->batch);
    tac_pool_destroy(s->pool);
    TAC_FREE(s->buffers.observations, s->buffers.masks, s->buffers.rewards, s->buffers.terminated,
             s->buffers.truncated, s->actions);
}

static void take_turn(subject *s, int32_t steps)
{
    const int64_t began = tac_clock_ns();
    for (int32_t i = 0; i < steps; i++) {
        tac_env_batch_sample(s->batch, s->actions);
        tac_env_batch_step(s->batch, s->actions, NULL);
    }
    s->ns += tac_clock_ns() - began;
}

static double mean_entities(const subject *s, int32_t worlds)
{
    double sum = 0;
    for (int32_t w = 0; w < worlds; w++)
        sum += tac_world_entity_count(tac_sim_world(tac_env_batch_sim(s->batch, w)));
    return sum / worlds;
}

static uint64_t hash_worlds(const subject *s, int32_t worlds)
{
    uint64_t hash = 0;
    for (int32_t w = 0; w < worlds; w++)
        hash = 31 * hash + tac_sim_hash(tac_env_batch_sim(s->batch, w));
    return hash;
}

int main(int argc, char **argv)
{
    enum { TURN_STEPS = 250 };
    int32_t worlds = 64;
    int32_t steps = 8000;
    int32_t threads = 2;
    const char *game = "duel";
    const tac_option options[] = {
        {"--game", "GAME", "A game for two seats (default: duel).", .text = &game},
        {"--worlds", "N", "How many worlds (default: 64).", .number = &worlds, 1, 65536},
        {"--steps", "N", "How many steps of each world (default: 8000).", .number = &steps, 1,
         INT32_MAX},
        {"--threads", "N", "How many threads to compare with one (default: 2).", .number = &threads,
         1, 256},
        {0}};
    tac_arguments arguments = {argv + 1, argc - 1};
    const tac_usage usage = {
        "scripts/bench env",
        "",
        0,
        0,
        "Times a batch of environments in which both seats choose at random among what is allowed. "
        "The first seat's observations and masks are written on every step.",
        NULL,
        options};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    tac_content *content = must_load(game, NULL, (const char *[]){NULL});
    tac_error error;
    tac_env *env = tac_env_load(content, NULL, &error);
    if (!env) return tac_print_failure(false, &error);
    subject subjects[] = {start(env, worlds, 1), start(env, threads > 1 ? worlds : 1, threads)};
    const int32_t count = threads > 1 ? 2 : 1;
    double entities = 0;
    for (int32_t done = 0; done < steps; done += TURN_STEPS) {
        const int32_t turn = tac_min(steps - done, TURN_STEPS);
        for (int32_t i = 0; i < count; i++) take_turn(&subjects[i], turn);
        entities += mean_entities(subjects, worlds) * turn / steps;
    }
    const bool agree =
        hash_worlds(&subjects[0], worlds) == hash_worlds(&subjects[count - 1], worlds);
    for (int32_t i = 0; i < count; i++) {
        const double rate = 1e9 * worlds * steps / (double)subjects[i].ns;
        const double speed_up = (double)subjects[0].ns / (double)subjects[i].ns;
        printf(arguments.json ? "{\"threads\": %d, \"steps_per_second\": %.0f, \"speed_up\": %.2f, "
                                "\"entities\": %.1f}\n"
                              : "threads %d: %8.0f steps a second, %.2f times one thread, %.1f "
                                "entities a world\n",
               i ? threads : 1, rate, speed_up, entities);
    }
    for (int32_t i = 0; i < TAC_COUNT(subjects); i++) finish(&subjects[i]);
    tac_env_destroy(env);
    tac_content_destroy(content);
    if (!agree) fprintf(stderr, "The threads changed the results.\n");
    return !agree;
}
