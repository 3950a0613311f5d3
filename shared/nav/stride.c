/* The step that each unit takes: it says where it wishes to go, the crowd and the walls have their
 * say, and some arrive. */
#include "nav/nav.h"

enum { PATIENCE = 40 }; /* stalls, after which it gives up if others stand firm in its way */

/* The last velocity is kept while it is near enough, since each change costs bytes. In a formation,
 * near enough is a few degrees: two that have touched then go on in step, and touch no more. */
static tac_fixed tolerance_of(const tac_traveller *t)
{
    return t->speed >> (t->journey.marks & TAC_PLACED ? 3 : 9);
}

static tac_xy velocity_toward(const tac_traveller *t, tac_xy aim)
{
    tac_vector off = tac_vector_between(t->at, aim);
    return tac_velocity_toward(off, tac_vector_length(off), t->speed, t->journey.velocity,
                               tolerance_of(t));
}

/* Against a wall, it goes along it at full speed, as far as its aim. */
static tac_xy wish_of(tac_traveller *t, const tac_clearance *clearance, tac_xy aim, bool by_wall)
{
    tac_xy wish = velocity_toward(t, aim);
    tac_xy step = by_wall ? tac_clearance_slide(clearance, t->at, wish) : wish;
    if (tac_xy_equal(step, wish)) return wish;
    t->journey.marks |= TAC_STRAYED | TAC_GRAZED;
    tac_vector off = tac_vector_between(t->at, aim);
    tac_xy level = step.x != wish.x
                       ? (tac_xy){step.x, (tac_fixed)tac_clamp(off.y, -t->speed, t->speed)}
                       : (tac_xy){(tac_fixed)tac_clamp(off.x, -t->speed, t->speed), step.y};
    return tac_clearance_slide(clearance, t->at,
                               tac_xy_of(tac_vector_limit(tac_vector_of(level), t->speed)));
}

static bool is_by_wall(const tac_traveller *t, const tac_clearance *clearance)
{
    tac_vector low = {(int64_t)t->at.x - t->speed, (int64_t)t->at.y - t->speed};
    tac_vector high = {tac_clamp((int64_t)t->at.x + t->speed, INT64_MIN, INT32_MAX),
                       tac_clamp((int64_t)t->at.y + t->speed, INT64_MIN, INT32_MAX)};
    return clearance->ground && !tac_clearance_fits_within(clearance, low, high);
}

/* With no regard for others or for walls. */
static void describe(const tac_nav *nav, const tac_traveller *t, const tac_clearance *clearance,
                     tac_body *body)
{
    const tac_journey *j = &t->journey;
    bool goes = tac_journey_is_on(j);
    bool firm = !tac_xy_is_zero(t->velocity) | (t->holds != 0) | !t->active;
    body->at = t->at;
    body->radius = t->radius;
    body->speed = t->speed;
    body->team = t->team;
    body->manner = goes ? TAC_GOES : firm ? TAC_FIRM : TAC_YIELDS;
    body->halted = goes & ((j->marks & TAC_HALTED) != 0);
    body->keeps_right = goes & ((j->marks & (TAC_TRAFFIC | TAC_SLIPS)) == TAC_TRAFFIC);
    body->chases = t->range > 0;
    body->aim = goes ? tac_journey_aim(j, clearance, 0) : t->at;
    body->item = (int32_t)(t - nav->travellers);
    body->errand =
        (uint16_t)(tac_goal_bin(j->goal) | (j->marks & TAC_SLIPS ? TAC_ERRAND_SLIPS : 0));
    body->stalls = (uint8_t)j->stalls;
    body->tolerance = -1;
    body->low = (tac_xy){-t->speed, -t->speed};
    body->high = (tac_xy){t->speed, t->speed};
    body->unrest = goes ? TAC_SETTLE_TICKS
                        : (int32_t)tac_clamp((int64_t)j->due - nav->tick, 0, TAC_SETTLE_TICKS);
}

