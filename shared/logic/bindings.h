/* A cache of bindings. A binding holds the addresses of the columns that a program or a native
 * component uses in one table. Looking those up would take most of a small world's tick, so a
 * binding is kept until some table's memory moves. */
#ifndef TAC_LOGIC_BINDINGS_H
#define TAC_LOGIC_BINDINGS_H

#include "base/stack.h"

typedef struct tac_binding_slot {
    const void *owner;
    int32_t key;
    void *binding;
} tac_binding_slot;

/* Zero is empty. */
typedef struct tac_bindings {
    uint64_t layout; /* of the worlds that the bindings point into */
    /* A hash table, which grows within `memory`. A small game's stays within one page, which
     * matters when many worlds take turns in the cache. */
    tac_binding_slot *slots;
    uint32_t slot_mask;
    int32_t count;
    uint8_t *memory;
    size_t used;
} tac_bindings;

void tac_bindings_free(tac_bindings *bindings);
__attribute__((cold)) void tac_bindings_reset(tac_bindings *bindings, uint64_t layout);

/* Returns the slot of a binding, or the empty slot where it would go. A new `layout` first empties
 * the cache. */
static inline tac_binding_slot *tac_bindings_find(tac_bindings *bindings, uint64_t layout,
                                                  const void *owner, int32_t key)
{
    if (bindings->layout != layout) tac_bindings_reset(bindings, layout);
    for (uint32_t at = ((uint32_t)(uintptr_t)owner + (uint32_t)key) * 0x9e3779b1U >> 16;; at++) {
        tac_binding_slot *slot = &bindings->slots[at & bindings->slot_mask];
        if (!slot->owner || (slot->owner == owner && slot->key == key)) return slot;
    }
}

/* Returns memory for a new binding, which starts on a cache line, for the caller to fill. It is
 * stored in the empty slot. If the cache is full, it comes from `spare` instead, and serves
 * once. The slot is no longer valid afterward. */
void *tac_bindings_add(tac_bindings *bindings, tac_binding_slot *slot, const void *owner,
                       int32_t key, size_t size, tac_stack *spare);

#endif
