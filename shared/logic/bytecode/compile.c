/* Begins and completes a program: makes its slots, lays out their memory, and estimates what
 * running it costs. */
#include "logic/bytecode/compiler.h"
#include "logic/bytecode/hazards.h"
#include "logic/search/terms.h"

enum {
    KERNELS_PER_WEIGHT = 16,
    SEARCH_WEIGHT = 16,
    LOOP_WEIGHT = 8,
    /* The costs of a row, in halves of a kernel: to run it in place, to list it for a gathered
     * batch, and to copy one of its columns. */
    PLACING_COST = 3,
    LISTING_COST = 12,
    COPYING_COST = 10,
};

void tac_compilation_free(tac_compilation *compilation)
{
    free(compilation->searches.items);
    tac_names_free(&compilation->search_numbers);
}

static int32_t add_slot(tac_compiler *c, tac_slot slot)
{
    TAC_APPEND(c->slots, slot);
    TAC_APPEND(c->outer_masks, TAC_SLOT_OF_ROWS);
    return c->slots.count - 1;
}

int32_t tac_new_register(tac_compiler *c) { return add_slot(c, (tac_slot){TAC_SLOT_REGISTER}); }

int32_t tac_new_carry(tac_compiler *c) { return add_slot(c, (tac_slot){TAC_SLOT_CARRY}); }

static int32_t find_slot(tac_compiler *c, tac_slot slot)
{
    static const char *const keys[] = {"a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k"};
    _Static_assert(TAC_COUNT(keys) == TAC_SLOT_DT + 1, "one for each kind");
    if (tac_names_add(&c->slot_numbers, slot.value, keys[slot.kind], c->slots.count))
        return add_slot(c, slot);
    int32_t found = tac_names_find(&c->slot_numbers, slot.value, keys[slot.kind]);
    return tac_expr_equal(c->slots.items[found].expr, slot.expr) ? found : add_slot(c, slot);
}

int32_t tac_slot_of(tac_compiler *c, tac_slot_kind kind, int32_t value)
{
    return find_slot(c, (tac_slot){kind, value});
}

int32_t tac_slot_of_uniform(tac_compiler *c, const tac_expr *expr)
{
    return expr->node == TAC_NODE_CONSTANT
               ? tac_slot_of_int(c, expr->value)
               : find_slot(c, (tac_slot){TAC_SLOT_UNIFORM, tac_int_wrap(expr->hash), expr});
}

int32_t tac_slot_of_local(tac_compiler *c, int32_t local)
{
    TAC_ASSERT(local >= 0 && local < TAC_MAX_LOCALS);
    return c->locals[local] ? c->locals[local] : tac_slot_of(c, TAC_SLOT_INPUT, local);
}

int32_t *tac_new_slot_list(const tac_compiler *c, int32_t count)
{
    return TAC_ARENA_NEW(c->shared->arena, int32_t, count);
}

void tac_emit(tac_compiler *c, tac_instruction instruction)
{
    if (!instruction.spot.source) instruction.spot = c->spot;
    TAC_APPEND(c->code, instruction);
}

void tac_emit_walk(tac_compiler *c, tac_instruction instruction, uint64_t read, int32_t count)
{
    instruction.arguments = tac_new_slot_list(c, count);
    instruction.argument_count = count;
    for (int32_t local = 0; local < count; local++)
        if (read >> local & 1) instruction.arguments[local] = tac_slot_of_local(c, local);
    tac_emit(c, instruction);
}

int32_t tac_emit_kernel(tac_compiler *c, tac_op op, int32_t a, int32_t b, int32_t third)
{
    int32_t out = tac_new_register(c);
    tac_emit(c, (tac_instruction){TAC_CODE_PLAIN, op, {out, {a, b, third}}});
    return out;
}

int32_t tac_begin_skip(tac_compiler *c, int32_t mask)
{
    TAC_APPEND(c->guards, mask);
    tac_emit(c, (tac_instruction){TAC_CODE_SKIP, .slots.mask = mask});
    return c->code.count - 1;
}

void tac_end_skip(tac_compiler *c, int32_t skip)
{
    c->code.items[skip].target = c->code.count;
    c->guards.count--;
}

