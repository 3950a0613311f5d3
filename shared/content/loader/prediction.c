/* Reading what a game says about prediction: its settings, and which components it marks. */
#include "content/loader/loader.h"
#include "logic/terrain.h"

enum { USUAL_PREDICTED_MS = 250, USUAL_SNAP_CELLS = 4 };

static bool is_layers(const tac_component_decl *component)
{
    return component->node && component->node->element == TAC_XML_LAYERS;
}

static bool read_marks(tac_loader *loader)
{
    const tac_model *model = loader->model;
    const bool **marks = TAC_ARENA_NEW(loader->arena, const bool *, model->types.count);
    bool has_marks = false;
    for (int32_t t = 0; t < model->types.count; t++) {
        const tac_type *type = &model->schema->types.items[t];
        bool *parts = TAC_ARENA_NEW(loader->arena, bool, type->part_count);
        for (int32_t p = 0; p < model->types.items[t].parts.count; p++) {
            const tac_part_decl *part = &model->types.items[t].parts.items[p];
            const tac_component_decl *component = &model->components.items[part->component];
            bool is_input = part->component == loader->input_component;
            parts[tac_type_part(type, component->number) - type->parts] =
                part->is_predicted || is_input;
            int32_t stage = model->rules.stage_of[component->number];
            if (stage >= 0 && (part->is_predicted || is_input) && !is_layers(component))
                model->rules.stages[stage].is_marked = true;
            has_marks |= part->is_predicted && !is_input;
        }
        marks[t] = parts;
    }
    loader->model->rules.prediction.marks = marks;
    return has_marks;
}

static tac_fixed read_snap_distance(tac_loader *loader)
{
    const tac_map_rule *map = loader->model->rules.map;
    tac_fixed cell = map && map->terrain.cell_size ? map->terrain.cell_size : TAC_ONE;
    tac_fixed distance = tac_int_saturate((int64_t)cell * USUAL_SNAP_CELLS);
    tac_text text = tac_xml_get(loader->root, "snap-distance");
    if (text.text &&
        tac_parse_constant(&(tac_environment){loader->resolver}, text, (tac_shape){TAC_FIXED},
                           &distance) &&
        distance < 0)
        TAC_MISTAKE(loader, text.spot, "snap-distance cannot be negative");
    return distance;
}

static void read_settings(tac_loader *loader, bool has_marks, bool has_mistakes)
{
    tac_prediction *settings = &loader->model->rules.prediction.settings;
    int32_t usual_ticks = (loader->schema->tick_rate * USUAL_PREDICTED_MS + 999) / 1000;
    settings->max_ticks = tac_read_int(loader->resolver, loader->root, "predict-ticks", 1,
                                       TAC_MAX_PREDICTED_TICKS, usual_ticks);
    settings->snap_distance = read_snap_distance(loader);
    tac_predicts usual = has_marks                     ? TAC_PREDICTS_MARKED
                         : !loader->inputs.count       ? TAC_PREDICTS_NONE
                         : loader->schema->has_secrets ? TAC_PREDICTS_MARKED
                                                       : TAC_PREDICTS_ALL;
    settings->predicts = (tac_predicts)tac_read_choice(loader->report, loader->root, "predicts",
                                                       TAC_PREDICTS_NAMES, (int32_t)usual);
    if (settings->predicts == TAC_PREDICTS_MARKED && !has_marks && !has_mistakes)
        tac_mistakes_warning(loader->report,
                             loader->inputs.count ? loader->inputs.items[0]->spot
                                                  : tac_xml_get(loader->root, "predicts").spot,
                             "clients of this game predict only marked components, and none is "
                             "marked; give predict=\"true\" to those that move a player");
}

/* After a mistake the marks cannot be trusted, and only the settings are checked. */
void tac_read_prediction(tac_loader *loader)
{
    const bool has_mistakes = loader->report->error_count;
    read_settings(loader, !has_mistakes && read_marks(loader), has_mistakes);
}
