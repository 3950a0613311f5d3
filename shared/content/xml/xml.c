/* Building an XML tree with expat. */
#include "content/xml/xml.h"

#include <expat.h>

#include "base/text.h"
#include "content/xml/markup.h"

typedef struct open_element {
    tac_xml *node;
    tac_xml **last_link;
    size_t text_start; /* in `builder.text` */
} open_element;

typedef struct builder {
    XML_Parser parser;
    tac_arena *arena;
    const tac_source *source;
    tac_mistakes *report;
    int32_t skipped; /* space at the start, which XML does not allow before its declaration */
    tac_ints added;
    int32_t added_passed;
    tac_buffer text; /* of the open elements, outermost first */
    open_element open[TAC_MAX_NESTING + 1];
    int32_t depth;
    bool stopped;
} builder;

/* Returns expat's current position, as a place in the source before it was escaped. */
static tac_source_span here(builder *b)
{
    int32_t index = (int32_t)XML_GetCurrentByteIndex(b->parser);
    while (b->added_passed < b->added.count && b->added.items[b->added_passed] <= index)
        b->added_passed++;
    return (tac_source_span){
        b->source, tac_min(b->skipped + tac_max(index - b->added_passed, 0), b->source->size), 1};
}

static void stop(builder *b)
{
    b->stopped = true;
    XML_StopParser(b->parser, XML_FALSE);
}

static const char *past_space(const char *text)
{
    while (tac_space_size(text)) text += tac_space_size(text);
    return text;
}

static tac_text trimmed(tac_arena *arena, const char *text, size_t length, tac_source_span spot)
{
    size_t start = 0;
    while (length > 1 && (tac_is_space(text[length - 1]) || tac_space_size(text + length - 2) == 2))
        length -= tac_is_space(text[length - 1]) ? 1 : 2;
    while (start < length && tac_space_size(text + start)) start += tac_space_size(text + start);
    if (start) {
        tac_text_map map = {{text, spot}};
        int32_t offset = tac_text_map_spot(&map, (int32_t)start, 0).offset;
        /* In CDATA the leading space is kept, because a tac_text_map has to see the start of the
         * section. */
        if (map.in_cdata)
            start = 0;
        else
            spot = (tac_source_span){spot.source, offset,
                                     tac_max(spot.length - (offset - spot.offset), 0)};
    }
    return (tac_text){tac_arena_text(arena, text + start, length - start), spot};
}

/* expat gives no positions within a tag, so they are found by scanning the source, which expat has
 * accepted. */
static void read_attributes(builder *b, tac_xml *node, const char **pairs)
{
    const char *text = b->source->text;
    const char *at = text + node->spot.offset + node->spot.length;
    node->attribute_count = XML_GetSpecifiedAttributeCount(b->parser) / 2;
    node->attributes = TAC_ARENA_NEW(b->arena, tac_attribute, node->attribute_count);
    for (int32_t i = 0; i < node->attribute_count; i++, pairs += 2) {
        at = past_space(at);
        tac_source_span name_spot = {b->source, (int32_t)(at - text), (int32_t)strlen(pairs[0])};
        at += strcspn(at, "\"'");
        const char *value = at + (*at != '\0');
        at = value + strcspn(value, *at == '"' ? "\"" : "'");
        tac_source_span value_spot = {b->source, (int32_t)(value - text), (int32_t)(at - value)};
        at += *at != '\0';
        node->attributes[i] =
            (tac_attribute){tac_arena_duplicate(b->arena, pairs[0]), name_spot,
                            trimmed(b->arena, pairs[1], strlen(pairs[1]), value_spot)};
    }
    node->content.spot = (tac_source_span){
        b->source, tac_min((int32_t)(at + strcspn(at, ">") - text) + 1, b->source->size)};
}

