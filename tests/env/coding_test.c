/* What observations and masks hold, and which commands actions become. */
#include "trial.h"

#include "base/arrays.h"
#include <tactus/games.h>
#include <tactus/view.h>

static const char farm[] =
    "<game name='farm' seat-type='player'><enum name='mood' values='calm cross'/><components>"
    "<component name='Purse'><field name='coins' type='int' default='3'/></component>"
    "<component name='Beast' requires='Position'><field name='weight' type='int'/>"
    "<field name='mood' type='mood'/><field name='appetite' type='int' shared='true'/></component>"
    "</components><types><type name='player'><component class='Purse'/></type>"
    "<type name='hen'><component class='Beast'><weight value='2'/><appetite "
    "value='1'/></component></type>"
    "<type name='cow'><component class='Beast'><weight value='9'/><appetite value='3'/>"
    "<mood value='cross'/></component></type><type name='post'><component "
    "class='Position'/></type></types>"
    "<commands><command name='feed'><units has='Beast'/><arg name='meals' type='int' min='1' "
    "max='3'/>"
    "<require test='meals &lt;= Beast.appetite and meals &lt;= seat.Purse.coins'/>"
    "<add field='Beast.weight' value='meals'/><add field='seat.Purse.coins' "
    "value='-meals'/></command>"
    "<command name='walk'><units has='Beast'/><arg name='at' type='vector' min='0' max='4'/>"
    "<require test='count(b in Beast within 0.1 at at) = 0'/><set field='Position.xy' "
    "to='at'/></command>"
    "<command name='sell'><arg name='beast' type='entity' has='Beast' own='true'/>"
    "<add field='Purse.coins' value='beast.Beast.weight'/><remove "
    "entity='beast'/></command></commands>"
    "<scenario name='s' min-seats='2'>"
    "<spawn type='hen' owner='1' count='2'><component class='Position'><xy value='0.5, 0.25 + "
    "index / 2.0'/></component></spawn>"
    "<spawn type='cow' owner='1' name='cow'><component class='Position'><xy value='3.5, "
    "2.5'/></component></spawn>"
    "<spawn type='cow' owner='2'><component class='Position'><xy value='2.5, "
    "2.5'/></component></spawn>"
    "<spawn type='post'><component class='Position'><xy value='-1, "
    "0'/></component></spawn></scenario>"
    "<environment><globals name='g'><feature name='coins' value='Purse.coins' max='4'/>"
    "<feature name='half' value='me / 2.0'/><feature name='debt' value='-9' min='-6' "
    "max='2'/></globals>"
    "<planes name='yard' width='2' height='2' cell='2'><feature name='weight' value='Beast.weight' "
    "max='16'/>"
    "<feature name='type' value='self.type' of='cow hen'/></planes>"
    "<entities name='herd' max='4' by='-Beast.weight' in='Beast' where='Beast.weight &lt; 12'>"
    "<feature name='own' value='owner = me'/><feature name='mood' value='Beast.mood'/></entities>"
    "<actions name='cells' per='yard'><action command='feed'/></actions>"
    "<actions name='rows' per='herd' where='Beast.mood = cross'><choose name='dx' from='-2' "
    "count='4'>"
    "<action command='walk' when='dx != 0'><at value='Position.x + dx, "
    "2.5'/></action></choose></actions>"
    "<actions name='market'><choose name='b' among='herd'><action command='sell'><beast "
    "value='b'/></action></choose></actions>"
    "<reward change='Purse.coins' weight='0.5'/><reward value='0.25' "
    "weight='-1'/></environment></game>";

enum { CELLS = 0, ROWS = 4, MARKET = 8 }; /* the first actor of each group */

static void expect_floats(const float *actual, const float *expected, int32_t count)
{
    for (int32_t i = 0; i < count; i++)
        cr_assert_eq(actual[i], expected[i], "value %d is %g, not %g", i, (double)actual[i],
                     (double)expected[i]);
}

static void expect_mask(const trial *t, const char *expected)
{
    int32_t at = 0;
    for (; *expected; expected++)
        if (*expected != ' ') cr_assert_eq(t->out.masks[at++], *expected - '0', "byte %d", at - 1);
    cr_assert_eq(at, t->layout->mask_size);
}

Test(coding, an_observation_is_what_its_declaration_says)
{
    trial t = trial_start(load_xml(farm), NULL, "ai", (tac_env_batch_desc){0});
    const float first[] = {
        0.75F, 0.5F, -1,                            /* globals */
        0.25F, 0,    1,  0, 0, 0, 0, 0, 0, 1, 1, 0, /* two hens add up; two cows stop at 1 */
        1,     1,    0,  1, 1, 0, 0, 1, 1, 1, 1, 0,
        1,     1,    1,  0}; /* the cows by id, and then the hens */
    cr_assert_eq(t.layout->observation_size, TAC_COUNT(first));
    expect_floats(t.out.observations, first, TAC_COUNT(first));
    cr_assert_str_eq(t.layout->parts[1].channels[2].name, "type=hen");
    cr_assert_eq(t.layout->parts[0].channels[2].low, -1);

    t.actions[CELLS + 3] = 3; /* the cow eats three meals, and is then too heavy for the table */
    trial_step(&t);
    const float rows[] = {1, 0, 0, 1, 1, 1, 1, 0, 1, 1, 1, 0, 0, 0, 0, 0};
    expect_floats(t.out.observations + t.layout->parts[2].offset, rows, TAC_COUNT(rows));
    cr_assert_eq(*t.out.rewards, -3 * 0.5F - 0.25F);
    trial_end(&t);
}

