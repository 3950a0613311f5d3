/* Square roots and trigonometry in integers. */
#include "base/fixed.h"

tac_fixed tac_fixed_sqrt(tac_fixed a)
{
    return a > 0 ? (tac_fixed)tac_square_root((uint64_t)a << 16) : 0;
}

static int64_t magnitude(int64_t value) { return value < 0 ? -value : value; }

tac_fixed tac_fixed_distance(tac_fixed x0, tac_fixed y0, tac_fixed x1, tac_fixed y1)
{
    int64_t dx = tac_int_saturate(magnitude((int64_t)x1 - x0));
    int64_t dy = tac_int_saturate(magnitude((int64_t)y1 - y0));
    return tac_int_saturate(tac_square_root((uint64_t)(dx * dx + dy * dy)));
}

/* The series below work with 30 bits after the point. */
#define UNIT (INT64_C(1) << 30)
#define HALF_PI INT64_C(1686629713)

static tac_fixed round_to_fixed(int64_t value)
{
    int64_t step = UNIT / TAC_ONE;
    return (tac_fixed)((value + (value < 0 ? -step : step) / 2) / step);
}

/* The sine of an angle that is given in 2^32nds of a turn. */
static tac_fixed sine_of_turns(uint32_t turns)
{
    int64_t within = turns % UNIT;
    int64_t x = (turns & UNIT ? UNIT - within : within) * HALF_PI / UNIT;
    int64_t square = x * x / UNIT;
    int64_t sum = UNIT;
    for (int64_t n = 11; n > 1; n -= 2) sum = UNIT - square * sum / UNIT / (n * (n - 1));
    tac_fixed sine = round_to_fixed(x * sum / UNIT);
    return turns >> 31 ? -sine : sine;
}

/* Converts the magnitude of an angle to 2^32nds of a turn. Dropping the sign makes sine exactly odd
 * and cosine exactly even. Whole turns fall in the bits that the product loses. */
static uint32_t turns_of(int64_t angle)
{
    const uint64_t turns_per_radian = UINT64_C(44798133900177); /* 2^48 / 2 pi */
    return (uint32_t)((uint64_t)magnitude(angle) * turns_per_radian >> 32);
}

tac_fixed tac_long_sin(int64_t angle)
{
    tac_fixed sine = sine_of_turns(turns_of(angle));
    return angle < 0 ? -sine : sine;
}

tac_fixed tac_long_cos(int64_t angle) { return sine_of_turns(turns_of(angle) + (uint32_t)UNIT); }
tac_fixed tac_fixed_sin(tac_fixed angle) { return tac_long_sin(angle); }
tac_fixed tac_fixed_cos(tac_fixed angle) { return tac_long_cos(angle); }

/* Returns the arctangent of rise / run, where 0 <= rise <= run, or 0 if both are 0. A steep slope
 * is measured from the diagonal, which keeps the series' argument under 0.43. */
static int64_t arctangent(int64_t rise, int64_t run)
{
    if (!run) return 0;
    bool steep = 5 * rise > 2 * run;
    int64_t x = steep ? (rise - run) * UNIT / (rise + run) : rise * UNIT / run;
    int64_t square = x * x / UNIT;
    int64_t sum = 0;
    for (int64_t n = 15; n > 0; n -= 2) sum = UNIT / n - square * sum / UNIT;
    return x * sum / UNIT + (steep ? HALF_PI / 2 : 0);
}

tac_fixed tac_fixed_atan2(tac_fixed y, tac_fixed x)
{
    int64_t rise = magnitude(y);
    int64_t run = magnitude(x);
    int64_t angle = rise <= run ? arctangent(rise, run) : HALF_PI - arctangent(run, rise);
    if (x < 0) angle = 2 * HALF_PI - angle;
    return round_to_fixed(y < 0 ? -angle : angle);
}
