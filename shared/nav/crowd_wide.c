/* The steps of crowd.c, eight bodies, candidates or contacts at a time. */
#include <string.h>

#include "nav/body_wide.h"

enum { BATCH_PAIRS = 512 };

/* Floats only narrow the choice: the range is stretched by far more than they can be out, and
 * drop_harmless makes the exact test. No position is below -2^30, so a difference that wraps round
 * is still far out of range. */
TAC_INLINE int32_t sift(const tac_crowd *crowd, int32_t number, int32_t first, int32_t end,
                        bool all_alike, int32_t count)
{
    const tac_wide own = wide_of(number);
    const tac_wide own_reach = wide_of(crowd->reach[number]);
    do {
        tac_wide_real x =
            real_from_wide(wide_subtract(wide_load(crowd->x + first), wide_of(crowd->x[number])));
        tac_wide_real y =
            real_from_wide(wide_subtract(wide_load(crowd->y + first), wide_of(crowd->y[number])));
        tac_wide reach = wide_load(crowd->reach + first);
        tac_wide_real range = real_from_wide(wide_add(reach, own_reach));
        tac_wide near = wide_less(real_bits(real_multiply_add(x, x, real_multiply(y, y))),
                                  wide_add(real_bits(real_multiply(range, range)), wide_of(64)));
        tac_wide others = wide_add(wide_of(first), wide_lane_numbers());
        if (!all_alike)
            near = wide_and(near, wide_less(wide_add(reach, wide_less(own, others)), own_reach));
        near = wide_unless(wide_and(wide_load(crowd->still + first), wide_of(crowd->still[number])),
                           wide_and(near, wide_less(others, wide_of(end))));
        unsigned bits = wide_bits(near);
        wide_store(crowd->firsts.items + count, own);
        wide_store(crowd->seconds.items + count,
                   wide_add(wide_of(first), wide_places_of_bits(bits)));
        count += __builtin_popcount(bits);
        first += TAC_LANES;
    } while (first < end);
    return count;
}

/* So that a last vector of pairs names only bodies that there are. */
static void pad_pairs(const tac_crowd *crowd, int32_t count)
{
    wide_store(crowd->firsts.items + count, wide_of(0));
    wide_store(crowd->seconds.items + count, wide_of(0));
}

/* Keeps the pairs that are in reach and do not keep clear, with their distances. A root that is
 * rounded down is under a whole number exactly when its square is under that number's. */
static int32_t drop_harmless(const tac_crowd *crowd, int32_t count)
{
    int32_t *firsts = crowd->firsts.items;
    int32_t *seconds = crowd->seconds.items;
    int32_t *distances = crowd->distances.items;
    const tac_body *bodies = crowd->bodies;
    int32_t kept = 0;
    pad_pairs(crowd, count);
    for (int32_t i = 0; i < count; i += TAC_LANES) {
        wide_record a = RECORD_LOAD(bodies, at, firsts + i);
        wide_record b = RECORD_LOAD(bodies, at, seconds + i);
        wide_xy apart = xy_between(a.xy, b.xy);
        tac_wide distance = wide_root_of_products(apart.x, apart.x, apart.y, apart.y);
        wide_xy drift = xy_between(RECORD_LOAD(bodies, wish, firsts + i).xy,
                                   RECORD_LOAD(bodies, wish, seconds + i).xy);
        tac_wide speeds = wide_add(a.fourth, b.fourth);
        tac_wide room = wide_add(wide_add(a.third, b.third),
                                 wide_shift_right(wide_multiply(speeds, wide_of(3)), 3));
        tac_wide range = wide_add(reach_of(a.third, a.fourth), reach_of(b.third, b.fourth));
        tac_wide diverge =
            wide_less(wide_shift_right(speeds, 2), wide_add(wide_abs(drift.x), wide_abs(drift.y)));
        unsigned bits =
            wide_bits(wide_and(wide_and(wide_less(distance, range), lanes_below(count - i)),
                               wide_or(wide_less(distance, room), diverge)));
        tac_wide lanes = wide_places_of_bits(bits);
        wide_store(firsts + kept, wide_pick(wide_load(firsts + i), lanes));
        wide_store(seconds + kept, wide_pick(wide_load(seconds + i), lanes));
        wide_store(distances + kept, wide_pick(distance, lanes));
        kept += __builtin_popcount(bits);
    }
    pad_pairs(crowd, kept);
    return kept;
}

/* Which pairs there are does not depend on any meeting, so many are listed before the first meets.
 */
