/* The list of a live match's players, with what the host and allies can do there, and the offer
 * that comes when a player drops. */
#include "screens/app.h"

enum { ROW = 26, BUTTONS = 24, INDENT = 18, PADDING = 12, OFFER_WIDTH = 600, SLOW_PING_MS = 200 };

static void ask(app *a, tac_request request) { session_request(a->session, &a->view, request); }

static float button_width(const ui *u, const char *label)
{
    return text_width(u->canvas, (pen){12}, label) + 18;
}

/* Draws a small button. `name` tells it from the same button of another seat. */
static bool cut_button(ui *u, box *row, const char *label, const char *name, int state)
{
    box b = cut_left(row, button_width(u, label), 6);
    bool clicked = ui_blank_button(u, b, name, state);
    text_put(u->canvas, b,
             (pen){12, state & IS_OFF ? colour_faded(DIM, 0.55F) : INK, .align = ALIGN_MIDDLE},
             label);
    return clicked;
}

/* --- The host's choices for a seat that nobody is playing. */

/* Returns NULL if the game has no such level, or cannot be loaded here. */
static const char *level_name(const app *a, int32_t level)
{
    const tac_content *game = a->session->seat ? tac_seat_content(a->session->seat, NULL) : NULL;
    return game ? tac_content_level_name(game, level) : NULL;
}

static int32_t usual_level(const app *a)
{
    const tac_content *game = a->session->seat ? tac_seat_content(a->session->seat, NULL) : NULL;
    int32_t level = 0;
    if (game) tac_content_parse_levels(game, NULL, &level, 1, NULL);
    return level;
}

static void choose_level(app *a, box *row, int32_t seat)
{
    int32_t *level = &a->view.players.level;
    int32_t count = 0;
    while (level_name(a, count + 1)) count++;
    if (count < 2) return;
    if (!*level) *level = usual_level(a);
    *level = tac_min(tac_max(*level, 1), count);
    int32_t step = ui_stepper(&a->ui, cut_left(row, 120, 6), string_of("Level %d", seat).text,
                              string_of_name(level_name(a, *level)).text, true);
    *level = (*level - 1 + step + count) % count + 1;
}

static bool has_host_choices(const app *a, const tac_lobby *lobby, int32_t seat)
{
    return session_is_host(a->session) && !a->session->single_player &&
           lobby->stage == TAC_STAGE_PLAYING && !lobby->seats[seat - 1].out &&
           occupant_of(lobby, seat) != OCCUPANT_PERSON;
}

static void draw_host_choices(app *a, box *row, const tac_lobby *lobby, int32_t seat)
{
    ui *u = &a->ui;
    const occupant who = occupant_of(lobby, seat);
    if (who != OCCUPANT_COMPUTER) {
        if (cut_button(u, row, "Let the computer play",
                       string_of("Let the computer play %d", seat).text, IS_PLAIN))
            ask(a,
                (tac_request){TAC_REQUEST_COMPUTER, .seat = seat, .value = a->view.players.level});
        choose_level(a, row, seat);
    }
    if (who != OCCUPANT_OPEN &&
        cut_button(u, row, "Open the slot", string_of("Open the slot %d", seat).text, IS_PLAIN))
        ask(a, (tac_request){TAC_REQUEST_OPEN, .seat = seat});
}

/* --- Allies. */

bool is_living_ally(const app *a, int32_t seat)
{
    const tac_lobby *lobby = session_lobby(a->session);
    const int32_t own = a->view.orders.seat;
    return own && seat != own && !lobby->seats[seat - 1].out &&
           tac_seats_are_friends(scene_verified_world(a->view.scene), own, seat);
}

/* Takes a new line from the area if the row has no room for something this wide. */
static void wrap_row(box *row, box *room, float width, float height)
{
    if (row->w >= width) return;
    *row = cut_top(room, height, 4);
    cut_left(row, INDENT, 0);
}

