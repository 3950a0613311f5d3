/* A batch together with its game, its environment and its buffers. Each function fails the test if
 * it cannot do its job. */
#ifndef TESTS_ENV_TRIAL_H
#define TESTS_ENV_TRIAL_H

#include <criterion/criterion.h>

#include "support/game.h"
#include <tactus/env.h>

typedef struct trial {
    tac_content *content;
    tac_env *env;
    const tac_env_layout *layout;
    tac_env_batch *batch;
    tac_env_buffers out;
    int32_t *actions;
    size_t agents; /* in all the worlds */
} trial;

/* With no XML, it is a shipped game's environment.xml, or else whatever tac_env_load gives. */
tac_env *load_env(const tac_content *content, const char *xml);
/* Takes over the content. `seats` has a letter for each: agent, computer, random or idle. `desc`
 * gives the rest, and one world by default. */
trial trial_start(tac_content *content, const char *xml, const char *seats,
                  tac_env_batch_desc desc);
void trial_end(trial *t);
void trial_step(trial *t);
/* Steps with random allowed choices. */
void trial_play(trial *t, int32_t steps);
const tac_world *trial_world(const trial *t, int32_t world);

/* What a new coder makes of one world. */
typedef struct glance {
    float *observation;
    uint8_t *mask;
} glance;

glance glance_at(const tac_env *env, const tac_world *world, int32_t seat);
/* Returns whether the arrays equal the glance's, which it frees. */
bool glance_equals(const tac_env *env, glance g, const float *observation, const uint8_t *mask);

#endif
