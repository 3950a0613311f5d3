/* Moving a body through the walls: it slides, stops or bounces at each one that it hits. Every move
 * of a body comes through here, so a body never ends in a wall or beyond one. */
#include "kit/collider/scene.h"

enum { MAX_HITS = 8 }; /* in one move; the rest of the move is then dropped */

/* A move or a velocity, and what it was before it began to slide. */
typedef struct heading {
    int64_t now[2], first[2];
} heading;

static heading heading_of(int64_t x, int64_t y) { return (heading){{x, y}, {x, y}}; }

/* Whether the heading has turned by more than a right angle. */
static bool has_turned_back(const heading *h)
{
    const int64_t largest = INT64_C(1) << 30;
    const bool is_long = h->first[0] > largest || h->first[0] < -largest || h->first[1] > largest ||
                         h->first[1] < -largest;
    const int64_t scale = is_long ? 8 : 1; /* so that the products fit */
    return h->now[0] / scale * (h->first[0] / scale) + h->now[1] / scale * (h->first[1] / scale) <
           0;
}

/* Takes away the part of the heading that goes into the wall, and gives back the restitution's
 * share of it. A slide ends if it would go backward, or into `wedge`: the normal of another wall
 * that the body is touching. That keeps a body still in a corner. */
static void deflect(heading *h, const int32_t normal[2], tac_fixed restitution,
                    const int32_t wedge[2])
{
    const int64_t into = -(h->now[0] * normal[0] + h->now[1] * normal[1]);
    if (into <= 0) return;
    int64_t length = (into + KIT_UNIT - 1) / KIT_UNIT;
    length += length * restitution / TAC_ONE;
    for (int axis = 0; axis < 2; axis++) h->now[axis] += tac_scale_normal(normal[axis], length);
    if (restitution)
        *h = heading_of(h->now[0], h->now[1]);
    else if (has_turned_back(h) || h->now[0] * wedge[0] + h->now[1] * wedge[1] < 0)
        h->now[0] = h->now[1] = 0;
}

/* Moves the body as far as the first wall, and leaves the rest of the move in `move`. Returns false
 * if it has made the whole move. A body that is inside a wall does not move. */
static bool advance(const tac_collider_scene *scene, tac_collider *body, heading *move,
                    tac_collision_hit *hit)
{
    const tac_fixed x = tac_int_saturate(body->shape.x + move->now[0]);
    const tac_fixed y = tac_int_saturate(body->shape.y + move->now[1]);
    const tac_collision_query query =
        tac_wall_query(body, (int64_t)x - body->shape.x, (int64_t)y - body->shape.y);
    const bool hits = tac_collision_index_sweep(scene->walls, &query, hit);
    body->shape.x = hits ? hit->x : x;
    body->shape.y = hits ? hit->y : y;
    move->now[0] = (int64_t)x - body->shape.x;
    move->now[1] = (int64_t)y - body->shape.y;
    return hits;
}

/* Takes a body out of the wall that it starts in, and makes the hit say where it went. Returns
 * false if there is no way out. */
static bool leave_wall(const tac_collider_scene *scene, tac_collider *body, tac_collision_hit *hit)
{
    tac_collision_query query = tac_wall_query(body, 0, 0);
    if (!tac_collision_index_escape(scene->walls, &query)) return false;
    const tac_collision_hit way =
        tac_collision_measure(&(tac_collision_shape){query.shape.x, query.shape.y},
                              &(tac_collision_shape){body->shape.x, body->shape.y});
    body->shape = query.shape;
    hit->x = query.shape.x;
    hit->y = query.shape.y;
    hit->normal_x = way.normal_x;
    hit->normal_y = way.normal_y;
    return true;
}

