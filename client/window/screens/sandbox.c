/* The sandbox's screen: a palette, and editing entities on the map. */
#include <string.h>

#include "base/text.h"
#include "logic/rules.h"
#include "play/values.h"
#include "screens/app.h"

enum { TOOLS_HEIGHT = 48, DRAG_SLACK = 5 };

/* A type that others extend, and that the scenario does not use, is most likely only their base. */
static bool is_placeable(const sandbox *s, const scene *shown, int32_t type)
{
    const tac_rules *rules = tac_content_rules(s->content);
    int32_t position = tac_schema_component(shown->schema, "Position");
    return position >= 0 && tac_type_part(&shown->schema->types.items[type], position) &&
           !(rules->computer.imagined && rules->computer.imagined[type]) &&
           (drawing_of(shown, type)->shape_count || scene_world(shown)->tables[type].rows);
}

static void draw_palette(app *a, box b)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    const scene *shown = a->stage.scene;
    b = ui_panel(u, b, 8);
    int32_t turn =
        ui_stepper(u, cut_top(&b, 26, 6), "Owner",
                   s->owner ? words_of("For seat %d", s->owner).text : "For nobody", true);
    s->owner = (s->owner + turn + shown->seats + 1) % (shown->seats + 1);
    box list = ui_scroll_begin(u, b, &s->scrolls[0]);
    for (int32_t type = 1; type < shown->schema->types.count; type++) {
        if (!is_placeable(s, shown, type)) continue;
        box row = cut_top(&list, 26, 1);
        if (!boxes_meet(row, b)) continue;
        if (ui_plate(u, row, words_of("Place %s", shown->schema->types.items[type].name).text,
                     s->placing == type ? IS_ON : IS_FLAT))
            s->placing = s->placing == type ? 0 : type;
        portrait_draw(shown, u->canvas, box_inset(cut_left(&row, 30, 2), 3, 3), type, s->owner, 1);
        text_put(u->canvas, row, (pen){12, INK}, drawing_of(shown, type)->label);
    }
    ui_scroll_end(u, b, &s->scrolls[0], list);
}

static void remove_selected(app *a)
{
    const tac_ints *ids = &a->stage.selection.ids;
    for (int32_t i = 0; i < ids->count; i++)
        sandbox_edit(a->sandbox, TAC_EDIT_REMOVE, (int32_t[4]){ids->items[i]}, i);
}

static bool tool(ui *u, box *row, const char *label, alignment end, int state)
{
    return ui_button(u, ui_cut_button(u, row, label, end), label, state);
}

static void draw_tools(app *a, box row)
{
    static const int32_t none[4];
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    stage *st = &a->stage;
    const tac_editor *editor = &s->local.editor;
    if (pace_controls(u, &row, &s->pace, false)) s->pace.time = pace_tick(&s->pace) + 1;
    bool redoes = ui_control_key(u, 'y') || (u->in.shift && ui_control_key(u, 'z'));
    if (tool(u, &row, "Undo", ALIGN_LEFT, editor->undo.count ? IS_PLAIN : IS_OFF) ||
        ui_control_key(u, 'z'))
        sandbox_edit(s, TAC_EDIT_UNDO, none, false);
    if (tool(u, &row, "Redo", ALIGN_LEFT, editor->redo.count ? IS_PLAIN : IS_OFF) || redoes)
        sandbox_edit(s, TAC_EDIT_REDO, none, false);
    if (tool(u, &row, "Delete", ALIGN_LEFT, st->selection.ids.count ? IS_PLAIN : IS_OFF) ||
        ui_key(u, KEY_DELETE))
        remove_selected(a);
    if (tool(u, &row, "Save as an add-on", ALIGN_RIGHT, IS_PLAIN) || ui_control_key(u, 's'))
        st->dialogue = DIALOGUE_ADD_ON;
    if (tool(u, &row, "Types and rules", ALIGN_RIGHT, IS_PLAIN)) {
        st->dialogue = DIALOGUE_TYPES;
        s->shown_component = 0;
        if (st->selection.ids.count)
            s->shown_type = tac_world_type_of(scene_world(st->scene), st->selection.ids.items[0]);
    }
    s->computers_play ^= st->scene->seats > 1 && tool(u, &row, "Computer plays", ALIGN_RIGHT,
                                                      s->computers_play ? IS_ON : IS_PLAIN);
}

