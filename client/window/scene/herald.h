/* Turning a tick's presentation events into the notices and flashes that a look asks for. */
#ifndef TACTUS_WINDOW_SCENE_HERALD_H
#define TACTUS_WINDOW_SCENE_HERALD_H

#include "draw/text.h"

typedef struct tiding {
    const tac_reaction *reaction;
    int32_t tick;
    int32_t seat; /* that it is for, or 0 for all */
    bool placed;
    point place;
    float size; /* of a flash */
    words text; /* of a notice */
} tiding;

/* Zero is ready, and serves one look. */
typedef struct herald {
    TAC_ARRAY(tiding) tidings;
    struct herald_memory {
        double level;
        int32_t quiet_until;
    } * memories; /* by reaction, then by seat */
    int32_t tick;
    tac_buffer text;
} herald;

/* Replaces the tidings with those for the outlook's viewer. Nothing rises on the first tick after
 * a leap. */
void herald_listen(herald *h, const tac_look *look, tac_outlook outlook);
void herald_free(herald *h);

#endif
