/* A field's value as people read and type it, which is also how a game's XML has it. */
#ifndef TACTUS_WINDOW_PLAY_VALUES_H
#define TACTUS_WINDOW_PLAY_VALUES_H

#include "draw/text.h"

/* A fraction has the fewest digits that give the same bits. */
words value_words(const tac_world *world, int32_t field, int32_t value);
/* A list has commas, and is cut short if it is long. */
words field_words(const tac_world *world, tac_entity entity, int32_t field);
/* As "guard 7 @sentry". It must be alive. */
words entity_words(const tac_world *world, tac_entity entity);
/* Appends one value, or a list's items. */
bool field_parse(const tac_schema *schema, int32_t field, const char *text, tac_ints *values,
                 tac_error *error);

#endif
