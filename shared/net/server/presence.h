/* Who controls each seat, as far as the game has been told. When that differs from the lobby, the
 * room gives the game `leave` and `join` commands for the seat, which go into the replay. */
#ifndef TAC_NET_SERVER_PRESENCE_H
#define TAC_NET_SERVER_PRESENCE_H

#include "net/server/command_queue.h"
#include "net/server/lobby.h"

/* A controller is one of these, or else a user's id. */
enum {
    TAC_CONTROLLER_COMPUTER = -1,
    TAC_CONTROLLER_NONE = 0,
    TAC_CONTROLLER_MISSING = INT32_MAX, /* the game counts the seat as present, but it is empty */
};

/* There is one for each match. To make it, set the first two members and leave the rest zero. */
typedef struct tac_presence {
    tac_lobby_state *lobby; /* which it reads, and marks as changed */
    tac_command_queue *commands;
    int32_t controllers[TAC_MAX_SEATS + 1];
    bool stand_in[TAC_MAX_SEATS + 1]; /* the computer controls a seat that is meant for a player */
} tac_presence;

/* Sets each seat's controller when the match is launched. */
void tac_presence_launch(tac_presence *presence);
/* Queues the commands that hand the seat over, if its controller should change. It does nothing
 * for seat 0, or unless the match is being played. */
void tac_presence_update(tac_presence *presence, int32_t seat);
/* Does that for every seat. */
void tac_presence_update_all(tac_presence *presence);

#endif
