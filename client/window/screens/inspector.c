/* The inspector: an entity's fields, the reasons for what it does, its log, and what ticks cost. */
#include <string.h>

#include "base/text.h"
#include "play/values.h"
#include "screens/match_view.h"
#include <tactus/tools.h>

enum { ROW = 19 };

static tac_entity first_selected(const match_view *mv)
{
    return mv->selection.ids.count ? mv->selection.ids.items[0] : 0;
}

tac_entity inspector_subject(const match_view *mv)
{
    const inspector *in = &mv->inspector;
    tac_entity selected = first_selected(mv);
    if (in->visited && in->selected == selected) return in->visited;
    return selected ? selected : TAC_WORLD_ID;
}

tac_entity inspector_why_entity(const match_view *mv)
{
    return mv->inspector.open && mv->inspector.tab == TAB_WHY ? inspector_subject(mv) : 0;
}

bool explain_step(tac_match *match, tac_entity entity, tac_buffer *why, tac_error *error)
{
    tac_report *report = tac_match_explain_step(match, entity, error);
    if (!report) return false;
    tac_buffer_print(why, "%s", tac_report_text(report));
    tac_report_destroy(report);
    return true;
}

static void visit(match_view *mv, tac_entity entity)
{
    mv->inspector.visited = entity;
    mv->inspector.selected = first_selected(mv);
    mv->inspector.scroll.offset = 0;
}

static bool is_held(const match_view *mv, tac_entity entity, int32_t field)
{
    const scene *s = mv->scene;
    tac_send send = tac_field_send(scene_world(s), field);
    if (tac_field_shared(scene_world(s), field) || (!mv->is_mirror && !s->viewer)) return true;
    if (send == TAC_SEND_ALL || send == TAC_SEND_NONE) return send == TAC_SEND_ALL;
    int32_t owner = tac_world_owner(scene_world(s), entity);
    return !s->viewer || owner == s->viewer ||
           (send == TAC_SEND_TEAM && tac_seats_are_friends(scene_world(s), owner, s->viewer));
}

/* Returns true if the user has entered a new value. */
static bool draw_field(match_view *mv, ui *u, box row, tac_entity entity, int32_t number)
{
    inspector *in = &mv->inspector;
    const tac_world *world = scene_world(mv->scene);
    const char *name = tac_field_name(world, number);
    bool shared = tac_field_shared(world, number);
    canvas *c = u->canvas;
    bool marked = entity == in->marked_entity && number == in->marked_field;
    if (marked && in->seeks_mark) {
        in->scroll.offset += row.y - box_centre(c->clip).y;
        in->seeks_mark = false;
    }
    if (!boxes_overlap(row, c->clip)) return false;
    bool changed = scene_changed(mv->scene, entity, number);
    short_string label =
        string_of("%s.%s", tac_component_name(world, tac_field_component(world, number)), name);
    if (changed) canvas_rounded(c, row, 3, colour_faded(ACCENT, 0.13F));
    if (marked) canvas_outline(c, row, 3, 1.5F, BAD);
    text_put(c, box_inset(cut_left(&row, 124, 0), 8, 0), pen_in(CODE, changed ? ACCENT : DIM),
             name);
    if (in->edited == number && u->focus == in->typed)
        return ui_field(u, row, label.text, in->typed, sizeof in->typed, FIELD_CODE);

    short_string value = field_string(world, entity, number, TAC_FORMAT_ROUNDED);
    const short_string exact = field_string(world, entity, number, TAC_FORMAT_SHORT);
    tac_entity other =
        tac_field_kind(world, number) == TAC_ENTITY && !tac_field_capacity(world, number)
            ? tac_world_get(world, entity, number)
            : 0;
    bool links = other > 0 && tac_world_alive(world, other);
    bool edits = in->edits && !shared;
    if ((edits || links) && ui_blank_button(u, row, label.text, IS_FLAT)) {
        in->edited = number;
        tac_text_copy_printable(in->typed, sizeof in->typed, exact.text, strlen(exact.text));
        if (edits)
            ui_focus(u, in->typed);
        else
            visit(mv, other);
    }
    if (changed)
        ui_tip(
            u, row, label.text,
            string_of("It is %s. On the tick before: %s", exact.text,
                      field_string(mv->scene->before.world, entity, number, TAC_FORMAT_SHORT).text)
                .text);
    else if (strcmp(value.text, exact.text) != 0)
        ui_tip(u, row, label.text, string_of("It is %s.", exact.text).text);
    if (links)
        value = string_of("%d (%s)", other,
                          tac_world_type_name(world, tac_world_type_of(world, other)));
    text_put(c, box_inset(row, 8, 0),
             pen_in(CODE, links    ? CALM
                          : shared ? DIM
                                   : INK),
             *value.text ? value.text : "empty");
    return false;
}

