/* The options that make a match, and turning a GAME on the command line into content. */
#ifndef TAC_CLI_MATCH_H
#define TAC_CLI_MATCH_H

#include "cli/extensions.h"
#include "cli/profile.h"
#include "cli/recording.h"

typedef enum tac_simd_choice { TAC_SIMD_ON, TAC_SIMD_OFF } tac_simd_choice;

typedef struct tac_match_options {
    const char *scenario;
    tac_words params; /* NAME=VALUE */
    tac_extensions extensions;
    bool checks_media; /* as in tac_content_desc */
    uint64_t seed;
    bool seed_given;
    int32_t ticks;
    bool ticks_given;
    int32_t threads;
    int32_t simd; /* a tac_simd_choice */
    tac_host *pool;
    const char *profile_path;
    tac_profile *profile;

    /* A command includes one of these in its own table as `{"", .table =
     * options.content_table}`. */
    tac_option content_table[4]; /* --scenario, --param, --mod, --module */
    tac_option match_table[3];   /* --seed, --ticks */
    tac_option engine_table[3];  /* --threads, --simd */
    tac_option profile_table[2]; /* --profile */
} tac_match_options;

/* Sets the defaults and fills in the tables. They point into the struct, which must then not be
 * moved. */
void tac_match_options_init(tac_match_options *options);
void tac_match_options_free(tac_match_options *options);
/* Returns a host with the threads that --threads asks for. It is lent until the options are
 * freed. */
const tac_host *tac_match_options_host(tac_match_options *options);
/* These two do nothing without --profile. The first opens the trace's file, and must be called
 * before tac_match_options_host. The second prints the times and writes the trace. */
bool tac_match_options_open_profile(tac_match_options *options,
                                    const tac_recording_options *recording, tac_error *error);
bool tac_match_options_finish_profile(tac_match_options *options, bool json, tac_error *error);

/* These two load `game`, which is an XML file, a folder that holds game.xml, or else the name of a
 * shipped game. `desc` gives the scenario, parameters and report. Its files are filled in here, and
 * so are its natives if it has none. */
tac_content *tac_game_load(const char *game, tac_content_desc desc, tac_error *error);
tac_content *tac_game_load_extended(const char *game, const tac_extensions *extensions,
                                    tac_content_desc desc, tac_error *error);

/* Loads `game` with the options' scenario, parameters and extensions. If `report` is NULL,
 * diagnostics are printed. */
tac_content *tac_game_open(const char *game, const tac_match_options *options,
                           void (*report)(void *, const tac_diagnostic *), void *context,
                           tac_error *error);

#define TAC_LEVELS_HELP                                                                            \
    "How well the computer plays: a level's name or number, or one for each seat, with commas."

#endif
