/* The small tools that describe a game: its deciders as graphs, and how two versions differ. */
#include "content/content.h"
#include "content/xml/xsd.h"
#include "logic/deciders/decider.h"
#include "match/report.h"
#include "replay/translate.h"
#include <tactus/tools.h>

tac_report *tac_bundle_compare(const tac_bundle *before, const tac_bundle *after)
{
    tac_report *report = tac_report_begin();
    tac_bundles_compare(before, after, &report->warnings);
    tac_revisions_compare(before, after, false, &report->warnings);
    return tac_report_end(report, !report->warnings.lines.count);
}

bool tac_bundle_identical(const tac_bundle *a, const tac_bundle *b)
{
    return tac_bundles_identical(a, b);
}

tac_report *tac_content_graph(const tac_content *content, const char *name, tac_error *error)
{
    const tac_decider *decider = tac_content_find_decider(content, NULL, name, error);
    if (!decider) return NULL;
    tac_report *report = tac_report_begin();
    tac_buffer *dot = &report->text;
    tac_buffer_print(dot,
                     "digraph \"%s\" {\n"
                     "  compound=true; fontname=\"sans-serif\"; labeljust=l;\n"
                     "  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n"
                     "  edge [fontname=\"sans-serif\", fontsize=11];\n",
                     decider->name);
    decider->class->graph(decider, tac_content_rules(content), dot);
    tac_buffer_print(dot, "}\n");
    tac_json_text(&report->json, "name", decider->name);
    tac_json_text(&report->json, "kind", decider->class->noun);
    tac_json_text(&report->json, "dot", tac_buffer_text(dot));
    return tac_report_end(report, true);
}

tac_report *tac_xml_schema(tac_natives natives)
{
    tac_report *report = tac_report_begin();
    tac_xsd_write(natives, &report->text);
    tac_json_text(&report->json, "schema", tac_buffer_text(&report->text));
    return tac_report_end(report, true);
}
