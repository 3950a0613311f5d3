/* The meetings of encounter.c, eight pairs at a time. Between bodies that go or stand firm, what a
 * meeting finds depends on no other meeting. So the findings are worked out together, and then
 * noted in order. A pair with one that yields or slips, or on one spot, is left to tac_crowd_meet.
 */
#include "nav/body_wide.h"

/* One body of each pair. Whatever says "whether" is a mask. */
typedef struct side {
    wide_xy at, wish, aim, heading;
    tac_wide radius, speed, team, item, errand, stalls, away;
    tac_wide goes, yields, halted, keeps_right, chases, by_wall;
    tac_wide ahead;  /* how much it heads toward the other */
    tac_wide behind; /* whether the other has the right of way */
} side;

typedef struct encounter {
    wide_xy normal; /* from the first to the second */
    tac_wide distance, radii, gap, closing;
    tac_wide comrades, locked, opposed, friends;
} encounter;

/* What one body of each pair is to note. */
typedef struct notes {
    tac_threat threats[TAC_LANES];
    int32_t crushes[TAC_LANES], findings[TAC_LANES], items[TAC_LANES];
} notes;

TAC_INLINE side load_side(const tac_body *bodies, const int32_t *numbers)
{
    wide_record disc = RECORD_LOAD(bodies, at, numbers);
    wide_record wish = RECORD_LOAD(bodies, wish, numbers);
    wide_record aim = RECORD_LOAD(bodies, aim, numbers);
    wide_record heading = RECORD_LOAD(bodies, heading, numbers);
    tac_wide manner = byte_of(wish, offsetof(tac_body, manner));
    return (side){
        .at = disc.xy,
        .wish = wish.xy,
        .aim = aim.xy,
        .heading = heading.xy,
        .radius = disc.third,
        .speed = disc.fourth,
        .team = wish.third,
        .item = aim.third,
        .errand = wide_and(aim.fourth, wide_of(0xFFFF)),
        .stalls = byte_of(aim, offsetof(tac_body, stalls)),
        .away = heading.third,
        .goes = wide_equal(manner, wide_of(TAC_GOES)),
        .yields = wide_equal(manner, wide_of(TAC_YIELDS)),
        .halted = flag_of(wish, offsetof(tac_body, halted)),
        .keeps_right = flag_of(wish, offsetof(tac_body, keeps_right)),
        .chases = flag_of(wish, offsetof(tac_body, chases)),
        .by_wall = flag_of(aim, offsetof(tac_body, by_wall)),
    };
}

TAC_INLINE tac_wide is_positive(tac_wide a) { return wide_less(wide_of(0), a); }
TAC_INLINE tac_wide negated(tac_wide a) { return wide_subtract(wide_of(0), a); }

/* Also sets `ahead` and `behind` of both. */
TAC_INLINE encounter measure(side *a, side *b, tac_wide distance)
{
    encounter e = {xy_unit(xy_between(a->at, b->at), distance), distance};
    e.radii = wide_add(a->radius, b->radius);
    e.gap = wide_subtract(distance, e.radii);
    e.closing = xy_along(xy_between(b->wish, a->wish), e.normal);
    a->ahead = xy_along(a->heading, e.normal);
    b->ahead = negated(xy_along(b->heading, e.normal));

    wide_xy headings = {wide_add(a->heading.x, b->heading.x), wide_add(a->heading.y, b->heading.y)};
    tac_wide same_aim = wide_and(wide_equal(a->aim.x, b->aim.x), wide_equal(a->aim.y, b->aim.y));
    tac_wide lead =
        wide_select(same_aim, wide_subtract(a->away, b->away), xy_along(headings, e.normal));
    a->behind = wide_select(wide_is_zero(lead), wide_less(b->item, a->item), is_positive(lead));
    b->behind = wide_is_zero(a->behind);

    tac_wide facing = xy_along(a->heading, b->heading);
    tac_wide same_errand = wide_equal(a->errand, b->errand);
    tac_wide stalled = wide_less(wide_of(TAC_SQUEEZE_STALLS - 1), wide_min(a->stalls, b->stalls));
    e.comrades = wide_and(wide_and(a->goes, b->goes), same_errand);
    e.locked = wide_and(wide_and(stalled, wide_or(a->by_wall, b->by_wall)),
                        wide_less(facing, wide_of(TAC_ONE / 2)));
    e.opposed = wide_unless(same_errand, wide_less(facing, wide_of(-TAC_ONE / 2)));
    e.friends = wide_equal(a->team, b->team);
    return e;
}

