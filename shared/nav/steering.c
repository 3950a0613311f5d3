/* Steering: choosing each unit's velocity for this tick. A unit's desired velocity points at its
 * waypoint, and the crowd solver and the walls then change it. Units that reach their places end
 * their journeys. */
#include "nav/nav.h"

enum {
    MOST_BLOCKED_STALLS = 40
    /* After this many stalls, a unit gives up if others stand firm in its way. */
};

/* Returns how far the last velocity may be from the ideal and still be kept, since each change
 * costs bytes in a delta. In a formation that is a few degrees, so two units that have touched go
 * on in parallel and do not touch again. */
static tac_fixed tolerance_of(const tac_traveller *t)
{
    return t->speed >> (t->journey.marks & TAC_MARK_IN_FORMATION ? 3 : 9);
}

static tac_xy velocity_toward(const tac_traveller *t, tac_xy waypoint)
{
    tac_vector off = tac_vector_between(t->at, waypoint);
    return tac_velocity_toward(off, tac_vector_length(off), t->speed, t->journey.velocity,
                               tolerance_of(t));
}

/* Returns the velocity toward the waypoint. A unit that meets a wall slides along it at full speed,
 * until it is level with the waypoint. */
static tac_xy desired_velocity(tac_traveller *t, const tac_clearance *clearance, tac_xy waypoint,
                               bool by_wall)
{
    tac_xy desired = velocity_toward(t, waypoint);
    tac_xy step = by_wall ? tac_clearance_slide(clearance, t->at, desired) : desired;
    if (tac_xy_equal(step, desired)) return desired;
    t->journey.marks |= TAC_MARK_DEFLECTED | TAC_MARK_TOUCHED_WALL;
    tac_vector off = tac_vector_between(t->at, waypoint);
    tac_xy level = step.x != desired.x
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
    return clearance->grid && !tac_clearance_fits_within(clearance, low, high);
}

/* Fills in the members of a body that depend on neither other units nor walls. */
static void fill_body(const tac_nav *nav, const tac_traveller *t, const tac_clearance *clearance,
                      tac_body *body)
{
    const tac_journey *j = &t->journey;
    bool moving = tac_journey_is_active(j);
    bool firm = !tac_xy_is_zero(t->velocity) | (t->holds != 0) | !t->active;
    body->at = t->at;
    body->radius = t->radius;
    body->speed = t->speed;
    body->team = t->team;
    body->mode = moving ? TAC_BODY_MOVING : firm ? TAC_BODY_FIRM : TAC_BODY_YIELDING;
    body->halted = moving & ((j->marks & TAC_MARK_HALTED) != 0);
    body->keeps_right =
        moving & ((j->marks & (TAC_MARK_TRAFFIC | TAC_MARK_PASSES_THROUGH)) == TAC_MARK_TRAFFIC);
    body->chases = t->range > 0;
    body->waypoint = moving ? tac_journey_waypoint(j, clearance, 0) : t->at;
    body->item = (int32_t)(t - nav->travellers);
    body->group = (uint16_t)(tac_goal_bin(j->goal) |
                             (j->marks & TAC_MARK_PASSES_THROUGH ? TAC_PASSES_THROUGH : 0) |
                             (j->marks & TAC_MARK_OUT_OF_RANK ? TAC_CHANGES_RANK : 0));
    body->stalls = (uint8_t)j->stalls;
    body->tolerance = -1;
    body->low = (tac_xy){-t->speed, -t->speed};
    body->high = (tac_xy){t->speed, t->speed};
    body->settle_ticks = moving
                             ? TAC_SETTLE_TICKS
                             : (int32_t)tac_clamp((int64_t)j->due - nav->tick, 0, TAC_SETTLE_TICKS);
}

/* Returns the velocity of a unit that is inside a wall. If there is no way out, its journey
 * ends. */
static tac_xy walk_out(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    tac_xy waypoint = nav->is_1_0 ? tac_clearance_nearest(clearance, t->at, t->at)
                                  : tac_escape_find(tac_nav_map_of(nav, t), clearance, t->at,
                                                    tac_journey_origin(j))
                                        .waypoint;
    if (!nav->is_1_0 && tac_xy_equal(waypoint, t->at)) {
        if (tac_journey_is_active(j)) tac_journey_end(nav, t, false);
        return (tac_xy){0};
    }
    if (tac_journey_is_active(j))
        j->marks |= TAC_MARK_DEFLECTED | TAC_MARK_TOUCHED_WALL;
    else
        tac_journey_unsettle(nav, j);
    /* Forget the last velocity, since one that is only near the ideal could cut a corner of the
     * terrain. */
    if (!nav->is_1_0) j->velocity = (tac_xy){0};
    return velocity_toward(t, waypoint);
}

