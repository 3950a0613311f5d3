/* Working out what fog hides from a seat, in a spectator's copy of a world, which is not told. It
 * follows the rules of docs/fog.md, though its cells grow coarse sooner on a very large map. The
 * result is only ever shown, so this may use floating point. */
#include <math.h>

#include "world/fog.h"
#include <tactus/fixed.h>

enum { MAX_CELLS = 512 }; /* along a side */

/* An entity that sees, or one that can be hidden. Lengths are in world units. */
typedef struct subject {
    tac_entity id;
    bool is_friend, enabled;
    float x, y, width, height, range;
} subject;

typedef TAC_ARRAY(subject) subjects;

typedef struct lit_cells {
    float left, top, cell;
    int32_t columns, rows;
    int32_t *reach; /* 0 in the dark. Otherwise 1, plus the largest radius that is centred there. */
} lit_cells;

static float read_length(const tac_world *world, tac_entity entity, int32_t field)
{
    return (float)tac_world_get(world, entity, field) / TAC_ONE;
}

/* Lists the entities that have the component of `field`. */
static subjects list_subjects(const tac_world *world, int32_t seat, int32_t field)
{
    const tac_schema *schema = world->schema;
    int32_t component = field < 0 ? -1 : schema->fields.items[field].component;
    int32_t width = tac_world_field(world, "Area.width");
    int32_t height = tac_world_field(world, "Area.height");
    int32_t range = tac_world_field(world, "Vision.range");
    bool friends[TAC_MAX_SEATS + 1] = {0};
    for (int32_t other = 1; other <= tac_world_seat_count(world); other++)
        friends[other] = tac_seats_are_friends(world, other, seat);
    subjects all = {0};
    for (int32_t type = 1; type < schema->types.count; type++) {
        if (!tac_type_part(&schema->types.items[type], component)) continue;
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        for (int32_t row = 0; row < rows; row++) {
            tac_entity id = ids[row];
            if (!id) continue;
            int32_t owner = tac_world_owner(world, id);
            TAC_APPEND(all, (subject){id, owner > 0 && owner <= TAC_MAX_SEATS && friends[owner],
                                      tac_world_enabled(world, id, component),
                                      read_length(world, id, schema->position[0]),
                                      read_length(world, id, schema->position[1]),
                                      read_length(world, id, width), read_length(world, id, height),
                                      read_length(world, id, range)});
        }
    }
    return all;
}

/* The cell at an offset from the grid's corner, kept within -1 and `last`. */
static int32_t cell_along(const lit_cells *g, float offset, int32_t last)
{
    float cell = floorf(offset / g->cell);
    return cell < -1 ? -1 : cell > (float)last ? last : (int32_t)cell;
}

static void light(lit_cells *g, const subject *eye)
{
    int32_t column = cell_along(g, eye->x - g->left, g->columns - 1);
    int32_t row = cell_along(g, eye->y - g->top, g->rows - 1);
    int32_t radius = (int32_t)(eye->range / g->cell);
    if (column < 0 || row < 0 || g->reach[row * g->columns + column] > radius) return;
    g->reach[row * g->columns + column] = 1 + radius;
    for (int32_t y = tac_max(row - radius, 0); y <= tac_min(row + radius, g->rows - 1); y++) {
        int32_t half = (int32_t)sqrtf((float)(radius * (radius + 1) - (y - row) * (y - row)));
        for (int32_t x = tac_max(column - half, 0); x <= tac_min(column + half, g->columns - 1);
             x++)
            g->reach[y * g->columns + x] = tac_max(g->reach[y * g->columns + x], 1);
    }
}

static lit_cells light_ground(const tac_world *world, int32_t seat)
{
    subjects eyes = list_subjects(world, seat, tac_world_field(world, "Vision.range"));
    float bounds[4] = {0}; /* left, top, right and bottom of all that the seat's team sees */
    int32_t count = 0;
    for (int32_t i = 0; i < eyes.count; i++) {
        subject eye = eyes.items[i];
        if (!eye.is_friend || !eye.enabled || eye.range <= 0) continue;
        float seen[4] = {eye.x - eye.range, eye.y - eye.range, eye.x + eye.range,
                         eye.y + eye.range};
        for (int side = 0; side < 4; side++)
            if (!count || (seen[side] < bounds[side]) == (side < 2)) bounds[side] = seen[side];
        eyes.items[count++] = eye;
    }
    float width = bounds[2] - bounds[0];
    float height = bounds[3] - bounds[1];
    lit_cells g = {
        .cell = read_length(world, TAC_WORLD_ID, tac_world_field(world, "Terrain.cell_size"))};
    if (g.cell <= 0) g.cell = 1;
    while (fmaxf(width, height) > MAX_CELLS * g.cell) g.cell *= 2;
    g.left = g.cell * floorf(bounds[0] / g.cell);
    g.top = g.cell * floorf(bounds[1] / g.cell);
    g.columns = (int32_t)(width / g.cell) + 2;
    g.rows = (int32_t)(height / g.cell) + 2;
    g.reach = tac_allocate(tac_offset(g.rows, g.columns), sizeof *g.reach);
    for (int32_t i = 0; i < count; i++) light(&g, &eyes.items[i]);
    free(eyes.items);
    return g;
}

/* Whether any cell under the subject is lit. The far edges of its Area do not count. */
static bool is_lit(const lit_cells *g, const subject *s)
{
    float left = s->x - s->width / 2 - g->left;
    float top = s->y - s->height / 2 - g->top;
    int32_t right = cell_along(g, left + s->width * 0.999F, g->columns - 1);
    int32_t bottom = cell_along(g, top + s->height * 0.999F, g->rows - 1);
    for (int32_t y = tac_max(cell_along(g, top, g->rows), 0); y <= bottom; y++)
        for (int32_t x = tac_max(cell_along(g, left, g->columns), 0); x <= right; x++)
            if (g->reach[y * g->columns + x]) return true;
    return false;
}

void tac_world_estimate_fog(tac_world *world, int32_t seat)
{
    TAC_ASSERT(world->schema->has_fog && seat > 0);
    int32_t hidden = world->schema->fog_field;
    lit_cells g = light_ground(world, seat);
    subjects all = list_subjects(world, seat, hidden);
    for (int32_t i = 0; i < all.count; i++) {
        const subject *s = &all.items[i];
        bool shown = s->is_friend || (s->enabled && is_lit(&g, s));
        for (int32_t half = 0; half < 2; half++)
            tac_world_set(world, s->id, hidden + half, shown ? 0 : -1);
    }
    /* A projection applies no fog to a world whose last id is 0, since it takes that for a view. */
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, 1);
    free(all.items);
    free(g.reach);
}
