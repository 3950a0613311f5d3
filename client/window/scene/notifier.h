/* Turning a tick's presentation events into the notices and flashes that a look asks for. */
#ifndef TACTUS_WINDOW_SCENE_NOTIFIER_H
#define TACTUS_WINDOW_SCENE_NOTIFIER_H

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
typedef struct notifier {
    TAC_ARRAY(tiding) tidings;
    struct notifier_memory {
        double level;
        int32_t quiet_until;
    } * memories; /* by reaction, then by seat */
    int32_t tick;
    tac_buffer text;
} notifier;

/* Replaces the tidings with those for the outlook's viewer. Nothing rises on the first tick after
 * a leap. */
void notifier_listen(notifier *h, const tac_look *look, tac_formula_scope outlook);
void notifier_free(notifier *h);

#endif
