/* A stable sort that does not allocate once its scratch has grown. qsort is neither. */
#ifndef TAC_BASE_SORT_H
#define TAC_BASE_SORT_H

#include "base/bytes.h"

typedef bool tac_precedes(const void *a, const void *b);

/* `scratch` may be NULL where an allocation does no harm. */
void tac_sort(void *items, int32_t count, size_t size, tac_precedes *precedes, tac_buffer *scratch);

bool tac_int_precedes(const void *a, const void *b);

#endif
