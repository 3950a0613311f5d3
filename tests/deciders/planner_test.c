/* The planner against a search of every state, and the agents that use it. */
#include "logic/deciders/planner.h"

#include "base/random.h"
#include "stage.h"

enum { FACTS = 9, IDLE_FACTS = 40, ACTIONS = 18, IRRELEVANT = 60 };
static const int64_t far = INT64_MAX / 2;

/* The facts that matter are spread over all the words. */
static int32_t place_of(int32_t fact)
{
    return fact < FACTS ? 31 * fact
                        : 5 * (fact - FACTS) + 1 + (31 - (5 * (fact - FACTS) + 1) % 31) / 31;
}

static tac_condition any_condition(tac_rng *rng, int32_t count, int32_t first, int32_t last,
                                   uint32_t small[2])
{
    tac_condition condition = {0};
    small[0] = small[1] = 0;
    while (count--) {
        int32_t fact = tac_rng_between(rng, first, last);
        bool value = tac_rng_between(rng, 0, 2);
        if (tac_facts_test(&condition.mask, place_of(fact))) continue;
        tac_facts_add(&condition.mask, place_of(fact));
        if (value) tac_facts_add(&condition.values, place_of(fact));
        small[0] |= fact < FACTS ? 1U << fact : 0;
        small[1] |= fact < FACTS ? (uint32_t)value << fact : 0;
    }
    return condition;
}

/* Relaxes every action from every state until nothing gets cheaper. */
static int64_t cheapest(uint32_t needs[][2], uint32_t effects[][2], const tac_action *actions,
                        uint32_t start, const uint32_t goal[2])
{
    int64_t costs[1 << FACTS];
    int64_t best = far;
    for (uint32_t s = 0; s < 1 << FACTS; s++) costs[s] = s == start ? 0 : far;
    for (bool improved = true; improved;) {
        improved = false;
        for (uint32_t i = 0; i < ACTIONS << FACTS; i++) {
            uint32_t s = i / ACTIONS;
            uint32_t a = i % ACTIONS;
            uint32_t next = (s & ~effects[a][0]) | effects[a][1];
            if ((s & needs[a][0]) != needs[a][1] || costs[s] + actions[a].cost >= costs[next])
                continue;
            costs[next] = costs[s] + actions[a].cost;
            improved = true;
        }
    }
    for (uint32_t s = 0; s < 1 << FACTS; s++)
        if ((s & goal[0]) == goal[1] && costs[s] < best) best = costs[s];
    return best;
}

static bool is_valid(const tac_question *q, tac_plan plan)
{
    tac_facts facts = q->start;
    int64_t cost = 0;
    for (int32_t i = 0; i < plan.length; i++) {
        if (!tac_condition_holds(&q->actions[plan.actions[i]].needs, facts.words, TAC_FACT_WORDS))
            return false;
        tac_condition_apply(&q->actions[plan.actions[i]].effect, facts.words, TAC_FACT_WORDS);
        cost += q->actions[plan.actions[i]].cost;
    }
    return cost == plan.cost && tac_condition_holds(&q->goal, facts.words, TAC_FACT_WORDS);
}

Test(planner, agrees_with_brute_force_with_and_without_sixty_irrelevant_actions)
{
    tac_planner *planner = tac_planner_create();
    int32_t solved = 0;
    for (int32_t seed = 0; seed < 600; seed++) {
        tac_rng rng = {(uint64_t)seed};
        tac_action actions[ACTIONS + IRRELEVANT];
        uint32_t needs[ACTIONS + IRRELEVANT][2];
        uint32_t effects[ACTIONS + IRRELEVANT][2];
        uint32_t start[2];
        uint32_t goal[2];
        for (int32_t a = 0; a < ACTIONS + IRRELEVANT; a++) {
            actions[a].needs =
                any_condition(&rng, tac_rng_between(&rng, 0, 3), 0,
                              a < ACTIONS ? FACTS - 1 : FACTS + IDLE_FACTS, needs[a]);
            actions[a].effect =
                any_condition(&rng, tac_rng_between(&rng, 1, 3), a < ACTIONS ? 0 : FACTS,
                              a < ACTIONS ? FACTS - 1 : FACTS + IDLE_FACTS, effects[a]);
            actions[a].cost = tac_rng_between(&rng, 0, a < ACTIONS ? 9 : 1);
        }
        tac_question q = {actions, ACTIONS, any_condition(&rng, 3, 0, FACTS - 1, start).values};
        q.goal = any_condition(&rng, 5, 0, FACTS - 1, goal);
        int64_t expected = cheapest(needs, effects, actions, start[1], goal);
        for (; q.action_count <= ACTIONS + IRRELEVANT; q.action_count += IRRELEVANT) {
            tac_plan plan = tac_planner_search(planner, &q);
            bool right = expected == far ? plan.outcome == TAC_PLAN_IMPOSSIBLE
                                         : plan.outcome == TAC_PLAN_FOUND &&
                                               plan.cost == expected && is_valid(&q, plan);
            cr_assert(right && plan.expanded <= 1 << FACTS, "seed %d, %d actions", seed,
                      q.action_count);
        }
        solved += expected != far;
    }
    cr_assert(solved > 200 && solved < 590, "%d solved", solved);
    tac_planner_destroy(planner);
}

