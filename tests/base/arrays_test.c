/* The heap and the binary search, against plain scans. */
#include <criterion/criterion.h>

#include "base/arrays.h"
#include "base/heap.h"
#include "base/random.h"

typedef struct entry {
    int32_t key, serial;
} entry;

typedef TAC_ARRAY(entry) entries;

static bool precedes(entry a, entry b)
{
    return a.key != b.key ? a.key < b.key : a.serial < b.serial;
}
TAC_DEFINE_HEAP(heap, entries, entry, precedes)

static entry take_least(entries *list)
{
    int32_t least = 0;
    for (int32_t i = 1; i < list->count; i++)
        if (precedes(list->items[i], list->items[least])) least = i;
    entry taken = list->items[least];
    list->items[least] = list->items[--list->count];
    return taken;
}

Test(heap, pops_the_least_between_any_pushes)
{
    for (int seed = 0; seed < 50; seed++) {
        tac_rng rng = {(uint64_t)seed};
        entries heap = {0};
        entries plain = {0};
        for (int32_t turn = 0; turn < 400 || plain.count; turn++) {
            if (turn < 400 && (!plain.count || tac_rng_between(&rng, 0, 4) < 3)) {
                entry added = {tac_rng_between(&rng, -seed, seed), turn};
                heap_push(&heap, added);
                TAC_APPEND(plain, added);
            } else {
                cr_assert_eq(heap_pop(&heap).serial, take_least(&plain).serial, "seed %d", seed);
            }
        }
        cr_assert_eq(heap.count, 0);
        TAC_FREE(heap.items, plain.items);
    }
}

Test(lower_bound, finds_the_first_key_that_is_not_less)
{
    const entry sorted[] = {{INT32_MIN}, {-3}, {4}, {4}, {4}, {9}};
    const int32_t keys[] = {INT32_MIN, -4, -3, 0, 4, 5, 9, 10, INT32_MAX};
    const int32_t places[] = {0, 1, 1, 2, 2, 5, 5, 6, 6};
    for (int32_t i = 0; i < TAC_COUNT(keys); i++)
        cr_expect_eq(tac_lower_bound(sorted, TAC_COUNT(sorted), sizeof(entry), keys[i]), places[i]);
    cr_expect_eq(tac_lower_bound(NULL, 0, sizeof(entry), 7), 0);
}
