/* The command line of tactus-server. */
#ifndef TACTUS_SERVER_OPTIONS_H
#define TACTUS_SERVER_OPTIONS_H

#include "cli/match.h"
#include "cli/recording.h"
#include <tactus/net.h>

typedef enum when_empty { WHEN_EMPTY_CONTINUE, WHEN_EMPTY_END } when_empty;

typedef struct server_options {
    const char *game;
    tac_match_options match;
    tac_recording_options recording;
    int32_t computer_seats;
    const char *address;
    int32_t port;
    int32_t when_empty;
    tac_room_desc room; /* all but the simulation, the transport and the events */
} server_options;

/* False if the program should stop, with the status in `arguments`. Either way, release them with
 * tac_match_options_free(&options->match). */
bool server_options_parse(server_options *options, tac_arguments *arguments);

#endif
