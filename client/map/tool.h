/* The subcommands of `tactus map`, and what they have in common. */
#ifndef TACTUS_CLIENT_MAP_TOOL_H
#define TACTUS_CLIENT_MAP_TOOL_H

#include "cli/options.h"
#include "cli/output.h"
#include <tactus/tools.h>

int map_generate(tac_arguments *arguments);
int map_info(tac_arguments *arguments);
int map_path(tac_arguments *arguments);

/* Loads the map that the first operand names. If that fails, it prints every mistake, sets
 * `arguments->status` and returns NULL. */
tac_map *map_open(tac_arguments *arguments);

#endif
