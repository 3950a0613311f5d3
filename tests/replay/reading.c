/* A replay gives back what happened: at any tick, in any order, and as it grows. */
#include "base/random.h"
#include "replay/index.h"
#include "tape.h"
#include "world/hash.h"
#include <tactus/timeline.h>

enum { SEED = 2024 };

static void assert_every_tick(const history *h, tac_replay *replay)
{
    for (int32_t tick = tac_replay_first_tick(replay) + 1; tick <= tac_replay_last_tick(replay);
         tick++) {
        tac_frame frame;
        cr_assert(tac_replay_frame(replay, tick, &frame, NULL));
        assert_true_frame(h, &frame);
        assert_true_world(h, tac_replay_seek(replay, tick, NULL), tick);
    }
}

Test(reading, the_header_and_the_end_say_what_was_recorded)
{
    history h = {.ticks = 35};
    history_record(&h);
    tac_replay *replay = tape_open(&h.tape);
    const tac_header *header = tac_replay_header(replay);
    cr_assert_str_eq(header->schema->game, "bank");
    cr_assert_str_eq(header->bundle->scenario, "day");
    cr_assert_eq(header->seed, 11);
    cr_assert_eq(header->seats, 2);
    cr_assert_str_eq(header->seat_names[1], "b\xc3\xa9?");
    cr_assert_str_eq(header->build.version, tac_version());
    cr_assert(*header->build.compiler && *header->build.architecture);
    cr_assert(tac_replay_complete(replay));
    cr_assert_eq(tac_replay_last_tick(replay), 35);
    tac_error error;
    cr_assert_null(tac_replay_seek(replay, 36, &error));
    cr_assert_str_eq(error.message, "there is no tick 36; the replay holds ticks 0 to 35");
    tac_replay_close(replay);
    history_free(&h);
}

Test(reading, any_tick_is_reached_in_any_order_with_or_without_the_index)
{
    cr_log_info("seed %d", SEED);
    history h = {.ticks = 1500};
    history_record(&h);
    for (int indexed = 1; indexed >= 0; indexed--) {
        if (!indexed) h.tape.bytes.size = (size_t)tape_chunk(&h.tape, TAC_CHUNK_INDEX, 0).offset;
        tac_replay *replay = tape_open(&h.tape);
        cr_assert_eq(tac_replay_complete(replay), indexed);
        cr_assert_eq(tac_replay_last_tick(replay), h.ticks);
        assert_every_tick(&h, replay);
        for (int32_t tick = 320; tick >= 0; tick--)
            assert_true_world(&h, tac_replay_seek(replay, tick, NULL), tick);
        tac_rng rng = {SEED};
        for (int i = 0; i < 300; i++) {
            int32_t tick = tac_rng_between(&rng, 0, h.ticks);
            assert_true_world(&h, tac_replay_seek(replay, tick, NULL), tick);
        }
        tac_replay_close(replay);
    }
    history_free(&h);
}

Test(reading, a_seek_reads_a_small_part_of_an_indexed_file)
{
    history h = {.ticks = 4000};
    history_record(&h);
    tac_replay *replay = tape_open(&h.tape);
    assert_true_world(&h, tac_replay_seek(replay, 2599, NULL), 2599);
    cr_assert_lt(h.tape.bytes_read, h.tape.bytes.size / 15);
    tac_replay_close(replay);
    history_free(&h);
}

