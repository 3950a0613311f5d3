/* The window's side of a tac_sandbox: its clock, its files on disk, and the state of its screen. */
#ifndef TACTUS_WINDOW_SOURCE_SANDBOX_H
#define TACTUS_WINDOW_SOURCE_SANDBOX_H

#include "screens/clause_form.h"
#include "screens/match_view.h"
#include "source/game_watch.h"
#include "source/playback.h"
#include <tactus/sandbox.h>
#include <tactus/timeline.h>

typedef enum paint { PAINT_NOTHING, PAINT_WALL, PAINT_OPEN } paint;

/* A stroke is shown as it is dragged, and is given to the match when it ends. */
typedef struct brush {
    bool is_shown; /* the palette offers it, in place of the types */
    paint paint;
    int32_t size;          /* an index in brush.c's list of widths */
    bool *stroke;          /* by row and column, whether a cell is in it; NULL between strokes */
    int32_t columns, rows; /* of the map, when the stroke began */
    int32_t left, top, right, bottom; /* its bounds, in cells; the last two are past it */
    point last;                       /* where the pointer was, in cells */
} brush;

typedef struct sandbox {
    game_watch watch;
    tac_content *content; /* as the game's files have it, with no patches */
    tac_sandbox *engine;
    bool has_commands;    /* some are waiting, so even a paused sandbox takes a step */
    tac_timeline *deltas; /* NULL unless the inspector is measuring them */
    playback playback;
    bool computers_play;
    tac_buffer mistake; /* why the open editor's last change failed, with its excerpt; or empty */
    char *saved;        /* the folder that it last wrote, or NULL */

    /* The state of the screen. */
    int32_t placing, owner; /* a type, or 0; a seat, or 0 */
    bool dragging;
    point drag_start; /* where the drag began, in the world */
    brush brush;
    int32_t shown_type;
    char shown_component[TAC_NAME_SIZE]; /* whose rule is in `rule`, or "" */
    scroll scrolls[3];
    char rule[sizeof(short_string)], folder[256];
    clause_editor triggers, transitions;
} sandbox;

/* It also opens the view. What the options point to must outlive the sandbox. */
sandbox *sandbox_open(match_view *mv, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error);
void sandbox_close(sandbox *s);
/* Runs the edits and the player's orders, lets time pass, and reloads if a file has changed. */
void sandbox_advance(sandbox *s, match_view *mv, float seconds);
/* Reads the game's files again, and starts from the scenario. After a mistake, nothing changes. */
void sandbox_restart(sandbox *s, match_view *mv);
/* Returns the engine, for an edit that should run at once even if the sandbox is paused. */
tac_sandbox *sandbox_edit(sandbox *s);
/* Call this with the result of a call that reloads the engine, which it returns. It shows the new
 * match, or else the mistake. */
bool sandbox_show_change(sandbox *s, match_view *mv, bool succeeded);
/* Writes the add-on to a folder. Returns its scenario's name, which is lent until the next save, or
 * NULL. */
const char *sandbox_save(sandbox *s, const char *folder, tac_error *error);

#endif
