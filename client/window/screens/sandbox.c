/* The sandbox's screen: a palette, and editing entities on the map. */
#include <string.h>

#include "base/text.h"
#include "play/values.h"
#include "screens/app.h"

enum { TOOLS_HEIGHT = 48, DRAG_SLACK = 5 };

/* A type that has no shapes and no entities is most likely only a base for other types. */
static bool is_placeable(const sandbox *s, const scene *shown, int32_t type)
{
    int32_t rows = 0;
    tac_world_ids(scene_world(shown), type, &rows);
    return tac_sandbox_can_place(s->engine, type) && (drawing_of(shown, type)->shape_count || rows);
}

static void draw_types(app *a, box b)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    const scene *shown = a->view.scene;
    int32_t turn =
        ui_stepper(u, cut_top(&b, 26, 6), "Owner",
                   s->owner ? string_of("For seat %d", s->owner).text : "For nobody", true);
    s->owner = (s->owner + turn + shown->seats + 1) % (shown->seats + 1);
    box list = ui_scroll_begin(u, b, &s->scrolls[0]);
    for (int32_t type = 1; type < shown->type_count; type++) {
        if (!is_placeable(s, shown, type)) continue;
        box row = cut_top(&list, 26, 1);
        if (!boxes_overlap(row, b)) continue;
        if (ui_blank_button(
                u, row, string_of("Place %s", tac_world_type_name(scene_world(shown), type)).text,
                s->placing == type ? IS_ON : IS_FLAT))
            s->placing = s->placing == type ? 0 : type;
        portrait_draw(shown, u->canvas, box_inset(cut_left(&row, 30, 2), 3, 3), type, s->owner, 1);
        text_put(u->canvas, row, (pen){12, INK}, drawing_of(shown, type)->label);
    }
    ui_scroll_end(u, b, &s->scrolls[0], list);
}

static void draw_palette(app *a, box b)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    b = ui_panel(u, b, 8);
    box tabs = cut_top(&b, 26, 8);
    if (ui_button(u, cut_left(&tabs, tabs.w / 2 - 2, 4), "Things",
                  s->brush.is_shown ? IS_FLAT : IS_ON))
        s->brush.is_shown = false;
    if (ui_button(u, tabs, "Ground", s->brush.is_shown ? IS_ON : IS_FLAT) && !s->brush.is_shown) {
        s->brush.is_shown = true;
        s->brush.paint = PAINT_WALL;
        s->placing = 0;
    }
    (s->brush.is_shown ? brush_palette : draw_types)(a, b);
}

static void give_undo(sandbox *s, const char *command)
{
    tac_match *match = tac_sandbox_match(sandbox_edit(s));
    tac_match_give(match, &(tac_command){tac_command_kind(tac_match_world(match), command), 1});
}

static bool tool(ui *u, box *row, const char *label, alignment end, int state)
{
    return ui_button(u, ui_cut_button(u, row, label, end), label, state);
}

static void draw_tools(app *a, box row)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    match_view *mv = &a->view;
    const tac_ints *selected = &mv->selection.ids;
    if (playback_controls(u, &row, &s->playback, false))
        s->playback.time = playback_tick(&s->playback) + 1;
    if (tool(u, &row, "Undo", ALIGN_LEFT,
             tac_sandbox_undo_count(s->engine, false) ? IS_PLAIN : IS_OFF) ||
        hotkey_pressed(u, HOTKEY_UNDO))
        give_undo(s, "undo");
    if (tool(u, &row, "Redo", ALIGN_LEFT,
             tac_sandbox_undo_count(s->engine, true) ? IS_PLAIN : IS_OFF) ||
        hotkey_pressed(u, HOTKEY_REDO))
        give_undo(s, "redo");
    if ((tool(u, &row, "Delete", ALIGN_LEFT, selected->count ? IS_PLAIN : IS_OFF) ||
         hotkey_pressed(u, HOTKEY_REMOVE)) &&
        selected->count)
        tac_sandbox_remove(sandbox_edit(s), selected->items, selected->count);
    const bool is_narrow = row.w < 600;
    if (tool(u, &row, is_narrow ? "Add-on" : "Save as an add-on", ALIGN_RIGHT, IS_PLAIN) ||
        hotkey_pressed(u, HOTKEY_SAVE))
        mv->dialog = DIALOG_ADD_ON;
    if (tool(u, &row, "Machines", ALIGN_RIGHT, IS_PLAIN)) mv->dialog = DIALOG_MACHINES;
    if (tool(u, &row, "Triggers", ALIGN_RIGHT, IS_PLAIN)) mv->dialog = DIALOG_TRIGGERS;
    if (tool(u, &row, is_narrow ? "Types" : "Types and rules", ALIGN_RIGHT, IS_PLAIN)) {
        mv->dialog = DIALOG_TYPES;
        s->shown_component[0] = '\0';
        if (mv->selection.ids.count)
            s->shown_type = tac_world_type_of(scene_world(mv->scene), mv->selection.ids.items[0]);
    }
    s->computers_play ^=
        mv->scene->seats > 1 && tool(u, &row, is_narrow ? "Computer" : "Computer plays",
                                     ALIGN_RIGHT, s->computers_play ? IS_ON : IS_PLAIN);
}

