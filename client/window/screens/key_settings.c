/* The Settings dialog's lists of keys: choosing a chord, and showing and resolving clashes. */
#include <string.h>

#include "screens/app.h"

#define PUSHED 0.6F /* how far a stick or a trigger must move to be chosen */

enum { ROW = 26, LABEL_WIDTH = 270 };

typedef struct clash {
    keymap *map;
    key_row *row; /* or NULL if there is none */
    chord chord;
} clash;

/* Finds the first row that clashes, among the window's and then the game's. */
static clash find_clash(app *a, const key_row *row, chord c)
{
    keymap *maps[] = {&a->keys, &a->settings_dialog.game_keys};
    for (int32_t i = 0; i < TAC_COUNT(maps); i++) {
        EACH_KEY_ROW(other, maps[i])
        {
            const chord *theirs = key_rows_clash(maps[1], row, c, other);
            if (theirs) return (clash){maps[i], other, *theirs};
        }
    }
    return (clash){0};
}

static short_string clash_label(clash found)
{
    return found.map->game ? string_of("\u201c%s\u201d in %s", found.row->label, found.map->title)
                           : string_of("\u201c%s\u201d", found.row->label);
}

/* --- The list. */

static bool chord_button(ui *u, box *room, const char *control, const char *text, int state,
                         rgba colour, const char *tip)
{
    const box b = cut_left(room, max_float(text_width(u->canvas, BODY, text) + 18, 34), 6);
    const bool clicked = ui_blank_button(u, b, control, state);
    text_put(u->canvas, b, pen_at(pen_in(BODY, colour), ALIGN_MIDDLE), text);
    if (*tip) ui_tip(u, b, text, tip);
    return clicked;
}

static void draw_row(app *a, keymap *map, key_row *row, box room)
{
    ui *u = &a->ui;
    rebinding *r = &a->settings_dialog.rebinding;
    text_put(u->canvas, cut_left(&room, LABEL_WIDTH, 8), BODY, row->label);
    if (!chords_equal(&row->chords, &row->defaults)) {
        box end = cut_right(&room, 70, 0);
        if (chord_button(u, &end, string_of("Reset %s", row->label).text, "Reset", IS_FLAT, DIM,
                         ""))
            preferences_set_keys(&a->preferences, map, row, row->defaults);
    }
    for (int32_t i = 0; i < row->chords.count; i++) {
        const chord c = row->chords.items[i];
        const short_string name = key_row_chord_name(u, row, c);
        const clash found = find_clash(a, row, c);
        if (chord_button(u, &room, string_of("%s: %s", row->label, name.text).text, name.text,
                         IS_PLAIN, found.row ? BAD : ACCENT,
                         found.row ? string_of("This is also for %s.", clash_label(found).text).text
                                   : ""))
            *r = (rebinding){map, row, c};
    }
    if (row->chords.count < MAX_CHORDS &&
        chord_button(u, &room, string_of("Add to %s", row->label).text, "Add", IS_FLAT, DIM, ""))
        *r = (rebinding){map, row};
}

void key_settings_list(app *a, keymap *map, box room)
{
    ui *u = &a->ui;
    const char *heading = "";
    if (!map->rows.count) text_wrap(u->canvas, room, QUIET, "This game has no keys of its own.");
    box list = ui_scroll_begin(u, room, &a->settings_dialog.scroll);
    EACH_KEY_ROW(row, map)
    {
        if (strcmp(heading, row->heading) != 0) {
            cut_top(&list, *heading ? 10 : 0, 0);
            text_put(u->canvas, cut_top(&list, ROW, 0), pen_in(STRONG, DIM), row->heading);
        }
        heading = row->heading;
        const box b = cut_top(&list, ROW, 4);
        if (boxes_overlap(b, room)) draw_row(a, map, row, b);
    }
    ui_scroll_end(u, room, &a->settings_dialog.scroll, list);
}

/* --- Choosing a chord. */

/* Ends the question. With a zeroed chord, it only removes the one that was to be replaced. */
static void assign(app *a, chord c)
{
    rebinding *r = &a->settings_dialog.rebinding;
    chord_list chords = {0};
    for (int32_t i = 0; i < r->row->chords.count; i++) {
        const chord old = r->row->chords.items[i];
        const chord kept = chords_contain(&(chord_list){{r->replaced}, 1}, old) ? c : old;
        if (kept.control) chords_add(&chords, kept);
    }
    if (c.control) chords_add(&chords, c);
    preferences_set_keys(&a->preferences, r->map, r->row, chords);
    *r = (rebinding){0};
}

static chord input_chord(const input *in, const key_row *row)
{
    const tac_control pressed = control_pressed(in);
    const bool is_pushed =
        in->kind == INPUT_PHYSICAL && in->physical >= TAC_PAD_LEFT_X && fabsf(in->value) > PUSHED;
    if (row->input_kind == TAC_INPUT_POINTER && is_mouse_control(pressed))
        return (chord){TAC_MOUSE_POINTER};
    if (row->input_kind == TAC_INPUT_POINTER && is_pushed && in->physical < TAC_PAD_LEFT_TRIGGER)
        return (chord){in->physical < TAC_PAD_RIGHT_X ? TAC_PAD_LEFT_STICK : TAC_PAD_RIGHT_STICK};
    return (chord){is_pushed || in->kind == INPUT_KEY ? in->physical : pressed};
}

