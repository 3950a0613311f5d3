/* The dialog of a match's results. After a live match it also has the score, the chat, and the ways
 * to the next match. */
#include "screens/app.h"

enum { BUTTON_HEIGHT = 34, CHAT_HEIGHT = 112, PLATE_HEIGHT = 28, MAX_PLATE_ROWS = 3 };

short_string outcome_of(const scene *s, int32_t player, bool defeated)
{
    int32_t winner = tac_world_winner(scene_verified_world(s));
    if (player && winner && tac_seats_are_friends(scene_world(s), winner, player))
        return string_of("Victory");
    if (player && (winner || defeated)) return string_of("Defeat");
    if (winner < 1 || winner > s->seats) return string_of("The match is over");
    for (int32_t seat = 1; seat <= s->seats; seat++)
        if (seat != winner && tac_seats_are_friends(scene_world(s), seat, winner))
            return string_of("%s's team has won", s->seat_names[winner - 1]);
    return string_of("%s has won", s->seat_names[winner - 1]);
}

static bool is_winner(const scene *s, int32_t seat)
{
    int32_t winner = tac_world_winner(scene_world(s));
    return winner && tac_seats_are_friends(scene_world(s), seat, winner);
}

/* Draws a plate for each seat, in as many rows as their whole names need. The winners come first,
 * so that they are shown even if there is no room for everyone. */
static void draw_players(const scene *s, canvas *c, box *room)
{
    box row = {0};
    int32_t rows = 0;
    for (int32_t i = 0; i < 2 * s->seats; i++) {
        int32_t seat = i % s->seats + 1;
        bool wins = is_winner(s, seat);
        if (wins != (i < s->seats)) continue;
        float width =
            min_float(text_width(c, BODY, s->seat_names[seat - 1]) + (wins ? 60.0F : 40), room->w);
        if (width > row.w && rows++ == MAX_PLATE_ROWS) break;
        if (width > row.w) row = cut_top(room, PLATE_HEIGHT, 6);
        box b = cut_left(&row, width, 6);
        canvas_rounded(c, b, 5, WELL);
        b = box_inset(b, 9, 0);
        if (wins) icon_put(c, ICON_STAR, box_centre(cut_right(&b, 16, 2)), 8, ACCENT);
        seat_name_draw(s, c, b, seat, BODY);
    }
    cut_top(room, 8, 0);
}

box result_dialog(match_view *mv, ui *u, const char *title, float extra_height)
{
    const scene *s = mv->scene;
    canvas *c = u->canvas;
    box room = ui_dialog(u, min_float(s->seats > 4 ? 1240.0F : 1060, c->bounds.w - 24),
                         min_float(610 + extra_height, c->bounds.h - 24), title);
    text_print(c, (box){room.x, room.y - 40, room.w, 26}, pen_at(QUIET, ALIGN_RIGHT), "%s, %s",
               s->look->title, string_of_time(scene_tick(s), s->tick_rate).text);
    box foot = cut_bottom(&room, BUTTON_HEIGHT + extra_height, 14);
    draw_players(s, c, &room);
    stats_sheet(mv, u, room);
    return foot;
}

/* --- After a live match. */

static void draw_score(canvas *c, box room, const tac_lobby *lobby)
{
    text_put(
        c, cut_top(&room, 20, 2), STRONG,
        string_of("Wins after %s", string_of_count(lobby->matches_played, "match", "matches").text)
            .text);
    box row = {0};
    for (int32_t i = 0; i < lobby->seat_count; i++) {
        const tac_lobby_seat *seat = &lobby->seats[i];
        const tac_person *person = tac_lobby_person(lobby, seat->person);
        if (!person && !seat->computer) continue;
        short_string name =
            person ? string_of("%s", person->name) : string_of("computer %d", i + 1);
        short_string said =
            string_of("%s: %d", name.text, person ? person->wins : seat->computer_wins);
        float width = min_float(text_width(c, BODY, said.text) + 18, room.w);
        if (width > row.w && room.h < 20) return;
        if (width > row.w) row = cut_top(&room, 20, 0);
        box b = cut_left(&row, width, 14);
        canvas_disc(c, box_centre(cut_left(&b, 10, 6)), 5, player_colour(seat->colour));
        text_put(c, b, BODY, said.text);
    }
}