static int32_t draw_fields(match_view *mv, ui *u, box *room, tac_entity entity)
{
    const tac_world *world = scene_world(mv->scene);
    int32_t type = tac_world_type_of(world, entity);
    int32_t typed = -1;
    /* Components that have fields to show come first. */
    for (int bare = 0; bare < 2; bare++) {
        for (int32_t i = 0, number; (number = tac_type_component(world, type, i)) >= 0; i++) {
            int32_t count = 0;
            int32_t first = tac_component_fields(world, number, &count);
            int32_t held = 0;
            for (int32_t f = first; f < first + count; f++) held += is_held(mv, entity, f);
            if ((held == 0) != bare) continue;
            bool on = tac_world_enabled(world, entity, number);
            bool switched = scene_had(mv->scene, entity) &&
                            on != tac_world_enabled(mv->scene->before.world, entity, number);
            box head = cut_top(room, ROW + 3, 0);
            text_put(u->canvas, cut_right(&head, 30, 0),
                     pen_at(pen_in(SMALL, switched ? ACCENT
                                          : on     ? GOOD
                                                   : DIM),
                            ALIGN_RIGHT),
                     on ? "on" : "off");
            text_put(u->canvas, head, (pen){12, on ? INK : DIM, FACE_BOLD},
                     tac_component_name(world, number));
            for (int32_t f = first; f < first + count; f++)
                if (is_held(mv, entity, f) && draw_field(mv, u, cut_top(room, ROW, 0), entity, f))
                    typed = f;
        }
    }
    return typed;
}

static void draw_reasons(match_view *mv, canvas *c, box *room)
{
    const char *text = tac_buffer_text(&mv->inspector.why);
    if (mv->is_mirror)
        text = "A live match does not send what the deciders think. Open its replay to see why.";
    /* The summary comes first, and ends at an empty line. */
    const char *details = strstr(text, "\n\n");
    for (; details && text <= details; text += strcspn(text, "\n") + 1) {
        short_string line = string_of("%.*s", (int)strcspn(text, "\n"), text);
        cut_top(room, text_wrap(c, (box){room->x, room->y, room->w}, (pen){13, INK}, line.text), 5);
    }
    while (*text) {
        size_t indent = strspn(text, " ");
        size_t length = strcspn(text, "\n");
        short_string line = string_of("%.*s", (int)(length - indent), text + indent);
        bool yes = !strncmp(line.text, "on ", 3) || !strncmp(line.text, "yes ", 4);
        bool no = !strncmp(line.text, "off ", 4) || !strncmp(line.text, "no ", 3);
        pen p = !indent ? (pen){12, INK, FACE_BOLD} : pen_in(CODE, yes ? GOOD : no ? DIM : INK);
        box b = {room->x + 3 * min_float((float)indent, 16), room->y + (indent ? 0.0F : 4),
                 room->w - 3 * min_float((float)indent, 16)};
        cut_top(room, text_wrap(c, b, p, line.text), indent ? 0 : 6);
        text += length + (text[length] != '\0');
    }
}

static void draw_cost(canvas *c, box b, const char *label, const float *values, int32_t count,
                      const char *unit)
{
    float highest = 0;
    float mean = 0;
    for (int32_t i = 0; i < count; i++) {
        highest = max_float(highest, values[i]);
        mean += values[i] / (float)count;
    }
    int digits = highest < 10 ? 2 : 0;
    text_put(c, cut_top(&b, 18, 0), (pen){12, INK, FACE_BOLD}, label);
    text_print(c, cut_top(&b, 16, 4), SMALL, "mean %.*f %s, most %.*f, over %d ticks", digits,
               (double)mean, unit, digits, (double)highest, count);
    canvas_rounded(c, b, 5, WELL);
    if (highest > 0) plot_draw(c, box_inset(b, 6, 6), values, count, 1, (point){0, highest}, CALM);
}

static void draw_costs(const tick_costs *m, canvas *c, box room)
{
    float height = min_float(room.h / 2 - 20, 140);
    draw_cost(c, cut_top(&room, height, 10), m->time_label, m->milliseconds, m->count, "ms");
    draw_cost(c, cut_top(&room, height, 6), m->bytes_label, m->bytes, m->count, "B");
    text_print(c, cut_top(&room, 18, 0), SMALL, "%d of %d blocks were dirty on the last",
               m->dirty_blocks, m->blocks);
}

