/* Selecting and giving orders, by mouse and key, in a small skirmish. */
#include "window/harness.h"

static void write_camp(void)
{
    static const struct {
        const char *type, *name;
        int owner;
        double x, y;
    } things[] = {{"town_centre", "hall", 1, 50.5, 50.5}, {"worker", "ann", 1, 56, 50},
                  {"worker", "bob", 1, 58, 50},           {"spearman", "pike", 1, 57, 53},
                  {"worker", "far", 1, 20, 56},           {"worker", "foe", 2, 64, 52},
                  {"town_centre", "keep", 2, 80.5, 56.5}, {"mine", "pit", 0, 57.5, 44.5}};
    tac_buffer xml = {0};
    tac_buffer_print(
        &xml, "<scenario name='camp' min-seats='2'><map generate='ridges' size='112' cover='0'/>");
    for (int32_t i = 0; i < TAC_COUNT(things); i++)
        tac_buffer_print(&xml,
                         "<spawn type='%s' name='%s' owner='%d'><component class='Position'><x "
                         "value='%g'/><y value='%g'/></component></spawn>",
                         things[i].type, things[i].name, things[i].owner, things[i].x, things[i].y);
    tac_buffer_print(&xml, "</scenario>");
    write_file("camp.xml", tac_buffer_text(&xml));
    tac_buffer_free(&xml);
}

static harness *open_camp(void)
{
    harness *d = harness_open();
    write_camp();
    d->settings.game = "skirmish";
    d->settings.match.scenario = "camp";
    TAC_APPEND(d->settings.match.extensions.add_ons, "camp.xml");
    harness_go(d, TRANSITION_SANDBOX, "skirmish", "");
    wait_for(d, 0.05);
    d->app->sandbox->playback.paused = d->holds = true;
    d->view->selection.seat = 1;
    d->view->scene->camera.centre = (point){56, 51};
    d->view->scene->camera.zoom = 25;
    d->view->scene->fraction = 1;
    press(d, 0);
    return d;
}

/* The names are in the order of their ids. */
static void expect_units(const harness *d, const tac_entity *ids, int32_t count, const char *names)
{
    short_string found = {""};
    for (int32_t i = 0; i < count; i++)
        found = string_of("%s%s%s", found.text, i ? " " : "",
                          tac_world_name_of(scene_world(d->view->scene), ids[i]));
    cr_assert_str_eq(found.text, names);
}

static void expect_selected(const harness *d, const char *names)
{
    expect_units(d, d->view->selection.ids.items, d->view->selection.ids.count, names);
}

static const tac_command *expect_command(const harness *d, int32_t place, const char *name,
                                         const char *units)
{
    cr_assert_gt(tac_commands_count(d->view->orders.out), place);
    const tac_command *command = tac_commands_at(d->view->orders.out, place);
    cr_assert_str_eq(tac_command_name(scene_world(d->view->scene), command->kind), name);
    expect_units(d, command->units, command->unit_count, units);
    return command;
}

static point at(const harness *d, float x, float y)
{
    return to_screen(&d->view->scene->camera, (point){x, y});
}
static void click_on(harness *d, const char *name, int32_t button)
{
    click_at(d, place_of(d, named(d, name)), button);
}

Test(input, a_box_takes_ones_own_units_before_buildings_and_others)
{
    harness *d = open_camp();
    drag(d, at(d, 46, 42), at(d, 66, 55));
    expect_selected(d, "ann bob pike");
    drag(d, at(d, 46, 42), at(d, 54, 55));
    expect_selected(d, "hall");
    drag(d, at(d, 62, 49), at(d, 66, 55));
    expect_selected(d, "foe");
    click_at(d, at(d, 62, 46), BUTTON_LEFT);
    expect_selected(d, "");
    harness_close(d);
}

Test(input, shift_switches_one_and_a_double_click_takes_its_kind_in_view)
{
    harness *d = open_camp();
    click_on(d, "pike", BUTTON_LEFT);
    d->in.shift = true;
    click_on(d, "ann", BUTTON_LEFT);
    expect_selected(d, "ann pike");
    click_on(d, "pike", BUTTON_LEFT);
    expect_selected(d, "ann");
    d->in = (input){.clicks = 2};
    click_on(d, "bob", BUTTON_LEFT);
    expect_selected(d, "ann bob");
    harness_close(d);
}

