/* Tests the public API on the NULL, empty and out-of-range input that its comments allow. */
#include "games.h"
#include <tactus/script.h>
#include <tactus/timeline.h>
#include <tactus/tools.h>
#include <tactus/view.h>

Test(edges, a_failure_gives_null_and_every_function_that_destroys_accepts_it)
{
    cr_assert_null(tac_match_create(&(tac_sim_desc){0}, NULL));
    tac_commands_destroy(NULL);
    tac_content_destroy(NULL);
    tac_bundle_destroy(NULL);
    tac_outline_destroy(NULL);
    tac_event_list_destroy(NULL);
    tac_map_destroy(NULL);
    tac_match_destroy(NULL);
    tac_player_destroy(NULL);
    tac_replay_close(NULL);
    tac_report_destroy(NULL);
    tac_script_destroy(NULL);
    tac_sim_destroy(NULL);
    tac_timeline_destroy(NULL);
    tac_view_destroy(NULL);
}

Test(edges, an_empty_bundle_is_an_error_and_an_empty_text_of_commands_is_not)
{
    tac_bundle *bundle = tac_bundle_create(NULL, 0);
    cr_assert_null(tac_bundle_load(bundle, tac_kit(), NULL));
    cr_assert_null(tac_outline_read(bundle, NULL));
    cr_assert_null(tac_bundle_read((tac_bytes){0}, NULL));
    cr_assert_not(tac_replay_detect((tac_bytes){0}));

    tac_content *content = load_pond(false);
    tac_report *changes = tac_bundle_compare(bundle, tac_content_bundle(content));
    cr_assert_not(tac_report_ok(changes));
    tac_report_destroy(changes);
    changes = tac_bundle_compare(tac_content_bundle(content), bundle);
    cr_assert_not(tac_report_ok(changes));
    tac_report_destroy(changes);
    cr_assert_not(tac_bundle_identical(bundle, tac_content_bundle(content)));
    cr_assert(tac_bundle_identical(bundle, bundle));

    tac_commands *commands = tac_commands_create();
    cr_assert(
        tac_commands_parse(commands, tac_content_empty_world(content), 1, (tac_bytes){0}, NULL));
    cr_assert_null(tac_commands_at(commands, 0));
    tac_commands_destroy(commands);
    tac_content_destroy(content);
    tac_bundle_destroy(bundle);
}

Test(edges, an_empty_world_reads_as_zero_and_can_be_viewed_and_kept)
{
    tac_content *content = load_game("skirmish", NULL);
    const tac_world *empty = tac_content_empty_world(content);
    tac_view *view = tac_view_create(empty, 1);
    tac_timeline *timeline = tac_timeline_create(empty, 0);
    tac_event_list *events = tac_event_list_create();
    tac_player *player = tac_player_create(NULL, 1, 1, 0);
    tac_commands *commands = tac_commands_create();
    const tac_world *const worlds[] = {empty, tac_view_update(view, empty),
                                       tac_timeline_seek(timeline, 5, NULL)};
    for (size_t i = 0; i < sizeof worlds / sizeof worlds[0]; i++) {
        const tac_world *world = worlds[i];
        cr_assert(!tac_world_entity_count(world) && !tac_world_seat_count(world) &&
                  !tac_world_seat(world, 1) && !tac_world_ended(world) &&
                  !tac_content_is_defeated(content, world, 1));
        tac_event_list_read(events, world);
        cr_assert_eq(tac_event_list_count(events), 0);
        tac_player_think(player, world, commands);
    }
    tac_commands_destroy(commands);
    tac_player_destroy(player);
    tac_event_list_destroy(events);
    tac_timeline_destroy(timeline);
    tac_view_destroy(view);
    tac_content_destroy(content);
}

Test(edges, numbers_out_of_range_read_as_zero_in_a_living_world)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    const tac_world *world = tac_match_world(match);
    static const int32_t numbers[] = {-2, 100000, INT32_MAX, INT32_MIN};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        int32_t n = numbers[i];
        int32_t rows = 1;
        cr_assert(!tac_world_ids(world, n, &rows) && !rows && !tac_world_owners(world, n) &&
                  !tac_world_values(world, n, 0).values && !tac_world_values(world, 1, n).values);
        cr_assert(!tac_world_alive(world, n) && !tac_world_get(world, n, 0) &&
                  !tac_world_get(world, 1, n) && !tac_world_get_item(world, 1, n, n) &&
                  !tac_world_has(world, 1, n) && !tac_world_enabled(world, 1, n) &&
                  !tac_world_seat(world, n) && !tac_world_name_of(world, n));
        cr_assert(!tac_content_team(content, n) && !tac_content_is_defeated(content, world, n));
        cr_assert_null(tac_match_explain_step(match, n, NULL));
        tac_match_give(match, &(tac_command){tac_command_kind(world, "hatch"), n});
    }
    step_to(match, 1);
    cr_assert_eq(tac_match_tally(match, TAC_TALLY_REFUSED), 4);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

static void assert_ok(tac_report *report)
{
    cr_assert(report && tac_report_ok(report));
    tac_report_destroy(report);
}

Test(edges, every_tool_takes_a_replay_of_no_steps_and_no_error)
{
    tac_content *content = load_pond(false);
    tac_match *match = start_match(content, 1, 2);
    tac_buffer bytes = {0};
    tac_buffer out = {0};
    cr_assert(tac_recorder_finish(
        tac_recorder_create(&(tac_recorder_desc){sink_into(&bytes), tac_match_sim(match)}), NULL));
    tac_replay *replay = open_bytes(&bytes);
    tac_verify_desc desc = {tac_kit()};
    tac_sink sink = sink_into(&out);
    assert_ok(tac_replay_describe(replay, &(tac_verify_desc){0}, false, NULL));
    assert_ok(tac_replay_statistics(replay, &desc, false, NULL));
    assert_ok(tac_replay_write_script(replay, &desc, false, &sink, NULL));
    assert_ok(tac_replay_check(replay, &desc, INT32_MAX, NULL));
    assert_ok(tac_replay_compare(replay, "a", replay, "b", &desc, NULL));
    assert_ok(tac_replay_expand(replay, &desc, 0, true, &sink, NULL));
    assert_ok(tac_replay_rerecord(replay, &desc, &sink, NULL));
    assert_ok(tac_replay_shrink(replay, &desc, &(tac_shrink_desc){"false"}, &sink, NULL));
    cr_assert(tac_replay_copy(replay, &desc, 0, 0, true, &sink, NULL));

    cr_assert_not(tac_replay_copy(replay, &desc, 0, 1, true, &sink, NULL));
    cr_assert_null(tac_replay_expand(replay, &desc, INT32_MIN, true, &sink, NULL));
    cr_assert_null(tac_replay_shrink(replay, &desc, &(tac_shrink_desc){0}, &sink, NULL));
    cr_assert_null(tac_replay_shrink(replay, &desc, &(tac_shrink_desc){"1 +"}, &sink, NULL));
    cr_assert_null(tac_replay_check(replay, &(tac_verify_desc){0}, TAC_NONE, NULL));
    cr_assert_null(tac_match_resume(replay, -1, &desc, NULL));
    cr_assert_null(tac_content_graph(content, NULL, NULL));
    cr_assert_null(tac_content_plan(content, NULL, NULL, NULL, 0, 0, NULL));
    tac_replay_close(replay);
    tac_buffer_free(&out);
    tac_buffer_free(&bytes);
    tac_match_destroy(match);
    tac_content_destroy(content);
}
