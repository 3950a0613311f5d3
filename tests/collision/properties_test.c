/* What must hold in any scene, checked on random ones. The checks use the reference, and none of
 * the engine's geometry. */
#include <math.h>

#include "harness.h"
#include "reference.h"

enum { ONE = TAC_ONE, SIDE = 24, BODIES = 60, FIXTURES = 10, KINDS = 8 };

/* Each kind of body has two types that are alike, which put its rows in different tables. */
#define TWINS(kind, values) MOVER(a##kind, values) MOVER(z##kind, values)
static const char kinds[] = TWINS(0, "") TWINS(1, BOX SET(mass, 7)) TWINS(2, SET(response, bounce))
    TWINS(3, BOX SET(response, bounce) SET(restitution, 0.6))
        TWINS(4, SET(response, stop) SET(layers, 2)) TWINS(5, SET(mass, 0))
            TWINS(6, SET(trigger, true)) TWINS(7, BOX SET(response, stop)) FIXTURE(pillar, "");

typedef struct scene {
    char rows[SIDE * (SIDE + 1) + 1];
    int32_t kinds[BODIES];
    tac_collision_shape bodies[BODIES], fixtures[FIXTURES];
} scene;

static bool is_blocked(const scene *s, int32_t x, int32_t y)
{
    return x < 0 || y < 0 || x >= SIDE || y >= SIDE || s->rows[y * (SIDE + 1) + x] == '@';
}

static double gap_to_walls(const scene *s, const tac_collision_shape *body)
{
    double gap = INFINITY;
    for (int32_t i = 0; i < FIXTURES; i++)
        gap = fmin(gap, reference_gap(body, 0, 0, &s->fixtures[i]));
    for (int32_t y = body->y / ONE - 2; y <= body->y / ONE + 2; y++) {
        for (int32_t x = body->x / ONE - 2; x <= body->x / ONE + 2; x++) {
            const tac_collision_shape cell = {x * ONE + ONE / 2, y * ONE + ONE / 2, ONE / 2,
                                              ONE / 2};
            if (is_blocked(s, x, y)) gap = fmin(gap, reference_gap(body, 0, 0, &cell));
        }
    }
    return gap;
}

static tac_collision_shape place_shape(tac_rng *rng, bool is_box)
{
    const tac_fixed x = tac_rng_between(rng, 0, SIDE * ONE);
    const tac_fixed y = tac_rng_between(rng, 0, SIDE * ONE);
    const tac_fixed size = tac_rng_between(rng, 0, 3) ? tac_rng_between(rng, ONE / 8, ONE / 2 - 1)
                                                      : tac_rng_between(rng, 64, 2000);
    return is_box ? (tac_collision_shape){x, y, size, size}
                  : (tac_collision_shape){x, y, .radius = size};
}

/* The map has rocks, and a diagonal of cells that share only corners. The first two fixtures are
 * the thinnest walls, and cross the whole map. */
static void make_scene(scene *s, tac_rng *rng)
{
    for (int32_t i = 0; i < SIDE * (SIDE + 1); i++) {
        const int32_t x = i % (SIDE + 1);
        const bool is_rock = x == i / (SIDE + 1) || !tac_rng_between(rng, 0, 11);
        s->rows[i] = (char)(x == SIDE ? '\n' : is_rock ? '@' : '.');
    }
    s->rows[sizeof s->rows - 1] = '\0';
    for (int32_t i = 0; i < FIXTURES; i++) s->fixtures[i] = place_shape(rng, i < FIXTURES / 2);
    s->fixtures[0].half_width = s->fixtures[1].half_height = 64;
    s->fixtures[0].half_height = s->fixtures[1].half_width = SIDE * ONE;
    for (int32_t i = 0; i < BODIES; i++) {
        s->kinds[i] = tac_rng_between(rng, 0, 1) ? tac_rng_between(rng, 0, KINDS - 1) : i % 2;
        do s->bodies[i] = place_shape(rng, s->kinds[i] == 1 || s->kinds[i] % 4 == 3);
        while (gap_to_walls(s, &s->bodies[i]) < 0);
    }
}

