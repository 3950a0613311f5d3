/* Reading commands: the signature, which goes in the schema, and the rule. */
#include <string.h>

#include "content/expr/syntax.h"
#include "content/loader/effects.h"
#include "logic/edit.h"

/* Returns the component that the attribute `has` names, or NULL. */
static const tac_component_decl *read_has(tac_resolver *resolver, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "has");
    int32_t number = name.text ? tac_resolve(resolver, TAC_NAMES_COMPONENT, name, "component") : -1;
    const tac_component_decl *component =
        number >= 0 ? &resolver->model->components.items[number] : NULL;
    if (component && component->number < 0)
        TAC_MISTAKE(resolver, name.spot, "no type has %s", name.text);
    return component;
}

static void refuse_attribute(tac_resolver *resolver, const tac_xml *node, const char *name,
                             const char *kinds)
{
    if (tac_xml_get(node, name).text)
        TAC_MISTAKE(resolver, tac_xml_get(node, name).spot, "only %s takes '%s'", kinds, name);
}

static void read_range(tac_resolver *resolver, const tac_xml *node, tac_shape shape,
                       tac_argument *argument)
{
    tac_environment constants = {.resolver = resolver};
    if (shape.kind > TAC_FIXED) {
        int32_t highs[] = {[TAC_BOOL] = 1,
                           [TAC_ENTITY] = INT32_MAX,
                           [TAC_TYPE] = resolver->model->types.count - 1,
                           [TAC_ENUM] = shape.labels.count - 1,
                           [TAC_TEXT] = 0};
        argument->high = highs[shape.kind];
        refuse_attribute(resolver, node, "min", "a number");
        refuse_attribute(resolver, node, "max", "a number");
        return;
    }
    argument->low = INT32_MIN;
    argument->high = INT32_MAX;
    if (tac_xml_get(node, "min").text)
        tac_parse_constant(&constants, tac_xml_get(node, "min"), shape, &argument->low);
    if (tac_xml_get(node, "max").text)
        tac_parse_constant(&constants, tac_xml_get(node, "max"), shape, &argument->high);
    if (argument->low > argument->high)
        TAC_MISTAKE(resolver, tac_xml_get(node, "max").spot, "max is less than min");
}

static void check_default(tac_resolver *resolver, const tac_xml *node,
                          const tac_component_decl *has, tac_argument *argument)
{
    const tac_source_span spot = tac_xml_get(node, "default").spot;
    const int32_t value = argument->default_value;
    if (!argument->has_default) return;
    if (value < argument->low || value > argument->high)
        TAC_MISTAKE(resolver, spot, "the default must be from the argument's min to its max");
    else if (argument->kind == TAC_TYPE && value && has && !tac_ints_contain(has->types, value))
        TAC_MISTAKE(resolver, spot, "the default must have %s, and a %s does not", has->name,
                    resolver->model->types.items[value].name);
    /* A default of none would otherwise always be refused. */
    argument->optional |= !value && (argument->kind == TAC_ENTITY || argument->kind == TAC_TYPE);
}

/* Declares one value of an <arg>. `axis` says which, if it is a vector. */
static void add_argument(tac_environment *env, const tac_xml *node, tac_text name, tac_shape shape,
                         bool known, int axis, tac_signature *signature)
{
    tac_resolver *resolver = env->resolver;
    if (!tac_has_room(resolver, node->spot, signature->argument_count, TAC_MAX_ARGUMENTS,
                      "arguments"))
        return;
    const tac_shape single = {shape.kind, shape.labels};
    if (shape.kind == TAC_TEXT)
        TAC_MISTAKE(resolver, tac_xml_get(node, "type").spot, "an argument cannot be text");
    if (!strcmp(name.text, "units") || !strcmp(name.text, "index"))
        TAC_MISTAKE(resolver, name.spot, "'%s' is reserved, and cannot name an argument",
                    name.text);
    tac_add_local(env, name, single);
    env->locals[signature->argument_count].broken = !known;

    const tac_component_decl *has = read_has(resolver, node);
    tac_argument *argument = &signature->arguments[signature->argument_count++];
    *argument = (tac_argument){name.text, shape.kind, shape.labels, .has = has ? has->number : -1};
    argument->own = tac_read_bool(resolver->report, node, "own", false);
    argument->optional = tac_read_bool(resolver->report, node, "optional", false);
    if (!known) return;
    read_range(resolver, node, single, argument);
    if (shape.kind != TAC_TEXT) tac_read_default(resolver, node, shape, axis, argument);
    check_default(resolver, node, has, argument);
    if (shape.kind != TAC_ENTITY) refuse_attribute(resolver, node, "own", "an entity");
    if (shape.kind == TAC_ENTITY || shape.kind == TAC_TYPE) return;
    refuse_attribute(resolver, node, "has", "an entity or a type");
    refuse_attribute(resolver, node, "optional", "an entity or a type");
}

