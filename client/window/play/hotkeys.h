/* The window's own actions, which the user can bind to any keys and buttons, and asking whether an
 * event is one of those or one of a game's. hotkeys.c has the table. */
#ifndef TACTUS_WINDOW_PLAY_HOTKEYS_H
#define TACTUS_WINDOW_PLAY_HOTKEYS_H

#include "play/keymap.h"

/* Each is the index of its row in the window's keymap. Screens list them in this order. */
typedef enum hotkey {
    HOTKEY_SELECT,
    HOTKEY_ORDER,
    HOTKEY_VIEW_LEFT,
    HOTKEY_VIEW_RIGHT,
    HOTKEY_VIEW_UP,
    HOTKEY_VIEW_DOWN,
    HOTKEY_DRAG_VIEW,
    HOTKEY_ZOOM_IN,
    HOTKEY_ZOOM_OUT,
    HOTKEY_RESET_VIEW,
    HOTKEY_ALERT,
    HOTKEY_FOLLOW,
    HOTKEY_CHAT,
    HOTKEY_TEAM_CHAT,
    HOTKEY_PAUSE,
    HOTKEY_SAVE,
    HOTKEY_PLAYERS,
    HOTKEY_MARK,
    HOTKEY_MATCH_SLOWER,
    HOTKEY_MATCH_FASTER,
    HOTKEY_STATISTICS,
    HOTKEY_INSPECT,
    HOTKEY_PLAY,
    HOTKEY_STEP_BACK,
    HOTKEY_STEP_ON,
    HOTKEY_JUMP_BACK,
    HOTKEY_JUMP_ON,
    HOTKEY_LATEST,
    HOTKEY_SLOWER,
    HOTKEY_FASTER,
    HOTKEY_NEXT_VIEWER,
    HOTKEY_FOLLOW_WATCHED,
    HOTKEY_REMOVE,
    HOTKEY_UNDO,
    HOTKEY_REDO,
    HOTKEY_KEYS,
    HOTKEY_MENU,
    HOTKEY_MUTE,
    HOTKEY_FULL_SCREEN,
    HOTKEY_PICTURE,
    HOTKEY_GROUP_0, /* groups 1 to 9 follow */
    HOTKEY_COUNT = HOTKEY_GROUP_0 + 10,
} hotkey;

/* Fills an empty keymap with the window's actions and their default chords. */
void keymap_open_window(keymap *map);
/* Notes which keys are down. Call it for every event, even one that gets no pass. */
void hotkeys_track(keymap *map, const input *in);
/* Stops counting the event's key or button as down, because the game has taken it. */
void hotkeys_forget(ui *u);

/* These two consume the event if it is one of the chords of a window's action, or of the look's
 * button or shortcut that is `part`. */
bool hotkey_pressed(ui *u, hotkey key);
bool game_key_pressed(ui *u, int32_t part);
/* Does the same test as game_key_pressed, and leaves the event. */
bool game_key_matches(const ui *u, int32_t part);
bool hotkey_held(const ui *u, hotkey key);

/* These two name the first chord, or return "" if there is none. */
short_string hotkey_name(const ui *u, hotkey key);
short_string game_key_name(const ui *u, int32_t part);
/* Returns a sentence to append to another, as in " Press F2 to continue.", or "" if there is no
 * key. */
short_string hotkey_hint(const ui *u, hotkey key, const char *purpose);
/* Returns a label with a key's name after it, as in "Follow (F)". The name may be "". */
short_string with_key(const char *label, short_string name);

#endif
