/* Recording a match to a file, as `tactus run` and `tactus-server` both do. */
#ifndef TAC_CLI_RECORDING_H
#define TAC_CLI_RECORDING_H

#include "cli/options.h"
#include <tactus/match.h>

enum { TAC_TRACKS_ALL, TAC_TRACKS_COMMANDS, TAC_TRACKS_NONE };

typedef struct tac_recording_options {
    const char *path;
    int32_t tracks; /* the place of the word in --tracks */
    bool overwrite;
    tac_option table[4]; /* --record FILE, --tracks all|commands|none, --overwrite */
} tac_recording_options;

/* The table points into the struct, so it must stay where it is. */
void tac_recording_options_init(tac_recording_options *options);

typedef struct tac_recording tac_recording;

/* Claims the file, so that a bad path is known before anyone joins. A live recording never makes a
 * tick wait for the disk, makes up a fresh name if none is given, and warns on standard error of a
 * disk that is filling or full. If nothing is to be recorded, `*recording` is NULL, which every
 * function below accepts. */
bool tac_recording_open(tac_recording **recording, const tac_recording_options *options,
                        const char *game, bool live, tac_error *error);
/* The same for a live match that goes on from the last tick of `replay`, which is the file at
 * `path`. One that was cut short is carried on in place, unless the options name another file.
 * Otherwise the new file starts as a copy. The replay must stay open until the recording is
 * started. */
bool tac_recording_reopen(tac_recording **recording, const tac_recording_options *options,
                          const char *path, tac_replay *replay, tac_error *error);
/* The same for a match that goes on under newer rules or components than the replay's. One file has
 * one revision of each, so this is a new file, even if the options name the old one. */
bool tac_recording_open_sequel(tac_recording **recording, const tac_recording_options *options,
                               const char *path, const tac_replay *replay, tac_error *error);
/* Tells the user if a match that is resumed with this content has other revisions than its replay,
 * which is the file at `path`. Returns whether it has. */
bool tac_note_upgrade(const char *path, const tac_replay *replay, const tac_content *content);
/* NULL if nothing is recorded. */
const char *tac_recording_path(const tac_recording *recording);
/* How much of the file is good to read. */
uint64_t tac_recording_size(tac_recording *recording);
/* For one that is a copy of another's bytes, and is never started. It must not be NULL. */
tac_sink tac_recording_sink(tac_recording *recording);

/* Records the match from its present tick. There is one name for each seat, from seat 1. The match
 * must not step again after the recording is closed. */
void tac_recording_start(tac_recording *recording, tac_match *match, const char *const *seat_names);
/* Between steps, at least every half second: a live one writes what it is holding back. */
void tac_recording_tend(tac_recording *recording);
/* Whether it has given up, so that going on would record nothing. */
bool tac_recording_failed(const tac_recording *recording);

/* Completes the file, or removes it if the match never started. False if any write failed. */
bool tac_recording_close(tac_recording *recording, tac_error *error);

#endif
