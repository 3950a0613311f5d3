/* Runs a search's program over a batch of pairs, and reduces the results to answers. */
#include "logic/search/join.h"

#include "world/rows.h"

/* A segment is a run of pairs that have one seeker. Each begins where the one before it ends. */
typedef struct segments {
    int32_t count;
    int32_t seekers[TAC_VALUES_BATCH + 1], starts[TAC_VALUES_BATCH + 1];
} segments;

static void find_segments(const tac_pairs *pairs, segments *out)
{
    int32_t count = 0;
    int32_t last = -1;
    for (const tac_chunk *chunk = pairs->chunks, *end = chunk + pairs->chunk_count; chunk < end;
         chunk++) {
        int32_t seeker = chunk->seeker;
        out->seekers[count] = seeker;
        out->starts[count] = chunk->offset;
        count += seeker != last;
        last = seeker;
    }
    out->starts[count] = pairs->count;
    out->count = count;
}

/* Fills the program's inputs. Returns the candidates' ids if they are among those, and otherwise
 * NULL. */
static const tac_entity *fill_inputs(tac_join *join)
{
    tac_batch *batch = &join->batch;
    const tac_program *program = batch->program;
    const tac_operand *given = join->seekers.inputs;
    const tac_entity *ids = NULL;
    for (int32_t n = 0; n < program->input_count; n++) {
        int32_t input = tac_program_input(program, n);
        int32_t *out = tac_batch_input(batch, n);
        if (tac_input_is_column(input)) {
            join->kernels->copy_candidates(&join->pairs, tac_index_column(join->index, input / 2),
                                           out);
            if (input / 2 == TAC_CANDIDATE_ID) ids = out;
            continue;
        }
        /* Two inputs are often the same column, such as a field of self and its frozen value. That
         * is copied once. */
        int32_t twin = 0;
        while (tac_input_is_column(tac_program_input(program, twin)) ||
               given[tac_program_input(program, twin) / 2].values != given[input / 2].values)
            twin++;
        if (!given[input / 2].step)
            batch->operands[program->inputs[n]] = given[input / 2];
        else if (twin < n)
            batch->operands[program->inputs[n]] = batch->operands[program->inputs[twin]];
        else
            join->kernels->copy_seekers(&join->pairs, given[input / 2].values, out);
    }
    return ids;
}

static void add_sums(const tac_join *join, const segments *s, tac_operand values, int32_t *running,
                     int32_t *restrict sums)
{
    if (values.step) join->kernels->add_up(values.values, join->pairs.count, 0, running);
    for (int32_t i = 0; values.step && i < s->count; i++)
        sums[s->seekers[i]] =
            tac_int_add(sums[s->seekers[i]],
                        tac_int_subtract(running[s->starts[i + 1]], running[s->starts[i]]));
    for (int32_t i = 0; !values.step && i < s->count; i++)
        sums[s->seekers[i]] = tac_int_add(
            sums[s->seekers[i]], tac_int_multiply(*values.values, s->starts[i + 1] - s->starts[i]));
}

/* Adds each segment's sum of the values, times `scale`. Returns what add_up does. */
static int32_t add_scaled(const tac_join *join, const segments *s, tac_operand values,
                          uint64_t scale, int32_t *running, uint64_t *restrict sums)
{
    int32_t sizes = join->kernels->add_up(values.values, join->pairs.count, 0, running);
    for (int32_t i = 0; i < s->count; i++)
        sums[s->seekers[i]] +=
            (uint64_t)(int64_t)tac_int_subtract(running[s->starts[i + 1]], running[s->starts[i]]) *
            scale;
    return sizes;
}

/* A segment's sum is first taken in 32 bits, which is exact unless the values are large. */
static void add_long_sums(const tac_join *join, const segments *s, tac_operand carries,
                          tac_operand values, int32_t *running, uint64_t *restrict sums)
{
    const uint64_t carry_scale = UINT64_C(1) << 32;
    for (int32_t i = 0; (!values.step || (!carries.step && *carries.values)) && i < s->count; i++)
        sums[s->seekers[i]] += (uint64_t)(s->starts[i + 1] - s->starts[i]) *
                               ((values.step ? 0 : (uint64_t)(int64_t)*values.values) +
                                (carries.step ? 0 : (uint32_t)*carries.values * carry_scale));
    if (carries.step) add_scaled(join, s, carries, carry_scale, running, sums);
    if (!values.step ||
        add_scaled(join, s, values, 1, running, sums) < INT32_MAX / TAC_VALUES_BATCH)
        return;

    /* The sum of the top halves is short of the true one by less than 2^25. */
    int32_t *tops = TAC_STACK_NEW(join->stack, int32_t, join->pairs.count + TAC_LANES + 1);
    join->kernels->add_up(values.values, join->pairs.count, 16, tops);
    for (int32_t i = 0; i < s->count; i++) {
        int64_t near = (int64_t)(tops[s->starts[i + 1]] - tops[s->starts[i]]) * TAC_ONE;
        int32_t added = tac_int_subtract(running[s->starts[i + 1]], running[s->starts[i]]);
        sums[s->seekers[i]] += (uint32_t)tac_long_carry(near - added) * carry_scale;
    }
}

/* Keeps the best of long scores. `passes` and `tops` hold a score's high half, which is 0 only for
 * no candidate. */
