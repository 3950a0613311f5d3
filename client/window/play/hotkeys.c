/* The table of the window's actions, and matching events with chords. */
#include "play/hotkeys.h"

#include <string.h>

enum {
    ON_LIVE = ON_MATCH | ON_SPECTATING,
    ON_TIMELINE = ON_SPECTATING | ON_REPLAY,
    ON_PLAYBACK = ON_TIMELINE | ON_SANDBOX,
    USE_CLICK = USE_POINTER | USE_MODIFIERS | USE_PANELS,
    USE_SCROLL = USE_HELD | USE_PANELS,
};

/* Settings files hold the ids, so an id never changes. A row with no heading is under the last. */
static const struct {
    const char *id, *label, *defaults;
    int screens, use;
    const char *heading;
} actions[HOTKEY_GROUP_0] = {
    /* clang-format off */
    [HOTKEY_SELECT] = {"select", "Select, or drag a box", "mouse-left", ON_ALL, USE_CLICK | USE_HELD, "Pointing"},
    [HOTKEY_ORDER] = {"order", "Give the order that fits", "mouse-right", ON_ALL, USE_CLICK},

    [HOTKEY_VIEW_LEFT] = {"view_left", "Scroll left", "left", ON_ALL, USE_SCROLL, "The view"},
    [HOTKEY_VIEW_RIGHT] = {"view_right", "Scroll right", "right", ON_ALL, USE_SCROLL},
    [HOTKEY_VIEW_UP] = {"view_up", "Scroll up", "up", ON_ALL, USE_SCROLL},
    [HOTKEY_VIEW_DOWN] = {"view_down", "Scroll down", "down", ON_ALL, USE_SCROLL},
    [HOTKEY_DRAG_VIEW] = {"drag_view", "Drag the view", "mouse-middle", ON_ALL, USE_CLICK | USE_HELD},
    [HOTKEY_ZOOM_IN] = {"zoom_in", "Zoom in", "wheel-up keypad-plus equals", ON_ALL, USE_REPEATS},
    [HOTKEY_ZOOM_OUT] = {"zoom_out", "Zoom out", "wheel-down minus", ON_ALL, USE_REPEATS},
    [HOTKEY_RESET_VIEW] = {"reset_view", "Back to the first view", "home", ON_ALL, USE_PANELS},
    [HOTKEY_ALERT] = {"alert", "Go to an alert or mark; skip a speech", "space", ON_MATCH, USE_PANELS},
    [HOTKEY_FOLLOW] = {"follow", "Follow what is selected", "f4", ON_MATCH, USE_PANELS},

    [HOTKEY_CHAT] = {"chat", "Chat", "enter", ON_LIVE, 0, "The match"},
    [HOTKEY_TEAM_CHAT] = {"team_chat", "Chat to your team", "shift+enter", ON_MATCH},
    [HOTKEY_PAUSE] = {"pause", "Pause", "f2 pause", ON_MATCH},
    [HOTKEY_SAVE] = {"save", "Save", "ctrl+s", ON_MATCH | ON_SANDBOX},
    [HOTKEY_PLAYERS] = {"players", "List the players", "f5", ON_LIVE},
    [HOTKEY_MARK] = {"mark", "Mark the map for your team", "f6", ON_MATCH},
    [HOTKEY_MATCH_SLOWER] = {"match_slower", "Slow the match down", "f7", ON_LIVE},
    [HOTKEY_MATCH_FASTER] = {"match_faster", "Speed the match up", "f8", ON_LIVE},
    [HOTKEY_STATISTICS] = {"statistics", "Statistics", "tab", ON_ALL},
    [HOTKEY_INSPECT] = {"inspect", "Inspector", "f3", ON_ALL},

    [HOTKEY_PLAY] = {"play", "Play or pause", "space", ON_PLAYBACK, 0, "Watching"},
    [HOTKEY_STEP_BACK] = {"step_back", "Step back", "comma", ON_TIMELINE, USE_REPEATS},
    [HOTKEY_STEP_ON] = {"step_on", "Step on", "period", ON_PLAYBACK, USE_REPEATS},
    [HOTKEY_JUMP_BACK] = {"jump_back", "Ten seconds back", "ctrl+left", ON_TIMELINE, USE_REPEATS},
    [HOTKEY_JUMP_ON] = {"jump_on", "Ten seconds on", "ctrl+right", ON_TIMELINE, USE_REPEATS},
    [HOTKEY_LATEST] = {"latest", "Go to the end", "end", ON_TIMELINE},
    [HOTKEY_SLOWER] = {"slower", "Play slower", "left-bracket page-down", ON_PLAYBACK},
    [HOTKEY_FASTER] = {"faster", "Play faster", "right-bracket page-up", ON_PLAYBACK},
    [HOTKEY_NEXT_VIEWER] = {"next_viewer", "See as the next player", "v", ON_TIMELINE},
    [HOTKEY_FOLLOW_WATCHED] = {"follow_watched", "Follow as you watch", "f f4", ON_TIMELINE},

    [HOTKEY_REMOVE] = {"remove", "Remove what is selected", "delete", ON_SANDBOX, 0, "The sandbox"},
    [HOTKEY_UNDO] = {"undo", "Undo", "ctrl+z", ON_SANDBOX, USE_REPEATS},
    [HOTKEY_REDO] = {"redo", "Redo", "ctrl+y ctrl+shift+z", ON_SANDBOX, USE_REPEATS},

    [HOTKEY_KEYS] = {"keys", "List the keys", "f1", ON_ALL, 0, "The window"},
    [HOTKEY_MENU] = {"menu", "The menu", "f10", ON_ALL},
    [HOTKEY_MUTE] = {"mute", "Sound on or off", "f9", ON_ALL, USE_TYPING},
    [HOTKEY_FULL_SCREEN] = {"full_screen", "Full screen", "f11", ON_ALL, USE_TYPING},
    [HOTKEY_PICTURE] = {"picture", "Take a picture", "f12", ON_ALL, USE_TYPING},
    /* clang-format on */
};

