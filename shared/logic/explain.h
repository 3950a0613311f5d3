/* Explains to a user why an expression has its value. Nothing here changes the scope or its run. */
#ifndef TAC_LOGIC_EXPLAIN_H
#define TAC_LOGIC_EXPLAIN_H

#include "logic/walk.h"

/* Something that an expression has read, and its value. */
typedef struct tac_reading {
    tac_source_span spot; /* where it is written */
    tac_kind kind;
    tac_labels labels;
    int32_t value, y;
    bool is_vector; /* `value` is then its x */
} tac_reading;

enum { TAC_MAX_READINGS = 16 };

typedef struct tac_readings {
    tac_reading items[TAC_MAX_READINGS];
    int32_t count;
} tac_readings;

/* Where an expression is written. For the result of a game's function, that is the call. */
static inline tac_source_span tac_written_spot(const tac_expr *expr)
{
    return expr->call ? *expr->call : expr->spot;
}

/* Evaluates an expression on a copy of the scope, and reports no overflow. */
tac_reading tac_reading_of(const tac_scope *scope, const tac_expr *expr);
/* Lists the fields, names, searches and calls that an expression reads, each once. It also lists
 * the sides of its comparisons, and the arguments that it gives to the game's functions. */
tac_readings tac_readings_of(const tac_scope *scope, const tac_expr *expr);
/* Adds those of another expression, which may be NULL. */
void tac_readings_add(tac_readings *readings, const tac_scope *scope, const tac_expr *expr);

/* Appends a reading's value. */
void tac_reading_print(const struct tac_rules *rules, const tac_reading *reading, tac_format format,
                       tac_buffer *out);
/* Appends each reading, as it was written, with its value: "Health.hp is 35, tick is 12". */
void tac_readings_print(const struct tac_rules *rules, const tac_reading *readings, int32_t count,
                        tac_format format, tac_buffer *out);
/* Returns TAC_FORMAT_ROUNDED, unless that would make two different values look the same. */
tac_format tac_format_apart(tac_kind kind, int32_t a, int32_t b);

/* Appends an expression's readings, with their exact values. */
void tac_explain(tac_scope *scope, const tac_expr *expr, tac_buffer *out);
/* Appends why a test is false, as a clause: "Sensor.distance is 3.2, not under 1.5". */
void tac_explain_failure(const tac_scope *scope, const tac_expr *test, tac_buffer *out);

#endif
