/* The sandbox's dialogs for a scenario's triggers and for a machine's transitions. Each has a list
 * of clauses, and beside it the form of the one that is open. */
#include <string.h>

#include "base/hash.h"
#include "base/text.h"
#include "screens/app.h"

enum { STATE_ROW = 26, CLAUSE_ROW = 42, INDENT = 14 };

/* One pass over the dialog. */
typedef struct editing {
    app *app;
    ui *ui;
    tac_sandbox *engine;
    clause_editor *editor;
    bool is_transition;
    const char *noun;
    tac_clause_list list;
} editing;

static int32_t count_clauses(const tac_sandbox *engine, tac_clause_list list)
{
    int32_t count = 0;
    while (tac_sandbox_clause(engine, list, count)) count++;
    return count;
}

static uint64_t hash_clause(const tac_clause *clause)
{
    uint64_t hash = tac_hash_text(clause->effects, 0);
    for (int32_t a = 0; a < clause->attribute_count; a++)
        hash = tac_hash_text(clause->attributes[a].value,
                             tac_hash_text(clause->attributes[a].name, hash));
    return hash;
}

static uint64_t hash_form(const clause_form *form)
{
    tac_param attributes[FORM_ATTRIBUTES];
    const tac_clause clause = clause_form_read(form, NULL, attributes);
    return hash_clause(&clause);
}

static bool has_changes(const clause_editor *e)
{
    return e->mode == FORM_NEW || (e->mode == FORM_OPEN && hash_form(&e->form) != e->form_hash);
}

/* Opens the clause at an index, or past the last, a new one. */
static void open_clause(const editing *d, int32_t index)
{
    clause_editor *e = d->editor;
    const tac_clause *clause = tac_sandbox_clause(d->engine, d->list, index);
    clause_form_fill(&e->form, d->is_transition, clause);
    e->mode = clause ? FORM_OPEN : FORM_NEW;
    e->index = index;
    e->clause_hash = clause ? hash_clause(clause) : 0;
    e->form_hash = hash_form(&e->form);
    d->app->sandbox->mistake.size = 0;
}

static void close_form(const editing *d)
{
    d->editor->mode = FORM_CLOSED;
    d->app->sandbox->mistake.size = 0;
}

/* Finds the open clause again, in case the game's files have been reloaded. If it is gone, whatever
 * has been typed becomes a new clause. */
static void find_clause(const editing *d)
{
    clause_editor *e = d->editor;
    const int32_t count = count_clauses(d->engine, d->list);
    for (int32_t i = 0; e->mode == FORM_OPEN && i < count; i++) {
        const int32_t index = (e->index + i) % count;
        if (hash_clause(tac_sandbox_clause(d->engine, d->list, index)) != e->clause_hash) continue;
        e->index = index;
        return;
    }
    e->mode = has_changes(e) ? FORM_NEW : FORM_CLOSED;
    e->index = count;
}

/* --- Machines and their states. */

/* Returns the list that the editor names, or else the first state of the first machine. */
static tac_clause_list find_list(const tac_sandbox *engine, const clause_editor *e)
{
    const char *name = NULL;
    for (int32_t m = 0; (name = tac_sandbox_machine(engine, m)); m++) {
        if (strcmp(name, e->machine) != 0) continue;
        for (int32_t s = 1; (name = tac_sandbox_state(engine, m, s, NULL)); s++)
            if (!strcmp(name, e->state)) return (tac_clause_list){m, s};
        return (tac_clause_list){m, 0};
    }
    return (tac_clause_list){0, 1};
}

static void draw_state(editing *d, box row, tac_clause_list list)
{
    ui *u = d->ui;
    int32_t depth = 0;
    const char *machine = tac_sandbox_machine(d->engine, list.machine);
    const char *name = tac_sandbox_state(d->engine, list.machine, list.state, &depth);
    const bool is_shown = list.machine == d->list.machine && list.state == d->list.state;
    if (ui_blank_button(u, row, string_of("%s %s", list.state ? "State" : "Machine", name).text,
                        is_shown ? IS_ON : IS_FLAT) &&
        !is_shown) {
        TAC_LABEL_SET(d->editor->machine, machine);
        TAC_LABEL_SET(d->editor->state, list.state ? name : "");
        d->editor->list_scroll.offset = 0;
        d->list = list;
        close_form(d);
    }
    row = box_inset(row, 8, 0);
    const int32_t count = count_clauses(d->engine, list);
    if (count)
        text_print(u->canvas, cut_right(&row, 22, 2), pen_at(SMALL, ALIGN_RIGHT), "%d", count);
    cut_left(&row, min_float((float)(INDENT * depth), row.w / 2), 0);
    text_put(u->canvas, row,
             (pen){12, tac_sandbox_is_edited(d->engine, list) ? ACCENT : INK,
                   list.state ? FACE_PLAIN : FACE_BOLD},
             name);
}

