/* Shading a drawing's shapes from their signed distances, which gives smooth edges at any size. */
#include "draw/shapes.h"

#include <string.h>

enum { LARGEST_HALF_SIDE = 200 };

static float distance_to_segment(point p, point a, point b)
{
    point along = point_subtract(b, a);
    point from = point_subtract(p, a);
    float square = max_float(along.x * along.x + along.y * along.y, 1e-9F);
    return point_length(point_subtract(
        from, point_scale(along, clamp((from.x * along.x + from.y * along.y) / square, 0, 1))));
}

/* Returns the signed distance to a shape, which is negative inside it. */
static float distance_to(const look_shape *s, point p)
{
    p = (point){p.x - s->x, p.y - s->y};
    if (s->kind == TAC_SHAPE_BOX) {
        point out = {fabsf(p.x) - s->half_width + s->round, fabsf(p.y) - s->half_height + s->round};
        return point_length((point){max_float(out.x, 0), max_float(out.y, 0)}) +
               min_float(max_float(out.x, out.y), 0) - s->round;
    }
    bool closed = s->kind == TAC_SHAPE_POLYGON;
    bool inside = false;
    float nearest = INFINITY;
    int32_t values = 2 * s->point_count;
    for (int32_t i = 0; i < values - (closed ? 0 : 2); i += 2) {
        point a = {s->points[i], s->points[i + 1]};
        point b = {s->points[(i + 2) % values], s->points[(i + 3) % values]};
        nearest = min_float(nearest, distance_to_segment(p, a, b));
        inside ^= (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) * (b.x - a.x) / (b.y - a.y);
    }
    return !closed ? nearest - s->half_width : inside ? -nearest : nearest;
}

typedef struct paint {
    float r, g, b, a; /* from 0 to 255, with premultiplied alpha */
} paint;

static paint with_more(paint p, rgba c, float coverage)
{
    float a = coverage * (float)c.a / 255;
    return (paint){p.r + (float)c.r * a, p.g + (float)c.g * a, p.b + (float)c.b * a, p.a + 255 * a};
}

static paint over(paint top, paint under)
{
    float rest = 1 - top.a / 255;
    return (paint){top.r + under.r * rest, top.g + under.g * rest, top.b + under.b * rest,
                   top.a + under.a * rest};
}

/* These two return pixels. `unit` is the number of pixels in one unit of the drawing. */
static float edge_width(float unit) { return clamp(unit * 0.07F, 0.45F, 1.3F + unit * 0.008F); }
static float shadow_width(float unit) { return min_float(unit * 0.3F, 4 + unit * 0.05F); }

static rgba shade(const shape_group *s, point p, float unit)
{
    float edge = edge_width(unit);
    float nearest = INFINITY;
    paint sum = {0};
    for (int32_t i = 0; i < s->shape_count; i++) {
        const look_shape *shape = &s->shapes[i];
        if (shape->needs & ~s->conditions) continue;
        float distance = distance_to(shape, p) * unit;
        rgba fill = ink_colour(shape->fill, s->owner);
        if (fill.a == 255) nearest = min_float(nearest, distance);
        if (distance > edge + 0.5F) continue;
        float inner = clamp(0.5F - distance, 0, 1);
        paint layer = with_more((paint){0}, fill, inner);
        sum = over(with_more(layer, ink_colour(shape->edge, s->owner),
                             clamp(0.5F + edge - distance, 0, 1) - inner),
                   sum);
    }
    float shadow = s->flat ? 0 : clamp(1 - nearest / shadow_width(unit), 0, 1);
    sum = over(sum, (paint){.a = 90 * shadow * shadow});
    return (rgba){(uint8_t)sum.r, (uint8_t)sum.g, (uint8_t)sum.b, (uint8_t)sum.a};
}

/* Rounds a size up to one of four steps in each doubling, by clearing the float's low bits. */
static float next_size(float pixels, uint32_t *bits)
{
    const uint32_t low = (1U << 21) - 1;
    memcpy(bits, &pixels, sizeof pixels);
    *bits = (*bits + low) & ~low;
    memcpy(&pixels, bits, sizeof pixels);
    return pixels;
}

void shapes_put(canvas *c, const shape_group *s, point middle, point half, point heading, rgba tint)
{
    float reach = s->reach;
    uint32_t size = 0;
    float unit =
        next_size(clamp(max_float(half.x, half.y) * c->scale, 1, LARGEST_HALF_SIDE / reach), &size);
    uint64_t colour = (uint64_t)s->owner.r << 16 | (uint64_t)s->owner.g << 8 | s->owner.b;
    uint64_t key = hash_combine(hash_combine(s->name, (uint64_t)size << 32 | s->conditions),
                                colour << 1 | s->flat);
    const tile *t = atlas_find(&c->atlas, key);
    if (!t) {
        int32_t radius = (int32_t)(reach * unit + shadow_width(unit)) + 2;
        t = atlas_add(&c->atlas, key, 2 * radius, 2 * radius);
        if (!t) return;
        for (int32_t y = 0; y < t->h; y++)
            for (int32_t x = 0; x < t->w; x++)
                atlas_row(&c->atlas, t, y)[x] = shade(s,
                                                      (point){((float)(x - radius) + 0.5F) / unit,
                                                              ((float)(y - radius) + 0.5F) / unit},
                                                      unit);
    }
    canvas_stamp(c, t, middle, point_scale(half, (float)t->w / (2 * unit)), heading, tint);
}
