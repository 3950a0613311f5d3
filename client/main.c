/* tactus: finds the subcommand. */
#include <stdio.h>
#include <string.h>

#include "cli/output.h"
#include "subcommands.h"

int main(int argc, char **argv)
{
    static const tac_subcommand subcommands[] = {
        {"play", "Play in a window: the computer, or others on the LAN.", tactus_play},
        {"watch", "Watch a replay or a live match in a window.", tactus_watch},
        {"new", "Start a game of your own, with a test.", tactus_new},
        {"check", "Report every mistake in a game's files.", tactus_check},
        {"run", "Play a match offline, as fast as it will go.", tactus_run},
        {"tournament", "Play many matches between computer players, and report win rates.",
         tactus_tournament},
        {"merge", "Report on a tournament that was played in shards.", tactus_merge},
        {"replay", "Look into recorded matches, and test with them.", tactus_replay},
        {"map", "Look into Tiled and Moving AI maps.", tactus_map},
        {"plan", "Find the cheapest plan in a game's planning domain.", tactus_plan},
        {"graph", "Write a machine, a tree or a planning domain as Graphviz.", tactus_graph},
        {"schema", "Print the XML Schema of game files, for editors.", tactus_schema},
        {"bot", "Join a match, and let the computer play it.", tactus_bot},
        {"discover", "List the servers on the LAN.", tactus_discover},
        {"status", "Show how a server and its clients are doing.", tactus_status},
        {0},
    };
    if (argc == 2 && !strcmp(argv[1], "--version")) {
        printf("tactus %s\n", tac_version());
        return tac_finish_output(TAC_EXIT_SUCCESS);
    }
    tac_arguments arguments = {.words = argv + 1, .count = argc - 1};
    return tac_finish_output(tac_subcommand_run(
        "tactus", "Deterministic multiplayer simulations, and the tools around a match.",
        subcommands, &arguments));
}
