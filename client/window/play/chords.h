/* A chord is a key or a button, with the modifiers that must be held with it. */
#ifndef TACTUS_WINDOW_PLAY_CHORDS_H
#define TACTUS_WINDOW_PLAY_CHORDS_H

#include "draw/ui.h"

/* For a game's input, a key is known by its position. Anywhere else it is known by what is printed
 * on it, so that Ctrl+Z is the key marked Z on every keyboard. */
typedef struct chord {
    tac_control control;
    bool ctrl, shift;
} chord;

enum { MAX_CHORDS = 8 };

typedef struct chord_list {
    chord items[MAX_CHORDS];
    int32_t count;
} chord_list;

static inline bool is_key_control(tac_control control) { return control < TAC_MOUSE_LEFT; }
static inline bool is_modifier_control(tac_control control)
{
    return control >= TAC_KEY_LEFT_CTRL && is_key_control(control);
}
static inline bool is_wheel_control(tac_control control)
{
    return control == TAC_WHEEL_UP || control == TAC_WHEEL_DOWN;
}
static inline bool is_mouse_control(tac_control control)
{
    return control >= TAC_MOUSE_LEFT && control <= TAC_WHEEL_DOWN;
}

/* Returns the control that has this key code printed on it, or TAC_CONTROL_NONE. */
tac_control control_of_key(int32_t code);
/* Returns the key, button or turn of the wheel that the event presses, or TAC_CONTROL_NONE. */
tac_control control_pressed(const input *in);

bool chords_contain(const chord_list *list, chord c);
bool chords_equal(const chord_list *a, const chord_list *b);
/* Returns false if the list is full. A chord that is there already is not added again. */
bool chords_add(chord_list *list, chord c);
void chords_remove(chord_list *list, chord c);

/* Adds chords that are written as in "ctrl+y ctrl+shift+z", in either case. Returns false if one is
 * not understood, or does not fit. */
bool chords_parse(chord_list *list, const char *text);
/* Writes a chord as chords_parse reads it. */
short_string chord_format(chord c);
/* Writes a chord for people, as in "Ctrl+Z" or "Pad left X". */
short_string chord_name(chord c);

#endif