static void read_argument(tac_environment *env, const tac_xml *node, tac_signature *signature)
{
    tac_shape shape;
    tac_text names[2];
    const bool known = tac_read_shape(env->resolver, node, &shape);
    for (int32_t i = 0, count = tac_read_value_names(env->resolver, node, shape, names); i < count;
         i++)
        add_argument(env, node, names[i], shape, known, i, signature);
}

static void read_units(tac_environment *env, const tac_xml *node, tac_signature *signature)
{
    tac_resolver *resolver = env->resolver;
    if (signature->max_units) TAC_MISTAKE(resolver, node->spot, "a command has one <units>");
    const tac_component_decl *has = read_has(resolver, node);
    signature->max_units = tac_read_int(resolver, node, "max", 1, TAC_MAX_UNITS, TAC_MAX_UNITS);
    signature->units_have = has ? has->number : -1;
    env->no_self = NULL;
    env->self_types = has ? has->types.items : NULL;
    env->self_type_count = has ? has->types.count : 0;
}

static void read_requirements(tac_environment *env, const tac_xml *command, tac_command_rule *rule)
{
    TAC_ARRAY(tac_requirement) list = {0};
    TAC_EACH_CHILD(node, command) {
        if (node->element != TAC_XML_REQUIRE) continue;
        tac_buffer reason = {0};
        if (tac_xml_get(node, "reason").text)
            tac_buffer_print(&reason, "%s", tac_xml_get(node, "reason").text);
        else
            tac_buffer_print(&reason, "it requires %s", tac_xml_get(node, "test").text);
        TAC_APPEND(list, (tac_requirement){
                             tac_parse_attribute(env, node, "test", TAC_BOOL),
                             tac_arena_duplicate(env->resolver->arena, tac_buffer_text(&reason))});
        tac_buffer_free(&reason);
    }
    rule->requirements = TAC_ARENA_KEEP(env->resolver->arena, list);
    rule->requirement_count = list.count;
    free(list.items);
}

static void read_step(tac_environment *env, const tac_xml *node, int32_t own_kind,
                      tac_macro_step *step)
{
    tac_resolver *resolver = env->resolver;
    const tac_signature *commands = resolver->model->schema->commands.items;
    tac_text name = tac_xml_get(node, "command");
    step->kind = tac_resolve(resolver, TAC_NAMES_COMMAND, name, "earlier command");
    if (step->kind < 0) return;
    if (step->kind < TAC_COMMAND_FIRST_DECLARED || step->kind == own_kind ||
        resolver->model->rules.commands[step->kind].step_count)
        TAC_MISTAKE(resolver, name.spot, "a macro is made of plain commands, and '%s' is not one",
                    name.text);
    else if (commands[step->kind].max_units && !commands[own_kind].max_units)
        TAC_MISTAKE(resolver, name.spot,
                    "'%s' is given to units, so this command needs <units> too", name.text);
    else
        step->arguments =
            tac_read_argument_values(env, node, name.text, commands[step->kind].arguments,
                                     commands[step->kind].argument_count);
}

static void read_steps(tac_environment *env, const tac_xml *command, int32_t kind)
{
    tac_macro_step steps[TAC_MAX_MACRO_STEPS];
    tac_command_rule *rule = &env->resolver->model->rules.commands[kind];
    TAC_EACH_CHILD(node, command) {
        if (node->element != TAC_XML_DO) continue;
        if (tac_has_room(env->resolver, node->spot, rule->step_count, TAC_MAX_MACRO_STEPS,
                         "commands in a macro"))
            read_step(env, node, kind, &steps[rule->step_count++]);
    }
    rule->steps =
        tac_arena_copy(env->resolver->arena, steps, (size_t)rule->step_count, sizeof *steps);
}

/* Whether the command's first effect is a <let>, and a <require> comes after that. */
static bool requires_a_let(const tac_xml *command)
{
    bool has_let = false;
    TAC_EACH_CHILD(node, command) {
        if (node->element == TAC_XML_REQUIRE && has_let) return true;
        if (node->element == TAC_XML_LET)
            has_let = true;
        else if (node->element >= TAC_XML_SET && !has_let && !tac_only_logs(node))
            return false;
    }
    return false;
}

/* Requirements are checked before any effect runs. So that they can use the command's opening
 * <let>s, each such name stands for its expression, as a function's argument does. */
