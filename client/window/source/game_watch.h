/* Watching a game's files on disk, and loading the game again once they have been saved. */
#ifndef TACTUS_WINDOW_SOURCE_GAME_WATCH_H
#define TACTUS_WINDOW_SOURCE_GAME_WATCH_H

#include "base/bytes.h"
#include "base/names.h"
#include "cli/match.h"

typedef struct watched_path {
    const char *path;
    int64_t time_ns; /* 0 while it is missing */
} watched_path;

typedef struct game_watch {
    const char *game;          /* as on the command line */
    tac_match_options options; /* a shallow copy */
    TAC_ARRAY(watched_path) paths;
    tac_names known;     /* those paths, as a set */
    float since_polled;  /* in seconds */
    bool is_changing;    /* the last poll found a change, and more may follow */
    float retry_seconds; /* until a game that has a mistake is tried again, or 0 */
    /* Why the files on disk are not the ones that are running: a line, and perhaps an excerpt. It
     * is empty if they are. */
    tac_buffer mistake;
    tac_arena arena;
} game_watch;

/* What the options point to must outlive the watch. No file is watched until the first load. */
void game_watch_open(game_watch *w, const char *game, tac_match_options options);
/* Gives the watch its own copy of the options' add-ons, which then need not outlive it. */
void game_watch_copy_add_ons(game_watch *w);
void game_watch_close(game_watch *w);

/* Loads the game, and watches all its files from then on. It has the scenario and parameters of
 * `like`, or if that is NULL, of the options. On failure it sets `mistake`. */
tac_content *game_watch_load(game_watch *w, const tac_bundle *like, tac_error *error);
/* Loads the game as `running` has it set up. Returns NULL if it has a mistake, or is the same. */
tac_content *game_watch_load_changed(game_watch *w, const tac_bundle *running);
/* Sets `mistake`, for a game that has loaded but cannot be used. */
void game_watch_refuse(game_watch *w, const char *reason);
/* Lets time pass. Returns true when the game is worth loading again. */
bool game_watch_poll(game_watch *w, float seconds);

#endif
