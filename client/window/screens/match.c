/* A live match, for a player or for someone who watches. */
#include "screens/app.h"

enum { SLOW_MS = 200 };

/* Why nothing is happening, or "". */
static words holdup(const app *a, const tac_lobby *lobby)
{
    const session *s = a->session;
    if (s->finished)
        return words_of("%s", s->hindsight ? "" : "The match is over. The menu has the results.");
    if (tac_seat_status_of(s->seat).reconnecting)
        return words_of(
            "The server has fallen silent. Trying to reach it again; your orders are kept.");
    if (lobby->paused_by > 0 && lobby->paused_by <= lobby->seat_count)
        return s->alone ? words_of("Paused. F2 carries on.")
                        : words_of("%s has paused the match. F2 carries on.",
                                   lobby->seats[lobby->paused_by - 1].name);
    for (int32_t i = 0; i < lobby->seat_count; i++)
        if (lobby->seats[i].waited_for) return words_of("Waiting for %s.", lobby->seats[i].name);
    if (!s->started) return words_of("Waiting for the others to load the match.");
    if (s->silence > 0.7F + 3 * s->period)
        return words_of("The server is lagging: nothing new for %.0f s.", (double)s->silence);
    return words_of("%s",
                    is_defeated(a->stage.scene, a->stage.orders.seat)
                        ? "You are out of the match. You may stay and watch, or leave by the menu."
                        : "");
}

static void draw_connection(const session *s, const tac_lobby *lobby, canvas *c, box row)
{
    tac_seat_status status = tac_seat_status_of(s->seat);
    if (s->alone || s->finished) return;
    const hindsight *h = s->hindsight;
    int32_t ticks = h && h->behind ? tac_max(tape_last_tick(&h->tape) - pace_tick(&h->pace), 1) : 0;
    int32_t behind =
        lobby->spectator_delay_seconds + (ticks ? (ticks - 1) / h->schema->tick_rate + 1 : 0);
    if (status.seat)
        text_print(c, row,
                   pen_at(pen_in(SMALL, status.round_trip_ms > SLOW_MS ? BAD : DIM), ALIGN_RIGHT),
                   status.round_trip_ms > SLOW_MS ? "Slow connection: %d ms" : "%d ms",
                   status.round_trip_ms);
    else
        text_print(c, row, pen_at(SMALL, ALIGN_RIGHT),
                   behind ? "Watching, %d s behind" : "Watching live", behind);
}

static void set_pause(app *a, bool paused)
{
    session_ask(a->session, &a->stage,
                (tac_request){paused ? TAC_REQUEST_PAUSE : TAC_REQUEST_UNPAUSE});
}

static bool is_in_menu(const app *a, const tac_look_action *action)
{
    tac_entity self = 0;
    return action->in_menu &&
           orders_offer(&a->stage.orders, &a->stage.selection, a->stage.scene, action, &self);
}

static void draw_menu(app *a, const tac_lobby *lobby)
{
    session *s = a->session;
    stage *st = &a->stage;
    const tac_look *look = st->scene->look;
    bool saves = s->hosting.replay && !s->finished;
    bool pauses = !s->alone && st->orders.seat;
    bool ends = session_is_host(s) && !s->finished;
    bool over = s->finished && !s->hindsight;
    int32_t rows = 3 + saves + pauses + ends + over;
    for (int32_t i = 0; i < look->buttons.count; i++)
        rows += is_in_menu(a, &look->buttons.items[i]);
    box room = menu_dialogue(a, rows);
    if (over && menu_row(a, &room, "Results", false)) st->dialogue = DIALOGUE_RESULT;
    if (pauses && menu_row(a, &room, lobby->paused_by ? "End the pause" : "Pause", false))
        set_pause(a, !lobby->paused_by);
    if (saves && menu_row(a, &room,
                          s->save_tick                             ? "Saving"
                          : s->saved_tick == scene_tick(st->scene) ? "Saved"
                                                                   : "Save",
                          false))
        s->save_tick = tac_max(scene_tick(st->scene), 1);
    for (int32_t i = 0; i < look->buttons.count; i++) {
        const tac_look_action *action = &look->buttons.items[i];
        if (!is_in_menu(a, action) || !menu_row(a, &room, action->label, true)) continue;
        orders_press(&st->orders, &st->selection, st->scene, action, false);
        st->dialogue = DIALOGUE_NONE;
    }
    if (ends && menu_row(a, &room, "End the match", true))
        session_ask(s, st, (tac_request){TAC_REQUEST_END});
    menu_last_rows(a, &room,
                   !s->finished && st->orders.seat && !is_defeated(st->scene, st->orders.seat));
}

static void draw_result(app *a, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    session *s = a->session;
    stage *st = &a->stage;
    box row = result_dialogue(st, u, outcome_of(st->scene, st->selection.seat).text);
    a->screen = "result";
    if (ui_button(u, cut_right(&row, 140, 8), "Main menu", IS_MAIN)) app_go(a, ERRAND_MENU, "");
    if (ui_button(u, cut_right(&row, 160, 8), "Watch the replay",
                  s->has_replay ? IS_PLAIN : IS_OFF))
        app_go(a, ERRAND_WATCH, s->replay);
    if (ui_button(u, cut_right(&row, 150, 8), "Look at the map", IS_PLAIN))
        st->dialogue = DIALOGUE_NONE;
    a->back_to_lobby = !s->gone && lobby->stage == TAC_STAGE_LOBBY &&
                       ui_button(u, cut_right(&row, 160, 8), "Back to the lobby", IS_PLAIN);
    if (s->fetched && !s->gone)
        text_put(u->canvas, row, SMALL, "Fetching the replay, which has everyone's figures.");
}

