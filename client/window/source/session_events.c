/* Showing each event of a seat. */
#include "source/session_events.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

float session_usual_period(const session *s, const match_view *mv)
{
    const tac_lobby *lobby = session_lobby(s);
    const float speed = lobby && lobby->speed ? from_fixed(lobby->speed) : 1;
    return 1 / (speed * (float)mv->scene->tick_rate);
}

/* The server keeps a silent player's slot in the lobby for some seconds. With the token, a window
 * that has crashed gets that slot back. The menu offers to rejoin only once the match starts. */
static void keep_lobby_token(session *s)
{
    const tac_lobby *lobby = session_lobby(s);
    if (!s->single_player && !s->tokens.lock && lobby && lobby->stage == TAC_STAGE_LOBBY)
        token_store_save(&s->tokens, tac_seat_status_of(s->seat).token, "");
}

static void note_spectator_view(const session *s, match_view *mv)
{
    const tac_lobby *lobby = session_lobby(s);
    if (!s->spectator || s->finished || lobby->stage == TAC_STAGE_LOBBY) return;
    const tac_person *self = session_self(s);
    const int32_t view = self && self->seat ? lobby->out_view : lobby->spectator_view;
    mv->is_partial = lobby->has_secrets && view != TAC_SPECTATORS_ALL;
    mv->watched_seat = 0;
    for (int32_t seat = 1; view == TAC_SPECTATORS_TEAM && seat <= lobby->seat_count; seat++)
        if (lobby->seats[seat - 1].team == lobby->spectator_team) mv->watched_seat = seat;
}

static void take_lobby(session *s, match_view *mv)
{
    const tac_lobby *lobby = session_lobby(s);
    const tac_person *self = session_self(s);
    if (!s->admitted && *s->password && tac_seat_status_of(s->seat).room_is_open)
        message_log_refuse(&mv->log,
                           "This server has no password, so anyone can join it or pose as it.");
    s->admitted = true;
    keep_lobby_token(s);
    note_spectator_view(s, mv);
    if (mv->scene && lobby->speed != s->announcer.speed) s->period = session_usual_period(s, mv);
    announcer_update(&s->announcer, lobby, self, &mv->log);
    for (int32_t i = 0; mv->scene && !s->finished && i < lobby->seat_count; i++) {
        scene_name_seat(mv->scene, i + 1, lobby->seats[i].name);
        scene_colour_seat(mv->scene, i + 1, lobby->seats[i].colour);
    }
    if (lobby->stage != TAC_STAGE_LOBBY || !self) return;
    for (int32_t i = 0; s->single_player && i < lobby->seat_count; i++) {
        if (lobby->seats[i].computer || lobby->seats[i].person) continue;
        session_request(s, mv, (tac_request){TAC_REQUEST_COMPUTER, .seat = i + 1});
        return;
    }
    if (s->skips_lobby && !self->ready)
        session_request(s, mv, (tac_request){TAC_REQUEST_READY, .value = 1});
    for (int32_t i = 0; s->starts_anyway && i < lobby->seat_count; i++) {
        if (!lobby->seats[i].open) continue;
        session_request(s, mv, (tac_request){TAC_REQUEST_START});
        break;
    }
    s->skips_lobby = s->starts_anyway = false;
}

static void take_world(session *s, match_view *mv)
{
    const tac_world *world = tac_seat_world(s->seat);
    int32_t seat = tac_seat_status_of(s->seat).seat;
    if (!world) return;
    s->next = NEXT_NONE;
    replay_source_close(&s->replay_source);
    spectator_destroy(s->spectator);
    s->spectator = seat ? NULL : spectator_create(world);
    match_view_open(mv, scene_create(world, tac_seat_bundle(s->seat)));
    mv->is_mirror = true;
    mv->scene->estimates_fog = !seat;
    mv->orders.seat = mv->selection.seat = seat;
    mv->costs = (tick_costs){"Time to apply a tick", "Bytes received for it"};
    const tac_person *self = session_self(s);
    mv->shows_stats = !seat && mv->scene->has_map && !(self && self->seat);
    mv->is_clean = seat && !mv->scene->look->has_panels;
    s->started = s->finished = s->has_replay = s->defeated = false;
    s->out_seconds = 0;
    s->period = session_usual_period(s, mv);
    s->bytes_before = tac_seat_status_of(s->seat).bytes_received;
    scene_set_viewer(mv->scene, seat);
    scene_show(mv->scene, world);
    mv->prediction.predicts = tac_seat_status_of(s->seat).sync == TAC_SYNC_PREDICT;
    mv->scene->predicts_from_view = !tac_seat_match(s->seat);
    if (mv->prediction.predicts) scene_verify(mv->scene, world);
    controls_set_seat(&mv->controls, mv->scene, seat, mv->orders.out);
    if (session_lobby(s)) take_lobby(s, mv);
    if (mv->is_partial && mv->scene->has_fog) {
        mv->shows_stats = false;
        message_log_print(&mv->log, TAC_NOTICE_HINT,
                          "Spectators see only %s. The host can change that in the lobby.",
                          mv->watched_seat ? "what one team sees" : "what every player knows");
    }
    tac_error notice;
    if (!tac_bundle_modules_match(tac_seat_bundle(s->seat), s->natives, &notice))
        message_log_print(&mv->log, TAC_NOTICE_HINT, "%s%s", sentence_of(notice.message).text,
                          seat ? " You can still play, as the server runs it." : "");
}