static void set_typed(app *a, int32_t field)
{
    tac_ints values = {0};
    tac_error error;
    if (field_parse(scene_world(a->view.scene), field, a->view.inspector.typed, &values, &error)) {
        tac_sandbox_set(sandbox_edit(a->sandbox), inspector_subject(&a->view), field, values.items,
                        values.count);
    } else {
        message_log_refuse(&a->view.log, error.message);
        ui_refocus(&a->ui, a->view.inspector.typed);
    }
    free(values.items);
}

static void take_placing(app *a, point place)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    if (ui_key(u, KEY_ESCAPE) || (!u->covered && hotkey_pressed(u, HOTKEY_ORDER))) s->placing = 0;
    if (u->covered || !s->placing) return;
    place = placement_snap(a->view.scene, s->placing, place);
    ghost_draw(a->view.scene, u->canvas, place, s->placing, s->owner);
    if (hotkey_pressed(u, HOTKEY_SELECT))
        tac_sandbox_spawn(sandbox_edit(s), s->placing, s->owner, to_fixed(place.x),
                          to_fixed(place.y));
}

static void take_dragging(app *a, point place)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    match_view *mv = &a->view;
    const scene *shown = mv->scene;
    const actor *under = u->covered || mv->orders.armed ? NULL : scene_pick(shown, u->in.pointer);
    if (under && !u->in.shift && !u->in.control && u->in.clicks < 2 &&
        hotkey_pressed(u, HOTKEY_SELECT)) {
        if (!ids_contain(&mv->selection.ids, under->id)) selection_set(&mv->selection, under->id);
        s->dragging = true;
        s->drag_start = place;
    }
    point by = point_subtract(place, s->drag_start);
    bool moved = s->dragging && point_length(by) * shown->camera.zoom > DRAG_SLACK;
    tac_ints ids = {0};
    tac_ints positions = {0};
    for (int32_t i = 0; moved && i < mv->selection.ids.count; i++) {
        const actor *p = scene_actor(shown, mv->selection.ids.items[i]);
        if (!p) continue;
        point to = placement_snap(shown, p->type, point_add(p->to, by));
        ghost_draw(shown, u->canvas, to, p->type, p->owner);
        TAC_APPEND(ids, p->id);
        TAC_APPEND(positions, to_fixed(to.x));
        TAC_APPEND(positions, to_fixed(to.y));
    }
    if (ids.count && !hotkey_held(u, HOTKEY_SELECT))
        tac_sandbox_move(sandbox_edit(s), ids.items, positions.items, ids.count);
    free(ids.items);
    free(positions.items);
    s->dragging &= hotkey_held(u, HOTKEY_SELECT);
}

static void draw_restarting(app *a)
{
    ui *u = &a->ui;
    box room = ui_dialog(u, 520, 200, "Restart from the scenario?");
    box buttons = cut_bottom(&room, 32, 0);
    text_wrap(u->canvas, room, QUIET,
              "Whatever you have placed, moved or painted is lost. Your changes to types, triggers "
              "and machines stay.");
    const bool restarts = ui_button(u, cut_right(&buttons, 110, 8), "Restart", IS_MAIN);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) || restarts)
        a->view.dialog = DIALOG_NONE;
    if (restarts) sandbox_restart(a->sandbox, &a->view);
}

