/* The subcommands of tactus, one to a file. Each returns the exit status. */
#ifndef TACTUS_CLIENT_SUBCOMMANDS_H
#define TACTUS_CLIENT_SUBCOMMANDS_H

#include "cli/options.h"

int tactus_check(tac_arguments *arguments);
int tactus_graph(tac_arguments *arguments);
int tactus_new(tac_arguments *arguments);
int tactus_schema(tac_arguments *arguments);
int tactus_plan(tac_arguments *arguments);
int tactus_map(tac_arguments *arguments);
int tactus_replay(tac_arguments *arguments);
int tactus_run(tac_arguments *arguments);
int tactus_tournament(tac_arguments *arguments);
int tactus_merge(tac_arguments *arguments);
int tactus_bot(tac_arguments *arguments);
int tactus_discover(tac_arguments *arguments);
int tactus_status(tac_arguments *arguments);
int tactus_play(tac_arguments *arguments);
int tactus_watch(tac_arguments *arguments);
int tactus_render(tac_arguments *arguments);

#endif
