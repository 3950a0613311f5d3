/* Driving a seat. */
#include "source/session.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"

enum { SLICE_NS = 12000000, SAVE_PATIENCE_SECONDS = 5 };

const tac_lobby *session_lobby(const session *s)
{
    return s->seat ? tac_seat_lobby(s->seat) : NULL;
}

const tac_person *session_self(const session *s)
{
    const tac_lobby *lobby = session_lobby(s);
    return lobby ? tac_lobby_person(lobby, tac_seat_status_of(s->seat).person) : NULL;
}

bool session_is_host(const session *s)
{
    const tac_person *self = session_self(s);
    return self && self->id == session_lobby(s)->host;
}

void session_ask(session *s, stage *st, tac_request request)
{
    tac_error error;
    if (!tac_seat_request(s->seat, &request, &error)) bulletin_refuse(&st->bulletin, error.message);
}

/* --- The seat's token is kept in a file, so that a window that was closed can come back. */

static const char *ticket_path(tac_buffer *path)
{
    tac_user_folder("logs", path);
    tac_buffer_print(path, "last-seat");
    return tac_buffer_text(path);
}

static void keep_ticket(const session *s)
{
    tac_buffer path = {0};
    words ticket = words_of("%s %s", tac_seat_status_of(s->seat).token, s->address);
    tac_user_folder("logs", &path);
    tac_folder_make(tac_buffer_text(&path), NULL);
    path.size = 0;
    tac_file_write_private(ticket_path(&path), tac_bytes_of_text(ticket.text), NULL);
    tac_buffer_free(&path);
}

bool session_recall(char address[128], char token[TAC_TOKEN_SIZE])
{
    tac_buffer path = {0};
    tac_buffer ticket = {0};
    bool found = tac_file_read(ticket_path(&path), 256, &ticket, NULL) &&
                 sscanf(tac_buffer_text(&ticket), "%32s %127s", token, address) == 2;
    tac_buffer_free(&path);
    tac_buffer_free(&ticket);
    return found;
}

static void session_forget(const char *token)
{
    char address[128];
    char kept[TAC_TOKEN_SIZE];
    tac_buffer path = {0};
    if (session_recall(address, kept) && !strcmp(kept, token)) tac_path_remove(ticket_path(&path));
    tac_buffer_free(&path);
}

/* --- Events. */

static void take_lobby(session *s, stage *st)
{
    const tac_lobby *lobby = session_lobby(s);
    const tac_person *self = session_self(s);
    s->admitted = true;
    for (int32_t i = 0; st->scene && !s->finished && i < lobby->seat_count; i++)
        scene_name_seat(st->scene, i + 1, lobby->seats[i].name);
    if (lobby->stage != TAC_STAGE_LOBBY || !self) return;
    for (int32_t i = 0; s->alone && i < lobby->seat_count; i++) {
        if (lobby->seats[i].computer || lobby->seats[i].person) continue;
        session_ask(s, st, (tac_request){TAC_REQUEST_COMPUTER, .seat = i + 1});
        return;
    }
    if (s->straight && !self->ready)
        session_ask(s, st, (tac_request){TAC_REQUEST_READY, .value = 1});
    s->straight = false;
}

static void take_world(session *s, stage *st)
{
    const tac_world *world = tac_seat_world(s->seat);
    int32_t seat = tac_seat_status_of(s->seat).seat;
    if (!world) return;
    scout_close(&s->scout);
    hindsight_destroy(s->hindsight);
    s->hindsight = seat ? NULL : hindsight_create(world);
    stage_open(st, scene_of_bundle(world->schema, tac_seat_bundle(s->seat)));
    st->is_mirror = true;
    st->orders.seat = st->selection.seat = seat;
    st->meter = (meter){"Time to apply a tick", "Bytes received for it"};
    st->shows_figures = !seat;
    s->started = s->finished = s->has_replay = false;
    s->saved_tick = -1;
    s->period = 1 / (float)world->schema->tick_rate;
    s->bytes_before = tac_seat_status_of(s->seat).bytes_received;
    scene_set_viewer(st->scene, seat);
    scene_show(st->scene, world, true);
    if (session_lobby(s)) take_lobby(s, st);
    tac_error notice;
    if (!tac_bundle_modules_match(tac_seat_bundle(s->seat), s->natives, &notice))
        bulletin_say(&st->bulletin, TAC_NOTICE_HINT, "%s%s", sentence_of(notice.message).text,
                     seat ? " You can still play, as the server runs it." : "");
}

