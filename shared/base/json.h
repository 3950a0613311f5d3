/* Writing JSON. Each function takes the value's key, which is NULL in an array or at the top. */
#ifndef TAC_BASE_JSON_H
#define TAC_BASE_JSON_H

#include "base/bytes.h"
#include <tactus/fixed.h>

/* A JSON text that is being written, and is empty when zeroed. Release it with
 * tac_buffer_free(&json.text). */
typedef struct tac_json {
    tac_buffer text;
    bool needs_comma;
} tac_json;

void tac_json_begin_object(tac_json *json, const char *key);
void tac_json_end_object(tac_json *json);
void tac_json_begin_array(tac_json *json, const char *key);
void tac_json_end_array(tac_json *json);

void tac_json_null(tac_json *json, const char *key);
void tac_json_bool(tac_json *json, const char *key, bool value);
void tac_json_int(tac_json *json, const char *key, int64_t value);
void tac_json_unsigned(tac_json *json, const char *key, uint64_t value);
/* Writes null for 0, which stands for no seat and no entity. */
void tac_json_id(tac_json *json, const char *key, int32_t id);
void tac_json_fixed(tac_json *json, const char *key, tac_fixed value);
/* Writes null for NULL. Bytes that are not UTF-8 become U+FFFD. */
void tac_json_text(tac_json *json, const char *key, const char *text);
void tac_json_hash(tac_json *json, const char *key, uint64_t hash);
/* Writes `value`, which is JSON already, as it is. */
void tac_json_raw(tac_json *json, const char *key, const char *value);
/* Adds the members of `object`, which is JSON already, to the object that is open. */
void tac_json_members(tac_json *json, const char *object);

#endif
