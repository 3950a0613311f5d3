/* Each seat's own choices in the lobby, such as a faction. They are kept in the setup, as the lists
 * that the game's per-seat parameters take. */
#include "net/server/lobby.h"

static int32_t find_seat_param(const tac_outline *outline, const char *name)
{
    for (int32_t i = 0; tac_outline_param_name(outline, i); i++)
        if (tac_outline_param_is_per_seat(outline, i) &&
            !strcmp(tac_outline_param_name(outline, i), name))
            return i;
    return -1;
}

static bool set_item(tac_lobby_state *lobby, int32_t seat, const char *name, const char *label,
                     tac_error *error)
{
    tac_setup *setup = &lobby->setup;
    int32_t at = 0;
    while (at < setup->param_count && strcmp(setup->params[at].name, name) != 0) at++;
    if (at >= TAC_LOBBY_PARAMS - 1)
        return TAC_FAIL(error, TAC_ERROR_LIMIT, "a match has at most %d parameters, with its teams",
                        TAC_LOBBY_PARAMS);
    const char *old = at < setup->param_count ? setup->params[at].value : NULL;
    tac_buffer list = {0};
    for (int32_t other = 1; other <= lobby->seat_count; other++) {
        const tac_bytes item =
            other == seat ? tac_bytes_of_text(label) : tac_text_item(old, other - 1);
        if (other > 1) tac_buffer_print(&list, ",");
        tac_buffer_append(&list, item.data, item.size);
    }
    tac_setting_text param = {0};
    const bool fits =
        TAC_LABEL_SET(param.name, name) && TAC_LABEL_SET(param.value, tac_buffer_text(&list));
    tac_buffer_free(&list);
    if (!fits)
        return TAC_FAIL(error, TAC_ERROR_LIMIT,
                        "the seats' choices of %s are longer than the limit of %d bytes", name,
                        TAC_TEXT_SIZE - 1);
    setup->params[at] = param;
    setup->param_count += at == setup->param_count;
    lobby->teams_changed = true;
    tac_lobby_mark_changed(lobby);
    return true;
}

bool tac_lobby_set_seat_param(tac_lobby_state *lobby, int32_t seat, const char *name, int32_t value,
                              tac_error *error)
{
    TAC_ASSERT(seat >= 1 && seat <= lobby->seat_count);
    tac_outline *outline =
        tac_outline_read(tac_content_bundle(lobby->context->match->content), error);
    if (!outline) return false;
    const char *label = tac_outline_param_label(outline, find_seat_param(outline, name), value);
    const bool is_set = label ? set_item(lobby, seat, name, label, error)
                              : TAC_FAIL(error, TAC_ERROR_REFUSED, "the game has no such choice");
    tac_outline_destroy(outline);
    return is_set;
}
