/* What two near bodies make of each other: who follows, who is in whose path, and how they share
 * the work of keeping apart. */
#include "nav/crowd_steps.h"

static bool gives_way_to(const tac_body *body, const tac_body *other)
{
    return body->manner == TAC_YIELDS && body->team == other->team;
}

static bool share_errand(const tac_body *a, const tac_body *b)
{
    return !((a->errand ^ b->errand) & ~TAC_ERRAND_SLIPS);
}

static bool opposes(const tac_body *body, const tac_body *other)
{
    return !share_errand(body, other) && tac_xy_along(body->heading, other->heading) < -TAC_ONE / 2;
}

static bool are_comrades(const tac_body *a, const tac_body *b)
{
    return a->manner == TAC_GOES && b->manner == TAC_GOES && share_errand(a, b);
}

/* Of two that go, whether `b`, which is in the direction of `normal`, has the right of way. */
static bool is_behind(const tac_body *a, const tac_body *b, tac_xy normal)
{
    int64_t lead =
        tac_xy_equal(a->aim, b->aim)
            ? (int64_t)a->away - b->away
            : tac_xy_along((tac_xy){a->heading.x + b->heading.x, a->heading.y + b->heading.y},
                           normal);
    return lead ? lead > 0 : b->item < a->item;
}

/* Two bodies, as the first finds them. */
typedef struct encounter {
    tac_body *body, *other;
    tac_xy normal;
    int64_t distance, gap, closing;
} encounter;

/* `body` goes, and the other goes before it. */
static void follow(const encounter *e)
{
    tac_body *body = e->body;
    int64_t ahead = tac_xy_along(body->heading, e->normal);
    if (e->gap < 0 && ahead > 0)
        body->crush =
            tac_max(body->crush, (int32_t)(ahead * -e->gap / (TAC_WHOLE * (e->distance - e->gap))));
    body->findings |= ((ahead > TAC_ONE / 3) & (2 * e->gap <= body->speed)) ? TAC_QUEUES : 0;
}

/* What a body makes of one that is not its comrade. */
static void regard(const encounter *e)
{
    tac_body *body = e->body;
    tac_body *other = e->other;
    if (body->manner != TAC_GOES || body->halted || tac_xy_along(body->heading, e->normal) <= 0)
        return;
    if (other->manner == TAC_GOES
            ? is_behind(body, other, e->normal)
            : other->manner == TAC_FIRM && body->chases && body->team == other->team)
        follow(e);
    int64_t aside = tac_xy_along(e->normal, tac_xy_right(body->heading)) * e->distance / TAC_ONE;
    int64_t in_path = e->distance - e->gap - tac_magnitude(aside);
    if (in_path <= 0 || 4 * e->closing <= body->speed) return;
    if (other->manner != TAC_GOES && e->gap <= e->closing) {
        body->met = other->item;
        if (!gives_way_to(other, body)) body->findings |= TAC_BARRED;
    }
    if (gives_way_to(other, body)) {
        int64_t step = tac_clamp(in_path / 2, 0, other->speed / 2);
        if (e->gap > 2 * e->closing) return;
        tac_body_push(other, tac_xy_right(body->heading), aside > 0 ? step : -step);
        other->unrest = body->unrest;
    } else if (e->gap < body->threat.gap) {
        body->threat = (tac_threat){e->normal, (tac_fixed)e->gap, other->manner != TAC_GOES};
    }
    if ((opposes(body, other) || other->keeps_right) &&
        (!body->chases || body->team == other->team))
        body->findings |= TAC_SEES_TRAFFIC;
}

static encounter reversed(encounter e)
{
    return (encounter){e.other, e.body, {-e.normal.x, -e.normal.y}, e.distance, e.gap, e.closing};
}

/* Comrades can need one door from both sides, or wait for one another in a ring. By a wall, those
 * that have long been stuck, and do not go the same way, walk through each other. */
static bool are_locked(const tac_body *a, const tac_body *b)
{
    return tac_min(a->stalls, b->stalls) >= TAC_SQUEEZE_STALLS && (a->by_wall || b->by_wall) &&
           tac_xy_along(a->heading, b->heading) < TAC_ONE / 2;
}

/* Returns the first body's share of a correction, or -1 for none. The one behind takes most. It
 * takes all if the leader is at its corner, or stuck at the head of a queue, or they would wedge in
 * a door. */
