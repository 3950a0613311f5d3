/* Answers a search from memoized answers where it can, and otherwise by a join. */
#include "logic/rules.h"
#include "logic/search/cache.h"
#include "logic/search/join.h"

#include <string.h>

tac_seekers tac_seekers_among(tac_stack *stack, tac_seekers all, int32_t input_count,
                              const int32_t *chosen, int32_t count)
{
    tac_operand *inputs = TAC_STACK_NEW(stack, tac_operand, input_count);
    for (int32_t n = 0; n < input_count; n++) {
        inputs[n] = all.inputs[n];
        if (!inputs[n].step) continue;
        int32_t *restrict values = inputs[n].values =
            TAC_STACK_NEW(stack, int32_t, tac_whole_strides(count));
        for (int32_t i = 0; i < count; i++) values[i] = all.inputs[n].values[chosen[i]];
    }
    return (tac_seekers){inputs, count};
}

static void give_answers(const tac_join *join, int32_t a, int32_t *const *answers)
{
    const tac_search *search = join->search;
    const uint64_t *kept = join->ranks[a];
    const int32_t count = join->seekers.count;
    const bool is_best = search->bests >> a & 1;
    int32_t *restrict values = answers[a];
    for (int32_t i = 0; is_best && i < count; i++) values[i] = tac_entity_of_rank(kept[i]);
    if (!(search->longs >> a & 1)) return;
    int32_t *restrict carries = answers[search->aggregate_count + a];
    for (int32_t i = 0; i < count; i++) carries[i] = is_best ? 0 : tac_carry_of_bits(kept[i]);
    for (int32_t i = 0; !is_best && i < count; i++) values[i] = tac_int_wrap((uint32_t)kept[i]);
}

/* Answers by a join. The answers must start as zeros. */
static void join_with(tac_run *run, tac_cached_search *cached, tac_seekers seekers,
                      int32_t *const *answers)
{
    const tac_search *search = cached->search;
    const size_t count = (size_t)seekers.count;
    const tac_index *index = tac_search_index(run, cached, seekers);
    tac_join *join = tac_join_open(run, index, seekers);
    join->sums = answers;
    for (int32_t a = 0; a < search->aggregate_count; a++)
        if ((search->bests | search->longs) >> a & 1)
            join->ranks[a] =
                memset(TAC_STACK_NEW(&run->vm.stack, uint64_t, count), 0, count * sizeof(uint64_t));
    if (search->kind == TAC_SEARCH_NEAREST && index->order != TAC_BY_CELL) {
        tac_join_nearest(join, &cached->cursor);
    } else {
        tac_join_probe(join, tac_join_scan);
        tac_join_flush(join);
    }
    /* Release 1.0 took the lowest id among far candidates. */
    if (search->origin[0] >= 0 && run->rules->revision != TAC_RULES_1_0)
        tac_join_break_far_ties(join);
    for (int32_t a = 0; a < search->aggregate_count; a++) give_answers(join, a, answers);
}

static void compute(tac_run *run, tac_cached_search *cached, tac_seekers seekers,
                    int32_t *const *answers)
{
    const tac_search *search = cached->search;
    for (int32_t a = 0; a < search->answer_count; a++)
        memset(answers[a], 0, (size_t)seekers.count * sizeof(int32_t));
    tac_index *index = tac_search_candidates(run, cached);
    if (!index->count) return;
    int32_t *kept = TAC_STACK_NEW(&run->vm.stack, int32_t, seekers.count + TAC_LANES);
    const int32_t count = tac_index_cull(index, run, seekers, kept);
    if (count < 0) join_with(run, cached, seekers, answers);
    if (count <= 0) return;

    int32_t *found[2 * TAC_MAX_AGGREGATES] = {0};
    for (int32_t a = 0; a < search->answer_count; a++)
        found[a] = memset(TAC_STACK_NEW(&run->vm.stack, int32_t, count), 0,
                          (size_t)count * sizeof(int32_t));
    tac_seekers near = tac_seekers_among(&run->vm.stack, seekers, search->input_count, kept, count);
    near.expected = (int32_t)((int64_t)seekers.expected * count / seekers.count);
    join_with(run, cached, near, found);
    for (int32_t a = 0; a < search->answer_count; a++)
        for (int32_t i = 0; i < count; i++) answers[a][kept[i]] = found[a][i];
}

/* Computes an answer only for the first seeker with each set of inputs. */
static void compute_memoized(tac_run *run, tac_cached_search *cached, tac_seekers seekers,
                             int32_t *const *answers)
{
    const tac_search *search = cached->search;
    bool all_alike = true;
    for (int32_t n = 0; n < search->input_count; n++) all_alike &= !seekers.inputs[n].step;
    int32_t asked = all_alike ? 1 : seekers.count;
    int32_t *places = TAC_STACK_NEW(&run->vm.stack, int32_t, asked);
    int32_t *fresh = TAC_STACK_NEW(&run->vm.stack, int32_t, asked);
    int32_t fresh_count = 0;
    for (int32_t i = 0; i < asked; i++) {
        bool is_new = false;
        places[i] = tac_search_memo_find(cached, seekers.inputs, i, &is_new);
        fresh[fresh_count] = i;
        fresh_count += is_new;
    }
    if (fresh_count)
        compute(run, cached,
                tac_seekers_among(&run->vm.stack, seekers, search->input_count, fresh, fresh_count),
                answers);
    if (!search->input_count) tac_search_drop_index(cached);
    for (int32_t a = 0; a < search->answer_count; a++) {
        int32_t *kept = cached->answers.items + a;
        int32_t *restrict out = answers[a];
        for (int32_t i = 0; i < fresh_count; i++) kept[places[fresh[i]]] = out[i];
        for (int32_t i = 0; all_alike && i < seekers.count; i++) out[i] = kept[*places];
        for (int32_t i = 0; !all_alike && i < seekers.count; i++) out[i] = kept[places[i]];
    }
}

void tac_search_answer(tac_run *run, const tac_search *search, tac_seekers seekers,
                       int32_t *const *answers)
{
    TAC_ASSERT(search->kind != TAC_SEARCH_LIST);
    tac_stack_mark mark = run->vm.stack.top;
    tac_cached_search *cached = tac_search_open(run, search);
    (search->memoizes ? compute_memoized : compute)(run, cached, seekers, answers);
    cached->is_busy = false;
    run->vm.stack.top = mark;
}

void tac_search_list(tac_run *run, const tac_search *search, tac_seekers seekers,
                     tac_pair_sink *sink, void *context)
{
    TAC_ASSERT(search->kind == TAC_SEARCH_LIST);
    tac_stack_mark mark = run->vm.stack.top;
    tac_cached_search *cached = tac_search_open(run, search);
    const tac_index *index = tac_search_index(run, cached, seekers);
    if (index->count) {
        tac_join *join = tac_join_open(run, index, seekers);
        join->sink = sink;
        join->context = context;
        tac_join_probe(join, tac_join_scan);
        tac_join_flush(join);
    }
    cached->is_busy = false;
    run->vm.stack.top = mark;
}