static void set_typed(app *a, int32_t field)
{
    tac_ints values = {0};
    tac_error error;
    if (field_parse(a->stage.scene->schema, field, a->stage.inspector.typed, &values, &error))
        sandbox_set(a->sandbox, inspector_subject(&a->stage), field, &values, false);
    else
        bulletin_refuse(&a->stage.bulletin, error.message);
    free(values.items);
}

static void take_placing(app *a, point place)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    if (ui_key(u, KEY_ESCAPE) || (!u->covered && ui_take(u, INPUT_PRESS, BUTTON_RIGHT)))
        s->placing = 0;
    if (u->covered || !s->placing) return;
    place = placement_snap(a->stage.scene, s->placing, place);
    ghost_draw(a->stage.scene, u->canvas, place, s->placing, s->owner);
    if (ui_take(u, INPUT_PRESS, BUTTON_LEFT))
        sandbox_edit(s, TAC_EDIT_SPAWN,
                     (int32_t[]){s->placing, s->owner, to_fixed(place.x), to_fixed(place.y)},
                     false);
}

static void take_dragging(app *a, point place)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    stage *st = &a->stage;
    const scene *shown = st->scene;
    const piece *under = u->covered || st->orders.armed ? NULL : scene_pick(shown, u->in.pointer);
    if (under && !u->in.shift && !u->in.control && u->in.clicks < 2 &&
        ui_take(u, INPUT_PRESS, BUTTON_LEFT)) {
        if (!ids_have(&st->selection.ids, under->id)) selection_set(&st->selection, under->id);
        s->dragging = true;
        s->grip = place;
    }
    point by = point_less(place, s->grip);
    bool moved = s->dragging && point_length(by) * shown->camera.zoom > DRAG_SLACK;
    for (int32_t i = 0, given = 0; moved && i < st->selection.ids.count; i++) {
        const piece *p = scene_piece(shown, st->selection.ids.items[i]);
        if (!p) continue;
        point to = placement_snap(shown, p->type, point_add(p->to, by));
        ghost_draw(shown, u->canvas, to, p->type, p->owner);
        for (int axis = 0; axis < 2 && !u->held[BUTTON_LEFT]; axis++)
            sandbox_edit(s, TAC_EDIT_SET,
                         (int32_t[]){p->id, tac_content_rules(s->content)->position[axis], 0,
                                     to_fixed(axis ? to.y : to.x)},
                         given++);
    }
    s->dragging &= u->held[BUTTON_LEFT];
}

float mistake_draw(const sandbox *s, canvas *c, box b)
{
    words text = words_of("%.*s", (int)s->mistake.size, (const char *)s->mistake.data);
    char *excerpt = text.text + strcspn(text.text, "\n");
    if (*excerpt) *excerpt++ = '\0';
    b.h = text_height(c, b.w - 24, BODY, text.text) + (*excerpt ? 52.0F : 16);
    canvas_rounded(c, b, 6, WELL);
    canvas_outline(c, b, 6, 1, BAD);
    box room = box_inset(b, 12, 8);
    cut_top(&room, text_wrap(c, room, BODY, text.text), 4);
    for (int line = 0; line < 2 && *excerpt; line++) {
        size_t length = strcspn(excerpt, "\n");
        text_print(c, cut_top(&room, 16, 0), pen_in(CODE, line ? BAD : DIM), "%.*s", (int)length,
                   excerpt);
        excerpt += length + (excerpt[length] != '\0');
    }
    return b.h;
}

