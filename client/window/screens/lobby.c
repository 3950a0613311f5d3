/* The lobby: seats, the setup and chat. And the wait before it, and after it. */
#include <string.h>

#include "content/loader.h"
#include "logic/terrain.h"
#include "net/record.h"
#include "net/seat.h"
#include "screens/app.h"

void choices_free(choices *c)
{
    free(c->scenarios.items);
    free(c->params.items);
    free(c->levels.items);
    tac_arena_free(&c->arena);
    *c = (choices){0};
}

static void list_param(choices *c, const tac_setup *setup, const tac_xml *node)
{
    tac_setting_text param;
    TAC_LABEL_SET(param.name, tac_xml_get(node, "name").text);
    const char *usual = tac_xml_get(node, "default").text;
    TAC_LABEL_SET(param.value, strpbrk(usual, "$(") ? "" : usual); /* it is worked out */
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, param.name)) param = setup->params[i];
    int32_t at = 0;
    while (at < c->params.count && strcmp(c->params.items[at].name, param.name) != 0) at++;
    if (at == c->params.count) TAC_APPEND(c->params, param);
    c->params.items[at] = param;
}

/* These come from the XML alone, so that they are there even if this build cannot load the game. */
static void list_choices(choices *c, const tac_seat *seat, const tac_setup *setup)
{
    const char *first = NULL;
    tac_files files = tac_seat_files(seat, &first);
    tac_loader *outline = tac_outline_read(files, first);
    tac_nodes params = outline->declarations[TAC_XML_PARAM];
    tac_nodes scenarios = outline->declarations[TAC_XML_SCENARIO];
    for (int32_t i = 0; i < params.count; i++) list_param(c, setup, params.items[i]);
    for (int32_t i = 0; i < scenarios.count; i++) {
        const char *name =
            tac_arena_duplicate(&c->arena, tac_xml_get(scenarios.items[i], "name").text);
        TAC_APPEND(c->scenarios, name);
        TAC_EACH_CHILD(node, scenarios.items[i])
        {
            if (node->element == TAC_XML_PARAM && !strcmp(name, setup->scenario))
                list_param(c, setup, node);
        }
    }
    tac_outline_destroy(outline);
}

void lobby_advance(app *a)
{
    session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    choices *c = &a->choices;
    preview *p = &a->preview;
    if (!lobby || a->stage.scene || !s->games_heard ||
        (c->games_heard == s->games_heard && c->edition == lobby->edition))
        return;
    choices_free(c);
    preview_close(p);
    c->games_heard = s->games_heard;
    c->edition = lobby->edition;
    list_choices(c, s->seat, &lobby->setup);
    p->own_content = tac_bundle_load(tac_seat_bundle(s->seat), s->natives, &(tac_error){0});
    if (!p->own_content) return;
    const tac_rules *rules = tac_content_rules(p->own_content);
    for (int32_t i = 0; i < rules->computer.level_count; i++)
        TAC_APPEND(c->levels, rules->computer.levels[i].name);
    c->usual_level = rules->computer.usual + 1;
    c->generated = rules->map && rules->map->recipe;
    if (local_open(&p->local, (tac_sim_desc){p->own_content, 1, lobby->seat_count}, NULL))
        p->scene = local_scene(&p->local);
}

void chat_field(app *a, box b, const char *label)
{
    if (!ui_field(&a->ui, b, label, a->chat, sizeof a->chat, 0) || !*a->chat) return;
    session_ask(a->session, &a->stage,
                (tac_request){TAC_REQUEST_CHAT, .value = a->chats_to_team, .text = a->chat});
    a->chat[0] = '\0';
    if (!a->stage.scene) ui_focus(&a->ui, a->chat);
}

static void ask(app *a, tac_request request) { session_ask(a->session, &a->stage, request); }

