/* The room's end of each connection's handshake, with limits on how fast handshakes are computed
 * and how fast passwords can be guessed. */
#include "net/protocol/handshake.h"
#include "net/server/rate_limit.h"
#include "net/server/room.h"

/* A handshake has two steps, which take about 0.1 ms each. So handshakes delay a tick by a few
 * milliseconds at most, and take at most about a tenth of the room's time. */
static const tac_rate_limit step_limit = {.burst = 32, .interval_ms = 1};
/* For the wrong passwords of one address. */
static const tac_rate_limit guess_limit = {.burst = 5, .interval_ms = 2000};

bool tac_room_queue_handshake(tac_room *room, tac_connection *connection,
                              const tac_message *message)
{
    tac_pending_handshake *handshake = &connection->handshake;
    TAC_ASSERT(!connection->link.encrypted);
    tac_message_type expected =
        handshake->noise.messages ? TAC_MESSAGE_HANDSHAKE : TAC_MESSAGE_HELLO;
    if (message->type != expected || handshake->waiting) return false;
    handshake->message.size = 0;
    tac_buffer_append(&handshake->message, message->noise.data, message->noise.size);
    handshake->waiting = room->handshakes.any_waiting = true;
    return true;
}

/* Returns the entry for this address. Failing that it returns one that has no debt, or NULL. */
static tac_guesser *find_guesser(tac_handshakes *handshakes, const tac_route *route, int64_t now_ns)
{
    tac_guesser *unused = NULL;
    for (int32_t i = 0; i < TAC_KEPT_GUESSERS; i++) {
        tac_guesser *guesser = &handshakes->guessers[i];
        if (!strncmp(guesser->address, route->address, sizeof guesser->address)) return guesser;
        if (guesser->paid_ns <= now_ns) unused = guesser;
    }
    return unused;
}

static void refuse_invalid(tac_room *room, tac_connection *connection)
{
    tac_room_disconnect(room, connection, TAC_GOODBYE_MALFORMED,
                        "the client sent an invalid handshake");
}

static bool is_proof_right(const tac_room *room, tac_connection *connection)
{
    tac_pending_handshake *handshake = &connection->handshake;
    return tac_handshake_check_proof(&handshake->noise, &connection->link,
                                     tac_buffer_bytes(&handshake->message),
                                     &room->connections.password, connection->key);
}

/* An address that is over its limit is refused before its proof is looked at, so that the answer
 * says nothing of the guess. */
static void check_password(tac_room *room, tac_connection *connection)
{
    int64_t now_ns = room->context.clock.now_ns;
    tac_route route = tac_link_route(&connection->link);
    tac_guesser *guesser = find_guesser(&room->handshakes, &route, now_ns);
    if (!connection->handshake.message.size) {
        tac_room_disconnect(room, connection, TAC_GOODBYE_PASSWORD, "the server needs a password");
    } else if (!guesser || !tac_rate_limit_allows(guess_limit, guesser->paid_ns, now_ns)) {
        tac_room_disconnect(room, connection, TAC_GOODBYE_FLOOD,
                            "too many wrong passwords have been tried; wait a few seconds");
    } else if (!is_proof_right(room, connection)) {
        memcpy(guesser->address, route.address, sizeof guesser->address);
        tac_rate_limit_charge(guess_limit, &guesser->paid_ns, now_ns);
        tac_room_disconnect(room, connection, TAC_GOODBYE_PASSWORD, "the password is wrong");
    }
}

static void take_step(tac_room *room, tac_connection *connection)
{
    tac_pending_handshake *handshake = &connection->handshake;
    const tac_password_key *password = &room->connections.password;
    handshake->waiting = false;
    if (!handshake->noise.messages) {
        if (!tac_handshake_answer_hello(&handshake->noise, &connection->link,
                                        tac_buffer_bytes(&handshake->message), password))
            refuse_invalid(room, connection);
    } else if (*password->key) {
        check_password(room, connection);
    } else if (!is_proof_right(room, connection)) {
        refuse_invalid(room, connection);
    }
}

/* The oldest connection goes first, so a handshake that has begun is not held up by newer ones. */
int64_t tac_room_advance_handshakes(tac_room *room)
{
    tac_handshakes *handshakes = &room->handshakes;
    for (int32_t i = 0; handshakes->any_waiting && i < room->connections.all.count; i++) {
        tac_connection *connection = room->connections.all.items[i];
        if (connection->closed || !connection->handshake.waiting) continue;
        if (!tac_rate_limit_charge(step_limit, &handshakes->paid_ns, room->context.clock.now_ns))
            return TAC_MILLISECONDS(step_limit.interval_ms);
        take_step(room, connection);
    }
    handshakes->any_waiting = false;
    return INT64_MAX;
}
