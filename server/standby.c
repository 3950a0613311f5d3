/* Writing a standby's copy of a match to disk, and deciding when to take the match over. */
#include "standby.h"

#include "archive.h"
#include "cli/events.h"
#include "platform/paths.h"

typedef struct standby {
    const server_options *options;
    bool json;
    tac_watchdog *watchdog;
    tac_udp_seat client;
    bool reported_admission;
    bool server_is_open; /* it has no password */

    tac_recording *copy; /* NULL until the copy has begun */
    char *path;          /* of the copy, or NULL likewise */
    bool caught_up;      /* the copy is up to date, so the match could be resumed from it */
    bool whole;          /* the match is over, and the copy is complete */
    bool server_lost;    /* while the copy was up to date */
    tac_error failure;
    tac_buffer name; /* working memory for the path of the tokens file */
} standby;

static void report(const standby *s, const char *state, const char *sentence)
{
    tac_json line = tac_event_begin("standby");
    tac_json_text(&line, "state", state);
    tac_json_int(&line, "port", s->options->port);
    tac_json_text(&line, "replay", s->path);
    tac_event_print(&line, s->json, "standing by for %s: %s%s", s->options->standby_for, sentence,
                    s->path ? s->path : "");
}

static bool close_copy(standby *s)
{
    if (!s->copy) return true;
    bool written = tac_recording_finish(s->copy, s->whole, s->failure.status ? NULL : &s->failure);
    free(s->path);
    s->path = tac_duplicate(tac_recording_path(s->copy));
    tac_recording_close(s->copy, NULL);
    s->copy = NULL;
    return written;
}

/* Opens the copy's file, or empties it if the copy is starting again. */
static void open_copy(standby *s)
{
    const tac_lobby *lobby = tac_seat_lobby(s->client.seat);
    s->caught_up = false;
    if (!close_copy(s)) return;
    tac_recording_options options = s->options->recording;
    if (s->path) options = (tac_recording_options){s->path, .overwrite = true};
    if (tac_recording_open(&s->copy, &options, lobby ? lobby->setup.game : "match", true,
                           &s->failure) &&
        !s->path)
        s->path = tac_duplicate(tac_recording_path(s->copy));
    /* A standby is not told whether a match that ends may yet be resumed. */
    if (!lobby || lobby->has_secrets) tac_recording_keep_private(s->copy);
}

static bool write_copy(void *context, tac_bytes bytes, tac_error *error)
{
    tac_sink sink = tac_recording_sink(((standby *)context)->copy);
    return sink.write(sink.context, bytes, error);
}

/* Says once whether the host still has to admit this standby. */
static void report_admission(standby *s)
{
    const tac_lobby *lobby = tac_seat_lobby(s->client.seat);
    const tac_person *self = tac_lobby_person(lobby, tac_seat_status_of(s->client.seat).person);
    if (!self || s->reported_admission || s->copy) return;
    s->reported_admission = true;
    if (self->ready)
        report(s, "admitted", "admitted");
    else
        report(s, "waiting", "waiting for the host to admit this standby");
}

static void handle_event(standby *s, const tac_seat_event *event)
{
    const tac_seat *seat = s->client.seat;
    switch (event->kind) {
    case TAC_SEAT_LOBBY: report_admission(s); break;
    case TAC_SEAT_COPY_BEGUN: open_copy(s); break;
    case TAC_SEAT_ROSTER: tac_recording_set_tokens(s->copy, tac_seat_roster(seat)); break;
    case TAC_SEAT_CAUGHT_UP:
        s->caught_up = true;
        s->server_is_open = tac_seat_status_of(seat).room_is_open;
        report(s, "ready", "up to date, in ");
        break;
    case TAC_SEAT_FETCHED: s->whole = true; break;
    case TAC_SEAT_FAILED:
        s->server_lost = s->caught_up && tac_seat_status_of(seat).reconnecting &&
                         event->error.status == TAC_ERROR_NETWORK;
        if (!s->server_lost) s->failure = event->error;
        break;
    default: break;
    }
}

static void follow_server(standby *s)
{
    const server_options *o = s->options;
    int32_t timeout_ms =
        o->timeout_seconds == NOT_GIVEN ? TAC_DEFAULT_TIMEOUT_MS : 1000 * o->timeout_seconds;
    tac_seat_desc desc = {.name = o->name,
                          .password = o->password.text,
                          .role = TAC_ROLE_STANDBY,
                          .timeout_ms = timeout_ms};
    if (tac_udp_seat_open(&s->client, o->standby_for, desc, &s->failure))
        tac_seat_stand_by(s->client.seat, o->address, (uint16_t)o->port, (tac_sink){s, write_copy},
                          &s->failure);
    while (!s->whole && !s->server_lost && !s->failure.status &&
           !tac_watchdog_stop_signals(s->watchdog)) {
        tac_seat_event event;
        if (tac_udp_seat_poll(&s->client, &event)) handle_event(s, &event);
    }
    tac_udp_seat_close(&s->client);
}

bool stand_by(server_options *options, tac_watchdog *watchdog, bool json, char **copy,
              tac_error *error)
{
    /* The port is bound now, so that it is still free at a takeover. Nothing is answered on it. */
    uint16_t port = (uint16_t)(options->port == NOT_GIVEN ? TAC_DEFAULT_PORT : options->port);
    tac_udp *reserved = tac_udp_listen(options->address, port, error);
    if (!reserved) return false;
    options->port = tac_udp_port(reserved);
    standby s = {options, json, watchdog};
    follow_server(&s);
    tac_udp_destroy(reserved);
    /* A password from the environment that went unused would lock the match's clients out. */
    if (s.server_is_open) options->password.text = NULL;
    bool ok = close_copy(&s) && !s.failure.status;
    if (ok && s.whole) tac_path_remove(tokens_path(s.path, &s.name));
    if (ok && s.server_lost) report(&s, "taking_over", "the server is lost; carrying on from ");
    if (ok && s.whole) report(&s, "over", "the match is over; its replay is ");
    if (!ok)
        tac_error_set(error, s.failure.status, "%s: %s", options->standby_for, s.failure.message);
    *copy = ok && s.server_lost ? tac_duplicate(s.path) : NULL;
    tac_buffer_free(&s.name);
    free(s.path);
    return ok;
}