/* As regard, follow and their part of meet_comrade. `normal` is from `body` to `other`. */
TAC_INLINE void regard(const encounter *e, const side *body, const side *other, wide_xy normal,
                       notes *out)
{
    tac_wide trails = wide_unless(e->locked, wide_and(e->comrades, body->behind));
    tac_wide looks = wide_unless(wide_or(e->comrades, body->halted),
                                 wide_and(body->goes, is_positive(body->ahead)));
    tac_wide follows = wide_or(wide_unless(body->halted, trails),
                               wide_and(looks, wide_select(other->goes, body->behind,
                                                           wide_and(body->chases, e->friends))));
    /* Dividing by TAC_WHOLE and then by the radii is dividing by their product. */
    tac_wide depth = wide_multiply_shifted(wide_max(body->ahead, wide_of(0)),
                                           wide_max(negated(e->gap), wide_of(0)), 8);
    wide_store(out->crushes, wide_and(follows, wide_divide(depth, e->radii, 1)));
    tac_wide queues = wide_unless(wide_less(body->speed, wide_add(e->gap, e->gap)),
                                  wide_and(follows, wide_less(wide_of(TAC_ONE / 3), body->ahead)));

    tac_wide aside = wide_multiply_shifted(wide_abs(xy_along(xy_right(body->heading), e->normal)),
                                           e->distance, 16);
    tac_wide closes = wide_less(body->speed, wide_shift_left(e->closing, 2));
    tac_wide blocked = wide_and(wide_and(looks, closes), wide_less(aside, e->radii));
    tac_wide barred = wide_unless(wide_or(other->goes, wide_less(e->closing, e->gap)), blocked);
    tac_wide traffic =
        wide_or(wide_and(wide_and(trails, closes), other->keeps_right),
                wide_unless(wide_unless(e->friends, body->chases),
                            wide_and(blocked, wide_or(e->opposed, other->keeps_right))));
    wide_store(out->findings, wide_or(wide_or(wide_and(queues, wide_of(TAC_QUEUES)),
                                              wide_and(barred, wide_of(TAC_BARRED))),
                                      wide_and(traffic, wide_of(TAC_SEES_TRAFFIC))));
    wide_store(out->items, other->item);
    RECORD_STORE(out->threats, normal,
                 (wide_record){normal, wide_select(blocked, e->gap, wide_of(INT32_MAX)),
                               wide_unless(other->goes, wide_of(1))});
}

/* The share of a comrade that is behind. */
TAC_INLINE tac_wide share_behind(const side *body, const side *other)
{
    tac_wide insists =
        wide_or(wide_or(wide_unless(body->halted, other->halted),
                        wide_less(other->away, wide_add(other->radius, other->radius))),
                wide_less(wide_of(TAC_QUEUE_STALLS), other->stalls));
    return wide_select(insists, wide_of(TAC_WHOLE), wide_of(TAC_WHOLE * 3 / 4));
}

/* The dividend is under 2^17, so a quotient that is not whole is many steps of a float from one. */
TAC_INLINE tac_wide weight_of(const side *body)
{
    tac_wide heads = wide_min(wide_max(body->ahead, wide_of(0)), wide_of(TAC_ONE));
    tac_wide_real weight =
        real_divide(real_from_wide(wide_add(heads, wide_of(TAC_ONE / 32))),
                    real_from_wide(wide_add(wide_shift_right(body->stalls, 1), wide_of(1))));
    return wide_and(body->goes, real_truncate(weight));
}

/* Fills in the contacts' second records, and returns a bit for each pair that is a contact. One of
 * such a pair goes, so there is always unrest to part them. */
