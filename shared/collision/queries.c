/* Sweeping a shape through an index, and finding the way out for one that is inside something. */
#include "collision/index.h"

enum { UNIT = TAC_COLLISION_UNIT, ESCAPE_STEPS = 16 };

/* --- What overlaps a shape at rest. */

typedef struct overlaps {
    tac_collision_walk walk;
    bool any;
    /* For each axis, backward and then forward: how far the centre must go to leave the bounding
     * box of one obstacle, and those of all. */
    int64_t nearest[2][2], furthest[2][2];
} overlaps;

static void note_overlap(tac_collision_walk *walk, const tac_obstacle_box *obstacle, tac_entity id)
{
    (void)id;
    overlaps *found = (overlaps *)walk;
    const int64_t at[2] = {walk->query->shape.x, walk->query->shape.y};
    if (!tac_obstacle_contains(obstacle, at)) return;
    for (int axis = 0; axis < 2; axis++) {
        for (int forward = 0; forward < 2; forward++) {
            int64_t way = obstacle->radius + (forward ? obstacle->high[axis] - at[axis]
                                                      : at[axis] - obstacle->low[axis]);
            if (!found->any || way < found->nearest[axis][forward])
                found->nearest[axis][forward] = way;
            if (way > found->furthest[axis][forward]) found->furthest[axis][forward] = way;
        }
    }
    found->any = true;
}

static overlaps overlaps_at(const tac_collision_index *index, tac_collision_query query,
                            tac_fixed x, tac_fixed y)
{
    query.shape.x = x;
    query.shape.y = y;
    query.dx = query.dy = 0;
    overlaps found = {{&query, note_overlap, UNIT}};
    tac_collision_index_walk(index, &found.walk);
    found.walk.query = NULL;
    return found;
}

/* --- Sweeps. */

typedef struct first_impact {
    tac_collision_walk walk;
    bool any;
    tac_entity id;
    tac_impact impact;
    tac_obstacle_box obstacle;
} first_impact;

/* Pieces of the map tie, but they are always visited in the same order. */
static bool precedes(tac_impact a, tac_entity id, const first_impact *b)
{
    if (a.gap != b->impact.gap) return a.gap < b->impact.gap;
    if (a.time != b->impact.time) return a.time < b->impact.time;
    if (id != b->id && tac_is_point(&b->walk.query->shape)) return id < b->id;
    if (a.is_corner != b->impact.is_corner) return !a.is_corner;
    if (id != b->id) return id < b->id;
    return a.axis > b->impact.axis;
}

static void note_impact(tac_collision_walk *walk, const tac_obstacle_box *obstacle, tac_entity id)
{
    first_impact *first = (first_impact *)walk;
    const tac_collision_query *query = walk->query;
    const bool is_ray = tac_is_point(&query->shape);
    tac_impact impact;
    if (!tac_obstacle_sweep(obstacle, (int64_t[]){query->shape.x, query->shape.y},
                            (int64_t[]){query->dx, query->dy}, is_ray, &impact) ||
        (is_ray && id && impact.gap) || (first->any && !precedes(impact, id, first)))
        return;
    first->any = true;
    first->id = id;
    first->impact = impact;
    first->obstacle = *obstacle;
    walk->latest = impact.time;
}

/* Rounding may leave the shape a step inside something curved. This returns an earlier time at
 * which it is not, going back twice as far on each try. The start is known to be free. */
static int32_t back_off(const tac_collision_index *index, const tac_collision_query *query,
                        int32_t time)
{
    for (int64_t back = 0; time > 0; time = back < time ? time - (int32_t)back : 0) {
        const tac_fixed x = tac_int_saturate(query->shape.x + tac_moved_at(query->dx, time));
        const tac_fixed y = tac_int_saturate(query->shape.y + tac_moved_at(query->dy, time));
        if (!overlaps_at(index, *query, x, y).any) break;
        back =
            back ? 2 * back : 1 + UNIT / (1 + tac_magnitude(query->dx) + tac_magnitude(query->dy));
    }
    return time;
}

