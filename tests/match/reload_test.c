/* Carrying a world over to another version of its game, and editing a game's logic, through the
 * sandbox's API. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"
#include "games/games.h"
#include "support/game.h"
#include <tactus/kit.h>
#include <tactus/reflect.h>
#include <tactus/sandbox.h>

static const char zoo[] =
    "<game name='zoo'><param name='pace' default='1'/><enum name='Coat' values='red grey'/>"
    "<events><event name='later'><arg name='kind' type='type'/></event></events><components>"
    "<component name='Tally'><field name='awake' type='int'/><field name='fired' type='int'/>"
    "<field name='heard' type='type'/><on event='later'><set field='heard' to='kind'/></on>"
    "</component>"
    "<component name='Body'><field name='steps' type='int'/><field name='mood' type='int'/>"
    "<field name='stride' type='int' shared='true' default='1'/>"
    "<field name='weight' type='int' default='5'/><field name='coat' type='Coat' default='grey'/>"
    "<field name='fancy' type='type'/>"
    "<add field='steps' value='Body.stride * $pace'/></component></components>"
    "<world><component class='Tally'/></world>"
    "<machine name='Day'><state name='up'><enter><add field='world.Tally.awake' value='1'/></enter>"
    "<exit><add field='world.Tally.awake' value='-1'/></exit><go to='down' after='100'/></state>"
    "<state name='down'/></machine>"
    "<orders name='Jobs' requires='Body'><order name='like'><arg name='kind' type='type'/>"
    "<done><set field='Body.fancy' to='kind'/></done></order></orders>"
    "<types><type name='fox'><component class='Day'/><component class='Jobs'/></type>"
    "<type name='owl'><component class='Day'/></type><type name='yak'/></types>"
    "<scenario name='s'><spawn type='fox' name='fox'/><spawn type='owl' count='2'/>"
    "<trigger at='1'><emit event='later' delay='5'><kind value='yak'/></emit>"
    "<issue order='like' to='@fox' at='6'><kind value='yak'/></issue></trigger>"
    "<trigger when='tick % 2 = 0' once='true'><add field='Tally.fired' value='1'/></trigger>"
    "</scenario></game>";

typedef struct fixture {
    tac_content *game;
    tac_sandbox *sandbox;
} fixture;

static tac_sim *sim_of(const fixture *f) { return tac_match_sim(tac_sandbox_match(f->sandbox)); }
static const tac_world *world_of(const fixture *f) { return tac_sim_world(sim_of(f)); }

static void step(const fixture *f, int ticks)
{
    while (ticks--) cr_assert(tac_match_step(tac_sandbox_match(f->sandbox), NULL));
}

static int32_t get(const fixture *f, tac_entity entity, const char *field)
{
    return value_of(sim_of(f), entity, field);
}

/* It has played three ticks. */
static fixture open_game(tac_content *game, int32_t seats)
{
    fixture f = {game, tac_sandbox_create(game, tac_kit(), 1, seats, NULL)};
    cr_assert(f.sandbox);
    step(&f, 3);
    return f;
}

static void close_game(const fixture *f)
{
    tac_sandbox_destroy(f->sandbox);
    tac_content_destroy(f->game);
}

static void reload_with(fixture *f, tac_content *game)
{
    cr_assert(tac_sandbox_reload(f->sandbox, game), "%s", tac_sandbox_mistake(f->sandbox));
    tac_content_destroy(f->game);
    f->game = game;
}

/* `edits` holds old and new text in turn, and ends with NULL. */
static void reload_zoo(fixture *f, const char *const *edits)
{
    char *text = tac_duplicate(zoo);
    for (; *edits; edits += 2) {
        const char *at = strstr(text, edits[0]);
        cr_assert(at, "%s", edits[0]);
        tac_buffer edited = {0};
        tac_buffer_print(&edited, "%.*s%s%s", (int)(at - text), text, edits[1],
                         at + strlen(edits[0]));
        free(text);
        text = tac_duplicate(tac_buffer_text(&edited));
        tac_buffer_free(&edited);
    }
    reload_with(f, load_xml(text));
    free(text);
}

#define RELOAD_ZOO(f, ...) reload_zoo(f, (const char *const[]){__VA_ARGS__, NULL})

Test(reloading, the_same_game_leaves_every_shipped_world_as_it_is)
{
    for (const tac_shipped_game *game = tac_shipped_games; game->name; game++) {
        fixture f = open_game(load_shipped(game->name, NULL, NULL), 2);
        step(&f, 30);
        const uint64_t hash = tac_sim_hash(sim_of(&f));
        cr_assert(tac_sandbox_reload(f.sandbox, f.game));
        cr_assert_eq(tac_sim_hash(sim_of(&f)), hash, "%s", game->name);
        cr_assert_str_eq(tac_sandbox_news(f.sandbox), "");
        close_game(&f);
    }
}

