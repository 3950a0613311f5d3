/* Reading the <bind> elements, which say what controls set each input. A look that has none gets
 * defaults. */
#include <string.h>

#include "content/looks/reader.h"

#define DEFAULT_REACH 5.0F

/* Names are compared without regard to case. */
static tac_control find_control(const char *name)
{
    for (int32_t control = 0; control < TAC_CONTROL_COUNT; control++) {
        const char *known = tac_control_name((int32_t)control);
        size_t at = 0;
        while (known && known[at] && known[at] == tac_to_lower(name[at])) at++;
        if (known && !known[at] && !name[at]) return (tac_control)control;
    }
    return TAC_CONTROL_NONE;
}

static tac_control read_control(tac_look_reader *reader, tac_text name)
{
    tac_control found = find_control(name.text);
    if (found) return found;
    tac_suggestion near = {.word = name.text};
    for (int32_t control = 0; control < TAC_CONTROL_COUNT; control++)
        if (tac_control_name(control)) tac_suggestion_consider(&near, tac_control_name(control));
    TAC_MISTAKE(reader, name.spot, "there is no key or control '%s'%s", name.text,
                tac_suggestion_or(&near, "; write a name such as w, space, left-shift, mouse-left "
                                         "or pad-a"));
    return TAC_CONTROL_NONE;
}

/* Returns the input's kind of command, or -1. */
static int32_t read_input(tac_look_reader *reader, tac_text name)
{
    tac_suggestion near = {.word = name.text};
    for (int32_t c = 0; c < reader->schema->commands.count; c++) {
        const tac_signature *signature = &reader->schema->commands.items[c];
        if (!signature->input) continue;
        if (!strcmp(signature->name, name.text)) return c;
        tac_suggestion_consider(&near, signature->name);
    }
    TAC_MISTAKE(reader, name.spot, "there is no input '%s'%s", name.text,
                tac_suggestion_or(&near, "; declare it in <inputs>"));
    return -1;
}

/* Returns why a control cannot set an input of this kind, or NULL if it can. `has_direction` says
 * that the control is listed under `negative` or `positive`. */
static const char *objection(tac_control control, tac_input_kind kind, bool has_direction)
{
    bool is_point = control >= TAC_PAD_LEFT_STICK;
    bool is_analogue = control >= TAC_PAD_LEFT_X && !is_point;
    if (control == TAC_KEY_ESCAPE) return "it always opens the menu";
    if (kind == TAC_INPUT_POINTER)
        return is_point ? NULL : "a pointer takes mouse, pad-left-stick or pad-right-stick";
    if (is_point) return "it gives a point, which only a pointer takes";
    if (kind == TAC_INPUT_BUTTON && is_analogue && control < TAC_PAD_LEFT_TRIGGER)
        return "it runs from -1 to 1, which only an axis takes";
    if (kind == TAC_INPUT_AXIS && !is_analogue && !has_direction)
        return "an axis needs its direction, so list it under 'negative' or 'positive'";
    return NULL;
}

static void add_binding(tac_look_reader *reader, tac_binding binding)
{
    binding.label = tac_look_words(reader, reader->schema->commands.items[binding.input].name);
    TAC_APPEND(reader->look->bindings, binding);
}

static void read_list(tac_look_reader *reader, const tac_xml *node, const char *attribute,
                      tac_binding binding)
{
    const tac_signature *input = &reader->schema->commands.items[binding.input];
    tac_text_map map = {tac_xml_get(node, attribute)};
    bool has_direction = strcmp(attribute, "to") != 0;
    if (!map.text.text) return;
    if (has_direction && input->input != TAC_INPUT_AXIS) {
        TAC_MISTAKE(reader, map.text.spot, "'%s' is for an axis, and '%s' is a %s; use 'to'",
                    attribute, input->name, tac_input_kind_name(input->input));
        return;
    }
    for (tac_text word = {0}; tac_text_next_word(reader->arena, &map, &word);) {
        int32_t count = reader->look->bindings.count;
        binding.control = read_control(reader, word);
        if (!binding.control) continue;
        const char *why = objection(binding.control, input->input, has_direction);
        if (why) {
            TAC_MISTAKE(reader, word.spot, "'%s' cannot set '%s': %s", word.text, input->name, why);
            continue;
        }
        if (!tac_look_has_room(reader, node, count, TAC_MAX_LOOK_ITEMS)) return;
        reader->binding_spots[count] = word.spot;
        add_binding(reader, binding);
    }
}

