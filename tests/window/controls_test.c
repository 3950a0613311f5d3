/* A look's bindings and camera: reading them, and playing by them. */
#include "window/harness.h"

#include "support/game.h"

#define LETTER(c) ((tac_control)(TAC_KEY_A + (c) - 'a'))

/* A ship moves by up to one unit a tick, and counts the presses of `fire`. The look goes last. */
static const char game[] =
    "<game name='ship' tick-rate='20' seat-type='player'><inputs><axis name='move_y'/>"
    "<axis name='move_x'/><pointer name='aim'/><button name='fire'/><button name='jump'/></inputs>"
    "<components><component name='Helm' requires='Position'><field name='shots' type='int'/>"
    "<add field='Position.x' value='seat.Input.move_x'/>"
    "<add field='shots' value='1' when='seat.Input.fire_pressed'/></component></components>"
    "<types><type name='player'/><type name='ship'><component class='Helm'/></type></types>"
    "<scenario name='s' min-seats='1' max-seats='2'><spawn type='ship' owner='1' name='ship'/>"
    "</scenario>%s</game>";

static const char look[] =
    "<look><camera follows='best(s in ship where s.owner = me, 1)' span='40' smoothing='0.2'/>"
    "<bind input='move_x' negative='A left' positive='d' to='pad-left-x'/>"
    "<bind input='move_y' to='pad-left-y'/><bind input='aim' to='mouse pad-right-stick' reach='4'/>"
    "<bind input='fire' to='space mouse-left wheel-up pad-right-trigger'/>"
    "<bind input='jump' to='tab pad-a'/></look>";

static harness *open_ship(transition_kind kind, const char *with_look)
{
    harness *d = harness_open();
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, with_look);
    write_file("ship.xml", tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    d->settings.computers = 1;
    transition *e = app_go(d->app, kind, "ship.xml");
    e->skips_lobby = true;
    wait_for(d, 0);
    UNTIL(d, d->view->scene && d->view->controls.inputs);
    wait_for(d, 0);
    return d;
}

/* Runs one tick of a sandbox. */
static void tick(harness *d)
{
    int32_t before = scene_tick(d->view->scene);
    while (scene_tick(d->view->scene) == before) wait_for(d, 0.01);
}

static int32_t held(const harness *d, const char *name)
{
    return shown_value(d, tac_world_seat(scene_world(d->view->scene), 1),
                       string_of("Input.%s", name).text);
}

static int32_t after(harness *d, tac_control physical, float value, const char *name)
{
    set_physical(d, physical, value);
    tick(d);
    return held(d, name);
}

static int32_t shots(const harness *d) { return shown_value(d, named(d, "ship"), "Helm.shots"); }

Test(controls, keys_hold_an_axis_and_opposite_ones_cancel)
{
    harness *d = open_ship(TRANSITION_SANDBOX, look);
    cr_assert_eq(after(d, LETTER('a'), 1, "move_x"), -TAC_ONE);
    cr_assert_eq(after(d, TAC_KEY_LEFT, 1, "move_x"), -TAC_ONE);
    cr_assert_eq(after(d, LETTER('d'), 1, "move_x"), 0);
    cr_assert_eq(after(d, LETTER('a'), 0, "move_x"), 0);
    cr_assert_eq(after(d, TAC_KEY_LEFT, 0, "move_x"), TAC_ONE);
    cr_assert_eq(after(d, LETTER('d'), 0, "move_x"), 0);

    set_physical(d, LETTER('d'), 1);
    cr_assert_eq(after(d, LETTER('d'), 0, "move_x"), TAC_ONE, "a tap lasts for one tick");
    tick(d);
    cr_assert_eq(held(d, "move_x"), 0);
    harness_close(d);
}

Test(controls, a_tap_or_a_turn_of_the_wheel_is_one_press_and_a_repeat_is_none)
{
    harness *d = open_ship(TRANSITION_SANDBOX, look);
    float zoom = d->view->scene->camera.zoom;
    set_physical(d, TAC_KEY_SPACE, 1);
    cr_assert(after(d, TAC_KEY_SPACE, 0, "fire") && shots(d) == 1);
    cr_assert(!d->app->sandbox->playback.paused, "the binding wins over the sandbox's key");
    d->in.pointer = (point){900, 200};
    cr_assert(after(d, TAC_WHEEL_UP, 1, "fire") && shots(d) == 2);
    cr_assert_eq(d->view->scene->camera.zoom, zoom);
    d->in.repeats = true;
    cr_assert(!after(d, TAC_KEY_SPACE, 1, "fire") && shots(d) == 2);
    d->in.repeats = false;

    cr_assert(after(d, TAC_MOUSE_LEFT, 1, "fire") && !d->view->boxing);
    set_physical(d, TAC_KEY_SPACE, 1);
    cr_assert(after(d, TAC_MOUSE_LEFT, 0, "fire") && shots(d) == 3, "the key still holds it");
    cr_assert(!after(d, TAC_KEY_SPACE, 0, "fire"));
    d->in.pointer = box_centre(control(d, "Inspect"));
    cr_assert(!after(d, TAC_MOUSE_LEFT, 1, "fire"), "a panel keeps its clicks");
    harness_close(d);
}

