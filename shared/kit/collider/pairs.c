/* Finding the pairs of bodies whose paths come near each other. Only the bodies that something can
 * hit go in the index, so bullets that hit players, and are hit by nothing, cost one look-up each.
 */
#include "kit/collider/scene.h"

enum {
    /* Piles are thinned if the look-ups find more than this for each body, plus the spare. */
    USUAL_FINDS = 32,
    SPARE_FINDS = 4096,
    KEPT_IN_A_PILE = 4,
};

/* Bodies that are this near are paired too, since the solver may push them together. */
static int32_t margin_of(const tac_collider *body)
{
    return tac_inner_radius(&body->shape) / 8 + KIT_CONTACT_GAP;
}

/* Returns a box that holds the body, with its margin, all along its path. */
static tac_collision_shape box_of_path(const tac_collider_scene *scene, const tac_collider *body)
{
    const int64_t sizes[2] = {body->shape.half_width, body->shape.half_height};
    const int64_t extra = (int64_t)body->shape.radius + margin_of(body);
    tac_fixed centre[2];
    tac_fixed half[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t low = body->start[axis];
        int64_t high = low;
        for (int32_t i = 0; i <= body->hit_count; i++) {
            const tac_wall_hit *turn =
                i < body->hit_count ? &scene->wall_hits.items[body->first_hit + i] : NULL;
            const tac_fixed at = !turn ? body->end[axis] : axis ? turn->hit.y : turn->hit.x;
            low = at < low ? at : low;
            high = at > high ? at : high;
        }
        centre[axis] =
            (tac_fixed)(body->start[axis] + (low + high - 2 * (int64_t)body->start[axis]) / 2);
        half[axis] = tac_int_saturate((high - low + 1) / 2 + sizes[axis] + extra);
    }
    return (tac_collision_shape){centre[0], centre[1], half[0], half[1]};
}

static inline tac_collision_query query_of(const tac_collider_scene *scene,
                                           const tac_collider *body)
{
    if (body->hit_count) return (tac_collision_query){box_of_path(scene, body), body->mask};
    const int32_t extra = body->shape.radius + margin_of(body);
    return (tac_collision_query){{body->start[0], body->start[1], body->shape.half_width + extra,
                                  body->shape.half_height + extra},
                                 body->mask,
                                 (int64_t)body->end[0] - body->start[0],
                                 (int64_t)body->end[1] - body->start[1]};
}

/* A solid body never hits a trigger. It is the trigger that notices the body. */
static bool hits(const tac_collider *body, const tac_collider *other)
{
    return body->mask & other->layers && (body->type->is_trigger || !other->type->is_trigger);
}

static bool ignores(const tac_collider *body, const tac_collider *other)
{
    const uint32_t seat = (uint32_t)other->owner - 1;
    return body->except == other->id || (seat < 64 && body->ignored_owners >> seat & 1);
}

static void choose_targets(tac_collider_scene *scene)
{
    tac_collider *bodies = scene->bodies.items;
    int32_t masks = 0;
    int32_t trigger_masks = 0;
    for (int32_t i = 0; i < scene->bodies.count; i++) {
        masks |= bodies[i].mask;
        if (bodies[i].type->is_trigger) trigger_masks |= bodies[i].mask;
    }
    for (int32_t i = 0; i < scene->bodies.count; i++)
        bodies[i].is_target =
            bodies[i].layers & (bodies[i].type->is_trigger ? trigger_masks : masks);
}

static uint64_t mix(uint64_t hash, uint32_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 29;
}

/* A pile is the like bodies that start in one square, whose side is the least power of two above
 * their inner radius. Every two bodies in a pile would be a pair, so all but those with the lowest
 * ids cease to be targets. They still hit those, and so the pile spreads. */
