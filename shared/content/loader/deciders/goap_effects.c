/* A planning domain's sensing, memory and choice of goal, as effects. */
#include "content/loader/deciders/goap.h"

static const tac_expr *number(const tac_decider_builder *b, int32_t value)
{
    return tac_make_int(b->resolver, value);
}
static int32_t field_at(const tac_decider_builder *b, int32_t place)
{
    return b->component->fields[place].number;
}
static const tac_expr *own(const tac_decider_builder *b, int32_t field)
{
    return tac_make_field(b->resolver, NULL, field);
}
static const tac_expr *test(const tac_decider_builder *b, tac_op op, const tac_expr *left,
                            const tac_expr *right)
{
    return tac_make_test(b->resolver, op, left, right);
}

/* Returns a test of whether some fact in the mask differs from the condition. */
static const tac_expr *differs(const tac_decider_builder *b, const tac_condition *condition,
                               const tac_facts *mask)
{
    const tac_expr *any = NULL;
    for (int32_t w = 0; w < TAC_FACT_WORDS; w++) {
        uint32_t bits = condition->mask.words[w] & mask->words[w];
        if (!bits) continue;
        const tac_expr *here =
            tac_expr_op(b->resolver->arena, TAC_OP_BITS_DIFFER, TAC_BOOL,
                        own(b, field_at(b, TAC_GOAP_FACTS + w)), number(b, tac_int_wrap(bits)),
                        number(b, tac_int_wrap(condition->values.words[w] & bits)));
        any = any ? test(b, TAC_OP_OR, any, here) : here;
    }
    return any;
}

const tac_expr *tac_make_sensed_test(tac_decider_builder *b, const tac_condition *condition)
{
    return test(b, TAC_OP_EQUAL,
                differs(b, condition, &((const tac_goap *)b->component->partial)->sensed),
                number(b, false));
}

static void add_if(const tac_decider_builder *b, tac_chain *chain, const tac_expr *when,
                   tac_effect effect)
{
    effect.when = when;
    tac_chain_add(b->resolver, chain, effect);
}

static tac_effect write_fact(const tac_decider_builder *b, const tac_field_decl *fact,
                             const tac_expr *value, tac_source_span spot)
{
    return tac_make_set(b->env, fact->number,
                        tac_expr_op(b->resolver->arena, TAC_OP_SET_BITS, TAC_INT,
                                    own(b, fact->number), number(b, fact->bit), value),
                        spot);
}

/* When an agent learns the fact, it tells its owner's other agents that are near. */
static void add_sharing(tac_decider_builder *b, tac_chain *chain, const tac_xml *node,
                        const tac_field_decl *fact, const tac_expr *learns)
{
    tac_resolver *resolver = b->resolver;
    tac_environment *env = b->env;
    tac_expr search = {TAC_NODE_SUM, .value = env->local_count, .spot = node->spot,
                       .source = {(int16_t)b->component->number}};
    search.operands[TAC_SEARCH_RADIUS] = tac_expr_fit(
        resolver->arena, tac_parse_attribute(env, node, "share", TAC_FIXED), node->spot);
    if (!search.operands[TAC_SEARCH_RADIUS]) return;
    if (b->component->types.count && resolver->model->rules.position[0] < 0)
        TAC_MISTAKE(resolver, tac_xml_get(node, "share").spot,
                    "this needs distances, but no type has a Position");
    tac_add_local(env, (tac_text){""}, (tac_shape){TAC_ENTITY});
    const tac_expr *other = tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_ENTITY, search.value);
    const tac_expr *its_owner =
        tac_make_node(resolver, (tac_expr){TAC_NODE_OWNER, .operands = {other}});
    search.operands[TAC_SEARCH_CENTRE] = tac_make_leaf(resolver, TAC_NODE_SELF, TAC_ENTITY, 0);
    search.operands[TAC_SEARCH_FILTER] =
        test(b, TAC_OP_EQUAL, its_owner, tac_make_leaf(resolver, TAC_NODE_OWNER, TAC_INT, 0));
    tac_chain receivers = {0};
    tac_chain_fact(env, &receivers, fact, other, number(b, true), node->spot);
    env->local_count--;
    add_if(b, chain, learns,
           (tac_effect){TAC_EFFECT_EACH, .local_count = search.value,
                        .value = tac_make_node(resolver, search), .body = receivers.first,
                        .spot = node->spot});
}

/* Adds the effects that remember a fact for a time. The deadline is renewed while the fact is
 * sensed, and is set when the fact is first found to be true for any other reason. */
