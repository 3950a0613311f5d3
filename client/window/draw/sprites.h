/* Drawings and icons. Each is shaded into the atlas at about the size that it is shown at, and from
 * then on costs one quad. */
#ifndef TACTUS_WINDOW_DRAW_SPRITES_H
#define TACTUS_WINDOW_DRAW_SPRITES_H

#include "draw/canvas.h"

typedef struct sprite {
    const tac_drawing *drawing;
    uint64_t name; /* differs for each drawing that the atlas may hold */
    tac_colour owner;
    uint32_t conditions;
    bool flat; /* with no shadow */
} sprite;

/* `half` is what one unit of the drawing comes to, each way. */
void sprite_put(canvas *c, const sprite *s, point middle, point half, point heading,
                tac_colour tint);

/* The window's own, which follow those that a look may name. */
typedef enum icon {
    ICON_PLAY = TAC_ACTION_ICON_COUNT,
    ICON_PAUSE,
    ICON_STEP_BACK,
    ICON_STEP_ON,
    ICON_LEFT,
    ICON_RIGHT,
    ICON_TICK,
    ICON_STAR,
    ICON_COUNT,
} icon;

void icon_put(canvas *c, int32_t which, point middle, float radius, tac_colour colour);

#endif
