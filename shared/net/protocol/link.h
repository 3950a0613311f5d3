/* One end of a connection, which carries whole messages over a transport's packets. They are
 * encrypted once the handshake (handshake.h) is done.
 *
 * A message travels in pieces of at most one packet. Messages on the control channel are sent at
 * once. Messages on the stream channel wait in a queue until few bytes are in flight, because
 * ENet's channels share one window and a large message would otherwise delay every command behind
 * it. The link's own window is about what the connection delivers in a second, and a piece is a
 * quarter of that, so even a very slow connection is never silent for long.
 *
 * If both ends have the unreliable channel, the small messages of a match in play travel there
 * instead, in batches (batches.h). They keep their places in the order of their own channel. */
#ifndef TAC_NET_PROTOCOL_LINK_H
#define TAC_NET_PROTOCOL_LINK_H

#include "net/protocol/batches.h"
#include "net/protocol/cipher.h"
#include "net/protocol/clock.h"
#include "net/protocol/message.h"

enum { TAC_STREAM_WINDOW_BYTES = 3 * TAC_MAX_PACKET_BYTES }; /* the largest that a window grows */

/* The first byte of a packet. Release 1.0 sent 1 before a plain piece that was not the last. */
typedef enum tac_packet_flag {
    TAC_FLAG_PLAIN = 0, /* a whole message follows, which is not encrypted */
    TAC_FLAG_LAST_PIECE = 2,
    TAC_FLAG_MORE_PIECES = 3,
    TAC_FLAG_BATCH = 4,
} tac_packet_flag;

/* The loss among the unreliable packets that come to a link, which their counters reveal. */
typedef struct tac_loss_meter {
    uint64_t sample_start; /* the counter at which the present sample began */
    uint64_t received;     /* since then */
    bool has_sample;
    int32_t thousandths; /* in the last whole sample, or in the first so far */
    int64_t lossy_until_ns;
} tac_loss_meter;

/* The link's owner sets the first four members and the last two, and leaves the rest zero. All
 * times are by `clock`. */
typedef struct tac_link {
    const tac_transport *transport;
    int32_t connection; /* the transport's number for it */
    const tac_net_clock *clock;
    size_t
        max_bytes[TAC_RELIABLE_CHANNELS]; /* the largest message that it accepts on each channel */

    bool encrypted;
    tac_cipher cipher;
    uint64_t packets_dropped; /* as forged or repeated */
    /* For each reliable channel: how many have been dropped since it last had a true packet, and
     * when the first of those came. */
    struct {
        uint64_t count;
        int64_t since_ns;
    } drops[TAC_RELIABLE_CHANNELS];

    bool accepts_batches;
    bool sends_batches; /* the owner may change this at any time, if the other end accepts them */
    tac_channel batched_channel; /* the one that its own batches belong to */
    tac_batches batches;
    tac_buffer batch; /* working memory */
    tac_loss_meter loss;
    uint64_t unreliable_bytes_sent; /* these count in `bytes_sent` too */

    tac_buffer arriving[TAC_RELIABLE_CHANNELS]; /* the pieces so far of an incoming message */
    bool arrived[TAC_RELIABLE_CHANNELS];        /* that message is complete */
    tac_shared_buffers queue;                   /* outgoing messages for the stream channel */
    size_t first_sent;   /* bytes of the queue's first message that have gone */
    size_t queued_bytes; /* the memory that the queue takes */
    size_t window_bytes;
    bool window_full;                         /* the last pump left something in the queue */
    uint64_t streamed_bytes, delivered_bytes; /* sent and acknowledged, on the stream channel */
    uint64_t sampled_bytes;                   /* `delivered_bytes` as it was at `sampled_ns` */
    int64_t sampled_ns;
    uint64_t heartbeat_bytes; /* `streamed_bytes` as it was at the last heartbeat */
    /* A download is the game's files, a schema or a keyframe. These are `streamed_bytes` after the
     * latest piece of one, and when the other end last acknowledged bytes up to there. */
    uint64_t download_end_bytes;
    int64_t download_moved_ns;
    uint64_t end_message_bytes; /* `streamed_bytes` after the latest `end` message */
    uint64_t bytes_sent, bytes_received;
    int64_t stream_moved_ns; /* when a piece of the stream was last sent or received */
    bool sent_defeated;      /* in the last heartbeat */
    int64_t received_ns;     /* when an authentic packet last arrived */
    int64_t heartbeat_ns;    /* when a heartbeat was last sent */
} tac_link;

