/* Plain shapes as quads. */
#include "draw/canvas.h"

enum { KEY_RING = 2, KEY_LINE, LARGEST_RING_PIXELS = 48, RING_SEGMENTS = 72 };

static const float texel = 1.0F / ATLAS_SIDE;

void canvas_open(canvas *c, font_backend backend)
{
    *c = (canvas){.fonts = backend};
    atlas_open(&c->atlas);
}

void canvas_close(canvas *c)
{
    atlas_close(&c->atlas);
    free(c->vertices.items);
}

void canvas_begin(canvas *c, int32_t width, int32_t height, float scale)
{
    atlas_begin(&c->atlas);
    c->vertices.count = 0;
    c->width = width;
    c->height = height;
    c->scale = scale;
    c->clip = c->bounds = (box){0, 0, (float)width / scale, (float)height / scale};
}

static inline void add_quad(canvas *c, point corner, point across, point down, box from,
                            rgba colour)
{
    TAC_RESERVE(c->vertices, c->vertices.count + 4);
    vertex *v = c->vertices.items + c->vertices.count;
    c->vertices.count += 4;
    box t = {from.x * texel, from.y * texel, from.w * texel, from.h * texel};
    colour = premultiplied(colour);
    v[0] = (vertex){corner.x, corner.y, colour, t.x, t.y};
    v[1] = (vertex){corner.x + across.x, corner.y + across.y, colour, t.x + t.w, t.y};
    v[2] = (vertex){v[1].x + down.x, v[1].y + down.y, colour, t.x + t.w, t.y + t.h};
    v[3] = (vertex){corner.x + down.x, corner.y + down.y, colour, t.x, t.y + t.h};
}

void canvas_copy(canvas *c, box to, box from, rgba colour)
{
    box cut = box_intersection(to, canvas_pixels(c, c->clip));
    if (!(cut.w > 0 && cut.h > 0) || !colour.a) return;
    point ratio = {from.w / to.w, from.h / to.h};
    from = (box){from.x + (cut.x - to.x) * ratio.x, from.y + (cut.y - to.y) * ratio.y,
                 cut.w * ratio.x, cut.h * ratio.y};
    add_quad(c, (point){cut.x, cut.y}, (point){cut.w, 0}, (point){0, cut.h}, from, colour);
}

/* Returns the fractions of the way from `start` along `length` that lie from `low` to `high`, as
 * the first and the extent. */
static point visible_part(float start, float length, float low, float high)
{
    float a = clamp((low - start) / length, 0, 1);
    float b = clamp((high - start) / length, 0, 1);
    return (point){min_float(a, b), fabsf(b - a)};
}

void canvas_quad(canvas *c, quad to, box from, rgba colour)
{
    box clip = canvas_pixels(c, c->clip);
    box b = quad_bounds(to);
    if (!boxes_overlap(b, clip) || !(b.w > 0 && b.h > 0) || !colour.a) return;
    bool is_inside = b.x >= clip.x && b.y >= clip.y && b.x + b.w <= clip.x + clip.w &&
                     b.y + b.h <= clip.y + clip.h;
    bool is_upright = to.across.y == 0 && to.down.x == 0;
    if (!is_inside && (is_upright || (to.across.x == 0 && to.down.y == 0))) {
        point x = visible_part(to.corner.x, to.across.x + to.down.x, clip.x, clip.x + clip.w);
        point y = visible_part(to.corner.y, to.across.y + to.down.y, clip.y, clip.y + clip.h);
        box part = is_upright ? (box){x.x, y.x, x.y, y.y} : (box){y.x, x.x, y.y, x.y};
        to = quad_part(to, part);
        from = (box){from.x + part.x * from.w, from.y + part.y * from.h, part.w * from.w,
                     part.h * from.h};
    }
    add_quad(c, to.corner, to.across, to.down, from, colour);
}

void canvas_stamp(canvas *c, const tile *t, point middle, point half, point heading, rgba colour)
{
    if (!t) return;
    point across = point_scale(heading, 2 * half.x * c->scale);
    point down = point_scale((point){-heading.y, heading.x}, 2 * half.y * c->scale);
    point corner =
        point_subtract(point_scale(middle, c->scale), point_scale(point_add(across, down), 0.5F));
    if (heading.x == 1)
        canvas_copy(c, (box){corner.x, corner.y, across.x, down.y}, box_of_tile(t), colour);
    else
        add_quad(c, corner, across, down, box_of_tile(t), colour);
}

static box snapped(const canvas *c, box b)
{
    b = canvas_pixels(c, b);
    point corner = {roundf(b.x), roundf(b.y)};
    return (box){corner.x, corner.y, max_float(roundf(b.x + b.w) - corner.x, (float)(b.w > 0)),
                 max_float(roundf(b.y + b.h) - corner.y, (float)(b.h > 0))};
}

static void fill_pixels(canvas *c, box b, rgba colour)
{
    b = box_intersection(b, canvas_pixels(c, c->clip));
    if (b.w > 0 && b.h > 0)
        add_quad(c, (point){b.x, b.y}, (point){b.w, 0}, (point){0, b.h},
                 box_of_tile(&c->atlas.white), colour);
}

void canvas_fill(canvas *c, box b, rgba colour) { fill_pixels(c, snapped(c, b), colour); }
void canvas_strip(canvas *c, box b, rgba colour) { fill_pixels(c, canvas_pixels(c, b), colour); }

static rgba grey(float coverage)
{
    uint8_t level = (uint8_t)(255 * clamp(coverage, 0, 1));
    return (rgba){level, level, level, level};
}

