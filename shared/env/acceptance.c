/* Working out, as tests on a seat's view, whether the game would accept a command. This follows the
 * checks of logic/dispatch.c. A check whose result the view cannot give is left out, so that it
 * never masks a choice that the game would accept. */
#include "env/env.h"
#include "logic/deciders/machine.h"
#include "logic/search/terms.h"
#include "logic/walk.h"

enum { VISITS_IN_NODE = 8 }; /* making a node takes about as long as looking at this many */

/* What the earlier steps of a macro may have changed. */
typedef struct changes {
    tac_ints fields;
    int64_t effect_count;
    bool has_spawned;
    bool is_unlimited; /* they may have removed an entity, or given an order, which can run other
                          effects */
} changes;

typedef struct builder {
    tac_specialiser *specialiser;
    const tac_rules *rules;
    tac_arena *arena;
    tac_exprs *tests;
    changes earlier;
} builder;

/* A command, or one step of a macro. */
typedef struct attempt {
    int32_t kind;
    bool is_of_seat; /* `self` is the seat's entity */
    const tac_expr *arguments[TAC_MAX_ARGUMENTS];
    uint64_t unknown_arguments; /* a bit for each whose value the view cannot give */
} attempt;

/* --- What a view can tell. */

static void note_effect(void *context, const tac_effect *effect)
{
    changes *earlier = context;
    earlier->effect_count++;
    switch (effect->kind) {
    case TAC_EFFECT_WRITE: tac_ints_add_once(&earlier->fields, effect->field); break;
    case TAC_EFFECT_SPAWN: earlier->has_spawned = true; break;
    case TAC_EFFECT_LET:
    case TAC_EFFECT_IF:
    case TAC_EFFECT_EACH:
    case TAC_EFFECT_LOOP:
    case TAC_EFFECT_SHUFFLE:
    case TAC_EFFECT_SORT:
    case TAC_EFFECT_EMIT:
    case TAC_EFFECT_LOG: break;
    default: earlier->is_unlimited = true;
    }
}

static bool may_have_changed(const builder *b, const tac_expr *expr)
{
    const changes *earlier = &b->earlier;
    switch (expr->node) {
    case TAC_NODE_CONSTANT:
    case TAC_NODE_OP:
    case TAC_NODE_TICK:
    case TAC_NODE_SELF:
    case TAC_NODE_LOCAL:
    case TAC_NODE_LOOP_SUM:
    case TAC_NODE_LOOP_BEST:
    case TAC_NODE_RANGE_END:
    case TAC_NODE_TYPE_ITEM: return false;
    case TAC_NODE_HAS:
    case TAC_NODE_OWNER:
    case TAC_NODE_TYPE: return earlier->is_unlimited;
    case TAC_NODE_FIELD:
    case TAC_NODE_ITEM:
    case TAC_NODE_PLACE:
        return earlier->is_unlimited || tac_ints_contain(earlier->fields, expr->value) ||
               (earlier->has_spawned && expr->value < TAC_MATCH_FIELD_COUNT);
    case TAC_NODE_SUM:
    case TAC_NODE_BEST:
        return earlier->is_unlimited || earlier->has_spawned ||
               tac_ints_contain_any(earlier->fields, b->rules->position, 2);
    default: /* The rest read fields that the tree does not name. */
        return earlier->is_unlimited || earlier->has_spawned || earlier->fields.count;
    }
}

/* The fog fields are not sent either, but a view gives them values that make sees() right. */
static bool is_in_no_view(const tac_schema *schema, const tac_expr *expr)
{
    if (!tac_expr_reads_field(expr)) return expr->node == TAC_NODE_KEY;
    const tac_field *field = &schema->fields.items[expr->value];
    const bool is_fog = schema->has_fog && (uint32_t)(expr->value - schema->fog_field) < 2;
    return field->send == TAC_SEND_NONE && !field->shared && !is_fog;
}

typedef struct inspection {
    const builder *b;
    bool is_unknown;
} inspection;

static void inspect(void *context, const tac_expr *expr)
{
    inspection *found = context;
    found->is_unknown |=
        is_in_no_view(found->b->rules->schema, expr) || may_have_changed(found->b, expr);
}

/* Whether the view gives one of a command's trees the value that it will have when it is checked.
 */
static bool can_tell(const builder *b, const attempt *a, const tac_expr *expr)
{
    inspection found = {b, (expr->locals & a->unknown_arguments) != 0};
    b->specialiser->budget -= expr->size / VISITS_IN_NODE;
    tac_expr_visit(expr, &(tac_visitor){inspect, NULL, &found});
    return !found.is_unknown;
}

static const tac_expr *specialised(const builder *b, const attempt *a, const tac_expr *expr)
{
    return tac_specialise_requirement(b->specialiser, expr, a->arguments,
                                      b->rules->schema->commands.items[a->kind].argument_count,
                                      a->is_of_seat);
}