Test(input, a_group_is_recalled_and_a_second_press_goes_there)
{
    harness *d = open_camp();
    selection_set(&d->view->selection, named(d, "far"));
    d->in.control = true;
    press(d, '4');
    d->in.control = false;
    click_on(d, "pike", BUTTON_LEFT);
    press(d, '4');
    expect_selected(d, "far");
    cr_assert_float_eq(d->view->scene->camera.centre.x, 56, 0.01);
    d->view->scene->camera.zoom = 50; /* so that the map's edge does not stop the view */
    press(d, '4');
    cr_assert_float_eq(d->view->scene->camera.centre.x, 20, 0.01);
    harness_close(d);
}

Test(input, a_drag_gives_both_ends_of_a_line_and_selects_nothing)
{
    harness *d = open_camp();
    click_on(d, "ann", BUTTON_LEFT);
    click(d, "Wall");
    drag(d, at(d, 61.2F, 44.9F), at(d, 66.7F, 47.1F));
    const tac_command *command = expect_command(d, 0, "build-line", "ann");
    static const float ends[] = {61.5F, 44.5F, 66.5F, 47.5F};
    for (int32_t i = 0; i < TAC_COUNT(ends); i++)
        cr_assert_eq(command->arguments[1 + i], to_fixed(ends[i]));
    cr_assert(tac_commands_count(d->view->orders.out) == 1 && !d->view->orders.armed);
    expect_selected(d, "ann");
    harness_close(d);
}

Test(input, a_shortcut_goes_round_the_idle_workers)
{
    harness *d = open_camp();
    static const char *const turns[] = {"ann", "bob", "far", "ann"};
    for (int32_t i = 0; i < TAC_COUNT(turns); i++) {
        cr_assert(
            shortcut_use(&d->view->selection, d->view->scene, d->view->scene->look->shortcuts));
        expect_selected(d, turns[i]);
    }
    harness_close(d);
}

Test(input, a_right_click_gives_each_unit_its_obvious_order_and_is_shown_at_once)
{
    harness *d = open_camp();
    drag(d, at(d, 54, 48), at(d, 60, 55));
    click_on(d, "pit", BUTTON_RIGHT);
    cr_assert_eq(expect_command(d, 0, "gather", "ann bob")->arguments[0], named(d, "pit"));
    expect_command(d, 1, "move", "pike");
    click_on(d, "foe", BUTTON_RIGHT);
    cr_assert_eq(expect_command(d, 2, "attack", "ann bob pike")->arguments[1], 0);
    d->in.shift = true;
    rgba ground = pixel_at(d, at(d, 61, 47));
    click_at(d, at(d, 61, 47), BUTTON_RIGHT);
    const tac_command *move = expect_command(d, 3, "move", "ann bob pike");
    cr_assert(abs(move->arguments[0] - 61 * TAC_ONE) < 64 &&
              abs(move->arguments[1] - 47 * TAC_ONE) < 64 && move->arguments[2]);
    cr_assert(pixel_at(d, at(d, 61, 47)).g == GOOD.g && ground.g != GOOD.g);
    cr_assert_eq(tac_commands_count(d->view->orders.out), 4);
    harness_close(d);
}

Test(input, the_card_holds_what_the_selection_can_do)
{
    harness *d = open_camp();
    click_on(d, "pike", BUTTON_LEFT);
    cr_assert(has_control(d, "Patrol") && !has_control(d, "House") && !has_control(d, "Worker"));
    click_on(d, "foe", BUTTON_LEFT);
    click_at(d, at(d, 61, 47), BUTTON_RIGHT);
    cr_assert(!has_control(d, "Move") && !tac_commands_count(d->view->orders.out));
    click_on(d, "hall", BUTTON_LEFT);
    cr_assert(!has_control(d, "Spearman"));
    press(d, 'w');
    cr_assert_eq(expect_command(d, 0, "train", "hall")->arguments[0],
                 tac_world_type(scene_world(d->view->scene), "worker"));
    click_at(d, at(d, 61, 47), BUTTON_RIGHT);
    expect_command(d, 1, "rally", "hall");
    harness_close(d);
}

