/* Reads a replay from end to end, a little on each frame, to gather its statistics. */
#ifndef TACTUS_WINDOW_SOURCE_SCOUT_H
#define TACTUS_WINDOW_SOURCE_SCOUT_H

#include "scene/match_stats.h"
#include "source/replay_source.h"

/* Zero is closed. */
typedef struct scout {
    replay_source replay_source;
    int32_t next; /* tick */
    tac_error failure;
    /* Snapshots of a replay that has none of its own, so that seeking need not start afresh. */
    TAC_ARRAY(struct landmark {
        int32_t tick;
        tac_buffer snapshot;
    })
    landmarks;
    int32_t thinnings;
} scout;

bool scout_open(scout *s, const char *path, tac_natives natives, tac_error *error);
void scout_close(scout *s);
/* For a few milliseconds. False once there is no more to do. */
bool scout_work(scout *s, const scene *shown, match_stats *into);
/* Moves a simulation of the same replay to the last landmark before the tick, if that helps. */
void scout_lend(const scout *s, tac_sim *sim, int32_t tick);

#endif