static void mirror_scene(scene *s)
{
    const scene old = *s;
    for (int32_t y = 0; y < SIDE; y++)
        for (int32_t x = 0; x < SIDE; x++)
            s->rows[y * (SIDE + 1) + x] = old.rows[y * (SIDE + 1) + SIDE - 1 - x];
    for (int32_t i = 0; i < BODIES; i++) s->bodies[i].x = SIDE * ONE - s->bodies[i].x;
    for (int32_t i = 0; i < FIXTURES; i++) s->fixtures[i].x = SIDE * ONE - s->fixtures[i].x;
}

/* Bit n of `shuffle` chooses which twin the nth body is. */
static tac_sim *start_random(const scene *s, uint64_t shuffle)
{
    tac_buffer xml = {0};
    for (int32_t i = 0; i < BODIES; i++)
        tac_buffer_print(&xml, "<spawn type='%c%d'/>", shuffle >> i & 1 ? 'z' : 'a', s->kinds[i]);
    for (int32_t i = 0; i < FIXTURES; i++)
        tac_buffer_print(&xml, "<spawn type='%s'/>", s->fixtures[i].radius ? "pillar" : "wall");
    tac_sim *sim = start_scene(s->rows, kinds, tac_buffer_text(&xml));
    tac_buffer_free(&xml);
    for (int32_t i = 0; i < BODIES + FIXTURES; i++) {
        const tac_collision_shape *shape = i < BODIES ? &s->bodies[i] : &s->fixtures[i - BODIES];
        put_value(sim, FIRST_ID + i, "Position.x", shape->x);
        put_value(sim, FIRST_ID + i, "Position.y", shape->y);
        put_value(sim, FIRST_ID + i, "Collider.radius", shape->radius + shape->half_width);
        if (i < BODIES || shape->radius) continue;
        put_value(sim, FIRST_ID + i, "Area.width", 2 * shape->half_width);
        put_value(sim, FIRST_ID + i, "Area.height", 2 * shape->half_height);
    }
    return sim;
}

/* Gives some bodies new velocities, which are mostly a walk but may be thousands of units, and
 * steps. */
static void stir(tac_sim *sim, tac_rng rng, int32_t x_sign)
{
    for (int32_t i = 0; i < BODIES; i++) {
        if (tac_rng_between(&rng, 0, 3)) continue;
        const int32_t bits = tac_rng_between(&rng, 0, 2) ? 0 : 27;
        const int32_t vx = bits ? any_offset(&rng, bits) : tac_rng_between(&rng, -ONE, ONE);
        const int32_t vy = bits ? any_offset(&rng, bits) : tac_rng_between(&rng, -ONE, ONE);
        put_value(sim, FIRST_ID + i, "Motion.vx", vx * x_sign);
        put_value(sim, FIRST_ID + i, "Motion.vy", vy);
    }
    run_ticks(sim, 1);
}

/* Says which side of the diagonal, and of each thin wall, a body is on. */
static int32_t chamber_of(const scene *s, const tac_collision_shape *body)
{
    return (body->x < body->y) + 2 * (body->x < s->fixtures[0].x) +
           4 * (body->y < s->fixtures[1].y);
}

static int32_t seed_count(int32_t usual)
{
    const char *text = getenv("TACTUS_SEEDS");
    return text ? (int32_t)strtol(text, NULL, 10) : usual;
}

Test(properties, no_body_ever_overlaps_a_wall_or_passes_one)
{
    for (int32_t seed = 1; seed <= seed_count(20); seed++) {
        tac_rng rng = {(uint64_t)seed};
        scene s;
        make_scene(&s, &rng);
        tac_sim *sim = start_random(&s, 0);
        for (int32_t tick = 1; tick <= 100; tick++) {
            stir(sim, (tac_rng){tac_mix64(rng.state + (uint64_t)tick)}, 1);
            for (int32_t i = 0; i < BODIES; i++) {
                tac_collision_shape now = s.bodies[i];
                now.x = value_of(sim, FIRST_ID + i, "Position.x");
                now.y = value_of(sim, FIRST_ID + i, "Position.y");
                if (gap_to_walls(&s, &now) < 0 ||
                    chamber_of(&s, &now) != chamber_of(&s, &s.bodies[i]))
                    cr_assert_fail("seed %d, tick %d, body %d: gap %f", seed, tick, i,
                                   gap_to_walls(&s, &now));
            }
        }
        EXPECT(sim, "sum(b in Motion, b.Log.count) > 1000");
        end_sim(sim);
    }
}

