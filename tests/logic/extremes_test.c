/* Results at the ends of the ranges, under the tree walker and under both sets of kernels. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/random.h"
#include "logic/revision.h"
#include "support/game.h"
#include <tactus/kit.h>

enum { WALKER, VECTOR, PORTABLE, ENGINES };

/* The seekers get the first ids, and the marks the rest. The effects are on line 2. */
static tac_sim *start(const char *effects, int32_t seekers, int32_t marks, int engine,
                      int32_t revision)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml,
                     "<game><components><component name='S' requires='Position'>"
                     "<field name='e' type='entity'/><field name='f' type='fixed'/>"
                     "<field name='big' type='fixed' default='30000'/>\n%s</component></components>"
                     "<types><type name='seeker'><component class='S'/></type>"
                     "<type name='mark'><component class='Position'/></type></types>"
                     "<scenario name='s'><spawn type='seeker' count='%d'/>"
                     "<spawn type='mark' count='%d'/></scenario></game>",
                     effects, seekers, marks);
    tac_error error;
    tac_content *content =
        try_xml(tac_buffer_text(&xml),
                (tac_content_desc){.natives = tac_kit(), .rules_revision = revision}, &error);
    cr_assert(content, "%s", error.message);
    tac_buffer_free(&xml);
    tac_sim *sim =
        tac_sim_create(&(tac_sim_desc){.content = content, .portable = engine == PORTABLE}, &error);
    cr_assert(sim, "%s", error.message);
    if (engine == WALKER) tac_sim_walk_trees(sim);
    return sim;
}

static void put(tac_sim *sim, tac_entity entity, int32_t x, int32_t y)
{
    tac_world *world = tac_sim_tamper(sim);
    tac_world_set(world, entity, tac_world_field(world, "Position.x"), x * TAC_ONE);
    tac_world_set(world, entity, tac_world_field(world, "Position.y"), y * TAC_ONE);
}

static double distance_between(const tac_sim *sim, tac_entity a, tac_entity b)
{
    return hypot((double)value_of(sim, a, "Position.x") - value_of(sim, b, "Position.x"),
                 (double)value_of(sim, a, "Position.y") - value_of(sim, b, "Position.y"));
}

typedef struct far_case {
    const char *search;
    int32_t modulus;  /* it takes the marks whose ids have the seeker's remainder by this */
    bool is_inverted; /* or all the other marks */
} far_case;

static void check_nearest(const tac_sim *sim, far_case c, int32_t seekers, int32_t marks,
                          int engine)
{
    for (tac_entity seeker = 1; seeker <= seekers; seeker++) {
        tac_entity expected = 0;
        for (tac_entity mark = seekers + 1; mark <= seekers + marks; mark++)
            if ((mark % c.modulus == seeker % c.modulus) != c.is_inverted &&
                (!expected ||
                 distance_between(sim, seeker, mark) < distance_between(sim, seeker, expected)))
                expected = mark;
        cr_assert_eq(value_of(sim, seeker, "S.e"), expected, "%s: engine %d, %d marks, seeker %d",
                     c.search, engine, marks, seeker);
    }
}

/* Most seekers are from 34,000 to 90,000 away from every mark. Each fifth is among the marks. */
Test(extremes, nearest_tells_far_candidates_apart)
{
    static const far_case cases[] = {
        {"nearest(m in mark)", 1},
        {"nearest(m in mark where id(m) % 3 = id(self) % 3)", 3},
        {"nearest(m in mark where (id(m) - id(self)) % 3 != 0)", 3, true},
        {"best(m in mark, -distance(self, m))", 1},
        {"nearest(m in mark where distance(m, self) &lt; S.big * 4)", 1},
        {"nearest(m in mark where distance(m.Position.x, m.Position.y, 25000, 0) &lt; 32700)", 1},
    };
    static const int32_t sizes[][2] = {{3, 4}, {10, 20}, {600, 300}};
    for (int32_t i = 0; i < TAC_COUNT(cases) * TAC_COUNT(sizes) * ENGINES; i++) {
        const int engine = i % ENGINES;
        const int32_t *size = sizes[i / ENGINES % TAC_COUNT(sizes)];
        const far_case c = cases[i / ENGINES / TAC_COUNT(sizes)];
        tac_buffer effect = {0};
        tac_buffer_print(&effect, "<set field='e' to='%s'/>", c.search);
        tac_sim *sim = start(tac_buffer_text(&effect), size[0], size[1], engine, TAC_RULES_NEWEST);
        tac_rng rng = {(uint64_t)(i / ENGINES)};
        for (tac_entity id = 1; id <= size[0] + size[1]; id++) {
            int32_t x = tac_rng_between(&rng, 17000, 32767);
            int32_t y = tac_rng_between(&rng, -31000, 31000);
            put(sim, id, id <= size[0] && id % 5 ? -x : x, y);
        }
        run_ticks(sim, 1);
        check_nearest(sim, c, size[0], size[1], engine);
        end_sim(sim);
        tac_buffer_free(&effect);
    }
}

