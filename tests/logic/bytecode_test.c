/* Tests bytecode against a reference that is written here from the manual, and the vector kernels
 * against the portable ones. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/simd.h"
#include "logic/long_ops.h"
#include "support/game.h"

static int32_t awkward_value(tac_rng *rng)
{
    static const int32_t edges[] = {0,     1,     -1,     INT32_MAX, INT32_MIN, TAC_ONE, -TAC_ONE,
                                    32767, 32768, -32768, -32769,    3 << 24,   4 << 24};
    if (tac_rng_between(rng, 0, 3) == 0)
        return tac_int_add(edges[tac_rng_between(rng, 0, TAC_COUNT(edges) - 1)],
                           tac_rng_between(rng, -2, 2) / 2);
    int32_t value = tac_int_wrap((uint32_t)tac_rng_next(rng));
    return value / (1 << tac_rng_between(rng, 0, 30));
}

enum { COUNT = 256, OUT = 5 };

/* Each operand is a column, or one value for all, by a bit of `uniform`. */
static void check_kernels(const tac_kernels *kernels, int32_t values[OUT + 1][COUNT], int uniform)
{
    const tac_kernel_slots wiring = {OUT, {0, 1, 2}, 3, 4};
    tac_operand operands[OUT + 1];
    int32_t repeated[OUT + 1][TAC_STRIDE];
    for (int o = 0; o <= OUT; o++) {
        for (int i = 0; i < TAC_STRIDE; i++) repeated[o][i] = values[o][0];
        operands[o] =
            uniform >> o & 1 ? (tac_operand){repeated[o], 0} : (tac_operand){values[o], TAC_STRIDE};
    }
    for (int k = 0; k < 2 * TAC_OP_LOW_HALF; k++) {
        tac_op op = (tac_op)(k / 2);
        (k % 2 ? kernels->masked : kernels->plain)[op](operands, &wiring, COUNT);
        for (int i = 0; i < COUNT; i++) {
            int32_t in[OUT];
            for (int o = 0; o < OUT; o++) in[o] = tac_operand_at(operands[o], i);
            int32_t expected = k % 2 && !in[3] ? in[4] : tac_op_apply(op, in[0], in[1], in[2]);
            if (values[OUT][i] != expected)
                cr_assert_fail("op %d on %d, %d, %d: %d, not %d", op, in[0], in[1], in[2],
                               values[OUT][i], expected);
        }
    }
}

/* Checks that a checked kernel is right for the rows that it does, and leaves the others alone.
 * Returns how many it did. */
static int32_t check_checked_kernel(tac_checked_kernel *kernel, tac_op op,
                                    int32_t values[OUT + 1][COUNT])
{
    tac_operand operands[OUT + 1];
    for (int o = 0; o <= OUT; o++) operands[o] = (tac_operand){values[o], TAC_STRIDE};
    for (int i = 0; i < COUNT; i++) values[OUT][i] = i;
    int32_t done = kernel(operands, &(tac_kernel_slots){OUT, {0, 1, 2}, 3, 4}, COUNT);
    for (int i = 0; i < COUNT; i++) {
        tac_long expected = i >= done      ? i
                            : values[3][i] ? tac_long_apply(op, values[0][i], values[1][i], 0)
                                           : values[4][i];
        if (values[OUT][i] != expected)
            cr_assert_fail("op %d on %d, %d: %d", op, values[0][i], values[1][i], values[OUT][i]);
    }
    return done;
}

Test(kernels, checked_ones_stop_before_an_overflow)
{
    tac_rng rng = {7};
    int32_t values[OUT + 1][COUNT];
    int32_t done[TAC_OP_COUNT] = {0};
    int32_t stops[TAC_OP_COUNT] = {0};
    for (int round = 0; round < 4000; round++) {
        tac_kernels kernels;
        tac_kernels_choose(&kernels, round % 2 && tac_simd_available());
        for (int i = 0; i < COUNT; i++) {
            for (int o = 0; o < OUT; o++) values[o][i] = awkward_value(&rng);
            values[3][i] = tac_rng_between(&rng, 0, 40) == 0;
        }
        for (int op = 0; op < TAC_OP_COUNT; op++) {
            if (!kernels.checked[op]) continue;
            int32_t rows = check_checked_kernel(kernels.checked[op], (tac_op)op, values);
            done[op] += rows;
            stops[op] += rows < COUNT;
        }
    }
    for (int op = 0; op < TAC_OP_COUNT; op++)
        cr_expect(!tac_op_may_overflow((tac_op)op) || (done[op] > 100 * COUNT && stops[op]),
                  "op %d", op);
}

/* Chooses sides whose hypotenuse is a whole number, where a rounded root would be wrong. Some are
 * short. */
