/* Connecting a seat, polling it on each frame, and closing it. */
#include "source/session.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "platform/clock.h"
#include "source/session_events.h"

enum { SLICE_NS = 12000000 };

const tac_lobby *session_lobby(const session *s)
{
    return s->seat ? tac_seat_lobby(s->seat) : s->last_lobby;
}

const tac_person *session_self(const session *s)
{
    const tac_lobby *lobby = session_lobby(s);
    return lobby && s->seat ? tac_lobby_person(lobby, tac_seat_status_of(s->seat).person) : NULL;
}

bool session_is_host(const session *s)
{
    const tac_person *self = session_self(s);
    return self && self->id == session_lobby(s)->host;
}

int32_t colour_of_person(const tac_lobby *lobby, const tac_person *person)
{
    return person->seat ? lobby->seats[person->seat - 1].colour : 0;
}

bool session_is_out_and_watching(const session *s)
{
    const tac_person *self = session_self(s);
    return s->spectator && self && self->seat && s->defeated;
}

void session_request(session *s, match_view *mv, tac_request request)
{
    if (s->is_reloading) return;
    TAC_ASSERT(s->seat);
    tac_error error;
    if (!tac_seat_request(s->seat, &request, &error)) message_log_refuse(&mv->log, error.message);
}

bool session_load_token(char address[128], char token[TAC_TOKEN_SIZE])
{
    stored_token latest;
    if (!token_store_latest(&latest)) return false;
    memcpy(address, latest.address, sizeof latest.address);
    memcpy(token, latest.token, sizeof latest.token);
    return true;
}

/* --- Each frame. */

/* Returns the token to join with, or NULL for a new one. Unless the user has chosen one, each that
 * is stored is tried in turn, since its match may have moved to this address. */
static const char *choose_token(session *s)
{
    if (*s->token) {
        token_store_lock(&s->tokens, s->token);
        return s->token;
    }
    s->tries_token = !s->hosting.log && token_store_try_next(&s->tokens, s->address);
    return s->tries_token ? s->tokens.locked.token : NULL;
}

static bool connect_seat(session *s, tac_error *error)
{
    if (s->hosting.log && !s->hosting.port) {
        if (!hosting_poll(&s->hosting, error)) return false;
        if (!s->hosting.port) return true;
        TAC_LABEL_SET(s->address, string_of("%s:%d", s->address, s->hosting.port).text);
    }
    if (!s->resolver) s->resolver = resolver_start(s->address);
    if (!resolver_poll(s->resolver, &s->udp, error)) return true;
    if (!s->udp || !tac_link_options_apply(&s->link, s->udp, error)) return false;
    const char *token = choose_token(s);
    s->seat = tac_seat_create(
        &(tac_seat_desc){tac_udp_transport(s->udp), *s->name ? s->name : NULL,
                         *s->password ? s->password : NULL, token, s->role, s->wanted_seat, s->sync,
                         .wants_content = true, .manual_ready = true, .stays = true,
                         .natives = s->natives, .timeout_ms = s->timeout_ms,
                         .allows_open_room = tac_password_is_inherited(s->password),
                         .only_reclaims = s->tries_token, .watches_when_out = true},
        error);
    return s->seat;
}

static void close_connection(session *s)
{
    tac_seat_destroy(s->seat);
    tac_udp_destroy(s->udp);
    resolver_release(s->resolver);
    s->seat = NULL;
    s->udp = NULL;
    s->resolver = NULL;
}

/* Deals with a seat that was never let in. Returns true if there is another token to try. */
static bool retry_joining(session *s, const tac_error *error)
{
    bool retries = s->tries_token && error->status == TAC_ERROR_NOT_FOUND;
    if (*s->token || (retries && !strcmp(s->tokens.locked.address, s->address)))
        token_store_unlist(&s->tokens);
    if (!retries) return false;
    close_connection(s);
    s->gone = false;
    return true;
}

/* The seat keeps the latest value of each input, and sends the changes when its next tick begins.
 */