Test(reloading, fields_go_by_name_and_changed_settings_take_effect)
{
    fixture f = open_game(load_xml(zoo), 1);
    RELOAD_ZOO(&f, "<field name='mood' type='int'/>", "<field name='age' type='int' default='9'/>",
               "default='1'/><enum", "default='10'/><enum", "shared='true' default='1'",
               "shared='true' default='2'", "default='5'", "default='6'", "red grey",
               "grey tan red", "<field name='steps' type='int'/>",
               "<field name='steps' type='int' default='50'/>");
    cr_assert_str_eq(tac_sandbox_news(f.sandbox), "Reloaded game.xml. Lost Body.mood.");
    step(&f, 1);
    cr_assert(get(&f, 1, "Body.steps") == 3 + 20 && get(&f, 1, "Body.age") == 9 &&
              get(&f, 1, "Body.weight") == 6 && get(&f, 1, "Body.coat") == 0);
    RELOAD_ZOO(&f, "red grey", "red blue", "default='grey'", "default='blue'");
    cr_assert(strstr(tac_sandbox_news(f.sandbox), "some values of Body.coat"));
    cr_assert_eq(get(&f, 1, "Body.coat"), 1);
    close_game(&f);
}

Test(reloading, what_is_removed_or_reshaped_runs_its_exits_first)
{
    fixture f = open_game(load_xml(zoo), 1);
    RELOAD_ZOO(&f, "after='100'", "after='200'");
    cr_assert(get(&f, 1, "Day.running") && get(&f, TAC_WORLD_ID, "Tally.awake") == 3);
    RELOAD_ZOO(&f, "<type name='owl'><component class='Day'/></type>", "",
               "<spawn type='owl' count='2'/>", "", "<state name='down'/>",
               "<state name='down'><state name='deep'/></state>");
    cr_assert_str_eq(tac_sandbox_news(f.sandbox),
                     "Reloaded game.xml. Lost 2 entities of type owl. Restarted Day.");
    cr_assert(tac_world_entity_count(world_of(&f)) == 1 && !get(&f, TAC_WORLD_ID, "Tally.awake"));
    step(&f, 1);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.awake"), 1);
    close_game(&f);
}

Test(reloading, waiting_orders_events_and_triggers_keep_their_meaning)
{
    fixture f = open_game(load_xml(zoo), 1);
    RELOAD_ZOO(&f, "<types>", "<types><type name='ant'/>", "<arg name='kind' type='type'/></event>",
               "<arg name='n' type='int'/><arg name='kind' type='type'/></event>",
               "<kind value='yak'/></emit>", "<n value='1'/><kind value='yak'/></emit>",
               "<trigger at='1'>", "<trigger at='999'/><trigger at='1'>", "value='1'/></trigger>",
               "value='2'/></trigger><spawn type='ant'/>");
    cr_assert(strstr(tac_sandbox_news(f.sandbox), "a restart will show"));
    step(&f, 5);
    const int32_t yak = tac_world_type(world_of(&f), "yak");
    cr_assert(get(&f, 1, "Body.fancy") == yak && get(&f, TAC_WORLD_ID, "Tally.heard") == yak);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 1);
    close_game(&f);
}

#define ADD(n) "<add field='Tally.fired' value='" #n "'/>"
#define STEP(n) "<step after='4'>" ADD(n) "</step>"
#define LAST_TRIGGER "</scenario>"

Test(reloading, a_trigger_goes_on_from_the_step_that_it_has_reached)
{
    fixture f = open_game(load_xml(zoo), 1);
    RELOAD_ZOO(&f, LAST_TRIGGER,
               "<trigger when='true' once='true'>" STEP(10) STEP(100)
                   STEP(1000) "</trigger>" LAST_TRIGGER);
    step(&f, 6);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 11);
    RELOAD_ZOO(&f, LAST_TRIGGER,
               "<trigger at='999'>" STEP(7) "</trigger><trigger when='true' once='true'>" STEP(20)
                   STEP(200) STEP(2000) "</trigger>" LAST_TRIGGER);
    step(&f, 3);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 211);
    close_game(&f);
}

