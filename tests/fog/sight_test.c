/* Tests who sees what under fog, and what a seat remembers. */
#include <criterion/criterion.h>

#include "support/game.h"
#include "world/fog.h"

static tac_sim *start(const char *params, const char *scenario, uint64_t seed, int32_t seats)
{
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml,
        "<game seat-type='player'><components><component name='Wall'><field name='hp' type='int'/>"
        "<field name='secret' type='int' default='7' send='owner'/></component></components><types>"
        "<type name='player'><component class='Team'/><component class='LastSeen'/></type>"
        "<type name='spy'><component class='Seen'><activation>tick &lt; "
        "3</activation></component></type>"
        "<type name='scout'><component class='Seen'/><component class='Motion'/>"
        "<component class='Vision'><range value='5'/></component></type>"
        "<type name='mast' extends='scout'><component class='Vision'><range "
        "value='23.5'/></component></type>"
        "<type name='fort'><component class='Seen'><remembered value='true'/></component>"
        "<component class='Wall'><hp value='100'/></component>"
        "<component class='Area'><width value='4'/><height value='2'/></component></type>"
        "</types><scenario name='s'>%s</scenario></game>",
        scenario);
    tac_error error;
    tac_content *content = try_xml(
        tac_buffer_text(&xml),
        (tac_content_desc){.params = &(tac_param){"teams", params}, .param_count = 1}, &error);
    cr_assert(content, "%s", error.message);
    tac_buffer_free(&xml);
    return start_sim(content, seed, seats);
}

static int32_t cell_of(const tac_sim *sim, tac_entity entity, const char *field, tac_fixed offset)
{
    return (value_of(sim, entity, field) + offset + 1000 * TAC_ONE) / TAC_ONE;
}

static bool in_sight_of(const tac_sim *sim, tac_entity viewer, tac_entity seen)
{
    int32_t radius = value_of(sim, viewer, "Vision.range") / TAC_ONE;
    int32_t squares = 0;
    for (int axis = 0; axis < 2; axis++) {
        const char *field = axis ? "Position.y" : "Position.x";
        tac_fixed half = value_of(sim, seen, axis ? "Area.height" : "Area.width") / 2;
        int32_t at = cell_of(sim, viewer, field, 0);
        int32_t gap = tac_max(tac_max(cell_of(sim, seen, field, -half) - at, 0),
                              at - cell_of(sim, seen, field, half - (half > 0)));
        squares += gap * gap;
    }
    return radius && squares <= radius * (radius + 1);
}

#define ANYWHERE                                                                                   \
    "<component class='Position'><x value='random(-150.0, 150.0)'/><y value='random(-40.0, "       \
    "40.0)'/></component>"

Test(sight, is_what_a_search_of_every_pair_finds)
{
    enum { SEATS = 40 };
    for (uint64_t seed = 1; seed <= 3; seed++) {
        tac_sim *sim = start("3,0,3,4,4",
                             "<spawn type='scout' per-seat='true' count='4'>" ANYWHERE "</spawn>"
                             "<spawn type='mast' per-seat='true'>" ANYWHERE "</spawn>"
                             "<spawn type='fort' count='60' owner='index'>" ANYWHERE "</spawn>",
                             seed, SEATS);
        const tac_world *world = tac_sim_world(sim);
        const int32_t teams[SEATS + 1] = {[1] = 3, [3] = 3, [4] = 4, [5] = 4};
        run_ticks(sim, 1);
        int32_t shown = 0;
        for (tac_entity e = SEATS + 1; e <= world->entity_count; e++) {
            bool expected[SEATS + 1] = {0};
            for (tac_entity viewer = SEATS + 1; viewer <= world->entity_count; viewer++)
                expected[tac_world_owner(world, viewer)] |=
                    viewer == e || in_sight_of(sim, viewer, e);
            expected[1] = expected[3] |= expected[1];
            expected[4] = expected[5] |= expected[4];
            for (int32_t seat = 1; seat <= SEATS; seat++) {
                cr_assert_eq(tac_world_shows(world, e, seat), expected[seat],
                             "seed %d: entity %d, seat %d of team %d", (int)seed, e, seat,
                             teams[seat]);
                shown += expected[seat];
            }
        }
        cr_assert(shown > 1000 && shown < 6000, "%d", shown);
        end_sim(sim);
    }
}

