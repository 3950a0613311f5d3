/* The games that a server offers. A client chooses among their names, and never gives a path. */
#ifndef TACTUS_SERVER_GAMES_H
#define TACTUS_SERVER_GAMES_H

#include "options.h"

typedef struct offered_game {
    char name[TAC_NAME_SIZE];
    const char *source;       /* GAME, as on the command line */
    const tac_bundle *bundle; /* the game's files, if it has no source */
} offered_game;

/* The list of games. `names` points into the struct, so it must not be moved. */
typedef struct game_list {
    offered_game games[TAC_LOBBY_GAMES];
    const char *names[TAC_LOBBY_GAMES + 1]; /* ending with NULL */
    int32_t count;
    const tac_extensions *extensions; /* their add-ons apply only to the first game */
    bool opened; /* the first game has been loaded; later mistakes are not printed */
} game_list;

/* Lists the games. The first is the command line's, or else the one in `resumed`, which must then
 * outlive the list. */
void game_list_fill(game_list *list, const server_options *options, const tac_replay *resumed);
tac_content *game_list_load(game_list *list, const tac_setup *setup, tac_error *error);
/* Fills in the setup that the command line asks for. */
bool game_list_first_setup(const game_list *list, const server_options *options, tac_setup *setup,
                           tac_error *error);

#endif