static void draw_saving(app *a)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    box room = ui_dialogue(u, 560, 256, "Save as an add-on");
    box buttons = cut_bottom(&room, 32, 0);
    if (!*s->folder && u->focus != s->folder)
        TAC_LABEL_SET(s->folder, words_of("%s-sandbox", a->stage.scene->schema->game).text);
    text_wrap(u->canvas, cut_top(&room, 58, 10), QUIET,
              "This folder gets your changes to types, and a scenario with everything where it now "
              "stands and the values that you have set. The game's own files stay as they are.");
    bool saves = ui_field(u, cut_top(&room, 32, 0), "Folder", s->folder, sizeof s->folder, 0);
    saves |= ui_button(u, cut_right(&buttons, 110, 8), "Save", IS_MAIN);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN))
        a->stage.dialogue = DIALOGUE_NONE;
    words scenario;
    tac_error error;
    if (!saves || !*s->folder) return;
    if (add_on_save(s, s->folder, &scenario, &error)) {
        bulletin_say(&a->stage.bulletin, TAC_NOTICE_HINT,
                     "Saved. To play it: tactus play %s --mod %s --scenario %s", s->game, s->folder,
                     scenario.text);
        a->stage.dialogue = DIALOGUE_NONE;
    } else {
        bulletin_refuse(&a->stage.bulletin, error.message);
    }
}

static void draw_dialogues(app *a)
{
    static const char *const keys[] = {"Drag a thing",
                                       "Move it",
                                       "Delete",
                                       "Remove what is selected",
                                       "Right-click",
                                       "Stop placing, or give an order",
                                       "Click a value",
                                       "Change it, in the inspector",
                                       "Ctrl and Z, Ctrl and Y",
                                       "Undo, redo",
                                       "Ctrl and S",
                                       "Save as an add-on",
                                       "Space, full stop",
                                       "Play or pause; one tick on",
                                       "[ ], or Page keys",
                                       "Slower, faster",
                                       NULL};
    stage *st = &a->stage;
    keys_dialogue(st, &a->ui, keys);
    if (st->dialogue == DIALOGUE_ADD_ON) draw_saving(a);
    if (st->dialogue == DIALOGUE_TYPES) types_dialogue(a);
    if (st->dialogue != DIALOGUE_MENU) return;
    box room = menu_dialogue(a, 4);
    bool restarts = menu_row(a, &room, "Start afresh", true);
    menu_last_rows(a, &room, true);
    if (restarts) st->dialogue = DIALOGUE_NONE;
    if (restarts) sandbox_restart(a->sandbox, st);
}

void sandbox_pass(app *a)
{
    ui *u = &a->ui;
    sandbox *s = a->sandbox;
    stage *st = &a->stage;
    a->screen = "sandbox";
    box room = field_draw(st, u);
    point middle = box_middle(room);
    text_put(u->canvas, top_bar(st, u), pen_at(SMALL, ALIGN_RIGHT),
             s->mistake.size    ? "The last good version is still running."
             : s->watched.count ? "Saving the game's files restarts this."
                                : "");
    box map = minimap_panel(st, u, room);
    draw_palette(a, (box){map.x, room.y, map.w, map.y - GAP - room.y});
    cut_left(&room, map.w, GAP);
    draw_tools(a, ui_panel(u, cut_bottom(&room, TOOLS_HEIGHT, GAP), 9));
    box open = room;
    if (st->inspector.open) cut_right(&open, INSPECTOR_WIDTH, GAP);
    box card = command_card(st, u, open);
    details_panel(st, u, (box){open.x, open.y, card.x - GAP - open.x, open.h});
    bool mistaken = s->mistake.size && st->dialogue != DIALOGUE_TYPES;
    st->headroom = mistaken ? mistake_draw(s, u->canvas, open) + GAP : 0;
    int32_t typed = side_panels(st, u, room);
    if (typed >= 0) set_typed(a, typed);
    if (tac_world_ended(scene_world(st->scene)))
        banner_draw(u->canvas, middle, ACCENT,
                    words_of("%s. The menu starts it afresh.", outcome_of(st->scene, 0).text).text);
    if (!u->blocked)
        (s->placing ? take_placing : take_dragging)(a, to_world(&st->scene->camera, u->in.pointer));
    field_take_input(st, u);
    draw_dialogues(a);
    bulletin_draw_refusal(&st->bulletin, u->canvas, (point){middle.x, room.y + room.h - 150});
    stage_take_keys(st, u);
}
