/* The lobby's screen, and the waiting screen before and after it. This file lays the panels out,
 * and has the chat and the buttons. */
#include <string.h>

#include "base/arrays.h"
#include "base/text.h"
#include "platform/machine.h"
#include "screens/app.h"

enum { PANEL_GAP = 12, PANEL_PADDING = 12 };

void choices_free(choices *c)
{
    TAC_FREE(c->scenarios.items, c->params.items, c->seat_params.items, c->levels.items,
             c->blocked.items);
    tac_arena_free(&c->arena);
    *c = (choices){0};
}

static short_string join_hint(const app *a)
{
    const session *s = a->session;
    const char *bind = a->settings->bind;
    tac_buffer own = {0};
    if (bind && strcmp(bind, "0.0.0.0") != 0)
        tac_buffer_print(&own, "%s", bind);
    else
        tac_machine_address(&own);
    const char *host = tac_buffer_text(&own);
    short_string said =
        !*host || !strncmp(host, "127.", 4)
            ? string_of("Only this machine can join, at %s.", s->address)
            : string_of("Others join from their list, or at %s:%d.", host, s->hosting.port);
    tac_buffer_free(&own);
    return said;
}

static void load_choices(app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    choices *c = &a->choices;
    lobby_form form = c->form;
    choices_free(c);
    preview_close(&a->preview);
    *c = (choices){s->content_count, lobby->edition, .form = form};
    c->join_hint = s->hosting.port ? join_hint(a) : string_of("%s", s->address);
    tac_error failure = {0};
    const tac_content *game = a->preview.own_content =
        tac_bundle_load(tac_seat_bundle(s->seat), s->natives, &failure);
    choices_list(c, tac_seat_bundle(s->seat), &lobby->setup,
                 game ? tac_world_tick_rate(tac_content_empty_world(game)) : 0);
    if (!game) {
        c->about = string_of("%s You can still play or watch, as the server runs it.",
                             sentence_of(failure.message).text);
        return;
    }
    for (int32_t level = 1; tac_content_level_name(game, level); level++)
        TAC_APPEND(c->levels, tac_content_level_name(game, level));
    tac_content_parse_levels(game, NULL, &c->usual_level, 1, NULL);
}

void lobby_advance(app *a)
{
    const session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    choices *c = &a->choices;
    if (a->view.scene && s->started && !s->finished)
        c->form = (lobby_form){.shows_more = c->form.shows_more};
    if (!lobby || a->view.scene || !s->content_count) return;
    if (c->content_count != s->content_count || c->edition != lobby->edition)
        load_choices(a, lobby);
    if (a->preview.own_content) lobby_map_advance(a, lobby);
}

void lobby_ask(app *a, tac_request request) { session_request(a->session, &a->view, request); }

short_string string_of_count(int32_t count, const char *one, const char *many)
{
    return string_of("%d %s", count, count == 1 ? one : many);
}

short_string names_of_players(const tac_lobby *lobby, bool ready)
{
    short_string list = {""};
    for (int32_t i = 0; i < lobby->person_count; i++)
        if (lobby->people[i].seat && lobby->people[i].ready == ready)
            list = string_of("%s%s%s", list.text, *list.text ? ", " : "", lobby->people[i].name);
    return list;
}

/* --- Chat. */

void chat_field(app *a, box b, const char *label)
{
    if (!ui_field(&a->ui, b, label, a->chat, sizeof a->chat, 0) || !*a->chat) return;
    session_request(a->session, &a->view,
                    (tac_request){TAC_REQUEST_CHAT, .value = a->chats_to_team, .text = a->chat});
    a->chat[0] = '\0';
    if (!a->view.scene || a->view.dialog) ui_focus(&a->ui, a->chat);
}

void chat_draw(app *a, box room)
{
    ui *u = &a->ui;
    a->chats_to_team = false;
    box field = cut_bottom(&room, 28, 6);
    message_log_draw_chat(&a->view.log, u->canvas, room, true);
    if (a->session->gone) return;
    chat_field(a, field, "Say something");
    if (hotkey_pressed(u, HOTKEY_CHAT)) ui_focus(u, a->chat);
}