bool tac_collision_index_sweep(const tac_collision_index *index, const tac_collision_query *query,
                               tac_collision_hit *hit)
{
    first_impact first; /* most sweeps hit nothing, so only this much is set */
    first.walk = (tac_collision_walk){query, note_impact, UNIT};
    first.any = false;
    tac_collision_index_walk(index, &first.walk);
    if (!first.any) return false;
    if (!tac_is_point(&query->shape)) first.impact.time = back_off(index, query, first.impact.time);
    *hit = tac_impact_hit(&first.obstacle, &query->shape, (int64_t[]){query->dx, query->dy},
                          first.impact);
    hit->id = first.id;
    return true;
}

/* --- Escapes. */

typedef struct escape {
    const tac_collision_index *index;
    const tac_collision_query *query;
    uint64_t cost; /* of the best place so far, or UINT64_MAX */
    tac_fixed x, y;
} escape;

/* Tries a place, and returns whether it is worth looking beyond it: it is in the world, is no
 * further than the best place, and is not free. Ties go to the higher place, and then to the left.
 */
static bool try_place(escape *e, int64_t x, int64_t y, overlaps *found)
{
    if (x != tac_int_saturate(x) || y != tac_int_saturate(y)) return false;
    const uint64_t across = (uint64_t)tac_magnitude(x - e->query->shape.x);
    const uint64_t down = (uint64_t)tac_magnitude(y - e->query->shape.y);
    const uint64_t cost = across * across / 2 + down * down / 2;
    if (cost > e->cost) return false;
    *found = overlaps_at(e->index, *e->query, (tac_fixed)x, (tac_fixed)y);
    if (found->any) return true;
    if (cost < e->cost || y < e->y || (y == e->y && x < e->x))
        *e = (escape){e->index, e->query, cost, (tac_fixed)x, (tac_fixed)y};
    return false;
}

/* Looks left and right at one height, jumping past whatever overlaps the shape. */
static void look_across(escape *e, int64_t y, const overlaps *middle)
{
    for (int forward = 0; forward < 2; forward++) {
        overlaps found = *middle;
        int64_t x = e->query->shape.x;
        for (int32_t step = 0; step < ESCAPE_STEPS; step++) {
            x += forward ? found.furthest[0][1] : -found.furthest[0][0];
            if (!try_place(e, x, y, &found)) break;
        }
    }
}

bool tac_collision_index_escape(const tac_collision_index *index, tac_collision_query *query)
{
    tac_collision_query still = *query;
    still.dx = still.dy = 0;
    tac_collision_hit deepest;
    if (!tac_collision_index_sweep(index, &still, &deepest) || !deepest.gap) return true;

    /* Straight out of the deepest overlap is the best way, if that place is free. A slanted normal
     * needs two more steps, for rounding. */
    escape e = {index, query, UINT64_MAX};
    const int64_t depth = (deepest.normal_x && deepest.normal_y ? 2 : 0) - deepest.gap;
    overlaps found;
    try_place(&e, query->shape.x + depth * deepest.normal_x / UNIT,
              query->shape.y + depth * deepest.normal_y / UNIT, &found);

    const overlaps start = overlaps_at(index, *query, query->shape.x, query->shape.y);
    look_across(&e, query->shape.y, &start);
    for (int forward = 0; forward < 2; forward++) {
        found = start;
        int64_t y = query->shape.y;
        for (int32_t step = 0; step < ESCAPE_STEPS; step++) {
            y += forward ? found.nearest[1][1] : -found.nearest[1][0];
            if (!try_place(&e, query->shape.x, y, &found)) break;
            look_across(&e, y, &found);
        }
    }
    if (e.cost == UINT64_MAX) return false;
    query->shape.x = e.x;
    query->shape.y = e.y;
    return true;
}
