/* Reading the values that types give to fields, and adding the types to the schema. */
#include <string.h>

#include "base/sort.h"
#include "content/loader/effects.h"

static bool is_first_given(tac_resolver *resolver, tac_names *given, const tac_field_decl *field,
                           const tac_xml *node)
{
    if (!field || tac_names_add(given, 0, field->field.name, tac_source_span_line(node->spot)))
        return true;
    TAC_MISTAKE(resolver, node->spot, "%s is given twice; the first is on line %d",
                field->field.name, tac_names_find(given, 0, field->field.name));
    return false;
}

tac_target tac_read_value(tac_resolver *resolver, int32_t component, tac_names *given,
                          const tac_xml *node, tac_text *value)
{
    const tac_field_decl *halves[2];
    const tac_target target = tac_model_vector(resolver->model, component, node->tag, halves)
                                  ? (tac_target){halves[0], .y_field = halves[1]}
                                  : (tac_target){tac_resolve_field(
                                        resolver, component, (tac_text){node->tag, node->spot})};
    if (!target.field || !is_first_given(resolver, given, target.field, node) ||
        !is_first_given(resolver, given, target.y_field, node))
        return (tac_target){0};
    *value = tac_xml_get(node, "value");
    if (!value->text == !node->content.text) {
        TAC_MISTAKE(resolver, node->spot, "<%s> needs one value, as in <%s value=\"...\"/>",
                    node->tag, node->tag);
        return (tac_target){0};
    }
    if (!value->text) *value = node->content;
    return target;
}

/* Reads one half of a constant vector, or of a list of them. */
static tac_constant read_half(tac_resolver *resolver, const tac_field *field, tac_text text,
                              int axis)
{
    tac_environment env = {.resolver = resolver};
    const tac_expr *halves[2];
    if (!field->max)
        return (tac_constant){tac_parse_vector(&env, text, halves) ? halves[axis]->value : 0};
    tac_exprs items = tac_parse_vector_list(&env, text, field);
    const tac_constant list = {items.count / 2,
                               TAC_ARENA_NEW(resolver->arena, int32_t, items.count / 2)};
    for (int32_t i = axis; i < items.count; i += 2) list.items[i / 2] = items.items[i]->value;
    free(items.items);
    return list;
}

static tac_constant read_constant(tac_resolver *resolver, const tac_field *field, tac_text text)
{
    tac_environment env = {.resolver = resolver};
    tac_constant constant = {0};
    if (!field->max) {
        tac_parse_constant(&env, text, tac_shape_of(field), &constant.value);
        return constant;
    }
    tac_exprs items = tac_parse_list(&env, text, field);
    constant = (tac_constant){items.count, TAC_ARENA_NEW(resolver->arena, int32_t, items.count)};
    for (int32_t i = 0; i < items.count; i++) constant.items[i] = items.items[i]->value;
    free(items.items);
    return constant;
}

static void read_defaults(tac_resolver *resolver, tac_component_decl *component)
{
    component->defaults = TAC_ARENA_NEW(resolver->arena, tac_constant, component->field_count);
    for (int32_t f = 0; f < component->field_count; f++) {
        const tac_field_decl *field = &component->fields[f];
        if (field->initial.text && !field->broken)
            component->defaults[f] =
                field->half ? read_half(resolver, &field->field, field->initial, field->half - 1)
                            : read_constant(resolver, &field->field, field->initial);
        else if (!field->field.max)
            component->defaults[f].value = field->initial_value;
    }
}

