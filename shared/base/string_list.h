/* A list of lines of text for people, each of which is made safe to print. */
#ifndef TAC_BASE_STRING_LIST_H
#define TAC_BASE_STRING_LIST_H

#include "base/json.h"
#include "base/memory.h"

/* A zeroed list is empty. */
typedef struct tac_string_list {
    TAC_ARRAY(const char *) lines;
    tac_arena arena;
} tac_string_list;

TAC_PRINTF(2) void tac_string_list_add(tac_string_list *list, const char *format, ...);
void tac_string_list_free(tac_string_list *list);

/* Writes the lines as an array of strings. */
void tac_string_list_json(const tac_string_list *list, tac_json *json, const char *key);
/* Appends the heading, which may be NULL, and the lines, indented. With no lines it appends
 * nothing.
 */
void tac_string_list_print(const tac_string_list *list, const char *heading, tac_buffer *out);

#endif
