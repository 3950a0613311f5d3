/* Finding the pairs of bodies that collide, with the vector unit. Spans of candidates are listed,
 * filtered roughly, and then tested exactly.
 *
 * A step that keeps some lanes first stores their masks, and packs the lanes in a second loop. If
 * it packed them at once, each store's address would wait for a long chain of arithmetic, and the
 * next loads would wait for that. */
#include "nav/body_wide.h"

enum {
    BATCH = 256,    /* spans that are listed before any is filtered */
    PLAIN_ROWS = 3, /* rows of bins that the fast path scans, from a body's own down */
};

TAC_INLINE int32_t add_span(const tac_crowd *crowd, int32_t number, int32_t first, int32_t end,
                            bool same_size, int32_t count)
{
    (void)same_size;
    crowd->spans.items[count] = (tac_body_span){number, first, end};
    return count + (first < end);
}

/* As tac_crowd_line. */
TAC_INLINE tac_wide line_of(const tac_crowd *crowd, tac_wide coordinate)
{
    return wide_add(wide_shift_right_signed(coordinate, crowd->bin_shift),
                    wide_of(1 << (32 - crowd->bin_shift)));
}

TAC_INLINE tac_wide look_up(const int32_t *values, tac_wide places)
{
    int32_t lanes[TAC_LANES];
    wide_store(lanes, places);
    for (int lane = 0; lane < TAC_LANES; lane++) lanes[lane] = values[lanes[lane]];
    return wide_load(lanes);
}

/* Finds the spans of eight bodies in a crowd of similar sizes. Returns a bit for each body for
 * which they are all that tac_crowd_scan_bins would list: its window is small, does not wrap round,
 * and holds no more candidates than the limit. */
TAC_INLINE unsigned find_plain_spans(const tac_crowd *crowd, int32_t number,
                                     int32_t firsts[PLAIN_ROWS][TAC_LANES],
                                     int32_t ends[PLAIN_ROWS][TAC_LANES])
{
    const tac_wide last_line = wide_of((1 << crowd->side_shift) - 1);
    tac_wide x = wide_load(crowd->x + number);
    tac_wide y = wide_load(crowd->y + number);
    tac_wide range = wide_add(wide_load(crowd->reach + number), wide_of(crowd->farthest));
    tac_wide left = line_of(crowd, wide_subtract(x, range));
    tac_wide right = line_of(crowd, wide_add(x, range));
    tac_wide top = line_of(crowd, wide_subtract(y, range));
    tac_wide bottom = line_of(crowd, wide_add(y, range));
    tac_wide own_row = line_of(crowd, y);
    tac_wide next = wide_add(wide_of(number + 1), wide_lane_numbers());

    tac_wide candidates = wide_of(0);
    for (int32_t i = 0; i < PLAIN_ROWS; i++) {
        tac_wide row = wide_add(own_row, wide_of(i));
        tac_wide bins = wide_shift_left(wide_and(row, last_line), crowd->side_shift);
        tac_wide first = next;
        if (i)
            first = wide_max(
                next, look_up(crowd->starts.items, wide_or(bins, wide_and(left, last_line))));
        tac_wide end = look_up(crowd->starts.items + 1, wide_or(bins, wide_and(right, last_line)));
        end = wide_max(first, wide_unless(wide_less(bottom, row), end));
        wide_store(firsts[i], first);
        wide_store(ends[i], end);
        candidates = wide_add(candidates, wide_subtract(end, first));
    }

    tac_wide wraps = wide_less(last_line, wide_or(wide_xor(left, right), wide_xor(top, own_row)));
    tac_wide overflows = wide_or(wide_less(right, left), wide_less(bottom, top));
    tac_wide area = wide_multiply(wide_subtract(right, left), wide_subtract(bottom, top));
    tac_wide large = wide_or(wide_less(wide_of(TAC_WINDOW_BINS - 1), area),
                             wide_less(wide_of(PLAIN_ROWS - 1), wide_subtract(bottom, own_row)));
    tac_wide crowded = wide_less(wide_of(TAC_MOST_CANDIDATES), candidates);
    return ~wide_bits(wide_or(wide_or(wraps, overflows), wide_or(large, crowded)));
}

