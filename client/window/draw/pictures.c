/* Scaling a picture's frames into the atlas. A frame is kept at a level, which is the power of two
 * by which it is scaled. A large one is kept in pieces, and only those in view take room. */
#include "draw/pictures.h"

#include <string.h>

#include "draw/theme.h"

enum {
    HIGHEST_LEVEL = 3,
    LOWEST_LEVEL = -13,
    PIECE_SIDE = 256,
    PLACEHOLDER_SIDE = 32,
    KEY_PLACEHOLDER = 8
};

static bool decode(const canvas *c, png_picture *p)
{
    if (!p) return false;
    if (p->has_been_tried || !p->file.size || !c->decode) return p->pixels;
    size_t area = tac_offset(p->height, p->width);
    p->has_been_tried = true;
    p->pixels = tac_allocate(area, sizeof *p->pixels);
    if (!c->decode(p->file, p->width, p->height, p->pixels)) {
        free(p->pixels);
        p->pixels = NULL;
    }
    for (size_t i = 0; p->pixels && i < area; i++) p->pixels[i] = premultiplied(p->pixels[i]);
    return p->pixels;
}

static uint8_t coloured(uint8_t level, uint8_t owner, uint8_t coverage)
{
    return (uint8_t)(level * (255 * 255 - (255 - owner) * coverage) / (255 * 255));
}

static rgba pixel_of(const picture_frame *f, int32_t x, int32_t y, rgba owner)
{
    size_t at = tac_offset(f->y + y, f->picture->width) + (size_t)(f->x + x);
    rgba p = f->picture->pixels[at];
    rgba key = colour_of_bits(f->transparent);
    if (!memcmp(&p, &key, sizeof p)) return (rgba){0};
    if (!f->mask || !f->mask->pixels) return p;
    rgba mask = f->mask->pixels[at];
    uint8_t coverage = (uint8_t)tac_max(mask.r, tac_max(mask.g, mask.b));
    return (rgba){coloured(p.r, owner.r, coverage), coloured(p.g, owner.g, coverage),
                  coloured(p.b, owner.b, coverage), p.a};
}

/* The right and the bottom are not included. */
static rgba mean_of(const picture_frame *f, int32_t left, int32_t top, int32_t right,
                    int32_t bottom, rgba owner)
{
    uint64_t sums[4] = {0};
    uint64_t count = (uint64_t)(right - left) * (uint64_t)(bottom - top);
    if (count <= 1) return pixel_of(f, left, top, owner);
    for (int32_t y = top; y < bottom; y++) {
        for (int32_t x = left; x < right; x++) {
            rgba p = pixel_of(f, x, y, owner);
            sums[0] += p.r;
            sums[1] += p.g;
            sums[2] += p.b;
            sums[3] += p.a;
        }
    }
    return (rgba){(uint8_t)(sums[0] / count), (uint8_t)(sums[1] / count),
                  (uint8_t)(sums[2] / count), (uint8_t)(sums[3] / count)};
}

rgba picture_mean_colour(const canvas *c, png_picture *p)
{
    if (p->mean.a) return p->mean;
    if (!decode(c, p)) return MISSING;
    rgba mean = mean_of(&(picture_frame){p}, 0, 0, p->width, p->height, WHITE);
    p->mean = !mean.a ? DIM
                      : (rgba){(uint8_t)(255 * mean.r / mean.a), (uint8_t)(255 * mean.g / mean.a),
                               (uint8_t)(255 * mean.b / mean.a), 255};
    return p->mean;
}

/* A frame as it is kept in the atlas. */
typedef struct scaled_frame {
    const picture_frame *frame;
    int32_t width, height; /* in texels */
    rgba owner;
    uint64_t key;
} scaled_frame;

/* Returns the first pixel that a texel covers. */
static int32_t pixel_under(int32_t texel, int32_t texels, int32_t pixels)
{
    return (int32_t)((int64_t)texel * pixels / texels);
}

/* A piece has a border of the texels that lie beside it, or at the frame's edge, of its own. So
 * filtering never fades its edge. */
static void fill_piece(atlas *a, const tile *t, const scaled_frame *s, int32_t left, int32_t top)
{
    const picture_frame *f = s->frame;
    for (int32_t row = 0; row < t->h; row++) {
        int32_t y = tac_min(tac_max(top + row - 1, 0), s->height - 1);
        int32_t first_y = pixel_under(y, s->height, f->height);
        int32_t end_y = tac_max(pixel_under(y + 1, s->height, f->height), first_y + 1);
        for (int32_t column = 0; column < t->w; column++) {
            int32_t x = tac_min(tac_max(left + column - 1, 0), s->width - 1);
            int32_t first_x = pixel_under(x, s->width, f->width);
            int32_t end_x = tac_max(pixel_under(x + 1, s->width, f->width), first_x + 1);
            atlas_row(a, t, row)[column] = mean_of(f, first_x, first_y, end_x, end_y, s->owner);
        }
    }
}