static void take_tick(session *s, stage *st, int64_t time_ns)
{
    const tac_world *world = tac_seat_world(s->seat);
    int64_t bytes = tac_seat_status_of(s->seat).bytes_received;
    if (!world || !st->scene) return;
    if (s->hindsight) {
        hindsight_take(s->hindsight, st, world);
    } else {
        scene_show(st->scene, world, true);
        selection_prune(&st->selection, st->scene);
        stage_hear(st);
    }
    match_stats_note(&st->match_stats, st->scene, s->hindsight ? world : scene_world(st->scene),
                     tac_world_ended(world));
    meter_note(&st->meter, world, time_ns, (size_t)(bytes - s->bytes_before));
    s->bytes_before = bytes;
    /* Ticks come unevenly. Motion keeps to their mean rate, and is never more than one behind. */
    s->period += (clamp(s->silence, 0, 3 * s->period + 0.002F) - s->period) / 16;
    s->part = clamp(s->part - 1, 0, 0.4F);
    s->silence = 0;
}

static void take_start(session *s)
{
    s->started = true;
    s->silence = 0;
    if (!s->alone && s->role == TAC_ROLE_PLAYER) keep_ticket(s);
    if (s->fetched) return;
    free(s->replay);
    s->replay = s->hosting.replay ? tac_duplicate(s->hosting.replay)
                                  : fresh_user_path("replays", TAC_REPLAY_EXTENSION, NULL);
    if (s->replay && !s->hosting.replay) s->fetched = tac_draft_create(s->replay, false, NULL);
    if (s->fetched) tac_seat_fetch_replay(s->seat, tac_draft_sink(s->fetched));
}

static void take_replay(session *s, stage *st, tac_error failure)
{
    if (failure.status) tac_draft_discard(s->fetched);
    /* Another window on this machine may have taken the name meanwhile, for the same match. */
    s->has_replay = !failure.status &&
                    (tac_draft_commit(s->fetched, &failure) || failure.status == TAC_ERROR_USAGE);
    s->fetched = NULL;
    if (!s->has_replay)
        bulletin_say(&st->bulletin, TAC_NOTICE_NEWS, "There is no replay: %s.", failure.message);
}

static void take_chat(const session *s, stage *st, const tac_seat_event *event)
{
    static const char *const audiences[] = {"", " (team)", " (watching)"};
    const tac_person *speaker =
        session_lobby(s) ? tac_lobby_person(session_lobby(s), event->person) : NULL;
    note n = {NOTE_CHAT, words_of("%s", event->text), .seat = speaker ? speaker->seat : 0};
    snprintf(n.speaker, sizeof n.speaker, "%s%s", event->name,
             audiences[tac_min((int32_t)event->audience, 2)]);
    bulletin_post(&st->bulletin, n);
}

static void take_event(session *s, stage *st, const tac_seat_event *event, int64_t time_ns)
{
    bulletin *b = &st->bulletin;
    switch (event->kind) {
    case TAC_SEAT_LOBBY: take_lobby(s, st); break;
    case TAC_SEAT_CONTENT: s->games_heard++; break;
    case TAC_SEAT_CHAT: take_chat(s, st, event); break;
    case TAC_SEAT_DENIED: bulletin_refuse(b, event->text); break;
    case TAC_SEAT_JOINED: take_world(s, st); break;
    case TAC_SEAT_STARTED: take_start(s); break;
    case TAC_SEAT_TICK:
    case TAC_SEAT_RESTORED: take_tick(s, st, time_ns); break;
    case TAC_SEAT_REFUSED: bulletin_refuse(b, event->verdict.reason); break;
    case TAC_SEAT_LOST:
        bulletin_say(b, TAC_NOTICE_ALERT,
                     "Your last orders may not have arrived. Give them again.");
        break;
    case TAC_SEAT_DESYNC:
        bulletin_say(b, TAC_NOTICE_ALERT,
                     "Your copy of the match went wrong. The server is repairing it.");
        break;
    case TAC_SEAT_RECONNECTED: bulletin_say(b, TAC_NOTICE_NEWS, "The connection is back."); break;
    case TAC_SEAT_FETCHED: take_replay(s, st, event->error); break;
    case TAC_SEAT_FINISHED:
        s->finished = true;
        s->has_replay |= s->hosting.replay != NULL;
        st->orders.seat = 0;
        if (!s->hindsight) st->dialogue = DIALOGUE_RESULT;
        session_forget(tac_seat_status_of(s->seat).token);
        break;
    default: break;
    }
}

/* --- Each frame. */

static bool connect_seat(session *s, tac_error *error)
{
    if (s->hosting.log && !s->hosting.port) {
        if (!hosting_poll(&s->hosting, error)) return false;
        if (!s->hosting.port) return true;
        TAC_LABEL_SET(s->address, words_of("%s:%d", s->address, s->hosting.port).text);
    }
    if (!s->resolver) s->resolver = resolver_start(s->address);
    if (!resolver_poll(s->resolver, &s->udp, error)) return true;
    if (!s->udp) return false;
    s->seat = tac_seat_create(
        &(tac_seat_desc){tac_udp_transport(s->udp), *s->name ? s->name : NULL,
                         *s->password ? s->password : NULL, *s->token ? s->token : NULL, s->role,
                         s->wanted_seat, .wants_content = true, .manual_ready = true, .stays = true,
                         .natives = s->natives, .timeout_ms = s->timeout_ms},
        error);
    return s->seat;
}

