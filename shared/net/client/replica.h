/* A client's copies of the game and of the match. A mirror's copy of the match is a view that
 * deltas update, and a lockstep client's is a simulation of its own. */
#ifndef TAC_NET_CLIENT_REPLICA_H
#define TAC_NET_CLIENT_REPLICA_H

#include "base/compress.h"
#include "match/match.h"
#include "net/protocol/message.h"
#include "world/hash.h"

/* The game's files, as the room sent them. A zeroed copy is empty. */
typedef struct tac_game_copy {
    uint64_t hash; /* from the `content` message */
    tac_bundle bundle;
    tac_content *content; /* NULL until the files are loaded */
    tac_error failure;    /* why they cannot be used, if they cannot */
} tac_game_copy;

/* Fills an empty copy from a `content` message. If it fails, the copy stays empty. */
bool tac_game_copy_unpack(tac_game_copy *game, const tac_message *content, tac_error *error);
/* Loads the files on the first call, and gives the same result on later ones. The copy owns it. */
const tac_content *tac_game_copy_load(tac_game_copy *game, tac_natives natives, tac_error *error);
/* Leaves the copy empty. */
void tac_game_copy_free(tac_game_copy *game);

/* A zeroed replica is empty. */
typedef struct tac_replica {
    tac_view_filter visibility; /* what it holds of the world */
    bool overview;              /* as the `match` message gave it */
    bool verified;              /* its hash has been found right, and it has not changed since */
    bool lent;          /* it has been verified at some time, so the seat's owner may point to it */
    tac_schema *schema; /* these two are a mirror's */
    tac_world *view;
    tac_sim_desc sim_desc; /* these two are a lockstep client's */
    tac_match *driver;
    tac_predictor *predictor; /* NULL unless the seat predicts; prediction.c makes it */
    tac_hasher hasher;
    tac_compressor compressor;
} tac_replica;

/* Prepares an empty replica from a `match` message. The game's copy must outlive the replica. */
bool tac_replica_open(tac_replica *replica, const tac_seat_desc *desc, tac_game_copy *game,
                      const tac_message *match, tac_error *error);
/* Leaves the replica empty. */
void tac_replica_free(tac_replica *replica);

/* Replaces the state with that of an `origin` or a `keyframe`. */
bool tac_replica_restore(tac_replica *replica, const tac_message *message, tac_error *error);
/* Moves a verified replica on by a `delta` or a `step`, whichever it takes. This is the only place
 * where a lockstep client steps its simulation. After a failure the replica must be restored. */
bool tac_replica_advance(tac_replica *replica, const tac_message *frame);

/* The last three need a replica that has been restored. */
const tac_world *tac_replica_world(const tac_replica *replica);
/* The same, for planting a fault. */
tac_world *tac_replica_tamper(tac_replica *replica);
/* Computes the replica's hash into `hash`, and returns whether that is the expected one. */
bool tac_replica_verify(tac_replica *replica, uint64_t expected, uint64_t *hash);
/* Appends a compressed snapshot of the replica. */
void tac_replica_write(tac_replica *replica, tac_buffer *out);

#endif
