/* Bodies against the map and static colliders. The expected values are worked out by hand. */
#include "harness.h"

/* The floor's top is at y = 4, and the right wall's face at x = 11. */
static const char room[] = "...........@\n"
                           "...........@\n"
                           "...........@\n"
                           "...........@\n"
                           "@@@@@@@@@@@@\n";

#define PUSHED(name, values) TYPE(name, PART(Push, "") PART(Collider, values))
#define FORCE(a, b) PART(Push, SET(x, a) SET(y, b))
#define HELD(a, b) PART(Push, SET(x, a) SET(y, b) SET(sets, true))

Test(walls, a_body_slides_for_the_rest_of_its_move)
{
    tac_sim *sim = start_scene(room, MOVER(ball, HALF), SPAWN(ball, a, AT(2, 3) GOING(1, 2)));
    run_ticks(sim, 1);
    EXPECT(sim,
           "@a.Position.x = 3 and @a.Position.y = 3.5 and @a.Motion.vx = 1 and @a.Motion.vy = 0");
    EXPECT(sim, "@a.Log.count = 1 and @a.Log.with = none and @a.Log.px = 2.25 and @a.Log.py = 4");
    EXPECT(sim, "@a.Log.nx = 0 and @a.Log.ny = -1 and @a.Log.closing = 2");
    run_ticks(sim, 3);
    EXPECT(sim, "@a.Collider.grounded and @a.Collider.normal_y = -1 and @a.Log.count = 1");
    run_ticks(sim, 20);
    EXPECT(sim, "@a.Position.x = 10.5 and @a.Log.count = 2 and @a.Collider.terrain_sides = 2 + 8");
    EXPECT(sim, "@a.Collider.normal_x = -1 and @a.Collider.normal_y = -1");
    put_value(sim, FIRST_ID, "Motion.vy", -TAC_ONE);
    run_ticks(sim, 1);
    EXPECT(sim, "not @a.Collider.grounded and @a.Collider.terrain_sides = 2");
    end_sim(sim);
}

Test(walls, a_body_stops_or_bounces)
{
    tac_sim *sim = start_scene(
        room,
        MOVER(dart, HALF SET(layers, 0) SET(response, stop))
            MOVER(ball, HALF SET(layers, 0) SET(response, bounce) SET(restitution, 0.5)),
        SPAWN(dart, a, AT(2, 3) GOING(1, 2)) SPAWN(ball, b, AT(2, 3) GOING(1, 2)));
    run_ticks(sim, 1);
    EXPECT(
        sim,
        "@a.Position.x = 2.25 and @a.Position.y = 3.5 and @a.Motion.vx = 0 and @a.Motion.vy = 0");
    EXPECT(sim,
           "@b.Position.x = 3 and @b.Position.y = 2.75 and @b.Motion.vx = 1 and @b.Motion.vy = -1");
    end_sim(sim);
}

Test(walls, each_bounce_in_a_tick_is_an_event)
{
    /* It has 3 units of room, so it goes down 1.5, up 3, down 3 and up 0.5. */
    tac_sim *sim = start_scene(room, MOVER(ball, HALF SET(response, bounce)),
                               SPAWN(ball, a, AT(2, 2) GOING(0, 8)));
    run_ticks(sim, 1);
    EXPECT(sim, "@a.Position.y = 3 and @a.Motion.vy = -8 and @a.Log.count = 3");
    end_sim(sim);
}

Test(walls, a_bouncing_body_comes_to_rest)
{
    tac_sim *sim = start_scene(room,
                               PUSHED(ball, HALF SET(response, bounce) SET(restitution, 0.8)
                                                SET(restitution_threshold, 0.06)),
                               SPAWN(ball, a, AT(2, 1) FORCE(0, 0.01)));
    run_ticks(sim, 400);
    const int32_t events = value_of(sim, FIRST_ID, "Log.count");
    cr_expect_gt(events, 4);
    for (int32_t tick = 0; tick < 20; tick++) {
        run_ticks(sim, 1);
        EXPECT(sim, "@a.Position.y = 3.5 and @a.Motion.vy = 0 and @a.Collider.grounded");
    }
    cr_expect_eq(value_of(sim, FIRST_ID, "Log.count"), events);
    end_sim(sim);
}

