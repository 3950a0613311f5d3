/* Tests that a damaged replay never gives a wrong frame or a wrong world. */
#include <string.h>

#include "base/random.h"
#include "tape.h"

enum { SEED = 77 };

/* Checks every frame and world that can be read, and returns how many ticks had a world. */
static int32_t assert_never_false(const history *h, tac_replay *replay)
{
    int32_t shown = 0;
    cr_assert_leq(tac_replay_last_tick(replay), h->ticks);
    for (int32_t tick = 0; tick <= tac_replay_last_tick(replay); tick++) {
        tac_frame frame;
        if (tac_replay_frame(replay, tick, &frame, NULL)) assert_true_frame(h, &frame);
        const tac_world *world = tac_replay_seek(replay, tick, NULL);
        if (world) assert_true_world(h, world, tick);
        shown += world != NULL;
    }
    return shown;
}

Test(damage, a_file_cut_at_any_byte_gives_a_true_prefix)
{
    history h = {.ticks = 115};
    history_record(&h);
    size_t whole = h.tape.bytes.size;
    int32_t flushed = -1; /* the last tick after which the file was no longer than this */
    for (size_t size = 0; size < whole; size++) {
        h.tape.bytes.size = size;
        for (int32_t tick = flushed + 1; tick <= h.ticks && h.sizes[tick] <= size; tick++)
            if (!tick || h.sizes[tick] > h.sizes[tick - 1]) flushed = tick;
        tac_error error;
        tac_replay *replay = tape_try(&h.tape, &error);
        if (flushed < 0) {
            cr_assert(!replay && strstr(error.message, size ? "cut short" : "empty"), "%zu bytes",
                      size);
            continue;
        }
        cr_assert(replay && !tac_replay_complete(replay), "%zu bytes", size);
        int32_t last = tac_replay_last_tick(replay);
        cr_assert(last == flushed || (size > h.sizes[h.ticks] && last == h.ticks), "%zu bytes",
                  size);
        assert_true_world(&h, tac_replay_seek(replay, last, NULL), last);
        tac_chunk_scan scan;
        cr_assert(tac_replay_scan_chunks(replay, &scan, &(tac_verify_desc){0}, NULL) &&
                      !scan.damage_count,
                  "%zu bytes", size);
        if (size % 23 == 0) {
            cr_assert_eq(assert_never_false(&h, replay), last + 1);
            cr_assert(tac_replay_verify(replay, &(tac_verify_desc){0}, &error), "%s",
                      error.message);
        }
        tac_replay_close(replay);
    }
    history_free(&h);
}

/* Returns the chunk that holds a byte of an undamaged file. */
static tac_chunk chunk_holding(tac_replay *replay, size_t offset)
{
    tac_chunk chunk = {0};
    for (uint64_t at = TAC_PREAMBLE_BYTES; at <= offset; at = tac_chunk_end(&chunk))
        if (!tac_chunk_at(tac_replay_chunks(replay), at, &chunk)) cr_assert_fail();
    return chunk;
}

static void assert_flip_is_contained(history *h, tac_chunk hit)
{
    tac_error error;
    tac_replay *replay = tape_try(&h->tape, &error);
    if (hit.kind <= TAC_CHUNK_HEADER) {
        cr_assert_null(replay);
        return;
    }
    cr_assert(replay, "%s", error.message);
    tac_verify_result result = tape_check(&h->tape, (tac_verify_desc){0});
    cr_assert_eq(result.finding, TAC_FOUND_DAMAGE);
    cr_assert_eq(result.scan.damage_count, 1);
    tac_chunk told = result.scan.damage[0];
    if (hit.tick_count)
        cr_assert(told.first_tick <= hit.first_tick && told.tick_count <= 10 &&
                  tac_chunk_last_tick(&told) == tac_chunk_last_tick(&hit));
    tac_verify_result_free(&result);

    /* Keyframes are 100 ticks apart. Only what lies between the damage and the next one is lost. */
    assert_never_false(h, replay);
    int32_t resumes = (tac_chunk_last_tick(&hit) / 100 + 1) * 100;
    for (int32_t tick = h->ticks; tick >= 0; tick -= 7) {
        bool spared = !hit.tick_count || tick < told.first_tick || tick >= resumes ||
                      (hit.kind == TAC_CHUNK_KEYFRAME && hit.first_tick);
        if (spared) assert_true_world(h, tac_replay_seek(replay, tick, NULL), tick);
    }
    tac_replay_close(replay);
}

Test(damage, a_flipped_bit_is_reported_with_its_ticks_and_never_played)
{
    history h = {.ticks = 240};
    history_record(&h);
    tac_replay *whole = tape_open(&h.tape);
    tac_rng rng = {SEED};
    cr_log_info("seed %d", SEED);
    for (int i = 0; i < 500; i++) {
        size_t offset = (size_t)tac_rng_between(&rng, 0, (int32_t)h.tape.bytes.size - 1);
        tac_chunk hit = chunk_holding(whole, offset);
        if (i % 2 && hit.kind) offset = (size_t)hit.offset + offset % TAC_CHUNK_HEAD_BYTES;
        uint8_t bit = (uint8_t)(1 << tac_rng_between(&rng, 0, 7));
        h.tape.bytes.data[offset] ^= bit;
        assert_flip_is_contained(&h, hit);
        h.tape.bytes.data[offset] ^= bit;
    }
    tac_replay_close(whole);
    history_free(&h);
}