/* A computer player reads its view, plans, and sends the first step as a command. */
Test(planner, serves_a_player_outside_the_simulation)
{
    enum { HAS_ORE = 1, HAS_SWORD = 2 };
    static const char *const commands[] = {"buy", "mine", "forge"};
    const tac_action actions[] = {
        {.effect = {{{HAS_SWORD}}, {{HAS_SWORD}}}, 9},
        {.effect = {{{HAS_ORE}}, {{HAS_ORE}}}, 2},
        {{{{HAS_ORE}}, {{HAS_ORE}}}, {{{HAS_ORE | HAS_SWORD}}, {{HAS_SWORD}}}, 3}};
    tac_sim *sim = start_stage(
        "<components><component name='D'/></components><commands><command name='buy'><set "
        "field='@a.T.n' to='2'/></command>"
        "<command name='mine'><set field='@a.T.n' to='1'/></command><command name='forge'><require "
        "test='@a.T.n = 1'/><set field='@a.T.n' to='2'/></command></commands>",
        "");
    tac_planner *planner = tac_planner_create();
    for (;;) {
        tac_plan plan = tac_planner_search(
            planner,
            &(tac_question){
                actions, 3, {{(uint32_t)value_of(sim, 1, "T.n")}}, {{{HAS_SWORD}}, {{HAS_SWORD}}}});
        if (!plan.length || tac_world_tick(tac_sim_world(sim)) > 5) break;
        tac_sim_step(
            sim, &(tac_command){tac_command_kind(tac_sim_world(sim), commands[plan.actions[0]]), 1},
            1);
    }
    EXPECT(sim, "@a.T.n = 2 and tick = 2");
    tac_planner_destroy(planner);
    end_sim(sim);
}

#define ACTION(name, digit, more)                                                                  \
    "<action name='" name "' " more "><enter>" LOG(digit) "</enter></action>"

Test(goap, plans_again_when_the_world_changes_or_a_step_fails)
{
    tac_sim *sim = start_stage(
        "<goap name='D' retry='50'><fact name='there'/><fact name='short_cut' sense='T.n = "
        "1'/><fact name='idle' sense='tick % 2 = 0'/>" ACTION(
            "walk", 1, "cost='5' effect='there' for='40' fails='T.n = 2'")
            ACTION("hop", 2, "pre='short_cut' effect='there' for='40'")
                ACTION("crawl", 3,
                       "cost='9' effect='there' for='5'") "<goal name='g' want='there'/></goap>",
        "");
    PLAY(sim, 0, 5, 1);
    PLAY(sim, 1, 5, 2);
    PLAY(sim, 0, 5, 1);
    PLAY(sim, 2, 1, 3);
    PLAY(sim, 0, 20, 0);
    EXPECT(sim, "@a.D.there and @a.D.goal = none and @b.D.action = walk and @b.T.log = 1");
    end_sim(sim);
}

/* Each idle step ends sooner than `retry`, and makes the agent search in vain for a plan for the
 * other goal. */
Test(goap, a_failed_action_is_tried_again_whatever_the_agent_does_meanwhile)
{
    tac_sim *sim = start_stage(
        "<goap name='D' retry='20'><fact name='done'/><fact name='amused' sense='false'/>"
        "<action name='work' effect='done' for='2' fails='tick = 2'/>"
        "<action name='idle' effect='amused' for='5'/>"
        "<goal name='finish' want='done' priority='5'/><goal name='fun' want='amused'/></goap>",
        "");
    run_ticks(sim, 21);
    EXPECT(sim, "@a.D.action = idle");
    run_ticks(sim, 1);
    EXPECT(sim, "@a.D.action = work");
    end_sim(sim);
}

