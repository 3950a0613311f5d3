/* Replays in memory, beside what really happened as they were recorded. */
#ifndef TESTS_REPLAY_TAPE_H
#define TESTS_REPLAY_TAPE_H

#include <criterion/criterion.h>

#include "planted.h"
#include "replay/recorder.h"
#include "support/game.h"
#include "tools/verify.h"

/* A replay's bytes in memory. A zeroed tape is empty. Readers see `bytes.size` bytes. */
typedef struct tape {
    tac_buffer bytes;
    bool lagging;
    size_t bytes_read;
} tape;

tac_sink tape_sink(tape *t);
/* Opens the tape's replay, or returns NULL. tape_open fails the test instead. */
tac_replay *tape_try(tape *t, tac_error *error);
tac_replay *tape_open(tape *t);
/* Returns the nth chunk of a kind, counting from 0. */
tac_chunk tape_chunk(tape *t, tac_chunk_kind kind, int32_t nth);
/* Copies a range of a replay's ticks to an empty tape. */
bool tape_copy(tac_replay *replay, int32_t first, int32_t last, bool commands_only, tape *to);
/* Verifies the tape's replay, which must open. The caller frees the result. */
tac_verify_result tape_check(tape *t, tac_verify_desc desc);

tac_content *load_bank(void);
/* Loads a game with one seat, whose three entities have this planted component between two honest
 * ones. It is active from tick 5. The command `poke` has one argument. */
tac_content *load_planted(const char *component);

/* A match of bank.xml between two random players. Set any of the first members. */
typedef struct history {
    int32_t ticks;
    bool commands_only;
    int32_t lag_from, lag_to; /* the sink lags from `lag_from` to just before `lag_to` */

    tape tape;
    uint64_t *hashes; /* these are by tick */
    tac_buffer *snapshots;
    tac_buffer *commands; /* packed, with their seats, numbers and refusals */
    size_t *sizes;        /* the size of the tape after the tick */
} history;

void history_record(history *h);
void history_free(history *h);

/* These two fail the test unless the frame or world is exactly what happened. */
void assert_true_frame(const history *h, const tac_frame *frame);
void assert_true_world(const history *h, const tac_world *world, int32_t tick);

#endif
