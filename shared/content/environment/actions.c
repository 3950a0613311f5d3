/* Reading an <actions>, and numbering its choices. */
#include "content/environment/declaration.h"
#include "content/loader/effects.h"
#include "logic/vector_names.h"

enum { MOST_LISTED_INTS = 256 }; /* in the range of an argument that is left out */

typedef struct reader {
    tac_resolver *resolver;
    const tac_environment_decl *decl;
    tac_group_decl *group;
    tac_environment env;
    tac_variable_decl variables[TAC_MAX_ENV_VARIABLES]; /* those that are in scope */
    int32_t variable_count;
    TAC_ARRAY(tac_action_decl) actions;
} reader;

void tac_action_values(const tac_action_decl *action, int32_t n, int32_t *values)
{
    for (int32_t v = action->variable_count - 1; v >= 0; v--) {
        const tac_variable_decl *variable = &action->variables[v];
        const int32_t digit = n % variable->count;
        values[v] = variable->values ? variable->values[digit] : variable->first + digit;
        n /= variable->count;
    }
}

static bool add_variable(reader *r, tac_source_span spot, tac_variable_decl variable)
{
    if (!tac_has_room(r->resolver, spot, r->variable_count, TAC_MAX_ENV_VARIABLES,
                      "values to choose"))
        return false;
    r->variables[r->variable_count++] = variable;
    return true;
}

/* Returns the part that the attribute names, or -1. */
static int32_t resolve_part(reader *r, tac_text name, bool needs_table)
{
    const int32_t part = tac_find_observed(r->decl, name.text);
    const tac_element element = part < 0 ? TAC_XML_GLOBALS : r->decl->parts[part].element;
    if (element == TAC_XML_ENTITIES || (element == TAC_XML_PLANES && !needs_table)) return part;
    TAC_MISTAKE(r->resolver, name.spot, "the environment has no %s named '%s'",
                needs_table ? "<entities>" : "<planes> or <entities>", name.text);
    return -1;
}

static bool is_given(const tac_xml *node, const tac_signature *signature, int32_t argument)
{
    TAC_EACH_CHILD(child, node) {
        int32_t halves[2];
        if (tac_find_vector_argument(signature->arguments, signature->argument_count, child->tag,
                                     halves)
                ? halves[0] == argument || halves[1] == argument
                : !strcmp(child->tag, signature->arguments[argument].name))
            return true;
    }
    return false;
}

/* Lists every value that an argument can have. The count is 0 if they are too many. */
static tac_variable_decl list_values(reader *r, const tac_argument *argument)
{
    const tac_model *model = r->resolver->model;
    const int64_t range = (int64_t)argument->high - argument->low + 1;
    tac_variable_decl variable = {
        argument->name, {argument->kind, argument->labels}, .first = argument->low, .table = -1};
    if (argument->kind == TAC_BOOL || argument->kind == TAC_ENUM ||
        (argument->kind == TAC_INT && range <= MOST_LISTED_INTS))
        variable.count = (int32_t)range;
    if (argument->kind != TAC_TYPE) return variable;
    int32_t *types = TAC_ARENA_NEW(r->resolver->arena, int32_t, model->types.count);
    for (int32_t type = 0; type < model->types.count; type++)
        if (type ? tac_is_real_type(model, type) &&
                       (argument->has < 0 ||
                        tac_type_part(&model->schema->types.items[type], argument->has))
                 : argument->optional)
            types[variable.count++] = type;
    variable.values = types;
    return variable;
}

/* An argument that is left out takes its default, or else becomes a variable. */
static const tac_expr *const *read_arguments(reader *r, const tac_xml *node,
                                             const tac_signature *signature)
{
    const int32_t count = signature->argument_count;
    const tac_expr **values = tac_arena_copy(
        r->resolver->arena,
        tac_read_argument_values(&r->env, node, signature->name, signature->arguments, count),
        (size_t)count, sizeof *values);
    for (int32_t a = 0; a < count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        values[a] = tac_expr_narrow(r->resolver->arena, values[a]);
        if (is_given(node, signature, a) || argument->has_default) continue;
        const tac_variable_decl variable = list_values(r, argument);
        const int32_t local = TAC_ENV_FIRST_VARIABLE + r->variable_count;
        if (variable.count && add_variable(r, node->spot, variable))
            values[a] = tac_make_leaf(r->resolver, TAC_NODE_LOCAL, argument->kind, local);
        else if (!variable.count && !argument->optional && argument->kind != TAC_TYPE)
            TAC_MISTAKE(r->resolver, node->spot,
                        "the values of '%s' cannot be listed; give one, as in <%s value=\"...\"/>",
                        argument->name, argument->name);
    }
    return values;
}

