/* <game waits>, which says when a match has nothing to do until a command comes. It decides only
 * when ticks run, so the simulation knows nothing of it. docs/waiting.md describes it. */
#ifndef TAC_CONTENT_WAITS_H
#define TAC_CONTENT_WAITS_H

#include <tactus/content.h>

struct tac_loader;

/* Reads the expression of a game that has loaded. Returns NULL if it has none. */
const struct tac_expr *tac_read_waits(struct tac_loader *loader);
/* Returns that expression, or NULL. */
const struct tac_expr *tac_content_waits_rule(const tac_content *content);
/* Returns whether the game waits in this state, which must be a whole one. No match waits before
 * its first tick, or once it has ended. */
bool tac_content_waits(const tac_content *content, const tac_world *world);

#endif
