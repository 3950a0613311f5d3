/* Keeping each body's contact fields, and sending an event for each contact that begins.
 *
 * A contact begins when two things meet, and lasts while they meet on every tick or stay within
 * KIT_CONTACT_GAP. Each bounce is a new contact. The map has no id, so a body tells its contacts
 * with the map apart by the side that they are on. */
#include "kit/collider/scene.h"

enum {
    CONTACT_EVENT,
    NORMAL_SCALE = KIT_UNIT / TAC_ONE,
    STEEPEST_GROUND = -7 * (KIT_UNIT / 10), /* the normal's y on a slope of just over 45 degrees */
};

/* What one body touches on this tick. */
typedef struct tac_touches {
    tac_entity ids[KIT_MAX_CONTACTS]; /* the lowest, in rising order */
    int32_t count;
    int32_t terrain_sides;
    int32_t backward[2], forward[2]; /* the largest parts of the normals of what blocks it */
} touches;

typedef struct tac_new_contact {
    tac_entity body, other; /* the other is 0 for the map */
    tac_fixed point[2];
    int32_t normal[2]; /* toward the body */
    tac_fixed speed;
} new_contact;

static touches *touches_of(tac_collider_scene *scene, tac_collider *body)
{
    if (body->touches < 0) {
        body->touches = scene->touches.count;
        *KIT_ADD(scene->touches) = (touches){0};
    }
    return &scene->touches.items[body->touches];
}

static bool contains(const tac_entity *ids, int32_t count, tac_entity id)
{
    for (int32_t i = 0; i < count; i++)
        if (ids[i] == id) return true;
    return false;
}

static int32_t old_contact_count(const tac_collider *body)
{
    return body->type->rows.fields[COLLIDER_CONTACTS].lengths[body->row];
}

static bool was_touching(const tac_collider *body, tac_entity id)
{
    const int32_t count = old_contact_count(body);
    return count && contains(tac_collider_field(body, COLLIDER_CONTACTS), count, id);
}

/* Returns false if the id was there already. */
static bool add_id(touches *t, tac_entity id)
{
    int32_t place = t->count;
    while (place && t->ids[place - 1] > id) place--;
    if (place && t->ids[place - 1] == id) return false;
    t->count += t->count < KIT_MAX_CONTACTS;
    for (int32_t i = t->count - 1; i > place; i--) t->ids[i] = t->ids[i - 1];
    if (place < KIT_MAX_CONTACTS) t->ids[place] = id;
    return true;
}

static void add_normal(touches *t, int32_t x, int32_t y)
{
    const int32_t normal[2] = {x, y};
    for (int axis = 0; axis < 2; axis++) {
        if (normal[axis] < t->backward[axis]) t->backward[axis] = normal[axis];
        if (normal[axis] > t->forward[axis]) t->forward[axis] = normal[axis];
    }
}

/* Contacts that tie are with one body's walls, and were added in the order of its path. */
static void begin_contact(tac_collider_scene *scene, int32_t time, new_contact contact)
{
    tac_scene_heap_push(
        scene, (tac_heap_entry){{time, contact.body, contact.other}, scene->new_contacts.count});
    *KIT_ADD(scene->new_contacts) = contact;
}

/* Returns the side of a body that is nearest to a hit. */
static int32_t side_of(const tac_collision_hit *hit)
{
    const int32_t across = hit->normal_x < 0 ? -hit->normal_x : hit->normal_x;
    if (hit->normal_y >= across) return KIT_TOP;
    if (hit->normal_y <= -across) return KIT_BOTTOM;
    return hit->normal_x > 0 ? KIT_LEFT : KIT_RIGHT;
}

static void touch_wall(tac_collider_scene *scene, const tac_wall_hit *wall, bool is_heard)
{
    tac_collider *body = &scene->bodies.items[wall->body];
    const tac_collision_hit *hit = &wall->hit;
    touches *t = touches_of(scene, body);
    bool begins = false;
    if (hit->id) {
        begins = add_id(t, hit->id) && !was_touching(body, hit->id);
    } else {
        begins = !((t->terrain_sides | *tac_collider_field(body, COLLIDER_SIDES)) & side_of(hit));
        t->terrain_sides |= side_of(hit);
    }
    add_normal(t, hit->normal_x, hit->normal_y);
    if (is_heard && (begins || wall->bounces))
        begin_contact(scene, hit->time,
                      (new_contact){body->id,
                                    hit->id,
                                    {hit->point_x, hit->point_y},
                                    {hit->normal_x, hit->normal_y},
                                    wall->speed});
}

static void touch_pair(tac_collider_scene *scene, const tac_body_pair *pair, bool is_heard)
{
    tac_collider *first = &scene->bodies.items[pair->bodies[0]];
    tac_collider *second = &scene->bodies.items[pair->bodies[1]];
    const bool is_old = was_touching(first, second->id) || was_touching(second, first->id);
    int32_t normal[2] = {pair->normal[0], pair->normal[1]};
    if (!pair->has_met) {
        if (!is_old) return;
        const tac_collision_hit hit = tac_collision_measure(&first->shape, &second->shape);
        if (hit.gap > KIT_CONTACT_GAP) return;
        normal[0] = hit.normal_x;
        normal[1] = hit.normal_y;
    }
    touches *t = touches_of(scene, first);
    add_id(t, second->id);
    if (pair->yields[0]) add_normal(t, normal[0], normal[1]);
    t = touches_of(scene, second);
    add_id(t, first->id);
    if (pair->yields[1]) add_normal(t, -normal[0], -normal[1]);

    if (!is_heard || !pair->has_met || (is_old && !pair->restitution)) return;
    const tac_collision_shape shapes[2] = {tac_shape_at(scene, first, pair->time),
                                           tac_shape_at(scene, second, pair->time)};
    /* If they overlap, the smaller body's outline is the nearer to both. */
    const bool is_larger = tac_inner_radius(&shapes[0]) > tac_inner_radius(&shapes[1]);
    const tac_collision_hit hit = tac_collision_measure(&shapes[is_larger], &shapes[!is_larger]);
    begin_contact(scene, pair->time,
                  (new_contact){first->id,
                                second->id,
                                {hit.point_x, hit.point_y},
                                {normal[0], normal[1]},
                                pair->speed});
}

