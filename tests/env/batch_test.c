/* Episodes, seeds, threads and replays. */
#include "trial.h"

#include "replay/tape.h"
#include <tactus/pool.h>

/* The first seat to tap three times wins. Seat 3 is defeated on tick 2. */
static const char race[] =
    "<game seat-type='player' defeated='owner = 3 and tick >= 2'><components><component "
    "name='Score'>"
    "<field name='taps' type='int'/><end winner='owner' when='Score.taps = "
    "3'/></component></components>"
    "<types><type name='player'><component class='Score'/></type></types>"
    "<commands><command name='tap'><add field='Score.taps' value='1'/></command></commands>"
    "<scenario name='s' min-seats='2'/></game>";
#define RACE_ENV(attributes)                                                                       \
    "<environment " attributes "><globals name='g'><feature name='tick' value='tick'/></globals>"  \
    "<actions name='a'><action command='tap'/></actions><reward change='Score.taps' "              \
    "weight='0.5'/></environment>"

/* Describes each agent: its tick, reward, whether it may tap, and how its episode stands. */
static void expect_agents(const trial *t, const char *expected)
{
    tac_buffer text = {0};
    for (size_t i = 0; i < t->agents; i++)
        tac_buffer_print(&text, "%s%g %g %d%s%s%s", i ? ", " : "", (double)t->out.observations[i],
                         (double)t->out.rewards[i], t->out.masks[2 * i + 1],
                         t->out.terminated[i] ? " terminated" : "",
                         t->out.truncated[i] ? " truncated" : "",
                         t->out.outcomes[i] > 0 ? " won"
                         : t->out.outcomes[i]   ? " lost"
                                                : "");
    cr_assert_str_eq(tac_buffer_text(&text), expected);
    tac_buffer_free(&text);
}

Test(batch, agents_end_one_by_one_and_the_next_step_starts_again)
{
    trial t =
        trial_start(load_xml(race), RACE_ENV("win='4' loss='-2'"), "aaa", (tac_env_batch_desc){0});
    const char *const steps[] = {
        "1 0.5 1, 1 0 1, 1 0 1", "2 0.5 1, 2 0 1, 2 -2 0 terminated lost",
        "3 4.5 0 terminated won, 3 -2 0 terminated lost, 3 0 0 terminated lost",
        "0 0 1, 0 0 1, 0 0 1", "1 0.5 1, 1 0 1, 1 0 1"};
    t.actions[0] = 1;
    for (int32_t i = 0; i < TAC_COUNT(steps); i++) {
        trial_step(&t);
        expect_agents(&t, steps[i]);
    }
    trial_end(&t);
}

Test(batch, a_step_skips_frames_up_to_the_last_tick)
{
    trial t = trial_start(load_xml(race), RACE_ENV("frame-skip='4' max-ticks='6'"), "ai",
                          (tac_env_batch_desc){0});
    t.actions[0] = 1;
    trial_step(&t);
    expect_agents(&t, "4 0.5 1");
    trial_step(&t);
    expect_agents(&t, "6 0.5 1 truncated");
    trial_end(&t);

    t = trial_start(load_xml(race), RACE_ENV("ends='Score.taps = 1'"), "ai",
                    (tac_env_batch_desc){.world_count = 2});
    t.actions[1] = 1;
    trial_step(&t);
    expect_agents(&t, "1 0 1, 1 0.5 0 terminated");
    cr_assert(tac_env_batch_reset(t.batch, (bool[]){true, false}, NULL, NULL));
    expect_agents(&t, "0 0 1, 1 0.5 0 terminated");
    trial_end(&t);
}

static uint64_t hash_of(const trial *t, int32_t world)
{
    return tac_sim_hash(tac_env_batch_sim(t->batch, world));
}

Test(batch, results_depend_on_the_seed_and_not_on_threads_or_neighbours)
{
    enum { WORLDS = 7, STEPS = 700 };
    tac_host *pool = tac_pool_create(3);
    const tac_env_batch_desc descs[] = {
        {.world_count = WORLDS, .seed = 10, .max_ticks = 300},
        {.world_count = WORLDS, .seed = 10, .max_ticks = 300, .host = pool},
        {.seed = 99, .max_ticks = 300}};
    trial t[3];
    for (int32_t i = 0; i < 3; i++)
        t[i] = trial_start(load_shipped("duel", NULL, NULL), NULL, "ar", descs[i]);
    trial_play(&t[2], 50);
    cr_assert(tac_env_batch_reset(t[2].batch, NULL, (uint64_t[]){14}, NULL));
    for (int32_t i = 0; i < 3; i++) trial_play(&t[i], STEPS);
    for (int32_t w = 0; w < WORLDS; w++) {
        cr_assert_eq(hash_of(&t[0], w), hash_of(&t[1], w));
        cr_assert_eq(hash_of(&t[0], w) == hash_of(&t[2], 0), w == 4);
    }
    cr_assert_arr_eq(t[0].out.observations, t[1].out.observations,
                     WORLDS * (size_t)t->layout->observation_size * sizeof(float));
    cr_assert_arr_eq(t[0].out.masks, t[1].out.masks, WORLDS * (size_t)t->layout->mask_size);
    for (int32_t i = 0; i < 3; i++) trial_end(&t[i]);
    tac_pool_destroy(pool);
}

