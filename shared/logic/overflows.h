/* Reports of the places in a game where a fixed result did not fit its field and was clamped,
 * or where a range was too long and was cut. They
 * only serve to warn a user, so they are not state. */
#ifndef TAC_LOGIC_OVERFLOWS_H
#define TAC_LOGIC_OVERFLOWS_H

#include "base/json.h"
#include "base/source.h"
#include <tactus/world.h>

typedef struct tac_overflow {
    const char *file;     /* as named in the bundle; it lasts as long as the content */
    int32_t line, column; /* 0 for a native component, and `file` is then its name */
    int32_t tick;
    tac_entity entity; /* 0 for the world */
    bool is_range;
} tac_overflow;

/* Holds the first overflow of each line: the one with the lowest id on the earliest tick. */
typedef TAC_ARRAY(tac_overflow) tac_overflows;

/* Adds an overflow, unless its line has an earlier one. */
void tac_overflows_add(tac_overflows *all, tac_overflow overflow);
/* Adds an overflow at a spot, likewise. A spot that is in no file is ignored. */
__attribute__((cold)) void tac_overflows_note(tac_overflows *all, tac_source_span spot,
                                              int32_t tick, tac_entity entity);

/* The same for a range that was cut. */
__attribute__((cold)) void tac_overflows_note_range(tac_overflows *all, tac_source_span spot,
                                                    int32_t tick, tac_entity entity);

/* Appends a message of the form "FILE:LINE:COLUMN: ...". */
void tac_overflow_print(const tac_overflow *overflow, tac_buffer *out);
void tac_overflow_json(const tac_overflow *overflow, tac_json *json, const char *key);

#endif
