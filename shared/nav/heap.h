/* A binary heap of 64-bit keys, least first. Callers put the priority in the high half. */
#ifndef TAC_NAV_HEAP_H
#define TAC_NAV_HEAP_H

#include "base/memory.h"

typedef TAC_ARRAY(uint64_t) tac_heap;

static inline void tac_heap_rise(uint64_t *keys, int32_t at, uint64_t key)
{
    for (; at && key < keys[(at - 1) / 2]; at = (at - 1) / 2) keys[at] = keys[(at - 1) / 2];
    keys[at] = key;
}

static inline void tac_heap_push(tac_heap *heap, uint64_t key)
{
    TAC_RESERVE(*heap, heap->count + 1);
    tac_heap_rise(heap->items, heap->count++, key);
}

/* The hole sinks to a leaf with no branch to mispredict, and the last key rises from there. */
static inline uint64_t tac_heap_pop(tac_heap *heap)
{
    uint64_t *keys = heap->items;
    uint64_t least = keys[0];
    int32_t count = --heap->count;
    int32_t at = 0;
    for (int32_t child = 1; child < count; child = 2 * at + 1) {
        child += keys[child + 1] < keys[child];
        keys[at] = keys[child];
        at = child;
    }
    if (at < count) tac_heap_rise(keys, at, keys[count]);
    return least;
}

#endif
