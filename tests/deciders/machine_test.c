/* State machines, behaviour trees and orders, and one inside another. */
#include <string.h>

#include "stage.h"

#define NOTED(in, out) "<enter>" LOG(in) "</enter><exit>" LOG(out) "</exit>"

Test(machine, leaves_from_the_inside_and_enters_from_the_outside)
{
    tac_sim *sim = start_stage(
        "<machine name='D'><state name='x' initial='x2' runs='P'>" NOTED(
            1, 2) "<go to='y2' when='T.n = 1'>" LOG(9) "</go>"
                                                       "<state name='x1'/><state name='x2' "
                                                       "runs='Q'>" NOTED(
                                                           3, 4) "<go to='x1' when='T.n > "
                                                                 "0'/></state></state>"
                                                                 "<state name='y'>" NOTED(
                                                                     5,
                                                                     6) "<state name='y1'/><state "
                                                                        "name='y2'>" NOTED(
                                                                            7, 8) "<go "
                                                                                  "to='y2' "
                                                                                  "when='T.n "
                                                                                  "= 2'/><go "
                                                                                  "to='x' "
                                                                                  "when='T.n "
                                                                                  "= "
                                                                                  "3'/></"
                                                                                  "state></"
                                                                                  "state></"
                                                                                  "machine>",
        "");
    PLAY(sim, 0, 2, 13);
    PLAY(sim, 1, 1, 42957); /* the outer transition wins */
    EXPECT(sim, "@a.D.state = y2 and @a.P.ticks = 2 and @a.Q.ticks = 2 and @b.Q.ticks = 3");
    PLAY(sim, 2, 1, 87);
    PLAY(sim, 3, 1, 8613);
    end_sim(sim);
}

Test(machine, regions_move_and_are_interrupted_each_by_itself)
{
    tac_sim *sim = start_stage(
        "<machine name='D' parallel='true'>"
        "<state name='legs'><state name='stand'><go to='walk' when='T.n > 0'/></state><state "
        "name='walk' runs='P'><go push='trip' when='T.n = 2'/></state>"
        "  <state name='trip'><go pop='true' when='T.n = 4'/></state></state>"
        "<state name='arms'><state name='rest'><go to='wave' when='T.n > 0'/></state><state "
        "name='wave' runs='Q'><go push='itch' when='T.n = 3'/></state>"
        "  <state name='itch'><go pop='true' when='T.n = 5'/></state></state></machine>",
        "");
    PLAY(sim, 1, 2, 0);
    EXPECT(sim, "@a.P.enabled and @a.Q.enabled and length(@a.D.active) = 4");
    PLAY(sim, 2, 1, 0);
    PLAY(sim, 3, 1, 0);
    PLAY(sim, 4, 1, 0);
    EXPECT(sim, "@a.D.state = walk and contains(@a.D.active, itch)");
    PLAY(sim, 5, 1, 0);
    EXPECT(sim, "@a.P.enabled and @a.Q.enabled and length(@a.D.stack) = 0");
    end_sim(sim);
}

Test(machine, a_full_stack_forgets_its_oldest_and_says_so)
{
    tac_sim *sim = start_stage("<machine name='D' stack='2'><state name='w'/><state "
                               "name='x'/><state name='y'/><state name='z'/>"
                               "<go push='x' when='T.n = 1'/><go push='y' when='T.n = 2'/><go "
                               "push='z' when='T.n = 3'/><go pop='true' when='T.n = 4'/></machine>",
                               "");
    for (int32_t n = 0; n < 4; n++) PLAY(sim, n, 2, 0);
    PLAY(sim, 4, 5, 0);
    EXPECT(sim, "@a.D.state = x");
    cr_assert_eq(tac_sim_losses(sim)[TAC_LOST_STATES].count, 1);
    end_sim(sim);
}

Test(machine, another_file_adds_states_and_transitions)
{
    tac_sim *sim = start_stage(
        "<machine name='D' extend='true'><state name='x' runs='Q'><enter>" LOG(
            2) "</enter><go to='added' when='T.n = 1'/></state><state name='added'/></machine>"
               "<machine name='D'><state name='x' runs='P'><enter>" LOG(
                   1) "</enter></state></machine>",
        "");
    PLAY(sim, 0, 1, 12);
    EXPECT(sim, "@a.P.enabled and @a.Q.enabled");
    PLAY(sim, 1, 1, 0);
    EXPECT(sim, "@a.D.state = added");
    end_sim(sim);
}

Test(machine, a_transition_reads_its_event_and_keeps_its_own_filter)
{
    tac_sim *sim =
        start_stage("<events><event name='e'><arg name='k' type='int'/></event></events>"
                    "<machine name='D'><state name='x'><during><emit event='e' when='T.n > 0'><k "
                    "value='T.n'/></emit></during><exit><let name='junk' value='9'/></exit>"
                    "<go to='y' on='e' within='5' when='k = 1'><set field='T.log' "
                    "to='id(sender)'/></go><go to='z' on='e' within='50' when='k = 2'/></state>"
                    "<state name='y'/><state name='z'/></machine>",
                    "");
    PLAY(sim, 1, 1, 1);
    EXPECT(sim, "@a.D.state = y and @b.D.state = x");
    end_sim(sim);
}