Test(controls, losing_the_focus_a_dialog_and_unplugging_release_what_is_held)
{
    harness *d = open_ship(TRANSITION_SANDBOX, look);
    set_physical(d, LETTER('d'), 1);
    cr_assert(after(d, TAC_KEY_SPACE, 1, "fire"));
    give(d, INPUT_FOCUS_LOST, 0);
    tick(d);
    cr_assert(!held(d, "fire") && !held(d, "move_x"));

    cr_assert(after(d, LETTER('d'), 1, "move_x"));
    press(d, KEY_ESCAPE);
    cr_assert(!after(d, TAC_KEY_SPACE, 1, "fire") && !held(d, "move_x"));
    press(d, KEY_ESCAPE);

    set_physical(d, TAC_KEY_SPACE, 1);
    set_physical(d, TAC_PAD_LEFT_Y, 1);
    cr_assert(after(d, TAC_PAD_A, 1, "jump") && held(d, "move_y"));
    give(d, INPUT_PAD_LOST, 0);
    tick(d);
    cr_assert(!held(d, "jump") && !held(d, "move_y") && held(d, "fire"));

    click(d, "Owner +");
    tick(d);
    cr_assert(!held(d, "fire"), "a seat that is no longer played lets go");
    harness_close(d);
}

Test(controls, a_stick_has_a_round_dead_zone_and_moves_in_steps)
{
    harness *d = open_ship(TRANSITION_SANDBOX, look);
    cr_assert_eq(after(d, TAC_PAD_LEFT_X, 0.19F, "move_x"), 0);
    /* (0.19, 0.5) has the length 0.535, so it pushes by 0.447: 2.5 and 6.7 sixteenths. */
    cr_assert_eq(after(d, TAC_PAD_LEFT_Y, 0.5F, "move_y"), 7 * TAC_ONE / 16);
    cr_assert_eq(held(d, "move_x"), 3 * TAC_ONE / 16);
    for (int32_t i = 0; i < 6; i++)
        cr_assert_eq(after(d, TAC_PAD_LEFT_X, i % 2 ? 0.18F : 0.2F, "move_x"), 3 * TAC_ONE / 16);
    set_physical(d, TAC_PAD_LEFT_Y, 0);
    cr_assert_eq(after(d, TAC_PAD_LEFT_X, -0.97F, "move_x"), -TAC_ONE);
    cr_assert(!after(d, TAC_PAD_RIGHT_TRIGGER, 0.2F, "fire"));
    cr_assert(after(d, TAC_PAD_RIGHT_TRIGGER, 0.6F, "fire"));
    harness_close(d);
}

Test(controls, the_camera_follows_and_the_pointer_keeps_up_with_it)
{
    harness *d = open_ship(TRANSITION_SANDBOX, look);
    const camera *view = &d->view->scene->camera;
    cr_assert_eq(view->zoom, 32, "40 units fill 1280 pixels");
    d->in.pointer = point_add(box_centre(view->port), (point){64, -96});
    wait_for(d, 0);
    tick(d);
    cr_assert(held(d, "aim_x") == 2 * TAC_ONE && held(d, "aim_y") == -3 * TAC_ONE);

    set_physical(d, LETTER('d'), 1);
    for (int32_t i = 0; i < 30; i++) tick(d);
    float trail = (place_of(d, named(d, "ship")).x - box_centre(view->port).x) / 32;
    cr_assert_float_eq(trail, 4, 0.3, "it trails by 0.2 s at 20 units a second, not %g",
                       (double)trail);
    set_physical(d, LETTER('d'), 0);
    wait_for(d, 3);
    cr_assert_eq(shown_value(d, named(d, "ship"), "Position.x"), 30 * TAC_ONE);
    cr_assert_eq(held(d, "aim_x"), 32 * TAC_ONE);

    cr_assert_eq(after(d, TAC_PAD_RIGHT_Y, 1, "aim_y"), 4 * TAC_ONE);
    cr_assert_eq(after(d, TAC_PAD_RIGHT_Y, -0.3F, "aim_y"), 4 * TAC_ONE,
                 "the aim outlasts the push");
    cr_assert_eq(held(d, "aim_x"), 30 * TAC_ONE);
    d->in.pointer.y += 32;
    wait_for(d, 0);
    tick(d);
    cr_assert_eq(held(d, "aim_y"), -2 * TAC_ONE);
    harness_close(d);
}

