/* What a look's formulas give, and what the window does with its ranges, grounds and defeats. */
#include "window/harness.h"

#include "support/game.h"

/* With places for more of the scenario, and for a detail's text. */
static const char game[] =
    "<game name='fort' seat-type='player'><param name='lives' default='3'/>"
    "<param name='share' default='$lives * 0.5'/><param name='motto' type='text' default='x'/>"
    "<components><component name='Gun' requires='Area'><field name='target' type='entity'/>"
    "<field name='range' type='fixed' shared='true'/></component></components>"
    "<types><type name='player'><component class='Team'><number value='1'/></component></type>"
    "<type name='gun'><component class='Gun'/></type>"
    "<type name='mortar' extends='gun'><component class='Gun'><range value='3'/></component></type>"
    "<type name='flag'><component class='Position'/></type></types>"
    "<commands><command name='build'><arg name='kind' type='type'/><arg name='x' type='fixed'/>"
    "<arg name='y' type='fixed'/></command></commands>"
    "<scenario name='s' min-seats='2'>%s"
    "<spawn type='mortar' name='bess' owner='1'><component class='Gun'><target value='@flag'/>"
    "</component><component class='Position'><x value='0.5'/><y value='0.5'/></component></spawn>"
    "<spawn type='flag' name='flag'><component class='Position'><x value='0.5'/><y value='1.5'/>"
    "</component></spawn></scenario>"
    "<look defeated='$lives = 0'><draw type='gun' size='0' faces='Gun.target' range='Gun.range'>"
    "<circle r='1'/><detail text='%s'/></draw>"
    "<button command='build' key='M' ground='blocked'><kind "
    "value='mortar'/></button></look></game>";

static harness *open_fort(const char *effects, const char *detail, const char *param)
{
    harness *d = harness_open();
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, string_of("<map file='fort.map'/>%s", effects).text, detail);
    write_file("fort.xml", tac_buffer_text(&xml));
    write_file("fort.map", "type octile\nheight 2\nwidth 4\nmap\n..@@\n..@@\n");
    tac_buffer_free(&xml);
    d->settings.game = "fort.xml";
    TAC_APPEND(d->settings.match.params, param);
    harness_go(d, TRANSITION_SANDBOX, "fort.xml", "");
    wait_for(d, 0.1);
    d->app->sandbox->playback.paused = d->holds = true;
    return d;
}

Test(look, formulas_read_parameters_functions_and_the_type_that_inherits_them)
{
    harness *d =
        open_fort("",
                  "{$lives} {$share} {it} {it.Gun.range} {min(4, 2, 3)} {max(1, 5)} {abs(-2)} "
                  "{floor(-1.5)} {ceil(-0.5)} {round(2.5)} {if(Gun.range > 5, gun, flag)}",
                  "lives=7");
    const scene *s = d->view->scene;
    const actor *bess = scene_actor(s, named(d, "bess"));
    short_string text = scene_phrase(s, drawing_of(s, bess->type)->details[0].part, bess->id);
    cr_assert_str_eq(text.text, "7 3.5 Mortar 3 2 5 2 -2 0 3 Flag");
    harness_close(d);
}

Test(look, mistakes_in_formulas_name_their_cause)
{
    static const char *const cases[][2] = {
        {"{$live}", "did you mean 'lives'"},
        {"{$motto}", "only numbers and truth values"},
        {"{sqtr(2)}", "there is no function 'sqtr'; did you mean 'sqrt'?"},
        {"{if(true, 1)}", "expected ','"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_error error = {0};
        tac_buffer_print(&xml, game, "", cases[i][0]);
        cr_assert_null(try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error));
        cr_assert(strstr(error.message, cases[i][1]), "%s", error.message);
        tac_buffer_free(&xml);
    }
}

Test(look, a_thing_that_never_moves_turns_to_what_it_faces)
{
    harness *d = open_fort("", "", "lives=3");
    cr_assert_gt(scene_actor(d->view->scene, named(d, "bess"))->facing.y, 0.99);
    harness_close(d);
}

Test(look, a_button_says_what_ground_its_type_stands_on)
{
    harness *d = open_fort("", "", "lives=3");
    const scene *s = d->view->scene;
    const look_action *build = &s->look->buttons[0];
    point open = {1.5F, 0.5F};
    point wall = {2.5F, 0.5F};
    cr_assert(placement_is_clear(s, build->type, build->ground, wall));
    cr_assert_not(placement_is_clear(s, build->type, build->ground, open));
    cr_assert_not(placement_is_clear(s, build->type, build->ground, (point){4.5F, 0.5F}));
    cr_assert(placement_is_clear(s, build->type, TAC_ON_ANY, wall) &&
              placement_is_clear(s, build->type, TAC_ON_ANY, open));
    harness_close(d);
}

static bool is_lit(harness *d, point place)
{
    return pixel_at(d, to_screen(&d->view->scene->camera, place)).r > 80;
}

Test(look, a_range_is_shown_round_what_is_selected_or_being_placed)
{
    harness *d = open_fort("", "", "lives=3");
    scene *s = d->view->scene;
    d->view->selection.seat = 1;
    s->camera.zoom = 60;
    press(d, 0);
    point above_bess = {0.5F, -2.5F};
    point above_new = {3.5F, -2.5F};
    cr_assert(!is_lit(d, above_bess) && !is_lit(d, above_new));
    click_at(d, place_of(d, named(d, "bess")), BUTTON_LEFT);
    press(d, 0);
    cr_assert(is_lit(d, above_bess) && !is_lit(d, above_new));
    d->in.pointer = to_screen(&s->camera, (point){3.4F, 0.6F});
    press(d, 'm');
    press(d, 0);
    cr_assert(is_lit(d, above_new));
    harness_close(d);
}

Test(look, buttons_come_and_go_without_moving_the_others_under_the_pointer)
{
    harness *d = harness_open();
    write_file("shop.xml", "<game name='shop'><commands><command name='buy'/></commands>"
                           "<scenario name='s' min-seats='1'/><look>"
                           "<button command='buy' label='Steady'/>"
                           "<button command='buy' label='Early' when='10 > tick'/>"
                           "<button command='buy' label='Late' when='tick >= 5'/></look></game>");
    harness_go(d, TRANSITION_SANDBOX, "shop.xml", "");
    wait_for(d, 0);
    point steady = box_centre(control(d, "Steady"));
    point early = box_centre(control(d, "Early"));
    d->in.pointer = early;
    while (scene_tick(d->view->scene) < 12) {
        wait_for(d, 0.05);
        cr_assert(box_contains(control(d, "Steady"), steady));
    }
    cr_assert(!has_control(d, "Early") && !box_contains(control(d, "Late"), early));
    d->in.pointer = (point){600, 300};
    wait_for(d, 0);
    cr_assert(box_contains(control(d, "Late"), early));
    harness_close(d);
}

Test(look, seats_win_and_lose_together)
{
    static const char *const cases[][3] = {
        {"<trigger at='1'><end winner='1'/></trigger>", "lives=3", "Victory"},
        {"<trigger at='1'><end/></trigger>", "lives=0", "Defeat"},
        {"<trigger at='1'><end/></trigger>", "lives=3", "The match is over"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        harness *d = open_fort(cases[i][0], "", cases[i][1]);
        const scene *s = d->view->scene;
        tac_sim *sim = tac_match_sim(tac_sandbox_match(d->app->sandbox->engine));
        short_string outcome =
            outcome_of(s, 2, tac_content_is_defeated(tac_sim_content(sim), scene_world(s), 2));
        cr_assert_str_eq(outcome.text, cases[i][2]);
        harness_close(d);
    }
}
