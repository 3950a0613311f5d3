/* Small messages that travel unreliably, in batches that repeat them until they are acknowledged.
 * So a lost datagram delays a message only until the next one. docs/protocol.md gives the format.
 *
 * Each message is cut into parts, and most make only one. The parts are numbered, and belong to the
 * order of one reliable channel. Two rules keep that order. Before the sender puts any other
 * message on that channel, it sends the unacknowledged parts there too. And each batch says how
 * many of that channel's packets come before it.
 *
 * This file only writes and reads batches. The link (link.h) encrypts and sends them. */
#ifndef TAC_NET_PROTOCOL_BATCHES_H
#define TAC_NET_PROTOCOL_BATCHES_H

#include "base/pack.h"
#include "base/shared_buffer.h"

enum {
    TAC_BATCH_WINDOW = 128,     /* the most parts that may be unacknowledged */
    TAC_BATCH_REPEAT_MS = 25,   /* between batches, if no new message comes to carry the repeats */
    TAC_BATCH_PART_BYTES = 512, /* a part of this size is not the last of its message */
    TAC_MAX_BATCHED_BYTES = 4096, /* in one message */
};

/* A part that has been added, and has not been acknowledged. */
typedef struct tac_unacknowledged {
    tac_shared_buffer *message;
    tac_bytes part; /* of that message */
    int64_t added_ns;
    int32_t copies_left; /* how many more rounds should carry it */
} tac_unacknowledged;

/* A part that has arrived, and waits for those before it. */
typedef struct tac_held_part {
    bool is_held;
    uint64_t after; /* as its batch gave it */
    tac_buffer bytes;
} tac_held_part;

/* Both directions of one connection. It starts as zero. */
typedef struct tac_batches {
    TAC_ARRAY(tac_unacknowledged) outgoing;
    uint64_t first;        /* the number of the first of those */
    int32_t unsent;        /* how many of the last of them have been in no batch yet */
    size_t outgoing_bytes; /* in all of them */
    uint64_t after;        /* how many reliable packets come before them; the link sets this */
    int64_t sent_ns;       /* when the last unreliable batch was written */
    int64_t backoff_ns, resume_ns; /* after a stall, no message is added until `resume_ns` */
    /* A round is the batches that are written at one time, from the newest parts to the oldest. It
     * has yet to write those from `round_begin` to `round_end`. It may also repeat those from
     * `round_oldest` on, where there is room. All three are indexes of `outgoing`. */
    int32_t round_oldest, round_begin, round_end;
    int32_t full_rounds; /* how many more must repeat every part, however many batches that takes */
    int64_t spent_bytes, spent_ns; /* of the allowance for extra copies, and when that was */

    tac_held_part *held; /* a ring of TAC_BATCH_WINDOW, indexed by number; or NULL */
    uint64_t received;   /* how many parts have come with none missing, which it acknowledges */
    uint64_t taken;      /* how many of those have been put into `message` */
    tac_buffer message;  /* the parts so far of the next message, or all of the last */
    bool has_whole_message;
    bool owes_ack;
    int64_t ack_due_ns;
    tac_unpacker unpacker;
} tac_batches;

/* Leaves the batches as zero. */
void tac_batches_free(tac_batches *batches);

/* Takes a reference to a message, for the next batch. Returns false if it must go reliably. */
bool tac_batches_add(tac_batches *batches, tac_shared_buffer *message, int64_t now_ns);
/* Returns when an unreliable batch is next due, or INT64_MAX. */
int64_t tac_batches_due_ns(const tac_batches *batches);
/* Replaces `out` with an unreliable batch. Returns false if none is due; call it until then. */
bool tac_batches_write_due(tac_batches *batches, int64_t now_ns, tac_buffer *out);
/* Replaces `out` with a batch of the oldest unacknowledged parts, and forgets them, so it must
 * be sent reliably. Returns false if none is left. */
bool tac_batches_write_reliable(tac_batches *batches, tac_buffer *out);
/* Returns whether acknowledgements have stalled, so that the messages must be sent reliably. If so,
 * it takes no more messages for a while. */
bool tac_batches_check_stall(tac_batches *batches, int64_t now_ns, int32_t round_trip_ms);

/* Takes in a batch that has come either way. Returns false if it is malformed. */
bool tac_batches_read(tac_batches *batches, tac_bytes batch, int64_t now_ns);
/* Gets the next message, if it has come and `packets` of its reliable channel are enough to precede
 * it. The message is lent until the next call. One that is too large comes out empty. */
bool tac_batches_take(tac_batches *batches, uint64_t packets, tac_bytes *message);

#endif