static const char *french_key_name(tac_control key) { return key == LETTER('a') ? "Q" : ""; }

Test(controls, a_game_with_no_look_gets_default_bindings_under_their_local_names)
{
    harness *d = open_ship(TRANSITION_SANDBOX, "");
    const scene *s = d->view->scene;
    static const struct {
        const char *input, *names;
        float sign;
    } rows[] = {{"move_x", "Q, Left, Pad left", -1},
                {"move_y", "S, Down, Pad down, Pad left Y", 1},
                {"aim", "Mouse, Pad right stick", 1},
                {"fire", "Click, Pad right trigger", 1},
                {"jump", "Space, Pad A", 1}};
    d->app->ui.key_name = french_key_name;
    for (int32_t i = 0; i < TAC_COUNT(rows); i++) {
        int32_t kind = tac_command_kind(scene_world(s), rows[i].input);
        short_string names = {0};
        EACH_KEY_ROW(row, &d->view->keys)
        {
            if (row->input == kind && row->sign == rows[i].sign)
                names = key_row_names(&d->app->ui, row);
        }
        cr_assert_str_eq(names.text, rows[i].names);
    }
    cr_assert(!s->look->has_panels);
    cr_assert_eq(after(d, LETTER('w'), 1, "move_y"), -TAC_ONE);
    harness_close(d);
}

Test(controls, a_live_match_has_a_clean_view_and_the_chat_takes_the_keys)
{
    harness *d = open_ship(TRANSITION_PLAY, look);
    cr_assert(!has_control(d, "Minimap") && has_control(d, "Menu"));
    set_physical(d, TAC_KEY_TAB, 1);
    UNTIL(d, held(d, "jump"));
    cr_assert(!d->view->shows_stats);
    click_at(d, place_of(d, named(d, "ship")), BUTTON_LEFT);
    cr_assert_eq(d->view->selection.ids.count, 0);
    press(d, KEY_ENTER);
    UNTIL(d, !held(d, "jump"));
    set_physical(d, TAC_KEY_SPACE, 1);
    type_line(d, "hello");
    UNTIL(d, was_said(d, "hello"));
    set_physical(d, LETTER('d'), 1);
    UNTIL(d, held(d, "move_x"));
    cr_assert_eq(shots(d), 0);
    harness_close(d);
}

static void collect(void *context, const tac_diagnostic *d)
{
    tac_buffer_print(context, "%s: %s\n", d->is_warning ? "warning" : "error", d->message);
}

Test(controls, check_explains_a_bad_binding_and_warns_of_a_clash)
{
    static const char *const cases[][2] = {
        {"><bind input='fier' to='a'/>", "error: there is no input 'fier'; did you mean 'fire'?"},
        {"><bind input='fire' to='a spcae'/>", "control 'spcae'; did you mean 'space'?"},
        {"><bind input='fire'/>", "error: <bind> needs 'to', 'negative' or 'positive'"},
        {"><bind input='fire' negative='a'/>", "'negative' is for an axis, and 'fire' is a button"},
        {"><bind input='fire' to='Escape'/>", "error: 'Escape' cannot set 'fire': it always opens"},
        {"><bind input='fire' to='mouse'/>", "only a pointer takes"},
        {"><bind input='fire' to='pad-left-x'/>", "only an axis takes"},
        {"><bind input='aim' to='a'/>", "a pointer takes mouse"},
        {"><bind input='move_x' to='a'/>", "list it under 'negative' or 'positive'"},
        {"><camera follows='3'/>", "error: 'follows' must give an entity"},
        {"><bind input='fire' to='enter'/>", "warning: the window uses 'enter' for chat"},
        {"panels='true'><bind input='fire' to='mouse-left'/>", "'mouse-left' for selecting"},
        {"><bind input='fire' to='mouse-left space 1 up'/>", ""},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_buffer said = {0};
        tac_buffer_print(&xml, game, string_of("<look %s</look>", cases[i][0]).text);
        tac_content_destroy(try_xml(tac_buffer_text(&xml),
                                    (tac_content_desc){.report = collect, .report_context = &said},
                                    NULL));
        cr_assert(*cases[i][1] ? strstr(tac_buffer_text(&said), cases[i][1]) != NULL : !said.size,
                  "%s gave %s", cases[i][0], tac_buffer_text(&said));
        tac_buffer_free(&xml);
        tac_buffer_free(&said);
    }
}
