/* The screen of a live match, for a player or a spectator. */
#include "screens/app.h"

enum { SLOW_MS = 200, TURN_TO_ALLY_SECONDS = 2, OUT_BANNER_SECONDS = 15 };

/* Returns words such as "2 minutes" or "45 seconds". */
static short_string duration_in_words(int32_t seconds)
{
    const bool is_in_minutes = seconds >= 60 && seconds % 60 == 0;
    const int32_t count = is_in_minutes ? seconds / 60 : seconds;
    return string_of("%d %s%s", count, is_in_minutes ? "minute" : "second", count == 1 ? "" : "s");
}

/* Returns the first of the player's allies that is still in the match, or 0. */
static int32_t find_living_ally(const app *a, const tac_lobby *lobby)
{
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        if (is_living_ally(a, seat)) return seat;
    return 0;
}

/* A player who is out would otherwise be left looking at the fog where its base was. */
static void turn_to_ally(app *a, const tac_lobby *lobby)
{
    match_view *mv = &a->view;
    if (mv->has_turned_to_ally || a->session->out_seconds < TURN_TO_ALLY_SECONDS) return;
    mv->has_turned_to_ally = true;
    const int32_t ally = find_living_ally(a, lobby);
    if (ally) scene_go_home(mv->scene, ally);
}

/* Says what a player who is out is being shown, and why. */
static short_string describe_defeat(const app *a, const tac_lobby *lobby)
{
    const short_string what = lobby->out_view == TAC_SPECTATORS_TEAM
                                  ? string_of("what team %d sees", lobby->spectator_team)
                                  : string_of("everything");
    const short_string delay = lobby->out_delay_seconds
                                   ? string_of(", %s behind so that you cannot give anything away",
                                               duration_in_words(lobby->out_delay_seconds).text)
                                   : (short_string){0};
    if (session_is_out_and_watching(a->session))
        return string_of("You are out, and now see %s%s.", what.text, delay.text);
    if (find_living_ally(a, lobby)) return string_of("You are out, but see what your team sees.");
    if (!lobby->has_secrets || tac_seat_match(a->session->seat))
        return string_of("You are out. You may stay and watch.");
    if (lobby->out_view >= TAC_SPECTATORS_TEAM)
        return string_of("You are out. You will soon see %s%s.", what.text, delay.text);
    return string_of(lobby->spectators == TAC_SPECTATORS_AUTO
                         ? "You are out, and see only what every player knows."
                         : "You are out. The host's setting for spectators shows you no more.");
}

/* Whether a player whose team is out sees only fog until the delayed view begins. */
static bool awaits_view(const app *a, const tac_lobby *lobby)
{
    return !session_is_out_and_watching(a->session) && !find_living_ally(a, lobby) &&
           lobby->has_secrets && !tac_seat_match(a->session->seat) &&
           lobby->out_view >= TAC_SPECTATORS_TEAM;
}

/* Returns why the match is stalled or over for this player, or "". */
static short_string status_line(const app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    const short_string hint = hotkey_hint(&a->ui, HOTKEY_PAUSE, "continue");
    if (s->is_reloading) return string_of("Reloading the game's files.");
    if (s->finished && s->next)
        return string_of("The next match has begun. The results lead to it.");
    if (s->finished)
        return string_of("%s", s->spectator ? "" : "The match is over. The menu has the results.");
    if (tac_seat_status_of(s->seat).reconnecting)
        return string_of(
            "The connection to the server is lost. Trying again; your orders are kept.");
    if (lobby->paused_by > 0 && lobby->paused_by <= lobby->seat_count)
        return s->single_player ? string_of("Paused.%s", hint.text)
                                : string_of("%s has paused the match.%s",
                                            lobby->seats[lobby->paused_by - 1].name, hint.text);
    for (int32_t i = 0; i < lobby->seat_count; i++)
        if (lobby->seats[i].waited_for) return string_of("Waiting for %s.", lobby->seats[i].name);
    if (!s->started)
        return string_of("Waiting for the others to load the match.%s",
                         session_is_host(s) ? " The menu can start it now." : "");
    if (s->silence > 0.7F + 3 * s->period)
        return string_of("The server is lagging: nothing new for %.0f s.", (double)s->silence);
    return s->defeated && (s->out_seconds < OUT_BANNER_SECONDS || awaits_view(a, lobby))
               ? describe_defeat(a, lobby)
               : (short_string){0};
}

/* Returns how far what a spectator is shown lags behind the match. */
static int32_t seconds_behind(const app *a, const tac_lobby *lobby)
{
    const spectator *h = a->session->spectator;
    int32_t ticks =
        h && h->behind
            ? tac_max(tac_timeline_last_tick(h->timeline) - playback_tick(&h->playback), 1)
            : 0;
    return (session_is_out_and_watching(a->session) ? lobby->out_delay_seconds
                                                    : lobby->spectator_delay_seconds) +
           (ticks ? (ticks - 1) / a->view.scene->tick_rate + 1 : 0);
}

