/* Reading <each>, and the effects that work on a whole list: <take>, <shuffle> and <sort>. */
#include "content/expr/syntax.h"
#include "content/loader/effects.h"

static void set_arguments(tac_resolver *resolver, tac_effect *effect, const tac_expr *first,
                          const tac_expr *second)
{
    const tac_expr *const arguments[] = {first, second};
    effect->argument_count = 1 + (second != NULL);
    effect->arguments = tac_arena_copy(resolver->arena, arguments, 2, sizeof *arguments);
}

/* --- <each>. */

typedef struct write_search {
    tac_target list;
    bool found;
} write_search;

static void note_write(void *context, const tac_effect *effect)
{
    write_search *s = context;
    s->found |= effect->kind == TAC_EFFECT_WRITE &&
                (effect->field == s->list.field->number ||
                 (s->list.y_field && effect->field == s->list.y_field->number));
}

static bool writes_list(const tac_effect *effects, tac_target list)
{
    write_search s = {list};
    if (list.field) tac_effects_visit(effects, &(tac_visitor){NULL, note_write, &s});
    return s.found;
}

/* Puts the loop's count, its item and any index in scope. Returns the item. */
static tac_term open_turn(tac_parser *parser, const tac_xml *node, tac_sequence sequence,
                          tac_effect *loop)
{
    tac_environment *env = parser->env;
    const tac_text name = tac_xml_get(node, "name");
    const tac_text index = tac_xml_get(node, "index");
    const tac_expr *count = tac_add_hidden_local(env, TAC_INT, node->spot);
    tac_term item = tac_sequence_item(parser, sequence, count, name.spot);
    if (item.expr && sequence.list.field) {
        set_arguments(env->resolver, loop, item.expr, item.y);
        item.expr = tac_add_hidden_local(env, item.expr->kind, name.spot);
        if (item.y) item.y = tac_add_hidden_local(env, TAC_FIXED, name.spot);
    }
    if (!count) return TAC_BAD_TERM;
    loop->name = name.text;
    loop->labels = item.labels;
    tac_name_term(env, name, item, env->local_count - 1);
    const bool from_zero =
        !sequence.low || (sequence.low->node == TAC_NODE_CONSTANT && !sequence.low->value);
    if (index.text)
        tac_name_term(env, index,
                      (tac_term){from_zero ? count
                                           : tac_make_op(env->resolver, TAC_OP_SUBTRACT, TAC_INT,
                                                         count, sequence.low)},
                      env->local_count);
    tac_add_salt(env, loop->local_count);
    return item;
}

/* What the body could change is evaluated first: the list's entity, the range's start, and the
 * place that distances are measured from. */
static bool read_loop(tac_parser *parser, tac_sequence sequence, const tac_xml *node,
                      tac_effect *effect)
{
    tac_environment *env = parser->env;
    tac_chain block = {0};
    if (sequence.list.entity) {
        sequence.list.entity = tac_hold(env, &block, sequence.list.entity, node->spot);
        sequence = tac_list_sequence(parser, sequence.list, node->spot);
    }
    sequence.low = tac_hold(env, &block, sequence.low, node->spot);
    tac_expr search = {TAC_NODE_SUM, .spot = node->spot};
    bool good = tac_read_place(env, node, &search);
    for (int i = 0; i < TAC_OPERANDS; i++)
        search.operands[i] = tac_hold(env, &block, search.operands[i], node->spot);

    tac_effect loop = {TAC_EFFECT_LOOP, .local_count = env->local_count, .index = sequence.low,
                       .count = tac_lift(env, sequence.high, env->local_count), .spot = node->spot};
    const tac_term item = open_turn(parser, node, sequence, &loop);
    search.operands[TAC_SEARCH_FILTER] = tac_parse_attribute(env, node, "where", TAC_BOOL);
    good = good && item.expr &&
           (!search.operands[TAC_SEARCH_RADIUS] || tac_measure_item(parser, item, &search));
    tac_effect turn = {TAC_EFFECT_IF, .local_count = env->local_count,
                       .when = search.operands[TAC_SEARCH_FILTER], .spot = node->spot};
    turn.body = tac_read_effects(env, node);
    loop.body = turn.when ? tac_arena_copy(env->resolver->arena, &turn, 1, sizeof turn) : turn.body;
    loop.copies = writes_list(turn.body, sequence.list);
    tac_chain_add(env->resolver, &block, loop);
    tac_make_block(effect, block);
    return good;
}

static bool read_set_each(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    effect->kind = TAC_EFFECT_EACH;
    effect->name = tac_xml_get(node, "name").text;
    effect->value = tac_read_search(env, node, tac_xml_get(node, "name"), tac_xml_get(node, "in"));
    const tac_text index = tac_xml_get(node, "index");
    if (index.text && effect->value)
        TAC_MISTAKE(env->resolver, index.spot,
                    "'index' is for a list or a range, and these entities have no places in one");
    if (index.text) tac_name_term(env, index, TAC_BAD_TERM, env->local_count);
    effect->body = tac_read_effects(env, node);
    return effect->value;
}

bool tac_read_each(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    const tac_text in = tac_xml_get(node, "in");
    const tac_expr *salt = env->salt;
    bool good = false;
    if (tac_name_valid(in.text, true) && !tac_is_list_argument(env, in.text)) {
        good = read_set_each(env, node, effect);
    } else {
        tac_parser parser = tac_open_parser(env, in);
        const tac_token first = tac_take(&parser);
        const tac_sequence sequence =
            parser.stopped ? (tac_sequence){0} : tac_parse_sequence(&parser, first);
        if (sequence.high && parser.token.kind != TAC_TOKEN_END)
            tac_expected(&parser,
                         "the end, since 'where' and 'within' are attributes of their own");
        good = read_loop(&parser, sequence, node, effect);
    }
    env->local_count = effect->local_count;
    env->salt = salt;
    return good;
}

