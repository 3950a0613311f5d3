/* Batches for tests. */
#include "trial.h"

#include "base/arrays.h"
#include <tactus/games.h>

tac_env *load_env(const tac_content *content, const char *xml)
{
    const tac_file given = {"env.xml", tac_bytes_of_text(xml)};
    const char *game = tac_world_game(tac_content_empty_world(content));
    tac_error error;
    tac_env *env = tac_env_load(
        content, xml ? &given : tac_shipped_game_file(game, "environment.xml"), &error);
    cr_assert(env, "%s", error.message);
    return env;
}

trial trial_start(tac_content *content, const char *xml, const char *seats, tac_env_batch_desc desc)
{
    trial t = {content, load_env(content, xml)};
    tac_env_seat controls[TAC_MAX_SEATS] = {0};
    const char *letters = "acri";
    desc.world_count = tac_max(desc.world_count, 1);
    for (; seats[desc.seat_count]; desc.seat_count++) {
        controls[desc.seat_count].control =
            (tac_env_control)(strchr(letters, seats[desc.seat_count]) - letters);
        t.agents += seats[desc.seat_count] == 'a' ? (size_t)desc.world_count : 0;
    }
    t.layout = tac_env_describe(t.env);
    t.actions = tac_allocate(t.agents, (size_t)t.layout->action_size * sizeof(int32_t));
    t.out = (tac_env_buffers){
        tac_allocate(t.agents, (size_t)t.layout->observation_size * sizeof(float)),
        tac_allocate(t.agents, (size_t)t.layout->mask_size),
        tac_allocate(t.agents, sizeof(float)),
        tac_allocate(t.agents, sizeof(bool)),
        tac_allocate(t.agents, sizeof(bool)),
        tac_allocate(t.agents, sizeof(int32_t)),
        tac_allocate(t.agents, sizeof(int32_t))};
    desc.env = t.env;
    desc.seats = controls;
    desc.buffers = t.out;
    tac_error error;
    t.batch = tac_env_batch_create(&desc, &error);
    cr_assert(t.batch, "%s", error.message);
    return t;
}

void trial_end(trial *t)
{
    tac_env_batch_destroy(t->batch);
    tac_env_destroy(t->env);
    tac_content_destroy(t->content);
    TAC_FREE(t->actions, t->out.observations, t->out.masks, t->out.rewards, t->out.terminated,
             t->out.truncated, t->out.outcomes, t->out.refused);
}

void trial_step(trial *t)
{
    tac_error error;
    if (!tac_env_batch_step(t->batch, t->actions, &error)) cr_assert_fail("%s", error.message);
}

void trial_play(trial *t, int32_t steps)
{
    for (int32_t i = 0; i < steps; i++) {
        tac_env_batch_sample(t->batch, t->actions);
        trial_step(t);
    }
}

const tac_world *trial_world(const trial *t, int32_t world)
{
    return tac_sim_world(tac_env_batch_sim(t->batch, world));
}

glance glance_at(const tac_env *env, const tac_world *world, int32_t seat)
{
    const tac_env_layout *layout = tac_env_describe(env);
    const glance g = {tac_allocate((size_t)layout->observation_size, sizeof(float)),
                      tac_allocate((size_t)layout->mask_size, 1)};
    tac_env_coder *coder = tac_env_coder_create(env, seat, g.observation, g.mask, NULL);
    cr_assert(tac_env_coder_observe(coder, world, NULL));
    tac_env_coder_destroy(coder);
    return g;
}

bool glance_equals(const tac_env *env, glance g, const float *observation, const uint8_t *mask)
{
    const tac_env_layout *layout = tac_env_describe(env);
    bool is_equal = !memcmp(g.mask, mask, (size_t)layout->mask_size);
    for (int32_t i = 0; i < layout->observation_size; i++)
        is_equal &= g.observation[i] == observation[i];
    TAC_FREE(g.observation, g.mask);
    return is_equal;
}
