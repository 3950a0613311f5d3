/* The Settings dialog: its tabs, and the settings that are not keys. Each change applies at once.
 */
#include "screens/app.h"

enum { ROW = 32, ROW_GAP = 10, LABEL_WIDTH = 200, CONTROL_WIDTH = 300, SLIDER_STEP = 5 };

void settings_close(settings_dialog *d)
{
    keymap_close(&d->game_keys);
    d->rebinding = (rebinding){0};
    d->confirms_defaults = false;
    d->scroll = (scroll){0};
}

static int32_t slider(ui *u, box b, box rest, const preference_info *info, int32_t value)
{
    const box track = {b.x + 8, b.y + b.h / 2 - 3, b.w - 16, 6};
    const float range = (float)(info->high - info->low);
    if (ui_dragged(u, b, info->label)) {
        const float part = clamp((u->in.pointer.x - track.x) / track.w, 0, 1);
        value = info->low + SLIDER_STEP * (int32_t)lroundf(part * range / SLIDER_STEP);
    }
    const float width = track.w * (float)(value - info->low) / range;
    canvas_rounded(u->canvas, track, 3, WELL);
    canvas_rounded(u->canvas, (box){track.x, track.y, width, track.h}, 3, ACCENT);
    canvas_disc(u->canvas, (point){track.x + width, track.y + 3}, 8, INK);
    text_print(u->canvas, rest, BODY, "%d%%", value);
    return value;
}

/* The steps end at the first that the window has no room for. */
static int32_t scale_stepper(ui *u, box b, box rest, const preference_info *info, int32_t value)
{
    static const int32_t steps[] = {0,   50,  60,  75,  90,  100, 110, 125,
                                    150, 175, 200, 225, 250, 300, 350, 400};
    const int32_t actual = (int32_t)lroundf(100 * u->canvas->scale);
    const bool is_lowered = actual < value;
    const int32_t turn =
        ui_stepper(u, b, info->label, value ? string_of("%d%%", value).text : "Automatic", true);
    if (!value || is_lowered)
        text_print(u->canvas, rest, QUIET, value ? "This window has room for %d%%." : "Now %d%%",
                   actual);
    for (int32_t i = 0; turn > 0 && !is_lowered && i < TAC_COUNT(steps); i++)
        if (steps[i] > (value ? value : actual)) return steps[i];
    for (int32_t i = TAC_COUNT(steps) - 1; turn < 0 && i >= 0; i--)
        if (steps[i] < (value && !is_lowered ? value : actual)) return steps[i];
    return value;
}

static void draw_preference(app *a, box row, preference which)
{
    ui *u = &a->ui;
    const preference_info *info = preference_info_of(which);
    const int32_t was = a->preferences.values[which];
    int32_t value = was;
    text_put(u->canvas, cut_left(&row, LABEL_WIDTH, 0), BODY, info->label);
    if (info->high == 1) {
        const box b = cut_left(&row, 80, 0);
        value ^= ui_blank_button(u, b, info->label, was ? IS_ON : IS_PLAIN);
        text_put(u->canvas, b, pen_at(pen_in(BODY, was ? ACCENT : INK), ALIGN_MIDDLE),
                 was ? "On" : "Off");
    } else if (which == PREFERENCE_SCALE) {
        const box b = cut_left(&row, 160, 8);
        if (ui_button(u, cut_left(&row, CONTROL_WIDTH - 168, 14), "Fit the window",
                      was ? IS_PLAIN : IS_OFF))
            value = 0;
        value = scale_stepper(u, b, row, info, value);
    } else {
        const box b = cut_left(&row, CONTROL_WIDTH, 14);
        value = slider(u, b, row, info, was);
    }
    if (which == PREFERENCE_VOLUME && a->sound.volumes.muted)
        text_put(u->canvas, row, pen_at(QUIET, ALIGN_RIGHT),
                 with_key("Turned off", hotkey_name(u, HOTKEY_MUTE)).text);
    if (value == was) return;
    preferences_set(&a->preferences, which, value);
    a->sound.volumes.muted &= which > PREFERENCE_MUSIC_VOLUME;
}

