/* The bytecode compiler's state, and the functions that its files share. While a program is being
 * compiled, each value has a register of its own. registers.c then lets values share a register if
 * they are not needed at the same time. */
#ifndef TAC_LOGIC_BYTECODE_COMPILER_H
#define TAC_LOGIC_BYTECODE_COMPILER_H

#include "logic/program.h"

/* A value that has already been computed for the rows of `mask`, and can be reused. */
typedef struct tac_known_value {
    const tac_expr *expr;
    /* Most values are one slot, and `second` is 0. A long value has its carry in `second`. An
     * entity that has been located has its type in `slot` and its row in `second`. */
    int32_t slot, second;
    int32_t mask;
} tac_known_value;

/* A mask that has already been narrowed from `outer`. Reusing it lets the values that are known for
 * its rows be reused too, as the two halves of a vector need. */
typedef struct tac_known_mask {
    const tac_expr *test; /* it has the rows where this holds; or if NULL, those not in `chosen` */
    int32_t chosen, outer, slot;
    int32_t guard; /* the mask of the innermost skip round it; it is garbage if that was taken */
} tac_known_mask;

typedef struct tac_compiler {
    tac_compilation *shared;
    TAC_ARRAY(tac_instruction) code;
    TAC_ARRAY(tac_slot) slots;
    tac_ints outer_masks;   /* by slot: the mask that a mask was narrowed from */
    tac_names slot_numbers; /* by kind and value */
    TAC_ARRAY(tac_known_value) known;
    TAC_ARRAY(tac_known_mask) known_masks;
    tac_ints guards;                /* the masks of the skips that are open */
    int32_t locals[TAC_MAX_LOCALS]; /* the slot of each, or 0 if it is an input */
    int32_t local_count;            /* the locals that are in scope */
    uint64_t written_fields;        /* a bit for each field that the program writes on self */
    bool rows_repeat;               /* a batch may hold one row several times */
    tac_source_span spot;

    /* The values and the effects that are sure to be evaluated later for the rows of `ahead_mask`.
     * The searches in them can share one pass with the search that is being compiled. */
    int32_t ahead_mask;
    const tac_expr *const *ahead_values;
    int32_t ahead_value_count;
    const tac_effect *ahead_effects;
} tac_compiler;

/* --- Slots and instructions (compile.c). */

/* Begins a program. The caller must end it with tac_compiler_close. */
tac_compiler tac_compiler_open(tac_compilation *shared);
/* Completes `program`, whose `results` are slots of the compiler, and frees the compiler. */
const tac_program *tac_compiler_close(tac_compiler *c, tac_program program);

/* Returns the one slot that has that kind and value, and adds it if it is new. */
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

/* Appends an instruction. */
void tac_emit(tac_compiler *c, tac_instruction instruction);
/* Appends an instruction for the tree walker. Of the first `count` locals, it is given those that
 * have a bit in `read`. */
void tac_emit_walk(tac_compiler *c, tac_instruction instruction, uint64_t read, int32_t count);
/* Appends a plain kernel, and returns the new register that gets its result. */
int32_t tac_emit_kernel(tac_compiler *c, tac_op op, int32_t a, int32_t b, int32_t third);
/* The code that is emitted between these two calls is skipped if no row is in the mask. */
int32_t tac_begin_skip(tac_compiler *c, int32_t mask);
void tac_end_skip(tac_compiler *c, int32_t skip);

/* --- Expressions (values.c). */

/* Returns the slot that holds the value, which need be right only in the rows of `mask`. */
int32_t tac_emit_value(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* Returns the mask of those rows of `mask` where the test holds. A NULL test always does. */
int32_t tac_emit_test(tac_compiler *c, const tac_expr *test, int32_t mask);
/* Returns the mask of those rows of `mask` that are not in `chosen`. */
int32_t tac_emit_others(tac_compiler *c, int32_t chosen, int32_t mask);
/* Returns the mask of those rows of `mask` where the value is not zero. */
int32_t tac_emit_nonzero(tac_compiler *c, int32_t value, int32_t mask);
/* Emits the test of an `if()`, and returns its slot. `masks` gets the rows for which each of the
 * two branches must be right. */
int32_t tac_emit_choice(tac_compiler *c, const tac_expr *select, int32_t mask, int32_t masks[2]);
/* Emits the kernel of an operation whose operands are in these slots, and returns its register. */
int32_t tac_emit_op(tac_compiler *c, const tac_expr *expr, const int32_t in[3]);
/* Returns the plain kernel that has just produced this value, so that the caller can fuse more work
 * into it. The value is then no longer known. Returns NULL if the value was produced before
 * instruction `first`, or by anything else. */
tac_instruction *tac_take_producer(tac_compiler *c, int32_t value, int32_t first);

/* Finds a value that is known in all the rows of `mask`, as one slot or as a pair. NULL if there is
 * none. */
const tac_known_value *tac_find_known(const tac_compiler *c, const tac_expr *expr, bool is_pair,
                                      int32_t mask);
/* Forgets the values that read any of these locals, or of these fields of self. */
void tac_forget_values(tac_compiler *c, uint64_t locals, uint64_t own_fields);

/* --- Expressions that need 64 bits (long_values.c). */

typedef struct tac_halves {
    int32_t low, carry; /* slots */
} tac_halves;

/* Emits all 64 bits of a value. */
tac_halves tac_emit_halves(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* Emits an expression that needs 64 bits, and returns the slot of its result clamped to 32. */
int32_t tac_emit_narrowed(tac_compiler *c, const tac_expr *expr, int32_t mask);
/* Emits a value that an effect stores, so that an overflow is reported. A long value goes straight
 * into the slot `column`, unless that is 0. */
int32_t tac_emit_stored(tac_compiler *c, const tac_expr *expr, int32_t mask,
                        const tac_effect *effect, int32_t column);

/* --- Loops over lists and ranges (counting.c). */

/* Emits a loop's sum or best. Only a long sum has a carry. */
tac_halves tac_emit_loop(tac_compiler *c, const tac_expr *loop, int32_t mask);
/* Emits a TAC_EFFECT_LOOP, a shuffle or a sort. */
void tac_emit_list_effect(tac_compiler *c, const tac_effect *effect, int32_t mask);

/* --- Searches (searches.c), effects (effects.c) and registers (registers.c). */

/* Emits a sum or a best. Only a long search has a carry. */
tac_halves tac_emit_search(tac_compiler *c, const tac_expr *search, int32_t mask);
/* If the search or loop is one half of a sum of vectors, returns the other half, provided that it
 * is yet to be computed and can be computed now. Otherwise NULL. */
const tac_expr *tac_find_other_half(const tac_compiler *c, const tac_expr *sum, int32_t mask);
void tac_emit_effects(tac_compiler *c, const tac_effect *effects, int32_t mask);
/* Lets values share registers, and renumbers the slots in the code and in `results`. */
void tac_allocate_registers(tac_compiler *c, int32_t *results, int32_t result_count);

#endif