/* Adds the terms of a test that is in the command's own scope, or NULL. */
static void require(builder *b, const attempt *a, const tac_expr *test)
{
    const tac_terms terms = tac_terms_of(b->arena, test);
    for (int32_t i = 0; i < terms.count; i++)
        if (can_tell(b, a, terms.items[i]))
            TAC_APPEND(*b->tests, specialised(b, a, terms.items[i]));
}

/* --- Arguments. */

static const tac_expr *make_read(const builder *b, tac_node node, tac_kind kind,
                                 const tac_expr *entity, int32_t number)
{
    return tac_make_env_read(b->specialiser, node, kind, entity, number);
}

static const tac_expr *compare(const builder *b, tac_op op, const tac_expr *value, int32_t number)
{
    return tac_expr_op(b->arena, op, TAC_BOOL, value, tac_expr_int(b->arena, number), NULL);
}

static const tac_expr *at_least(const builder *b, const tac_expr *value, int32_t low)
{
    return tac_expr_op(b->arena, TAC_OP_LESS_OR_EQUAL, TAC_BOOL, tac_expr_int(b->arena, low), value,
                       NULL);
}

/* Returns the test that an entity argument must pass. In a view, an entity that is only remembered
 * has its fog fields set. */
static const tac_expr *check_entity(const builder *b, const tac_argument *argument,
                                    const tac_expr *entity)
{
    const tac_schema *schema = b->rules->schema;
    const tac_expr *test =
        compare(b, TAC_OP_NOT_EQUAL, make_read(b, TAC_NODE_TYPE, TAC_TYPE, entity, 0), 0);
    if (argument->has >= 0)
        test = tac_expr_both(b->arena, test,
                             make_read(b, TAC_NODE_HAS, TAC_BOOL, entity, argument->has));
    if (argument->own)
        test = tac_expr_both(b->arena, test,
                             tac_expr_op(b->arena, TAC_OP_EQUAL, TAC_BOOL,
                                         make_read(b, TAC_NODE_OWNER, TAC_INT, entity, 0),
                                         make_read(b, TAC_NODE_OWNER, TAC_INT, NULL, 0), NULL));
    if (schema->has_fog)
        test = tac_expr_both(
            b->arena, test,
            compare(b, TAC_OP_EQUAL,
                    make_read(b, TAC_NODE_FIELD, TAC_INT, entity, schema->fog_field), 0));
    return test;
}

static const tac_expr *check_type(const builder *b, const tac_argument *argument,
                                  const tac_expr *type)
{
    if (argument->has < 0) return compare(b, TAC_OP_NOT_EQUAL, type, 0);
    const tac_component *component = &b->rules->schema->components.items[argument->has];
    const tac_expr *test = tac_expr_constant(b->arena, TAC_BOOL, false);
    /* One range for each run of consecutive types. */
    for (int32_t first = 0, last = 0; first < component->type_count; first = ++last) {
        const int32_t *types = component->types;
        while (last + 1 < component->type_count && types[last + 1] == types[last] + 1) last++;
        test = tac_expr_either(b->arena, test,
                               tac_expr_both(b->arena, at_least(b, type, tac_max(types[first], 1)),
                                             compare(b, TAC_OP_LESS_OR_EQUAL, type, types[last])));
    }
    return test;
}

/* Returns what tac_command_check_form and tac_command_check_arguments would test, or NULL. */
static const tac_expr *check_argument(const builder *b, const tac_argument *argument, int32_t local)
{
    const tac_expr *value = make_read(b, TAC_NODE_LOCAL, argument->kind, NULL, local);
    const tac_expr *test = NULL;
    if (argument->kind == TAC_ENTITY) test = check_entity(b, argument, value);
    if (argument->kind == TAC_TYPE) test = check_type(b, argument, value);
    if (test && argument->optional)
        test = tac_expr_either(b->arena, compare(b, TAC_OP_EQUAL, value, 0), test);
    if (argument->kind <= TAC_FIXED && argument->low > INT32_MIN)
        test = at_least(b, value, argument->low);
    if (argument->kind <= TAC_FIXED && argument->high < INT32_MAX)
        test =
            tac_expr_both(b->arena, test, compare(b, TAC_OP_LESS_OR_EQUAL, value, argument->high));
    return test;
}

/* --- State machines. */

/* Returns one of the machines that answer commands, or NULL if the attempt's `self` lacks it. */
static const tac_machine *machine_of(const builder *b, const attempt *a, int32_t index)
{
    const tac_decider *decider = b->rules->command_machines[index];
    const int32_t type = a->is_of_seat ? b->rules->seat_type : b->specialiser->type;
    return tac_type_part(&b->rules->schema->types.items[type], decider->component) ? decider->data
                                                                                   : NULL;
}

