/* Collider: its fields and its event, and moving values between the world and the scene, in which
 * the steps of scene.h do the work. */
#include <stdlib.h>
#include <string.h>

#include "kit/collider/scene.h"

enum { CIRCLE, BOX };
enum { NOBODY, OWN, FRIENDS };

static const tac_field_desc fields[] = {
    {"shape", TAC_ENUM, CIRCLE, .shared = true, .labels = "circle box"},
    {"radius", TAC_FIXED, 3 * TAC_ONE / 8},
    {"layers", TAC_INT, 1},
    {"mask", TAC_INT, 1},
    {"trigger", TAC_BOOL, .shared = true},
    {"mass", TAC_FIXED, TAC_ONE, .shared = true},
    {"response", TAC_ENUM, KIT_SLIDE, .shared = true, .labels = "slide stop bounce"},
    {"restitution", TAC_FIXED, TAC_ONE, .shared = true},
    {"restitution_threshold", TAC_FIXED, TAC_ONE / 64, .shared = true},
    {"ignores", TAC_ENUM, NOBODY, .shared = true, .labels = "nobody own friends"},
    {"except", TAC_ENTITY},
    {"contacts", TAC_ENTITY, .max = KIT_MAX_CONTACTS},
    {"terrain_sides", TAC_INT},
    {"normal_x", TAC_FIXED},
    {"normal_y", TAC_FIXED},
    {"grounded", TAC_BOOL},
};

static const tac_use uses[] = {
    KIT_ENVIRONMENT_USES,
    [COLLIDER_X] = {"Position.x", TAC_WRITE},
    [COLLIDER_Y] = {"Position.y", TAC_WRITE},
    [COLLIDER_VX] = {"Motion.vx", TAC_WRITE, .optional = true},
    [COLLIDER_VY] = {"Motion.vy", TAC_WRITE, .optional = true},
    [COLLIDER_WIDTH] = {"Area.width", TAC_READ, .optional = true},
    [COLLIDER_HEIGHT] = {"Area.height", TAC_READ, .optional = true},
    [COLLIDER_SHAPE] = {"Collider.shape", TAC_READ},
    [COLLIDER_RADIUS] = {"Collider.radius", TAC_READ},
    [COLLIDER_LAYERS] = {"Collider.layers", TAC_READ},
    [COLLIDER_MASK] = {"Collider.mask", TAC_READ},
    [COLLIDER_TRIGGER] = {"Collider.trigger", TAC_READ},
    [COLLIDER_MASS] = {"Collider.mass", TAC_READ},
    [COLLIDER_RESPONSE] = {"Collider.response", TAC_READ},
    [COLLIDER_RESTITUTION] = {"Collider.restitution", TAC_READ},
    [COLLIDER_THRESHOLD] = {"Collider.restitution_threshold", TAC_READ},
    [COLLIDER_IGNORES] = {"Collider.ignores", TAC_READ},
    [COLLIDER_EXCEPT] = {"Collider.except", TAC_READ},
    [COLLIDER_CONTACTS] = {"Collider.contacts", TAC_WRITE},
    [COLLIDER_SIDES] = {"Collider.terrain_sides", TAC_WRITE},
    [COLLIDER_NORMAL_X] = {"Collider.normal_x", TAC_WRITE},
    [COLLIDER_NORMAL_Y] = {"Collider.normal_y", TAC_WRITE},
    [COLLIDER_GROUNDED] = {"Collider.grounded", TAC_WRITE},
};

static const tac_event_argument contact_arguments[] = {
    {"other", TAC_ENTITY},   {"x", TAC_FIXED},        {"y", TAC_FIXED},
    {"normal_x", TAC_FIXED}, {"normal_y", TAC_FIXED}, {"speed", TAC_FIXED},
};

static const tac_event_desc events[] = {
    {"contact", TAC_PHASE_MOVEMENT, contact_arguments, KIT_COUNT(contact_arguments)}};

/* Where one type's rows were before the movement phase: each x, and then each y. */
typedef struct tac_body_starts {
    tac_fixed *values;
    int32_t count, capacity;
} body_starts;

static void *create_cache(void) { return tac_kit_allocate(sizeof(tac_collider_scene)); }

static void destroy_cache(void *cache)
{
    tac_collider_scene *s = cache;
    tac_environment_free(&s->environment);
    tac_collision_index_destroy(s->walls);
    tac_collision_index_destroy(s->targets);
    for (int32_t type = 0; type < s->starts.count; type++) free(s->starts.items[type].values);
    void *const blocks[] = {s->starts.items,       s->types.items,       s->bodies.items,
                            s->wall_hits.items,    s->pairs.items,       s->heap.items,
                            s->items.items,        s->item_bodies.items, s->found.items,
                            s->nodes.items,        s->constraints.items, s->touches.items,
                            s->new_contacts.items, s->wall_items.items,  s};
    for (int32_t i = 0; i < KIT_COUNT(blocks); i++) free(blocks[i]);
}

