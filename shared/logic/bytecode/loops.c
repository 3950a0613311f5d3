/* Executes the instructions that do something many times for each row: a search, an <each>, and a
 * <spawn> with a count. */
#include "base/sort.h"
#include "logic/bytecode/instructions.h"
#include "logic/search/search.h"
#include "world/rows.h"

/* The rows of the mask become the search's seekers, which are numbered from 0. */
static tac_seekers seekers_of(const tac_batch *batch, const tac_instruction *instruction,
                              tac_lanes lanes)
{
    tac_stack *stack = &batch->run->vm.stack;
    int32_t input_count = instruction->search->input_count;
    tac_operand *inputs = TAC_STACK_NEW(stack, tac_operand, input_count);
    for (int32_t i = 0; i < input_count; i++)
        inputs[i] = batch->operands[instruction->arguments[i]];
    tac_seekers all = {inputs, batch->count};
    tac_seekers seekers = lanes.count == batch->count ? all
                                                      : tac_seekers_among(stack, all, input_count,
                                                                          lanes.items, lanes.count);
    bool is_in_place = batch->type >= 0 && !batch->rows;
    int64_t rows_left =
        is_in_place ? batch->run->world->tables[batch->type].rows - batch->first : batch->expected;
    seekers.expected = (int32_t)(rows_left * lanes.count / batch->count);
    return seekers;
}

void tac_exec_search(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    int32_t *answers[2 * TAC_MAX_AGGREGATES];
    const int32_t first_carry = instruction->search->aggregate_count;
    const bool is_whole = lanes.count == batch->count;
    for (int32_t i = 0; i < instruction->result_count; i++) {
        if (i < first_carry)
            tac_batch_clear(batch, instruction->results[i]);
        else
            tac_batch_drop_carry(batch, instruction->results[i]);
        answers[i] = is_whole && i < first_carry
                         ? batch->operands[instruction->results[i]].values
                         : TAC_STACK_NEW(&batch->run->vm.stack, int32_t, lanes.count);
    }
    if (!lanes.count) return;
    tac_search_answer(batch->run, instruction->search, seekers_of(batch, instruction, lanes),
                      answers);
    for (int32_t i = 0; i < instruction->result_count; i++) {
        if (i < first_carry ? is_whole
                            : !tac_mask_has_any((tac_mask){answers[i], -1}, 0, lanes.count))
            continue;
        int32_t *result = i < first_carry ? batch->operands[instruction->results[i]].values
                                          : tac_batch_open_carry(batch, instruction->results[i]);
        for (int32_t k = 0; k < lanes.count; k++) result[lanes.items[k]] = answers[i][k];
    }
}

enum {
    WALKED_ROWS = 2,       /* a round of so few rows is quicker in the tree walker */
    MAX_WAITING = 1 << 16, /* with more candidates waiting, the rounds are run */
};

/* A loop's body, and the iterations that wait to fill its next batch. An iteration is a lane of the
 * outer batch, with a value for the body's own local. */
typedef struct loop {
    tac_batch *outer;
    const tac_instruction *instruction;
    const int32_t *input_slots; /* of the outer program */
    tac_batch body;
    int32_t lanes[TAC_BLOCK], values[TAC_BLOCK], rows[TAC_BLOCK], sequences[TAC_BLOCK];
    int32_t count;

    /* For an <each>: the lane of each seeker, and the seeker whose candidates are on top of the
     * `found` stack, from `first_found`. */
    const int32_t *seeker_lanes;
    int32_t seeker, first_found;
    /* For TAC_EACH_IN_ROUNDS: the earlier lanes, whose candidates are lower on that stack, from
     * `bottom`. */
    struct {
        int32_t lane;
        tac_range found;
    } waiting[TAC_BLOCK];
    int32_t waiting_count, bottom;
} loop;

static loop *open_loop(tac_batch *outer, const tac_instruction *instruction)
{
    loop *l = TAC_STACK_NEW(&outer->run->vm.stack, loop, 1);
    l->outer = outer;
    l->instruction = instruction;
    l->input_slots =
        instruction->arguments + instruction->argument_count - instruction->body->input_count;
    l->count = 0;
    tac_batch_bind(&l->body, outer->run, instruction->body, outer->type);
    l->body.rows = l->rows;
    l->body.sequences = l->sequences;
    tac_batch_store(outer);
    return l;
}

