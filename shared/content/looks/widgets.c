/* Reading <panel> and the widgets that it holds. docs/screens.md describes them. */
#include <math.h>

#include "content/looks/reader.h"

#define LONGEST 4096.0F /* in interface units */
#define ANCHORS "top-left top top-right left middle right bottom-left bottom bottom-right"

static const tac_ink text_ink = {.colour = {233, 237, 242, 255}};
static const tac_ink panel_fill = {.colour = {22, 28, 36, 235}};
static const tac_ink panel_edge = {.colour = {54, 65, 80, 255}};

const tac_formula *tac_look_subject(tac_look_reader *reader, const tac_xml *node, const char *name,
                                    bool may_be_type)
{
    const tac_formula *formula = tac_look_formula(reader, node, name);
    if (!formula || formula->expr->kind == TAC_ENTITY ||
        (may_be_type && formula->expr->kind == TAC_TYPE))
        return formula;
    TAC_MISTAKE(reader, tac_xml_get(node, name).spot, "'%s' must give %s, but this is %s", name,
                may_be_type ? "a type or an entity" : "an entity",
                tac_describe_kind(formula->expr->kind));
    return NULL;
}

static tac_widget read_common(tac_look_reader *reader, const tac_xml *node, tac_widget_kind kind)
{
    tac_widget w = {kind};
    if (kind != TAC_WIDGET_BUTTON) w.when = tac_look_condition(reader, node, "when");
    w.owner = tac_look_formula(reader, node, "owner");
    w.width = tac_look_number(reader, node, "width", 1, LONGEST, 0);
    w.height = tac_look_number(reader, node, "height", 1, LONGEST, 0);
    return w;
}

static int32_t read_align(tac_look_reader *reader, const tac_xml *node, tac_align fallback)
{
    return tac_read_choice(reader->report, node, "align", "start middle end", (int32_t)fallback);
}

/* The widget's direction, gap, fill and edge are the defaults. */
static void read_layout(tac_look_reader *reader, const tac_xml *node, tac_widget *w)
{
    w->direction =
        tac_read_choice(reader->report, node, "direction", "column row stack", w->direction);
    bool is_ragged = w->direction == TAC_DIRECTION_COLUMN && w->kind != TAC_WIDGET_BUTTON;
    w->align = read_align(reader, node, is_ragged ? TAC_ALIGN_START : TAC_ALIGN_MIDDLE);
    w->gap = tac_look_number(reader, node, "gap", -LONGEST, LONGEST, w->gap);
    w->fill = tac_look_ink(reader, node, "fill", w->fill);
    w->edge =
        tac_look_ink(reader, node, "edge", tac_xml_get(node, "fill").text ? (tac_ink){0} : w->edge);
    bool has_plate = w->fill.kind || w->fill.colour.a || w->edge.kind || w->edge.colour.a;
    w->padding = tac_look_number(reader, node, "padding", 0, LONGEST, has_plate ? 10 : 0);
}

static void read_panel(tac_look_reader *reader, const tac_xml *node, bool is_nested)
{
    tac_widget w = read_common(reader, node, TAC_WIDGET_PANEL);
    w.gap = 6;
    if (is_nested) {
        tac_refuse_attributes(reader->report, node, "anchor", "is only for an outermost <panel>");
    } else {
        w.anchor = tac_read_choice(reader->report, node, "anchor", ANCHORS, 0);
        w.fill = panel_fill;
        w.edge = panel_edge;
    }
    read_layout(reader, node, &w);
    tac_look_add_widget(reader, node, w);
}

/* Reads `in`, and puts the item's name in scope. Returns false after a mistake. */
static bool read_items(tac_look_reader *reader, const tac_xml *node, tac_environment *env,
                       tac_repetition *r)
{
    const tac_text in = tac_xml_get(node, "in");
    const tac_text name = tac_xml_get(node, "name");
    reader->names.labels = (tac_labels){0};
    if (tac_schema_type(reader->schema, in.text) > 0)
        return tac_resolve_set(reader->resolver, in, &r->source) &&
               tac_add_local(env, name, (tac_shape){TAC_ENTITY});
    tac_parser parser = tac_open_parser(env, in);
    const tac_token first = tac_take(&parser);
    const bool is_sequence = tac_starts_sequence(&parser, first);
    const tac_sequence sequence =
        is_sequence ? tac_parse_sequence(&parser, first) : (tac_sequence){0};
    if (parser.token.kind != TAC_TOKEN_END)
        tac_expected(&parser, "nothing more, since a condition goes in the attribute 'where'");
    if (parser.stopped) return false;
    if (!is_sequence)
        return tac_resolve_set(reader->resolver, first.word, &r->source) &&
               tac_add_local(env, name, (tac_shape){TAC_ENTITY});
    if (!sequence.high) return false;
    r->low = tac_look_wrap(reader, sequence.low);
    r->high = tac_look_wrap(reader, sequence.high);
    r->is_listed = sequence.list.field;
    const tac_expr *count = tac_add_hidden_local(env, TAC_INT, name.spot);
    const tac_term item = tac_sequence_item(&parser, sequence, count, name.spot);
    return item.expr && tac_name_term(env, name, item, r->local);
}

static void add_index(const tac_xml *node, tac_environment *env)
{
    const tac_text index = tac_xml_get(node, "index");
    if (index.text)
        tac_add_local(env, index, (tac_shape){TAC_INT});
    else
        tac_add_hidden_local(env, TAC_INT, node->spot);
}