/* Presses a body on a row of walls, at speeds that land it on seams and just beside them. */
static void expect_smooth_slides(tac_sim *sim, const char *along, const char *across,
                                 const char *push)
{
    static const int32_t speeds[] = {TAC_ONE / 4, TAC_ONE / 4 - 1, TAC_ONE / 2 + 3, TAC_ONE / 10,
                                     60000};
    const int32_t level = value_of(sim, FIRST_ID, across);
    for (int32_t s = 0; s < 2 * TAC_COUNT(speeds); s++) {
        const int32_t speed = s % 2 ? -speeds[s / 2] : speeds[s / 2];
        const int32_t start = (s % 2 ? 9 : 1) * TAC_ONE;
        put_value(sim, FIRST_ID, along, start);
        put_value(sim, FIRST_ID, push, speed);
        for (int32_t tick = 1; tick <= 8 * TAC_ONE / speeds[s / 2]; tick++) {
            run_ticks(sim, 1);
            cr_assert_eq(value_of(sim, FIRST_ID, along), start + tick * speed, "speed %d", speed);
            cr_assert_eq(value_of(sim, FIRST_ID, across), level, "speed %d", speed);
        }
    }
    end_sim(sim);
}

Test(walls, nothing_snags_on_a_seam)
{
    static const char *const types[] = {PUSHED(hero, HALF), PUSHED(hero, HALF BOX)};
    for (int32_t t = 0; t < TAC_COUNT(types); t++) {
        expect_smooth_slides(start_scene(room, types[t], SPAWN(hero, a, AT(1, 3.5) HELD(0, 0.3))),
                             "Position.x", "Position.y", "Push.x");
        expect_smooth_slides(start_scene("..@\n..@\n..@\n..@\n..@\n..@\n..@\n..@\n..@\n..@\n",
                                         types[t], SPAWN(hero, a, AT(1.5, 1) HELD(0.3, 0))),
                             "Position.y", "Position.x", "Push.y");
        expect_smooth_slides(
            start_scene(NULL, types[t],
                        SPAWN(hero, a, AT(1, 3.5) HELD(0, 0.3)) "<spawn type='wall' count='12'>" AT(
                            index - 0.5, 4.5) SIZED(1, 1) "</spawn>"),
            "Position.x", "Position.y", "Push.x");
    }
}

Test(walls, a_body_that_is_pressed_into_a_wedge_lies_still)
{
    /* Two round pillars, 2 and then 3.2 apart, make a blunt wedge and a sharp one. */
    tac_sim *sim = start_scene(
        NULL, PUSHED(hero, HALF) FIXTURE(pillar, SET(radius, 1.2)),
        SPAWN(hero, a, AT(0.3, -4) HELD(0, 0.2)) SPAWN(hero, b, AT(20.7, -4) FORCE(0, 0.01))
            SPAWN(pillar, p, AT(-0.8, 0)) SPAWN(pillar, q, AT(0.8, 0)) SPAWN(pillar, r, AT(18.5, 0))
                SPAWN(pillar, s, AT(21.5, 0)));
    run_ticks(sim, 400);
    EXPECT(sim, "distance(@a.Position.x, @a.Position.y + 1.5) < 0.001");
    EXPECT(sim, "distance(@b.Position.x - 20, @b.Position.y + 0.8) < 0.001");
    for (tac_entity id = FIRST_ID; id < FIRST_ID + 2; id++) {
        const int32_t x = value_of(sim, id, "Position.x");
        const int32_t y = value_of(sim, id, "Position.y");
        for (int32_t tick = 0; tick < 20; tick++) {
            run_ticks(sim, 1);
            cr_assert(value_of(sim, id, "Position.x") == x && value_of(sim, id, "Position.y") == y);
        }
    }
    end_sim(sim);
}

Test(walls, a_circle_rounds_a_corner_into_a_door)
{
    tac_sim *sim = start_scene(".....\n.....\n@@.@@\n.....\n", PUSHED(hero, SET(radius, 0.45)),
                               SPAWN(hero, a, AT(2.2, 0.5) HELD(0, 0.1)));
    run_ticks(sim, 60);
    EXPECT(sim, "@a.Position.y = 4 - @a.Collider.radius");
    end_sim(sim);
}

Test(walls, the_quickest_bullet_hits_the_thinnest_wall)
{
    tac_sim *sim = start_scene(NULL, MOVER(shot, SET(radius, 0) SET(response, stop)),
                               SPAWN(shot, a, AT(-16000, 0) GOING(32767, 1))
                                   SPAWN(wall, w, AT(100, 0) SIZED(0, 10)));
    run_ticks(sim, 1);
    EXPECT(sim, "99.99 < @a.Position.x < 100 and @a.Log.with = @w and @w.Log.with = @a");
    EXPECT(sim, "@a.Log.nx = -1 and @w.Log.nx = 1 and @w.Log.px = @a.Log.px");
    end_sim(sim);
}

