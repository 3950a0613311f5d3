/* Making and reading reports. */
#include "match/report.h"

tac_report *tac_report_begin(void)
{
    tac_report *report = TAC_NEW(tac_report);
    report->tick = -1;
    tac_json_begin_object(&report->json, NULL);
    return report;
}

void tac_report_locate(tac_report *report, int32_t tick, const tac_difference *difference)
{
    report->tick = tick;
    report->has_difference = difference != NULL;
    if (difference) report->difference = *difference;
}

tac_report *tac_report_end(tac_report *report, bool ok)
{
    report->ok = ok;
    tac_json_end_object(&report->json);
    tac_buffer_text(&report->json.text);
    tac_buffer_text(&report->text);
    return report;
}

tac_report *tac_report_end_if(tac_report *report, bool succeeded, bool ok)
{
    if (succeeded) return tac_report_end(report, ok);
    tac_report_destroy(report);
    return NULL;
}

void tac_report_destroy(tac_report *report)
{
    if (!report) return;
    tac_buffer_free(&report->text);
    tac_buffer_free(&report->json.text);
    tac_string_list_free(&report->warnings);
    free(report);
}

bool tac_report_ok(const tac_report *report) { return report->ok; }
const char *tac_report_text(const tac_report *report) { return (const char *)report->text.data; }
int32_t tac_report_tick(const tac_report *report) { return report->tick; }

const char *tac_report_json(const tac_report *report)
{
    return (const char *)report->json.text.data;
}

const char *tac_report_warning(const tac_report *report, int32_t index)
{
    return index >= 0 && index < report->warnings.lines.count ? report->warnings.lines.items[index]
                                                              : NULL;
}

const tac_difference *tac_report_difference(const tac_report *report)
{
    return report->has_difference ? &report->difference : NULL;
}
