/* Watching a replay: time, views, the inspector and differences. */
#include "window/harness.h"

#include "platform/files.h"
#include "support/game.h"

static harness *open_replay(const char *game, int32_t ticks, bool commands_only)
{
    harness *d = harness_open();
    record_match("a.tacreplay", game, ticks, commands_only, 0);
    harness_go(d, TRANSITION_WATCH, "a.tacreplay", "");
    press(d, ' ');
    while (d->app->replay->replay_source.next_scanned <= ticks) wait_for(d, 0);
    return d;
}

static void scrub(harness *d, float part)
{
    box b = box_inset(control(d, "Timeline"), 6, 0);
    click_at(d, (point){b.x + b.w * part, b.y + b.h - 4}, BUTTON_LEFT);
}

static int32_t tick(const harness *d) { return scene_tick(d->view->scene); }

Test(watch, scrubbing_and_stepping_go_both_ways_with_or_without_a_state_track)
{
    for (int commands_only = 0; commands_only < 2; commands_only++) {
        harness *d = open_replay("village", 800, commands_only);
        scrub(d, 0.25F);
        cr_assert_eq(tick(d), 200);
        point then = place_of(d, named(d, "guard"));
        scrub(d, 1);
        cr_assert_eq(tick(d), 800);
        cr_assert_gt(point_length(point_subtract(then, place_of(d, named(d, "guard")))), 1);
        scrub(d, 0.25F);
        press(d, ',');
        cr_assert_eq(tick(d), 199);
        click(d, "Step on");
        cr_assert_eq(tick(d), 200);
        cr_assert_eq(point_length(point_subtract(then, place_of(d, named(d, "guard")))), 0);
        press(d, KEY_END);
        cr_assert_eq(tick(d), 800);
        harness_close(d);
    }
}

Test(watch, speeds_run_from_a_quarter_to_64_times_and_motion_is_interpolated)
{
    harness *d = open_replay("village", 800, false);
    for (int i = 0; i < 9; i++) press(d, '[');
    press(d, ' ');
    wait_for(d, 3.9);
    cr_assert_eq(tick(d), 20);
    const actor *guard = scene_actor(d->view->scene, named(d, "guard"));
    point now = actor_position(d->view->scene, guard);
    cr_assert(guard->from.x != guard->to.x || guard->from.y != guard->to.y);
    cr_assert_lt(
        point_length(point_subtract(now, point_scale(point_add(guard->from, guard->to), 0.5F))),
        1e-4);
    for (int i = 0; i < 12; i++) press(d, ']');
    wait_for(d, 0.5);
    cr_assert_eq(tick(d), 20 + 640);
    wait_for(d, 0.5);
    cr_assert(tick(d) == 800 && has_control(d, "Play"));
    harness_close(d);
}

Test(watch, the_timeline_marks_events_and_the_camera_follows)
{
    harness *d = open_replay("village", 800, false);
    const match_stats *past = &d->view->match_stats;
    cr_assert_gt(past->marks.count, 0);
    cr_assert_eq(past->ticks.items[past->ticks.count - 1], 800);
    box b = box_inset(control(d, "Timeline"), 6, 0);
    click_at(d, (point){b.x + b.w * (float)past->marks.items[0].tick / 800 - 2, b.y + 8},
             BUTTON_LEFT);
    cr_assert_eq(tick(d), past->marks.items[0].tick);
    selection_set(&d->view->selection, named(d, "guard"));
    press(d, 'f');
    scrub(d, 0.1F);
    cr_assert_lt(point_length(point_subtract(place_of(d, named(d, "guard")),
                                             box_centre(d->view->scene->camera.port))),
                 0.01);
    harness_close(d);
}

Test(watch, a_seats_view_lacks_what_fog_hid_from_it_and_shades_that_ground)
{
    harness *d = open_replay("skirmish", 20, false);
    scrub(d, 0.5F);
    cr_assert(count_owned(d, 1) == 6 && count_owned(d, 2) == 6);
    point middle = to_screen(&d->view->scene->camera, box_centre(d->view->scene->extent));
    rgba lit = pixel_at(d, middle);
    press(d, 'v');
    cr_assert(count_owned(d, 1) == 6 && count_owned(d, 2) == 0);
    cr_assert_lt(pixel_at(d, middle).g, lit.g * 0.7);
    cr_assert_eq(shown_value(d, tac_world_seat(scene_world(d->view->scene), 2), "Stock.gold"), 0);
    press(d, 'v');
    cr_assert(count_owned(d, 1) == 0 && count_owned(d, 2) == 6);
    cr_assert_eq(shown_value(d, tac_world_seat(scene_world(d->view->scene), 2), "Stock.gold"), 200);
    harness_close(d);
}

