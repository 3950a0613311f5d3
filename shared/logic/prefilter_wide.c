/* The prefilter's kernel, for eight rows at a time. */
#include "base/fixed.h"
#include "base/wide.h"
#include "logic/prefilter.h"

/* Adding 2^31 to both sides makes a signed comparison give the unsigned result. */
TAC_INLINE tac_wide fails(const tac_prefilter_test *test, int32_t row)
{
    tac_wide values = wide_and(wide_load(test->values + row), wide_of(tac_int_wrap(test->mask)));
    return wide_less(wide_of(tac_int_wrap((1U << 31) + test->span)),
                     wide_add(values, wide_of(tac_int_wrap((1U << 31) - test->low))));
}

TAC_INLINE bool any_bit(tac_wide lanes) { return wide_bits(wide_is_zero(lanes)) != 0xff; }

TAC_INLINE int filter_rows(const tac_prefilter_test *restrict tests, int32_t count, tac_range rows,
                           int32_t *switches, int32_t bit)
{
    tac_wide passed = wide_of(0);
    tac_wide changed = wide_of(0);
    const tac_prefilter_test first = tests[0];
    const tac_prefilter_test second = tests[count > 1];
    for (int32_t row = rows.first; row < rows.end; row += TAC_LANES) {
        tac_wide failed = fails(&first, row);
        if (count > 1) failed = wide_or(failed, fails(&second, row));
        for (int32_t i = 2; i < count; i++) failed = wide_or(failed, fails(&tests[i], row));
        tac_wide on = wide_unless(failed, wide_of(bit));
        tac_wide words = wide_load(switches + row);
        tac_wide change = wide_xor(wide_and(words, wide_of(bit)), on);
        wide_store(switches + row, wide_xor(words, change));
        passed = wide_or(passed, on);
        changed = wide_or(changed, change);
    }
    return (any_bit(passed) ? TAC_PREFILTER_PASSED : 0) |
           (any_bit(changed) ? TAC_PREFILTER_CHANGED : 0);
}

int tac_prefilter_wide(const tac_prefilter_test *tests, int32_t count, tac_range rows,
                       int32_t *switches, int32_t bit)
{
    if (count == 1) return filter_rows(tests, 1, rows, switches, bit);
    if (count == 2) return filter_rows(tests, 2, rows, switches, bit);
    return count == 3 ? filter_rows(tests, 3, rows, switches, bit)
                      : filter_rows(tests, count, rows, switches, bit);
}
