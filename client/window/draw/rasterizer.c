/* The software renderer, for pictures and for displays with no graphics card. It handles a pixel as
 * four 16-bit lanes of one integer. */
#include <string.h>

#include "draw/canvas.h"

#define LANES UINT64_C(0x00ff00ff00ff00ff)
enum { FRACTION_BITS = 16 };

static inline uint64_t spread(const rgba *c)
{
    uint32_t packed;
    memcpy(&packed, c, sizeof packed);
    return (packed | (uint64_t)packed << 24) & LANES;
}

static inline rgba gather(uint64_t lanes)
{
    uint32_t packed = (uint32_t)(lanes | lanes >> 24);
    rgba c;
    memcpy(&c, &packed, sizeof c);
    return c;
}

/* `part` is out of 256. */
static inline uint64_t blend(uint64_t a, uint64_t b, uint32_t part)
{
    return (a * (256 - part) + b * part) >> 8 & LANES;
}

static inline rgba sample(const rgba *texels, uint32_t u, uint32_t v)
{
    const rgba *t = texels + (size_t)(v >> FRACTION_BITS) % (ATLAS_SIDE - 1) * ATLAS_SIDE +
                    (u >> FRACTION_BITS) % (ATLAS_SIDE - 1);
    uint32_t across = u >> 8 & 255;
    return gather(blend(blend(spread(t), spread(t + 1), across),
                        blend(spread(t + ATLAS_SIDE), spread(t + ATLAS_SIDE + 1), across),
                        v >> 8 & 255));
}

static inline void lay(rgba *under, rgba over)
{
    *under = gather(spread(&over) + (spread(under) * (256U - over.a) >> 8 & LANES));
}

static inline rgba tinted(rgba c, rgba tint)
{
    return (rgba){(uint8_t)(c.r * (tint.r + 1) >> 8), (uint8_t)(c.g * (tint.g + 1) >> 8),
                  (uint8_t)(c.b * (tint.b + 1) >> 8), (uint8_t)(c.a * (tint.a + 1) >> 8)};
}

/* Narrows a row's span to where `at_zero + slope * x` is from 0 to 1. */
static void narrow(float at_zero, float slope, float *from, float *to)
{
    if (fabsf(slope) < 1e-9F) {
        if (at_zero < 0 || at_zero >= 1) *to = *from;
        return;
    }
    *from = max_float(*from, min_float(-at_zero / slope, (1 - at_zero) / slope));
    *to = min_float(*to, max_float(-at_zero / slope, (1 - at_zero) / slope));
}

static uint32_t in_texels(float value)
{
    return (uint32_t)(int64_t)clamp(value * ATLAS_SIDE * (1 << FRACTION_BITS), -2e9F, 2e9F);
}

static void paint_span(const canvas *c, const vertex *v, rgba *row, int32_t count, point at,
                       point step)
{
    point size = {v[2].u - v[0].u, v[2].v - v[0].v};
    rgba tint = v->colour;
    if (size.x == 0 && size.y == 0) {
        for (int32_t x = 0; x < count; x++) lay(&row[x], tint);
        return;
    }
    const float half_texel = 0.5F / ATLAS_SIDE;
    const uint32_t rounding = 1 << 7;
    uint32_t s = in_texels(max_float(v->u + at.x * size.x - half_texel, 0)) + rounding;
    uint32_t t = in_texels(max_float(v->v + at.y * size.y - half_texel, 0)) + rounding;
    uint32_t ds = in_texels(step.x * size.x);
    uint32_t dt = in_texels(step.y * size.y);
    bool plain = (tint.r & tint.g & tint.b & tint.a) == 255;
    for (int32_t x = 0; x < count; x++, s += ds, t += dt) {
        rgba texel = sample(c->atlas.pixels, s, t);
        if (texel.a) lay(&row[x], plain ? texel : tinted(texel, tint));
    }
}

typedef struct target {
    rgba *pixels;
    int32_t width, height, stride;
} target;

static void paint_quad(const canvas *c, const vertex *v, target t)
{
    point across = {v[1].x - v[0].x, v[1].y - v[0].y};
    point down = {v[3].x - v[0].x, v[3].y - v[0].y};
    float area = across.x * down.y - across.y * down.x;
    if (!(fabsf(area) > 1e-4F)) return;
    float top = clamp(v->y + min_float(across.y, 0) + min_float(down.y, 0), 0, (float)t.height);
    float bottom = clamp(v->y + max_float(across.y, 0) + max_float(down.y, 0), 0, (float)t.height);
    point step = {down.y / area, -across.y / area};
    for (int32_t y = (int32_t)top; (float)y < bottom; y++) {
        point p = {0.5F - v->x, (float)y + 0.5F - v->y};
        point at = {(p.x * down.y - p.y * down.x) / area, (across.x * p.y - across.y * p.x) / area};
        float from = 0;
        float to = (float)t.width;
        narrow(at.x, step.x, &from, &to);
        narrow(at.y, step.y, &from, &to);
        if (!(from < to)) continue;
        int32_t first = (int32_t)ceilf(from);
        paint_span(c, v, t.pixels + tac_offset(y, t.stride) + first, (int32_t)ceilf(to) - first,
                   point_add(at, point_scale(step, (float)first)), step);
    }
}

void canvas_rasterize(const canvas *c, rgba *pixels)
{
    for (size_t i = 0; i < tac_offset(c->height, c->width); i++) pixels[i] = (rgba){0, 0, 0, 255};
    for (int32_t i = 0; i < c->vertices.count; i += 4)
        paint_quad(c, &c->vertices.items[i], (target){pixels, c->width, c->height, c->width});
}

void canvas_bake(canvas *c, int32_t first, const tile *into)
{
    TAC_ASSERT(first >= 0 && first <= c->vertices.count && first % 4 == 0);
    target t = {atlas_row(&c->atlas, into, 0), into->w, into->h, ATLAS_SIDE};
    for (int32_t i = first; i < c->vertices.count; i += 4) paint_quad(c, &c->vertices.items[i], t);
    c->vertices.count = first;
}
