/* The vector form of the steps in crowd.c, eight bodies or contacts at a time. The search for
 * neighbours is in neighbours_wide.c. */
#include <string.h>

#include "nav/body_wide.h"

/* Multiplies one coordinate of a unit vector by `amount`, rounding toward zero. */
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

/* As turn_aside in crowd.c. The result is meaningless in lanes that have no threat. */
TAC_INLINE wide_xy turned_aside(const tac_body *bodies, wide_xy velocity, wide_record threat,
                                wide_record limits)
{
    wide_record desired = RECORD_LOAD(bodies, desired, wide_in_turn);
    wide_record waypoint = RECORD_LOAD(bodies, waypoint, wide_in_turn);
    wide_record heading = RECORD_LOAD(bodies, heading, wide_in_turn);
    tac_wide radius = RECORD_LOAD(bodies, at, wide_in_turn).third;
    tac_wide stalls = byte_of(waypoint, offsetof(tac_body, stalls));
    tac_wide keeps_side = wide_unless(wide_is_zero(threat.fourth), wide_less(wide_of(1), stalls));
    tac_wide side_kept = wide_shift_right_signed(
        wide_shift_left(wide_xor(wide_shift_right(stalls, 4), waypoint.third), 31), 31);
    tac_wide bias = wide_select(flag_of(desired, offsetof(tac_body, keeps_right)),
                                wide_of(TAC_ONE * 3 / 4), wide_of(TAC_ONE / 4));
    tac_wide goes_left = wide_select(keeps_side, side_kept,
                                     wide_less(bias, xy_along(threat.xy, xy_right(heading.xy))));
    wide_xy tangent = xy_right(
        xy_select(goes_left, xy_between(threat.xy, (wide_xy){wide_of(0), wide_of(0)}), threat.xy));

    /* Clamping the gap to the room gives the same result as clamping the urgency. */
    tac_wide room = wide_add(wide_shift_left(wide_subtract(heading.fourth, radius), 1), wide_of(1));
    tac_wide gap = wide_min(wide_max(threat.third, wide_of(0)), room);
    tac_wide urgency = wide_subtract(wide_of(TAC_WHOLE), wide_divide(gap, room, TAC_WHOLE));
    tac_wide amount = shift_toward_zero(
        wide_multiply(xy_along(desired.xy, heading.xy), wide_multiply(urgency, wide_of(3))), 10);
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
            flag_of(RECORD_LOAD(bodies, desired, wide_in_turn), offsetof(tac_body, keeps_right));
        tac_wide overlapping = wide_less(wide_of(TAC_WHOLE / 32), answer.third);
        if (!wide_any(wide_or(wide_or(threatened, keeps_right), overlapping))) continue;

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
        answer.xy = xy_select(overlapping,
                              (wide_xy){shift_toward_zero(wide_multiply(v.x, kept), 8),
                                        shift_toward_zero(wide_multiply(v.y, kept), 8)},
                              v);
        RECORD_STORE(bodies, velocity, answer);
    }
}

/* It packs the lanes in a second loop, for the reason that neighbours_wide.c gives. */
static int32_t list_violated(tac_crowd *crowd)
{
    const int32_t total = crowd->contacts.count;
    TAC_RESERVE(crowd->contacts, total + TAC_LANES);
    const tac_contact *contacts = crowd->contacts.items;
    const tac_body *bodies = crowd->bodies;
    int32_t *violated = crowd->violated.items;
    memset(crowd->contacts.items + total, 0, TAC_LANES * sizeof *contacts);
    TAC_RESERVE(crowd->masks, crowd->contacts.capacity / TAC_LANES);
    int32_t *masks = crowd->masks.items;
    for (int32_t i = 0; i < total; i += TAC_LANES) {
        int32_t firsts[TAC_LANES];
        int32_t seconds[TAC_LANES];
        wide_record pair = RECORD_LOAD(contacts + i, a, wide_in_turn);
        for (int lane = 0; lane < TAC_LANES; lane++) {
            firsts[lane] = contacts[i + lane].a;
            seconds[lane] = contacts[i + lane].b;
        }
        wide_xy closing = xy_between(RECORD_LOAD(bodies, velocity, seconds).xy,
                                     RECORD_LOAD(bodies, velocity, firsts).xy);
        wide_xy allowed = RECORD_LOAD(contacts + i, slack, wide_in_turn).xy;
        masks[i / TAC_LANES] = (int32_t)wide_bits(wide_less(
            wide_add(allowed.x, allowed.y), xy_along(closing, (wide_xy){pair.third, pair.fourth})));
    }
    int32_t count = 0;
    for (int32_t i = 0; i < total; i += TAC_LANES) {
        unsigned bits = (unsigned)masks[i / TAC_LANES];
        wide_store(violated + count, wide_add(wide_of(i), wide_places_of_bits(bits)));
        count += __builtin_popcount(bits);
    }
    return count;
}

/* Whether a number is too large for the vector steps. With no coordinate below -2^30, an offset
 * that wraps round is still too long. */
