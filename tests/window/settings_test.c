/* The settings file and the Settings dialog, apart from choosing keys. */
#include "window/harness.h"

#include "platform/files.h"
#include "platform/paths.h"

#define FOLDER "tactus/settings/"
#define SETTINGS FOLDER "settings.json"

static short_string text_of(const char *path)
{
    tac_buffer bytes = {0};
    cr_assert(tac_file_read(path, 1 << 20, &bytes, NULL), "%s", path);
    short_string text = string_of("%s", tac_buffer_text(&bytes));
    tac_buffer_free(&bytes);
    return text;
}

static void expect_file(const char *json)
{
    json_t *expected = json_loads(json, 0, NULL);
    json_t *found = json_loads(text_of(SETTINGS).text, 0, NULL);
    cr_assert(json_equal(expected, found), "%s", text_of(SETTINGS).text);
    json_decref(expected);
    json_decref(found);
}

static harness *open_with(const char *text)
{
    harness *d = harness_open();
    cr_assert(tac_folder_make(FOLDER, NULL));
    write_file(SETTINGS, text);
    harness_restart(d);
    return d;
}

static void expect_problem(harness *d, const char *words)
{
    cr_assert(d->app->error_title && strstr(d->app->error.message, words), "%s",
              d->app->error.message);
    click(d, "OK");
}

Test(settings, the_name_and_each_setting_apply_at_once_and_come_back_in_the_next_run)
{
    harness *d = harness_open();
    wait_for(d, 0);
    click(d, "Your name");
    type_line(d, "Zo\u00eb \"Z\"");
    click(d, "Settings");
    cr_assert_not(has_control(d, "Quit"));
    click(d, "Music");
    cr_assert_float_eq(d->app->sound.volumes.music, 0.5, 1e-6);
    box speed = control(d, "Scrolling speed");
    drag(d, box_centre(speed), (point){2000, 0});
    click(d, "Scroll at the edges");
    click(d, "Size of the interface -");
    press(d, KEY_F11);
    harness_restart(d);
    expect_file(
        "{\"format\": 1, \"name\": \"Zo\u00eb \\\"Z\\\"\", \"music_volume\": 50, \"scale\": 90,"
        "\"scroll_speed\": 300, \"edge_scrolling\": false, \"full_screen\": true}");
    cr_assert_str_eq(d->settings.name, "Zo\u00eb \"Z\"");
    cr_assert(d->app->sound.volumes.music == 0.5F && d->app->sound.volumes.effects == 1);
    cr_assert_float_eq(preferences_scale(&d->app->preferences, 2560, 1440), 0.9, 1e-6);
    cr_assert_float_eq(preferences_scale(&d->app->preferences, 533, 600), 0.5, 1e-6);

    click(d, "Settings");
    click(d, "Restore defaults");
    click(d, "Restore");
    harness_restart(d);
    const int32_t usual[PREFERENCE_COUNT] = {100, 100, 100, 0, 0, 100, 1};
    cr_assert_arr_eq(d->app->preferences.values, usual, sizeof usual);
    cr_assert_float_eq(preferences_scale(&d->app->preferences, 800, 600), 0.75, 1e-3);
    cr_assert_str_eq(d->settings.name, "Zo\u00eb \"Z\"");
    harness_close(d);
}

Test(settings, the_view_scrolls_as_fast_as_asked_and_stops_at_the_edge_of_the_map)
{
    harness *d = open_with("{\"scroll_speed\": 50, \"edge_scrolling\": false}");
    harness_go(d, TRANSITION_SANDBOX, "skirmish", "");
    d->app->sandbox->playback.paused = true;
    scene *s = d->view->scene;
    s->camera.centre = box_centre(s->extent);
    s->camera.zoom = 30;
    d->in.hovering = true;
    d->in.pointer = (point){0, 300};
    wait_for(d, 0.1);
    cr_assert_float_eq(s->camera.centre.x, s->extent.w / 2, 0.01);
    set_physical(d, TAC_KEY_LEFT, 1);
    wait_for(d, 0.2);
    set_physical(d, TAC_KEY_LEFT, 0);
    wait_for(d, 0.1);
    cr_assert_float_eq(s->camera.centre.x, s->extent.w / 2 - 450 * 0.2 / 30, 0.01);

    s->camera.centre = (point){-50, -50};
    wait_for(d, 0);
    const point corner = to_screen(&s->camera, (point){0, 0});
    cr_assert_float_eq(corner.x - s->camera.port.x, 24, 0.1);
    cr_assert_float_eq(corner.y - s->camera.port.y, 24, 0.1);
    harness_close(d);
}

