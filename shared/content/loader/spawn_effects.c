/* Reading <spawn> and <become>: the values that they give, and the effects that a spawn holds. */
#include "content/expr/syntax.h"
#include "content/loader/effects.h"

static void add_list_writes(tac_resolver *resolver, tac_effect write, tac_exprs items,
                            int32_t first, int32_t step, tac_chain *list)
{
    if (write.field < 0) return;
    write.op = TAC_WRITE_CLEAR;
    tac_chain_add(resolver, list, write);
    write.op = TAC_WRITE_PUSH;
    for (int32_t i = first; i < items.count; i += step) {
        write.value = items.items[i];
        tac_chain_add(resolver, list, write);
    }
}

static void read_spawn_vector(tac_environment *env, tac_target target, tac_text value,
                              tac_effect write, tac_chain *list)
{
    const tac_field *field = &target.field->field;
    const tac_expr *halves[2] = {NULL, NULL};
    tac_exprs items = field->max ? tac_parse_vector_list(env, value, field) : (tac_exprs){0};
    if (!field->max && !tac_parse_vector(env, value, halves)) return;
    for (int axis = 0; axis < 2; axis++) {
        write.field = (axis ? target.y_field : target.field)->number;
        write.value = halves[axis];
        if (field->max)
            add_list_writes(env->resolver, write, items, axis, 2, list);
        else if (write.field >= 0)
            tac_chain_add(env->resolver, list, write);
    }
    free(items.items);
}

static void read_spawn_value(tac_environment *env, tac_target target, tac_text value,
                             const tac_xml *node, tac_chain *list)
{
    const tac_field_decl *field = target.field;
    tac_effect write = {TAC_EFFECT_WRITE, .field = field->number, .local_count = env->local_count,
                        .spot = node->spot};
    if (field->field.shared || field->read_only) {
        TAC_MISTAKE(env->resolver, node->spot, "%s is %s, so one entity cannot have its own",
                    node->tag, field->read_only ? "the engine's" : "shared by its whole type");
    } else if (target.y_field) {
        read_spawn_vector(env, target, value, write, list);
    } else if (!field->field.max) {
        write.value = tac_parse_value(env, value, tac_shape_of(&field->field));
        if (write.value && field->bit)
            tac_chain_fact(env, list, field, NULL, write.value, node->spot);
        else if (write.value && field->number >= 0)
            tac_chain_add(env->resolver, list, write);
    } else {
        tac_exprs items = tac_parse_list(env, value, &field->field);
        add_list_writes(env->resolver, write, items, 0, 1, list);
        free(items.items);
    }
}

const tac_effect *tac_read_spawn_values(tac_environment *env, const tac_xml *spawn,
                                        int32_t type_number)
{
    tac_resolver *resolver = env->resolver;
    const tac_type_decl *type = type_number ? &resolver->model->types.items[type_number] : NULL;
    tac_chain list = {0};
    const tac_xml *effect = NULL;
    TAC_EACH_CHILD(part, spawn) {
        if (part->element >= TAC_XML_SET && part->element <= TAC_XML_END) {
            effect = part;
            continue;
        }
        if (effect)
            TAC_MISTAKE(resolver, part->spot,
                        "a spawn's <component>s come before its effects, which run once the entity "
                        "has been made; move the <%s> after them, or before the <spawn>",
                        effect->tag);
        effect = NULL;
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
            const tac_target target = tac_read_value(resolver, component, &given, node, &value);
            if (target.field) read_spawn_value(env, target, value, node, &list);
        }
        tac_names_free(&given);
    }
    return list.first;
}

static int32_t constant_type(const tac_expr *type)
{
    return type && type->node == TAC_NODE_CONSTANT ? type->value : 0;
}

static void note_locals(void *locals, const tac_expr *expr) { *(uint64_t *)locals |= expr->locals; }

/* Reads the effects that a spawn holds. `index` is already in scope. They run after any event's
 * delivery is over, so they may read its values but not change them. */
