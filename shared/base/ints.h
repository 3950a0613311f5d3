/* Small operations on growable arrays, chiefly on short lists of ints that serve as sets. */
#ifndef TAC_BASE_INTS_H
#define TAC_BASE_INTS_H

#include <string.h>

#include "base/memory.h"

/* Appends `added` items from `source`, which must not lie in the array. */
#define TAC_EXTEND(array, source, added)                                                           \
    ((added) ? TAC_RESERVE(array, (array).count + (added)),                                        \
     memcpy((array).items + (array).count, source, (size_t)(added) * sizeof *(array).items),       \
     (void)((array).count += (added)) : (void)0)

static inline bool tac_ints_contain(tac_ints list, int32_t value)
{
    for (int32_t i = 0; i < list.count; i++)
        if (list.items[i] == value) return true;
    return false;
}

/* Whether the list holds any of the values. It takes time in proportion to both counts. */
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
