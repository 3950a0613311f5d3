/* Timelines: going to any tick of a match, forward or back.
 *
 * A replay's timeline reads the state track, and simulates wherever that has nothing. A live
 * timeline keeps, in memory, the ticks that it is given. */
#ifndef TACTUS_TIMELINE_H
#define TACTUS_TIMELINE_H

#include <tactus/match.h>

typedef struct tac_timeline tac_timeline;

/* Makes the timeline of a replay, which must outlive it. It copies `desc`, which says how to
 * simulate the ticks that have no recorded state. */
TAC_API tac_timeline *tac_timeline_open(tac_replay *replay, const tac_verify_desc *desc);
/* Makes a live timeline that starts with a copy of `world`. When it holds more than `max_bytes`, it
 * forgets its oldest ticks. */
TAC_API tac_timeline *tac_timeline_create(const tac_world *world, size_t max_bytes);
/* Frees the timeline and all that it has lent. */
TAC_API void tac_timeline_destroy(tac_timeline *timeline);

/* Copies a world of the same game into a live timeline. Skipping ticks leaves a gap. A tick that is
 * not later than the last one starts the timeline again. */
TAC_API void tac_timeline_add(tac_timeline *timeline, const tac_world *world);

/* These two return the first and the last tick that the timeline holds. */
TAC_API int32_t tac_timeline_first_tick(const tac_timeline *timeline);
TAC_API int32_t tac_timeline_last_tick(const tac_timeline *timeline);

/* Returns the state at a tick, which is lent until the next seek or add. A replay's timeline checks
 * it against the recorded hash, and fails if it can neither read nor simulate that tick. A live
 * timeline never fails: it gives the last tick that it holds up to that one, or else its first. */
TAC_API const tac_world *tac_timeline_seek(tac_timeline *timeline, int32_t tick, tac_error *error);
/* Returns the bytes of the delta that leads to a tick, before compression, or 0 if none is kept. */
TAC_API size_t tac_timeline_delta_size(tac_timeline *timeline, int32_t tick);

/* The last two functions are only for a replay's timeline. Each keeps its own position in the
 * match, so neither slows tac_timeline_seek. */

/* Returns the state at the replay's first tick, and on each later call at the next tick. The state
 * is lent until the next call. If it has to simulate, it leaves checkpoints that make later seeks
 * quick. After the last tick it fails with TAC_ERROR_NOT_FOUND; call it again if the replay
 * grows. */
TAC_API const tac_world *tac_timeline_scan(tac_timeline *timeline, tac_error *error);
/* Returns a match that is at a tick of the replay, and has the replay as its source. It is lent
 * until the next call, and you may step it. The next call may reuse it, so an observer or event
 * list that you give it must outlive the timeline. Fails with TAC_ERROR_VERSION if this build gets
 * another hash. */
TAC_API tac_match *tac_timeline_simulate(tac_timeline *timeline, int32_t tick, tac_error *error);

#endif