static void take_tick(session *s, match_view *mv, int64_t time_ns)
{
    const tac_world *world = tac_seat_world(s->seat);
    int64_t bytes = tac_seat_status_of(s->seat).bytes_received;
    if (!world || !mv->scene) return;
    if (s->spectator) {
        spectator_add_tick(s->spectator, mv, world);
    } else if (mv->prediction.predicts) {
        scene_verify(mv->scene, world);
    } else {
        controls_end_tick(&mv->controls);
        scene_show(mv->scene, world);
        selection_prune(&mv->selection, mv->scene);
        match_view_post_notices(mv);
    }
    match_stats_add_tick(&mv->match_stats, mv->scene,
                         s->spectator ? world : scene_verified_world(mv->scene),
                         tac_world_ended(world));
    tick_costs_add(&mv->costs, world, time_ns, (size_t)(bytes - s->bytes_before));
    s->bytes_before = bytes;
    /* Ticks arrive unevenly. Interpolation follows their mean rate, and lags by at most one
     * tick. */
    s->period += (clamp(s->silence, 0, 3 * s->period + 0.002F) - s->period) / 16;
    s->fraction = clamp(s->fraction - 1, 0, 0.4F);
    s->silence = 0;
}

static void take_prediction(session *s, match_view *mv)
{
    tac_seat_prediction prediction = tac_seat_prediction_of(s->seat);
    tac_seat_status status = tac_seat_status_of(s->seat);
    if (!prediction.world || !mv->scene || !mv->scene->verified) return;
    if (tac_world_tick(prediction.world) != scene_tick(mv->scene)) controls_end_tick(&mv->controls);
    match_view_predict(mv, prediction.world, prediction.predictor);
    mv->prediction = (prediction_stats){true, status.lead_ticks, status.delay_ticks,
                                        status.longest_rollback_ticks, status.rollbacks};
}

static void take_start(session *s)
{
    s->started = true;
    s->silence = 0;
    tac_seat_status status = tac_seat_status_of(s->seat);
    if (!s->single_player && status.seat) token_store_save(&s->tokens, status.token, s->address);
    if (s->fetched) return;
    if (s->hosting.replay) hosting_follow_match(&s->hosting);
    free(s->replay);
    if (!s->hosting.replay) s->fetched = user_draft_create("replays", TAC_REPLAY_EXTENSION, NULL);
    const char *path = s->fetched ? tac_draft_path(s->fetched) : s->hosting.replay;
    s->replay = path ? tac_duplicate(path) : NULL;
    if (s->fetched) tac_seat_fetch_replay(s->seat, tac_draft_sink(s->fetched));
}

static void take_replay(session *s, match_view *mv, const tac_seat_event *fetched)
{
    tac_error failure = fetched->error;
    bool has_bytes = !failure.status || fetched->is_cut_short;
    if (!has_bytes) tac_draft_discard(s->fetched);
    s->has_replay = has_bytes && tac_draft_commit(s->fetched, &failure);
    s->fetched = NULL;
    if (!s->has_replay)
        message_log_print(&mv->log, TAC_NOTICE_NEWS, "There is no replay: %s.", failure.message);
    else if (fetched->is_cut_short)
        message_log_print(&mv->log, TAC_NOTICE_ALERT,
                          "The replay is incomplete: the server could not record all of it.");
}

static void take_chat(const session *s, match_view *mv, const tac_seat_event *event)
{
    static const char *const audiences[] = {"", " (team)", " (watching)"};
    const tac_person *speaker =
        session_lobby(s) ? tac_lobby_person(session_lobby(s), event->person) : NULL;
    log_message n = {MESSAGE_CHAT, string_of("%s", event->text),
                     .colour = speaker ? colour_of_person(session_lobby(s), speaker) : 0};
    snprintf(n.speaker, sizeof n.speaker, "%s%s", event->name,
             audiences[tac_min((int32_t)event->audience, 2)]);
    message_log_post(&mv->log, n);
}

/* While the user looks at a finished match, the next one is followed but not shown. Returns whether
 * the event is one of that match's. */
