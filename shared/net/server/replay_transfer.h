/* Sending the match's replay to the clients that fetch it, and to a standby as it grows. */
#ifndef TAC_NET_SERVER_REPLAY_TRANSFER_H
#define TAC_NET_SERVER_REPLAY_TRANSFER_H

#include "net/protocol/link.h"

/* The replay that the room's owner has offered. It starts as zero. */
typedef struct tac_replay_transfer {
    tac_storage replay; /* its `read` is NULL if there is none */
    bool complete;
    uint64_t id;       /* of the replay of the match that was last launched */
    bool is_cut_short; /* it lacks the end of the match */
} tac_replay_transfer;

/* How far one connection has come in fetching the replay. It starts as zero. */
typedef struct tac_replay_download {
    bool requested;     /* the client has sent `fetch` on this connection */
    bool active;        /* it has yet to be sent the last piece, or a failure */
    uint64_t offset;    /* of the next byte to send */
    uint64_t replay_id; /* that it asked for, or 0 for whichever the room has */
} tac_replay_download;

/* Withdraws the last match's replay, because a match whose replay has this id is being launched. */
void tac_replay_transfer_launch(tac_replay_transfer *transfer, uint64_t id);
void tac_replay_transfer_offer(tac_replay_transfer *transfer, tac_storage replay, bool complete);

/* Queues the next piece of an active download, if the link has room for it. Unless `refusal` is
 * NULL, the download fails with that reason instead. A download that names its replay does neither
 * while it `is_early`, which is until the client has been sent the end of the match. */
void tac_replay_transfer_send(const tac_replay_transfer *transfer, tac_replay_download *download,
                              tac_link *link, const char *refusal, bool is_early);

/* Handles `fetch`. The offset is checked when the first piece is due. */
void tac_replay_download_start(tac_replay_download *download, const tac_message *fetch);
/* Ends an active download, and tells the client why. */
void tac_replay_download_fail(tac_replay_download *download, tac_link *link, const char *reason);

#endif
