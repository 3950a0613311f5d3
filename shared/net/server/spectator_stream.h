/* The delayed match that spectators watch, so that they cannot tell a player what is happening. It
 * is a second simulation, which follows the history and exists only while someone is watching.
 *
 * The delay is in game time, which is counted in ticks. It includes idle ticks, which are those
 * that would have run while the match waited for a command. So spectators see each wait at its
 * length. */
#ifndef TAC_NET_SERVER_SPECTATOR_STREAM_H
#define TAC_NET_SERVER_SPECTATOR_STREAM_H

#include "net/server/stream.h"

/* A player's chat message, which spectators are sent when they reach the time that it came at. */
typedef struct tac_delayed_chat {
    int32_t tick;
    int64_t idle_ticks; /* in the match until then */
    tac_shared_buffer *message;
} tac_delayed_chat;

/* A wait that followed a tick. */
typedef struct tac_delayed_wait {
    int32_t tick;
    int64_t idle_ticks; /* in the match until the end of this wait, or until now */
} tac_delayed_wait;

/* There is one for each match. To make it, set the first two members, and `tick` to -1. */
typedef struct tac_spectator_stream {
    const tac_room_context *context;
    tac_stream *stream;
    int32_t tick;             /* the latest that spectators may see, or -1 */
    int64_t next_tick_ns;     /* after the end of the match, when they may see the next */
    tac_stream_source source; /* its `driver` is NULL while nobody watches */
    TAC_ARRAY(tac_delayed_chat) chat;
    TAC_ARRAY(tac_delayed_wait) waits; /* those whose end spectators have yet to see, in order */
    int64_t idle_ticks;                /* in the whole match */
    int64_t idle_ns;                   /* further waiting, of less than a tick */
    int64_t passed_idle_ticks;         /* in the waits whose end they have seen */
    tac_record_reader reader;
} tac_spectator_stream;

void tac_spectator_stream_free(tac_spectator_stream *spectators);

/* Runs the delayed simulation for a tick or two, and returns false if there was nothing to do. With
 * `hurry`, what is left of a match that has ended is shown as fast as possible. */
bool tac_spectator_stream_update(tac_spectator_stream *spectators, bool hurry);
/* Returns whether the client watches the delayed simulation, and that is not at `tick` yet. */
bool tac_spectator_stream_is_behind(const tac_spectator_stream *spectators,
                                    const tac_stream_state *state);
/* Keeps a reference to a player's chat message until spectators reach the present time. */
void tac_spectator_stream_add_chat(tac_spectator_stream *spectators, tac_shared_buffer *message);
/* These two note that the match waits after its present tick, and that it has waited for longer. */
void tac_spectator_stream_begin_wait(tac_spectator_stream *spectators);
void tac_spectator_stream_extend_wait(tac_spectator_stream *spectators, int64_t elapsed_ns);

#endif
