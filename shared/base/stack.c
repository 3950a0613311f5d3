/* Growing and freeing the blocks of memory that a tac_stack is made of. */
#include "base/stack.h"

enum { BLOCK_BYTES = 1 << 20 }; /* pages that are never touched take no memory */

void tac_stack_grow(tac_stack *stack, size_t size)
{
    if (stack->top.blocks == stack->blocks.count) TAC_APPEND(stack->blocks, (tac_stack_block){0});
    tac_stack_block *block = &stack->blocks.items[stack->top.blocks];
    if (!block->bytes || block->size < size) {
        tac_free_aligned(block->bytes);
        block->size = size < BLOCK_BYTES ? BLOCK_BYTES : size;
        block->bytes = tac_allocate_aligned(block->size, 1);
    }
    stack->top = (tac_stack_mark){block->bytes, block->size, stack->top.blocks + 1};
}

void tac_stack_free(tac_stack *stack)
{
    for (int32_t i = 0; i < stack->blocks.count; i++)
        tac_free_aligned(stack->blocks.items[i].bytes);
    free(stack->blocks.items);
    *stack = (tac_stack){0};
}