Test(goap, follows_priorities_past_a_goal_that_has_no_plan)
{
    tac_sim *sim = start_stage(
        "<goap name='D'><fact name='x'/><fact name='y'/><fact name='open' sense='T.n = 9'/><fact "
        "name='z'/>" ACTION("do_x", 1, "effect='x' for='99'")
            ACTION("do_y", 2, "effect='y' for='99'") ACTION(
                "do_z", 3,
                "pre='open' effect='z' for='99'") "<goal name='gx' want='x' priority='1.5'/><goal "
                                                  "name='gy' want='y' priority='T.n % 9'/><goal "
                                                  "name='gz' want='z' priority='50'/></goap>",
        "");
    PLAY(sim, 0, 1, 1);
    PLAY(sim, 1, 30, 0); /* trying the impossible goal again does not disturb it */
    PLAY(sim, 2, 1, 2);
    PLAY(sim, 9, 1, 3); /* straight to the best, with no tick spent on the second best */
    end_sim(sim);
}

Test(goap, remembers_forgets_and_shares_with_its_own_side)
{
    tac_sim *sim = start_stage("<goap name='D'><fact name='foe' sense='T.n = 1' remember='4' "
                               "share='12'/><fact name='told' initial='true'/></goap>",
                               "<spawn type='t' name='near' owner='1'><component class='D'><told "
                               "value='false'/></component></spawn>"
                               "<spawn type='t' name='far' owner='1'><component "
                               "class='Position'><x value='13'/></component></spawn><trigger "
                               "at='2'><set field='@b.D.told' to='false'/></trigger>");
    PLAY(sim, 1, 2, 0);
    EXPECT(sim, "@a.D.foe and @near.D.foe and not @far.D.foe and not @b.D.foe and @a.D.told and "
                "not @near.D.told and not @b.D.told");
    PLAY(sim, 0, 4, 0);
    EXPECT(sim, "@a.D.foe and @near.D.foe");
    PLAY(sim, 0, 1, 0);
    EXPECT(sim, "not @a.D.foe and not @near.D.foe");
    end_sim(sim);
}

Test(goap, an_object_is_held_until_its_holder_is_done_or_gone)
{
    tac_sim *sim = start_stage(
        "<components><component name='Seat' requires='Position'/></components><types><type "
        "name='stool'><component class='Seat'/></type></types>"
        "<goap name='D' retry='1'><fact name='sat'/><action name='sit' offered-by='Seat' "
        "within='50' effect='sat' for='10'/><goal name='g' want='sat'/></goap>",
        "<spawn type='stool' name='stool'/><spawn type='t' name='c'/><spawn "
        "type='stool'><component class='Position'><x value='90'/></component></spawn>"
        "<trigger at='15'><remove entity='@b'/></trigger>");
    run_ticks(sim, 5);
    EXPECT(sim, "@stool.Seat.reserved_by = @a and @b.D.action = none");
    run_ticks(sim, 9);
    EXPECT(sim, "@stool.Seat.reserved_by = @b and @a.D.sat and @c.D.action = none");
    run_ticks(sim, 20);
    EXPECT(sim, "@stool.Seat.reserved_by = none and @c.D.sat");
    end_sim(sim);
}

/* Each plan costs 2 nodes, whether or not it is in the cache. */
Test(goap, the_budget_is_by_seat_and_the_longest_wait_goes_first)
{
    tac_sim *sim =
        start_stage("<goap name='D' budget='20'><fact name='x' sense='false'/><action name='work' "
                    "effect='x' for='1'><enter><add field='T.log' value='1'/></enter></action>"
                    "<goal name='g' want='x'/></goap>",
                    "<spawn type='t' count='99' owner='1'/>");
    run_ticks(sim, 1);
    EXPECT(sim, "count(e in t where e.owner = 1 and e.T.log = 1) = 10 and @b.T.log = 1");
    run_ticks(sim, 29);
    EXPECT(sim, "count(e in t where e.owner = 1 and e.T.log = 3) = 100 and @b.T.log = 15");
    end_sim(sim);
}
