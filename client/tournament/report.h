/* A tournament's report, as text or JSON. `tournament` and `merge` both print through it, which is
 * why they agree to the byte. */
#ifndef TACTUS_CLIENT_TOURNAMENT_REPORT_H
#define TACTUS_CLIENT_TOURNAMENT_REPORT_H

#include "schedule.h"

typedef struct report report;

/* The schedule must outlive the report. */
report *report_begin(const schedule *s, bool json);
/* Prints a match that has been played or has failed, and counts it. */
void report_add(report *r, int32_t match, const outcome *result);
/* Prints the win rates if `prints_rates`, and frees the report. Returns the exit status that its
 * matches call for. */
int report_end(report *r, bool prints_rates);

#endif