static words capital(const char *name)
{
    tac_buffer text = {0};
    tac_print_as_words(&text, name, true);
    words said = words_of("%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return said;
}

static bool row_button(ui *u, box *row, const char *label, int32_t seat)
{
    box b = ui_cut_button(u, row, label, ALIGN_RIGHT);
    bool clicked = ui_plate(u, b, words_of("%s %d", label, seat).text, IS_PLAIN);
    text_put(u->canvas, b, (pen){12, INK, .align = ALIGN_MIDDLE}, label);
    return clicked;
}

static void draw_computer(app *a, box row, int32_t number, const tac_lobby_seat *seat, bool hosts)
{
    const choices *c = &a->choices;
    int32_t level = seat->level ? seat->level : c->usual_level;
    if (level >= 1 && level <= c->levels.count) {
        int32_t step =
            ui_stepper(&a->ui, cut_right(&row, 130, 6), words_of("Level %d", number).text,
                       capital(c->levels.items[level - 1]).text, hosts);
        if (step)
            ask(a,
                (tac_request){TAC_REQUEST_COMPUTER, .seat = number,
                              .value = (level - 1 + step + c->levels.count) % c->levels.count + 1});
    }
    if (hosts && !a->session->alone && row_button(&a->ui, &row, "Open", number))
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
    int32_t step = ui_stepper(u, cut_right(&row, 124, 6), words_of("Team %d", number).text,
                              seat->team ? words_of("Team %d", seat->team).text : "No team",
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
                                  : words_of("%s, %d ms", person->ready ? "ready" : "not ready",
                                             person->round_trip_ms)
                                        .text);
        cut_left(&row, text_put(u->canvas, row, STRONG, person->name), 8);
        if (person->id == lobby->host && !a->session->alone)
            text_put(u->canvas, row, SMALL, "host");
    } else {
        if (hosts && row_button(u, &row, "Computer", number))
            ask(a, (tac_request){TAC_REQUEST_COMPUTER, .seat = number});
        if (row_button(u, &row, "Sit here", number))
            ask(a, (tac_request){TAC_REQUEST_SIT, .seat = number});
        text_put(u->canvas, row, QUIET,
                 *seat->name && lobby->resumed ? words_of("Open; it was %s's", seat->name).text
                                               : "Open");
    }
}