/* The velocity of one that is inside a wall. If there is no way out, its journey ends. */
static tac_xy walk_out(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    tac_xy aim = nav->is_1_0
                     ? tac_clearance_nearest(clearance, t->at, t->at)
                     : tac_escape_find(&nav->atlas, clearance, t->at, tac_journey_origin(j)).aim;
    if (!nav->is_1_0 && tac_xy_equal(aim, t->at)) {
        if (tac_journey_is_on(j)) tac_journey_end(nav, t, false);
        return (tac_xy){0};
    }
    if (tac_journey_is_on(j))
        j->marks |= TAC_STRAYED | TAC_GRAZED;
    else
        tac_journey_unsettle(nav, j);
    /* A velocity that is only near enough could cut a corner of the terrain. */
    if (!nav->is_1_0) j->velocity = (tac_xy){0};
    return velocity_toward(t, aim);
}

/* Sets the velocity that it would have alone, and returns whether it or its neighbours may move. In
 * the open, that velocity is left for the crowd to work out. */
static bool join_crowd(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance,
                       tac_body *body)
{
    tac_journey *j = &t->journey;
    bool goes = tac_journey_is_on(j);
    bool driven = !goes && !tac_xy_is_zero(t->velocity);
    describe(nav, t, clearance, body);
    tac_xy wish = t->velocity;
    bool by_wall = body->by_wall = body->halted || is_by_wall(t, clearance);
    if (goes && !by_wall && t->radius) {
        body->wish = j->velocity;
        body->tolerance = tolerance_of(t);
        return true;
    }
    if (body->halted) {
        wish = (tac_xy){0};
    } else if (driven && !t->solid) {
        /* The game's own velocity stands. */
    } else if (by_wall && !tac_clearance_fits(clearance, t->at)) {
        wish = walk_out(nav, t, clearance);
        body->manner = TAC_FIRM;
        j->velocity = wish;
    } else if (driven) {
        wish = tac_clearance_slide(clearance, t->at, t->velocity);
    } else {
        if (goes) wish = wish_of(t, clearance, body->aim, by_wall);
        if (by_wall) tac_clearance_limits(clearance, t->at, t->speed, &body->low, &body->high);
    }
    if (!driven && body->manner != TAC_FIRM) j->velocity = wish;
    t->velocity = wish;
    /* Any other wish is about its speed at most. */
    body->wish = driven ? tac_xy_of(tac_vector_limit(tac_vector_of(wish), TAC_MAX_STRIDE)) : wish;
    return (body->unrest | body->wish.x | body->wish.y) != 0;
}

/* Whether it had better stand and wait, since shuffling on the spot costs time and bytes and gains
 * nothing. One that waits already is woken by a good push. */
static bool halts(const tac_journey *j, const tac_body *body)
{
    int64_t speed = tac_magnitude(body->velocity.x) + tac_magnitude(body->velocity.y);
    return 2 * speed < body->speed &&
           (body->halted || (body->findings & TAC_QUEUES && (j->stalls || body->chases) &&
                             !(j->marks & TAC_TRAFFIC)));
}

static void heed_crowd(tac_nav *nav, tac_traveller *t, const tac_body *body)
{
    tac_journey *j = &t->journey;
    if (body->manner == TAC_FIRM) return;
    t->velocity = j->velocity = body->wish;
    j->marks |= (body->findings & TAC_QUEUES ? TAC_QUEUED : 0) |
                (body->findings & TAC_SEES_TRAFFIC ? TAC_TRAFFIC : 0);
    if (tac_xy_equal(body->velocity, body->wish)) return;
    j->marks = (j->marks & ~TAC_HALTED) | (halts(j, body) ? TAC_HALTED : 0);
    t->velocity = j->marks & TAC_HALTED ? (tac_xy){0} : body->velocity;
    if (body->by_wall && !(j->marks & TAC_HALTED)) {
        tac_clearance clearance = tac_atlas_clearance(&nav->atlas, t->radius);
        t->velocity = tac_clearance_slide(&clearance, t->at, body->velocity);
    }
    j->velocity = t->velocity;
    if (body->manner == TAC_GOES)
        j->marks |= TAC_STRAYED;
    else if (body->unrest)
        j->due = tac_int_saturate((int64_t)nav->tick + body->unrest);
}

/* Those sent one by one to the same point gather round it, in a disc that is as large as their
 * number needs. `other` stands in the way. */