static void read_bind(tac_look_reader *reader, const tac_xml *node)
{
    tac_binding binding = {read_input(reader, tac_xml_get(node, "input")), .sign = -1};
    if (!reader->binding_spots)
        reader->binding_spots = TAC_ARENA_NEW(reader->arena, tac_source_span, TAC_MAX_LOOK_ITEMS);
    if (binding.input < 0) return;
    if (!tac_xml_get(node, "to").text && !tac_xml_get(node, "negative").text &&
        !tac_xml_get(node, "positive").text)
        TAC_MISTAKE(reader, node->spot, "<bind> needs 'to', 'negative' or 'positive'");
    binding.reach = tac_look_number(reader, node, "reach", 0, 32767, DEFAULT_REACH);
    read_list(reader, node, "negative", binding);
    binding.sign = 1;
    read_list(reader, node, "positive", binding);
    read_list(reader, node, "to", binding);
}

/* --- Defaults. Each input takes the first row that suits it and is still free. */

typedef struct default_row {
    tac_input_kind kind;
    const char *positive[4], *negative[3];
    bool is_vertical, uses_mouse_button;
} default_row;

static const default_row default_rows[] = {
    {TAC_INPUT_AXIS, {"d", "right", "pad-right", "pad-left-x"}, {"a", "left", "pad-left"}},
    {TAC_INPUT_AXIS, {"s", "down", "pad-down", "pad-left-y"}, {"w", "up", "pad-up"}, true},
    {TAC_INPUT_AXIS, {"e", "pad-right-shoulder"}, {"q", "pad-left-shoulder"}},
    {TAC_INPUT_AXIS, {"f"}, {"r"}, true},
    {TAC_INPUT_POINTER, {"mouse", "pad-right-stick"}},
    {TAC_INPUT_BUTTON, {"mouse-left", "pad-right-trigger"}, .uses_mouse_button = true},
    {TAC_INPUT_BUTTON, {"space", "pad-a"}},
    {TAC_INPUT_BUTTON, {"mouse-right", "pad-left-trigger"}, .uses_mouse_button = true},
    {TAC_INPUT_BUTTON, {"left-shift", "pad-b"}},
    {TAC_INPUT_BUTTON, {"z", "pad-x"}},
    {TAC_INPUT_BUTTON, {"x", "pad-y"}},
    {TAC_INPUT_BUTTON, {"c"}},
    {TAC_INPUT_BUTTON, {"v"}},
};

static void add_default_row(tac_look_reader *reader, int32_t input, const default_row *row)
{
    for (int32_t i = 0; i < TAC_COUNT(row->negative) && row->negative[i]; i++)
        add_binding(reader,
                    (tac_binding){input, find_control(row->negative[i]), -1, DEFAULT_REACH});
    for (int32_t i = 0; i < TAC_COUNT(row->positive) && row->positive[i]; i++)
        add_binding(reader, (tac_binding){input, find_control(row->positive[i]), 1, DEFAULT_REACH});
}

static bool is_named_vertical(const tac_signature *input)
{
    const char *last_word = strrchr(input->name, '_');
    return input->input == TAC_INPUT_AXIS && !strcmp(last_word ? last_word + 1 : input->name, "y");
}

