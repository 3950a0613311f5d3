/* Tests the sorts against qsort, with ties broken by each item's original index. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "base/random.h"
#include "base/sort.h"

enum { MOST_ITEMS = 5000, MOST_WORDS = 8, SEEDS = 600 };

typedef struct ranked {
    int64_t rank;
    int32_t index;
} ranked;

static int compare_ranked(const void *a, const void *b)
{
    const ranked *x = a;
    const ranked *y = b;
    if (x->rank != y->rank) return x->rank < y->rank ? -1 : 1;
    return x->index - y->index;
}

/* Keys of any spread, which are random, rising or falling, and may have one out of place. */
static int32_t make_keys(tac_rng *rng, int32_t *keys)
{
    static const int32_t most[] = {3, 40, 300, MOST_ITEMS};
    int32_t count = tac_rng_between(rng, 0, most[tac_rng_between(rng, 0, 3)]);
    int32_t direction = tac_rng_between(rng, -1, 1);
    int32_t shift = tac_rng_between(rng, 0, 31);
    uint32_t key = tac_mix32((uint32_t)tac_rng_between(rng, 0, 1000));
    for (int32_t i = 0; i < count; i++) {
        key += (uint32_t)(direction * tac_rng_between(rng, 0, 2));
        uint32_t noise = tac_mix32((uint32_t)tac_rng_between(rng, 0, 1 << 30)) >> shift;
        keys[i] = (int32_t)(direction ? key : key + noise);
    }
    if (count && tac_rng_between(rng, 0, 2) == 0) {
        int32_t odd = tac_rng_between(rng, 0, count - 1);
        keys[odd] = tac_rng_between(rng, 0, 1) ? INT32_MIN : INT32_MAX;
    }
    return count;
}

static void sort_plainly(const int32_t *keys, int32_t count, bool descending, ranked *order)
{
    for (int32_t i = 0; i < count; i++)
        order[i] = (ranked){descending ? -(int64_t)keys[i] : keys[i], i};
    qsort(order, (size_t)count, sizeof *order, compare_ranked);
}

static bool is_less(const void *a, const void *b)
{
    return *(const int32_t *)a < *(const int32_t *)b;
}

Test(sort, items_go_in_the_order_of_their_keys_and_equal_ones_keep_theirs)
{
    static int32_t keys[MOST_ITEMS];
    static int32_t items[MOST_ITEMS * MOST_WORDS];
    static ranked order[MOST_ITEMS];
    for (int seed = 0; seed < SEEDS; seed++) {
        tac_rng rng = {(uint64_t)seed};
        tac_buffer scratch = {0};
        int32_t count = make_keys(&rng, keys);
        int32_t way = seed % 4;
        int32_t words = tac_rng_between(&rng, 1, MOST_WORDS);
        int32_t key_word = way < 2 ? tac_rng_between(&rng, 0, words - 1) : 0;
        for (int32_t i = 0; i < count * words; i++)
            items[i] = i % words == key_word ? keys[i / words] : i;

        size_t size = (size_t)words * sizeof *items;
        if (way < 2)
            tac_sort_by_key(items, count, size,
                            (tac_sort_key){(size_t)key_word * sizeof *items, way == 1}, &scratch);
        else
            tac_sort(items, count, size, way == 2 ? tac_int_precedes : is_less, NULL);

        sort_plainly(keys, count, way == 1, order);
        for (int32_t i = 0; i < count * words; i++) {
            int32_t from = order[i / words].index;
            if (items[i] != (i % words == key_word ? keys[from] : from * words + i % words))
                cr_assert_fail("seed %d, item %d", seed, i / words);
        }
        tac_buffer_free(&scratch);
    }
}

Test(sort, ints_and_their_indexes_go_in_rising_order)
{
    static int32_t keys[MOST_ITEMS];
    static ranked order[MOST_ITEMS];
    tac_buffer scratch = {0};
    for (int seed = 0; seed < SEEDS; seed++) {
        int32_t count = make_keys(&(tac_rng){(uint64_t)seed}, keys);
        sort_plainly(keys, count, false, order);
        const uint32_t *indexes =
            tac_sort_indexes(keys, count, sizeof *keys, (tac_sort_key){0}, &scratch);
        bool moved = false;
        for (int32_t i = 0; i < count; i++) {
            moved |= order[i].index != i;
            if ((indexes ? (int32_t)indexes[i] : i) != order[i].index)
                cr_assert_fail("seed %d, index %d", seed, i);
        }
        cr_assert_eq(indexes != NULL, moved, "seed %d", seed);

        tac_sort_ints(keys, count, &scratch);
        for (int32_t i = 0; i < count; i++)
            if (keys[i] != order[i].rank) cr_assert_fail("seed %d, value %d", seed, i);
    }
    tac_buffer_free(&scratch);
}