/* Returns the first field in which the two differ, or NULL. With a sign of -1, `b` is the mirror
 * image of `a`. */
static const char *first_difference(const tac_sim *a, const tac_sim *b, int32_t x_sign)
{
    static const char *const fields[] = {
        "Position.x", "Motion.vx",   "Collider.normal_x", "Log.nx",
        "Position.y", "Motion.vy",   "Collider.normal_y", "Log.count",
        "Log.order",  "Log.closing", "Collider.contacts"};
    for (int32_t f = 0; f < TAC_COUNT(fields); f++) {
        const int32_t field = tac_world_field(tac_sim_world(a), fields[f]);
        for (tac_entity id = FIRST_ID; id < FIRST_ID + BODIES + FIXTURES; id++) {
            int64_t expected = tac_world_get(tac_sim_world(a), id, field);
            if (x_sign < 0 && f < 4) expected = (f ? 0 : SIDE * ONE) - expected;
            if (tac_world_get(tac_sim_world(b), id, field) != expected) return fields[f];
        }
    }
    return NULL;
}

static void expect_twin_runs_alike(bool mirrors)
{
    for (int32_t seed = 1; seed <= seed_count(12); seed++) {
        tac_rng rng = {(uint64_t)seed};
        scene s;
        make_scene(&s, &rng);
        tac_sim *sim = start_random(&s, 0);
        if (mirrors) mirror_scene(&s);
        tac_sim *twin = start_random(&s, mirrors ? 0 : tac_mix64((uint64_t)seed));
        for (int32_t tick = 1; tick <= 60; tick++) {
            const tac_rng stirring = {tac_mix64(rng.state + (uint64_t)tick)};
            stir(sim, stirring, 1);
            stir(twin, stirring, mirrors ? -1 : 1);
            const char *field = first_difference(sim, twin, mirrors ? -1 : 1);
            cr_assert_null(field, "seed %d, tick %d: %s", seed, tick, field);
        }
        end_sim(sim);
        end_sim(twin);
    }
}

/* An exact tie has to go one way, so the scenes have no two bodies of one size, and no body that
 * can wedge in the middle of a gap between cells. */
Test(properties, a_mirrored_scene_stays_mirrored) { expect_twin_runs_alike(true); }
Test(properties, the_order_of_rows_changes_nothing) { expect_twin_runs_alike(false); }

Test(properties, a_copy_that_is_rolled_back_agrees_after_walls_have_moved)
{
    tac_rng rng = {7};
    scene s;
    make_scene(&s, &rng);
    tac_sim *sim = start_random(&s, 0);
    tac_sim *copy =
        tac_sim_create(&(tac_sim_desc){tac_sim_content(sim), 1, 3, .portable = true}, NULL);
    for (int32_t tick = 1; tick <= 60; tick++) {
        const tac_rng stirring = {tac_mix64((uint64_t)tick)};
        tac_sim_copy(copy, sim);
        stir(sim, stirring, 1);
        stir(copy, stirring, 1);
        cr_assert_eq(tac_sim_hash(copy), tac_sim_hash(sim), "tick %d", tick);
        if (tick % 2) put_value(copy, FIRST_ID + BODIES + tick % FIXTURES, "Position.x", 5 * ONE);
        run_ticks(copy, 3);
    }
    tac_sim_destroy(copy);
    end_sim(sim);
}

enum { TARGETS = 20, SHOTS = 20 };

