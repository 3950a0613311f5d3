/* A program that plays a seat: `tactus bot --exec`. docs/bots.md gives what is said. */
#ifndef TACTUS_CLIENT_BOT_OUTSIDE_PLAYER_H
#define TACTUS_CLIENT_BOT_OUTSIDE_PLAYER_H

#include <tactus/net.h>

typedef struct outside_desc {
    const char *program; /* a file, or else a shell command */
    int32_t every;       /* the fewest ticks between views; 0 is a quarter of a second */
    int32_t wait_ms;     /* for the answer to each view */
} outside_desc;

typedef struct outside_player outside_player;

outside_player *outside_player_start(const outside_desc *desc, tac_error *error);
/* Tells it whatever it should know of the event. */
void outside_player_tell(outside_player *player, tac_seat *seat, const tac_seat_event *event);
/* Writes and reads what can be at once, and gives its commands. False once it has gone. */
bool outside_player_tend(outside_player *player, tac_seat *seat);
/* Before the seat is destroyed. NULL does nothing. */
void outside_player_forget_match(outside_player *player);
/* Ends and frees it. False if it had gone by itself, with a failure. NULL does nothing. */
bool outside_player_stop(outside_player *player, tac_error *error);

#endif
