/* Sending the match's replay to the clients that fetch it, and to a standby as it grows. */
#ifndef TAC_NET_SERVER_REPLAY_TRANSFER_H
#define TAC_NET_SERVER_REPLAY_TRANSFER_H

#include "net/protocol/link.h"

/* The replay that the room's owner has offered. It starts as zero. */
typedef struct tac_replay_transfer {
    tac_storage replay; /* its `read` is NULL if there is none */
    bool complete;
} tac_replay_transfer;

/* How far one connection has come in fetching the replay. It starts as zero. */
typedef struct tac_replay_download {
    bool active;
    uint64_t offset; /* of the next byte to send */
} tac_replay_download;

void tac_replay_transfer_offer(tac_replay_transfer *transfer, tac_storage replay, bool complete);
/* Queues the next piece of an active download, if the link has room for it. A replay shows
 * everything, so while the match is in progress `allowed` is true only for an admitted standby. */
void tac_replay_transfer_send(const tac_replay_transfer *transfer, tac_replay_download *download,
                              tac_link *link, bool allowed);

/* Handles `fetch`. The offset is checked when the first piece is due. */
void tac_replay_download_start(tac_replay_download *download, uint64_t offset);
/* Ends an active download, and tells the client why. */
void tac_replay_download_fail(tac_replay_download *download, tac_link *link, const char *reason);

#endif
