/* Writing JSON text, with its commas and escapes. */
#include "base/json.h"

#include <string.h>

#include "base/fixed.h"
#include "base/hash.h"
#include "base/text.h"

static void write_string(tac_buffer *out, const char *text)
{
    tac_buffer_byte(out, '"');
    for (size_t at = 0, length = strlen(text); at < length;) {
        uint32_t code = 0;
        size_t size = tac_utf8_next(text + at, length - at, &code);
        if (!size || code < 0x20 || (code >= 0x7f && code < 0xa0)) {
            tac_buffer_print(out, "\\u%04" PRIx32, size ? code : 0xfffd);
        } else {
            if (code == '"' || code == '\\') tac_buffer_byte(out, '\\');
            tac_buffer_append(out, text + at, size);
        }
        at += size ? size : 1;
    }
    tac_buffer_byte(out, '"');
}

static tac_buffer *begin_value(tac_json *json, const char *key)
{
    if (json->needs_comma) tac_buffer_append(&json->text, ", ", 2);
    json->needs_comma = true;
    if (key) {
        write_string(&json->text, key);
        tac_buffer_append(&json->text, ": ", 2);
    }
    return &json->text;
}

static void open_bracket(tac_json *json, const char *key, uint8_t bracket)
{
    tac_buffer_byte(begin_value(json, key), bracket);
    json->needs_comma = false;
}

static void close_bracket(tac_json *json, uint8_t bracket)
{
    tac_buffer_byte(&json->text, bracket);
    json->needs_comma = true;
}

void tac_json_begin_object(tac_json *json, const char *key) { open_bracket(json, key, '{'); }
void tac_json_end_object(tac_json *json) { close_bracket(json, '}'); }
void tac_json_begin_array(tac_json *json, const char *key) { open_bracket(json, key, '['); }
void tac_json_end_array(tac_json *json) { close_bracket(json, ']'); }

void tac_json_raw(tac_json *json, const char *key, const char *value)
{
    tac_buffer_append(begin_value(json, key), value, strlen(value));
}

void tac_json_members(tac_json *json, const char *object)
{
    size_t length = strlen(object);
    TAC_ASSERT(length >= 2 && *object == '{');
    if (length > 2) tac_buffer_append(begin_value(json, NULL), object + 1, length - 2);
}

void tac_json_null(tac_json *json, const char *key) { tac_json_raw(json, key, "null"); }

void tac_json_bool(tac_json *json, const char *key, bool value)
{
    tac_json_raw(json, key, value ? "true" : "false");
}

void tac_json_int(tac_json *json, const char *key, int64_t value)
{
    tac_buffer_print(begin_value(json, key), "%" PRId64, value);
}

void tac_json_unsigned(tac_json *json, const char *key, uint64_t value)
{
    tac_buffer_print(begin_value(json, key), "%" PRIu64, value);
}

void tac_json_id(tac_json *json, const char *key, int32_t id)
{
    if (id)
        tac_json_int(json, key, id);
    else
        tac_json_null(json, key);
}

void tac_json_fixed(tac_json *json, const char *key, tac_fixed value)
{
    tac_fixed_text decimal = tac_fixed_format(value);
    tac_json_raw(json, key, decimal.text);
}

void tac_json_text(tac_json *json, const char *key, const char *text)
{
    if (text)
        write_string(begin_value(json, key), text);
    else
        tac_json_null(json, key);
}

void tac_json_hash(tac_json *json, const char *key, uint64_t hash)
{
    tac_buffer_print(begin_value(json, key), "\"" TAC_HASH_FORMAT "\"", hash);
}