Test(coding, a_mask_holds_what_the_command_would_accept)
{
    trial t = trial_start(load_xml(farm), NULL, "ai", (tac_env_batch_desc){0});
    /* The cow cannot walk onto the other cow, stand still, or pass the argument's max. */
    expect_mask(&t, "1100 1000 1000 1111  11000 10000 10000 10000  11011");
    char name[40];
    tac_env_choice_name(t.env, 1, 1, name, sizeof name);
    cr_assert_str_eq(name, "walk dx=-2 at_y=2.5");
    tac_env_choice_name(t.env, 2, 4, name, sizeof name);
    cr_assert_str_eq(name, "sell b=herd[3]");
    cr_assert_eq(tac_env_choice_name(t.env, 2, 5, name, sizeof name), 0);

    t.actions[CELLS] = 1; /* both hens are in the cell, and both eat */
    t.actions[ROWS] = 1;
    trial_step(&t);
    EXPECT(tac_env_batch_sim(t.batch, 0), "@cow.Position.x = 1.5 and seat(1).Purse.coins = 1 and "
                                          "count(h in hen where h.Beast.weight = 3) = 2");
    expect_mask(&t, "1100 1000 1100 1000  10100 10000 10000 10000  11011");
    memset(t.actions, 0, (size_t)t.layout->action_size * sizeof *t.actions);
    t.actions[MARKET] = 1;
    trial_step(&t);
    EXPECT(tac_env_batch_sim(t.batch, 0), "not alive(@cow) and seat(1).Purse.coins = 10");
    cr_assert_eq(*t.out.refused, 0);
    trial_end(&t);
}

Test(coding, bad_choices_are_counted_and_change_nothing)
{
    trial t = trial_start(load_xml(farm), NULL, "ai", (tac_env_batch_desc){0});
    const int32_t bad[] = {2, 1, INT32_MIN, INT32_MAX, -1, 0, 0, 0, 2};
    memcpy(t.actions, bad, sizeof bad);
    trial_step(&t);
    cr_assert_eq(*t.out.refused, 4); /* the two empty cells are not read */
    tac_sim *idle = start_sim(t.content, tac_sim_seed(tac_env_batch_sim(t.batch, 0)), 2);
    run_ticks(idle, 1);
    cr_assert_eq(tac_sim_hash(idle), tac_sim_hash(tac_env_batch_sim(t.batch, 0)));
    tac_sim_destroy(idle);

    const int32_t greedy[] = {1, 0, 0, 3, 0, 0, 0, 0, 0}; /* each is allowed, but not all three */
    memcpy(t.actions, greedy, sizeof greedy);
    trial_step(&t);
    cr_assert_gt(*t.out.refused, 0);
    trial_end(&t);
}

Test(coding, tables_and_choices_may_fill_many_batches)
{
    trial t = trial_start(
        load_xml(
            "<game><components><component name='N'><field name='n' type='int'/></component>"
            "</components><types><type name='t'><component class='N'/></type></types><commands>"
            "<command name='cut'><units/><arg name='by' type='int' min='2' max='4'/>"
            "<require test='N.n % by = 0'/><remove/></command></commands><scenario name='s'>"
            "<spawn type='t' count='700' owner='1'><component class='N'><n value='index'/>"
            "</component></spawn></scenario></game>"),
        "<environment><entities name='e' max='700'><feature name='n' value='N.n'/></entities>"
        "<actions name='a' per='e' where='N.n > 9'><action command='cut'/></actions></environment>",
        "a", (tac_env_batch_desc){0});
    for (int32_t round = 0; round < 2; round++) {
        for (int32_t row = 0; row < 700 - round * 345; row++) {
            const int32_t n = round && row > 9 ? 2 * row - 9 : row;
            cr_assert_eq(t.out.observations[2 * row + 1], (float)n);
            for (int32_t by = 2; by <= 4; by++)
                cr_assert_eq(t.out.masks[4 * row + by - 1], n > 9 && n % by == 0);
            t.actions[row] = 1;
        }
        trial_step(&t);
    }
    cr_assert_eq(t.out.observations[710], 0, "row 355 is empty");
    trial_end(&t);
}

/* A batch rewrites only what has changed, and may read the world itself. A new coder on the seat's
 * view does neither. */
