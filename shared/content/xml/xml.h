/* XML as a tree that remembers where everything was written. A bare '<' or '&' in an attribute or a
 * rule is taken as itself, since that is what people type. */
#ifndef TAC_CONTENT_XML_XML_H
#define TAC_CONTENT_XML_XML_H

#include "content/xml/mistakes.h"

/* Text with its escapes undone, and the part of the source that it came from. */
typedef struct tac_text {
    const char *text; /* NULL if it is absent */
    tac_source_span spot;
} tac_text;

typedef struct tac_attribute {
    const char *name;
    tac_source_span name_spot;
    tac_text value;
} tac_attribute;

typedef struct tac_xml {
    const char *tag;
    tac_source_span spot; /* of the tag's name */
    int32_t element;      /* set when it is checked against the grammar */
    tac_attribute *attributes;
    int32_t attribute_count;
    tac_text content;      /* absent if there is only space */
    tac_source_span inner; /* all that stands between its two tags */
    struct tac_xml *first_child, *next;
} tac_xml;

typedef TAC_ARRAY(const tac_xml *) tac_nodes;

#define TAC_EACH_CHILD(child, node)                                                                \
    for (const tac_xml *(child) = (node)->first_child; (child); (child) = (child)->next)

/* Reports why and returns NULL if the source is not well formed. */
tac_xml *tac_xml_parse(tac_arena *arena, const tac_source *source, tac_mistakes *report);

/* Returns an attribute's value, with no space round it. If it is absent, the spot is the
 * element's. */
tac_text tac_xml_get(const tac_xml *node, const char *name);

/* Finds where in the source each byte of a tac_text was written. The indexes that it is asked about
 * must not decrease. */
typedef struct tac_text_map {
    tac_text text;
    /* The current position in the text, and in the source from the spot's start. */
    int32_t index, offset;
    bool in_cdata;
} tac_text_map;

tac_source_span tac_text_map_spot(tac_text_map *map, int32_t index, int32_t length);

/* Moves on to the next word. Words are separated by spaces or commas. Start with a `word` of
 * zero. */
bool tac_text_next_word(tac_arena *arena, tac_text_map *map, tac_text *word);

/* --- Attributes (attributes.c). A wrong value is reported. If the attribute is absent or wrong,
 * the result is `fallback`. */

bool tac_read_bool(tac_mistakes *report, const tac_xml *node, const char *name, bool fallback);
/* Returns the index of the value among `choices`, which are separated by spaces. */
int32_t tac_read_choice(tac_mistakes *report, const tac_xml *node, const char *name,
                        const char *choices, int32_t fallback);
/* Reports each of these attributes that the element has. The message is its name and then `why`. */
void tac_refuse_attributes(tac_mistakes *report, const tac_xml *node, const char *names,
                           const char *why);
/* Whether the element says extend="true", and so adds to something that is declared elsewhere. */
bool tac_is_extension(const tac_xml *node);

/* Hashes an element's tag and its attributes, in any order and apart from `name`. With `is_deep`,
 * it also hashes all that is inside the element. Layout, comments, <log>s and <assert>s make no
 * difference. */
uint64_t tac_xml_hash(const tac_xml *node, bool is_deep);

/* --- The names of files (file_names.c). */

/* Turns `name`, as it is written in the file `includer`, into a name from the game's folder. It
 * resolves "." and "..", so that each file has one name. */
const char *tac_join_names(tac_arena *arena, const char *includer, const char *name);
/* Whether the name is not empty, and does not start from a root or a drive. */
bool tac_is_relative_name(const char *name);

#endif
