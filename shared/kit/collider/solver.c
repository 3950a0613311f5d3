/* Pushing overlapping bodies apart, and correcting their velocities.
 *
 * Each pair must keep a body on each side of its line. In a round, each pair that overlaps shares a
 * correction by mass, and then each body takes, along each axis, its largest correction forward
 * plus its largest backward. So the order of the pairs does not matter. Positions are solved first,
 * and then velocities, by the same rounds.
 *
 * A body is braced on a side where it rests on a wall, or on a body that is braced. It takes no
 * share of a push toward that side, so a row of bodies against a wall holds whatever their masses.
 */
#include "kit/collider/scene.h"

enum {
    ROUNDS = 8,
    /* An overlap of this many steps is left alone, or rounding would never let a crowd rest. */
    SLOP = 8,
};

typedef struct tac_solver_node {
    tac_fixed value[2];              /* its position, and later its velocity */
    int32_t backward[2], forward[2]; /* this round's largest corrections */
    int32_t body;
    tac_fixed origin[2];      /* the end of its path */
    int32_t range, new_range; /* how far from there it may be pushed, on either axis */
    /* No wall is within this distance of `origin`, on either axis. It is -1 until known. */
    int32_t clearance;
    uint8_t on_walls, braced, newly_braced; /* sides */
} node;

typedef struct tac_constraint {
    int32_t nodes[2];
    int32_t normal[2];
    int64_t base;
    int32_t pair;
    tac_fixed first_share; /* of a correction, unless just one of the bodies is braced */
    uint8_t pressed[2];    /* the sides of each body that the other presses on */
    bool yields[2];
    bool has_pushed;
} constraint;

static int32_t node_of(tac_collider_scene *scene, int32_t number)
{
    tac_collider *body = &scene->bodies.items[number];
    if (body->node >= 0) return body->node;
    int32_t braced = 0;
    for (int32_t i = 0; i < body->hit_count; i++) {
        const tac_wall_hit *wall = &scene->wall_hits.items[body->first_hit + i];
        if (!wall->bounces) braced |= tac_pressed_sides(wall->hit.normal_x, wall->hit.normal_y);
    }
    *KIT_ADD(scene->nodes) = (node){{body->shape.x, body->shape.y},
                                    .body = number,
                                    .origin = {body->shape.x, body->shape.y},
                                    .clearance = -1,
                                    .on_walls = (uint8_t)braced,
                                    .braced = (uint8_t)braced};
    return body->node = scene->nodes.count - 1;
}

static tac_fixed first_share_of(const tac_body_pair *pair, int64_t first_mass, int64_t second_mass)
{
    if (pair->yields[0] != pair->yields[1]) return pair->yields[0] ? TAC_ONE : 0;
    return first_mass == second_mass
               ? TAC_ONE / 2
               : (tac_fixed)(second_mass * TAC_ONE / (first_mass + second_mass));
}

/* A pair that has not met gets the line between its bodies as they end. */
static void add_constraint(tac_collider_scene *scene, int32_t number)
{
    tac_body_pair *pair = &scene->pairs.items[number];
    const tac_collider *first = &scene->bodies.items[pair->bodies[0]];
    const tac_collider *second = &scene->bodies.items[pair->bodies[1]];
    if (!pair->has_met) {
        const tac_collision_hit hit = tac_collision_measure(&first->shape, &second->shape);
        tac_set_line(pair, (tac_collision_shape[]){first->shape, second->shape}, &hit);
    }
    const int32_t x = pair->normal[0];
    const int32_t y = pair->normal[1];
    constraint *c = KIT_ADD(scene->constraints);
    *c = (constraint){
        .normal = {x, y},
        .base = pair->base,
        .pair = number,
        .first_share = first_share_of(pair, first->type->mass, second->type->mass),
        .pressed = {(uint8_t)tac_pressed_sides(x, y), (uint8_t)tac_pressed_sides(-x, -y)},
        .yields = {pair->yields[0], pair->yields[1]}};
    /* A body that yields alone has to keep ahead of the other, however far that goes. */
    int64_t range = tac_sinking_limit(&first->shape, &second->shape);
    if (!pair->yields[0] || !pair->yields[1]) {
        const int64_t depth =
            -pair->base - tac_along((int64_t)first->shape.x - second->shape.x,
                                    (int64_t)first->shape.y - second->shape.y, pair->normal);
        range += depth > 0 ? depth : 0;
    }
    for (int i = 0; i < 2; i++) {
        c->nodes[i] = node_of(scene, pair->bodies[i]);
        node *n = &scene->nodes.items[c->nodes[i]];
        if (pair->yields[i] && range > n->range) n->range = n->new_range = tac_int_saturate(range);
    }
}

