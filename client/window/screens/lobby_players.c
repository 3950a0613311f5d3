/* The lobby's list of players, with their names, colours, teams and wins. */
#include <string.h>

#include "base/text.h"
#include "screens/app.h"

enum { ROW_HEIGHT = 38, ROW_GAP = 4, PALETTE_HEIGHT = 34, WIDE_ROW = 600 };

static bool row_button(ui *u, box *row, const char *label, int32_t seat)
{
    box b = ui_cut_button(u, row, label, ALIGN_RIGHT);
    bool clicked = ui_blank_button(u, b, string_of("%s %d", label, seat).text, IS_PLAIN);
    text_put(u->canvas, b, (pen){12, INK, .align = ALIGN_MIDDLE}, label);
    return clicked;
}

static void draw_wins(app *a, box *row, const tac_lobby *lobby, int32_t wins)
{
    if (!lobby->matches_played) return;
    text_put(a->ui.canvas, cut_right(row, 54, 10),
             pen_at(wins ? pen_in(STRONG, ACCENT) : QUIET, ALIGN_RIGHT),
             string_of_count(wins, "win", "wins").text);
}

static void draw_computer(app *a, box row, int32_t number, const tac_lobby_seat *seat)
{
    const choices *c = &a->choices;
    bool hosts = session_is_host(a->session);
    int32_t level = seat->level ? seat->level : c->usual_level;
    if (level >= 1 && level <= c->levels.count) {
        int32_t step =
            ui_stepper(&a->ui, cut_right(&row, 120, 6), string_of("Level %d", number).text,
                       string_of_name(c->levels.items[level - 1]).text, hosts);
        if (step)
            lobby_ask(a, (tac_request){
                             TAC_REQUEST_COMPUTER, .seat = number,
                             .value = (level - 1 + step + c->levels.count) % c->levels.count + 1});
    }
    if (hosts && !a->session->single_player && row_button(&a->ui, &row, "Open", number))
        lobby_ask(a, (tac_request){TAC_REQUEST_OPEN, .seat = number});
    text_put(a->ui.canvas, row, BODY, "Computer");
}

/* A new name counts once the caret leaves it, and is also the one for later servers. */
static void draw_own_name(app *a, box b, const tac_person *self)
{
    ui *u = &a->ui;
    lobby_form *form = &a->choices.form;
    if (!form->is_naming) TAC_LABEL_SET(form->name, self->name);
    ui_field(u, b, "Your name", form->name, sizeof form->name, 0);
    if (u->focus != form->name) ui_tip(u, b, "Your name", "Click to change it.");
    bool is_done = form->is_naming && u->focus != form->name;
    form->is_naming = u->focus == form->name;
    if (!is_done || !form->name[strspn(form->name, " ")] || !strcmp(form->name, self->name)) return;
    lobby_ask(a, (tac_request){TAC_REQUEST_RENAME, .text = form->name});
    app_store_name(a, form->name);
    TAC_LABEL_SET(a->session->name, form->name);
}

static void draw_person(app *a, box row, const tac_lobby *lobby, const tac_person *person,
                        bool is_wide)
{
    ui *u = &a->ui;
    const session *s = a->session;
    bool mine = person == session_self(s);
    bool is_host = person->id == lobby->host;
    if (session_is_host(s) && !mine && row_button(u, &row, "Remove", person->seat))
        lobby_ask(a, (tac_request){TAC_REQUEST_KICK, person->id});
    short_string state = string_of("%s", person->ready ? "Ready" : "Not ready");
    if (is_wide && !mine) state = string_of("%s, %d ms", state.text, person->round_trip_ms);
    if (is_host) state = string_of("Host%s", person->ready ? ", ready" : "");
    if (person->away) state = string_of("Away");
    pen p = pen_in(SMALL, person->ready ? GOOD : DIM);
    if (!s->single_player)
        text_put(u->canvas, cut_right(&row, text_width(u->canvas, p, state.text) + 5, 8), p,
                 state.text);
    if (mine)
        draw_own_name(a, cut_left(&row, min_float(row.w, 220), 0), person);
    else
        text_put(u->canvas, row, STRONG, person->name);
}

