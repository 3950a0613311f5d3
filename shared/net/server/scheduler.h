/* Deciding when the next tick runs: the tick rate, pauses, the input delay, and the players that a
 * match waits for. */
#ifndef TAC_NET_SERVER_SCHEDULER_H
#define TAC_NET_SERVER_SCHEDULER_H

#include "net/server/presence.h"

enum {
    TAC_TIMED_TICKS = 256,
    /* A room that expects a client back waits this many timeouts. By default that is as long as a
     * client looks for its room. */
    TAC_RETURN_TIMEOUTS = 3,
};

/* There is one for each match. */
typedef struct tac_scheduler {
    const tac_room_context *context;
    const tac_connections *connections;
    const tac_presence *presence;
    tac_lobby_state *lobby; /* which it reads, and marks as changed */

    int32_t delay_ticks;      /* from the tick that a command names to the tick that runs it */
    int64_t next_decrease_ns; /* the earliest that an adaptive delay may next be lowered */
    int32_t paused_by;        /* a seat, or 0 */
    int64_t pause_ends_ns;
    bool waited_for[TAC_MAX_SEATS + 1]; /* the seat has held the match up for a noticeable time */
    int64_t next_tick_ns;
    int64_t progress_ns; /* when the last tick ran, the stage began, a wait ended, or a pause began
                            or ended */

    bool just_ticked;      /* the last update ran a tick, which has yet to be timed */
    int64_t tick_began_ns; /* by the caller's clock, which does not shorten a long tick */
    int64_t yield_from_ns, yield_until_ns;  /* between these, a late tick waits for the streams */
    int32_t tick_costs_us[TAC_TIMED_TICKS]; /* a ring */
    uint32_t timed_ticks;                   /* how many have ever been put in the ring */
} tac_scheduler;

void tac_scheduler_init(tac_scheduler *scheduler, const tac_connections *connections,
                        const tac_presence *presence);
/* Ends any pause or wait, and counts time from now. Call it when the match's stage changes. */
void tac_scheduler_restart(tac_scheduler *scheduler);
/* Pauses the match in a seat's name, or with seat 0 ends the pause. */
void tac_scheduler_set_pause(tac_scheduler *scheduler, int32_t seat);
/* Moves the next tick, after the time between ticks has changed from `former_ns`. */
void tac_scheduler_change_period(tac_scheduler *scheduler, int64_t former_ns);

/* Call it when a command ends a wait. The next tick is then due at once, unless the last was less
 * than a period ago, and no lost time is made up. */
void tac_scheduler_end_wait(tac_scheduler *scheduler);

/* Returns whether the room can go no further until this connection does something. After the end,
 * that is until it has the last tick, or a standby the whole replay. */
bool tac_scheduler_waits_for(const tac_scheduler *scheduler, const tac_connection *connection);
/* Returns whether any seat is holding the match up. It updates `waited_for`, and reports a notice
 * when a wait becomes noticeable. */
bool tac_scheduler_check_seats(tac_scheduler *scheduler);

/* Measures the tick that the last update ran, if it ran one. Call it in every update. */
void tac_scheduler_time_last_tick(tac_scheduler *scheduler);
/* Returns 0 if a tick should run now. Otherwise returns how long none will be due, unless a packet
 * arrives, which may be INT64_MAX. */
int64_t tac_scheduler_time_to_tick(tac_scheduler *scheduler);
/* Gets how long it is until a tick is due, which is negative if that time has passed. Returns false
 * if ticks are not running by the clock. */
bool tac_scheduler_time_until(const tac_scheduler *scheduler, int32_t tick, int64_t *time_ns);
/* Schedules the next tick, and adapts the input delay. Call it after each tick. */
void tac_scheduler_finish_tick(tac_scheduler *scheduler);

#endif
