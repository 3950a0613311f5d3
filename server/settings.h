/* The settings that a match keeps when it is resumed: the options that the server was given, who
 * plays each seat, and whether there is a password. docs/replay-format.md gives their bytes.
 *
 * An option is kept as it was typed. The replay leaves out a value that would say too much to
 * whoever gets the file, and only the tokens file has those. */
#ifndef TACTUS_SERVER_SETTINGS_H
#define TACTUS_SERVER_SETTINGS_H

#include "options.h"

/* A zeroed struct has no settings. */
typedef struct match_settings {
    option_values options; /* a value is NULL if it was left out */
    bool has_password;
    int32_t seat_count;
    int32_t computer_levels[TAC_LOBBY_SEATS]; /* as in tac_resumption */
    tac_arena arena;
} match_settings;

/* Appends the settings of a match that has these options and this lobby, for its replay. With a
 * NULL lobby they are for the tokens file, and have only the options whose values a replay may
 * leave out.
 */
void settings_write(const server_options *options, bool has_password, const tac_lobby *lobby,
                    tac_buffer *out);
/* Reads a replay's settings, or after those a tokens file's. It leaves out any value that a replay
 * should not hold, since anyone may have written that file. Call it at most once for each. */
bool settings_read(match_settings *settings, tac_bytes bytes, bool is_from_tokens);
/* Sets the options from a roster that holds no settings of its own, as those of release 1.0 do. */
void settings_from_roster(match_settings *settings, const tac_roster_info *roster);
void settings_free(match_settings *settings);

/* Checks that each word of --reset names an option that a match keeps. */
bool settings_check_resets(const server_options *options, tac_error *error);
/* Gives each option its kept value, unless it was given or reset. A --ticks that is not above
 * `reached_tick` is dropped. The settings must outlive the options' use. */
bool settings_inherit(const match_settings *settings, server_options *options, int32_t reached_tick,
                      tac_error *error);

#endif
