/* Changing an entity's owner, and everything that depends on who owns it. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"
#include "world/delta.h"

/* The entities 1 and 2 are the seats. 3 and 4 are their scouts, at x = 100 and 200. Seat 1 has the
 * forts 5 to 40, at x = 0. */
#define GAME(player, fort)                                                                         \
    "<game seat-type='player'><types><type name='player'>" player                                  \
    "</type><type name='fort'><component class='Keep'/>" fort "</type>" REST
#define REST                                                                                       \
    "<type name='scout'><component class='Vision'><range value='5'/></component></type><type "     \
    "name='ruin'><component class='Keep'/></type></types>"                                         \
    "<components><component name='Keep' requires='Position'><field name='gold' type='int' "        \
    "default='7' send='owner'/><field name='plans' type='int' max='300' default='1, 2' "           \
    "send='owner'/></component></components>"                                                      \
    "<commands><command name='cede'><arg name='what' type='entity'/><arg name='to' "               \
    "type='int'/><become entity='what' owner='to'/></command>"                                     \
    "<command name='sack'><arg name='what' type='entity'/><become entity='what' "                  \
    "type='ruin'/><become entity='what' owner='2'><component class='Keep'><gold "                  \
    "value='1'/></component></become></command>"                                                   \
    "<command name='move'><units/><arg name='to' type='vector'/><set field='Position.xy' "         \
    "to='to'/></command>"                                                                          \
    "<command name='have'><arg name='n' type='int'/><require test='count(f in Keep where f.owner " \
    "= owner) = n' reason='no'/></command>"                                                        \
    "<command name='pay'><units has='Keep'/><add field='Keep.gold' value='1'/></command>"          \
    "<command name='bluff'><units has='Keep'/><do command='cede'><what value='self'/><to "         \
    "value='2'/></do><do command='pay'/></command></commands>"                                     \
    "<scenario name='s'><spawn type='scout' per-seat='true'><component class='Position'><x "       \
    "value='100 * owner'/></component></spawn><spawn type='fort' count='36' "                      \
    "owner='1'/></scenario></game>"

static const char open_game[] = GAME("", "");
static const char fogged_game[] =
    GAME("<component class='LastSeen'/>",
         "<component class='Seen'><remembered value='true'/></component>");

Test(owners, change_with_or_without_the_type)
{
    tac_sim *sim = start_sim(load_xml(open_game), 1, 2);
    step_script(
        sim, 1,
        "cede what=5 to=2\ncede what=6 to=0\ncede what=7 to=3\ncede what=8 to=-1\ncede what=1 "
        "to=2\nsack what=9");
    EXPECT(sim, "entity(5).owner = 2 and entity(5).type = fort and entity(5).Keep.gold = 7");
    EXPECT(sim, "entity(6).owner = 0 and entity(7).owner = 0 and entity(8).owner = 0 and "
                "seat(1).owner = 1");
    EXPECT(sim, "entity(9).owner = 2 and entity(9).type = ruin and entity(9).Keep.gold = 1");
    cr_assert_null(step_script(sim, 2, "pay units=5"));
    cr_assert_str_eq(step_script(sim, 1, "pay units=5"), "entity 5 is not yours");
    end_sim(sim);
}

Test(owners, in_a_component_change_at_the_end_of_the_tick_in_the_order_of_ids)
{
    EXPECT_AFTER(
        "<game><components><component name='A'><field name='n' type='int'/><become "
        "entity='entity(1)' owner='id(self) % 2 + 1'/><become owner='1' when='id(self) > "
        "4'/></component>"
        "<component name='B'><field name='n' type='int'/><set field='n' to='B.n * 10 + count(z in "
        "t where z.owner = owner)'/></component></components>"
        "<types><type name='t'><component class='A'/><component "
        "class='B'/></type></types><scenario name='s'><spawn type='t' "
        "count='7'/></scenario></game>",
        2,
        "entity(1).owner = 2 and entity(1).B.n = 71 and entity(2).B.n = 73 and entity(7).B.n = 73");
}