/* A part shares its parent's constants until it gives a value of its own. */
static void read_part(tac_resolver *resolver, tac_part_decl *part, const tac_xml *node)
{
    const tac_component_decl *component = &resolver->model->components.items[part->component];
    const tac_xml *activation = NULL;
    tac_names seen = {0};
    part->unlayered = !tac_read_bool(resolver->report, node, "layered", !part->unlayered);
    part->is_predicted = tac_read_bool(resolver->report, node, "predict", part->is_predicted);
    if (node->first_child)
        part->constants = tac_arena_copy(resolver->arena, part->constants,
                                         (size_t)component->field_count, sizeof(tac_constant));
    TAC_EACH_CHILD(child, node) {
        if (child->element == TAC_XML_ACTIVATION) {
            if (activation)
                TAC_MISTAKE(resolver, child->spot,
                            "a component has one <activation>; join the two with 'and' or 'or'");
            part->activation = activation = child;
            continue;
        }
        tac_text value;
        const tac_target target = tac_read_value(resolver, part->component, &seen, child, &value);
        const tac_field_decl *field = target.field;
        if (!field) continue;
        tac_constant *constant = &part->constants[field->number - component->fields[0].number];
        tac_constant given = target.y_field ? read_half(resolver, &field->field, value, 0)
                                            : read_constant(resolver, &field->field, value);
        if (target.y_field)
            part->constants[target.y_field - component->fields] =
                read_half(resolver, &field->field, value, 1);
        if (field->read_only)
            TAC_MISTAKE(resolver, child->spot,
                        "%s is the engine's own, and cannot be given a value", child->tag);
        else if (field->bit)
            constant->value =
                tac_op_apply(TAC_OP_SET_BITS, constant->value, field->bit, given.value);
        else
            *constant = given;
    }
    tac_names_free(&seen);
}

static void fill_type(tac_resolver *resolver, tac_type_decl *type)
{
    const tac_model *model = resolver->model;
    for (int32_t p = 0; p < type->parts.count; p++) {
        tac_part_decl *part = &type->parts.items[p];
        const tac_part_decl *inherited =
            type->parent ? tac_model_part(&model->types.items[type->parent], part->component)
                         : NULL;
        part->constants =
            inherited ? inherited->constants : model->components.items[part->component].defaults;
        part->activation = inherited ? inherited->activation : NULL;
        part->unlayered = inherited && inherited->unlayered;
        part->is_predicted = inherited ? inherited->is_predicted
                                       : model->components.items[part->component].is_predicted;
    }
    for (int32_t n = 0; n < type->nodes.count; n++) {
        TAC_EACH_CHILD(node, type->nodes.items[n]) {
            tac_part_decl *part =
                tac_model_part(type, tac_find_class(model, type, tac_xml_get(node, "class").text));
            if (part && part->component > TAC_DECL_NAMED) read_part(resolver, part, node);
        }
    }
}

static bool part_precedes(const void *a, const void *b)
{
    return ((const tac_part *)a)->component < ((const tac_part *)b)->component;
}

/* Returns how many items the type's lists start with. */
static int64_t add_to_schema(tac_loader *loader, const tac_type_decl *decl)
{
    int64_t items = 0;
    tac_type type = {decl->name, TAC_ARENA_NEW(loader->arena, tac_part, decl->parts.count),
                     decl->parts.count};
    for (int32_t p = 0; p < type.part_count; p++) {
        const tac_part_decl *part = &decl->parts.items[p];
        const tac_component_decl *component = &loader->model->components.items[part->component];
        type.parts[p] = (tac_part){component->number, true, part->constants};
        for (int32_t f = 0; f < component->field_count; f++)
            items += component->fields[f].field.max ? part->constants[f].value : 0;
    }
    tac_sort(type.parts, type.part_count, sizeof *type.parts, part_precedes, NULL);
    TAC_APPEND(loader->schema->types, type);
    return items;
}

void tac_fill_types(tac_loader *loader)
{
    tac_model *model = loader->model;
    for (int32_t c = 0; c < model->components.count; c++)
        read_defaults(loader->resolver, &model->components.items[c]);
    for (int32_t i = 0; i < loader->type_order.count; i++)
        fill_type(loader->resolver, &model->types.items[loader->type_order.items[i]]);
    int64_t items = 0;
    for (int32_t t = 0; t < model->types.count; t++)
        items += add_to_schema(loader, &model->types.items[t]);
    if (items > TAC_MAX_TYPE_FIELDS / 2)
        TAC_MISTAKE(loader, loader->root->spot,
                    "the types' lists start with more than the limit of %d items in all",
                    TAC_MAX_TYPE_FIELDS / 2);
}
