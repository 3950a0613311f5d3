/* The vector kernels over pairs, which take eight candidates at a time. A distance is estimated in
 * floating point, and is computed exactly only where the estimate is too close to the radius to
 * tell. */
#include "base/wide.h"
#include "logic/search/pairs.h"

static __attribute__((noinline)) unsigned exact_bits(const tac_circles *circles, int32_t seeker,
                                                     int32_t first, unsigned present)
{
    unsigned bits = 0;
    for (int i = 0; present >> i; i++)
        bits |= (unsigned)tac_circle_contains(circles, seeker, first + i) << i;
    return bits;
}

TAC_INLINE int32_t collect_spans(tac_pairs *pairs, const tac_circles *circles, tac_span *spans,
                                 int32_t count)
{
    const tac_circles c = circles ? *circles : (tac_circles){0};
    const tac_fixed *xs = circles ? c.index->bvh.x : NULL;
    const tac_fixed *ys = circles ? c.index->bvh.y : NULL;
    tac_chunk *next = pairs->chunks + pairs->chunk_count;
    int32_t total = pairs->count;
    tac_span *span = spans;
    for (; span < spans + count; span++) {
        const int32_t seeker = span->seeker;
        const int32_t end = span->end;
        const int32_t beyond = circles ? c.beyond[seeker] : 0;
        const tac_wide x = wide_of(circles ? c.x[seeker] : 0);
        const tac_wide y = wide_of(circles ? c.y[seeker] : 0);
        int32_t first = span->first;
        for (; first < end && total <= TAC_VALUES_BATCH - TAC_LANES; first += TAC_LANES) {
            unsigned bits = (1U << tac_min(end - first, TAC_LANES)) - 1;
            if (circles) {
                tac_wide margin =
                    wide_subtract(wide_square(wide_subtract(wide_load(xs + first), x),
                                              wide_subtract(wide_load(ys + first), y)),
                                  wide_of(beyond));
                bool is_close = wide_any(wide_less(wide_abs(margin), wide_of(TAC_SQUARE_DOUBT)));
                bits = __builtin_expect(is_close || beyond < 0, false)
                           ? exact_bits(circles, seeker, first, bits)
                           : bits & wide_bits(margin);
            }
            *next = (tac_chunk){seeker, first, bits, total};
            next += bits != 0;
            total += __builtin_popcount(bits);
        }
        if (first >= end) continue;
        span->first = first;
        break;
    }
    pairs->count = total;
    pairs->chunk_count = (int32_t)(next - pairs->chunks);
    return (int32_t)(span - spans);
}

static int32_t collect(tac_pairs *pairs, const tac_circles *circles, tac_span *spans, int32_t count)
{
    return circles ? collect_spans(pairs, circles, spans, count)
                   : collect_spans(pairs, NULL, spans, count);
}

static void copy_candidates(const tac_pairs *pairs, const int32_t *column, int32_t *out)
{
#pragma GCC unroll 2
    for (const tac_chunk *chunk = pairs->chunks, *end = chunk + pairs->chunk_count; chunk < end;
         chunk++)
        wide_store(out + chunk->offset,
                   wide_pick(wide_load(column + chunk->first), wide_places_of_bits(chunk->bits)));
}

static void copy_seekers(const tac_pairs *pairs, const int32_t *input, int32_t *out)
{
#pragma GCC unroll 2
    for (const tac_chunk *chunk = pairs->chunks, *end = chunk + pairs->chunk_count; chunk < end;
         chunk++)
        wide_store(out + chunk->offset, wide_of(input[chunk->seeker]));
}

TAC_INLINE int32_t add_up_shifted(const int32_t *values, int32_t count, int shift, int32_t *sums)
{
    tac_wide before = wide_of(0);
    tac_wide sizes = wide_of(0);
    sums[0] = 0;
    for (int32_t i = 0; i < count; i += TAC_LANES) {
        tac_wide some = wide_shift_right_signed(wide_load(values + i), shift);
        if (i + TAC_LANES > count)
            some = wide_and(some, wide_less(wide_lane_numbers(), wide_of(count - i)));
        tac_wide running = wide_running_sum(some);
        sizes = wide_or(sizes, wide_abs(some));
        wide_store(sums + i + 1, wide_add(running, before));
        before = wide_add(before, wide_pick(running, wide_of(TAC_LANES - 1)));
    }
    int32_t lanes[TAC_LANES];
    wide_store(lanes, wide_min_unsigned(sizes, wide_of(INT32_MAX)));
    for (int i = 1; i < TAC_LANES; i++) lanes[0] |= lanes[i];
    return lanes[0];
}

static int32_t add_up(const int32_t *values, int32_t count, int shift, int32_t *sums)
{
    return shift ? add_up_shifted(values, count, shift, sums)
                 : add_up_shifted(values, count, 0, sums);
}

const tac_pair_kernels tac_pair_kernels_wide = {
    tac_find_cells, tac_measure_circles, tac_frame_windows, collect, copy_candidates, copy_seekers,
    add_up};
