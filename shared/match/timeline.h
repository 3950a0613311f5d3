/* The inside of a timeline. timeline.c has what both kinds share and the live kind, and
 * timeline_replay.c the kind that reads a replay. */
#ifndef TAC_MATCH_TIMELINE_H
#define TAC_MATCH_TIMELINE_H

#include "match/checkpoints.h"
#include "world/delta.h"
#include <tactus/timeline.h>
#include <tactus/view.h>

/* One place in a replay. */
typedef struct tac_playhead {
    tac_replay *replay;
    tac_match *match;     /* NULL until it has had to simulate */
    int32_t checked_tick; /* the last at which the match had the recorded hash */
    bool simulating;      /* the state that it gave last was the match's */
} tac_playhead;

struct tac_timeline {
    tac_checkpoints checkpoints;

    /* Of a replay. The scanner has a reader of its own, on the same storage. */
    tac_verify_desc desc;
    tac_content *own_content;
    tac_playhead seeker, scanner, simulator;
    int32_t scanned;   /* ticks */
    int32_t thinnings; /* how often every other checkpoint has been dropped */

    /* Of a live match. */
    size_t max_bytes;
    tac_view *latest;
    tac_delta_writer *writer;
    tac_buffer scratch; /* for the writer, which reserves more than a delta takes */
    tac_world *sought;
    bool is_sought_known;
};

const tac_world *tac_timeline_seek_replay(tac_timeline *timeline, int32_t tick, tac_error *error);

#endif
