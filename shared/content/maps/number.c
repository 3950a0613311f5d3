/* Decimal numbers as editors write them, read with no floating point. */
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "content/maps/reader.h"

enum { WHOLE_DIGITS = 9, BILLION = 1000000000 };

bool tac_map_parse_number(const char *text, size_t length, int64_t unit, int64_t *value)
{
    const char *end = text + length;
    bool negative = length && *text == '-';
    const char *first = text + (negative || (length && *text == '+'));
    const char *point = NULL;
    const char *last = first;
    for (; last < end && (tac_is_digit(*last) || (*last == '.' && !point)); last++)
        if (*last == '.') point = last;
    if (last - first == (point != NULL)) return false;
    int32_t exponent = 0;
    if (last < end && (tac_to_lower(*last) != 'e' ||
                       !tac_int_parse(last + 1, (size_t)(end - last - 1), &exponent)))
        return false;

    static const int32_t powers[WHOLE_DIGITS] = {1,      10,      100,      1000,     10000,
                                                 100000, 1000000, 10000000, 100000000};
    int64_t whole = 0;
    int64_t billionths = 0;
    int64_t power = (int64_t)((point ? point : last) - first) + exponent;
    for (const char *c = first; c < last; c++) {
        if (c == point) continue;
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
    *value = negative ? -size : size;
    return true;
}
