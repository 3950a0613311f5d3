/* The collisions of collide.c, eight pairs at a time. Between bodies that are moving or firm, one
 * collision's effects depend on no other collision. So the effects are computed together, and then
 * applied in order. A pair is left to tac_crowd_collide if either body yields or passes through
 * others, or if both are at the same position. */
#include "nav/body_wide.h"

/* One body of each of eight pairs. A member that is true or false is a mask. */
typedef struct side {
    wide_xy at, desired, waypoint, heading;
    tac_wide radius, speed, team, item, group, stalls, away;
    tac_wide moving, yields, halted, keeps_right, chases, by_wall;
    tac_wide ahead;  /* how directly it heads toward the other */
    tac_wide behind; /* whether the other has the right of way */
} side;

typedef struct pair {
    wide_xy normal; /* from the first to the second */
    tac_wide distance, radii, gap, closing;
    tac_wide group_mates, deadlocked, opposed, friends;
} pair;

/* What the collision changes in one body of each pair. */
typedef struct effects {
    tac_threat threats[TAC_LANES];
    int32_t overlaps[TAC_LANES], flags[TAC_LANES], items[TAC_LANES];
} effects;

TAC_INLINE side load_side(const tac_body *bodies, const int32_t *numbers)
{
    wide_record disc = RECORD_LOAD(bodies, at, numbers);
    wide_record desired = RECORD_LOAD(bodies, desired, numbers);
    wide_record waypoint = RECORD_LOAD(bodies, waypoint, numbers);
    wide_record heading = RECORD_LOAD(bodies, heading, numbers);
    tac_wide mode = byte_of(desired, offsetof(tac_body, mode));
    return (side){
        .at = disc.xy,
        .desired = desired.xy,
        .waypoint = waypoint.xy,
        .heading = heading.xy,
        .radius = disc.third,
        .speed = disc.fourth,
        .team = desired.third,
        .item = waypoint.third,
        .group = wide_and(waypoint.fourth, wide_of(0xFFFF)),
        .stalls = byte_of(waypoint, offsetof(tac_body, stalls)),
        .away = heading.third,
        .moving = wide_equal(mode, wide_of(TAC_BODY_MOVING)),
        .yields = wide_equal(mode, wide_of(TAC_BODY_YIELDING)),
        .halted = flag_of(desired, offsetof(tac_body, halted)),
        .keeps_right = flag_of(desired, offsetof(tac_body, keeps_right)),
        .chases = flag_of(desired, offsetof(tac_body, chases)),
        .by_wall = flag_of(waypoint, offsetof(tac_body, by_wall)),
    };
}

TAC_INLINE tac_wide is_positive(tac_wide a) { return wide_less(wide_of(0), a); }
TAC_INLINE tac_wide negated(tac_wide a) { return wide_subtract(wide_of(0), a); }

/* Measures the pairs, and sets `ahead` and `behind` of both sides. */
TAC_INLINE pair measure(side *a, side *b, tac_wide distance)
{
    pair p = {xy_unit(xy_between(a->at, b->at), distance), distance};
    p.radii = wide_add(a->radius, b->radius);
    p.gap = wide_subtract(distance, p.radii);
    p.closing = xy_along(xy_between(b->desired, a->desired), p.normal);
    a->ahead = xy_along(a->heading, p.normal);
    b->ahead = negated(xy_along(b->heading, p.normal));

    wide_xy headings = {wide_add(a->heading.x, b->heading.x), wide_add(a->heading.y, b->heading.y)};
    tac_wide same_waypoint = wide_and(wide_equal(a->waypoint.x, b->waypoint.x),
                                      wide_equal(a->waypoint.y, b->waypoint.y));
    tac_wide lead =
        wide_select(same_waypoint, wide_subtract(a->away, b->away), xy_along(headings, p.normal));
    a->behind = wide_select(wide_is_zero(lead), wide_less(b->item, a->item), is_positive(lead));
    b->behind = wide_is_zero(a->behind);

    tac_wide facing = xy_along(a->heading, b->heading);
    tac_wide same_group = wide_equal(a->group, b->group);
    tac_wide stalled = wide_less(wide_of(TAC_SQUEEZE_STALLS - 1), wide_min(a->stalls, b->stalls));
    p.group_mates = wide_and(wide_and(a->moving, b->moving), same_group);
    p.deadlocked = wide_and(wide_and(stalled, wide_or(a->by_wall, b->by_wall)),
                            wide_less(facing, wide_of(TAC_ONE / 2)));
    p.opposed = wide_unless(same_group, wide_less(facing, wide_of(-TAC_ONE / 2)));
    p.friends = wide_equal(a->team, b->team);
    return p;
}