static inline void put_piece(canvas *c, const scaled_frame *s, int32_t left, int32_t top, quad to,
                             rgba tint)
{
    uint64_t key = hash_combine(s->key, (uint64_t)left << 32 | (uint64_t)top);
    const tile *t = atlas_find(&c->atlas, key);
    if (!t) {
        t = atlas_add(&c->atlas, key, tac_min(s->width - left, PIECE_SIDE) + 2,
                      tac_min(s->height - top, PIECE_SIDE) + 2);
        if (!t) return;
        decode(c, s->frame->mask);
        fill_piece(&c->atlas, t, s, left, top);
    }
    canvas_quad(c, to, box_inset(box_of_tile(t), 1, 1), tint);
}

static point rounded(point p) { return (point){roundf(p.x), roundf(p.y)}; }

/* Upright pieces meet at whole pixels, so that no renderer leaves a gap between them. */
static void put_pieces(canvas *c, const scaled_frame *s, quad to, rgba tint)
{
    point size = {(float)s->width, (float)s->height};
    for (int32_t top = 0; top < s->height; top += PIECE_SIDE) {
        for (int32_t left = 0; left < s->width; left += PIECE_SIDE) {
            point first = {(float)left / size.x, (float)top / size.y};
            point last = {min_float((float)(left + PIECE_SIDE) / size.x, 1),
                          min_float((float)(top + PIECE_SIDE) / size.y, 1)};
            quad part = quad_part(to, box_of_corners(first, last));
            if (to.across.y == 0 && to.down.x == 0) {
                point near = rounded(part.corner);
                point far = rounded(quad_part(to, (box){last.x, last.y}).corner);
                part = (quad){near, {far.x - near.x, 0}, {0, far.y - near.y}};
            }
            if (boxes_overlap(quad_bounds(part), canvas_pixels(c, c->clip)))
                put_piece(c, s, left, top, part, tint);
        }
    }
}

static void put_placeholder(canvas *c, quad to, rgba tint)
{
    uint64_t key = hash_combine(0, KEY_PLACEHOLDER);
    const tile *t = atlas_find(&c->atlas, key);
    if (!t) {
        t = atlas_add(&c->atlas, key, PLACEHOLDER_SIDE, PLACEHOLDER_SIDE);
        if (!t) return;
        for (int32_t y = 0; y < t->h; y++)
            for (int32_t x = 0; x < t->w; x++)
                atlas_row(&c->atlas, t, y)[x] = (x < t->w / 2) == (y < t->h / 2) ? MISSING : NIGHT;
    }
    canvas_quad(c, to, box_inset(box_of_tile(t), 0.5F, 0.5F), tint);
}

/* Returns the lowest level that has a texel for each pixel of the screen. */
static int32_t level_for(const canvas *c, const picture_frame *f, quad to)
{
    float across =
        (to.across.x * to.across.x + to.across.y * to.across.y) / (float)(f->width * f->width);
    float down = (to.down.x * to.down.x + to.down.y * to.down.y) / (float)(f->height * f->height);
    /* The exponent of the scale's square is twice the level. The factor forgives rounding. */
    float square = 0.98F * max_float(across, down);
    uint32_t bits = 0;
    memcpy(&bits, &square, sizeof bits);
    int32_t level = (int32_t)((bits >> 23 & 255) + 1) / 2 - 63;
    bool is_large = tac_max(f->width, f->height) > TAC_MAX_PICTURE_SIDE >> HIGHEST_LEVEL;
    level = tac_min(level, f->smooth ? 0 : is_large ? 1 : HIGHEST_LEVEL);
    return tac_max(level - c->atlas.coarseness, LOWEST_LEVEL);
}

static int32_t side_at(int32_t pixels, int32_t level)
{
    return level >= 0 ? pixels << level : ((pixels - 1) >> -level) + 1;
}

void picture_put(canvas *c, const picture_frame *f, quad to, rgba owner, rgba tint)
{
    if (!boxes_overlap(quad_bounds(to), canvas_pixels(c, c->clip))) return;
    if (!f->picture || (!f->picture->pixels && !decode(c, f->picture))) {
        put_placeholder(c, to, tint);
        return;
    }
    int32_t level = level_for(c, f, to);
    uint64_t place = (uint64_t)f->x << 48 | (uint64_t)f->y << 32 | (uint64_t)f->width << 16 |
                     (uint64_t)f->height;
    uint64_t key = hash_combine(hash_combine(f->picture->key, place),
                                (uint64_t)f->transparent << 8 | (uint8_t)level);
    if (f->mask)
        key = hash_combine(key, f->mask->key + (uint64_t)(owner.r << 16 | owner.g << 8 | owner.b));
    scaled_frame s = {f, side_at(f->width, level), side_at(f->height, level), owner, key};
    if (s.width <= PIECE_SIDE && s.height <= PIECE_SIDE)
        put_piece(c, &s, 0, 0, to, tint);
    else
        put_pieces(c, &s, to, tint);
}
