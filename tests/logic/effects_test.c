/* What a tick does with rules and effects. */
#include <criterion/criterion.h>

#include "logic/writers.h"
#include "support/game.h"

/* Three entities in a ring, @a, @b and @c, with N.n of 1, 2 and 3. The last is of another type. */
static tac_sim *ring(const char *effects, const char *rule)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game><components><component name='N'><field name='n' type='int'/><field name='m' "
        "type='int'/><field name='f' type='fixed'/>"
        "<field name='next' type='entity'/><field name='list' type='int' "
        "max='3'/>\n%s</component></components><types>"
        "<type name='t'><component class='N'><activation>%s</activation></component></type><type "
        "name='other' extends='t'/><type name='bare'/>"
        "</types><scenario name='s'>"
        "<spawn type='t' name='a' owner='2'><component class='N'><n value='1'/><next "
        "value='@b'/></component></spawn>"
        "<spawn type='t' name='b'><component class='N'><n value='2'/><next "
        "value='@c'/></component></spawn>"
        "<spawn type='other' name='c'><component class='N'><n value='3'/><next "
        "value='@a'/></component></spawn>"
        "</scenario></game>",
        effects, rule);
    tac_sim *sim = start_sim(load_xml(tac_buffer_text(&xml)), 1, 2);
    tac_buffer_free(&xml);
    run_ticks(sim, 1);
    return sim;
}

#define AFTER_ONE_TICK(effects, rule, expectation)                                                 \
    do {                                                                                           \
        tac_sim *sim = ring(effects, rule);                                                        \
        EXPECT(sim, expectation);                                                                  \
        end_sim(sim);                                                                              \
    } while (0)

Test(effects, sets_see_earlier_sets_on_self_and_old_values_on_others)
{
    AFTER_ONE_TICK(
        "<set field='n' to='N.n * 10'/><set field='m' to='N.n + N.next.N.n + 100 * @c.N.n'/>", "",
        "@a.N.m = 312 and @b.N.m = 323 and @c.N.m = 331");
    AFTER_ONE_TICK("<push field='list' value='7'/><set field='m' to='length(N.list) + 10 * "
                   "length(N.next.N.list)'/>",
                   "", "@a.N.m = 1 and @c.N.m = 1");
}

Test(effects, a_rule_sees_the_switches_of_others_from_before)
{
    tac_sim *sim = ring("<add field='m' value='1'/>", "if(tick = 1, N.n = 1, N.next.N.enabled)");
    EXPECT(sim, "@a.N.enabled and not @b.N.enabled and not @c.N.enabled");
    run_ticks(sim, 1);
    EXPECT(
        sim,
        "not @a.N.enabled and not @b.N.enabled and @c.N.enabled and @a.N.m + @b.N.m + @c.N.m = 2");
    end_sim(sim);
}

Test(effects, writes_to_others_all_count_and_the_lowest_id_wins_a_set)
{
    AFTER_ONE_TICK("<add field='@a.N.m' value='N.n'/>", "", "@a.N.m = 6");
    AFTER_ONE_TICK("<set field='@a.N.m' to='N.n' when='N.n > 1'/>", "", "@a.N.m = 2");
    AFTER_ONE_TICK("<lower field='@a.N.m' to='-N.n'/><raise field='@b.N.m' to='N.n'/>", "",
                   "@a.N.m = -3 and @b.N.m = 3");
    AFTER_ONE_TICK("<add field='@a.N.m' value='1'/><set field='@a.N.m' to='50'/>", "",
                   "@a.N.m = 53");
    AFTER_ONE_TICK("<push field='@a.N.list' value='N.n'/>", "",
                   "@a.N.list[0] = 1 and @a.N.list[1] = 2 and @a.N.list[2] = 3");
}

Test(effects, lists_are_bounded_and_read_as_zero_outside)
{
    tac_sim *sim = ring("<push field='list' value='5'/><push field='list' value='6'/><push "
                        "field='list' value='7'/><push field='list' value='8'/>"
                        "<erase field='list' index='0'/><add field='list[1]' value='10'/><set "
                        "field='list[2]' to='9'/>",
                        "N.n = 1");
    EXPECT(sim, "length(@a.N.list) = 2 and @a.N.list[0] = 6 and @a.N.list[1] = 17 and @a.N.list[2] "
                "= 0 and @a.N.list[-1] = 0");
    cr_assert_eq(tac_sim_losses(sim)[TAC_LOST_ITEMS].count, 1);
    end_sim(sim);
}

Test(effects, a_let_keeps_its_value_and_else_takes_the_other_rows)
{
    AFTER_ONE_TICK("<let name='old' value='N.n'/><if test='N.n = 1'><set field='n' to='5'/><push "
                   "field='list' value='old'/></if><else><set field='m' to='old'/></else>",
                   "", "@a.N.list[0] = 1 and @a.N.m = 0 and @b.N.m = 2 and @b.N.n = 2");
}

