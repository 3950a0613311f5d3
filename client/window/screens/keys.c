/* The dialog that lists the window's keys and the game's bindings. */
#include "screens/match_view.h"

enum { ROW = 24 };

static void list_keys(canvas *c, box room, const char *const *rows)
{
    for (; *rows; rows += 2) {
        box row = cut_top(&room, ROW, 0);
        text_put(c, cut_left(&row, 150, 8), pen_in(BODY, ACCENT), rows[0]);
        text_put(c, row, BODY, rows[1]);
    }
}

/* A key goes by what is printed on the user's keyboard. Otherwise "pad-a" becomes "Pad a". */
static short_string control_name(const ui *u, const look_binding *b)
{
    const char *local = u->key_name && b->control < TAC_MOUSE_LEFT ? u->key_name(b->control) : "";
    short_string name = string_of("%s", *local ? local : b->name);
    for (char *at = name.text; !*local && *at; at++) {
        bool stands_alone = (at == name.text || at[-1] == ' ') && !at[1];
        if (*at == '-') *at = ' ';
        if ((at == name.text || stands_alone) && *at >= 'a' && *at <= 'z') *at += 'A' - 'a';
    }
    return name;
}

short_string binding_names(const ui *u, const game_look *look, int32_t kind, float sign)
{
    short_string names = {0};
    for (int32_t i = 0; i < look->binding_count; i++) {
        const look_binding *b = &look->bindings[i];
        if (b->input == kind && b->sign == sign)
            names =
                string_of("%s%s%s", names.text, *names.text ? ", " : "", control_name(u, b).text);
    }
    return names;
}

/* There is a row for each input, and for an axis one for each direction. */
static void list_bindings(match_view *mv, ui *u, box b)
{
    const game_look *look = mv->scene->look;
    box room = ui_scroll_begin(u, b, &mv->keys_scroll);
    for (int32_t i = 0; i < look->binding_count; i++) {
        const look_binding *first = &look->bindings[i];
        bool is_listed = false;
        for (const look_binding *other = look->bindings; other < first; other++)
            is_listed |= other->input == first->input && other->sign == first->sign;
        if (is_listed) continue;
        bool is_axis = tac_command_input(scene_world(mv->scene), first->input) == TAC_INPUT_AXIS;
        box row = cut_top(&room, ROW, 0);
        text_put(u->canvas, cut_left(&row, 270, 8), pen_in(BODY, ACCENT),
                 binding_names(u, look, first->input, first->sign).text);
        text_print(u->canvas, row, BODY, "%s%s", first->label,
                   !is_axis          ? ""
                   : first->sign < 0 ? " -"
                                     : " +");
    }
    ui_scroll_end(u, b, &mv->keys_scroll, room);
}

void keys_dialog(match_view *mv, ui *u, const char *const *rows)
{
    static const char *const common[] = {"Arrows, middle drag",
                                         "Move the view",
                                         "Wheel, + and -",
                                         "Zoom",
                                         "Home",
                                         "Back to the first view",
                                         "Click, or drag a box",
                                         "Select; Shift adds",
                                         "Double-click",
                                         "Select all of that kind",
                                         "Ctrl and 0 to 9",
                                         "Make a group; Shift adds",
                                         "0 to 9",
                                         "Select it; again, go there",
                                         "Tab",
                                         "Statistics",
                                         "F3",
                                         "Inspector",
                                         "F9",
                                         "Sound on or off",
                                         "F11, F12",
                                         "Full screen; take a picture",
                                         "Esc",
                                         "Cancel, or the menu",
                                         NULL};
    /* A game with no map skips the first row. */
    static const char *const clean[] = {"Wheel, + and -",
                                        "Zoom",
                                        "Tab",
                                        "Statistics",
                                        "Enter",
                                        "Chat",
                                        "Shift and Enter",
                                        "Chat to your team",
                                        "F2",
                                        "Pause",
                                        "F5",
                                        "Players",
                                        "F7, F8",
                                        "Slower, faster",
                                        "F3",
                                        "Inspector",
                                        "F9",
                                        "Sound on or off",
                                        "F11, F12",
                                        "Full screen; take a picture",
                                        "Esc",
                                        "The menu",
                                        NULL};
    if (mv->dialog != DIALOG_KEYS) return;
    bool has_bindings = mv->controls.inputs;
    bool has_two_rows = has_bindings && !mv->is_clean;
    box room = ui_dialog(u, 860, has_two_rows ? 624 : 424, "Keys");
    box buttons = cut_bottom(&room, 32, 0);
    if (has_two_rows) list_bindings(mv, u, cut_top(&room, 8 * ROW, 8));
    if (has_bindings && mv->is_clean) list_bindings(mv, u, cut_left(&room, 440, 10));
    if (!mv->is_clean) list_keys(u->canvas, cut_left(&room, 380, 10), common);
    list_keys(u->canvas, room, mv->is_clean ? clean + (mv->scene->has_map ? 0 : 2) : rows);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Close", IS_MAIN)) mv->dialog = DIALOG_NONE;
}
