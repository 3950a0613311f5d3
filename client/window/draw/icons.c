/* The icons, as drawings. */
#include "draw/shapes.h"

enum { KEY_ICON = 5 };

#define PATH(shape, half_stroke, ...)                                                              \
    {                                                                                              \
        shape, .half_width = (half_stroke), .points = (const float[]){__VA_ARGS__},                \
               .point_count = TAC_COUNT(((const float[]){__VA_ARGS__})) / 2, .fill = {             \
                   TAC_INK_OWNER                                                                   \
               }                                                                                   \
    }
#define STROKE(...) PATH(TAC_SHAPE_LINE, 1.1F, __VA_ARGS__)
#define SOLID(...) PATH(TAC_SHAPE_POLYGON, 0, __VA_ARGS__)
#define SLAB(x, y, w, h, round)                                                                    \
    {                                                                                              \
        TAC_SHAPE_BOX, x, y, w, h, round, .fill = { TAC_INK_OWNER }                                \
    }

/* Icons are given in coordinates from -10 to 10. */
enum { REACH = 10, MAX_SHAPES = 4, MAX_POINTS = 10 };

static const look_shape icons[ICON_COUNT][MAX_SHAPES] = {
    [TAC_ICON_NONE] = {SLAB(0, 0, 4, 4, 4)},
    [TAC_ICON_MOVE] = {STROKE(-7, 7, 4, -4), SOLID(8, -8, 7, 2, -2, -7)},
    [TAC_ICON_ATTACK] = {SOLID(9, -9, 8, -5, -2, 5, -5, 2, 5, -8), STROKE(-7, 0, 0, 7),
                         STROKE(-4, 4, -8, 8)},
    [TAC_ICON_STOP] = {SOLID(-3, -8, 3, -8, 8, -3, 8, 3, 3, 8, -3, 8, -8, 3, -8, -3)},
    [TAC_ICON_HOLD] = {SOLID(0, -9, 7, -6, 7, 1, 4, 6, 0, 9, -4, 6, -7, 1, -7, -6)},
    [TAC_ICON_PATROL] = {STROKE(-7, -4, 4, -4), SOLID(9, -4, 3, 0, 3, -8), STROKE(7, 4, -4, 4),
                         SOLID(-9, 4, -3, 8, -3, 0)},
    [TAC_ICON_FLAG] = {STROKE(-6, 8, -6, -8), SOLID(-6, -9, 9, -4, -6, 2)},
    [TAC_ICON_CANCEL] = {STROKE(-6, -6, 6, 6), STROKE(6, -6, -6, 6)},
    [TAC_ICON_REPAIR] = {STROKE(-7, 7, 2, -2), SOLID(1, -9, 9, -1, 5, 3, -3, -5)},
    [TAC_ICON_GATHER] = {STROKE(-7, 8, 4, -4),
                         SOLID(-6, -7, 1, -8, 6, -6, 8, -1, 7, 6, 4, -1, 1, -4)},
    [TAC_ICON_UPGRADE] = {STROKE(-6, -1, 0, -7, 6, -1), STROKE(-6, 6, 0, 0, 6, 6)},
    [TAC_ICON_BELL] = {SOLID(0, -9, 4, -7, 5, 1, 8, 5, -8, 5, -5, 1, -4, -7), SLAB(0, 7, 2, 2, 2)},
    [ICON_PLAY] = {SOLID(-6, -8, 8, 0, -6, 8)},
    [ICON_PAUSE] = {SLAB(-4, 0, 2, 8, 1), SLAB(4, 0, 2, 8, 1)},
    [ICON_STEP_BACK] = {SOLID(7, -7, 7, 7, -4, 0), STROKE(-6, -6, -6, 6)},
    [ICON_STEP_ON] = {SOLID(-7, -7, 4, 0, -7, 7), STROKE(6, -6, 6, 6)},
    [ICON_LEFT] = {STROKE(3, -6, -3, 0, 3, 6)},
    [ICON_RIGHT] = {STROKE(-3, -6, 3, 0, -3, 6)},
    [ICON_TICK] = {STROKE(-7, 0, -2, 5, 7, -6)},
    [ICON_STAR] = {SOLID(0, -9, 3, -3, 9, -2, 4, 2, 6, 9, 0, 5, -6, 9, -4, 2, -9, -2, -3, -3)},
};

void icon_put(canvas *c, int32_t which, point middle, float radius, rgba colour)
{
    TAC_ASSERT(which >= 0 && which < ICON_COUNT);
    look_shape shapes[MAX_SHAPES];
    float points[MAX_SHAPES][2 * MAX_POINTS];
    int32_t count = 0;
    for (int32_t i = 0; i < MAX_SHAPES && icons[which][i].fill.kind; i++) {
        const look_shape *s = &icons[which][i];
        for (int32_t p = 0; p < 2 * s->point_count; p++) points[i][p] = s->points[p] / REACH;
        shapes[count++] = (look_shape){s->kind,
                                       s->x / REACH,
                                       s->y / REACH,
                                       s->half_width / REACH,
                                       s->half_height / REACH,
                                       s->round / REACH,
                                       points[i],
                                       s->point_count,
                                       s->fill};
    }
    shapes_put(c,
               &(shape_group){shapes, count, 1,
                              hash_combine(hash_combine(0, KEY_ICON), (uint64_t)which), WHITE,
                              .flat = true},
               middle, (point){radius, radius}, (point){1, 0}, colour);
}
