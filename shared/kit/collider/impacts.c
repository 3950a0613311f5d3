/* Finding when the bodies of each pair meet, as both follow their paths, and cutting those paths
 * short.
 *
 * A body that stops or bounces is cut where it meets the other. One that slides may go on into the
 * other, for the solver to push the two apart, but it is cut before it is deep enough to come out
 * on the far side. Cuts are made in order of time, and each one renews its body's later meetings,
 * so nothing meets a body at a place that the body never reached. A path only gets shorter, so the
 * list of pairs stays complete. */
#include "kit/collider/scene.h"

static const tac_wall_hit *hit_of(const tac_collider_scene *scene, const tac_collider *body,
                                  int32_t n)
{
    return &scene->wall_hits.items[body->first_hit + n];
}

static int32_t count_hits_until(const tac_collider_scene *scene, const tac_collider *body,
                                int32_t time)
{
    int32_t count = 0;
    while (count < body->hit_count && hit_of(scene, body, count)->hit.time <= time) count++;
    return count;
}

/* Finds the shape between the start and the end of the path. */
static tac_collision_shape shape_midway(const tac_collider_scene *scene, const tac_collider *body,
                                        int32_t time)
{
    const int32_t passed = count_hits_until(scene, body, time);
    const tac_collision_hit from = passed ? hit_of(scene, body, passed - 1)->hit
                                          : (tac_collision_hit){0, body->start[0], body->start[1]};
    const tac_collision_hit to =
        passed < body->hit_count ? hit_of(scene, body, passed)->hit
                                 : (tac_collision_hit){body->end_time, body->end[0], body->end[1]};
    const int32_t done = time - from.time;
    tac_collision_shape shape = body->shape;
    shape.x = (tac_fixed)(from.x + ((int64_t)to.x - from.x) * done / (to.time - from.time));
    shape.y = (tac_fixed)(from.y + ((int64_t)to.y - from.y) * done / (to.time - from.time));
    return shape;
}

static inline tac_collision_shape shape_at(const tac_collider_scene *scene,
                                           const tac_collider *body, int32_t time)
{
    if (time < body->end_time && (time || body->hit_count)) return shape_midway(scene, body, time);
    const tac_fixed *at = time < body->end_time ? body->start : body->end;
    return (tac_collision_shape){at[0], at[1], body->shape.half_width, body->shape.half_height,
                                 body->shape.radius};
}

tac_collision_shape tac_shape_at(const tac_collider_scene *scene, const tac_collider *body,
                                 int32_t time)
{
    return shape_at(scene, body, time);
}

/* Returns the velocity that a body had just before a time. */
static tac_fixed velocity_at(const tac_collider_scene *scene, const tac_collider *body,
                             int32_t time, int axis)
{
    const int32_t passed = count_hits_until(scene, body, time - 1);
    if (passed) return hit_of(scene, body, passed - 1)->velocity[axis];
    return body->type->has_motion ? *tac_collider_field(body, COLLIDER_VX + axis) : 0;
}

/* A stretch of time in which both bodies of a pair move in straight lines. */
typedef struct stretch {
    const tac_collider *bodies[2];
    int32_t start, end;
    tac_collision_shape from[2], to[2];
} stretch;

static inline void end_stretch(const tac_collider_scene *scene, stretch *s)
{
    s->end = KIT_UNIT;
    for (int i = 0; i < 2; i++) {
        const tac_collider *body = s->bodies[i];
        const int32_t passed = count_hits_until(scene, body, s->start);
        const int32_t turn =
            passed < body->hit_count ? hit_of(scene, body, passed)->hit.time : body->end_time;
        if (turn > s->start && turn < s->end) s->end = turn;
    }
    for (int i = 0; i < 2; i++) s->to[i] = shape_at(scene, s->bodies[i], s->end);
}

static inline void first_stretch(const tac_collider_scene *scene, const tac_body_pair *pair,
                                 int32_t time, stretch *s)
{
    s->start = time;
    for (int i = 0; i < 2; i++) {
        s->bodies[i] = &scene->bodies.items[pair->bodies[i]];
        s->from[i] = shape_at(scene, s->bodies[i], time);
    }
    end_stretch(scene, s);
}

static bool next_stretch(const tac_collider_scene *scene, stretch *s)
{
    if (s->end == KIT_UNIT) return false;
    s->start = s->end;
    for (int i = 0; i < 2; i++) s->from[i] = s->to[i];
    end_stretch(scene, s);
    return true;
}

/* How far the first shape is ahead of the second, along the pair's normal. */
static int64_t lead_of(const tac_body_pair *pair, const tac_collision_shape *first,
                       const tac_collision_shape *second)
{
    return tac_along((int64_t)first->x - second->x, (int64_t)first->y - second->y, pair->normal);
}