/* --- Buttons. */

/* Returns true when the button is clicked, or if it `asks`, when it is clicked again. A press
 * anywhere else takes the question back. */
static bool asking_button(app *a, box b, const char *label, int state, confirmation which,
                          bool asks)
{
    ui *u = &a->ui;
    lobby_form *form = &a->choices.form;
    if (form->confirming == which && (!asks || (u->in.kind == INPUT_PRESS && !ui_over(u, b))))
        form->confirming = CONFIRM_NONE;
    bool again = form->confirming == which;
    const char *question = which == CONFIRM_START ? "Start anyway" : "Leave anyway";
    if (!ui_button(u, b, again ? question : label, again ? IS_ON : state)) return false;
    form->confirming = asks && !again ? which : CONFIRM_NONE;
    return !form->confirming;
}

void leave_button(app *a, box b, const char *label)
{
    if (asking_button(a, b, label, IS_PLAIN, CONFIRM_LEAVE, session_has_guests(a->session)))
        app_go(a, TRANSITION_MENU, "");
}

bool lobby_ask_to_close(app *a)
{
    lobby_form *form = &a->choices.form;
    if (!session_has_guests(a->session) || form->confirming == CONFIRM_LEAVE) return false;
    form->confirming = CONFIRM_LEAVE;
    return true;
}

static bool are_others_ready(const tac_lobby *lobby, const tac_person *self)
{
    for (int32_t i = 0; i < lobby->person_count; i++)
        if (&lobby->people[i] != self && lobby->people[i].seat && !lobby->people[i].ready)
            return false;
    return true;
}

static short_string describe_wait(const app *a, const tac_lobby *lobby, const tac_person *self)
{
    bool has_open = false;
    for (int32_t i = 0; i < lobby->seat_count; i++)
        has_open |= !lobby->seats[i].person && !lobby->seats[i].computer;
    if (a->choices.form.confirming == CONFIRM_LEAVE) return string_of(LEAVE_WARNING);
    if (a->choices.form.confirming == CONFIRM_START) return string_of("Not everyone is ready.");
    if (self->ready && *names_of_players(lobby, false).text)
        return string_of("Waiting for %s.", names_of_players(lobby, false).text);
    if (session_is_host(a->session))
        return string_of("%s", has_open ? "Open slots can be taken during the match." : "");
    return string_of("%s", self->ready || !self->seat ? "Waiting for the host to start." : "");
}

static void draw_buttons(app *a, box row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const tac_person *self = session_self(a->session);
    bool hosts = session_is_host(a->session);
    leave_button(a, cut_left(&row, 120, 8), "Leave");
    if (!self) return;
    if (self->seat && ui_button(u, cut_left(&row, 110, 8), "Only watch",
                                lobby->spectator_view == TAC_SPECTATORS_OFF ? IS_OFF : IS_PLAIN))
        lobby_ask(a, (tac_request){TAC_REQUEST_SIT});
    bool asks = !are_others_ready(lobby, self);
    if (hosts && asking_button(a, cut_right(&row, 140, 10), "Start", IS_MAIN, CONFIRM_START, asks))
        lobby_ask(a, (tac_request){TAC_REQUEST_START, .value = asks});
    if ((hosts ? self->ready : self->seat != 0) &&
        ui_button(u, cut_right(&row, hosts ? 100.0F : 140, 10), self->ready ? "Not ready" : "Ready",
                  self->ready ? IS_PLAIN : IS_MAIN))
        lobby_ask(a, (tac_request){TAC_REQUEST_READY, .value = !self->ready});
    a->status_line = describe_wait(a, lobby, self);
    text_put(u->canvas, row,
             pen_at(a->choices.form.confirming ? pen_in(BODY, ACCENT) : QUIET, ALIGN_RIGHT),
             a->status_line.text);
}

