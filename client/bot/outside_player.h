/* An external program that plays a seat, for `tactus bot --exec`. docs/bots.md gives the lines that
 * they exchange. */
#ifndef TACTUS_CLIENT_BOT_OUTSIDE_PLAYER_H
#define TACTUS_CLIENT_BOT_OUTSIDE_PLAYER_H

#include <tactus/net.h>

typedef struct outside_desc {
    const char *program; /* a file, or else a shell command */
    int32_t every;       /* the fewest ticks between views; 0 is a quarter of a second */
    int32_t wait_ms;     /* how long to wait for the answer to each view */
} outside_desc;

typedef struct outside_player outside_player;

/* Starts the program. Free the result with outside_player_stop. */
outside_player *outside_player_start(const outside_desc *desc, tac_error *error);
/* Queues the line, if any, that tells the program about a seat's event. */
void outside_player_tell(outside_player *player, tac_seat *seat, const tac_seat_event *event);
/* Writes to the program and reads from it without waiting, and gives its commands to the seat.
 * Returns false once the program has closed its output. */
bool outside_player_poll(outside_player *player, tac_seat *seat);
/* Drops the player's view of the match. `player` may be NULL. */
void outside_player_forget_match(outside_player *player);
/* Ends the program and frees the player, which may be NULL. Returns false if the program had
 * already exited with a failure. */
bool outside_player_stop(outside_player *player, tac_error *error);

#endif
