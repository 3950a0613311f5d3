/* A keymap lists what the user can do with a key or a button, and the chords that do each thing.
 * The window has one (hotkeys.h), and so has each game. */
#ifndef TACTUS_WINDOW_PLAY_KEYMAP_H
#define TACTUS_WINDOW_PLAY_KEYMAP_H

#include "play/chords.h"
#include "scene/look.h"

/* The screens that a row applies to. Two rows can share a chord if they share no screen. */
enum {
    ON_MATCH = 1, /* as a player */
    ON_SPECTATING = 2,
    ON_REPLAY = 4,
    ON_SANDBOX = 8,
    ON_ALL = 15,
};

enum {
    USE_REPEATS = 1,   /* holding the key does it again and again */
    USE_HELD = 2,      /* it lasts while the chord is down, so the wheel cannot do it */
    USE_POINTER = 4,   /* it acts at the pointer, so the left mouse button may do it */
    USE_MODIFIERS = 8, /* Shift and Ctrl change what it does, so they are not part of its chords */
    USE_PANELS = 16,   /* a look that has no strategy panels has no use for it */
    USE_TYPING = 32,   /* an F key does it even while a text field has the caret */
};

typedef struct key_row {
    const char *id; /* in the settings file */
    const char *label, *heading;
    int screens, use;
    chord_list defaults, chords;

    /* The rest are for a game's rows. */
    int32_t part;      /* of its button or shortcut in the look, or 0 */
    const bool *types; /* those that its button is shown for, or NULL for any */
    tac_input_kind input_kind;
    int32_t input; /* the kind of command */
    float sign, reach;
} key_row;

/* A zeroed struct is empty. */
typedef struct keymap {
    const char *game; /* its name, or NULL for the window's keymap */
    const char *title;
    bool has_panels;
    int32_t type_count;
    TAC_ARRAY(key_row) rows;
    int32_t revision;                 /* of the preferences that the chords were read from, or 0 */
    TAC_ARRAY(look_binding) bindings; /* keymap_bind makes these from the rows of inputs */
    /* For each key that is down, by its position: the control that it counts as. */
    tac_control held_as[TAC_CONTROL_COUNT];
    tac_arena arena;
} keymap;

#define EACH_KEY_ROW(row, map)                                                                     \
    for (key_row * (row) = (map)->rows.items;                                                      \
         (row) && (row) < (map)->rows.items + (map)->rows.count; (row)++)

/* Fills an empty keymap with a game's buttons, shortcuts and inputs. It copies what it needs. */
void keymap_open_game(keymap *map, const game_look *look, const tac_world *world);
void keymap_close(keymap *map);
/* Remakes `bindings`. An input whose chords are its defaults keeps the look's own bindings. */
void keymap_bind(keymap *map, const game_look *look);

/* Returns the row of a look's button or shortcut, or NULL. `map` may be NULL. */
const key_row *keymap_find_part(const keymap *map, int32_t part);
/* Returns why a row cannot have a chord, or NULL if it can. */
const char *key_row_objection(const key_row *row, chord c);
/* Returns the chord of `other` that would also be pressed by `c` of `row`, or NULL. `game` is the
 * keymap of whichever of the two is a game's. Defaults never clash with one another. */
const chord *key_rows_clash(const keymap *game, const key_row *row, chord c, const key_row *other);

/* These name one of a row's chords, and all of them, as they are on the user's keyboard. */
short_string key_row_chord_name(const ui *u, const key_row *row, chord c);
short_string key_row_names(const ui *u, const key_row *row);

#endif