static void draw_saving(app *a)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    box room = ui_dialog(u, 560, 274, "Save as an add-on");
    box buttons = cut_bottom(&room, 32, 0);
    if (!*s->folder && u->focus != s->folder)
        TAC_LABEL_SET(s->folder,
                      string_of("%s-sandbox", tac_world_game(scene_world(a->view.scene))).text);
    text_wrap(
        u->canvas, cut_top(&room, 76, 10), QUIET,
        "This folder gets your changes to types, triggers and machines. It also gets a scenario "
        "with the ground as it is now, everything where it stands, and the values that you have "
        "set. The game's own files stay as they are.");
    bool saves = ui_field(u, cut_top(&room, 32, 0), "Folder", s->folder, sizeof s->folder, 0);
    saves |= ui_button(u, cut_right(&buttons, 110, 8), "Save", IS_MAIN);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN)) a->view.dialog = DIALOG_NONE;
    tac_error error;
    if (!saves || !*s->folder) return;
    const char *scenario = sandbox_save(s, s->folder, &error);
    if (scenario) {
        const tac_words add_ons = s->watch.options.extensions.add_ons;
        short_string game = string_of("%s", s->watch.game);
        for (int32_t i = 0; i < add_ons.count; i++)
            game = string_of("%s --mod %s", game.text, add_ons.items[i]);
        message_log_print(&a->view.log, TAC_NOTICE_HINT,
                          "Saved. To play it: tactus play %s --mod %s --scenario %s", game.text,
                          s->folder, scenario);
        a->view.dialog = DIALOG_NONE;
    } else {
        message_log_refuse(&a->view.log, error.message);
    }
}

static void draw_dialogs(app *a)
{
    match_view *mv = &a->view;
    keys_dialog(mv, &a->ui, ON_SANDBOX);
    if (mv->dialog == DIALOG_ADD_ON) draw_saving(a);
    if (mv->dialog == DIALOG_TYPES) types_dialog(a);
    if (mv->dialog == DIALOG_TRIGGERS || mv->dialog == DIALOG_MACHINES) clauses_dialog(a);
    if (mv->dialog == DIALOG_ADD_MAP) add_map_dialog(a);
    if (mv->dialog == DIALOG_RESTART) draw_restarting(a);
    if (!mv->dialog) a->sandbox->mistake.size = 0;
    if (mv->dialog != DIALOG_MENU) return;
    box room = menu_dialog(a, 4);
    menu_last_rows(a, &room, true);
}

void sandbox_pass(app *a)
{
    TAC_ASSERT(a->sandbox);
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    match_view *mv = &a->view;
    a->screen = "sandbox";
    box room = viewport_draw(mv, u);
    point middle = box_centre(room);
    brush_draw(a);
    box bar = top_bar(mv, u);
    if (tool(u, &bar, "Restart", ALIGN_RIGHT, IS_FLAT)) mv->dialog = DIALOG_RESTART;
    if (s->watch.paths.count)
        text_put(u->canvas, box_inset(bar, 8, 0), pen_at(SMALL, ALIGN_RIGHT),
                 "Saving the game's files reloads them here.");
    box map = minimap_panel(mv, u, room);
    map.x = room.x;
    map.w = MINIMAP_SIDE;
    draw_palette(a, (box){map.x, room.y, map.w, map.y - GAP - room.y});
    cut_left(&room, map.w, GAP);
    draw_tools(a, ui_panel(u, cut_bottom(&room, TOOLS_HEIGHT, GAP), 9));
    box open = room;
    if (mv->inspector.open) cut_right(&open, INSPECTOR_WIDTH, GAP);
    box card = command_card(mv, u, open);
    details_panel(mv, u, (box){open.x, open.y, card.x - GAP - open.x, open.h});
    mv->headroom = mistake_draw(&s->watch.mistake, NOT_RELOADED, u->canvas, open);
    if (mv->headroom > 0) mv->headroom += GAP;
    own_panels(mv, u, (box){room.x, room.y, room.w, min_float(room.h, card.y - GAP - room.y)});
    int32_t typed = side_panels(mv, u, room);
    if (typed >= 0) set_typed(a, typed);
    if (tac_world_ended(scene_world(mv->scene)))
        banner_draw(u->canvas, middle, ACCENT,
                    string_of("%s. Restart, at the top, begins again.",
                              outcome_of(mv->scene, 0, false).text)
                        .text);
    const point place = to_world(&mv->scene->camera, u->in.pointer);
    if (s->brush.is_shown && s->brush.paint && mv->scene->terrain.columns)
        brush_take_input(a, place);
    else if (!u->blocked)
        (s->placing ? take_placing : take_dragging)(a, place);
    viewport_take_input(mv, u);
    draw_dialogs(a);
    message_log_draw_refusal(&mv->log, u->canvas, (point){middle.x, room.y + room.h - 150});
    match_view_take_keys(mv, u);
}