/* Seat 1 has so many viewers that its sight is rasterized part of the way through a tick. */
Test(sight, is_the_same_for_a_large_army_as_for_a_small_one)
{
    tac_sim *sim = start("",
                         "<spawn type='scout' owner='1' count='250'>" ANYWHERE "</spawn>"
                         "<spawn type='mast' owner='1' count='2'>" ANYWHERE "</spawn>"
                         "<spawn type='scout' owner='2' count='120'>" ANYWHERE "</spawn>"
                         "<spawn type='fort' owner='2' count='120'>" ANYWHERE "</spawn>",
                         5, 2);
    const tac_world *world = tac_sim_world(sim);
    run_ticks(sim, 2);
    int32_t answers[2] = {0};
    for (tac_entity e = 3; e <= world->entity_count; e++) {
        int32_t rival = 3 - tac_world_owner(world, e);
        bool expected = false;
        for (tac_entity viewer = 3; viewer <= world->entity_count && !expected; viewer++)
            expected = tac_world_owner(world, viewer) == rival && in_sight_of(sim, viewer, e);
        cr_assert_eq(tac_world_shows(world, e, rival), expected, "entity %d", e);
        answers[expected]++;
    }
    cr_assert(answers[0] > 100 && answers[1] > 100);
    end_sim(sim);
}

Test(sight, copes_with_viewers_at_the_ends_of_the_world)
{
    tac_sim *sim = start(
        "",
        "<spawn type='mast' count='2' owner='1'><component class='Position'>"
        "<x value='if(index = 0, -32768, 32767.9)'/><y value='Position.x'/></component></spawn>"
        "<spawn type='scout' name='near' owner='2'><component class='Position'>"
        "<x value='32760'/><y value='32760'/></component></spawn>"
        "<spawn type='scout' name='far' owner='2'/>",
        1, 2);
    run_ticks(sim, 1);
    EXPECT(sim, "sees(1, @near) and not sees(1, @far) and sees(2, @far)");
    end_sim(sim);
}

Test(sight, with_nothing_that_gives_it_a_seat_sees_only_its_own)
{
    tac_sim *sim = start_sim(
        load_xml("<game seat-type='player'><types><type name='player'/>"
                 "<type name='fort'><component class='Seen'/></type></types><scenario name='s'>"
                 "<spawn type='fort' owner='2' name='fort'/></scenario></game>"),
        1, 2);
    run_ticks(sim, 1);
    EXPECT(sim, "sees(2, @fort) and not sees(1, @fort)");
    end_sim(sim);
}

Test(sight, one_whose_seen_is_off_shows_only_to_friends)
{
    tac_sim *sim = start(
        "1,1,2", "<spawn type='scout' per-seat='true'/><spawn type='spy' name='spy' owner='1'/>", 1,
        3);
    EXPECT(sim, "sees(1, @spy) and not sees(3, @spy)");
    run_ticks(sim, 2);
    EXPECT(sim, "sees(3, @spy) and friends(1, 2) and not friends(2, 3)");
    run_ticks(sim, 1);
    EXPECT(sim, "sees(1, @spy) and sees(2, @spy) and not sees(3, @spy)");
    end_sim(sim);
}

/* The fort's hp as seat 1 has it, negated if that is only a memory. */
static int32_t known_hp(const tac_sim *sim, tac_world *view, tac_entity fort)
{
    tac_ints recalled = {0};
    tac_world_project(view, tac_sim_world(sim), tac_view_filter_of_seat(view->schema, 1));
    tac_world_add_remembered(view, 1, &recalled);
    int32_t hp = tac_world_get(view, fort, tac_world_field(view, "Wall.hp"));
    cr_assert_eq(tac_world_get(view, fort, tac_world_field(view, "Wall.secret")), 0);
    cr_assert(!hp || tac_world_owner(view, fort) == 2);
    free(recalled.items);
    return recalled.count ? -hp : hp;
}

