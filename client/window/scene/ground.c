/* Drawing the ground, and whatever blocks it. */
#include <string.h>

#include "scene/scene.h"

enum {
    PERIOD = REGION_SIDE - 32, /* of the ground's pattern, in texels */
    TEXELS_A_CELL = 4,
    ROCK_KINDS = 6,
    ROCK_CORNERS = 7,
    KEY_ROCK = 6,
};

/* Returns a repeatable random number from 0 to 1. */
static float speckle(int32_t x, int32_t y)
{
    return (float)(hash_combine(hash_combine(7, (uint32_t)x), (uint32_t)y) & 1023) / 1023;
}

/* Returns smooth noise, which tiles with the ground's pattern. */
static float noise(int32_t x, int32_t y, int32_t wave)
{
    int32_t waves = PERIOD / wave;
    point in = {(float)(x % wave) / (float)wave, (float)(y % wave) / (float)wave};
    in = (point){in.x * in.x * (3 - 2 * in.x), in.y * in.y * (3 - 2 * in.y)};
    float sum = 0;
    for (int32_t i = 0; i < 4; i++)
        sum += speckle((x / wave + i % 2) % waves + wave * PERIOD, (y / wave + i / 2) % waves) *
               (i % 2 ? in.x : 1 - in.x) * (i / 2 ? in.y : 1 - in.y);
    return sum;
}

static void draw_pattern(const scene *s, canvas *c)
{
    tile t;
    if (atlas_region(&c->atlas, REGION_GROUND, s->terrain.key, PERIOD, PERIOD, &t)) {
        for (int32_t y = -1; y <= PERIOD; y++) {
            for (int32_t x = -1; x <= PERIOD; x++) {
                float level = 0.62F * noise(x + PERIOD, y + PERIOD, 40) +
                              0.38F * noise(x + PERIOD, y + PERIOD, 12);
                atlas_row(&c->atlas, &t, y)[x] =
                    colour_mixed(s->look->ground, s->look->patches, clamp(3 * level - 1.1F, 0, 1));
            }
        }
    }
    float side = s->terrain.cell * PERIOD / TEXELS_A_CELL;
    box seen = box_to_world(&s->camera, c->clip);
    if (seen.w > 32 * side || seen.h > 32 * side) {
        canvas_strip(c, c->clip, s->look->ground);
        return;
    }
    for (int32_t y = (int32_t)floorf(seen.y / side); (float)y * side < seen.y + seen.h; y++)
        for (int32_t x = (int32_t)floorf(seen.x / side); (float)x * side < seen.x + seen.w; x++)
            canvas_copy(c,
                        canvas_pixels(c, box_inset(box_to_screen(&s->camera, (box){(float)x * side,
                                                                                   (float)y * side,
                                                                                   side, side}),
                                                   -0.01F, -0.01F)),
                        box_of_tile(&t), WHITE);
}

typedef struct cells {
    int32_t left, top, right, bottom;
} cells;

static cells cells_seen(const scene *s, const canvas *c)
{
    box seen = box_to_world(&s->camera, c->clip);
    float cell = s->terrain.cell;
    return (cells){(int32_t)floorf(seen.x / cell) - 1, (int32_t)floorf(seen.y / cell) - 1,
                   (int32_t)((seen.x + seen.w) / cell) + 2,
                   (int32_t)((seen.y + seen.h) / cell) + 2};
}

static box cell_box(const scene *s, int32_t x, int32_t y, int32_t count)
{
    float cell = s->terrain.cell;
    return box_to_screen(&s->camera,
                         (box){(float)x * cell, (float)y * cell, (float)count * cell, cell});
}

/* Sharp specks make the camera's motion easy to see. */
static void draw_specks(const scene *s, canvas *c, cells seen)
{
    rgba colour = colour_faded(colour_mixed(s->look->patches, WHITE, 0.22F), 0.45F);
    for (int32_t y = seen.top; y < seen.bottom; y++) {
        for (int32_t x = seen.left; x < seen.right; x++) {
            if (speckle(x, y) > 0.11F) continue;
            box b = cell_box(s, x, y, 1);
            point at = {b.x + b.w * speckle(y, x), b.y + b.h * speckle(x + y, x)};
            canvas_disc(c, at, b.w * 0.055F, colour);
            canvas_disc(c, (point){at.x + b.w * 0.17F, at.y + b.w * 0.08F}, b.w * 0.04F, colour);
        }
    }
}

/* Fills each horizontal run of blocked cells. `growth` and `shift` are fractions of a cell. */
static void draw_runs(const scene *s, canvas *c, cells seen, float growth, float shift, rgba colour)
{
    for (int32_t y = seen.top; y < seen.bottom; y++) {
        for (int32_t x = seen.left, start = x; x <= seen.right; x++) {
            if (x < seen.right && terrain_blocked(&s->terrain, x, y)) continue;
            box b = cell_box(s, start, y, x - start);
            b = (box){b.x + shift * b.h, b.y + shift * b.h, b.w, b.h};
            if (x > start) canvas_fill(c, box_inset(b, -growth * b.h, -growth * b.h), colour);
            start = x + 1;
        }
    }
}

