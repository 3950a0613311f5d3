/* The places where a fixed result did not fit its field, and stopped at the end of the range. They
 * are not state: they are kept only so that a program can report them. */
#ifndef TAC_LOGIC_OVERFLOWS_H
#define TAC_LOGIC_OVERFLOWS_H

#include "base/json.h"
#include "base/source.h"
#include <tactus/world.h>

typedef struct tac_overflow {
    const char *file;     /* as named in the bundle; it lasts as long as the content */
    int32_t line, column; /* 0 for a component that is written in C, whose name `file` then is */
    int32_t tick;
    tac_entity entity; /* 0 for the world */
} tac_overflow;

/* The first for each line: on its earliest tick, the one with the lowest id. */
typedef TAC_ARRAY(tac_overflow) tac_overflows;

void tac_overflows_add(tac_overflows *all, tac_overflow overflow);
/* A spot in no file is left out. */
__attribute__((cold)) void tac_overflows_note(tac_overflows *all, tac_spot spot, int32_t tick,
                                              tac_entity entity);

/* Appends "FILE:LINE:COLUMN: ...". */
void tac_overflow_print(const tac_overflow *overflow, tac_buffer *out);
void tac_overflow_json(const tac_overflow *overflow, tac_json *json, const char *key);

#endif
