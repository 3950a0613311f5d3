/* Groups of shapes, and icons. Each is rendered into the atlas at about the size that it is shown
 * at, and from then on costs one quad. */
#ifndef TACTUS_WINDOW_DRAW_SHAPES_H
#define TACTUS_WINDOW_DRAW_SHAPES_H

#include "draw/canvas.h"
#include "draw/theme.h"

/* Lengths are in units of the drawing's size, and x points to the front. */
typedef struct look_shape {
    tac_shape_kind kind;
    float x, y, half_width, half_height, round;
    const float *points; /* x and y in turn */
    int32_t point_count;
    look_ink fill, edge;
    uint32_t needs; /* the bit of the condition under which it is drawn, or 0 */
} look_shape;

typedef struct shape_group {
    const look_shape *shapes;
    int32_t shape_count;
    float reach;   /* how far the shapes extend from the centre */
    uint64_t name; /* identifies the shapes in the atlas */
    rgba owner;
    uint32_t conditions;
    bool flat; /* it has no shadow */
} shape_group;

/* `half` is the width and height on the screen of one unit of the drawing. */
void shapes_put(canvas *c, const shape_group *s, point middle, point half, point heading,
                rgba tint);

/* The window's own icons. They are numbered after those that a look may name. */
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

void icon_put(canvas *c, int32_t which, point middle, float radius, rgba colour);

#endif