static void draw_states(editing *d, box b)
{
    text_put(d->ui->canvas, cut_top(&b, 22, 4), QUIET, "Machines and their states");
    box rows = ui_scroll_begin(d->ui, b, &d->editor->state_scroll);
    for (int32_t m = 0; tac_sandbox_machine(d->engine, m); m++) {
        for (int32_t s = 0; tac_sandbox_state(d->engine, m, s, NULL); s++) {
            const box row = cut_top(&rows, STATE_ROW, 1);
            if (boxes_overlap(row, b)) draw_state(d, row, (tac_clause_list){m, s});
        }
    }
    ui_scroll_end(d->ui, b, &d->editor->state_scroll, rows);
}

/* --- The list. */

static bool show_change(const editing *d, bool succeeded)
{
    return sandbox_show_change(d->app->sandbox, &d->app->view, succeeded);
}

/* A move keeps whatever has been typed. */
static void draw_list_buttons(const editing *d, box row)
{
    ui *u = d->ui;
    clause_editor *e = d->editor;
    const int32_t count = count_clauses(d->engine, d->list);
    const bool is_open = e->mode == FORM_OPEN;
    const float width = (row.w - 3 * 4) / 4;
    const bool adds = ui_button(u, cut_left(&row, width, 4), "Add", IS_PLAIN);
    const bool removes =
        ui_button(u, cut_left(&row, width, 4), "Remove", is_open ? IS_PLAIN : IS_OFF);
    int32_t to = e->index;
    to -= ui_button(u, cut_left(&row, width, 4), "Up", is_open && e->index ? IS_PLAIN : IS_OFF);
    to += ui_button(u, row, "Down", is_open && e->index < count - 1 ? IS_PLAIN : IS_OFF);
    if (adds)
        open_clause(d, count);
    else if (removes && show_change(d, tac_sandbox_set_clause(d->engine, d->list, e->index, NULL)))
        close_form(d);
    else if (to != e->index &&
             show_change(d, tac_sandbox_move_clause(d->engine, d->list, e->index, to)))
        e->index = to;
}

static void draw_clause(const editing *d, box row, int32_t index)
{
    ui *u = d->ui;
    const tac_clause *clause = tac_sandbox_clause(d->engine, d->list, index);
    const bool is_open = d->editor->mode != FORM_CLOSED && d->editor->index == index;
    const short_string label = string_of("%s %d", string_of_name(d->noun).text, index + 1);
    const short_string summary =
        clause ? clause_summary(clause, d->is_transition) : string_of("A new %s", d->noun);
    if (ui_blank_button(u, row, label.text, is_open ? IS_ON : IS_PLAIN) && !is_open)
        open_clause(d, index);
    if (text_width(u->canvas, BODY, summary.text) > row.w - 16)
        ui_tip(u, row, label.text, summary.text);
    row = box_inset(row, 8, 3);
    text_put(u->canvas, cut_top(&row, 20, 0), BODY, summary.text);
    if (clause && *clause->effects)
        text_put(u->canvas, row, pen_in(CODE, DIM), on_one_line(clause->effects).text);
    else
        text_put(u->canvas, row, SMALL, clause ? "No effects" : "Not in the game yet");
}

static void draw_list(const editing *d, box b)
{
    ui *u = d->ui;
    const char *state = tac_sandbox_state(d->engine, d->list.machine, d->list.state, NULL);
    text_put(u->canvas, cut_top(&b, 22, 4), QUIET,
             !d->is_transition ? "This scenario's triggers, in the order that they run"
             : d->list.state   ? string_of("Ways out of \"%s\", tried in order", state).text
                               : "Ways out of any state, tried first");
    const box buttons = cut_bottom(&b, 28, 8);
    const int32_t count = count_clauses(d->engine, d->list) + (d->editor->mode == FORM_NEW);
    box rows = ui_scroll_begin(u, b, &d->editor->list_scroll);
    for (int32_t i = 0; i < count; i++) {
        const box row = cut_top(&rows, CLAUSE_ROW, 3);
        if (boxes_overlap(row, b)) draw_clause(d, row, i);
    }
    if (!count)
        text_put(u->canvas, cut_top(&rows, 26, 0), pen_in(QUIET, colour_faded(DIM, 0.7F)),
                 "None yet.");
    ui_scroll_end(u, b, &d->editor->list_scroll, rows);
    draw_list_buttons(d, buttons);
}

