/* One tick of travel. For each unit, this file takes its order, follows and checks its route, and
 * asks for a new route if it needs one. It then runs the other steps, which nav.h lists. */
#include <string.h>

#include "base/limits.h"
#include "nav/nav.h"

_Static_assert(TAC_NAV_OWNERS == TAC_MAX_SEATS + 1, "every owner has a debt");
_Static_assert((int)TAC_GOAL_BINS <= (int)TAC_CHANGES_RANK, "a body's group holds a bin and flags");

enum {
    CHECK_TICKS = 8,   /* a unit checks its route this often, on ticks that depend on its id */
    REFILL_CELLS = 32, /* this near the last corner that it holds, it asks for more */
    MOST_STALLS = 255,
    STUCK_CHECK_TICKS = 16 * CHECK_TICKS,
    /* After this many stalls in oncoming traffic, a unit passes through it. In a narrow passage,
     * one is enough. */
    PASS_THROUGH_STALLS = 16,
    DETOUR_TICKS = 8 * CHECK_TICKS, /* a unit in a queue asks for a detour this often */
    GIVE_UP_STALLS = 80,            /* a unit that is stuck gives up at this many */
};

static bool is_check_tick(const tac_nav *nav, const tac_traveller *t)
{
    return ((uint32_t)nav->tick + (uint32_t)t->id) % CHECK_TICKS == 0;
}

static void stop(const tac_nav *nav, tac_journey *j, int32_t stage)
{
    if (tac_journey_is_active(j)) tac_journey_unsettle(nav, j);
    j->stage = stage;
    j->marks &= TAC_MARK_STARTED | TAC_MARK_UNREACHABLE | TAC_MARK_IN_WALL | TAC_MARK_FROM_SPAWNER;
    j->corner_count = j->left = j->stalls = j->lane = j->field = 0;
    if (!(j->marks & TAC_MARK_IN_WALL)) j->post = (tac_xy){0};
}

static void finish(const tac_nav *nav, tac_traveller *t, bool arrived)
{
    stop(nav, &t->journey, TAC_JOURNEY_DONE);
    t->journey.goal = t->goal;
    t->journey.place = t->at;
    t->going = false;
    t->arrived = arrived;
}

static void ask_for_route(const tac_nav *nav, tac_journey *j)
{
    if (j->stage != TAC_JOURNEY_WAITING) j->due = nav->tick;
    j->stage = TAC_JOURNEY_WAITING;
}

/* A unit that is waiting for a route already keeps its turn. */
static void start_journey(tac_nav *nav, tac_traveller *t)
{
    tac_journey *j = &t->journey;
    ask_for_route(nav, j);
    int32_t in_wall =
        j->marks & TAC_MARK_IN_WALL ? j->marks & (TAC_MARK_IN_WALL | TAC_MARK_FROM_SPAWNER) : 0;
    *j = (tac_journey){TAC_JOURNEY_WAITING,
                       TAC_MARK_STARTED | in_wall,
                       t->goal,
                       t->goal,
                       j->velocity,
                       j->due,
                       .post = in_wall ? j->post : (tac_xy){0}};
    t->arrived = false;
    TAC_APPEND(nav->orders, (tac_sort_item){.item = (int32_t)(t - nav->travellers)});
}

/* Returns false if the goal has moved so far that the unit needs a new route. A goal that has moved
 * little, compared with its distance, leaves the route as it is. If the unit can walk straight to
 * its place, the place moves with the goal. */
static bool follow_goal(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    tac_vector drift = tac_vector_between(j->goal, t->goal);
    int64_t moved = tac_vector_length(drift);
    int64_t distance = tac_xy_distance(t->at, j->goal);
    if (4 * moved > distance && moved > (int64_t)clearance->cell_size + t->radius + t->speed)
        return false;
    if (j->corner_count || j->stage == TAC_JOURNEY_WAITING || 16 * moved < distance) return true;
    tac_xy place = j->marks & TAC_MARK_IN_FORMATION ? tac_xy_moved(j->place, drift) : t->goal;
    if (j->marks & TAC_MARK_UNREACHABLE || !tac_clearance_can_walk(clearance, t->at, place))
        return !is_check_tick(nav, t);
    j->goal = t->goal;
    j->place = place;
    j->left = 0;
    return true;
}

