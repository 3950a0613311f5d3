/* What the rest of the engine may ask of loaded content. Results live as long as the content. */
#ifndef TAC_CONTENT_CONTENT_H
#define TAC_CONTENT_CONTENT_H

#include "content/bundle.h"
#include "world/world.h"

/* As tac_content_load, which is this with the system's converter as a default. With no converter,
 * only UTF-8 is read. */
tac_content *tac_content_build(const tac_content_desc *desc, tac_error *error);

const tac_schema *tac_content_schema(const tac_content *content);
const tac_bundle *tac_content_bundle(const tac_content *content);
const struct tac_rules *tac_content_rules(const tac_content *content);

/* The decider with this name, or with NULL the only one. `kind` is a noun such as "goap", or NULL
 * for any that can be drawn. A failure lists those that there are. */
const struct tac_decider *tac_content_find_decider(const tac_content *content, const char *kind,
                                                   const char *name, tac_error *error);

/* A level of the game's computer player, by its name or its number, as that number; or 0. */
int32_t tac_content_find_level(const tac_content *content, const char *name, tac_error *error);

/* How many seats the chosen scenario takes. */
typedef struct tac_seat_range {
    int32_t min, max;
} tac_seat_range;
tac_seat_range tac_content_seats(const tac_content *content);

#endif
