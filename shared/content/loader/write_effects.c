/* Reading the effects that write to a field. */
#include "content/expr/syntax.h"
#include "content/loader/effects.h"
#include "logic/search/terms.h"

static bool check_target(tac_resolver *resolver, const tac_xml *node, tac_write_op op,
                         tac_target target)
{
    const tac_field *field = &target.field->field;
    tac_source_span spot = tac_xml_get(node, "field").spot;
    bool whole_list = field->max && !target.index;
    const char *name = target.y_field ? tac_xml_get(node, "field").text : field->name;
    if (target.field->read_only || (target.y_field && target.y_field->read_only))
        TAC_MISTAKE(resolver, spot, "%s is the engine's own, and cannot be written", name);
    else if (field->shared)
        TAC_MISTAKE(resolver, spot,
                    "%s is shared by its whole type, and cannot change during a match", name);
    else if (op >= TAC_WRITE_ERASE && !whole_list)
        TAC_MISTAKE(resolver, spot, "<%s> works on a whole list, and this is one value", node->tag);
    else if (op < TAC_WRITE_ERASE && whole_list)
        TAC_MISTAKE(resolver, spot,
                    "%s is a list; give an index in [], or use <push>, <erase> or <clear>. To copy "
                    "a list, <push> its items in an <each>",
                    name);
    else if ((op == TAC_WRITE_MIN || op == TAC_WRITE_MAX) && target.y_field)
        TAC_MISTAKE(resolver, spot,
                    "<%s> works on numbers, and %s is a vector; write its .x or its .y, or <set> "
                    "it to a limit()",
                    node->tag, name);
    else if (op > TAC_WRITE_SET && op < TAC_WRITE_ERASE && field->kind > TAC_FIXED)
        TAC_MISTAKE(resolver, spot, "<%s> works on numbers, and %s is %s", node->tag, name,
                    tac_describe_kind(field->kind));
    else
        return true;
    return false;
}

bool tac_read_target(tac_environment *env, const tac_xml *node, tac_write_op op, tac_target *target)
{
    return tac_parse_target(env, tac_xml_get(node, "field"), target) &&
           check_target(env->resolver, node, op, *target);
}

static bool reads_field(const tac_environment *env, const tac_expr *expr, int32_t field)
{
    tac_ints fields = {0};
    tac_list_reads(&env->resolver->model->rules.compilation, expr, true, true, &fields);
    const bool found = tac_ints_contain(fields, field);
    free(fields.items);
    return found;
}

/* The write of x comes first, so whatever the write of y would read of x is evaluated before both.
 */
void tac_chain_writes(tac_environment *env, tac_chain *chain, tac_effect write, tac_target target,
                      const tac_expr *const values[2])
{
    enum { X, Y, ENTITY, INDEX, PARTS, MOST_HELD = 4 };
    const tac_expr *parts[PARTS] = {values[0], values[1], write.entity, write.index};
    const int32_t outer_locals = env->local_count;
    bool waits[PARTS] = {false};
    for (int i = Y; target.y_field && i < PARTS; i++)
        waits[i] = reads_field(env, parts[i], target.field->number);
    const bool holds = waits[Y] || waits[ENTITY] || waits[INDEX];
    for (int i = 0; i < PARTS; i++)
        parts[i] = tac_lift(env, parts[i], outer_locals + (holds ? MOST_HELD : 0));
    for (int i = PARTS - 1; i >= Y; i--)
        if (waits[i]) parts[i] = tac_hold(env, chain, parts[i], write.spot);
    write.when = NULL;
    write.local_count = env->local_count;
    write.entity = parts[ENTITY];
    write.index = parts[INDEX];
    for (int axis = 0; target.field->number >= 0 && axis < (target.y_field ? 2 : 1); axis++) {
        write.field = (axis ? target.y_field : target.field)->number;
        write.value = parts[axis];
        tac_chain_add(env->resolver, chain, write);
    }
    env->local_count = outer_locals;
}