Test(watch, the_inspector_marks_changes_and_says_why)
{
    harness *d = open_replay("village", 100, false);
    const tac_world *world = scene_world(d->view->scene);
    int32_t hunger = tac_world_field(world, "Body.hunger");
    int32_t hp = tac_world_field(world, "Health.hp");
    scrub(d, 0.5F);
    tac_entity miller = named(d, "miller");
    click_at(d, place_of(d, miller), BUTTON_LEFT);
    press(d, KEY_F3);
    click(d, "Why");
    cr_assert(scene_changed(d->view->scene, miller, hunger) &&
              !scene_changed(d->view->scene, miller, hp));
    const char *why = tac_buffer_text(&d->view->inspector.why);
    cr_assert(strstr(why, "machine Routine") && strstr(why, "goal: ") &&
                  strstr(why, "rule Health.hp <= 0"),
              "%s", why);
    static const char *const overlays[] = {"Paths", "Sight", "Layers", "Dirty"};
    for (int32_t i = 0; i < TAC_COUNT(overlays); i++) {
        click(d, overlays[i]);
        canvas_begin(&d->canvas, 1280, 720, 1);
        overlays_draw(d->view->scene, &d->canvas, d->view->inspector.overlays);
        cr_assert_gt(d->canvas.vertices.count, 0, "%s", overlays[i]);
        click(d, overlays[i]);
        cr_assert(!d->view->inspector.overlays[i]);
    }
    harness_close(d);
}

Test(watch, two_replays_open_at_their_first_difference)
{
    harness *d = harness_open();
    record_match("a.tacreplay", "village", 90, false, 0);
    record_match("b.tacreplay", "village", 90, false, 61);
    harness_go(d, TRANSITION_WATCH, "a.tacreplay", "b.tacreplay");
    wait_for(d, 1);
    cr_assert(tick(d) == 61 && inspector_subject(d->view) == 3);
    cr_assert(strstr(d->app->replay->difference_text.text, "tick 61, in Position.x of "));
    cr_assert(strstr(d->app->replay->difference_text.text, "in this replay, and 40 in the other."));
    cr_assert(d->view->inspector.marked_entity == 3 && !d->view->inspector.seeks_mark);
    cr_assert_eq(d->view->inspector.marked_field,
                 tac_world_field(scene_world(d->view->scene), "Position.x"));
    cr_assert_neq(shown_value(d, 3, "Position.x"), 40 * TAC_ONE);
    click(d, "Show the other");
    cr_assert(tick(d) == 61 && shown_value(d, 3, "Position.x") == 40 * TAC_ONE);

    record_match("b.desync", "village", 90, false, 45);
    harness_go(d, TRANSITION_WATCH, "b.desync", "");
    cr_assert(tick(d) == 45 && inspector_subject(d->view) == 3);
    cr_assert(strstr(d->app->replay->difference_text.text, "It is 40 in the client's copy"));
    harness_close(d);
}

Test(watch, a_damaged_replay_leads_to_a_message_and_the_menu)
{
    harness *d = harness_open();
    tac_buffer bytes = {0};
    record_match("a.tacreplay", "village", 800, false, 0);
    cr_assert(tac_file_read("a.tacreplay", 1 << 24, &bytes, NULL));
    for (size_t at = bytes.size / 2; at < bytes.size * 3 / 4; at += 97) bytes.data[at] ^= 0x55;
    cr_assert(tac_file_write("b.tacreplay", tac_buffer_bytes(&bytes), false, NULL));
    tac_buffer_free(&bytes);
    write_file("c.tacreplay", "not a replay at all");
    for (const char *name = "bc"; *name; name++) {
        short_string path = string_of("%c.tacreplay", *name);
        app_go(d->app, TRANSITION_WATCH, path.text);
        wait_for(d, 0);
        for (int i = 0; i < 800 && d->app->replay; i++) wait_for(d, 0.05);
        cr_assert_str_eq(d->app->screen, "menu");
        cr_assert(strstr(d->app->error.message, path.text), "%s", d->app->error.message);
        click(d, "OK");
        cr_assert(has_control(d, "Open a replay"));
    }
    harness_close(d);
}