static void start_element(void *context, const char *tag, const char **pairs)
{
    builder *b = context;
    if (b->depth == TAC_MAX_NESTING) {
        tac_mistakes_error(b->report, here(b), "elements are nested deeper than the limit of %d",
                           TAC_MAX_NESTING);
        stop(b);
        return;
    }
    tac_xml *node = TAC_ARENA_NEW(b->arena, tac_xml, 1);
    node->tag = tac_arena_duplicate(b->arena, tag);
    node->spot = (tac_source_span){b->source, here(b).offset + 1, (int32_t)strlen(tag)};
    read_attributes(b, node, pairs);
    *b->open[b->depth].last_link = node;
    b->open[b->depth].last_link = &node->next;
    b->open[++b->depth] = (open_element){node, &node->first_child, b->text.size};
}

static void end_element(void *context, const char *tag)
{
    (void)tag;
    builder *b = context;
    if (b->stopped) return;
    open_element closing = b->open[b->depth--];
    const char *text = tac_buffer_text(&b->text) + closing.text_start;
    tac_source_span spot = closing.node->content.spot;
    spot.length = tac_max(here(b).offset - spot.offset, 0);
    closing.node->inner = spot;
    if (*past_space(text)) closing.node->content = trimmed(b->arena, text, strlen(text), spot);
    b->text.size = closing.text_start;
}

static void add_text(void *context, const char *text, int length)
{
    tac_buffer_append(&((builder *)context)->text, text, (size_t)length);
}

/* A DOCTYPE may not declare anything, since entities could make a small file expand without
 * bound. */
static void start_doctype(void *context, const char *name, const char *system, const char *public,
                          int has_declarations)
{
    (void)name, (void)system, (void)public;
    builder *b = context;
    if (!has_declarations) return;
    tac_mistakes_error(
        b->report, here(b),
        "a DOCTYPE with declarations is not supported; use <param> for constants and "
        "<include> for files");
    stop(b);
}

static size_t curly_quote_size(const char *text)
{
    uint32_t code = 0;
    size_t size = tac_utf8_next(text, tac_strnlen(text, 4), &code);
    return size && tac_is_curly_quote(code) ? size : 0;
}

/* Finds a curly quote that was meant to end a value, or returns NULL. Such a value runs on to the
 * next straight quote, so expat reports a later place, or the start of the tag. */
static const char *find_curly_ending(const char *text, const char *stopped)
{
    const char *last = stopped + (*stopped == '<' ? strcspn(stopped, ">") : 0);
    for (const char *at = strchr(text, '='); at && at < last; at = strchr(at + 1, '=')) {
        char quote = at[1];
        if (quote != '"' && quote != '\'') continue;
        const char *first = NULL;
        for (at += 2; *at && *at != quote; at++)
            if (!first && curly_quote_size(at)) first = at;
        bool ran_on = !*at || !strchr(" \t\n/>?", at[1]);
        if (first && ran_on) return first;
        if (!*at) break;
    }
    return NULL;
}

static void report_syntax(builder *b)
{
    enum XML_Error code = XML_GetErrorCode(b->parser);
    tac_source_span spot = here(b);
    const char *at = b->source->text + spot.offset;
    const tac_xml *open = b->open[b->depth].node;
    bool bad_token = code == XML_ERROR_INVALID_TOKEN || code == XML_ERROR_UNCLOSED_TOKEN;
    const char *curly = curly_quote_size(at) ? at
                        : bad_token          ? find_curly_ending(b->source->text, at)
                                             : NULL;
    if (code == XML_ERROR_TAG_MISMATCH && open)
        tac_mistakes_error(b->report, spot, "expected </%s>, to close the element on line %d",
                           open->tag, tac_source_span_line(open->spot));
    else if (code == XML_ERROR_NO_ELEMENTS && open)
        tac_mistakes_error(b->report, open->spot, "<%s> is never closed", open->tag);
    else if (code == XML_ERROR_NO_ELEMENTS)
        tac_mistakes_error(b->report, spot, "the file holds no XML");
    else if (curly)
        tac_mistakes_error(b->report,
                           (tac_source_span){b->source, (int32_t)(curly - b->source->text), 1},
                           "this is a curly quote; XML needs a straight one (\")");
    else if (code == XML_ERROR_INVALID_TOKEN && spot.offset && at[-1] == '=')
        tac_mistakes_error(b->report, spot, "an attribute's value needs quotes");
    else if (code == XML_ERROR_INVALID_TOKEN && spot.offset > 1 && tac_starts_with(at - 2, "--"))
        tac_mistakes_error(b->report, spot, "XML does not allow '--' inside a comment");
    else if (bad_token)
        tac_mistakes_error(
            b->report, spot,
            "this is not well-formed XML; look for a missing quote or '>' here or just before");
    else
        tac_mistakes_error(b->report, spot, "this is not well-formed XML: %s",
                           XML_ErrorString(code));
}