/* Lists the spans of the bodies from `*next` on, until there are enough for a batch. Returns their
 * number. */
static int32_t list_spans(const tac_crowd *given, int32_t *next)
{
    const tac_crowd crowd = *given; /* a copy, which no store can alias */
    int32_t number = *next;
    int32_t count = 0;
    for (; !crowd.farthest && number < crowd.count && count < BATCH; number++)
        count = tac_crowd_scan_bins(&crowd, number, false, add_span, count);
    while (number < crowd.count && count < BATCH) {
        int32_t firsts[PLAIN_ROWS][TAC_LANES];
        int32_t ends[PLAIN_ROWS][TAC_LANES];
        unsigned plain = find_plain_spans(&crowd, number, firsts, ends);
        for (int lane = 0; lane < TAC_LANES && number < crowd.count; lane++, number++) {
            if (!(plain >> lane & 1)) {
                count = tac_crowd_scan_bins(&crowd, number, true, add_span, count);
                continue;
            }
            crowd.bodies[number].contacts_left = TAC_MOST_CONTACTS;
            for (int i = 0; i < PLAIN_ROWS; i++)
                count = add_span(&crowd, number, firsts[i][lane], ends[i][lane], true, count);
        }
    }
    *next = number;
    return count;
}

/* Floats only narrow the choice: the range is increased by far more than their error, and
 * drop_harmless makes the exact test. No position is below -2^30, so a difference that wraps round
 * is still far out of range. */
TAC_INLINE int32_t filter_candidates(const tac_crowd *given, int32_t span_count, bool same_size)
{
    const tac_crowd crowd = *given;
    tac_candidate_mask *out = crowd.filtered.items;
    for (int32_t i = 0; i < span_count; i++) {
        tac_body_span span = crowd.spans.items[i];
        const wide_xy at = {wide_of(crowd.x[span.number]), wide_of(crowd.y[span.number])};
        const tac_wide own_reach = wide_of(crowd.reach[span.number]);
        const tac_wide still = wide_of(crowd.still[span.number]);
        do {
            tac_wide_real x = real_from_wide(wide_subtract(wide_load(crowd.x + span.first), at.x));
            tac_wide_real y = real_from_wide(wide_subtract(wide_load(crowd.y + span.first), at.y));
            tac_wide reach = wide_load(crowd.reach + span.first);
            tac_wide_real range = real_from_wide(wide_add(reach, own_reach));
            tac_wide near =
                wide_less(real_bits(real_multiply_add(x, x, real_multiply(y, y))),
                          wide_add(real_bits(real_multiply(range, range)), wide_of(64)));
            if (!same_size) {
                tac_wide later = wide_less(wide_of(span.number - span.first), wide_lane_numbers());
                near = wide_and(near, wide_less(wide_add(reach, later), own_reach));
            }
            near = wide_unless(wide_and(wide_load(crowd.still + span.first), still),
                               wide_and(near, lanes_below(span.end - span.first)));
            *out++ = (tac_candidate_mask){span.number, span.first, wide_bits(near)};
            span.first += TAC_LANES;
        } while (span.first < span.end);
    }
    return (int32_t)(out - crowd.filtered.items);
}

/* Pads the lists, so that the last vector of pairs names only bodies that exist. */
static void pad_pairs(const tac_crowd *crowd, int32_t count)
{
    wide_store(crowd->firsts.items + count, wide_of(0));
    wide_store(crowd->seconds.items + count, wide_of(0));
}

