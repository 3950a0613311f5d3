/* The command line of tactus-server. */
#ifndef TACTUS_SERVER_OPTIONS_H
#define TACTUS_SERVER_OPTIONS_H

#include "cli/contact.h"
#include "cli/match.h"
#include "cli/recording.h"
#include <tactus/room.h>

enum { NOT_GIVEN = -1 };

/* A text that was not given is NULL, and a number or a choice is NOT_GIVEN. */
typedef struct server_options {
    const char *game, *resume, *standby_for;
    tac_words offers;
    tac_match_options match;
    tac_recording_options recording;
    tac_password_options password;
    const char *name, *address, *standby_from, *levels;
    int32_t players, computer_seats, port, at;
    bool hidden;

    /* The rules. */
    int32_t pace, delay_ticks, timeout_seconds, reserve_seconds, pauses, pause_seconds;
    int32_t spectator_delay_seconds, late_join, when_empty, after_match;
    const char *speed, *spectators;
    bool stand_in, fog_lockstep;
} server_options;

/* Parses and checks the options. Returns false if the program should stop, with the status in
 * `arguments`. Free the options in either case. */
bool server_options_parse(server_options *options, tac_arguments *arguments);
void server_options_free(server_options *options);
/* Changes the rules that the options give, and leaves the rest. */
void server_options_apply(const server_options *options, tac_house_rules *rules);

#endif