static void draw_connection(app *a, const tac_lobby *lobby, box row)
{
    const session *s = a->session;
    canvas *c = a->ui.canvas;
    if (s->is_reloading || s->finished) return;
    const tac_seat_status status = tac_seat_status_of(s->seat);
    const int32_t behind = seconds_behind(a, lobby);
    short_string text = {0};
    if (!status.seat)
        text = behind ? string_of("Watching, %s behind", duration_in_words(behind).text)
                      : string_of("Watching live");
    else if (s->defeated)
        text = string_of(find_living_ally(a, lobby) ? "Out, watching your team" : "Out");
    else if (!s->single_player || s->link.lag_ms || s->link.loss_percent)
        text = string_of(status.round_trip_ms > SLOW_MS ? "Slow connection: %d ms" : "%d ms",
                         status.round_trip_ms);
    if (*text.text && status.sync == TAC_SYNC_PREDICT && a->view.inspector.open)
        text = string_of("%s, lead %d, delay %d, %lld rollbacks", text.text, status.lead_ticks,
                         status.delay_ticks, (long long)status.rollbacks);
    const bool is_slow = status.seat && status.round_trip_ms > SLOW_MS;
    if (is_slow && !s->defeated && text_width(c, SMALL, text.text) >= row.w)
        text = string_of("%d ms", status.round_trip_ms);
    const box place = cut_right(&row, min_float(text_width(c, SMALL, text.text) + 1, row.w), 12);
    text_put(c, place, pen_in(SMALL, is_slow ? BAD : DIM), text.text);
    if (s->defeated) ui_tip(&a->ui, place, "What you see", describe_defeat(a, lobby).text);
    if (!lobby->speed || lobby->speed == TAC_ONE) return;
    text = speed_name(lobby->speed);
    if (text_width(c, SMALL, text.text) > row.w)
        text = string_of("%.3g\u00d7", (double)lobby->speed / TAC_ONE);
    if (text_width(c, SMALL, text.text) <= row.w)
        text_put(c, row, pen_at(pen_in(SMALL, ACCENT), ALIGN_RIGHT), text.text);
}

static void set_pause(app *a, bool paused)
{
    session_request(a->session, &a->view,
                    (tac_request){paused ? TAC_REQUEST_PAUSE : TAC_REQUEST_UNPAUSE});
}

static void draw_chat(app *a, box room)
{
    ui *u = &a->ui;
    if (a->view.dialog == DIALOG_RESULT) return;
    bool typing = u->focus == a->chat;
    room.w = min_float(room.w, 440);
    const char *audience = a->session->spectator && !a->session->finished ? "To those who watch"
                           : a->chats_to_team                             ? "To your team"
                                                                          : "To everyone";
    if (typing) chat_field(a, cut_bottom(&room, 28, 4), audience);
    message_log_draw_chat(&a->view.log, u->canvas, cut_bottom(&room, 170, 0), typing);
    if (typing || a->session->gone) return;
    a->chats_to_team = hotkey_pressed(u, HOTKEY_TEAM_CHAT);
    if (a->chats_to_team || hotkey_pressed(u, HOTKEY_CHAT)) ui_focus(u, a->chat);
}

static void go_to_alert(match_view *mv)
{
    for (int32_t i = 0; i < mv->log.count; i++)
        if ((mv->log.messages[i].kind == TAC_NOTICE_ALERT || mv->log.messages[i].is_marker) &&
            mv->log.messages[i].placed)
            mv->scene->camera.centre = mv->log.messages[i].place;
}

/* A single-player match pauses while a dialog is open. */
static void pause_for_dialog(app *a, const tac_lobby *lobby)
{
    const match_view *mv = &a->view;
    bool wanted = mv->dialog && (a->paused_for_menu || !lobby->paused_by);
    if (!a->session->single_player || !a->session->started || !mv->orders.seat ||
        a->session->is_reloading || a->session->defeated || wanted == a->paused_for_menu)
        return;
    a->paused_for_menu = wanted;
    set_pause(a, wanted);
}

static void offer_open_slot(app *a, box *row, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    int32_t viewer = a->session->spectator->playback.viewer;
    int32_t open =
        viewer && viewer <= lobby->seat_count && lobby->seats[viewer - 1].open ? viewer : 0;
    for (int32_t i = 0; !open && i < lobby->seat_count; i++)
        open = lobby->seats[i].open ? i + 1 : 0;
    bool sits = open && lobby->stage == TAC_STAGE_PLAYING;
    box button = ui_cut_button(u, row, "Join the match", ALIGN_RIGHT);
    if (ui_button(u, button, "Join the match", sits ? IS_PLAIN : IS_OFF))
        session_request(a->session, &a->view, (tac_request){TAC_REQUEST_SIT, .seat = open});
    ui_tip(u, button, "Join the match",
           sits ? string_of("Play as player %d, from where the match is now.", open).text
                : "No slot is open.");
}

