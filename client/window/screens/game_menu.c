/* The menu of a live match, as a table of rows, and the dialog that is the one way out of it. */
#include "screens/app.h"

enum { LEAVE_WIDTH = 480, BUTTON_HEIGHT = 34 };

/* --- The rows. Each has a function that gives its label, or NULL while the row is hidden. */

static const tac_lobby *lobby_of(const app *a) { return session_lobby(a->session); }

static void ask(app *a, tac_request_kind kind)
{
    session_request(a->session, &a->view, (tac_request){kind});
    a->view.dialog = DIALOG_NONE;
}

static const char *results_label(const app *a)
{
    return a->session->finished && !a->session->spectator ? "Results" : NULL;
}

static void show_results(app *a) { a->view.dialog = DIALOG_RESULT; }

static const char *start_label(const app *a)
{
    bool may_start = session_is_host(a->session) && lobby_of(a)->stage == TAC_STAGE_LOADING;
    return may_start ? "Start without waiting" : NULL;
}

static void start(app *a) { ask(a, TAC_REQUEST_START); }

static const char *pause_label(const app *a)
{
    if (a->session->single_player || !a->view.orders.seat || a->session->defeated) return NULL;
    return lobby_of(a)->paused_by ? "End the pause" : "Pause";
}

static void toggle_pause(app *a)
{
    ask(a, lobby_of(a)->paused_by ? TAC_REQUEST_UNPAUSE : TAC_REQUEST_PAUSE);
}

static const char *players_label(const app *a)
{
    return a->session->finished ? NULL : "Players and speed";
}

static void show_players(app *a)
{
    a->view.players.is_open = true;
    a->view.shows_stats = false;
    a->view.dialog = DIALOG_NONE;
}

static const char *save_label(const app *a)
{
    if (!saving_is_possible(a)) return NULL;
    return a->saving.has_name && !saving_is_needed(a) ? "Saved" : "Save";
}

static void save(app *a) { saving_ask_name(a, DEPARTURE_NONE); }

static const char *settings_label(const app *a)
{
    (void)a;
    return "Settings";
}

static void show_settings(app *a) { a->view.dialog = DIALOG_SETTINGS; }

static const struct {
    const char *(*label)(const app *a);
    void (*choose)(app *a);
} rows[] = {
    {results_label, show_results}, {start_label, start}, {pause_label, toggle_pause},
    {players_label, show_players}, {save_label, save},   {settings_label, show_settings},
};

/* --- The game's own rows, which come from its look. */

static bool is_offered(const app *a, const look_action *action)
{
    const match_view *mv = &a->view;
    tac_entity self = 0;
    return orders_action_state(&mv->orders, &mv->selection, mv->scene, action, &self);
}

static bool is_in_menu(const app *a, const look_action *action)
{
    return action->in_menu && !action->resigns && is_offered(a, action);
}

/* Returns the button with which this player can give up, or NULL. */
static const look_action *find_resignation(const app *a)
{
    const game_look *look = a->view.scene->look;
    for (int32_t i = 0; !a->session->defeated && i < look->button_count; i++)
        if (look->buttons[i].resigns && is_offered(a, &look->buttons[i])) return &look->buttons[i];
    return NULL;
}

static void press_button(match_view *mv, const look_action *action)
{
    orders_press(&mv->orders, &mv->selection, mv->scene, action, false);
    mv->dialog = DIALOG_NONE;
}

/* --- Leaving. */

static void leave(app *a)
{
    if (a->view.quits)
        a->done = true;
    else
        app_go(a, TRANSITION_MENU, "");
}

/* Counts the other people who are in the room, or whose seats are being kept. */
static int32_t count_others(const app *a)
{
    const tac_lobby *lobby = lobby_of(a);
    int32_t count = 0;
    for (int32_t i = 0; i < lobby->person_count; i++)
        count += lobby->people[i].role <= TAC_ROLE_SPECTATOR;
    return tac_max(count - 1, 0);
}

static bool is_playing(const app *a) { return a->view.orders.seat && !a->session->defeated; }

/* Whether leaving would change anything, for this player or for others. */
static bool has_stake(const app *a)
{
    const session *s = a->session;
    if (s->finished) return session_is_owner(s) && count_others(a);
    return is_playing(a) || s->hosting.server || session_is_owner(s);
}

/* Going to the main menu stops the user's own server. Closing the window does not. */
static bool ends_for_everyone(const app *a)
{
    return session_is_owner(a->session) && !a->view.quits;
}