static inline void correct(node *n, const int32_t normal[2], int32_t sign, int64_t length)
{
    for (int axis = 0; axis < 2; axis++) {
        const int32_t part = tac_int_saturate(tac_scale_normal(sign * normal[axis], length));
        n->backward[axis] = part < n->backward[axis] ? part : n->backward[axis];
        n->forward[axis] = part > n->forward[axis] ? part : n->forward[axis];
    }
}

static inline int64_t depth_of(const constraint *c, const node *nodes)
{
    const tac_fixed *first = nodes[c->nodes[0]].value;
    const tac_fixed *second = nodes[c->nodes[1]].value;
    return -c->base -
           tac_along((int64_t)first[0] - second[0], (int64_t)first[1] - second[1], c->normal);
}

/* Gives the pair's first body that share of a correction, and its second body the rest. */
static inline void correct_pair(const constraint *c, node *nodes, int64_t length, int64_t share)
{
    correct(&nodes[c->nodes[0]], c->normal, 1, (length * share + TAC_ONE / 2) / TAC_ONE);
    correct(&nodes[c->nodes[1]], c->normal, -1,
            (length * (TAC_ONE - share) + TAC_ONE / 2) / TAC_ONE);
}

/* Returns the first body's share of a push. If only one body is braced, the other becomes so. */
static inline int64_t brace(const constraint *c, node *nodes)
{
    node *first = &nodes[c->nodes[0]];
    node *second = &nodes[c->nodes[1]];
    const bool first_holds = !c->yields[0] || (first->braced & c->pressed[1]) == c->pressed[1];
    const bool second_holds = !c->yields[1] || (second->braced & c->pressed[0]) == c->pressed[0];
    if (first_holds == second_holds) return c->first_share;
    node *pushed = first_holds ? second : first;
    const int32_t range = (first_holds ? first : second)->range;
    pushed->newly_braced |= c->pressed[first_holds];
    pushed->new_range = range > pushed->new_range ? range : pushed->new_range;
    return first_holds ? 0 : TAC_ONE;
}

/* Notes the corrections of one round that are larger than `slop`, and returns whether there are
 * any. */
static bool share_corrections(tac_collider_scene *scene, int32_t slop)
{
    bool any = false;
    for (constraint *c = scene->constraints.items, *end = c + scene->constraints.count; c < end;
         c++) {
        const int64_t depth = depth_of(c, scene->nodes.items);
        if (depth <= slop) continue;
        any = c->has_pushed = true;
        correct_pair(c, scene->nodes.items, depth, brace(c, scene->nodes.items));
    }
    return any;
}

/* Whether a body can go straight to a place near the end of its path, with no wall to think of. */
static bool is_clear(const tac_collider_scene *scene, node *n, const int64_t move[2])
{
    const tac_collider *body = &scene->bodies.items[n->body];
    if (n->clearance < 0) {
        const tac_fixed room = tac_inner_radius(&body->shape) / 2;
        tac_collision_query query = tac_wall_query(body, 0, 0);
        query.shape.half_width += room;
        query.shape.half_height += room;
        tac_collision_hit hit;
        n->clearance = tac_collision_index_sweep(scene->walls, &query, &hit) ? 0 : room;
    }
    bool clear = true;
    for (int axis = 0; axis < 2; axis++) {
        const int64_t offset = n->value[axis] + move[axis] - n->origin[axis];
        clear &= offset < n->clearance && -offset < n->clearance;
    }
    if (!clear) n->clearance = 0;
    return clear;
}

/* Returns the round's correction along one axis, and clears it. */
static int64_t take_correction(node *n, int axis)
{
    const int32_t correction = n->backward[axis] + n->forward[axis];
    n->backward[axis] = n->forward[axis] = 0;
    return correction;
}

static void correct_positions(tac_collider_scene *scene)
{
    for (node *n = scene->nodes.items, *end = n + scene->nodes.count; n < end; n++) {
        n->braced |= n->newly_braced;
        n->range = n->new_range;
        int64_t move[2];
        for (int axis = 0; axis < 2; axis++) {
            const int64_t offset = (int64_t)n->value[axis] - n->origin[axis];
            const int64_t wanted = offset + take_correction(n, axis);
            move[axis] = (wanted > n->range    ? n->range
                          : wanted < -n->range ? -n->range
                                               : wanted) -
                         offset;
        }
        if (!scene->has_walls || (!move[0] && !move[1]) || is_clear(scene, n, move)) {
            for (int axis = 0; axis < 2; axis++)
                n->value[axis] = tac_int_saturate(n->value[axis] + move[axis]);
            continue;
        }
        tac_collision_shape *shape = &scene->bodies.items[n->body].shape;
        shape->x = n->value[0];
        shape->y = n->value[1];
        n->on_walls |= (uint8_t)tac_push_body(scene, n->body, move);
        n->braced |= n->on_walls;
        n->value[0] = shape->x;
        n->value[1] = shape->y;
    }
}

