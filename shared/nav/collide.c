/* Colliding two bodies that are near each other: deciding which follows which, whether one is in
 * the other's path, and how they share the correction that keeps them apart. */
#include "nav/crowd_steps.h"

static bool gives_way_to(const tac_body *body, const tac_body *other)
{
    return body->mode == TAC_BODY_YIELDING && body->team == other->team;
}

static bool share_group(const tac_body *a, const tac_body *b)
{
    return !((a->group ^ b->group) & ~TAC_GROUP_FLAGS);
}

static bool opposes(const tac_body *body, const tac_body *other)
{
    return !share_group(body, other) && tac_xy_along(body->heading, other->heading) < -TAC_ONE / 2;
}

static bool are_group_mates(const tac_body *a, const tac_body *b)
{
    return a->mode == TAC_BODY_MOVING && b->mode == TAC_BODY_MOVING && share_group(a, b);
}

/* Whether `b` has the right of way over `a`. Both are moving, and `normal` points from `a` to
 * `b`. */
static bool is_behind(const tac_body *a, const tac_body *b, tac_xy normal)
{
    int64_t lead =
        tac_xy_equal(a->waypoint, b->waypoint)
            ? (int64_t)a->away - b->away
            : tac_xy_along((tac_xy){a->heading.x + b->heading.x, a->heading.y + b->heading.y},
                           normal);
    return lead ? lead > 0 : b->item < a->item;
}

/* Two near bodies. `normal` points from `body` to `other`, `gap` is the distance between their
 * edges, and `closing` is how fast their desired velocities would shrink it. */
typedef struct pair {
    tac_body *body, *other;
    tac_xy normal;
    int64_t distance, gap, closing;
} pair;

/* Records that `body`, which is moving, is behind the other: how deeply it overlaps it, and whether
 * it is near enough to be in a queue. */
static void follow(const pair *p)
{
    tac_body *body = p->body;
    int64_t ahead = tac_xy_along(body->heading, p->normal);
    if (p->gap < 0 && ahead > 0)
        body->overlap = tac_max(body->overlap,
                                (int32_t)(ahead * -p->gap / (TAC_WHOLE * (p->distance - p->gap))));
    body->flags |= ((ahead > TAC_ONE / 3) & (2 * p->gap <= body->speed)) ? TAC_BODY_QUEUES : 0;
}

/* Records how a moving body reacts to one ahead of it that is not a moving member of its group. It
 * may follow that body, push it aside, or note it as a threat, a blocker or oncoming traffic. */
static void react_to(const pair *p)
{
    tac_body *body = p->body;
    tac_body *other = p->other;
    if (body->mode != TAC_BODY_MOVING || body->halted ||
        tac_xy_along(body->heading, p->normal) <= 0)
        return;
    if (other->mode == TAC_BODY_MOVING
            ? is_behind(body, other, p->normal)
            : other->mode == TAC_BODY_FIRM && body->chases && body->team == other->team)
        follow(p);
    int64_t aside = tac_xy_along(p->normal, tac_xy_right(body->heading)) * p->distance / TAC_ONE;
    int64_t in_path = p->distance - p->gap - tac_magnitude(aside);
    if (in_path <= 0 || 4 * p->closing <= body->speed) return;
    if (other->mode != TAC_BODY_MOVING && p->gap <= p->closing) {
        body->blocker = other->item;
        if (!gives_way_to(other, body)) body->flags |= TAC_BODY_BLOCKED;
    }
    if (gives_way_to(other, body)) {
        int64_t step = tac_clamp(in_path / 2, 0, other->speed / 2);
        if (p->gap > 2 * p->closing) return;
        tac_body_push(other, tac_xy_right(body->heading), aside > 0 ? step : -step);
        other->settle_ticks = body->settle_ticks;
    } else if (p->gap < body->threat.gap) {
        body->threat = (tac_threat){p->normal, (tac_fixed)p->gap, other->mode != TAC_BODY_MOVING};
    }
    if ((opposes(body, other) || other->keeps_right) &&
        (!body->chases || body->team == other->team))
        body->flags |= TAC_BODY_SEES_TRAFFIC;
}

static pair reversed(pair p)
{
    return (pair){p.other, p.body, {-p.normal.x, -p.normal.y}, p.distance, p.gap, p.closing};
}

/* Members of one group can need one door from both sides, or wait for one another in a ring. So two
 * that have long been stuck by a wall, and do not go the same way, walk through each other. */
static bool are_deadlocked(const tac_body *a, const tac_body *b)
{
    return tac_min(a->stalls, b->stalls) >= TAC_SQUEEZE_STALLS && (a->by_wall || b->by_wall) &&
           tac_xy_along(a->heading, b->heading) < TAC_ONE / 2;
}

/* Returns the first body's share of a correction, or -1 for no contact. The one behind takes most
 * of it. It takes all if the leader is at its waypoint, or is stuck at the head of a queue, since
 * they would otherwise wedge in a door. */
