/* The command line of tactus-server. */
#ifndef TACTUS_SERVER_OPTIONS_H
#define TACTUS_SERVER_OPTIONS_H

#include "cli/contact.h"
#include "cli/match.h"
#include "cli/recording.h"
#include <tactus/room.h>

enum { NOT_GIVEN = -1 };

typedef struct option_value {
    const char *name;  /* with its dashes */
    const char *value; /* "" for a flag */
} option_value;
typedef TAC_ARRAY(option_value) option_values;

/* A text that was not given is NULL, and a number or a choice is NOT_GIVEN. */
typedef struct server_options {
    const char *game, *resume, *standby_for;
    const char *new_game; /* that a resumed match goes on under */
    tac_words offers, resets;
    tac_match_options match;
    tac_recording_options recording;
    tac_password_options password;
    const char *name, *address, *standby_from, *levels;
    int32_t players, computer_seats, port, at;
    bool hidden, no_password;

    option_values given;             /* every option that has been given a value, as typed */
    tac_option *table, *rules_table; /* all the options, and those among them that are rules */
    tac_arena arena;

    /* The rules. */
    int32_t pace, delay_ticks, timeout_seconds, reserve_seconds, pauses, pause_seconds;
    int32_t spectator_delay_seconds, late_join, when_empty, after_match, when_host_leaves;
    const char *speed, *spectators;
    bool stand_in, fog_lockstep;
} server_options;

/* Parses and checks the options. Returns false if the program should stop, with the status in
 * `arguments`. Free the options in either case. */
bool server_options_parse(server_options *options, tac_arguments *arguments);
void server_options_free(server_options *options);
/* Gives an option that exists a copy of this value, as if it had been on the command line. */
bool server_options_set(server_options *options, const char *name, const char *value,
                        tac_error *error);
/* Forgets that an option was given, so that a resumed match's value replaces it. */
void server_options_forget(server_options *options, const char *name);
/* Sets the options that the host has changed in the lobby. */
void server_options_follow_lobby(server_options *options, const tac_lobby *lobby);
/* These two return whether an option has been given, and whether --reset names it. */
bool server_options_has(const server_options *options, const char *name);
bool server_options_resets(const server_options *options, const char *name);
/* Checks the values that a resumed match may supply. With `may_inherit`, it has yet to do so. */
bool server_options_check_values(const server_options *options, bool may_inherit, tac_error *error);
/* Changes the rules that the options give, and leaves the rest. */
void server_options_apply(const server_options *options, tac_house_rules *rules);

#endif
