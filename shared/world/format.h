/* Values as text, and back. Scripts, JSON, messages and the window all print values through this.
 */
#ifndef TAC_WORLD_FORMAT_H
#define TAC_WORLD_FORMAT_H

#include "base/json.h"
#include "base/text.h"
#include "world/world.h"
#include <tactus/reflect.h>

/* Appends a value. One that its kind cannot explain is written as the number that it is. */
void tac_value_print(tac_buffer *out, const tac_schema *schema, tac_kind kind, tac_labels labels,
                     int32_t value, tac_format format);
/* Writes a value as a member or an item of JSON. */
void tac_value_json(tac_json *json, const char *key, const tac_schema *schema, tac_kind kind,
                    tac_labels labels, int32_t value);
/* Writes an object called "arguments", and appends " name=value" for each of them to `text`. */
void tac_arguments_json(tac_json *json, tac_buffer *text, const tac_schema *schema,
                        const tac_argument *arguments, int32_t count, const int32_t *values);

/* The value that a name such as "true", "none", a type or a label stands for, or -1. The word is
 * `near->word`, and `near` is offered each name that the kind allows. */
int32_t tac_value_named(const tac_schema *schema, tac_kind kind, tac_labels labels,
                        tac_suggestion *near);
/* What a value of this kind looks like, for a message. */
const char *tac_value_wanted(tac_kind kind);

#endif
