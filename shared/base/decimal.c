/* Converting numbers to and from decimal text, exactly and whatever the locale. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"

tac_fixed_text tac_fixed_format(tac_fixed value)
{
    tac_fixed_text out;
    uint32_t size = value < 0 ? 0U - (uint32_t)value : (uint32_t)value;
    int at = snprintf(out.text, sizeof out.text, "%s%" PRIu32, value < 0 ? "-" : "", size >> 16);
    uint32_t fraction = size & 0xffff;
    if (fraction) out.text[at++] = '.';
    for (; fraction; fraction &= 0xffff) {
        fraction *= 10;
        out.text[at++] = (char)('0' + (fraction >> 16));
    }
    out.text[at] = '\0';
    return out;
}

bool tac_unsigned_parse(const char *text, size_t length, uint64_t *value)
{
    *value = 0;
    for (size_t i = 0; i < length; i++) {
        uint64_t digit = (uint64_t)(text[i] - '0');
        if (!tac_is_digit(text[i]) || *value > (UINT64_MAX - digit) / 10) return false;
        *value = *value * 10 + digit;
    }
    return length > 0;
}

static size_t sign_length(const char *text, size_t length)
{
    return length && (text[0] == '-' || text[0] == '+');
}

static bool apply_sign(uint64_t size, bool negative, int32_t *value)
{
    if (size > (uint64_t)INT32_MAX + negative) return false;
    *value = (int32_t)(negative ? -(int64_t)size : (int64_t)size);
    return true;
}

bool tac_int_parse(const char *text, size_t length, int32_t *value)
{
    size_t sign = sign_length(text, length);
    uint64_t size = 0;
    return tac_unsigned_parse(text + sign, length - sign, &size) &&
           apply_sign(size, text[0] == '-', value);
}

bool tac_fixed_parse(const char *text, size_t length, tac_fixed *value)
{
    size_t sign = sign_length(text, length);
    const char *point = memchr(text, '.', length);
    size_t whole_end = point ? (size_t)(point - text) : length;
    uint64_t whole = 0;
    if (length - sign == (point != NULL)) return false;
    if (whole_end > sign && !tac_unsigned_parse(text + sign, whole_end - sign, &whole))
        return false;

    /* Long multiplication from the last digit leaves the fraction in half steps, rounded down. */
    uint32_t half_steps = 0;
    for (size_t i = length - 1; i > whole_end; i--) {
        if (!tac_is_digit(text[i])) return false;
        half_steps = ((uint32_t)(text[i] - '0') * 2 * TAC_ONE + half_steps) / 10;
    }
    return whole <= 32768 &&
           apply_sign(whole * TAC_ONE + (half_steps + 1) / 2, text[0] == '-', value);
}