static void correct_velocity(node *n)
{
    for (int axis = 0; axis < 2; axis++)
        n->value[axis] = tac_int_saturate(n->value[axis] + take_correction(n, axis));
}

static void correct_velocities(tac_collider_scene *scene)
{
    for (node *n = scene->nodes.items, *end = n + scene->nodes.count; n < end; n++) {
        n->braced |= n->newly_braced;
        correct_velocity(n);
    }
}

/* Keeps the constraints of the pairs that touch, which from now on must not close. */
static void constrain_velocities(tac_collider_scene *scene)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < scene->constraints.count; i++) {
        constraint c = scene->constraints.items[i];
        tac_body_pair *pair = &scene->pairs.items[c.pair];
        if (c.has_pushed && !pair->has_met) tac_note_meeting(scene, pair, KIT_UNIT);
        c.base = 0;
        if (pair->has_met) scene->constraints.items[kept++] = c;
    }
    scene->constraints.count = kept;
}

/* Makes the bounces one at a time, in the order in which their pairs met. A round would add energy
 * wherever a body bounces off two others at once. It then drops their constraints, and those of the
 * pairs that will bounce on the next tick, from which the rounds would take energy. */
static void bounce(tac_collider_scene *scene)
{
    constraint *constraints = scene->constraints.items;
    for (int32_t i = 0; i < scene->constraints.count; i++) {
        const tac_body_pair *pair = &scene->pairs.items[constraints[i].pair];
        if (pair->restitution)
            tac_scene_heap_push(
                scene, (tac_heap_entry){{pair->time, scene->bodies.items[pair->bodies[0]].id,
                                         scene->bodies.items[pair->bodies[1]].id},
                                        i});
    }
    while (scene->heap.count) {
        const constraint *c = &constraints[tac_scene_heap_pop(scene).index];
        const int64_t speed = depth_of(c, scene->nodes.items);
        if (speed <= 0) continue;
        const tac_fixed restitution = scene->pairs.items[c->pair].restitution;
        correct_pair(c, scene->nodes.items, speed + speed * restitution / TAC_ONE, c->first_share);
        for (int i = 0; i < 2; i++) correct_velocity(&scene->nodes.items[c->nodes[i]]);
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < scene->constraints.count; i++) {
        const tac_body_pair *pair = &scene->pairs.items[constraints[i].pair];
        const int64_t speed = depth_of(&constraints[i], scene->nodes.items);
        if (!pair->restitution && !tac_restitution_at(scene, pair, speed))
            constraints[kept++] = constraints[i];
    }
    scene->constraints.count = kept;
}

/* Stores each body's position, and gives its node its velocity instead. A body that is leaving a
 * wall is no longer braced on it, since it would push others at no cost to its own speed. */
static void turn_to_velocities(tac_collider_scene *scene)
{
    for (node *n = scene->nodes.items; n < scene->nodes.items + scene->nodes.count; n++) {
        tac_collider *body = &scene->bodies.items[n->body];
        body->shape.x = n->value[0];
        body->shape.y = n->value[1];
        n->braced = n->on_walls;
        n->newly_braced = 0;
        for (int axis = 0; axis < 2; axis++) {
            n->value[axis] = body->velocity[axis];
            if (n->value[axis]) n->braced &= (uint8_t) ~(1U << (2 * axis + (n->value[axis] < 0)));
        }
    }
}

void tac_solve_contacts(tac_collider_scene *scene)
{
    scene->nodes.count = scene->constraints.count = 0;
    for (int32_t i = 0; i < scene->pairs.count; i++)
        if (scene->pairs.items[i].yields[0] || scene->pairs.items[i].yields[1])
            add_constraint(scene, i);
    if (!scene->constraints.count) return;

    for (int32_t round = 0; round < ROUNDS && share_corrections(scene, SLOP); round++)
        correct_positions(scene);
    turn_to_velocities(scene);
    constrain_velocities(scene);
    bounce(scene);
    for (int32_t round = 0; round < ROUNDS && share_corrections(scene, 0); round++)
        correct_velocities(scene);
    for (const node *n = scene->nodes.items; n < scene->nodes.items + scene->nodes.count; n++)
        for (int axis = 0; axis < 2; axis++)
            scene->bodies.items[n->body].velocity[axis] = n->value[axis];
}