/* --- <take>, <shuffle> and <sort>. They need the list as it is now, so its writes must apply at
 * once. */

static bool read_list(tac_environment *env, const tac_xml *node, tac_target *list)
{
    if (!tac_read_target(env, node, TAC_WRITE_ERASE, list)) return false;
    if (!list->entity || env->writes_at_once) return true;
    const tac_source_span spot = tac_xml_get(node, "field").spot;
    TAC_MISTAKE(env->resolver, spot,
                "<%s> works here only on this entity's own list, because writes to another entity "
                "wait until the component has finished. "
                "Do it in a component of the list's own entity, with an event if another asks for "
                "it; or in a command",
                node->tag);
    return false;
}

bool tac_read_take(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_parser builder = tac_term_builder(env);
    tac_target list = {0};
    const bool is_list = read_list(env, node, &list);
    const tac_expr *index = tac_parse_attribute(env, node, "index", TAC_INT);
    tac_chain block = {0};
    tac_term item = TAC_BAD_TERM;
    if (is_list) {
        /* These are lifted above the item's locals now, so that the erase has the same trees as the
         * read. */
        list.entity = tac_lift(env, list.entity, env->local_count + 2);
        const tac_sequence sequence = tac_list_sequence(&builder, list, node->spot);
        index = index ? tac_lift(env, index, env->local_count + 2)
                      : tac_make_op(env->resolver, TAC_OP_SUBTRACT, TAC_INT, sequence.high,
                                    tac_make_int(env->resolver, 1));
        item = tac_hold_term(env, &block, tac_sequence_item(&builder, sequence, index, node->spot),
                             node->spot);
        tac_name_lets(env->resolver, block, NULL, tac_xml_get(node, "name").text, item);
    }
    if (!tac_name_term(env, tac_xml_get(node, "name"), item, effect->local_count) || !item.expr)
        return false;
    const tac_effect erase = {TAC_EFFECT_WRITE, TAC_WRITE_ERASE, .entity = list.entity,
                              .index = index, .spot = node->spot};
    tac_chain_writes(env, &block, erase, list, (const tac_expr *const[]){NULL, NULL});
    tac_make_block(effect, block);
    return true;
}

static bool read_key(tac_parser *builder, const tac_xml *node, tac_sequence sequence,
                     tac_effect *sort)
{
    tac_environment *env = builder->env;
    tac_arena *arena = env->resolver->arena;
    const tac_text name = tac_xml_get(node, "name");
    const tac_text by = tac_xml_get(node, "by");
    if (!name.text != !by.text || (!by.text && sequence.list.y_field)) {
        TAC_MISTAKE(env->resolver, node->spot,
                    "%s, as in <sort field=\"%s\" name=\"item\" by=\"%s\"/>",
                    name.text || by.text
                        ? "'name' and 'by' go together"
                        : "vectors have no order of their own, so say what to sort them by",
                    tac_xml_get(node, "field").text, sequence.list.y_field ? "item.x" : "-item");
        return false;
    }
    if (!by.text) return true;
    const tac_expr *count = tac_add_hidden_local(env, TAC_INT, node->spot);
    if (!count || !tac_name_term(env, name, tac_sequence_item(builder, sequence, count, name.spot),
                                 sort->local_count))
        return false;
    const tac_expr *salt = env->salt;
    tac_shape shape;
    tac_add_salt(env, sort->local_count);
    const tac_expr *key = tac_parse_any(env, by, &shape);
    env->salt = salt;
    if (!key) return false;
    if (key->is_long)
        set_arguments(env->resolver, sort, tac_expr_half(arena, key, TAC_OP_CARRY),
                      tac_expr_half(arena, key, TAC_OP_LOW_HALF));
    else
        set_arguments(env->resolver, sort, key, NULL);
    return true;
}

bool tac_read_reorder(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_parser builder = tac_term_builder(env);
    tac_target list;
    if (!read_list(env, node, &list)) return false;
    tac_chain block = {0};
    list.entity = tac_hold(env, &block, list.entity, node->spot);
    const tac_sequence sequence = tac_list_sequence(&builder, list, node->spot);
    const bool sorts = node->element == TAC_XML_SORT;
    tac_effect reorder = {sorts ? TAC_EFFECT_SORT : TAC_EFFECT_SHUFFLE,
                          .local_count = env->local_count, .entity = list.entity,
                          .count = sequence.high, .spot = node->spot};
    tac_chain writes = {0};
    tac_chain_writes(env, &writes,
                     (tac_effect){TAC_EFFECT_WRITE, .entity = list.entity, .spot = node->spot},
                     list, (const tac_expr *const[]){NULL, NULL});
    reorder.body = writes.first;
    if (!sorts) {
        const tac_expr *first = tac_draw_term(&builder, node->spot).expr;
        set_arguments(env->resolver, &reorder, first, tac_draw_term(&builder, node->spot).expr);
    }
    const bool good =
        (!sorts || read_key(&builder, node, sequence, &reorder)) && reorder.body && reorder.count;
    env->local_count = effect->local_count;
    tac_chain_add(env->resolver, &block, reorder);
    tac_make_block(effect, block);
    return good;
}
