/* The lobby's screen, with its seats, setup and chat, and the waiting screen before and after
 * it. */
#include <string.h>

#include "base/text.h"
#include "platform/machine.h"
#include "screens/app.h"

enum { WIDE_SETTINGS = 500 }; /* at this width, descriptions fit beside the settings */

void choices_free(choices *c)
{
    free(c->scenarios.items);
    free(c->params.items);
    free(c->levels.items);
    tac_arena_free(&c->arena);
    *c = (choices){0};
}

static void list_param(choices *c, const tac_setup *setup, const tac_outline *outline,
                       int32_t index)
{
    tac_param_origin origin = tac_outline_param_origin(outline, index);
    if (origin == TAC_PARAM_BUILT_IN) return;
    listed_param param = {
        .about = tac_arena_duplicate(&c->arena, tac_outline_param_about(outline, index)),
        .is_derived = origin == TAC_PARAM_COMPUTED};
    param.is_switch = !param.is_derived && tac_outline_param_kind(outline, index) == TAC_BOOL;
    TAC_LABEL_SET(param.setting.name, tac_outline_param_name(outline, index));
    TAC_LABEL_SET(param.setting.value,
                  param.is_derived ? "" : tac_outline_param_value(outline, index));
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, param.setting.name)) param.setting = setup->params[i];
    TAC_APPEND(c->params, param);
}

