/* The Settings dialog. Each of its tabs is a `dialog` of the match view, even in the main menu. */
#ifndef TACTUS_WINDOW_SCREENS_SETTINGS_H
#define TACTUS_WINDOW_SCREENS_SETTINGS_H

#include "play/keymap.h"

/* A chord that the user is choosing. A zeroed struct is none. */
typedef struct rebinding {
    keymap *map;
    key_row *row;
    chord replaced;        /* or a zeroed one, if the chord is to be added */
    chord wanted;          /* once it is known and clashes with another row's; otherwise zeroed */
    const char *objection; /* to the last chord that was pressed, or NULL */
} rebinding;

/* A zeroed struct is closed. */
typedef struct settings_dialog {
    keymap game_keys; /* of the match's game, or else of the one that is chosen in the menu */
    rebinding rebinding;
    bool confirms_defaults;
    scroll scroll;
} settings_dialog;

struct app;

/* Draws the dialog, if it is open. */
void settings_pass(struct app *a);
void settings_close(settings_dialog *d);

/* Draws a keymap's rows (key_settings.c), and over everything, the question about one of them. */
void key_settings_list(struct app *a, keymap *map, box room);
void key_settings_ask(struct app *a);

#endif
