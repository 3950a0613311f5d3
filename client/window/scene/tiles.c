/* Drawing a Tiled map with its own tiles. Close up, each tile is a quad. From afar, the tiles are
 * drawn once into patches in the atlas, and each patch is a quad. */
#include "scene/scene.h"

#define SMALLEST_CELL_PIXELS 10.0F /* that is drawn tile by tile */

enum { PATCH_SIDE = 256, MAX_TILE_QUADS = 1 << 19 /* in one view or patch */ };
/* A patch has 2 to the power of its level texels for each cell. */
enum { LOWEST_LEVEL = -6, HIGHEST_LEVEL = 3 };

/* Where the map is on the canvas. Lengths are in pixels. */
typedef struct tile_view {
    const game_look *look;
    point origin;
    float cell;
    point scale; /* from the map's own pixels */
    int64_t milliseconds;
    int32_t vertex_limit;
} tile_view;

static tile_view view_at(const scene *s, const canvas *c, point origin, float cell,
                         int64_t milliseconds)
{
    const tac_tile_map *map = s->look->tiles;
    return (tile_view){
        s->look,      origin,
        cell,         {cell / (float)map->cell_width, cell / (float)map->cell_height},
        milliseconds, c->vertices.count + 4 * MAX_TILE_QUADS};
}

static picture_frame frame_now(const tile_view *v, const tac_tile *t)
{
    const tac_tile_frame *f = t->frames;
    if (t->frame_count > 1) {
        int64_t period = 0;
        for (int32_t i = 0; i < t->frame_count; i++) period += f[i].milliseconds;
        for (int64_t left = v->milliseconds % period; left >= f->milliseconds; f++)
            left -= f->milliseconds;
    }
    return (picture_frame){f->picture < 0 ? NULL : &v->look->pictures[f->picture],
                           NULL,
                           f->x,
                           f->y,
                           f->width,
                           f->height,
                           f->transparent};
}

/* Returns a tile's rectangle when it is scaled to a size, relative to the centre of that size. */
static box fitted(const tac_tile *t, point size)
{
    point natural = {(float)t->frames->width, (float)t->frames->height};
    point scale = {size.x / natural.x, size.y / natural.y};
    if (t->keeps_aspect) scale.x = scale.y = min_float(scale.x, scale.y);
    return box_centred((point){t->offset_x * scale.x, t->offset_y * scale.y}, natural.x * scale.x,
                       natural.y * scale.y);
}

/* Applies a cell's flips to the quad that its tile covers. */
static quad flipped(quad q, uint32_t cell)
{
    if (cell & TAC_TILE_FLIP_X) q = quad_part(q, (box){1, 0, -1, 1});
    if (cell & TAC_TILE_FLIP_Y) q = quad_part(q, (box){0, 1, 1, -1});
    return cell & TAC_TILE_FLIP_DIAGONAL ? (quad){q.corner, q.down, q.across} : q;
}

static const tac_tile *tile_in(const tile_view *v, uint32_t cell)
{
    return &v->look->tiles->tiles[(cell & TAC_TILE_NUMBER_MASK) - 1];
}

static float nearest_pixel(float place) { return floorf(place + 0.5F); }

/* `foot` is the bottom left corner of the cell, in the map's pixels. The tile is drawn `step` times
 * as large. Its edges are at whole pixels, so it meets its neighbours exactly. */
static void draw_cell(canvas *c, const tile_view *v, uint32_t cell, point foot, float step,
                      rgba tint)
{
    const tac_tile_map *map = v->look->tiles;
    const tac_tile *t = tile_in(v, cell);
    point size = {(float)t->frames->width, (float)t->frames->height};
    box b = box_centred((point){t->offset_x, t->offset_y}, size.x, size.y);
    if (t->fits_cell) {
        size = (point){(float)map->cell_width, (float)map->cell_height};
        b = fitted(t, size);
    }
    if (cell & TAC_TILE_FLIP_DIAGONAL) {
        size = (point){size.y, size.x};
        b = box_centred(box_centre(b), b.h, b.w);
    }
    b = (box){foot.x + (b.x + size.x / 2) * step, foot.y + (b.y - size.y / 2) * step, b.w * step,
              b.h * step};
    point near = {nearest_pixel(v->origin.x + b.x * v->scale.x),
                  nearest_pixel(v->origin.y + b.y * v->scale.y)};
    point far = {nearest_pixel(v->origin.x + (b.x + b.w) * v->scale.x),
                 nearest_pixel(v->origin.y + (b.y + b.h) * v->scale.y)};
    picture_frame frame = frame_now(v, t);
    picture_put(c, &frame, flipped((quad){near, {far.x - near.x, 0}, {0, far.y - near.y}}, cell),
                WHITE, tint);
}