/* No gap on one axis is too large here, but the diagonals are: 42,426 and 35,355. */
Test(extremes, the_rules_of_1_0_take_the_lowest_id_among_far_candidates)
{
    for (int i = 0; i < 2 * ENGINES; i++) {
        const int32_t revision = i / ENGINES ? TAC_RULES_NEWEST : TAC_RULES_1_0;
        tac_sim *sim =
            start("<set field='e' to='nearest(m in mark)'/>", 1, 2, i % ENGINES, revision);
        put(sim, 2, 30000, 30000);
        put(sim, 3, 25000, -25000);
        run_ticks(sim, 1);
        cr_expect_eq(value_of(sim, 1, "S.e"), revision == TAC_RULES_1_0 ? 2 : 3, "case %d", i);
        end_sim(sim);
    }
}

/* 30,000 to the fourth power is 8.1e17, and a long value stops at 1.4e14. */
Test(extremes, a_value_past_64_bits_is_reported_where_it_is_stored)
{
    static const struct {
        const char *value;
        int32_t result;
        bool overflows;
    } cases[] = {
        {"fourth / cube", INT32_MAX, true},
        {"-fourth / 2000000000 / 2000000000", INT32_MIN, true},
        {"fourth - fourth", INT32_MAX, true},
        {"fourth * 0.0001 * 0.0001 * 0.0001", INT32_MAX, true},
        {"sqrt(sqrt(fourth))", INT32_MAX, true},
        {"distance(fourth, 0) / cube", INT32_MAX, true},
        {"cube / S.big / S.big", 30000 * TAC_ONE},
        {"min(fourth, 7)", 7 * TAC_ONE},
        {"fourth * Position.x + 1 / fourth", 0},
        {"if(fourth > cube, 2, fourth / cube)", 2 * TAC_ONE},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases) * ENGINES; i++) {
        tac_buffer effects = {0};
        tac_buffer_print(&effects,
                         "<let name='cube' value='S.big * S.big * S.big'/>"
                         "<let name='fourth' value='cube * S.big'/><set field='f' to='%s'/>",
                         cases[i / ENGINES].value);
        tac_sim *sim = start(tac_buffer_text(&effects), 40, 0, i % ENGINES, TAC_RULES_NEWEST);
        run_ticks(sim, 1);
        const tac_overflows *found = tac_sim_overflows(sim);
        cr_expect_eq(value_of(sim, 40, "S.f"), cases[i / ENGINES].result, "case %d", i);
        cr_assert_eq(found->count, cases[i / ENGINES].overflows, "case %d", i);
        if (found->count) cr_expect(found->items->line == 2 && found->items->entity == 1);
        end_sim(sim);
        tac_buffer_free(&effects);
    }
}

Test(extremes, a_sum_of_the_others_leaves_out_its_own_infinite_term)
{
    for (int engine = 0; engine < ENGINES; engine++) {
        tac_sim *sim = start("<set field='f' to='sum(s in S where s != self, s.Position.x * "
                             "s.Position.x * s.Position.x * s.Position.x - 1)'/>",
                             40, 0, engine, TAC_RULES_NEWEST);
        put(sim, 7, 30000, 0);
        run_ticks(sim, 1);
        cr_expect_eq(value_of(sim, 7, "S.f"), -39 * TAC_ONE, "engine %d", engine);
        cr_expect_eq(value_of(sim, 8, "S.f"), INT32_MAX, "engine %d", engine);
        end_sim(sim);
    }
}