/* Compares the unit's `going` and goal with its journey, and starts, keeps or ends the journey. */
static void take_order(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    if (!t->active || !t->going) {
        if (j->stage != TAC_JOURNEY_IDLE) stop(nav, j, TAC_JOURNEY_IDLE);
        return;
    }
    if ((t->range > 0) & tac_xy_is_within(t->at, t->goal, tac_max(t->range, 0))) {
        finish(nav, t, true);
        return;
    }
    bool same = tac_xy_equal(t->goal, j->goal);
    /* If the map has changed, a way to the goal may have opened, or the last way may have
     * closed. */
    bool is_still_valid =
        nav->routing->changed != nav->tick || j->stage == TAC_JOURNEY_WAITING ||
        tac_clearance_reaches(clearance, t->at, j->goal) == !(j->marks & TAC_MARK_UNREACHABLE);
    if (is_still_valid && tac_journey_is_active(j) && (same || follow_goal(nav, t, clearance)))
        return;
    if (is_still_valid && j->stage == TAC_JOURNEY_DONE && same && tac_xy_equal(t->at, j->place) &&
        (t->arrived ? t->range <= 0 : j->marks & TAC_MARK_UNREACHABLE))
        t->going = false;
    else
        start_journey(nav, t);
}

static int32_t waypoint_count(const tac_journey *j)
{
    return j->corner_count + !(j->marks & TAC_MARK_MORE_CORNERS);
}

static void pass_corner(tac_journey *j)
{
    memmove(j->corners, j->corners + 1, (size_t)--j->corner_count * sizeof *j->corners);
    j->left = 0;
}

/* A unit that is pushed to and fro, or keeps getting new routes, can seem to make progress. So now
 * and then this checks whether it has really left its post. */
static void check_stuck(const tac_nav *nav, tac_traveller *t)
{
    tac_journey *j = &t->journey;
    if (!(j->marks & TAC_MARK_STUCK) && ((uint32_t)nav->tick + (uint32_t)t->id) % STUCK_CHECK_TICKS)
        return;
    bool stays = !tac_xy_is_zero(j->post) &&
                 tac_xy_distance(t->at, j->post) < tac_min(6 * t->radius, 30 * t->speed);
    if (stays && j->marks & TAC_MARK_TRAFFIC && !nav->is_1_0) j->marks |= TAC_MARK_PASSES_THROUGH;
    if (stays && (j->marks & TAC_MARK_STUCK ||
                  (j->marks & (TAC_MARK_DEFLECTED | TAC_MARK_QUEUED)) == TAC_MARK_DEFLECTED)) {
        j->marks |= TAC_MARK_STUCK;
        j->stalls += j->stalls < TAC_QUEUE_STALLS || !(j->marks & TAC_MARK_QUEUED);
        return;
    }
    j->marks &= ~TAC_MARK_STUCK;
    j->post = j->marks & TAC_MARK_DEFLECTED ? t->at : (tac_xy){0};
}

/* Counts a stall if the unit has come no nearer its waypoint. A unit that nothing has turned aside
 * is not measured, so that its state does not change. */
static void check_progress(tac_traveller *t, tac_xy waypoint)
{
    tac_journey *j = &t->journey;
    int32_t left = tac_int_saturate(tac_xy_distance(t->at, waypoint) + 1);
    if (!j->left && j->marks & TAC_MARK_DEFLECTED) {
        j->left = left;
    } else if (!j->left || left < (int64_t)j->left - t->speed) {
        j->left = j->marks & TAC_MARK_DEFLECTED ? left : 0;
        j->stalls = 0;
        j->marks &= ~TAC_MARK_OBSTRUCTED;
    } else if (j->stalls < TAC_QUEUE_STALLS || !(j->marks & TAC_MARK_QUEUED)) {
        j->stalls++;
    }
}

/* Whether the route is still open. A push can block the first leg, and a change to the map can
 * block any. A unit that only brushes a corner slides round it. */
