/* Standing by. */
#include "standby.h"

#include "archive.h"
#include "cli/events.h"
#include "net/protocol/link.h"
#include "net/seat.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "platform/signals.h"

typedef struct standby {
    const server_options *options;
    bool json;
    tac_visit visit;
    bool asked_for_admission;

    tac_roster roster; /* the latest */
    tac_recording *copy;
    char *path;
    uint64_t bytes;
    bool fetching; /* on this connection */
    bool caught_up, whole;
    tac_error failure;
    tac_buffer name;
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
    tac_recording *copy = s->copy;
    s->copy = NULL;
    return tac_recording_close(copy, s->failure.status ? NULL : &s->failure);
}

/* A server that has been resumed may have rewritten what was copied, so that starts again. */
static bool open_copy(standby *s)
{
    tac_recording_options options = s->options->recording;
    if (s->path) options = (tac_recording_options){s->path, .overwrite = true};
    const tac_lobby *lobby = tac_seat_lobby(s->visit.seat);
    if (!close_copy(s) ||
        !tac_recording_open(&s->copy, &options, lobby ? lobby->setup.game : "match", true,
                            &s->failure))
        return false;
    if (!s->path) s->path = tac_duplicate(tac_recording_path(s->copy));
    s->bytes = 0;
    s->caught_up = false;
    return true;
}

static void take_roster(standby *s, tac_bytes record)
{
    tac_roster roster;
    if (!tac_record_read(&tac_roster_form, record, &roster)) {
        tac_error_set(&s->failure, TAC_ERROR_NETWORK, "the server sent a malformed roster");
        return;
    }
    /* A match that has followed this one must not take the place of its replay. */
    if (s->copy && roster.seed != s->roster.seed) {
        tac_error_set(&s->failure, TAC_ERROR_NETWORK, "the server has gone on to another match");
        return;
    }
    bool same =
        s->copy && roster.match == s->roster.match && roster.resumptions == s->roster.resumptions;
    if (!same && !open_copy(s)) return;
    TAC_LABEL_SET(roster.address, s->options->address);
    roster.port = s->options->port;
    s->roster = roster;
    tac_buffer packed = {0};
    tac_record_write(&tac_roster_form, &roster, &packed);
    tac_file_write_private(tokens_path(s->path, &s->name), tac_buffer_bytes(&packed), &s->failure);
    tac_buffer_free(&packed);
    if (!s->fetching)
        tac_seat_send(s->visit.seat, &(tac_message){TAC_MESSAGE_FETCH, .offset = s->bytes});
    s->fetching = true;
}

static void take_piece(standby *s, const tac_message *piece)
{
    if (piece->code == TAC_FETCH_FAILED) {
        s->failure.status = TAC_ERROR_REFUSED;
        tac_label_copy(s->failure.message, sizeof s->failure.message, piece->reason);
    }
    if (!s->copy || s->failure.status || piece->offset != s->bytes) return;
    tac_sink sink = tac_recording_sink(s->copy);
    if (!sink.write(sink.context, piece->bytes, &s->failure)) return;
    s->bytes += piece->bytes.size;
    s->whole = piece->code == TAC_FETCH_WHOLE;
    if (s->caught_up || s->bytes < piece->size) return;
    s->caught_up = true;
    report(s, "ready", "up to date, in ");
}

static void listen_to_server(void *context, const tac_message *message)
{
    standby *s = context;
    if (s->failure.status) return;
    if (message->type == TAC_MESSAGE_WELCOME) s->fetching = false;
    if (message->type == TAC_MESSAGE_ROSTER) take_roster(s, message->record);
    if (message->type == TAC_MESSAGE_REPLAY) take_piece(s, message);
}

static void note_lobby(standby *s)
{
    const tac_lobby *lobby = tac_seat_lobby(s->visit.seat);
    const tac_person *self = tac_lobby_person(lobby, tac_seat_status_of(s->visit.seat).person);
    if (!self || s->asked_for_admission || s->copy) return;
    s->asked_for_admission = true;
    if (self->ready)
        report(s, "admitted", "admitted");
    else
        report(s, "waiting", "waiting for the host to admit this standby");
}

/* True if the server was lost while the copy was up to date. */
static bool follow(standby *s)
{
    while (!s->whole && !s->failure.status && !tac_stop_signal_poll()) {
        tac_seat_event event;
        if (!tac_visit_poll(&s->visit, &event)) continue;
        if (event.kind == TAC_SEAT_LOBBY) note_lobby(s);
        if (event.kind != TAC_SEAT_FAILED) continue;
        if (s->caught_up && tac_seat_status_of(s->visit.seat).reconnecting &&
            event.error.status == TAC_ERROR_NETWORK)
            return true;
        s->failure = event.error;
    }
    return false;
}

bool stand_by(server_options *options, bool json, char **copy, tac_error *error)
{
    /* It holds its port meanwhile, and answers nobody. */
    tac_udp *claim = tac_udp_listen(
        options->address, (uint16_t)(options->port == NOT_GIVEN ? TAC_DEFAULT_PORT : options->port),
        error);
    if (!claim) return false;
    options->port = tac_udp_port(claim);
    standby *s = TAC_NEW(standby);
    *s = (standby){options, json};
    int32_t timeout_ms = options->timeout_seconds == NOT_GIVEN ? TAC_DEFAULT_TIMEOUT_MS
                                                               : 1000 * options->timeout_seconds;
    tac_seat_desc desc = {.name = options->name,
                          .password = options->password.text,
                          .role = TAC_ROLE_STANDBY,
                          .timeout_ms = timeout_ms};
    bool lost = false;
    if (tac_visit_open(&s->visit, options->standby_for, desc, &s->failure)) {
        tac_seat_set_listener(s->visit.seat, listen_to_server, s, (uint16_t)options->port);
        lost = follow(s);
    }
    tac_visit_close(&s->visit);
    tac_udp_destroy(claim);
    bool sound = close_copy(s) && !s->failure.status;
    if (sound && s->whole) tac_path_remove(tokens_path(s->path, &s->name));
    if (sound && lost) report(s, "taking_over", "the server is lost; carrying on from ");
    if (sound && s->whole) report(s, "over", "the match is over; its replay is ");
    if (!sound) *error = s->failure;
    if (!sound) tac_error_prefix(error, "%s", options->standby_for);
    *copy = sound && lost ? tac_duplicate(s->path) : NULL;
    tac_buffer_free(&s->name);
    free(s->path);
    free(s);
    return sound;
}
