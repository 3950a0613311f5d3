/* The inspector: an entity's fields, the reasons for what it does, and what ticks cost. */
#include <string.h>

#include "base/text.h"
#include "play/values.h"
#include "screens/stage.h"

enum { ROW = 19 };

static tac_entity first_selected(const stage *st)
{
    return st->selection.ids.count ? st->selection.ids.items[0] : 0;
}

tac_entity inspector_subject(const stage *st)
{
    const inspector *in = &st->inspector;
    tac_entity selected = first_selected(st);
    if (in->visited && in->selected == selected) return in->visited;
    return selected ? selected : TAC_WORLD_ID;
}

tac_entity inspector_question(const stage *st)
{
    return st->inspector.open && st->inspector.tab == TAB_WHY ? inspector_subject(st) : 0;
}

static void visit(stage *st, tac_entity entity)
{
    st->inspector.visited = entity;
    st->inspector.selected = first_selected(st);
    st->inspector.scroll.offset = 0;
}

static bool is_held(const stage *st, tac_entity entity, const tac_field *field)
{
    const scene *s = st->scene;
    if (field->shared || (!st->is_mirror && !s->viewer)) return true;
    return field->send == TAC_SEND_ALL ||
           (field->send == TAC_SEND_OWNER &&
            (!s->viewer || tac_world_owner(scene_world(s), entity) == s->viewer));
}

/* True if a new value was typed. */
static bool draw_field(stage *st, ui *u, box row, tac_entity entity, int32_t number)
{
    inspector *in = &st->inspector;
    const tac_world *world = scene_world(st->scene);
    const tac_field *field = &world->schema->fields.items[number];
    canvas *c = u->canvas;
    bool marked = entity == in->marked_entity && number == in->marked_field;
    if (marked && in->seeks_mark) {
        in->scroll.offset += row.y - box_middle(c->clip).y;
        in->seeks_mark = false;
    }
    if (!boxes_meet(row, c->clip)) return false;
    bool changed = scene_changed(st->scene, entity, number);
    words label =
        words_of("%s.%s", world->schema->components.items[field->component].name, field->name);
    if (changed) canvas_rounded(c, row, 3, colour_faded(ACCENT, 0.13F));
    if (marked) canvas_outline(c, row, 3, 1.5F, BAD);
    text_put(c, box_inset(cut_left(&row, 124, 0), 8, 0), pen_in(CODE, changed ? ACCENT : DIM),
             field->name);
    if (in->edited == number && u->focus == in->typed)
        return ui_field(u, row, label.text, in->typed, sizeof in->typed, FIELD_CODE);

    words value = field_words(world, entity, number);
    tac_entity other =
        field->kind == TAC_ENTITY && !field->max ? tac_world_get(world, entity, number) : 0;
    bool links = other > 0 && tac_world_locate(world, other);
    bool edits = in->edits && !field->shared;
    if ((edits || links) && ui_plate(u, row, label.text, IS_FLAT)) {
        in->edited = number;
        tac_text_copy_printable(in->typed, sizeof in->typed, value.text, strlen(value.text));
        if (edits)
            ui_focus(u, in->typed);
        else
            visit(st, other);
    }
    if (changed)
        ui_tip(u, row, label.text,
               words_of("On the tick before: %s",
                        field_words(st->scene->before.world, entity, number).text)
                   .text);
    if (links)
        value =
            words_of("%d (%s)", other, tac_world_type_name(world, tac_world_type_of(world, other)));
    text_put(c, box_inset(row, 8, 0),
             pen_in(CODE, links           ? CALM
                          : field->shared ? DIM
                                          : INK),
             *value.text ? value.text : "empty");
    return false;
}

static int32_t draw_fields(stage *st, ui *u, box *room, tac_entity entity)
{
    const tac_world *world = scene_world(st->scene);
    const tac_type *type = &world->schema->types.items[tac_world_type_of(world, entity)];
    int32_t typed = -1;
    /* Those with something to show come first. */
    for (int bare = 0; bare < 2; bare++) {
        for (int32_t p = 0; p < type->part_count; p++) {
            int32_t number = type->parts[p].component;
            const tac_component *component = &world->schema->components.items[number];
            int32_t end = component->first_field + component->field_count;
            int32_t held = 0;
            for (int32_t f = component->first_field; f < end; f++)
                held += is_held(st, entity, &world->schema->fields.items[f]);
            if ((held == 0) != bare) continue;
            bool on = tac_world_enabled(world, entity, number);
            bool switched = scene_had(st->scene, entity) &&
                            on != tac_world_enabled(st->scene->before.world, entity, number);
            box head = cut_top(room, ROW + 3, 0);
            text_put(u->canvas, cut_right(&head, 30, 0),
                     pen_at(pen_in(SMALL, switched ? ACCENT
                                          : on     ? GOOD
                                                   : DIM),
                            ALIGN_RIGHT),
                     on ? "on" : "off");
            text_put(u->canvas, head, (pen){12, on ? INK : DIM, FACE_BOLD}, component->name);
            for (int32_t f = component->first_field; f < end; f++)
                if (is_held(st, entity, &world->schema->fields.items[f]) &&
                    draw_field(st, u, cut_top(room, ROW, 0), entity, f))
                    typed = f;
        }
    }
    return typed;
}