tac_xml *tac_xml_parse(tac_arena *arena, const tac_source *source, tac_mistakes *report)
{
    TAC_ASSERT(arena && source && report);
    if (!tac_mistakes_decoding(report, source)) return NULL;
    tac_xml *root = NULL;
    builder b = {XML_ParserCreate("UTF-8"), arena, source, report,
                 (int32_t)(past_space(source->text) - source->text)};
    TAC_ASSERT(b.parser);
    b.open[0].last_link = &root;
    XML_SetUserData(b.parser, &b);
    XML_SetElementHandler(b.parser, start_element, end_element);
    XML_SetCharacterDataHandler(b.parser, add_text);
    XML_SetStartDoctypeDeclHandler(b.parser, start_doctype);

    tac_buffer escaped = {0};
    tac_escape_bare_markup(source->text + b.skipped, &escaped, &b.added);
    if (XML_Parse(b.parser, tac_buffer_text(&escaped), (int)escaped.size, XML_TRUE) !=
        XML_STATUS_OK) {
        if (!b.stopped) report_syntax(&b);
        root = NULL;
    }
    XML_ParserFree(b.parser);
    tac_buffer_free(&escaped);
    tac_buffer_free(&b.text);
    free(b.added.items);
    return root;
}

tac_text tac_xml_get(const tac_xml *node, const char *name)
{
    for (int32_t i = 0; i < node->attribute_count; i++)
        if (!strcmp(node->attributes[i].name, name)) return node->attributes[i].value;
    return (tac_text){NULL, node->spot};
}

/* Steps over markup in the source that left nothing in the text. */
static bool skip_markup(tac_text_map *map, const char *raw, const char *text)
{
    const char *end = NULL;
    if (tac_starts_with(raw, map->in_cdata ? "]]>" : "<![CDATA[")) {
        end = raw + (map->in_cdata ? 3 : 9);
        map->in_cdata = !map->in_cdata;
    } else if (!map->in_cdata && tac_starts_with(raw, "<!--") && !tac_starts_with(text, "<!--") &&
               strstr(raw, "-->")) {
        end = strstr(raw, "-->") + 3;
    }
    if (end) map->offset += (int32_t)(end - raw);
    return end;
}

tac_source_span tac_text_map_spot(tac_text_map *map, int32_t index, int32_t length)
{
    TAC_ASSERT(index >= 0 && length >= 0);
    tac_source_span whole = map->text.spot;
    while (map->offset < whole.length) {
        const char *raw = whole.source->text + whole.offset + map->offset;
        const char *text = map->text.text + map->index;
        if ((*raw == '<' || *raw == ']') && skip_markup(map, raw, text)) continue;
        if (map->index >= index) break;
        uint32_t code = 0;
        int32_t escape = map->in_cdata ? 0 : tac_escape_length(raw);
        map->offset += escape ? escape : 1;
        map->index +=
            escape ? tac_max((int32_t)tac_utf8_next(text, tac_strnlen(text, 4), &code), 1) : 1;
    }
    return (tac_source_span){whole.source, whole.offset + tac_min(map->offset, whole.length),
                             length};
}

bool tac_text_next_word(tac_arena *arena, tac_text_map *map, tac_text *word)
{
    if (!map->text.text) return false;
    const char *start = map->text.text + map->index + (word->text ? strlen(word->text) : 0);
    start += strspn(start, " \t\n,");
    size_t length = strcspn(start, " \t\n,");
    if (!length) return false;
    int32_t index = (int32_t)(start - map->text.text);
    *word = (tac_text){tac_arena_text(arena, start, length),
                       tac_text_map_spot(map, index, (int32_t)length)};
    /* The call above does not advance over text that has no source, such as a native's. */
    map->index = index;
    return true;
}
