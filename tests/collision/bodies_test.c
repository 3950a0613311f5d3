/* Bodies against one another. The expected values are worked out by hand. */
#include <math.h>

#include "harness.h"

#define PUSHED(name, values) TYPE(name, PART(Push, "") PART(Collider, values))
#define HELD(a, b) PART(Push, SET(x, a) SET(y, b) SET(sets, true))
#define SHOT(values) MOVER(shot, values SET(radius, 0.125) SET(layers, 2) SET(response, stop))

Test(bodies, a_push_is_shared_by_mass_and_keeps_momentum)
{
    tac_sim *sim =
        start_scene(NULL, MOVER(light, HALF) MOVER(heavy, HALF SET(mass, 3)),
                    SPAWN(heavy, a, AT(0, 0) GOING(0.5, 0)) SPAWN(light, b, AT(1.25, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@a.Position.x = 0.4375 and @b.Position.x = 1.4375");
    EXPECT(sim, "@a.Motion.vx = 0.375 and @b.Motion.vx = 0.375");
    EXPECT(sim,
           "@a.Log.with = @b and @a.Log.nx = -1 and @a.Log.px = 0.75 and @a.Log.closing = 0.5");
    EXPECT(sim, "@b.Log.with = @a and @b.Log.nx = 1 and @b.Collider.normal_x = 1");
    run_ticks(sim, 10);
    EXPECT(sim, "@a.Log.count = 1 and @b.Log.count = 1 and contains(@b.Collider.contacts, @a)");
    end_sim(sim);
}

Test(bodies, equal_balls_exchange_their_velocities)
{
    tac_sim *sim = start_scene(NULL, MOVER(ball, HALF SET(response, bounce)),
                               SPAWN(ball, a, AT(0, 0) GOING(300, 0))
                                   SPAWN(ball, b, AT(101, 0) GOING(-100, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@a.Position.x = 75 and @b.Position.x = 76");
    EXPECT(sim, "@a.Motion.vx = -100 and @b.Motion.vx = 300");
    end_sim(sim);
}

Test(bodies, nothing_pushes_a_body_of_no_mass)
{
    tac_sim *sim = start_scene(
        NULL, MOVER(ball, HALF SET(response, bounce)) MOVER(paddle, BOX HALF SET(mass, 0)),
        SPAWN(ball, a, AT(2, 0) GOING(-1.5, 0.25)) SPAWN(paddle, p, AT(0, 0) GOING(0.5, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@p.Position.x = 0.5 and @p.Motion.vx = 0.5 and @a.Position.x = 1.5");
    EXPECT(sim, "@a.Motion.vx = 2.5 and @a.Motion.vy = 0.25");
    end_sim(sim);
}

Test(bodies, a_quick_body_of_no_mass_carries_off_what_it_hits)
{
    tac_sim *sim = start_scene(NULL, MOVER(ball, HALF) MOVER(ram, BOX HALF SET(mass, 0)),
                               SPAWN(ball, a, AT(20, 0)) SPAWN(ram, r, AT(0, 0) GOING(50, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@r.Position.x = 50 and @a.Position.x = 51 and @a.Motion.vx = 50");
    end_sim(sim);
}

Test(bodies, a_row_against_a_wall_holds_a_far_heavier_body)
{
    tac_sim *sim =
        start_scene("........@\n", MOVER(crate, BOX HALF) PUSHED(truck, BOX HALF SET(mass, 1000)),
                    SPAWN(truck, t, AT(0.5, 0.5) HELD(0.25, 0)) SPAWN(crate, a, AT(2, 0.5))
                        SPAWN(crate, b, AT(3.5, 0.5)) SPAWN(crate, c, AT(5, 0.5)));
    run_ticks(sim, 30);
    for (int32_t tick = 0; tick < 10; tick++) {
        run_ticks(sim, 1);
        EXPECT(sim, "@t.Position.x = 4.5 and @a.Position.x = 5.5 and @b.Position.x = 6.5 and "
                    "@c.Position.x = 7.5 and @t.Motion.vx = 0");
    }
    end_sim(sim);
}

Test(bodies, a_stack_under_gravity_lies_still)
{
    tac_sim *sim =
        start_scene(NULL, PUSHED(crate, BOX HALF),
                    "<spawn type='crate' count='6'>" AT(0.1 * index, -1 - 1.5 * index)
                        PART(Push, SET(y, 0.01)) "</spawn>" SPAWN(wall, w, AT(0, 1) SIZED(10, 2)));
    run_ticks(sim, 200);
    for (int32_t tick = 0; tick < 10; tick++) {
        run_ticks(sim, 1);
        for (int32_t i = 0; i < 6; i++) {
            cr_assert_eq(real_of(sim, FIRST_ID + i, "Position.y"), -0.5 - i);
            cr_assert(value_of(sim, FIRST_ID + i, "Collider.grounded"));
        }
    }
    end_sim(sim);
}

Test(bodies, a_crushed_body_stays_out_of_the_wall)
{
    tac_sim *sim =
        start_scene("....@...\n", MOVER(ball, HALF) MOVER(ram, BOX HALF SET(mass, 0) SET(mask, 0)),
                    SPAWN(ball, a, AT(2.5, 0.5)) SPAWN(ram, r, AT(0.5, 0.5) GOING(0.75, 0)));
    for (int32_t tick = 0; tick < 10; tick++) {
        run_ticks(sim, 1);
        EXPECT(sim, "@a.Position.x <= 3.5");
    }
    end_sim(sim);
}

Test(bodies, sliding_round_another_body_is_one_contact)
{
    tac_sim *sim = start_scene(NULL, PUSHED(hero, HALF) MOVER(post, HALF SET(mass, 0)),
                               SPAWN(hero, a, AT(-2, 0.2) HELD(0.15, 0)) SPAWN(post, p, AT(0, 0)));
    run_ticks(sim, 60);
    EXPECT(sim, "@a.Position.x > 2 and 1 <= @a.Position.y < 1.1 and @a.Log.count = 1");
    end_sim(sim);
}

Test(bodies, a_bullet_hits_only_the_first_thing_on_its_path)
{
    /* The runner is on the line of fire only in the middle of the tick. */
    tac_sim *sim = start_scene(NULL, MOVER(man, BOX HALF) SHOT(""),
                               SPAWN(shot, s, AT(0, 0) GOING(100, 0)) SPAWN(man, far, AT(70, 0))
                                   SPAWN(wall, w, AT(90, 0) SIZED(1, 9))
                                       SPAWN(man, runner, AT(50.625, -10) GOING(0, 20))
                                           SPAWN(man, late, AT(20, -10) GOING(0, 10)));
    run_ticks(sim, 1);
    EXPECT(sim, "@s.Log.count = 1 and @s.Log.with = @runner and abs(@s.Position.x - 50) < 0.0001 "
                "and @s.Motion.vx = 0");
    EXPECT(sim, "@runner.Log.with = @s and @runner.Position.y = 10 and @runner.Motion.vx = 0");
    EXPECT(sim, "@far.Log.count + @late.Log.count + @w.Log.count = 0");
    end_sim(sim);
}

Test(bodies, a_bullet_hits_a_body_where_something_else_has_stopped_it)
{
    /* Each runner would have crossed y = 0 before the shot came, but is stopped there. */
    tac_sim *sim = start_scene(
        NULL, MOVER(man, HALF SET(response, stop)) MOVER(post, HALF SET(mass, 0)) SHOT(""),
        SPAWN(shot, s, AT(0, 0) GOING(100, 0)) SPAWN(man, a, AT(80, -5) GOING(0, 40))
            SPAWN(post, p, AT(80, 1)) SPAWN(shot, t, AT(0, 0) GOING(-100, 0))
                SPAWN(man, b, AT(-80, -5) GOING(0, 40)) SPAWN(wall, w, AT(-80, 1) SIZED(1, 1)));
    run_ticks(sim, 1);
    EXPECT(sim, "@s.Log.with = @a and @t.Log.with = @b");
    end_sim(sim);
}

Test(bodies, a_bullet_that_starts_inside_a_body_hits_that)
{
    tac_sim *sim = start_scene(NULL, MOVER(man, HALF) SHOT(""),
                               SPAWN(shot, s, AT(0.25, 0) GOING(9, 0)) SPAWN(man, a, AT(0, 0))
                                   SPAWN(man, b, AT(5, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@s.Log.count = 1 and @s.Log.with = @a and @b.Log.count = 0");
    end_sim(sim);
}

#define LINE_UP                                                                                    \
    "<spawn type='man' name='shooter' owner='1'>" AT(                                              \
        0, 0) "</spawn>"                                                                           \
              "<spawn type='wall' name='shield' owner='1'>" AT(2, 0) SIZED(                        \
                  1, 1) "</spawn>"                                                                 \
                        "<spawn type='man' name='ally' owner='2'>" AT(                             \
                            4, 0) "</spawn>"                                                       \
                                  "<spawn type='man' name='rival' owner='3'>" AT(                  \
                                      6, 0) "</spawn>"                                             \
                                            "<spawn type='shot' name='s' owner='1'>" GOING(9, 0)   \
                                                PART(Collider,                                     \
                                                     "<except value='@shooter'/>") "</spawn>"

Test(bodies, a_bullet_can_ignore_its_shooter_its_owner_or_its_team)
{
    static const char *const cases[][2] = {
        {MOVER(man, HALF) SHOT(""), "@s.Log.with = @shield"},
        {MOVER(man, HALF) SHOT(SET(ignores, own)), "@s.Log.with = @ally"},
        {MOVER(man, HALF) SHOT(SET(ignores, friends)), "@s.Log.with = @rival"}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_sim *sim = start_scene(NULL, cases[i][0], LINE_UP);
        run_ticks(sim, 1);
        EXPECT(sim, cases[i][1]);
        EXPECT(sim, "@s.Log.count = 1");
        end_sim(sim);
    }
}

Test(bodies, a_trigger_notices_what_passes_through_it)
{
    tac_sim *sim = start_scene(
        NULL, MOVER(man, HALF) SHOT("") FIXTURE(coin, HALF SET(trigger, true)),
        SPAWN(coin, far, AT(30, 0)) SPAWN(coin, near, AT(10, 0))
            SPAWN(man, a, AT(0, 0) GOING(30, 0)) SPAWN(shot, s, AT(10, -5) GOING(0, 9)));
    run_ticks(sim, 1);
    EXPECT(sim,
           "@a.Position.x = 30 and @a.Log.order = id(@near) * 100 + id(@far) and @s.Log.count = 0");
    put_value(sim, FIRST_ID + 2, "Motion.vx", 0);
    run_ticks(sim, 5);
    EXPECT(sim, "@far.Log.count = 1 and contains(@far.Collider.contacts, @a)");
    EXPECT(sim, "length(@near.Collider.contacts) = 0 and @a.Collider.normal_x = 0");
    end_sim(sim);
}

Test(bodies, a_moving_trigger_pierces_bodies_until_it_hits_a_wall)
{
    tac_sim *sim = start_scene(
        NULL, MOVER(man, HALF) MOVER(bolt, HALF SET(trigger, true) SET(response, stop)),
        SPAWN(man, a, AT(8, 0)) SPAWN(man, b, AT(4, 0)) SPAWN(wall, w, AT(12, 0) SIZED(1, 5))
            SPAWN(man, safe, AT(14, 0)) SPAWN(bolt, s, AT(0, 0) GOING(20, 0)));
    run_ticks(sim, 1);
    EXPECT(sim, "@s.Position.x = 11 and @s.Log.order = (id(@b) * 100 + id(@a)) * 100 + id(@w)");
    end_sim(sim);
}

Test(bodies, a_zone_greets_each_of_many_bodies_once)
{
    tac_sim *sim =
        start_scene(NULL, MOVER(man, HALF) FIXTURE(zone, SET(radius, 100) SET(trigger, true)),
                    SPAWN(zone, z, "") "<spawn type='man' count='30'>" AT(2 * index, 0) "</spawn>");
    run_ticks(sim, 5);
    EXPECT(sim, "@z.Log.count = 30 and length(@z.Collider.contacts) = 8");
    end_sim(sim);
}

Test(bodies, a_body_that_is_switched_off_touches_nothing)
{
    tac_sim *sim = start_scene(NULL,
                               MOVER(man, HALF "<activation>tick != 3</activation>")
                                   FIXTURE(zone, SET(trigger, true)),
                               SPAWN(zone, z, "") SPAWN(man, a, ""));
    run_ticks(sim, 3);
    EXPECT(sim,
           "@a.Log.count = 1 and length(@a.Collider.contacts) + length(@z.Collider.contacts) = 0");
    run_ticks(sim, 2);
    EXPECT(sim, "@a.Log.count = 2");
    end_sim(sim);
}

Test(bodies, a_pile_on_one_spot_spreads_out_and_then_lies_still)
{
    enum { COUNT = 300 };
    tac_sim *sim = start_scene(NULL, MOVER(man, HALF), "<spawn type='man' count='300'/>");
    run_ticks(sim, 600);
    double x[COUNT];
    double y[COUNT];
    double least = INFINITY;
    for (int32_t i = 0; i < COUNT; i++) {
        x[i] = real_of(sim, FIRST_ID + i, "Position.x");
        y[i] = real_of(sim, FIRST_ID + i, "Position.y");
        for (int32_t j = 0; j < i; j++) least = fmin(least, hypot(x[i] - x[j], y[i] - y[j]));
    }
    cr_expect_geq(least, 0.9998, "%f", least);
    run_ticks(sim, 5);
    for (int32_t i = 0; i < COUNT; i++)
        cr_assert_eq(real_of(sim, FIRST_ID + i, "Position.x"), x[i]);
    end_sim(sim);
}