static bool is_too_large(const tac_crowd *crowd)
{
    tac_wide speeds = wide_of(0);
    tac_wide radii = wide_of(0);
    tac_wide offsets = wide_of(0);
    tac_wide least = wide_of(0);
    for (int32_t i = 0; i < crowd->count; i += 2) {
        /* Take two bodies at once, one in each half of a vector. */
        const tac_body *pair = crowd->bodies + i;
        tac_wide disc = wide_load_halves(&pair[0].at.x, &pair[1].at.x);
        tac_wide waypoint = wide_load_halves(&pair[0].waypoint.x, &pair[1].waypoint.x);
        radii = wide_or(radii, disc);
        speeds =
            wide_or(speeds, wide_abs(wide_load_halves(&pair[0].desired.x, &pair[1].desired.x)));
        offsets = wide_or(offsets, wide_abs(wide_subtract(waypoint, disc)));
        least = wide_min(least, wide_min(disc, waypoint));
    }
    static const int32_t places[TAC_LANES] = {-1, -1, 0, 0, -1, -1, 0, 0};
    static const int32_t sizes[TAC_LANES] = {0, 0, -WIDE_RADIUS_LIMIT, -WIDE_SPEED_LIMIT,
                                             0, 0, -WIDE_RADIUS_LIMIT, -WIDE_SPEED_LIMIT};
    tac_wide excess = wide_or(
        wide_or(wide_and(speeds, wide_of(-WIDE_SPEED_LIMIT)), wide_shift_right(offsets, 29)),
        wide_less(least, wide_of(-(1 << 30))));
    excess = wide_or(wide_and(excess, wide_load(places)), wide_and(radii, wide_load(sizes)));
    return wide_bits(wide_is_zero(excess)) != 0xFF;
}

/* off * speed / distance, toward zero, where `off` is no longer than `distance`. The quotient is
 * under 2^20, so the estimate is at most one out; and the remainder that settles it fits in 32
 * bits, even though the products do not. */
TAC_INLINE tac_wide scaled(tac_wide off, tac_wide speed, tac_wide distance, tac_wide_real ratio)
{
    tac_wide size = wide_abs(off);
    tac_wide guess = real_truncate(real_multiply(real_from_wide(size), ratio));
    tac_wide rest = wide_subtract(wide_multiply(size, speed), wide_multiply(guess, distance));
    guess = wide_add(guess, wide_add(wide_less(rest, wide_of(0)), wide_less(rest, distance)));
    return wide_signed_as(wide_add(guess, wide_of(1)), off);
}

/* As tac_velocity_toward. */
TAC_INLINE wide_xy velocity_toward(wide_xy off, tac_wide distance, tac_wide speed, wide_xy last,
                                   tac_wide tolerance)
{
    tac_wide_real ratio = real_divide(real_from_wide(speed), real_from_wide(distance));
    wide_xy ideal = {scaled(off.x, speed, distance, ratio), scaled(off.y, speed, distance, ratio)};
    wide_xy error = xy_between(ideal, last);
    tac_wide strays = wide_less(tolerance, wide_add(wide_abs(error.x), wide_abs(error.y)));
    return xy_select(wide_less(speed, distance), xy_select(strays, ideal, last), off);
}

/* As tac_body_prepare. */
TAC_INLINE void prepare(tac_crowd *crowd, int32_t first)
{
    tac_body *bodies = crowd->bodies + first;
    const tac_wide zero = wide_of(0);
    wide_record disc = RECORD_LOAD(bodies, at, wide_in_turn);
    wide_record desired = RECORD_LOAD(bodies, desired, wide_in_turn);
    tac_wide tolerance = RECORD_LOAD(bodies, blocker, wide_in_turn).fourth;
    tac_wide mode = byte_of(desired, offsetof(tac_body, mode));
    wide_xy off =
        xy_between(disc.xy, xy_select(wide_equal(mode, wide_of(TAC_BODY_MOVING)),
                                      RECORD_LOAD(bodies, waypoint, wide_in_turn).xy, disc.xy));
    tac_wide away = wide_length(wide_abs(off.x), wide_abs(off.y));
    tac_wide reach = reach_of(disc.third, disc.fourth);
    desired.xy = xy_select(wide_less(tolerance, zero), desired.xy,
                           velocity_toward(off, away, disc.fourth, desired.xy, tolerance));
    RECORD_STORE(bodies, desired, desired);
    RECORD_STORE(bodies, heading, (wide_record){xy_unit(off, away), away, reach});
    RECORD_STORE(bodies, velocity, (wide_record){desired.xy, zero, zero});
    for (int i = 0; i < TAC_LANES; i++) {
        bodies[i].threat = (tac_threat){.gap = INT32_MAX};
        bodies[i].blocker = -1;
    }
    wide_store(crowd->x + first, disc.xy.x);
    wide_store(crowd->y + first, disc.xy.y);
    wide_store(crowd->reach + first, reach);
    wide_store(crowd->still + first,
               wide_or(flag_of(desired, offsetof(tac_body, halted)),
                       wide_and(wide_equal(mode, wide_of(TAC_BODY_FIRM)),
                                wide_is_zero(wide_or(desired.xy.x, desired.xy.y)))));
}

const tac_crowd_steps *tac_crowd_prepare_wide(tac_crowd *crowd)
{
    static const tac_crowd_steps steps = {tac_crowd_collide_all_wide, steer, list_violated};
    size_t spare = (size_t)(TAC_LANES - 1 - (crowd->count - 1) % TAC_LANES);
    memset(crowd->bodies + crowd->count, 0, spare * sizeof *crowd->bodies);
    if (is_too_large(crowd)) return NULL;
    for (int32_t first = 0; first < crowd->count; first += TAC_LANES) prepare(crowd, first);
    return &steps;
}
