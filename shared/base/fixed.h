/* The rest of Q16.16: roots of wide numbers, and decimal text. */
#ifndef TAC_BASE_FIXED_H
#define TAC_BASE_FIXED_H

#include <tactus/fixed.h>

/* Rounded down. */
uint32_t tac_square_root(uint64_t value);

/* The exact decimal value: at most 16 places, and none for a whole number. */
typedef struct tac_fixed_text {
    char text[24];
} tac_fixed_text;
tac_fixed_text tac_fixed_format(tac_fixed value);

/* These take an optional sign and then digits, and return false for anything else, or for a number
 * that is out of range. A fraction rounds to the nearest step, and halves away from zero. */
bool tac_fixed_parse(const char *text, size_t length, tac_fixed *value);
bool tac_int_parse(const char *text, size_t length, int32_t *value);
bool tac_unsigned_parse(const char *text, size_t length, uint64_t *value);

#endif