/* Runs the pieces on the caller's thread. */
static void run_backwards(void *context, tac_job *job, void *data, int32_t pieces)
{
    (void)context;
    cr_assert_leq(pieces, TAC_MAX_PIECES);
    while (pieces--) job(data, pieces);
}

Test(batch, each_world_steps_once_however_the_worlds_are_divided)
{
    const int32_t cases[][2] = {{1, 2}, {3, 2}, {3, 8}, {33, 2}, {64, 3}, {300, 60}, {300, 256}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        const tac_host host = {.threads = cases[i][1], .run = run_backwards};
        trial t = trial_start(load_xml(race), RACE_ENV(""), "ai",
                              (tac_env_batch_desc){.world_count = cases[i][0], .host = &host});
        trial_step(&t);
        for (int32_t w = 0; w < cases[i][0]; w++) cr_assert_eq(t.out.observations[w], 1);
        trial_end(&t);
    }
}

static void expect_copy(const trial *t, const tac_env_part *part, const float *copy)
{
    const size_t size = (size_t)part->height * (size_t)part->width * (size_t)part->channel_count;
    for (size_t agent = 0; agent < t->agents; agent++)
        cr_assert(
            !memcmp((const void *)(copy + agent * size),
                    (const void *)(t->out.observations +
                                   agent * (size_t)t->layout->observation_size + part->offset),
                    size * sizeof *copy),
            "%s", part->name);
}

/* The copies fall behind by different numbers of steps, and episodes end in between. */
Test(batch, a_copy_is_brought_up_to_date_however_old_it_is)
{
    const char *const games[] = {"duel", "arena", "skirmish"};
    for (int32_t g = 0; g < TAC_COUNT(games); g++) {
        enum { WORLDS = 2, AGENTS = 2 * WORLDS, PARTS = 8 };
        const int32_t periods[] = {1, 3, 40};
        trial t = trial_start(load_shipped(games[g], NULL, NULL), NULL, "aa",
                              (tac_env_batch_desc){.world_count = WORLDS, .max_ticks = 70});
        const size_t size = AGENTS * (size_t)t.layout->observation_size;
        float *memory = tac_allocate(TAC_COUNT(periods) * size, sizeof *memory);
        memset(memory, 0x55, TAC_COUNT(periods) * size * sizeof *memory);
        uint64_t versions[TAC_COUNT(periods)][AGENTS] = {0};
        cr_assert_leq(t.layout->part_count, PARTS);
        for (int32_t step = 0; step < 90 / t.layout->frame_skip + 2; step++) {
            for (size_t c = 0; c < TAC_COUNT(periods); c++) {
                if (step % periods[c]) continue;
                float *parts[PARTS] = {0};
                for (int32_t i = 0; i < t.layout->part_count; i++)
                    parts[i] = memory + c * size + AGENTS * (size_t)t.layout->parts[i].offset;
                tac_env_batch_copy_observations(t.batch, parts, versions[c]);
                for (int32_t i = 0; i < t.layout->part_count; i++)
                    expect_copy(&t, &t.layout->parts[i], parts[i]);
            }
            trial_play(&t, 1);
        }
        free(memory);
        trial_end(&t);
    }
}

/* Returns the replay's seed. */
static uint64_t expect_replay(const trial *t, bool previous, uint64_t hash, int32_t ticks)
{
    tape bytes = {0};
    const tac_sink sink = tape_sink(&bytes);
    tac_error error;
    cr_assert(tac_env_batch_record(t->batch, 0, previous, &sink, &error), "%s", error.message);
    tac_replay *replay = tape_open(&bytes);
    tac_frame frame;
    cr_assert_eq(tac_replay_last_tick(replay), ticks);
    cr_assert(tac_replay_frame(replay, ticks, &frame, NULL) && frame.hash == hash);
    cr_assert(tac_replay_verify(replay, &(tac_verify_desc){.content = t->content}, &error), "%s",
              error.message);
    cr_assert_gt(tac_replay_command_count(replay), 0);
    const uint64_t seed = tac_replay_seed(replay);
    tac_replay_close(replay);
    tac_buffer_free(&bytes.bytes);
    return seed;
}

