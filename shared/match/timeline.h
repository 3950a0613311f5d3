/* The private state of a timeline. timeline.c has the live kind and what both kinds share, and
 * timeline_replay.c has the kind that reads a replay. */
#ifndef TAC_MATCH_TIMELINE_H
#define TAC_MATCH_TIMELINE_H

#include "match/checkpoints.h"
#include "world/delta.h"
#include <tactus/timeline.h>
#include <tactus/view.h>

/* One position in a replay, with the simulation that reaches it where no state was recorded. */
typedef struct tac_playhead {
    tac_replay *replay;
    tac_match *match;     /* NULL until it has had to simulate */
    int32_t checked_tick; /* the last tick at which the match had the recorded hash */
    bool simulating;      /* the last state came from the match, not from the state track */
} tac_playhead;

struct tac_timeline {
    tac_checkpoints checkpoints;

    /* These are for a replay's timeline. The scanner has its own reader of the same storage. */
    tac_verify_desc desc;
    tac_content *own_content;
    tac_playhead seeker, scanner, simulator;
    int32_t scanned;  /* how many ticks the scanner has returned */
    int32_t halvings; /* how often every other checkpoint has been dropped */

    /* These are for a live timeline. */
    size_t max_bytes;
    tac_view *latest;
    tac_delta_writer *writer;
    tac_buffer scratch; /* for the writer, which reserves more than a delta takes */
    tac_world *sought;
    bool is_sought_known;
};

/* Implements tac_timeline_seek for a replay's timeline. */
const tac_world *tac_timeline_seek_replay(tac_timeline *timeline, int32_t tick, tac_error *error);

#endif