static void draw_timeline(app *a, box b, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    spectator *h = a->session->spectator;
    int32_t last = tac_timeline_last_tick(h->timeline);
    timeline t = {&h->playback, tac_timeline_first_tick(h->timeline), last, last, -1};
    /* A seat's view cannot be worked out from a view that lacks the game's secrets. */
    const short_string view = spectators_phrase(lobby);
    const bool is_out = session_is_out_and_watching(a->session);
    if (lobby->has_secrets &&
        (is_out ? lobby->out_view : lobby->spectator_view) != TAC_SPECTATORS_ALL)
        t.fixed_view = view.text;
    box row = timeline_track(&a->view, u, b, &t);
    if (!is_out) offer_open_slot(a, &row, lobby);
    box button = ui_cut_button(u, &row, "Catch up", ALIGN_RIGHT);
    if (ui_button(u, button, "Catch up", h->behind ? IS_ON : IS_OFF) ||
        hotkey_pressed(u, HOTKEY_LATEST))
        spectator_catch_up(h);
    timeline_controls(&a->view, u, row, &t);
}

static void draw_strategy_panels(app *a, box room, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    match_view *mv = &a->view;
    box map = minimap_panel(mv, u, room);
    box card = command_card(mv, u, room);
    box between = {map.x + map.w + GAP, room.y, card.x - map.x - map.w - 2 * GAP, room.h};
    if (mv->orders.seat) shortcut_buttons(mv, u, (box){map.x, map.y - 230, map.w, 226});
    if (a->session->spectator) {
        draw_timeline(a, cut_bottom(&between, TIMELINE_HEIGHT, GAP), lobby);
        card.y -= TIMELINE_HEIGHT + GAP;
    }
    float bottom = min_float(min_float(map.y, card.y) - GAP, between.y + between.h);
    own_panels(mv, u, (box){room.x, room.y, room.w, bottom - room.y});
    details_panel(mv, u, between);
    cut_bottom(&between, 124, 0);
    draw_chat(a, between);
    room.h = card.y - GAP - room.y;
    side_panels(mv, u, room);
    players_pass(a, room);
}

/* Returns the height that it takes at the top of the area. */
static float draw_file_mistake(app *a, box room)
{
    if (!a->local || !a->local->watch.mistake.size || a->session->finished) return 0;
    if (a->view.inspector.open) cut_right(&room, INSPECTOR_WIDTH, GAP);
    return mistake_draw(&a->local->watch.mistake, NOT_RELOADED, a->ui.canvas, room) + GAP;
}

void match_pass(app *a)
{
    TAC_ASSERT(a->session && a->view.scene);
    ui *u = &a->ui;
    match_view *mv = &a->view;
    const tac_lobby *lobby = session_lobby(a->session);
    a->screen = "match";
    turn_to_ally(a, lobby);
    box room = viewport_draw(mv, u);
    box bar = top_bar(mv, u);
    players_button(a, &bar);
    draw_connection(a, lobby, bar);
    mv->headroom = draw_file_mistake(a, room);
    if (mv->is_clean) {
        own_panels(mv, u, room);
        draw_chat(a, room);
        side_panels(mv, u, room);
        players_pass(a, room);
    } else {
        draw_strategy_panels(a, room, lobby);
    }
    a->status_line = status_line(a, lobby);
    if (*a->status_line.text && !mv->dialog)
        banner_draw(u->canvas, (point){box_centre(room).x, room.y + mv->headroom + 26}, ACCENT,
                    a->status_line.text);
    if (!mv->is_clean && hotkey_pressed(u, HOTKEY_ALERT)) go_to_alert(mv);
    mv->follows ^= !mv->is_clean && hotkey_pressed(u, HOTKEY_FOLLOW);
    if (mv->orders.seat && hotkey_pressed(u, HOTKEY_PAUSE)) set_pause(a, !lobby->paused_by);
    viewport_take_input(mv, u);

    game_menu_pass(a);
    if (mv->dialog == DIALOG_RESULT) results_pass(a, lobby);
    keys_dialog(mv, u, a->session->spectator ? ON_SPECTATING : ON_MATCH);
    point refusal = {box_centre(room).x, room.y + room.h - 160};
    if (mv->refusal_limit > 0) refusal.y = min_float(refusal.y, mv->refusal_limit);
    if (mv->dialog != DIALOG_RESULT) message_log_draw_refusal(&mv->log, u->canvas, refusal);
    match_view_take_keys(mv, u);
    pause_for_dialog(a, lobby);
    if (a->back_to_lobby) session_leave_results(a->session, mv);
    a->back_to_lobby = false;
}