static void send_orders(session *s, stage *st)
{
    tac_verdict verdict;
    for (int32_t i = 0; i < st->orders.out.count; i++)
        if (!tac_seat_give(s->seat, &st->orders.out.items[i], &verdict))
            bulletin_refuse(&st->bulletin, verdict.reason);
    tac_commands_clear(&st->orders.out);
}

static void tend_save(session *s, stage *st, float seconds)
{
    bool saved = false;
    tac_error error = {.message = "the recording has fallen behind"};
    bool due = floorf(4 * s->save_wait) != floorf(4 * (s->save_wait + seconds));
    s->save_wait = s->save_tick ? s->save_wait + seconds : 0;
    if (!s->save_tick || !due) return;
    hosting_save(&s->hosting, s->save_tick, &saved, &error);
    if (!saved && s->save_wait < SAVE_PATIENCE_SECONDS) return;
    if (saved) s->saved_tick = s->save_tick;
    s->save_tick = 0;
    if (saved)
        bulletin_say(&st->bulletin, TAC_NOTICE_NEWS, "The match is saved.");
    else
        bulletin_say(&st->bulletin, TAC_NOTICE_ALERT, "The match is not saved: %s.", error.message);
}

/* A spectator who is looking back is not told the result before coming to it. */
static void tend_hindsight(session *s, stage *st, float seconds)
{
    hindsight *h = s->hindsight;
    if (!h || !st->scene) return;
    hindsight_advance(h, st, seconds);
    if (!s->finished || h->scrubbing || pace_tick(&h->pace) < tape_last_tick(&h->tape)) return;
    h->viewer = 0;
    hindsight_advance(h, st, 0);
    hindsight_destroy(h);
    s->hindsight = NULL;
    st->dialogue = DIALOGUE_RESULT;
}

/* Once the match is over its replay lifts the fog, and gives everyone's figures from the start. */
static void tell_whole_story(session *s, stage *st)
{
    if (!s->finished || !s->has_replay || !st->scene || s->hindsight) return;
    if (!s->scout.replay_source.replay) {
        s->has_replay = scout_open(&s->scout, s->replay, s->natives, &(tac_error){0}) &&
                        tac_schemas_alike(tac_replay_header(s->scout.replay_source.replay)->schema,
                                          st->scene->schema);
        if (s->has_replay) match_stats_free(&st->match_stats);
    } else if (!s->scout.failure.status && st->is_mirror &&
               !scout_work(&s->scout, st->scene, &st->match_stats)) {
        const tac_world *last = tac_playback_seek(&s->scout.replay_source.playback,
                                                  s->scout.next - 1, &s->scout.failure);
        if (!last) return;
        scene_set_viewer(st->scene, 0);
        scene_show(st->scene, last, false);
        st->is_mirror = false;
        tac_buffer_print(&st->inspector.why, "Open the match's replay to see why.");
    }
}

bool session_advance(session *s, stage *st, float seconds, tac_error *error)
{
    if (!s->seat) return connect_seat(s, error);
    send_orders(s, st);
    tend_hindsight(s, st, seconds);
    s->silence += seconds;
    s->part += seconds / most(s->period, 0.001F);
    tac_seat_event event;
    int64_t now_ns = tac_clock_ns();
    for (int64_t end_ns = now_ns + SLICE_NS;
         !s->gone && now_ns < end_ns && tac_seat_poll(s->seat, now_ns, &event);
         now_ns = tac_clock_ns()) {
        take_event(s, st, &event, tac_clock_ns() - now_ns);
        s->gone = event.kind == TAC_SEAT_FAILED;
        if (s->gone) *error = event.error;
    }
    if (st->scene && !(s->hindsight && s->hindsight->behind)) st->scene->part = least(s->part, 1);
    tend_save(s, st, seconds);
    tell_whole_story(s, st);
    if (s->gone && !s->admitted && *s->token) session_forget(s->token);
    if (s->finished) return true;
    return !s->gone && (!s->alone || !tac_seat_status_of(s->seat).reconnecting ||
                        hosting_poll(&s->hosting, error));
}

void session_close(session *s)
{
    if (!s) return;
    tac_seat_destroy(s->seat);
    tac_udp_destroy(s->udp);
    resolver_release(s->resolver);
    hosting_close(&s->hosting, s->alone || !s->admitted);
    tac_draft_discard(s->fetched);
    scout_close(&s->scout);
    hindsight_destroy(s->hindsight);
    free(s->replay);
    free(s);
}