static void draw_open_slot(app *a, box row, const tac_lobby *lobby, int32_t number)
{
    ui *u = &a->ui;
    const char *last_name = lobby->seats[number - 1].name;
    if (session_is_host(a->session) && row_button(u, &row, "Computer", number))
        lobby_ask(a, (tac_request){TAC_REQUEST_COMPUTER, .seat = number});
    if (row_button(u, &row, "Play here", number))
        lobby_ask(a, (tac_request){TAC_REQUEST_SIT, .seat = number});
    text_put(u->canvas, row, QUIET,
             *last_name && lobby->resumed ? string_of("Open slot; it was %s's", last_name).text
                                          : "Open slot");
}

static bool may_change(const app *a, const tac_lobby *lobby, int32_t number)
{
    const tac_person *self = session_self(a->session);
    return !lobby->resumed && (session_is_host(a->session) || (self && self->seat == number));
}

/* Draws a square of a colour, with a player's number on it unless that is 0. */
static void draw_swatch(canvas *c, box b, int32_t colour, int32_t number)
{
    rgba fill = player_colour(colour);
    bool is_dark = 2 * fill.r + 7 * fill.g + fill.b < 1050;
    canvas_rounded(c, b, 5, fill);
    if (number)
        text_print(c, b, pen_at(pen_in(STRONG, is_dark ? WHITE : NIGHT), ALIGN_MIDDLE), "%d",
                   number);
}

/* A colour that another person has cannot be chosen. One that a computer or an open slot has can.
 */
static void draw_palette(app *a, box row, const tac_lobby *lobby, int32_t number)
{
    ui *u = &a->ui;
    row = box_inset(row, 6, 3);
    for (int32_t colour = 1; colour <= TAC_LOBBY_COLOURS; colour++) {
        box b = cut_left(&row, row.h, 6);
        int32_t holder = 0;
        for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
            if (lobby->seats[seat - 1].colour == colour) holder = seat;
        bool is_taken = holder && holder != number && lobby->seats[holder - 1].person;
        draw_swatch(u->canvas, is_taken ? box_inset(b, 5, 5) : b, colour, holder);
        if (holder == number) canvas_outline(u->canvas, box_inset(b, -2, -2), 7, 2, INK);
        ui_tip(u, b, tac_colour_name(colour),
               is_taken ? string_of("%s has this colour.", lobby->seats[holder - 1].name).text
                        : "");
        if (is_taken || !ui_clicked(u, b, tac_colour_name(colour))) continue;
        lobby_ask(a, (tac_request){TAC_REQUEST_COLOUR, .seat = number, .value = colour});
        a->choices.form.colouring = 0;
    }
}

/* A game that cannot be loaded here may have teams too. */
static void draw_team(app *a, box *row, const tac_lobby *lobby, int32_t number)
{
    const tac_lobby_seat *seat = &lobby->seats[number - 1];
    const tac_content *game = a->preview.own_content;
    if (game && !seat->team && !tac_content_takes_teams(game)) return;
    int32_t step = ui_stepper(&a->ui, cut_right(row, 116, 6), string_of("Team %d", number).text,
                              seat->team ? string_of("Team %d", seat->team).text : "No team",
                              may_change(a, lobby, number));
    if (step)
        lobby_ask(a, (tac_request){TAC_REQUEST_TEAM, .seat = number,
                                   .value = (seat->team + step + lobby->seat_count + 1) %
                                            (lobby->seat_count + 1)});
}

