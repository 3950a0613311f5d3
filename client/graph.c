/* tactus graph: a machine, a tree or a planning domain as Graphviz. */
#include "cli/match.h"
#include "cli/output.h"
#include "subcommands.h"
#include <tactus/tools.h>

static int draw(const char *game, const char *name, const tac_match_options *match, bool json)
{
    tac_error error;
    tac_content *content = tac_game_open(game, match, NULL, NULL, &error);
    tac_report *graph = content ? tac_content_graph(content, name, &error) : NULL;
    tac_content_destroy(content);
    return graph ? tac_print_report(graph, json) : tac_print_failure(json, &error);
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
