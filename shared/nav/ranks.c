/* Keeping the units that have Formation together on the march. Those of one owner that are near one
 * another and have one goal are a group. They walk at the speed of their slowest, except that a
 * unit hurries if it is behind its row, and hangs back if it is ahead of it. */
#include "nav/nav.h"

enum {
    REGROUP_TICKS = 8,
    /* These two are in spacings, where a spacing is the distance between two rows. */
    GAP_SPACINGS = 12,  /* a gap that is longer than this parts two groups */
    STRAY_SPACINGS = 8, /* a unit this far outside its group's usual bounds goes alone */
};

/* Some ranked travellers that march together. Each member's `item` is an index of `nav->ranked`. */
typedef struct column {
    tac_nav *nav;
    tac_sort_item *members;
    int32_t count;
    tac_xy centre;
    tac_vector heading;
    int64_t spacing;
    tac_fixed slowest;
    int32_t first_rank;
    bool has_ranks; /* more than one */
} column;

int64_t tac_ranks_find(const tac_nav *nav, const tac_traveller *t)
{
    const int32_t item = (int32_t)(t - nav->travellers);
    for (int32_t low = 0, high = nav->ranked_count; low < high;) {
        const int32_t middle = low + (high - low) / 2;
        if (nav->ranked[middle].item == item) return nav->ranked[middle].rank;
        if (nav->ranked[middle].item < item)
            low = middle + 1;
        else
            high = middle;
    }
    return TAC_NO_RANK;
}

/* A formation is about twice as wide as it is deep. */
int32_t tac_ranks_rows(int32_t in_rank, int32_t in_all)
{
    TAC_ASSERT(in_rank > 0 && in_rank <= in_all);
    const int32_t files = (int32_t)tac_square_root(2 * (uint64_t)in_all) + 1;
    return (in_rank + files - 1) / files;
}

static tac_traveller *traveller_of(const tac_nav *nav, tac_sort_item member)
{
    return &nav->travellers[nav->ranked[member.item].item];
}

static int64_t spacing_of(const tac_traveller *t) { return t->radius * INT64_C(11) / 4; }

static void measure(column *c)
{
    tac_vector places = {0};
    tac_vector headings = {0};
    int64_t spacings = 0;
    c->slowest = INT32_MAX;
    for (int32_t i = 0; i < c->count; i++) {
        const tac_traveller *t = traveller_of(c->nav, c->members[i]);
        const tac_clearance clearance = tac_nav_clearance(c->nav, t);
        const tac_vector heading = tac_vector_unit(
            tac_vector_between(t->at, tac_journey_waypoint(&t->journey, &clearance, 0)));
        places = (tac_vector){places.x + t->at.x, places.y + t->at.y};
        headings = (tac_vector){headings.x + heading.x, headings.y + heading.y};
        spacings += spacing_of(t);
        c->slowest = tac_min(c->slowest, t->speed);
    }
    c->centre = tac_xy_of(tac_vector_scale(places, 1, c->count));
    c->heading = tac_vector_unit(tac_vector_scale(headings, 1, c->count));
    c->spacing = spacings / c->count;
}

/* Units that come to a goal from different sides are equally far from it, but are not together. */
static void leave_out_strays(column *c)
{
    const int64_t reach = c->spacing * (STRAY_SPACINGS + 2 * tac_square_root((uint64_t)c->count));
    const int32_t count = c->count;
    c->count = 0;
    for (int32_t i = 0; i < count; i++)
        if (tac_xy_distance(traveller_of(c->nav, c->members[i])->at, c->centre) <= reach)
            c->members[c->count++] = c->members[i];
    if (c->count > 1 && c->count < count) measure(c);
}

/* In a narrow place units keep their order, or one that hung back would hold up all the rest. */
static bool has_room_to_pass(const column *c, const tac_traveller *t)
{
    const tac_clearance clearance = tac_nav_clearance(c->nav, t);
    const int64_t room = 2 * c->spacing;
    return tac_clearance_fits_box(&clearance, tac_xy_moved(t->at, (tac_vector){-room, -room}),
                                  tac_xy_moved(t->at, (tac_vector){room, room}));
}

/* `row_ahead` is how far ahead of the column's centre the member's row is. */
static void pace_member(const column *c, tac_sort_item member, int64_t row_ahead)
{
    tac_traveller *t = traveller_of(c->nav, member);
    tac_ranked *ranked = &c->nav->ranked[member.item];
    const int64_t lead = -member.key - row_ahead;
    const bool is_far_out = tac_magnitude(lead) > 2 * c->spacing;
    ranked->group_speed = c->slowest;
    if (2 * tac_magnitude(lead) <= c->spacing) return;
    if (lead < 0) ranked->group_speed = tac_min(t->speed, c->slowest * (is_far_out ? 8 : 5) / 4);
    if (!has_room_to_pass(c, t)) return;
    /* The first rank hangs back less, since the whole column moves at its speed. */
    const bool leads = ranked->rank == c->first_rank;
    if (lead > 0) ranked->group_speed -= c->slowest / (is_far_out && !leads ? 2 : 5);
    if (c->has_ranks) t->journey.marks |= TAC_MARK_OUT_OF_RANK;
}

