/* Compiling a declaration into programs for observations and masks.
 *
 * A choice is allowed if its group's `where` and its `when` hold, and the game would accept its
 * command (acceptance.c). For each type, the terms of that test which depend on the choice alone
 * are computed here, so a step never looks at a choice that the type can never make. */
#include "env/env.h"
#include "logic/search/terms.h"
#include "logic/walk.h"
#include "world/view_filter.h"

enum {
    NODE_BUDGET = 1 << 21,
    PROGRAM_COST = 64,        /* a program takes about as much memory as this many nodes */
    EVALUATIONS_IN_NODE = 32, /* and making a node about as long as evaluating this many */
};

typedef struct compiler {
    tac_env *env;
    tac_arena *arena;
    tac_specialiser specialiser;
} compiler;

/* --- What the environment reads. */

static bool is_public(const tac_schema *schema, int32_t field)
{
    return field < 0 || schema->fields.items[field].send == TAC_SEND_ALL;
}

/* Paths, rays and `dt` read fields that the tree does not name, so they count as private. */
static void note_read(void *context, const tac_expr *expr)
{
    tac_env *env = context;
    const bool names_field = tac_expr_reads_field(expr);
    env->needs_view |= (names_field && !is_public(env->model.schema, expr->value)) ||
                       expr->node == TAC_NODE_DT || expr->node == TAC_NODE_RAY ||
                       tac_expr_asks_reach(expr);
}

static void plan_search(void *context, const tac_expr *expr)
{
    if (tac_expr_is_search(expr) && !expr->has_shadowing) tac_plan_searches(context, &expr, 1);
}

/* Prepares one of the declaration's own trees for the tree walker. */
static void plan(compiler *c, const tac_expr *expr)
{
    tac_expr_visit(expr, &(tac_visitor){plan_search, NULL, c->specialiser.compilation});
}

static const tac_expr *seen(compiler *c, const tac_expr *expr)
{
    tac_expr_visit(expr, &(tac_visitor){note_read, NULL, c->env});
    return expr;
}

static const tac_expr *specialised(compiler *c, const tac_expr *expr)
{
    return seen(c, tac_specialise(&c->specialiser, expr));
}

/* The type must have the field. */
static int32_t column_of(const tac_schema *schema, int32_t type, int32_t number)
{
    const tac_field *field = &schema->fields.items[number];
    return tac_type_part(&schema->types.items[type], field->component)->first_column +
           field->column;
}

/* --- Observations. */

typedef struct column_list {
    const tac_schema *schema;
    int32_t type;
    tac_ints columns;
    bool reads_more;
} column_list;

static void note_column(void *context, const tac_expr *expr)
{
    column_list *list = context;
    const bool is_own = tac_expr_reads_entity(expr) && !expr->operands[0];
    if (is_own && expr->node == TAC_NODE_FIELD) {
        tac_ints_add_once(&list->columns, column_of(list->schema, list->type, expr->value));
    } else if (is_own && expr->node == TAC_NODE_OWNER) {
        tac_ints_add_once(&list->columns, TAC_COLUMN_OWNER);
    } else {
        list->reads_more |= expr->node != TAC_NODE_CONSTANT && expr->node != TAC_NODE_OP &&
                            expr->node != TAC_NODE_LOCAL && expr->node != TAC_NODE_SELF;
    }
}

static tac_scan compile_scan(compiler *c, const tac_observed_decl *part, int32_t type)
{
    const tac_schema *schema = c->env->model.schema;
    const int32_t *position = c->env->model.rules.position;
    const int32_t count = TAC_SCAN_FEATURES + part->feature_count;
    const tac_expr *trees[TAC_SCAN_FEATURES + TAC_MAX_ENV_FEATURES] = {part->where};
    for (int axis = 0; part->element == TAC_XML_PLANES && axis < 2; axis++)
        trees[TAC_SCAN_KEYS + axis] =
            tac_make_env_read(&c->specialiser, TAC_NODE_FIELD, TAC_FIXED, NULL, position[axis]);
    if (part->element == TAC_XML_ENTITIES) {
        trees[TAC_SCAN_KEYS] = part->by ? part->by : tac_expr_int(c->arena, 0);
        trees[TAC_SCAN_KEYS + 1] =
            tac_make_env_read(&c->specialiser, TAC_NODE_SELF, TAC_ENTITY, NULL, 0);
    }
    for (int32_t f = 0; f < part->feature_count; f++)
        trees[TAC_SCAN_FEATURES + f] = part->features[f].value;

    column_list list = {schema, type};
    TAC_APPEND(list.columns, TAC_COLUMN_ID);
    c->specialiser.type = type;
    for (int32_t i = 0; i < count; i++) {
        trees[i] = specialised(c, trees[i]);
        tac_expr_visit(trees[i], &(tac_visitor){note_column, NULL, &list});
    }
    c->specialiser.budget -= PROGRAM_COST;
    tac_scan scan = {type, NULL, list.reads_more ? NULL : TAC_ARENA_KEEP(c->arena, list.columns),
                     list.columns.count};
    free(list.columns.items);
    if (c->specialiser.budget >= 0)
        scan.program =
            tac_compile_values(c->specialiser.compilation, trees[0], trees + 1, count - 1);
    return scan;
}