static void choose_triangle(tac_rng *rng, int32_t longest, int32_t *a, int32_t *b)
{
    int32_t scale = tac_rng_between(rng, 1, longest / 4 - 1);
    *a = tac_rng_between(rng, 0, 2) ? 3 * scale : (int32_t)sqrt(8.0 * scale);
    *b = 4 * scale - tac_rng_between(rng, 0, 1);
}

/* Chooses quotients that are whole or very nearly so, and small enough to be estimated. */
static void choose_ratio(tac_rng *rng, int shift, int32_t *a, int32_t *b)
{
    *b = awkward_value(rng);
    int64_t most = ((int64_t)INT32_MAX << shift) / (llabs(*b) + 1);
    int64_t quotient = tac_rng_between(rng, 0, most < 1 << 20 ? (int32_t)most : 1 << 20);
    *a = tac_int_wrap(quotient * *b / (1 << shift) + tac_rng_between(rng, -1, 1));
    if (tac_rng_between(rng, 0, 1)) *a = tac_int_subtract(0, *a);
}

Test(kernels, equal_the_definition_on_awkward_values)
{
    tac_rng rng = {5};
    tac_kernels kernels[2];
    int32_t values[OUT + 1][COUNT];
    for (int simd = 0; simd < 2; simd++)
        tac_kernels_choose(&kernels[simd], simd && tac_simd_available());
    for (int round = 0; round < 600; round++) {
        for (int i = 0; i < COUNT; i++) {
            for (int o = 0; o < OUT; o++) values[o][i] = awkward_value(&rng);
            values[3][i] *= tac_rng_between(&rng, 0, 1);
            if (round % 6 < 2)
                choose_triangle(&rng, round % 2 ? INT32_MAX : 1 << 23, &values[0][i],
                                &values[1][i]);
            else if (round % 6 < 4)
                choose_ratio(&rng, round % 2 * 16, &values[0][i], &values[1][i]);
            else if (round % 12 == 4)
                values[1][i] = tac_int_wrap(1U << tac_rng_between(&rng, 0, 31 - round % 24 / 16));
        }
        check_kernels(&kernels[round % 5 > 0], values,
                      round % 6 == 5 ? tac_rng_between(&rng, 0, 31) : 0);
    }
}

/* A random expression is written out and worked out for every row in the same descent. */
enum { ROWS = 275, RESULTS = 12 };

typedef struct generator {
    tac_rng rng;
    tac_buffer text;
    int32_t inputs[3][2][ROWS]; /* by kind: In.int0, In.int1, In.fixed0, ... */
    int32_t others[ROWS];       /* the row that In.other refers to, or -1 */
} generator;

__extension__ typedef __int128 exact;

static int32_t wrap(exact value)
{
    return (int32_t)((int64_t)(((uint64_t)value + 0x80000000U) & 0xffffffffU) - 0x80000000);
}
static int64_t real(int64_t value, tac_kind kind)
{
    return kind == TAC_INT ? value * 65536 : value;
}
static int64_t limited(exact value, int64_t low, int64_t high)
{
    return (int64_t)(value > high ? high : value < low ? low : value);
}
static int64_t result_of(exact value, tac_kind kind)
{
    return kind == TAC_INT ? wrap(value) : limited(value, -TAC_LONG_MAX, TAC_LONG_MAX);
}
static tac_kind any_number(generator *g)
{
    return (tac_kind)tac_rng_between(&g->rng, TAC_INT, TAC_FIXED);
}

static void generate(generator *g, tac_kind kind, int depth, int64_t *out);

static void leaf(generator *g, tac_kind kind, int64_t *out)
{
    int which = tac_rng_between(&g->rng, 0, 1);
    bool through = tac_rng_between(&g->rng, 0, 4) == 0;
    tac_buffer_print(&g->text, "%sIn.%s%d", through ? "In.other." : "", tac_kind_name(kind), which);
    for (int r = 0; r < ROWS; r++)
        out[r] = !through           ? g->inputs[kind][which][r]
                 : g->others[r] < 0 ? 0
                                    : g->inputs[kind][which][g->others[r]];
}

/* Only a right operand is ever a literal, so that nothing overflows at load. */
static void operand(generator *g, tac_kind kind, int depth, int64_t *out)
{
    if (kind == TAC_BOOL || tac_rng_between(&g->rng, 0, 3)) {
        generate(g, kind, depth, out);
        return;
    }
    int32_t value = kind == TAC_INT ? tac_rng_between(&g->rng, -300, 300) : awkward_value(&g->rng);
    if (kind == TAC_INT)
        tac_buffer_print(&g->text, "%d", value);
    else
        tac_buffer_print(&g->text, "%.16f", value / 65536.0);
    for (int r = 0; r < ROWS; r++) out[r] = value;
}

static bool is_infinite(exact value) { return value == TAC_LONG_MAX || value == -TAC_LONG_MAX; }