static void draw_walls(const scene *s, canvas *c, cells seen)
{
    rgba stone = s->look->blocked;
    draw_runs(s, c, seen, 0, 0.2F, colour_faded(BLACK, 0.28F));
    draw_runs(s, c, seen, 0.05F, 0, colour_mixed(stone, BLACK, 0.7F));
    draw_runs(s, c, seen, 0, 0, stone);
    for (int32_t y = seen.top; y < seen.bottom; y++) {
        for (int32_t x = seen.left; x < seen.right; x++) {
            if (!terrain_blocked(&s->terrain, x, y)) continue;
            box b = cell_box(s, x, y, 1);
            if (!terrain_blocked(&s->terrain, x, y - 1))
                canvas_fill(c, (box){b.x, b.y, b.w, b.h * 0.14F},
                            colour_mixed(stone, WHITE, 0.22F));
            if (!terrain_blocked(&s->terrain, x, y + 1))
                canvas_fill(c, cut_bottom(&b, b.h * 0.26F, 0), colour_mixed(stone, BLACK, 0.32F));
        }
    }
}

static void draw_rocks(const scene *s, canvas *c, cells seen)
{
    float points[ROCK_KINDS][2][2 * ROCK_CORNERS];
    look_shape shapes[ROCK_KINDS][2];
    for (int32_t k = 0; k < ROCK_KINDS; k++) {
        for (int32_t i = 0; i < 2 * ROCK_CORNERS; i += 2) {
            point p = point_scale(
                point_at_angle(TURN * ((float)i + speckle(k, i)) / (2 * ROCK_CORNERS) + (float)k),
                0.82F + 0.18F * speckle(i, k + 20));
            points[k][0][i] = p.x;
            points[k][0][i + 1] = p.y;
            points[k][1][i] = p.x * 0.66F - 0.1F;
            points[k][1][i + 1] = p.y * 0.62F - 0.18F;
        }
        shapes[k][0] = (look_shape){TAC_SHAPE_POLYGON,
                                    .points = points[k][0],
                                    ROCK_CORNERS,
                                    {TAC_INK_OWNER_DARK},
                                    {.colour = {20, 22, 26, 120}}};
        shapes[k][1] =
            (look_shape){TAC_SHAPE_POLYGON, .points = points[k][1], ROCK_CORNERS, {TAC_INK_OWNER}};
    }
    draw_runs(s, c, seen, -0.12F, 0, colour_mixed(s->look->blocked, BLACK, 0.55F));
    for (int32_t y = seen.top; y < seen.bottom; y++) {
        for (int32_t x = seen.left; x < seen.right; x++) {
            if (!terrain_blocked(&s->terrain, x, y)) continue;
            box b = cell_box(s, x, y, 1);
            int32_t k = (int32_t)(speckle(x, y) * (ROCK_KINDS - 0.01F));
            point at = {b.x + b.w * (0.42F + 0.16F * speckle(y, x)),
                        b.y + b.h * (0.42F + 0.16F * speckle(x + y, y))};
            shapes_put(c,
                       &(shape_group){shapes[k], 2, 1,
                                      hash_combine(hash_combine(0, KEY_ROCK), (uint64_t)k),
                                      s->look->blocked, .flat = true},
                       at, (point){b.w * 0.74F, b.w * 0.74F}, (point){1, 0},
                       colour_mixed(WHITE, BLACK, 0.14F * speckle(x, x - y)));
        }
    }
}

void ground_draw_small(const scene *s, canvas *c, box to)
{
    const terrain *ground = &s->terrain;
    if (!ground->columns || ground->has_tiles) {
        canvas_fill(c, to, s->look->ground);
        if (ground->has_tiles) tiles_draw(s, c, to);
        return;
    }
    int32_t longest = tac_max(ground->columns, ground->rows);
    int32_t side = longest > PERIOD ? PERIOD : PERIOD / longest * longest;
    tile t;
    if (atlas_region(&c->atlas, REGION_MAP, ground->key,
                     tac_max(ground->columns * side / longest, 1),
                     tac_max(ground->rows * side / longest, 1), &t))
        for (int32_t y = -1; y <= t.h; y++)
            for (int32_t x = -1; x <= t.w; x++)
                atlas_row(&c->atlas, &t, y)[x] =
                    terrain_blocked(ground, x * ground->columns / t.w, y * ground->rows / t.h)
                        ? s->look->blocked
                        : s->look->ground;
    canvas_copy(c, canvas_pixels(c, to), box_of_tile(&t), WHITE);
}

void ground_draw(const scene *s, canvas *c)
{
    box clip = c->clip;
    box map = box_to_screen(&s->camera, s->extent);
    float cell_width = s->terrain.cell * s->camera.zoom;
    if (!s->has_map) {
        canvas_fill(c, clip, s->look->ground);
        return;
    }
    if (map.x > clip.x || map.y > clip.y || map.x + map.w < clip.x + clip.w ||
        map.y + map.h < clip.y + clip.h)
        canvas_fill(c, clip, NIGHT);
    c->clip = box_intersection(map, clip);
    if (c->clip.w > 0 && c->clip.h > 0 && cell_width < 4) {
        ground_draw_small(s, c, map);
    } else if (c->clip.w > 0 && c->clip.h > 0 && s->terrain.has_tiles) {
        if (memcmp(&s->look->ground, &s->look->patches, sizeof(rgba)) != 0)
            draw_pattern(s, c);
        else
            canvas_strip(c, c->clip, s->look->ground);
        tiles_draw(s, c, map);
    } else if (c->clip.w > 0 && c->clip.h > 0) {
        cells seen = cells_seen(s, c);
        draw_pattern(s, c);
        if (cell_width > 10) draw_specks(s, c, seen);
        if (s->terrain.columns) (s->look->rocky ? draw_rocks : draw_walls)(s, c, seen);
    }
    c->clip = clip;
}
