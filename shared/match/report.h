/* The private state of a report, and the functions that build one. */
#ifndef TAC_MATCH_REPORT_H
#define TAC_MATCH_REPORT_H

#include "base/string_list.h"
#include <tactus/report.h>

struct tac_report {
    bool ok;
    tac_buffer text;
    tac_json json;
    tac_string_list warnings;
    int32_t tick;
    bool has_difference;
    tac_difference difference;
};

/* Makes an empty report, whose JSON object is open for members. */
tac_report *tac_report_begin(void);
/* Records where two runs first differ. `difference` may be NULL. */
void tac_report_locate(tac_report *report, int32_t tick, const tac_difference *difference);
/* Closes the report, and returns it. */
tac_report *tac_report_end(tac_report *report, bool ok);
/* Closes and returns the report if the tool has `succeeded`. Otherwise it destroys the report, and
 * returns NULL. */
tac_report *tac_report_end_if(tac_report *report, bool succeeded, bool ok);

#endif