Test(reloading, a_trigger_whose_next_step_is_gone_can_fire_again)
{
    fixture f = open_game(load_xml(zoo), 1);
    RELOAD_ZOO(&f, LAST_TRIGGER,
               "<trigger when='tick % 20 = 4'>" STEP(10) STEP(100) "</trigger>" LAST_TRIGGER);
    step(&f, 6);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 11);
    RELOAD_ZOO(&f, LAST_TRIGGER,
               "<trigger when='tick % 20 = 4'>" STEP(10) "</trigger>" LAST_TRIGGER);
    step(&f, 20);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 21);
    close_game(&f);
}

Test(reloading, a_game_that_gains_a_seat_type_gets_its_seats)
{
    fixture f = open_game(load_xml(zoo), 2);
    RELOAD_ZOO(&f, "name='zoo'", "name='zoo' seat-type='yak'");
    const tac_entity seat = tac_world_seat(world_of(&f), 2);
    cr_assert(tac_world_type_of(world_of(&f), seat) == tac_world_type(world_of(&f), "yak") &&
              tac_world_owner(world_of(&f), seat) == 2);
    close_game(&f);
}

/* --- Terrain. */

static tac_content *load_field(const char *map)
{
    static const char game[] =
        "<game><types><type name='cow'><component class='Travel'><x value='7.5'/><y value='0.5'/>"
        "<going value='true'/></component></type></types><scenario name='s'><map "
        "file='m.map'/><spawn type='cow'>"
        "<component class='Position'><x value='0.5'/><y value='0.5'/></component></spawn>"
        "</scenario></game>";
    const tac_file files[] = {{"game.xml", tac_bytes_of_text(game)},
                              {"m.map", tac_bytes_of_text(map)}};
    tac_bundle *bundle = tac_bundle_create(files, TAC_COUNT(files));
    tac_content_desc desc = tac_bundle_desc(bundle);
    desc.natives = tac_kit();
    tac_error error;
    tac_content *content = tac_content_load(&desc, &error);
    cr_assert(content, "%s", error.message);
    tac_bundle_destroy(bundle);
    return content;
}

static int32_t terrain_row(const fixture *f, int32_t row)
{
    return tac_world_get_item(world_of(f), TAC_WORLD_ID,
                              tac_world_field(world_of(f), "Terrain.blocked"), row);
}

Test(painting, a_unit_goes_round_new_walls_and_a_changed_map_keeps_them)
{
    fixture f = open_game(
        load_field("type octile\nheight 3\nwidth 8\nmap\n........\n........\n.......@\n"), 1);
    cr_assert_eq(tac_sandbox_paint(f.sandbox, (int32_t[]){4, 0, 8, 0, -1, 0, 0, 3, 7, 2}, 5, true),
                 1);
    cr_assert_eq(tac_sandbox_paint(f.sandbox, (int32_t[]){4, 0, 5, 0, 4, 1}, 3, true), 2);
    int32_t lowest = 0;
    for (int tick = 0; tick < 80; tick++) {
        step(&f, 1);
        lowest = tac_max(lowest, get(&f, 1, "Position.y"));
    }
    cr_assert(terrain_row(&f, 0) == 0x30 && tac_sandbox_undo_count(f.sandbox, false) == 2);
    cr_assert(lowest > 2 * TAC_ONE && get(&f, 1, "Position.x") > 7 * TAC_ONE);

    reload_with(&f,
                load_field("type octile\nheight 3\nwidth 8\nmap\n........\n@.......\n........\n"));
    cr_assert(terrain_row(&f, 0) == 0x30 && terrain_row(&f, 1) == 0x11 && !terrain_row(&f, 2));
    reload_with(&f, load_field("type octile\nheight 1\nwidth 9\nmap\n........@\n"));
    cr_assert(terrain_row(&f, 0) == 0x100 && get(&f, TAC_WORLD_ID, "Terrain.blocked") == 1);
    cr_assert_not(tac_sandbox_add_map(f.sandbox, 4, 4, TAC_ONE));
    step(&f, 20);
    close_game(&f);
}

/* --- Triggers and transitions. */

Test(clauses, a_bad_one_changes_nothing_and_is_quoted_as_it_was_typed)
{
    static const struct {
        tac_param attribute;
        const char *effects, *message;
    } cases[] = {
        {{"when", "1 < 2 & tock > 3"}, "", "when=\"1 < 2 & tock > 3\""},
        {{"at", "5"}, "<end/>\n<if test='true'>", "to close the element on line 2"},
        {{"at", "5"}, "</trigger><spawn type='yak'/><trigger at='6'>", "line 1 of the effects"},
        {{"at='5'><spawn type='yak'/></trigger><trigger at", "6"}, "", "valid name"},
    };
    const tac_clause_list triggers = {TAC_TRIGGERS};
    fixture f = open_game(load_xml(zoo), 1);
    const tac_match *match = tac_sandbox_match(f.sandbox);
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        cr_assert_not(tac_sandbox_set_clause(
            f.sandbox, triggers, 2, &(tac_clause){&cases[i].attribute, 1, cases[i].effects}));
        cr_assert(strstr(tac_sandbox_mistake(f.sandbox), cases[i].message), "%s",
                  tac_sandbox_mistake(f.sandbox));
    }
    cr_assert(tac_sandbox_match(f.sandbox) == match && !tac_sandbox_is_edited(f.sandbox, triggers));
    close_game(&f);
}

