/* Showing ticks as seconds, and checking a typed number against its parameter's range. */
#include "screens/param_text.h"

#include <string.h>

#include "base/fixed.h"

static bool is_time(const param_format *format)
{
    return format->kind == TAC_INT && format->tick_rate && !strcmp(format->hints.unit, "ticks");
}

const char *param_unit(const param_format *format)
{
    return is_time(format) ? "seconds" : format->hints.unit;
}

/* Three decimals are enough to tell any two ticks apart. */
static short_string show_number(const param_format *format, int32_t value)
{
    if (is_time(format))
        return string_of("%.13g", round(1000.0 * value / format->tick_rate) / 1000);
    if (format->kind == TAC_FIXED)
        return string_of("%.9g", round(10000.0 * value / TAC_ONE) / 10000);
    return string_of("%d", value);
}

short_string param_show(const param_format *format, const char *value)
{
    int32_t ticks = 0;
    return is_time(format) && tac_int_parse(value, strlen(value), &ticks)
               ? show_number(format, ticks)
               : string_of("%s", value);
}

static short_string what_to_enter(const param_format *format)
{
    const tac_param_hints *hints = &format->hints;
    const char *what = is_time(format)           ? "a number of seconds"
                       : format->kind == TAC_INT ? "a whole number"
                                                 : "a number";
    short_string min = show_number(format, hints->min);
    short_string max = show_number(format, hints->max);
    if (hints->has_min && hints->has_max)
        return string_of("Enter %s from %s to %s.", what, min.text, max.text);
    if (hints->has_min) return string_of("Enter %s, at least %s.", what, min.text);
    if (hints->has_max) return string_of("Enter %s, at most %s.", what, max.text);
    return string_of("Enter %s.", what);
}

static bool parse_number(const param_format *format, const char *text, size_t length,
                         int32_t *value)
{
    if (format->kind == TAC_INT && !is_time(format)) return tac_int_parse(text, length, value);
    if (!tac_fixed_parse(text, length, value)) return false;
    if (is_time(format)) *value = (int32_t)lround((double)*value * format->tick_rate / TAC_ONE);
    return true;
}

bool param_parse(const param_format *format, const char *typed, short_string *out)
{
    const tac_param_hints *hints = &format->hints;
    *out = string_of("%s", typed);
    if (format->kind != TAC_INT && format->kind != TAC_FIXED) return true;
    typed += strspn(typed, " ");
    size_t length = strlen(typed);
    while (length && typed[length - 1] == ' ') length--;
    int32_t value = 0;
    bool is_valid = parse_number(format, typed, length, &value) &&
                    (!hints->has_min || value >= hints->min) &&
                    (!hints->has_max || value <= hints->max);
    *out = !is_valid                 ? what_to_enter(format)
           : format->kind == TAC_INT ? string_of("%d", value)
                                     : string_of("%.*s", (int)length, typed);
    return is_valid;
}
