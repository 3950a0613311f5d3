/* Working out what fog hides from a seat, for a spectator, who is sent everything but that. It goes
 * by the rules of docs/fog.md, though its cells grow coarse sooner on a very large map. */
#include "scene/scene.h"
#include "world/fog.h"

enum { MOST_CELLS = 512 }; /* a side */

/* An entity of the viewer's team or not, with one component in mind. */
typedef struct subject {
    tac_entity id;
    bool ours, enabled;
    box place;
    float range;
} subject;
typedef TAC_ARRAY(subject) subjects;

typedef struct lit_cells {
    point corner;
    float cell;
    int32_t columns, rows;
    int32_t *reach; /* 0 in the dark. Otherwise 1, plus the largest radius that is centred there. */
} lit_cells;

/* Those that have the field's component. */
static subjects list_subjects(const scene *s, const tac_world *world, int32_t field)
{
    static const char *const names[] = {"Position.x", "Position.y", "Area.width", "Area.height",
                                        "Vision.range"};
    const tac_schema *schema = world->schema;
    int32_t component = field < 0 ? -1 : schema->fields.items[field].component;
    int32_t fields[TAC_COUNT(names)];
    bool friends[TAC_MAX_SEATS + 1] = {0};
    subjects all = {0};
    for (int32_t i = 0; i < TAC_COUNT(names); i++) fields[i] = tac_world_field(world, names[i]);
    for (int32_t seat = 1; seat <= s->seats; seat++)
        friends[seat] = tac_seats_are_friends(world, seat, s->viewer);
    for (int32_t type = 1; type < schema->types.count; type++) {
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        if (!tac_type_part(&schema->types.items[type], component)) continue;
        for (int32_t row = 0; row < rows; row++) {
            if (!ids[row]) continue;
            float v[TAC_COUNT(names)];
            for (int32_t i = 0; i < TAC_COUNT(names); i++)
                v[i] = from_fixed(tac_world_get(world, ids[row], fields[i]));
            int32_t owner = tac_world_owner(world, ids[row]);
            TAC_APPEND(all, (subject){ids[row], owner > 0 && owner <= s->seats && friends[owner],
                                      tac_world_enabled(world, ids[row], component),
                                      box_round((point){v[0], v[1]}, v[2], v[3]), v[4]});
        }
    }
    return all;
}

/* From -1 to `count`, of which both lie outside. */
static int32_t cell_along(const lit_cells *g, float offset, int32_t count)
{
    return (int32_t)clamp(floorf(offset / g->cell), -1, (float)count);
}

static void light(lit_cells *g, point at, float range)
{
    int32_t column = cell_along(g, at.x - g->corner.x, g->columns - 1);
    int32_t row = cell_along(g, at.y - g->corner.y, g->rows - 1);
    int32_t radius = (int32_t)(range / g->cell);
    if (column < 0 || row < 0 || g->reach[row * g->columns + column] > radius) return;
    g->reach[row * g->columns + column] = 1 + radius;
    for (int32_t y = tac_max(row - radius, 0); y <= tac_min(row + radius, g->rows - 1); y++) {
        int32_t half = (int32_t)sqrtf((float)(radius * (radius + 1) - (y - row) * (y - row)));
        for (int32_t x = tac_max(column - half, 0); x <= tac_min(column + half, g->columns - 1);
             x++)
            g->reach[y * g->columns + x] = tac_max(g->reach[y * g->columns + x], 1);
    }
}

static lit_cells light_ground(const scene *s, const tac_world *world)
{
    subjects eyes = list_subjects(s, world, tac_world_field(world, "Vision.range"));
    box all = {0};
    int32_t count = 0;
    for (int32_t i = 0; i < eyes.count; i++) {
        subject eye = eyes.items[i];
        if (!eye.ours || !eye.enabled || eye.range <= 0) continue;
        box seen = box_round(box_middle(eye.place), 2 * eye.range, 2 * eye.range);
        all = count ? box_over(all, seen) : seen;
        eyes.items[count++] = eye;
    }
    lit_cells g = {.cell = s->terrain.columns ? s->terrain.cell : 1};
    while (most(all.w, all.h) > MOST_CELLS * g.cell) g.cell *= 2;
    g.corner = (point){g.cell * floorf(all.x / g.cell), g.cell * floorf(all.y / g.cell)};
    g.columns = (int32_t)(all.w / g.cell) + 2;
    g.rows = (int32_t)(all.h / g.cell) + 2;
    g.reach = tac_allocate(tac_offset(g.rows, g.columns), sizeof *g.reach);
    for (int32_t i = 0; i < count; i++)
        light(&g, box_middle(eyes.items[i].place), eyes.items[i].range);
    free(eyes.items);
    return g;
}

/* The box's far edges are not in it. */
static bool is_lit(const lit_cells *g, box b)
{
    point from = point_less((point){b.x, b.y}, g->corner);
    int32_t right = tac_min(cell_along(g, from.x + b.w * 0.999F, g->columns), g->columns - 1);
    int32_t bottom = tac_min(cell_along(g, from.y + b.h * 0.999F, g->rows), g->rows - 1);
    for (int32_t y = tac_max(cell_along(g, from.y, g->rows), 0); y <= bottom; y++)
        for (int32_t x = tac_max(cell_along(g, from.x, g->columns), 0); x <= right; x++)
            if (g->reach[y * g->columns + x]) return true;
    return false;
}

void sight_work_out(const scene *s, tac_world *world)
{
    int32_t hidden = world->schema->fog_field;
    lit_cells g = light_ground(s, world);
    subjects all = list_subjects(s, world, hidden);
    for (int32_t i = 0; i < all.count; i++) {
        const subject *one = &all.items[i];
        bool shown = one->ours || (one->enabled && is_lit(&g, one->place));
        for (int32_t half = 0; half < 2; half++)
            tac_world_set(world, one->id, hidden + half, shown ? 0 : -1);
    }
    /* Without this it would be taken for a view that has been through the fog. */
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, 1);
    free(all.items);
    free(g.reach);
}