static void thin_piles(tac_collider_scene *scene)
{
    for (int32_t i = 0; i < scene->bodies.count; i++) {
        const tac_collider *body = &scene->bodies.items[i];
        if (!body->is_target) continue;
        uint32_t bits = 0;
        while (tac_inner_radius(&body->shape) >> bits) bits++;
        uint64_t pile = mix(mix(0, 2 * bits + body->type->is_trigger), (uint32_t)body->layers);
        for (int axis = 0; axis < 2; axis++) pile = mix(pile, (uint32_t)body->start[axis] >> bits);
        tac_scene_heap_push(scene, (tac_heap_entry){{tac_int_wrap((int64_t)(pile >> 32)),
                                                     tac_int_wrap((uint32_t)pile), body->id},
                                                    i});
    }
    tac_heap_entry last = {0};
    for (int32_t rank = 0; scene->heap.count; rank++) {
        const tac_heap_entry entry = tac_scene_heap_pop(scene);
        if (entry.keys[0] != last.keys[0] || entry.keys[1] != last.keys[1]) rank = 0;
        scene->bodies.items[entry.index].is_target = rank < KEPT_IN_A_PILE;
        last = entry;
    }
}

static void index_targets(tac_collider_scene *scene)
{
    tac_collision_item *items = KIT_RESERVE(scene->items, scene->bodies.count);
    int32_t *item_bodies = KIT_RESERVE(scene->item_bodies, scene->bodies.count);
    int32_t count = 0;
    for (int32_t i = 0; i < scene->bodies.count; i++) {
        tac_collider *body = &scene->bodies.items[i];
        body->first_pair = -1;
        if (!body->is_target) continue;
        item_bodies[count] = i;
        items[count++] = (tac_collision_item){box_of_path(scene, body), body->id, body->layers};
    }
    tac_collision_index_set(scene->targets, items, count, NULL);
    KIT_RESERVE(scene->found, count);
    scene->found.count = count;
}

/* A body of no mass gives way only to another such, or to one that would not give way itself. */
static bool yields(const tac_collider *body, const tac_collider *other)
{
    return hits(body, other) && (body->type->mass || !other->type->mass || !hits(other, body));
}

/* Pairs a body with one that it has found, unless that one has the lower id and finds it too. */
static void add_pair(tac_collider_scene *scene, int32_t finder, int32_t found)
{
    tac_collider *body = &scene->bodies.items[finder];
    tac_collider *other = &scene->bodies.items[found];
    const bool is_second = other->id < body->id;
    if (!hits(body, other) || (is_second && body->is_target && hits(other, body)) ||
        !(body->type->has_motion || other->type->has_motion) || ignores(body, other) ||
        ignores(other, body))
        return;
    tac_body_pair *pair = KIT_ADD(scene->pairs);
    *pair = (tac_body_pair){.cut_times = {-1, -1},
                            .is_solid = !body->type->is_trigger && !other->type->is_trigger};
    pair->bodies[is_second] = finder;
    pair->bodies[!is_second] = found;
    pair->next[is_second] = body->first_pair;
    pair->next[!is_second] = other->first_pair;
    pair->yields[is_second] = pair->is_solid && yields(body, other);
    pair->yields[!is_second] = pair->is_solid && yields(other, body);
    body->first_pair = other->first_pair = scene->pairs.count - 1;
}

/* Returns false, and gives up, once the look-ups have found more than `limit` in all. */
static bool list_pairs(tac_collider_scene *scene, int64_t limit)
{
    index_targets(scene);
    scene->pairs.count = 0;
    for (int32_t i = 0; scene->found.count && i < scene->bodies.count; i++) {
        const tac_collision_query query = query_of(scene, &scene->bodies.items[i]);
        const int32_t count = tac_collision_index_find(scene->targets, &query, scene->found.items,
                                                       scene->found.count);
        limit -= count;
        if (limit < 0) return false;
        for (int32_t f = 0; f < count; f++) {
            const int32_t other = scene->item_bodies.items[scene->found.items[f]];
            if (other != i) add_pair(scene, i, other);
        }
    }
    return true;
}

void tac_find_pairs(tac_collider_scene *scene)
{
    choose_targets(scene);
    if (list_pairs(scene, (int64_t)USUAL_FINDS * scene->bodies.count + SPARE_FINDS)) return;
    thin_piles(scene);
    list_pairs(scene, INT64_MAX);
}