static void expect_same_as_live(const char *game, const char *seats, int32_t steps, int32_t every,
                                int32_t max_ticks)
{
    trial t = trial_start(load_shipped(game, NULL, NULL), NULL, seats,
                          (tac_env_batch_desc){.seed = 5, .max_ticks = max_ticks});
    const int32_t seat = (int32_t)(strchr(seats, 'a') - seats) + 1;
    tac_view *view = tac_view_create(trial_world(&t, 0), seat);
    int32_t allowed = 0;
    for (int32_t step = 0; step < steps; step += every) {
        trial_play(&t, every);
        for (int32_t i = 0; i < t.layout->action_size; i++) allowed += t.actions[i] != 0;
        if (*t.out.terminated) continue;
        cr_assert(glance_equals(t.env,
                                glance_at(t.env, tac_view_update(view, trial_world(&t, 0)), seat),
                                t.out.observations, t.out.masks),
                  "%s differs after %d steps", game, step + every);
        for (int32_t p = 0; p < t.layout->part_count; p++) {
            const tac_env_part *part = &t.layout->parts[p];
            for (int32_t i = 0; i < part->height * part->width * part->channel_count; i++) {
                const tac_env_channel *channel = &part->channels[i % part->channel_count];
                const float value = t.out.observations[part->offset + i];
                if (value < channel->low || value > channel->high)
                    cr_assert_fail("%s is %g", channel->name, (double)value);
            }
        }
    }
    cr_assert(allowed || t.layout->mask_size == 1, "%s allowed no choice", game);
    tac_view_destroy(view);
    trial_end(&t);
}

Test(coding, duel_is_coded_as_a_live_client_would)
{
    expect_same_as_live("duel", "ca", 3000, 17, 1500);
}
Test(coding, arena_is_coded_as_a_live_client_would)
{
    expect_same_as_live("arena", "ac", 200, 5, 600);
}
Test(coding, skirmish_is_coded_as_a_live_client_would)
{
    expect_same_as_live("skirmish", "ra", 40, 8, 300);
}

Test(coding, a_game_that_declares_nothing_has_an_environment)
{
    expect_same_as_live("cards", "ac", 100, 5, 0);
    expect_same_as_live("zombies", "a", 30, 10, 0);
    expect_same_as_live("village", "a", 10, 1, 0);
    for (const char *const *game = (const char *const[]){"skirmish", "arena", NULL}; *game;
         game++) {
        tac_content *content = load_shipped(*game, NULL, NULL);
        tac_env *env = tac_env_load(content, NULL, NULL);
        cr_assert(env && tac_env_describe(env)->default_xml);
        trial t =
            trial_start(content, tac_env_describe(env)->default_xml, "ar", (tac_env_batch_desc){0});
        tac_env_destroy(env);
        trial_play(&t, 10);
        int32_t chosen = 0;
        for (int32_t i = 0; i < t.layout->action_size; i++) chosen += t.actions[i] != 0;
        cr_assert_gt(chosen, 0);
        trial_end(&t);
    }
}

Test(coding, a_coder_refuses_another_game_and_a_bad_seat)
{
    trial t = trial_start(load_xml(farm), NULL, "ai", (tac_env_batch_desc){0});
    tac_sim *other = start_sim(load_shipped("duel", NULL, NULL), 1, 2);
    float observation[64];
    uint8_t mask[64];
    tac_error error;
    cr_assert_null(tac_env_coder_create(t.env, 65, observation, mask, &error));
    tac_env_coder *coder = tac_env_coder_create(t.env, 2, observation, mask, &error);
    tac_commands *commands = tac_commands_create();
    const int32_t action[] = {0, 0, 0, 2, 0, 0, 0, 0, 0};
    cr_assert_eq(tac_env_coder_act(coder, action, commands), 0);
    cr_assert_not(tac_env_coder_observe(coder, tac_sim_world(other), &error));
    cr_assert_eq(error.status, TAC_ERROR_USAGE);
    cr_assert(tac_env_coder_observe(coder, tac_content_empty_world(t.content), &error));
    cr_assert(tac_env_coder_observe(coder, trial_world(&t, 0), &error));
    cr_assert_eq(tac_env_coder_act(coder, action, commands), 0);
    cr_assert_eq(tac_commands_count(commands), 1);
    const tac_command *feed = tac_commands_at(commands, 0);
    cr_assert(feed->seat == 2 && feed->arguments[0] == 2 &&
              tac_world_owner(trial_world(&t, 0), *feed->units) == 2);
    tac_commands_destroy(commands);
    tac_env_coder_destroy(coder);
    end_sim(other);
    trial_end(&t);
}

Test(coding, a_requirement_is_tested_for_the_tick_on_which_it_would_run)
{
    trial t =
        trial_start(load_xml("<game><commands><command name='go'><require test='tick = "
                             "2'/></command></commands></game>"),
                    "<environment><globals name='g'><feature name='f' value='tick'/></globals>"
                    "<actions name='a'><action command='go'/></actions></environment>",
                    "a", (tac_env_batch_desc){0});
    for (int32_t tick = 0; tick < 3; tick++) {
        cr_assert_eq(t.out.masks[1], tick == 1);
        *t.actions = t.out.masks[1];
        trial_step(&t);
        cr_assert_eq(*t.out.refused, 0);
    }
    trial_end(&t);
}
