/* Finds the terms of a rule that a prefilter can test, and tests them. */
#include "logic/prefilter.h"

#include "base/simd.h"
#include "logic/search/terms.h"

#define SIGN_BIT (UINT32_C(1) << 31)

typedef struct reader {
    const tac_schema *schema;
    const tac_type *type;
} reader;

/* If the node reads a field of self that is shared or not as `shared` says, returns the type's part
 * that holds it. Otherwise NULL. */
static const tac_part *own_part(const reader *r, const tac_expr *expr, bool shared)
{
    if (expr->node != TAC_NODE_FIELD || expr->operands[0]) return NULL;
    const tac_field *field = &r->schema->fields.items[expr->value];
    return field->shared == shared ? tac_type_part(r->type, field->component) : NULL;
}

static bool read_column(const reader *r, const tac_expr *expr, tac_prefilter_term *term)
{
    const tac_part *part = own_part(r, expr, false);
    *term = (tac_prefilter_term){TAC_COLUMN_OWNER, UINT32_MAX};
    if (part) term->column = part->first_column + r->schema->fields.items[expr->value].column;
    return part || (expr->node == TAC_NODE_OWNER && !expr->operands[0]);
}

/* Reads a constant, a shared field or the tick. The tick gives 0, and the caller adds its
 * multiple. */
static bool read_number(const reader *r, const tac_expr *expr, uint32_t *number)
{
    const tac_part *part = own_part(r, expr, true);
    *number = (uint32_t)(part ? tac_part_constant(r->schema, part, expr->value)->value
                         : expr->node == TAC_NODE_CONSTANT ? expr->value
                                                           : 0);
    return part || expr->node == TAC_NODE_CONSTANT || expr->node == TAC_NODE_TICK;
}

/* Returns false for a term that holds for every value, since no range is empty. */
static bool negate(tac_prefilter_term *term)
{
    if (term->span == UINT32_MAX) return false;
    *term = (tac_prefilter_term){term->column,
                                 term->mask,
                                 term->low + term->span + 1,
                                 ~term->span - 1,
                                 term->low_per_tick + term->span_per_tick,
                                 -term->span_per_tick};
    return true;
}

/* Reads a comparison whose column is on the left, or on the right if `swapped`. A range that the
 * tick bounds is never empty or full, as long as the tick is under INT32_MAX. */
static bool read_comparison(const reader *r, const tac_expr *expr, bool swapped,
                            tac_prefilter_term *term)
{
    uint32_t number = 0;
    if (!read_column(r, expr->operands[swapped], term) ||
        !read_number(r, expr->operands[!swapped], &number))
        return false;
    const bool is_tick = expr->operands[!swapped]->node == TAC_NODE_TICK;
    const bool is_strict = expr->op == TAC_OP_LESS;
    if (expr->op == TAC_OP_TEST_BITS) {
        term->mask = number;
        return !is_tick && negate(term);
    }
    if (expr->op == TAC_OP_EQUAL || expr->op == TAC_OP_NOT_EQUAL) {
        term->low = number;
        term->low_per_tick = is_tick;
        return expr->op == TAC_OP_EQUAL || negate(term);
    }
    if (!is_strict && expr->op != TAC_OP_LESS_OR_EQUAL) return false;
    if (is_strict && number == (swapped ? SIGN_BIT - 1 : SIGN_BIT)) return false;
    term->low = swapped ? number + is_strict : SIGN_BIT;
    term->span = (swapped ? SIGN_BIT - 1 : number - is_strict) - term->low;
    term->low_per_tick = swapped && is_tick;
    term->span_per_tick = swapped ? -is_tick : is_tick;
    return true;
}

static bool read_term(const reader *r, const tac_expr *expr, tac_prefilter_term *term)
{
    if (read_column(r, expr, term)) return negate(term);
    const tac_part *part = expr->node == TAC_NODE_ENABLED && !expr->operands[0]
                               ? tac_type_part(r->type, expr->value)
                               : NULL;
    if (part) {
        *term = (tac_prefilter_term){tac_part_switch_column(r->type, part),
                                     (uint32_t)tac_part_switch_bit(r->type, part)};
        return negate(term);
    }
    if (expr->node != TAC_NODE_OP || !expr->operands[1]) return false;
    if (read_comparison(r, expr, false, term) || read_comparison(r, expr, true, term)) return true;
    return expr->op == TAC_OP_EQUAL && expr->operands[1]->node == TAC_NODE_CONSTANT &&
           !expr->operands[1]->value && read_term(r, expr->operands[0], term) && negate(term);
}

