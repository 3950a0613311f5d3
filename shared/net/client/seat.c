/* Creating and polling a seat, and what its owner can read from it or ask of it. */
#include "net/client/seat.h"

enum { DEFAULT_TIMEOUT_MS = 30000, ARRIVALS_PER_POLL = 4096 };

tac_seat *tac_seat_create(const tac_seat_desc *desc, tac_error *error)
{
    tac_seat *seat = TAC_NEW(tac_seat);
    *seat =
        (tac_seat){TAC_CLIENT_CONNECTING, *desc, .match.lockstep = desc->sync == TAC_SYNC_LOCKSTEP};
    if (seat->desc.timeout_ms <= 0) seat->desc.timeout_ms = DEFAULT_TIMEOUT_MS;
    if (!tac_player_name_copy(seat->name, tac_bytes_of_text(desc->name), error) ||
        (desc->token && !tac_token_check(tac_bytes_of_text(desc->token), error)) ||
        !((desc->seat >= 0 && desc->seat <= TAC_MAX_SEATS) ||
          TAC_FAIL(error, TAC_ERROR_USAGE, "a seat is from 1 to %d", TAC_MAX_SEATS))) {
        free(seat);
        return NULL;
    }
    TAC_LABEL_SET(seat->status.token, desc->token);
    if (!desc->token) tac_token_make(&desc->transport, seat->status.token);
    seat->connection.credentials =
        (tac_credentials){seat->status.token, desc->password ? tac_duplicate(desc->password) : NULL,
                          desc->password && !desc->allows_open_room};
    return seat;
}

void tac_seat_destroy(tac_seat *seat)
{
    if (!seat) return;
    tac_seat_close(seat);
    tac_link_free(&seat->connection.link);
    tac_record_reader_free(&seat->connection.reader);
    tac_seat_free_match(seat);
    tac_seat_forget_inputs(seat);
    tac_commands_free(&seat->prediction.commands);
    free(seat->prediction.ticks.items);
    tac_buffer_free(&seat->standby.roster);
    free(seat->events.items);
    free(seat->lobby);
    free(seat->health);
    free(seat->map);
    tac_buffer_free(&seat->map_record);
    char *password = seat->connection.credentials.password;
    if (password) tac_secret_wipe(password, strlen(password));
    free(password);
    tac_secret_wipe(seat, sizeof *seat);
    free(seat);
}

void tac_seat_set_tamperer(tac_seat *seat, tac_tamperer *tamperer, void *context)
{
    seat->tamperer = tamperer;
    seat->tamperer_context = context;
}

const tac_fault *tac_seat_plant_fault(tac_seat *seat, int32_t tick)
{
    seat->fault = (tac_fault){tick};
    tac_seat_set_tamperer(seat, tac_fault_plant, &seat->fault);
    return &seat->fault;
}

const tac_lobby *tac_seat_lobby(const tac_seat *seat) { return seat->lobby; }
const tac_health *tac_seat_health(const tac_seat *seat) { return seat->health; }
const tac_bundle *tac_seat_bundle(const tac_seat *seat) { return &seat->match.game.bundle; }

const tac_lobby_map *tac_seat_lobby_map(const tac_seat *seat)
{
    return seat->map && seat->map->width && seat->map->height ? seat->map : NULL;
}

const tac_world *tac_seat_world(const tac_seat *seat)
{
    return seat->match.replica.verified ? tac_replica_world(&seat->match.replica) : NULL;
}

const tac_content *tac_seat_content(tac_seat *seat, tac_error *error)
{
    return tac_game_copy_load(&seat->match.game, seat->desc.natives, error);
}

tac_files tac_seat_files(const tac_seat *seat, const char **entry)
{
    tac_content_desc game = tac_bundle_desc(tac_seat_bundle(seat));
    if (entry) *entry = game.entry;
    return game.entry ? game.files : (tac_files){0};
}

tac_seat_status tac_seat_status_of(const tac_seat *seat)
{
    const tac_world *world = tac_seat_world(seat);
    tac_seat_status status = seat->status;
    /* A lobby may be older or newer than the match's stream, so it cannot say whose world this is.
     */
    if (tac_seat_is_in_match(seat)) status.seat = seat->match.seat;
    status.sync = seat->match.replica.predictor ? TAC_SYNC_PREDICT
                  : seat->match.lockstep        ? TAC_SYNC_LOCKSTEP
                                                : TAC_SYNC_MIRROR;
    status.defeated = world && (status.seat || seat->desc.seat) && seat->match.defeated;
    status.waiting = tac_seat_is_waiting(seat);
    if (tac_client_is_connected(seat->state))
        status.round_trip_ms = tac_link_route(&seat->connection.link).round_trip_ms;
    return status;
}