static void meet_all(tac_crowd *crowd)
{
    TAC_RESERVE(crowd->firsts, BATCH_PAIRS + crowd->capacity);
    TAC_RESERVE(crowd->seconds, BATCH_PAIRS + crowd->capacity);
    TAC_RESERVE(crowd->distances, BATCH_PAIRS + crowd->capacity);
    const tac_crowd c = *crowd; /* a copy, so that no store can seem to change it */
    for (int32_t number = 0; number < c.count;) {
        int32_t count = 0;
        for (; c.farthest && number < c.count && count < BATCH_PAIRS; number++)
            count = tac_crowd_look_round(&c, number, true, sift, count);
        for (; !c.farthest && number < c.count && count < BATCH_PAIRS; number++)
            count = tac_crowd_look_round(&c, number, false, sift, count);
        tac_crowd_meet_wide(crowd, drop_harmless(crowd, count));
    }
}

/* A part of a unit vector times `amount`, toward zero. */
TAC_INLINE tac_wide part_of(tac_wide unit, tac_wide amount)
{
    tac_wide size = wide_multiply_shifted(wide_abs(unit), wide_abs(amount), 16);
    return wide_signed_as(wide_signed_as(size, unit), amount);
}

/* As tac_body_push. `limits` is the record of `low` and `high`. */
TAC_INLINE wide_xy pushed(wide_xy velocity, wide_xy unit, tac_wide amount, wide_record limits)
{
    tac_wide x = wide_add(velocity.x, part_of(unit.x, amount));
    tac_wide y = wide_add(velocity.y, part_of(unit.y, amount));
    return (wide_xy){wide_max(wide_min(x, limits.third), limits.xy.x),
                     wide_max(wide_min(y, limits.fourth), limits.xy.y)};
}

/* As turn_aside. Lanes with no threat get a value of no use. */
TAC_INLINE wide_xy turned_aside(const tac_body *bodies, wide_xy velocity, wide_record threat,
                                wide_record limits)
{
    wide_record wish = RECORD_LOAD(bodies, wish, wide_in_turn);
    wide_record aim = RECORD_LOAD(bodies, aim, wide_in_turn);
    wide_record heading = RECORD_LOAD(bodies, heading, wide_in_turn);
    tac_wide radius = RECORD_LOAD(bodies, at, wide_in_turn).third;
    tac_wide stalls = byte_of(aim, offsetof(tac_body, stalls));
    tac_wide one_handed = wide_unless(wide_is_zero(threat.fourth), wide_less(wide_of(1), stalls));
    tac_wide hand = wide_shift_right_signed(
        wide_shift_left(wide_xor(wide_shift_right(stalls, 4), aim.third), 31), 31);
    tac_wide bias = wide_select(flag_of(wish, offsetof(tac_body, keeps_right)),
                                wide_of(TAC_ONE * 3 / 4), wide_of(TAC_ONE / 4));
    tac_wide goes_left =
        wide_select(one_handed, hand, wide_less(bias, xy_along(threat.xy, xy_right(heading.xy))));
    wide_xy tangent = xy_right(
        xy_select(goes_left, xy_between(threat.xy, (wide_xy){wide_of(0), wide_of(0)}), threat.xy));

    /* A gap below zero or above the room has the urgency that those have. */
    tac_wide room = wide_add(wide_shift_left(wide_subtract(heading.fourth, radius), 1), wide_of(1));
    tac_wide gap = wide_min(wide_max(threat.third, wide_of(0)), room);
    tac_wide urgency = wide_subtract(wide_of(TAC_WHOLE), wide_divide(gap, room, TAC_WHOLE));
    tac_wide amount = shift_toward_zero(
        wide_multiply(xy_along(wish.xy, heading.xy), wide_multiply(urgency, wide_of(3))), 10);
    velocity = pushed(velocity, heading.xy, wide_subtract(wide_of(0), amount), limits);
    return pushed(velocity, tangent, amount, limits);
}

static void steer(tac_crowd *crowd)
{
    for (tac_body *bodies = crowd->bodies; bodies < crowd->bodies + crowd->count;
         bodies += TAC_LANES) {
        wide_record answer = RECORD_LOAD(bodies, velocity, wide_in_turn);
        wide_record threat = RECORD_LOAD(bodies, threat, wide_in_turn);
        tac_wide threatened = wide_less(threat.third, wide_of(INT32_MAX));
        tac_wide keeps_right =
            flag_of(RECORD_LOAD(bodies, wish, wide_in_turn), offsetof(tac_body, keeps_right));
        tac_wide crushed = wide_less(wide_of(TAC_WHOLE / 32), answer.third);
        if (!wide_any(wide_or(wide_or(threatened, keeps_right), crushed))) continue;

        wide_record limits = RECORD_LOAD(bodies, low, wide_in_turn);
        wide_xy v = answer.xy;
        if (wide_any(threatened))
            v = xy_select(threatened, turned_aside(bodies, v, threat, limits), v);
        wide_xy right = xy_right(RECORD_LOAD(bodies, heading, wide_in_turn).xy);
        tac_wide speed = RECORD_LOAD(bodies, at, wide_in_turn).fourth;
        v = xy_select(keeps_right, pushed(v, right, wide_shift_right(speed, 1), limits), v);
        tac_wide kept =
            wide_max(wide_subtract(wide_of(TAC_WHOLE), wide_shift_left(answer.third, 3)),
                     wide_of(TAC_WHOLE / 8));
        answer.xy = xy_select(crushed,
                              (wide_xy){shift_toward_zero(wide_multiply(v.x, kept), 8),
                                        shift_toward_zero(wide_multiply(v.y, kept), 8)},
                              v);
        RECORD_STORE(bodies, velocity, answer);
    }
}

