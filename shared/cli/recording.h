/* Recording a match to a file, as `tactus run` and `tactus-server` both do. */
#ifndef TAC_CLI_RECORDING_H
#define TAC_CLI_RECORDING_H

#include "cli/options.h"
#include <tactus/match.h>

#define TAC_TOKENS_SUFFIX ".tokens"

/* A live recording writes its buffered ticks this often. The writer syncs them within another
 * quarter of a second, which keeps what a power cut loses under two seconds. */
enum { TAC_RECORDING_FLUSH_MS = 500 };

enum { TAC_TRACKS_ALL, TAC_TRACKS_COMMANDS, TAC_TRACKS_NONE };

typedef struct tac_recording_options {
    const char *path;
    int32_t tracks; /* a TAC_TRACKS_ value */
    bool overwrite;
    /* If this is not 0, the program has chosen the name: it is `path` with this number, or with the
     * next that is free. */
    int32_t number;
    tac_option table[4]; /* --record FILE, --tracks all|commands|none, --overwrite */
} tac_recording_options;

/* Fills in the table of options. The table points into the struct, which must then not be moved. */
void tac_recording_options_init(tac_recording_options *options);

typedef struct tac_recording tac_recording;

/* Reserves the file's name now, so that a bad path is known before anyone joins. The file appears
 * when the recording starts. A live recording never makes a tick wait for the disk, chooses an
 * unused name if none is given, and warns on standard error if the disk is filling or full. Only
 * its owner can read it until it is complete. If nothing is to be recorded, `*recording` is NULL,
 * which the functions below accept. */
bool tac_recording_open(tac_recording **recording, const tac_recording_options *options,
                        const char *game, bool live, tac_error *error);
/* Opens a live recording for a match that continues from the last tick of `replay`, which is the
 * file at `path`. A replay that was cut short is continued in place, unless the options name
 * another file. Otherwise the new file starts as a copy. The replay must stay open until the
 * recording is started. */
bool tac_recording_reopen(tac_recording **recording, const tac_recording_options *options,
                          const char *path, tac_replay *replay, tac_error *error);
/* Opens a live recording for a match that continues under newer rules or components than the
 * replay's. A replay holds one revision of each, so this is a new file, even if the options name
 * the old one. */
bool tac_recording_open_upgraded(tac_recording **recording, const tac_recording_options *options,
                                 const char *path, const tac_replay *replay, tac_error *error);
/* Tells the user if a match that is resumed with this content has other revisions than its replay,
 * which is the file at `path`. Returns whether the two games differ in anything. */
bool tac_note_upgrade(const char *path, const tac_replay *replay, const tac_content *content);
/* Returns the file's path, or NULL if nothing is recorded. The path changes if another program
 * takes it. It is lent until the next call. */
const char *tac_recording_path(tac_recording *recording);
/* Returns storage that reads what has been written, until the recording is closed. Its `read` is
 * NULL if the file is a pipe or a device, or if there is none. */
tac_storage tac_recording_storage(tac_recording *recording);
/* Returns the file's sink, for copying another replay's bytes into a recording that is never
 * started. `recording` must not be NULL. */
tac_sink tac_recording_sink(tac_recording *recording);

/* Stores the bytes in the replay, as its settings. It may be called before the recording starts. */
void tac_recording_set_settings(tac_recording *recording, tac_bytes settings);
/* Has a live recording's tokens file replaced with this roster, without waiting for the disk. */
void tac_recording_set_tokens(tac_recording *recording, tac_bytes roster);

/* Records the match from its present tick. There is one name for each seat, from seat 1. The match
 * must not step again after the recording is closed. */
void tac_recording_start(tac_recording *recording, tac_match *match, const char *const *seat_names);
/* Gives a seat a colour other than its number. Call it before the recording starts. */
void tac_recording_set_colour(tac_recording *recording, int32_t seat, int32_t colour);
/* Makes a live recording write the ticks that it has buffered, if that is due. Call it between
 * steps, at least every half second. */
void tac_recording_flush_if_due(tac_recording *recording);
/* Returns whether the recording has failed, so that later ticks would not be recorded. */
bool tac_recording_failed(const tac_recording *recording);

/* Another thread may call these two while the match runs. The first writes the buffered ticks, and
 * the commands of any step that is running. The second waits for the disk to take them. */
void tac_recording_save_now(tac_recording *recording);
void tac_recording_drain(tac_recording *recording, int32_t timeout_ms);

/* Leaves a live recording readable by its owner alone, even once it is complete. */
void tac_recording_keep_private(tac_recording *recording);
/* Writes the rest of the file, and waits for the disk. Unless `is_complete`, the replay is left as
 * if it had been cut short. Returns false if any of it could not be written. */
bool tac_recording_finish(tac_recording *recording, bool is_complete, tac_error *error);
/* Finishes the recording as complete, unless it has been finished, and frees it. */
bool tac_recording_close(tac_recording *recording, tac_error *error);

#endif