/* --- The form. */

static void apply(const editing *d)
{
    const clause_editor *e = d->editor;
    tac_param attributes[FORM_ATTRIBUTES];
    const tac_clause clause =
        clause_form_read(&e->form, tac_sandbox_clause(d->engine, d->list, e->index), attributes);
    if (show_change(d, tac_sandbox_set_clause(d->engine, d->list, e->index, &clause)))
        open_clause(d, e->index);
}

static void draw_form(const editing *d, box room)
{
    ui *u = d->ui;
    clause_editor *e = d->editor;
    const tac_buffer *mistake = &d->app->sandbox->mistake;
    box buttons = cut_bottom(&room, 28, 8);
    if (mistake->size)
        mistake_draw(mistake, NULL, u->canvas,
                     cut_bottom(&room, mistake_height(mistake, NULL, u->canvas, room.w), 6));
    if (e->mode == FORM_CLOSED || e->form.is_too_long) {
        cut_top(&room, 28, 0);
        text_wrap(
            u->canvas, room, QUIET,
            e->mode != FORM_CLOSED ? "This is too long to edit here. Change it in the game's file."
            : d->is_transition
                ? "A machine keeps each thing that has it in some state, and a transition is a way "
                  "from one state to another.\nChoose a state, and then one of its transitions to "
                  "change it, or click Add."
                : "A trigger makes something happen: at a tick, when a condition turns true, on "
                  "an event, or when something enters an area.\nChoose one to change it, or "
                  "click Add.");
        return;
    }
    const char *focus = u->focus;
    const bool entered = clause_form_draw(&e->form, u, room, d->engine, d->list);
    const bool is_changed = has_changes(e);
    const bool applies =
        ui_button(u, cut_right(&buttons, 110, 8), "Apply", is_changed ? IS_MAIN : IS_OFF);
    const bool discards =
        ui_button(u, cut_right(&buttons, 110, 8), "Discard", is_changed ? IS_PLAIN : IS_OFF);
    text_print(u->canvas, buttons, pen_in(SMALL, is_changed ? ACCENT : DIM), "%s The tick is %d.",
               is_changed ? "Not applied yet." : "In the game.", scene_tick(d->app->view.scene));
    if (discards && e->mode == FORM_NEW)
        close_form(d);
    else if (discards)
        open_clause(d, e->index);
    else if (is_changed && (applies || entered))
        apply(d);
    if (entered && mistake->size) ui_refocus(u, focus);
}

void clauses_dialog(app *a)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    const bool is_transition = a->view.dialog == DIALOG_MACHINES;
    editing d = {a,
                 u,
                 s->engine,
                 is_transition ? &s->transitions : &s->triggers,
                 is_transition,
                 is_transition ? "transition" : "trigger",
                 is_transition ? find_list(s->engine, &s->transitions)
                               : (tac_clause_list){TAC_TRIGGERS}};
    const bool is_empty = is_transition && !tac_sandbox_machine(s->engine, 0);
    const float width = is_transition ? 1180 : 1060;
    box room = ui_dialog(u, is_empty ? 560 : width, is_empty ? 200 : 690,
                         is_transition ? "Machines" : "Triggers");
    box buttons = cut_bottom(&room, 32, 14);
    if (ui_button(u, cut_right(&buttons, 110, 8), "Close", IS_PLAIN)) a->view.dialog = DIALOG_NONE;
    if (is_empty) {
        text_wrap(
            u->canvas, room, QUIET,
            "This game has no state machine. Write a <machine> in its files and save them, and its "
            "transitions can be edited here.");
        return;
    }
    const bool reverts = ui_button(u, cut_right(&buttons, 220, 8), "Drop this list's changes",
                                   tac_sandbox_is_edited(s->engine, d.list) ? IS_PLAIN : IS_OFF);
    text_put(
        u->canvas, buttons, SMALL,
        "A change holds at once, and the match goes on from where it is. \"Save as an add-on\" "
        "keeps it.");
    if (reverts) show_change(&d, tac_sandbox_revert(s->engine, d.list));
    if (is_transition) draw_states(&d, cut_left(&room, 200, 16));
    find_clause(&d);
    draw_list(&d, cut_left(&room, is_transition ? 320 : 380, 20));
    draw_form(&d, room);
}