/* Follows a body's move toward its `end` on from the first hit. */
static void follow_walls(tac_collider_scene *scene, int32_t number, tac_collision_hit hit)
{
    tac_collider *body = &scene->bodies.items[number];
    const tac_body_type *type = body->type;
    heading move = {
        {(int64_t)body->end[0] - hit.x, (int64_t)body->end[1] - hit.y},
        {(int64_t)body->end[0] - body->start[0], (int64_t)body->end[1] - body->start[1]}};
    body->shape.x = hit.x;
    body->shape.y = hit.y;
    heading velocity = heading_of(body->velocity[0], body->velocity[1]);
    int32_t wedge[2] = {0};
    int32_t time = 0;
    body->first_hit = scene->wall_hits.count;
    do {
        const bool is_buried = hit.gap && !leave_wall(scene, body, &hit);
        const int32_t normal[2] = {hit.normal_x, hit.normal_y};
        const tac_fixed speed =
            tac_int_saturate(-tac_along(velocity.now[0], velocity.now[1], normal));
        const tac_fixed restitution = !hit.gap && speed >= type->threshold ? type->restitution : 0;
        if (hit.time) wedge[0] = wedge[1] = 0;
        hit.time = time += (int32_t)((int64_t)(KIT_UNIT - time) * hit.time / KIT_UNIT);

        body->is_stopped = type->response == KIT_STOP;
        if (body->is_stopped || is_buried) {
            velocity = heading_of(0, 0);
        } else if (!hit.gap) {
            deflect(&move, normal, restitution, wedge);
            deflect(&velocity, normal, restitution, wedge);
        }
        for (int axis = 0; axis < 2; axis++) {
            velocity.now[axis] = body->velocity[axis] = tac_int_saturate(velocity.now[axis]);
            wedge[axis] = hit.gap ? 0 : normal[axis];
        }
        *KIT_ADD(scene->wall_hits) = (tac_wall_hit){hit,
                                                    number,
                                                    speed > 0 ? speed : 0,
                                                    {body->velocity[0], body->velocity[1]},
                                                    restitution};
        if (++body->hit_count == MAX_HITS || body->is_stopped || is_buried) {
            body->end_time = time;
            break;
        }
    } while ((move.now[0] || move.now[1]) && advance(scene, body, &move, &hit));
    body->end[0] = body->shape.x;
    body->end[1] = body->shape.y;
}

void tac_trace_paths(tac_collider_scene *scene)
{
    scene->wall_hits.count = 0;
    for (int32_t i = 0; scene->has_walls && i < scene->bodies.count; i++) {
        tac_collider *body = &scene->bodies.items[i];
        if (!body->type->has_motion) continue;
        tac_collision_query query = tac_wall_query(body, (int64_t)body->end[0] - body->start[0],
                                                   (int64_t)body->end[1] - body->start[1]);
        query.shape.x = body->start[0];
        query.shape.y = body->start[1];
        tac_collision_hit hit;
        if (tac_collision_index_sweep(scene->walls, &query, &hit)) follow_walls(scene, i, hit);
    }
    scene->first_push_hit = scene->wall_hits.count;
}

int32_t tac_push_body(tac_collider_scene *scene, int32_t number, const int64_t move[2])
{
    tac_collider *body = &scene->bodies.items[number];
    heading rest = heading_of(move[0], move[1]);
    int32_t wedge[2] = {0};
    int32_t sides = 0;
    tac_collision_hit hit;
    for (int32_t hits = 0; hits < MAX_HITS && (rest.now[0] || rest.now[1]) &&
                           advance(scene, body, &rest, &hit) && !hit.gap;
         hits++) {
        if (hit.time) wedge[0] = wedge[1] = 0;
        deflect(&rest, (int32_t[]){hit.normal_x, hit.normal_y}, 0, wedge);
        wedge[0] = hit.normal_x;
        wedge[1] = hit.normal_y;
        sides |= tac_pressed_sides(hit.normal_x, hit.normal_y);
        hit.time = KIT_UNIT;
        if (!body->is_stopped) *KIT_ADD(scene->wall_hits) = (tac_wall_hit){hit, number};
    }
    return sides;
}