static int32_t list_pairs(tac_crowd *crowd, int32_t filtered_count)
{
    TAC_RESERVE(crowd->firsts, tac_max(filtered_count + 1, 3 * BATCH) * TAC_LANES);
    TAC_RESERVE(crowd->seconds, crowd->firsts.capacity);
    TAC_RESERVE(crowd->distances, crowd->firsts.capacity);
    TAC_RESERVE(crowd->masks, crowd->firsts.capacity / TAC_LANES);
    const tac_candidate_mask *filtered = crowd->filtered.items;
    int32_t *firsts = crowd->firsts.items;
    int32_t *seconds = crowd->seconds.items;
    int32_t count = 0;
    for (int32_t i = 0; i < filtered_count; i++) {
        const tac_candidate_mask s = filtered[i];
        wide_store(firsts + count, wide_of(s.number));
        wide_store(seconds + count, wide_add(wide_of(s.first), wide_places_of_bits(s.bits)));
        count += __builtin_popcount(s.bits);
    }
    return count;
}

/* Keeps the pairs that are in reach and for which keep_clear in crowd.c is false, with their
 * distances. A root that is rounded down is under a whole number exactly when its square is under
 * that number's. */
static int32_t drop_harmless(const tac_crowd *crowd, int32_t count)
{
    int32_t *firsts = crowd->firsts.items;
    int32_t *seconds = crowd->seconds.items;
    int32_t *distances = crowd->distances.items;
    const tac_body *bodies = crowd->bodies;
    int32_t *masks = crowd->masks.items;
    pad_pairs(crowd, count);
    for (int32_t i = 0; i < count; i += TAC_LANES) {
        wide_record a = RECORD_LOAD(bodies, at, firsts + i);
        wide_record b = RECORD_LOAD(bodies, at, seconds + i);
        wide_xy apart = xy_between(a.xy, b.xy);
        tac_wide distance = wide_root_of_products(apart.x, apart.x, apart.y, apart.y);
        wide_xy drift = xy_between(RECORD_LOAD(bodies, desired, firsts + i).xy,
                                   RECORD_LOAD(bodies, desired, seconds + i).xy);
        tac_wide speeds = wide_add(a.fourth, b.fourth);
        tac_wide room = wide_add(wide_add(a.third, b.third),
                                 wide_shift_right(wide_multiply(speeds, wide_of(3)), 3));
        tac_wide range = wide_add(reach_of(a.third, a.fourth), reach_of(b.third, b.fourth));
        tac_wide diverge =
            wide_less(wide_shift_right(speeds, 2), wide_add(wide_abs(drift.x), wide_abs(drift.y)));
        wide_store(distances + i, distance);
        masks[i / TAC_LANES] = (int32_t)wide_bits(
            wide_and(wide_and(wide_less(distance, range), lanes_below(count - i)),
                     wide_or(wide_less(distance, room), diverge)));
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < count; i += TAC_LANES) {
        unsigned bits = (unsigned)masks[i / TAC_LANES];
        tac_wide lanes = wide_places_of_bits(bits);
        wide_store(firsts + kept, wide_pick(wide_load(firsts + i), lanes));
        wide_store(seconds + kept, wide_pick(wide_load(seconds + i), lanes));
        wide_store(distances + kept, wide_pick(wide_load(distances + i), lanes));
        kept += __builtin_popcount(bits);
    }
    pad_pairs(crowd, kept);
    return kept;
}

/* Which pairs there are does not depend on any collision, so many are listed before the first
 * collides. */
void tac_crowd_collide_all_wide(tac_crowd *crowd)
{
    /* A body may have two spans in each row of bins. */
    TAC_RESERVE(crowd->spans, BATCH + TAC_LANES * (2 << crowd->side_shift));
    for (int32_t next = 0; next < crowd->count;) {
        int32_t span_count = list_spans(crowd, &next);
        int32_t candidates = 0;
        for (int32_t i = 0; i < span_count; i++)
            candidates += crowd->spans.items[i].end - crowd->spans.items[i].first;
        TAC_RESERVE(crowd->filtered, tac_max(span_count + candidates / TAC_LANES, 3 * BATCH));
        int32_t filtered_count = crowd->farthest ? filter_candidates(crowd, span_count, true)
                                                 : filter_candidates(crowd, span_count, false);
        tac_crowd_collide_wide(crowd, drop_harmless(crowd, list_pairs(crowd, filtered_count)));
    }
}
