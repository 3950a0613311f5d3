/* Working memory that is taken and given back in order. What has been taken never moves, and once
 * the stack has been as deep, taking more does not allocate. */
#ifndef TAC_BASE_STACK_H
#define TAC_BASE_STACK_H

#include "base/memory.h"

typedef struct tac_stack_block {
    uint8_t *bytes;
    size_t size;
} tac_stack_block;

/* How full a stack is. To give memory back, put an earlier one back in `top`. */
typedef struct tac_stack_mark {
    uint8_t *next;
    size_t left;
    int32_t blocks; /* in use */
} tac_stack_mark;

/* Zero is empty. */
typedef struct tac_stack {
    tac_stack_mark top;
    TAC_ARRAY(tac_stack_block) blocks;
} tac_stack;

__attribute__((cold)) void tac_stack_grow(tac_stack *stack, size_t size);
void tac_stack_free(tac_stack *stack);

/* It starts on a cache line, and holds zeros or whatever was last there. */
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
