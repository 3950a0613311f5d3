/* Recognising pieces of XML in raw text. */
#ifndef TAC_CONTENT_XML_MARKUP_H
#define TAC_CONTENT_XML_MARKUP_H

#include <string.h>

#include "base/bytes.h"
#include "base/memory.h"

static inline bool tac_starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

/* Returns the length of the escape, such as "&lt;", that starts `text`, or 0. */
int32_t tac_escape_length(const char *text);

/* Copies `text`, escaping each bare '<' and '&'. For each byte that this adds, `added` gets its
 * offset in the copy. */
void tac_escape_bare_markup(const char *text, tac_buffer *out, tac_ints *added);

#endif
