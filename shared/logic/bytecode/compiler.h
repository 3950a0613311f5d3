/* What the files of the compiler share. While a program is compiled, each value has a register of
 * its own; registers.c then lets those that are not needed at once share their room. */
#ifndef TAC_LOGIC_BYTECODE_COMPILER_H
#define TAC_LOGIC_BYTECODE_COMPILER_H

#include "logic/program.h"

/* A value that has been worked out already, in the rows of `mask`. */
typedef struct tac_known_value {
    const tac_expr *expr;
    /* Most values are one slot, and `second` is 0. It is the carry of a long value, or for an
     * entity that has been located, `slot` is its type and this is its row. */
    int32_t slot, second;
    int32_t mask;
} tac_known_value;

typedef struct tac_compiler {
    tac_compilation *shared;
    TAC_ARRAY(tac_instruction) code;
    TAC_ARRAY(tac_slot) slots;
    tac_ints outer_masks;   /* by slot: the mask that a mask was narrowed from */
    tac_names slot_numbers; /* by kind and value */
    TAC_ARRAY(tac_known_value) known;
    int32_t locals[TAC_MAX_LOCALS]; /* slots; 0 for one that comes from outside */
    int32_t local_count;            /* in scope */
    uint64_t written_fields;        /* tac_field_bit of each that the program writes on self */
    bool rows_repeat;               /* a batch may hold one row several times */
    tac_spot spot;

    /* What is sure to be evaluated from here on for the rows of `ahead_mask`: some values, and the
     * effects from this one on. Searches in it can share one pass. */
    int32_t ahead_mask;
    const tac_expr *const *ahead_values;
    int32_t ahead_value_count;
    const tac_effect *ahead_effects;
} tac_compiler;

/* --- Slots and instructions (compile.c). */

tac_compiler tac_compiler_open(tac_compilation *shared);
/* Completes `program`, whose `results` are slots of the compiler, and frees the compiler. */
const tac_program *tac_compiler_close(tac_compiler *c, tac_program program);

/* The one slot of that kind and value. */
int32_t tac_slot_of(tac_compiler *c, tac_slot_kind kind, int32_t value);
static inline int32_t tac_slot_of_int(tac_compiler *c, int32_t value)
{
    return tac_slot_of(c, TAC_SLOT_CONSTANT, value);
}
int32_t tac_slot_of_uniform(tac_compiler *c, const tac_expr *expr);
int32_t tac_slot_of_local(tac_compiler *c, int32_t local);
int32_t tac_new_register(tac_compiler *c);
int32_t tac_new_carry(tac_compiler *c);
int32_t *tac_new_slot_list(const tac_compiler *c, int32_t count);

void tac_emit(tac_compiler *c, tac_instruction instruction);
/* An instruction for the tree walker, which is given those of the first `count` locals in `read`.
 */
void tac_emit_walk(tac_compiler *c, tac_instruction instruction, uint64_t read, int32_t count);
/* Returns the new register that gets the result. */
int32_t tac_emit_kernel(tac_compiler *c, tac_op op, int32_t a, int32_t b, int32_t third);
/* What is emitted between these two is passed over if no row is in the mask. */
int32_t tac_begin_skip(tac_compiler *c, int32_t mask);
void tac_end_skip(tac_compiler *c, int32_t skip);

/* --- Expressions (values.c). */

/* Returns the slot that holds the value, which need be right only in the rows of `mask`. */
int32_t tac_emit_value(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* Returns the mask of those rows of `mask` where the test holds. A NULL test always does. */
int32_t tac_emit_test(tac_compiler *c, const tac_expr *test, int32_t mask);
/* Returns the mask of those rows of `mask` that are not in `chosen`. */
int32_t tac_emit_others(tac_compiler *c, int32_t chosen, int32_t mask);
/* Returns the mask of those rows of `mask` where the entity is not none. In some rules most are. */
int32_t tac_emit_nonzero(tac_compiler *c, int32_t value, int32_t mask);
/* The test of an `if()`. `masks` gets the rows for which each of its two values must be right. */
int32_t tac_emit_choice(tac_compiler *c, const tac_expr *select, int32_t mask, int32_t masks[2]);
/* One kernel, for an operation whose operands are in these slots. */
int32_t tac_emit_op(tac_compiler *c, const tac_expr *expr, const int32_t in[3]);
/* The plain kernel that has just made this value, for the caller to change. The value is then no
 * longer known. NULL if it was made before instruction `first`, or in another way. */
tac_instruction *tac_take_producer(tac_compiler *c, int32_t value, int32_t first);

/* A value that is known in all the rows of `mask`, as one slot or as a pair; or NULL. */
const tac_known_value *tac_find_known(const tac_compiler *c, const tac_expr *expr, bool is_pair,
                                      int32_t mask);
/* Forgets the values that read any of these locals, or of these fields of self. */
void tac_forget_values(tac_compiler *c, uint64_t locals, uint64_t own_fields);

/* --- Expressions that need 64 bits (long_values.c). */

typedef struct tac_halves {
    int32_t low, carry; /* slots */
} tac_halves;

tac_halves tac_emit_halves(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* What it comes to in 32 bits. */
int32_t tac_emit_narrowed(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* Any value that an effect stores, so that an overflow is reported. A long one is put straight into
 * the slot `column`, unless that is 0. */
int32_t tac_emit_stored(tac_compiler *c, const tac_expr *expr, int32_t mask,
                        const tac_effect *effect, int32_t column);

/* --- Searches (searches.c), effects (effects.c) and registers (registers.c). */

/* Only a long search has a carry. */
tac_halves tac_emit_search(tac_compiler *c, const tac_expr *search, int32_t mask);
void tac_emit_effects(tac_compiler *c, const tac_effect *effects, int32_t mask);
/* Renumbers the slots, in the code and in `results`. */
void tac_allocate_registers(tac_compiler *c, int32_t *results, int32_t result_count);

#endif
