/* Building a JSON tree with Jansson. Jansson does not say where values are, but it keeps them in
 * order. So their places are found by scanning the source, once Jansson has accepted it. */
#include "content/xml/json_tree.h"

#include <jansson.h>
#include <string.h>

#include "base/text.h"

typedef struct builder {
    tac_arena *arena;
    const tac_source *source;
    tac_mistakes *report;
    const char *at; /* just past the last token that has been placed */
    int32_t count;
} builder;

static tac_source_span spot_of(const builder *b, const char *start, const char *end)
{
    return (tac_source_span){b->source, (int32_t)(start - b->source->text), (int32_t)(end - start)};
}

static const char *closing_quote(const char *opening)
{
    const char *at = opening + 1;
    while (*at && *at != '"') at += *at == '\\' && at[1] ? 2 : 1;
    return at;
}

static bool count_value(builder *b, const char *at)
{
    if (++b->count == TAC_MAX_JSON_VALUES + 1)
        tac_mistakes_error(b->report, spot_of(b, at, at + 1),
                           "the file has more than the limit of %d JSON values",
                           TAC_MAX_JSON_VALUES);
    return b->count <= TAC_MAX_JSON_VALUES;
}

/* Replaces all but the last number of an array of whole numbers with spaces. Jansson would spend 40
 * bytes on each cell of a layer, and the tree keeps such an array as text anyway. */
static void blank_whole_numbers(char *items)
{
    char *last = items;
    char *at = items;
    for (;;) {
        while (tac_is_space(*at)) at++;
        if (!tac_is_digit(*at)) return;
        while (tac_is_digit(*at)) at++;
        while (tac_is_space(*at)) at++;
        if (*at != ',') break;
        last = ++at;
    }
    if (*at == ']') memset(items, ' ', (size_t)(last - items));
}

/* Refuses a file that is too large or too deep, before Jansson spends memory and stack on it.
 * `shown` is the copy of the source that Jansson will get. */
static bool prepare(builder b, char *shown)
{
    int32_t depth = 0;
    for (const char *at = strpbrk(b.at, "\"[]{}"); at; at = strpbrk(at + 1, "\"[]{}")) {
        if (*at == ']' || *at == '}') {
            depth--;
        } else if (!count_value(&b, at)) {
            return false;
        } else if (*at == '"') {
            at = closing_quote(at);
            if (!*at) break;
        } else if (++depth > TAC_MAX_JSON_NESTING) {
            tac_mistakes_error(b.report, spot_of(&b, at, at + 1),
                               "values are nested deeper than the limit of %d",
                               TAC_MAX_JSON_NESTING);
            return false;
        } else if (*at == '[') {
            blank_whole_numbers(shown + (at + 1 - b.source->text));
        }
    }
    return true;
}

static tac_text take_string(builder *b, const char *text)
{
    const char *opening = strchr(b->at, '"');
    b->at = closing_quote(opening) + 1;
    while (tac_space_size(text)) text += tac_space_size(text);
    size_t length = strlen(text);
    while (length && tac_is_space(text[length - 1])) length--;
    return (tac_text){tac_arena_text(b->arena, text, length), spot_of(b, opening + 1, b->at - 1)};
}

/* Takes the source as it is written, up to the first character that is in `ends`. */
static tac_text take_until(builder *b, const char *ends)
{
    const char *start = b->at;
    b->at += strcspn(start, ends);
    return (tac_text){tac_arena_text(b->arena, start, (size_t)(b->at - start)),
                      spot_of(b, start, b->at)};
}

static bool holds_only_numbers(const json_t *value)
{
    size_t count = json_array_size(value);
    for (size_t i = 0; i < count; i++)
        if (!json_is_number(json_array_get(value, i))) return false;
    return count > 0;
}

static tac_json_node *build(builder *b, json_t *value);

static bool build_children(builder *b, json_t *value, tac_json_node **link)
{
    for (size_t i = 0; i < json_array_size(value); i++, link = &(*link)->next) {
        *link = build(b, json_array_get(value, i));
        if (!*link) return false;
    }
    for (void *member = json_object_iter(value); member;
         member = json_object_iter_next(value, member), link = &(*link)->next) {
        tac_text key = take_string(b, json_object_iter_key(member));
        *link = build(b, json_object_iter_value(member));
        if (!*link) return false;
        (*link)->key = key;
    }
    return true;
}

/* Returns NULL past the limit of values. */
static tac_json_node *build(builder *b, json_t *value)
{
    b->at += strspn(b->at, " \t\n,:]}");
    if (!count_value(b, b->at)) return NULL;
    tac_json_node *node = TAC_ARENA_NEW(b->arena, tac_json_node, 1);
    if (json_is_string(value)) {
        *node = (tac_json_node){TAC_JSON_STRING, .value = take_string(b, json_string_value(value))};
    } else if (holds_only_numbers(value)) {
        b->at++;
        *node = (tac_json_node){TAC_JSON_NUMBERS, .value = take_until(b, "]")};
    } else if (json_is_array(value) || json_is_object(value)) {
        node->kind = json_is_array(value) ? TAC_JSON_ARRAY : TAC_JSON_OBJECT;
        node->value =
            (tac_text){json_is_array(value) ? "[...]" : "{...}", spot_of(b, b->at, b->at + 1)};
        b->at++;
        if (!build_children(b, value, &node->first_child)) return NULL;
    } else {
        node->kind = json_is_number(value)    ? TAC_JSON_NUMBER
                     : json_is_boolean(value) ? TAC_JSON_BOOL
                                              : TAC_JSON_NULL;
        node->value = take_until(b, " \t\n,]}");
    }
    return node;
}

/* Jansson stops just past the character that it could not accept. */
static void report_syntax(const builder *b, const json_error_t *error)
{
    const char *text = b->source->text;
    const char *end = text + tac_max(tac_min(error->position, b->source->size), 0);
    const char *last = end - (end > text);
    while (last > text && ((uint8_t)*last & 0xc0) == 0x80) last--;
    tac_mistakes_error(b->report, spot_of(b, last, end), "this is not well-formed JSON: %s%s",
                       error->text, tac_text_hint(last, (size_t)(end - last)));
}

const tac_json_node *tac_json_parse(tac_arena *arena, const tac_source *source,
                                    tac_mistakes *report)
{
    TAC_ASSERT(arena && source && report);
    builder b = {arena, source, report, source->text};
    if (!tac_mistakes_decoding(report, source)) return NULL;
    char *shown = tac_duplicate(source->text);
    json_t *root = NULL;
    if (prepare(b, shown)) {
        json_error_t error;
        root = json_loads(shown, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
        if (!root) report_syntax(&b, &error);
    }
    free(shown);
    if (!root) return NULL;
    const tac_json_node *tree = build(&b, root);
    json_decref(root);
    return tree;
}

const tac_json_node *tac_json_member(const tac_json_node *object, const char *key)
{
    if (object->kind != TAC_JSON_OBJECT) return NULL;
    TAC_EACH_JSON_CHILD(member, object)
        if (member->kind != TAC_JSON_NULL && !strcmp(member->key.text, key)) return member;
    return NULL;
}
