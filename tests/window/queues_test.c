/* Skirmish's queues, the Delete key, placing a building, and a figure that has no limit. */
#include "window/harness.h"

#include "base/text.h"
#include "support/game.h"

static harness *open_town(void)
{
    static const struct {
        const char *type, *name;
        double x, y;
    } things[] = {{"barracks", "east", 62.5, 50.5},
                  {"barracks", "west", 50.5, 50.5},
                  {"town_centre", "hall", 50.5, 44.5},
                  {"worker", "ann", 56, 54}};
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<scenario name='town' min-seats='1'><param name='gold' default='5000'/>"
                           "<param name='wood' default='5000'/>"
                           "<map generate='ridges' size='112' cover='0'/>");
    for (int32_t i = 0; i < TAC_COUNT(things); i++)
        tac_buffer_print(&xml,
                         "<spawn type='%s' name='%s' owner='1'><component class='Position'><x "
                         "value='%g'/><y value='%g'/></component></spawn>",
                         things[i].type, things[i].name, things[i].x, things[i].y);
    tac_buffer_print(&xml, "<spawn type='town_centre' owner='2'><component class='Position'>"
                           "<x value='90.5'/><y value='90.5'/></component></spawn></scenario>");
    harness *d = harness_open();
    write_file("town.xml", tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    d->settings.game = "skirmish";
    d->settings.match.scenario = "town";
    d->settings.computers = 1;
    TAC_APPEND(d->settings.match.extensions.add_ons, "town.xml");
    harness_go(d, TRANSITION_SANDBOX, "skirmish", "");
    d->app->sandbox->playback.paused = true;
    d->view->scene->camera.centre = (point){56, 51};
    d->view->scene->camera.zoom = 25;
    return d;
}

static void choose(harness *d, const char *name)
{
    selection_set(&d->view->selection, named(d, name));
    wait_for(d, 0);
}

static void expect_queue(const harness *d, const char *building, const char *expected)
{
    const tac_world *world = scene_world(d->view->scene);
    const int32_t field = tac_world_field(world, "Queue.items");
    short_string found = {0};
    for (int32_t i = 0; i < tac_world_get(world, named(d, building), field); i++)
        found = string_of(
            "%s%s ", found.text,
            tac_world_type_name(world, tac_world_get_item(world, named(d, building), field, i)));
    cr_assert_str_eq(found.text, expected);
}

static void click_queued(harness *d, int32_t index)
{
    const ui *u = &d->app->ui;
    int32_t i = 0;
    while (i < u->controls.count && (strcmp(u->controls.items[i].label, "Queued") != 0 || index--))
        i++;
    cr_assert_lt(i, u->controls.count);
    click_at(d, box_centre(u->controls.items[i].place), BUTTON_LEFT);
}

Test(queues, a_click_cancels_that_item_of_that_building)
{
    harness *d = open_town();
    choose(d, "east");
    for (const char *key = "sac"; *key; key++) press(d, *key);
    click_queued(d, 0);
    expect_queue(d, "east", "archer cavalry ");
    choose(d, "west");
    for (const char *key = "cas"; *key; key++) press(d, *key);
    TAC_APPEND(d->view->selection.ids, named(d, "east"));
    ids_sort_unique(&d->view->selection.ids);
    wait_for(d, 0);
    click_queued(d, 3);
    expect_queue(d, "east", "archer cavalry ");
    expect_queue(d, "west", "cavalry spearman ");
    press(d, 'x');
    expect_queue(d, "east", "archer ");
    expect_queue(d, "west", "cavalry ");
    harness_close(d);
}

Test(queues, a_wrong_position_or_key_is_explained)
{
    static const char *const cases[][3] = {
        {"command='drop' position='place'", "DELETE", NULL},
        {"command='drop' position='plase'", "D", "no int argument 'plase'; did you mean 'place'?"},
        {"command='drop' position='fast'", "D", "'drop' has no int argument 'fast'"},
        {"position='place'", "D", "it needs 'command'"},
        {"", "Del", "a key is one letter from A to Z, or Delete"}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer xml = {0};
        tac_error error = {0};
        tac_buffer_print(
            &xml,
            "<game name='g'><components><component name='Line'><field name='items' type='type' "
            "max='4'/></component></components><types><type name='mill'><component class='Line'/>"
            "</type></types><commands><command name='drop'><units/><arg name='fast' type='bool'/>"
            "<arg name='place' type='int'/></command></commands><scenario name='s'/><look>"
            "<draw type='mill'><queue list='Line.items' %s/></draw>"
            "<button command='drop' key='%s'/></look></game>",
            cases[i][0], cases[i][1]);
        tac_content *content = try_xml(tac_buffer_text(&xml), (tac_content_desc){0}, &error);
        cr_assert(cases[i][2] ? strstr(error.message, cases[i][2]) != NULL : content != NULL,
                  "%d: %s", i, error.message);
        tac_content_destroy(content);
        tac_buffer_free(&xml);
    }
}

Test(queues, a_building_stays_in_hand_after_a_click_on_blocked_ground)
{
    harness *d = open_town();
    choose(d, "ann");
    press(d, 'h');
    click_at(d, place_of(d, named(d, "west")), BUTTON_LEFT);
    cr_assert(d->view->orders.armed && !d->view->orders.order_markers.count);
    cr_assert_eq(count_owned(d, 1), 4);
    click_at(d, to_screen(&d->view->scene->camera, (point){58, 46}), BUTTON_LEFT);
    cr_assert_null(d->view->orders.armed);
    cr_assert_eq(count_owned(d, 1), 5);
    harness_close(d);
}

Test(queues, delete_disbands_the_selection_in_a_battle_whose_population_has_no_limit)
{
    harness *d = harness_open();
    d->settings.game = "skirmish";
    d->settings.match.scenario = "battle";
    TAC_APPEND(d->settings.match.params, "count=8");
    app_go(d->app, TRANSITION_PLAY, "skirmish")->skips_lobby = true;
    UNTIL(d, d->view->scene && tac_world_tick(scene_verified_world(d->view->scene)) > 1);
    tac_entity unit = 0;
    EACH_ACTOR(p, d->view->scene) unit = p->owner == 1 && !unit ? p->id : unit;
    selection_set(&d->view->selection, unit);
    d->holds = true;
    press(d, KEY_DELETE);
    const tac_command *given = tac_commands_at(d->view->orders.out, 0);
    cr_assert_str_eq(tac_command_name(scene_world(d->view->scene), given->kind), "disband");
    cr_assert(given->unit_count == 1 && given->units[0] == unit);

    /* The last text of the top bar is the population. */
    canvas fresh;
    canvas_open(&fresh, (font_backend){&d->blocks, set_block});
    canvas_begin(&fresh, 1280, 720, 1);
    cr_assert_eq(tac_world_get(scene_world(d->view->scene),
                               tac_world_seat(scene_world(d->view->scene), 1),
                               tac_world_field(scene_world(d->view->scene), "Stock.room")),
                 0);
    ui bar = {&fresh};
    top_bar(d->view, &bar);
    cr_assert(tac_is_digit(*d->blocks.last) && !strchr(d->blocks.last, '/'), "%s", d->blocks.last);
    free(bar.controls.items);
    canvas_close(&fresh);
    harness_close(d);
}