static void send_orders(session *s, match_view *mv)
{
    tac_verdict verdict;
    if (!mv->scene) return;
    controls_sample(&mv->controls, mv->scene, mv->orders.out);
    for (int32_t i = 0; i < tac_commands_count(mv->orders.out); i++) {
        const tac_command *command = tac_commands_at(mv->orders.out, i);
        if (tac_command_input(scene_world(mv->scene), command->kind))
            tac_seat_set_input(s->seat, command->kind, command->arguments[0],
                               command->arguments[1]);
        else if (!tac_seat_give(s->seat, command, &verdict))
            message_log_refuse(&mv->log, verdict.reason);
    }
    tac_commands_clear(mv->orders.out);
}

static void update_markers(session *s, match_view *mv, float seconds)
{
    markers *m = &mv->markers;
    markers_age(m, seconds);
    m->is_allowed = mv->scene && mv->scene->has_map && mv->orders.seat && !s->single_player;
    m->is_armed &= m->is_allowed;
    if (m->has_request)
        session_request(s, mv,
                        (tac_request){TAC_REQUEST_MARK, .x = to_fixed(m->requested.x),
                                      .y = to_fixed(m->requested.y)});
    m->has_request = false;
}

void session_give_up_seat(session *s, match_view *mv)
{
    if (s->seat) send_orders(s, mv);
    token_store_unlist(&s->tokens);
}

/* A spectator who is behind is not shown the result until the playback reaches it. */
static void update_spectator(session *s, match_view *mv, float seconds)
{
    spectator *h = s->spectator;
    if (!h || !mv->scene) return;
    spectator_advance(h, mv, seconds / (session_usual_period(s, mv) * (float)mv->scene->tick_rate));
    if (!s->finished || h->playback.scrubbing ||
        playback_tick(&h->playback) < tac_timeline_last_tick(h->timeline))
        return;
    h->playback.viewer = 0;
    spectator_advance(h, mv, 0);
    spectator_destroy(h);
    s->spectator = NULL;
    mv->dialog = DIALOG_RESULT;
}

/* Once the match is over, its replay lifts the fog and gives every seat's statistics from the
 * start. */
static void show_final_replay(session *s, match_view *mv)
{
    if (!s->finished || !s->has_replay || !mv->scene || s->spectator) return;
    replay_source *r = &s->replay_source;
    if (!r->timeline) {
        s->has_replay = replay_source_open(r, s->replay, s->natives, NULL) &&
                        tac_replay_is_like(r->file.replay, scene_world(mv->scene));
        if (s->has_replay) match_stats_free(&mv->match_stats);
    } else if (!r->scan_error.status && mv->is_mirror &&
               !replay_source_scan(r, mv->scene, &mv->match_stats)) {
        const tac_world *last = tac_timeline_seek(r->timeline, r->next_scanned - 1, &r->scan_error);
        if (!last) return;
        scene_set_viewer(mv->scene, 0);
        scene_show(mv->scene, last);
        mv->is_mirror = mv->is_partial = false;
        tac_buffer_print(&mv->inspector.why, "Open the match's replay to see why.");
    }
}

/* The server stops reporting a defeat when its room goes back to the lobby. */
static void note_defeat(session *s)
{
    s->defeated = (s->finished && s->defeated) || tac_seat_status_of(s->seat).defeated;
}

/* A wait for a command is not lag, and says nothing of the time between ticks. Flashes are timed in
 * ticks, so they are made older for each one that does not come. */
static void pass_wait(session *s, match_view *mv)
{
    if (!mv->scene || !tac_seat_status_of(s->seat).waiting) return;
    s->silence = min_float(s->silence, s->period);
    int32_t idle_ticks = (int32_t)max_float(s->fraction - 1, 0);
    s->fraction -= (float)idle_ticks;
    for (int32_t i = 0; i < mv->scene->flashes.count; i++)
        mv->scene->flashes.items[i].tick -= idle_ticks;
}