Test(watch, a_replay_that_was_cut_short_says_so)
{
    harness *d = open_replay("village", 400, false);
    tac_buffer bytes = {0};
    cr_assert_str_eq(replay_player_warning(d->app->replay).text, "");
    cr_assert(tac_file_read("a.tacreplay", 1 << 24, &bytes, NULL));
    cr_assert(
        tac_file_write("b.tacreplay", (tac_bytes){bytes.data, bytes.size - 200}, false, NULL));
    harness_go(d, TRANSITION_WATCH, "b.tacreplay", "");
    cr_assert_str_eq(replay_player_warning(d->app->replay).text,
                     "This replay stops before the match ended.");
    tac_buffer_free(&bytes);
    harness_close(d);
}

Test(watch, the_inspector_finds_what_cannot_be_clicked)
{
    harness *d = open_replay("zombies", 20, false);
    tac_entity siege = named(d, "siege");
    cr_assert(siege && !scene_actor(d->view->scene, siege));
    press(d, KEY_F3);
    click(d, "Find");
    click(d, string_of("siege %d @siege", siege).text);
    cr_assert_eq(inspector_subject(d->view), siege);
    click(d, "Find");
    type_line(d, "surv");
    const actor *found = scene_actor(d->view->scene, inspector_subject(d->view));
    cr_assert(found && found->owner && ids_contain(&d->view->selection.ids, found->id));
    click(d, "Find");
    type_line(d, "30");
    cr_assert_eq(inspector_subject(d->view), 30);
    harness_close(d);
}

Test(watch, the_inspector_moves_the_view_only_to_uncover_what_is_selected)
{
    harness *d = open_replay("village", 20, false);
    camera *view = &d->view->scene->camera;
    tac_entity guard = named(d, "guard");
    float edge = d->canvas.bounds.w - INSPECTOR_WIDTH - GAP;
    press(d, KEY_TAB);
    selection_set(&d->view->selection, guard);
    view->zoom *= 20; /* so that the map's edge does not stop the view */
    view->centre = actor_position(d->view->scene, scene_actor(d->view->scene, guard));
    for (int covered = 0; covered < 2; covered++) {
        float x = covered ? edge + 50 : edge - 300;
        view->centre.x += (place_of(d, guard).x - x) / view->zoom;
        press(d, KEY_F3);
        cr_assert_float_eq(place_of(d, guard).x, covered ? edge - 80 : x, 0.1);
        press(d, KEY_F3);
    }
    harness_close(d);
}

Test(watch, the_why_tab_explains_the_scenario_at_tick_0)
{
    harness *d = open_replay("village", 2, false);
    selection_set(&d->view->selection, named(d, "guard"));
    press(d, KEY_F3);
    click(d, "Why");
    const char *why = tac_buffer_text(&d->view->inspector.why);
    cr_assert(tick(d) == 0 && strstr(why, "in  scenario"), "%s", why);
    harness_close(d);
}

Test(watch, the_overlay_of_layers_is_offered_only_by_a_game_that_has_them)
{
    for (int draw_order = 0; draw_order < 2; draw_order++) {
        harness *d = open_replay(draw_order ? "village" : "skirmish", 2, false);
        press(d, KEY_F3);
        cr_assert_eq(has_control(d, "Layers"), draw_order);
        harness_close(d);
    }
}

Test(watch, every_achievement_is_kept_once_though_they_come_together)
{
    harness *d = harness_open();
    write_file("feats.xml", "<game name='feats'><scenario name='s'/><look>"
                            "<notice rises='tick >= 3' kind='achievement' text='Quick.'/>"
                            "<notice rises='tick >= 3' kind='achievement' text='Tidy.'/>"
                            "<notice rises='tick >= 5' kind='achievement' text='Quick.'/>"
                            "</look></game>");
    harness_go(d, TRANSITION_SANDBOX, "feats.xml", "");
    while (tick(d) < 8) wait_for(d, 0.1);
    const match_stats *past = &d->view->match_stats;
    cr_assert_eq(past->marks.count, 2);
    cr_assert_str_eq(past->marks.items[0].text.text, "Quick.");
    cr_assert_str_eq(past->marks.items[1].text.text, "Tidy.");
    harness_close(d);
}

Test(watch, a_click_on_the_guard_is_not_taken_by_his_spear)
{
    harness *d = open_replay("village", 20, false);
    scrub(d, 0.5F);
    click_at(d, place_of(d, named(d, "guard")), BUTTON_LEFT);
    cr_assert_eq(inspector_subject(d->view), named(d, "guard"));
    harness_close(d);
}

