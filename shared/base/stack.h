/* A stack allocator for temporary memory. An allocation never moves, and the stack calls the
 * system's allocator only when it grows deeper than it has been before. */
#ifndef TAC_BASE_STACK_H
#define TAC_BASE_STACK_H

#include "base/memory.h"

typedef struct tac_stack_block {
    uint8_t *bytes;
    size_t size;
} tac_stack_block;

/* A position in a stack. To free everything taken since a mark was copied, assign it back to
 * `top`. */
typedef struct tac_stack_mark {
    uint8_t *next;
    size_t left;
    int32_t blocks; /* how many blocks are in use */
} tac_stack_mark;

/* A stack is empty when zeroed. */
typedef struct tac_stack {
    tac_stack_mark top;
    TAC_ARRAY(tac_stack_block) blocks;
} tac_stack;

__attribute__((cold)) void tac_stack_grow(tac_stack *stack, size_t size);
void tac_stack_free(tac_stack *stack);

/* Returns `size` bytes that start on a cache line. They are not cleared. */
static inline void *tac_stack_take(tac_stack *stack, size_t size)
{
    size = (size | 63) + 1;
    if (size > stack->top.left) tac_stack_grow(stack, size);
    stack->top.next += size;
    stack->top.left -= size;
    return stack->top.next - size;
}

#define TAC_STACK_NEW(stack, type, count)                                                          \
    ((type *)tac_stack_take(stack, (size_t)(count) * sizeof(type)))

#endif