/* An outline needs no module, so the choices are there even if this build cannot load the game. */
static void list_choices(choices *c, const tac_seat *seat, const tac_setup *setup)
{
    tac_outline *outline = tac_outline_read(tac_seat_bundle(seat), NULL);
    if (!outline) return;
    for (int32_t i = 0; tac_outline_param_name(outline, i); i++) list_param(c, setup, outline, i);
    const char *name = NULL;
    for (int32_t i = 0; (name = tac_outline_scenario(outline, i)); i++) {
        TAC_APPEND(c->scenarios, tac_arena_duplicate(&c->arena, name));
        if (!strcmp(name, setup->scenario))
            c->about = string_of("%s", tac_outline_scenario_about(outline, i));
    }
    tac_outline_destroy(outline);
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

void lobby_advance(app *a)
{
    session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    choices *c = &a->choices;
    preview *p = &a->preview;
    if (!lobby || a->view.scene || !s->content_count ||
        (c->content_count == s->content_count && c->edition == lobby->edition))
        return;
    choices_free(c);
    preview_close(p);
    c->content_count = s->content_count;
    c->edition = lobby->edition;
    list_choices(c, s->seat, &lobby->setup);
    c->join_hint = s->hosting.port ? join_hint(a) : string_of("%s", s->address);
    tac_error failure = {0};
    p->own_content = tac_bundle_load(tac_seat_bundle(s->seat), s->natives, &failure);
    if (!p->own_content) {
        c->about = string_of("%s You can still play or watch, as the server runs it.",
                             sentence_of(failure.message).text);
        return;
    }
    for (int32_t level = 1; tac_content_level_name(p->own_content, level); level++)
        TAC_APPEND(c->levels, tac_content_level_name(p->own_content, level));
    tac_content_parse_levels(p->own_content, NULL, &c->usual_level, 1, NULL);
    c->generated = tac_content_generates_map(p->own_content);
    preview_start(p, 1, lobby->seat_count);
}

void chat_field(app *a, box b, const char *label)
{
    if (!ui_field(&a->ui, b, label, a->chat, sizeof a->chat, 0) || !*a->chat) return;
    session_request(a->session, &a->view,
                    (tac_request){TAC_REQUEST_CHAT, .value = a->chats_to_team, .text = a->chat});
    a->chat[0] = '\0';
    if (!a->view.scene) ui_focus(&a->ui, a->chat);
}

static void ask(app *a, tac_request request) { session_request(a->session, &a->view, request); }

static bool row_button(ui *u, box *row, const char *label, int32_t seat)
{
    box b = ui_cut_button(u, row, label, ALIGN_RIGHT);
    bool clicked = ui_blank_button(u, b, string_of("%s %d", label, seat).text, IS_PLAIN);
    text_put(u->canvas, b, (pen){12, INK, .align = ALIGN_MIDDLE}, label);
    return clicked;
}

static void draw_computer(app *a, box row, int32_t number, const tac_lobby_seat *seat, bool hosts)
{
    const choices *c = &a->choices;
    int32_t level = seat->level ? seat->level : c->usual_level;
    if (level >= 1 && level <= c->levels.count) {
        int32_t step =
            ui_stepper(&a->ui, cut_right(&row, 130, 6), string_of("Level %d", number).text,
                       string_of_name(c->levels.items[level - 1]).text, hosts);
        if (step)
            ask(a,
                (tac_request){TAC_REQUEST_COMPUTER, .seat = number,
                              .value = (level - 1 + step + c->levels.count) % c->levels.count + 1});
    }
    if (hosts && !a->session->single_player && row_button(&a->ui, &row, "Open", number))
        ask(a, (tac_request){TAC_REQUEST_OPEN, .seat = number});
    text_put(a->ui.canvas, row, BODY, "Computer");
}

static void draw_seat(app *a, box row, const tac_lobby *lobby, int32_t number)
{
    ui *u = &a->ui;
    const tac_lobby_seat *seat = &lobby->seats[number - 1];
    const tac_person *person = tac_lobby_person(lobby, seat->person);
    const tac_person *self = session_self(a->session);
    bool hosts = session_is_host(a->session);
    bool mine = person && person == self;
    canvas_rounded(u->canvas, row, 6, colour_mixed(PANEL, RAISED, mine ? 0.75F : 0.4F));
    row = box_inset(row, 6, 5);
    box swatch = cut_left(&row, row.h, 10);
    canvas_rounded(u->canvas, swatch, 5, seat_colour(number));
    text_print(u->canvas, swatch, pen_at(pen_in(STRONG, NIGHT), ALIGN_MIDDLE), "%d", number);
    int32_t step = ui_stepper(u, cut_right(&row, 124, 6), string_of("Team %d", number).text,
                              seat->team ? string_of("Team %d", seat->team).text : "No team",
                              (mine || hosts) && !lobby->resumed);
    if (step)
        ask(a, (tac_request){TAC_REQUEST_TEAM, .seat = number,
                             .value = (seat->team + step + lobby->seat_count + 1) %
                                      (lobby->seat_count + 1)});
    if (seat->computer) {
        draw_computer(a, row, number, seat, hosts);
    } else if (person) {
        if (hosts && !mine && row_button(u, &row, "Remove", number))
            ask(a, (tac_request){TAC_REQUEST_KICK, person->id});
        if (person->id != lobby->host)
            text_put(u->canvas, cut_right(&row, 130, 8),
                     pen_at(pen_in(SMALL, person->ready ? GOOD : DIM), ALIGN_RIGHT),
                     person->away ? "away"
                                  : string_of("%s, %d ms", person->ready ? "ready" : "not ready",
                                              person->round_trip_ms)
                                        .text);
        cut_left(&row, text_put(u->canvas, row, STRONG, person->name), 8);
        if (person->id == lobby->host && !a->session->single_player)
            text_put(u->canvas, row, SMALL, "host");
    } else {
        if (hosts && row_button(u, &row, "Computer", number))
            ask(a, (tac_request){TAC_REQUEST_COMPUTER, .seat = number});
        if (row_button(u, &row, "Sit here", number))
            ask(a, (tac_request){TAC_REQUEST_SIT, .seat = number});
        text_put(u->canvas, row, QUIET,
                 *seat->name && lobby->resumed ? string_of("Open; it was %s's", seat->name).text
                                               : "Open");
    }
}

short_string spectators_phrase(const tac_lobby *lobby)
{
    switch (lobby->spectator_view) {
    case TAC_SPECTATORS_OFF: return string_of("Nobody may watch");
    case TAC_SPECTATORS_TEAM: return string_of("Team %d's view", lobby->spectator_team);
    case TAC_SPECTATORS_ALL: return string_of("Everything");
    default: return string_of("Only what all know");
    }
}

/* The stepper goes through the choices in their order, with a step for each team. */
static void draw_spectator_choice(app *a, box row, const tac_lobby *lobby)
{
    const int32_t teams = tac_max(lobby->seat_count, 1);
    const int32_t count = TAC_SPECTATORS_TEAM + teams + 1;
    int32_t at = lobby->spectators == TAC_SPECTATORS_ALL ? count - 1 : lobby->spectators;
    if (lobby->spectators == TAC_SPECTATORS_TEAM) at += tac_min(lobby->spectator_team, teams) - 1;
    short_string shown = string_of("%s%s", spectators_phrase(lobby).text,
                                   lobby->spectators == TAC_SPECTATORS_AUTO ? " (usual)" : "");
    text_put(a->ui.canvas, cut_left(&row, 110, 0), QUIET, "Spectators");
    int32_t step = ui_stepper(&a->ui, cut_left(&row, 260, 0), "Spectators", shown.text,
                              session_is_host(a->session));
    if (!step) return;
    at = (at + step + count) % count;
    int32_t choice = at == count - 1 ? TAC_SPECTATORS_ALL : tac_min(at, TAC_SPECTATORS_TEAM);
    int32_t team = choice == TAC_SPECTATORS_TEAM ? at - TAC_SPECTATORS_TEAM + 1 : 0;
    ask(a, (tac_request){TAC_REQUEST_SPECTATORS, .seat = team, .value = choice});
}

static void draw_seats(app *a, box b, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    short_string watchers = {""};
    for (int32_t i = 0; i < lobby->person_count; i++)
        if (lobby->people[i].role == TAC_ROLE_SPECTATOR)
            watchers = string_of("%s%s%s", watchers.text,
                                 *watchers.text ? ", " : "Watching: ", lobby->people[i].name);
    if (!a->session->single_player) draw_spectator_choice(a, cut_bottom(&b, 28, 6), lobby);
    if (*watchers.text) text_put(u->canvas, cut_bottom(&b, 18, 4), SMALL, watchers.text);
    box list = ui_scroll_begin(u, b, &a->choices.seat_scroll);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        draw_seat(a, cut_top(&list, 38, 4), lobby, seat);
    ui_scroll_end(u, b, &a->choices.seat_scroll, list);
}

static int32_t setup_row(ui *u, box *room, const char *label, const char *value, bool usable)
{
    box row = cut_top(room, 28, 5);
    text_put(u->canvas, cut_left(&row, 110, 0), QUIET, label);
    return ui_stepper(u, row, label, value, usable);
}

/* Returns true when the parameter has a new value. Typed text counts once the caret leaves it. */
static bool draw_param(app *a, box b, int32_t place, bool usable)
{
    ui *u = &a->ui;
    choices *c = &a->choices;
    tac_setting_text *param = &c->params.items[place].setting;
    if (c->params.items[place].is_switch) {
        bool on = !strcmp(param->value, "true");
        if (!ui_stepper(u, b, param->name, on ? "Yes" : "No", usable)) return false;
        c->before = *param;
        return TAC_LABEL_SET(param->value, on ? "false" : "true");
    }
    if (!usable) {
        ui_stepper(u, b, param->name, *param->value ? param->value : "automatic", false);
        return false;
    }
    ui_field(u, b, param->name, param->value, sizeof param->value, FIELD_LABELLED);
    if (!*param->value && u->focus != param->value)
        text_put(u->canvas, box_inset(b, 8, 0), QUIET, "automatic");
    if (u->focus == param->value && c->typed != place + 1) c->before = *param;
    if (u->focus == param->value) c->typed = place + 1;
    if (u->focus == param->value || c->typed != place + 1) return false;
    c->typed = 0;
    return strcmp(c->before.value, param->value) != 0;
}

/* Asks the server to set a parameter. An empty value restores its default. */
static void ask_for_param(app *a, tac_setup setup, const tac_setting_text *param)
{
    int32_t at = 0;
    while (at < setup.param_count && strcmp(setup.params[at].name, param->name) != 0) at++;
    if (at == TAC_LOBBY_PARAMS) return;
    setup.params[at] = *param;
    setup.param_count += at == setup.param_count;
    if (!*param->value) setup.params[at] = setup.params[--setup.param_count];
    ask(a, (tac_request){TAC_REQUEST_SETUP, .setup = &setup});
}

static void draw_params(app *a, box b, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    choices *c = &a->choices;
    bool usable = session_is_host(a->session) && !lobby->resumed;
    box list = ui_scroll_begin(u, b, &c->param_scroll);
    for (int32_t i = 0; i < c->params.count; i++) {
        listed_param *param = &c->params.items[i];
        /* A computed parameter with no description is internal to the game. */
        if (param->is_derived && !*param->about) continue;
        box row = cut_top(&list, 26, 4);
        short_string label = string_of_name(param->setting.name);
        if (b.w > WIDE_SETTINGS)
            text_put(u->canvas, cut_right(&row, row.w - 240, 14), SMALL, param->about);
        else if (*param->about)
            ui_tip(u, row, label.text, param->about);
        text_put(u->canvas, cut_left(&row, 110, 0), QUIET, label.text);
        if (!draw_param(a, row, i, usable)) continue;
        ask_for_param(a, lobby->setup, &param->setting);
        param->setting = c->before;
    }
    ui_scroll_end(u, b, &c->param_scroll, list);
}

static void draw_setup(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const choices *c = &a->choices;
    bool usable = session_is_host(a->session) && !lobby->resumed;
    tac_setup setup = lobby->setup;
    int32_t game = setup_row(u, &room, "Game", string_of_name(setup.game).text,
                             usable && lobby->game_count > 1);
    int32_t scenario = setup_row(u, &room, "Scenario", string_of_name(setup.scenario).text,
                                 usable && c->scenarios.count > 1);
    int32_t seats = setup_row(u, &room, "Seats", string_of("%d", lobby->seat_count).text, usable);
    short_string about =
        string_of("%s%s%s", c->about.text, *c->about.text && c->generated ? " " : "",
                  c->generated ? "Each match has a new map." : "");
    pen p = pen_at(SMALL, ALIGN_MIDDLE);
    text_wrap(u->canvas, cut_bottom(&room, text_height(u->canvas, room.w, p, about.text), 6), p,
              about.text);
    box map = a->session->single_player
                  ? room
                  : cut_bottom(&room, a->preview.scene ? min_float(room.h - 130, 200) : 0, 8);
    if (!a->session->single_player) draw_params(a, room, lobby);
    if (a->preview.scene) minimap_draw(a->preview.scene, u->canvas, map);

    if (game || scenario) setup.seats = setup.param_count = 0;
    for (int32_t i = 0; game && i < lobby->game_count; i++)
        if (!strcmp(lobby->games[i].name, lobby->setup.game))
            TAC_LABEL_SET(setup.game,
                          lobby->games[(i + game + lobby->game_count) % lobby->game_count].name);
    if (game) setup.scenario[0] = '\0';
    for (int32_t i = 0; scenario && i < c->scenarios.count; i++)
        if (!strcmp(c->scenarios.items[i], lobby->setup.scenario))
            TAC_LABEL_SET(
                setup.scenario,
                c->scenarios.items[(i + scenario + c->scenarios.count) % c->scenarios.count]);
    if (seats)
        setup.seats = tac_min(tac_max(lobby->seat_count + seats, tac_max(lobby->min_seats, 1)),
                              lobby->max_seats);
    if (game || scenario || seats) ask(a, (tac_request){TAC_REQUEST_SETUP, .setup = &setup});
}

static void draw_buttons(app *a, box row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const tac_person *self = session_self(a->session);
    bool hosts = session_is_host(a->session);
    int32_t open = 0;
    for (int32_t i = 0; i < lobby->seat_count; i++)
        open += !lobby->seats[i].person && !lobby->seats[i].computer;
    if (ui_button(u, cut_left(&row, 100, 8), "Leave", IS_PLAIN)) app_go(a, TRANSITION_MENU, "");
    if (!self) return;
    if (self->seat && ui_button(u, cut_left(&row, 130, 0), "Only watch",
                                lobby->spectator_view == TAC_SPECTATORS_OFF ? IS_OFF : IS_PLAIN))
        ask(a, (tac_request){TAC_REQUEST_SIT});
    if (hosts && ui_button(u, cut_right(&row, 150, 14), "Start", IS_MAIN))
        ask(a, (tac_request){TAC_REQUEST_START});
    if (!hosts && self->seat &&
        ui_button(u, cut_right(&row, 150, 14), self->ready ? "Not ready" : "Ready",
                  self->ready ? IS_PLAIN : IS_MAIN))
        ask(a, (tac_request){TAC_REQUEST_READY, .value = !self->ready});
    text_put(u->canvas, row, pen_at(QUIET, ALIGN_RIGHT),
             hosts ? (open ? "Seats that are left open can be taken during the match." : "")
             : self->ready || !self->seat ? "Waiting for the host to start."
                                          : "");
}

static void draw_wait(app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    short_string about = string_of("Looking for %s.", s->address);
    if (s->hosting.log) about = string_of("Starting the server.");
    if (lobby) about = string_of("The match is on its way.");
    if (lobby && s->role == TAC_ROLE_SPECTATOR && lobby->spectator_delay_seconds)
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

void lobby_pass(app *a)
{
    TAC_ASSERT(a->session);
    ui *u = &a->ui;
    canvas *c = u->canvas;
    const session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    canvas_fill(c, c->bounds, NIGHT);
    a->screen = lobby && lobby->stage == TAC_STAGE_LOBBY && !s->skips_lobby ? "lobby" : "waiting";
    if (!lobby || lobby->stage != TAC_STAGE_LOBBY || s->skips_lobby) {
        draw_wait(a, lobby);
        return;
    }
    box room = box_centred(box_centre(c->bounds), 1140, min_float(c->bounds.h - 48, 720));
    box head = cut_top(&room, 44, 10);
    cut_left(&head,
             text_put(c, head, (pen){24, INK, FACE_BOLD},
                      s->single_player ? "Play the computer" : lobby->name),
             20);
    if (lobby->resumed && a->preview.scene)
        text_print(c, head, QUIET, "Resumed from %s",
                   string_of_time(lobby->first_tick, a->preview.scene->tick_rate).text);
    if (!s->single_player) text_put(c, head, pen_at(QUIET, ALIGN_RIGHT), a->choices.join_hint.text);
    box buttons = cut_bottom(&room, 36, 14);
    draw_setup(a, ui_panel(u, cut_right(&room, 380, 14), 14), lobby);
    if (s->single_player) {
        float seats = min_float((float)(42 * lobby->seat_count + 25), room.h / 2);
        box b = ui_panel(u, cut_bottom(&room, room.h - seats - 14, 14), 14);
        text_put(c, cut_top(&b, 20, 10), STRONG, "Settings");
        draw_params(a, b, lobby);
    } else {
        box chat = ui_panel(u, cut_bottom(&room, 220, 14), 12);
        chat_field(a, cut_bottom(&chat, 30, 8), "Say something");
        message_log_draw_chat(&a->view.log, c, chat, true);
    }
    draw_seats(a, ui_panel(u, room, 12), lobby);
    draw_buttons(a, buttons, lobby);
    if (ui_key(u, KEY_ENTER)) ui_focus(u, a->chat);
    if (tac_seat_status_of(s->seat).reconnecting)
        banner_draw(c, box_centre(head), BAD,
                    "The server has fallen silent. Trying to reach it again.");
    message_log_draw_refusal(&a->view.log, c, (point){box_centre(room).x, room.y + room.h - 40});
}
