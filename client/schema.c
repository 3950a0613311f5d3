/* tactus schema: the XML Schema of game files. */
#include <stdio.h>

#include "cli/extensions.h"
#include "cli/output.h"
#include "content/xml/xsd.h"
#include "subcommands.h"

static void print_schema(tac_natives natives, bool json)
{
    tac_buffer schema = {0};
    tac_xsd_write(natives, &schema);
    if (json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "schema", tac_buffer_text(&schema));
        tac_line_print(&line);
    } else {
        fputs(tac_buffer_text(&schema), stdout);
    }
    tac_buffer_free(&schema);
}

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
        print_schema(tac_extensions_natives(&extensions), arguments->json);
    tac_extensions_free(&extensions);
    return arguments->status;
}
