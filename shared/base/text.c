/* Checking UTF-8 and names, and suggesting a correction for a mistyped word. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"

size_t tac_utf8_next(const char *text, size_t length, uint32_t *code)
{
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (!length) return 0;
    uint8_t lead = (uint8_t)text[0];
    size_t size = lead < 0x80 ? 1 : lead < 0xc0 ? 0 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    if (!size || size > length || lead > 0xf4) return 0;
    *code = size == 1 ? lead : lead & (0x7fU >> size);
    for (size_t i = 1; i < size; i++) {
        if (((uint8_t)text[i] & 0xc0) != 0x80) return 0;
        *code = *code << 6 | ((uint8_t)text[i] & 0x3fU);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code < least[size] || *code > 0x10ffff || surrogate ? 0 : size;
}

bool tac_utf8_valid(const char *text, size_t length)
{
    uint32_t code = 0;
    for (size_t at = 0, size = 0; at < length; at += size) {
        size = tac_utf8_next(text + at, length - at, &code);
        if (!size) return false;
    }
    return true;
}

void tac_text_copy_printable(char *out, size_t size, const char *text, size_t length)
{
    TAC_ASSERT(size > 0);
    size_t used = 0;
    for (size_t at = 0; at < length;) {
        uint32_t code = 0;
        size_t step = tac_utf8_next(text + at, length - at, &code);
        bool printable = step && code >= 0x20 && (code < 0x7f || code >= 0xa0);
        size_t written = printable ? step : 1;
        if (used + written >= size) break;
        memcpy(out + used, printable ? text + at : "?", written);
        used += written;
        at += step ? step : 1;
    }
    out[used] = '\0';
}

bool tac_label_copy(char *out, size_t size, tac_bytes text)
{
    tac_text_copy_printable(out, size, (const char *)text.data, text.size);
    return strlen(out) == text.size && (!text.size || !memcmp(out, text.data, text.size));
}

bool tac_text_equal_ignoring_case(const char *a, const char *b)
{
    for (; *a && tac_to_lower(*a) == tac_to_lower(*b); a++) b++;
    return !*a && !*b;
}

/* Outside ASCII, any character is allowed but the punctuation and signs that word processors put
 * in. */
static bool is_name_character(uint32_t code)
{
    if (code < 0x80) {
        char c = tac_to_lower((char)code);
        return (c >= 'a' && c <= 'z') || tac_is_digit(c) || c == '_';
    }
    bool sign = code < 0xc0 || code == 0xd7 || code == 0xf7 || (code >= 0x2000 && code < 0x2c00);
    return !sign && code != 0x3000 && code != 0xfeff;
}

size_t tac_name_span(const char *text, size_t length)
{
    size_t at = 0;
    for (;;) {
        uint32_t code = 0;
        size_t step = tac_utf8_next(text + at, length - at, &code);
        if (!step || !is_name_character(code)) return at;
        at += step;
    }
}

bool tac_name_valid(const char *name, bool allow_hyphens)
{
    size_t length = strlen(name);
    size_t at = tac_name_span(name, length);
    if (!at || length > TAC_MAX_NAME_BYTES || tac_is_digit(name[0])) return false;
    while (allow_hyphens && name[at] == '-')
        at += 1 + tac_name_span(name + at + 1, length - at - 1);
    return at == length;
}

bool tac_is_curly_quote(uint32_t code)
{
    return (code >= 0x2018 && code <= 0x201f) || code == 0xab || code == 0xbb;
}

static bool is_invisible(uint32_t code)
{
    return code == 0xa0 || code == 0xad || (code >= 0x2000 && code <= 0x200f) ||
           (code >= 0x2028 && code <= 0x202f) || code == 0x2060 || code == 0x3000 || code == 0xfeff;
}

const char *tac_text_hint(const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        uint32_t code = 0;
        if (!tac_utf8_next(text + at, length - at, &code)) continue;
        if (tac_is_curly_quote(code)) return "; it has a curly quote: use a straight one, or none";
        if ((code >= 0x2010 && code <= 0x2015) || code == 0x2212)
            return "; it has a dash, and a minus or a hyphen is '-'";
        if (is_invisible(code)) return "; it has a character that does not show, so type it afresh";
        if (code >= 0x300 && code < 0x370)
            return "; it has an accent that is stored apart from its letter, so type it afresh";
        if (code == ',' && at && at + 1 < length && tac_is_digit(text[at - 1]) &&
            tac_is_digit(text[at + 1]))
            return "; " TAC_DECIMAL_COMMA;
    }
    return "";
}

/* Counts the insertions, deletions, changes and swaps of neighbours that turn `a` into `b`,
 * ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][TAC_MAX_NAME_BYTES + 1] = {{0}};
    for (int j = 0; j <= b_length; j++) rows[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3];
        const int *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (int j = 1; j <= b_length; j++) {
            int change = tac_to_lower(a[i - 1]) != tac_to_lower(b[j - 1]);
            row[j] = tac_min(above[j - 1] + change, tac_min(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = tac_min(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void tac_suggestion_consider(tac_suggestion *suggestion, const char *candidate)
{
    int word_length = (int)tac_strnlen(suggestion->word, TAC_MAX_NAME_BYTES);
    int length = (int)tac_strnlen(candidate, TAC_MAX_NAME_BYTES);
    int allowed = tac_min((tac_max(word_length, length) + 1) / 3, 3);
    if (abs(word_length - length) > allowed) return;
    int distance = edit_distance(suggestion->word, word_length, candidate, length);
    if (distance > allowed || (suggestion->best && distance >= suggestion->distance)) return;
    suggestion->best = candidate;
    suggestion->distance = distance;
}

const char *tac_suggestion_phrase(tac_suggestion *suggestion)
{
    return tac_suggestion_or(suggestion, "");
}

const char *tac_suggestion_or(tac_suggestion *suggestion, const char *otherwise)
{
    const char *doubt = tac_text_hint(suggestion->word, strlen(suggestion->word));
    if (*doubt) return doubt;
    if (!suggestion->best) return otherwise;
    snprintf(suggestion->phrase, sizeof suggestion->phrase, "; did you mean '%s'?",
             suggestion->best);
    return suggestion->phrase;
}

void tac_print_as_words(tac_buffer *out, const char *name, bool capital)
{
    for (const char *c = name; *c; c++) {
        bool raised = capital && c == name && *c >= 'a' && *c <= 'z';
        tac_buffer_byte(out, (uint8_t)(*c == '-' || *c == '_' ? ' '
                                       : raised               ? *c - 'a' + 'A'
                                                              : *c));
    }
}

tac_bytes tac_text_item(const char *list, int32_t place)
{
    for (; list && place > 0; place--) {
        list = strchr(list, ',');
        if (list) list++;
    }
    if (!list) return tac_bytes_of_text("");
    while (tac_is_space(*list)) list++;
    size_t length = strcspn(list, ",");
    while (length && tac_is_space(list[length - 1])) length--;
    return (tac_bytes){(const uint8_t *)list, length};
}