/* Returns the kind of the action's command, or -1. */
static int32_t resolve_command(reader *r, const tac_xml *node)
{
    const tac_text name = tac_xml_get(node, "command");
    const tac_schema *schema = r->resolver->model->schema;
    const int32_t kind = tac_schema_command(schema, name.text);
    if (kind < 0) return tac_resolve(r->resolver, TAC_NAMES_COMMAND, name, "command");
    const bool takes_units = schema->commands.items[kind].max_units;
    if (kind < TAC_COMMAND_FIRST_DECLARED)
        TAC_MISTAKE(r->resolver, name.spot, "only a server gives '%s'", name.text);
    else if (takes_units && r->group->part < 0)
        TAC_MISTAKE(r->resolver, name.spot, "'%s' is given to units, so its <actions> needs 'per'",
                    name.text);
    else if (!takes_units && r->group->part >= 0)
        TAC_MISTAKE(r->resolver, name.spot,
                    "'%s' is not given to units, so put it in an <actions> that has no 'per'",
                    name.text);
    else
        return kind;
    return -1;
}

static void read_action(reader *r, const tac_xml *node)
{
    const int32_t chosen = r->variable_count;
    tac_action_decl action = {resolve_command(r, node), r->group->choice_count};
    if (action.kind < 0) return;
    action.when = tac_parse_attribute(&r->env, node, "when", TAC_BOOL);
    action.arguments =
        read_arguments(r, node, &r->resolver->model->schema->commands.items[action.kind]);
    tac_refuse_draws(&r->env, node);
    action.variable_count = r->variable_count;
    action.variables = tac_arena_copy(r->resolver->arena, r->variables, (size_t)r->variable_count,
                                      sizeof *r->variables);
    r->variable_count = chosen;

    int64_t count = 1;
    for (int32_t v = 0; v < action.variable_count && count <= TAC_MAX_ENV_CHOICES; v++)
        count *= action.variables[v].count;
    if (count > TAC_MAX_ENV_CHOICES - action.first_choice) {
        TAC_MISTAKE(r->resolver, node->spot, "this makes more than the limit of %d choices",
                    TAC_MAX_ENV_CHOICES);
        return;
    }
    action.choice_count = (int32_t)count;
    r->group->choice_count += action.choice_count;
    TAC_APPEND(r->actions, action);
}

static tac_variable_decl read_variable(reader *r, const tac_xml *node)
{
    const tac_text among = tac_xml_get(node, "among");
    tac_variable_decl variable = {tac_xml_get(node, "name").text, {TAC_INT}, 1, .table = -1};
    if (among.text) {
        tac_refuse_attributes(r->resolver->report, node, "count from", "cannot go with 'among'");
        variable.shape.kind = TAC_ENTITY;
        variable.table = resolve_part(r, among, true);
        if (variable.table >= 0) variable.count = r->decl->parts[variable.table].height;
        return variable;
    }
    if (!tac_xml_get(node, "count").text)
        TAC_MISTAKE(r->resolver, node->spot, "<choose> needs either 'count' or 'among'");
    variable.count = tac_read_int(r->resolver, node, "count", 1, TAC_MAX_ENV_CHOICES, 1);
    variable.first =
        tac_read_int(r->resolver, node, "from", INT32_MIN, INT32_MAX - variable.count + 1, 0);
    return variable;
}

static void read_choices(reader *r, const tac_xml *parent)
{
    TAC_EACH_CHILD(node, parent) {
        if (node->element == TAC_XML_CHOICE) {
            read_action(r, node);
            continue;
        }
        const tac_variable_decl variable = read_variable(r, node);
        if (!add_variable(r, node->spot, variable)) continue;
        tac_add_local(&r->env, tac_xml_get(node, "name"), variable.shape);
        read_choices(r, node);
        r->env.local_count = TAC_ENV_FIRST_VARIABLE + --r->variable_count;
    }
}

void tac_read_group(tac_resolver *resolver, const tac_xml *node, tac_environment_decl *decl)
{
    const tac_text name = tac_xml_get(node, "name");
    const tac_text per = tac_xml_get(node, "per");
    tac_check_name(resolver, name, "group", TAC_NAME_FREE);
    for (int32_t g = 0; g < decl->group_count; g++)
        if (!strcmp(decl->groups[g].name, name.text))
            TAC_MISTAKE(resolver, name.spot, "another <actions> is named '%s'", name.text);
    tac_group_decl *group = &decl->groups[decl->group_count++];
    *group = (tac_group_decl){name.text, -1, 1, 1};
    reader r = {resolver, decl, group, tac_environment_scope(resolver, per.text != NULL)};
    if (per.text) {
        group->part = resolve_part(&r, per, false);
        if (group->part < 0) return;
        group->actor_count = decl->parts[group->part].height * decl->parts[group->part].width;
    }
    group->where = tac_parse_attribute(&r.env, node, "where", TAC_BOOL);
    tac_refuse_draws(&r.env, node);
    read_choices(&r, node);
    group->actions = TAC_ARENA_KEEP(resolver->arena, r.actions);
    group->action_count = r.actions.count;
    free(r.actions.items);
}