Test(settings, a_damaged_file_is_set_aside_with_a_message_and_never_over_an_earlier_one)
{
    static const char *const cases[][3] = {
        {"{\n\"volume\": 3,\n}", FOLDER "damaged.json", "line 3"},
        {"", FOLDER "damaged-2.json", "it is empty"},
        {"[1]", FOLDER "damaged-3.json", "'{'"},
        {"{\"volume\": 1, \"volume\": 2}", FOLDER "damaged-4.json", "duplicate"},
        {"{\"name\": \"\xe9\"}", FOLDER "damaged-5.json", "UTF-8"}};
    harness *d = open_with("{}");
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        write_file(SETTINGS, cases[i][0]);
        harness_restart(d);
        cr_assert(strstr(d->app->error.message, cases[i][1]), "%s", d->app->error.message);
        expect_problem(d, cases[i][2]);
        cr_assert_eq(d->app->preferences.values[PREFERENCE_VOLUME], 100);
    }
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        cr_assert_str_eq(text_of(cases[i][1]).text, cases[i][0]);

    /* One that is damaged while the window is open is replaced by what the window has. */
    app_store_name(d->app, "Ada");
    wait_for(d, 0.5);
    write_file(SETTINGS, "{oops");
    press(d, KEY_F11);
    wait_for(d, 0.5);
    expect_problem(d, "damaged-6.json");
    cr_assert_str_eq(text_of(FOLDER "damaged-6.json").text, "{oops");
    expect_file("{\"format\": 1, \"name\": \"Ada\", \"full_screen\": true}");
    harness_close(d);
}

Test(settings, a_file_that_is_too_large_to_read_is_left_alone)
{
    char *text = tac_allocate(MAX_SETTINGS_BYTES + 2, 1);
    memset(text, ' ', MAX_SETTINGS_BYTES);
    memcpy(text, "{\"volume\": 5}", strlen("{\"volume\": 5}") + 1);
    text[strlen(text)] = ' ';
    harness *d = open_with(text);
    cr_assert(!d->app->error_title && d->app->preferences.values[PREFERENCE_VOLUME] == 5);
    text[MAX_SETTINGS_BYTES] = ' ';
    write_file(SETTINGS, text);
    harness_restart(d);
    expect_problem(d, "cannot be read");
    const int64_t written_ns = tac_file_time_ns(SETTINGS);
    app_store_name(d->app, "Ada");
    wait_for(d, 0.5);
    expect_problem(d, "no change is stored");
    cr_assert_eq(tac_file_time_ns(SETTINGS), written_ns);
    free(text);
    harness_close(d);
}

Test(settings, a_wrong_value_is_named_and_spoils_no_other)
{
    static const char *const cases[][2] = {
        {"\"volume\": 101", "from 0 to 100"},        {"\"volume\": \"50\"", "no quotes"},
        {"\"volume\": 0.5", "whole number"},         {"\"full_screen\": 1", "true or false"},
        {"\"name\": \"a\\nb\"", "one line"},         {"\"keys\": []", "an object"},
        {"\"keys\": {\"pause\": \"f55\"}", "pause"}, {"\"keys\": {\"keys\": \"escape\"}", "Esc"}};
    harness *d = open_with("\xef\xbb\xbf{\"volme\": 1, \"keys\": {\"pause\": \"Ctrl + P\"}}\r\n");
    cr_assert(!d->app->error_title && strstr(d->app->preferences.remark.text, "mean 'volume'"));
    cr_assert_str_eq(hotkey_name(&d->app->ui, HOTKEY_PAUSE).text, "Ctrl+P");
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        const short_string text = string_of("{%s, \"music_volume\": 7}", cases[i][0]);
        write_file(SETTINGS, text.text);
        harness_restart(d);
        expect_problem(d, cases[i][1]);
        cr_assert_eq(d->app->preferences.values[PREFERENCE_MUSIC_VOLUME], 7);
        cr_assert_eq(d->app->preferences.values[PREFERENCE_VOLUME], 100);
        cr_assert_str_eq(hotkey_name(&d->app->ui, HOTKEY_PAUSE).text, "F2");
        cr_assert_str_eq(text_of(SETTINGS).text, text.text);
    }
    harness_close(d);
}