Test(reading, a_file_is_followed_as_it_grows_and_is_never_a_second_behind)
{
    history h = {.ticks = 230};
    history_record(&h);
    size_t whole = h.tape.bytes.size;
    h.tape.bytes.size = h.sizes[0];
    tac_replay *replay = tape_open(&h.tape);
    for (int32_t tick = 1; tick <= h.ticks; tick++) {
        /* The writer is caught part of the way through, and then finishes. */
        for (size_t size = h.sizes[tick - 1]; size < h.sizes[tick]; size += 29) {
            h.tape.bytes.size = size;
            cr_assert(tac_replay_refresh(replay, NULL));
            cr_assert_lt(tac_replay_last_tick(replay), tick);
        }
        h.tape.bytes.size = h.sizes[tick];
        cr_assert(tac_replay_refresh(replay, NULL));
        int32_t last = tac_replay_last_tick(replay);
        cr_assert_lt(tick - last, 10);
        assert_true_world(&h, tac_replay_seek(replay, last, NULL), last);
    }
    cr_assert_not(tac_replay_complete(replay));
    h.tape.bytes.size = whole;
    cr_assert(tac_replay_refresh(replay, NULL));
    cr_assert(tac_replay_complete(replay));
    tac_replay_close(replay);
    history_free(&h);
}

Test(reading, a_lagging_disk_loses_state_until_a_keyframe_and_never_a_command)
{
    history h = {.ticks = 120, .lag_from = 34, .lag_to = 67};
    history_record(&h);
    tac_replay *replay = tape_open(&h.tape);
    tac_timeline *timeline = tac_timeline_open(replay, &(tac_verify_desc){0});
    for (int32_t tick = 0; tick <= h.ticks; tick++) {
        tac_frame frame;
        cr_assert(tac_replay_frame(replay, tick, &frame, NULL));
        assert_true_frame(&h, &frame);
        tac_error error;
        const tac_world *world = tac_replay_seek(replay, tick, &error);
        if (tick >= 34 && tick < 67)
            cr_assert(!world && error.status == TAC_ERROR_NOT_FOUND, "tick %d", tick);
        else
            assert_true_world(&h, world, tick);
        assert_true_world(&h, tac_timeline_seek(timeline, tick, NULL), tick);
    }
    tac_verify_result result = tape_check(&h.tape, (tac_verify_desc){0});
    cr_assert_eq(result.finding, TAC_FOUND_NOTHING);
    cr_assert_eq(result.scan.ticks_with_state, 121 - 33);
    tac_verify_result_free(&result);
    tac_timeline_destroy(timeline);
    tac_replay_close(replay);
    history_free(&h);
}

Test(reading, a_cut_verifies_wherever_it_starts_even_within_a_gap)
{
    history h = {.ticks = 130, .lag_from = 34, .lag_to = 67};
    history_record(&h);
    tac_replay *whole = tape_open(&h.tape);
    for (int32_t first = 0; first <= 130; first += 5) {
        tape part = {0};
        int32_t last = tac_min(first + 41, 130);
        cr_assert(tape_copy(whole, first, last, first % 2 == 0, &part));
        tac_verify_result result = tape_check(&part, (tac_verify_desc){0});
        cr_assert_eq(result.finding, TAC_FOUND_NOTHING, "from tick %d", first);
        cr_assert_eq(result.hash, h.hashes[last]);
        tac_verify_result_free(&result);
        tac_buffer_free(&part.bytes);
    }
    tac_replay_close(whole);
    history_free(&h);
}

/* A later version may add a kind of chunk anywhere, and an item to the end of any record. */
Test(reading, what_a_later_version_adds_is_passed_over)
{
    history h = {.ticks = 120};
    history_record(&h);
    tac_replay *old = tape_open(&h.tape);
    tape later = {0};
    tac_buffer plain = {0};
    tac_preamble_write(&later.bytes);
    tac_chunk chunk;
    for (uint64_t at = TAC_PREAMBLE_BYTES;
         tac_chunk_at(tac_replay_chunks(old), at, &chunk) && chunk.kind != TAC_CHUNK_INDEX;
         at = tac_chunk_end(&chunk)) {
        cr_assert(tac_chunk_load(tac_replay_chunks(old), &chunk, &plain, NULL));
        plain.data[0]++; /* the length of a short array */
        tac_pack_text(&plain, "news");
        tac_chunk_write(chunk, tac_buffer_bytes(&plain), 0, NULL, &later.bytes);
        chunk.kind = 200;
        tac_chunk_write(chunk, (tac_bytes){(const uint8_t *)"events", 6}, 0, NULL, &later.bytes);
    }
    tac_replay *replay = tape_open(&later);
    cr_assert_eq(tac_replay_last_tick(replay), 120);
    assert_every_tick(&h, replay);
    cr_assert(tac_replay_verify(replay, &(tac_verify_desc){0}, NULL));
    tac_replay_close(replay);
    tac_replay_close(old);
    tac_buffer_free(&plain);
    tac_buffer_free(&later.bytes);
    history_free(&h);
}

