/* A spectator's hold on time: keeping up with a live match, or looking back over what has come. */
#ifndef TACTUS_WINDOW_SOURCE_HINDSIGHT_H
#define TACTUS_WINDOW_SOURCE_HINDSIGHT_H

#include "screens/stage.h"
#include "source/pace.h"
#include "source/tape.h"

typedef struct hindsight {
    tac_schema *schema;
    tape tape;
    tac_world *fogged; /* in which a seat's fog is worked out */
    pace pace;
    int32_t viewer; /* a seat, or 0 */
    bool scrubbing;
    bool behind; /* the pace says what is shown, and not the coming of ticks */
} hindsight;

/* From that tick on. */
hindsight *hindsight_create(const tac_world *world);
/* Accepts NULL. */
void hindsight_destroy(hindsight *h);
/* Keeps a tick that has come, and shows it unless it is behind. */
void hindsight_take(hindsight *h, stage *st, const tac_world *world);
/* Acts on any change to its pace or its viewer. Call it before the ticks of a frame are taken. */
void hindsight_advance(hindsight *h, stage *st, float seconds);
/* It will be live from its next advance. */
void hindsight_catch_up(hindsight *h);

#endif