Test(input, a_building_is_placed_on_whole_cells_and_escape_takes_it_back)
{
    harness *d = open_camp();
    const scene *s = d->view->scene;
    int32_t barracks = tac_world_type(scene_world(s), "barracks");
    click_on(d, "ann", BUTTON_LEFT);
    press(d, 'b');
    press(d, KEY_ESCAPE);
    cr_assert(!d->view->orders.armed && !d->view->dialog);
    click(d, "Barracks");
    click_at(d, at(d, 63.3F, 46.8F), BUTTON_LEFT);
    const tac_command *build = expect_command(d, 0, "build", "ann");
    float half = scene_type_half(s, barracks).x;
    cr_assert_eq(build->arguments[0], barracks);
    cr_assert(fmodf(from_fixed(build->arguments[1]) - half, 1) == 0 &&
              fabsf(from_fixed(build->arguments[1]) - 63.3F) <= 0.5F);
    cr_assert(placement_is_clear(s, barracks, TAC_ON_OPEN, (point){63, 46}) &&
              !placement_is_clear(s, barracks, TAC_ON_OPEN, (point){53, 50}) &&
              !placement_is_clear(s, barracks, TAC_ON_OPEN, (point){0, 50}));
    expect_selected(d, "ann");
    harness_close(d);
}

Test(input, the_wheel_zooms_round_the_pointer_and_the_minimap_moves_the_view)
{
    harness *d = open_camp();
    const camera *view = &d->view->scene->camera;
    d->in.pointer = at(d, 64, 47);
    d->in.amount = 2;
    give(d, INPUT_WHEEL, 0);
    cr_assert_gt(view->zoom, 30);
    cr_assert_lt(point_length(point_subtract(at(d, 64, 47), d->in.pointer)), 0.01);
    box map = control(d, "Minimap");
    click_at(d, (point){map.x + map.w / 4, map.y + map.h / 2}, BUTTON_LEFT);
    cr_assert_float_eq(view->centre.x, d->view->scene->extent.w / 4, 0.01);
    harness_close(d);
}

static uint32_t draw_below(uint64_t *state, uint32_t limit)
{
    *state = hash_combine(*state, 1);
    return (uint32_t)(*state >> 16) % limit;
}

/* One event, most often on a control or an entity. It never leaves the screen that it is on. */
static void flail(harness *d, uint64_t *state)
{
    static const int32_t keys[] = {'a',           'b',        'h',        'w',     's',
                                   'z',           'v',        'f',        '1',     ' ',
                                   '.',           ',',        ']',        '[',     '-',
                                   KEY_ENTER,     KEY_ESCAPE, KEY_ESCAPE, KEY_TAB, KEY_DELETE,
                                   KEY_BACKSPACE, KEY_LEFT,   KEY_HOME,   KEY_F1,  KEY_F3};
    static const char *const texts[] = {"7", "none", "x", "-1", "\xe4\xb8\x96\xff", "2, 3", "true"};
    const ui *u = &d->app->ui;
    const scene *s = d->view->scene;
    uint32_t choice = draw_below(state, 10);
    d->in.pointer.x = (float)draw_below(state, 1280);
    d->in.pointer.y = (float)draw_below(state, 720);
    if (choice < 3 && u->controls.count)
        d->in.pointer =
            box_centre(u->controls.items[draw_below(state, (uint32_t)u->controls.count)].place);
    if (choice == 3 && s->now.actors.count)
        d->in.pointer =
            place_of(d, s->now.actors.items[draw_below(state, (uint32_t)s->now.actors.count)].id);
    d->in.shift = !draw_below(state, 6);
    d->in.control = !draw_below(state, 8);
    d->in.text = texts[draw_below(state, TAC_COUNT(texts))];
    d->in.amount = (float)draw_below(state, 9) - 4;
    d->holds = true;
    if (choice < 4) click_at(d, d->in.pointer, BUTTON_LEFT);
    if (choice == 4) click_at(d, d->in.pointer, BUTTON_RIGHT);
    if (choice == 5) drag(d, d->in.pointer, (point){d->in.pointer.y, d->in.pointer.x / 2});
    if (choice == 6) give(d, draw_below(state, 2) ? INPUT_WHEEL : INPUT_TEXT, 0);
    if (choice > 6) press(d, keys[draw_below(state, TAC_COUNT(keys))]);
    d->app->transition.kind = TRANSITION_NONE;
}

