/* Reading the parameters that have `seat-field`. Each gives every seat a choice among the values of
 * an enumeration, and names the field of the seat's entity that holds it. */
#include <string.h>

#include "content/loader/loader.h"

static bool labels_are_equal(tac_labels a, tac_labels b)
{
    for (int32_t i = 0; i < a.count && i < b.count; i++)
        if (strcmp(a.names[i], b.names[i]) != 0) return false;
    return a.count == b.count;
}

/* Returns the number of the field that `seat-field` names, or reports a mistake and returns -1. */
static int32_t find_seat_field(tac_loader *loader, tac_text name, const tac_param_decl *param)
{
    const tac_model *model = loader->model;
    int32_t component = -1;
    const tac_field_decl *decl = tac_find_field(loader->resolver, name.text, &component);
    if (param->shape.kind != TAC_ENUM)
        TAC_MISTAKE(loader, name.spot, "the type of a per-seat parameter must be an <enum>");
    else if (!decl || !model->rules.seat_type ||
             !tac_model_part(&model->types.items[model->rules.seat_type], component))
        TAC_MISTAKE(loader, name.spot, "the game's seat-type has no field '%s'", name.text);
    else if (decl->field.kind != TAC_ENUM || decl->field.shared || decl->field.max ||
             decl->read_only || !labels_are_equal(decl->field.labels, param->shape.labels))
        TAC_MISTAKE(loader, name.spot,
                    "%s must have the parameter's type, and be neither shared nor a list",
                    name.text);
    else
        return decl->number;
    return -1;
}

static const char *given_text(const tac_loader *loader, const char *name)
{
    for (int32_t i = loader->desc.param_count - 1; i >= 0; i--)
        if (!strcmp(loader->desc.params[i].name, name)) return loader->desc.params[i].value;
    return NULL;
}

static void refuse(tac_loader *loader, const char *name, const char *given, tac_labels labels)
{
    tac_buffer choices = {0};
    for (int32_t i = 0; i < labels.count; i++)
        tac_buffer_print(&choices, "%s%s", i ? ", " : "", labels.names[i]);
    tac_error_set(loader->error, TAC_ERROR_USAGE,
                  "the parameter %s cannot be '%s': it is a choice for each of at most %d seats in "
                  "turn, with commas between; the choices are: %s",
                  name, given, TAC_MAX_SEATS, tac_buffer_text(&choices));
    tac_buffer_free(&choices);
    loader->failed = true;
}

static void read_seat_param(tac_loader *loader, const tac_xml *node)
{
    tac_model *model = loader->model;
    const char *name = tac_xml_get(node, "name").text;
    const int32_t number = tac_model_find(model, TAC_NAMES_PARAM, name);
    if (number < 0 || model->params.items[number].broken) return;
    const tac_param_decl *param = &model->params.items[number];
    tac_seat_param made = {find_seat_field(loader, tac_xml_get(node, "seat-field"), param)};
    if (made.field < 0) return;
    const char *given = given_text(loader, name);
    bool is_valid = !tac_text_item(given, TAC_MAX_SEATS).size;
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) {
        const tac_bytes item = tac_text_item(given, i);
        const char *label = tac_arena_text(loader->arena, (const char *)item.data, item.size);
        made.values[i] = item.size ? tac_labels_find(param->shape.labels, label) : param->value;
        is_valid &= made.values[i] >= 0;
    }
    if (is_valid)
        TAC_APPEND(model->rules.seat_params, made);
    else if (!loader->report->error_count)
        refuse(loader, name, given, param->shape.labels);
}

void tac_read_seat_params(tac_loader *loader)
{
    const tac_nodes nodes = loader->declarations[TAC_XML_PARAM];
    for (int32_t i = 0; i < nodes.count && !loader->failed; i++)
        if (tac_xml_get(nodes.items[i], "seat-field").text) read_seat_param(loader, nodes.items[i]);
}