static void keep_long_bests(const segments *s, tac_operand passes, tac_operand scores,
                            const tac_entity *ids, uint64_t *restrict ranks, int32_t *restrict tops)
{
    for (int32_t i = 0; i < s->count; i++) {
        uint64_t best = ranks[s->seekers[i]];
        uint32_t best_top = (uint32_t)tops[s->seekers[i]];
        for (int32_t pair = s->starts[i]; pair < s->starts[i + 1]; pair++) {
            uint32_t top = (uint32_t)tac_operand_at(passes, pair);
            uint64_t rank =
                tac_rank_of(tac_operand_at(scores, pair), ids[pair]) & (0 - (uint64_t)(top != 0));
            best = (top > best_top) | ((top == best_top) & (rank > best)) ? rank : best;
            best_top = top > best_top ? top : best_top;
        }
        ranks[s->seekers[i]] = best;
        tops[s->seekers[i]] = tac_int_wrap(best_top);
    }
}

static void keep_bests(const segments *s, tac_operand passes, tac_operand scores,
                       const tac_entity *ids, uint64_t *restrict ranks)
{
    const int32_t pass_mask = passes.step ? -1 : 0;
    const int32_t score_mask = scores.step ? -1 : 0;
    for (int32_t i = 0; i < s->count; i++) {
        uint64_t best = ranks[s->seekers[i]];
        for (int32_t pair = s->starts[i]; pair < s->starts[i + 1]; pair++) {
            uint64_t rank = tac_rank_of(scores.values[pair & score_mask], ids[pair]) &
                            (0 - (uint64_t)(passes.values[pair & pass_mask] != 0));
            best = rank > best ? rank : best;
        }
        ranks[s->seekers[i]] = best;
    }
}

static void list_pairs(tac_join *join, const tac_entity *ids)
{
    int32_t count = join->pairs.count;
    tac_operand passes = tac_batch_result(&join->batch, 1);
    int32_t *seekers = TAC_STACK_NEW(join->stack, int32_t, count + TAC_LANES);
    join->kernels->copy_seekers(&join->pairs, join->numbers, seekers);
    if (passes.step) {
        int32_t *kept = TAC_STACK_NEW(join->stack, int32_t, count + TAC_LANES);
        count = tac_rows_list(join->run->simd, (tac_mask){passes.values, -1}, 0, count, kept);
        for (int32_t i = 0; i < count; i++) {
            seekers[i] = seekers[kept[i]];
            kept[i] = ids[kept[i]];
        }
        ids = kept;
    }
    if (passes.step || *passes.values) join->sink(join->context, seekers, ids, count);
}

/* Scores pairs that are all at least INT32_MAX apart. No distance reaches three times that, so each
 * new score fits, and beats TAC_FAR_SCORE. */
static tac_operand far_scores(const tac_join *join, const segments *s)
{
    const int32_t room = join->pairs.count + TAC_LANES;
    int32_t *x = TAC_STACK_NEW(join->stack, int32_t, room);
    int32_t *y = TAC_STACK_NEW(join->stack, int32_t, room);
    join->kernels->copy_candidates(&join->pairs, join->index->bvh.x, x);
    join->kernels->copy_candidates(&join->pairs, join->index->bvh.y, y);
    for (int32_t i = 0; i < s->count; i++) {
        tac_long from_x =
            tac_operand_at(join->seekers.inputs[join->search->origin[0]], s->seekers[i]);
        tac_long from_y =
            tac_operand_at(join->seekers.inputs[join->search->origin[1]], s->seekers[i]);
        for (int32_t n = s->starts[i]; n < s->starts[i + 1]; n++)
            x[n] = tac_int_saturate(2 * (tac_long)INT32_MAX -
                                    tac_long_apply(TAC_OP_LENGTH, x[n] - from_x, y[n] - from_y, 0));
    }
    return (tac_operand){x, TAC_STRIDE};
}

static void aggregate_pairs(tac_join *join, const tac_entity *ids)
{
    segments *s = TAC_STACK_NEW(join->stack, segments, 1);
    int32_t *running = TAC_STACK_NEW(join->stack, int32_t, join->pairs.count + TAC_LANES + 1);
    find_segments(&join->pairs, s);
    for (int32_t a = 0; a < join->search->aggregate_count; a++) {
        tac_operand values = tac_batch_result(&join->batch, 2 * a + 2);
        tac_operand first = tac_batch_result(&join->batch, 2 * a + 1);
        bool is_long = join->search->longs >> a & 1;
        if (join->search->bests >> a & 1 && is_long)
            keep_long_bests(s, first, values, ids, join->ranks[a],
                            join->sums[join->search->aggregate_count + a]);
        else if (join->search->bests >> a & 1)
            keep_bests(s, first, join->is_far ? far_scores(join, s) : values, ids, join->ranks[a]);
        else if (is_long)
            add_long_sums(join, s, first, values, running, join->ranks[a]);
        else
            add_sums(join, s, values, running, join->sums[a]);
    }
}

void tac_join_reduce(tac_join *join)
{
    tac_stack_mark mark = join->stack->top;
    bool lists = join->search->kind == TAC_SEARCH_LIST;
    const tac_entity *ids = fill_inputs(join);
    join->batch.count = join->pairs.count;
    if (join->batch.program->length) tac_batch_run(&join->batch, NULL);
    if (!ids && (lists || join->search->bests)) {
        int32_t *copy = TAC_STACK_NEW(join->stack, int32_t, join->pairs.count + TAC_LANES);
        join->kernels->copy_candidates(&join->pairs,
                                       tac_index_column(join->index, TAC_CANDIDATE_ID), copy);
        ids = copy;
    }
    (lists ? list_pairs : aggregate_pairs)(join, ids);
    join->pairs.count = join->pairs.chunk_count = 0;
    join->stack->top = mark;
}