static exact calculate(char sign, int64_t a, tac_kind a_kind, int64_t b, tac_kind b_kind)
{
    bool mixed = a_kind != b_kind;
    exact x = mixed ? real(a, a_kind) : a;
    exact y = mixed ? real(b, b_kind) : b;
    if (sign == '+' || sign == '-') {
        if (is_infinite(x) || is_infinite(y)) return is_infinite(x) ? x : sign == '+' ? y : -y;
    } else if (sign == '*' ? is_infinite(a) || is_infinite(b) : sign == '/' && is_infinite(a)) {
        return (exact)((a > 0) - (a < 0)) * ((b > 0) - (b < 0)) * TAC_LONG_MAX;
    }
    if (sign == '+' || sign == '-') return sign == '+' ? x + y : x - y;
    if (sign == '*') return (exact)a * b / (a_kind == TAC_FIXED && !mixed ? 65536 : 1);
    if (!b) return 0;
    if (sign == '%') return x % y;
    return b_kind == TAC_INT ? a / b : x * 65536 / b;
}

static void arithmetic(generator *g, tac_kind kind, int depth, int64_t *out)
{
    int64_t right[ROWS];
    char sign = "+-*/%"[tac_rng_between(&g->rng, 0, 4)];
    tac_kind left_kind = kind == TAC_INT ? TAC_INT : any_number(g);
    tac_kind right_kind = kind == TAC_INT        ? TAC_INT
                          : left_kind == TAC_INT ? TAC_FIXED
                                                 : any_number(g);
    generate(g, left_kind, depth, out);
    tac_buffer_print(&g->text, " %c ", sign);
    operand(g, right_kind, depth, right);
    for (int r = 0; r < ROWS; r++)
        out[r] = result_of(calculate(sign, out[r], left_kind, right[r], right_kind), kind);
}

static void comparison(generator *g, int depth, int64_t *out)
{
    static const char *const signs[] = {
        "<", "=", "<=", ">", "!=", ">="}; /* one less than a mask of <, =, > */
    int64_t right[ROWS];
    int mask = tac_rng_between(&g->rng, 1, 6);
    tac_kind left_kind = any_number(g);
    tac_kind right_kind = any_number(g);
    generate(g, left_kind, depth, out);
    tac_buffer_print(&g->text, " %s ", signs[mask - 1]);
    operand(g, right_kind, depth, right);
    for (int r = 0; r < ROWS; r++) {
        exact gap = (exact)real(out[r], left_kind) - real(right[r], right_kind);
        out[r] = (mask & (gap < 0 ? 1 : gap == 0 ? 2 : 4)) != 0;
    }
}

static void logic(generator *g, int depth, int64_t *out)
{
    static const char *const signs[] = {"&", "&&", "and", "|", "||", "or", "and not", "| !"};
    int64_t right[ROWS];
    int which = tac_rng_between(&g->rng, 0, 7);
    generate(g, TAC_BOOL, depth, out);
    tac_buffer_print(&g->text, " %s ", signs[which]);
    generate(g, TAC_BOOL, depth, right);
    for (int r = 0; r < ROWS; r++)
        out[r] = which < 3 || which == 6 ? out[r] && right[r] != (which == 6)
                                         : out[r] || right[r] != (which == 7);
}

static void choice(generator *g, tac_kind kind, int depth, int64_t *out)
{
    static const char *const names[] = {"if(", "min(", "max("};
    int64_t test[ROWS];
    int64_t right[ROWS];
    int which = kind == TAC_BOOL ? 0 : tac_rng_between(&g->rng, 0, 2);
    tac_buffer_print(&g->text, "%s", names[which]);
    if (!which) generate(g, TAC_BOOL, depth, test);
    tac_buffer_print(&g->text, "%s", which ? "" : ", ");
    generate(g, kind, depth, out);
    tac_buffer_print(&g->text, ", ");
    operand(g, kind, depth, right);
    tac_buffer_print(&g->text, ")");
    for (int r = 0; r < ROWS; r++)
        out[r] = (which ? (out[r] < right[r]) == (which == 1) : test[r]) ? out[r] : right[r];
}

static void function(generator *g, tac_kind kind, int depth, int64_t *out)
{
    static const char *const names[] = {"floor", "ceil", "round", "int", "abs", "-", "sqrt"};
    static long double (*const roundings[])(long double) = {floorl, ceill, roundl, truncl};
    int which = kind == TAC_INT ? tac_rng_between(&g->rng, 0, 5) : tac_rng_between(&g->rng, 4, 6);
    const int64_t most = 2000000000; /* below this, a root is exact */
    tac_buffer_print(&g->text, "%s(%s", names[which], which == 6 ? "min(" : "");
    generate(g, which < 4 ? TAC_FIXED : kind, depth, out);
    tac_buffer_print(&g->text, which == 6 ? ", %d))" : ")", (int)most);
    for (int r = 0; r < ROWS; r++) {
        if (which < 4)
            out[r] = wrap((int64_t)roundings[which]((long double)out[r] / 65536));
        else if (which < 6)
            out[r] = which == 4 && out[r] > 0 ? out[r] : result_of(-out[r], kind);
        else
            out[r] = (int64_t)sqrtl((long double)limited(out[r], 0, most * 65536) * 65536);
    }
}

