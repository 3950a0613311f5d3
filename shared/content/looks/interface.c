/* Reading what a look offers a player: figures, buttons, clicks, gifts and shortcuts. Where the
 * look has none of a kind, defaults are made from the game's own declarations. */
#include <string.h>

#include "content/looks/reader.h"
#include "logic/edit.h"
#include "logic/vector_names.h"

enum { MOST_DEFAULT_FIGURES = 8, MOST_DEFAULT_CHOICES = 16 };

static const tac_colour white = {240, 240, 235, 255};

static void share_with_allies(tac_look_reader *reader, const tac_xml *node, tac_figure *figure)
{
    const tac_schema *schema = reader->schema;
    figure->show |= TAC_SHOW_ALLIES;
    if (!tac_look_reaches_allies(schema, figure->value) ||
        !tac_look_reaches_allies(schema, figure->where) ||
        !tac_look_reaches_allies(schema, figure->of))
        tac_mistakes_warning(reader->report, tac_xml_get(node, "allies").spot,
                             "this figure reads a field with send=\"owner\", where an ally has "
                             "zero; give the field send=\"team\"");
}

static void read_figure(tac_look_reader *reader, const tac_xml *node)
{
    static const int32_t shows[] = {TAC_SHOW_TOP | TAC_SHOW_TABLE, TAC_SHOW_TOP, TAC_SHOW_TABLE,
                                    TAC_SHOW_TOP | TAC_SHOW_WORLD};
    tac_figure figure = {tac_look_text(reader, node, "label", "")};
    figure.value = tac_look_formula(reader, node, "value");
    figure.where = tac_look_condition(reader, node, "where");
    figure.of = tac_look_formula(reader, node, "of");
    figure.counted = tac_look_types(reader, node, "count");
    figure.colour = tac_look_colour(reader, node, "fill", white);
    figure.show = shows[tac_read_choice(reader->report, node, "show", "both top table world", 0)];
    if (tac_read_bool(reader->report, node, "allies", false))
        share_with_allies(reader, node, &figure);
    if (!figure.counted && !tac_xml_get(node, "value").text)
        TAC_MISTAKE(reader, node->spot, "<figure> needs 'value', 'count' or both");
    else if (tac_look_has_room(reader, node, reader->look->figures.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(reader->look->figures, figure);
}

static bool is_fixed_named(const tac_argument *argument, const char *name)
{
    return argument->kind == TAC_FIXED && !strcmp(argument->name, name);
}

/* Finds the two arguments that make the vector of this name. */
static bool find_vector(const tac_signature *signature, const char *name, int32_t halves[2])
{
    for (tac_spelling spelling = 0; spelling < TAC_SPELLING_COUNT; spelling++) {
        tac_half_names spelt;
        if (!tac_spell_halves(name, spelling, &spelt)) continue;
        halves[0] = halves[1] = -1;
        for (int32_t a = 0; a < signature->argument_count; a++)
            for (int axis = 0; axis < 2; axis++)
                if (is_fixed_named(&signature->arguments[a], spelt.names[axis])) halves[axis] = a;
        if (halves[0] >= 0 && halves[1] >= 0) return true;
    }
    return false;
}

/* Whether an argument and the next are the halves `N_x` and `N_y` of a vector. */
static bool starts_vector(const tac_argument *x)
{
    size_t length = strlen(x->name);
    return x[0].kind == TAC_FIXED && x[1].kind == TAC_FIXED && length > 2 &&
           !strcmp(x->name + length - 2, "_x") && !strncmp(x[0].name, x[1].name, length - 1) &&
           !strcmp(x[1].name + length - 1, "y");
}

tac_open_arguments tac_look_open_arguments(const tac_schema *schema, const tac_look_action *action)
{
    TAC_ASSERT(action->command >= 0 && action->command < schema->commands.count);
    const tac_signature *signature = &schema->commands.items[action->command];
    tac_open_arguments open = {-1, -1, -1, -1};
    for (int32_t a = signature->argument_count - 1; a >= 0; a--) {
        const tac_argument *argument = &signature->arguments[a];
        bool is_number = argument->kind == TAC_FIXED || argument->kind == TAC_INT;
        if (action->arguments[a]) continue;
        if (is_number && !strcmp(argument->name, "x")) open.x = a;
        if (is_number && !strcmp(argument->name, "y")) open.y = a;
        if (argument->kind == TAC_ENTITY) open.entity = a;
        if (argument->kind == TAC_BOOL && !strncmp(argument->name, "queue", 5)) open.queued = a;
    }
    if (open.x < 0 || open.y < 0) open.x = open.y = -1;
    for (int32_t a = 0; open.x < 0 && a + 1 < signature->argument_count; a++) {
        if (action->arguments[a] || action->arguments[a + 1] ||
            !starts_vector(&signature->arguments[a]))
            continue;
        open.x = a;
        open.y = a + 1;
    }
    return open;
}

static void check_type(tac_look_reader *reader, tac_source_span spot, const tac_argument *argument,
                       int32_t type)
{
    const tac_schema *schema = reader->schema;
    if (argument->has >= 0 && !tac_type_part(&schema->types.items[type], argument->has))
        TAC_MISTAKE(reader, spot, "%s must have %s, and a %s does not", argument->name,
                    schema->components.items[argument->has].name, schema->types.items[type].name);
}

/* A parameter's type is numbered by the game's files, which need not agree with the schema. */
static bool is_constant_type(const tac_schema *schema, const tac_expr *expr)
{
    return expr->node == TAC_NODE_CONSTANT && expr->kind == TAC_TYPE &&
           expr->value < schema->types.count;
}

static void read_argument(tac_look_reader *reader, const tac_xml *node, tac_look_action *action)
{
    const tac_signature *signature = &reader->schema->commands.items[action->command];
    tac_text value = tac_xml_get(node, "value").text ? tac_xml_get(node, "value") : node->content;
    tac_suggestion near = {.word = node->tag};
    for (int32_t a = 0; a < signature->argument_count; a++) {
        tac_suggestion_consider(&near, signature->arguments[a].name);
        if (strcmp(signature->arguments[a].name, node->tag) != 0) continue;
        if (!value.text) TAC_MISTAKE(reader, node->spot, "<%s> needs a value", node->tag);
        const tac_formula *given = tac_look_parse(reader, value, signature->arguments[a].labels);
        if (given && is_constant_type(reader->schema, given->expr)) {
            action->type = given->expr->value;
            check_type(reader, value.spot, &signature->arguments[a], action->type);
        }
        action->arguments[a] = given;
        return;
    }
    int32_t halves[2];
    const tac_expr *vector[2];
    tac_environment env = tac_look_environment(reader);
    reader->names.labels = (tac_labels){0};
    if (!find_vector(signature, node->tag, halves))
        TAC_MISTAKE(reader, node->spot, "'%s' has no argument '%s'%s", signature->name, node->tag,
                    tac_suggestion_phrase(&near));
    else if (!value.text)
        TAC_MISTAKE(reader, node->spot, "<%s> needs a value", node->tag);
    else if (tac_parse_vector(&env, value, vector))
        for (int axis = 0; axis < 2; axis++)
            action->arguments[halves[axis]] = tac_look_wrap(reader, vector[axis]);
}

static char read_key(tac_look_reader *reader, const tac_xml *node)
{
    tac_text key = tac_xml_get(node, "key");
    if (!key.text) return '\0';
    char letter = tac_to_lower(key.text[0]);
    if (letter >= 'a' && letter <= 'z' && !key.text[1]) return letter;
    if (tac_text_equal_ignoring_case(key.text, "delete")) return TAC_LOOK_KEY_DELETE;
    TAC_MISTAKE(reader, key.spot, "a key is one letter from A to Z, or Delete");
    return '\0';
}

/* The window fills in the start of a drag. Until then it is zero, and so is not an open argument.
 */
static void read_drag(tac_look_reader *reader, tac_text name, tac_look_action *action)
{
    const tac_signature *signature = &reader->schema->commands.items[action->command];
    if (!find_vector(signature, name.text, action->drag_start)) {
        TAC_MISTAKE(reader, name.spot, "'%s' has no vector argument '%s'", signature->name,
                    name.text);
        return;
    }
    for (int axis = 0; axis < 2; axis++)
        action->arguments[action->drag_start[axis]] = tac_look_constant(reader, TAC_INT, 0);
    action->drags = tac_look_open_arguments(reader->schema, action).x >= 0;
    if (!action->drags)
        TAC_MISTAKE(reader, name.spot, "'%s' needs a second point, for the end of the drag",
                    signature->name);
}

tac_look_action tac_look_read_action(tac_look_reader *reader, const tac_xml *node)
{
    tac_look *look = reader->look;
    tac_look_action action = {tac_look_command(reader, tac_xml_get(node, "command"))};
    if (action.command < 0) return action;
    TAC_EACH_CHILD(child, node) {
        if (child->element == TAC_XML_VALUE) read_argument(reader, child, &action);
    }
    if (tac_xml_get(node, "drag").text) read_drag(reader, tac_xml_get(node, "drag"), &action);
    if (action.type) reader->names.it = tac_expr_constant(reader->arena, TAC_TYPE, action.type);
    action.units = tac_look_types(reader, node, "for");
    action.targets = tac_look_types(reader, node, "on");
    action.when = tac_look_condition(reader, node, "when");
    action.enabled = tac_look_condition(reader, node, "enabled");
    action.about = tac_look_phrase(reader, node, "about");
    action.key = read_key(reader, node);
    action.resigns = tac_read_bool(reader->report, node, "resigns", false);
    action.in_menu = tac_read_bool(reader->report, node, "menu", false) || action.resigns;
    action.ground =
        (tac_placing)tac_read_choice(reader->report, node, "ground", "open blocked any", 0);
    action.icon = tac_read_choice(reader->report, node, "icon", TAC_ACTION_ICONS, TAC_ICON_NONE);
    action.label = tac_look_text(
        reader, node, "label",
        action.type ? look->drawings[action.type].label
                    : tac_look_words(reader, reader->schema->commands.items[action.command].name));
    return action;
}

static void read_action(tac_look_reader *reader, const tac_xml *node)
{
    tac_look *look = reader->look;
    tac_look_action action = tac_look_read_action(reader, node);
    reader->names.it = NULL;
    if (action.command < 0) return;
    bool is_click = node->element == TAC_XML_CLICK;
    if (!tac_look_has_room(reader, node, is_click ? look->clicks.count : look->buttons.count,
                           TAC_MAX_LOOK_ITEMS))
        return;
    if (is_click)
        TAC_APPEND(look->clicks, action);
    else
        TAC_APPEND(look->buttons, action);
}

static void read_gift(tac_look_reader *reader, const tac_xml *node)
{
    tac_look_action gift = tac_look_read_action(reader, node);
    reader->names.it = NULL;
    if (gift.command < 0) return;
    const tac_signature *signature = &reader->schema->commands.items[gift.command];
    if (signature->max_units || signature->input)
        TAC_MISTAKE(reader, tac_xml_get(node, "command").spot,
                    "a gift is from one seat to another, so '%s' must take no units and not be an "
                    "input",
                    signature->name);
    else if (tac_look_has_room(reader, node, reader->look->gifts.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(reader->look->gifts, gift);
}

static void read_shortcut(tac_look_reader *reader, const tac_xml *node)
{
    tac_shortcut shortcut = {tac_look_text(reader, node, "label", "")};
    shortcut.types = tac_look_types(reader, node, "for");
    shortcut.where = tac_look_condition(reader, node, "where");
    shortcut.key = read_key(reader, node);
    shortcut.all = tac_read_bool(reader->report, node, "all", false);
    if (tac_look_has_room(reader, node, reader->look->shortcuts.count, TAC_MAX_LOOK_ITEMS))
        TAC_APPEND(reader->look->shortcuts, shortcut);
}

/* The default figures are a count of what each seat owns, and each number field of the seat's
 * entity. */
static void add_default_figures(tac_look_reader *reader)
{
    const tac_schema *schema = reader->schema;
    bool *placed = TAC_ARENA_NEW(reader->arena, bool, schema->types.count);
    int32_t position =
        schema->position[0] < 0 ? -1 : schema->fields.items[schema->position[0]].component;
    for (int32_t t = 1; t < schema->types.count; t++)
        placed[t] = tac_type_part(&schema->types.items[t], position);
    int32_t show = TAC_SHOW_TOP | TAC_SHOW_TABLE;
    if (position >= 0)
        TAC_APPEND(reader->look->figures,
                   (tac_figure){"Units", .counted = placed, .colour = white, .show = show});
    int32_t seat_type = reader->resolver->model->rules.seat_type;
    for (int32_t c = 0; seat_type > 0 && c < schema->types.items[seat_type].column_count; c++) {
        int32_t number = schema->types.items[seat_type].columns[c].field;
        const tac_field *field = number < 0 ? NULL : &schema->fields.items[number];
        if (!field || field->max || field->kind > TAC_FIXED || field->send == TAC_SEND_NONE ||
            tac_field_input(schema->empty_world, number) >= 0 ||
            reader->look->figures.count == MOST_DEFAULT_FIGURES)
            continue;
        tac_figure figure = {tac_look_words(reader, field->name), .colour = white, .show = show};
        figure.value = tac_look_own_field(reader, number);
        TAC_APPEND(reader->look->figures, figure);
    }
}

static void add_button_with_key(tac_look_reader *reader, tac_look_action action, uint32_t *keys)
{
    for (const char *c = action.label; *c && !action.key; c++) {
        char letter = tac_to_lower(*c);
        if (letter < 'a' || letter > 'z' || *keys >> (letter - 'a') & 1) continue;
        *keys |= 1U << (letter - 'a');
        action.key = letter;
    }
    if (reader->look->buttons.count < TAC_MAX_LOOK_ITEMS) TAC_APPEND(reader->look->buttons, action);
}

/* A command that takes a type or a label gets a button for each. */
static void add_default_buttons(tac_look_reader *reader, tac_look_action action, uint32_t *keys)
{
    const tac_schema *schema = reader->schema;
    const tac_signature *signature = &schema->commands.items[action.command];
    int32_t a = 0;
    while (a < signature->argument_count && signature->arguments[a].kind != TAC_TYPE &&
           signature->arguments[a].kind != TAC_ENUM)
        a++;
    if (a == signature->argument_count) {
        add_button_with_key(reader, action, keys);
        return;
    }
    const tac_argument *argument = &signature->arguments[a];
    bool is_type = argument->kind == TAC_TYPE;
    int32_t end = is_type ? schema->types.count : argument->labels.count;
    for (int32_t v = is_type, made = 0; v < end && made < MOST_DEFAULT_CHOICES; v++) {
        if (is_type && argument->has >= 0 && !tac_type_part(&schema->types.items[v], argument->has))
            continue;
        action.arguments[a] = tac_look_constant(reader, is_type ? TAC_TYPE : TAC_INT, v);
        action.type = is_type ? v : 0;
        action.label = is_type ? reader->look->drawings[v].label
                               : tac_look_words(reader, argument->labels.names[v]);
        add_button_with_key(reader, action, keys);
        made++;
    }
}

static bool takes_only_a_click(const tac_signature *signature, tac_open_arguments open)
{
    int32_t count = 2 * (open.x >= 0) + (open.entity >= 0) + (open.queued >= 0);
    return signature->max_units && count == signature->argument_count;
}

int32_t tac_look_declared_end(const tac_schema *schema)
{
    int32_t first_edit = tac_schema_command(schema, tac_edit_name(TAC_EDIT_SET));
    bool has_edits = first_edit >= 0 && first_edit == schema->commands.count - TAC_EDIT_COUNT;
    return has_edits ? first_edit : schema->commands.count;
}

static bool has_own_button(const tac_look *look, int32_t command)
{
    for (int32_t i = 0; i < look->gifts.count; i++)
        if (look->gifts.items[i].command == command) return true;
    for (int32_t i = 0; i < look->widgets.count; i++)
        if (look->widgets.items[i].action && look->widgets.items[i].action->command == command)
            return true;
    return false;
}

/* By default, a click gives the first command that takes the entity under the pointer, or else the
 * first that takes a point. */
static void add_default_actions(tac_look_reader *reader)
{
    const tac_schema *schema = reader->schema;
    tac_look *look = reader->look;
    bool buttons = !look->buttons.count;
    bool clicks = !look->clicks.count;
    int32_t end = tac_look_declared_end(schema);
    uint32_t keys = 0;
    for (int32_t i = 0; i < look->bindings.count; i++) {
        int32_t letter = (int32_t)look->bindings.items[i].control - TAC_KEY_A;
        if (letter < 26) keys |= 1U << letter;
    }
    for (int32_t i = 0; i < look->widgets.count; i++) {
        const tac_look_action *action = look->widgets.items[i].action;
        if (action && action->key && action->key != TAC_LOOK_KEY_DELETE)
            keys |= 1U << (action->key - 'a');
    }
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t c = TAC_COMMAND_FIRST_DECLARED; c < end; c++) {
            const tac_signature *signature = &schema->commands.items[c];
            if (signature->input) continue;
            tac_look_action action = {c, .label = tac_look_words(reader, signature->name)};
            tac_open_arguments open = tac_look_open_arguments(schema, &action);
            if (buttons && !pass && !has_own_button(look, c))
                add_default_buttons(reader, action, &keys);
            if (clicks && takes_only_a_click(signature, open) &&
                (pass ? open.entity < 0 && open.x >= 0 : open.entity >= 0))
                TAC_APPEND(look->clicks, action);
        }
    }
}

/* By default, a game goes without the strategy panels if it is played by inputs or has no map, and
 * has nothing to put on them. */
static void read_panels(tac_look_reader *reader)
{
    tac_look *look = reader->look;
    bool has_map = reader->schema->position[0] >= 0;
    look->has_panels =
        (has_map && !look->bindings.count) || look->clicks.count || look->shortcuts.count;
    for (int32_t i = 0; i < look->buttons.count; i++)
        look->has_panels |= !look->buttons.items[i].in_menu;
    for (int32_t i = 0; i < reader->nodes.count; i++)
        look->has_panels =
            tac_read_bool(reader->report, reader->nodes.items[i], "panels", look->has_panels);
}

void tac_look_read_interface(tac_look_reader *reader)
{
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            switch (node->element) {
            case TAC_XML_FIGURE: read_figure(reader, node); break;
            case TAC_XML_BUTTON:
            case TAC_XML_CLICK: read_action(reader, node); break;
            case TAC_XML_GIFT: read_gift(reader, node); break;
            case TAC_XML_MARKER:
                reader->look->marker_sound = tac_look_read_sound(reader, node, "sound");
                break;
            case TAC_XML_SHORTCUT: read_shortcut(reader, node); break;
            default: break;
            }
        }
    }
    if (!reader->look->figures.count) add_default_figures(reader);
    add_default_actions(reader);
    read_panels(reader);
}
