/* Timelines: going to any tick of a match, forward or back.
 *
 * A replay's timeline reads the state track, and simulates wherever that has nothing. A live
 * timeline keeps, in memory, the ticks that it is given. */
#ifndef TACTUS_TIMELINE_H
#define TACTUS_TIMELINE_H

#include <tactus/match.h>

typedef struct tac_timeline tac_timeline;

/* Makes the timeline of a replay, which must outlive it. `desc` says how to simulate, if that is
 * needed. */
TAC_API tac_timeline *tac_timeline_open(tac_replay *replay, const tac_verify_desc *desc);
/* Makes a live timeline that starts with a copy of `world`. When it holds more than `max_bytes`, it
 * forgets its oldest ticks. */
TAC_API tac_timeline *tac_timeline_create(const tac_world *world, size_t max_bytes);
TAC_API void tac_timeline_destroy(tac_timeline *timeline);

/* Copies a later tick into a live timeline. Skipping ticks leaves a gap, and a tick that is not
 * later starts the timeline again. */
TAC_API void tac_timeline_add(tac_timeline *timeline, const tac_world *world);

TAC_API int32_t tac_timeline_first_tick(const tac_timeline *timeline);
TAC_API int32_t tac_timeline_last_tick(const tac_timeline *timeline);

/* The state at a tick, which is lent until the next seek or add. A replay's timeline checks it
 * against the recorded hash, and returns NULL if it cannot be had. A live timeline never fails: it
 * gives the last tick that it holds up to that one, or else its first. */
TAC_API const tac_world *tac_timeline_seek(tac_timeline *timeline, int32_t tick, tac_error *error);
/* The size of the delta that leads to a tick, before compression. 0 if none is kept. */
TAC_API size_t tac_timeline_delta_size(tac_timeline *timeline, int32_t tick);

/* These two are for a replay's timeline. Each has its own place in the match, so neither slows
 * tac_timeline_seek. */

/* Reads the replay from its first tick, one tick on each call, and lends that state until the next.
 * If it has to simulate, it leaves checkpoints that make later seeks quick. After the last tick it
 * returns NULL with TAC_ERROR_NOT_FOUND; call it again if the replay grows. */
TAC_API const tac_world *tac_timeline_scan(tac_timeline *timeline, tac_error *error);
/* A simulation of the replay, at a tick, with the replay as its source. It is lent until the next
 * call, and you may step it. Fails with TAC_ERROR_VERSION if this build gets another hash. */
TAC_API tac_match *tac_timeline_simulate(tac_timeline *timeline, int32_t tick, tac_error *error);

#endif
