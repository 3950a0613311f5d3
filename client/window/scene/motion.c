/* Linking each actor to its place in the picture before, so that it glides, turns, and does not
 * jump when a prediction is corrected. */
#include "scene/scene.h"

#include "base/arrays.h"

#define BLEND_SECONDS 0.08F /* in this time a correction shrinks to 1/e of its length */

actor *frame_actor(const scene_frame *f, tac_entity id)
{
    if (id <= 0 || !f->actors.count) return NULL;
    int32_t at = f->buckets.items[id & (f->buckets.count - 1)];
    while (at && f->actors.items[at - 1].id != id) at = f->actors.items[at - 1].next;
    return at ? &f->actors.items[at - 1] : NULL;
}

static actor *actor_with_key(const scene_frame *f, int32_t key)
{
    if (key > 0) {
        actor *p = frame_actor(f, key);
        return p && p->key == key ? p : NULL;
    }
    const keyed_actor *list = f->spawned.items;
    int32_t at = tac_lower_bound(list, f->spawned.count, sizeof *list, key);
    return at < f->spawned.count && list[at].key == key ? &f->actors.items[list[at].index] : NULL;
}

tac_entity scene_successor(const scene *s, tac_entity former)
{
    const actor *was = frame_actor(s->previous, former);
    const actor *p = was ? actor_with_key(&s->now, was->key) : frame_actor(&s->now, former);
    return p ? p->id : 0;
}

void scene_blend(scene *s, float seconds) { s->blend *= expf(-seconds / BLEND_SECONDS); }

static int compare_keys(const void *a, const void *b)
{
    int32_t first = ((const keyed_actor *)a)->key;
    int32_t second = ((const keyed_actor *)b)->key;
    return (first > second) - (first < second);
}

/* From a view, only some of the seat's own entities are predicted. One that is just where the
 * server has it is either at rest or not predicted, so it can keep time with the verified ticks. */
static bool moves_by_prediction(const scene *s, const actor *p, const int32_t position[2])
{
    const tac_world *verified = scene_verified_world(s);
    if (!s->predicts_from_view || scene_is_unverified(s, p->id)) return true;
    return p->owner == s->viewer &&
           (from_fixed(tac_world_get(verified, p->id, position[0])) != p->to.x ||
            from_fixed(tac_world_get(verified, p->id, position[1])) != p->to.y);
}

static void read_keys(scene *s, const tac_predictor *predictor)
{
    scene_frame *f = &s->now;
    const int32_t position[] = {tac_world_field(f->world, "Position.x"),
                                tac_world_field(f->world, "Position.y")};
    for (int32_t i = 0; i < f->actors.count; i++) {
        actor *p = &f->actors.items[i];
        tac_predictor_keys(predictor, &p->id, 1, &p->key);
        p->is_predicted = moves_by_prediction(s, p, position);
        if (p->key < 0) TAC_APPEND(f->spawned, (keyed_actor){p->key, i});
    }
    if (f->spawned.count)
        qsort(f->spawned.items, (size_t)f->spawned.count, sizeof(keyed_actor), compare_keys);
}

/* Moves each corrected actor of the picture before to where it should have been, and gives it the
 * offset that puts it back where it was drawn. That picture is never drawn again. */
static void apply_corrections(scene *s, const tac_predictor *predictor)
{
    int32_t count = 0;
    const int32_t *keys = tac_predictor_read(predictor, TAC_PREDICTOR_MOVED_KEY, &count);
    const int32_t *xs = tac_predictor_read(predictor, TAC_PREDICTOR_MOVED_X, &count);
    const int32_t *ys = tac_predictor_read(predictor, TAC_PREDICTOR_MOVED_Y, &count);
    const int32_t *snaps = tac_predictor_read(predictor, TAC_PREDICTOR_MOVED_SNAPS, &count);
    for (int32_t i = 0; i < s->previous->actors.count; i++) {
        actor *was = &s->previous->actors.items[i];
        was->offset = point_scale(was->offset, s->blend);
    }
    s->blend = 1;
    for (int32_t i = 0; i < count; i++) {
        actor *was = actor_with_key(s->previous, keys[i]);
        point moved = {from_fixed(xs[i]), from_fixed(ys[i])};
        if (!was || !was->is_predicted) continue;
        was->from = point_add(was->from, moved);
        was->to = point_add(was->to, moved);
        was->offset = snaps[i] ? (point){0} : point_subtract(was->offset, moved);
    }
}