void tac_set_line(tac_body_pair *pair, const tac_collision_shape shapes[2],
                  const tac_collision_hit *hit)
{
    pair->normal[0] = hit->normal_x;
    pair->normal[1] = hit->normal_y;
    pair->base = hit->gap - lead_of(pair, &shapes[0], &shapes[1]);
}

tac_fixed tac_restitution_at(const tac_collider_scene *scene, const tac_body_pair *pair,
                             int64_t speed)
{
    tac_fixed restitution = 0;
    for (int i = 0; speed > 0 && i < 2; i++) {
        const tac_body_type *type = scene->bodies.items[pair->bodies[i]].type;
        if (pair->yields[i] && speed >= type->threshold && type->restitution > restitution)
            restitution = type->restitution;
    }
    return restitution;
}

void tac_note_meeting(const tac_collider_scene *scene, tac_body_pair *pair, int32_t time)
{
    const tac_collider *bodies[2] = {&scene->bodies.items[pair->bodies[0]],
                                     &scene->bodies.items[pair->bodies[1]]};
    int64_t closing[2];
    for (int axis = 0; axis < 2; axis++)
        closing[axis] = (int64_t)velocity_at(scene, bodies[1], time, axis) -
                        velocity_at(scene, bodies[0], time, axis);
    const int64_t speed = tac_along(closing[0], closing[1], pair->normal);
    pair->has_met = true;
    pair->time = time;
    pair->speed = speed > 0 ? tac_int_saturate(speed) : 0;
    pair->restitution = tac_restitution_at(scene, pair, speed);
}

/* Bodies with one centre have no normal, so their ids choose one. A pile then spreads in every
 * direction. */
static void choose_normal(const stretch *s, tac_collision_hit *hit)
{
    const uint32_t lot =
        ((uint32_t)s->bodies[0]->id * 0x85EBCA6BU ^ (uint32_t)s->bodies[1]->id) * 0x9E3779B1U;
    tac_collision_shape shapes[2] = {s->from[0], s->from[1]};
    shapes[1].x = shapes[1].y = 0;
    shapes[0].x = 2 * (int32_t)(lot >> 27) - 31;
    shapes[0].y = 2 * (int32_t)(lot >> 22 & 31) - 31;
    const tac_collision_hit apart = tac_collision_measure(&shapes[0], &shapes[1]);
    hit->normal_x = apart.normal_x;
    hit->normal_y = apart.normal_y;
}

/* Finds the pair's first meeting from a time on. */
static void find_meeting(const tac_collider_scene *scene, tac_body_pair *pair, int32_t time)
{
    stretch s;
    tac_collision_hit hit;
    pair->has_met = false;
    first_stretch(scene, pair, time, &s);
    while (!tac_collision_sweep(
        &s.from[0], (int64_t)s.to[0].x - s.from[0].x - s.to[1].x + s.from[1].x,
        (int64_t)s.to[0].y - s.from[0].y - s.to[1].y + s.from[1].y, &s.from[1], &hit))
        if (!next_stretch(scene, &s)) return;
    if (s.from[0].x == s.from[1].x && s.from[0].y == s.from[1].y) choose_normal(&s, &hit);

    time = s.start + (int32_t)((int64_t)(s.end - s.start) * hit.time / KIT_UNIT);
    const tac_collision_shape shapes[2] = {shape_at(scene, s.bodies[0], time),
                                           shape_at(scene, s.bodies[1], time)};
    /* The shapes' places are rounded, so they may not quite touch. */
    if (time > s.start) hit.gap = tac_collision_measure(&shapes[0], &shapes[1]).gap;
    tac_set_line(pair, shapes, &hit);
    tac_note_meeting(scene, pair, time);
}

static int64_t depth_of(const tac_body_pair *pair, const tac_collision_shape shapes[2])
{
    return -pair->base - lead_of(pair, &shapes[0], &shapes[1]);
}

/* Returns when one body of a pair that has met must be cut, from a time on, or -1. A body is cut
 * only while it is itself moving toward the other. */
static int32_t find_cut(const tac_collider_scene *scene, const tac_body_pair *pair, int which,
                        int32_t time)
{
    const tac_collider *body = &scene->bodies.items[pair->bodies[which]];
    if (time < pair->time) time = pair->time;
    stretch s;
    first_stretch(scene, pair, time, &s);
    if (body->type->response == KIT_STOP) {
        const bool has_hit = pair->speed || depth_of(pair, s.from) > KIT_CONTACT_GAP ||
                             depth_of(pair, s.to) > depth_of(pair, s.from);
        return has_hit && (!body->is_stopped || time < body->end_time) ? time : -1;
    }
    const bool bounces = body->type->restitution && pair->speed >= body->type->threshold;
    const int64_t limit = bounces ? INT32_MIN : tac_sinking_limit(&s.from[0], &s.from[1]);
    do {
        const int64_t before = depth_of(pair, s.from);
        const int64_t after = depth_of(pair, s.to);
        const int64_t toward =
            which ? lead_of(pair, &s.to[1], &s.from[1]) : lead_of(pair, &s.from[0], &s.to[0]);
        if (toward <= 0 || after <= before || after <= limit) continue;
        if (before >= limit) return s.start;
        return s.start + (int32_t)((limit - before) * (s.end - s.start) / (after - before));
    } while (next_stretch(scene, &s));
    return -1;
}