static void draw_chat(app *a, box room)
{
    ui *u = &a->ui;
    bool typing = u->focus == a->chat;
    room.w = least(room.w, 440);
    if (typing)
        chat_field(a, cut_bottom(&room, 28, 4), a->chats_to_team ? "To your team" : "To everyone");
    bulletin_draw_chat(&a->stage.bulletin, u->canvas, cut_bottom(&room, 170, 0), typing);
    if (typing || a->session->gone || !ui_key(u, KEY_ENTER)) return;
    a->chats_to_team = u->in.shift;
    ui_focus(u, a->chat);
}

static void go_to_alert(stage *st)
{
    for (int32_t i = 0; i < st->bulletin.count; i++)
        if (st->bulletin.notes[i].kind == TAC_NOTICE_ALERT && st->bulletin.notes[i].placed)
            st->scene->camera.centre = st->bulletin.notes[i].place;
}

/* Alone, nobody is kept waiting while a dialogue is up. */
static void pause_for_dialogue(app *a, const tac_lobby *lobby)
{
    const stage *st = &a->stage;
    bool wanted = st->dialogue && (a->paused_for_menu || !lobby->paused_by);
    if (!a->session->alone || !a->session->started || !st->orders.seat ||
        is_defeated(st->scene, st->orders.seat) || wanted == a->paused_for_menu)
        return;
    a->paused_for_menu = wanted;
    set_pause(a, wanted);
}

static void draw_timeline(app *a, box b, const tac_lobby *lobby)
{
    ui *u = &a->ui;
    hindsight *h = a->session->hindsight;
    int32_t last = tape_last_tick(&h->tape);
    timeline t = {&h->pace, &h->viewer, &h->scrubbing, tape_first_tick(&h->tape), last, last, -1};
    box row = timeline_track(&a->stage, u, b, &t);
    int32_t open = h->viewer && h->viewer <= lobby->seat_count && lobby->seats[h->viewer - 1].open
                       ? h->viewer
                       : 0;
    for (int32_t i = 0; !open && i < lobby->seat_count; i++)
        open = lobby->seats[i].open ? i + 1 : 0;
    bool sits = open && lobby->stage == TAC_STAGE_PLAYING;
    box button = ui_cut_button(u, &row, "Take a seat", ALIGN_RIGHT);
    if (ui_button(u, button, "Take a seat", sits ? IS_PLAIN : IS_OFF))
        session_ask(a->session, &a->stage, (tac_request){TAC_REQUEST_SIT, .seat = open});
    ui_tip(u, button, "Take a seat",
           sits ? words_of("Play in seat %d, from where the match is now.", open).text
                : "No seat is open.");
    button = ui_cut_button(u, &row, "Catch up", ALIGN_RIGHT);
    if (ui_button(u, button, "Catch up", h->behind ? IS_ON : IS_OFF) || ui_key(u, KEY_END))
        hindsight_catch_up(h);
    timeline_controls(&a->stage, u, row, &t);
}

void match_pass(app *a)
{
    static const char *const keys[] = {"Right-click",
                                       "Move, attack or work, as fits",
                                       "Shift",
                                       "Queue the order",
                                       "Letters",
                                       "The buttons at the bottom",
                                       "Space",
                                       "Go to the last alert",
                                       "F4",
                                       "Follow what is selected",
                                       "Enter",
                                       "Chat",
                                       "Shift and Enter",
                                       "Chat to your team",
                                       "F2",
                                       "Pause",
                                       NULL};
    ui *u = &a->ui;
    stage *st = &a->stage;
    const tac_lobby *lobby = session_lobby(a->session);
    a->screen = "match";
    box room = field_draw(st, u);
    draw_connection(a->session, lobby, u->canvas, top_bar(st, u));
    box map = minimap_panel(st, u, room);
    box card = command_card(st, u, room);
    box between = {map.x + map.w + GAP, room.y, card.x - map.x - map.w - 2 * GAP, room.h};
    if (st->orders.seat) shortcut_buttons(st, u, (box){map.x, map.y - 230, map.w, 226});
    bool spectates = a->session->hindsight;
    if (spectates) {
        draw_timeline(a, cut_bottom(&between, TIMELINE_HEIGHT, GAP), lobby);
        card.y -= TIMELINE_HEIGHT + GAP;
    }
    details_panel(st, u, between);
    cut_bottom(&between, 124, 0);
    draw_chat(a, between);
    side_panels(st, u, (box){room.x, room.y, room.w, card.y - GAP - room.y});
    a->holdup = holdup(a, lobby);
    if (*a->holdup.text && !st->dialogue)
        banner_draw(u->canvas, (point){box_middle(room).x, room.y + 26}, ACCENT, a->holdup.text);
    if (ui_key(u, ' ')) go_to_alert(st);
    st->follows ^= ui_key(u, KEY_F4);
    if (st->orders.seat && (ui_key(u, KEY_F2) || ui_key(u, KEY_PAUSE)))
        set_pause(a, !lobby->paused_by);
    field_take_input(st, u);

    if (st->dialogue == DIALOGUE_MENU) draw_menu(a, lobby);
    if (st->dialogue == DIALOGUE_RESULT) draw_result(a, lobby);
    keys_dialogue(st, u, spectates ? timeline_keys(true) : keys);
    if (st->dialogue != DIALOGUE_RESULT)
        bulletin_draw_refusal(&st->bulletin, u->canvas,
                              (point){box_middle(room).x, room.y + room.h - 160});
    stage_take_keys(st, u);
    pause_for_dialogue(a, lobby);
    if (a->back_to_lobby) stage_close(st);
    a->session->finished &= !a->back_to_lobby;
    a->back_to_lobby = false;
}
