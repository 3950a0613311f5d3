/* A stable sort of tac_sort_item. It is specialised for speed, because an order to an army sorts it
 * five times in one tick. */
#include <string.h>

#include "nav/nav.h"

enum { RADIX_COUNT = 256 }; /* from this many items, sorting by bytes is quicker than merging */

static bool precedes(tac_sort_item a, tac_sort_item b)
{
    return (a.key < b.key) | ((a.key == b.key) & (a.tie < b.tie));
}

static void merge_sort(tac_sort_item *items, int32_t count, tac_sort_item *spare)
{
    if (count < 2) return;
    int32_t half = count / 2;
    merge_sort(items, half, spare);
    merge_sort(items + half, count - half, spare);
    if (!precedes(items[half], items[half - 1])) return;
    const tac_sort_item *left = memcpy(spare, items, (size_t)half * sizeof *items);
    int32_t l = 0;
    for (int32_t r = half; l < half && r < count;) {
        /* Choose by indexing, since a branch here would be unpredictable. */
        const tac_sort_item *heads[2] = {&left[l], &items[r]};
        bool takes_right = precedes(items[r], left[l]);
        items[l + r - half] = *heads[takes_right];
        r += takes_right;
        l += !takes_right;
    }
    memcpy(items + count - (half - l), left + l, (size_t)(half - l) * sizeof *items);
}

/* Returns the key or the tie as an unsigned number with the same order. */
static uint64_t key_of(const tac_sort_item *item, bool by_key)
{
    return (uint64_t)(by_key ? item->key : item->tie) ^ UINT64_C(1) << 63;
}

/* Sorts by the bytes of each key's distance from the least key, lowest byte first. */
static void radix_sort(tac_sort_item *items, int32_t count, tac_sort_item *spare, bool by_key)
{
    uint64_t least = UINT64_MAX;
    uint64_t most = 0;
    for (int32_t i = 0; i < count; i++) {
        uint64_t key = key_of(&items[i], by_key);
        least = key < least ? key : least;
        most = key > most ? key : most;
    }
    tac_sort_item *from = items;
    for (int shift = 0; shift < 64 && (most - least) >> shift; shift += 8) {
        tac_sort_item *to = from == items ? spare : items;
        int32_t starts[256 + 1] = {0};
        for (int32_t i = 0; i < count; i++)
            starts[((key_of(&from[i], by_key) - least) >> shift & 0xFF) + 1]++;
        for (int byte = 1; byte < 256; byte++) starts[byte] += starts[byte - 1];
        for (int32_t i = 0; i < count; i++)
            to[starts[(key_of(&from[i], by_key) - least) >> shift & 0xFF]++] = from[i];
        from = to;
    }
    if (from != items) memcpy(items, from, (size_t)count * sizeof *items);
}

void tac_nav_sort(tac_nav *nav, tac_sort_item *items, int32_t count)
{
    int32_t in_order = 1;
    while (in_order < count && !precedes(items[in_order], items[in_order - 1])) in_order++;
    if (in_order >= count) return;
    TAC_RESERVE(nav->sort_scratch, tac_max(count, nav->count));
    if (count < RADIX_COUNT) {
        merge_sort(items, count, nav->sort_scratch.items);
        return;
    }
    radix_sort(items, count, nav->sort_scratch.items, false);
    radix_sort(items, count, nav->sort_scratch.items, true);
}