static tac_part_scans compile_part(compiler *c, const tac_observed_decl *part)
{
    tac_scan *scans = TAC_ARENA_NEW(c->arena, tac_scan, part->type_count);
    for (int32_t i = 0; i < part->type_count && c->specialiser.budget >= 0; i++)
        scans[i] = compile_scan(c, part, part->types[i]);
    for (int i = 0; i < TAC_COUNT(part->frame); i++) plan(c, seen(c, part->frame[i]));
    for (int32_t f = 0; part->element == TAC_XML_GLOBALS && f < part->feature_count; f++)
        plan(c, seen(c, part->features[f].value));
    return (tac_part_scans){scans, part->type_count};
}

/* --- Masks. */

/* The test of one action for one type, while it is being taken apart. */
typedef struct draft {
    compiler *c;
    const tac_action_decl *action;
    uint64_t known_locals; /* a bit for each variable whose value is known at load */
    tac_exprs known_terms; /* those that read only such variables */
    const tac_expr *test;  /* the rest, or NULL */
    const tac_mask_rule *rule;
    tac_terms implied; /* those that the group's prefilter has tested */
    const tac_expr *hoisted[TAC_ENV_FIRST_BOUND - TAC_ENV_FIRST_HOISTED];
    int32_t hoisted_count;
} draft;

/* Whether the value follows from the choice alone. Such a tree needs no run. */
static bool is_known(const draft *d, const tac_expr *expr)
{
    if (!expr || expr->node == TAC_NODE_CONSTANT) return true;
    if (expr->node == TAC_NODE_LOCAL) return d->known_locals >> expr->value & 1;
    return expr->node == TAC_NODE_OP && expr->op != TAC_OP_FIT && is_known(d, expr->operands[0]) &&
           is_known(d, expr->operands[1]) && is_known(d, expr->operands[2]);
}

static int32_t evaluate_known(const draft *d, const tac_expr *expr, int32_t choice)
{
    tac_scope scope;
    tac_scope_enter(&scope, NULL, 0, 0);
    tac_action_values(d->action, choice - d->action->first_choice,
                      scope.locals + TAC_ENV_FIRST_VARIABLE);
    return tac_evaluate(&scope, expr);
}

/* Pays for evaluating a tree for every choice, and returns whether the budget allows that. */
static bool may_evaluate(const draft *d, const tac_expr *expr)
{
    tac_specialiser *specialiser = &d->c->specialiser;
    specialiser->budget -= (int64_t)expr->size * d->action->choice_count / EVALUATIONS_IN_NODE;
    return specialiser->budget >= 0;
}

static bool is_of_seat(const tac_expr *expr)
{
    return !expr->reads_self && !expr->reads_scope && !(expr->locals >> TAC_ENV_FIRST_VARIABLE);
}

/* Replaces by a constant each known part of a test that is the same for all the rule's choices. */
static const tac_expr *fold(const tac_rewriter *rewriter, const tac_expr *expr)
{
    const draft *d = rewriter->context;
    if (expr->is_long || !expr->locals || !is_known(d, expr)) return NULL;
    if (!may_evaluate(d, expr)) return expr;
    const int32_t value = evaluate_known(d, expr, *d->rule->choices);
    for (int32_t i = 1; i < d->rule->choice_count; i++)
        if (evaluate_known(d, expr, d->rule->choices[i]) != value) return expr;
    return tac_expr_constant(rewriter->arena, expr->kind, value);
}

/* Replaces by a local each largest part of a test that follows from the choice or from the seat. */
static const tac_expr *hoist(const tac_rewriter *rewriter, const tac_expr *expr)
{
    draft *d = rewriter->context;
    if (expr->node == TAC_NODE_LOCAL || expr->is_long || !expr->locals ||
        !(is_known(d, expr) || is_of_seat(expr)))
        return NULL;
    int32_t n = 0;
    while (n < d->hoisted_count && !tac_expr_equal(d->hoisted[n], expr)) n++;
    if (n == TAC_COUNT(d->hoisted)) return expr;
    if (n == d->hoisted_count) d->hoisted[d->hoisted_count++] = expr;
    return tac_make_env_read(&d->c->specialiser, TAC_NODE_LOCAL, expr->kind, NULL,
                             TAC_ENV_FIRST_HOISTED + n);
}

