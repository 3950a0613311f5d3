/* What a replay holds for resuming its match: settings, the commands of a tick that hangs, and an
 * end that a power cut has torn. */
#include "tape.h"

static void step(tac_sim *sim, tac_recorder *recorder, int32_t ticks)
{
    for (; ticks; ticks--) {
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
}

static void assert_settings(tape *t, const char *expected)
{
    tac_replay *replay = tape_open(t);
    tac_bytes settings = tac_replay_settings(replay);
    cr_assert(settings.size == strlen(expected) && !memcmp(settings.data, expected, settings.size));
    tac_replay_close(replay);
}

static void assert_verifies(tape *t, tac_verify_desc desc, int32_t ticks, bool complete)
{
    tac_verify_result result = tape_check(t, desc);
    cr_assert(!result.finding && !result.scan.damage_count);
    cr_assert(result.ticks == ticks && result.complete == complete);
    tac_verify_result_free(&result);
}

Test(resuming, the_last_settings_count_and_a_copy_keeps_them)
{
    tape t = {0};
    tac_sim *sim = start_sim(load_bank(), 1, 1);
    tac_recorder *recorder = tac_recorder_create(
        &(tac_recorder_desc){tape_sink(&t), sim, .settings = tac_bytes_of_text("first")});
    step(sim, recorder, 25);
    size_t size = t.bytes.size;
    tac_recorder_set_settings(recorder, tac_bytes_of_text("first"));
    cr_assert_eq(t.bytes.size, size);
    assert_settings(&t, "first");
    tac_recorder_set_settings(recorder, tac_bytes_of_text("second"));
    assert_settings(&t, "second");
    step(sim, recorder, 300);
    cr_assert(tac_recorder_abandon(recorder, NULL));
    assert_verifies(&t, (tac_verify_desc){0}, 325, false);

    tape copy = {0};
    tac_replay *replay = tape_open(&t);
    cr_assert(tac_replay_seek(replay, 30, NULL) && tape_copy(replay, 10, 40, true, &copy));
    assert_settings(&copy, "second");
    tac_replay_close(replay);
    tac_buffer_free(&copy.bytes);
    tac_buffer_free(&t.bytes);
    end_sim(sim);
}

Test(resuming, any_step_may_be_saved_and_then_finish)
{
    enum { TICKS = 300 };
    tape t = {0};
    tac_sim *sim = start_sim(load_planted("Honest"), 1, 1);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){tape_sink(&t), sim});
    for (int32_t tick = 1; tick <= TICKS; tick++) {
        tac_command poke = {TAC_COMMAND_FIRST_DECLARED, 1, (uint32_t)tick, 1, {tick}};
        tac_recorder_before_step(recorder, &poke, 1);
        /* These include the first tick of a span, and two saves of one step. */
        for (int32_t saves = (tick % 7 < 2) + (tick % 21 == 0); saves; saves--) {
            tac_recorder_save_step(recorder);
            tac_replay *replay = tape_open(&t);
            tac_replay_ending ending;
            cr_assert(tac_replay_read_ending(replay, &ending, NULL) && ending.crashed);
            cr_assert(ending.fatal.tick == tick && ending.fatal.command_count == 1);
            cr_assert_eq(ending.fatal.commands[0].arguments[0], tick);
            tac_replay_close(replay);
        }
        tac_sim_step(sim, &poke, 1);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    assert_verifies(&t, (tac_verify_desc){planted_natives()}, TICKS, true);
    tac_replay *replay = tape_open(&t);
    cr_assert_eq(tac_replay_command_count(replay), TICKS);
    for (int32_t tick = TICKS; tick; tick--) {
        tac_frame frame;
        cr_assert(tac_replay_seek(replay, tick, NULL) &&
                  tac_replay_frame(replay, tick, &frame, NULL));
        cr_assert(frame.command_count == 1 && frame.commands[0].sequence == (uint32_t)tick);
    }
    tac_replay_close(replay);
    tac_buffer_free(&t.bytes);
    end_sim(sim);
}

Test(resuming, a_torn_end_is_dropped_and_nothing_before_it)
{
    history h = {.ticks = 100};
    history_record(&h);
    tac_buffer *bytes = &h.tape.bytes;
    tac_chunk kept = tape_chunk(&h.tape, TAC_CHUNK_FRAMES, 2);
    bytes->size = (size_t)tape_chunk(&h.tape, TAC_CHUNK_INDEX, 0).offset;
    tac_replay *replay = tape_open(&h.tape);
    cr_assert_not(tac_replay_drop_torn_end(replay));
    tac_replay_close(replay);

    memset(bytes->data + tac_chunk_end(&kept) + 20, 0, 30);
    replay = tape_open(&h.tape);
    cr_assert(tac_replay_drop_torn_end(replay));
    cr_assert_eq(tac_replay_whole_size(replay), tac_chunk_end(&kept));
    int32_t last = tac_replay_last_tick(replay);
    cr_assert_eq(last, tac_chunk_last_tick(&kept));
    assert_true_world(&h, tac_replay_seek(replay, last, NULL), last);
    tac_replay_close(replay);
    history_free(&h);
}
