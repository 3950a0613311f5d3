/* Immediate-mode controls: each call draws one and returns whether it was used. A pass over the
 * screen sees at most one event, and the control that acts on the event consumes it. */
#ifndef TACTUS_WINDOW_DRAW_UI_H
#define TACTUS_WINDOW_DRAW_UI_H

#include "draw/shapes.h"
#include "draw/text.h"

/* The code of a printing key is its ASCII code, in lower case. */
enum {
    KEY_BACKSPACE = 8,
    KEY_TAB = 9,
    KEY_ENTER = 13,
    KEY_ESCAPE = 27,
    KEY_DELETE = 127,
    KEY_LEFT,
    KEY_RIGHT,
    KEY_UP,
    KEY_DOWN,
    KEY_HOME,
    KEY_END,
    KEY_PAUSE,
    KEY_F1,
    KEY_F2,
    KEY_F3,
    KEY_F4,
    KEY_F5,
    KEY_F6,
    KEY_F7,
    KEY_F8,
    KEY_F9,
    KEY_F10,
    KEY_F11,
    KEY_F12,
};

enum { BUTTON_LEFT, BUTTON_MIDDLE, BUTTON_RIGHT, BUTTON_COUNT };

typedef enum input_kind {
    INPUT_NONE,
    INPUT_PRESS,    /* `code` is the button, and `clicks` counts a double click */
    INPUT_RELEASE,  /* `code` is the button */
    INPUT_WHEEL,    /* `amount` is positive away from the user */
    INPUT_KEY,      /* `code` is the key */
    INPUT_TEXT,     /* `text` was typed or pasted */
    INPUT_FILE,     /* `text` is the path of a file that was dropped on the window */
    INPUT_CLOSE,    /* the user has asked to close the window */
    INPUT_QUIT,     /* a signal or the system has, so nothing may be asked first */
    INPUT_PHYSICAL, /* only `physical` or `pointer` has changed, as when a key goes up */
    INPUT_FOCUS_LOST,
    INPUT_PAD_LOST, /* a gamepad was unplugged */
} input_kind;

typedef struct input {
    input_kind kind;
    int32_t code, clicks;
    float amount;
    const char *text;
    /* The control that caused the event, if any, and its new value. A key or a button is 1 while it
     * is down. A key that repeats has a kind and a code, and also sets `repeats`. */
    tac_control physical;
    float value;
    bool repeats;

    /* The rest are valid for every kind. */
    point pointer; /* in pixels, until ui_begin */
    bool hovering; /* the pointer is in the window, and the window has focus */
    bool shift, control;
} input;

typedef struct ui_control {
    char label[48];
    box place;
} ui_control;

typedef struct ui {
    canvas *canvas;
    /* Returns what is printed on a key of the user's keyboard, or "". The pointer may be NULL. */
    const char *(*key_name)(tac_control key);
    /* The window's keys and the game's, for play/hotkeys.h. Either may be NULL. */
    struct keymap *keys, *game_keys;
    input in;
    double now;    /* in seconds */
    float elapsed; /* since the last pass */
    point moved;
    bool held[BUTTON_COUNT];
    point pressed_at;
    box clicked;  /* the control that was clicked last */
    bool doubled; /* that click was the second of a double click */

    bool drops_text;   /* the last key did something, so the text that it types is dropped */
    bool blocked;      /* set while drawing what lies under a dialog */
    bool covered;      /* the pointer is over some panel */
    const char *focus; /* the buffer of the text field that has the caret */
    bool focus_drawn, all_selected;
    size_t caret;
    short_string tip_title, tip;
    box tip_for;
    TAC_ARRAY(ui_control) controls; /* those that can be used on this pass */
} ui;

void ui_begin(ui *u, input in, double now);
/* Ends the pass, and draws the tooltip. */
void ui_end(ui *u);

/* Consumes the event if it matches. */
bool ui_take(ui *u, input_kind kind, int32_t code);
/* The same for a key that answers a dialog, such as Enter; play/hotkeys.h has all other keys. It
 * ignores a key that repeats, and any key while a text field has focus. */
bool ui_key(ui *u, int32_t key);

bool ui_over(const ui *u, box b);
/* Makes the box a control, without drawing anything. Returns whether it was clicked. */
bool ui_clicked(ui *u, box b, const char *label);
/* Returns true from a press in the box until its release, wherever the pointer goes. */
bool ui_dragged(ui *u, box b, const char *label);
void ui_tip(ui *u, box b, const char *title, const char *text);

/* Draws a panel, and returns the area inside its padding. */
box ui_panel(ui *u, box b, float padding);
/* Dims the screen, draws a dialog and unblocks input. Returns the area under the title. */
box ui_dialog(ui *u, float w, float h, const char *title);

enum { IS_PLAIN = 0, IS_MAIN = 1, IS_ON = 2, IS_OFF = 4 /* disabled */, IS_FLAT = 8 };

/* Draws a button without its label, for the caller to draw on. */
bool ui_blank_button(ui *u, box b, const char *label, int state);
bool ui_button(ui *u, box b, const char *label, int state);
bool ui_icon_button(ui *u, box b, int32_t which, const char *label, int state);
/* Draws a value between two arrows. Returns -1 or 1 if an arrow was clicked, and otherwise 0. */
int32_t ui_stepper(ui *u, box b, const char *label, const char *value, bool usable);
/* Cuts a box that fits a button with this label from one end of a row. */
box ui_cut_button(ui *u, box *row, const char *label, alignment end);

enum { FIELD_SECRET = 1, FIELD_CODE = 2, FIELD_LABELLED = 4 /* the caller draws the label */ };
/* Draws a one-line text field (text_field.c), which shows the label while it is empty. Returns true
 * when Enter is pressed. */
bool ui_field(ui *u, box b, const char *label, char *text, size_t size, int flags);
void ui_focus(ui *u, const char *text);
/* Gives the caret back to the field that it has just left, after a mistake in what was entered. */
void ui_refocus(ui *u, const char *text);

typedef struct scroll {
    float offset, height;
} scroll;

/* Draws a field of several lines of code, which wrap. Returns true when Ctrl-Enter is pressed. */
bool ui_text_area(ui *u, box b, const char *label, char *text, size_t size, scroll *s);

/* Cut rows from the top of the box that this returns, and pass what is left to ui_scroll_end. */
box ui_scroll_begin(ui *u, box b, scroll *s);
void ui_scroll_end(ui *u, box b, scroll *s, box rest);

#endif