static bool has_motion(const tac_rows *rows)
{
    return rows->fields[COLLIDER_VX].values && rows->fields[COLLIDER_VY].values;
}

static void note_starts(tac_step *step, const tac_rows *rows)
{
    tac_collider_scene *scene = tac_step_cache(step);
    if (!has_motion(rows)) return;
    while (scene->starts.count <= rows->type) *KIT_ADD(scene->starts) = (body_starts){0};
    body_starts *starts = &scene->starts.items[rows->type];
    starts->values =
        tac_kit_reserve(starts->values, &starts->capacity, 2 * rows->count, sizeof(tac_fixed));
    starts->count = rows->count;
    const size_t size = (size_t)rows->count * sizeof(tac_fixed);
    memcpy(starts->values, rows->fields[COLLIDER_X].values, size);
    memcpy(starts->values + rows->count, rows->fields[COLLIDER_Y].values, size);
}

static void begin(tac_step *step)
{
    tac_collider_scene *scene = tac_step_cache(step);
    scene->types.count = 0;
    if (scene->walls) return;
    scene->walls = tac_collision_index_create(tac_step_simd(step));
    scene->targets = tac_collision_index_create(tac_step_simd(step));
}

static tac_fixed clamp(tac_fixed value, tac_fixed low, tac_fixed high)
{
    return value < low ? low : value > high ? high : value;
}

static void add_type(tac_step *step, const tac_rows *rows)
{
    tac_collider_scene *scene = tac_step_cache(step);
    const tac_values *f = rows->fields;
    const tac_response response = (tac_response)*f[COLLIDER_RESPONSE].values;
    *KIT_ADD(scene->types) = (tac_body_type){
        *rows,
        response,
        clamp(*f[COLLIDER_MASS].values, 0, INT32_MAX),
        response == KIT_BOUNCE ? clamp(*f[COLLIDER_RESTITUTION].values, 0, TAC_ONE) : 0,
        clamp(*f[COLLIDER_THRESHOLD].values, 1, INT32_MAX),
        *f[COLLIDER_TRIGGER].values,
        has_motion(rows)};
}

static inline tac_collision_shape shape_of(const tac_values *f, int32_t row)
{
    const tac_fixed *width = f[COLLIDER_WIDTH].values;
    const tac_fixed *height = f[COLLIDER_HEIGHT].values;
    return tac_collider_shape(f[COLLIDER_X].values[row], f[COLLIDER_Y].values[row],
                              *f[COLLIDER_SHAPE].values == BOX, f[COLLIDER_RADIUS].values[row],
                              width ? width + row : NULL, height ? height + row : NULL);
}

/* A wall keeps no contacts, but one that was a body until a <become> may still have some. */
static void gather_walls(tac_collider_scene *scene, const tac_rows *rows)
{
    const tac_values *f = rows->fields;
    tac_collision_item *items =
        KIT_RESERVE(scene->wall_items, scene->wall_items.count + rows->count);
    int32_t count = scene->wall_items.count;
    for (int32_t row = 0; row < rows->count; row++) {
        if (f[COLLIDER_CONTACTS].lengths[row] | f[COLLIDER_SIDES].values[row] |
            f[COLLIDER_NORMAL_X].values[row] | f[COLLIDER_NORMAL_Y].values[row])
            tac_clear_contacts(f, row);
        if (tac_mask_test(rows->active, row))
            items[count++] =
                (tac_collision_item){shape_of(f, row), rows->ids[row],
                                     f[COLLIDER_LAYERS].values[row], rows->owners[row]};
    }
    scene->wall_items.count = count;
}

/* Returns a bit for each seat whose colliders are ignored by those of `owner`. */
static uint64_t ignored_owners(const tac_environment *environment, int32_t ignores, int32_t owner)
{
    if (ignores == NOBODY || owner < 1 || owner >= KIT_OWNERS) return 0;
    uint64_t seats = UINT64_C(1) << (owner - 1);
    for (int32_t seat = 1; ignores == FRIENDS && environment->has_allies && seat < KIT_OWNERS;
         seat++)
        seats |= (uint64_t)(environment->teams[seat] == environment->teams[owner]) << (seat - 1);
    return seats;
}

