/* Merging each <scenario extend="true"> into the scenario that it names. This runs as soon as the
 * files are read, so every later pass sees whole scenarios. */
#include <string.h>

#include "base/text.h"
#include "content/loader/loader.h"

static tac_xml *find_extended(tac_loader *loader, tac_text name)
{
    const tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    tac_suggestion near = {.word = name.text};
    for (int32_t s = 0; s < scenarios.count; s++) {
        const char *other = tac_xml_get(scenarios.items[s], "name").text;
        if (!strcmp(other, name.text)) return (tac_xml *)scenarios.items[s];
        tac_suggestion_consider(&near, other);
    }
    TAC_MISTAKE(loader, name.spot, "there is no scenario '%s' to extend%s", name.text,
                tac_suggestion_phrase(&near));
    return NULL;
}

/* Moves the extension's elements to the end of the scenario's. */
static void merge(tac_loader *loader, tac_xml *extension)
{
    tac_refuse_attributes(loader->report, extension, "min-seats max-seats min-teams about",
                          "cannot be changed by an extension");
    bool replaces = tac_read_choice(loader->report, extension, "triggers", "add replace", 0);
    tac_xml *scenario = find_extended(loader, tac_xml_get(extension, "name"));
    if (!scenario) return;
    tac_xml **link = &scenario->first_child;
    while (*link)
        if (replaces && (*link)->element == TAC_XML_TRIGGER)
            *link = (*link)->next;
        else
            link = &(*link)->next;
    *link = extension->first_child;
    extension->first_child = NULL;
}

void tac_extend_scenarios(tac_loader *loader)
{
    tac_nodes *scenarios = &loader->declarations[TAC_XML_SCENARIO];
    tac_nodes extensions = {0};
    int32_t kept = 0;
    for (int32_t s = 0; s < scenarios->count; s++) {
        const tac_xml *node = scenarios->items[s];
        if (tac_read_bool(loader->report, node, "extend", false)) {
            TAC_APPEND(extensions, node);
            continue;
        }
        tac_refuse_attributes(loader->report, node, "triggers", "goes with extend=\"true\"");
        scenarios->items[kept++] = node;
    }
    scenarios->count = kept;
    for (int32_t e = 0; e < extensions.count; e++) merge(loader, (tac_xml *)extensions.items[e]);
    free(extensions.items);
}
