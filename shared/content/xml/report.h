/* Collecting mistakes, so that one run can report them all, in order. */
#ifndef TAC_CONTENT_XML_REPORT_H
#define TAC_CONTENT_XML_REPORT_H

#include "base/source.h"
#include <tactus/content.h>

typedef struct tac_report_entry {
    tac_spot spot;
    bool is_warning;
    const char *message;
} tac_report_entry;

/* Zero is empty. */
typedef struct tac_report {
    TAC_ARRAY(tac_report_entry) entries;
    int32_t error_count, warning_count;
    tac_arena arena;
} tac_report;

TAC_PRINTF(3) void tac_report_error(tac_report *report, tac_spot spot, const char *format, ...);
TAC_PRINTF(3) void tac_report_warning(tac_report *report, tac_spot spot, const char *format, ...);
/* Reports an error through anything that has a member `report`. */
#define TAC_MISTAKE(reader, ...) tac_report_error((reader)->report, __VA_ARGS__)
/* Reports a mistake and returns false if the file could not be decoded. */
bool tac_report_decoding(tac_report *report, const tac_source *source);
/* Once the report is full, further mistakes are only counted, so it is not worth searching for
 * suggestions. */
bool tac_report_is_full(const tac_report *report);

/* Sorts the entries and passes each to `desc->report`. The first mistake, if any, also goes in
 * `error`. */
void tac_report_deliver(tac_report *report, const tac_content_desc *desc, tac_error *error);
void tac_report_free(tac_report *report);

#endif
