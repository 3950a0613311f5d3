/* Choosing other keys and buttons, and which keys repeat. */
#include "window/harness.h"

static const char game[] =
    "<game name='yard' seat-type='player'><inputs><axis name='turn'/><button name='horn'/></inputs>"
    "<types><type name='player'/><type name='cart'><component class='Position'/></type></types>"
    "<commands><command name='go'><units/><arg name='x' type='fixed'/><arg name='y' type='fixed'/>"
    "</command><command name='rest'><units/></command><command name='wave'><units/></command>"
    "</commands><scenario name='s' min-seats='1'><spawn type='cart' name='cart' owner='1'/>"
    "</scenario><look><button command='rest' key='R'/><button command='wave' key='W'/>"
    "<click command='go'/><bind input='turn' negative='a' positive='d'/><bind input='horn' to='h'/>"
    "</look></game>";

static harness *open_yard(transition_kind kind)
{
    harness *d = harness_open();
    write_file("yard.xml", game);
    d->settings.game = "yard.xml";
    harness_go(d, kind, "yard.xml", "");
    return d;
}

static void open_tab(harness *d, const char *tab)
{
    if (d->view->scene) press(d, KEY_ESCAPE);
    click(d, "Settings");
    click(d, tab);
}

static void close_dialogs(harness *d)
{
    while (d->view->dialog) press(d, KEY_ESCAPE);
}

static void repeat(harness *d, int32_t key, int32_t times)
{
    d->in.repeats = true;
    while (times--) press(d, key);
    d->in.repeats = false;
}

/* Returns the name of the command that a key gives, or "". */
static const char *given_by(harness *d, int32_t key)
{
    d->holds = true;
    press(d, key);
    d->holds = false;
    tac_commands *out = d->view->orders.out;
    const int32_t kind = tac_commands_count(out) ? tac_commands_at(out, 0)->kind : -1;
    tac_commands_clear(out);
    return kind < 0 ? "" : tac_command_name(scene_world(d->view->scene), kind);
}

Test(hotkeys, no_two_of_the_windows_defaults_clash_and_every_chord_is_read_as_it_is_written)
{
    keymap map = {0};
    keymap_open_window(&map);
    EACH_KEY_ROW(row, &map)
    {
        key_row probe = *row;
        probe.defaults.count = 0;
        for (int32_t i = 0; i < row->chords.count; i++) {
            cr_assert_null(key_row_objection(row, row->chords.items[i]), "%s", row->id);
            EACH_KEY_ROW(other, &map)
            {
                cr_assert(other == row ||
                              !key_rows_clash(NULL, &probe, row->chords.items[i], other),
                          "%s and %s", row->id, other->id);
            }
        }
    }
    keymap_close(&map);
    for (int32_t control = 0; control < TAC_CONTROL_COUNT; control++) {
        const chord c = {(tac_control)control, control % 2, control % 3};
        chord_list read = {0};
        cr_assert(!tac_control_name(control) ||
                  (chords_parse(&read, chord_format(c).text) && chords_contain(&read, c)));
    }
    cr_assert(chords_parse(&(chord_list){0}, "1 2 3 4 5 6 7 8"));
    static const char *const wrong[] = {"1 2 3 4 5 6 7 8 9", "ctrl+", "+", "alt+a", "a+b", "ctrl"};
    for (int32_t i = 0; i < TAC_COUNT(wrong); i++)
        cr_assert_not(chords_parse(&(chord_list){0}, wrong[i]), "%s", wrong[i]);
}

Test(hotkeys, a_key_that_is_held_pauses_once_and_repeats_only_in_text_and_stepping)
{
    harness *d = open_yard(TRANSITION_PLAY);
    UNTIL(d, has_control(d, "Start"));
    click(d, "Start");
    UNTIL(d, d->app->session->started);
    press(d, KEY_F2);
    UNTIL(d, session_lobby(d->app->session)->paused_by);
    repeat(d, KEY_F2, 1);
    press(d, KEY_ENTER);
    repeat(d, KEY_ENTER, 1);
    d->in.text = "hellooo";
    give(d, INPUT_TEXT, 0);
    repeat(d, KEY_BACKSPACE, 2);
    cr_assert_str_eq(d->app->chat, "hello");
    press(d, KEY_ENTER);
    /* The server answers in order, so it would have ended the pause before it echoed the line. */
    UNTIL(d, was_said(d, "hello"));
    cr_assert(session_lobby(d->app->session)->paused_by);

    selection_set(&d->view->selection, named(d, "cart"));
    static const int32_t keys[] = {KEY_ESCAPE, KEY_F1, KEY_F3, KEY_TAB, KEY_F9, KEY_F12, KEY_ENTER};
    for (int32_t i = 0; i < TAC_COUNT(keys); i++) repeat(d, keys[i], 1);
    cr_assert(!d->view->dialog && !d->view->inspector.open && !d->view->shows_stats);
    cr_assert(!d->app->sound.volumes.muted && !d->app->wants_picture && !d->app->ui.focus);
    cr_assert_str_eq(given_by(d, 'r'), "rest");
    d->in.repeats = true;
    cr_assert_str_eq(given_by(d, 'r'), "");
    d->in.repeats = false;

    harness_go(d, TRANSITION_SANDBOX, "yard.xml", "");
    press(d, ' ');
    repeat(d, ' ', 1);
    cr_assert(d->app->sandbox->playback.paused);
    repeat(d, '.', 3);
    cr_assert_eq(scene_tick(d->view->scene), 3);
    harness_close(d);
}

