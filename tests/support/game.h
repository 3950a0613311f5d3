/* Games for tests. Each of these fails the test if it cannot do its job. */
#ifndef TESTS_SUPPORT_GAME_H
#define TESTS_SUPPORT_GAME_H

#include "sim/sim.h"
#include <tactus/fixed.h>

/* A game from XML, with the built-in components. */
tac_content *load_xml(const char *xml);
/* The same with other natives, and returning NULL on failure. */
tac_content *try_xml(const char *xml, tac_content_desc desc, tac_error *error);
/* A shipped game. `params` is NULL, or like "count=500 spacing=60". */
tac_content *load_shipped(const char *game, const char *scenario, const char *params);

/* Takes the pictures and sounds out of the files that the content passes on, and returns it. */
tac_content *without_media(tac_content *content);

/* A shipped game that has seats of the type `player`, with one more scenario, named `test`. */
tac_content *load_with_scenario(const char *game, const char *scenario);

tac_sim *start_sim(const tac_content *content, uint64_t seed, int32_t seats);
/* Destroys the simulation and its content. */
void end_sim(tac_sim *sim);
void run_ticks(tac_sim *sim, int32_t count);
/* Steps once, with a seat's commands in script syntax. Returns why the first was refused, or NULL.
 */
const char *step_script(tac_sim *sim, int32_t seat, const char *commands);
/* Runs a game that has two seats for some ticks, as bytecode and with the tree walker. Both must
 * end in the same state, in which each expression is true. The list ends with NULL. */
void expect_after(const char *xml, int32_t ticks, const char *const *expressions);
#define EXPECT_AFTER(xml, ticks, ...)                                                              \
    expect_after(xml, ticks, (const char *const[]){__VA_ARGS__, NULL})

/* `name` is "Component.field". */
int32_t value_of(const tac_sim *sim, tac_entity entity, const char *name);

/* An expression of the game must be true now. */
#define EXPECT(sim, expression) expect_at(sim, expression, __LINE__)
void expect_at(const tac_sim *sim, const char *expression, int line);

#endif
