/* A game's scenarios and parameters, read without its native components. */
#include <string.h>

#include "content/loader/loader.h"
#include "world/format.h"

typedef struct listed_param {
    const char *name, *about, *value;
    tac_shape shape;
    tac_param_origin origin;
    tac_param_hints hints;
    bool says_common; /* it has the attribute `common`, whether true or false */
    bool is_per_seat;
} listed_param;

struct tac_outline {
    tac_loader *loader;
    TAC_ARRAY(listed_param) params;
};

/* Types and texts are numbered by now, but only the model has the types' names. */
static const char *print_value(const tac_loader *loader, const tac_param_decl *param)
{
    tac_buffer text = {0};
    if (param->shape.kind == TAC_TYPE && param->value)
        tac_buffer_print(&text, "%s", loader->model->types.items[param->value].name);
    else
        tac_value_print(&text, loader->schema, param->shape.kind, param->shape.labels, param->value,
                        TAC_FORMAT_SHORT);
    const char *kept = tac_arena_duplicate(loader->arena, tac_buffer_text(&text));
    tac_buffer_free(&text);
    return kept;
}

/* The index of the listed parameter with this element's name, or else their count. */
static int32_t index_of(const tac_outline *outline, const tac_xml *node)
{
    const char *name = tac_xml_get(node, "name").text;
    int32_t at = 0;
    while (at < outline->params.count && strcmp(outline->params.items[at].name, name) != 0) at++;
    return at;
}

static void read_hints(listed_param *listed, const tac_xml *node, const tac_param_decl *param)
{
    tac_param_hints *hints = &listed->hints;
    const char *label = tac_xml_get(node, "label").text;
    const char *unit = tac_xml_get(node, "unit").text;
    const char *common = tac_xml_get(node, "common").text;
    *hints =
        (tac_param_hints){label ? label : hints->label,
                          unit ? unit : hints->unit,
                          common ? tac_text_equal_ignoring_case(common, "true") : hints->is_common,
                          param->has_min,
                          param->has_max,
                          param->min,
                          param->max};
    listed->says_common |= common != NULL;
}

/* A scenario's <param>, or one that extends another, takes the place of any with the same name. */
static void list_param(tac_outline *outline, const tac_xml *node, int32_t space, bool is_built_in)
{
    const tac_loader *loader = outline->loader;
    const char *name = tac_xml_get(node, "name").text;
    const char *about = tac_xml_get(node, "about").text;
    int32_t number = tac_model_find(loader->model, space, name);
    if (number < 0 || loader->model->params.items[number].broken) return;
    int32_t at = index_of(outline, node);
    if (at == outline->params.count)
        TAC_APPEND(outline->params,
                   (listed_param){name, "", .origin = TAC_PARAM_BUILT_IN, .hints = {"", ""}});
    listed_param *listed = &outline->params.items[at];
    const char *usual = tac_xml_get(node, "default").text;
    if (about) listed->about = about;
    if (!is_built_in) listed->origin = strpbrk(usual, "$(") ? TAC_PARAM_COMPUTED : TAC_PARAM_PLAIN;
    if (tac_xml_get(node, "seat-field").text) listed->is_per_seat = true;
    listed->shape = loader->model->params.items[number].shape;
    listed->value = print_value(loader, &loader->model->params.items[number]);
    read_hints(listed, node, &loader->model->params.items[number]);
}

/* In a game that calls none of its parameters common, each is common unless it says otherwise. */
static void choose_common(tac_outline *outline)
{
    for (int32_t i = 0; i < outline->params.count; i++)
        if (outline->params.items[i].hints.is_common) return;
    for (int32_t i = 0; i < outline->params.count; i++)
        outline->params.items[i].hints.is_common = !outline->params.items[i].says_common;
}

tac_outline *tac_outline_read(const tac_bundle *bundle, tac_error *error)
{
    tac_content_desc desc = tac_bundle_desc(bundle);
    tac_outline *outline = TAC_NEW(tac_outline);
    tac_loader *loader = outline->loader = tac_loader_create(&desc, error);
    /* Reading the parameters drops the extensions from the list, and adds the built-in ones. */
    tac_nodes written = loader->declarations[TAC_XML_PARAM];
    written.items = TAC_ARENA_KEEP(loader->arena, written);
    tac_loader_read_params(loader);
    if (loader->failed || loader->report->error_count) {
        tac_mistakes_deliver(loader->report, &desc, error);
        tac_outline_destroy(outline);
        return NULL;
    }
    tac_nodes params = loader->declarations[TAC_XML_PARAM];
    tac_nodes scenarios = loader->declarations[TAC_XML_SCENARIO];
    for (int32_t i = 0; i < written.count; i++)
        list_param(outline, written.items[i], TAC_NAMES_PARAM, false);
    for (int32_t i = 0; i < params.count; i++)
        if (index_of(outline, params.items[i]) == outline->params.count)
            list_param(outline, params.items[i], TAC_NAMES_PARAM, true);
    for (int32_t s = 0; s < scenarios.count; s++) {
        if (scenarios.items[s] != loader->scenario) continue;
        TAC_EACH_CHILD(node, scenarios.items[s])
            if (node->element == TAC_XML_PARAM)
                list_param(outline, node, tac_scenario_params(s), false);
    }
    choose_common(outline);
    return outline;
}

void tac_outline_destroy(tac_outline *outline)
{
    if (!outline) return;
    tac_loader_destroy(outline->loader);
    free(outline->params.items);
    free(outline);
}

static const char *scenario_attribute(const tac_outline *outline, int32_t index, const char *name)
{
    tac_nodes scenarios = outline->loader->declarations[TAC_XML_SCENARIO];
    if (index < 0 || index >= scenarios.count) return NULL;
    const char *text = tac_xml_get(scenarios.items[index], name).text;
    return text ? text : "";
}

const char *tac_outline_scenario(const tac_outline *outline, int32_t index)
{
    return scenario_attribute(outline, index, "name");
}

const char *tac_outline_scenario_about(const tac_outline *outline, int32_t index)
{
    return scenario_attribute(outline, index, "about");
}

static listed_param param_at(const tac_outline *outline, int32_t index)
{
    return index >= 0 && index < outline->params.count ? outline->params.items[index]
                                                       : (listed_param){0};
}

const char *tac_outline_param_name(const tac_outline *o, int32_t i) { return param_at(o, i).name; }
const char *tac_outline_param_about(const tac_outline *o, int32_t i)
{
    return param_at(o, i).about;
}
const char *tac_outline_param_value(const tac_outline *o, int32_t i)
{
    return param_at(o, i).value;
}
tac_kind tac_outline_param_kind(const tac_outline *o, int32_t i)
{
    return param_at(o, i).shape.kind;
}

tac_param_origin tac_outline_param_origin(const tac_outline *o, int32_t i)
{
    return param_at(o, i).origin;
}

tac_param_hints tac_outline_param_hints(const tac_outline *o, int32_t i)
{
    return param_at(o, i).hints;
}

const char *tac_outline_param_label(const tac_outline *outline, int32_t index, int32_t value)
{
    tac_labels labels = param_at(outline, index).shape.labels;
    return value >= 0 && value < labels.count ? labels.names[value] : NULL;
}

bool tac_outline_param_is_per_seat(const tac_outline *outline, int32_t index)
{
    return param_at(outline, index).is_per_seat;
}