static int32_t list_broken(tac_crowd *crowd)
{
    const int32_t total = crowd->contacts.count;
    TAC_RESERVE(crowd->contacts, total + TAC_LANES);
    const tac_contact *contacts = crowd->contacts.items;
    const tac_body *bodies = crowd->bodies;
    int32_t *broken = crowd->broken.items;
    memset(crowd->contacts.items + total, 0, TAC_LANES * sizeof *contacts);
    int32_t count = 0;
    for (int32_t i = 0; i < total; i += TAC_LANES) {
        int32_t firsts[TAC_LANES];
        int32_t seconds[TAC_LANES];
        wide_record pair = RECORD_LOAD(contacts + i, a, wide_in_turn);
        wide_store(firsts, pair.xy.x);
        wide_store(seconds, pair.xy.y);
        wide_xy closing = xy_between(RECORD_LOAD(bodies, velocity, seconds).xy,
                                     RECORD_LOAD(bodies, velocity, firsts).xy);
        wide_xy allowed = RECORD_LOAD(contacts + i, slack, wide_in_turn).xy;
        unsigned bits = wide_bits(wide_less(wide_add(allowed.x, allowed.y),
                                            xy_along(closing, (wide_xy){pair.third, pair.fourth})));
        wide_store(broken + count, wide_add(wide_of(i), wide_places_of_bits(bits)));
        count += __builtin_popcount(bits);
    }
    return count;
}

/* As tac_body_prepare. Returns other than zero for those with a number that is too large. */
TAC_INLINE tac_wide prepare(tac_crowd *crowd, int32_t first)
{
    tac_body *bodies = crowd->bodies + first;
    const tac_wide zero = wide_of(0);
    wide_record disc = RECORD_LOAD(bodies, at, wide_in_turn);
    wide_record wish = RECORD_LOAD(bodies, wish, wide_in_turn);
    tac_wide manner = byte_of(wish, offsetof(tac_body, manner));
    wide_xy aim = xy_select(wide_equal(manner, wide_of(TAC_GOES)),
                            RECORD_LOAD(bodies, aim, wide_in_turn).xy, disc.xy);
    wide_xy off = xy_between(disc.xy, aim);
    tac_wide away = wide_length(wide_abs(off.x), wide_abs(off.y));
    tac_wide reach = reach_of(disc.third, disc.fourth);
    RECORD_STORE(bodies, heading, (wide_record){xy_unit(off, away), away, reach});
    RECORD_STORE(bodies, velocity, (wide_record){wish.xy, zero, zero});
    for (int i = 0; i < TAC_LANES; i++) {
        bodies[i].threat = (tac_threat){.gap = INT32_MAX};
        bodies[i].met = -1;
    }
    wide_store(crowd->x + first, disc.xy.x);
    wide_store(crowd->y + first, disc.xy.y);
    wide_store(crowd->reach + first, reach);
    wide_store(crowd->still + first,
               wide_or(flag_of(wish, offsetof(tac_body, halted)),
                       wide_and(wide_equal(manner, wide_of(TAC_FIRM)),
                                wide_is_zero(wide_or(wish.xy.x, wish.xy.y)))));

    /* With no coordinate below -2^30, an offset that wraps round is still too long. */
    tac_wide least = wide_min(wide_min(disc.xy.x, disc.xy.y), wide_min(aim.x, aim.y));
    tac_wide speeds = wide_or(disc.fourth, wide_or(wide_abs(wish.xy.x), wide_abs(wish.xy.y)));
    tac_wide excess = wide_or(wide_or(wide_and(speeds, wide_of(-WIDE_SPEED_LIMIT)),
                                      wide_and(disc.third, wide_of(-WIDE_RADIUS_LIMIT))),
                              wide_shift_right(wide_or(wide_abs(off.x), wide_abs(off.y)), 30));
    return wide_or(excess, wide_less(least, wide_of(-(1 << 30))));
}

const tac_crowd_steps *tac_crowd_prepare_wide(tac_crowd *crowd)
{
    static const tac_crowd_steps steps = {meet_all, steer, list_broken};
    size_t spare = (size_t)(TAC_LANES - 1 - (crowd->count - 1) % TAC_LANES);
    memset(crowd->bodies + crowd->count, 0, spare * sizeof *crowd->bodies);
    tac_wide too_large = wide_of(0);
    for (int32_t first = 0; first < crowd->count; first += TAC_LANES)
        too_large = wide_or(too_large, prepare(crowd, first));
    return wide_bits(wide_is_zero(too_large)) == 0xFF ? &steps : NULL;
}
