/* Listing and drawing the choices that each player makes in the lobby. */
#include "screens/seat_params.h"

#include "base/text.h"

enum { CHOICE_WIDTH = 116 };

void seat_params_list(seat_params *params, const tac_outline *outline, tac_arena *arena)
{
    for (int32_t i = 0; tac_outline_param_name(outline, i); i++) {
        if (!tac_outline_param_is_per_seat(outline, i)) continue;
        seat_param param = {tac_arena_duplicate(arena, tac_outline_param_name(outline, i)),
                            tac_arena_duplicate(arena, tac_outline_param_about(outline, i)),
                            tac_arena_duplicate(arena, tac_outline_param_value(outline, i))};
        while (tac_outline_param_label(outline, i, param.label_count)) param.label_count++;
        param.labels = TAC_ARENA_NEW(arena, const char *, param.label_count);
        for (int32_t v = 0; v < param.label_count; v++)
            param.labels[v] = tac_arena_duplicate(arena, tac_outline_param_label(outline, i, v));
        if (param.label_count) TAC_APPEND(*params, param);
    }
}

static int32_t chosen_value(const seat_param *param, const tac_setup *setup, int32_t seat)
{
    char label[TAC_NAME_SIZE] = "";
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, param->name))
            tac_label_copy(label, sizeof label, tac_text_item(setup->params[i].value, seat - 1));
    for (int32_t v = 0; v < param->label_count; v++)
        if (!strcmp(param->labels[v], *label ? label : param->usual)) return v;
    return 0;
}

bool seat_params_draw(const seat_params *params, ui *u, box *row, const tac_setup *setup,
                      int32_t seat, bool usable, tac_request *request)
{
    bool is_changed = false;
    for (int32_t i = params->count - 1; i >= 0; i--) {
        const seat_param *param = &params->items[i];
        const int32_t value = chosen_value(param, setup, seat);
        const short_string title = string_of_name(param->name);
        const box b = cut_right(row, CHOICE_WIDTH, 6);
        if (*param->about) ui_tip(u, b, title.text, param->about);
        const int32_t step = ui_stepper(u, b, string_of("%s %d", title.text, seat).text,
                                        string_of_name(param->labels[value]).text, usable);
        if (!step) continue;
        *request = (tac_request){TAC_REQUEST_SEAT_PARAM, .seat = seat, .text = param->name,
                                 .value = (value + step + param->label_count) % param->label_count};
        is_changed = true;
    }
    return is_changed;
}

void seat_params_keep_only(const seat_params *params, tac_setup *setup)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < setup->param_count; i++) {
        int32_t at = 0;
        while (at < params->count && strcmp(params->items[at].name, setup->params[i].name) != 0)
            at++;
        if (at < params->count) setup->params[kept++] = setup->params[i];
    }
    setup->param_count = kept;
}
