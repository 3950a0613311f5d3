/* What tactus bot prints. docs/hosting.md lists the events. */
#ifndef TACTUS_CLIENT_BOT_REPORT_H
#define TACTUS_CLIENT_BOT_REPORT_H

#include "cli/contact.h"

/* Set the first four, and leave the rest zero. */
typedef struct bot_reporter {
    const tac_udp_seat *client;
    const char *server;
    bool json, verbose;

    bool joined, paused, held_up, told_of_delay, told_of_fault;
    int64_t rejoins; /* that it has reported */
} bot_reporter;

/* Whatever the event itself has to say. */
void report_event(bot_reporter *r, const tac_seat_event *event);
/* Pauses, waits and the spectators' delay, as they change. */
void report_lobby(bot_reporter *r, int32_t tick);
/* Once for each join or rejoin, however often it is called. */
void report_join(bot_reporter *r, int32_t tick);
/* Once, when the fault has been planted. Accepts NULL. */
void report_fault(bot_reporter *r, const tac_fault *fault);
void report_saved(const bot_reporter *r, const char *path);
/* Nothing, if the seat never held a world. */
void report_finish(const bot_reporter *r, const char *ending);

#endif