/* A near tie, or a graze, may go either way, so each target's time is bounded by two references. */
static void expect_first_hit(const tac_sim *sim, const tac_collision_shape *shapes,
                             int32_t (*moves)[2], int32_t shot, int32_t seed)
{
    const tac_entity hit = value_of(sim, FIRST_ID + shot, "Log.with");
    const double error =
        4 + (fabs((double)moves[shot][0]) + fabs((double)moves[shot][1])) / (1 << 25);
    double surely = INFINITY;
    double chosen = INFINITY;
    for (int32_t t = 0; t < TARGETS; t++) {
        const double dx = (double)moves[shot][0] - moves[t][0];
        const double dy = (double)moves[shot][1] - moves[t][1];
        surely = fmin(surely, reference_time(&shapes[shot], dx, dy, &shapes[t], -ONE / 128.0));
        if (hit == FIRST_ID + t) chosen = reference_time(&shapes[shot], dx, dy, &shapes[t], error);
    }
    cr_assert(chosen <= surely && (!hit || chosen <= 1), "seed %d, shot %d", seed, shot);
    cr_assert_leq(value_of(sim, FIRST_ID + shot, "Log.count"), 1, "seed %d, shot %d", seed, shot);
}

Test(properties, a_bullet_hits_the_first_moving_target_at_any_speed)
{
    int32_t hits = 0;
    for (int32_t seed = 1; seed <= seed_count(40); seed++) {
        tac_sim *sim = start_scene(NULL,
                                   MOVER(disc, SET(mask, 0)) MOVER(crate, BOX SET(mask, 0))
                                       MOVER(shot, SET(layers, 0) SET(response, stop)),
                                   "<spawn type='disc' count='10'/><spawn type='crate' count='10'/>"
                                   "<spawn type='shot' count='20'/>");
        tac_rng rng = {(uint64_t)seed};
        tac_collision_shape shapes[TARGETS + SHOTS];
        int32_t moves[TARGETS + SHOTS][2];
        for (int32_t i = 0; i < TARGETS + SHOTS; i++) {
            /* Each is somewhere in a small square at the middle of the tick. */
            shapes[i] = place_shape(&rng, i / 10 == 1);
            for (int axis = 0; axis < 2; axis++) moves[i][axis] = any_offset(&rng, 22 + seed % 10);
            shapes[i].x = shapes[i].x / 4 - moves[i][0] / 2;
            shapes[i].y = shapes[i].y / 4 - moves[i][1] / 2;
            put_value(sim, FIRST_ID + i, "Position.x", shapes[i].x);
            put_value(sim, FIRST_ID + i, "Position.y", shapes[i].y);
            put_value(sim, FIRST_ID + i, "Motion.vx", moves[i][0]);
            put_value(sim, FIRST_ID + i, "Motion.vy", moves[i][1]);
            put_value(sim, FIRST_ID + i, "Collider.radius",
                      shapes[i].radius + shapes[i].half_width);
        }
        run_ticks(sim, 1);
        for (int32_t shot = TARGETS; shot < TARGETS + SHOTS; shot++) {
            expect_first_hit(sim, shapes, moves, shot, seed);
            hits += value_of(sim, FIRST_ID + shot, "Log.count");
        }
        end_sim(sim);
    }
    cr_expect_gt(hits, 5 * seed_count(40));
}

Test(properties, bodies_in_a_corridor_keep_their_order_at_any_speed)
{
    enum { COUNT = 12 };
    for (int32_t seed = 1; seed <= seed_count(10); seed++) {
        tac_sim *sim = start_scene(
            "........................................\n",
            MOVER(a, HALF) MOVER(b, HALF SET(mass, 20)) MOVER(c, HALF SET(response, bounce)),
            "<spawn type='a' count='4'>" AT(
                1 + 9 * index,
                0.5) "</spawn><spawn type='b' count='4'>" AT(4 + 9 * index,
                                                             0.5) "</spawn><spawn type='c' "
                                                                  "count='4'>" AT(7 + 9 * index,
                                                                                  0.5) "</spawn>");
        tac_rng rng = {(uint64_t)seed};
        for (int32_t tick = 1; tick <= 300; tick++) {
            for (int32_t i = 0; i < COUNT; i++)
                if (!tac_rng_between(&rng, 0, 3))
                    put_value(sim, FIRST_ID + i, "Motion.vx",
                              any_offset(&rng, 18) * (1 + seed % 2 * 999));
            run_ticks(sim, 1);
            double last = 0;
            for (int32_t place = 0; place < COUNT; place++) {
                const double x = real_of(sim, FIRST_ID + place % 3 * 4 + place / 3, "Position.x");
                if (x <= last) cr_assert_fail("seed %d, tick %d, place %d", seed, tick, place);
                last = x;
            }
        }
        end_sim(sim);
    }
}