static bool settles_by(const tac_traveller *t, const tac_traveller *other, const int32_t *gathered)
{
    const tac_journey *j = &t->journey;
    if (j->corner_count || j->stage != TAC_WALKING || j->marks & TAC_PLACED || t->range > 0 ||
        !tac_xy_equal(j->goal, other->journey.goal))
        return false;
    int64_t rings = tac_square_root(256 * (uint64_t)gathered[tac_goal_bin(j->goal)]);
    return tac_xy_distance(t->at, j->place) <= t->radius * (rings * 5 / 4 + 32) / 16;
}

/* The longer that a unit has made no headway, the farther from its place it is content to stop. */
static void try_arriving(const tac_nav *nav, tac_traveller *t)
{
    const tac_journey *j = &t->journey;
    tac_vector off = tac_vector_between(tac_xy_moved(t->at, tac_vector_of(t->velocity)), j->place);
    int64_t away = tac_clamp(tac_magnitude(off.x), tac_magnitude(off.y), INT64_MAX);
    if (away > 8 * (int64_t)t->radius) return;
    int64_t near = j->stalls > 1            ? (int64_t)t->radius * tac_min(j->stalls, 8)
                   : j->marks & TAC_STRAYED ? t->radius / 4
                                            : 0;
    if (t->range > 0 && j->stalls <= 1 && !nav->is_1_0)
        near = 0; /* short of its place may be out of range */
    if (away <= near) tac_journey_end(nav, t, true);
}

static void heed_obstruction(tac_nav *nav, tac_traveller *t, const tac_body *body,
                             const int32_t *gathered)
{
    if (body->findings & TAC_BARRED && t->journey.stalls && !nav->is_1_0)
        t->journey.marks |= TAC_OBSTRUCTED;
    if (settles_by(t, &nav->travellers[body->met], gathered))
        tac_journey_end(nav, t, true);
    else if (body->findings & TAC_BARRED && t->journey.stalls >= PATIENCE)
        tac_journey_end(nav, t, false);
}

static inline void conclude(const tac_nav *nav, tac_traveller *t)
{
    if (t->journey.stage == TAC_WALKING && !t->journey.corner_count) try_arriving(nav, t);
    /* If one that is done is not here on the next tick, then the game has moved it. */
    if (t->journey.stage == TAC_DONE && tac_xy_equal(t->velocity, t->journey.velocity))
        t->journey.place = tac_xy_moved(t->at, tac_vector_of(t->velocity));
}

/* One that is walking out of a wall can be in another's way, and that one reads its goal. So it
 * arrives only after the rest have. */
static void heed_all(tac_nav *nav, const int32_t *gathered)
{
    const tac_crowd *crowd = &nav->crowd;
    const int32_t *place = crowd->places;
    nav->latecomers.count = 0;
    for (tac_traveller *t = nav->travellers; t < nav->travellers + nav->count; t++) {
        if (tac_traveller_has_body(t)) {
            if (place + TAC_BODIES_AHEAD < crowd->places + crowd->count)
                tac_fetch_ahead(&crowd->bodies[place[TAC_BODIES_AHEAD]], sizeof(tac_body) / 2 + 1);
            const tac_body *body = &crowd->bodies[*place++];
            heed_crowd(nav, t, body);
            if (body->met >= 0) heed_obstruction(nav, t, body, gathered);
            if ((body->manner == TAC_FIRM) & (t->journey.stage == TAC_WALKING)) {
                TAC_APPEND(nav->latecomers, body->item);
                continue;
            }
        }
        conclude(nav, t);
    }
    for (int32_t i = 0; i < nav->latecomers.count; i++)
        conclude(nav, &nav->travellers[nav->latecomers.items[i]]);
}

void tac_stride_take(tac_nav *nav, const int32_t *gathered)
{
    tac_crowd *crowd = &nav->crowd;
    tac_crowd_sort(crowd);
    bool stirs = false;
    const int32_t *place = crowd->places;
    for (tac_traveller *t = nav->travellers; t < nav->travellers + nav->count; t++) {
        if (!t->active && !t->solid) continue;
        tac_clearance clearance = tac_atlas_clearance(&nav->atlas, t->radius);
        tac_body outsider;
        stirs |= join_crowd(nav, t, &clearance,
                            tac_traveller_has_body(t) ? &crowd->bodies[*place++] : &outsider);
    }
    if (stirs) {
        tac_crowd_solve(crowd);
        heed_all(nav, gathered);
        return;
    }
    for (int32_t i = 0; i < nav->count; i++) conclude(nav, &nav->travellers[i]);
}
