/* The dialog that lists the keys of the current screen, and the game's controls. */
#include "screens/match_view.h"

enum { ROW = 23, MAX_ROWS = 20 };

typedef struct key_line {
    short_string keys, meaning;
} key_line;

typedef TAC_ARRAY(key_line) key_lines;

static void add_line(key_lines *lines, const char *keys, const char *meaning)
{
    if (*keys) TAC_APPEND(*lines, (key_line){string_of("%s", keys), string_of("%s", meaning)});
}

/* A chord that the game has taken for an input is left out. */
static short_string usable_names(const match_view *mv, const ui *u, key_row row)
{
    for (int32_t i = row.chords.count - 1; i >= 0; i--)
        for (int32_t b = 0; mv->controls.inputs && b < mv->controls.binding_count; b++)
            if (i < row.chords.count && !row.chords.items[i].ctrl &&
                mv->controls.bindings[b].control == row.chords.items[i].control)
                chords_remove(&row.chords, row.chords.items[i]);
    return key_row_names(u, &row);
}

/* The groups take one line, unless they have other keys than the digits. */
static void add_groups(key_lines *lines, const match_view *mv, const ui *u)
{
    const key_row *groups = &u->keys->rows.items[HOTKEY_GROUP_0];
    bool are_digits = true;
    for (int32_t g = 0; g < GROUP_COUNT; g++)
        are_digits &= chords_equal(&groups[g].chords, &groups[g].defaults);
    if (are_digits) add_line(lines, "0 to 9", "Select a group; again, go there");
    for (int32_t g = 0; !are_digits && g < GROUP_COUNT; g++)
        add_line(lines, usable_names(mv, u, groups[g]).text, groups[g].label);
    add_line(lines, "Ctrl and its key", "Make the group; Shift adds to it");
}

static key_lines list_lines(const match_view *mv, const ui *u, int screen)
{
    key_lines lines = {0};
    EACH_KEY_ROW(row, &mv->keys)
    {
        if (row->input_kind && mv->controls.inputs)
            add_line(&lines, key_row_names(u, row).text, row->label);
    }
    for (int32_t i = 0; i < HOTKEY_GROUP_0; i++) {
        const key_row *row = &u->keys->rows.items[i];
        const bool is_of_map = i >= HOTKEY_VIEW_LEFT && i <= HOTKEY_RESET_VIEW;
        if (!(row->screens & screen) || (mv->is_clean && row->use & USE_PANELS) ||
            (is_of_map && !mv->scene->has_map))
            continue;
        add_line(&lines, usable_names(mv, u, *row).text, row->label);
        if (i != HOTKEY_ORDER) continue;
        add_line(&lines, "Shift", "Add to the selection; queue the order");
        add_line(&lines, "Double-click", "Select all of that kind");
        add_groups(&lines, mv, u);
    }
    if (screen == ON_SANDBOX) {
        add_line(&lines, "Drag a thing", "Move it");
        add_line(&lines, "Click a value", "Change it, in the inspector");
    }
    add_line(&lines, "Esc", "Cancel, or the menu");
    return lines;
}

void keys_dialog(match_view *mv, ui *u, int screen)
{
    if (mv->dialog != DIALOG_KEYS) return;
    const key_lines lines = list_lines(mv, u, screen);
    const int32_t rows = (lines.count + 1) / 2;
    box room = ui_dialog(u, 980, (float)(136 + ROW * tac_min(rows, MAX_ROWS)), "Keys");
    box buttons = cut_bottom(&room, 32, 14);
    box list = ui_scroll_begin(u, room, &mv->keys_scroll);
    for (int32_t i = 0; i < lines.count; i++) {
        box row = {list.x + (i < rows ? 0 : list.w / 2), list.y + (float)(ROW * (i % rows)),
                   list.w / 2 - GAP, ROW};
        const char *keys = lines.items[i].keys.text;
        const float width = clamp(text_width(u->canvas, BODY, keys) + 2, 170, 330);
        text_put(u->canvas, cut_left(&row, width, GAP), pen_in(BODY, ACCENT), keys);
        text_put(u->canvas, row, BODY, lines.items[i].meaning.text);
    }
    list.y += (float)(ROW * rows);
    ui_scroll_end(u, room, &mv->keys_scroll, list);
    free(lines.items);
    if (ui_button(u, cut_left(&buttons, 150, 0), "Change the keys", IS_PLAIN))
        mv->dialog = mv->is_clean ? DIALOG_GAME_KEYS : DIALOG_WINDOW_KEYS;
    if (ui_button(u, cut_right(&buttons, 110, 0), "Close", IS_MAIN)) mv->dialog = DIALOG_NONE;
}