bool game_menu_ask_to_leave(app *a, bool quits)
{
    match_view *mv = &a->view;
    if (!a->session || !mv->scene || !has_stake(a)) return false;
    if (quits && mv->quits && mv->dialog == DIALOG_LEAVE) return false;
    mv->dialog = DIALOG_LEAVE;
    mv->quits = quits;
    return true;
}

static short_string describe_leaving(const app *a, bool resigns)
{
    const session *s = a->session;
    if (s->finished) return string_of(LEAVE_WARNING);
    if (s->hosting.server && !count_others(a))
        return string_of("If you leave, the match ends.%s", saving_describe_loss(a).text);
    if (ends_for_everyone(a))
        return string_of(
            "You are the host. If you leave, the match ends and the lobby closes for everyone. To "
            "let the others play on, stay and watch, or close the window instead.");
    const char *own = resigns         ? "If you leave, you are defeated. "
                      : is_playing(a) ? "If you leave, you can join again to take your place back. "
                                      : "";
    return string_of(
        "%s%s%s", own,
        count_others(a) ? "The others can play on without you."
                        : "Nobody else is here, so the match may end.",
        s->hosting.server || session_is_owner(s)
            ? " The match runs on this computer even with the window closed, so keep the "
              "computer on until they have finished. There is no rematch without you."
            : "");
}

static void draw_leave_dialog(app *a)
{
    ui *u = &a->ui;
    session *s = a->session;
    match_view *mv = &a->view;
    const look_action *resignation = find_resignation(a);
    const bool is_alone = s->hosting.server && !count_others(a);
    const bool resigns = resignation && !is_alone && !ends_for_everyone(a);
    const bool may_end =
        session_is_host(s) && lobby_of(a)->stage == TAC_STAGE_PLAYING && !(is_alone && resignation);
    const short_string text = describe_leaving(a, resigns);
    const float text_room = text_height(u->canvas, LEAVE_WIDTH - 48, BODY, text.text);
    const bool may_save = is_alone && saving_is_needed(a);
    const int32_t buttons = 2 + may_save + (resignation != NULL) + may_end;
    box room = ui_dialog(u, LEAVE_WIDTH, text_room + (float)(96 + (BUTTON_HEIGHT + GAP) * buttons),
                         "Leave the match?");
    text_wrap(u->canvas, cut_top(&room, text_room, 16), BODY, text.text);
    if (ui_button(u, cut_top(&room, BUTTON_HEIGHT, GAP), "Stay", IS_MAIN)) mv->dialog = DIALOG_NONE;
    if (may_save && menu_row(a, &room, "Save, and then leave", false))
        saving_ask_name(a, mv->quits ? DEPARTURE_QUIT : DEPARTURE_TO_MENU);
    if (resignation && menu_row(a, &room, "Give up, but stay to watch", false))
        press_button(mv, resignation);
    const bool has_company = count_others(a);
    if (may_end &&
        menu_row(a, &room, has_company ? "End it for everyone" : "End it and see the results",
                 has_company))
        ask(a, TAC_REQUEST_END);
    if (!menu_row(a, &room, mv->quits ? "Leave and close the window" : "Leave", false)) return;
    if (resigns) {
        press_button(mv, resignation);
        session_give_up_seat(s, mv);
    }
    leave(a);
}

/* --- The menu. */

static void draw_menu(app *a)
{
    match_view *mv = &a->view;
    const game_look *look = mv->scene->look;
    const char *labels[TAC_COUNT(rows)];
    int32_t count = 2;
    for (int32_t i = 0; i < TAC_COUNT(rows); i++) {
        labels[i] = rows[i].label(a);
        count += labels[i] != NULL;
    }
    for (int32_t i = 0; i < look->button_count; i++) count += is_in_menu(a, &look->buttons[i]);
    box room = menu_dialog(a, count);
    for (int32_t i = 0; i < TAC_COUNT(rows); i++)
        if (labels[i] && menu_row(a, &room, labels[i], false)) rows[i].choose(a);
    for (const look_action *b = look->buttons; b < look->buttons + look->button_count; b++)
        if (is_in_menu(a, b) && menu_row(a, &room, b->label, true)) press_button(mv, b);
    if (menu_row(a, &room, "Leave the match", false) && !game_menu_ask_to_leave(a, false))
        app_go(a, TRANSITION_MENU, "");
}

void game_menu_pass(app *a)
{
    TAC_ASSERT(a->session && a->view.scene);
    if (a->view.dialog == DIALOG_MENU)
        draw_menu(a);
    else if (a->view.dialog == DIALOG_LEAVE)
        draw_leave_dialog(a);
}