Test(watch, nothing_is_marked_as_changed_in_an_entity_that_is_new)
{
    harness *d = open_replay("zombies", 300, false);
    const scene *s = d->view->scene;
    tac_entity born = 0;
    while (!born && tick(d) < 300) {
        press(d, '.');
        EACH_ACTOR(p, s)
        if (!tac_world_alive(s->before.world, p->id) && shown_value(d, p->id, "Health.hp"))
            born = p->id;
    }
    cr_assert(born && shown_value(d, born, "Health.hp") == 100);
    cr_assert(!scene_changed(s, born, tac_world_field(scene_world(s), "Health.hp")));
    harness_close(d);
}

Test(watch, a_unit_shows_its_seats_colour_when_the_whole_map_is_in_view)
{
    harness *d = open_replay("skirmish", 2, false);
    const scene *s = d->view->scene;
    rgba *pixels = tac_allocate(tac_offset(1280, 720), sizeof *pixels);
    canvas_rasterize(&d->canvas, pixels);
    EACH_ACTOR(p, s)
    {
        if (p->owner != 1 || !drawing_of(s, p->type)->flips) continue;
        point at = place_of(d, p->id);
        int32_t blue = 0;
        for (int32_t y = (int32_t)at.y - 2; y <= (int32_t)at.y + 2; y++)
            for (int32_t x = (int32_t)at.x - 2; x <= (int32_t)at.x + 2; x++)
                blue += pixels[y * 1280 + x].b > 140;
        cr_assert_geq(blue, 6, "%d pixels", blue);
    }
    free(pixels);
    harness_close(d);
}

Test(watch, a_double_click_that_turns_the_page_does_nothing_on_the_next)
{
    harness *d = harness_open();
    wait_for(d, 0);
    box entry = control(d, "Play the computer");
    point at = {entry.x + 20, entry.y + 10};
    click_at(d, at, BUTTON_LEFT);
    cr_assert(box_contains(control(d, "Skirmish"), at));
    d->in.clicks = 2;
    d->holds = true;
    click_at(d, at, BUTTON_LEFT);
    cr_assert_eq(d->app->transition.kind, TRANSITION_NONE);
    double_click(d, "Skirmish");
    cr_assert_eq(d->app->transition.kind, TRANSITION_PLAY);
    harness_close(d);
}

Test(watch, a_game_with_no_computer_player_is_offered_for_hosting_only)
{
    harness *d = harness_open();
    wait_for(d, 0);
    click(d, "Host a match");
    click(d, "Village");
    click(d, "Back");
    click(d, "Play the computer");
    cr_assert(has_control(d, "Zombies") && !has_control(d, "Village"));
    d->holds = true;
    click(d, "Next");
    cr_assert_str_eq(d->app->transition.source, "skirmish");
    harness_close(d);
}

Test(watch, names_are_set_whole_and_bad_bytes_are_replaced)
{
    harness *d = harness_open();
    static const char *const cases[][2] = {{"\u4e16", "\u4e16"},
                                           {"\u0633\u0644\u0627\u0645 \u0639\u0644\u064a",
                                            "\u0633\u0644\u0627\u0645 \u0639\u0644\u064a"},
                                           {"e\u0301", "e\u0301"},
                                           {"\xff", "\ufffd"}};
    canvas_begin(&d->canvas, 100, 100, 1);
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        text_put(&d->canvas, d->canvas.bounds, BODY, cases[i][0]);
        cr_assert_str_eq(d->blocks.last, cases[i][1]);
    }
    wait_for(d, 0);
    click(d, "Your name");
    d->in.text = "Zo\u00eb\u4e16";
    give(d, INPUT_TEXT, 0);
    press(d, KEY_LEFT);
    press(d, KEY_BACKSPACE);
    cr_assert_str_eq(d->settings.name, "Zo\u4e16");
    harness_close(d);
}

Test(watch, a_replay_is_like_only_its_own_game)
{
    harness *d = open_replay("village", 2, false);
    const tac_replay *replay = d->app->replay->replay_source.file.replay;
    tac_content *other = load_shipped("zombies", NULL, NULL);
    cr_assert(tac_replay_is_like(replay, scene_world(d->view->scene)));
    cr_assert(!tac_replay_is_like(replay, tac_content_empty_world(other)));
    tac_content_destroy(other);
    harness_close(d);
}