tac_compiler tac_compiler_open(tac_compilation *shared)
{
    tac_compiler c = {shared};
    tac_new_register(&c); /* TAC_SLOT_OF_ROWS */
    return c;
}

static void note_change(void *changes, const tac_expr *expr)
{
    *(bool *)changes |= expr->node != TAC_NODE_CONSTANT && expr->node != TAC_NODE_OP &&
                        (!tac_expr_reads_entity(expr) || expr->operands[0]);
}

/* The lanes are aligned for vectors, so that no load straddles two cache lines. */
static int32_t *constant_lanes(tac_arena *arena, int32_t value)
{
    int32_t *lanes = TAC_ARENA_NEW(arena, int32_t, TAC_STRIDE + TAC_LANES);
    lanes += (0 - (uintptr_t)lanes / sizeof *lanes) % TAC_LANES;
    for (int32_t lane = 0; lane < TAC_STRIDE; lane++) lanes[lane] = value;
    return lanes;
}

static void lay_out(tac_compiler *c, tac_program *program)
{
    tac_arena *arena = c->shared->arena;
    tac_ints columns = {0};
    tac_ints inputs = {0};
    tac_ints changing = {0};
    for (int32_t s = 0; s < c->slots.count; s++) {
        tac_slot *slot = &c->slots.items[s];
        bool is_column = slot->kind >= TAC_SLOT_SWITCH_WORD;
        slot->offset = program->room;
        slot->uniform_offset = program->uniform_size;
        if (slot->kind <= TAC_SLOT_INPUT) program->room += program->max_rows + TAC_REGISTER_GAP;
        if (is_column) program->room += TAC_BLOCK + TAC_REGISTER_GAP;
        if (slot->kind == TAC_SLOT_CONSTANT) slot->lanes = constant_lanes(arena, slot->value);
        if (slot->kind > TAC_SLOT_CONSTANT && slot->kind != TAC_SLOT_SWITCH_WORD &&
            slot->kind != TAC_SLOT_COLUMN)
            program->uniform_size += TAC_STRIDE;
        tac_expr_visit(slot->expr, &(tac_visitor){note_change, NULL, &slot->changes});
        if (slot->kind == TAC_SLOT_INPUT) TAC_APPEND(inputs, s);
        if (is_column) TAC_APPEND(columns, s);
        if (slot->changes) TAC_APPEND(changing, s);
    }
    program->columns = TAC_ARENA_KEEP(arena, columns);
    program->column_count = columns.count;
    program->inputs = TAC_ARENA_KEEP(arena, inputs);
    program->input_count = inputs.count;
    program->changing = TAC_ARENA_KEEP(arena, changing);
    program->changing_count = changing.count;
    TAC_FREE(columns.items, inputs.items, changing.items);
}

static void estimate_costs(const tac_compiler *c, tac_program *program)
{
    int32_t copies = 0;
    for (int32_t s = 0; s < c->slots.count; s++)
        copies += (c->slots.items[s].kind >= TAC_SLOT_SWITCH_WORD) + c->slots.items[s].written;
    bool has_loop = false;
    program->max_rows = TAC_LONG_BATCH;
    for (int32_t i = 0; i < c->code.count; i++) {
        if (c->code.items[i].code > TAC_CODE_FALLBACK) program->max_rows = TAC_BLOCK;
        program->has_search |= c->code.items[i].search != NULL;
        has_loop |= c->code.items[i].code == TAC_CODE_REPEAT;
    }
    if (program->result_count) program->max_rows = TAC_VALUES_BATCH;
    int64_t kernels = 2 * (int64_t)c->code.count;
    program->dense_from = (int32_t)(TAC_BLOCK * (kernels + PLACING_COST) /
                                    (kernels + LISTING_COST + (int64_t)copies * COPYING_COST));
    program->weight = tac_needs_one_thread(program->rule, &program->effects, 1)
                          ? 0
                          : 1 + c->code.count / KERNELS_PER_WEIGHT +
                                (program->has_search ? SEARCH_WEIGHT : 0) +
                                (has_loop ? LOOP_WEIGHT : 0);
}

/* Marks the instructions that can reuse the lanes that were listed last. It runs before registers
 * are shared, while each mask has its own slot. After a jump or a fallback, the lanes must be
 * listed again. */