static int32_t meet_comrade(encounter e)
{
    if (are_locked(e.body, e.other)) return -1;
    bool behind = is_behind(e.body, e.other, e.normal);
    if (!behind) e = reversed(e);
    if (!e.body->halted) follow(&e);
    if (e.other->keeps_right && 4 * e.closing > e.body->speed) e.body->findings |= TAC_SEES_TRAFFIC;
    bool insists = (e.other->halted && !e.body->halted) || e.other->away < 2 * e.other->radius ||
                   e.other->stalls > TAC_QUEUE_STALLS;
    int32_t share = insists ? TAC_WHOLE : TAC_WHOLE * 3 / 4;
    return behind ? share : TAC_WHOLE - share;
}

/* How much of a correction falls to `body`, which heads into the other as `heads` says. */
static int64_t weight_of(const tac_body *body, const tac_body *other, int64_t heads)
{
    if (body->manner == TAC_FIRM) return 0;
    if (body->manner == TAC_GOES)
        return (TAC_ONE / 32 + tac_clamp(heads, 0, TAC_ONE)) / (1 + body->stalls / 2);
    if (other->manner == TAC_YIELDS) return 1;
    return gives_way_to(body, other) || (other->manner == TAC_FIRM && body->unrest)
               ? 8 * (int64_t)TAC_ONE
               : 0;
}

/* Two that have stalled face to face squeeze past, and in the end walk through. So does one that
 * has stalled against a friend who has no room to give way. */
static int32_t squeeze_of(const tac_body *a, const tac_body *b)
{
    if (!(a->stalls | b->stalls)) return 0;
    return opposes(a, b)        ? tac_min(a->stalls, b->stalls)
           : gives_way_to(a, b) ? b->stalls / 2
           : gives_way_to(b, a) ? a->stalls / 2
                                : 0;
}

/* Returns the first body's share of a correction, or -1 if neither would take any. */
static int32_t meet_stranger(encounter *e)
{
    regard(e);
    encounter back = reversed(*e);
    regard(&back);
    e->gap += (e->distance - e->gap) * tac_min(squeeze_of(e->body, e->other), TAC_SQUEEZE_STALLS) /
              TAC_SQUEEZE_STALLS;
    int64_t weight = weight_of(e->body, e->other, tac_xy_along(e->body->heading, e->normal));
    int64_t total =
        weight + weight_of(e->other, e->body, tac_xy_along(e->other->heading, back.normal));
    return total ? (int32_t)(TAC_WHOLE * weight / total) : -1;
}

/* One of the two slips. Those that go much the same way still queue. */
static bool slip_past(tac_body *a, tac_body *b)
{
    if (a->manner != TAC_GOES || b->manner != TAC_GOES)
        return gives_way_to(a, b) || gives_way_to(b, a);
    if (tac_xy_along(a->heading, b->heading) >= TAC_ONE / 2) return false;
    if (a->errand & TAC_ERRAND_SLIPS) a->findings |= TAC_SEES_TRAFFIC;
    if (b->errand & TAC_ERRAND_SLIPS) b->findings |= TAC_SEES_TRAFFIC;
    return true;
}

void tac_crowd_meet(tac_crowd *crowd, int32_t first, int32_t second)
{
    tac_body *a = &crowd->bodies[first];
    tac_body *b = &crowd->bodies[second];
    if ((a->errand | b->errand) & TAC_ERRAND_SLIPS && slip_past(a, b)) return;
    tac_vector apart = tac_vector_between(a->at, b->at);
    encounter e = {a, b,
                   .distance = tac_square_root((uint64_t)(apart.x * apart.x + apart.y * apart.y))};
    /* Two on one spot part in a direction that differs from pair to pair. */
    e.normal = tac_xy_of(e.distance ? tac_vector_scale(apart, TAC_ONE, e.distance)
                                    : tac_vector_unit((tac_vector){(a->item * 5 + b->item) % 7 - 3,
                                                                   b->item * 3 % 8 * 2 - 7}));
    e.gap = e.distance - a->radius - b->radius;
    e.closing = tac_vector_along(tac_vector_between(b->wish, a->wish), tac_vector_of(e.normal));
    int32_t share = are_comrades(a, b) ? meet_comrade(e) : meet_stranger(&e);
    if (share < 0 || e.gap >= (a->speed + b->speed + tac_magnitude(e.closing)) / 2) return;

    /* A slight overlap is let be, and so is any between two that have settled. */
    int64_t radii = e.distance - e.gap;
    bool parts = (a->unrest | b->unrest) && 16 * e.gap < -radii;
    int64_t slack = parts ? (e.gap + radii / 32) / 2 : e.gap > 0 ? e.gap : 0;
    TAC_APPEND(crowd->contacts, (tac_contact){first, second, e.normal, (tac_fixed)slack,
                                              (a->speed + b->speed) / 256, share});
    a->contacts_left--;
}