static void generate(generator *g, tac_kind kind, int depth, int64_t *out)
{
    int shape = depth ? tac_rng_between(&g->rng, 0, 6) : 0;
    tac_buffer_print(&g->text, "(");
    if (shape == 0)
        leaf(g, kind, out);
    else if (shape == 1)
        choice(g, kind, depth - 1, out);
    else if (shape <= 3 && kind == TAC_BOOL)
        logic(g, depth - 1, out);
    else if (kind == TAC_BOOL)
        comparison(g, depth - 1, out);
    else
        (shape == 2 ? function : arithmetic)(g, kind, depth - 1, out);
    tac_buffer_print(&g->text, ")");
}

static void write_game(generator *g, int64_t expected[RESULTS][ROWS])
{
    tac_buffer_print(&g->text,
                     "<game><components><component name='In'><field name='other' type='entity'/>");
    for (int i = 0; i < 6; i++) {
        tac_buffer_print(&g->text, "<field name='%s%d' type='%s'/>",
                         tac_kind_name((tac_kind)(i / 2)), i % 2, tac_kind_name((tac_kind)(i / 2)));
        for (int r = 0; r < ROWS; r++)
            g->inputs[i / 2][i % 2][r] =
                i / 2 == TAC_BOOL ? tac_rng_between(&g->rng, 0, 1) : awkward_value(&g->rng);
    }
    for (int r = 0; r < ROWS; r++)
        g->others[r] = tac_max(tac_rng_between(&g->rng, -30, ROWS - 1), -1);
    for (int n = 0; n < RESULTS; n++) {
        int64_t when[ROWS];
        tac_buffer_print(&g->text, "\n<field name='out%d' type='%s'/><set field='out%d' to='", n,
                         tac_kind_name((tac_kind)(n % 3)), n);
        generate(g, (tac_kind)(n % 3), 5, expected[n]);
        tac_buffer_print(&g->text, "' when='%s", n % 2 ? "true or " : "");
        generate(g, TAC_BOOL, 2, when);
        tac_buffer_print(&g->text, "'/>");
        for (int r = 0; r < ROWS; r++)
            expected[n][r] = n % 2 || when[r] ? limited(expected[n][r], INT32_MIN, INT32_MAX) : 0;
    }
    tac_buffer_print(
        &g->text,
        "</component></components><types><type name='t'><component class='In'/></type></types>"
        "<scenario name='s'><spawn type='t' count='%d'/></scenario></game>",
        ROWS);
}

Test(bytecode, equals_the_reference_on_random_expressions)
{
    static const char *const engines[] = {"vector", "portable", "tree walker"};
    generator *g = TAC_NEW(generator);
    int64_t expected[RESULTS][ROWS];
    for (int seed = 0; seed < 150; seed++) {
        g->rng.state = (uint64_t)seed;
        g->text.size = 0;
        write_game(g, expected);
        tac_content *content = load_xml(tac_buffer_text(&g->text));
        for (int engine = 0; engine < 3; engine++) {
            tac_sim *sim =
                tac_sim_create(&(tac_sim_desc){.content = content, .portable = engine == 1}, NULL);
            tac_world *world = tac_sim_tamper(sim);
            int32_t first = tac_world_field(world, "In.other");
            if (engine == 2) tac_sim_walk_trees(sim);
            for (int r = 0; r < ROWS; r++) {
                tac_world_set(world, r + 1, first,
                              g->others[r] < 0 ? r % 2 * 9999 : g->others[r] + 1);
                for (int i = 0; i < 6; i++)
                    tac_world_set(world, r + 1, first + 1 + i, g->inputs[i / 2][i % 2][r]);
            }
            run_ticks(sim, 1);
            for (int i = 0; i < RESULTS * ROWS; i++) {
                int32_t actual = tac_world_get(world, i % ROWS + 1, first + 7 + i / ROWS);
                if (actual != expected[i / ROWS][i % ROWS])
                    cr_assert_fail("seed %d, %s, out%d, row %d: expected %d, actual %d", seed,
                                   engines[engine], i / ROWS, i % ROWS,
                                   (int)expected[i / ROWS][i % ROWS], actual);
            }
            tac_sim_destroy(sim);
        }
        tac_content_destroy(content);
    }
    tac_buffer_free(&g->text);
    free(g);
}
