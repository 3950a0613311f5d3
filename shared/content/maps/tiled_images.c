/* Where Tiled draws a tile, once it is offset, scaled and flipped, and so which cells lie under it
 * and under its collision shapes. Only the stated size of the image is used. */
#include "base/fixed.h"
#include "content/maps/tiled.h"

/* How a tile's image lies on the map. */
typedef struct image {
    tac_pixels natural, drawn; /* its size before and after it is scaled */
    tac_pixels centre;         /* from the anchor, before it is turned */
    tac_pixels anchor;
    int64_t degrees;
    uint32_t gid;
} image;

static int64_t within(int64_t value, int64_t most)
{
    return value > most ? most : value < -most ? -most : value;
}

/* Returns value * to / from. Low bits are dropped and extreme values are clamped, so that the
 * product fits. */
static int64_t scaled(int64_t value, int64_t to, int64_t from)
{
    enum { VALUE_STEP = 16, SIZE_STEP = 256 };
    if (to == from || from < SIZE_STEP) return value;
    int64_t product = within(value / VALUE_STEP, INT32_MAX) * (to / SIZE_STEP);
    return within(product / (from / SIZE_STEP), INT32_MAX) * VALUE_STEP;
}

static tac_pixels rescaled(tac_pixels p, tac_pixels to, tac_pixels from)
{
    return (tac_pixels){scaled(p.x, to.x, from.x), scaled(p.y, to.y, from.y)};
}

/* Returns the image scaled to a box of this size, whose centre is the anchor. */
static image fitted(const tac_tileset *tileset, tac_pixels natural, tac_pixels box, uint32_t gid)
{
    image i = {natural.x > 0 && natural.y > 0 ? natural : box, box, .gid = gid};
    if (tileset->keeps_aspect) {
        int64_t height = scaled(i.natural.y, box.x, i.natural.x);
        i.drawn = height <= box.y ? (tac_pixels){box.x, height}
                                  : (tac_pixels){scaled(i.natural.x, box.y, i.natural.y), box.y};
    }
    i.centre = rescaled(tileset->offset, i.drawn, i.natural);
    return i;
}

static image image_of_object(const tac_template *object)
{
    return fitted(object->tileset, tac_tile_size(object->tileset, object->tile), object->size,
                  object->gid);
}

tac_pixels tac_tiled_object_offset(const tac_template *object)
{
    return image_of_object(object).centre;
}

static tac_pixels mirrored(const image *i, tac_pixels p)
{
    return (tac_pixels){i->gid & TAC_TILE_FLIP_X ? -p.x : p.x,
                        i->gid & TAC_TILE_FLIP_Y ? -p.y : p.y};
}

static tac_pixels transposed(const image *i, tac_pixels p)
{
    return i->gid & TAC_TILE_FLIP_DIAGONAL ? (tac_pixels){p.y, p.x} : p;
}

/* These two convert between the map and the image. A point in the image is relative to its top left
 * corner, as it is in the tileset. */
static tac_pixels to_map(const image *i, tac_pixels p)
{
    p = (tac_pixels){p.x - i->natural.x / 2, p.y - i->natural.y / 2};
    p = mirrored(i, transposed(i, rescaled(p, i->drawn, i->natural)));
    p = tac_pixels_turned((tac_pixels){p.x + i->centre.x, p.y + i->centre.y}, i->degrees);
    return (tac_pixels){p.x + i->anchor.x, p.y + i->anchor.y};
}

static tac_pixels from_map(const image *i, tac_pixels p)
{
    p = tac_pixels_turned((tac_pixels){p.x - i->anchor.x, p.y - i->anchor.y}, -i->degrees);
    p = transposed(i, mirrored(i, (tac_pixels){p.x - i->centre.x, p.y - i->centre.y}));
    p = rescaled(p, i->natural, i->drawn);
    return (tac_pixels){p.x + i->natural.x / 2, p.y + i->natural.y / 2};
}

static tac_pixels cell_size(const tac_tiled *tiled)
{
    return (tac_pixels){(int64_t)tiled->tile_width * TAC_ONE,
                        (int64_t)tiled->tile_height * TAC_ONE};
}

static int32_t cell_at(int64_t place, int64_t side)
{
    return (int32_t)within(place / side - (place % side < 0), (int64_t)TAC_TILED_REACH * 8);
}

/* Adds the cells whose centres the shape covers. A shape that is too small or too thin to cover any
 * is still an obstacle, so it marks the cell that its own centre is in. Returns false past the
 * limit. */