Test(damage, a_missing_stretch_is_reported_and_what_follows_is_reached)
{
    history h = {.ticks = 240};
    history_record(&h);
    tac_buffer *bytes = &h.tape.bytes;
    memmove(bytes->data + h.sizes[30], bytes->data + h.sizes[60], bytes->size - h.sizes[60]);
    bytes->size -= h.sizes[60] - h.sizes[30];
    tac_replay *replay = tape_open(&h.tape);
    cr_assert_eq(assert_never_false(&h, replay), 31 + 141);
    tac_error error;
    cr_assert_not(tac_replay_verify(replay, &(tac_verify_desc){0}, &error));
    cr_assert_str_eq(error.message,
                     "the replay is damaged at ticks 31 to 60 (commands and hashes)");
    tac_replay_close(replay);
    history_free(&h);
}

static void use_in_every_way(tape *t)
{
    tac_error error;
    tac_replay *replay = tape_try(t, &error);
    if (!replay) return;
    int32_t first = tac_replay_first_tick(replay);
    int32_t last = tac_min(tac_replay_last_tick(replay), first + 200);
    for (int32_t tick = last; tick >= first; tick -= 3) tac_replay_seek(replay, tick, NULL);
    tac_replay_verify(replay, &(tac_verify_desc){0}, &error);
    tape copy = {0};
    tape_copy(replay, first, last, false, &copy);
    tac_buffer_free(&copy.bytes);
    tac_replay_close(replay);
}

/* The checksums are recomputed, so that the corrupt bytes reach the decoders. */
Test(damage, nonsense_with_good_checksums_is_survived)
{
    history h = {.ticks = 45};
    history_record(&h);
    tac_replay *whole = tape_open(&h.tape);
    tac_rng rng = {SEED};
    cr_log_info("seed %d", SEED);
    tac_buffer plain = {0};
    int32_t rejected = 0;
    for (int round = 0; round < 1500; round++) {
        tape forged = {0};
        tac_preamble_write(&forged.bytes);
        int32_t victim = tac_rng_between(&rng, 0, 14);
        tac_chunk chunk;
        for (uint64_t at = TAC_PREAMBLE_BYTES; tac_chunk_at(tac_replay_chunks(whole), at, &chunk);
             victim--) {
            at = tac_chunk_end(&chunk);
            tac_chunk_load(tac_replay_chunks(whole), &chunk, &plain, NULL);
            int32_t way = victim ? -1 : tac_rng_between(&rng, 0, 9);
            if (way == 0) chunk.kind = tac_rng_between(&rng, 0, TAC_CHUNK_END);
            if (way == 1) chunk.first_tick = tac_rng_between(&rng, 0, 60);
            if (way == 2) chunk.tick_count = tac_rng_between(&rng, 0, 30);
            for (int32_t n = way - 2; n > 0; n -= 3)
                plain.data[tac_rng_between(&rng, 0, (int32_t)plain.size - 1)] =
                    (uint8_t)tac_rng_next(&rng);
            tac_chunk_write(chunk, tac_buffer_bytes(&plain), 0, NULL, &forged.bytes);
        }
        use_in_every_way(&forged);
        tac_replay *replay = tape_try(&forged, NULL);
        const tac_world *world = replay ? tac_replay_seek(replay, 45, NULL) : NULL;
        rejected += !world;
        tac_replay_close(replay);
        tac_buffer_free(&forged.bytes);
    }
    cr_assert_gt(rejected, 300);
    tac_buffer_free(&plain);
    tac_replay_close(whole);
    history_free(&h);
}

Test(damage, what_is_no_replay_is_told_apart)
{
    static const struct {
        const char *bytes;
        size_t size;
        tac_status status;
        const char *words;
    } cases[] = {
        {"", 0, TAC_ERROR_MALFORMED, "empty"},
        {"<game name='x'/> and more", 25, TAC_ERROR_MALFORMED, "not a Tactus replay"},
        {"x", 1, TAC_ERROR_MALFORMED, "not a Tactus replay"},
        {"\x89TACREPLAY\n\1\0\0\0\xf5", 16, TAC_ERROR_MALFORMED, "copied as text"},
        {"\x89TACREPLAY\r\n\2\0\0\0", 16, TAC_ERROR_VERSION, "version 2, which is newer"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tape t = {{(uint8_t *)cases[i].bytes, cases[i].size}};
        tac_error error;
        cr_assert_null(tape_try(&t, &error));
        cr_assert_eq(error.status, cases[i].status);
        cr_assert(strstr(error.message, cases[i].words), "%s", error.message);
    }
}