static bool read_vector_write(tac_environment *env, tac_text value, tac_target target,
                              tac_effect *effect)
{
    const tac_expr *halves[2] = {NULL, NULL};
    if (value.text && !tac_parse_vector(env, value, halves)) return false;
    tac_chain writes = {0};
    tac_chain_writes(env, &writes, *effect, target, halves);
    tac_make_block(effect, writes);
    return true;
}

_Static_assert(TAC_XML_PUSH - TAC_XML_SET == TAC_WRITE_PUSH,
               "the elements are in the order of the writes");

/* <lower> to a value above the range, or <raise> to one below it, changes nothing. The value is
 * clamped, so that it is not reported as an overflow. */
static const tac_expr *without_harmless_overflow(tac_resolver *resolver, const tac_effect *write)
{
    if (!write->value || !write->value->is_long ||
        (write->op != TAC_WRITE_MIN && write->op != TAC_WRITE_MAX))
        return write->value;
    const tac_expr *end = tac_expr_constant(resolver->arena, TAC_FIXED,
                                            write->op == TAC_WRITE_MIN ? INT32_MAX : INT32_MIN);
    return tac_make_node(resolver, (tac_expr){TAC_NODE_OP, tac_write_combiner(write->op), TAC_FIXED,
                                              .operands = {write->value, end}, .is_long = true});
}

static void mark_shadowing(void *context, const tac_expr *expr)
{
    (void)context;
    /* The loader has just built the tree, so it may still change it. */
    ((tac_expr *)expr)->has_shadowing |= expr->has_search;
}

/* Adapts an entity expression that was parsed before the latest local was added, so that a search
 * in it does not use that local. In release 1.0 such a search overwrote the local wherever the tree
 * walker ran. */
static const tac_expr *after_a_let(tac_environment *env, const tac_expr *entity)
{
    if (!entity || !entity->candidates) return entity;
    if (env->resolver->model->rules.revision != TAC_RULES_1_0)
        return tac_keep_locals_below(env->resolver, entity, env->local_count);
    tac_expr_visit(entity, &(tac_visitor){mark_shadowing});
    return entity;
}

bool tac_read_write(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_target target;
    tac_text value = tac_xml_get(node, tac_xml_get(node, "to").text ? "to" : "value");
    effect->op = (tac_write_op)(node->element - TAC_XML_SET);
    if (!tac_read_target(env, node, effect->op, &target)) {
        tac_check_expression(env, value);
        return false;
    }
    effect->field = target.field->number;
    effect->saturates = effect->op == TAC_WRITE_ADD && target.field->field.kind == TAC_FIXED &&
                        tac_has_long_values(env->resolver);
    effect->entity = target.entity;
    effect->index = effect->op == TAC_WRITE_ERASE ? tac_parse_attribute(env, node, "index", TAC_INT)
                                                  : target.index;
    if (target.y_field) return read_vector_write(env, value, target, effect);
    if (value.text) effect->value = tac_parse_value(env, value, tac_shape_of(&target.field->field));
    effect->value = without_harmless_overflow(env->resolver, effect);
    if (target.field->bit && effect->value) {
        tac_chain writes = {0};
        /* The value is first stored in a local, since it may read the fact that it is about to
         * change. */
        tac_chain_add(env->resolver, &writes,
                      (tac_effect){TAC_EFFECT_LET, .local_count = effect->local_count,
                                   .value = effect->value});
        if (!tac_add_local(env, (tac_text){""}, (tac_shape){TAC_BOOL})) return false;
        tac_chain_fact(env, &writes, target.field, after_a_let(env, target.entity),
                       tac_make_leaf(env->resolver, TAC_NODE_LOCAL, TAC_BOOL, effect->local_count),
                       node->spot);
        env->local_count--;
        tac_make_block(effect, writes);
    }
    return effect->field >= 0 && (effect->value || effect->body || !value.text);
}