Test(walls, nothing_passes_between_cells_that_share_a_corner)
{
    tac_sim *sim = start_scene("..@\n.@.\n@..\n", MOVER(shot, SET(radius, 0)),
                               SPAWN(shot, a, AT(1.5, 0.5) GOING(1, 1)));
    run_ticks(sim, 3);
    EXPECT(sim, "@a.Position.x < 2 and @a.Position.y < 1");
    end_sim(sim);
}

Test(walls, a_body_leaves_a_wall_by_the_nearest_way)
{
    tac_sim *sim = start_scene("........\n.@@@@@@.\n.@@@@@@.\n.@@@@@@.\n.@@@@@@@\n......@@\n",
                               MOVER(ball, SET(radius, 0.25) SET(layers, 0)),
                               SPAWN(ball, a, AT(4.5, 2.5)) SPAWN(ball, b, AT(1.5, 3))
                                   SPAWN(ball, c, AT(5.9, 5.1)) SPAWN(ball, d, AT(-50, 0.5)));
    run_ticks(sim, 1);
    EXPECT(sim, "@a.Position.x = 4.5 and @a.Position.y = 0.75 and @a.Log.ny = -1");
    EXPECT(sim, "@b.Position.x = 0.75 and @b.Position.y = 3 and @b.Motion.vx = 0");
    EXPECT(sim, "@c.Position.x = 5.75 and @c.Position.y = 5.25");
    EXPECT(sim, "@d.Position.x = 0.25 and @d.Position.y = 0.5");
    end_sim(sim);
}

Test(walls, a_body_with_no_way_out_stays_where_it_is)
{
    tac_sim *sim =
        start_scene("@@\n@@\n", MOVER(ball, HALF), SPAWN(ball, a, AT(1, 1) GOING(0.25, 0)));
    run_ticks(sim, 3);
    EXPECT(sim, "@a.Position.x = 1 and @a.Motion.vx = 0 and @a.Log.count = 1");
    end_sim(sim);
}

Test(walls, a_rule_teleports_but_bounds_does_not)
{
    tac_sim *sim = start_scene(
        NULL,
        MOVER(ball, HALF)
            TYPE(kept, PART(Motion, "") PART(Bounds, SET(right, 6)) PART(Collider, HALF)),
        SPAWN(ball, a, AT(0, 0)) SPAWN(kept, b, AT(0, 3) GOING(100, 0)) SPAWN(
            wall, w,
            AT(4, 0) SIZED(1, 20)) "<trigger at='1'><set field='@a.Position.x' to='9'/></trigger>");
    run_ticks(sim, 2);
    EXPECT(sim, "@a.Position.x = 9 and @a.Log.count = 0 and @b.Position.x = 3");
    end_sim(sim);
}

Test(walls, a_wall_counts_only_while_it_is_on_and_in_the_mask)
{
    tac_sim *sim =
        start_scene("......\n....@.\n......\n",
                    PUSHED(hero, HALF) PUSHED(ghost, SET(layers, 0) SET(mask, 2))
                        FIXTURE(door, BOX HALF "<activation>tick != 4</activation>"),
                    SPAWN(hero, a, AT(0.5, 0.5) HELD(2, 0)) SPAWN(ghost, b, AT(0.5, 1.5) HELD(2, 0))
                        SPAWN(door, d, AT(2.5, 0.5)));
    run_ticks(sim, 3);
    EXPECT(sim,
           "@a.Position.x = 1.5 and contains(@a.Collider.contacts, @d) and @b.Position.x = 6.5");
    run_ticks(sim, 1);
    EXPECT(sim, "@a.Position.x = 3.5 and length(@a.Collider.contacts) = 0");
    end_sim(sim);
}

Test(walls, an_attachment_follows_the_corrected_position)
{
    tac_sim *sim = start_scene(room, MOVER(ball, HALF) TYPE(hat, PART(Attachment, "")),
                               SPAWN(ball, a, AT(2, 3) GOING(0, 9))
                                   SPAWN(hat, h, PART(Attachment, "<parent value='@a'/>")));
    run_ticks(sim, 1);
    EXPECT(sim, "@h.Position.y = 3.5");
    end_sim(sim);
}