static bool footer_button(ui *u, box *row, const char *label, int state)
{
    float width =
        max_float(text_width(u->canvas, STRONG, label) + 24, state & IS_MAIN ? 120.0F : 0);
    return ui_button(u, cut_right(row, width, 8), label, state);
}

/* Being ready is all that a rematch takes. The lobby then shows who it is waiting for. */
static void draw_ways_on(app *a, box *row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    session *s = a->session;
    const tac_person *self = session_self(s);
    if (lobby->stage == TAC_STAGE_LOADING || lobby->stage == TAC_STAGE_PLAYING) {
        a->back_to_lobby = footer_button(u, row, "Join the next match", IS_MAIN);
        return;
    }
    bool plays = self && (self->seat || session_is_host(s));
    bool again = plays && footer_button(u, row, "Rematch", IS_MAIN);
    if (session_is_host(s) && lobby->stage == TAC_STAGE_LOBBY && lobby->has_last_map &&
        footer_button(u, row, "Rematch on this map", IS_PLAIN)) {
        session_request(s, &a->view, (tac_request){TAC_REQUEST_MAP, .value = TAC_MAP_LAST});
        again = true;
    }
    s->skips_lobby |= again;
    a->back_to_lobby =
        footer_button(u, row, "Back to the lobby", plays ? IS_PLAIN : IS_MAIN) || again;
}

static short_string remark(const app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    if (s->gone && lobby->returns_to_lobby) return sentence_of(reason_of(&s->failure));
    if (a->choices.form.confirming == CONFIRM_LEAVE) return string_of(LEAVE_WARNING);
    if (s->next) return string_of("The next match has begun.");
    if (s->fetched && !s->gone) return string_of("Fetching the replay, to show how everyone did.");
    if (lobby->stage != TAC_STAGE_LOBBY) return string_of("%s", "");
    short_string ready = names_of_players(lobby, true);
    return *ready.text ? string_of("Ready for a rematch: %s.", ready.text) : ready;
}

void results_pass(app *a, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    session *s = a->session;
    match_view *mv = &a->view;
    bool goes_on = lobby->returns_to_lobby && !s->gone;
    float extra = !s->single_player ? CHAT_HEIGHT + 12 : lobby->matches_played > 1 ? 54.0F : 0;
    box foot =
        result_dialog(mv, u, outcome_of(mv->scene, mv->selection.seat, s->defeated).text, extra);
    box row = cut_bottom(&foot, BUTTON_HEIGHT, 12);
    a->screen = "result";
    a->status_line = remark(a, lobby);
    if (!s->single_player) {
        chat_draw(a, cut_left(&foot, foot.w / 2, 24));
        text_put(u->canvas, cut_bottom(&foot, 28, 0), pen_in(BODY, ACCENT), a->status_line.text);
    }
    if (extra > 0 && lobby->returns_to_lobby) draw_score(u->canvas, foot, lobby);

    if (goes_on) {
        leave_button(a, cut_left(&row, 160, 8), "Main menu");
        draw_ways_on(a, &row, lobby);
    } else if (footer_button(u, &row, "Main menu", IS_MAIN)) {
        app_go(a, TRANSITION_MENU, "");
    }
    if (footer_button(u, &row, "Watch the replay", s->has_replay ? IS_PLAIN : IS_OFF))
        app_go(a, TRANSITION_WATCH, s->replay);
    if (footer_button(u, &row, mv->scene->has_map ? "Look at the map" : "Look at the game",
                      IS_PLAIN))
        mv->dialog = DIALOG_NONE;
    if (a->back_to_lobby) a->choices.form.confirming = CONFIRM_NONE;
}
