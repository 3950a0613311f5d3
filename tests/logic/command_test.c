/* Commands: what they do, and why they are refused. */
#include <criterion/criterion.h>
#include <string.h>

#include "logic/command.h"
#include "support/game.h"
#include <tactus/fixed.h>

static const char xml[] =
    "<game seat-type='player'><components>"
    "<component name='Purse'><field name='gold' type='int' default='25'/><field name='left' "
    "type='bool'/></component>"
    "<component name='Unit'><field name='level' type='int'/><field name='luck' type='int'/><field "
    "name='place' type='int'/></component>"
    "</components><types><type name='player'><component class='Purse'/></type><type "
    "name='unit'><component class='Unit'/></type></types><commands>"
    "<command name='train'><units has='Unit' max='4'/><arg name='by' type='int' min='1' max='3'/>"
    "  <require test='seat.Purse.gold >= 10' reason='that costs 10 gold'/><add "
    "field='seat.Purse.gold' value='-10'/>"
    "  <add field='Unit.level' value='by'/><set field='Unit.place' to='index'/><set "
    "field='Unit.luck' to='random(1000000)'/></command>"
    "<command name='hire'><arg name='what' type='type' has='Unit'/><spawn type='what'/></command>"
    "<command name='fire'><arg name='who' type='entity' own='true' has='Unit'/><remove "
    "entity='who'/></command>"
    "<command name='resign'><end winner='3 - owner'/></command>"
    "<command name='leave'><set field='Purse.left' to='true'/></command>"
    "</commands><scenario name='s'><spawn type='unit' count='3' "
    "per-seat='true'/></scenario></game>";

/* Entities 1 and 2 are the seats; 3 to 5 are seat 1's units, and 6 to 8 seat 2's. */
enum { TRAIN = TAC_COMMAND_FIRST_DECLARED, HIRE, FIRE, RESIGN, PLAYER_TYPE = 1, UNIT_TYPE };

#define UNITS(...)                                                                                 \
    .unit_count = TAC_COUNT(((tac_entity[]){__VA_ARGS__})), .units = ((tac_entity[]){__VA_ARGS__})
#define ARGUMENT(value) .argument_count = 1, .arguments = {value}

Test(commands, units_act_once_each_in_order_while_they_can)
{
    tac_sim *sim = start_sim(load_xml(xml), 1, 2);
    tac_sim_step(sim, &(tac_command){TRAIN, 1, ARGUMENT(2), UNITS(5, 99, 4, 4)}, 1);
    cr_assert_eq(tac_sim_verdicts(sim)[0].refusal, TAC_ACCEPTED);
    EXPECT(sim, "entity(4).Unit.level = 2 and entity(5).Unit.level = 2 and entity(5).Unit.place = "
                "1 and seat(1).Purse.gold = 5");
    tac_sim_step(sim, &(tac_command){TRAIN, 2, ARGUMENT(1), UNITS(8, 7, 6)}, 1);
    EXPECT(sim, "entity(7).Unit.level = 1 and entity(8).Unit.level = 0 and seat(2).Purse.gold = 5");
    end_sim(sim);
}

Test(commands, spawn_remove_leave_and_end)
{
    tac_sim *sim = start_sim(load_xml(xml), 1, 2);
    const tac_command commands[] = {{HIRE, 2, ARGUMENT(UNIT_TYPE)},
                                    {FIRE, 1, ARGUMENT(3)},
                                    {TAC_COMMAND_LEAVE, 1},
                                    {RESIGN, 1},
                                    {RESIGN, 2}};
    tac_sim_step(sim, commands, TAC_COUNT(commands));
    EXPECT(sim, "entity(9).owner = 2 and not alive(entity(3)) and not present(1) and "
                "seat(1).Purse.left and world.Match.winner = 2");
    cr_assert_eq(tac_sim_verdicts(sim)[4].refusal, TAC_REFUSED_TIMING);
    end_sim(sim);
}