/* As react_to, follow and their part of collide_group_mates in collide.c. `normal` points from
 * `body` to `other`. */
TAC_INLINE void react_to(const pair *p, const side *body, const side *other, wide_xy normal,
                         effects *out)
{
    tac_wide trails = wide_unless(p->deadlocked, wide_and(p->group_mates, body->behind));
    tac_wide looks = wide_unless(wide_or(p->group_mates, body->halted),
                                 wide_and(body->moving, is_positive(body->ahead)));
    tac_wide follows = wide_or(wide_unless(body->halted, trails),
                               wide_and(looks, wide_select(other->moving, body->behind,
                                                           wide_and(body->chases, p->friends))));
    /* Dividing by TAC_WHOLE and then by the radii is dividing by their product. */
    tac_wide depth = wide_multiply_shifted(wide_max(body->ahead, wide_of(0)),
                                           wide_max(negated(p->gap), wide_of(0)), 8);
    wide_store(out->overlaps, wide_and(follows, wide_divide(depth, p->radii, 1)));
    tac_wide queues = wide_unless(wide_less(body->speed, wide_add(p->gap, p->gap)),
                                  wide_and(follows, wide_less(wide_of(TAC_ONE / 3), body->ahead)));

    tac_wide aside = wide_multiply_shifted(wide_abs(xy_along(xy_right(body->heading), p->normal)),
                                           p->distance, 16);
    tac_wide closes = wide_less(body->speed, wide_shift_left(p->closing, 2));
    tac_wide blocked = wide_and(wide_and(looks, closes), wide_less(aside, p->radii));
    tac_wide barred = wide_unless(wide_or(other->moving, wide_less(p->closing, p->gap)), blocked);
    tac_wide traffic =
        wide_or(wide_and(wide_and(trails, closes), other->keeps_right),
                wide_unless(wide_unless(p->friends, body->chases),
                            wide_and(blocked, wide_or(p->opposed, other->keeps_right))));
    wide_store(out->flags, wide_or(wide_or(wide_and(queues, wide_of(TAC_BODY_QUEUES)),
                                           wide_and(barred, wide_of(TAC_BODY_BLOCKED))),
                                   wide_and(traffic, wide_of(TAC_BODY_SEES_TRAFFIC))));
    wide_store(out->items, other->item);
    RECORD_STORE(out->threats, normal,
                 (wide_record){normal, wide_select(blocked, p->gap, wide_of(INT32_MAX)),
                               wide_unless(other->moving, wide_of(1))});
}

/* Returns the share of the correction for a group mate that is behind the other. */
TAC_INLINE tac_wide share_behind(const side *body, const side *other)
{
    tac_wide insists =
        wide_or(wide_or(wide_unless(body->halted, other->halted),
                        wide_less(other->away, wide_add(other->radius, other->radius))),
                wide_less(wide_of(TAC_QUEUE_STALLS), other->stalls));
    return wide_select(insists, wide_of(TAC_WHOLE), wide_of(TAC_WHOLE * 3 / 4));
}

/* As weight_of in collide.c. The float division is exact once truncated: the dividend is under
 * 2^17, so a quotient that is not whole is many steps of a float from a whole number. */
TAC_INLINE tac_wide weight_of(const side *body)
{
    tac_wide heads = wide_min(wide_max(body->ahead, wide_of(0)), wide_of(TAC_ONE));
    tac_wide_real weight =
        real_divide(real_from_wide(wide_add(heads, wide_of(TAC_ONE / 32))),
                    real_from_wide(wide_add(wide_shift_right(body->stalls, 1), wide_of(1))));
    return wide_and(body->moving, real_truncate(weight));
}

/* Fills in the contacts' second records, and returns a bit for each pair that is a contact. One
 * body of such a pair is moving, so its `settle_ticks` is above zero and need not be tested. */
