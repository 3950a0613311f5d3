/* The traffic that one end of a match receives, as a fuzzer's input. It is a list of [action,
 * number, bytes]. session.c records such lists from real matches, and traffic.c plays them back.
 *
 * An input holds plaintext. The playback makes the other end's handshake and encrypts for it, so
 * that a mutation reaches the code behind the cipher. */
#ifndef TESTS_FUZZ_TRAFFIC_H
#define TESTS_FUZZ_TRAFFIC_H

#include "fuzz.h"
#include "net/protocol/link.h"
#include <tactus/room.h>

/* The number is that of a connection, except in the last two actions. */
typedef enum fuzz_action {
    FUZZ_CONTROL, /* a whole message arrives on that channel; it is plain before the handshake */
    FUZZ_STREAM,
    FUZZ_CONTROL_PIECE, /* one packet arrives, with the first byte as its flag and the rest
                           encrypted */
    FUZZ_STREAM_PIECE,
    FUZZ_CONTROL_PACKET, /* one packet arrives exactly as it is given */
    FUZZ_STREAM_PACKET,
    FUZZ_BATCH,   /* a batch arrives on the unreliable channel */
    FUZZ_NOISE,   /* the peer sends its next handshake message, with the bytes as the payload */
    FUZZ_GUESS,   /* from now on, the peer's pre-shared key is the bytes */
    FUZZ_REPEAT,  /* the last packet that arrived on any connection arrives on this one */
    FUZZ_REFLECT, /* the last packet that was sent on any connection does */
    FUZZ_SKIP,    /* the peer's next control packet goes missing */
    FUZZ_OPENED,  /* a client's static key is made from the bytes */
    FUZZ_CLOSED,
    FUZZ_STALLED, /* the peer stops reading, or starts again */
    FUZZ_STEPS,   /* nothing arrives for that many steps */
    FUZZ_LEAPS,   /* the same, in the longest steps that an end's clock accepts */
} fuzz_action;

enum { FUZZ_STEP_MS = 50, FUZZ_CONNECTIONS = 8, FUZZ_MOST_ACTIONS = 1024 };

/* --- peer.c: the other end of one connection, which has keys but sends only what it is told to. */

typedef struct fuzz_peer {
    bool requested, open, stalled;
    size_t in_flight[TAC_CHANNEL_COUNT];
    tac_buffer sent[TAC_CHANNEL_COUNT]; /* the pieces so far of a message that it is being sent */
    bool shaking_hands, encrypted;      /* neither is true after a handshake has failed */
    tac_noise noise;
    tac_cipher cipher;
} fuzz_peer;

/* Starts the handshake of a peer whose connection has opened. */
void fuzz_peer_begin(fuzz_peer *peer, bool is_client, const tac_transport *transport,
                     tac_bytes identity, const tac_password_key *password);
/* These two append a packet. The first does so only if it is the peer's turn in the handshake, and
 * returns whether it was. The second leaves the piece plain if the peer has no keys. */
bool fuzz_peer_write_handshake(fuzz_peer *peer, tac_bytes payload, tac_buffer *packet);
void fuzz_peer_write_piece(fuzz_peer *peer, tac_channel channel, uint8_t flag, tac_bytes piece,
                           tac_buffer *packet);
/* Reads a packet from the end that is under test, and asserts that it is sound. Returns true if it
 * completes a message, which is lent until the next packet. */
bool fuzz_peer_read(fuzz_peer *peer, tac_sender sender, tac_channel channel, tac_bytes packet,
                    tac_record_reader *reader, tac_message *message);

/* --- traffic.c */

/* To make one, set the first two members and leave the rest zero. */
typedef struct fuzz_traffic {
    tac_items actions;
    tac_sender tested_end; /* the end that is under test */
    /* If this is set, it is given each message with its index, and returns the one to deliver. */
    tac_bytes (*rewrite)(void *context, int32_t place, tac_channel channel, tac_bytes message);
    void *context;
    tac_password_key password; /* the one that the peers have */
    bool manual_handshakes;    /* a peer's handshake goes on only with FUZZ_NOISE */

    int64_t now_ns;
    int32_t steps, steps_left, step_ms, messages;
    int32_t malformed_goodbyes; /* how many clients were disconnected as malformed */
    tac_rng rng;
    fuzz_peer peers[FUZZ_CONNECTIONS];
    tac_arrival arriving; /* its `packet` is what is left to deliver of a message */
    tac_arrival lent;     /* the last packet that arrived */
    tac_buffer written;   /* working memory for a packet */
    tac_arrival echo;     /* the last packet that was sent */
    tac_record_reader reader;
} fuzz_traffic;

/* Appends one action of an input. */
void fuzz_pack_action(tac_buffer *out, fuzz_action what, int32_t number, tac_bytes bytes);
/* Returns a transport that plays the actions back, and checks that all it sends is well formed. */
tac_transport fuzz_traffic_transport(fuzz_traffic *traffic);
/* Moves the clock on. Returns false once every action has been played. */
bool fuzz_traffic_step(fuzz_traffic *traffic);
void fuzz_traffic_free(fuzz_traffic *traffic);

/* --- endpoints.c: a real room and real seats, used as the programs use them. */

enum { FUZZ_ROOM_KINDS = 6, FUZZ_SEAT_KINDS = 5 };

typedef struct fuzz_server {
    tac_room *room;
    const tac_content *game;
    tac_buffer replay;
    int32_t ticks;
} fuzz_server;

/* `kind` chooses the game and the house rules. */
void fuzz_server_open(fuzz_server *server, const fuzz_games *games, int32_t kind,
                      tac_transport transport);
void fuzz_server_close(fuzz_server *server);

typedef struct fuzz_client {
    tac_seat *seat;
    struct tac_player *player;
    tac_buffer replay;
    int32_t desyncs;
    bool failed;
} fuzz_client;

/* `kind` chooses the role and the kind of sync. */
void fuzz_client_open(fuzz_client *client, int32_t kind, tac_transport transport);
/* Polls the seat, reads all that it reports, and gives random commands. It stops at a desync. */
void fuzz_client_poll(fuzz_client *client, int64_t now_ns);
void fuzz_client_close(fuzz_client *client);

/* --- session.c */

/* Plays a match in each kind of room, and adds what the room or each seat received to the seeds, as
 * [kind, actions]. */
void fuzz_record_sessions(const fuzz_games *games, tac_sender tested_end, fuzz_seeds *seeds);

#endif
