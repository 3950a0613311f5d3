/* A field's value as the inspector shows it and as the user types it. */
#ifndef TACTUS_WINDOW_PLAY_VALUES_H
#define TACTUS_WINDOW_PLAY_VALUES_H

#include "draw/text.h"
#include <tactus/reflect.h>

/* A list's items have commas between them, and a long list is cut short. */
short_string field_string(const tac_world *world, tac_entity entity, int32_t field,
                          tac_format format);
/* Describes a living entity, as in "guard 7 @sentry". */
short_string entity_string(const tac_world *world, tac_entity entity);
/* Parses one value, or a list's items, and appends the result to `values`. */
bool field_parse(const tac_world *world, int32_t field, const char *text, tac_ints *values,
                 tac_error *error);

#endif