Test(reading, the_index_of_the_longest_match_is_no_larger_and_still_even)
{
    tac_index *index = TAC_NEW(tac_index);
    enum { DAY_TICKS = 24 * 3600 * 60 };
    for (int32_t tick = 0; tick < DAY_TICKS; tick += 60)
        tac_index_offer(index, (tac_index_entry){tick, 16 + (uint64_t)tick});
    for (int32_t tick = 0; tick < DAY_TICKS; tick += 9973) {
        tac_index_entry mark = index->entries[tac_index_find(index, tick)];
        cr_assert(mark.tick <= tick && tick - mark.tick < 60 * 60, "tick %d has mark %d", tick,
                  mark.tick);
        cr_assert_eq(mark.offset, 16 + (uint64_t)mark.tick);
    }
    free(index);
}

/* Only a type that has no entities differs, and with no natives neither side can be simulated. */
Test(reading, equal_hashes_are_not_said_to_part)
{
#define GAME(spare)                                                                                \
    "<game><types><type name='a'><component class='Motion'/></type><type name='b'><component "     \
    "class='" spare "'/></type></types><scenario name='s'><spawn type='a'/></scenario></game>"
    const char *const games[] = {GAME("Position"), GAME("Motion")};
    tape tapes[2] = {0};
    tac_replay *replays[2];
    for (int i = 0; i < 2; i++) {
        tac_sim *sim = start_sim(load_xml(games[i]), SEED, 0);
        tac_recorder_desc desc = {tape_sink(&tapes[i]), sim, .commands_only = true};
        cr_assert(tac_recorder_finish(tac_recorder_create(&desc), NULL));
        end_sim(sim);
        replays[i] = tape_open(&tapes[i]);
    }
    tac_frame frames[2];
    for (int i = 0; i < 2; i++) cr_assert(tac_replay_frame(replays[i], 0, &frames[i], NULL));
    cr_assert_eq(frames[0].hash, frames[1].hash);
    tac_report *report =
        tac_replay_compare(replays[0], "a", replays[1], "b", &(tac_verify_desc){0}, NULL);
    cr_assert(report && tac_report_tick(report) == -1);
    tac_report_destroy(report);
    for (int i = 0; i < 2; i++) {
        tac_replay_close(replays[i]);
        tac_buffer_free(&tapes[i].bytes);
    }
}

Test(reading, bulky_state_that_hardly_shrinks_is_stored_plain_and_reads_back)
{
    tape t = {0};
    tac_sim *sim = start_sim(load_shipped("zombies", "field", "count=30000"), 1, 0);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){tape_sink(&t), sim});
    for (int32_t tick = 1; tick <= 24; tick++) {
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    cr_assert(tape_chunk(&t, TAC_CHUNK_DELTAS, 0).compressed);
    cr_assert_not(tape_chunk(&t, TAC_CHUNK_DELTAS, 4).compressed);
    tac_replay *replay = tape_open(&t);
    tac_hasher hasher = {0};
    const tac_world *world = tac_replay_seek(replay, 24, NULL);
    cr_assert_eq(tac_world_hash(world, TAC_FILTER_ALL, &hasher), tac_sim_hash(sim));
    cr_assert_eq(tac_world_tick_rate(world), 20);
    tac_hasher_free(&hasher);
    tac_replay_close(replay);
    tac_buffer_free(&t.bytes);
    end_sim(sim);
}