bool tac_seat_request(tac_seat *seat, const tac_request *request, tac_error *error)
{
    char text[TAC_TEXT_SIZE];
    if (!tac_client_is_admitted(seat->state) || !seat->lobby || seat->status.reconnecting)
        return TAC_FAIL(error, TAC_ERROR_NETWORK, "the server is out of reach");
    if (!TAC_LABEL_SET(text, request->text))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "a text is at most %d bytes of UTF-8, with no control codes",
                        TAC_TEXT_SIZE - 1);
    const tac_setup *setup = request->setup;
    if (request->kind > TAC_REQUEST_SEAT_PARAM || request->person < 0 || request->value < 0 ||
        request->seat < 0 || request->seat > TAC_MAX_SEATS ||
        (setup && (setup->param_count < 0 || setup->param_count > TAC_LOBBY_PARAMS)))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a number in the request is out of its range");
    tac_buffer record = {0};
    if (setup) tac_record_write(&tac_setup_form, setup, &record);
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_REQUEST, .code = (int32_t)request->kind,
                                       .person = request->person, .seat = request->seat,
                                       .value = request->value, .text = tac_bytes_of_text(text),
                                       .record = tac_buffer_bytes(&record),
                                       .edition = seat->lobby->edition, .x = request->x,
                                       .y = request->y});
    tac_buffer_free(&record);
    return true;
}

/* --- Events. */

tac_seat_event *tac_seat_add_event(tac_seat *seat, tac_seat_event_kind kind)
{
    TAC_ASSERT(seat->state != TAC_CLIENT_CLOSED);
    TAC_APPEND(seat->events, (tac_seat_event){kind, seat->match.tick});
    return &seat->events.items[seat->events.count - 1];
}

void tac_seat_fail(tac_seat *seat, tac_status status, const char *format, ...)
{
    tac_buffer reason = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&reason, format, arguments);
    va_end(arguments);
    tac_error error = {status};
    tac_label_copy(error.message, sizeof error.message, tac_buffer_bytes(&reason));
    tac_buffer_free(&reason);

    tac_seat_fail_fetch(seat, error.message);
    tac_seat_finish_if_done(seat, true);
    if (seat->state == TAC_CLIENT_CLOSED) return;
    tac_seat_abandon_commands(seat);
    tac_seat_add_event(seat, TAC_SEAT_FAILED)->error = error;
    tac_seat_close(seat);
}

/* --- Polling. */

static void send_pending(tac_seat *seat)
{
    if (tac_client_is_connected(seat->state)) {
        tac_seat_send_turn(seat);
        tac_seat_request_replay(seat);
        tac_link_pump(&seat->connection.link, 0, false);
    }
    seat->desc.transport.flush(seat->desc.transport.context);
}

/* Works until there is an event for the owner, or nothing more to do. */
static void work(tac_seat *seat)
{
    const tac_transport *transport = &seat->desc.transport;
    tac_seat_free_expired(seat);
    tac_seat_advance_time(seat);
    send_pending(seat);
    tac_arrival arrival;
    for (int32_t i = 0; i < ARRIVALS_PER_POLL; i++) {
        if (!tac_seat_receive_batched(seat)) {
            if (!transport->receive(transport->context, &arrival)) break;
            tac_seat_receive_arrival(seat, &arrival);
        }
        if (seat->events.count) return;
    }
    tac_seat_finish_if_done(seat, false);
    if (seat->state != TAC_CLIENT_CLOSED) tac_seat_check_connection(seat);
    if (seat->events.count) return;
    send_pending(seat);
    tac_seat_predict(seat);
    tac_seat_pass_idle_tick(seat);
}

bool tac_seat_poll(tac_seat *seat, int64_t now_ns, tac_seat_event *event)
{
    tac_net_clock_set(&seat->clock, now_ns);
    if (!seat->events.count && seat->state != TAC_CLIENT_CLOSED) work(seat);
    if (!seat->events.count) return false;
    *event = seat->events.items[0];
    memmove(seat->events.items, seat->events.items + 1,
            (size_t)--seat->events.count * sizeof *event);
    return true;
}

tac_match *tac_seat_match(const tac_seat *seat) { return seat->match.replica.driver; }