static void note_switch(void *components, const tac_expr *expr)
{
    if (expr->node == TAC_NODE_ENABLED) TAC_APPEND(*(tac_ints *)components, expr->value);
}

tac_prefilter tac_prefilter_of(tac_compilation *compilation, const tac_program *rule, int32_t type)
{
    const reader r = {compilation->schema, &compilation->schema->types.items[type]};
    const tac_terms terms = tac_terms_of(compilation->arena, rule->rule);
    tac_prefilter_term found[TAC_MAX_PREFILTER_TERMS];
    tac_prefilter prefilter = {.is_whole = true};
    for (int32_t i = 0; i < terms.count; i++) {
        if (tac_expr_is_uniform(terms.items[i])) continue;
        bool fits = prefilter.count < TAC_MAX_PREFILTER_TERMS &&
                    read_term(&r, terms.items[i], &found[prefilter.count]);
        prefilter.count += fits;
        prefilter.is_whole &= fits;
    }
    /* If the rest of the rule reads this component's switch, it must not see the prefilter's
     * result. */
    tac_ints reads = {0};
    tac_expr_visit(rule->rule, &(tac_visitor){note_switch, NULL, &reads});
    if (tac_ints_contain(reads, rule->component) && !prefilter.is_whole) prefilter.count = 0;
    free(reads.items);
    prefilter.terms =
        tac_arena_copy(compilation->arena, found, (size_t)prefilter.count, sizeof *found);
    return prefilter;
}

int tac_prefilter_portable(const tac_prefilter_test *tests, int32_t count, tac_range rows,
                           int32_t *switches, int32_t bit)
{
    int32_t on[TAC_BLOCK];
    const int32_t length = rows.end - rows.first;
    for (int32_t i = 0; i < length; i++) on[i] = bit;
    for (const tac_prefilter_test *test = tests; test < tests + count; test++)
        for (int32_t i = 0; i < length; i++)
            on[i] &=
                -(((uint32_t)test->values[rows.first + i] & test->mask) - test->low <= test->span);
    int32_t passed = 0;
    int32_t changed = 0;
    for (int32_t i = 0; i < length; i++) {
        int32_t change = (switches[rows.first + i] & bit) ^ on[i];
        switches[rows.first + i] ^= change;
        changed |= change;
        passed |= on[i];
    }
    return (passed ? TAC_PREFILTER_PASSED : 0) | (changed ? TAC_PREFILTER_CHANGED : 0);
}

bool tac_prefilter_run(const tac_run *run, const tac_prefilter *prefilter, int32_t type,
                       tac_mask due, tac_column *switches, int32_t bit)
{
    const tac_table *table = &run->world->tables[type];
    const uint32_t tick = (uint32_t)run->world->tick;
    tac_prefilter_test tests[TAC_MAX_PREFILTER_TERMS + 1];
    bool fails_zeros = false;
    int32_t count = 0;
    for (const tac_prefilter_term *term = prefilter->terms; count < prefilter->count; term++) {
        tac_prefilter_test test = {table->columns[term->column].values, term->mask,
                                   term->low + tick * (uint32_t)term->low_per_tick,
                                   term->span + tick * (uint32_t)term->span_per_tick};
        fails_zeros |= 0 - test.low > test.span;
        tests[count++] = test;
    }
    /* A dead row is all zeros, so if a term fails on zero, the living rows need no test of their
     * own. */
    if (!fails_zeros || due.words != table->columns[TAC_COLUMN_ID].values)
        tests[count++] = (tac_prefilter_test){due.words, (uint32_t)due.bit, 1, UINT32_MAX - 1};
    tac_prefilter_kernel *kernel =
        TAC_SIMD_CHOOSE(run->simd, tac_prefilter_wide, tac_prefilter_portable);
    int seen = 0;
    for (int32_t first = 0; first < table->rows; first += TAC_BLOCK) {
        int found =
            kernel(tests, count, (tac_range){first, tac_min(first + TAC_BLOCK, table->rows)},
                   switches->values, bit);
        switches->dirty[first / TAC_BLOCK] |= (found & TAC_PREFILTER_CHANGED) != 0;
        seen |= found;
    }
    return seen & TAC_PREFILTER_PASSED;
}
