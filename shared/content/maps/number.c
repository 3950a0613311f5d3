/* Decimal numbers as editors write them, read with no floating point. */
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "content/maps/reader.h"

enum { WHOLE_DIGITS = 9, BILLION = 1000000000 };

typedef struct decimal {
    bool negative;
    /* The digits. `point` may be NULL, and `last` is just past them. */
    const char *first, *point, *last;
    int64_t whole_digits; /* how many are before the point, once the exponent moves it */
} decimal;

static bool split(const char *text, size_t length, decimal *d)
{
    const char *end = text + length;
    *d = (decimal){.negative = length && *text == '-'};
    d->first = d->last = text + (d->negative || (length && *text == '+'));
    for (; d->last < end && (tac_is_digit(*d->last) || (*d->last == '.' && !d->point)); d->last++)
        if (*d->last == '.') d->point = d->last;
    if (d->last - d->first == (d->point != NULL)) return false;
    int32_t exponent = 0;
    if (d->last < end && (tac_to_lower(*d->last) != 'e' ||
                          !tac_int_parse(d->last + 1, (size_t)(end - d->last - 1), &exponent)))
        return false;
    d->whole_digits = (int64_t)((d->point ? d->point : d->last) - d->first) + exponent;
    return true;
}

const char *tac_map_expand_exponent(tac_arena *arena, const char *text)
{
    /* The digits kept on each side of the point, which is more than any field can tell apart. */
    enum { PLACES = 20 };
    decimal d;
    if (!split(text, strlen(text), &d) || !*d.last) return text;
    char digits[2 * PLACES];
    memset(digits, '0', sizeof digits);
    int64_t place = PLACES - d.whole_digits;
    for (const char *c = d.first; c < d.last; c++) {
        if (c == d.point) continue;
        if (place < 0 && *c != '0') return text;
        if (place >= 0 && place < TAC_COUNT(digits)) digits[place] = *c;
        place++;
    }
    int start = 0;
    int end = TAC_COUNT(digits);
    while (start < PLACES - 1 && digits[start] == '0') start++;
    while (end > PLACES && digits[end - 1] == '0') end--;
    char plain[2 * PLACES + 3];
    snprintf(plain, sizeof plain, "%s%.*s%s%.*s", d.negative ? "-" : "", PLACES - start,
             digits + start, end > PLACES ? "." : "", end - PLACES, digits + PLACES);
    return tac_arena_duplicate(arena, plain);
}

bool tac_map_parse_number(const char *text, size_t length, int64_t unit, int64_t *value)
{
    TAC_ASSERT(unit > 0 && unit <= 1 << 20);
    decimal d;
    if (!split(text, length, &d)) return false;

    static const int32_t powers[WHOLE_DIGITS] = {1,      10,      100,      1000,     10000,
                                                 100000, 1000000, 10000000, 100000000};
    int64_t whole = 0;
    int64_t billionths = 0;
    int64_t power = d.whole_digits;
    for (const char *c = d.first; c < d.last; c++) {
        if (c == d.point) continue;
        power--;
        int64_t digit = *c - '0';
        if (!digit || power < -WHOLE_DIGITS) continue;
        if (power >= WHOLE_DIGITS) return false;
        if (power >= 0)
            whole += digit * powers[power];
        else
            billionths += digit * powers[WHOLE_DIGITS + power];
    }
    int64_t size = whole * unit + (billionths * unit + BILLION / 2) / BILLION;
    *value = d.negative ? -size : size;
    return true;
}