static void find_kept_lanes(tac_compiler *c)
{
    int32_t *jumps_to = tac_allocate((size_t)c->code.count + 1, sizeof *jumps_to);
    for (int32_t i = 0; i < c->code.count; i++)
        if (c->code.items[i].code == TAC_CODE_SKIP || c->code.items[i].code == TAC_CODE_REPEAT)
            jumps_to[c->code.items[i].target] = true;
    for (int32_t i = 0, mask = -1; i < c->code.count; i++) {
        tac_instruction *instruction = &c->code.items[i];

        if (jumps_to[i] || instruction->code == TAC_CODE_FALLBACK) mask = -1;
        if (instruction->code <= TAC_CODE_SKIP) continue;
        instruction->keeps_lanes = instruction->slots.mask == mask;
        mask = instruction->slots.mask;
    }
    free(jumps_to);
}

const tac_program *tac_compiler_close(tac_compiler *c, tac_program program)
{
    tac_arena *arena = c->shared->arena;
    find_kept_lanes(c);
    tac_allocate_registers(c, (int32_t *)program.results, program.result_count);
    estimate_costs(c, &program);
    lay_out(c, &program);
    program.code = TAC_ARENA_KEEP(arena, c->code);
    program.length = c->code.count;
    program.slots = TAC_ARENA_KEEP(arena, c->slots);
    program.slot_count = c->slots.count;
    tac_names_free(&c->slot_numbers);
    TAC_FREE(c->code.items, c->slots.items, c->outer_masks.items, c->known.items,
             c->known_masks.items, c->guards.items);
    return tac_arena_copy(arena, &program, 1, sizeof program);
}

const tac_program *tac_compile_rule(tac_compilation *compilation, int32_t component,
                                    const tac_expr *rule)
{
    TAC_ASSERT(rule);
    const tac_expr *parts[2] = {NULL, NULL}; /* the terms that differ by row, and the others */
    tac_terms terms = tac_terms_of(compilation->arena, rule);
    for (int32_t i = 0; i < terms.count; i++) {
        const tac_expr **part = &parts[tac_expr_is_uniform(terms.items[i])];
        *part = tac_expr_both(compilation->arena, *part, terms.items[i]);
    }
    tac_compiler c = tac_compiler_open(compilation);
    c.ahead_values = parts;
    c.ahead_value_count = 1;
    int32_t on = tac_emit_test(&c, parts[0], TAC_SLOT_OF_ROWS);
    int32_t word = tac_slot_of(&c, TAC_SLOT_SWITCH_WORD, component);
    int32_t bit = tac_slot_of(&c, TAC_SLOT_SWITCH_BIT, component);
    c.slots.items[word].written = true;
    if (!c.spot.source) c.spot = rule->spot;
    tac_emit(&c, (tac_instruction){TAC_CODE_PLAIN, TAC_OP_SET_BITS, {word, {word, bit, on}}});
    return tac_compiler_close(
        &c, (tac_program){.component = component, .rule = rule, .precondition = parts[1]});
}

const tac_program *tac_compile_effects(tac_compilation *compilation, const tac_effect *effects)
{
    tac_compiler c = tac_compiler_open(compilation);
    c.written_fields = tac_own_writes(effects);
    tac_emit_effects(&c, effects, TAC_SLOT_OF_ROWS);
    return tac_compiler_close(&c, (tac_program){.effects = effects});
}

const tac_program *tac_compile_values(tac_compilation *compilation, const tac_expr *test,
                                      const tac_expr *const *values, int32_t count)
{
    tac_compiler c = tac_compiler_open(compilation);
    int32_t *results = tac_new_slot_list(&c, count + 1);
    c.ahead_values = &test;
    c.ahead_value_count = test != NULL;
    results[0] = tac_emit_test(&c, test, TAC_SLOT_OF_ROWS);
    c.ahead_mask = results[0];
    c.ahead_values = values;
    c.ahead_value_count = count;
    for (int32_t i = 0; i < count; i++) results[i + 1] = tac_emit_value(&c, values[i], results[0]);
    return tac_compiler_close(
        &c, (tac_program){.results = results,
                          .result_count = count + 1,
                          .test = test,
                          .values = tac_arena_copy(compilation->arena, values, (size_t)count,
                                                   sizeof *values)});
}
