/* tactus graph: a machine, a tree or a planning domain as Graphviz. */
#include <stdio.h>

#include "cli/match.h"
#include "cli/output.h"
#include "logic/deciders/decider.h"
#include "subcommands.h"

static int draw(const char *game, const char *name, const tac_match_options *match, bool json)
{
    tac_error error;
    tac_content *content = tac_game_open(game, match, NULL, NULL, &error);
    const tac_decider *decider =
        content ? tac_content_find_decider(content, NULL, name, &error) : NULL;
    if (decider) {
        tac_buffer dot = {0};
        tac_buffer_print(
            &dot,
            "digraph \"%s\" {\n  compound=true; fontname=\"sans-serif\"; labeljust=l;\n"
            "  node [shape=box, style=rounded, fontname=\"sans-serif\"];\n  edge "
            "[fontname=\"sans-serif\", fontsize=11];\n",
            decider->name);
        decider->class->graph(decider, tac_content_rules(content), &dot);
        tac_buffer_print(&dot, "}\n");
        tac_json line = tac_line_begin();
        tac_json_text(&line, "name", decider->name);
        tac_json_text(&line, "kind", decider->class->noun);
        tac_json_text(&line, "dot", tac_buffer_text(&dot));
        if (json)
            tac_line_print(&line);
        else
            fputs(tac_buffer_text(&dot), stdout);
        tac_buffer_free(&line.text);
        tac_buffer_free(&dot);
    }
    tac_content_destroy(content);
    return decider ? TAC_EXIT_SUCCESS : tac_report_failure(json, &error);
}

int tactus_graph(tac_arguments *arguments)
{
    tac_match_options match;
    tac_match_options_init(&match);
    const tac_usage usage = {"tactus graph",
                             "GAME [NAME]",
                             1,
                             2,
                             "Writes the state machine, behaviour tree or planning domain of that "
                             "name in Graphviz's language.",
                             "  tactus graph village Guard | dot -Tsvg > guard.svg\n",
                             match.content_table};
    if (tac_options_parse(&usage, arguments))
        arguments->status =
            draw(arguments->words[0], arguments->count > 1 ? arguments->words[1] : NULL, &match,
                 arguments->json);
    tac_match_options_free(&match);
    return arguments->status;
}