TAC_INLINE unsigned make_contacts(const pair *p, const side *a, const side *b,
                                  tac_contact *contacts)
{
    tac_wide weight = weight_of(a);
    tac_wide total = wide_add(weight, weight_of(b));
    tac_wide share = wide_select(p->group_mates,
                                 wide_select(a->behind, share_behind(a, b),
                                             wide_subtract(wide_of(TAC_WHOLE), share_behind(b, a))),
                                 wide_divide(weight, total, TAC_WHOLE));
    tac_wide gap = p->gap;
    tac_wide squeeze =
        wide_and(p->opposed, wide_min(wide_min(a->stalls, b->stalls), wide_of(TAC_SQUEEZE_STALLS)));
    if (wide_any(is_positive(squeeze)))
        gap = wide_add(
            gap, wide_divide(wide_multiply(p->radii, squeeze), wide_of(TAC_SQUEEZE_STALLS), 1));

    tac_wide radii = wide_subtract(p->distance, gap);
    tac_wide parts = wide_less(wide_shift_left(gap, 4), negated(radii));
    tac_wide slack =
        wide_select(parts, shift_toward_zero(wide_add(gap, wide_shift_right(radii, 5)), 1),
                    wide_max(gap, wide_of(0)));
    tac_wide speeds = wide_add(a->speed, b->speed);
    RECORD_STORE(contacts, slack,
                 (wide_record){{slack, wide_shift_right(speeds, 8)}, share, wide_of(0)});
    tac_wide near = wide_less(gap, wide_shift_right(wide_add(speeds, wide_abs(p->closing)), 1));
    return wide_bits(
        wide_unless(wide_select(p->group_mates, p->deadlocked, wide_is_zero(total)), near));
}

/* Applies one lane's effects to its body, with no branches. */
TAC_INLINE void apply_effects(tac_body *body, const effects *from, int lane)
{
    body->overlap = tac_max(body->overlap, from->overlaps[lane]);
    body->flags |= from->flags[lane];
    body->blocker ^=
        (body->blocker ^ from->items[lane]) & -((from->flags[lane] & TAC_BODY_BLOCKED) != 0);
    const tac_threat *threats[2] = {&body->threat, &from->threats[lane]};
    tac_threat nearer = *threats[from->threats[lane].gap < body->threat.gap];
    body->threat = nearer;
}

void tac_crowd_collide_wide(tac_crowd *crowd, int32_t count)
{
    tac_body *bodies = crowd->bodies;
    for (int32_t at = 0; at < count; at += TAC_LANES) {
        const int32_t *firsts = crowd->firsts.items + at;
        const int32_t *seconds = crowd->seconds.items + at;
        side a = load_side(bodies, firsts);
        side b = load_side(bodies, seconds);
        pair p = measure(&a, &b, wide_load(crowd->distances.items + at));
        tac_wide passes_through =
            wide_less(wide_of(TAC_CHANGES_RANK - 1), wide_or(a.group, b.group));
        unsigned left_over = wide_bits(wide_or(wide_or(a.yields, b.yields),
                                               wide_or(passes_through, wide_is_zero(p.distance))));

        effects of_first;
        effects of_second;
        tac_contact contacts[TAC_LANES];
        react_to(&p, &a, &b, p.normal, &of_first);
        react_to(&p, &b, &a, (wide_xy){negated(p.normal.x), negated(p.normal.y)}, &of_second);
        RECORD_STORE(
            contacts, a,
            (wide_record){{wide_load(firsts), wide_load(seconds)}, p.normal.x, p.normal.y});
        unsigned touching = make_contacts(&p, &a, &b, contacts);

        TAC_RESERVE(crowd->contacts, crowd->contacts.count + TAC_LANES);
        tac_contact *next = crowd->contacts.items + crowd->contacts.count;
        for (int lane = 0, lanes = tac_min(count - at, TAC_LANES); lane < lanes; lane++) {
            tac_body *first = &bodies[firsts[lane]];
            if (!first->contacts_left) continue;
            if (left_over >> lane & 1) {
                crowd->contacts.count = (int32_t)(next - crowd->contacts.items);
                tac_crowd_collide(crowd, firsts[lane], seconds[lane]);
                next = crowd->contacts.items + crowd->contacts.count;
                continue;
            }
            apply_effects(first, &of_first, lane);
            apply_effects(&bodies[seconds[lane]], &of_second, lane);
            *next = contacts[lane];
            next += touching >> lane & 1;
            first->contacts_left -= (int32_t)(touching >> lane & 1);
        }
        crowd->contacts.count = (int32_t)(next - crowd->contacts.items);
    }
}