/* Returns zero if the entity has no Motion. */
static point velocity_of(const scene *s, tac_entity id)
{
    const tac_world *world = scene_world(s);
    return (point){from_fixed(tac_world_get(world, id, s->velocity_fields[0])),
                   from_fixed(tac_world_get(world, id, s->velocity_fields[1]))};
}

/* An actor points where it is going, or at rest toward what it faces. It turns over a few ticks, so
 * that being jostled does not spin it. */
static point heading_of(const scene *s, const actor *p, const actor *was, bool smooth)
{
    const look_drawing *d = drawing_of(s, p->type);
    point way = was ? point_subtract(p->to, p->from) : velocity_of(s, p->id);
    float length = point_length(way);
    if (length < p->half.x * 0.03F) {
        const actor *faced = scene_actor_of(s, d->faces, p->id);
        way = faced ? point_subtract(faced->to, p->to) : (point){0};
        length = point_length(way);
    }
    if (length == 0)
        return was ? was->facing : point_at_angle(d->flips ? 0 : (float)(p->id % 8) * 2.4F);
    way = point_scale(way, 1 / length);
    if (!was || !smooth || !d->selectable) return way;
    point between = point_lerp(was->facing, way, 0.55F);
    return point_scale(between, 1 / point_length(between));
}

/* The actor's tick is the one that was drawn before, so it goes on with the same motion. */
static void continue_motion(actor *p, const actor *was)
{
    p->from = was->from;
    p->faced = was->faced;
    p->offset = was->offset;
    if (p->facing.x == 0 && p->facing.y == 0) p->facing = was->facing;
}

/* `ticks` have passed since `was`, or 0 after a jump in time. The motion is that of the last one.
 */
static void start_motion(const scene *s, actor *p, const actor *was, int32_t ticks)
{
    bool smooth = s->is_continuous || s->verified;
    bool glides = was && ticks > 0 &&
                  point_length(point_subtract(p->to, was->to)) < 12 * p->half.x * (float)ticks;
    p->from = glides ? point_lerp(was->to, p->to, (float)(ticks - 1) / (float)ticks) : p->to;
    if (glides && s->verified) p->offset = was->offset;
    if (p->facing.x == 0 && p->facing.y == 0) p->facing = heading_of(s, p, was, smooth);
    p->faced = glides && smooth && drawing_of(s, p->type)->selectable ? was->facing : p->facing;
}

/* An actor that goes almost straight up or down keeps to the side that it had. */
static bool heads_left(const actor *p, const actor *was)
{
    return was && fabsf(p->facing.x) < 0.2F ? was->heads_left : p->facing.x < 0;
}

void scene_link_actors(scene *s, const tac_predictor *predictor)
{
    int32_t predicted_ticks = scene_tick(s) - tac_world_tick(s->previous->world);
    int32_t verified_ticks = s->now.verified_tick - s->previous->verified_tick;
    s->now.spawned.count = 0;
    if (predictor) {
        read_keys(s, predictor);
        apply_corrections(s, predictor);
    } else {
        verified_ticks = scene_has_before(s);
    }
    bool follows = predictor || verified_ticks;
    tac_entity highest_id = follows ? s->highest_id : 0;
    for (int32_t i = 0; i < s->now.actors.count; i++) {
        actor *p = &s->now.actors.items[i];
        const actor *was = actor_with_key(s->previous, p->key);
        int32_t ticks = p->is_predicted ? predicted_ticks : verified_ticks;
        if (predictor && was && !ticks)
            continue_motion(p, was);
        else
            start_motion(s, p, was, tac_max(ticks, 0));
        p->heads_left = drawing_of(s, p->type)->flips && heads_left(p, was);
        if (drawing_of(s, p->type)->animation_count) scene_time_animations(s, p, was, follows);
        if (!scene_is_unverified(s, p->id)) highest_id = tac_max(highest_id, p->id);
    }
    s->highest_id = highest_id;
}