static void add_memory(tac_decider_builder *b, tac_chain *chain, const tac_xml *node,
                       const tac_field_decl *fact, const tac_expr *sense)
{
    tac_resolver *resolver = b->resolver;
    tac_chain_add(resolver, chain,
                  (tac_effect){TAC_EFFECT_LET, .value = sense ? sense : number(b, false)});
    tac_add_local(b->env, (tac_text){""}, (tac_shape){TAC_BOOL});
    const tac_expr *sensed = tac_make_leaf(resolver, TAC_NODE_LOCAL, TAC_BOOL, 0);
    const tac_expr *known = test(b, TAC_OP_TEST_BITS, own(b, fact->number), number(b, fact->bit));
    const tac_expr *deadline = own(b, fact->deadline);
    const tac_expr *tick = tac_make_leaf(resolver, TAC_NODE_TICK, TAC_INT, 0);
    const tac_expr *renewed = tac_make_op(resolver, TAC_OP_ADD, TAC_INT, tick,
                                          tac_parse_attribute(b->env, node, "remember", TAC_INT));
    const tac_expr *is_new =
        tac_expr_both(resolver->arena, known, test(b, TAC_OP_EQUAL, deadline, number(b, 0)));

    add_sharing(b, chain, node, fact, test(b, TAC_OP_LESS, known, sensed));
    add_if(b, chain, test(b, TAC_OP_OR, sensed, is_new),
           tac_make_set(b->env, fact->deadline, renewed, node->spot));
    tac_chain_add(resolver, chain,
                  write_fact(b, fact,
                             test(b, TAC_OP_OR, sensed,
                                  tac_expr_both(resolver->arena, known,
                                                test(b, TAC_OP_LESS_OR_EQUAL, tick, deadline))),
                             node->spot));
    add_if(b, chain, test(b, TAC_OP_EQUAL, known, number(b, false)),
           tac_make_set(b->env, fact->deadline, number(b, 0), node->spot));
    b->env->local_count = 0;
}

void tac_build_sensing(tac_decider_builder *b, tac_chain *chain)
{
    tac_goap *goap = b->component->partial;
    int32_t f = 0;
    TAC_EACH_CHILD(node, b->component->node) {
        if (node->element != TAC_XML_FACT || f == goap->fact_count) continue;
        const tac_field_decl *fact = &b->component->facts[f];
        const tac_expr *sense = tac_parse_attribute(b->env, node, "sense", TAC_BOOL);
        if (tac_xml_get(node, "share").text && !(fact->deadline && tac_xml_get(node, "sense").text))
            TAC_MISTAKE(b->resolver, tac_xml_get(node, "share").spot,
                        "a fact that is shared needs 'sense', and 'remember' so that those who are "
                        "told keep it");
        if (sense) tac_facts_add(&goap->sensed, f);
        if (fact->deadline)
            add_memory(b, chain, node, fact, sense);
        else if (sense)
            tac_chain_add(b->resolver, chain, write_fact(b, fact, sense, node->spot));
        f++;
    }
}

const tac_effect *tac_build_goal_choice(tac_decider_builder *b)
{
    const tac_goap *goap = b->component->partial;
    int32_t wanted = field_at(b, TAC_GOAP_WANTED);
    int32_t best = field_at(b, TAC_GOAP_PRIORITY);
    tac_chain chain = {0};
    tac_chain_add(b->resolver, &chain,
                  tac_make_set(b->env, wanted, number(b, 0), b->component->node->spot));
    tac_chain_add(b->resolver, &chain,
                  tac_make_set(b->env, best, number(b, 0), b->component->node->spot));
    for (int32_t g = 0; g < goap->goal_count; g++) {
        const tac_goal *goal = &goap->goals[g];
        const tac_expr *priority = goal->priority;
        const tac_expr *blocked =
            test(b, TAC_OP_TEST_BITS, own(b, field_at(b, goap->blocked_field + g / 32)),
                 number(b, tac_int_wrap(1U << g % 32)));
        const tac_expr *open =
            test(b, TAC_OP_LESS, blocked, differs(b, &goal->want, &goal->want.mask));
        if (!open) continue;
        /* The priority is inside an <if>, so it is not worked out for a batch in which no agent
         * needs the goal. */
        tac_chain body = {0};
        tac_chain_add(b->resolver, &body, (tac_effect){TAC_EFFECT_LET, .value = priority});
        b->env->local_count = 1;
        priority = tac_make_leaf(b->resolver, TAC_NODE_LOCAL, TAC_FIXED, 0);
        tac_effect raise = tac_make_set(b->env, best, priority, goal->spot);
        raise.op = TAC_WRITE_MAX;
        tac_chain_add(b->resolver, &body,
                      tac_make_set(b->env, wanted,
                                   tac_expr_op(b->resolver->arena, TAC_OP_SELECT, TAC_INT,
                                               test(b, TAC_OP_LESS, own(b, best), priority),
                                               number(b, g + 1), own(b, wanted)),
                                   goal->spot));
        tac_chain_add(b->resolver, &body, raise);
        b->env->local_count = 0;
        add_if(b, &chain, open,
               (tac_effect){TAC_EFFECT_IF, .body = body.first, .spot = goal->spot});
    }
    return chain.first;
}