static double energy_of(const tac_sim *sim, int32_t count)
{
    double energy = 0;
    for (tac_entity id = FIRST_ID; id < FIRST_ID + count; id++)
        energy += real_of(sim, id, "Collider.mass") *
                  pow(hypot(real_of(sim, id, "Motion.vx"), real_of(sim, id, "Motion.vy")), 2);
    return energy;
}

#define LATTICE(type, shift)                                                                       \
    "<spawn type='" #type "' count='72'>" AT(                                                      \
        0.5 + 0.82 * (index % 6 * 2 + (shift)),                                                    \
        0.5 + 0.82 * int(index / 6)) "<component class='Motion'><vx value='random(-0.3, "          \
                                     "0.3)'/><vy value='random(-0.3, 0.3)'/></component></spawn>"
#define ELASTIC SET(response, bounce) SET(restitution_threshold, 0)
#define ROW "..........\n"

Test(properties, a_tight_crowd_gains_no_energy_and_an_elastic_one_keeps_it)
{
    static const char *const types[] = {MOVER(a, ELASTIC) MOVER(b, ELASTIC SET(mass, 5)),
                                        MOVER(a, "") MOVER(b, SET(mass, 5))};
    for (int32_t t = 0; t < TAC_COUNT(types); t++) {
        tac_sim *sim = start_scene(ROW ROW ROW ROW ROW ROW ROW ROW ROW ROW, types[t],
                                   LATTICE(a, 0) LATTICE(b, 1));
        const double before = energy_of(sim, 144);
        run_ticks(sim, 200);
        const double kept = energy_of(sim, 144) / before;
        cr_expect(t ? kept < 0.01 : kept > 0.9 && kept < 1.1, "%f of the energy is left", kept);
        end_sim(sim);
    }
}

/* A sanitizer build checks that nothing overflows on the way. */
Test(properties, any_values_give_the_same_results_in_any_order_of_rows)
{
    static const char *const fields[] = {"Position.x", "Position.y",      "Motion.vx",  "Motion.vy",
                                         "Area.width", "Collider.radius", "Area.height"};
    static const int32_t ends[] = {INT32_MIN, INT32_MAX, 0, -1};
    for (int32_t seed = 1; seed <= seed_count(6); seed++) {
        tac_rng rng = {(uint64_t)seed};
        scene s;
        make_scene(&s, &rng);
        tac_sim *sims[2] = {start_random(&s, 0), start_random(&s, tac_mix64((uint64_t)seed))};
        for (int32_t tick = 1; tick <= 20; tick++) {
            for (int32_t n = 0; n < 40; n++) {
                const tac_entity id = FIRST_ID + tac_rng_between(&rng, 0, BODIES + FIXTURES - 1);
                const int32_t value =
                    n % 2 ? ends[tac_rng_between(&rng, 0, 3)] : any_offset(&rng, 31);
                for (int i = 0; i < 2; i++) {
                    put_value(sims[i], id, fields[n % TAC_COUNT(fields)], value);
                    if (seed % 2) put_value(sims[i], TAC_WORLD_ID, "Terrain.width", 0);
                }
            }
            for (int i = 0; i < 2; i++) run_ticks(sims[i], 1);
            const char *field = first_difference(sims[0], sims[1], 1);
            cr_assert_null(field, "seed %d, tick %d: %s", seed, tick, field);
        }
        for (int i = 0; i < 2; i++) end_sim(sims[i]);
    }
}