static bool route_is_clear(const tac_nav *nav, const tac_traveller *t,
                           const tac_clearance *clearance)
{
    const tac_journey *j = &t->journey;
    bool changed = (int64_t)nav->tick - nav->routing->changed < CHECK_TICKS;
    tac_clearance lenient = *clearance;
    if (!j->stalls) lenient.half = 0;
    if ((changed || j->marks & TAC_MARK_TOUCHED_WALL) &&
        !tac_clearance_can_walk(&lenient, t->at, tac_journey_waypoint(j, clearance, 0)))
        return false;
    for (int32_t i = 1; changed && i < waypoint_count(j); i++)
        if (!tac_clearance_can_walk(clearance, tac_journey_waypoint(j, clearance, i - 1),
                                    tac_journey_waypoint(j, clearance, i)))
            return false;
    return true;
}

/* Moves on to the next waypoint when it is time. In a crowd a unit may never get to the corner
 * itself, so it turns once it is near, or past. If all turned as soon as they could see the next
 * waypoint, they would all brush the same wall. */
static void round_corner(const tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    tac_xy corner = tac_journey_waypoint(j, clearance, 0);
    tac_vector off = tac_vector_between(t->at, corner);
    int64_t away = tac_magnitude(off.x) + tac_magnitude(off.y);
    if (!away) {
        pass_corner(j);
        return;
    }
    if (waypoint_count(j) == 1) {
        if (away < REFILL_CELLS * (int64_t)clearance->cell_size) ask_for_route(nav, j);
        return;
    }
    bool near =
        away <= (int64_t)t->speed + (j->marks & TAC_MARK_HALTED ? 0 : 4 * (int64_t)t->radius);
    bool checks = is_check_tick(nav, t) && j->marks & TAC_MARK_DEFLECTED;
    if (!near && !checks) return;
    tac_xy next = tac_journey_waypoint(j, clearance, 1);
    int64_t ahead = tac_vector_along(off, tac_vector_unit(tac_vector_between(corner, next)));
    if ((near || ahead <= 0 || j->stalls > 2) && tac_clearance_can_walk(clearance, t->at, next))
        pass_corner(j);
    else if (checks && ahead < -t->radius)
        ask_for_route(nav, j); /* turning back would go against the crowd */
}

/* Whether there is no room beside the unit for another to pass. */
static bool is_in_narrow_passage(const tac_traveller *t, const tac_clearance *clearance,
                                 tac_xy waypoint)
{
    tac_vector right = tac_vector_right(tac_vector_unit(tac_vector_between(t->at, waypoint)));
    tac_vector aside = tac_vector_scale(right, 2 * (int64_t)t->radius, TAC_ONE);
    return !tac_clearance_fits(clearance, tac_xy_moved(t->at, aside)) &&
           !tac_clearance_fits(clearance, tac_xy_moved(t->at, (tac_vector){-aside.x, -aside.y}));
}

/* Decides whether a stalled unit passes through others, and whether it asks for a detour. It goes
 * on passing through until it is clear, or two lines that meet in a passage would stall afresh at
 * each pair. */
static void check_traffic(const tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    if (!(j->marks & TAC_MARK_TRAFFIC)) {
        if (!j->stalls) j->marks &= ~TAC_MARK_PASSES_THROUGH;
    } else if (j->stalls >= PASS_THROUGH_STALLS ||
               (j->stalls &&
                is_in_narrow_passage(t, clearance, tac_journey_waypoint(j, clearance, 0)))) {
        j->marks |= TAC_MARK_PASSES_THROUGH;
    }
    if (j->stalls > TAC_QUEUE_STALLS && (t->range <= 0 || j->corner_count))
        j->marks |= TAC_MARK_PASSES_THROUGH;
    bool is_held_up =
        j->stalls && j->marks & (TAC_MARK_QUEUED | TAC_MARK_TRAFFIC | TAC_MARK_OBSTRUCTED);
    if (is_held_up && ((uint32_t)nav->tick + (uint32_t)t->id) % DETOUR_TICKS == 0 &&
        clearance->grid &&
        (j->corner_count ||
         tac_xy_distance(t->at, j->place) > t->range + 2 * (int64_t)clearance->cell_size))
        j->marks |= TAC_MARK_WANTS_DETOUR;
}

/* Advances a unit along its route, makes its periodic checks, and queues any request for a
 * route. */