bool session_advance(session *s, match_view *mv, float seconds, tac_error *error)
{
    if (!s->seat) return connect_seat(s, error);
    send_orders(s, mv);
    update_markers(s, mv, seconds);
    update_spectator(s, mv, seconds);
    s->lobby_age += seconds;
    s->out_seconds = s->defeated ? s->out_seconds + seconds : 0;
    if (mv->scene) scene_blend(mv->scene, seconds);
    s->silence += seconds;
    s->fraction += seconds / max_float(s->period, 0.001F);
    pass_wait(s, mv);
    tac_seat_event event;
    int64_t now_ns = tac_clock_ns();
    for (int64_t end_ns = now_ns + SLICE_NS;
         !s->gone && now_ns < end_ns && tac_seat_poll(s->seat, now_ns, &event);
         now_ns = tac_clock_ns()) {
        session_take_event(s, mv, &event, tac_clock_ns() - now_ns);
        s->gone = event.kind == TAC_SEAT_FAILED;
        note_defeat(s);
        if (s->gone) *error = s->failure = event.error;
    }
    session_show_next_match(s, mv);
    if (mv->scene && !(s->spectator && s->spectator->behind))
        mv->scene->fraction = min_float(s->fraction, 1);
    if (mv->scene)
        mv->scene->predicted_fraction = from_fixed(tac_seat_prediction_of(s->seat).fraction);
    note_defeat(s);
    show_final_replay(s, mv);
    if (s->gone && !s->admitted) return retry_joining(s, error);
    if (s->finished) return true;
    return !s->gone && (!s->single_player || !tac_seat_status_of(s->seat).reconnecting ||
                        hosting_poll(&s->hosting, error));
}

double session_patience(const session *s)
{
    int64_t next_ns = s->seat ? tac_seat_prediction_of(s->seat).next_tick_ns : INT64_MAX;
    return (double)(next_ns - tac_clock_ns()) / 1e9;
}

void session_disconnect(session *s)
{
    TAC_ASSERT(s->is_reloading && s->seat);
    s->last_lobby = TAC_NEW(tac_lobby);
    *s->last_lobby = *tac_seat_lobby(s->seat);
    s->wanted_seat = tac_seat_status_of(s->seat).seat;
    close_connection(s);
}

session *session_successor(const session *s)
{
    TAC_ASSERT(s->last_lobby);
    session *next = TAC_NEW(session);
    *next = (session){.role = s->wanted_seat ? TAC_ROLE_PLAYER : TAC_ROLE_SPECTATOR,
                      .sync = s->sync,
                      .link = s->link,
                      .wanted_seat = s->wanted_seat,
                      .timeout_ms = s->timeout_ms,
                      .single_player = s->single_player,
                      .skips_lobby = true,
                      .starts_anyway = true,
                      .natives = s->natives};
    TAC_LABEL_SET(next->name, s->name);
    TAC_LABEL_SET(next->password, s->password);
    snprintf(next->address, sizeof next->address, "%.*s", (int)strcspn(s->address, ":"),
             s->address);
    return next;
}

bool session_is_owner(const session *s)
{
    const tac_person *self = session_self(s);
    return self && !s->gone && self->id == session_lobby(s)->owner;
}

bool session_has_guests(const session *s)
{
    return session_is_owner(s) && session_lobby(s)->person_count > 1;
}

void session_stop_hosting(session *s)
{
    if (s->single_player || !session_is_owner(s)) return;
    int32_t stage = session_lobby(s)->stage;
    token_store_unlist(&s->tokens);
    if (stage == TAC_STAGE_PLAYING && session_is_host(s))
        tac_seat_request(s->seat, &(tac_request){TAC_REQUEST_END}, NULL);
    else if ((stage == TAC_STAGE_PLAYING || stage == TAC_STAGE_LOADING) && s->hosting.server)
        tac_process_terminate(s->hosting.server);
}

void session_close(session *s)
{
    if (!s) return;
    /* A token that has only been in a lobby is of no use to someone who leaves it. */
    const tac_lobby *lobby = session_lobby(s);
    if (lobby && lobby->stage == TAC_STAGE_LOBBY && !lobby->resumed && !*s->tokens.locked.address)
        token_store_forget(&s->tokens);
    free(s->last_lobby);
    close_connection(s);
    token_store_unlock(&s->tokens);
    hosting_close(&s->hosting, s->single_player || !s->admitted);
    tac_draft_discard(s->fetched);
    replay_source_close(&s->replay_source);
    spectator_destroy(s->spectator);
    free(s->replay);
    free(s);
}