/* Fills in a unit's body, with the velocity that it would have alone, and returns whether it or its
 * neighbours may move. Away from walls, the crowd solver computes that velocity. */
static bool join_crowd(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance,
                       tac_body *body)
{
    tac_journey *j = &t->journey;
    bool moving = tac_journey_is_active(j);
    bool driven = !moving && !tac_xy_is_zero(t->velocity);
    fill_body(nav, t, clearance, body);
    tac_xy desired = t->velocity;
    bool by_wall = body->by_wall = body->halted || is_by_wall(t, clearance);
    if (moving && !by_wall && t->radius) {
        body->desired = j->velocity;
        body->tolerance = tolerance_of(t);
        return true;
    }
    if (body->halted) {
        desired = (tac_xy){0};
    } else if (driven && !t->solid) {
        /* The velocity that the game set is left as it is. */
    } else if (by_wall && !tac_clearance_fits(clearance, t->at)) {
        desired = walk_out(nav, t, clearance);
        body->mode = TAC_BODY_FIRM;
        j->velocity = desired;
    } else if (driven) {
        desired = tac_clearance_slide(clearance, t->at, t->velocity);
    } else {
        if (moving) desired = desired_velocity(t, clearance, body->waypoint, by_wall);
        if (by_wall) tac_clearance_limits(clearance, t->at, t->speed, &body->low, &body->high);
    }
    if (!driven && body->mode != TAC_BODY_FIRM) j->velocity = desired;
    t->velocity = desired;
    /* Only a velocity that the game set can be much more than the unit's speed. */
    body->desired =
        driven ? tac_xy_of(tac_vector_limit(tac_vector_of(desired), TAC_MAX_BODY_LENGTH)) : desired;
    return (body->settle_ticks | body->desired.x | body->desired.y) != 0;
}

/* Whether the unit should stand and wait, since shuffling on the spot costs time and bytes and
 * gains nothing. A unit that is waiting already moves again if it is pushed hard enough. */
static bool halts(const tac_journey *j, const tac_body *body)
{
    int64_t speed = tac_magnitude(body->velocity.x) + tac_magnitude(body->velocity.y);
    return 2 * speed < body->speed &&
           (body->halted || (body->flags & TAC_BODY_QUEUES && (j->stalls || body->chases) &&
                             !(j->marks & TAC_MARK_TRAFFIC)));
}

static void apply_body(tac_nav *nav, tac_traveller *t, const tac_body *body)
{
    tac_journey *j = &t->journey;
    if (body->mode == TAC_BODY_FIRM) return;
    t->velocity = j->velocity = body->desired;
    j->marks |= (body->flags & TAC_BODY_QUEUES ? TAC_MARK_QUEUED : 0) |
                (body->flags & TAC_BODY_SEES_TRAFFIC ? TAC_MARK_TRAFFIC : 0);
    if (tac_xy_equal(body->velocity, body->desired)) return;
    j->marks = (j->marks & ~TAC_MARK_HALTED) | (halts(j, body) ? TAC_MARK_HALTED : 0);
    t->velocity = j->marks & TAC_MARK_HALTED ? (tac_xy){0} : body->velocity;
    if (body->by_wall && !(j->marks & TAC_MARK_HALTED)) {
        tac_clearance clearance = tac_nav_clearance(nav, t);
        t->velocity = tac_clearance_slide(&clearance, t->at, body->velocity);
    }
    j->velocity = t->velocity;
    if (body->mode == TAC_BODY_MOVING)
        j->marks |= TAC_MARK_DEFLECTED;
    else if (body->settle_ticks)
        j->due = tac_int_saturate((int64_t)nav->tick + body->settle_ticks);
}

/* Whether `t` should stop beside `other`, which stands in its way. Units that are sent one by one
 * to the same point gather round it, in a disc that is as large as their number needs. */
static bool stops_beside(const tac_traveller *t, const tac_traveller *other,
                         const int32_t *standing_counts)
{
    const tac_journey *j = &t->journey;
    if (j->corner_count || j->stage != TAC_JOURNEY_WALKING || j->marks & TAC_MARK_IN_FORMATION ||
        t->range > 0 || !tac_xy_equal(j->goal, other->journey.goal))
        return false;
    int64_t rings = tac_square_root(256 * (uint64_t)standing_counts[tac_goal_bin(j->goal)]);
    return tac_xy_distance(t->at, j->place) <= t->radius * (rings * 5 / 4 + 32) / 16;
}

