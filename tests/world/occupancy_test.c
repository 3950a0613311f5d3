/* Tests the search for the lowest free row against a scan of flags. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "world/occupancy.h"

static void expect_and_take(tac_occupancy *occupancy, char *taken, int32_t capacity, int seed)
{
    int32_t row = (int32_t)strlen(taken);
    if (tac_occupancy_lowest_free(occupancy) != row) cr_assert_fail("seed %d, row %d", seed, row);
    if (row == capacity) return;
    tac_occupancy_take(occupancy, row);
    taken[row] = 1;
}

Test(occupancy, finds_the_lowest_free_row_at_each_size_at_which_a_level_gains_a_word)
{
    static const int32_t sizes[] = {1, 63, 64, 65, 4095, 4096, 4097, 262143, 262144, 600000};
    char *taken = tac_allocate((size_t)sizes[TAC_COUNT(sizes) - 1] + 1, 1);
    tac_occupancy occupancy = {0};
    for (int seed = 0; seed < TAC_COUNT(sizes); seed++) {
        tac_rng rng = {(uint64_t)seed};
        int32_t capacity = sizes[seed];
        tac_occupancy_grow(&occupancy, capacity);
        for (int32_t row = 0; row < capacity; row++)
            if (!taken[row]) tac_occupancy_take(&occupancy, row);
        memset(taken, 1, (size_t)capacity);
        for (int round = 0; round < 200; round++) {
            for (int32_t n = tac_rng_between(&rng, 0, 3); n; n--) {
                int32_t row = tac_rng_between(&rng, 0, capacity - 1);
                tac_occupancy_release(&occupancy, row);
                taken[row] = 0;
            }
            for (int32_t n = tac_rng_between(&rng, 0, 4); n; n--)
                expect_and_take(&occupancy, taken, capacity, seed);
        }
    }
    tac_occupancy_clear(&occupancy);
    memset(taken, 0, (size_t)sizes[TAC_COUNT(sizes) - 1]);
    for (int32_t row = 0; row < 5000; row++) expect_and_take(&occupancy, taken, INT32_MAX, 0);
    tac_occupancy_free(&occupancy);
    free(taken);
}
