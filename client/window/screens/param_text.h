/* A game's numeric parameters as players read and type them. */
#ifndef TACTUS_WINDOW_SCREENS_PARAM_TEXT_H
#define TACTUS_WINDOW_SCREENS_PARAM_TEXT_H

#include "draw/text.h"
#include <tactus/content.h>

typedef struct param_format {
    tac_kind kind;
    tac_param_hints hints;
    int32_t tick_rate; /* 0 if it is not known; ticks are then shown as they are */
} param_format;

/* Returns the unit that is shown after the value, or "". */
const char *param_unit(const param_format *format);
/* Turns a value as the game takes it into what is shown. */
short_string param_show(const param_format *format, const char *value);
/* Turns what was typed into a value for the game. If it returns false, `out` says what to enter. */
bool param_parse(const param_format *format, const char *typed, short_string *out);

#endif