Test(commands, a_refused_one_says_why_and_changes_nothing)
{
    const struct {
        tac_command command;
        tac_refusal refusal;
        const char *reason;
    } cases[] = {
        {{99, 2}, TAC_REFUSED_MALFORMED, "no command number 99"},
        {{RESIGN, 3}, TAC_REFUSED_MALFORMED, "no seat 3"},
        {{RESIGN, 2, ARGUMENT(1)}, TAC_REFUSED_MALFORMED, "takes 0 arguments"},
        {{TRAIN, 2, ARGUMENT(1)}, TAC_REFUSED_MALFORMED, "at least one unit"},
        {{TRAIN, 2, ARGUMENT(1), UNITS(6, 6, 6, 6, 6)}, TAC_REFUSED_MALFORMED, "at most 4"},
        {{TRAIN, 2, ARGUMENT(4), UNITS(6)},
         TAC_REFUSED_ARGUMENT,
         "by is 4, but must be from 1 to 3"},
        {{TRAIN, 2, ARGUMENT(1), UNITS(6, 3)}, TAC_REFUSED_NOT_YOURS, "entity 3 is not yours"},
        {{TRAIN, 2, ARGUMENT(1), UNITS(99, -1, 0)}, TAC_REFUSED_ARGUMENT, "alive"},
        {{TRAIN, 2, ARGUMENT(1), UNITS(2)}, TAC_REFUSED_ARGUMENT, "has Unit"},
        {{TRAIN, 1, ARGUMENT(1), UNITS(5)}, TAC_REFUSED_CONDITION, "that costs 10 gold"},
        {{HIRE, 2, ARGUMENT(PLAYER_TYPE)}, TAC_REFUSED_ARGUMENT, "must have Unit"},
        {{HIRE, 2, ARGUMENT(0)}, TAC_REFUSED_ARGUMENT, "must be a type"},
        {{FIRE, 2, ARGUMENT(3)}, TAC_REFUSED_NOT_YOURS, "your own"},
        {{FIRE, 2, ARGUMENT(99)}, TAC_REFUSED_ARGUMENT, "living entity"},
    };
    tac_content *content = load_xml(xml);
    tac_command commands[] = {
        {TRAIN, 1, ARGUMENT(1), UNITS(3, 4)}, {TRAIN, 2, ARGUMENT(1), UNITS(7)}, {0}};
    tac_sim *without = start_sim(content, 1, 2);
    tac_sim_step(without, commands, 2);
    commands[2] = commands[1];
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_sim *sim = start_sim(content, 1, 2);
        commands[1] = cases[i].command;
        tac_sim_step(sim, commands, 3);
        const tac_verdict *verdict = &tac_sim_verdicts(sim)[1];
        cr_assert(verdict->refusal == cases[i].refusal && strstr(verdict->reason, cases[i].reason),
                  "case %d: %s", i, verdict->reason);
        cr_assert_eq(tac_sim_hash(sim), tac_sim_hash(without), "case %d", i);
        tac_sim_destroy(sim);
    }
    end_sim(without);
}

Test(commands, requirements_read_the_opening_lets_as_the_effects_do)
{
    tac_sim *sim = start_sim(
        load_xml(
            "<game seat-type='player'><components><component name='Dice'>"
            "<field name='least' type='int' default='100'/><field name='rolls' type='int'/>"
            "<field name='before' type='int'/></component></components>"
            "<types><type name='player'><component class='Dice'/></type></types>"
            "<commands><command name='roll'><arg name='wanted' type='int'/>"
            "<let name='rolls' value='Dice.rolls + count(p in player where p.owner = wanted)'/>"
            "<require test='chance(1) and rolls &lt; 20' reason='tired'/>"
            "<let name='roll' value='random(100) + rolls - Dice.rolls'/>"
            "<require test='roll >= wanted'/>"
            "<add field='Dice.rolls' value='1'/><set field='Dice.before' to='rolls'/>"
            "<lower field='Dice.least' to='roll'/></command></commands></game>"),
        1, 1);
    for (int32_t i = 0; i < 200; i++)
        tac_sim_step(sim, &(tac_command){TAC_COMMAND_FIRST_DECLARED, 1, ARGUMENT(70)}, 1);
    cr_assert_str_eq(tac_sim_verdicts(sim)[0].reason, "tired");
    EXPECT(sim, "seat(1).Dice.rolls = 20 and seat(1).Dice.before = 19 and "
                "70 <= seat(1).Dice.least < 100");
    end_sim(sim);
}

Test(commands, a_list_owns_its_units_and_sorts_by_seat_alone)
{
    tac_commands list = {0};
    for (int32_t i = 0; i < 100; i++)
        tac_commands_add(&list, &(tac_command){TRAIN, 2 - i % 2, (uint32_t)(100 - i), UNITS(i, i)});
    tac_commands_sort(&list);
    for (int32_t i = 0; i < 100; i++)
        cr_assert_eq(list.items[i].units[1], i < 50 ? 2 * i + 1 : 2 * (i - 50));
    tac_commands_free(&list);
}

Test(commands, pack_as_the_protocol_says)
{
    tac_buffer bytes = {0};
    tac_pack_array(&bytes, 1);
    tac_command_pack(&(tac_command){TRAIN, ARGUMENT(-TAC_ONE), UNITS(3, 300)}, &bytes);
    cr_assert_eq(bytes.size, 14);
    cr_assert_arr_eq(bytes.data, "\x91\x93\x02\x91\xd2\xff\xff\x00\x00\x92\x03\xcd\x01\x2c", 14);
    tac_unpacker unpacker = {0};
    tac_ints units = {0};
    tac_items items = tac_unpack(&unpacker, tac_buffer_bytes(&bytes), 16);
    tac_command back = tac_command_unpack(&items, &units);
    cr_assert(!unpacker.failed && back.kind == TRAIN && back.arguments[0] == -TAC_ONE &&
              back.unit_count == 2 && back.units[1] == 300);
    free(units.items);
    tac_unpacker_free(&unpacker);
    tac_buffer_free(&bytes);
}