/* Frees the link's buffers and wipes its keys. It does not close the connection. */
void tac_link_free(tac_link *link);

/* Lets the other end send batches. `own_channel` is the one that this end's would belong to: the
 * control channel for a seat, and the stream for a room. */
void tac_link_accept_batches(tac_link *link, tac_channel own_channel);

/* Sends or queues a message, on the channel that the message table gives for it. Until the
 * link is encrypted, it takes only a control message that fits in one packet. */
void tac_link_send(tac_link *link, const tac_message *message);
/* Does the same for an encoded message. The link takes its own reference if it must queue it. */
void tac_link_send_shared(tac_link *link, tac_shared_buffer *buffer);
/* Sends a control message, or drops it if the other end has left too much unread. */
void tac_link_send_droppable(tac_link *link, tac_shared_buffer *buffer);
/* Returns whether all or part of a message of this type is still in the queue. */
bool tac_link_has_queued(const tac_link *link, tac_message_type type);
/* Removes from the queue each frame, or other droppable message, that has not begun. */
void tac_link_drop_frames(tac_link *link);
/* Sends as much of the queue as the window allows, any batches that are due, and a heartbeat with
 * these fields if one is due. A change to `defeated` makes one due at once. */
void tac_link_pump(tac_link *link, int32_t sequence, bool defeated);
/* Returns how soon a batch is due, in nanoseconds, or INT64_MAX. */
int64_t tac_link_time_to_batch(const tac_link *link);
/* Makes the next pump send a heartbeat. */
void tac_link_force_heartbeat(tac_link *link);

/* Returns the bytes that have been sent on a channel and not yet acknowledged. */
size_t tac_link_in_flight(const tac_link *link, tac_channel channel);
/* Returns whether the other end has acknowledged everything that was queued for the stream. */
bool tac_link_drained(const tac_link *link);
/* Returns whether it has acknowledged every `end` message, though perhaps not what came after. */
bool tac_link_delivered_end(const tac_link *link);
/* Returns the other end's address, the round trip and the loss. */
tac_route tac_link_route(const tac_link *link);
/* Returns whether an unreliable packet has lately been lost on its way to this end. */
static inline bool tac_link_is_lossy(const tac_link *link)
{
    return link->clock->now_ns < link->loss.lossy_until_ns;
}

typedef enum tac_piece {
    TAC_PIECE_MORE, /* or the packet is a batch */
    TAC_PIECE_LAST,
    TAC_PIECE_DROPPED, /* the packet is forged or repeated, and has had no effect */
    /* After either of these two, the link cannot go on. */
    TAC_PIECE_GAP, /* an earlier packet never came, because someone put a forgery in its place */
    TAC_PIECE_BAD, /* the other end sent something that is not a piece, or too large a message */
} tac_piece;

/* Takes in one packet of an encrypted link. After TAC_PIECE_LAST, `message` is the whole message,
 * which is lent until the next packet on that channel. */
tac_piece tac_link_receive(tac_link *link, const tac_arrival *arrival, tac_bytes *message);
/* Gets the next message that has come in a batch, if its turn has come, and the channel that it
 * belongs to. It is lent until the next call. Take them all before giving the link a packet. */
bool tac_link_take_batched(tac_link *link, tac_channel *channel, tac_bytes *message);
/* Returns whether a packet is a plain one, and if so sets `message` to the message in it. */
bool tac_packet_read_plain(const tac_arrival *arrival, tac_bytes *message);

#endif
