/* An attempt to reach a room: opening a connection, and the client's end of the handshake.
 *
 * Until the attempt has succeeded, anyone on the network may have written what it receives. So it
 * is kept apart from the seat's link, and all that it can do to the seat is to fail. */
#include "net/client/attempt.h"

#include "net/protocol/handshake.h"

void tac_attempt_begin(tac_attempt *attempt, const tac_transport *transport,
                       const tac_net_clock *clock, const char *elsewhere)
{
    TAC_ASSERT(attempt->stage == TAC_ATTEMPT_NONE);
    int32_t number = transport->open(transport->context, elsewhere);
    if (number < 0) return;
    attempt->stage = TAC_ATTEMPT_OPENING;
    attempt->link = (tac_link){transport, number, clock,
                               .max_bytes = {TAC_MAX_CONTROL_BYTES, TAC_MAX_STREAM_BYTES}};
}

/* Forgets the attempt, without telling the transport. */
static void forget(tac_attempt *attempt)
{
    tac_link_free(&attempt->link);
    tac_noise_wipe(&attempt->noise);
    attempt->stage = TAC_ATTEMPT_NONE;
}

void tac_attempt_cancel(tac_attempt *attempt)
{
    if (attempt->stage == TAC_ATTEMPT_NONE) return;
    const tac_transport *transport = attempt->link.transport;
    transport->abandon(transport->context, attempt->link.connection);
    forget(attempt);
}

/* The connection is closed, and not abandoned, so that the room need not wait for it. */
static tac_attempt_result give_up(tac_attempt *attempt, tac_attempt_result result)
{
    const tac_transport *transport = attempt->link.transport;
    transport->close(transport->context, attempt->link.connection);
    forget(attempt);
    return result;
}

static tac_attempt_result fail_as_malformed(tac_attempt *attempt, tac_error *error)
{
    tac_error_set(error, TAC_ERROR_NETWORK,
                  "the server sent a malformed handshake; is it a Tactus server?");
    return give_up(attempt, TAC_ATTEMPT_REFUSED);
}

static tac_attempt_result answer_server(tac_attempt *attempt, tac_credentials *own,
                                        tac_bytes message, tac_error *error)
{
    char salt[TAC_TOKEN_SIZE];
    if (!tac_handshake_read_salt(&attempt->noise, message, salt))
        return fail_as_malformed(attempt, error);
    attempt->has_password = *salt;
    if (!*salt && own->requires_password) {
        tac_error_set(error, TAC_ERROR_REFUSED,
                      "the server has no password, so it may not be the one that you want; to join "
                      "it all the same, give no password");
        return give_up(attempt, TAC_ATTEMPT_REFUSED);
    }
    attempt->stage = TAC_ATTEMPT_SENT_PROOF;
    if (*salt && !own->password) {
        /* The room answers an empty proof with a goodbye, and reports why it has refused. */
        tac_link_send(&attempt->link, &(tac_message){TAC_MESSAGE_HANDSHAKE});
        return TAC_ATTEMPT_GOES_ON;
    }
    if (*salt) tac_password_key_derive(&own->key, own->password, salt);
    tac_handshake_send_proof(&attempt->noise, &attempt->link, own->token,
                             *salt ? &own->key : &(tac_password_key){0});
    return TAC_ATTEMPT_GOES_ON;
}

static tac_attempt_result receive_plain(tac_attempt *attempt, tac_credentials *own,
                                        const tac_message *message, tac_error *error)
{
    if (message->type == TAC_MESSAGE_HANDSHAKE && attempt->stage == TAC_ATTEMPT_SENT_HELLO)
        return answer_server(attempt, own, message->noise, error);
    if (message->type != TAC_MESSAGE_GOODBYE) return fail_as_malformed(attempt, error);
    if (message->code == TAC_GOODBYE_TIMEOUT) return give_up(attempt, TAC_ATTEMPT_LOST);
    tac_error_set(error, TAC_ERROR_REFUSED, "refused: %.*s", (int)message->reason.size,
                  (const char *)message->reason.data);
    return give_up(attempt, TAC_ATTEMPT_REFUSED);
}

static tac_attempt_result receive_packet(tac_attempt *attempt, tac_credentials *own,
                                         const tac_arrival *arrival, tac_error *error)
{
    tac_bytes bytes;
    if (tac_packet_read_plain(arrival, &bytes)) {
        tac_record_reader reader = {0};
        tac_message message;
        tac_attempt_result result =
            tac_message_read(&reader, bytes, TAC_FROM_ROOM, TAC_CHANNEL_CONTROL, &message)
                ? receive_plain(attempt, own, &message, error)
                : fail_as_malformed(attempt, error);
        tac_record_reader_free(&reader);
        return result;
    }
    if (!attempt->link.encrypted) return fail_as_malformed(attempt, error);
    /* The room's first packet is a heartbeat, whose only use is to be decrypted. */
    switch (tac_link_receive(&attempt->link, arrival, &bytes)) {
    case TAC_PIECE_DROPPED: return TAC_ATTEMPT_GOES_ON;
    case TAC_PIECE_LAST: return TAC_ATTEMPT_SUCCEEDED;
    default: return give_up(attempt, TAC_ATTEMPT_LOST);
    }
}

tac_attempt_result tac_attempt_receive(tac_attempt *attempt, tac_credentials *own,
                                       const tac_arrival *arrival, tac_error *error)
{
    TAC_ASSERT(tac_attempt_owns(attempt, arrival));
    if (arrival->kind == TAC_ARRIVAL_CLOSED) {
        forget(attempt);
        return TAC_ATTEMPT_LOST;
    }
    if (attempt->stage != TAC_ATTEMPT_OPENING)
        return arrival->kind == TAC_ARRIVAL_PACKET ? receive_packet(attempt, own, arrival, error)
                                                   : TAC_ATTEMPT_GOES_ON;
    if (arrival->kind == TAC_ARRIVAL_OPENED) {
        attempt->stage = TAC_ATTEMPT_SENT_HELLO;
        tac_handshake_send_hello(&attempt->noise, &attempt->link);
    }
    return TAC_ATTEMPT_GOES_ON;
}

void tac_attempt_take_link(tac_attempt *attempt, tac_link *link)
{
    TAC_ASSERT(attempt->stage == TAC_ATTEMPT_SENT_PROOF && attempt->link.encrypted);
    tac_link_free(link);
    *link = attempt->link;
    link->heartbeat_ns = link->clock->now_ns;
    tac_secret_wipe(attempt, sizeof *attempt);
}
