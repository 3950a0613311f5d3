/* Deciding whether a game has secrets, and warning of requirements that would give one away. */
#include <string.h>

#include "base/arrays.h"
#include "content/loader/loader.h"

/* --- Whether the game has secrets. Add-on 0 is the game itself. */

static int32_t add_on_of(const tac_xml *node)
{
    const char *within = NULL;
    return tac_add_on_of(node->spot.source->name, &within);
}

/* Whether this is the first file of the game or of an add-on, and not one that is included. */
static bool is_entry(const tac_loader *loader, const tac_xml *root)
{
    const char *within = "";
    tac_add_on_of(root->spot.source->name, &within);
    return root == loader->root || !strcmp(within, TAC_ADD_ON_ENTRY);
}

static bool withholds_a_field(const tac_component_decl *component)
{
    if (!component->types.count) return false;
    for (int32_t f = 0; f < component->field_count; f++) {
        const tac_field_decl *decl = &component->fields[f];
        bool is_declared = component->native ? !component->native->no_secrets : decl->is_from_xml;
        if (is_declared && !decl->field.shared && decl->field.send != TAC_SEND_ALL) return true;
    }
    return false;
}

/* secrets="false" speaks only for the fields of the game or the add-on that says it. Any of them
 * may use a module's component, so all must say it to speak for that. */
void tac_find_secrets(tac_loader *loader)
{
    const tac_model *model = loader->model;
    tac_schema *schema = loader->schema;
    const int32_t add_on_count = tac_min(loader->desc.files.add_on_count, TAC_MAX_ADD_ONS);
    bool denies[TAC_MAX_ADD_ONS + 1] = {false};
    for (int32_t i = 0; i < loader->documents.count; i++) {
        const tac_xml *root = loader->documents.items[i];
        tac_text stated = tac_xml_get(root, "secrets");
        if (!stated.text) continue;
        bool has_secrets = tac_read_bool(loader->report, root, "secrets", true);
        schema->has_secrets |= has_secrets;
        if (has_secrets || !is_entry(loader, root)) continue;
        denies[add_on_of(root)] = true;
        /* With add-ons, the fog may be another's than the one that says this. */
        if (loader->fog_component >= 0 && !add_on_count)
            TAC_MISTAKE(loader, stated.spot,
                        "a game with fog has secrets; remove this attribute, or the component %s",
                        model->components.items[loader->fog_component].name);
    }
    bool all_deny = true;
    for (int32_t n = 0; n <= add_on_count; n++) all_deny &= denies[n];
    for (int32_t c = 0; c < model->components.count; c++) {
        const tac_component_decl *component = &model->components.items[c];
        if (withholds_a_field(component))
            schema->has_secrets |=
                component->node ? !denies[add_on_of(component->node)] : !all_deny;
    }
}

/* --- Requirements. A refusal tells its sender the result of a test, so the test must not read an
 * entity that is hidden from the sender. A command's own units and arguments never are. */

static bool can_be_hidden(const tac_schema *schema, tac_source_set set)
{
    const tac_component *fog =
        &schema->components.items[schema->fields.items[schema->fog_field].component];
    for (int32_t i = 0; i < fog->type_count; i++)
        if (set.type ? fog->types[i] == set.type
                     : set.component &&
                           tac_type_part(&schema->types.items[fog->types[i]], set.component))
            return true;
    return false;
}

/* A walk over one command's requirements. Trees share nodes, so its steps must be bounded. */
typedef struct walk {
    const tac_loader *loader;
    const tac_command_rule *command;
    int32_t steps_left;
} walk;

/* Whether the expression asks who owns the entity, as sees() also does. */
static bool has_guard(walk *w, const tac_expr *expr, const tac_expr *entity)
{
    if (!expr) return false;
    if (--w->steps_left < 0) return true;
    const tac_expr *subject = expr->node == TAC_NODE_OWNER ? expr->operands[0] : NULL;
    if (subject && (entity->node == TAC_NODE_LOCAL
                        ? subject->node == TAC_NODE_LOCAL && subject->value == entity->value
                        : tac_expr_equal(subject, entity)))
        return true;
    for (int32_t i = 0; i < TAC_OPERANDS; i++)
        if (has_guard(w, expr->operands[i], entity)) return true;
    return false;
}

/* Whether the expression is an @name whose entity may be hidden. */
static bool is_hidden_name(const tac_model *model, const tac_expr *expr)
{
    const tac_schema *schema = model->schema;
    if (!expr || expr->node != TAC_NODE_FIELD) return false;
    const tac_field *field = &schema->fields.items[expr->value];
    if (field->component != schema->names_component) return false;
    int32_t type = model->named_types.items[tac_model_find(model, TAC_NAMES_ENTITY, field->name)];
    return can_be_hidden(schema, (tac_source_set){.type = (int16_t)type});
}

static bool is_guarded_by_command(walk *w, const tac_expr *entity)
{
    for (int32_t r = 0; r < w->command->requirement_count; r++)
        if (has_guard(w, w->command->requirements[r].test, entity)) return true;
    return false;
}

/* Returns the first search or @name that reads a hidden entity with no guard, or NULL. */
static const tac_expr *find_leak(walk *w, const tac_expr *expr)
{
    const tac_model *model = w->loader->model;
    if (!expr || --w->steps_left < 0) return NULL;
    if (tac_expr_is_search(expr) && can_be_hidden(model->schema, expr->source) &&
        !has_guard(w, expr, &(tac_expr){TAC_NODE_LOCAL, .value = expr->value}))
        return expr;
    if (tac_expr_reads_field(expr) && !model->schema->fields.items[expr->value].shared &&
        is_hidden_name(model, expr->operands[0]) && !is_guarded_by_command(w, expr->operands[0]))
        return expr->operands[0];
    for (int32_t i = 0; i < TAC_OPERANDS; i++) {
        const tac_expr *leak = find_leak(w, expr->operands[i]);
        if (leak) return leak;
    }
    return NULL;
}

void tac_check_requirements(tac_loader *loader)
{
    enum { MOST_STEPS = 100000 };
    const tac_rules *rules = &loader->model->rules;
    for (int32_t kind = 0; loader->schema->has_fog && kind < loader->schema->commands.count;
         kind++) {
        walk w = {loader, &rules->commands[kind], MOST_STEPS};
        for (int32_t r = 0; r < w.command->requirement_count; r++) {
            const tac_expr *leak = find_leak(&w, w.command->requirements[r].test);
            if (!leak || !leak->spot.source) continue;
            tac_mistakes_warning(loader->report, leak->spot,
                                 "a <require> of '%s' reads entities that fog may hide, so its "
                                 "refusal gives them away; test sees(owner, ...) here",
                                 loader->schema->commands.items[kind].name);
        }
    }
}