static void follow_route(tac_nav *nav, tac_traveller *t, const tac_clearance *clearance)
{
    tac_journey *j = &t->journey;
    bool checks = is_check_tick(nav, t);
    bool was_walking = j->stage == TAC_JOURNEY_WALKING;
    if (checks && was_walking && !(j->marks & TAC_MARK_IN_WALL)) check_stuck(nav, t);
    if (j->corner_count) round_corner(nav, t, clearance);
    if (!waypoint_count(j)) ask_for_route(nav, j);
    /* A halted unit may ask for a route at every check, and must still count its stalls. */
    if (checks && (j->stage == TAC_JOURNEY_WALKING ||
                   (was_walking && j->marks & TAC_MARK_HALTED && !nav->is_1_0))) {
        if (!(j->marks & TAC_MARK_STUCK)) check_progress(t, tac_journey_waypoint(j, clearance, 0));
        if (!route_is_clear(nav, t, clearance)) ask_for_route(nav, j);
        if (!nav->is_1_0 && (j->stalls || j->marks & TAC_MARK_PASSES_THROUGH))
            check_traffic(nav, t, clearance);
    }
    if (checks)
        j->marks &= ~(TAC_MARK_DEFLECTED | TAC_MARK_TRAFFIC | TAC_MARK_TOUCHED_WALL |
                      TAC_MARK_QUEUED | TAC_MARK_HALTED);
    if (j->stage == TAC_JOURNEY_WALKING && j->marks & TAC_MARK_IN_FORMATION)
        TAC_APPEND(nav->marchers, (tac_marcher){(int32_t)(t - nav->travellers),
                                                (uint16_t)tac_goal_bin(j->goal), !j->corner_count});
    bool wants_detour = j->marks & TAC_MARK_WANTS_DETOUR && tac_nav_seeks_detours(nav);
    if ((j->stage == TAC_JOURNEY_WAITING || wants_detour) && tac_clearance_fits(clearance, t->at))
        TAC_APPEND(nav->requests,
                   (tac_sort_item){j->stage == TAC_JOURNEY_WAITING ? j->due : INT32_MAX, t->id,
                                   (int32_t)(t - nav->travellers)});
}

void tac_journey_end(const tac_nav *nav, tac_traveller *t, bool is_there)
{
    /* The unit's last step is yet to be taken. Release 1.0 measured the range from before that
     * step. */
    tac_xy end = is_there && !nav->is_1_0 ? tac_xy_moved(t->at, tac_vector_of(t->velocity)) : t->at;
    /* If its place is in range, then only the crowd has stopped the unit, and it may try again. */
    if (t->range > 0 && tac_xy_distance(t->journey.place, t->goal) <= t->range &&
        tac_xy_distance(end, t->goal) > t->range)
        t->journey.marks &= ~TAC_MARK_UNREACHABLE;
    if (is_there && !tac_xy_equal(t->goal, t->journey.goal))
        stop(nav, &t->journey, TAC_JOURNEY_IDLE); /* the goal has moved, so it will start again */
    else
        finish(nav, t,
               tac_xy_distance(end, t->goal) <= t->range ||
                   (is_there && t->range <= 0 && !(t->journey.marks & TAC_MARK_UNREACHABLE)));
}

/* A standing unit keeps its origin in its post. For a walking unit, its place serves, since it can
 * reach that. */
tac_origin tac_journey_origin(const tac_journey *j)
{
    bool has_place = j->stage == TAC_JOURNEY_WALKING && !(j->marks & TAC_MARK_IN_WALL);
    return (tac_origin){has_place ? j->place : j->post,
                        j->marks & TAC_MARK_FROM_SPAWNER || !(j->marks & TAC_MARK_STARTED)};
}

/* Records which side of the walls a unit belongs on. It can come to be inside a wall on its first
 * tick, when the map changes, or when the game moves it. A unit that stands in the clear keeps a
 * landmark of its region of the terrain, so that it still knows its side if terrain is laid over
 * it. */
