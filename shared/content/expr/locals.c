/* Locals: the names that are in scope, and the hidden ones that hold a value for an effect. */
#include <string.h>

#include "content/expr/syntax.h"
#include "logic/vector_names.h"

enum { KEPT_FOR_INNER_NAMES = 12 };

static void report_limit(tac_resolver *resolver, tac_source_span spot)
{
    TAC_MISTAKE(resolver, spot.source ? spot : resolver->default_spot,
                "this is more than the limit of %d names in one place", TAC_MAX_LOCALS - 1);
}

bool tac_add_local(tac_environment *env, tac_text name, tac_shape shape)
{
    tac_resolver *resolver = env->resolver;
    if (env->local_count >= TAC_MAX_LOCALS - (name.spot.source != NULL)) {
        report_limit(resolver, name.spot);
        return false;
    }
    if (name.spot.source && tac_check_name(resolver, name, "value", TAC_NAME_LEADING)) {
        for (int32_t i = 0; i < env->local_count; i++)
            if (!strcmp(env->locals[i].name, name.text) && strcmp(name.text, "index") != 0)
                TAC_MISTAKE(resolver, name.spot, "'%s' has a value already; choose another name",
                            name.text);
    }
    env->locals[env->local_count++] = (tac_local){name.text, shape};
    return true;
}

void tac_add_arguments(tac_environment *env, const tac_argument *arguments, int32_t count)
{
    for (int32_t a = 0; a < count; a++)
        tac_add_local(env, (tac_text){arguments[a].name},
                      (tac_shape){arguments[a].kind, arguments[a].labels});
}

const tac_local *tac_find_local(const tac_environment *env, const char *name)
{
    for (int32_t i = env->local_count - 1; i >= 0; i--)
        if (!strcmp(env->locals[i].name, name)) return &env->locals[i];
    return NULL;
}

bool tac_is_list_argument(const tac_environment *env, const char *name)
{
    const tac_local *local = tac_find_local(env, name);
    return local && local->argument && (local->argument->whole_list || local->broken);
}

/* Gives a local the place where it is read, and its labels, so that a message can show its value.
 * Any other tree is returned as it is. */
static const tac_expr *as_written(tac_parser *parser, const tac_expr *expr, tac_labels labels,
                                  tac_source_span spot)
{
    if (!expr || expr->node != TAC_NODE_LOCAL) return expr;
    tac_expr local = *expr;
    local.spot = spot;
    if (labels.count)
        local.labels = tac_arena_copy(parser->resolver->arena, &labels, 1, sizeof labels);
    return tac_make_node(parser->resolver, local);
}

tac_term tac_local_term(tac_parser *parser, const tac_local *local, tac_source_span spot)
{
    if (local->broken) return TAC_BAD_TERM;
    if (local->argument) {
        tac_term argument = *local->argument;
        /* A word is resolved later. It keeps its place in the call, which is where the mistake
         * is if the word is unknown. */
        if (!argument.word) argument.spot = spot;
        const bool keeps_spot = argument.whole_list || argument.is_function_argument;
        argument.is_function_argument = false;
        if (keeps_spot) return argument;
        argument.expr = as_written(parser, argument.expr, argument.labels, spot);
        argument.y = as_written(parser, argument.y, argument.labels, spot);
        return argument;
    }
    const int32_t number = (int32_t)(local - parser->env->locals);
    tac_term term = tac_node_term(parser, (tac_expr){TAC_NODE_LOCAL, .kind = local->shape.kind,
                                                     .value = number, .spot = spot});
    if (local->shape.labels.count)
        term.expr = as_written(parser, term.expr, local->shape.labels, spot);
    if (local->is_long)
        term.expr =
            tac_expr_join(parser->resolver->arena, term.expr,
                          tac_make_leaf(parser->resolver, TAC_NODE_LOCAL, TAC_INT, number + 1));
    term.labels = local->shape.labels;
    return term;
}

const tac_term *tac_local_vector(tac_parser *parser, tac_text name)
{
    for (tac_spelling spelling = 0; parser->env->local_count > 1 && spelling < TAC_SPELLING_COUNT;
         spelling++) {
        tac_half_names spelt;
        tac_term halves[2] = {0};
        bool found = tac_spell_halves(name.text, spelling, &spelt);
        for (int axis = 0; found && axis < 2; axis++) {
            const tac_local *local = tac_find_local(parser->env, spelt.names[axis]);
            if (local) halves[axis] = tac_local_term(parser, local, name.spot);
            found = halves[axis].expr && halves[axis].expr->kind == TAC_FIXED && !halves[axis].y;
        }
        if (!found) continue;
        const tac_term vector = {halves[0].expr, .spot = name.spot, .y = halves[1].expr};
        return tac_arena_copy(&parser->resolver->report->arena, &vector, 1, sizeof vector);
    }
    return NULL;
}

