/* tactus schema: the XML Schema of game files. */
#include "cli/extensions.h"
#include "cli/output.h"
#include "subcommands.h"
#include <tactus/tools.h>

int tactus_schema(tac_arguments *arguments)
{
    tac_extensions extensions;
    tac_extensions_init(&extensions);
    const tac_usage usage = {
        "tactus schema",
        "",
        0,
        0,
        "Prints an XML Schema with which editors complete and check the elements and attributes "
        "of game files. 'tactus check' finds what a schema cannot.",
        "  tactus schema > tactus.xsd\n",
        extensions.module_table};
    if (tac_options_parse(&usage, arguments))
        tac_print_report(tac_xml_schema(tac_extensions_natives(&extensions)), arguments->json);
    tac_extensions_free(&extensions);
    return arguments->status;
}