Test(memory, holds_a_building_as_last_seen_until_its_place_is_seen_empty)
{
    tac_sim *sim =
        start("",
              "<spawn type='scout' name='scout' owner='1'><component class='Position'><x "
              "value='20'/></component></spawn>"
              "<spawn type='fort' name='fort' owner='2'/><spawn type='fort' name='other' owner='2'>"
              "<component class='Position'><x value='90'/></component></spawn>"
              "<trigger at='10'><set field='@scout.Position.x' to='3'/></trigger>"
              "<trigger at='15'><set field='@fort.Wall.hp' to='80'/></trigger>"
              "<trigger at='20'><set field='@scout.Position.x' to='20'/></trigger>"
              "<trigger at='25'><set field='@fort.Wall.hp' to='30'/></trigger>"
              "<trigger at='35'><remove entity='@fort'/></trigger>"
              "<trigger at='50'><set field='@scout.Position.x' to='3'/></trigger>"
              "<trigger at='60'><set field='@scout.Position.x' to='90'/></trigger>"
              "<trigger at='65'><remove entity='@other'/></trigger>",
              1, 2);
    const tac_world *world = tac_sim_world(sim);
    const tac_entity forts[] = {tac_world_named(world, "fort"), tac_world_named(world, "other")};
    static const int32_t steps[][3] = {{9, 0, 0},    {11, 0, 100}, {19, 0, 80}, {21, 0, -80},
                                       {34, 0, -80}, {49, 0, -80}, {58, 0, 0},  {64, 1, 100},
                                       {65, 1, 0},   {66, 1, 0}};
    tac_world *view = tac_world_create(world->schema);
    for (int32_t i = 0; i < TAC_COUNT(steps); i++) {
        run_ticks(sim, steps[i][0] - world->tick);
        cr_assert_eq(known_hp(sim, view, forts[steps[i][1]]), steps[i][2], "at tick %d",
                     world->tick);
    }
    tac_world_destroy(view);
    end_sim(sim);
}

/* All 800 forts are in sight, and a seat has room for 768. */
Test(memory, gives_each_newcomer_the_first_free_record_and_moves_no_other)
{
    enum { RECORD = 24, MOST_RECORDS = 768, FIRST_FORT = 4 };
    tac_sim *sim = start(
        "", "<spawn type='scout' owner='1'/><spawn type='fort' owner='2' count='800'/>", 1, 2);
    tac_world *world = tac_sim_tamper(sim);
    const int32_t field = tac_world_field(world, "LastSeen.records");
    const tac_entity seat = tac_world_seat(world, 1);
    tac_entity expected[MOST_RECORDS];
    for (int32_t i = 0; i < MOST_RECORDS; i++) expected[i] = FIRST_FORT + i;
    for (int32_t round = 0, next = FIRST_FORT + MOST_RECORDS; round < 12; round++) {
        run_ticks(sim, 1);
        cr_assert_eq(tac_world_get(world, seat, field), MOST_RECORDS * RECORD);
        for (int32_t i = 0; i < MOST_RECORDS; i++)
            if (tac_world_get_item(world, seat, field, i * RECORD) != expected[i])
                cr_assert_fail("round %d, record %d", round, i);
        for (int32_t i = round * 7; i < MOST_RECORDS; i += 200) {
            tac_world_remove(world, expected[i]);
            expected[i] = next < FIRST_FORT + 800 ? next++ : 0;
        }
    }
    end_sim(sim);
}

#define TO_JAIL "<component class='Position'><x value='700'/></component>"

/* Seat 1's scout, entity 3, watches seat 2's, entity 4, which is then taken far away. */
Test(sight, nobody_sees_where_an_entity_goes_late_in_a_tick)
{
    static const char *const triggers[] = {
        "<set field='entity(4).Position.x' to='700'/>",
        "<become type='mast' entity='entity(4)'>" TO_JAIL "</become>",
        "<spawn type='fort' name='f'><set field='entity(4).Position.x' to='700'/></spawn>"};
    for (int32_t i = 0; i < TAC_COUNT(triggers); i++) {
        tac_buffer scenario = {0};
        tac_buffer_print(&scenario,
                         "<spawn type='scout' per-seat='true'/><trigger at='2'>%s</trigger>",
                         triggers[i]);
        tac_sim *sim = start("1,2", tac_buffer_text(&scenario), 1, 2);
        tac_sim_step(sim, NULL, 0);
        cr_assert(tac_world_shows(tac_sim_world(sim), 4, 1));
        tac_sim_step(sim, NULL, 0);
        cr_assert_eq(value_of(sim, 4, "Position.x"), 700 * TAC_ONE);
        cr_assert_not(tac_world_shows(tac_sim_world(sim), 4, 1), "%s", triggers[i]);
        tac_buffer_free(&scenario);
        end_sim(sim);
    }
}

Test(sight, an_entity_that_changes_owner_leaves_its_old_owners_view_on_that_tick)
{
    tac_sim *sim = start("1,2",
                         "<spawn type='scout' owner='1'/>"
                         "<trigger at='2'><become owner='2' entity='entity(3)'/></trigger>",
                         1, 2);
    tac_sim_step(sim, NULL, 0);
    tac_sim_step(sim, NULL, 0);
    cr_assert_not(tac_world_shows(tac_sim_world(sim), 3, 1));
    cr_assert(tac_world_shows(tac_sim_world(sim), 3, 2));
    end_sim(sim);
}
