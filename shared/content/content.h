/* What the rest of the engine may ask of loaded content. Results live as long as the content.
 *
 * The folders beneath this one, each of which uses only those before it, are:
 *   xml/     XML and JSON trees, the grammar of game files, and the report of mistakes
 *   maps/    the readers of map files, which know nothing of any game
 *   expr/    the expression language, and the model of names that it resolves against
 *   loader/  the passes that turn a game's files into a model, a schema and rules
 *   looks/   how a game is drawn, and when a seat is defeated */
#ifndef TAC_CONTENT_CONTENT_H
#define TAC_CONTENT_CONTENT_H

#include "content/loader/bundle.h"
#include "world/world.h"

/* The same as tac_content_load, except that there is no default converter. If the descriptor gives
 * none, only UTF-8 is read. */
tac_content *tac_content_build(const tac_content_desc *desc, tac_error *error);
/* Loads a bundle with the newest rules, and the newest revision of each native component. */
tac_content *tac_bundle_load_newest(const tac_bundle *bundle, tac_natives natives,
                                    tac_error *error);

/* Fills an empty bundle with a copy of the game that lacks its scenarios' placements, effects and
 * map objects. The copy loads with the same schema, apart from texts that only a scenario uses. The
 * bundle borrows from the content. */
void tac_content_make_public(const tac_content *content, tac_bundle *bundle);

const tac_schema *tac_content_schema(const tac_content *content);
const struct tac_rules *tac_content_rules(const tac_content *content);
/* The game as its files declare it, for tools that show or edit it. See expr/model.h. */
const struct tac_model *tac_content_model(const tac_content *content);

/* Finds the decider with this name, or if `name` is NULL, the only one. `kind` is a noun such as
 * "goap", or NULL for any kind that can be drawn as a graph. An error lists the choices. */
const struct tac_decider *tac_content_find_decider(const tac_content *content, const char *kind,
                                                   const char *name, tac_error *error);

/* Returns whether each seat is sent all that it takes to tell whether another is defeated. */
bool tac_content_is_defeat_public(const tac_content *content);

#endif
