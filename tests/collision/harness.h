/* Games with colliders, for tests. Every collider logs the contact events that it gets. */
#ifndef TESTS_COLLISION_HARNESS_H
#define TESTS_COLLISION_HARNESS_H

#include <criterion/criterion.h>

#include "support/game.h"

#define SET(field, value) "<" #field " value='" #value "'/>"
#define PART(name, values) "<component class='" #name "'>" values "</component>"

/* Types, from the values of their Collider. A mover has Motion, and a fixture has not. */
#define TYPE(name, parts) "<type name='" #name "'>" PART(Log, "") parts "</type>"
#define MOVER(name, values) TYPE(name, PART(Motion, "") PART(Collider, values))
#define FIXTURE(name, values) TYPE(name, PART(Collider, values))
#define BOX SET(shape, box)
#define HALF SET(radius, 0.5)

#define SPAWN(type, name, parts) "<spawn type='" #type "' name='" #name "'>" parts "</spawn>"
#define AT(a, b) PART(Position, SET(x, a) SET(y, b))
#define GOING(x, y) PART(Motion, SET(vx, x) SET(vy, y))
#define SIZED(w, h) PART(Area, SET(width, w) SET(height, h))

/* Besides `types`, the game has `wall`, which is a box with an Area, and the component Push, which
 * adds its `x` and `y` to the velocity on every tick, or with `sets`, replaces it. `rows` is the
 * map, as lines of '.' and '@', or NULL. There are three seats, and the first two are a team. */
tac_sim *start_scene(const char *rows, const char *types, const char *scenario);

/* These read and write a fixed-point field in world units. */
double real_of(const tac_sim *sim, tac_entity entity, const char *field);
void put_value(tac_sim *sim, tac_entity entity, const char *field, int32_t value);

/* The first entity of a scenario comes after the three seats. */
enum { FIRST_ID = 4 };

#endif
