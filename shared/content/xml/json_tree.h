/* JSON as a tree that remembers where everything was written. */
#ifndef TAC_CONTENT_XML_JSON_TREE_H
#define TAC_CONTENT_XML_JSON_TREE_H

#include "content/xml/xml.h"

typedef enum tac_json_kind {
    TAC_JSON_NULL,
    TAC_JSON_BOOL,
    TAC_JSON_NUMBER,
    TAC_JSON_STRING,
    TAC_JSON_NUMBERS, /* an array of one or more numbers and nothing else; it has no children */
    TAC_JSON_ARRAY,
    TAC_JSON_OBJECT,
} tac_json_kind;

typedef struct tac_json_node {
    tac_json_kind kind;
    tac_text key; /* set for a member of an object */
    /* A string with its escapes undone and no space round it. Numbers are as they were written, so
     * that no floating point reaches a result. An array is "[...]" and an object is "{...}". */
    tac_text value;
    struct tac_json_node *first_child, *next;
} tac_json_node;

#define TAC_EACH_JSON_CHILD(child, node)                                                           \
    for (const tac_json_node *(child) = (node)->first_child; (child); (child) = (child)->next)

/* Reports why and returns NULL if the source is not a well-formed object or array. */
const tac_json_node *tac_json_parse(tac_arena *arena, const tac_source *source,
                                    tac_mistakes *report);
/* Returns NULL if the member is absent or null, or if `object` is not an object. */
const tac_json_node *tac_json_member(const tac_json_node *object, const char *key);

#endif