/* The longer a unit has made no progress, the farther from its place it may stop. */
static void try_arriving(const tac_nav *nav, tac_traveller *t)
{
    const tac_journey *j = &t->journey;
    tac_vector off = tac_vector_between(tac_xy_moved(t->at, tac_vector_of(t->velocity)), j->place);
    int64_t away = tac_clamp(tac_magnitude(off.x), tac_magnitude(off.y), INT64_MAX);
    if (away > 8 * (int64_t)t->radius) return;
    int64_t near = j->stalls > 1                   ? (int64_t)t->radius * tac_min(j->stalls, 8)
                   : j->marks & TAC_MARK_DEFLECTED ? t->radius / 4
                                                   : 0;
    if (t->range > 0 && j->stalls <= 1 && !nav->is_1_0)
        near = 0; /* stopping short of its place could leave it out of range */
    if (away <= near) tac_journey_end(nav, t, true);
}

static void handle_blocker(tac_nav *nav, tac_traveller *t, const tac_body *body,
                           const int32_t *standing_counts)
{
    if (body->flags & TAC_BODY_BLOCKED && t->journey.stalls && !nav->is_1_0)
        t->journey.marks |= TAC_MARK_OBSTRUCTED;
    if (stops_beside(t, &nav->travellers[body->blocker], standing_counts))
        tac_journey_end(nav, t, true);
    else if (body->flags & TAC_BODY_BLOCKED && t->journey.stalls >= MOST_BLOCKED_STALLS)
        tac_journey_end(nav, t, false);
}

static inline void check_arrival(const tac_nav *nav, tac_traveller *t)
{
    if (t->journey.stage == TAC_JOURNEY_WALKING && !t->journey.corner_count) try_arriving(nav, t);
    /* Record where a finished unit will be. If it is elsewhere on the next tick, the game has moved
     * it. */
    if (t->journey.stage == TAC_JOURNEY_DONE && tac_xy_equal(t->velocity, t->journey.velocity))
        t->journey.place = tac_xy_moved(t->at, tac_vector_of(t->velocity));
}

/* Copies the solver's results to the travellers, and checks for arrivals. A unit that is walking
 * out of a wall can block another, which then reads its goal. So it is checked only after the
 * rest. */
static void apply_crowd(tac_nav *nav, const int32_t *standing_counts)
{
    const tac_crowd *crowd = &nav->crowd;
    const int32_t *place = crowd->places;
    nav->deferred.count = 0;
    for (tac_traveller *t = nav->travellers; t < nav->travellers + nav->count; t++) {
        if (tac_traveller_has_body(t)) {
            if (place + TAC_BODIES_AHEAD < crowd->places + crowd->count)
                tac_fetch_ahead(&crowd->bodies[place[TAC_BODIES_AHEAD]], sizeof(tac_body) / 2 + 1);
            const tac_body *body = &crowd->bodies[*place++];
            apply_body(nav, t, body);
            if (body->blocker >= 0) handle_blocker(nav, t, body, standing_counts);
            if ((body->mode == TAC_BODY_FIRM) & (t->journey.stage == TAC_JOURNEY_WALKING)) {
                TAC_APPEND(nav->deferred, body->item);
                continue;
            }
        }
        check_arrival(nav, t);
    }
    for (int32_t i = 0; i < nav->deferred.count; i++)
        check_arrival(nav, &nav->travellers[nav->deferred.items[i]]);
}

void tac_steering_run(tac_nav *nav, const int32_t *standing_counts)
{
    tac_crowd *crowd = &nav->crowd;
    tac_crowd_sort(crowd);
    bool any_moves = false;
    const int32_t *place = crowd->places;
    for (tac_traveller *t = nav->travellers; t < nav->travellers + nav->count; t++) {
        if (!t->active && !t->solid) continue;
        tac_clearance clearance = tac_nav_clearance(nav, t);
        tac_body unused_body;
        any_moves |=
            join_crowd(nav, t, &clearance,
                       tac_traveller_has_body(t) ? &crowd->bodies[*place++] : &unused_body);
    }
    if (any_moves) {
        tac_crowd_solve(crowd);
        apply_crowd(nav, standing_counts);
        return;
    }
    for (int32_t i = 0; i < nav->count; i++) check_arrival(nav, &nav->travellers[i]);
}
