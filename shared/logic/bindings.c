/* Manages the memory of the bindings. It has a fixed size, so that binding never allocates. */
#include "logic/bindings.h"

#include <string.h>

#include "base/error.h"

enum {
    MEMORY_BYTES = 1 << 20, /* pages that are never touched take no memory */
    FIRST_SLOTS = 32,
    MOST_SLOTS = 2048,
};

void tac_bindings_free(tac_bindings *bindings) { tac_free_aligned(bindings->memory); }

static void *take(tac_bindings *bindings, size_t size)
{
    bindings->used += size;
    return bindings->memory + bindings->used - size;
}

/* The table's size is a multiple of a cache line. */
static void make_table(tac_bindings *bindings, uint32_t count)
{
    const size_t size = count * sizeof *bindings->slots;
    bindings->slots = memset(take(bindings, size), 0, size);
    bindings->slot_mask = count - 1;
}

void tac_bindings_reset(tac_bindings *bindings, uint64_t layout)
{
    if (!bindings->memory) bindings->memory = tac_allocate_aligned(MEMORY_BYTES, 1);
    bindings->layout = layout;
    bindings->count = 0;
    bindings->used = 0;
    make_table(bindings, bindings->slots ? bindings->slot_mask + 1 : FIRST_SLOTS);
}

/* Doubles the table, if there is room. The bindings themselves stay where they are. */
static void grow(tac_bindings *bindings)
{
    const tac_binding_slot *old = bindings->slots;
    const uint32_t count = bindings->slot_mask + 1;
    if (count == MOST_SLOTS || 2 * sizeof *old * count > MEMORY_BYTES - bindings->used) return;
    make_table(bindings, 2 * count);
    for (const tac_binding_slot *slot = old; slot < old + count; slot++)
        if (slot->owner)
            *tac_bindings_find(bindings, bindings->layout, slot->owner, slot->key) = *slot;
}

static bool is_full(const tac_bindings *bindings)
{
    return (uint32_t)bindings->count > bindings->slot_mask / 2;
}

void *tac_bindings_add(tac_bindings *bindings, tac_binding_slot *slot, const void *owner,
                       int32_t key, size_t size, tac_stack *spare)
{
    TAC_ASSERT(owner && !slot->owner);
    size = (size | 63) + 1;
    if (is_full(bindings) || size > MEMORY_BYTES - bindings->used)
        return tac_stack_take(spare, size);
    void *binding = take(bindings, size);
    *slot = (tac_binding_slot){owner, key, binding};
    bindings->count++;
    if (is_full(bindings)) grow(bindings);
    return binding;
}