void tac_add_absent_name(tac_environment *env, const char *name, const char *why)
{
    const tac_absent_name absent = {name, why, env->absent_names};
    env->absent_names = tac_arena_copy(&env->resolver->report->arena, &absent, 1, sizeof absent);
}

bool tac_explain_absence(tac_parser *parser, tac_text name)
{
    const tac_environment *env = parser->env;
    const tac_absent_name *absent = env->absent_names;
    while (absent && strcmp(absent->name, name.text) != 0) absent = absent->next;
    const char *why = absent ? absent->why
                      : env->caller && tac_find_local(env->caller, name.text)
                          ? "is the caller's, and a procedure cannot see it; add it to the "
                            "procedure's 'of', and pass it in the <call>"
                          : NULL;
    if (why) TAC_MISTAKE(parser->resolver, name.spot, "'%s' %s", name.text, why);
    return why;
}

/* --- Hidden locals. */

const tac_expr *tac_add_hidden_local(tac_environment *env, tac_kind kind, tac_source_span spot)
{
    if (env->local_count >= TAC_MAX_LOCALS - 1) {
        report_limit(env->resolver, spot);
        return NULL;
    }
    env->locals[env->local_count] = (tac_local){"", {kind}};
    return tac_make_node(env->resolver, (tac_expr){TAC_NODE_LOCAL, .kind = kind,
                                                   .value = env->local_count++, .spot = spot});
}

bool tac_name_term(tac_environment *env, tac_text name, tac_term term, int32_t first)
{
    if (!tac_add_local(env, name, (tac_shape){0})) return false;
    tac_local *local = &env->locals[env->local_count - 1];
    local->argument = tac_arena_copy(&env->resolver->report->arena, &term, 1, sizeof term);
    local->broken = !term.expr && !term.word;
    if (first < env->local_count - 1) env->locals[first] = env->locals[--env->local_count];
    return true;
}

const tac_expr *tac_lift(tac_environment *env, const tac_expr *expr, int32_t first_free)
{
    if (!expr || !expr->candidates || __builtin_ctzll(expr->candidates) >= first_free) return expr;
    if (first_free + __builtin_popcountll(expr->candidates) < TAC_MAX_LOCALS)
        return tac_keep_locals_below(env->resolver, expr, first_free);
    report_limit(env->resolver, expr->spot);
    return expr;
}

/* A long value takes a second local for its carry, unless locals are running short. */
const tac_expr *tac_hold(tac_environment *env, tac_chain *chain, const tac_expr *expr,
                         tac_source_span spot)
{
    if (!expr || expr->node == TAC_NODE_CONSTANT || expr->node == TAC_NODE_SELF) return expr;
    tac_arena *arena = env->resolver->arena;
    tac_effect let = {TAC_EFFECT_LET, .local_count = env->local_count,
                      .value = tac_lift(env, expr, env->local_count), .spot = spot};
    const tac_expr *held = tac_add_hidden_local(env, expr->kind, spot);
    if (!held) return expr;
    if (env->local_count + KEPT_FOR_INNER_NAMES >= TAC_MAX_LOCALS)
        let.value = tac_expr_fit(arena, let.value, spot);
    /* A message shows the local only where a name is written for it, which gives it a spot. */
    held = let.value->is_long
               ? tac_expr_join(arena, held, tac_add_hidden_local(env, TAC_INT, spot))
               : tac_make_leaf(env->resolver, TAC_NODE_LOCAL, held->kind, held->value);
    tac_chain_add(env->resolver, chain, let);
    return held;
}

tac_term tac_hold_term(tac_environment *env, tac_chain *chain, tac_term term, tac_source_span spot)
{
    tac_parser builder = tac_term_builder(env);
    if (term.choice) {
        tac_term held[3];
        for (int i = 0; i < 3; i++) held[i] = tac_hold_term(env, chain, term.choice[i], spot);
        term.choice = tac_arena_copy(&env->resolver->report->arena, held, 3, sizeof *held);
    }
    if (!term.expr) return term;
    if (term.whole_list) {
        term.source.entity = tac_hold(env, chain, term.source.entity, spot);
        return tac_read_term(&builder, term.source, term.spot);
    }
    /* The halves of a vector are lifted alike, so that what they have in common stays equal. */
    const int32_t first_free = env->local_count + (term.y ? 2 : 0);
    tac_term held = {.labels = term.labels, .spot = term.spot, .known_type = term.known_type};
    held.expr =
        tac_hold(env, chain, tac_lift(env, tac_result_of(env->resolver, term), first_free), spot);
    if (!term.y) return held;
    held.y = tac_hold(
        env, chain,
        tac_lift(env, tac_result_of(env->resolver, tac_vector_half(term, 1)), first_free), spot);
    return held.expr && held.y ? held : TAC_BAD_TERM;
}