static void draw_general(app *a, box room)
{
    canvas *c = a->ui.canvas;
    box row = cut_top(&room, ROW, 2 * ROW_GAP);
    text_put(c, cut_left(&row, LABEL_WIDTH, 0), BODY, "Your name");
    name_field(a, cut_left(&row, CONTROL_WIDTH, 14));
    if (a->session) text_put(c, row, QUIET, "From the next match");
    for (int32_t i = 0; i < PREFERENCE_COUNT; i++) {
        const bool ends_group = i == PREFERENCE_MUSIC_VOLUME || i == PREFERENCE_FULL_SCREEN;
        draw_preference(a, cut_top(&room, ROW, ends_group ? 2 * ROW_GAP : ROW_GAP), (preference)i);
    }
    text_print(c, cut_bottom(&room, 18, 0), SMALL, "Kept in %s", a->preferences.file.path);
    text_put(c, cut_bottom(&room, 18, 0), pen_in(SMALL, ACCENT), a->preferences.remark.text);
}

static void open_game_keys(app *a)
{
    keymap *map = &a->settings_dialog.game_keys;
    const scene *s = a->view.scene;
    if (!map->game && s) keymap_open_game(map, s->look, scene_world(s));
    if (!map->game && !s) menu_open_keys(a, map);
    if (map->game) preferences_read_keys(&a->preferences, map);
}

static void choose_game(app *a, box b)
{
    menu *m = &a->menu;
    const int32_t turn = ui_stepper(&a->ui, b, "Game", m->games.items[m->game].title.text, true);
    if (!turn) return;
    m->game = (m->game + turn + m->games.count) % m->games.count;
    settings_close(&a->settings_dialog);
}

static void draw_tabs(app *a, box row)
{
    static const struct {
        dialog dialog;
        const char *label;
    } tabs[] = {{DIALOG_SETTINGS, "General"},
                {DIALOG_WINDOW_KEYS, "Keys and mouse"},
                {DIALOG_GAME_KEYS, "The game's keys"}};
    for (int32_t i = 0; i < TAC_COUNT(tabs); i++) {
        if (!ui_button(&a->ui, cut_left(&row, 140, 6), tabs[i].label,
                       a->view.dialog == tabs[i].dialog ? IS_ON : IS_FLAT))
            continue;
        a->view.dialog = tabs[i].dialog;
        settings_close(&a->settings_dialog);
    }
    if (a->view.dialog == DIALOG_GAME_KEYS && !a->view.scene && a->menu.games.count)
        choose_game(a, cut_right(&row, 220, 0));
}

/* The name is not a matter of taste, so it stays. */
static void restore_defaults(app *a, keymap *map)
{
    for (int32_t i = 0; !map && i < PREFERENCE_COUNT; i++)
        preferences_set(&a->preferences, (preference)i, preference_info_of((preference)i)->usual);
    for (int32_t i = 0; map && i < map->rows.count; i++)
        preferences_set_keys(&a->preferences, map, &map->rows.items[i],
                             map->rows.items[i].defaults);
}

static void draw_buttons(app *a, box row, keymap *map)
{
    ui *u = &a->ui;
    settings_dialog *d = &a->settings_dialog;
    if (!d->confirms_defaults) {
        d->confirms_defaults = ui_button(u, cut_left(&row, 150, 0), "Restore defaults", IS_PLAIN);
    } else {
        text_put(u->canvas, cut_left(&row, 250, 0), BODY, "Restore the defaults on this tab?");
        const bool restores = ui_button(u, cut_left(&row, 90, 8), "Restore", IS_ON);
        if (restores) restore_defaults(a, map);
        d->confirms_defaults =
            !ui_button(u, cut_left(&row, 90, 0), "Cancel", IS_PLAIN) && !restores;
    }
    if (ui_button(u, cut_right(&row, 110, 0), "Close", IS_MAIN) || ui_key(u, KEY_ESCAPE))
        a->view.dialog = a->view.scene ? DIALOG_MENU : DIALOG_NONE;
}

void settings_pass(app *a)
{
    ui *u = &a->ui;
    settings_dialog *d = &a->settings_dialog;
    if (a->view.dialog < DIALOG_SETTINGS || a->view.dialog > DIALOG_GAME_KEYS) {
        if (d->game_keys.game || d->rebinding.row) settings_close(d);
        return;
    }
    box room = ui_dialog(u, 800, 600, "Settings");
    u->blocked = d->rebinding.row;
    draw_tabs(a, cut_top(&room, 30, 20));
    open_game_keys(a);
    const box buttons = cut_bottom(&room, 32, 14);
    keymap *map = a->view.dialog == DIALOG_SETTINGS      ? NULL
                  : a->view.dialog == DIALOG_WINDOW_KEYS ? &a->keys
                                                         : &d->game_keys;
    if (map)
        key_settings_list(a, map, room);
    else
        draw_general(a, room);
    draw_buttons(a, buttons, map);
    if (d->rebinding.row) key_settings_ask(a);
}
