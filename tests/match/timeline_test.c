/* Tests going back in time, in a live match and in a replay. */
#include "games.h"
#include <tactus/timeline.h>
#include <tactus/tools.h>
#include <tactus/view.h>

enum { TICKS = 700 };

/* A match of two computer players, and the hash of each tick that it has played. */
typedef struct played_match {
    tac_content *content;
    tac_match *match;
    uint64_t hashes[TICKS + 1];
} played_match;

static played_match *start(void)
{
    played_match *played = calloc(1, sizeof *played);
    cr_assert(played);
    played->content = load_pond(false);
    played->match = start_match(played->content, 4, 2);
    for (int32_t seat = 1; seat <= 2; seat++) tac_match_set_computer(played->match, seat, 0);
    played->hashes[0] = tac_match_hash(played->match);
    return played;
}

static void finish(played_match *played)
{
    tac_match_destroy(played->match);
    tac_content_destroy(played->content);
    free(played);
}

static const tac_world *play(played_match *played, int32_t tick)
{
    step_to(played->match, tick);
    played->hashes[tick] = tac_match_hash(played->match);
    return tac_match_world(played->match);
}

static void assert_is_tick(const played_match *played, const tac_world *world, int32_t tick)
{
    if (!world || tac_world_tick(world) != tick ||
        tac_view_hash(world, TAC_VIEWER_ALL) != played->hashes[tick])
        cr_assert_fail("tick %d is missing or wrong", tick);
}

static void assert_seeks_anywhere(const played_match *played, tac_timeline *timeline)
{
    tac_timeline_seek(timeline, INT32_MIN, NULL);
    cr_assert(!tac_timeline_delta_size(timeline, INT32_MIN) &&
              !tac_timeline_delta_size(timeline, INT32_MAX));
    for (int32_t i = 0; i <= TICKS; i++) {
        int32_t tick = i % 3 ? i : i * 389 % (TICKS + 1);
        assert_is_tick(played, tac_timeline_seek(timeline, tick, NULL), tick);
    }
}

Test(timeline, a_live_one_gives_back_every_tick)
{
    played_match *played = start();
    tac_timeline *timeline = tac_timeline_create(play(played, 0), SIZE_MAX);
    for (int32_t tick = 1; tick <= TICKS; tick++) tac_timeline_add(timeline, play(played, tick));
    assert_seeks_anywhere(played, timeline);
    for (int32_t tick = 1; tick <= TICKS; tick++)
        cr_assert_gt(tac_timeline_delta_size(timeline, tick), 0);
    tac_timeline_destroy(timeline);
    finish(played);
}

Test(timeline, a_live_one_leaves_gaps_and_forgets_its_oldest_ticks)
{
    played_match *played = start();
    tac_timeline *whole = tac_timeline_create(play(played, 0), SIZE_MAX);
    tac_timeline *small = tac_timeline_create(play(played, 0), 1);
    for (int32_t tick = 1; tick <= TICKS; tick++) {
        tac_timeline_add(small, play(played, tick));
        if (tick < 100 || tick >= 300) tac_timeline_add(whole, play(played, tick));
    }
    assert_is_tick(played, tac_timeline_seek(whole, 200, NULL), 99);
    assert_is_tick(played, tac_timeline_seek(whole, 300, NULL), 300);
    cr_assert_gt(tac_timeline_first_tick(small), TICKS / 2);
    assert_is_tick(played, tac_timeline_seek(small, 0, NULL), tac_timeline_first_tick(small));

    tac_timeline_add(small, tac_timeline_seek(whole, 50, NULL));
    cr_assert(tac_timeline_first_tick(small) == 50 && tac_timeline_last_tick(small) == 50);
    tac_timeline_destroy(small);
    tac_timeline_destroy(whole);
    finish(played);
}

static void count_call(void *calls, int64_t done, int64_t total)
{
    (void)done, (void)total;
    ++*(int32_t *)calls;
}

static void check_replay(bool commands_only)
{
    played_match *played = start();
    tac_buffer bytes = {0};
    tac_recorder *recorder = tac_recorder_create(
        &(tac_recorder_desc){sink_into(&bytes), tac_match_sim(played->match), NULL, commands_only});
    tac_match_add_recorder(played->match, recorder);
    for (int32_t tick = 1; tick <= TICKS / 2; tick++) play(played, tick);
    tac_recorder_flush(recorder);
    tac_replay *replay = open_bytes(&bytes);
    int32_t simulated = 0;
    tac_timeline *timeline =
        tac_timeline_open(replay, &(tac_verify_desc){tac_kit(), .progress = count_call,
                                                     .progress_context = &simulated});
    tac_error error;
    for (int32_t tick = 0; tick <= TICKS / 2; tick++)
        assert_is_tick(played, tac_timeline_scan(timeline, NULL), tick);
    cr_assert(!tac_timeline_scan(timeline, &error) && error.status == TAC_ERROR_NOT_FOUND);

    for (int32_t tick = TICKS / 2 + 1; tick <= TICKS; tick++) play(played, tick);
    cr_assert(tac_recorder_finish(recorder, NULL) && tac_replay_refresh(replay, NULL));
    for (int32_t tick = TICKS / 2 + 1; tick <= TICKS; tick++)
        assert_is_tick(played, tac_timeline_scan(timeline, NULL), tick);

    simulated = 0;
    assert_is_tick(played, tac_timeline_seek(timeline, 650, NULL), 650);
    cr_assert_eq(simulated, commands_only ? 50 : 0, "the scan left a checkpoint at tick 600");
    assert_seeks_anywhere(played, timeline);

    tac_match *earlier = tac_timeline_simulate(timeline, 120, NULL);
    tac_report *why =
        tac_match_explain_step(earlier, tac_world_seat(tac_match_world(earlier), 1), NULL);
    cr_assert(strstr(tac_report_text(why), "components, in the order of the tick"));
    assert_is_tick(played, tac_match_world(earlier), 121);
    assert_is_tick(played, tac_match_world(tac_timeline_simulate(timeline, 125, NULL)), 125);
    tac_report_destroy(why);
    tac_timeline_destroy(timeline);
    tac_replay_close(replay);
    tac_buffer_free(&bytes);
    finish(played);
}

Test(timeline, a_replay_with_state_is_read_while_it_grows) { check_replay(false); }
Test(timeline, a_replay_of_commands_is_simulated_from_checkpoints) { check_replay(true); }
