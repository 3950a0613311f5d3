/* The list of connections, and each one's steps from opening to being admitted and to closing. */
#include "net/server/connections.h"

/* This many connections may be waiting for admission, however full the room is. */
enum { MIN_UNADMITTED = 16 };

void tac_connections_free(tac_connections *connections)
{
    tac_connections_sweep(connections);
    TAC_ASSERT(!connections->all.count);
    free(connections->all.items);
    tac_secret_wipe(&connections->password, sizeof connections->password);
}

void tac_connections_set_password(tac_connections *connections, const tac_password_key *password)
{
    TAC_ASSERT(!connections->all.count);
    connections->password = *password;
}

void tac_connections_add(tac_connections *connections, const tac_arrival *opened)
{
    int32_t number = opened->connection;
    const tac_room_context *context = connections->context;
    int64_t now_ns = context->clock.now_ns;
    tac_connection *connection = TAC_NEW(tac_connection);
    connection->link = (tac_link){&context->desc.transport, number, &context->clock,
                                  .max_bytes = {[TAC_CHANNEL_CONTROL] = TAC_MAX_GREETING_BYTES}};
    connection->opened_ns = connection->link.received_ns = connection->link.heartbeat_ns = now_ns;
    connection->order = opened->order;
    TAC_APPEND(connections->all, connection);
}

tac_connection *tac_connections_find(const tac_connections *connections, int32_t number)
{
    for (int32_t i = 0; i < connections->all.count; i++) {
        tac_connection *connection = connections->all.items[i];
        if (connection->link.connection == number && !connection->closed) return connection;
    }
    return NULL;
}

tac_connection *tac_connections_to_evict(const tac_connections *connections)
{
    tac_connection *oldest = NULL;
    int32_t waiting = 0;
    for (int32_t i = 0; i < connections->all.count; i++)
        if (!connections->all.items[i]->admitted && !waiting++) oldest = connections->all.items[i];
    return connections->all.count >= TAC_MAX_CONNECTIONS && waiting >= MIN_UNADMITTED ? oldest
                                                                                      : NULL;
}

void tac_connections_sweep(tac_connections *connections)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < connections->all.count; i++) {
        tac_connection *connection = connections->all.items[i];
        if (!connection->closed) {
            connections->all.items[kept++] = connection;
            continue;
        }
        tac_link_free(&connection->link);
        tac_noise_wipe(&connection->handshake.noise);
        tac_buffer_free(&connection->handshake.message);
        free(connection);
    }
    connections->all.count = kept;
}

tac_piece tac_connection_receive(tac_connection *connection, const tac_arrival *arrival,
                                 size_t max_evidence_bytes, tac_bytes *message)
{
    TAC_ASSERT(!connection->closed);
    size_t *limit = &connection->link.max_bytes[TAC_CHANNEL_STREAM];
    if (connection->stream.round && *limit < max_evidence_bytes) *limit = max_evidence_bytes;
    return tac_link_receive(&connection->link, arrival, message);
}

bool tac_connection_read_join(tac_connection *connection, const tac_message *join,
                              tac_goodbye_code *code, tac_error *error)
{
    TAC_ASSERT(join->type == TAC_MESSAGE_JOIN && *connection->key && !connection->admitted);
    tac_join_request *request = &connection->join_request;
    *request =
        (tac_join_request){(tac_role)join->role, (tac_sync)join->sync, join->seat, join->port};
    request->watches_when_out = join->watches_when_out;
    request->only_reclaims = join->only_reclaims;
    bool wants_content = join->wants_content || join->sync != TAC_SYNC_MIRROR;
    connection->stream = (tac_stream_state){&connection->link, wants_content, join->hash};
    if (join->unreliable && connection->link.transport->has_unreliable_channel)
        tac_link_accept_batches(&connection->link, TAC_CHANNEL_STREAM);
    *code = TAC_GOODBYE_NAME;
    if (!tac_player_name_copy(request->name, join->name, error)) return false;
    *code = TAC_GOODBYE_MALFORMED;
    /* A digest has the form of a token. */
    if (join->digest.size && !tac_token_check(join->digest, NULL))
        return TAC_FAIL(error, TAC_ERROR_MALFORMED, "the client sent a malformed digest");
    tac_label_copy(request->digest, sizeof request->digest, join->digest);
    return true;
}

void tac_connection_admit(tac_connection *connection, struct tac_user *user, int32_t id)
{
    TAC_ASSERT(!connection->admitted && !connection->closed);
    connection->admitted = true;
    connection->user = user;
    connection->link.max_bytes[TAC_CHANNEL_CONTROL] = TAC_MAX_CONTROL_BYTES;
    tac_link_send(&connection->link,
                  &(tac_message){TAC_MESSAGE_WELCOME, .person = id,
                                 .unreliable = connection->link.accepts_batches});
}

void tac_connection_deny(tac_connection *connection, int32_t request, const char *reason)
{
    char text[TAC_TEXT_SIZE];
    TAC_LABEL_SET(text, reason);
    tac_shared_buffer *denial = tac_shared_buffer_of_message(
        &(tac_message){TAC_MESSAGE_DENIAL, .code = request, .reason = tac_bytes_of_text(text)});
    tac_link_send_droppable(&connection->link, denial);
    tac_shared_buffer_release(denial);
}

void tac_connection_note_leave(tac_connection *connection) { connection->leaving = true; }

bool tac_connection_note_decline(tac_connection *connection, int32_t round)
{
    if (connection->declined || round != connection->stream.round) return false;
    connection->declined = true;
    return true;
}

void tac_connection_mark_closed(tac_connection *connection)
{
    TAC_ASSERT(!connection->closed && !connection->stream.source);
    connection->closed = true;
    connection->user = NULL;
}
