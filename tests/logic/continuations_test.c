/* The effects that are nested in a <spawn>. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"

/* The entities 1 to 6 are hens, each of which runs the effects on tick 1. */
#define GAME(effects, more) START effects MIDDLE more END
#define START                                                                                      \
    "<game><events><event name='born'/></events><orders name='Duty'><order name='go' "             \
    "for='9'><arg name='far' type='int'/></order></orders><components><component name='A'><field " \
    "name='n' type='int'/><field name='e' type='entity'/><field name='l' type='entity' "           \
    "max='4'/><on event='born'><add field='n' value='1000'/></on></component><component "          \
    "name='Lay' requires='A'><field name='k' type='int' default='7'/>"
#define MIDDLE                                                                                     \
    "</component></components><types><type name='chick'><component class='A'/><component "         \
    "class='Duty'/></type><type name='hen'><component class='Lay'><activation>tick = "             \
    "1</activation></component></type></types>"
#define END "<scenario name='s'><spawn type='hen' count='6' owner='1'/></scenario></game>"

Test(continuations, run_for_each_copy_with_the_locals_as_they_were)
{
    EXPECT_AFTER(GAME("<let name='was' value='Lay.k'/><spawn type='chick' name='c' "
                      "count='2'><component class='A'><n value='5'/></component>"
                      "<push field='A.l' value='c'/><add field='c.A.n' value='100 * was + 10 * "
                      "Lay.k + index + c.A.n'/></spawn><set field='k' to='3'/>",
                      ""),
                 1,
                 "entity(1).A.l[0] = entity(7) and entity(1).A.l[1] = entity(8) and "
                 "entity(6).A.l[1] = entity(18)",
                 "entity(7).A.n = 740 and entity(18).A.n = 741");
}

Test(continuations, may_spawn_issue_and_emit)
{
    EXPECT_AFTER(
        GAME("<spawn type='chick' name='leader'><issue order='go' to='leader'><far "
             "value='id(self)'/></issue><emit event='born' to='leader'/>"
             "<spawn type='chick' name='f' count='2'><component class='A'><e "
             "value='leader'/></component><push field='leader.A.l' value='f'/></spawn></spawn>",
             ""),
        2, "count(c in chick) = 18 and entity(12).Duty.far = 6 and entity(12).A.n = 1000",
        "entity(13).A.e = entity(7) and entity(7).A.l[1] = entity(14) and entity(24).A.e = "
        "entity(12)");
}

Test(continuations, see_a_spawner_that_goes_on_the_same_tick)
{
#define LEGACY                                                                                     \
    "<spawn type='chick' name='c'><spawn type='chick' name='d'><set field='d.A.n' to='Lay.k + "    \
    "owner'/><set field='d.A.e' to='self'/></spawn></spawn>"
    EXPECT_AFTER(GAME("<remove/>" LEGACY, ""), 1,
                 "count(h in hen) = 0 and count(c in chick where c.A.n = 8) = 6 and entity(13).A.e "
                 "= entity(1)");
    EXPECT_AFTER(GAME("<become type='chick' owner='2'><component class='A'><n "
                      "value='1'/></component></become>" LEGACY,
                      ""),
                 1,
                 "count(c in chick where c.A.n = 8) = 6 and count(c in chick where c.owner = 2 and "
                 "c.A.n = 1) = 6");
}

Test(continuations, draw_numbers_for_each_copy)
{
    EXPECT_AFTER(GAME("<spawn type='chick' name='c' count='3'><set field='c.A.n' "
                      "to='random(1000000)'/></spawn>",
                      ""),
                 1, "count(c in chick where count(d in chick where d.A.n = c.A.n) = 1) = 18");
}

Test(continuations, in_a_command_apply_at_once_and_roll_back)
{
    tac_sim *sim = start_sim(
        load_xml(GAME("", "<commands><command name='lay'><spawn type='chick' name='c'><set "
                          "field='c.A.n' to='5'/><add field='entity(1).A.n' value='c.A.n + "
                          "owner'/><spawn type='chick'/></spawn></command>"
                          "<command name='check'><require test='count(c in chick) = 2' "
                          "reason='no'/></command><command name='both'><do command='lay'/><do "
                          "command='check'/></command></commands>")),
        1, 2);
    cr_assert_null(step_script(sim, 2, "both"));
    EXPECT(sim, "entity(1).A.n = 7 and entity(8).owner = 2");
    cr_assert_str_eq(step_script(sim, 2, "both"), "no");
    EXPECT(sim, "entity(1).A.n = 7 and count(c in chick) = 2");
    end_sim(sim);
}

Test(continuations, in_a_scenario_are_performed_by_the_new_entity)
{
    EXPECT_AFTER(START MIDDLE
                 "<scenario name='s'><spawn type='hen' count='2'><set field='A.n' to='@last.Lay.k "
                 "+ index'/><spawn type='chick' name='c'><set field='A.e' to='c'/></spawn></spawn>"
                 "<spawn type='hen' name='last'><component class='Lay'><k "
                 "value='20'/></component></spawn></scenario></game>",
                 0,
                 "entity(2).A.n = 21 and entity(1).A.e = entity(4) and entity(2).A.e = entity(5)");
}
