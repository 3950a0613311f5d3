/* A spectator of a live match, who may follow it or go back over the ticks that have arrived. */
#ifndef TACTUS_WINDOW_SOURCE_SPECTATOR_H
#define TACTUS_WINDOW_SOURCE_SPECTATOR_H

#include "screens/match_view.h"
#include "source/playback.h"
#include <tactus/timeline.h>

typedef struct spectator {
    tac_timeline *timeline;
    playback playback;
    bool behind; /* the playback chooses the tick to show, and new ticks are only stored */
} spectator;

/* Starts to keep the match from this world's tick. */
spectator *spectator_create(const tac_world *world);
/* Accepts NULL. */
void spectator_destroy(spectator *h);
/* Stores a tick that has arrived, and shows it unless the spectator is behind. */
void spectator_add_tick(spectator *h, match_view *mv, const tac_world *world);
/* Acts on any change to the playback. On each frame, call it before adding that frame's ticks. */
void spectator_advance(spectator *h, match_view *mv, float seconds);
/* Returns to the present on the next advance. */
void spectator_catch_up(spectator *h);

#endif
