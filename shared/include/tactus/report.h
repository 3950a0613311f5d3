/* Reports: what a tool has found, in words for people and as JSON for programs. The JSON is what
 * the matching subcommand of `tactus` prints with --json. */
#ifndef TACTUS_REPORT_H
#define TACTUS_REPORT_H

#include <tactus/world.h>

/* A report borrows nothing. What its functions return is lent until it is destroyed. */
typedef struct tac_report tac_report;

/* Frees a report that a tool has returned. */
TAC_API void tac_report_destroy(tac_report *report);

/* Returns false if the answer is no: for example, a replay does not verify, or there is no plan. */
TAC_API bool tac_report_ok(const tac_report *report);
/* Returns the report for people, as whole lines. It may be "". */
TAC_API const char *tac_report_text(const tac_report *report);
/* Returns the report as one JSON object, which may be empty. */
TAC_API const char *tac_report_json(const tac_report *report);
/* Returns the warning at `index`, as one sentence, or NULL past the last. */
TAC_API const char *tac_report_warning(const tac_report *report, int32_t index);
/* Returns the tick at which two runs first differ, or -1. */
TAC_API int32_t tac_report_tick(const tac_report *report);
/* Returns the first value that differs on that tick, or NULL if none is known. */
TAC_API const tac_difference *tac_report_difference(const tac_report *report);

#endif
