/* A stable merge sort. Input that is sorted already costs one comparison for each item. */
#include "base/sort.h"

#include <string.h>

static void merge_sort(uint8_t *items, size_t count, size_t size, tac_precedes *precedes,
                       uint8_t *spare)
{
    if (count < 2) return;
    size_t half = count / 2;
    uint8_t *right = items + half * size;
    const uint8_t *end = items + count * size;
    merge_sort(items, half, size, precedes, spare);
    merge_sort(right, count - half, size, precedes, spare);
    if (!precedes(right, right - size)) return;

    const uint8_t *left = memcpy(spare, items, half * size);
    for (uint8_t *out = items; out < right; out += size) {
        if (right < end && precedes(right, left)) {
            memcpy(out, right, size);
            right += size;
        } else {
            memcpy(out, left, size);
            left += size;
        }
    }
}

void tac_sort(void *items, int32_t count, size_t size, tac_precedes *precedes, tac_buffer *scratch)
{
    if (count < 2) return;
    tac_buffer own = {0};
    if (!scratch) scratch = &own;
    if (precedes != tac_int_precedes)
        merge_sort(items, (size_t)count, size, precedes,
                   tac_buffer_reserve(scratch, (size_t)count / 2 * size));
    else if (size == sizeof(int32_t))
        tac_sort_ints(items, count, scratch);
    else
        tac_sort_by_key(items, count, size, (tac_sort_key){0}, scratch);
    tac_buffer_free(&own);
}

bool tac_int_precedes(const void *a, const void *b)
{
    return *(const int32_t *)a < *(const int32_t *)b;
}