/* A list continues its parent's row or column unless it says otherwise. */
static void read_list(tac_look_reader *reader, const tac_xml *node, const tac_widget *parent)
{
    tac_widget w = read_common(reader, node, TAC_WIDGET_LIST);
    w.direction = parent->direction;
    w.gap = parent->gap;
    read_layout(reader, node, &w);
    if (w.direction == parent->direction && !tac_xml_get(node, "align").text)
        w.align = parent->align;

    const tac_environment *outer = reader->outer;
    tac_environment env = tac_look_environment(reader);
    tac_repetition *r = &w.repetition;
    r->local = env.local_count;
    if (r->local + 2 > TAC_LIST_LOCALS) {
        TAC_MISTAKE(reader, node->spot, "this <list> is past the limit of %d inside one another",
                    TAC_MAX_NESTED_LISTS);
        return;
    }
    if (!read_items(reader, node, &env, r)) return;
    reader->outer = &env;
    if (r->is_listed) add_index(node, &env);
    r->where = tac_look_condition(reader, node, "where");
    r->by = tac_look_formula(reader, node, "by");
    if (!r->is_listed) add_index(node, &env);
    tac_look_add_widget(reader, node, w);
    reader->outer = outer;
}

static void read_label(tac_look_reader *reader, const tac_xml *node)
{
    tac_widget w = read_common(reader, node, TAC_WIDGET_LABEL);
    w.text = tac_look_phrase(reader, node, "text");
    w.size = tac_look_number(reader, node, "size", 4, 128, 14);
    w.is_bold = tac_read_bool(reader->report, node, "bold", false);
    w.fill = tac_look_ink(reader, node, "fill", text_ink);
    w.align = read_align(reader, node, TAC_ALIGN_START);
    tac_look_add_widget(reader, node, w);
}

static void read_picture(tac_look_reader *reader, const tac_xml *node)
{
    tac_widget w = read_common(reader, node, TAC_WIDGET_PICTURE);
    if (w.width == 0) w.width = w.height > 0 ? w.height : 48;
    if (w.height == 0) w.height = w.width;
    w.size = tac_look_number(reader, node, "size", 1, LONGEST, fminf(w.width, w.height) / 2);
    w.subject = tac_look_subject(reader, node, "type", true);
    if (!tac_xml_get(node, "type").text == !node->first_child)
        TAC_MISTAKE(reader, node->spot,
                    "<picture> needs either 'type', or shapes, sprites or texts inside it");
    else if (node->first_child)
        w.drawing = tac_look_read_picture(reader, node);
    tac_look_add_widget(reader, node, w);
}

static void read_bar(tac_look_reader *reader, const tac_xml *node)
{
    tac_widget w = read_common(reader, node, TAC_WIDGET_BAR);
    w.value = tac_look_formula(reader, node, "value");
    w.max = tac_look_formula(reader, node, "max");
    w.text = tac_look_phrase(reader, node, "label");
    w.fill = tac_look_ink(reader, node, "fill", (tac_ink){0});
    if (w.width == 0) w.width = 120;
    if (w.height == 0) w.height = w.text.count ? 18 : 8;
    tac_look_add_widget(reader, node, w);
}

static void read_button(tac_look_reader *reader, const tac_xml *node)
{
    const tac_expr *it = reader->names.it;
    tac_look_action action = tac_look_read_action(reader, node);
    if (action.command < 0) return;
    const tac_signature *command = &reader->schema->commands.items[action.command];
    tac_widget w = read_common(reader, node, TAC_WIDGET_BUTTON);
    w.when = action.when;
    action.when = NULL;
    w.action = tac_arena_copy(reader->arena, &action, 1, sizeof action);
    w.text = tac_look_phrase(reader, node, "label");
    if (!w.text.count) {
        const struct tac_phrase_part label = {action.label};
        w.text = (tac_phrase){tac_arena_copy(reader->arena, &label, 1, sizeof label), 1};
    }
    if (command->input)
        TAC_MISTAKE(reader, tac_xml_get(node, "command").spot, "'%s' is an input; give it a <bind>",
                    command->name);
    if (!command->max_units)
        tac_refuse_attributes(reader->report, node, "unit", "is for a command that has <units>");
    w.subject = tac_look_subject(reader, node, "unit", false);
    w.size = tac_look_number(reader, node, "size", 4, 128, 14);
    w.gap = 4;
    read_layout(reader, node, &w);
    if (!command->input) tac_look_add_widget(reader, node, w);
    reader->names.it = it;
}

bool tac_look_add_widget(tac_look_reader *reader, const tac_xml *node, tac_widget widget)
{
    tac_look *look = reader->look;
    const int32_t index = look->widgets.count;
    if (!tac_look_has_room(reader, node, index, TAC_MAX_WIDGETS)) return false;
    TAC_APPEND(look->widgets, widget);
    TAC_EACH_CHILD(child, node) {
        switch (child->element) {
        case TAC_XML_PANEL: read_panel(reader, child, true); break;
        case TAC_XML_LIST: read_list(reader, child, &widget); break;
        case TAC_XML_LABEL: read_label(reader, child); break;
        case TAC_XML_PICTURE: read_picture(reader, child); break;
        case TAC_XML_PANEL_BAR: read_bar(reader, child); break;
        case TAC_XML_PANEL_BUTTON: read_button(reader, child); break;
        default: break; /* a button's arguments and a picture's shapes have been read */
        }
    }
    look->widgets.items[index].end = look->widgets.count;
    return true;
}

void tac_look_read_widgets(tac_look_reader *reader)
{
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            switch (node->element) {
            case TAC_XML_PANEL: read_panel(reader, node, false); break;
            case TAC_XML_OBJECTIVE: tac_look_read_objective(reader, node); break;
            case TAC_XML_DIALOGUE: tac_look_read_dialogue(reader, node); break;
            case TAC_XML_SHOT: tac_look_read_shot(reader, node); break;
            default: break;
            }
            reader->names.event = -1;
        }
    }
}
