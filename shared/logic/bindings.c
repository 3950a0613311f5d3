/* Manages the memory of the bindings. It has a fixed size, so that binding never allocates. */
#include "logic/bindings.h"

#include <string.h>

#include "base/error.h"

enum { MEMORY_BYTES = 1 << 20 }; /* pages that are never touched take no memory */

void tac_bindings_free(tac_bindings *bindings)
{
    free(bindings->slots);
    tac_free_aligned(bindings->memory);
}

void tac_bindings_reset(tac_bindings *bindings, uint64_t layout)
{
    if (!bindings->slots) {
        bindings->slots = tac_allocate(TAC_BINDING_SLOTS, sizeof *bindings->slots);
        bindings->memory = tac_allocate_aligned(MEMORY_BYTES, 1);
    }
    if (bindings->count) memset(bindings->slots, 0, TAC_BINDING_SLOTS * sizeof *bindings->slots);
    bindings->layout = layout;
    bindings->count = 0;
    bindings->used = 0;
}

void *tac_bindings_add(tac_bindings *bindings, tac_binding_slot *slot, const void *owner,
                       int32_t key, size_t size, tac_stack *spare)
{
    TAC_ASSERT(owner && !slot->owner);
    size = (size | 63) + 1;
    if (bindings->count >= TAC_BINDING_SLOTS / 2 || size > MEMORY_BYTES - bindings->used)
        return tac_stack_take(spare, size);
    *slot = (tac_binding_slot){owner, key, bindings->memory + bindings->used};
    bindings->used += size;
    bindings->count++;
    return slot->binding;
}
