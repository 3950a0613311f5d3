/* Culls the seekers that are far from every candidate. Where seekers far outnumber candidates, as
 * shells do their targets, most have none in range. A bitmap of the ground that is near some
 * candidate rejects each of those with one test. */
#include "logic/search/index.h"

#include <string.h>

#include "world/rows.h"

enum {
    SEEKERS_FOR_EACH = 3, /* it takes this many seekers for each candidate to repay the bitmap */
    MIN_RADIUS = 1 << 8,
    MAX_RADIUS = 1 << 28,
    BITS_FOR_EACH = 64,
    MAX_SIDE_SHIFT = 11,
};

/* The cells wrap round, so those that are far apart may share a bit. */
static inline uint32_t bit_at(const tac_broad_phase *v, uint32_t column, uint32_t row)
{
    const uint32_t mask = (1U << v->side_shift) - 1;
    return (row & mask) << v->side_shift | (column & mask);
}

/* A cell is at least as wide as the radius, so a seeker in range is at most one cell away. */
static void mark(tac_index *index, tac_fixed radius)
{
    tac_broad_phase *v = &index->broad_phase;
    v->cell_shift = 32 - __builtin_clz((unsigned)radius - 1);
    v->radius = 1 << v->cell_shift;
    for (v->side_shift = 5; v->side_shift < MAX_SIDE_SHIFT &&
                            1 << 2 * v->side_shift < (int64_t)BITS_FOR_EACH * index->count;)
        v->side_shift++;
    const int32_t words = 1 << (2 * v->side_shift - 5);
    TAC_RESERVE(v->bits, words);
    uint32_t *bits = memset(v->bits.items, 0, (size_t)words * sizeof *bits);
    for (int32_t i = 0; i < index->count; i++) {
        const uint32_t column = tac_unsigned_of(index->bvh.x[i]) >> v->cell_shift;
        const uint32_t row = tac_unsigned_of(index->bvh.y[i]) >> v->cell_shift;
#pragma GCC unroll 9
        for (uint32_t near = 0; near < 9; near++) {
            uint32_t bit = bit_at(v, column + near % 3 - 1, row + near / 3 - 1);
            bits[bit / 32] |= 1U << bit % 32;
        }
    }
}

static bool is_worth_using(const tac_index *index, tac_seekers seekers)
{
    if (!index->search->has_radius || index->broad_phase.is_crowded || seekers.count < TAC_STRIDE)
        return false;
    const tac_operand radius = seekers.inputs[TAC_SEEKER_RADIUS];
    if (radius.step || *radius.values < MIN_RADIUS || *radius.values > MAX_RADIUS) return false;
    return index->broad_phase.radius ? *radius.values <= index->broad_phase.radius
                                     : seekers.expected / SEEKERS_FOR_EACH > index->count;
}

int32_t tac_index_cull(tac_index *index, tac_run *run, tac_seekers seekers, int32_t *kept)
{
    const tac_operand *inputs = seekers.inputs;
    if (!is_worth_using(index, seekers) || !inputs[TAC_SEEKER_X].step || !inputs[TAC_SEEKER_Y].step)
        return -1;
    if (!index->broad_phase.radius) mark(index, *inputs[TAC_SEEKER_RADIUS].values);

    const tac_broad_phase v = index->broad_phase;
    const tac_fixed *x = inputs[TAC_SEEKER_X].values;
    const tac_fixed *y = inputs[TAC_SEEKER_Y].values;
    uint32_t *restrict places = TAC_STACK_NEW(&run->vm.stack, uint32_t, seekers.count + TAC_LANES);
    for (int32_t i = 0; i < seekers.count; i++)
        places[i] = bit_at(&v, tac_unsigned_of(x[i]) >> v.cell_shift,
                           tac_unsigned_of(y[i]) >> v.cell_shift);
#pragma GCC unroll 4
    for (int32_t i = 0; i < seekers.count; i++)
        places[i] = v.bits.items[places[i] / 32] >> places[i] % 32;
    int32_t count =
        tac_rows_list(run->simd, (tac_mask){(const int32_t *)places, 1}, 0, seekers.count, kept);
    index->broad_phase.is_crowded = 4 * count > 3 * seekers.count;
    return count;
}
