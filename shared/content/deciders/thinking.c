/* A planning domain's sensing, memory and choice of goal, as effects. */
#include "content/deciders/goap.h"

static const tac_expr *number(const tac_builder *b, int32_t value)
{
    return tac_expr_constant(b->loader->arena, TAC_INT, value);
}
static int32_t field_at(const tac_builder *b, int32_t place)
{
    return b->component->fields[place].number;
}
static const tac_expr *own(const tac_builder *b, int32_t field)
{
    return tac_make_field(b->loader, NULL, field);
}
static const tac_expr *test(const tac_builder *b, tac_op op, const tac_expr *left,
                            const tac_expr *right)
{
    return tac_make_op(b->loader, op, TAC_BOOL, left, right);
}

/* Whether some fact of the mask is not as the condition has it. */
static const tac_expr *differs(const tac_builder *b, const tac_condition *condition,
                               const tac_facts *mask)
{
    const tac_expr *any = NULL;
    for (int32_t w = 0; w < TAC_FACT_WORDS; w++) {
        uint32_t bits = condition->mask.words[w] & mask->words[w];
        if (!bits) continue;
        const tac_expr *here =
            tac_expr_op(b->loader->arena, TAC_OP_BITS_DIFFER, TAC_BOOL,
                        own(b, field_at(b, TAC_GOAP_FACTS + w)), number(b, tac_int_wrap(bits)),
                        number(b, tac_int_wrap(condition->values.words[w] & bits)));
        any = any ? test(b, TAC_OP_OR, any, here) : here;
    }
    return any;
}

const tac_expr *tac_make_sensed_holds(tac_builder *b, const tac_condition *condition)
{
    return test(b, TAC_OP_EQUAL,
                differs(b, condition, &((const tac_goap *)b->component->draft)->sensed),
                number(b, false));
}

static void add_if(const tac_builder *b, tac_chain *chain, const tac_expr *when, tac_effect effect)
{
    effect.when = when;
    tac_chain_add(b->loader, chain, effect);
}

static tac_effect write_fact(const tac_builder *b, const tac_field_decl *fact,
                             const tac_expr *value, tac_spot spot)
{
    return tac_make_set(b->setting, fact->number,
                        tac_expr_op(b->loader->arena, TAC_OP_SET_BITS, TAC_INT,
                                    own(b, fact->number), number(b, fact->bit), value),
                        spot);
}

/* As it learns the fact, an agent tells the others of its owner that are near. */
static void add_sharing(tac_builder *b, tac_chain *chain, const tac_xml *node,
                        const tac_field_decl *fact, const tac_expr *learns)
{
    tac_loader *loader = b->loader;
    tac_setting *setting = b->setting;
    tac_expr search = {TAC_NODE_SUM, .value = setting->local_count, .spot = node->spot,
                       .source = {(int16_t)b->component->number}};
    search.operands[TAC_SEARCH_RADIUS] = tac_expr_fit(
        loader->arena, tac_parse_attribute(setting, node, "share", TAC_FIXED), node->spot);
    if (!search.operands[TAC_SEARCH_RADIUS]) return;
    if (b->component->types.count && loader->model->rules.position[0] < 0)
        TAC_MISTAKE(loader, tac_xml_get(node, "share").spot,
                    "this needs distances, but no type has a Position");
    tac_add_local(setting, (tac_text){""}, (tac_shape){TAC_ENTITY});
    const tac_expr *other = tac_make_leaf(loader, TAC_NODE_LOCAL, TAC_ENTITY, search.value);
    const tac_expr *its_owner = tac_expr_make(loader->arena, loader->model->schema,
                                              (tac_expr){TAC_NODE_OWNER, .operands = {other}});
    search.operands[TAC_SEARCH_CENTRE] = tac_make_leaf(loader, TAC_NODE_SELF, TAC_ENTITY, 0);
    search.operands[TAC_SEARCH_FILTER] =
        test(b, TAC_OP_EQUAL, its_owner, tac_make_leaf(loader, TAC_NODE_OWNER, TAC_INT, 0));
    tac_chain telling = {0};
    tac_chain_fact(setting, &telling, fact, other, number(b, true), node->spot);
    setting->local_count--;
    add_if(b, chain, learns,
           (tac_effect){TAC_EFFECT_EACH, .local_count = search.value,
                        .value = tac_expr_make(loader->arena, loader->model->schema, search),
                        .body = telling.first, .spot = node->spot});
}