static tac_continuation *read_continuation(tac_environment *env, const tac_xml *node,
                                           int32_t outer_locals)
{
    const tac_text name = tac_xml_get(node, "name");
    const tac_xml *child = node->first_child;
    while (child && child->element == TAC_XML_SPAWN_PART) child = child->next;
    if (!child) return NULL;
    if (name.text ? !tac_add_local(env, name, (tac_shape){TAC_ENTITY})
                  : !tac_add_hidden_local(env, TAC_ENTITY, node->spot))
        return NULL;
    const tac_expr *salt = env->salt;
    const tac_event_rule *event = env->event;
    tac_add_salt(env, outer_locals + TAC_CONTINUATION_ENTITY);
    env->event = NULL;
    tac_continuation continuation = {tac_read_effects(env, node), .is_direct = env->writes_at_once};
    env->salt = salt;
    env->event = event;
    continuation.only_logs = true;
    for (; child; child = child->next) continuation.only_logs &= tac_only_logs(child);
    tac_effects_visit(continuation.effects,
                      &(tac_visitor){note_locals, NULL, &continuation.locals});
    continuation.locals &= (UINT64_C(1) << outer_locals) - 1;
    return continuation.effects
               ? tac_arena_copy(env->resolver->arena, &continuation, 1, sizeof continuation)
               : NULL;
}

bool tac_read_spawn(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    const char *name = tac_xml_get(node, "name").text;
    if (name)
        tac_add_absent_name(env, name,
                            "exists only once the <spawn> has made it; nest the effects that use "
                            "it inside the <spawn>, after its <component>s");
    effect->kind = TAC_EFFECT_SPAWN;
    effect->site = (uint32_t)tac_xml_hash(node, true);
    effect->count = tac_parse_attribute(env, node, "count", TAC_INT);
    if (!tac_add_local(env, (tac_text){"index"}, (tac_shape){TAC_INT})) return false;
    effect->value = tac_parse_value(env, tac_xml_get(node, "type"), (tac_shape){TAC_TYPE});
    effect->owner = tac_parse_attribute(env, node, "owner", TAC_INT);
    const int32_t type = constant_type(effect->value);
    effect->body = tac_add_origin(env, type, tac_read_spawn_values(env, node, type), node->spot);
    effect->continuation = read_continuation(env, node, effect->local_count);
    env->local_count = effect->local_count;
    return effect->value;
}

/* Whether the entity is sure to be a seat's own: it is `seat` or seat(n), or self in a command that
 * has no units. */
static bool is_a_seat(const tac_environment *env, const tac_expr *entity)
{
    if (entity) return entity->node == TAC_NODE_ITEM && entity->value == TAC_MATCH_ENTITIES;
    return env->self_type_count && env->self_types == &env->resolver->model->rules.seat_type;
}

static void check_new_owner(tac_environment *env, const tac_xml *node, const tac_effect *become)
{
    const tac_expr *owner = become->owner;
    if (owner->node == TAC_NODE_CONSTANT && (owner->value < 0 || owner->value > TAC_MAX_SEATS))
        TAC_MISTAKE(env->resolver, tac_xml_get(node, "owner").spot,
                    "owner is %d, but must be a seat from 1 to %d, or 0 for nobody", owner->value,
                    TAC_MAX_SEATS);
    else if ((become->entity || !tac_xml_get(node, "entity").text) &&
             is_a_seat(env, become->entity))
        TAC_MISTAKE(env->resolver, node->spot,
                    "a seat's own entity cannot change its owner; say with entity=\"...\" which "
                    "entity does");
}

bool tac_read_become(tac_environment *env, const tac_xml *node, tac_effect *effect)
{
    const tac_text type = tac_xml_get(node, "type");
    effect->kind = TAC_EFFECT_BECOME;
    effect->entity = tac_read_subject(env, node, "entity");
    if (type.text) effect->value = tac_parse_value(env, type, (tac_shape){TAC_TYPE});
    effect->owner = tac_parse_attribute(env, node, "owner", TAC_INT);
    if (effect->owner) check_new_owner(env, node, effect);
    if (!type.text && !tac_xml_get(node, "owner").text)
        TAC_MISTAKE(env->resolver, node->spot,
                    "<become> needs the attribute 'type', 'owner' or both");
    effect->body = tac_read_spawn_values(env, node, constant_type(effect->value));
    return effect->value || effect->owner;
}
