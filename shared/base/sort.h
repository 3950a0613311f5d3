/* Sorts that are stable, and that do not allocate once their scratch buffer has grown. qsort
 * promises neither. */
#ifndef TAC_BASE_SORT_H
#define TAC_BASE_SORT_H

#include "base/bytes.h"

typedef bool tac_precedes(const void *a, const void *b);

/* Sorts by a comparison. With a NULL `scratch`, it allocates its own. With tac_int_precedes, it is
 * tac_sort_by_key on the first four bytes of each item. */
void tac_sort(void *items, int32_t count, size_t size, tac_precedes *precedes, tac_buffer *scratch);

bool tac_int_precedes(const void *a, const void *b);

/* --- Sorts by an int32_t key, in linear time (radix_sort.c). Their `scratch` must not be NULL. */

typedef struct tac_sort_key {
    size_t offset; /* of the key in an item, in bytes */
    bool descending;
} tac_sort_key;

void tac_sort_ints(int32_t *values, int32_t count, tac_buffer *scratch);
void tac_sort_by_key(void *items, int32_t count, size_t size, tac_sort_key key,
                     tac_buffer *scratch);

/* Returns the items' indexes in sorted order, or NULL if the items are sorted already. It moves no
 * item. The result is lent until the scratch buffer is next used. */
const uint32_t *tac_sort_indexes(const void *items, int32_t count, size_t size, tac_sort_key key,
                                 tac_buffer *scratch);

#endif
