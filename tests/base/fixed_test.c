/* Tests Q16.16 against hand calculations and the C library's floating point, and tests random
 * draws. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "base/fixed.h"
#include "base/random.h"

enum { SEED = 11, SAMPLES = 200000, HALF = TAC_ONE / 2 };

/* Returns a value of any magnitude, from one step up to the whole range. */
static int32_t any_value(tac_rng *rng)
{
    int32_t value = tac_int_wrap((uint32_t)tac_rng_next(rng));
    return value / (1 << tac_rng_between(rng, 0, 30));
}

Test(fixed, products_and_quotients_round_toward_zero)
{
    cr_assert_eq(tac_fixed_multiply(3 * HALF, -5 * HALF), -15 * TAC_ONE / 4);
    cr_assert_eq(tac_fixed_multiply(-1, HALF), 0);
    cr_assert_eq(tac_fixed_divide(TAC_ONE, 3 * TAC_ONE), 21845);
    cr_assert_eq(tac_fixed_divide(-TAC_ONE, 3 * TAC_ONE), -21845);
    cr_assert_eq(tac_int_divide(-7, 2), -3);
    cr_assert_eq(tac_int_remainder(-7, 2), -1);
    cr_assert_eq(tac_fixed_floor(-1), -1);
    cr_assert_eq(tac_fixed_floor(INT32_MAX), 32767);
}

Test(fixed, every_edge_is_defined)
{
    cr_assert_eq(tac_int_add(INT32_MAX, 1), INT32_MIN);
    cr_assert_eq(tac_int_divide(INT32_MIN, -1), INT32_MIN);
    cr_assert_eq(tac_int_remainder(INT32_MIN, -1), 0);
    cr_assert_eq(tac_int_divide(5, 0), 0);
    cr_assert_eq(tac_int_remainder(5, 0), 0);
    cr_assert_eq(tac_fixed_divide(5, 0), 0);
    cr_assert_eq(tac_fixed_multiply(256 * TAC_ONE, 256 * TAC_ONE), 0);
    cr_assert_eq(tac_fixed_from_int(40000), INT32_MAX);
    cr_assert_eq(tac_fixed_from_int(-40000), INT32_MIN);
    cr_assert_eq(tac_fixed_sqrt(-4), 0);
    cr_assert_eq(tac_fixed_distance(INT32_MIN, INT32_MIN, INT32_MAX, INT32_MAX), INT32_MAX);
    cr_assert_eq(tac_fixed_distance(0, 0, 18000 * TAC_ONE, -24000 * TAC_ONE), 30000 * TAC_ONE);
}

Test(fixed, a_root_is_the_greatest_whose_square_fits)
{
    tac_rng rng = {SEED};
    cr_assert_eq(tac_square_root(UINT64_MAX), UINT32_MAX);
    for (int i = 0; i < SAMPLES; i++) {
        uint64_t root = (uint32_t)any_value(&rng) | 1;
        if (tac_square_root(root * root) != root || tac_square_root(root * root - 1) != root - 1)
            cr_assert_fail("seed %d: %" PRIu64, SEED, root);
    }
}

Test(fixed, trigonometry_is_within_one_step)
{
    tac_rng rng = {SEED};
    double worst = 0;
    for (int i = 0; i < SAMPLES; i++) {
        int32_t a = any_value(&rng);
        int32_t b = any_value(&rng);
        worst = fmax(worst, fabs(tac_fixed_sin(a) - TAC_ONE * sin((double)a / TAC_ONE)));
        worst = fmax(worst, fabs(tac_fixed_cos(a) - TAC_ONE * cos((double)a / TAC_ONE)));
        worst = fmax(worst, fabs(tac_fixed_atan2(a, b) - TAC_ONE * atan2(a, b)));
    }
    cr_assert_lt(worst, 1.0, "seed %d: %f steps out", SEED, worst);
    cr_assert_eq(tac_fixed_cos(0), TAC_ONE);
    cr_assert_eq(tac_fixed_atan2(0, -1), TAC_PI);
}

Test(fixed, decimals_are_exact_and_read_back)
{
    const tac_fixed_text texts[] = {tac_fixed_format(-HALF), tac_fixed_format(1),
                                    tac_fixed_format(INT32_MIN)};
    cr_assert_str_eq(texts[0].text, "-0.5");
    cr_assert_str_eq(texts[1].text, "0.0000152587890625");
    cr_assert_str_eq(texts[2].text, "-32768");
    tac_rng rng = {SEED};
    for (int i = 0; i < SAMPLES; i++) {
        int32_t value = any_value(&rng);
        int32_t back = 0;
        tac_fixed_text text = tac_fixed_format(value);
        if (!tac_fixed_parse(text.text, strlen(text.text), &back) || back != value ||
            strtod(text.text, NULL) * TAC_ONE != value)
            cr_assert_fail("seed %d: %s", SEED, text.text);
    }
}

Test(fixed, parsing_rounds_to_nearest_and_refuses_the_rest)
{
    static const struct {
        const char *text;
        int32_t value;
    } good[] = {{".5", HALF},    {"+2.", 2 * TAC_ONE},       {"0.1", 6554},
                {"-0.1", -6554}, {"0.00000762939453125", 1}, {"0.00000762939453124", 0}};
    static const char *const bad[] = {
        "",    ".",     "-",     "-.",           "1,5",
        "1e3", "1.2.3", "32768", "32767.999999", "99999999999999999999999"};
    int32_t value = 0;
    for (size_t i = 0; i < sizeof good / sizeof *good; i++)
        cr_assert(tac_fixed_parse(good[i].text, strlen(good[i].text), &value) &&
                      value == good[i].value,
                  "%s", good[i].text);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++)
        cr_assert_not(tac_fixed_parse(bad[i], strlen(bad[i]), &value), "%s", bad[i]);
}

/* Chi-squared over 256 cells has mean 255 and deviation 23. */
Test(random, draws_are_even_and_unrelated_to_their_neighbours)
{
    enum { EXPECTED = 400, ENTITY = 0, TICK, SITE, KINDS };
    for (int varied = ENTITY; varied < KINDS; varied++) {
        int counts[256] = {0};
        for (int32_t i = 0; i < 256 * EXPECTED; i++) {
            uint32_t pair[2];
            for (int32_t n = 0; n < 2; n++) {
                uint64_t key = tac_random_key(
                    SEED, tac_random_site("Wander", varied == SITE ? (uint32_t)n : 0),
                    varied == TICK ? 2 * i + n : 7, 0);
                pair[n] = tac_random_draw(key, varied == TICK     ? 5
                                               : varied == ENTITY ? 2 * i + n
                                                                  : i);
            }
            counts[pair[0] >> 28 << 4 | pair[1] >> 28]++;
        }
        double chi = 0;
        for (int c = 0; c < 256; c++) chi += pow(counts[c] - EXPECTED, 2) / EXPECTED;
        cr_assert(chi > 160 && chi < 350, "seed %d, case %d: %f", SEED, varied, chi);
    }
}

/* A root changes only at a square, so these are all the places where it could be out by one. */
Test(fixed, a_root_is_exact_on_both_sides_of_a_square)
{
    for (uint64_t root = 1; root <= UINT32_MAX; root += root < 1 << 26 ? 1 + root % 7 : 9973)
        if (tac_square_root(root * root) != root || tac_square_root(root * root - 1) != root - 1)
            cr_assert_fail("the square of %llu", (unsigned long long)root);
}