/* Mouse buttons are bound only if the mouse aims, and is not needed for selecting units. */
static void add_default_bindings(tac_look_reader *reader)
{
    const tac_schema *schema = reader->schema;
    bool has_pointer = false;
    bool selects = false;
    bool taken[TAC_COUNT(default_rows)] = {0};
    for (int32_t c = TAC_COMMAND_FIRST_DECLARED; c < tac_look_declared_end(schema); c++) {
        has_pointer |= schema->commands.items[c].input == TAC_INPUT_POINTER;
        selects |= schema->commands.items[c].max_units > 0;
    }
    for (int32_t c = 0; c < schema->commands.count; c++) {
        const tac_signature *input = &schema->commands.items[c];
        for (int32_t r = 0; r < TAC_COUNT(default_rows); r++) {
            const default_row *row = &default_rows[r];
            if (taken[r] || row->kind != input->input ||
                (is_named_vertical(input) && !row->is_vertical) ||
                (row->uses_mouse_button && (!has_pointer || selects)))
                continue;
            add_default_row(reader, c, row);
            taken[r] = true;
            break;
        }
    }
}

void tac_look_read_bindings(tac_look_reader *reader)
{
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element == TAC_XML_BIND) read_bind(reader, node);
        }
    }
    if (!reader->binding_spots) add_default_bindings(reader);
}

/* --- Clashes. */

/* Returns what a player would use a control for if it were not bound, or NULL. */
static const char *other_use(const tac_look *look, tac_control control)
{
    static const struct {
        const char *name, *use;
        bool needs_panels;
    } uses[] = {{"enter", "chat"},
                {"keypad-enter", "chat"},
                {"tab", "the figures"},
                {"f1", "the list of keys"},
                {"f2", "pausing"},
                {"pause", "pausing"},
                {"f3", "the inspector"},
                {"f5", "the list of players"},
                {"f6", "marking the map"},
                {"f7", "the speed"},
                {"f8", "the speed"},
                {"f5", "the list of players"},
                {"f6", "marking the map"},
                {"f7", "the match's speed"},
                {"f8", "the match's speed"},
                {"f9", "muting"},
                {"f10", "the menu"},
                {"f11", "full screen"},
                {"f12", "taking a picture"},
                {"f4", "following the selection", true},
                {"space", "going to an alert", true},
                {"home", "resetting the view", true},
                {"minus", "zooming", true},
                {"equals", "zooming", true},
                {"wheel-up", "zooming", true},
                {"wheel-down", "zooming", true},
                {"mouse-left", "selecting", true},
                {"mouse-middle", "moving the view", true},
                {"mouse-right", "giving orders", true}};
    const char *name = tac_control_name((int32_t)control);
    for (int32_t i = 0; i < TAC_COUNT(uses); i++)
        if (!strcmp(uses[i].name, name) && (look->has_panels || !uses[i].needs_panels))
            return uses[i].use;
    const int key = !name[1] ? *name : !strcmp(name, "delete") ? TAC_LOOK_KEY_DELETE : 0;
    for (int32_t i = 0; key && i < look->widgets.count; i++)
        if (look->widgets.items[i].action && look->widgets.items[i].action->key == key)
            return "one of the look's buttons";
    if (!look->has_panels) return NULL;
    if (control >= TAC_KEY_RIGHT && control <= TAC_KEY_UP) return "moving the view";
    if (control >= TAC_KEY_1 && control < TAC_KEY_ENTER) return "a control group";
    for (int32_t i = 0; key && i < look->buttons.count; i++)
        if (look->buttons.items[i].key == key) return "one of the look's buttons";
    for (int32_t i = 0; key && i < look->shortcuts.count; i++)
        if (look->shortcuts.items[i].key == key) return "one of the look's shortcuts";
    return NULL;
}

void tac_look_warn_of_clashes(tac_look_reader *reader)
{
    const tac_look *look = reader->look;
    for (int32_t i = 0; reader->binding_spots && i < look->bindings.count; i++) {
        tac_control control = look->bindings.items[i].control;
        const char *use = other_use(look, control);
        if (use)
            tac_mistakes_warning(reader->report, reader->binding_spots[i],
                                 "the window uses '%s' for %s, which players will lose to this "
                                 "binding",
                                 tac_control_name((int32_t)control), use);
    }
}