/* An entry of the heap whose time is no longer its pair's is ignored when it comes up. */
static void schedule_cut(tac_collider_scene *scene, int32_t number, int which, int32_t time)
{
    tac_body_pair *pair = &scene->pairs.items[number];
    const tac_collider *body = &scene->bodies.items[pair->bodies[which]];
    const bool may_cut = pair->has_met && pair->yields[which] && body->cut_by < 0;
    pair->cut_times[which] = may_cut ? find_cut(scene, pair, which, time) : -1;
    if (pair->cut_times[which] < 0) return;
    const tac_entity other = scene->bodies.items[pair->bodies[!which]].id;
    tac_scene_heap_push(
        scene, (tac_heap_entry){{pair->cut_times[which], body->id, other}, 2 * number + which});
}

static void cut_path(tac_collider_scene *scene, tac_collider *body, int32_t time)
{
    const bool had_hits = body->hit_count;
    body->shape = shape_at(scene, body, time);
    body->is_stopped = body->type->response == KIT_STOP;
    if (time < body->end_time) {
        /* A point between two turns is rounded, which may put it a step inside a curved wall. */
        tac_collision_query query = tac_wall_query(body, 0, 0);
        if (scene->has_walls && tac_collision_index_escape(scene->walls, &query))
            body->shape = query.shape;
        body->hit_count = count_hits_until(scene, body, time);
        body->end_time = time;
        body->end[0] = body->shape.x;
        body->end[1] = body->shape.y;
    }
    for (int axis = 0; had_hits && axis < 2; axis++)
        body->velocity[axis] = velocity_at(scene, body, time + 1, axis);
}

/* Renews the pairs of a body that has just been cut. A cut that is due at the same time stands, so
 * that two bodies that meet head on are treated alike. */
static void renew_pairs(tac_collider_scene *scene, int32_t cut_body, int32_t time)
{
    for (int32_t number = scene->bodies.items[cut_body].first_pair; number >= 0;) {
        tac_body_pair *pair = &scene->pairs.items[number];
        const int which = pair->bodies[1] == cut_body;
        if (pair->is_solid && pair->cut_times[!which] != time) {
            if (!pair->has_met || pair->time > time) find_meeting(scene, pair, time);
            schedule_cut(scene, number, !which, time);
        }
        number = pair->next[which];
    }
}

/* A body that stops hits only the first thing in its way. It yields to nothing else, so another
 * pair of its counts only if the other body yields. */
static void release_stoppers(const tac_collider_scene *scene, int32_t number)
{
    tac_body_pair *pair = &scene->pairs.items[number];
    for (int which = 0; which < 2; which++) {
        const tac_collider *body = &scene->bodies.items[pair->bodies[which]];
        if (body->is_stopped && body->cut_by != number) pair->yields[which] = false;
    }
    pair->has_met &= pair->yields[0] || pair->yields[1];
}

void tac_find_impacts(tac_collider_scene *scene)
{
    tac_body_pair *pairs = scene->pairs.items;
    for (int32_t number = 0; number < scene->pairs.count; number++) {
        if (!pairs[number].is_solid) continue;
        find_meeting(scene, &pairs[number], 0);
        for (int which = 0; pairs[number].has_met && which < 2; which++)
            schedule_cut(scene, number, which, 0);
    }
    while (scene->heap.count) {
        const tac_heap_entry entry = tac_scene_heap_pop(scene);
        const tac_body_pair *pair = &pairs[entry.index / 2];
        const int32_t time = entry.keys[0];
        tac_collider *body = &scene->bodies.items[pair->bodies[entry.index % 2]];
        if (body->cut_by >= 0 || pair->cut_times[entry.index % 2] != time) continue;
        body->cut_by = entry.index / 2;
        cut_path(scene, body, time);
        renew_pairs(scene, pair->bodies[entry.index % 2], time);
    }
    for (int32_t number = 0; number < scene->pairs.count; number++) {
        if (pairs[number].is_solid)
            release_stoppers(scene, number);
        else
            find_meeting(scene, &pairs[number], 0);
    }
}
