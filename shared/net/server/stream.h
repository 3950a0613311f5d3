/* The stream that each player and spectator is sent: the game's files, a `match` message, a
 * keyframe, a frame for each tick, and the end.
 *
 * Work is shared between clients. All who have the same view of the same simulation subscribe to
 * one feed, so each frame is encoded and hashed once. */
#ifndef TAC_NET_SERVER_STREAM_H
#define TAC_NET_SERVER_STREAM_H

#include "base/compress.h"
#include "net/server/context.h"
#include "net/server/history.h"
#include "world/hash.h"

/* A client that is further behind than either of these is sent a keyframe in place of
 * its frames. */
enum { TAC_MAX_BACKLOG_BYTES = 64 << 20, TAC_MAX_BACKLOG_MS = 5000 };

/* The frames for one view of one simulation, shared by every connection that has that view. */
typedef struct tac_feed {
    const tac_stream_source *source;
    tac_view_filter visibility;
    tac_delta_writer *view;      /* the baseline for deltas, or NULL for lockstep clients */
    tac_shared_buffer *keyframe; /* of the present tick, once a client has needed it */
    int32_t subscriber_count;
} tac_feed;

/* How far one connection has come in its stream. To make one, set the first three members and
 * leave the rest zero. */
typedef struct tac_stream_state {
    tac_link *link;
    bool wants_content;
    uint64_t content_hash; /* of the game's files that the client has */
    int32_t round;         /* rises whenever the client changes its match, seat or kind of sync */
    bool loaded_any_round;
    int64_t progress_ns; /* when the round began, or the client last loaded or sent a new turn */

    /* The remaining members are reset for each round. */
    const tac_stream_source *source; /* NULL if the client is not being sent a match */
    tac_view_filter visibility;
    tac_feed *feed; /* NULL while the client is waiting for a keyframe */
    bool sent_match, sent_state, sent_end;
    bool sent_wait;    /* since its last frame or state */
    bool loaded;       /* the client has said that it holds its first state */
    bool keeps_pace;   /* it is up to date, so a match at strict pace waits for it */
    bool needs_repair; /* it has reported a desync, and has not yet been sent a keyframe */
    bool wants_receipts;
    uint32_t receipt; /* the sequence number in the last `receipt` that it was sent */
    int32_t turn;     /* the last tick that it has finished with, or -1 */
    int32_t first_tick, keyframe_tick; /* of the first and the latest state that it was sent */
    int64_t next_keyframe_ns;          /* it is sent no keyframe before this */
    int64_t catch_up_ns;               /* until this it may lag, because it has had a keyframe */
} tac_stream_state;

/* A `content` message, and the hash that it gives. */
typedef struct tac_content_message {
    tac_shared_buffer *message;
    uint64_t hash;
} tac_content_message;

/* There is one for each match. To make it, set `context` and leave the rest zero. */
typedef struct tac_stream {
    const tac_room_context *context;
    TAC_ARRAY(tac_stream_state *) subscribers; /* every state that has a source */
    TAC_ARRAY(tac_feed *) feeds;
    tac_checkpoints history;
    /* These three are made when a client first needs them. */
    tac_buffer schema; /* compressed */
    tac_content_message whole_content, public_content;
    /* Working memory. */
    tac_buffer plain, compressed;
    tac_compressor compressor;
    tac_hasher hasher;
} tac_stream;

/* The stream must have no subscribers left. */
void tac_stream_free(tac_stream *stream);

/* Begins a new round, in which the client is sent this view of `source`. The state must have been
 * unsubscribed. It and the source must stay where they are until it is unsubscribed again. */
void tac_stream_subscribe(tac_stream *stream, tac_stream_state *state,
                          const tac_stream_source *source, tac_view_filter visibility);
/* Ends the client's round, if it has one, and drops its queued frames. */
void tac_stream_unsubscribe(tac_stream *stream, tac_stream_state *state);
/* Drops the client's queued frames. It is sent a keyframe once its link has drained. */
void tac_stream_interrupt(tac_stream *stream, tac_stream_state *state);

/* Handles `loaded`. Returns false if the message is a repeat, or is for another round. */
bool tac_stream_note_loaded(tac_stream *stream, tac_stream_state *state, int32_t round);
/* Handles `turn`, for a tick that the match has run. */
void tac_stream_note_turn(tac_stream *stream, tac_stream_state *state, int32_t tick);
/* Interrupts the stream of a client that has reported a desync. */
void tac_stream_repair(tac_stream *stream, tac_stream_state *state);

/* Prepares for a match that is being launched. If spectators are delayed, it starts the history. */
void tac_stream_launch(tac_stream *stream);
/* Sends `start` to each client that has been sent `match`. */
void tac_stream_start(tac_stream *stream);
/* Tells a client, if it needs to know, that the next frame runs its commands up to `sequence`. */
void tac_stream_send_receipt(tac_stream_state *state, uint32_t sequence);
/* Adds the match's last tick to the history, and broadcasts it. `spectator_tick` is the latest tick
 * that delayed spectators may see. */
void tac_stream_publish_tick(tac_stream *stream, int32_t spectator_tick);
/* Queues a frame for each subscriber of `source`, which has just run the tick that `step` holds. */
void tac_stream_broadcast(tac_stream *stream, const tac_stream_source *source,
                          tac_shared_buffer *step);

/* What the stream needs to know about a client from the room's other parts. */
typedef struct tac_stream_client {
    int32_t seat;
    uint64_t session_id;
    uint32_t sequence;      /* of the seat's last command that the room has */
    int32_t recent_desyncs; /* the more it has had, the longer it waits between keyframes */
    bool source_is_behind;  /* its source is still catching up, so a keyframe would be wasted */
    bool whole_content;     /* as in tac_permissions */
    bool wants_receipts;    /* it predicts or has inputs, so it must know which commands have run */
    uint32_t settled;       /* the seat's commands up to this one have run or been refused */
} tac_stream_client;

/* Queues whatever the client needs next, other than frames. Call it in every update. */
void tac_stream_send(tac_stream *stream, tac_stream_state *state, tac_stream_client client);

#endif