static void add_opening_lets(tac_environment *env, const tac_xml *command)
{
    tac_parser builder = tac_term_builder(env);
    TAC_EACH_CHILD(node, command) {
        if (node->element < TAC_XML_SET || tac_only_logs(node)) continue;
        if (node->element != TAC_XML_LET) return;
        const tac_term term =
            tac_resolve_value(&builder, tac_parse_unshaped(env, tac_xml_get(node, "value")));
        if (!tac_name_term(env, tac_xml_get(node, "name"), term, env->local_count)) return;
    }
}

static void read_rule(tac_environment *env, const tac_xml *command, int32_t kind)
{
    tac_command_rule *rule = &env->resolver->model->rules.commands[kind];
    bool shares_lets = requires_a_let(command);
    if (shares_lets) {
        /* The <let>s are read twice, and must draw the same random numbers both times. */
        rule->effects = tac_read_effects(env, command);
        uint32_t draws = env->draws;
        env->draws = 0;
        add_opening_lets(env, command);
        env->draws = draws;
    }
    read_requirements(env, command, rule);
    if (kind >= TAC_COMMAND_FIRST_DECLARED) read_steps(env, command, kind);
    if (!shares_lets) rule->effects = tac_read_effects(env, command);
}

/* A game may give effects to "join" and "leave", but cannot change their form or refuse them. */
static void read_command(tac_loader *loader, const tac_xml *command)
{
    tac_model *model = loader->model;
    tac_text name = tac_xml_get(command, "name");
    int32_t kind = !strcmp(name.text, "join")    ? TAC_COMMAND_JOIN
                   : !strcmp(name.text, "leave") ? TAC_COMMAND_LEAVE
                                                 : model->schema->commands.count;
    tac_check_name(loader->resolver, name, "command", TAC_NAME_FREE);
    tac_declare(loader->resolver, TAC_NAMES_COMMAND, name, "command", kind);

    tac_environment env = {loader->resolver,
                           true,
                           .self_types = &model->rules.seat_type,
                           .self_type_count = model->rules.seat_type != 0,
                           .site = tac_random_site_name(loader->resolver, "command", name.text),
                           .writes_at_once = true};
    if (!model->rules.seat_type)
        env.no_self = "the command has no <units>, and the game has no seat-type";
    tac_signature signature = {name.text, .units_have = -1,
                               .arguments =
                                   TAC_ARENA_NEW(loader->arena, tac_argument, TAC_MAX_ARGUMENTS)};
    signature.bot_weight = tac_read_int(loader->resolver, command, "bot-weight", 0, UINT16_MAX, 1);
    TAC_EACH_CHILD(node, command) {
        if (node->element >= TAC_XML_SET) continue;
        if (kind < TAC_COMMAND_FIRST_DECLARED)
            TAC_MISTAKE(
                loader, node->spot,
                "the server gives '%s' when a player does so; it takes effects, but no <%s>",
                name.text, node->tag);
        else if (node->element == TAC_XML_ARG)
            read_argument(&env, node, &signature);
        else if (node->element == TAC_XML_UNITS)
            read_units(&env, node, &signature);
    }
    if (signature.max_units) tac_add_local(&env, (tac_text){"index"}, (tac_shape){TAC_INT});
    if (kind >= TAC_COMMAND_FIRST_DECLARED) TAC_APPEND(loader->schema->commands, signature);
    read_rule(&env, command, kind);
    model->rules.commands[kind].is_predicted =
        tac_read_bool(loader->report, command, "predict", false);
}

void tac_read_commands(tac_loader *loader)
{
    tac_nodes nodes = loader->declarations[TAC_XML_COMMAND];
    nodes = tac_limit_nodes(loader->resolver, nodes, TAC_MAX_COMMAND_KINDS, "commands");
    loader->model->rules.commands = TAC_ARENA_NEW(loader->arena, tac_command_rule,
                                                  TAC_COMMAND_FIRST_DECLARED + nodes.count +
                                                      loader->inputs.count + TAC_EDIT_COUNT);
    for (int32_t i = 0; i < nodes.count; i++) read_command(loader, nodes.items[i]);
    tac_add_input_commands(loader);

    tac_param_decl sandbox =
        loader->model->params.items[tac_model_find(loader->model, TAC_NAMES_PARAM, "sandbox")];
    if (sandbox.shape.kind != TAC_BOOL || !sandbox.value) return;
    loader->model->rules.first_edit = tac_edits_declare(loader->schema);
    for (int edit = 0; edit < TAC_EDIT_COUNT; edit++)
        tac_declare(loader->resolver, TAC_NAMES_COMMAND, (tac_text){tac_edit_name((tac_edit)edit)},
                    "command", 0);
}