Test(effects, removals_and_spawns_wait_for_the_end_of_the_tick)
{
    AFTER_ONE_TICK("<remove when='N.n = 2'/><set field='m' to='if(alive(@b), 1, 0)'/>", "",
                   "@c.N.m = 1 and not alive(@b) and @a.N.next.N.n = 0");
    AFTER_ONE_TICK("<spawn type='t' count='2' when='N.n != 2'><component class='N'><n value='10 * "
                   "N.n + index'/><next value='self'/></component></spawn>",
                   "",
                   "entity(4).N.n = 10 and entity(5).N.n = 11 and entity(7).N.n = 31 and "
                   "entity(7).N.next = @c and entity(4).owner = 2 "
                   "and not alive(entity(8))");
    AFTER_ONE_TICK("<spawn type='bare' when='N.n = 1'/>", "",
                   "entity(4).type = bare and entity(4).N.n = 0 and not has(entity(4), N)");
}

Test(effects, the_first_end_decides_the_match)
{
    tac_sim *sim = ring("<end winner='N.n - 1 + 9 * (tick - 1)' when='N.n > 1'/>", "");
    run_ticks(sim, 1);
    cr_assert(tac_world_ended(tac_sim_world(sim)));
    cr_assert_eq(tac_world_winner(tac_sim_world(sim)), 1);
    end_sim(sim);
}

Test(effects, a_draw_belongs_to_its_site_and_not_to_its_line)
{
    tac_sim *plain =
        ring("<set field='n' to='random(1000000)'/><set field='m' to='random(1000000)'/>", "");
    tac_sim *edited =
        ring("\n\n<set field='f' to='2'/><set field='n' to='random(1000000)'/>", "chance(1)");
    cr_assert_eq(value_of(plain, 1, "N.n"), value_of(edited, 1, "N.n"));
    EXPECT(plain, "@a.N.n != @a.N.m and @a.N.n != @b.N.n");
    end_sim(plain);
    end_sim(edited);
}

Test(effects, the_first_overflow_and_a_fields_writers_have_their_lines)
{
    tac_sim *sim = ring("<set field='f' to='if(N.n > 9, 30000.0 * N.n, 1)'/>\n<set field='f' "
                        "to='12000.0 * N.n * (tick - 1)'/>",
                        "");
    run_ticks(sim, 2);
    const tac_overflow *overflow = tac_sim_overflows(sim)->items;
    cr_assert(overflow && overflow->tick == 2 && overflow->entity == 3 && overflow->line == 3);

    tac_writers writers = {0};
    tac_field_writers(tac_content_rules(tac_sim_content(sim)),
                      tac_world_field(tac_sim_world(sim), "N.f"), &writers);
    cr_assert(writers.count == 2 && writers.items[0].line == 2 && writers.items[1].line == 3);
    free(writers.items);
    end_sim(sim);
}

Test(expressions, mean_what_the_manual_says)
{
    static const char *const truths[] = {
        "1 + 2 * 3 = 7",
        "(1 + 2) * 3 == 9",
        "10 - 3 - 2 = 5",
        "-7 / 2 = -3",
        "-7 % 2 = -1",
        "7 / 0 = 0",
        "7.0 / 2 = 3.5",
        "- -2 = 2",
        "true or false and false",
        "!false & true",
        "not 2 < 1",
        "1 < 2 = 3 < 4",
        "1 <= 1 < 2",
        "not (1 < 2 < 2)",
        "TRUE AND NOT False",
        "2147483647 + 1 = -2147483648",
        "100000 * 0.125 = 12500",
        "100000 / 8.0 = 12500",
        "100000 > 32767.5",
        "@b.N.n > 1.99",
        ".5 = 0.5",
        "min(3, 1.5, 2) = 1.5",
        "max(1, 2) = 2",
        "clamp(9, 0, 5) = 5",
        "abs(-2.5) = 2.5",
        "sign(-0.1) = -1",
        "round(-2.5) = -3",
        "int(-2.5) = -2",
        "sqrt(1000000) = 1000",
        "sqrt(2.25) = 1.5",
        "distance(3, 4) = 5",
        "distance(-30000, 0, 30000, 0) > 32767",
        "sin(pi() / 2) = 1",
        "cos(0) = 1",
        "abs(atan2(1, 1) - pi() / 4) < 0.0001",
        "@a.type = t and @c.type = 'other'",
        "@a != none",
        "id(@c) = 3",
        "present(2) and not present(3)",
        "world.Match.seats = 2",
        "tick = 1 and dt = 1",
        "random(5, 5) = 5 and 0 <= random() < 1 and not chance(0)",
    };
    tac_sim *sim = ring("", "");
    for (int32_t i = 0; i < TAC_COUNT(truths); i++) EXPECT(sim, truths[i]);
    end_sim(sim);
}

Test(effects, the_greatest_radius_reaches_across_the_world)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game><components><component name='Eye' requires='Position'>"
            "<field name='seen' type='int'/>"
            "<set field='seen' to='count(f in far within 32767.99999)'/></component></components>"
            "<types><type name='eye'><component class='Eye'/></type>"
            "<type name='far'><component class='Position'/></type></types>"
            "<scenario name='s'>"
            "<spawn type='eye' count='9'><component class='Position'><x value='-30000'/>"
            "</component></spawn><spawn type='far' count='2'><component class='Position'>"
            "<x value='30000'/></component></spawn></scenario></game>"),
        1, 0);
    run_ticks(sim, 1);
    EXPECT(sim, "sum(e in Eye, e.Eye.seen) = 18");
    end_sim(sim);
}