static void draw_ally(app *a, box *room, int32_t seat)
{
    ui *u = &a->ui;
    match_view *mv = &a->view;
    const game_look *look = mv->scene->look;
    box row = {0};
    for (int32_t f = 0; f < look->figure_count; f++) {
        if (!look->figures[f].is_for_allies) continue;
        wrap_row(&row, room, figure_width(mv, u->canvas, f, seat), 20);
        figure_draw(mv, u->canvas, &row, f, seat);
    }
    row = (box){0};
    for (const look_action *gift = look->gifts; gift < look->gifts + look->gift_count; gift++) {
        const action_state state = orders_gift_state(&mv->orders, mv->scene, gift, seat);
        if (state == ACTION_HIDDEN || a->session->defeated) continue;
        const short_string label = string_of("Send %s", gift->label);
        wrap_row(&row, room, button_width(u, label.text), BUTTONS);
        box place = row;
        if (cut_button(u, &row, label.text, string_of("%s to %d", label.text, seat).text,
                       state == ACTION_ENABLED ? IS_PLAIN : IS_OFF))
            orders_give_gift(&mv->orders, mv->scene, gift, seat);
        place.w -= row.w;
        const short_string about = scene_phrase(
            mv->scene, gift->part, tac_world_seat(scene_world(mv->scene), mv->orders.seat));
        if (*about.text) ui_tip(u, place, label.text, about.text);
    }
}

/* --- The list. */

/* The server gives the time every few seconds, and the window counts down in between. */
static short_string time_kept(const app *a, const tac_person *person)
{
    return string_of_time(tac_max(person->kept_seconds - (int32_t)a->session->lobby_age, 0), 1);
}

short_string player_state(const app *a, int32_t seat)
{
    const tac_lobby *lobby = session_lobby(a->session);
    const tac_lobby_seat *info = &lobby->seats[seat - 1];
    const tac_person *person = tac_lobby_person(lobby, info->person);
    const char *level = level_name(a, info->level ? info->level : usual_level(a));
    const bool is_own = person && person == session_self(a->session);
    if (info->out || (is_own && a->session->defeated))
        return string_of(person || info->computer ? "Out" : "Out, and has left");
    switch (occupant_of(lobby, seat)) {
    case OCCUPANT_PERSON:
        return string_of(person && (person->lagging || info->waited_for) ? "Lagging" : "Playing");
    case OCCUPANT_DROPPED:
        return person && person->kept_seconds
                   ? string_of("Dropped, %s left", time_kept(a, person).text)
                   : string_of("Dropped");
    case OCCUPANT_COMPUTER:
        return level ? string_of("Computer (%s)", string_of_name(level).text)
                     : string_of("Computer");
    default: break;
    }
    if (info->stand_in) return string_of("Computer, for now");
    return string_of(!*info->name ? "Open slot" : info->open ? "Left; open slot" : "Left");
}

static int32_t team_of(const app *a, const tac_lobby *lobby, int32_t seat)
{
    const tac_world *world = scene_verified_world(a->view.scene);
    const int32_t field = tac_world_field(world, "Team.number");
    return field < 0 ? lobby->seats[seat - 1].team
                     : tac_world_get(world, tac_world_seat(world, seat), field);
}

/* `person` is NULL for a seat that has none, and `seat` is 0 for a spectator. */
static void draw_line(app *a, box row, const tac_lobby *lobby, const tac_person *person,
                      int32_t seat)
{
    canvas *c = a->ui.canvas;
    const short_string state = seat ? player_state(a, seat) : string_of("Watching");
    const int32_t team = seat ? team_of(a, lobby, seat) : 0;
    const bool is_gone = !person || person->dropped;
    const bool is_troubled = person && (person->dropped || person->lagging);
    const point dot = box_centre(cut_left(&row, 12, INDENT - 12));
    if (seat) canvas_disc(c, dot, 6, seat_colour(a->view.scene, seat));
    text_put(c, cut_right(&row, 140, 16), pen_in(BODY, is_troubled ? BAD : INK), state.text);
    box ping = cut_right(&row, 56, 4);
    if (!is_gone && !a->session->single_player)
        text_print(
            c, ping,
            pen_at(pen_in(BODY, person->round_trip_ms > SLOW_PING_MS ? BAD : DIM), ALIGN_RIGHT),
            "%d ms", person->round_trip_ms);
    box team_box = cut_right(&row, 64, 4);
    if (team) text_print(c, team_box, QUIET, "Team %d", team);
    const bool is_own = person && person == session_self(a->session);
    const bool is_host = person && person->id == lobby->host && !a->session->single_player;
    const char *note = is_own && is_host ? "you, host" : is_own ? "you" : is_host ? "host" : "";
    box name = row;
    name.w -= *note ? text_width(c, SMALL, note) + 14 : 6;
    cut_left(&row,
             text_put(c, name, STRONG,
                      seat     ? a->view.scene->seat_names[seat - 1]
                      : person ? person->name
                               : ""),
             8);
    text_put(c, row, SMALL, note);
}

