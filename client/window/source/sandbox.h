/* A sandbox: a match of one's own, whose entities and types can be edited while it runs. */
#ifndef TACTUS_WINDOW_SOURCE_SANDBOX_H
#define TACTUS_WINDOW_SOURCE_SANDBOX_H

#include "cli/match.h"
#include "logic/edit.h"
#include "screens/stage.h"
#include "source/local.h"
#include "source/pace.h"

/* A change to one component of one type. */
typedef struct patch {
    const char *type, *component;
    bool removes;
    const char *rule; /* NULL leaves it as it is */
} patch;

typedef TAC_ARRAY(patch) patches;

/* A field that the scenario or the user has set, and so that an add-on should keep. */
typedef struct setting {
    tac_entity entity;
    const char *field; /* "Component.field" */
} setting;

typedef struct watched_file {
    const char *path;
    int64_t time_ns;
} watched_file;

typedef struct sandbox {
    const char *game;
    tac_match_options options; /* borrowed, but for the parameters */
    int32_t seats;
    tac_content *base;    /* as its files have it */
    tac_content *content; /* with the patches over that */
    patches patches;
    TAC_ARRAY(setting) settings;
    local local;
    struct tac_delta_writer *view; /* while the bytes of deltas are being measured */
    pace pace;
    bool computers_play;
    tac_buffer mistake; /* the last, with its line; empty if all is well */
    TAC_ARRAY(watched_file) watched;
    float since_watched; /* in seconds */
    const char *saved;   /* the folder that it last wrote */
    tac_arena arena;

    /* Of its screen. */
    int32_t placing, owner; /* a type, or 0; a seat, or 0 */
    bool dragging;
    point grip; /* in the world */
    int32_t shown_type, shown_component;
    scroll scrolls[3];
    char rule[256], folder[256];
} sandbox;

/* It opens the stage too. The options must outlive it. */
sandbox *sandbox_open(stage *st, const char *game, tac_match_options options, int32_t seats,
                      tac_error *error);
void sandbox_close(sandbox *s);
/* Runs the edits and the stage's orders, lets time pass, and looks for files that have changed. */
void sandbox_advance(sandbox *s, stage *st, float seconds);
/* Reads the game's files again, and starts afresh. After a mistake, it goes on as it was. */
void sandbox_restart(sandbox *s, stage *st);

/* These are commands. Each runs on the next tick, which a sandbox that is paused takes at once. */
void sandbox_edit(sandbox *s, tac_edit edit, const int32_t arguments[4], bool joined);
void sandbox_set(sandbox *s, tac_entity entity, int32_t field, const tac_ints *values, bool joined);

/* Changes a type, and carries the world over. After a mistake, it goes on as it was. */
bool sandbox_patch(sandbox *s, stage *st, patch change);
void sandbox_drop_patches(sandbox *s, stage *st);

/* --- Add-ons (add_on.c). */

/* Appends a <types> section. */
void add_on_print_patches(const patches *all, tac_buffer *xml);
/* The game with one more add-on, whose mod.xml this is; `map` is its ground.tmx, and may be NULL.
 * A NULL scenario is the base's own. The first mistake is appended to `mistake`. */
tac_content *add_on_load(const sandbox *s, const tac_content *base, tac_buffer *xml,
                         tac_buffer *map, const char *scenario, tac_buffer *mistake);
/* For tac_content_desc.report. The context is a buffer, which gets the first. */
void note_mistake(void *buffer, const tac_diagnostic *diagnostic);
/* Writes the patches, and the world as a scenario, whose name is put in `scenario`. */
bool add_on_save(sandbox *s, const char *folder, words *scenario, tac_error *error);

#endif