Test(hotkeys, the_mouse_buttons_are_swapped_and_a_key_is_changed_for_good)
{
    harness *d = open_yard(TRANSITION_SANDBOX);
    open_tab(d, "Keys and mouse");
    click(d, "Select, or drag a box: Click");
    give(d, INPUT_PRESS, BUTTON_RIGHT);
    give(d, INPUT_RELEASE, BUTTON_RIGHT);
    click(d, "Swap them");
    scroll_and_click(d, "Inspector: F3");
    click_at(d, (point){640, 330}, BUTTON_LEFT);
    cr_assert(strstr(d->app->settings_dialog.rebinding.objection, "left mouse button"));
    press(d, KEY_F9);
    cr_assert_not(d->app->sound.volumes.muted);
    click(d, "Cancel");
    click(d, "Inspector: F3");
    d->in.control = true;
    set_physical(d, TAC_KEY_LEFT_CTRL, 1);
    press(d, 'i');
    d->in.control = false;
    cr_assert(has_control(d, "Inspector: Ctrl+I"));

    harness_restart(d);
    harness_go(d, TRANSITION_SANDBOX, "yard.xml", "");
    click_at(d, place_of(d, named(d, "cart")), BUTTON_RIGHT);
    cr_assert_eq(d->view->selection.ids.count, 1);
    d->holds = true;
    click_at(d, (point){800, 200}, BUTTON_LEFT);
    cr_assert_str_eq(given_by(d, 0), "go");
    press(d, KEY_F3);
    press(d, 'i');
    cr_assert_not(d->view->inspector.open);
    d->in.control = true;
    press(d, 'i');
    d->in.control = false;
    cr_assert(d->view->inspector.open);
    d->in.pointer = box_centre(control(d, "Inspect"));
    wait_for(d, 0);
    cr_assert_str_eq(d->app->ui.tip_title.text, "Inspect (Ctrl+I)");

    press(d, KEY_F1);
    click(d, "Change the keys");
    click(d, "Restore defaults");
    click(d, "Restore");
    harness_restart(d);
    cr_assert_str_eq(hotkey_name(&d->app->ui, HOTKEY_SELECT).text, "Click");
    cr_assert_str_eq(hotkey_name(&d->app->ui, HOTKEY_INSPECT).text, "F3");
    harness_close(d);
}

static int32_t input_after(harness *d, tac_control physical, float value, const char *name)
{
    const tac_world *world = scene_world(d->view->scene);
    const int32_t field = tac_command_input_field(world, tac_command_kind(world, name), 0);
    set_physical(d, physical, value);
    wait_for(d, 0.1);
    const int32_t found = tac_world_get(world, tac_world_seat(world, 1), field);
    set_physical(d, physical, 0);
    wait_for(d, 0.2);
    return found;
}

Test(hotkeys, a_games_buttons_and_inputs_are_rebound_from_the_main_menu)
{
    harness *d = open_yard(TRANSITION_MENU);
    open_tab(d, "The game's keys");
    click(d, "Rest: R");
    press(d, 'w');
    cr_assert(has_control(d, "Keep both"));
    click(d, "Use it here");
    cr_assert(has_control(d, "Rest: W") && !has_control(d, "Wave: W"));
    click(d, "Add to Wave");
    press(d, KEY_F2);
    cr_assert(has_control(d, "Use it here") && !has_control(d, "Keep both"));
    press(d, KEY_ESCAPE);
    click(d, "Add to Wave");
    press(d, 'k');

    click(d, "Horn: H");
    set_physical(d, TAC_PAD_LEFT_X, 1);
    cr_assert(d->app->settings_dialog.rebinding.objection);
    set_physical(d, TAC_PAD_Y, 1);
    click(d, "Add to Turn +");
    set_physical(d, TAC_PAD_RIGHT_Y, 0.2F);
    set_physical(d, TAC_PAD_RIGHT_Y, -1);
    click(d, "Turn -: A");
    click(d, "Remove A");
    close_dialogs(d);

    harness_go(d, TRANSITION_SANDBOX, "yard.xml", "");
    selection_set(&d->view->selection, named(d, "cart"));
    cr_assert_str_eq(given_by(d, 'w'), "rest");
    cr_assert_str_eq(given_by(d, 'k'), "wave");
    cr_assert_str_eq(given_by(d, 'r'), "");
    cr_assert_eq(input_after(d, TAC_PAD_Y, 1, "horn"), 1);
    cr_assert_eq(input_after(d, TAC_KEY_A + 7, 1, "horn"), 0);
    cr_assert_eq(input_after(d, TAC_PAD_RIGHT_Y, -1, "turn"), TAC_ONE);
    cr_assert_eq(input_after(d, TAC_KEY_A + 3, 1, "turn"), TAC_ONE);
    cr_assert_eq(input_after(d, TAC_KEY_A, 1, "turn"), 0);

    /* A change during the match applies at once. */
    open_tab(d, "The game's keys");
    click(d, "Reset Horn");
    close_dialogs(d);
    cr_assert_eq(input_after(d, TAC_KEY_A + 7, 1, "horn"), 1);
    harness_close(d);
}
