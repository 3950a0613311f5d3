/* The messages of the protocol, which docs/protocol.md specifies.
 *
 * To add a message, put its type at the end of tac_message_type, its row in the table in message.c,
 * and its row in docs/protocol.md. Then handle it in server/receive.c or in client/receive.c. */
#ifndef TAC_NET_PROTOCOL_MESSAGE_H
#define TAC_NET_PROTOCOL_MESSAGE_H

#include "base/shared_buffer.h"
#include "net/protocol/records.h"
#include "world/delta.h"

enum {
    TAC_PROTOCOL_VERSION = 3,
    TAC_MAX_MESSAGE_NUMBER = 255,
    TAC_MAX_GREETING_BYTES = 4096,     /* in one message from a client that has not been let in */
    TAC_MAX_CONTROL_BYTES = 128 << 10, /* in one message; the largest command fits */
    TAC_MAX_SEQUENCE = INT32_MAX - 1,
    /* A client keeps this many commands to send again, and a room this many refusals per seat. */
    TAC_KEPT_COMMANDS = 1024,
};
/* The size of the largest message that a room may send. */
#define TAC_MAX_STREAM_BYTES (TAC_MAX_SNAPSHOT_BYTES + ((size_t)16 << 20))

/* These numbers go on the wire. The `version` field of `hello`, and all of `goodbye`, are the same
 * in every version of the protocol. */
typedef enum tac_message_type {
    TAC_MESSAGE_HELLO,
    TAC_MESSAGE_GOODBYE,
    TAC_MESSAGE_HEARTBEAT,
    TAC_MESSAGE_MATCH,
    TAC_MESSAGE_ORIGIN,
    TAC_MESSAGE_KEYFRAME,
    TAC_MESSAGE_LOADED,
    TAC_MESSAGE_START,
    TAC_MESSAGE_DELTA,
    TAC_MESSAGE_STEP,
    TAC_MESSAGE_COMMAND,
    TAC_MESSAGE_TURN,
    TAC_MESSAGE_REFUSAL,
    TAC_MESSAGE_DESYNC,
    TAC_MESSAGE_EVIDENCE,
    TAC_MESSAGE_END,
    TAC_MESSAGE_HANDSHAKE,
    TAC_MESSAGE_JOIN,
    TAC_MESSAGE_WELCOME,
    TAC_MESSAGE_LOBBY,
    TAC_MESSAGE_CONTENT,
    TAC_MESSAGE_REQUEST,
    TAC_MESSAGE_DENIAL,
    TAC_MESSAGE_CHAT,
    TAC_MESSAGE_FETCH,
    TAC_MESSAGE_REPLAY,
    TAC_MESSAGE_ROSTER,
    TAC_MESSAGE_HEALTH,
    TAC_MESSAGE_LEAVE,
    TAC_MESSAGE_CERTIFICATE,
    TAC_MESSAGE_FENCE,
    TAC_MESSAGE_REDIRECT,
    TAC_MESSAGE_RECEIPT,
    TAC_MESSAGE_PROBE,
    TAC_MESSAGE_TIMING,
    TAC_MESSAGE_REPORT,
    TAC_MESSAGE_DECLINE,
    TAC_MESSAGE_WAIT,
    TAC_MESSAGE_MAP,
    TAC_MESSAGE_MARKER,
    TAC_MESSAGE_UNKNOWN, /* also the number of types */
} tac_message_type;

/* The code of a `goodbye`, which says why the room is closing the connection. */
typedef enum tac_goodbye_code {
    TAC_GOODBYE_VERSION,
    TAC_GOODBYE_FULL,
    TAC_GOODBYE_STARTED,
    TAC_GOODBYE_NAME,
    TAC_GOODBYE_MALFORMED,
    TAC_GOODBYE_TIMEOUT, /* the only code after which a client tries to connect again */
    TAC_GOODBYE_FLOOD,
    TAC_GOODBYE_CLOSED,
    TAC_GOODBYE_PASSWORD,
    TAC_GOODBYE_KICKED,
    TAC_GOODBYE_REPLACED,
    TAC_GOODBYE_SECRETS,
    TAC_GOODBYE_NO_CLAIM,
} tac_goodbye_code;

/* The code of a `replay` message. */
typedef enum tac_fetch_state {
    TAC_FETCH_MORE,
    TAC_FETCH_WHOLE,
    TAC_FETCH_FAILED,
    TAC_FETCH_CUT_SHORT, /* it is the last piece of a replay that lacks the end of the match */
} tac_fetch_state;

/* Returns the number by which clients name a match's replay. It changes when the match is resumed,
 * because the end of the file may then be rewritten. */
static inline uint64_t tac_replay_id(uint64_t match_id, int32_t resumptions)
{
    return match_id + (uint64_t)resumptions;
}

/* A message of any type. The table says which members each type uses. A message borrows whatever
 * its members point to. */
typedef struct tac_message {
    tac_message_type type;
    int32_t version, sync, role, port, person, seat, seats, round, edition;
    int32_t tick, sequence, code, value;
    int32_t run_tick, early_us, rollbacks, delay_ticks;
    bool wants_content, overview, defeated, overruled, unreliable, lossy;
    bool only_reclaims, watches_when_out;
    tac_fixed x, y;
    bool is_from_later_release; /* its type is not known to this build, so it must be ignored */
    uint64_t seed, hash, session_id, replay_id, offset, size, period_ns;
    tac_bytes name, text, reason, digest;
    tac_bytes schema, bundle, snapshot; /* each a zstd frame, or empty */
    tac_bytes noise, delta, record, bytes;
    tac_command command;
    const tac_commands *commands;
} tac_message;

typedef enum tac_sender { TAC_FROM_SEAT = 1, TAC_FROM_ROOM = 2, TAC_FROM_EITHER = 3 } tac_sender;

/* One row of the message table. */
typedef struct tac_message_form {
    const char *name;
    tac_sender sender;
    tac_channel channel;
    tac_wire_field fields[12];
    /* It travels in batches (batches.h), if it is small and the link allows. Any message that can
     * come between two frames or two commands should, or else its loss holds up the second. */
    bool is_batched;
    bool is_droppable; /* a keyframe makes it needless */
} tac_message_form;

extern const tac_message_form tac_message_forms[TAC_MESSAGE_UNKNOWN];

/* Appends the message as one MessagePack array: its type, and then its fields. */
void tac_message_write(const tac_message *message, tac_buffer *out);
/* Decodes a message. Returns false if it is malformed, or is not one that `sender` may send on
 * `channel`; the type and the fields before the fault are still filled in. The result borrows from
 * `bytes` and from the reader. */
bool tac_message_read(tac_record_reader *reader, tac_bytes bytes, tac_sender sender,
                      tac_channel channel, tac_message *message);

/* Copies a person's or a server's name. Fails if it is too long or not printable UTF-8. */
bool tac_player_name_copy(char out[TAC_NAME_SIZE], tac_bytes name, tac_error *error);

/* Encodes `message` into a new buffer, which has one reference. Its `type` is the message's. */
tac_shared_buffer *tac_shared_buffer_of_message(const tac_message *message);
/* Does the same for a message whose only field is a record. */
tac_shared_buffer *tac_shared_buffer_of_record(tac_message_type type, const tac_record_form *form,
                                               const void *record);

#endif
