/* Reading the parameter `teams`, which puts seats in teams. */
#include <string.h>

#include "base/fixed.h"
#include "content/loader/loader.h"

static bool parse_teams(const char *text, tac_rules *rules)
{
    for (; *text; text += *text == ',') {
        text += strspn(text, " ");
        size_t length = strcspn(text, ", ");
        if (rules->team_count == TAC_MAX_SEATS ||
            !tac_int_parse(text, length, &rules->teams[rules->team_count]) ||
            rules->teams[rules->team_count++] < 0)
            return false;
        text += length + strspn(text + length, " ");
    }
    return true;
}

void tac_read_teams(tac_loader *loader)
{
    tac_model *model = loader->model;
    tac_param_decl param = model->params.items[tac_model_find(model, TAC_NAMES_PARAM, "teams")];
    if (param.broken || param.shape.kind != TAC_TEXT || loader->report->error_count) return;
    const char *text = model->schema->texts.items[param.value];
    const tac_schema *schema = model->schema;
    bool has_teams = tac_is_plain_int(model, schema->team_field) && model->rules.seat_type &&
                     tac_model_part(&model->types.items[model->rules.seat_type],
                                    tac_model_find(model, TAC_NAMES_COMPONENT, TAC_TEAM_NAME));
    model->rules.team_field = has_teams ? schema->team_field : -1;
    loader->failed = !parse_teams(text, &model->rules);
    if (loader->failed)
        tac_error_set(
            loader->error, TAC_ERROR_USAGE,
            "the parameter teams cannot be '%s': it is each seat's team in turn, as in 1,1,2,2",
            text);
    for (int32_t i = 0; !has_teams && !loader->failed && i < model->rules.team_count; i++) {
        loader->failed = model->rules.teams[i];
        if (loader->failed)
            tac_error_set(loader->error, TAC_ERROR_USAGE,
                          "the game has no teams: its seat-type lacks the component Team");
    }
}