/* A twin that is given the commands, and nothing else, must stay the same. Changing the rules
 * or restarting would make another simulation, so those dialogs are shut. */
Test(input, nothing_but_a_command_changes_the_simulation)
{
    harness *d = open_camp();
    sandbox *s = d->app->sandbox;
    tac_match *match = tac_sandbox_match(s->engine);
    tac_sim *sim = tac_match_sim(match);
    tac_sim *twin = tac_sim_create(
        &(tac_sim_desc){tac_sim_content(sim), 1, 2, .snapshot = tac_sim_snapshot(sim)}, NULL);
    int32_t commands = 0;
    uint64_t state = 1;
    for (int i = 0; i < 700; i++) {
        if (d->view->dialog != DIALOG_KEYS && d->view->dialog != DIALOG_ADD_ON)
            d->view->dialog = DIALOG_NONE;
        flail(d, &state);
        cr_assert_eq(tac_sim_hash(twin), tac_sim_hash(sim), "event %d", i);
        s->playback = (playback){true, .time = scene_tick(d->view->scene) + 1};
        s->computers_play = false;
        wait_for(d, 0);
        const tac_commands *given = tac_match_commands(match);
        commands += tac_commands_count(given);
        tac_sim_step(twin, tac_commands_at(given, 0), tac_commands_count(given));
    }
    cr_assert_gt(commands, 20);
    tac_sim_destroy(twin);
    harness_close(d);
}

Test(input, flailing_at_a_replay_always_leaves_the_recorded_state_on_show)
{
    harness *d = harness_open();
    uint64_t state = 2;
    int32_t checked = 0;
    record_match("day.tacreplay", "village", 300, false, 0);
    harness_go(d, TRANSITION_WATCH, "day.tacreplay", "");
    for (int i = 0; i < 500; i++) {
        tac_frame frame;
        flail(d, &state);
        wait_for(d, 0.04);
        const scene *s = d->view->scene;
        cr_assert(tac_replay_frame(d->app->replay->replay_source.file.replay, scene_tick(s), &frame,
                                   NULL));
        cr_assert(s->viewer || frame.hash == tac_view_hash(scene_world(s), TAC_VIEWER_ALL),
                  "event %d", i);
        checked += !s->viewer;
    }
    cr_assert_gt(checked, 50);
    harness_close(d);
}

static bool is_hinted_to_train(bool trains_first)
{
    harness *d = open_camp();
    d->holds = d->app->sandbox->playback.paused = false;
    scene_set_viewer(d->view->scene, 1);
    wait_for(d, 0.2);
    click_at(d, place_of(d, named(d, "hall")), BUTTON_LEFT);
    for (int i = 0; trains_first && i < 3; i++) press(d, 'w');
    click_at(d, place_of(d, named(d, "ann")), BUTTON_LEFT);
    click_at(d, place_of(d, named(d, "pit")), BUTTON_RIGHT);
    tac_entity seat = tac_world_seat(scene_world(d->view->scene), 1);
    for (int i = 0; i < 60 && !shown_value(d, seat, "Tally.gathered"); i++) wait_for(d, 0.5);
    cr_assert_gt(shown_value(d, seat, "Tally.gathered"), 0);
    wait_for(d, 0.5);
    bool hinted = was_said(d, "train more workers");
    harness_close(d);
    return hinted;
}

Test(input, a_hint_is_not_given_for_what_has_been_done)
{
    cr_assert(is_hinted_to_train(false));
    cr_assert(!is_hinted_to_train(true));
}