/* Sizes are in pixels. A ring whose stroke is wider than its radius is a disc. */
static const tile *ring_tile(canvas *c, int32_t radius, float width)
{
    int32_t quarters = (int32_t)(4 * min_float(width, (float)radius + 1));
    uint64_t key =
        hash_combine(hash_combine(hash_combine(0, KEY_RING), (uint64_t)radius), (uint64_t)quarters);
    const tile *t = atlas_find(&c->atlas, key);
    if (t) return t;
    t = atlas_add(&c->atlas, key, 2 * radius, 2 * radius);
    for (int32_t y = 0; t && y < t->h; y++) {
        for (int32_t x = 0; x < t->w; x++) {
            point from_middle = {(float)(x - radius) + 0.5F, (float)(y - radius) + 0.5F};
            float depth = (float)radius - point_length(from_middle) + 0.5F;
            atlas_row(&c->atlas, t, y)[x] = grey(min_float(depth, (float)quarters / 4 + 1 - depth));
        }
    }
    return t;
}

static void add_corners(canvas *c, box b, float radius, float width, rgba colour)
{
    const tile *t = radius >= 1 ? ring_tile(c, (int32_t)radius, width) : NULL;
    for (int i = 0; t && i < 4; i++) {
        point side = {(float)(i % 2), (float)(i >= 2)};
        canvas_copy(
            c, (box){b.x + side.x * (b.w - radius), b.y + side.y * (b.h - radius), radius, radius},
            (box){(float)t->x + side.x * radius, (float)t->y + side.y * radius, radius, radius},
            colour);
    }
}

static float corner_pixels(const canvas *c, box pixels, float radius)
{
    return floorf(min_float(radius * c->scale + 0.5F, min_float(pixels.w, pixels.h) / 2));
}

void canvas_rounded(canvas *c, box b, float radius, rgba colour)
{
    b = snapped(c, b);
    float r = corner_pixels(c, b, radius);
    add_corners(c, b, r, r + 1, colour);
    fill_pixels(c, (box){b.x + r, b.y, b.w - 2 * r, r}, colour);
    fill_pixels(c, box_inset(b, 0, r), colour);
    fill_pixels(c, (box){b.x + r, b.y + b.h - r, b.w - 2 * r, r}, colour);
}

void canvas_outline(canvas *c, box b, float radius, float width, rgba colour)
{
    b = snapped(c, b);
    float r = corner_pixels(c, b, radius);
    float w = max_float(floorf(width * c->scale + 0.25F), 1);
    add_corners(c, b, r, w, colour);
    fill_pixels(c, (box){b.x + r, b.y, b.w - 2 * r, w}, colour);
    fill_pixels(c, (box){b.x + r, b.y + b.h - w, b.w - 2 * r, w}, colour);
    fill_pixels(c, (box){b.x, b.y + r, w, b.h - 2 * r}, colour);
    fill_pixels(c, (box){b.x + b.w - w, b.y + r, w, b.h - 2 * r}, colour);
}

/* A line is one soft-edged cross-section of the stroke, stretched along its length. */
void canvas_line(canvas *c, point a, point b, float width, rgba colour)
{
    point along = point_scale(point_subtract(b, a), c->scale);
    float length = point_length(along);
    if (length < 0.01F || !boxes_overlap(box_inset(box_of_corners(a, b), -width, -width), c->clip))
        return;
    int32_t quarters = (int32_t)clamp(4 * width * c->scale, 2, 64);
    uint64_t key = hash_combine(hash_combine(0, KEY_LINE), (uint64_t)quarters);
    const tile *t = atlas_find(&c->atlas, key);
    if (!t) {
        t = atlas_add(&c->atlas, key, 2, quarters / 4 + 3);
        if (!t) return;
        for (int32_t y = 0; y < t->h; y++)
            atlas_row(&c->atlas, t, y)[0] = atlas_row(&c->atlas, t, y)[1] =
                grey((float)quarters / 8 + 0.5F - fabsf((float)y + 0.5F - (float)t->h / 2));
    }
    point down = point_scale((point){-along.y, along.x}, (float)t->h / length);
    add_quad(c, point_subtract(point_scale(a, c->scale), point_scale(down, 0.5F)), along, down,
             (box){(float)t->x + 1, (float)t->y, 0, (float)t->h}, colour);
}

static void stamp_ring(canvas *c, point middle, float radius, float width, rgba colour)
{
    int32_t pixels = (int32_t)clamp(radius * c->scale + 0.99F, 1, LARGEST_RING_PIXELS);
    canvas_stamp(c, ring_tile(c, pixels, width * c->scale), middle, (point){radius, radius},
                 (point){1, 0}, colour);
}

void canvas_disc(canvas *c, point middle, float radius, rgba colour)
{
    stamp_ring(c, middle, radius, radius + 2, colour);
}

void canvas_ring(canvas *c, point middle, float radius, float width, rgba colour)
{
    if (!boxes_overlap(box_centred(middle, 2 * radius, 2 * radius), c->clip)) return;
    if (radius * c->scale <= LARGEST_RING_PIXELS) {
        stamp_ring(c, middle, radius, width, colour);
        return;
    }
    point from = {middle.x + radius, middle.y};
    for (int i = 1; i <= RING_SEGMENTS; i++) {
        point to =
            point_add(middle, point_scale(point_at_angle(TURN * (float)i / RING_SEGMENTS), radius));
        canvas_line(c, from, to, width, colour);
        from = to;
    }
}
