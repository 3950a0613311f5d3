/* How a mask follows macros and state machines, and what it leaves to the game. */
#include "trial.h"

#include "base/arrays.h"
#include "world/world.h"

/* Each case gives the porter's states, and the body of the command `try`. */
static const char lodge[] =
    "<game seat-type='player'><components>"
    "<component name='Purse'><field name='coins' type='int' default='2'/></component>"
    "<component name='Body'><field name='vigour' type='int'/>"
    "<field name='luck' type='int' default='1' send='none'/></component>"
    "<component name='Wings'/></components>"
    "<machine name='Porter'>%s</machine>"
    "<types><type name='player'><component class='Purse'/></type><type name='cat'/>"
    "<type name='bird'><component class='Wings'/></type>"
    "<type name='porter'><component class='Body'/><component class='Porter'/></type></types>"
    "<commands>"
    "<command name='earn'><add field='Purse.coins' value='5'/></command>"
    "<command name='pay'><arg name='price' type='int' min='0' max='8'/>"
    "<require test='Purse.coins >= price'/><add field='Purse.coins' value='-price'/></command>"
    "<command name='adopt'><spawn type='cat'/></command>"
    "<command name='stroke'><require test='count(c in cat) > 0'/></command>"
    "<command name='rest'><units/><add field='Body.vigour' value='1'/></command>"
    "<command name='lift'><units/><require test='Body.vigour > 0'/></command>"
    "<command name='fly'><units has='Wings'/></command>"
    "<command name='inspect'><arg name='whom' type='entity' own='true'/>"
    "<require test='whom.Body.vigour = 0'/></command>"
    "<command name='try'><units has='Body'/>%s</command></commands>"
    "<scenario name='s' min-seats='1'><spawn type='porter' owner='1'/></scenario></game>";

static const char lodge_env[] =
    "<environment><entities name='e' in='porter' max='1'/>"
    "<actions name='a' per='e'><action command='try'/></actions></environment>";

/* Tries the command on some ticks. Each gets `-` if it is masked, `+` if it is accepted, and `!` if
 * it is allowed but refused. A second match shows that the game refuses whatever is masked. */
static void expect_tries(const char *states, const char *body, const char *expected)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, lodge, states, body);
    trial t = trial_start(load_xml(tac_buffer_text(&xml)), lodge_env, "a", (tac_env_batch_desc){0});
    tac_sim *copy = tac_sim_create_empty(t.content, false);
    const tac_entity porter = 2;
    const tac_command command = {tac_schema_command(trial_world(&t, 0)->schema, "try"), 1,
                                 .unit_count = 1, .units = &porter};
    char found[16] = {0};
    for (size_t i = 0; expected[i]; i++) {
        const bool is_allowed = t.out.masks[1];
        tac_sim_copy(copy, tac_env_batch_sim(t.batch, 0));
        tac_sim_step(copy, &command, 1);
        *t.actions = is_allowed;
        trial_step(&t);
        cr_assert_eq(tac_sim_verdicts(copy)->refusal != 0, !is_allowed || *t.out.refused, "%s",
                     body);
        found[i] = (char)(!is_allowed ? '-' : *t.out.refused ? '!' : '+');
    }
    cr_expect_str_eq(found, expected, "%s %s gives %s", states, body, found);
    tac_sim_destroy(copy);
    tac_buffer_free(&xml);
    trial_end(&t);
}

#define PAY(price) "<do command='pay'><price value='" price "'/></do>"
#define DO(name) "<do command='" name "'/>"
static const char idle[] = "<state name='idle'/>";

Test(mask, a_macro_is_masked_if_a_step_is_sure_to_be_refused)
{
    expect_tries(idle, PAY("1"), "++-");
    expect_tries(idle, PAY("9"), "-");
    expect_tries(idle, PAY("Body.vigour + 1") DO("rest"), "+-");
    expect_tries(idle, DO("rest") DO("adopt") PAY("2"), "+-");
    expect_tries(idle, DO("earn") DO("lift"), "-");
    expect_tries(idle, DO("earn") DO("stroke"), "-");
    expect_tries(idle, DO("fly"), "-");
    expect_tries(idle, "<do command='inspect'><whom value='self'/></do>" DO("rest"), "+-");
}

Test(mask, a_step_is_not_judged_by_what_an_earlier_one_may_change)
{
    expect_tries(idle, DO("earn") PAY("7"), "+!");
    expect_tries(idle, DO("rest") DO("lift"), "++");
    expect_tries(idle, DO("adopt") DO("stroke"), "++");
    expect_tries(idle, DO("rest") PAY("3 - Body.vigour"), "+!");
    expect_tries("<state name='keen'><instead command='lift'><add field='seat.Purse.coins' "
                 "value='9'/></instead></state>",
                 "<require test='tick > 1'/>" DO("rest") DO("lift") PAY("8"), "-++");
}

Test(mask, a_state_that_refuses_a_command_masks_it)
{
    const char *shifts = "<state name='on' accepts='try'><go to='off' after='2'/></state>"
                         "<state name='off' accepts='rest'><go to='free' after='2'/>"
                         "<state name='dozing'/></state><state name='free'/>";
    expect_tries(shifts, "", "+++--++");
    expect_tries(shifts, DO("rest"), "+----++");
    expect_tries("<state name='both' parallel='true'><state name='legs'/>"
                 "<state name='arms' accepts=''/></state>",
                 "", "+--");
    expect_tries("<state name='both' parallel='true'><state name='legs'/>"
                 "<state name='arms'><state name='full' accepts=''/></state></state>",
                 "", "+!!");
    expect_tries("<state name='lazy'><instead command='try'><add field='Body.luck' value='1'/>"
                 "</instead></state>",
                 DO("lift"), "!++");
}

Test(mask, a_requirement_that_no_view_can_answer_masks_nothing)
{
    expect_tries(
        idle, "<require test='Body.luck > 0 and tick &lt; 4'/><add field='Body.luck' value='-1'/>",
        "+!!-");
    expect_tries(idle, PAY("3 - 2 * Body.luck"), "++!");

    trial t = trial_start(load_xml("<game><commands><command name='flip'><require "
                                   "test='chance(0.5)'/></command></commands></game>"),
                          NULL, "a", (tac_env_batch_desc){0});
    for (int32_t i = 0; i < 20; i++) {
        cr_assert(t.out.masks[1]);
        trial_step(&t);
    }
    trial_end(&t);
}

Test(mask, the_village_refuses_nothing_that_is_allowed)
{
    trial t = trial_start(load_shipped("village", NULL, NULL), NULL, "a", (tac_env_batch_desc){0});
    for (int32_t i = 0; i < 30; i++) {
        trial_play(&t, 1);
        cr_assert_eq(*t.out.refused, 0, "step %d", i);
    }
    trial_end(&t);
}