static bool cover(tac_tiled *tiled, const image *i, const tac_collision_shape *c,
                  tac_source_span spot, tac_marked_cells *cells)
{
    /* What one test and its result count for against the limit, in cells of a tile layer. */
    enum { COST = 64 };
    if (!tac_map_charge(tiled->reader, c->shape.point_count, spot)) return false;
    tac_pixels side = cell_size(tiled);
    tac_pixels low;
    tac_pixels high;
    tac_tiled_shape_bounds(&c->shape, &low, &high);
    int32_t left = INT32_MAX;
    int32_t top = INT32_MAX;
    int32_t right = INT32_MIN;
    int32_t bottom = INT32_MIN;
    for (int corner = 0; corner < 4; corner++) {
        tac_pixels p = to_map(i, (tac_pixels){c->anchor.x + (corner & 1 ? high : low).x,
                                              c->anchor.y + (corner & 2 ? high : low).y});
        left = tac_min(left, cell_at(p.x, side.x));
        right = tac_max(right, cell_at(p.x, side.x));
        top = tac_min(top, cell_at(p.y, side.y));
        bottom = tac_max(bottom, cell_at(p.y, side.y));
    }
    int64_t area = within((int64_t)(right - left + 1) * (bottom - top + 1), INT32_MAX);
    if (!tac_map_charge(tiled->reader, area * (COST + c->shape.point_count), spot)) return false;

    int32_t before = cells->count;
    for (int32_t y = top; y <= bottom; y++) {
        for (int32_t x = left; x <= right; x++) {
            tac_pixels p =
                from_map(i, (tac_pixels){x * side.x + side.x / 2, y * side.y + side.y / 2});
            if (tac_tiled_shape_holds(&c->shape,
                                      (tac_pixels){p.x - c->anchor.x, p.y - c->anchor.y}))
                TAC_APPEND(*cells, (tac_marked_cell){x, y, c->marks});
        }
    }
    if (cells->count > before || !(c->marks & TAC_MARKS_ALL)) return true;
    tac_pixels centre = to_map(
        i, (tac_pixels){c->anchor.x + (low.x + high.x) / 2, c->anchor.y + (low.y + high.y) / 2});
    /* A line along the tile's far edge belongs to the tile, and not to its neighbour. */
    tac_pixels middle = to_map(i, (tac_pixels){i->natural.x / 2, i->natural.y / 2});
    TAC_APPEND(*cells,
               (tac_marked_cell){cell_at(centre.x - (centre.x > middle.x), side.x),
                                 cell_at(centre.y - (centre.y > middle.y), side.y), c->marks});
    return true;
}

/* A tile keeps its cell while its image covers that cell's centre. Otherwise it moves by its
 * offset, to the nearest cell. */
static int32_t cells_moved(int64_t offset, int64_t centre, int64_t size, int64_t side)
{
    return !offset || llabs(centre - side / 2) <= size / 2 ? 0 : cell_at(offset + side / 2, side);
}

tac_marked_cells tac_tiled_footprint(tac_tiled *tiled, const tac_tileset *tileset,
                                     const tac_tiled_tile *tile, uint32_t gid, tac_source_span spot)
{
    tac_pixels side = cell_size(tiled);
    tac_pixels natural = tac_tile_size(tileset, tile);
    tac_pixels box = tileset->fits_grid || natural.x <= 0 || natural.y <= 0 ? side : natural;
    image i = fitted(tileset, natural, box, gid);
    tac_pixels offset = i.centre;
    /* A tile is drawn from the bottom left corner of its cell. */
    box = transposed(&i, box);
    i.centre = (tac_pixels){offset.x + box.x / 2, offset.y + side.y - box.y / 2};

    tac_marked_cells cells = {0};
    tac_marked_cell home = {cells_moved(offset.x, i.centre.x, box.x, side.x),
                            cells_moved(offset.y, i.centre.y, box.y, side.y)};
    TAC_APPEND(cells, home);
    for (int32_t s = 0; tile && s < tile->shape_count; s++)
        if (!cover(tiled, &i, &tile->shapes[s], spot, &cells)) break;
    int32_t kept = 1;
    for (int32_t c = 1; tile && c < cells.count; c++) {
        tac_marked_cell cell = cells.items[c];
        if (cell.x == home.x && cell.y == home.y) {
            home.marks |= cell.marks;
        } else {
            cell.marks &= ~(tile->marks >> TAC_MARKS_STATED);
            cells.items[kept++] = cell;
        }
    }
    cells.count = kept;
    cells.items[0].marks = tac_tile_marks(tileset, tile, home.marks);
    return cells;
}

void tac_tiled_paint_collision(tac_tiled *tiled, const tac_template *object, tac_pixels anchor,
                               int overruling, tac_source_span spot)
{
    image i = image_of_object(object);
    i.centre.x += object->size.x * (1 - object->tileset->anchor_x) / 2;
    i.centre.y += object->size.y * (1 - object->tileset->anchor_y) / 2;
    i.anchor = anchor;
    i.degrees = object->degrees;
    tac_marked_cells cells = {0};
    for (int32_t s = 0; s < object->tile->shape_count; s++)
        if (!cover(tiled, &i, &object->tile->shapes[s], spot, &cells)) break;
    tac_map *map = tiled->map;
    for (int32_t c = 0; c < cells.count; c++)
        tac_tiled_mark(map, cells.items[c].x - map->left, cells.items[c].y - map->top,
                       cells.items[c].marks & ~(overruling >> TAC_MARKS_STATED));
    free(cells.items);
}
