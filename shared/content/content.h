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

const tac_schema *tac_content_schema(const tac_content *content);
const tac_bundle *tac_content_bundle(const tac_content *content);
const struct tac_rules *tac_content_rules(const tac_content *content);
/* The game as its files declare it, for tools that show or edit it. See expr/model.h. */
const struct tac_model *tac_content_model(const tac_content *content);

/* Whether a seat has lost: its entity is gone, or <game defeated="..."> holds for that entity. If
 * <game> does not say, the look's `defeated` is asked, and failing that any bool field of that
 * name. Seat 0 is never defeated. The world has the content's schema, and may be a view. This
 * changes nothing and allocates nothing, so any thread may call it. */
bool tac_content_is_defeated(const tac_content *content, const tac_world *world, int32_t seat);

/* Finds the decider with this name, or if `name` is NULL, the only one. `kind` is a noun such as
 * "goap", or NULL for any kind that can be drawn as a graph. An error lists the choices. */
const struct tac_decider *tac_content_find_decider(const tac_content *content, const char *kind,
                                                   const char *name, tac_error *error);

/* Finds a level of the game's computer player by its name or its number. Returns its number, from
 * 1, or 0 on failure. */
int32_t tac_content_find_level(const tac_content *content, const char *name, tac_error *error);

/* How many seats the chosen scenario takes. */
typedef struct tac_seat_range {
    int32_t min, max;
} tac_seat_range;
tac_seat_range tac_content_seats(const tac_content *content);

#endif
