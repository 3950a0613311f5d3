/* The playback controls of a replay, a spectator or a sandbox: its time, speed and viewer. */
#ifndef TACTUS_WINDOW_SOURCE_PLAYBACK_H
#define TACTUS_WINDOW_SOURCE_PLAYBACK_H

#include "draw/geometry.h"

enum { SLOWEST = -2, FASTEST = 6 };

/* A zeroed struct plays at the game's own speed. */
typedef struct playback {
    bool paused;
    int32_t speed_log2; /* the speed is 2 to this power */
    double time;        /* in ticks; it is rounded up to give the tick that is shown */
    int32_t viewer;     /* the seat whose view is shown, or 0 for everything */
    bool scrubbing;     /* the user is dragging along the timeline */
} playback;

static inline void playback_advance(playback *p, float seconds, int32_t tick_rate)
{
    p->time =
        p->paused ? ceil(p->time) : p->time + ldexp((double)seconds * tick_rate, p->speed_log2);
}

static inline int32_t playback_tick(const playback *p) { return (int32_t)ceil(p->time); }
/* Returns the interpolation from the tick before to the one that is shown, from 0 to 1. */
static inline float playback_fraction(const playback *p)
{
    return (float)(1 + p->time - ceil(p->time));
}

#endif