static int32_t collide_group_mates(pair p)
{
    if (are_deadlocked(p.body, p.other)) return -1;
    bool behind = is_behind(p.body, p.other, p.normal);
    if (!behind) p = reversed(p);
    if (!p.body->halted) follow(&p);
    if (p.other->keeps_right && 4 * p.closing > p.body->speed)
        p.body->flags |= TAC_BODY_SEES_TRAFFIC;
    bool insists = (p.other->halted && !p.body->halted) || p.other->away < 2 * p.other->radius ||
                   p.other->stalls > TAC_QUEUE_STALLS;
    int32_t share = insists ? TAC_WHOLE : TAC_WHOLE * 3 / 4;
    return behind ? share : TAC_WHOLE - share;
}

/* Returns the weight of `body` in sharing a correction. `heads` is how directly it heads into the
 * other. */
static int64_t weight_of(const tac_body *body, const tac_body *other, int64_t heads)
{
    if (body->mode == TAC_BODY_FIRM) return 0;
    if (body->mode == TAC_BODY_MOVING)
        return (TAC_ONE / 32 + tac_clamp(heads, 0, TAC_ONE)) / (1 + body->stalls / 2);
    if (other->mode == TAC_BODY_YIELDING) return 1;
    return gives_way_to(body, other) || (other->mode == TAC_BODY_FIRM && body->settle_ticks)
               ? 8 * (int64_t)TAC_ONE
               : 0;
}

/* Returns a count of stalls by which the two may overlap more. Two that have stalled face to face
 * squeeze past, and in the end walk through. So does one that has stalled against a friend who has
 * no room to give way. */
static int32_t squeeze_of(const tac_body *a, const tac_body *b)
{
    if (!(a->stalls | b->stalls)) return 0;
    return opposes(a, b)        ? tac_min(a->stalls, b->stalls)
           : gives_way_to(a, b) ? b->stalls / 2
           : gives_way_to(b, a) ? a->stalls / 2
                                : 0;
}

/* Returns the first body's share of a correction, or -1 if neither would take any. */
static int32_t collide_others(pair *p)
{
    react_to(p);
    pair back = reversed(*p);
    react_to(&back);
    p->gap += (p->distance - p->gap) * tac_min(squeeze_of(p->body, p->other), TAC_SQUEEZE_STALLS) /
              TAC_SQUEEZE_STALLS;
    int64_t weight = weight_of(p->body, p->other, tac_xy_along(p->body->heading, p->normal));
    int64_t total =
        weight + weight_of(p->other, p->body, tac_xy_along(p->other->heading, back.normal));
    return total ? (int32_t)(TAC_WHOLE * weight / total) : -1;
}

/* Returns whether the two ignore each other, given that one has a flag in its group. With
 * TAC_PASSES_THROUGH alone, two that go much the same way still queue. */
static bool pass_through(tac_body *a, tac_body *b)
{
    const int32_t flags = a->group | b->group;
    if (flags & TAC_CHANGES_RANK && are_group_mates(a, b) && a->team == b->team) return true;
    if (!(flags & TAC_PASSES_THROUGH)) return false;
    if (a->mode != TAC_BODY_MOVING || b->mode != TAC_BODY_MOVING)
        return gives_way_to(a, b) || gives_way_to(b, a);
    if (tac_xy_along(a->heading, b->heading) >= TAC_ONE / 2) return false;
    if (a->group & TAC_PASSES_THROUGH) a->flags |= TAC_BODY_SEES_TRAFFIC;
    if (b->group & TAC_PASSES_THROUGH) b->flags |= TAC_BODY_SEES_TRAFFIC;
    return true;
}

void tac_crowd_collide(tac_crowd *crowd, int32_t first, int32_t second)
{
    tac_body *a = &crowd->bodies[first];
    tac_body *b = &crowd->bodies[second];
    if ((a->group | b->group) & TAC_GROUP_FLAGS && pass_through(a, b)) return;
    tac_vector apart = tac_vector_between(a->at, b->at);
    pair p = {a, b, .distance = tac_square_root((uint64_t)(apart.x * apart.x + apart.y * apart.y))};
    /* Two bodies at the same position part in a direction that differs from pair to pair. */
    p.normal = tac_xy_of(p.distance ? tac_vector_scale(apart, TAC_ONE, p.distance)
                                    : tac_vector_unit((tac_vector){(a->item * 5 + b->item) % 7 - 3,
                                                                   b->item * 3 % 8 * 2 - 7}));
    p.gap = p.distance - a->radius - b->radius;
    p.closing =
        tac_vector_along(tac_vector_between(b->desired, a->desired), tac_vector_of(p.normal));
    int32_t share = are_group_mates(a, b) ? collide_group_mates(p) : collide_others(&p);
    if (share < 0 || p.gap >= (a->speed + b->speed + tac_magnitude(p.closing)) / 2) return;

    /* A slight overlap is tolerated, and so is any overlap between two that have settled. */
    int64_t radii = p.distance - p.gap;
    bool parts = (a->settle_ticks | b->settle_ticks) && 16 * p.gap < -radii;
    int64_t slack = parts ? (p.gap + radii / 32) / 2 : p.gap > 0 ? p.gap : 0;
    TAC_APPEND(crowd->contacts, (tac_contact){first, second, p.normal, (tac_fixed)slack,
                                              (a->speed + b->speed) / 256, share});
    a->contacts_left--;
}
