/* How a game says that a seat is defeated. */
#include <criterion/criterion.h>
#include <string.h>

#include "content/looks/look.h"
#include "support/game.h"

/* With places for attributes of <game> and for a look. At tick 1, seat 1 has no lives, seat 2 has
 * resigned, seat 3 has its field `defeated` set, seat 4's entity is removed, and seat 5 is well.
 * Seats 1 to 3 each own a flag. */
static const char game[] =
    "<game %s><function name='flags'>count(f in flag where f.owner = owner)</function>"
    "<components><component name='Fate'><field name='lives' type='int' default='3'/>"
    "<field name='resigned' type='bool'/><field name='defeated' type='bool'/>"
    "<set field='lives' to='0' when='owner = 1'/><set field='resigned' to='owner = 2'/>"
    "<set field='defeated' to='owner = 3'/><remove when='owner = 4'/></component>"
    "<component name='Tally'><field name='defeated' type='int' "
    "default='9'/></component></components>"
    "<types><type name='player'><component class='Fate'/><component class='Tally'/></type><type "
    "name='flag'/></types>"
    "<scenario name='s'><spawn type='flag' count='3' owner='index + 1'/></scenario>%s</game>";

static tac_content *try_game(const char *attributes, const char *look, tac_error *error)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, attributes, look);
    tac_content *content = try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, error);
    tac_buffer_free(&xml);
    return content;
}

Test(defeat, is_said_by_the_game_or_else_the_look_or_else_a_field)
{
    /* The last column has an x for each defeated seat, from seat 0. */
    static const char *const cases[][3] = {
        {"seat-type='player' defeated='Fate.lives = 0'", "<look defeated='Fate.resigned'/>",
         "-x--x-"},
        {"seat-type='player' defeated='flags() = 0'", "", "----xx"},
        {"seat-type='player' defeated='Fate.lives / 4 = 0'", "", "-xxxxx"},
        {"seat-type='player'", "<look defeated='Fate.lives / 4 = 0'/>", "-x--x-"},
        {"seat-type='player'", "<look defeated='Fate.resigned'/>", "--x-x-"},
        {"seat-type='player'", "<look/>", "---xx-"},
        {"seat-type='player'", "", "---xx-"},
        {"", "<look defeated='tick > 0'/>", "-xxxxx"},
        {"", "", "------"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error = {0};
        tac_content *content = try_game(cases[i][0], cases[i][1], &error);
        cr_assert(content, "%s", error.message);
        tac_sim *sim = start_sim(content, 1, 5);
        run_ticks(sim, 1);
        const tac_world *world = tac_sim_world(sim);
        uint64_t hash = tac_sim_hash(sim);
        tac_content_desc files = tac_bundle_desc(tac_content_bundle(content));
        tac_look *look = tac_look_read(&files, world->schema);
        for (int32_t seat = 0; seat <= 5; seat++) {
            bool expected = cases[i][2][seat] == 'x';
            cr_assert_eq(tac_content_is_defeated(content, world, seat), expected,
                         "case %d, seat %d", i, seat);
            cr_assert_eq(tac_look_is_defeated(look, world, seat), expected, "case %d, seat %d", i,
                         seat);
        }
        cr_assert_eq(tac_sim_hash(sim), hash);
        tac_look_destroy(look);
        end_sim(sim);
    }
}

Test(defeat, changes_no_hash)
{
    tac_sim *plain = start_sim(try_game("seat-type='player'", "", NULL), 1, 5);
    tac_sim *stated =
        start_sim(try_game("seat-type='player' defeated='flags() = 0'", "", NULL), 1, 5);
    run_ticks(plain, 2);
    run_ticks(stated, 2);
    cr_assert_eq(tac_sim_hash(plain), tac_sim_hash(stated));
    end_sim(plain);
    end_sim(stated);
}

Test(defeat, mistakes_name_their_place_and_cause)
{
    static const char *const cases[][2] = {
        {"defeated='true'",
         "1:17: 'defeated' is asked of each seat's entity, so the game needs a seat-type"},
        {"defeated='Fate.lives' seat-type='player'", "1:17: expected true or false"},
        {"defeated='Fate.live = 0' seat-type='player'", "1:22: Fate has no field 'live'"},
        {"defeated='Fate.resigned' seat-type='flag'", "1:17: 'flag' has no Fate component"},
        {"defeated='chance(0.5)' seat-type='player'", "1:17: 'chance' cannot be used here"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error = {0};
        cr_assert_null(try_game(cases[i][0], "", &error));
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
    }
}
