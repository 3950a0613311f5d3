/* Notes: a list of lines of text for people, each made safe to print. */
#ifndef TAC_BASE_NOTES_H
#define TAC_BASE_NOTES_H

#include "base/json.h"
#include "base/memory.h"

/* Zero is empty. */
typedef struct tac_notes {
    TAC_ARRAY(const char *) lines;
    tac_arena arena;
} tac_notes;

TAC_PRINTF(2) void tac_notes_add(tac_notes *notes, const char *format, ...);
void tac_notes_free(tac_notes *notes);

/* Writes the lines as an array of strings. */
void tac_notes_json(const tac_notes *notes, tac_json *json, const char *key);
/* Appends the heading, which may be NULL, and the lines, indented. With no lines it appends
 * nothing.
 */
void tac_notes_print(const tac_notes *notes, const char *heading, tac_buffer *out);

#endif
