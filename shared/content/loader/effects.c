/* Reading effects. An effect that has a mistake is left out. */

#include "content/loader/effects.h"
#include "content/expr/syntax.h"

void tac_make_block(tac_effect *effect, tac_chain chain)
{
    *effect = (tac_effect){TAC_EFFECT_IF, .local_count = effect->local_count, .when = effect->when,
                           .body = chain.first, .spot = effect->spot};
}

void tac_name_lets(tac_resolver *resolver, tac_chain chain, const tac_effect *last,
                   const char *name, tac_term term)
{
    /* The loader has just built the chain, so it may still change it. */
    for (tac_effect *let = (tac_effect *)(last ? last->next : chain.first);
         let && !term.whole_list && !term.choice; let = (tac_effect *)let->next) {
        const bool is_y = term.y && term.y->locals >> let->local_count & 1;
        let->name = term.y ? tac_format_name(resolver, "%s.%c", name, is_y ? 'y' : 'x') : name;
        let->labels = term.labels;
    }
}

/* A long <let> takes a second local for its carry. It gets one only if that leaves enough locals
 * for the <let>s that follow. */
static bool has_room_for_carry(const tac_environment *env, const tac_xml *let)
{
    enum { KEPT_FOR_INNER_NAMES = 12 };
    int32_t room = TAC_MAX_LOCALS - KEPT_FOR_INNER_NAMES - env->local_count;
    for (const tac_xml *later = let->next; later && room > 0; later = later->next)
        room -= later->element == TAC_XML_LET;
    return room > 0;
}

static bool read_vector_let(tac_environment *env, const tac_xml *node, tac_term vector,
                            tac_effect *effect)
{
    tac_chain lets = {0};
    vector = tac_hold_term(env, &lets, vector, node->spot);
    tac_name_lets(env->resolver, lets, NULL, tac_xml_get(node, "name").text, vector);
    tac_make_block(effect, lets);
    return tac_name_term(env, tac_xml_get(node, "name"), vector, effect->local_count);
}

static bool read_let(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_parser builder = tac_term_builder(env);
    const tac_term term =
        tac_resolve_value(&builder, tac_parse_unshaped(env, tac_xml_get(node, "value")));
    if (term.y) return read_vector_let(env, node, term, effect);
    const tac_shape shape = {term.expr ? term.expr->kind : TAC_INT, term.labels};
    effect->kind = TAC_EFFECT_LET;
    effect->name = tac_xml_get(node, "name").text;
    effect->labels = term.labels;
    effect->value = tac_result_of(env->resolver, term);
    if (!tac_add_local(env, tac_xml_get(node, "name"), shape)) return false;
    env->locals[effect->local_count].broken = !effect->value;
    if (!effect->value || !effect->value->is_long) return effect->value;
    if (!has_room_for_carry(env, node)) {
        effect->value = tac_expr_narrow(env->resolver->arena, effect->value);
        return true;
    }
    env->locals[effect->local_count].is_long = true;
    return tac_add_local(env, (tac_text){""}, (tac_shape){TAC_INT});
}

static bool read_effect(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    switch (node->element) {
    case TAC_XML_LET: return read_let(env, node, effect);
    case TAC_XML_SPAWN: return tac_read_spawn(env, node, effect);
    case TAC_XML_EACH: return tac_read_each(env, node, effect);
    case TAC_XML_BECOME: return tac_read_become(env, node, effect);
    case TAC_XML_TAKE: return tac_read_take(env, node, effect);
    case TAC_XML_SHUFFLE:
    case TAC_XML_SORT: return tac_read_reorder(env, node, effect);
    case TAC_XML_CALL: return tac_read_call(env, node, effect);
    case TAC_XML_IF:
        effect->kind = TAC_EFFECT_IF;
        effect->when = tac_parse_attribute(env, node, "test", TAC_BOOL);
        effect->body = tac_read_effects(env, node);
        if (node->next && node->next->element == TAC_XML_ELSE)
            effect->otherwise = tac_read_effects(env, node->next);
        return effect->when;
    case TAC_XML_REMOVE:
        effect->kind = TAC_EFFECT_REMOVE;
        effect->entity = tac_read_subject(env, node, "entity");
        return true;
    case TAC_XML_END:
        effect->kind = TAC_EFFECT_END;
        effect->value = tac_parse_attribute(env, node, "winner", TAC_INT);
        return true;
    default:
        return (node->element <= TAC_XML_PUSH ? tac_read_write : tac_read_send_effect)(env, node,
                                                                                       effect);
    }
}

/* The compiler lets searches share a pass only if they are in one list of effects. */
static void add_flattened(tac_resolver *resolver, tac_chain *list, tac_effect effect)
{
    if (effect.kind != TAC_EFFECT_IF || effect.when) {
        tac_chain_add(resolver, list, effect);
        return;
    }
    for (const tac_effect *inner = effect.body; inner; inner = inner->next)
        tac_chain_add(resolver, list, *inner);
}

const tac_effect *tac_read_effects(tac_environment *env, const tac_xml *parent)
{
    TAC_ASSERT(env->in_match && !env->on_view);
    int32_t outer_locals = env->local_count;
    int32_t previous = -1;
    tac_chain list = {0};
    env->effect_depth++;
    TAC_EACH_CHILD(node, parent) {
        if (node->element == TAC_XML_ELSE && previous != TAC_XML_IF)
            TAC_MISTAKE(env->resolver, node->spot, "<else> must come just after an </if>");
        previous = node->element;
        if (node->element < TAC_XML_SET || node->element > TAC_XML_END ||
            node->element == TAC_XML_ELSE)
            continue;
        tac_effect effect = {.local_count = env->local_count, .spot = node->spot};
        const bool logs = node->element == TAC_XML_LOG || node->element == TAC_XML_ASSERT;
        if (!logs) effect.when = tac_parse_attribute(env, node, "when", TAC_BOOL);
        if ((logs ? tac_read_log : read_effect)(env, node, &effect))
            add_flattened(env->resolver, &list, effect);
    }
    if (!--env->effect_depth && !env->writes_at_once) tac_check_stale_reads(env, list.first);
    env->local_count = outer_locals;
    return list.first;
}