static void add_action(keymap *map, key_row row, const char *defaults)
{
    const bool parsed = chords_parse(&row.defaults, defaults);
    TAC_ASSERT(parsed);
    row.chords = row.defaults;
    TAC_APPEND(map->rows, row);
}

void keymap_open_window(keymap *map)
{
    TAC_ASSERT(!map->rows.count);
    const char *heading = NULL;
    for (int32_t i = 0; i < TAC_COUNT(actions); i++) {
        if (actions[i].heading) heading = actions[i].heading;
        add_action(
            map,
            (key_row){actions[i].id, actions[i].label, heading, actions[i].screens, actions[i].use},
            actions[i].defaults);
    }
    for (int32_t group = 0; map->rows.count < HOTKEY_COUNT; group++)
        add_action(map,
                   (key_row){tac_arena_duplicate(&map->arena, string_of("group_%d", group).text),
                             tac_arena_duplicate(&map->arena, string_of("Group %d", group).text),
                             "Groups: with Ctrl makes one, and with Shift adds to it", ON_ALL,
                             USE_MODIFIERS | USE_PANELS},
                   string_of("%d", group).text);
}

/* --- What is held. */

/* Returns the position of the key or button that an event is about. */
static tac_control position_of(const input *in)
{
    return in->kind == INPUT_PRESS || in->kind == INPUT_RELEASE
               ? (tac_control)(TAC_MOUSE_LEFT + in->code)
               : in->physical;
}

void hotkeys_track(keymap *map, const input *in)
{
    const tac_control position = position_of(in);
    if (in->kind == INPUT_FOCUS_LOST || in->kind == INPUT_PAD_LOST)
        memset(map->held_as, 0, sizeof map->held_as);
    if (in->kind && position && !in->repeats && !is_wheel_control(position))
        map->held_as[position] = control_pressed(in);
}