/* --- The screen. */

static void draw_wait(app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    short_string about = string_of("Looking for %s.", s->address);
    if (s->hosting.log) about = string_of("Starting the server.");
    if (lobby) about = string_of("The match is on its way.");
    if (lobby && lobby->stage == TAC_STAGE_OVER)
        about = string_of("Waiting for everyone to reach the end of the match.");
    else if (lobby && s->role == TAC_ROLE_SPECTATOR && lobby->spectator_delay_seconds)
        about = string_of("Those who watch are kept %d seconds behind the players, and see nothing "
                          "until the match is that old.",
                          lobby->spectator_delay_seconds);
    box room = ui_dialog(&a->ui, 460, 180, "One moment");
    box buttons = cut_bottom(&room, 32, 0);
    text_wrap(a->ui.canvas, room, BODY, about.text);
    if (ui_button(&a->ui, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) ||
        ui_key(&a->ui, KEY_ESCAPE))
        app_go(a, TRANSITION_MENU, "");
}

static void draw_heading(app *a, box head, const tac_lobby *lobby)
{
    canvas *c = a->ui.canvas;
    bool is_alone = a->session->single_player;
    const char *title = is_alone ? "Play the computer" : lobby->name;
    const char *hint = is_alone ? "" : a->choices.join_hint.text;
    text_put(c, cut_right(&head, min_float(text_width(c, QUIET, hint) + 1, head.w / 2), 16), QUIET,
             hint);
    cut_left(&head, text_put(c, head, (pen){24, INK, FACE_BOLD}, title), 20);
    if (lobby->resumed && a->preview.scene)
        text_print(c, head, QUIET, "Resumed from %s",
                   string_of_time(lobby->first_tick, a->preview.scene->tick_rate).text);
    else if (lobby->matches_played)
        text_print(c, head, QUIET, "%s played",
                   string_of_count(lobby->matches_played, "match", "matches").text);
}

static void draw_panels(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    box side =
        ui_panel(u, cut_right(&room, clamp(room.w * 0.32F, 230, 380), PANEL_GAP), PANEL_PADDING);
    lobby_setup_draw(a, &side, lobby);
    lobby_map_draw(a, side, lobby);
    float height = min_float(lobby_players_height(a, lobby) + 2 * PANEL_PADDING, room.h - 200);
    lobby_players_draw(a, ui_panel(u, cut_top(&room, height, PANEL_GAP), PANEL_PADDING), lobby);
    if (!a->session->single_player)
        chat_draw(a, ui_panel(u, cut_right(&room, room.w * 0.46F, PANEL_GAP), PANEL_PADDING));
    lobby_params_draw(a, ui_panel(u, room, PANEL_PADDING), lobby);
}

void lobby_pass(app *a)
{
    TAC_ASSERT(a->session);
    ui *u = &a->ui;
    canvas *c = u->canvas;
    const session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    bool is_open = lobby && lobby->stage == TAC_STAGE_LOBBY && !s->skips_lobby;
    canvas_fill(c, c->bounds, NIGHT);
    a->screen = is_open ? "lobby" : "waiting";
    a->status_line.text[0] = '\0';
    if (!is_open) {
        draw_wait(a, lobby);
        return;
    }
    box room = box_centred(box_centre(c->bounds), min_float(c->bounds.w - 32, 1180),
                           min_float(c->bounds.h - 40, 880));
    box head = cut_top(&room, 44, 10);
    box buttons = cut_bottom(&room, 36, PANEL_GAP);
    draw_heading(a, head, lobby);
    draw_panels(a, room, lobby);
    draw_buttons(a, buttons, lobby);
    if (tac_seat_status_of(s->seat).reconnecting)
        banner_draw(c, box_centre(head), BAD,
                    "The server has fallen silent. Trying to reach it again.");
    message_log_draw_refusal(&a->view.log, c, (point){box_centre(room).x, room.y + room.h - 40});
}