static void draw_seat(app *a, box row, const tac_lobby *lobby, int32_t number)
{
    ui *u = &a->ui;
    lobby_form *form = &a->choices.form;
    const tac_lobby_seat *seat = &lobby->seats[number - 1];
    const tac_person *person = tac_lobby_person(lobby, seat->person);
    bool usable = may_change(a, lobby, number);
    bool is_wide = row.w > WIDE_ROW;
    canvas_rounded(
        u->canvas, row, 6,
        colour_mixed(PANEL, RAISED, person && person == session_self(a->session) ? 0.75F : 0.4F));
    row = box_inset(row, 6, 5);
    box swatch = cut_left(&row, row.h, 10);
    draw_swatch(u->canvas, swatch, seat->colour, number);
    if (usable && ui_over(u, swatch)) canvas_outline(u->canvas, swatch, 5, 2, INK);
    ui_tip(u, swatch, tac_colour_name(seat->colour),
           usable ? "Click to choose another colour." : "");
    if (usable && ui_clicked(u, swatch, string_of("Colour %d", number).text))
        form->colouring = form->colouring == number ? 0 : number;
    draw_team(a, &row, lobby, number);
    tac_request choice;
    if (seat_params_draw(&a->choices.seat_params, u, &row, &lobby->setup, number, usable, &choice))
        lobby_ask(a, choice);
    if (person || seat->computer)
        draw_wins(a, &row, lobby, person ? person->wins : seat->computer_wins);
    if (seat->computer)
        draw_computer(a, row, number, seat);
    else if (person)
        draw_person(a, row, lobby, person, is_wide);
    else
        draw_open_slot(a, row, lobby, number);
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
    text_put(a->ui.canvas, cut_left(&row, 110, 0), QUIET, "Spectators see");
    int32_t step = ui_stepper(&a->ui, cut_left(&row, min_float(row.w, 260), 0), "Spectators",
                              shown.text, session_is_host(a->session));
    if (!step) return;
    at = (at + step + count) % count;
    int32_t choice = at == count - 1 ? TAC_SPECTATORS_ALL : tac_min(at, TAC_SPECTATORS_TEAM);
    int32_t team = choice == TAC_SPECTATORS_TEAM ? at - TAC_SPECTATORS_TEAM + 1 : 0;
    lobby_ask(a, (tac_request){TAC_REQUEST_SPECTATORS, .seat = team, .value = choice});
}

static short_string list_spectators(const tac_lobby *lobby)
{
    short_string list = {""};
    for (int32_t i = 0; i < lobby->person_count; i++) {
        const tac_person *person = &lobby->people[i];
        if (person->role != TAC_ROLE_SPECTATOR) continue;
        list = string_of("%s%s%s", list.text, *list.text ? ", " : "Watching: ", person->name);
        if (person->wins)
            list =
                string_of("%s (%s)", list.text, string_of_count(person->wins, "win", "wins").text);
    }
    return list;
}

float lobby_players_height(const app *a, const tac_lobby *lobby)
{
    return (float)((ROW_HEIGHT + ROW_GAP) * lobby->seat_count + 1 +
                   (a->choices.form.colouring ? PALETTE_HEIGHT + ROW_GAP : 0) +
                   (a->session->single_player ? 0 : 34) + (*list_spectators(lobby).text ? 22 : 0));
}

void lobby_players_draw(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    lobby_form *form = &a->choices.form;
    short_string spectators = list_spectators(lobby);
    if (form->colouring > lobby->seat_count || !may_change(a, lobby, form->colouring))
        form->colouring = 0;
    if (!a->session->single_player) draw_spectator_choice(a, cut_bottom(&room, 28, 6), lobby);
    if (*spectators.text) text_put(u->canvas, cut_bottom(&room, 18, 4), SMALL, spectators.text);
    box list = ui_scroll_begin(u, room, &form->seat_scroll);
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++) {
        draw_seat(a, cut_top(&list, ROW_HEIGHT, ROW_GAP), lobby, seat);
        if (form->colouring == seat)
            draw_palette(a, cut_top(&list, PALETTE_HEIGHT, ROW_GAP), lobby, seat);
    }
    ui_scroll_end(u, room, &form->seat_scroll, list);
}