/* A run of cells along one axis: the first, and how many there are. */
typedef struct cell_run {
    int32_t first, count;
} cell_run;

/* `start` and `length` are in cells. Only every `step`th cell counts. */
static cell_run cells_near(float start, float length, float reach, int32_t limit, int32_t step)
{
    int32_t first = (int32_t)clamp(start - reach * (float)step, 0, (float)limit) / step * step;
    int32_t end = (int32_t)clamp(start + length + reach * (float)step + 1, 0, (float)limit);
    return (cell_run){first, tac_max(end - first + step - 1, 0) / step};
}

/* Where a cell is less than a pixel wide, one cell stands for several. */
static void draw_cells(canvas *c, const tile_view *v, const tac_tile_layer *layer)
{
    const tac_tile_map *map = v->look->tiles;
    box clip = canvas_pixels(c, c->clip);
    int32_t step = (int32_t)clamp(1 / v->cell, 1, TAC_MAX_MAP_SIDE);
    cell_run xs = cells_near((clip.x - v->origin.x) / v->cell, clip.w / v->cell,
                             v->look->tile_reach.x, map->grid.width, step);
    cell_run ys = cells_near((clip.y - v->origin.y) / v->cell, clip.h / v->cell,
                             v->look->tile_reach.y, map->grid.height, step);
    for (int32_t row = 0; row < ys.count && c->vertices.count < v->vertex_limit; row++) {
        int32_t y = ys.first + step * (map->draws_upward ? ys.count - 1 - row : row);
        for (int32_t column = 0; column < xs.count; column++) {
            int32_t x = xs.first + step * (map->draws_leftward ? xs.count - 1 - column : column);
            uint32_t cell = layer->cells[y * map->grid.width + x];
            point foot = {(float)(x * map->cell_width) + layer->offset_x,
                          (float)((y + step) * map->cell_height) + layer->offset_y};
            if (cell) draw_cell(c, v, cell, foot, (float)step, colour_of_bits(layer->tint));
        }
    }
}

static void draw_object(canvas *c, const tile_view *v, const tac_tile_object *object, rgba tint)
{
    const tac_tile *t = tile_in(v, object->cell);
    point way = object->degrees == 0 ? (point){1, 0} : point_at_angle(object->degrees * TURN / 360);
    quad axes = {{v->origin.x + object->x * v->scale.x, v->origin.y + object->y * v->scale.y},
                 {way.x * v->scale.x, way.y * v->scale.y},
                 {-way.y * v->scale.x, way.x * v->scale.y}};
    quad to = quad_part(axes, fitted(t, (point){object->width, object->height}));
    if (object->degrees == 0) {
        point near = {nearest_pixel(to.corner.x), nearest_pixel(to.corner.y)};
        to = (quad){near,
                    {nearest_pixel(to.corner.x + to.across.x) - near.x, 0},
                    {0, nearest_pixel(to.corner.y + to.down.y) - near.y}};
    }
    picture_frame frame = frame_now(v, t);
    picture_put(c, &frame, flipped(to, object->cell), WHITE, tint);
}

static void draw_layers(canvas *c, const tile_view *v)
{
    const tac_tile_map *map = v->look->tiles;
    for (const tac_tile_layer *layer = map->layers; layer < map->layers + map->layer_count;
         layer++) {
        if (layer->cells) draw_cells(c, v, layer);
        for (int32_t i = 0; i < layer->object_count; i++)
            draw_object(c, v, &layer->objects[i], colour_of_bits(layer->tint));
    }
}

/* --- Patches. */

/* Returns the patch whose top left is at this texel of a picture of the whole map, or NULL if the
 * atlas is full. It has a border of one texel. */