Test(clauses, an_edited_list_outlasts_a_reload_unless_the_files_change_it_too)
{
    const tac_clause_list triggers = {TAC_TRIGGERS};
    const tac_clause_list up = {0, 1};
    fixture f = open_game(load_xml(zoo), 1);
    int32_t depth = 0;
    cr_assert_str_eq(tac_sandbox_state(f.sandbox, 0, 2, &depth), "down");
    cr_assert(depth == 1 && !tac_sandbox_state(f.sandbox, 0, 3, NULL) &&
              !tac_sandbox_machine(f.sandbox, 1));
    cr_assert(tac_sandbox_set_clause(f.sandbox, up, 0, NULL) &&
              tac_sandbox_move_clause(f.sandbox, triggers, 1, 0));
    step(&f, 4);
    cr_assert_eq(get(&f, TAC_WORLD_ID, "Tally.fired"), 1, "the trigger that moved had fired once");

    RELOAD_ZOO(&f, "after='100'", "after='200'");
    cr_assert_str_eq(tac_sandbox_news(f.sandbox),
                     "Reloaded game.xml. Lost your changes to the transitions of up.");
    cr_assert_str_eq(tac_sandbox_clause(f.sandbox, up, 0)->attributes[1].value, "200");
    cr_assert_str_eq(tac_sandbox_clause(f.sandbox, triggers, 0)->attributes[0].name, "when");
    cr_assert(tac_sandbox_revert(f.sandbox, triggers) &&
              !tac_sandbox_is_edited(f.sandbox, triggers));
    cr_assert_str_eq(tac_sandbox_clause(f.sandbox, triggers, 0)->attributes[0].name, "at");
    close_game(&f);
}

Test(clauses, a_game_with_no_scenario_takes_a_trigger_and_a_map)
{
    fixture f = open_game(load_xml("<game/>"), 1);
    cr_assert_not(tac_sandbox_add_map(f.sandbox, 4097, 1, TAC_ONE));
    cr_assert(tac_sandbox_add_map(f.sandbox, 3, 2, TAC_ONE) &&
                  tac_sandbox_set_clause(
                      f.sandbox, (tac_clause_list){TAC_TRIGGERS}, 0,
                      &(tac_clause){&(tac_param){"when", "blocked(0, 0)"}, 1, "<end/>"}),
              "%s", tac_sandbox_mistake(f.sandbox));
    step(&f, 1);
    cr_assert_not(tac_world_ended(world_of(&f)));
    tac_sandbox_paint(f.sandbox, (int32_t[]){0, 0}, 1, true);
    step(&f, 1);
    cr_assert(tac_world_ended(world_of(&f)) && tac_sandbox_export(f.sandbox, NULL));
    close_game(&f);
}

/* Writing every list again as it is must change nothing in how a game plays. */
Test(clauses, the_villages_lists_mean_the_same_when_they_are_written_back)
{
    fixture plain = open_game(load_shipped("village", NULL, NULL), 1);
    fixture edited = open_game(load_shipped("village", NULL, NULL), 1);
    int32_t count = 0;
    for (tac_clause_list list = {TAC_TRIGGERS};
         list.machine == TAC_TRIGGERS || tac_sandbox_machine(edited.sandbox, list.machine);
         list.machine++) {
        for (list.state = 0;
             !list.state || tac_sandbox_state(edited.sandbox, list.machine, list.state, NULL);
             list.state++) {
            if (!tac_sandbox_clause(edited.sandbox, list, 0)) continue;
            cr_assert(tac_sandbox_move_clause(edited.sandbox, list, 0, 0), "%s",
                      tac_sandbox_mistake(edited.sandbox));
            count++;
        }
    }
    step(&plain, 320);
    step(&edited, 320);
    cr_assert(count > 3 && tac_sim_hash(sim_of(&plain)) == tac_sim_hash(sim_of(&edited)));
    cr_assert(tac_sandbox_export(edited.sandbox, NULL));
    close_game(&plain);
    close_game(&edited);
}
