/* Reports: what a tool has found, in words for people and as JSON for programs. The JSON is what
 * the matching subcommand of `tactus` prints with --json. */
#ifndef TACTUS_REPORT_H
#define TACTUS_REPORT_H

#include <tactus/world.h>

/* A report borrows nothing. What its functions return is lent until it is destroyed. */
typedef struct tac_report tac_report;

TAC_API void tac_report_destroy(tac_report *report);

/* False if the answer is no: a replay does not verify, say, or there is no plan. */
TAC_API bool tac_report_ok(const tac_report *report);
/* Whole lines, or "". */
TAC_API const char *tac_report_text(const tac_report *report);
/* One object, which may be empty. */
TAC_API const char *tac_report_json(const tac_report *report);
/* The warning at `index`, as one sentence. NULL past the last. */
TAC_API const char *tac_report_warning(const tac_report *report, int32_t index);
/* The tick at which two runs first differ, or -1. */
TAC_API int32_t tac_report_tick(const tac_report *report);
/* The first value that differs on that tick. NULL if none is known. */
TAC_API const tac_difference *tac_report_difference(const tac_report *report);

#endif
