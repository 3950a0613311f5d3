/* Points, boxes and colours, and layout by cutting strips off a box. */
#ifndef TACTUS_WINDOW_DRAW_GEOMETRY_H
#define TACTUS_WINDOW_DRAW_GEOMETRY_H

#include <math.h>

#include "base/bytes.h"
#include "base/limits.h"
#include "base/memory.h"

#define TURN 6.2831853F

typedef struct point {
    float x, y;
} point;

typedef struct box {
    float x, y, w, h;
} box;

typedef struct rgba {
    uint8_t r, g, b, a;
} rgba;

/* Unlike fminf and fmaxf, these compile to one instruction. */
static inline float min_float(float a, float b) { return a < b ? a : b; }
static inline float max_float(float a, float b) { return a > b ? a : b; }
static inline float clamp(float value, float low, float high)
{
    return min_float(max_float(value, low), high);
}

static inline point point_add(point a, point b) { return (point){a.x + b.x, a.y + b.y}; }
static inline point point_subtract(point a, point b) { return (point){a.x - b.x, a.y - b.y}; }
static inline point point_scale(point a, float k) { return (point){a.x * k, a.y * k}; }
static inline float point_length(point a) { return sqrtf(a.x * a.x + a.y * a.y); }
static inline point point_at_angle(float angle) { return (point){cosf(angle), sinf(angle)}; }

static inline point point_lerp(point a, point b, float part)
{
    return point_add(a, point_scale(point_subtract(b, a), part));
}

static inline bool box_contains(box b, point p)
{
    return p.x >= b.x && p.y >= b.y && p.x < b.x + b.w && p.y < b.y + b.h;
}

static inline bool boxes_overlap(box a, box b)
{
    return a.x < b.x + b.w && b.x < a.x + a.w && a.y < b.y + b.h && b.y < a.y + a.h;
}

static inline box box_intersection(box a, box b)
{
    point corner = {max_float(a.x, b.x), max_float(a.y, b.y)};
    return (box){corner.x, corner.y, max_float(min_float(a.x + a.w, b.x + b.w) - corner.x, 0),
                 max_float(min_float(a.y + a.h, b.y + b.h) - corner.y, 0)};
}

static inline box box_union(box a, box b)
{
    point corner = {min_float(a.x, b.x), min_float(a.y, b.y)};
    return (box){corner.x, corner.y, max_float(a.x + a.w, b.x + b.w) - corner.x,
                 max_float(a.y + a.h, b.y + b.h) - corner.y};
}

static inline point box_centre(box b) { return (point){b.x + b.w / 2, b.y + b.h / 2}; }
static inline box box_centred(point p, float w, float h)
{
    return (box){p.x - w / 2, p.y - h / 2, w, h};
}

static inline box box_inset(box b, float x, float y)
{
    return (box){b.x + x, b.y + y, b.w - 2 * x, b.h - 2 * y};
}

static inline box box_of_corners(point a, point b)
{
    return (box){min_float(a.x, b.x), min_float(a.y, b.y), fabsf(a.x - b.x), fabsf(a.y - b.y)};
}

/* Each of these four returns a strip from one side, and removes it and the gap from the box. */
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

/* The bits are 0xRRGGBBAA. */
static inline rgba colour_of_bits(uint32_t bits)
{
    return (rgba){(uint8_t)(bits >> 24), (uint8_t)(bits >> 16), (uint8_t)(bits >> 8),
                  (uint8_t)bits};
}

static inline rgba colour_faded(rgba c, float part)
{
    c.a = (uint8_t)((float)c.a * clamp(part, 0, 1));
    return c;
}

static inline rgba colour_multiplied(rgba a, rgba b)
{
    return (rgba){(uint8_t)(a.r * (b.r + 1) >> 8), (uint8_t)(a.g * (b.g + 1) >> 8),
                  (uint8_t)(a.b * (b.b + 1) >> 8), (uint8_t)(a.a * (b.a + 1) >> 8)};
}

/* Blends from `a` toward `b`. The result has the opacity of `a`. */
static inline rgba colour_mixed(rgba a, rgba b, float part)
{
    return (rgba){(uint8_t)((float)a.r + (float)(b.r - a.r) * part),
                  (uint8_t)((float)a.g + (float)(b.g - a.g) * part),
                  (uint8_t)((float)a.b + (float)(b.b - a.b) * part), a.a};
}

#endif
