/* Binary min-heaps in growable arrays, with the comparison inlined. */
#ifndef TAC_BASE_HEAP_H
#define TAC_BASE_HEAP_H

#include "base/memory.h"

/* Defines three functions for `heap_type`, a TAC_ARRAY of `type` whose first item is the least.
 * `precedes(a, b)` takes two items by value. It must be a total order, or else the order in which
 * ties are popped is not specified.
 *
 *   NAME_push(heap, item)
 *   NAME_pop(heap)              removes and returns the least item; the heap must not be empty
 *   NAME_rise(items, at, item)  adds the item to the heap that the first `at` items form
 *
 * A pop moves the hole at the root down to a leaf, with no branch to mispredict, and lets the last
 * item rise from there. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define TAC_DEFINE_HEAP(name, heap_type, type, precedes)                                           \
    static inline void name##_rise(type *items, int32_t at, type item)                             \
    {                                                                                              \
        for (; at && precedes(item, items[(at - 1) / 2]); at = (at - 1) / 2)                       \
            items[at] = items[(at - 1) / 2];                                                       \
        items[at] = item;                                                                          \
    }                                                                                              \
    static inline void name##_push(heap_type *heap, type item)                                     \
    {                                                                                              \
        TAC_RESERVE(*heap, heap->count + 1);                                                       \
        name##_rise(heap->items, heap->count++, item);                                             \
    }                                                                                              \
    static inline type name##_pop(heap_type *heap)                                                 \
    {                                                                                              \
        type *items = heap->items;                                                                 \
        type least = items[0];                                                                     \
        int32_t count = --heap->count;                                                             \
        int32_t at = 0;                                                                            \
        for (int32_t child = 1; child < count; at = child, child = 2 * at + 1) {                   \
            child += precedes(items[child + 1], items[child]);                                     \
            items[at] = items[child];                                                              \
        }                                                                                          \
        if (at < count) name##_rise(items, at, items[count]);                                      \
        return least;                                                                              \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* A heap of 64-bit keys. Callers put the priority in the high half. */
typedef TAC_ARRAY(uint64_t) tac_heap;
static inline bool tac_heap_less(uint64_t a, uint64_t b) { return a < b; }
TAC_DEFINE_HEAP(tac_heap, tac_heap, uint64_t, tac_heap_less)

#endif