Test(machine, a_state_refuses_commands_and_a_macro_is_all_or_nothing)
{
    tac_sim *sim = start_stage(
        "<machine name='D'><state name='x'><go to='y' when='T.n = 1'/></state><state name='y' "
        "accepts='one both'/></machine><commands>"
        "<command name='one'><units has='T'/><arg name='d' type='int' max='5'/><set field='T.log' "
        "to='T.log * 10 + d'/></command>"
        "<command name='two'><units has='T'/><require test='T.log &lt; 2'/>" LOG(
            7) "</command>"
               "<command name='both'><units has='T'/><arg name='d' type='int'/><do "
               "command='one'><d value='d'/></do><do command='two'/></command></commands>",
        "");
    tac_command both = {
        tac_command_kind(tac_sim_world(sim), "both"), 1, 0, 1, {6}, 1, &(tac_entity){1}};
    tac_sim_step(sim, &both, 1);
    cr_assert_eq(tac_sim_verdicts(sim)[0].refusal, TAC_REFUSED_ARGUMENT);
    both.arguments[0] = 3;
    tac_sim_step(sim, &both, 1);
    cr_assert_eq(tac_sim_verdicts(sim)[0].refusal, TAC_REFUSED_CONDITION);
    EXPECT(sim, "@a.T.log = 0"); /* the second saw the first's 3 */
    both.arguments[0] = 1;
    tac_sim_step(sim, &both, 1);
    EXPECT(sim, "@a.T.log = 17");
    PLAY(sim, 1, 1, 0);
    tac_sim_step(sim, &both, 1);
    cr_assert_str_eq(tac_sim_verdicts(sim)[0].reason, "two is not accepted in the state 'y'");
    EXPECT(sim, "@a.T.log = 0");
    end_sim(sim);
}

Test(tree, a_running_leaf_is_resumed_and_an_interrupted_one_exits_first)
{
    tac_sim *sim = start_stage(
        "<tree name='D'><selector><sequence><condition test='T.n = 1'/><task runs='Q' "
        "for='2'>" NOTED(5, 6) "</task></sequence>"
                               "<sequence><task>" NOTED(1, 2) "</task><task runs='P'>" NOTED(
                                   3, 4) "</task></sequence></selector></tree>",
        "");
    PLAY(sim, 0, 5, 123);
    PLAY(sim, 1, 1, 45);
    PLAY(sim, 0, 2, 6); /* a sequence does not ask its condition again */
    EXPECT(sim, "@a.P.ticks = 5 and @a.Q.ticks = 2 and @a.D.status = succeeded");
    PLAY(sim, 0, 1, 123);
    end_sim(sim);
}

Test(tree, a_task_that_cannot_take_over_has_no_effects)
{
    tac_sim *sim = start_stage("<tree name='D'><selector>"
                               "<task runs='Q' fails='T.n = 0'>" NOTED(
                                   1, 2) "</task>"
                                         "<task runs='P'>" NOTED(3, 4) "</task></selector></tree>",
                               "");
    PLAY(sim, 0, 1, 123);
    PLAY(sim, 0, 3, 0);
    PLAY(sim, 1, 1, 41);
    end_sim(sim);
}

#define YES "<task><done>" LOG(1) "</done></task>"
#define NO "<task fails='true'><exit>" LOG(2) "</exit></task>"
#define SLOW "<task for='3'><exit>" LOG(3) "</exit></task>"