Test(settings, a_later_release_loses_nothing)
{
    harness *d = open_with("{\"format\": 7, \"volume\": {\"left\": 3}, \"music_volume\": 20,"
                           "\"keys\": [1], \"theme\": [\"dark\", 0.25]}");
    cr_assert(!d->app->error_title && d->app->preferences.values[PREFERENCE_MUSIC_VOLUME] == 20);
    app_store_name(d->app, "Ada");
    preferences_set_keys(&d->app->preferences, &d->app->keys, d->app->keys.rows.items,
                         (chord_list){0});
    harness_restart(d);
    expect_file("{\"format\": 7, \"volume\": {\"left\": 3}, \"music_volume\": 20, \"keys\": [1],"
                "\"theme\": [\"dark\", 0.25], \"name\": \"Ada\"}");
    harness_close(d);
}

Test(settings, two_windows_keep_each_others_changes_and_neither_stores_its_command_line)
{
    harness *d = open_with("{\"name\": \"Ada\", \"volume\": 10}");
    settings given = {.name = "Bob"};
    app *other = app_create(&d->canvas, &given);
    cr_assert_str_eq(given.name, "Bob");
    other->preferences.values[PREFERENCE_VOLUME] = 0;
    preferences_set(&other->preferences, PREFERENCE_MUSIC_VOLUME, 30);

    /* The first window finds the file reserved, as it is while another stores its changes. */
    tac_draft *reservation = tac_draft_create(SETTINGS, true, NULL);
    press(d, KEY_F11);
    wait_for(d, 0.5);
    cr_assert_not(d->app->error_title);
    tac_draft_discard(reservation);
    app_destroy(other);
    wait_for(d, 0.5);
    expect_file("{\"name\": \"Ada\", \"volume\": 10, \"music_volume\": 30, \"full_screen\": true}");
    harness_close(d);
}

static short_string stored_keys(harness *d, const char *id)
{
    EACH_KEY_ROW(row, d->view->scene ? &d->view->keys : &d->app->keys)
    {
        if (!strcmp(row->id, id)) return key_row_names(&d->app->ui, row);
    }
    return string_of("no such row");
}

Test(settings, the_frozen_file_of_format_1_is_read_whole)
{
    tac_buffer path = {0};
    tac_buffer frozen = {0};
    tac_buffer_print(&path, "%s/tests/compat/formats/settings-1.json", getenv("TACTUS_SOURCE"));
    cr_assert(tac_file_read(tac_buffer_text(&path), 1 << 20, &frozen, NULL));
    harness *d = open_with(tac_buffer_text(&frozen));
    const int32_t values[PREFERENCE_COUNT] = {80, 65, 0, 125, 1, 150, 0};
    cr_assert_arr_eq(d->app->preferences.values, values, sizeof values);
    cr_assert_str_eq(d->settings.name, "Zo\u00eb");
    static const char *const keys[][3] = {
        {"", "select", "Right-click"},       {"", "order", "Click"},
        {"", "pause", "F5, Ctrl+Shift+P"},   {"", "picture", ""},
        {"skirmish", "button stop", "Z"},    {"", "button build house", "J"},
        {"", "shortcut Army", "Mouse back"}, {"arena", "input move_x -", "J, Pad left"},
        {"", "input fire", "Space"}};
    for (int32_t i = 0; i < TAC_COUNT(keys); i++) {
        if (*keys[i][0]) harness_go(d, TRANSITION_SANDBOX, keys[i][0], "");
        cr_assert_str_eq(stored_keys(d, keys[i][1]).text, keys[i][2]);
    }
    cr_assert(!d->app->error_title && !*d->app->preferences.remark.text);
    tac_buffer_free(&path);
    tac_buffer_free(&frozen);
    harness_close(d);
}