static void note_cost(void *is_costly, const tac_expr *expr)
{
    *(bool *)is_costly |=
        tac_expr_binds(expr) || tac_expr_asks_reach(expr) || expr->node == TAC_NODE_RAY;
}

static const tac_expr *guard_of(tac_arena *arena, const tac_expr *test)
{
    const tac_terms terms = tac_terms_of(arena, test);
    const tac_expr *guard = NULL;
    for (int32_t i = 0; i < terms.count; i++) {
        bool is_costly = false;
        tac_expr_visit(terms.items[i], &(tac_visitor){note_cost, NULL, &is_costly});
        if (!is_costly && !(terms.items[i]->locals >> TAC_ENV_FIRST_VARIABLE))
            guard = tac_expr_both(arena, guard, terms.items[i]);
    }
    return guard;
}

/* Adds a test that has been specialised, or NULL. */
static void require(draft *d, const tac_expr *test)
{
    const tac_terms terms = tac_terms_of(d->c->arena, seen(d->c, test));
    for (int32_t i = 0; i < terms.count; i++)
        if (is_known(d, terms.items[i]))
            TAC_APPEND(d->known_terms, terms.items[i]);
        else if (!tac_terms_contain(d->implied, terms.items[i]))
            d->test = tac_expr_both(d->c->arena, d->test, terms.items[i]);
}

static void gather_terms(draft *d, const tac_expr *where)
{
    compiler *c = d->c;
    const tac_action_decl *action = d->action;
    for (int32_t v = 0; v < action->variable_count; v++)
        if (action->variables[v].table < 0)
            d->known_locals |= UINT64_C(1) << (TAC_ENV_FIRST_VARIABLE + v);
    for (int32_t v = 0; v < action->variable_count; v++)
        if (action->variables[v].table >= 0)
            require(d, tac_expr_op(c->arena, TAC_OP_NOT_EQUAL, TAC_BOOL,
                                   tac_make_env_read(&c->specialiser, TAC_NODE_LOCAL, TAC_ENTITY,
                                                     NULL, TAC_ENV_FIRST_VARIABLE + v),
                                   tac_expr_int(c->arena, 0), NULL));
    require(d, where);
    require(d, tac_specialise(&c->specialiser, action->when));
    tac_exprs tests = {0};
    tac_list_acceptance_tests(&c->specialiser, &c->env->model.rules, action, &tests);
    for (int32_t i = 0; i < tests.count && c->specialiser.budget >= 0; i++)
        require(d, tests.items[i]);
    free(tests.items);
}

static void list_choices(const draft *d, tac_mask_rule *rule)
{
    tac_ints choices = {0};
    for (int32_t n = 0; n < d->action->choice_count; n++)
        TAC_APPEND(choices, d->action->first_choice + n);
    for (int32_t t = 0; t < d->known_terms.count && may_evaluate(d, d->known_terms.items[t]); t++) {
        int32_t kept = 0;
        for (int32_t i = 0; i < choices.count; i++)
            if (evaluate_known(d, d->known_terms.items[t], choices.items[i]))
                choices.items[kept++] = choices.items[i];
        choices.count = kept;
    }
    d->c->specialiser.budget -= d->action->choice_count / EVALUATIONS_IN_NODE;
    rule->choices = TAC_ARENA_KEEP(d->c->arena, choices);
    rule->choice_count = choices.count;
    free(choices.items);
}

static void fill_inputs(const draft *d, tac_mask_rule *rule)
{
    compiler *c = d->c;
    tac_choice_input *inputs =
        TAC_ARENA_NEW(c->arena, tac_choice_input, rule->program->input_count);
    for (int32_t n = 0; n < rule->program->input_count; n++) {
        const int32_t local = tac_program_input(rule->program, n);
        const bool is_hoisted = local >= TAC_ENV_FIRST_HOISTED;
        const tac_expr *expr =
            is_hoisted ? d->hoisted[local - TAC_ENV_FIRST_HOISTED]
                       : tac_make_env_read(&c->specialiser, TAC_NODE_LOCAL, TAC_INT, NULL, local);
        if (is_of_seat(expr)) {
            plan(c, inputs[n].of_seat = expr);
            continue;
        }
        if (!may_evaluate(d, expr)) break;
        int32_t *values = TAC_ARENA_NEW(c->arena, int32_t, rule->choice_count);
        for (int32_t i = 0; i < rule->choice_count; i++)
            values[i] = evaluate_known(d, expr, rule->choices[i]);
        inputs[n] = (tac_choice_input){
            NULL, values,
            is_hoisted ? -1 : d->action->variables[local - TAC_ENV_FIRST_VARIABLE].table};
    }
    rule->inputs = inputs;
}

