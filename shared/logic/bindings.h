/* What programs and native components have been bound to in each table. Finding their columns would
 * be most of a small world's tick, so it is done once for as long as no table's memory moves. */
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
    uint64_t layout;         /* of the worlds that they are for */
    tac_binding_slot *slots; /* a hash table of TAC_BINDING_SLOTS */
    int32_t count;
    uint8_t *memory;
    size_t used;
} tac_bindings;

enum { TAC_BINDING_SLOTS = 2048 };

void tac_bindings_free(tac_bindings *bindings);
__attribute__((cold)) void tac_bindings_reset(tac_bindings *bindings, uint64_t layout);

/* The slot of a binding, or the empty one where it would go. */
static inline tac_binding_slot *tac_bindings_find(tac_bindings *bindings, uint64_t layout,
                                                  const void *owner, int32_t key)
{
    if (bindings->layout != layout) tac_bindings_reset(bindings, layout);
    for (uint32_t at = ((uint32_t)(uintptr_t)owner + (uint32_t)key) * 0x9e3779b1U >> 16;; at++) {
        tac_binding_slot *slot = &bindings->slots[at % TAC_BINDING_SLOTS];
        if (!slot->owner || (slot->owner == owner && slot->key == key)) return slot;
    }
}

/* Memory for a binding, which starts on a cache line and which the caller fills. It is kept in the
 * empty slot; or if there are too many, it is taken from `spare` and serves once. */
void *tac_bindings_add(tac_bindings *bindings, tac_binding_slot *slot, const void *owner,
                       int32_t key, size_t size, tac_stack *spare);

#endif
