/* The window's side of a tac_sandbox: its clock, its files on disk, and the state of its screen. */
#ifndef TACTUS_WINDOW_SOURCE_SANDBOX_H
#define TACTUS_WINDOW_SOURCE_SANDBOX_H

#include "cli/match.h"
#include "screens/match_view.h"
#include "source/playback.h"
#include <tactus/sandbox.h>
#include <tactus/timeline.h>

typedef struct watched_file {
    const char *path;
    int64_t time_ns;
} watched_file;

typedef struct sandbox {
    const char *game;
    tac_match_options options; /* a shallow copy */
    tac_content *content;      /* as the game's files have it, with no patches */
    tac_sandbox *engine;
    bool has_commands;    /* some are waiting, so even a paused sandbox takes a step */
    tac_timeline *deltas; /* NULL unless the inspector is measuring them */
    playback playback;
    bool computers_play;
    tac_buffer mistake; /* the last failure to load, with its excerpt; empty if there is none */
    TAC_ARRAY(watched_file) watched;
    float since_watched; /* in seconds */
    const char *saved;   /* the folder that it last wrote */
    tac_arena arena;

    /* The state of the screen. */
    int32_t placing, owner; /* a type, or 0; a seat, or 0 */
    bool dragging;
    point drag_start; /* where the drag began, in the world */
    int32_t shown_type, shown_component;
    scroll scrolls[3];
    char rule[256], folder[256];
} sandbox;

/* It also opens the view. What the options point to must outlive the sandbox. */
sandbox *sandbox_open(match_view *mv, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error);
void sandbox_close(sandbox *s);
/* Runs the edits and the player's orders, lets time pass, and restarts if a file has changed. */
void sandbox_advance(sandbox *s, match_view *mv, float seconds);
/* Reads the game's files again, and starts from the scenario. After a mistake, nothing changes. */
void sandbox_restart(sandbox *s, match_view *mv);
/* Returns the engine, for an edit that should run at once even if the sandbox is paused. */
tac_sandbox *sandbox_edit(sandbox *s);
/* Call this with the result of changing the engine's patches. It shows the new match, or else the
 * mistake. */
void sandbox_show_patch(sandbox *s, match_view *mv, bool succeeded);
/* Writes the add-on to a folder. Returns its scenario's name, which is lent until the next save, or
 * NULL. */
const char *sandbox_save(sandbox *s, const char *folder, tac_error *error);

#endif
