/* Tests Formation: the rows that a group ends in, and its order and speed on the way. */
#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "sim_harness.h"

#define KIND(name, speed, rank)                                                                    \
    "<type name='" name "'><component class='Travel'><speed value='" speed "'/></component>"       \
    "<component class='Formation'><rank value='" rank "'/></component></type>"
#define BLOCK(type, count, x)                                                                      \
    "<spawn type='" type "' count='" count                                                         \
    "'>" AT(x " + int(index / 4)", "4 + index % 4") "</spawn>"

/* They start in the wrong order for a march to the east: the carts first, and the riders last. */
enum { RIDERS = 12, BOWS = 8, CARTS = 2, UNITS = RIDERS + BOWS + CARTS };

static tac_sim *start_army(const char *rows)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, "<types>%s%s%s</types>" SCENARIO("%s%s%s%s"), KIND("rider", "0.3", "0"),
                     KIND("bow", "0.2", "1"), KIND("cart", "0.1", "2"),
                     rows ? "<map file='map.map'/>" : "", BLOCK("rider", "12", "2"),
                     BLOCK("bow", "8", "5"), BLOCK("cart", "2", "7"));
    tac_sim *sim = start_game(rows, tac_buffer_text(&xml), 0);
    tac_buffer_free(&xml);
    return sim;
}

static void send_army(tac_sim *sim, double x, double y)
{
    for (tac_entity unit = 1; unit <= UNITS; unit++) send_to(sim, unit, x, y);
}

/* Every unit of a rank is further along the field's axis than every unit of a later rank. */
static void expect_ranks_in_order(const tac_sim *sim, const char *field, double sign)
{
    for (tac_entity a = 1; a <= RIDERS + BOWS; a++)
        for (tac_entity b = (a <= RIDERS ? RIDERS : RIDERS + BOWS) + 1; b <= UNITS; b++)
            cr_assert_gt(sign * real_of(sim, a, field), sign * real_of(sim, b, field), "%d and %d",
                         a, b);
}

Test(ranks, a_group_sorts_itself_on_the_march_and_keeps_to_its_slowest)
{
    tac_sim *sim = start_army(NULL);
    send_army(sim, 80, 5.5);
    run_ticks(sim, 400);
    expect_ranks_in_order(sim, "Position.x", 1);
    /* The carts go at most 40, and the formation is five rows deep. A rider alone would be there.
     */
    EXPECT(sim, "count(u in Travel where 35 < u.Position.x < 52) = 22");
    const outcome end = run_until_still(sim, 600, "ranks");
    cr_assert_eq(end.arrived, UNITS);
    cr_assert_lt(end.overlap_resting, 0.1);
    expect_ranks_in_order(sim, "Position.x", 1);
    EXPECT(
        sim,
        "count(u in Travel where abs(u.Position.x - 80) < 3 and abs(u.Position.y - 5.5) < 4) = 22");
    end_sim(sim);
}

Test(ranks, it_faces_the_way_that_it_arrives_round_a_wall)
{
    enum { WIDTH = 50, HEIGHT = 30 };
    char rows[HEIGHT * (WIDTH + 1) + 1] = "";
    for (size_t y = 0; y < HEIGHT; y++) {
        char *row = memset(rows + y * (WIDTH + 1), '.', WIDTH);
        if (y == 14) memset(row, '@', 40);
        row[WIDTH] = '\n';
    }
    tac_sim *sim = start_army(rows);
    send_army(sim, 6, 21);
    cr_assert_eq(run_until_still(sim, 1500, "ranks-round-a-wall").arrived, UNITS);
    EXPECT(sim, "sum(u in rider, u.Position.x) / 12 + 1 < sum(u in bow, u.Position.x) / 8 and "
                "sum(u in bow, u.Position.x) / 8 + 1 < sum(u in cart, u.Position.x) / 2");
    end_sim(sim);
}

Test(ranks, a_unit_that_gives_chase_or_is_far_from_the_rest_has_its_own_speed)
{
    tac_sim *sim = start_army(NULL);
    put_value(sim, 2, "Position.x", -100 * TAC_ONE);
    send_army(sim, 200, 5.5);
    run_ticks(sim, 300);
    cr_assert_lt(real_of(sim, 1, "Motion.vx"), 0.15);
    put_value(sim, 1, "Travel.range", TAC_ONE);
    send_to(sim, 1, 60, -80);
    run_ticks(sim, 60);
    for (tac_entity unit = 1; unit <= 2; unit++)
        cr_assert_float_eq(hypot(real_of(sim, unit, "Motion.vx"), real_of(sim, unit, "Motion.vy")),
                           0.3, 0.04);
    end_sim(sim);
}
