/* The ticks of a live match that have come so far, kept in memory as snapshots and deltas. */
#ifndef TACTUS_WINDOW_SOURCE_TAPE_H
#define TACTUS_WINDOW_SOURCE_TAPE_H

#include "world/delta.h"

/* A snapshot, and the deltas that follow it. */
typedef struct stretch {
    int32_t first_tick;
    tac_buffer bytes;
    TAC_ARRAY(size_t) ends; /* of each tick's part of them */
} stretch;

typedef struct tape {
    size_t bytes, most_bytes;
    TAC_ARRAY(stretch) stretches; /* in the order of their ticks, perhaps with gaps between */
    tac_world *latest, *sought;
    bool sought_holds;
    tac_delta_writer *view;
} tape;

/* The schema must outlive it. Past `most_bytes` it forgets its oldest ticks. */
void tape_open(tape *t, const tac_schema *schema, size_t most_bytes);
void tape_close(tape *t);
/* The world's schema is equal to the tape's. A tick that is not the next leaves a gap, and one that
 * is not later starts the tape afresh. */
void tape_add(tape *t, const tac_world *world);

/* These need it to hold a tick. */
static inline int32_t tape_first_tick(const tape *t) { return t->stretches.items[0].first_tick; }
static inline int32_t tape_last_tick(const tape *t) { return t->latest->tick; }
/* The last tick that it holds up to that one, or else its first. Lent until it is next used. */
const tac_world *tape_seek(tape *t, int32_t tick);

#endif