static void draw_seats(app *a, box b, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    words watchers = {""};
    for (int32_t i = 0; i < lobby->person_count; i++)
        if (lobby->people[i].role == TAC_ROLE_SPECTATOR)
            watchers = words_of("%s%s%s", watchers.text,
                                *watchers.text ? ", " : "Watching: ", lobby->people[i].name);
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

/* True if the host has changed one. */
static bool draw_params(app *a, box b, tac_setup *setup, bool usable)
{
    ui *u = &a->ui;
    choices *c = &a->choices;
    bool changed = false;
    box list = ui_scroll_begin(u, b, &c->param_scroll);
    for (int32_t i = 0; i < c->params.count; i++) {
        tac_setting_text *param = &c->params.items[i];
        box row = cut_top(&list, 26, 4);
        text_put(u->canvas, cut_left(&row, 110, 0), QUIET, capital(param->name).text);
        if (!usable)
            text_put(u->canvas, box_inset(row, 8, 0), BODY,
                     *param->value ? param->value : "automatic");
        if (usable)
            ui_field(u, row, param->name, param->value, sizeof param->value, FIELD_LABELLED);
        if (usable && !*param->value && u->focus != param->value)
            text_put(u->canvas, box_inset(row, 8, 0), QUIET, "automatic");
        /* It holds once the caret leaves it, by Enter or otherwise. */
        if (u->focus == param->value && c->typed != i + 1) c->before = *param;
        if (u->focus == param->value) c->typed = i + 1;
        if (u->focus == param->value || c->typed != i + 1) continue;
        c->typed = 0;
        int32_t at = 0;
        while (at < setup->param_count && strcmp(setup->params[at].name, param->name) != 0) at++;
        if (at == TAC_LOBBY_PARAMS || !strcmp(c->before.value, param->value)) continue;
        setup->params[at] = *param;
        setup->param_count += at == setup->param_count;
        if (!*param->value) setup->params[at] = setup->params[--setup->param_count];
        *param = c->before;
        changed = true;
    }
    ui_scroll_end(u, b, &c->param_scroll, list);
    return changed;
}

static void draw_setup(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const choices *c = &a->choices;
    bool usable = session_is_host(a->session) && !lobby->resumed;
    tac_setup setup = lobby->setup;
    int32_t game =
        setup_row(u, &room, "Game", capital(setup.game).text, usable && lobby->game_count > 1);
    int32_t scenario = setup_row(u, &room, "Scenario", capital(setup.scenario).text,
                                 usable && c->scenarios.count > 1);
    int32_t seats = setup_row(u, &room, "Seats", words_of("%d", lobby->seat_count).text, usable);
    box map = cut_bottom(&room, least(room.h - 130, 280), 8);
    bool changed = draw_params(a, room, &setup, usable);
    if (c->generated)
        text_put(u->canvas, cut_bottom(&map, 16, 2), pen_at(SMALL, ALIGN_MIDDLE),
                 "A map like this is made for each match.");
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
    if (game || scenario || seats || changed)
        ask(a, (tac_request){TAC_REQUEST_SETUP, .setup = &setup});
}

static void draw_buttons(app *a, box row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    const tac_person *self = session_self(a->session);
    bool hosts = session_is_host(a->session);
    int32_t open = 0;
    for (int32_t i = 0; i < lobby->seat_count; i++)
        open += !lobby->seats[i].person && !lobby->seats[i].computer;
    if (ui_button(u, cut_left(&row, 100, 8), "Leave", IS_PLAIN)) app_go(a, ERRAND_MENU, "");
    if (!self) return;
    if (self->seat && ui_button(u, cut_left(&row, 130, 0), "Only watch", IS_PLAIN))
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
    words about = words_of("Looking for %s.", s->address);
    if (s->hosting.log) about = words_of("Starting the server.");
    if (lobby) about = words_of("The match is on its way.");
    if (lobby && s->role == TAC_ROLE_SPECTATOR && lobby->spectator_delay_seconds)
        about = words_of("Those who watch are kept %d seconds behind the players, and see nothing "
                         "until the match is that old.",
                         lobby->spectator_delay_seconds);
    box room = ui_dialogue(&a->ui, 460, 180, "One moment");
    box buttons = cut_bottom(&room, 32, 0);
    text_wrap(a->ui.canvas, room, BODY, about.text);
    if (ui_button(&a->ui, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) ||
        ui_key(&a->ui, KEY_ESCAPE))
        app_go(a, ERRAND_MENU, "");
}

void lobby_pass(app *a)
{
    ui *u = &a->ui;
    canvas *c = u->canvas;
    const session *s = a->session;
    const tac_lobby *lobby = session_lobby(s);
    canvas_fill(c, c->bounds, NIGHT);
    a->screen = lobby && lobby->stage == TAC_STAGE_LOBBY && !s->straight ? "lobby" : "waiting";
    if (!lobby || lobby->stage != TAC_STAGE_LOBBY || s->straight) {
        draw_wait(a, lobby);
        return;
    }
    box room = box_round(box_middle(c->bounds), 1140, least(c->bounds.h - 48, 720));
    box head = cut_top(&room, 44, 10);
    cut_left(
        &head,
        text_put(c, head, (pen){24, INK, FACE_BOLD}, s->alone ? "Play the computer" : lobby->name),
        20);
    if (lobby->resumed && a->preview.scene)
        text_print(c, head, QUIET, "Resumed from %s",
                   words_of_time(lobby->first_tick, a->preview.scene->schema->tick_rate).text);
    if (!s->alone)
        text_put(
            c, head, pen_at(QUIET, ALIGN_RIGHT),
            s->hosting.port
                ? words_of("Others join from their list, or by this machine's address and port %d.",
                           s->hosting.port)
                      .text
                : s->address);
    box buttons = cut_bottom(&room, 36, 14);
    draw_setup(a, ui_panel(u, cut_right(&room, 380, 14), 14), lobby);
    if (!s->alone) {
        box chat = ui_panel(u, cut_bottom(&room, 220, 14), 12);
        chat_field(a, cut_bottom(&chat, 30, 8), "Say something");
        bulletin_draw_chat(&a->stage.bulletin, c, chat, true);
    }
    draw_seats(a, ui_panel(u, room, 12), lobby);
    draw_buttons(a, buttons, lobby);
    if (ui_key(u, KEY_ENTER)) ui_focus(u, a->chat);
    if (tac_seat_status_of(s->seat).reconnecting)
        banner_draw(c, box_middle(head), BAD,
                    "The server has fallen silent. Trying to reach it again.");
    bulletin_draw_refusal(&a->stage.bulletin, c, (point){box_middle(room).x, room.y + room.h - 40});
}