static void draw_prediction(const match_view *mv, canvas *c, box *room)
{
    const prediction_stats *p = &mv->prediction;
    text_put(c, cut_top(room, 18, 0), (pen){12, INK, FACE_BOLD},
             mv->scene->predicts_from_view ? "Predicting from the view" : "Predicting everything");
    text_print(c, cut_top(room, 16, 0), SMALL, "lead %d ticks, input delay %d ticks", p->lead_ticks,
               p->delay_ticks);
    text_print(c, cut_top(room, 16, 10), SMALL, "%lld rollbacks, the longest of %d ticks",
               (long long)p->rollbacks, p->longest_rollback_ticks);
}

static void draw_heading(match_view *mv, ui *u, box row, tac_entity entity)
{
    const tac_world *world = scene_world(mv->scene);
    tac_entity seat = tac_world_seat(world, tac_world_owner(world, entity));
    if (entity != TAC_WORLD_ID &&
        ui_button(u, ui_cut_button(u, &row, "World", ALIGN_RIGHT), "World", IS_FLAT))
        visit(mv, TAC_WORLD_ID);
    if (seat && seat != entity &&
        ui_button(u, ui_cut_button(u, &row, "Seat", ALIGN_RIGHT), "Seat", IS_FLAT))
        visit(mv, seat);
    if (entity == TAC_WORLD_ID)
        text_put(u->canvas, row, STRONG, "The world");
    else if (!tac_world_alive(world, entity))
        text_print(u->canvas, row, QUIET, "%d is not here now", entity);
    else
        text_put(u->canvas, row, STRONG, entity_string(world, entity).text);
}

static void turn_to(inspector *in, ui *u, inspector_tab tab)
{
    in->tab = tab;
    in->scroll.offset = 0;
    if (tab == TAB_FIND) ui_focus(u, in->sought);
}

static void go_to_found(match_view *mv, ui *u, tac_entity entity)
{
    if (!entity) return;
    selection_set(&mv->selection, scene_actor(mv->scene, entity) ? entity : 0);
    selection_middle(&mv->selection, mv->scene, &mv->scene->camera.centre);
    visit(mv, entity);
    turn_to(&mv->inspector, u, TAB_FIELDS);
}

int32_t inspector_panel(match_view *mv, ui *u, box b)
{
    static const char *const tabs[] = {"Fields", "Why", "Log", "Cost", "Find"};
    static const char *const overlays[OVERLAY_COUNT][2] = {
        {"Paths", "Where each is going, by the corners of its route where this client holds them."},
        {"Sight", "The range of vision in the owner's colour, that of sensors in white, and what "
                  "each has sensed."},
        {"Layers",
         "The update layer that each is in, where this client holds it. 1 runs most often."},
        {"Dirty", "A ring round each entity that this tick changed."}};
    inspector *in = &mv->inspector;
    tac_entity entity = inspector_subject(mv);
    b = ui_panel(u, b, 10);
    draw_heading(mv, u, cut_top(&b, 24, 6), entity);
    box row = cut_top(&b, 24, 8);
    for (int32_t t = 0; t < TAC_COUNT(tabs); t++)
        if (ui_button(u, cut_left(&row, (b.w - 16) / 5, 4), tabs[t],
                      (int32_t)in->tab == t ? IS_ON : IS_PLAIN))
            turn_to(in, u, (inspector_tab)t);
    row = cut_bottom(&b, 24, 8);
    text_put(u->canvas, cut_left(&row, 48, 0), SMALL, "Overlay");
    for (int32_t o = 0; o < OVERLAY_COUNT; o++) {
        box button = cut_left(&row, (b.w - 60) / OVERLAY_COUNT, 4);
        bool empty = o == OVERLAY_LAYERS && !scene_has_layers(mv->scene);
        int state = in->overlays[o] ? IS_ON : IS_PLAIN;
        in->overlays[o] ^= ui_button(u, button, overlays[o][0], empty ? IS_OFF : state);
        ui_tip(u, button, overlays[o][0],
               empty ? "This game has no update layers." : overlays[o][1]);
    }
    if (in->tab == TAB_COST && mv->prediction.predicts) draw_prediction(mv, u->canvas, &b);
    if (in->tab == TAB_COST) draw_costs(&mv->costs, u->canvas, b);
    if (in->tab == TAB_FIND) {
        go_to_found(mv, u, entity_search_draw(mv, u, b));
        return -1;
    }
    if (in->tab == TAB_COST || !tac_world_alive(scene_world(mv->scene), entity)) return -1;
    box room = ui_scroll_begin(u, b, &in->scroll);
    int32_t typed = in->tab == TAB_FIELDS ? draw_fields(mv, u, &room, entity) : -1;
    if (in->tab == TAB_WHY) draw_reasons(mv, u->canvas, &room);
    if (in->tab == TAB_LOG) inspector_draw_log(mv, u->canvas, &room, entity);
    ui_scroll_end(u, b, &in->scroll, room);
    return typed;
}