static const tile *find_patch(const scene *s, canvas *c, int32_t level, int32_t left, int32_t top,
                              point size)
{
    uint64_t key = hash_combine(hash_combine(s->look->tiles_key, (uint8_t)level),
                                (uint64_t)left << 32 | (uint64_t)top);
    const tile *t = atlas_find(&c->atlas, key);
    if (t) return t;
    t = atlas_add(&c->atlas, key, (int32_t)ceilf(size.x) + 2, (int32_t)ceilf(size.y) + 2);
    if (!t) return NULL;
    box clip = c->clip;
    int32_t first = c->vertices.count;
    tile_view v = view_at(s, c, (point){(float)(1 - left), (float)(1 - top)}, ldexpf(1, level), 0);
    c->clip = (box){0, 0, (float)t->w / c->scale, (float)t->h / c->scale};
    draw_layers(c, &v);
    canvas_bake(c, first, t);
    c->clip = clip;
    return t;
}

static void draw_patches(const scene *s, canvas *c, point origin, float cell)
{
    int32_t level =
        (int32_t)clamp(roundf(log2f(cell)), LOWEST_LEVEL, HIGHEST_LEVEL) - c->atlas.coarseness;
    float texel = cell / ldexpf(1, level);
    point whole = {ldexpf((float)s->terrain.columns, level), ldexpf((float)s->terrain.rows, level)};
    for (int32_t top = 0; (float)top < whole.y; top += PATCH_SIDE) {
        for (int32_t left = 0; (float)left < whole.x; left += PATCH_SIDE) {
            point first = {(float)left, (float)top};
            point size = {min_float(whole.x - first.x, PATCH_SIDE),
                          min_float(whole.y - first.y, PATCH_SIDE)};
            point near = point_add(origin, point_scale(first, texel));
            point far = point_add(origin, point_scale(point_add(first, size), texel));
            box to = box_of_corners((point){nearest_pixel(near.x), nearest_pixel(near.y)},
                                    (point){nearest_pixel(far.x), nearest_pixel(far.y)});
            const tile *t = boxes_overlap(to, canvas_pixels(c, c->clip))
                                ? find_patch(s, c, level, left, top, size)
                                : NULL;
            if (t)
                canvas_copy(c, to, (box){(float)t->x + 1, (float)t->y + 1, size.x, size.y}, WHITE);
        }
    }
}

/* --- The whole ground. */

/* The tiles show the map as its file has it. A cell that has since been blocked or opened is
 * covered with the look's plain colour. */
static void cover_changed_cells(const scene *s, canvas *c, box to)
{
    const terrain *now = &s->terrain;
    const int32_t *original = s->look->tiles->grid.blocked;
    int32_t words = (now->columns + 31) / 32;
    float cell = to.w / (float)now->columns;
    if (!now->differs_from_tiles) return;
    cell_run ys = cells_near((c->clip.y - to.y) / cell, c->clip.h / cell, 0, now->rows, 1);
    for (int32_t y = ys.first; y < ys.first + ys.count; y++) {
        for (int32_t at = y * words; at < (y + 1) * words; at++) {
            for (uint32_t changed = (uint32_t)(now->blocked[at] ^ original[at]); changed;
                 changed &= changed - 1) {
                int32_t x = at % words * 32 + __builtin_ctz(changed);
                if (x < now->columns)
                    canvas_fill(c,
                                (box){to.x + (float)x * cell, to.y + (float)y * cell, cell, cell},
                                terrain_blocked(now, x, y) ? s->look->blocked : s->look->ground);
            }
        }
    }
}

void tiles_draw(const scene *s, canvas *c, box to)
{
    TAC_ASSERT(s->terrain.has_tiles && s->terrain.columns);
    box pixels = canvas_pixels(c, to);
    point origin = {pixels.x, pixels.y};
    float cell = pixels.w / (float)s->terrain.columns;
    if (!(cell > 0)) return;
    if (cell < SMALLEST_CELL_PIXELS) {
        draw_patches(s, c, origin, cell);
    } else {
        double ticks = fmax(scene_tick(s) - 1 + (double)scene_fraction(s), 0);
        tile_view v = view_at(s, c, origin, cell, (int64_t)(1000 * ticks / s->tick_rate));
        draw_layers(c, &v);
    }
    cover_changed_cells(s, c, to);
}