static void draw_list(app *a, box *room, const tac_lobby *lobby)
{
    const int32_t count = tac_min(lobby->seat_count, a->view.scene->seats);
    for (int32_t seat = 1; seat <= count; seat++) {
        draw_line(a, cut_top(room, ROW, 0), lobby,
                  tac_lobby_person(lobby, lobby->seats[seat - 1].person), seat);
        if (is_living_ally(a, seat)) draw_ally(a, room, seat);
        if (has_host_choices(a, lobby, seat)) {
            box row = cut_top(room, BUTTONS, 4);
            cut_left(&row, INDENT, 0);
            draw_host_choices(a, &row, lobby, seat);
        }
        canvas_fill(a->ui.canvas, box_inset(cut_top(room, 5, 0), 0, 2), colour_faded(RULE, 0.6F));
    }
    for (const tac_person *p = lobby->people; p < lobby->people + lobby->person_count; p++)
        if (p->role == TAC_ROLE_SPECTATOR) draw_line(a, cut_top(room, ROW, 0), lobby, p, 0);
}

static bool may_set_speed(const app *a, const tac_lobby *lobby)
{
    return session_is_host(a->session) && lobby->stage == TAC_STAGE_PLAYING && lobby->speed;
}

static void step_speed(app *a, const tac_lobby *lobby, int32_t step)
{
    const tac_fixed speed = speed_step(lobby->speed, step);
    if (speed != lobby->speed) ask(a, (tac_request){TAC_REQUEST_SPEED, .value = speed});
}

static void offer_pause(app *a, box *row, const tac_lobby *lobby)
{
    const char *label = lobby->paused_by ? "End the pause" : "Pause";
    if (a->view.orders.seat && !a->session->defeated &&
        cut_button(&a->ui, row, label, label, IS_PLAIN))
        ask(a, (tac_request){lobby->paused_by ? TAC_REQUEST_UNPAUSE : TAC_REQUEST_PAUSE});
}

static void draw_footer(app *a, box row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    markers *m = &a->view.markers;
    text_put(u->canvas, cut_left(&row, 52, 0), QUIET, "Speed");
    const box speed = cut_left(&row, 180, 12);
    const bool may_set = may_set_speed(a, lobby);
    step_speed(a, lobby,
               ui_stepper(u, speed, "Match speed", speed_name(lobby->speed).text, may_set));
    ui_tip(u, speed, "Speed",
           may_set ? string_of("You set it for everyone.%s%s",
                               hotkey_hint(u, HOTKEY_MATCH_SLOWER, "slow down").text,
                               hotkey_hint(u, HOTKEY_MATCH_FASTER, "speed up").text)
                         .text
                   : "The host sets it.");
    offer_pause(a, &row, lobby);
    if (!m->is_allowed) return;
    const box mark = ui_cut_button(u, &row, "Mark the map", ALIGN_RIGHT);
    m->is_armed ^= ui_button(u, mark, "Mark the map", m->is_armed ? IS_ON : IS_PLAIN);
    ui_tip(u, mark, "Mark the map",
           string_of("Show your team a place. Click here and then there.%s",
                     hotkey_hint(u, HOTKEY_MARK, "mark where you are pointing").text)
               .text);
}

static void draw_panel(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    scroll *list_scroll = &a->view.players.scroll;
    if (a->view.inspector.open) cut_right(&room, INSPECTOR_WIDTH, GAP);
    box b = cut_right(&room, PLAYERS_WIDTH, 0);
    b.h = min_float(b.h, max_float(list_scroll->height, ROW) + ROW + GAP + 2 * PADDING);
    b = ui_panel(u, b, PADDING);
    draw_footer(a, cut_bottom(&b, ROW, GAP), lobby);
    b.h += 0.5F; /* so that rounding never makes a list that fits seem too long */
    box rest = ui_scroll_begin(u, b, list_scroll);
    draw_list(a, &rest, lobby);
    ui_scroll_end(u, b, list_scroll, rest);
}