/* The replay's simulation is new, so this also shows that a restart leaves nothing behind. */
Test(batch, a_later_episode_is_saved_as_the_match_that_it_was)
{
    const char *const games[] = {"duel", "arena", "skirmish", "cards"};
    for (int32_t i = 0; i < TAC_COUNT(games); i++) {
        enum { TICKS = 200 };
        trial t = trial_start(load_shipped(games[i], NULL, NULL), NULL, "ac",
                              (tac_env_batch_desc){.max_ticks = TICKS});
        tac_error error;
        cr_assert_not(tac_env_batch_record(t.batch, 0, true, &(tac_sink){0}, &error));
        cr_assert_eq(error.status, TAC_ERROR_NOT_FOUND);
        cr_assert_not(tac_env_batch_record(t.batch, 1, false, &(tac_sink){0}, &error));
        trial_play(&t, 2 * (TICKS / t.layout->frame_skip) + 1);
        cr_assert(*t.out.truncated);
        const uint64_t hash = hash_of(&t, 0);
        trial_play(&t, 11);
        cr_assert_neq(expect_replay(&t, true, hash, TICKS),
                      expect_replay(&t, false, hash_of(&t, 0), 10 * t.layout->frame_skip));
        trial_end(&t);
    }
}

Test(batch, a_scenario_that_fails_for_one_seed_spoils_only_that_episode)
{
    tac_content *content =
        load_xml("<game><types><type name='t'/></types><scenario name='s'>"
                 "<spawn type='t' count='if(chance(0.25), -1, 2)'/></scenario></game>");
    tac_env *env = load_env(content, NULL);
    const tac_env_layout *layout = tac_env_describe(env);
    float *observation = tac_allocate((size_t)layout->observation_size, sizeof(float));
    bool ends[2];
    tac_env_batch_desc desc = {
        env,
        1,
        &(tac_env_seat){TAC_ENV_AGENT},
        1,
        .max_ticks = 1,
        .buffers = {observation, &(uint8_t){0}, &(float){0}, ends, ends + 1}};
    tac_env_batch *batch = NULL;
    for (; !batch; desc.seed++) batch = tac_env_batch_create(&desc, NULL);
    int32_t failures = 0;
    for (int32_t i = 0; i < 60; i++) {
        tac_error error;
        if (tac_env_batch_step(batch, &(int32_t){0}, &error)) {
            cr_assert_eq(tac_world_entity_count(tac_sim_world(tac_env_batch_sim(batch, 0))), 2);
            continue;
        }
        cr_assert(error.status == TAC_ERROR_CONTENT && ends[1]);
        failures++;
    }
    cr_assert(failures > 0 && failures < 30);
    tac_env_batch_destroy(batch);
    tac_env_destroy(env);
    tac_content_destroy(content);
    free(observation);
}

Test(batch, a_bad_descriptor_is_refused)
{
    trial t = trial_start(load_shipped("duel", NULL, NULL), NULL, "ar", (tac_env_batch_desc){0});
    const tac_env_seat seats[] = {
        {TAC_ENV_AGENT}, {TAC_ENV_IDLE}, {TAC_ENV_IDLE}, {TAC_ENV_AGENT}, {TAC_ENV_COMPUTER, 9}};
    const struct {
        tac_env_batch_desc desc;
        const char *message;
    } cases[] = {{{t.env, 1, seats, 2}, "needs an environment, seats and buffers"},
                 {{t.env, 0, seats, 2, .buffers = t.out}, "from 1 to 65536 worlds"},
                 {{t.env, 65537, seats, 2, .buffers = t.out}, "from 1 to 65536 worlds"},
                 {{t.env, 1, seats, 65, .buffers = t.out}, "from 1 to 64 seats"},
                 {{t.env, 1, seats, 3, .buffers = t.out}, "takes 2 seats, not 3"},
                 {{t.env, 1, seats + 1, 2, .buffers = t.out}, "must be an agent"},
                 {{t.env, 1, seats + 3, 2, .buffers = t.out}, "no level 9"},
                 {{t.env, 1, seats, 2, .max_ticks = -1, .buffers = t.out}, "ticks, not -1"}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error;
        cr_assert_null(tac_env_batch_create(&cases[i].desc, &error));
        cr_assert(strstr(error.message, cases[i].message), "%s", error.message);
    }
    cr_assert_null(tac_env_batch_sim(t.batch, 1));
    trial_end(&t);
}
