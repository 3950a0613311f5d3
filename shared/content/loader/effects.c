/* Reading effects. An effect that has a mistake is left out. */
#include <string.h>

#include "content/expr/syntax.h"
#include "content/loader/effects.h"

static bool check_target(tac_resolver *resolver, const tac_xml *node, tac_write_op op,
                         tac_target target)
{
    const tac_field *field = &target.field->field;
    tac_source_span spot = tac_xml_get(node, "field").spot;
    bool whole_list = field->max && !target.index;
    if (target.field->read_only)
        TAC_MISTAKE(resolver, spot, "%s is the engine's own, and cannot be written", field->name);
    else if (field->shared)
        TAC_MISTAKE(resolver, spot,
                    "%s is shared by its whole type, and cannot change during a match",
                    field->name);
    else if (op >= TAC_WRITE_ERASE && !whole_list)
        TAC_MISTAKE(resolver, spot, "<%s> works on a whole list, and this is one value", node->tag);
    else if (op < TAC_WRITE_ERASE && whole_list)
        TAC_MISTAKE(resolver, spot,
                    "%s is a list; give an index in [], or use <push>, <erase> or <clear>",
                    field->name);
    else if (op > TAC_WRITE_SET && op < TAC_WRITE_ERASE && field->kind > TAC_FIXED)
        TAC_MISTAKE(resolver, spot, "<%s> works on numbers, and %s is %s", node->tag, field->name,
                    tac_describe_kind(field->kind));
    else
        return true;
    return false;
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
    if (!entity || !entity->has_search) return entity;
    if (env->resolver->model->rules.revision != TAC_RULES_1_0)
        return tac_keep_locals_below(env->resolver, entity, env->local_count);
    tac_expr_visit(entity, &(tac_visitor){mark_shadowing});
    return entity;
}

static bool read_write(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_target target;
    tac_text value = tac_xml_get(node, tac_xml_get(node, "to").text ? "to" : "value");
    effect->op = (tac_write_op)(node->element - TAC_XML_SET);
    if (!tac_parse_target(env, tac_xml_get(node, "field"), &target) ||
        !check_target(env->resolver, node, effect->op, target)) {
        tac_check_expression(env, value);
        return false;
    }
    effect->field = target.field->number;
    effect->saturates = effect->op == TAC_WRITE_ADD && target.field->field.kind == TAC_FIXED &&
                        tac_has_long_values(env->resolver);
    effect->entity = target.entity;
    effect->index = effect->op == TAC_WRITE_ERASE ? tac_parse_attribute(env, node, "index", TAC_INT)
                                                  : target.index;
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
        *effect = (tac_effect){TAC_EFFECT_IF, .local_count = effect->local_count,
                               .when = effect->when, .body = writes.first, .spot = node->spot};
    }
    return effect->field >= 0 && (effect->value || effect->body || !value.text);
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