Test(tree, each_node_does_what_the_manual_says)
{
    static const struct {
        const char *node;
        int32_t ticks, log;
        const char *status;
    } cases[] = {
        {"<sequence>" YES NO YES "</sequence>", 1, 12, "failed"},
        {"<selector>" NO YES NO "</selector>", 1, 21, "succeeded"},
        {"<selector>" NO SLOW "</selector>", 4, 23, "succeeded"},
        {"<selector resume='true'>" NO SLOW "</selector>", 4, 23, "succeeded"},
        {"<parallel>" YES SLOW "</parallel>", 4, 13, "succeeded"},
        {"<parallel>" SLOW NO "</parallel>", 1, 23, "failed"},
        {"<parallel needs='1'>" SLOW NO YES "</parallel>", 1, 213, "succeeded"},
        {"<invert>" YES "</invert>", 1, 1, "failed"},
        {"<succeed>" NO "</succeed>", 1, 2, "succeeded"},
        {"<fail>" SLOW "</fail>", 4, 3, "failed"},
        {"<repeat times='3'>" YES "</repeat>", 3, 111, "succeeded"},
        {"<repeat>" YES "</repeat>", 4, 1111, "running"},
        {"<retry times='2'>" NO "</retry>", 2, 22, "failed"},
        {"<timeout ticks='2'>" SLOW "</timeout>", 3, 3, "failed"},
        {"<cooldown ticks='3'>" YES "</cooldown>", 6, 11, "failed"},
        {"<while test='tick &lt; 2'>" SLOW "</while>", 2, 3, "failed"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer text = {0};
        tac_buffer_print(&text, "<tree name='D'>%s</tree>", cases[i].node);
        tac_sim *sim = start_stage(tac_buffer_text(&text), "");
        run_ticks(sim, cases[i].ticks);
        text.size = 0;
        tac_buffer_print(&text, "@a.T.log = %d and @a.D.status = %s", cases[i].log,
                         cases[i].status);
        EXPECT(sim, tac_buffer_text(&text));
        tac_buffer_free(&text);
        end_sim(sim);
    }
}

Test(nesting, a_tree_in_a_state_is_stopped_with_it_and_shares_its_say)
{
    tac_sim *sim =
        start_stage("<tree name='Inner'><task runs='P Q'>" NOTED(
                        3, 4) "</task></tree>"
                              "<machine name='D'><state name='x' runs='Inner'>" NOTED(
                                  1, 2) "<go to='y' when='T.n = 1'/></state><state name='y' "
                                        "runs='P'><go to='x' when='T.n = 2'/></state></machine>",
                    "");
    PLAY(sim, 0, 2, 13);
    PLAY(sim, 1, 3, 42);
    EXPECT(sim, "@a.P.ticks = 5 and @a.Q.ticks = 2 and @a.Inner.status = idle");
    PLAY(sim, 2, 1, 13);
    end_sim(sim);
}

Test(nesting, a_behaviour_needs_every_decider_and_a_rule_can_halt_one)
{
    tac_sim *sim =
        start_stage("<tree name='Other'><while test='T.n != 1'><task "
                    "runs='P'/></while></tree><machine name='Own'><state name='x' runs='P'>" NOTED(
                        1, 2) "</state></machine>"
                              "<components><component name='D' requires='Other Own'/></components>",
                    "");
    PLAY(sim, 0, 2, 1);
    PLAY(sim, 1, 2, 0);
    EXPECT(sim, "@a.P.ticks = 2 and @b.P.ticks = 4");
    end_sim(sim);

    sim = start_stage(
        "<machine name='Own'><state name='x' runs='P'>" NOTED(
            1, 2) "</state></machine><components><component name='D'/></components>"
                  "<types><type name='u' extends='t'><component class='Own'><activation>T.n = "
                  "0</activation></component></type></types>",
        "<become entity='@a' type='u'/>");
    PLAY(sim, 0, 2, 1);
    PLAY(sim, 1, 2, 2);
    EXPECT(sim, "@a.P.ticks = 2 and @a.Own.state = none and @a.owner = 1");
    end_sim(sim);
}

#define ORDERS                                                                                     \
    "<orders name='D' max='3'><order name='say' for='2'><arg name='d' type='int'/><enter><set "    \
    "field='T.log' to='T.log * 10 + d'/></enter></order>"                                          \
    "<order name='patient' ready='T.n = 1'><done>" LOG(8) "</done></order><order name='fickle' "   \
                                                          "ready='T.n = 1' "                       \
                                                          "otherwise='drop'><done>" LOG(           \
                                                              9) "</done></order>"                 \
                                                                 "<order "                         \
                                                                 "name='chain'><done><issue "      \
                                                                 "order='say' mode='append'><d "   \
                                                                 "value='7'/></issue></done></"    \
                                                                 "order></orders>"
#define SAY(d, more) "<issue order='say' to='@a' mode='append' " more "><d value='" #d "'/></issue>"
#define GIVE(order) "<issue order='" order "' to='@a' mode='append'/>"

Test(orders, run_by_priority_time_and_readiness)
{
    static const struct {
        const char *opening;
        int32_t waiting_log, ready_log;
    } cases[] = {
        {SAY(1, "") SAY(2, "") SAY(3, "priority='1'"), 312, 0},
        {SAY(1, "") SAY(2, "") "<issue order='say' to='@a'><d value='3'/></issue>", 3, 0},
        {SAY(1, "") SAY(2, "priority='1' at='2'"), 121, 0},
        {SAY(1, "at='12'") SAY(2, "") SAY(3, "priority='-1'"), 3, 12},
        {GIVE("patient") SAY(1, ""), 0, 81},
        {GIVE("fickle") SAY(1, ""), 1, 0},
        {GIVE("chain") SAY(1, ""), 17, 0},
        {SAY(1, "") GIVE("patient")
             SAY(2, "") "<trigger at='1'><cancel order='say' entity='@a'/></trigger>",
         1, 8},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_sim *sim = start_stage(ORDERS, cases[i].opening);
        play_at(sim, 0, 10, cases[i].waiting_log, i);
        play_at(sim, 1, 10, cases[i].ready_log, i);
        EXPECT(sim, "@a.D.queued = 0 and @a.D.order = none and @b.T.log = 0");
        end_sim(sim);
    }
}

Test(orders, a_full_queue_drops_the_newest_and_says_so)
{
    tac_sim *sim = start_stage(ORDERS, SAY(1, "") SAY(2, "") SAY(3, "") SAY(4, ""));
    PLAY(sim, 0, 20, 123);
    tac_loss loss = tac_sim_losses(sim)[TAC_LOST_ORDERS];
    cr_assert(loss.count == 1 && !strcmp(loss.subject, "say"));
    end_sim(sim);
}