static int32_t rank_end(const column *c, int32_t first)
{
    const tac_ranked *ranked = c->nav->ranked;
    int32_t end = first;
    while (end < c->count &&
           ranked[c->members[end].item].rank == ranked[c->members[first].item].rank)
        end++;
    return end;
}

/* Sorts the members from the front to the back: by rank, and in a rank by where they are. Each key
 * is then how far the member is behind the centre. */
static void sort_column(column *c)
{
    for (int32_t i = 0; i < c->count; i++)
        c->members[i].key = c->nav->ranked[c->members[i].item].rank;
    tac_nav_sort(c->nav, c->members, c->count);
    c->first_rank = (int32_t)c->members[0].key;
    c->has_ranks = c->members[c->count - 1].key != c->first_rank;
    for (int32_t i = 0; i < c->count; i++)
        c->members[i].key = tac_vector_along(
            tac_vector_between(traveller_of(c->nav, c->members[i])->at, c->centre), c->heading);
    for (int32_t first = 0, end = 0; first < c->count; first = end) {
        end = rank_end(c, first);
        tac_nav_sort(c->nav, c->members + first, end - first);
    }
}

/* Puts each member's row, counted from the front, in its `tie`, and returns the sum of them. */
static int64_t assign_rows(const column *c)
{
    int64_t sum = 0;
    for (int32_t first = 0, end = 0, rows_ahead = 0; first < c->count; first = end) {
        end = rank_end(c, first);
        const int32_t rows = tac_ranks_rows(end - first, c->count);
        for (int32_t i = first; i < end; i++)
            sum += c->members[i].tie =
                rows_ahead + (int32_t)((int64_t)(i - first) * rows / (end - first));
        rows_ahead += rows;
    }
    return sum;
}

static void pace_column(column c)
{
    if (c.count < 2) return;
    measure(&c);
    leave_out_strays(&c);
    if (c.count < 2) return;
    sort_column(&c);
    const int64_t front = assign_rows(&c) * 16 / c.count * c.spacing / 16;
    for (int32_t i = 0; i < c.count; i++)
        pace_member(&c, c.members[i], front - c.members[i].tie * c.spacing);
}

/* Parts the units that have one goal wherever there is a long gap in their distances from it. */
static void pace_columns(tac_nav *nav, tac_sort_item *members, int32_t count)
{
    for (int32_t i = 0; i < count; i++) {
        const tac_traveller *t = traveller_of(nav, members[i]);
        members[i].key = tac_xy_distance(t->at, t->goal);
    }
    tac_nav_sort(nav, members, count);
    for (int32_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && members[end].key - members[end - 1].key <=
                                  GAP_SPACINGS * spacing_of(traveller_of(nav, members[end])))
            end++;
        pace_column((column){nav, members + first, end - first});
    }
}

/* A unit that has a range is chasing something, or going to work at it. */
static bool is_marching(const tac_traveller *t)
{
    return tac_journey_is_active(&t->journey) && t->range <= 0 && t->speed > 0;
}

/* It sorts in `nav->orders`, which this tick has finished with. */
static void regroup(tac_nav *nav)
{
    nav->orders.count = 0;
    for (int32_t i = 0; i < nav->ranked_count; i++) {
        tac_traveller *t = &nav->travellers[nav->ranked[i].item];
        nav->ranked[i].group_speed = 0;
        t->journey.marks &= ~TAC_MARK_OUT_OF_RANK;
        if (is_marching(t)) TAC_APPEND(nav->orders, tac_sort_item_by_goal(t, i));
    }
    tac_sort_item *marchers = nav->orders.items;
    tac_nav_sort(nav, marchers, nav->orders.count);
    for (int32_t first = 0, end = 0; first < nav->orders.count; first = end) {
        end = tac_sort_run_end(marchers, nav->orders.count, first);
        if (end - first > 1) pace_columns(nav, marchers + first, end - first);
    }
}

void tac_ranks_keep(tac_nav *nav)
{
    if (nav->ranked_count && nav->tick % REGROUP_TICKS == 0) regroup(nav);
    for (int32_t i = 0; i < nav->ranked_count; i++) {
        tac_ranked *ranked = &nav->ranked[i];
        if (ranked->group_speed <= 0) continue;
        tac_traveller *t = &nav->travellers[ranked->item];
        if (is_marching(t))
            t->speed = tac_min(t->speed, ranked->group_speed);
        else
            ranked->group_speed = 0;
    }
}