/* A stick's axis sets both directions. It is listed under the one that its positive side gives, so
 * a push to the left or upward belongs to the other row of the pair. */
static void follow_stick(app *a, const input *in)
{
    rebinding *r = &a->settings_dialog.rebinding;
    if (r->row->input_kind != TAC_INPUT_AXIS || in->value >= 0) return;
    keymap *map = r->map;
    key_row *opposite = r->row + (r->row->sign < 0 ? 1 : -1);
    assign(a, (chord){0});
    *r = (rebinding){map, opposite};
}

static void take_chord(app *a)
{
    ui *u = &a->ui;
    rebinding *r = &a->settings_dialog.rebinding;
    const bool is_bare = r->row->use & (USE_MODIFIERS | USE_HELD);
    const chord c = r->row->input_kind ? input_chord(&u->in, r->row)
                                       : (chord){control_pressed(&u->in), u->in.control && !is_bare,
                                                 u->in.shift && !is_bare};
    if (!c.control || u->in.repeats || (!r->row->input_kind && is_modifier_control(c.control)))
        return;
    u->in.kind = INPUT_NONE;
    u->pressed_at = (point){-1, -1}; /* so that the release is no click on what comes next */
    r->objection = key_row_objection(r->row, c);
    if (r->objection) return;
    follow_stick(a, &u->in);
    if (find_clash(a, r->row, c).row)
        r->wanted = c;
    else
        assign(a, c);
}

static void ask_for_chord(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    rebinding *r = &a->settings_dialog.rebinding;
    const tac_input_kind kind = r->row->input_kind;
    text_put(u->canvas, cut_top(&room, 22, 4), BODY,
             kind == TAC_INPUT_POINTER ? "Click for the mouse, or push a stick."
             : kind == TAC_INPUT_AXIS  ? "Press a key or a button, or push a stick."
                                       : "Press a key or a button.");
    if (r->objection) text_wrap(u->canvas, room, pen_in(BODY, BAD), r->objection);
    const box cancel = cut_right(&buttons, 110, 8);
    const box remove = cut_left(&buttons, r->replaced.control ? 200 : 0, 0);
    if (ui_button(u, cancel, "Cancel", IS_PLAIN) || ui_key(u, KEY_ESCAPE))
        *r = (rebinding){0};
    else if (r->replaced.control &&
             ui_button(u, remove,
                       string_of("Remove %s", key_row_chord_name(u, r->row, r->replaced).text).text,
                       IS_PLAIN))
        assign(a, (chord){0});
    else if (control_pressed(&u->in) != TAC_MOUSE_LEFT ||
             !(ui_over(u, cancel) || ui_over(u, remove)))
        take_chord(a);
}

/* Takes the wanted chord from every row that clashes. With `swaps`, the first of those gets the
 * chord that is being replaced. */
static void resolve(app *a, bool swaps)
{
    const rebinding r = a->settings_dialog.rebinding;
    for (clash found; (found = find_clash(a, r.row, r.wanted)).row; swaps = false) {
        chord_list chords = found.row->chords;
        chords_remove(&chords, found.chord);
        if (swaps) chords_add(&chords, r.replaced);
        preferences_set_keys(&a->preferences, found.map, found.row, chords);
    }
    assign(a, r.wanted);
}

/* Two of a game's buttons may share a key, because their conditions may keep them apart. */
static void ask_about_clash(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    rebinding *r = &a->settings_dialog.rebinding;
    const clash found = find_clash(a, r->row, r->wanted);
    const bool can_swap = r->replaced.control && r->replaced.control != r->wanted.control &&
                          !key_row_objection(found.row, r->replaced);
    const bool can_share = r->row->part && found.row->part;
    text_wrap(u->canvas, room, BODY,
              string_of("%s is already for %s.%s", key_row_chord_name(u, r->row, r->wanted).text,
                        clash_label(found).text,
                        can_share ? " Both can have it, if they are never shown together." : "")
                  .text);
    if (ui_button(u, cut_right(&buttons, 120, 8), "Use it here", IS_MAIN) || ui_key(u, KEY_ENTER))
        resolve(a, false);
    if (can_swap && ui_button(u, cut_right(&buttons, 110, 8), "Swap them", IS_PLAIN))
        resolve(a, true);
    if (can_share && ui_button(u, cut_right(&buttons, 110, 8), "Keep both", IS_PLAIN))
        assign(a, r->wanted);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) || ui_key(u, KEY_ESCAPE))
        *r = (rebinding){0};
}

void key_settings_ask(app *a)
{
    const rebinding *r = &a->settings_dialog.rebinding;
    TAC_ASSERT(r->row);
    box room = ui_dialog(&a->ui, 540, 200, r->row->label);
    const box buttons = cut_bottom(&room, 32, 0);
    (r->wanted.control ? ask_about_clash : ask_for_chord)(a, room, buttons);
}
