/* Letting units that are on their way to a formation swap places. */
#include "base/random.h"
#include "base/share.h"
#include "nav/nav.h"

static bool on_last_leg(const tac_traveller *t)
{
    return !t->journey.corner_count && !(t->journey.marks & TAC_MARK_MORE_CORNERS);
}

/* Whether two units should swap places. `t` is on the last leg of its route. If the other is too,
 * they swap when their paths would cross or one would overtake. Otherwise `t`, which will be there
 * first, takes the deeper place. */
static bool gains_by_trade(const tac_traveller *t, const tac_traveller *other)
{
    tac_vector places = tac_vector_between(t->journey.place, other->journey.place);
    if (!on_last_leg(other)) {
        tac_vector inward = tac_vector_between(t->at, t->journey.goal);
        tac_vector unit = tac_vector_unit(inward);
        return tac_vector_along(places, unit) > 2 * (int64_t)t->radius &&
               tac_vector_along(tac_vector_between(t->at, t->journey.place), unit) > 0 &&
               tac_vector_length(inward) > tac_xy_distance(t->journey.goal, other->journey.place);
    }
    tac_vector apart = tac_vector_between(t->at, other->at);
    return (apart.x / 256) * (places.x / 256) + (apart.y / 256) * (places.y / 256) <
           -(int64_t)(t->radius / 64) * (t->radius / 64);
}

static void try_trade(tac_nav *nav, tac_traveller *t, tac_traveller *other)
{
    if (t->owner != other->owner || t->radius != other->radius ||
        !tac_xy_equal(t->journey.goal, other->journey.goal) || !gains_by_trade(t, other) ||
        tac_ranks_find(nav, t) != tac_ranks_find(nav, other))
        return;
    tac_clearance clearance = tac_nav_clearance(nav, t);
    tac_xy place = t->journey.place;
    const tac_journey *j = &other->journey;
    tac_xy last_bend =
        j->corner_count ? tac_journey_waypoint(j, &clearance, j->corner_count - 1) : other->at;
    if (!tac_clearance_can_walk(&clearance, t->at, j->place) ||
        !(j->marks & TAC_MARK_MORE_CORNERS || tac_clearance_can_walk(&clearance, last_bend, place)))
        return;
    t->journey.place = j->place;
    other->journey.place = place;
    t->journey.left = 0;
    if (on_last_leg(other)) other->journey.left = 0;
}

/* Each unit on its last leg tries to swap with one unit that has the same goal, chosen at
 * random. */
void tac_formation_trade(tac_nav *nav)
{
    int32_t count = nav->marchers.count;
    bool any_trades = false;
    for (int32_t i = 0; i < count && !any_trades; i++)
        any_trades = nav->marchers.items[i].on_last_leg;
    if (count < 2 || !any_trades) return;
    tac_range bins[TAC_GOAL_BINS]; /* each bin's range of `sorted` */
    const tac_marcher *marchers = nav->marchers.items;
    tac_marcher *sorted = nav->marchers.items + count;
    /* Only the bins that hold marchers are touched, since they are usually few. */
    for (int32_t i = 0; i < count; i++) bins[marchers[i].bin] = (tac_range){-1, 0};
    for (int32_t i = 0; i < count; i++) bins[marchers[i].bin].end++;
    for (int32_t i = 0, taken = 0; i < count; i++) {
        tac_range *bin = &bins[marchers[i].bin];
        if (bin->first < 0) {
            int32_t size = bin->end;
            *bin = (tac_range){taken, taken};
            taken += size;
        }
        sorted[bin->end++] = marchers[i];
    }

    for (int32_t i = 0; i < count; i++) {
        if (!marchers[i].on_last_leg) continue;
        tac_traveller *t = &nav->travellers[marchers[i].item];
        tac_range bin = bins[marchers[i].bin];
        int32_t drawn =
            tac_random_between(tac_random_draw((uint32_t)nav->tick * UINT64_C(0x100000001), t->id),
                               bin.first, bin.end);
        try_trade(nav, t, &nav->travellers[sorted[drawn].item]);
    }
}
