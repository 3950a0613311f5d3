/* The shipped games. The build puts their files inside libtactus, so they load from anywhere. */
#ifndef TAC_GAMES_GAMES_H
#define TAC_GAMES_GAMES_H

#include <tactus/content.h>

typedef struct tac_shipped_game {
    const char *name;
    const tac_file *files;
    int32_t file_count;
} tac_shipped_game;

/* Ends with one whose name is NULL. */
extern const tac_shipped_game tac_shipped_games[];

#endif