static void gather_bodies(tac_collider_scene *scene, const tac_body_type *type)
{
    const tac_rows *rows = &type->rows;
    const tac_values *f = rows->fields;
    const body_starts *starts =
        rows->type < scene->starts.count ? &scene->starts.items[rows->type] : NULL;
    const bool has_starts = starts && starts->count == rows->count;
    const tac_fixed *start_x = has_starts ? starts->values : f[COLLIDER_X].values;
    const tac_fixed *start_y = has_starts ? starts->values + rows->count : f[COLLIDER_Y].values;
    const int32_t ignores = *f[COLLIDER_IGNORES].values;
    tac_collider *body =
        KIT_RESERVE(scene->bodies, scene->bodies.count + rows->count) + scene->bodies.count;
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) {
            if (rows->ids[row]) tac_clear_contacts(f, row);
            continue;
        }
        body->shape = shape_of(f, row);
        body->id = rows->ids[row];
        body->except = f[COLLIDER_EXCEPT].values[row];
        body->layers = f[COLLIDER_LAYERS].values[row];
        body->mask = f[COLLIDER_MASK].values[row];
        body->owner = rows->owners[row];
        body->ignored_owners = ignored_owners(&scene->environment, ignores, body->owner);
        body->type = type;
        body->row = row;
        body->start[0] = start_x[row];
        body->start[1] = start_y[row];
        body->end[0] = body->shape.x;
        body->end[1] = body->shape.y;
        body->velocity[0] = type->has_motion ? f[COLLIDER_VX].values[row] : 0;
        body->velocity[1] = type->has_motion ? f[COLLIDER_VY].values[row] : 0;
        body->end_time = KIT_UNIT;
        body->first_hit = body->hit_count = 0;
        body->first_pair = body->cut_by = body->node = body->touches = -1;
        body->is_target = body->is_stopped = false;
        body++;
    }
    scene->bodies.count = (int32_t)(body - scene->bodies.items);
}

static void gather(tac_collider_scene *scene, tac_step *step)
{
    const tac_body_type *types = scene->types.items;
    bool needs_teams = false;
    for (int32_t t = 0; t < scene->types.count; t++)
        needs_teams |= *types[t].rows.fields[COLLIDER_IGNORES].values == FRIENDS;
    if (needs_teams) tac_environment_read_teams(&scene->environment, step);

    scene->wall_items.count = scene->bodies.count = 0;
    for (int32_t t = 0; t < scene->types.count; t++) {
        if (types[t].has_motion || types[t].is_trigger)
            gather_bodies(scene, &types[t]);
        else
            gather_walls(scene, &types[t].rows);
    }
    const tac_nav_map terrain = tac_environment_terrain(step);
    tac_collision_index_set(scene->walls, scene->wall_items.items, scene->wall_items.count,
                            &(tac_collision_map){terrain.width, terrain.height, terrain.cell_size,
                                                 terrain.blocked, terrain.word_count});
    scene->has_walls = scene->wall_items.count || terrain.blocked;
}

static void store_motion(const tac_collider_scene *scene)
{
    for (int32_t i = 0; i < scene->bodies.count; i++) {
        const tac_collider *body = &scene->bodies.items[i];
        const tac_values *f = body->type->rows.fields;
        if (!body->type->has_motion || (!body->hit_count && body->first_pair < 0)) continue;
        f[COLLIDER_X].values[body->row] = body->shape.x;
        f[COLLIDER_Y].values[body->row] = body->shape.y;
        f[COLLIDER_VX].values[body->row] = body->is_stopped ? 0 : body->velocity[0];
        f[COLLIDER_VY].values[body->row] = body->is_stopped ? 0 : body->velocity[1];
    }
}

static void collide(tac_step *step)
{
    tac_collider_scene *scene = tac_step_cache(step);
    gather(scene, step);
    tac_trace_paths(scene);
    tac_find_pairs(scene);
    tac_find_impacts(scene);
    tac_solve_contacts(scene);
    store_motion(scene);
    tac_report_contacts(scene, step);
}

const tac_component_desc tac_kit_collider = {
    .name = "Collider",
    .revision = 1,
    .phase = TAC_PHASE_MOVEMENT,
    .fields = fields,
    .field_count = KIT_COUNT(fields),
    .uses = uses,
    .use_count = KIT_COUNT(uses),
    .sends = "contact",
    .events = events,
    .event_count = KIT_COUNT(events),
    .before_phase = note_starts,
    .begin = begin,
    .update = add_type,
    .end = collide,
    .every_tick = true,
    .whole_tables = true,
    .sees_inactive = true,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
};
