/* Points, boxes and colours, and cutting a box up to lay things out in it. */
#ifndef TACTUS_WINDOW_DRAW_GEOMETRY_H
#define TACTUS_WINDOW_DRAW_GEOMETRY_H

#include <math.h>

#include "content/looks/look.h"

#define TURN 6.2831853F

typedef struct point {
    float x, y;
} point;

typedef struct box {
    float x, y, w, h;
} box;

/* Unlike fminf and fmaxf, these compile to one instruction. */
static inline float least(float a, float b) { return a < b ? a : b; }
static inline float most(float a, float b) { return a > b ? a : b; }
static inline float clamp(float value, float low, float high)
{
    return least(most(value, low), high);
}

static inline point point_add(point a, point b) { return (point){a.x + b.x, a.y + b.y}; }
static inline point point_less(point a, point b) { return (point){a.x - b.x, a.y - b.y}; }
static inline point point_times(point a, float k) { return (point){a.x * k, a.y * k}; }
static inline float point_length(point a) { return sqrtf(a.x * a.x + a.y * a.y); }
static inline point point_at_angle(float angle) { return (point){cosf(angle), sinf(angle)}; }

static inline point point_between(point a, point b, float part)
{
    return point_add(a, point_times(point_less(b, a), part));
}

static inline bool box_has(box b, point p)
{
    return p.x >= b.x && p.y >= b.y && p.x < b.x + b.w && p.y < b.y + b.h;
}

static inline bool boxes_meet(box a, box b)
{
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

static inline box box_within(box a, box b)
{
    point corner = {most(a.x, b.x), most(a.y, b.y)};
    return (box){corner.x, corner.y, most(least(a.x + a.w, b.x + b.w) - corner.x, 0),
                 most(least(a.y + a.h, b.y + b.h) - corner.y, 0)};
}

static inline box box_over(box a, box b)
{
    point corner = {least(a.x, b.x), least(a.y, b.y)};
    return (box){corner.x, corner.y, most(a.x + a.w, b.x + b.w) - corner.x,
                 most(a.y + a.h, b.y + b.h) - corner.y};
}

static inline point box_middle(box b) { return (point){b.x + b.w / 2, b.y + b.h / 2}; }
static inline box box_round(point p, float w, float h)
{
    return (box){p.x - w / 2, p.y - h / 2, w, h};
}

static inline box box_inset(box b, float x, float y)
{
    return (box){b.x + x, b.y + y, b.w - 2 * x, b.h - 2 * y};
}

static inline box box_of_corners(point a, point b)
{
    return (box){least(a.x, b.x), least(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

/* Each returns a strip from one side, and takes that and the gap off the box. */
static inline box cut_top(box *b, float size, float gap)
{
    box strip = {b->x, b->y, b->w, size};
    b->y += size + gap;
    b->h -= size + gap;
    return strip;
}

static inline box cut_left(box *b, float size, float gap)
{
    box strip = {b->x, b->y, size, b->h};
    b->x += size + gap;
    b->w -= size + gap;
    return strip;
}

static inline box cut_bottom(box *b, float size, float gap)
{
    b->h -= size + gap;
    return (box){b->x, b->y + b->h + gap, b->w, size};
}

static inline box cut_right(box *b, float size, float gap)
{
    b->w -= size + gap;
    return (box){b->x + b->w + gap, b->y, size, b->h};
}

static inline tac_colour colour_faded(tac_colour c, float part)
{
    c.a = (uint8_t)((float)c.a * clamp(part, 0, 1));
    return c;
}

/* It keeps the first's opacity. */
static inline tac_colour colour_mixed(tac_colour a, tac_colour b, float part)
{
    return (tac_colour){(uint8_t)((float)a.r + (float)(b.r - a.r) * part),
                        (uint8_t)((float)a.g + (float)(b.g - a.g) * part),
                        (uint8_t)((float)a.b + (float)(b.b - a.b) * part), a.a};
}

#endif
