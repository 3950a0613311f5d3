/* What tactus bot prints. docs/hosting.md lists the events. */
#ifndef TACTUS_CLIENT_BOT_REPORT_H
#define TACTUS_CLIENT_BOT_REPORT_H

#include "cli/contact.h"

/* To make one, set the first four members and leave the rest zero. */
typedef struct bot_reporter {
    const tac_udp_seat *client;
    const char *server;
    bool json, verbose;

    bool joined, paused, held_up, told_of_delay, told_of_fault;
    int64_t rejoins; /* how many rejoins have been reported */
} bot_reporter;

/* Prints a seat's event, if it is of a kind that is printed. */
void report_event(bot_reporter *r, const tac_seat_event *event);
/* Prints any change in the lobby's pause, the seat that it waits for, or the spectators' delay. */
void report_lobby(bot_reporter *r, int32_t tick);
/* Prints a join or a rejoin, once for each, however often it is called. */
void report_join(bot_reporter *r, int32_t tick);
/* Prints the fault once it has been planted, and only once. `fault` may be NULL. */
void report_fault(bot_reporter *r, const tac_fault *fault);
void report_saved(const bot_reporter *r, const char *path);
/* Prints the last event of a match, unless the seat holds no world. */
void report_finish(const bot_reporter *r, const char *ending);

#endif