TAC_INLINE unsigned make_contacts(const encounter *e, const side *a, const side *b,
                                  tac_contact *contacts)
{
    tac_wide weight = weight_of(a);
    tac_wide total = wide_add(weight, weight_of(b));
    tac_wide share = wide_select(e->comrades,
                                 wide_select(a->behind, share_behind(a, b),
                                             wide_subtract(wide_of(TAC_WHOLE), share_behind(b, a))),
                                 wide_divide(weight, total, TAC_WHOLE));
    tac_wide gap = e->gap;
    tac_wide squeeze =
        wide_and(e->opposed, wide_min(wide_min(a->stalls, b->stalls), wide_of(TAC_SQUEEZE_STALLS)));
    if (wide_any(is_positive(squeeze)))
        gap = wide_add(
            gap, wide_divide(wide_multiply(e->radii, squeeze), wide_of(TAC_SQUEEZE_STALLS), 1));

    tac_wide radii = wide_subtract(e->distance, gap);
    tac_wide parts = wide_less(wide_shift_left(gap, 4), negated(radii));
    tac_wide slack =
        wide_select(parts, shift_toward_zero(wide_add(gap, wide_shift_right(radii, 5)), 1),
                    wide_max(gap, wide_of(0)));
    tac_wide speeds = wide_add(a->speed, b->speed);
    RECORD_STORE(contacts, slack,
                 (wide_record){{slack, wide_shift_right(speeds, 8)}, share, wide_of(0)});
    tac_wide near = wide_less(gap, wide_shift_right(wide_add(speeds, wide_abs(e->closing)), 1));
    return wide_bits(wide_unless(wide_select(e->comrades, e->locked, wide_is_zero(total)), near));
}

/* With no branch to guess. */
TAC_INLINE void note(tac_body *body, const notes *from, int lane)
{
    body->crush = tac_max(body->crush, from->crushes[lane]);
    body->findings |= from->findings[lane];
    body->met ^= (body->met ^ from->items[lane]) & -((from->findings[lane] & TAC_BARRED) != 0);
    const tac_threat *threats[2] = {&body->threat, &from->threats[lane]};
    tac_threat nearer = *threats[from->threats[lane].gap < body->threat.gap];
    body->threat = nearer;
}

void tac_crowd_meet_wide(tac_crowd *crowd, int32_t count)
{
    tac_body *bodies = crowd->bodies;
    for (int32_t at = 0; at < count; at += TAC_LANES) {
        const int32_t *firsts = crowd->firsts.items + at;
        const int32_t *seconds = crowd->seconds.items + at;
        side a = load_side(bodies, firsts);
        side b = load_side(bodies, seconds);
        encounter e = measure(&a, &b, wide_load(crowd->distances.items + at));
        tac_wide slips = wide_less(wide_of(TAC_ERRAND_SLIPS - 1), wide_or(a.errand, b.errand));
        unsigned left_over = wide_bits(
            wide_or(wide_or(a.yields, b.yields), wide_or(slips, wide_is_zero(e.distance))));

        notes of_first;
        notes of_second;
        tac_contact contacts[TAC_LANES];
        regard(&e, &a, &b, e.normal, &of_first);
        regard(&e, &b, &a, (wide_xy){negated(e.normal.x), negated(e.normal.y)}, &of_second);
        RECORD_STORE(
            contacts, a,
            (wide_record){{wide_load(firsts), wide_load(seconds)}, e.normal.x, e.normal.y});
        unsigned touching = make_contacts(&e, &a, &b, contacts);

        TAC_RESERVE(crowd->contacts, crowd->contacts.count + TAC_LANES);
        tac_contact *next = crowd->contacts.items + crowd->contacts.count;
        for (int lane = 0, lanes = tac_min(count - at, TAC_LANES); lane < lanes; lane++) {
            tac_body *first = &bodies[firsts[lane]];
            if (!first->contacts_left) continue;
            if (left_over >> lane & 1) {
                crowd->contacts.count = (int32_t)(next - crowd->contacts.items);
                tac_crowd_meet(crowd, firsts[lane], seconds[lane]);
                next = crowd->contacts.items + crowd->contacts.count;
                continue;
            }
            note(first, &of_first, lane);
            note(&bodies[seconds[lane]], &of_second, lane);
            *next = contacts[lane];
            next += touching >> lane & 1;
            first->contacts_left -= (int32_t)(touching >> lane & 1);
        }
        crowd->contacts.count = (int32_t)(next - crowd->contacts.items);
    }
}
