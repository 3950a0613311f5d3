/* Handling text that comes from outside: UTF-8, names, and suggestions for mistyped words. Nothing
 * here depends on the locale. */
#ifndef TAC_BASE_TEXT_H
#define TAC_BASE_TEXT_H

#include <string.h>

#include "base/bytes.h"
#include "base/limits.h"
#include <tactus/base.h>

static inline bool tac_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool tac_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char tac_to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

/* Returns the size in bytes of the white space character that starts `text`, or 0. A no-break space
 * counts, since text that is pasted from a web page may hold them. */
static inline size_t tac_space_size(const char *text)
{
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : tac_is_space(*text);
}

/* The length of the text, or `limit` if that is less. This is POSIX's strnlen, which C17 lacks. */
static inline size_t tac_strnlen(const char *text, size_t limit)
{
    const char *end = memchr(text, 0, limit);
    return end ? (size_t)(end - text) : limit;
}

/* Decodes the UTF-8 character that starts `text` into `*code`, and returns its size in bytes, or 0
 * if it is not well formed. */
size_t tac_utf8_next(const char *text, size_t length, uint32_t *code);
bool tac_utf8_valid(const char *text, size_t length);

/* Copies as many whole characters as fit, and terminates them. Control codes and bytes that are not
 * UTF-8 become '?', so the result is safe on a terminal. */
void tac_text_copy_printable(char *out, size_t size, const char *text, size_t length);
/* Copies `text` in the same way. Returns false if the copy was cut short or had bytes replaced. */
bool tac_label_copy(char *out, size_t size, tac_bytes text);
/* Calls tac_label_copy for an array and a string, which may be NULL. */
#define TAC_LABEL_SET(array, text) tac_label_copy(array, sizeof(array), tac_bytes_of_text(text))

bool tac_text_equal_ignoring_case(const char *a, const char *b);

/* Returns one item of a list that commas separate, counting from 0, without the spaces round it. It
 * is empty if the list is shorter, or NULL. */
tac_bytes tac_text_item(const char *list, int32_t place);

/* Appends a name as people would write it: "town-centre" as "Town centre". */
void tac_print_as_words(tac_buffer *out, const char *name, bool capital);

/* How many bytes at the start of `text` are letters, digits or '_'. Letters of any script count. */
size_t tac_name_span(const char *text, size_t length);
/* A name does not start with a digit or a hyphen, and has at most TAC_MAX_NAME_BYTES. */
bool tac_name_valid(const char *name, bool allow_hyphens);

/* Whether it is one of the quotation marks that word processors put in place of ' and ". */
bool tac_is_curly_quote(uint32_t code);
#define TAC_DECIMAL_COMMA "this looks like a decimal comma; write a point, as in 1.5"
/* Returns a hint to append to a message about a word that was not understood. If the word holds a
 * curly quote, a dash, an invisible character, a combining accent or a decimal comma, the hint is
 * "; " and that cause. Otherwise it is "". */
const char *tac_text_hint(const char *text, size_t length);

/* Finds the candidate that a mistyped word most likely meant. */
typedef struct tac_suggestion {
    const char *word; /* the caller sets this, and zeroes the rest */
    const char *best;
    int distance;
    char phrase[TAC_MAX_NAME_BYTES + 32];
} tac_suggestion;

void tac_suggestion_consider(tac_suggestion *suggestion, const char *candidate);
/* Returns text to append to a message: the word's tac_text_hint if it has one, or else a phrase
 * such as "; did you mean 'hp'?", or else "". */
const char *tac_suggestion_phrase(tac_suggestion *suggestion);
/* The same, with `otherwise` in place of "". */
const char *tac_suggestion_or(tac_suggestion *suggestion, const char *otherwise);

#endif