static tac_mask_rule compile_rule(compiler *c, const tac_action_decl *action, const tac_expr *where,
                                  tac_terms implied)
{
    tac_mask_rule rule = {action};
    draft d = {c, action, .rule = &rule, .implied = implied};
    gather_terms(&d, where);
    list_choices(&d, &rule);
    free(d.known_terms.items);
    c->specialiser.budget -= PROGRAM_COST;
    if (!d.test || !rule.choice_count || c->specialiser.budget < 0) return rule;
    const tac_schema *schema = c->env->model.schema;
    const tac_expr *test = tac_expr_rewrite(d.test, &(tac_rewriter){c->arena, schema, fold, &d});
    rule.guard = guard_of(c->arena, test);
    test = tac_expr_rewrite(test, &(tac_rewriter){c->arena, schema, hoist, &d});
    rule.program = tac_compile_values(c->specialiser.compilation, test, NULL, 0);
    fill_inputs(&d, &rule);
    return rule;
}

static tac_actor_type compile_actor(compiler *c, const tac_group_decl *group, int32_t type)
{
    const tac_schema *schema = c->env->model.schema;
    tac_actor_type actor = {c->specialiser.type = type};
    const tac_expr *where = specialised(c, group->where);
    tac_terms implied = {0};
    if (where && type >= 0) {
        actor.prefilter = tac_prefilter_of(c->specialiser.compilation,
                                           &(tac_program){.component = -1, .rule = where}, type);
        const tac_terms terms = tac_terms_of(c->arena, where);
        if (actor.prefilter.count == terms.count) implied = terms;
    }
    TAC_ARRAY(tac_mask_rule) rules = {0};
    for (int32_t a = 0; a < group->action_count && c->specialiser.budget >= 0; a++) {
        const int32_t needed = schema->commands.items[group->actions[a].kind].units_have;
        if (type >= 0 && needed >= 0 && !tac_type_part(&schema->types.items[type], needed))
            continue;
        const tac_mask_rule rule = compile_rule(c, &group->actions[a], where, implied);
        if (rule.choice_count) TAC_APPEND(rules, rule);
    }
    actor.rules = TAC_ARENA_KEEP(c->arena, rules);
    actor.rule_count = rules.count;
    free(rules.items);
    return actor;
}

static tac_actor_types compile_group(compiler *c, const tac_group_decl *group)
{
    const tac_observed_decl *part = group->part < 0 ? NULL : &c->env->decl->parts[group->part];
    const int32_t most = part ? part->type_count : 1;
    tac_actor_type *actors = TAC_ARENA_NEW(c->arena, tac_actor_type, most);
    int32_t count = 0;
    for (int32_t i = 0; i < most && c->specialiser.budget >= 0; i++) {
        actors[count] = compile_actor(c, group, part ? part->types[i] : -1);
        for (int axis = 0; part && part->element == TAC_XML_PLANES && axis < 2; axis++)
            actors[count].position[axis] =
                column_of(c->env->model.schema, part->types[i], c->env->model.rules.position[axis]);
        count += actors[count].rule_count > 0;
    }
    for (const tac_action_decl *action = group->actions;
         action < group->actions + group->action_count; action++)
        for (int32_t a = 0; a < c->env->model.schema->commands.items[action->kind].argument_count;
             a++)
            plan(c, seen(c, action->arguments[a]));
    return (tac_actor_types){actors, count};
}

bool tac_env_compile(tac_env *env, tac_error *error)
{
    const tac_environment_decl *decl = env->decl;
    const tac_schema *schema = env->model.schema;
    const int32_t *position = env->model.rules.position;
    compiler c = {env, &env->arena, {&env->model.rules.compilation, .budget = NODE_BUDGET}};
    env->needs_view = schema->has_fog || tac_schema_has_seat_lists(schema) ||
                      !is_public(schema, position[0]) || !is_public(schema, position[1]);
    for (int32_t p = 0; p < decl->part_count; p++)
        env->scans[p] = compile_part(&c, &decl->parts[p]);
    c.specialiser.is_own = true;
    for (int32_t g = 0; g < decl->group_count; g++)
        env->actors[g] = compile_group(&c, &decl->groups[g]);
    for (int32_t r = 0; r < decl->reward_count; r++) plan(&c, decl->rewards[r].value);
    plan(&c, decl->ends);
    return c.specialiser.budget >= 0 ||
           TAC_FAIL(error, TAC_ERROR_LIMIT,
                    "the environment is too large to compile for every type; use 'in' to name "
                    "fewer types, or declare fewer features and actions");
}