/* Its deadline is set while it is sensed, and when it is first found true for any other reason. */
static void add_memory(tac_builder *b, tac_chain *chain, const tac_xml *node,
                       const tac_field_decl *fact, const tac_expr *sense)
{
    tac_loader *loader = b->loader;
    tac_chain_add(loader, chain,
                  (tac_effect){TAC_EFFECT_LET, .value = sense ? sense : number(b, false)});
    tac_add_local(b->setting, (tac_text){""}, (tac_shape){TAC_BOOL});
    const tac_expr *sensed = tac_make_leaf(loader, TAC_NODE_LOCAL, TAC_BOOL, 0);
    const tac_expr *known = test(b, TAC_OP_TEST_BITS, own(b, fact->number), number(b, fact->bit));
    const tac_expr *deadline = own(b, fact->deadline);
    const tac_expr *tick = tac_make_leaf(loader, TAC_NODE_TICK, TAC_INT, 0);
    const tac_expr *renewed =
        tac_make_op(loader, TAC_OP_ADD, TAC_INT, tick,
                    tac_parse_attribute(b->setting, node, "remember", TAC_INT));
    const tac_expr *is_new =
        tac_make_both(loader, known, test(b, TAC_OP_EQUAL, deadline, number(b, 0)));

    add_sharing(b, chain, node, fact, test(b, TAC_OP_LESS, known, sensed));
    add_if(b, chain, test(b, TAC_OP_OR, sensed, is_new),
           tac_make_set(b->setting, fact->deadline, renewed, node->spot));
    tac_chain_add(loader, chain,
                  write_fact(b, fact,
                             test(b, TAC_OP_OR, sensed,
                                  tac_make_both(loader, known,
                                                test(b, TAC_OP_LESS_OR_EQUAL, tick, deadline))),
                             node->spot));
    add_if(b, chain, test(b, TAC_OP_EQUAL, known, number(b, false)),
           tac_make_set(b->setting, fact->deadline, number(b, 0), node->spot));
    b->setting->local_count = 0;
}

void tac_build_sensing(tac_builder *b, tac_chain *chain)
{
    tac_goap *goap = b->component->draft;
    int32_t f = 0;
    TAC_EACH_CHILD(node, b->component->node)
    {
        if (node->element != TAC_XML_FACT || f == goap->fact_count) continue;
        const tac_field_decl *fact = &b->component->facts[f];
        const tac_expr *sense = tac_parse_attribute(b->setting, node, "sense", TAC_BOOL);
        if (tac_xml_get(node, "share").text && !(fact->deadline && tac_xml_get(node, "sense").text))
            TAC_MISTAKE(b->loader, tac_xml_get(node, "share").spot,
                        "a fact that is shared needs 'sense', and 'remember' so that those who are "
                        "told keep it");
        if (sense) tac_facts_add(&goap->sensed, f);
        if (fact->deadline)
            add_memory(b, chain, node, fact, sense);
        else if (sense)
            tac_chain_add(b->loader, chain, write_fact(b, fact, sense, node->spot));
        f++;
    }
}

const tac_effect *tac_build_choice(tac_builder *b)
{
    const tac_goap *goap = b->component->draft;
    int32_t wanted = field_at(b, TAC_GOAP_WANTED);
    int32_t best = field_at(b, TAC_GOAP_PRIORITY);
    tac_chain chain = {0};
    tac_chain_add(b->loader, &chain,
                  tac_make_set(b->setting, wanted, number(b, 0), b->component->node->spot));
    tac_chain_add(b->loader, &chain,
                  tac_make_set(b->setting, best, number(b, 0), b->component->node->spot));
    for (int32_t g = 0; g < goap->goal_count; g++) {
        const tac_goal *goal = &goap->goals[g];
        const tac_expr *priority = goal->priority;
        const tac_expr *blocked =
            test(b, TAC_OP_TEST_BITS, own(b, field_at(b, goap->blocked_field + g / 32)),
                 number(b, tac_int_wrap(1U << g % 32)));
        const tac_expr *open =
            test(b, TAC_OP_LESS, blocked, differs(b, &goal->want, &goal->want.mask));
        if (!open) continue;
        /* The priority is not worked out for a batch in which nobody lacks the goal. */
        tac_chain body = {0};
        tac_chain_add(b->loader, &body, (tac_effect){TAC_EFFECT_LET, .value = priority});
        b->setting->local_count = 1;
        priority = tac_make_leaf(b->loader, TAC_NODE_LOCAL, TAC_FIXED, 0);
        tac_effect raise = tac_make_set(b->setting, best, priority, goal->spot);
        raise.op = TAC_WRITE_MAX;
        tac_chain_add(b->loader, &body,
                      tac_make_set(b->setting, wanted,
                                   tac_expr_op(b->loader->arena, TAC_OP_SELECT, TAC_INT,
                                               test(b, TAC_OP_LESS, own(b, best), priority),
                                               number(b, g + 1), own(b, wanted)),
                                   goal->spot));
        tac_chain_add(b->loader, &body, raise);
        b->setting->local_count = 0;
        add_if(b, &chain, open,
               (tac_effect){TAC_EFFECT_IF, .body = body.first, .spot = goal->spot});
    }
    return chain.first;
}
