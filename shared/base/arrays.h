/* Small operations on arrays: appending, freeing, binary search, and short lists of ints that serve
 * as sets. */
#ifndef TAC_BASE_ARRAYS_H
#define TAC_BASE_ARRAYS_H

#include <string.h>

#include "base/memory.h"

/* Appends `added` items to a TAC_ARRAY from `source`, which must not lie in that array. */
#define TAC_EXTEND(array, source, added)                                                           \
    do {                                                                                           \
        if (!(added)) break;                                                                       \
        TAC_RESERVE(array, (array).count + (added));                                               \
        memcpy((array).items + (array).count, source, (size_t)(added) * sizeof *(array).items);    \
        (array).count += (added);                                                                  \
    } while (0)

static inline void tac_free_each(void *const *blocks, int32_t count)
{
    for (int32_t i = 0; i < count; i++) free(blocks[i]);
}

/* Calls free() on each argument. All of them are evaluated before any is freed. */
#define TAC_FREE(...) tac_free_each((void *[]){__VA_ARGS__}, TAC_COUNT(((void *[]){__VA_ARGS__})))

/* The index of the first item whose key is at least `key`, or `count` if there is none. Each item
 * has `size` bytes and begins with its int32_t key, by which the items are sorted. */
static inline int32_t tac_lower_bound(const void *items, int32_t count, size_t size, int32_t key)
{
    int32_t low = 0;
    for (int32_t high = count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (*(const int32_t *)((const char *)items + (size_t)middle * size) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline bool tac_ints_contain(tac_ints list, int32_t value)
{
    for (int32_t i = 0; i < list.count; i++)
        if (list.items[i] == value) return true;
    return false;
}

/* Whether the list holds any of the values. Its time is the product of the two counts. */
static inline bool tac_ints_contain_any(tac_ints list, const int32_t *values, int32_t count)
{
    for (int32_t i = 0; list.count && i < count; i++)
        if (tac_ints_contain(list, values[i])) return true;
    return false;
}

static inline void tac_ints_add_once(tac_ints *list, int32_t value)
{
    if (!tac_ints_contain(*list, value)) TAC_APPEND(*list, value);
}

#endif