static void note_origin(tac_nav *nav, tac_traveller *t)
{
    tac_journey *j = &t->journey;
    tac_clearance clearance = tac_nav_clearance(nav, t);
    if (!tac_clearance_fits(&clearance, t->at)) {
        tac_origin origin = tac_journey_origin(j);
        j->post = origin.at;
        j->marks = (j->marks & ~TAC_MARK_HALTED) | TAC_MARK_IN_WALL |
                   (origin.is_spawner ? TAC_MARK_FROM_SPAWNER : 0);
        return;
    }
    j->marks &= ~(TAC_MARK_IN_WALL | TAC_MARK_FROM_SPAWNER);
    if (tac_journey_is_active(j)) return;
    tac_clearance terrain = tac_map_cache_terrain(&nav->map_cache);
    int32_t region = tac_nav_grid_region(terrain.grid, tac_clearance_cell(&terrain, t->at));
    if (region >= 0)
        j->post = tac_clearance_centre(&terrain, tac_nav_grid_landmark(terrain.grid, region));
}

static bool must_note_origin(const tac_nav *nav, const tac_traveller *t)
{
    const tac_journey *j = &t->journey;
    return (j->marks & (TAC_MARK_STARTED | TAC_MARK_IN_WALL)) != TAC_MARK_STARTED ||
           nav->routing->changed == nav->tick ||
           (!tac_journey_is_active(j) && (tac_xy_is_zero(j->post) || is_check_tick(nav, t)));
}

/* Clamps a traveller's fields and starts its tick. A game can write any field, so none is trusted
 * to be in range. */
static void prepare_traveller(tac_nav *nav, tac_traveller *t)
{
    tac_journey *j = &t->journey;
    t->speed = (tac_fixed)tac_clamp((int64_t)t->speed * t->pace / TAC_ONE, 0, TAC_MAX_BODY_LENGTH);
    t->radius = (tac_fixed)tac_clamp(t->radius, 0, TAC_MAX_BODY_LENGTH);
    t->owner = (int32_t)tac_clamp(t->owner, 0, TAC_NAV_OWNERS - 1);
    j->stalls = (int32_t)tac_clamp(j->stalls, 0, MOST_STALLS);
    j->corner_count =
        (int32_t)tac_clamp(j->corner_count, 0, nav->map_cache.cell_size ? TAC_ROUTE_CORNERS : 0);
    if (!nav->is_1_0 && nav->map_cache.cell_size && must_note_origin(nav, t)) note_origin(nav, t);
    if (!(j->marks & TAC_MARK_STARTED) && t->active) {
        j->marks |= TAC_MARK_STARTED;
        tac_journey_unsettle(nav, j);
    }
    /* Take back the velocity that steering gave, unless the game has put another in its place. */
    if (tac_xy_equal(t->velocity, j->velocity)) t->velocity = (tac_xy){0};
}

void tac_nav_travel(tac_nav *nav, tac_traveller *travellers, int32_t count, tac_routing *routing,
                    int32_t tick)
{
    TAC_ASSERT(count >= 0 && (travellers || !count));
    nav->travellers = travellers;
    nav->count = count;
    nav->routing = routing;
    nav->tick = tick;
    nav->orders.count = nav->requests.count = nav->marchers.count = 0;
    const int32_t digest = nav->map_cache.digest ^ nav->team_maps.digest;
    if (routing->digest != digest) routing->changed = tick;
    routing->digest = digest;
    if (!count) return;
    TAC_RESERVE(nav->orders, count);
    TAC_RESERVE(nav->requests, count);
    TAC_RESERVE(nav->marchers, 2 * count);
    tac_crowd_clear(&nav->crowd, count);

    int32_t standing_counts[TAC_GOAL_BINS] = {0}; /* by the bin of their last goal */
    for (tac_traveller *t = travellers; t < travellers + count; t++) {
        prepare_traveller(nav, t);
        if (tac_traveller_has_body(t)) tac_crowd_add(&nav->crowd, t->at, t->radius, t->speed);
        tac_clearance clearance = tac_nav_clearance(nav, t);
        take_order(nav, t, &clearance);
        if (t->journey.marks & TAC_MARK_STUCK && t->journey.stalls >= GIVE_UP_STALLS)
            tac_journey_end(nav, t, false);
        if (tac_journey_is_active(&t->journey)) {
            follow_route(nav, t, &clearance);
        } else {
            t->journey.velocity = (tac_xy){0};
            standing_counts[tac_goal_bin(t->journey.goal)]++;
        }
    }
    tac_formation_assign(nav);
    tac_route_serve(nav);
    tac_formation_trade(nav);
    tac_ranks_keep(nav);
    tac_steering_run(nav, standing_counts);
    nav->ranked_count = 0;
}
