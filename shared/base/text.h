/* Text that comes from outside: UTF-8, names, and suggestions for near misses. No locale is read.
 */
#ifndef TAC_BASE_TEXT_H
#define TAC_BASE_TEXT_H

#include "base/limits.h"
#include <tactus/base.h>

static inline bool tac_is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
static inline bool tac_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline char tac_to_lower(char c) { return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c); }

/* The length of the well-formed UTF-8 character that starts `text`, or 0. */
size_t tac_utf8_next(const char *text, size_t length, uint32_t *code);
bool tac_utf8_valid(const char *text, size_t length);

/* Copies as many whole characters as fit, and terminates them. Control codes and bytes that are not
 * UTF-8 become '?', so the result is safe on a terminal. */
void tac_text_copy_printable(char *out, size_t size, const char *text, size_t length);
bool tac_text_equal_ignoring_case(const char *a, const char *b);

/* How many bytes at the start of `text` are letters, digits or '_'. Letters of any script count. */
size_t tac_name_span(const char *text, size_t length);
/* A name does not start with a digit or a hyphen, and has at most TAC_MAX_NAME_BYTES. */
bool tac_name_valid(const char *name, bool allow_hyphens);

/* Finds the candidate that a mistyped word most likely meant. */
typedef struct tac_suggestion {
    const char *word; /* the one member to set */
    const char *best;
    int distance;
    char phrase[TAC_MAX_NAME_BYTES + 32];
} tac_suggestion;

void tac_suggestion_consider(tac_suggestion *suggestion, const char *candidate);
/* "; did you mean 'hp'?", or "" if nothing was near. */
const char *tac_suggestion_phrase(tac_suggestion *suggestion);

#endif
