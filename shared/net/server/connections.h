/* A room's connections, from when each opens until it is freed, and the password that
 * guards them. */
#ifndef TAC_NET_SERVER_CONNECTIONS_H
#define TAC_NET_SERVER_CONNECTIONS_H

#include "net/server/replay_transfer.h"
#include "net/server/reports.h"
#include "net/server/stream.h"
#include "net/server/timing.h"

/* What a client asked for in its `join`. */
typedef struct tac_join_request {
    tac_role role;
    tac_sync sync;
    int32_t seat; /* the seat that it would like, or 0 */
    int32_t port; /* where a standby would listen */
    char name[TAC_NAME_SIZE];
    char digest[TAC_TOKEN_SIZE]; /* of its token, for a claim that release 1.0 stored; or "" */
    bool only_reclaims, watches_when_out;
} tac_join_request;

/* A connection's handshake, until its link is encrypted. Only handshakes.c changes it. */
typedef struct tac_pending_handshake {
    tac_noise noise;
    tac_buffer message; /* the client's latest Noise message */
    bool waiting;       /* that message has yet to be read */
} tac_pending_handshake;

typedef struct tac_connection {
    tac_link link;
    int64_t opened_ns;
    uint64_t order; /* as in tac_arrival */
    tac_pending_handshake handshake;
    char key[TAC_KEY_SIZE]; /* the client's public key, once the handshake has proved it */
    tac_join_request join_request;
    bool admitted;
    bool declined; /* it has said that it cannot load the game, so it is sent only views */
    bool watches;  /* its player is out, and is streamed to as a spectator */
    bool leaving;  /* it has sent `leave`, so its seat is not kept when the connection ends */
    bool closed;   /* nothing more may be sent to it, and the next sweep frees it */
    struct tac_user *user; /* NULL before it is admitted, after it is closed, and for a monitor */

    /* Each of these is changed only by the part that declares its type. */
    tac_stream_state stream;
    tac_replay_download download;
    tac_report_state reports;
    tac_client_timing timing;
} tac_connection;

/* To make one, set `context` and leave the rest zero. */
typedef struct tac_connections {
    const tac_room_context *context;
    tac_password_key password;
    TAC_ARRAY(tac_connection *) all; /* oldest first */
} tac_connections;

static inline bool tac_route_is_loopback(tac_route route)
{
    return !strncmp(route.address, "127.", 4);
}

/* Every connection must have been closed. */
void tac_connections_free(tac_connections *connections);
void tac_connections_set_password(tac_connections *connections, const tac_password_key *password);
/* Adds a connection that the transport has opened. */
void tac_connections_add(tac_connections *connections, const tac_arrival *opened);
/* Returns the open connection with the transport's number, or NULL. */
tac_connection *tac_connections_find(const tac_connections *connections, int32_t number);
/* If there is no room for another connection, returns the one that has waited longest without being
 * admitted, which must make way. Otherwise returns NULL. */
tac_connection *tac_connections_to_evict(const tac_connections *connections);
/* Frees the connections that have been closed. */
void tac_connections_sweep(tac_connections *connections);

/* Takes in a packet, as tac_link_receive does. Once the client has been sent a match, its messages
 * on the stream channel may have up to `max_evidence_bytes`. */
tac_piece tac_connection_receive(tac_connection *connection, const tac_arrival *arrival,
                                 size_t max_evidence_bytes, tac_bytes *message);
/* Fills in the join request. If the name or the digest is bad, it returns false with the code and
 * the reason for a goodbye. */
bool tac_connection_read_join(tac_connection *connection, const tac_message *join,
                              tac_goodbye_code *code, tac_error *error);
/* Sends `welcome` with the user's id. A monitor has no user, and the id 0. */
void tac_connection_admit(tac_connection *connection, struct tac_user *user, int32_t id);
/* Sends a `denial` for a tac_request_kind, unless the client has left too much unread. */
void tac_connection_deny(tac_connection *connection, int32_t request, const char *reason);
/* Handles `leave`. The client then closes the connection. If the room did so too, the two ends'
 * ENet disconnects could cross, and neither would be acknowledged. */
void tac_connection_note_leave(tac_connection *connection);
/* Handles `decline`. Returns false if it is a repeat or is for another round. Otherwise the stream
 * must be restarted. */
bool tac_connection_note_decline(tac_connection *connection, int32_t round);
/* Marks the connection as closed. Its stream must have been unsubscribed. */
void tac_connection_mark_closed(tac_connection *connection);

#endif