static const tac_answer *answer_of(const tac_state *state, int32_t kind)
{
    for (int32_t i = 0; i < state->answer_count; i++)
        if (state->answers[i].kind == kind) return &state->answers[i];
    return NULL;
}

/* Whether the command is always refused while a state is active. Its regions are active with it. */
static bool refuses(const tac_state *states, int32_t number, int32_t kind)
{
    const tac_state *state = &states[number];
    if (number && state->is_choosy && !answer_of(state, kind)) return true;
    for (int32_t child = number + 1; state->parallel && child < state->end;
         child = states[child].end)
        if (refuses(states, child, kind)) return true;
    return false;
}

/* A view has only a machine's `state`, so it cannot tell which state any other region is in. The
 * field is 0 while the machine is stopped. */
static void require_state(builder *b, const attempt *a, const tac_machine *machine, int32_t field)
{
    const tac_expr *state = make_read(b, TAC_NODE_FIELD, TAC_INT, NULL, field);
    b->specialiser->budget -= machine->state_count / VISITS_IN_NODE;
    for (int32_t first = 0, end = 0; first < machine->state_count; first = ++end) {
        while (end < machine->state_count && refuses(machine->states, end, a->kind))
            end = end ? machine->states[end].end : machine->state_count;
        if (end == first) continue;
        require(b, a,
                tac_expr_either(b->arena,
                                compare(b, TAC_OP_LESS_OR_EQUAL, state, tac_max(first, 1) - 1),
                                at_least(b, state, end)));
    }
}

/* Notes the effects that any <instead> has for the command, and returns whether there is one. */
static bool note_replacements(const builder *b, const attempt *a, changes *noted)
{
    bool is_replaced = false;
    for (int32_t m = 0; m < b->rules->command_machine_count; m++) {
        const tac_machine *machine = machine_of(b, a, m);
        for (int32_t s = 0; machine && s < machine->state_count; s++) {
            const tac_answer *answer = answer_of(&machine->states[s], a->kind);
            if (!answer || !answer->replaces) continue;
            tac_effects_visit(answer->effects, &(tac_visitor){NULL, note_effect, noted});
            is_replaced = true;
        }
    }
    return is_replaced;
}

/* --- Commands and macros. */

static void require_command(builder *b, const attempt *a)
{
    const tac_schema *schema = b->rules->schema;
    const tac_signature *signature = &schema->commands.items[a->kind];
    const tac_command_rule *rule = &b->rules->commands[a->kind];
    for (int32_t i = 0; i < signature->argument_count; i++)
        require(b, a, check_argument(b, &signature->arguments[i], i));
    for (int32_t r = 0; r < rule->requirement_count; r++) require(b, a, rule->requirements[r].test);
    for (int32_t m = 0; !signature->input && m < b->rules->command_machine_count; m++) {
        const tac_machine *machine = machine_of(b, a, m);
        const int32_t component = b->rules->command_machines[m]->component;
        if (machine)
            require_state(b, a, machine,
                          schema->components.items[component].first_field + TAC_MACHINE_STATE);
    }
}

static void require_step(builder *b, const attempt *macro, const tac_macro_step *source)
{
    const tac_signature *signature = &b->rules->schema->commands.items[source->kind];
    attempt step = {source->kind, !signature->max_units};
    for (int32_t i = 0; i < signature->argument_count; i++) {
        step.arguments[i] = specialised(b, macro, tac_expr_narrow(b->arena, source->arguments[i]));
        if (!can_tell(b, macro, source->arguments[i])) step.unknown_arguments |= UINT64_C(1) << i;
    }
    if (signature->units_have >= 0)
        require(b, &step, make_read(b, TAC_NODE_HAS, TAC_BOOL, NULL, signature->units_have));
    require_command(b, &step);
    tac_effects_visit(b->rules->commands[step.kind].effects,
                      &(tac_visitor){NULL, note_effect, &b->earlier});
    note_replacements(b, &step, &b->earlier);
}

void tac_list_acceptance_tests(tac_specialiser *specialiser, const tac_rules *rules,
                               const tac_action_decl *action, tac_exprs *tests)
{
    const tac_command_rule *rule = &rules->commands[action->kind];
    builder b = {specialiser, rules, specialiser->compilation->arena, tests};
    attempt a = {action->kind, specialiser->type < 0};
    for (int32_t i = 0; i < rules->schema->commands.items[a.kind].argument_count; i++)
        a.arguments[i] = action->arguments[i];
    require_command(&b, &a);
    /* In a state that has an <instead> for it, a macro takes no steps. */
    const bool takes_steps = rule->step_count && !note_replacements(&b, &a, &b.earlier);
    for (int32_t s = 0; takes_steps && s < rule->step_count && specialiser->budget >= 0; s++)
        require_step(&b, &a, &rule->steps[s]);
    specialiser->budget -= b.earlier.effect_count;
    free(b.earlier.fields.items);
}