static bool hold_back(session *s, const tac_seat_event *event)
{
    if (!s->next && !(s->finished && event->kind == TAC_SEAT_JOINED)) return false;
    switch (event->kind) {
    case TAC_SEAT_JOINED: s->next = NEXT_JOINED; return true;
    case TAC_SEAT_STARTED: s->next = NEXT_STARTED; return true;
    case TAC_SEAT_FINISHED: s->next = NEXT_NONE; return true;
    case TAC_SEAT_TICK:
    case TAC_SEAT_RESTORED:
    case TAC_SEAT_PREDICTED: return true;
    default: return false;
    }
}

void session_show_next_match(session *s, match_view *mv)
{
    bool has_started = s->next == NEXT_STARTED;
    if (!s->next || s->finished || !tac_seat_world(s->seat)) return;
    take_world(s, mv);
    if (has_started) take_start(s);
}

void session_leave_results(session *s, match_view *mv)
{
    TAC_ASSERT(s->finished && !s->gone);
    message_log_drop_notices(&mv->log);
    message_log chat = mv->log;
    match_view_close(mv);
    mv->log = chat;
    replay_source_close(&s->replay_source);
    spectator_destroy(s->spectator);
    s->spectator = NULL;
    s->started = s->finished = false;
    take_lobby(s, mv);
    session_show_next_match(s, mv);
}

static void take_marker(const session *s, match_view *mv, const tac_seat_event *event)
{
    const tac_lobby *lobby = session_lobby(s);
    const tac_person *sender = lobby ? tac_lobby_person(lobby, event->person) : NULL;
    const point place = {from_fixed(event->x), from_fixed(event->y)};
    scene *shown = mv->scene;
    if (!shown || !sender) return;
    markers_add(&mv->markers, place, seat_colour(shown, sender->seat));
    if (shown->look->marker_sound >= 0)
        TAC_APPEND(shown->sounds.cues, (sound_cue){shown->look->marker_sound, scene_tick(shown)});
    if (sender == session_self(s)) return;
    message_log_post(&mv->log, (log_message){TAC_NOTICE_HINT,
                                             string_of("%s has marked the map.", event->name),
                                             .colour = colour_of_person(lobby, sender),
                                             .placed = true, .place = place, .is_marker = true});
}

void session_take_event(session *s, match_view *mv, const tac_seat_event *event, int64_t time_ns)
{
    message_log *b = &mv->log;
    if (hold_back(s, event)) return;
    switch (event->kind) {
    case TAC_SEAT_LOBBY:
        s->lobby_age = 0;
        take_lobby(s, mv);
        break;
    case TAC_SEAT_MARKER: take_marker(s, mv, event); break;
    case TAC_SEAT_CONTENT: s->content_count++; break;
    case TAC_SEAT_CHAT: take_chat(s, mv, event); break;
    case TAC_SEAT_DENIED: message_log_refuse(b, event->text); break;
    case TAC_SEAT_JOINED: take_world(s, mv); break;
    case TAC_SEAT_STARTED: take_start(s); break;
    case TAC_SEAT_TICK:
    case TAC_SEAT_RESTORED: take_tick(s, mv, time_ns); break;
    case TAC_SEAT_PREDICTED: take_prediction(s, mv); break;
    case TAC_SEAT_REFUSED: message_log_refuse(b, event->verdict.reason); break;
    case TAC_SEAT_LOST:
        message_log_print(b, TAC_NOTICE_ALERT,
                          "Your last orders may not have arrived. Give them again.");
        break;
    case TAC_SEAT_DESYNC:
        message_log_print(b, TAC_NOTICE_ALERT,
                          "Your copy of the match went wrong. The server is repairing it.");
        break;
    case TAC_SEAT_RECONNECTED:
        message_log_print(b, TAC_NOTICE_NEWS, "The connection is back.");
        break;
    case TAC_SEAT_FETCHED: take_replay(s, mv, event); break;
    case TAC_SEAT_FINISHED:
        s->is_stopped = s->is_reloading && event->ending == TAC_ENDING_STOPPED;
        if (s->is_stopped) break;
        s->finished = true;
        s->has_replay |= s->hosting.replay != NULL;
        mv->orders.seat = 0;
        controls_free(&mv->controls);
        if (!s->spectator) mv->dialog = DIALOG_RESULT;
        /* A match that was stopped may be resumed, and may then hold the seat for this token. */
        if (event->ending != TAC_ENDING_STOPPED || s->hosting.server)
            token_store_forget(&s->tokens);
        /* One that a window hosts is not resumed by itself, so the menu does not offer it. */
        if (session_lobby(s) && session_lobby(s)->owner) token_store_unlist(&s->tokens);
        keep_lobby_token(s);
        break;
    default: break;
    }
}