/* --- The offer. */

/* Returns the first seat whose player has dropped and that the user has not dismissed, or 0. */
static int32_t find_dropped(app *a, const tac_lobby *lobby)
{
    int32_t found = 0;
    for (int32_t seat = lobby->seat_count; seat >= 1; seat--) {
        bool *is_dismissed = &a->view.players.dismissed[seat - 1];
        if (occupant_of(lobby, seat) != OCCUPANT_DROPPED)
            *is_dismissed = false;
        else if (!*is_dismissed && !lobby->seats[seat - 1].out && seat != a->view.orders.seat)
            found = seat;
    }
    return lobby->stage == TAC_STAGE_PLAYING ? found : 0;
}

static void draw_offer(app *a, box room, const tac_lobby *lobby, int32_t seat)
{
    ui *u = &a->ui;
    const tac_person *person = tac_lobby_person(lobby, lobby->seats[seat - 1].person);
    const bool hosts = has_host_choices(a, lobby, seat);
    if (!person || (!hosts && (!a->view.orders.seat || a->session->defeated))) return;
    if (a->view.shows_stats) cut_right(&room, stats_width(a->view.scene, u->canvas, room.w), GAP);
    box plate = {box_centre(room).x - OFFER_WIDTH / 2.0F, room.y + 58, OFFER_WIDTH, 78};
    /* If it does not fit beside the statistics, it goes under them. */
    if (room.w < OFFER_WIDTH)
        plate = (box){room.x + MINIMAP_SIDE + GAP, room.y + room.h - plate.h, plate.w, plate.h};
    box b = ui_panel(u, plate, PADDING);
    canvas_outline(u->canvas, plate, 8, 1, BAD);
    box row = cut_bottom(&b, ROW, 6);
    canvas_disc(u->canvas, box_centre(cut_left(&b, 12, 6)), 6, seat_colour(a->view.scene, seat));
    const short_string rest =
        string_of("has dropped out. Their place is kept for %s.", time_kept(a, person).text);
    const box name = {b.x, b.y, b.w - text_width(u->canvas, BODY, rest.text) - 8, b.h};
    cut_left(&b, text_put(u->canvas, name, STRONG, person->name), 5);
    text_put(u->canvas, b, BODY, rest.text);
    if (ui_button(u, ui_cut_button(u, &row, "Hide", ALIGN_RIGHT), "Hide", IS_FLAT))
        a->view.players.dismissed[seat - 1] = true;
    offer_pause(a, &row, lobby);
    if (hosts) draw_host_choices(a, &row, lobby, seat);
}

void players_pass(app *a, box room)
{
    const tac_lobby *lobby = session_lobby(a->session);
    const int32_t dropped = find_dropped(a, lobby);
    ui *u = &a->ui;
    if (a->view.dialog == DIALOG_RESULT || a->session->finished) return;
    cut_top(&room, a->view.headroom, 0);
    if (a->view.players.is_open)
        draw_panel(a, room, lobby);
    else if (dropped)
        draw_offer(a, room, lobby, dropped);
    const int32_t step =
        hotkey_pressed(u, HOTKEY_MATCH_FASTER) ? 1 : -hotkey_pressed(u, HOTKEY_MATCH_SLOWER);
    if (step && session_is_host(a->session))
        step_speed(a, lobby, may_set_speed(a, lobby) ? step : 0);
    else if (step)
        message_log_print(&a->view.log, MESSAGE_REFUSAL, "Only the host sets the speed.");
}

void players_button(app *a, box *row)
{
    ui *u = &a->ui;
    match_view *mv = &a->view;
    mv->players.is_open &= !mv->shows_stats && !a->session->finished;
    if (a->session->finished) return;
    const box b = ui_cut_button(u, row, "Players", ALIGN_RIGHT);
    mv->players.is_open ^= ui_button(u, b, "Players", mv->players.is_open ? IS_ON : IS_FLAT) ||
                           hotkey_pressed(u, HOTKEY_PLAYERS);
    mv->shows_stats &= !mv->players.is_open;
    ui_tip(u, b, with_key("Players", hotkey_name(u, HOTKEY_PLAYERS)).text,
           "Who is playing, your allies, and the speed.");
}
