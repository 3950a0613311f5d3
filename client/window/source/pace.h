/* The clock of something that is watched: whether it runs, and how fast. */
#ifndef TACTUS_WINDOW_SOURCE_PACE_H
#define TACTUS_WINDOW_SOURCE_PACE_H

#include "draw/geometry.h"

enum { SLOWEST = -2, FASTEST = 6 };

/* Zero runs at the game's own speed. */
typedef struct pace {
    bool paused;
    int32_t doublings; /* of the speed */
    double time;       /* in ticks. The one that is shown is the next whole number up. */
} pace;

static inline void pace_run(pace *p, float seconds, int32_t tick_rate)
{
    p->time =
        p->paused ? ceil(p->time) : p->time + ldexp((double)seconds * tick_rate, p->doublings);
}

static inline int32_t pace_tick(const pace *p) { return (int32_t)ceil(p->time); }
/* Of the way from the tick before to that one. */
static inline float pace_part(const pace *p) { return (float)(1 + p->time - ceil(p->time)); }

#endif