/* Keeps the contacts with the map that the body has not pressed on, but has not left. */
static void keep_terrain(tac_collider_scene *scene, tac_collider *body, int32_t sides)
{
    for (int32_t side = 0; side < 4; side++) {
        if (!(sides >> side & 1)) continue;
        const int32_t reach = side % 2 ? KIT_CONTACT_GAP : -KIT_CONTACT_GAP;
        const tac_collision_query query =
            tac_wall_query(body, side < 2 ? reach : 0, side < 2 ? 0 : reach);
        tac_collision_hit hit;
        if (!tac_collision_index_sweep(scene->walls, &query, &hit)) continue;
        touches *t = touches_of(scene, body);
        t->terrain_sides |= 1 << side;
        add_normal(t, hit.normal_x, hit.normal_y);
    }
}

/* Does the same for the walls that are entities. */
static void keep_walls(tac_collider_scene *scene, tac_collider *body)
{
    tac_collision_query query = tac_wall_query(body, 0, 0);
    query.shape.half_width += KIT_CONTACT_GAP;
    query.shape.half_height += KIT_CONTACT_GAP;
    int32_t *found = KIT_RESERVE(scene->found, scene->wall_items.count);
    const int32_t count =
        tac_collision_index_find(scene->walls, &query, found, scene->wall_items.count);
    for (int32_t i = 0; i < count; i++) {
        const tac_collision_item *wall = &scene->wall_items.items[found[i]];
        if (!was_touching(body, wall->id)) continue;
        const tac_collision_hit hit = tac_collision_measure(&body->shape, &wall->shape);
        if (hit.gap > KIT_CONTACT_GAP) continue;
        touches *t = touches_of(scene, body);
        add_id(t, wall->id);
        add_normal(t, hit.normal_x, hit.normal_y);
    }
}

static void keep_resting_contacts(tac_collider_scene *scene, tac_collider *body)
{
    const int32_t renewed =
        body->touches < 0 ? 0 : scene->touches.items[body->touches].terrain_sides;
    const int32_t sides = *tac_collider_field(body, COLLIDER_SIDES) & ~renewed;
    if (sides) keep_terrain(scene, body, sides);
    if (scene->wall_items.count && old_contact_count(body)) keep_walls(scene, body);
}

static inline void store(const tac_values *fields, int32_t row, const touches *t)
{
    tac_entity *ids = fields[COLLIDER_CONTACTS].values + (size_t)row * KIT_MAX_CONTACTS;
    int32_t *length = &fields[COLLIDER_CONTACTS].lengths[row];
    if (*length || t->count)
        for (int32_t i = 0; i < KIT_MAX_CONTACTS; i++) ids[i] = t->ids[i];
    *length = t->count;
    fields[COLLIDER_SIDES].values[row] = t->terrain_sides;
    fields[COLLIDER_NORMAL_X].values[row] = (t->backward[0] + t->forward[0]) / NORMAL_SCALE;
    fields[COLLIDER_NORMAL_Y].values[row] = (t->backward[1] + t->forward[1]) / NORMAL_SCALE;
    fields[COLLIDER_GROUNDED].values[row] = t->backward[1] < STEEPEST_GROUND;
}

void tac_clear_contacts(const tac_values *fields, int32_t row)
{
    store(fields, row, &(touches){0});
}

static void send_event(tac_step *step, const new_contact *c, bool is_to_other)
{
    const tac_entity from = is_to_other ? c->body : c->other;
    const int32_t scale = is_to_other ? -NORMAL_SCALE : NORMAL_SCALE;
    tac_step_send(step, CONTACT_EVENT,
                  &(tac_sending){from, is_to_other ? c->other : c->body,
                                 .arguments = {from, c->point[0], c->point[1], c->normal[0] / scale,
                                               c->normal[1] / scale, c->speed}});
}

void tac_report_contacts(tac_collider_scene *scene, tac_step *step)
{
    const bool is_heard = tac_step_is_heard(step, CONTACT_EVENT);
    tac_collider *bodies = scene->bodies.items;
    scene->touches.count = scene->new_contacts.count = 0;
    /* A body's path may have been cut short of its later hits. */
    for (int32_t i = 0; i < scene->wall_hits.count; i++) {
        const tac_wall_hit *wall = &scene->wall_hits.items[i];
        const tac_collider *body = &bodies[wall->body];
        if (i >= scene->first_push_hit || i < body->first_hit + body->hit_count)
            touch_wall(scene, wall, is_heard);
    }
    for (int32_t i = 0; i < scene->pairs.count; i++)
        touch_pair(scene, &scene->pairs.items[i], is_heard);
    for (tac_collider *body = bodies; body < bodies + scene->bodies.count; body++) {
        if (scene->has_walls) keep_resting_contacts(scene, body);
        if (body->touches < 0)
            tac_clear_contacts(body->type->rows.fields, body->row);
        else
            store(body->type->rows.fields, body->row, &scene->touches.items[body->touches]);
    }
    while (scene->heap.count) {
        const new_contact *contact = &scene->new_contacts.items[tac_scene_heap_pop(scene).index];
        send_event(step, contact, false);
        if (contact->other) send_event(step, contact, true);
    }
}
