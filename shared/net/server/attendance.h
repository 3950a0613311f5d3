/* How each player of a match is doing: whose connection is lagging or has dropped, and who is out.
 * The lobby shows this to everyone, well before a silent connection times out. */
#ifndef TAC_NET_SERVER_ATTENDANCE_H
#define TAC_NET_SERVER_ATTENDANCE_H

#include "net/server/lobby.h"

typedef struct tac_seat_attendance {
    bool is_shown_out;        /* it is defeated, and every player may know that */
    bool is_team_out;         /* it and all its allies are defeated, which may be a secret */
    int64_t team_out_ns;      /* since when */
    bool has_been_paused_for; /* since its player last dropped */
    int32_t free_pauses_used;
} tac_seat_attendance;

/* A zeroed struct is right for a new room. Only attendance.c changes it. */
typedef struct tac_attendance {
    tac_room_stage stage; /* at the last update */
    int64_t next_update_ns;
    tac_seat_attendance seats[TAC_MAX_SEATS + 1];
} tac_attendance;

/* Looks at each connection and seat again, a few times a second and whenever the stage has changed.
 * It also changes the streams of players who are now to watch, or no longer may. */
void tac_attendance_update(tac_room *room);
/* Uses up the free pause that a dropped player is due. Returns false if there is none. */
bool tac_attendance_use_free_pause(tac_room *room);

#endif
