/* The portable kernels over pairs. */
#include "logic/search/pairs.h"

static int32_t collect(tac_pairs *pairs, const tac_circles *circles, tac_span *spans, int32_t count)
{
    for (tac_span *span = spans; span < spans + count; span++) {
        for (; span->first < span->end; span->first += TAC_LANES) {
            if (tac_pairs_are_full(pairs)) return (int32_t)(span - spans);
            tac_chunk chunk = {span->seeker, span->first, 0, pairs->count};
            for (int32_t i = 0; i < tac_min(span->end - span->first, TAC_LANES); i++) {
                bool takes =
                    !circles || tac_circle_contains(circles, span->seeker, span->first + i);
                chunk.bits |= (uint32_t)takes << i;
                pairs->count += takes;
            }
            pairs->chunks[pairs->chunk_count] = chunk;
            pairs->chunk_count += chunk.bits != 0;
        }
    }
    return count;
}

static void copy_candidates(const tac_pairs *pairs, const int32_t *column, int32_t *out)
{
    for (const tac_chunk *chunk = pairs->chunks; chunk < pairs->chunks + pairs->chunk_count;
         chunk++)
        for (uint32_t bits = chunk->bits; bits; bits &= bits - 1)
            *out++ = column[chunk->first + __builtin_ctz(bits)];
}

static void copy_seekers(const tac_pairs *pairs, const int32_t *input, int32_t *out)
{
    for (const tac_chunk *chunk = pairs->chunks; chunk < pairs->chunks + pairs->chunk_count;
         chunk++)
        for (int32_t i = 0, value = input[chunk->seeker]; i < TAC_LANES; i++)
            out[chunk->offset + i] = value;
}

static int32_t add_up(const int32_t *values, int32_t count, int shift, int32_t *sums)
{
    int32_t sizes = 0;
    sums[0] = 0;
    for (int32_t i = 0, sum = 0; i < count; i++) {
        int32_t sign = -(int32_t)(values[i] < 0);
        int32_t size = (values[i] ^ sign) >> shift;
        sizes |= size;
        sums[i + 1] = sum = tac_int_add(sum, size ^ sign);
    }
    return sizes;
}

const tac_pair_kernels tac_pair_kernels_portable = {
    tac_find_cells, tac_measure_circles, tac_frame_windows, collect, copy_candidates, copy_seekers,
    add_up};