static void run_body(loop *l)
{
    const tac_program *body = l->instruction->body;
    int32_t count = l->body.count = l->count;
    if (!count) return;
    for (int32_t i = 0; i < count; i++) {
        l->rows[i] = tac_batch_row(l->outer, l->lanes[i]);
        l->sequences[i] = tac_batch_sequence(l->outer, l->lanes[i]);
    }
    for (int32_t n = 0; n < body->input_count; n++) {
        int32_t *input = tac_batch_input(&l->body, n);
        bool is_own = tac_program_input(body, n) == l->instruction->effect->local_count;
        tac_operand outer = l->outer->operands[l->input_slots[n]];
        for (int32_t i = 0; i < count; i++)
            input[i] = is_own ? l->values[i] : tac_operand_at(outer, l->lanes[i]);
    }
    tac_batch_run(&l->body, NULL);
    l->count = 0;
}

static void add_iteration(loop *l, int32_t lane, int32_t value)
{
    l->lanes[l->count] = lane;
    l->values[l->count++] = value;
    if (l->count == TAC_BLOCK) run_body(l);
}

void tac_exec_spawn_many(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    loop *l = open_loop(batch, instruction);
    for (int32_t i = 0; i < lanes.count; i++) {
        int32_t count = tac_operand_at(tac_batch_in(batch, instruction, 0), lanes.items[i]);
        for (int32_t index = 0; index < count; index++) {
            add_iteration(l, lanes.items[i], index);
            /* After a failure the queue may be full, so each copy is tried alone, to save running a
             * whole batch in vain. */
            if (l->body.spawn_failed) run_body(l);
            if (!l->count && l->body.spawn_failed) break;
        }
    }
    run_body(l);
}

static void walk_iteration(const loop *l, int32_t lane, int32_t candidate)
{
    const tac_program *body = l->instruction->body;
    tac_scope scope;
    tac_scope_enter_row(&scope, l->outer->run, l->outer->type, tac_batch_row(l->outer, lane));
    scope.sequence = tac_batch_sequence(l->outer, lane);
    for (int32_t n = 0; n < body->input_count; n++)
        scope.locals[tac_program_input(body, n)] =
            tac_operand_at(l->outer->operands[l->input_slots[n]], lane);
    scope.locals[l->instruction->effect->local_count] = candidate;
    tac_perform(&scope, body->effects);
}

static void run_rounds(loop *l)
{
    tac_ints *found = &l->outer->run->vm.found;
    while (l->waiting_count) {
        const bool walks = l->waiting_count <= WALKED_ROWS && !l->instruction->body->has_search;
        int32_t kept = 0;
        for (int32_t i = 0; i < l->waiting_count; i++) {
            int32_t candidate = found->items[l->waiting[i].found.first++];
            if (walks)
                walk_iteration(l, l->waiting[i].lane, candidate);
            else
                add_iteration(l, l->waiting[i].lane, candidate);
            l->waiting[kept] = l->waiting[i];
            kept += l->waiting[i].found.first < l->waiting[i].found.end;
        }
        l->waiting_count = kept;
        run_body(l);
    }
    l->first_found = found->count = l->bottom;
}

static void finish_seeker(loop *l)
{
    tac_run *run = l->outer->run;
    int32_t end = run->vm.found.count;
    if (end == l->first_found) return;
    tac_sort_ints(run->vm.found.items + l->first_found, end - l->first_found, &run->vm.scratch);
    if (l->instruction->body->form == TAC_EACH_IN_ROUNDS) {
        l->waiting[l->waiting_count].lane = l->seeker_lanes[l->seeker];
        l->waiting[l->waiting_count++].found = (tac_range){l->first_found, end};
        l->first_found = end;
        if (end - l->bottom > MAX_WAITING) run_rounds(l);
        return;
    }
    for (int32_t i = l->first_found; i < end; i++)
        add_iteration(l, l->seeker_lanes[l->seeker], run->vm.found.items[i]);
    run->vm.found.count = l->first_found;
}

static void take_candidates(void *context, const int32_t *seekers, const tac_entity *ids,
                            int32_t count)
{
    loop *l = context;
    const bool is_ordered = l->instruction->body->form != TAC_EACH_ANY_ORDER;
    for (int32_t i = 0; !is_ordered && i < count; i++)
        add_iteration(l, l->seeker_lanes[seekers[i]], ids[i]);
    for (int32_t i = 0; is_ordered && i < count; i++) {
        if (seekers[i] != l->seeker) finish_seeker(l);
        l->seeker = seekers[i];
        TAC_APPEND(l->outer->run->vm.found, ids[i]);
    }
}

void tac_exec_each(tac_batch *batch, const tac_instruction *instruction, tac_lanes lanes)
{
    loop *l = open_loop(batch, instruction);
    l->seeker_lanes = lanes.items;
    l->seeker = l->waiting_count = 0;
    l->first_found = l->bottom = batch->run->vm.found.count;
    tac_search_list(batch->run, instruction->search, seekers_of(batch, instruction, lanes),
                    take_candidates, l);
    finish_seeker(l);
    run_rounds(l);
    run_body(l);
    tac_batch_load(batch);
}