Test(owners, later_commands_search_by_the_new_one_and_a_macro_rolls_it_back)
{
    tac_sim *sim = start_sim(load_xml(open_game), 1, 2);
    step_script(sim, 1, "have n=36\ncede what=5 to=2\nhave n=35\nbluff units=6\nhave n=35");
    for (int32_t i = 0; i < 5; i++)
        cr_expect_eq(tac_sim_refusal(sim, i) != NULL, i == 3, "command %d", i);
    EXPECT(sim, "entity(6).owner = 1 and entity(6).Keep.gold = 7");
    end_sim(sim);
}

static void expect_gold(const tac_world *mirror, int32_t gold)
{
    cr_expect_eq(tac_world_get(mirror, 5, tac_world_field(mirror, "Keep.gold")), gold);
    cr_expect_eq(tac_world_get_item(mirror, 5, tac_world_field(mirror, "Keep.plans"), 1),
                 gold ? 2 : 0);
}

Test(owners, private_fields_leave_one_mirror_and_reach_the_other)
{
    for (int fogged = 0; fogged < 2; fogged++) {
        for (int32_t seat = 1; seat <= 2; seat++) {
            tac_sim *sim = start_sim(load_xml(fogged ? fogged_game : open_game), 1, 2);
            run_ticks(sim, 1);
            const tac_world *world = tac_sim_world(sim);
            const tac_view_filter filter = {.seat = seat};
            tac_delta_writer *writer = tac_delta_writer_create(world, filter);
            tac_world *mirror = tac_world_create(world->schema);
            tac_buffer bytes = {0};
            tac_hasher hasher = {0};
            tac_snapshot_write(world, filter, &bytes);
            cr_assert(tac_snapshot_restore(mirror, tac_buffer_bytes(&bytes), NULL));
            for (int32_t owner = 2; owner >= 1; owner--) {
                expect_gold(mirror, seat == owner ? 0 : 7);
                cr_assert_null(step_script(sim, 3 - owner,
                                           owner == 2 ? "cede what=5 to=2" : "cede what=5 to=1"));
                bytes.size = 0;
                tac_delta_writer_advance(writer, world, &bytes);
                cr_assert(tac_delta_apply(mirror, tac_buffer_bytes(&bytes), NULL));
                expect_gold(mirror, seat == owner ? 7 : 0);
                cr_expect_eq(tac_world_owner(mirror, 5), fogged && seat != owner ? 0 : owner);
                const uint64_t sent = tac_delta_writer_hash(writer, world, &hasher);
                cr_expect_eq(tac_world_hash(mirror, filter, &hasher), sent);
            }
            tac_hasher_free(&hasher);
            tac_buffer_free(&bytes);
            tac_world_destroy(mirror);
            tac_delta_writer_destroy(writer);
            end_sim(sim);
        }
    }
}

#define REMEMBERS(id)                                                                              \
    "count(i in range(0, length(seat(2).LastSeen.records) / 24) where "                            \
    "seat(2).LastSeen.records[24 * i] = " id ") = 1"

Test(owners, a_seat_stops_remembering_what_becomes_its_own)
{
    tac_sim *sim = start_sim(load_xml(fogged_game), 1, 2);
    step_script(sim, 2, "move to=0,0 units=4");
    step_script(sim, 1, "cede what=5 to=2");
    EXPECT(sim, REMEMBERS("6") " and not " REMEMBERS("5"));
    step_script(sim, 2, "move to=200,0 units=4");
    step_script(sim, 1, "cede what=6 to=2");
    run_ticks(sim, 8);
    EXPECT(sim, REMEMBERS("7") " and not " REMEMBERS("6"));
    EXPECT(sim, "sees(2, entity(6)) and not sees(1, entity(6))");
    end_sim(sim);
}