static void draw_reasons(stage *st, canvas *c, box *room)
{
    const char *text = tac_buffer_text(&st->inspector.why);
    if (st->is_mirror)
        text = "A live match does not send what the deciders think. Open its replay to see why.";
    while (*text) {
        size_t indent = strspn(text, " ");
        size_t length = strcspn(text, "\n");
        words line = words_of("%.*s", (int)(length - indent), text + indent);
        bool yes = !strncmp(line.text, "on ", 3) || !strncmp(line.text, "yes ", 4);
        bool no = !strncmp(line.text, "off ", 4) || !strncmp(line.text, "no ", 3);
        pen p = !indent ? (pen){12, INK, FACE_BOLD} : pen_in(CODE, yes ? GOOD : no ? DIM : INK);
        box b = {room->x + 3 * least((float)indent, 16), room->y + (indent ? 0.0F : 4),
                 room->w - 3 * least((float)indent, 16)};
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
        highest = most(highest, values[i]);
        mean += values[i] / (float)count;
    }
    int digits = highest < 10 ? 2 : 0;
    text_put(c, cut_top(&b, 18, 0), (pen){12, INK, FACE_BOLD}, label);
    text_print(c, cut_top(&b, 16, 4), SMALL, "mean %.*f %s, most %.*f, over %d ticks", digits,
               (double)mean, unit, digits, (double)highest, count);
    canvas_rounded(c, b, 5, WELL);
    if (highest > 0) plot_draw(c, box_inset(b, 6, 6), values, count, 1, (point){0, highest}, CALM);
}

static void draw_costs(const meter *m, canvas *c, box room)
{
    float height = least(room.h / 2 - 20, 140);
    draw_cost(c, cut_top(&room, height, 10), m->time_label, m->milliseconds, m->count, "ms");
    draw_cost(c, cut_top(&room, height, 6), m->bytes_label, m->bytes, m->count, "B");
    text_print(c, cut_top(&room, 18, 0), SMALL, "%d of %d blocks were dirty on the last",
               m->dirty_blocks, m->blocks);
}

static void draw_heading(stage *st, ui *u, box row, tac_entity entity)
{
    const tac_world *world = scene_world(st->scene);
    tac_entity seat = tac_world_seat(world, tac_world_owner(world, entity));
    if (entity != TAC_WORLD_ID &&
        ui_button(u, ui_cut_button(u, &row, "World", ALIGN_RIGHT), "World", IS_FLAT))
        visit(st, TAC_WORLD_ID);
    if (seat && seat != entity &&
        ui_button(u, ui_cut_button(u, &row, "Seat", ALIGN_RIGHT), "Seat", IS_FLAT))
        visit(st, seat);
    if (entity == TAC_WORLD_ID)
        text_put(u->canvas, row, STRONG, "The world");
    else if (!tac_world_locate(world, entity))
        text_print(u->canvas, row, QUIET, "%d is not here now", entity);
    else
        text_put(u->canvas, row, STRONG, entity_words(world, entity).text);
}

static void turn_to(inspector *in, ui *u, inspector_tab tab)
{
    in->tab = tab;
    in->scroll.offset = 0;
    if (tab == TAB_FIND) ui_focus(u, in->sought);
}

static void go_to_found(stage *st, ui *u, tac_entity entity)
{
    if (!entity) return;
    selection_set(&st->selection, scene_piece(st->scene, entity) ? entity : 0);
    selection_middle(&st->selection, st->scene, &st->scene->camera.centre);
    visit(st, entity);
    turn_to(&st->inspector, u, TAB_FIELDS);
}

int32_t inspector_panel(stage *st, ui *u, box b)
{
    static const char *const tabs[] = {"Fields", "Why", "Cost", "Find"};
    static const char *const overlays[OVERLAY_COUNT][2] = {
        {"Paths", "Where each is going, by the corners of its route where this client holds them."},
        {"Sight", "The range of vision in the owner's colour, that of sensors in white, and what "
                  "each has sensed."},
        {"Layers",
         "The update layer that each is in, where this client holds it. 1 runs most often."},
        {"Dirty", "A ring round each entity that this tick changed."}};
    inspector *in = &st->inspector;
    tac_entity entity = inspector_subject(st);
    b = ui_panel(u, b, 10);
    draw_heading(st, u, cut_top(&b, 24, 6), entity);
    box row = cut_top(&b, 24, 8);
    for (int32_t t = 0; t < TAC_COUNT(tabs); t++)
        if (ui_button(u, cut_left(&row, (b.w - 12) / 4, 4), tabs[t],
                      (int32_t)in->tab == t ? IS_ON : IS_PLAIN))
            turn_to(in, u, (inspector_tab)t);
    row = cut_bottom(&b, 24, 8);
    text_put(u->canvas, cut_left(&row, 48, 0), SMALL, "Overlay");
    for (int32_t o = 0; o < OVERLAY_COUNT; o++) {
        box button = cut_left(&row, (b.w - 60) / OVERLAY_COUNT, 4);
        bool empty = o == OVERLAY_LAYERS && !scene_has_layers(st->scene);
        int state = in->overlays[o] ? IS_ON : IS_PLAIN;
        in->overlays[o] ^= ui_button(u, button, overlays[o][0], empty ? IS_OFF : state);
        ui_tip(u, button, overlays[o][0],
               empty ? "This game has no update layers." : overlays[o][1]);
    }
    if (in->tab == TAB_COST) draw_costs(&st->meter, u->canvas, b);
    if (in->tab == TAB_FIND) {
        go_to_found(st, u, finder_draw(st, u, b));
        return -1;
    }
    if (in->tab == TAB_COST || !tac_world_locate(scene_world(st->scene), entity)) return -1;
    box room = ui_scroll_begin(u, b, &in->scroll);
    int32_t typed = in->tab == TAB_FIELDS ? draw_fields(st, u, &room, entity) : -1;
    if (in->tab == TAB_WHY) draw_reasons(st, u->canvas, &room);
    ui_scroll_end(u, b, &in->scroll, room);
    return typed;
}
