/* Controls, in immediate mode: each call draws one and says whether it was used. A pass over the
 * screen sees at most one event, and whatever acts on the event takes it. */
#ifndef TACTUS_WINDOW_DRAW_UI_H
#define TACTUS_WINDOW_DRAW_UI_H

#include "draw/sprites.h"
#include "draw/text.h"

/* A key that prints something is its ASCII code, with letters small. */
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
    INPUT_PRESS,   /* code: a button; clicks */
    INPUT_RELEASE, /* likewise */
    INPUT_WHEEL,   /* amount: positive is away from the user */
    INPUT_KEY,     /* code */
    INPUT_TEXT,    /* text: typed or pasted */
    INPUT_FILE,    /* text: the path of what was dropped on the window */
    INPUT_CLOSE,
} input_kind;

typedef struct input {
    input_kind kind;
    int32_t code, clicks;
    float amount;
    const char *text;

    /* These hold whatever the kind. */
    point pointer; /* in pixels, until ui_begin */
    bool hovering; /* the pointer is in the window, which has the keyboard */
    bool shift, control;
    point arrows; /* that are held, each way from -1 to 1 */
} input;

typedef struct ui_control {
    char label[48];
    box place;
} ui_control;

typedef struct ui {
    canvas *canvas;
    input in;
    double now;    /* in seconds */
    float elapsed; /* since the last pass */
    point moved;
    bool held[BUTTON_COUNT];
    point pressed_at;
    box clicked;  /* the last control to be */
    bool doubled; /* that click was the second of two on it */

    bool blocked;      /* set while drawing what lies under a dialogue */
    bool covered;      /* the pointer is over some panel */
    const char *focus; /* the text that is being typed in */
    bool focus_drawn, all_chosen;
    size_t caret;
    words tip_title, tip;
    box tip_for;
    TAC_ARRAY(ui_control) controls; /* that can be used now */
} ui;

void ui_begin(ui *u, input in, double now);
/* Draws the tip. */
void ui_end(ui *u);

/* Each of these takes the event if it is that one. Keys go to the focus, if there is one. */
bool ui_take(ui *u, input_kind kind, int32_t code);
bool ui_key(ui *u, int32_t key);
bool ui_control_key(ui *u, int32_t key);

bool ui_over(const ui *u, box b);
/* Makes a control of whatever is drawn in the box. */
bool ui_clicked(ui *u, box b, const char *label);
/* From a press in the box until its release, wherever the pointer goes. */
bool ui_dragged(ui *u, box b, const char *label);
void ui_tip(ui *u, box b, const char *title, const char *text);

/* Returns the room inside it. */
box ui_panel(ui *u, box b, float padding);
/* Dims the screen, and lets input through again. Returns the room under the title. */
box ui_dialogue(ui *u, float w, float h, const char *title);

enum { IS_PLAIN = 0, IS_MAIN = 1, IS_ON = 2, IS_OFF = 4 /* and cannot be used */, IS_FLAT = 8 };

/* A button with nothing on it. */
bool ui_plate(ui *u, box b, const char *label, int state);
bool ui_button(ui *u, box b, const char *label, int state);
bool ui_icon_button(ui *u, box b, int32_t which, const char *label, int state);
/* A value between two arrows. Returns -1, 0 or 1. */
int32_t ui_stepper(ui *u, box b, const char *label, const char *value, bool usable);
/* The box for a button of that label, from one end of a row. */
box ui_cut_button(ui *u, box *row, const char *label, alignment end);

enum { FIELD_SECRET = 1, FIELD_CODE = 2, FIELD_LABELLED = 4 /* beside it already */ };
/* A line to type in (typing.c). True on Enter. The label shows while it is empty. */
bool ui_field(ui *u, box b, const char *label, char *text, size_t size, int flags);
void ui_focus(ui *u, const char *text);

typedef struct scroll {
    float offset, height;
} scroll;

/* Rows are cut from the top of what this returns, and the rest goes to ui_scroll_end. */
box ui_scroll_begin(ui *u, box b, scroll *s);
void ui_scroll_end(ui *u, box b, scroll *s, box rest);

#endif