void hotkeys_forget(ui *u)
{
    if (u->keys) u->keys->held_as[position_of(&u->in)] = TAC_CONTROL_NONE;
}

bool hotkey_held(const ui *u, hotkey key)
{
    if (!u->keys) return false;
    const key_row *row = &u->keys->rows.items[key];
    const bool skips_keys = u->focus || (u->in.control && !(row->use & USE_MODIFIERS));
    for (int32_t at = skips_keys ? TAC_MOUSE_LEFT : 0; at < TAC_CONTROL_COUNT; at++)
        if (u->keys->held_as[at] && chords_contain(&row->chords, (chord){u->keys->held_as[at]}))
            return true;
    return false;
}

/* --- What is pressed. */

static bool is_bound(const keymap *map, int screens, chord c)
{
    for (int32_t i = 0; map && i < map->rows.count; i++)
        if (map->rows.items[i].screens & screens && chords_contain(&map->rows.items[i].chords, c))
            return true;
    return false;
}

static bool is_kept_from(const ui *u, const key_row *row, tac_control control)
{
    const bool is_f_key = control >= TAC_KEY_F1 && control < TAC_KEY_F1 + 12;
    return u->blocked || (u->in.repeats && !(row->use & USE_REPEATS)) ||
           (u->focus && is_key_control(control) && !(is_f_key && row->use & USE_TYPING)) ||
           (u->covered && is_wheel_control(control));
}

/* Shift is ignored unless some row asks for it, since it also queues an order. With the mouse, so
 * is Ctrl. */
static bool matches(const ui *u, const key_row *row)
{
    const chord pressed = {control_pressed(&u->in), u->in.control, u->in.shift};
    if (!row || !pressed.control || is_kept_from(u, row, pressed.control)) return false;
    if (chords_contain(&row->chords, pressed)) return true;
    if (row->use & USE_MODIFIERS) return chords_contain(&row->chords, (chord){pressed.control});
    return chords_contain(&row->chords, (chord){pressed.control,
                                                pressed.ctrl && is_key_control(pressed.control)}) &&
           !is_bound(u->keys, row->screens, pressed) &&
           !is_bound(u->game_keys, row->screens, pressed);
}

static bool take(ui *u, const key_row *row)
{
    if (!matches(u, row)) return false;
    u->drops_text =
        u->in.kind == INPUT_KEY && !u->in.control && u->in.code >= ' ' && u->in.code < KEY_DELETE;
    u->in.kind = INPUT_NONE;
    return true;
}

bool hotkey_pressed(ui *u, hotkey key) { return u->keys && take(u, &u->keys->rows.items[key]); }

bool game_key_matches(const ui *u, int32_t part)
{
    return u->in.kind && matches(u, keymap_find_part(u->game_keys, part));
}

bool game_key_pressed(ui *u, int32_t part)
{
    return u->in.kind && take(u, keymap_find_part(u->game_keys, part));
}

/* --- Names. */

static short_string first_name(const key_row *row)
{
    return row && row->chords.count ? chord_name(row->chords.items[0]) : (short_string){0};
}

short_string hotkey_name(const ui *u, hotkey key)
{
    return first_name(u->keys ? &u->keys->rows.items[key] : NULL);
}

short_string game_key_name(const ui *u, int32_t part)
{
    return first_name(keymap_find_part(u->game_keys, part));
}

short_string hotkey_hint(const ui *u, hotkey key, const char *purpose)
{
    const short_string name = hotkey_name(u, key);
    return *name.text ? string_of(" Press %s to %s.", name.text, purpose) : name;
}

short_string with_key(const char *label, short_string name)
{
    return *name.text ? string_of("%s (%s)", label, name.text) : string_of("%s", label);
}