static bool read_let(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    tac_shape shape;
    effect->kind = TAC_EFFECT_LET;
    effect->value = tac_parse_any(env, tac_xml_get(node, "value"), &shape);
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

static void read_spawn_value(tac_environment *env, const tac_field_decl *field, tac_text value,
                             tac_source_span spot, tac_chain *list)
{
    tac_effect write = {TAC_EFFECT_WRITE, .field = field->number, .local_count = env->local_count,
                        .spot = spot};
    if (field->field.shared || field->read_only) {
        TAC_MISTAKE(env->resolver, spot, "%s is %s, so one entity cannot have its own",
                    field->field.name,
                    field->read_only ? "the engine's" : "shared by its whole type");
    } else if (!field->field.max) {
        write.value = tac_parse_value(env, value, tac_shape_of(&field->field));
        if (write.value && field->bit)
            tac_chain_fact(env, list, field, NULL, write.value, spot);
        else if (write.value && field->number >= 0)
            tac_chain_add(env->resolver, list, write);
    } else {
        tac_exprs items = tac_parse_list(env, value, &field->field);
        for (int32_t i = -1; field->number >= 0 && i < items.count; i++) {
            write.op = i < 0 ? TAC_WRITE_CLEAR : TAC_WRITE_PUSH;
            write.value = i < 0 ? NULL : items.items[i];
            tac_chain_add(env->resolver, list, write);
        }
        free(items.items);
    }
}

const tac_effect *tac_read_spawn_values(tac_environment *env, const tac_xml *spawn,
                                        int32_t type_number)
{
    tac_resolver *resolver = env->resolver;
    const tac_type_decl *type = type_number ? &resolver->model->types.items[type_number] : NULL;
    tac_chain list = {0};
    TAC_EACH_CHILD(part, spawn) {
        tac_text name = tac_xml_get(part, "class");
        int32_t component = type ? tac_find_alias(type, name.text) : -1;
        if (component < 0)
            component = tac_resolve(resolver, TAC_NAMES_COMPONENT, name, "component");
        if (component < 0) continue;
        if (type && !type->broken && !tac_model_part(type, component))
            TAC_MISTAKE(
                resolver, name.spot,
                "'%s' has no %s component; a spawn sets values, and a <type> adds components",
                type->name, name.text);
        tac_names given = {0};
        TAC_EACH_CHILD(node, part) {
            tac_text value;
            const tac_field_decl *field = tac_read_value(resolver, component, &given, node, &value);
            if (field) read_spawn_value(env, field, value, node->spot, &list);
        }
        tac_names_free(&given);
    }
    return list.first;
}

static bool read_spawn(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    effect->kind = TAC_EFFECT_SPAWN;
    effect->count = tac_parse_attribute(env, node, "count", TAC_INT);
    if (!tac_add_local(env, (tac_text){"index"}, (tac_shape){TAC_INT})) return false;
    effect->value = tac_parse_value(env, tac_xml_get(node, "type"), (tac_shape){TAC_TYPE});
    effect->owner = tac_parse_attribute(env, node, "owner", TAC_INT);
    int32_t type =
        effect->value && effect->value->node == TAC_NODE_CONSTANT ? effect->value->value : 0;
    effect->body = tac_add_origin(env, type, tac_read_spawn_values(env, node, type), node->spot);
    env->local_count--;
    return effect->value;
}

static bool read_each(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    const tac_expr *salt = env->salt;
    effect->kind = TAC_EFFECT_EACH;
    effect->value = tac_read_search(env, node, tac_xml_get(node, "name"), tac_xml_get(node, "in"));
    effect->body = tac_read_effects(env, node);
    env->local_count = effect->local_count;
    env->salt = salt;
    return effect->value;
}

static bool read_become(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    effect->kind = TAC_EFFECT_BECOME;
    effect->entity = tac_read_subject(env, node, "entity");
    effect->value = tac_parse_value(env, tac_xml_get(node, "type"), (tac_shape){TAC_TYPE});
    effect->body = tac_read_spawn_values(
        env, node,
        effect->value && effect->value->node == TAC_NODE_CONSTANT ? effect->value->value : 0);
    return effect->value;
}

static bool read_effect(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    switch (node->element) {
    case TAC_XML_LET: return read_let(env, node, effect);
    case TAC_XML_SPAWN: return read_spawn(env, node, effect);
    case TAC_XML_EACH: return read_each(env, node, effect);
    case TAC_XML_BECOME: return read_become(env, node, effect);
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
        return (node->element <= TAC_XML_PUSH ? read_write : tac_read_send_effect)(env, node,
                                                                                   effect);
    }
}

const tac_effect *tac_read_effects(tac_environment *env, const tac_xml *parent)
{
    TAC_ASSERT(env->in_match && !env->on_view);
    int32_t outer_locals = env->local_count;
    int32_t previous = -1;
    tac_chain list = {0};
    TAC_EACH_CHILD(node, parent) {
        if (node->element == TAC_XML_ELSE && previous != TAC_XML_IF)
            TAC_MISTAKE(env->resolver, node->spot, "<else> must come just after an </if>");
        previous = node->element;
        if (node->element < TAC_XML_SET || node->element > TAC_XML_END ||
            node->element == TAC_XML_ELSE)
            continue;
        tac_effect effect = {.local_count = env->local_count, .spot = node->spot};
        effect.when = tac_parse_attribute(env, node, "when", TAC_BOOL);
        if (read_effect(env, node, &effect)) tac_chain_add(env->resolver, &list, effect);
    }
    env->local_count = outer_locals;
    return list.first;
}
