/* What one end of a match hears, as an input: a list of [what, number, bytes], where `what` is a
 * fuzz_beat. session.c records them from a real match, and talk.c plays them back as a transport.
 */
#ifndef TESTS_FUZZ_TALK_H
#define TESTS_FUZZ_TALK_H

#include "fuzz.h"
#include "net/protocol/link.h"
#include <tactus/room.h>

/* The number is a connection's, but for the last two. */
typedef enum fuzz_beat {
    FUZZ_CONTROL, /* a whole message on that channel */
    FUZZ_STREAM,
    FUZZ_CONTROL_PACKET, /* one packet, as it stands */
    FUZZ_STREAM_PACKET,
    FUZZ_OPENED,
    FUZZ_CLOSED,
    FUZZ_CLOGGED, /* it stops reading, or starts again */
    FUZZ_STEPS,   /* nothing arrives for that many steps */
    FUZZ_LEAPS,   /* the same, in steps that are as long as an end can notice */
} fuzz_beat;

enum { FUZZ_STEP_MS = 50, FUZZ_CONNECTIONS = 8, FUZZ_MOST_BEATS = 1024 };

/* --- talk.c */

typedef struct fuzz_line {
    bool dialled, open, clogged;
    size_t in_flight[TAC_CHANNEL_COUNT];
    tac_buffer sent[TAC_CHANNEL_COUNT]; /* the message that is being put together */
} fuzz_line;

/* Set the first two members, and leave the rest zero. */
typedef struct fuzz_talk {
    tac_items beats;
    tac_sender listener; /* the end that is under test */
    /* If set, it gives each message in turn, by its place among them, and may replace it. */
    tac_bytes (*amend)(void *context, int32_t place, tac_channel channel, tac_bytes message);
    void *context;

    int64_t now_ns;
    int32_t steps, steps_left, step_ms, messages;
    int32_t rebukes; /* goodbyes for a malformed message */
    tac_dice dice;
    fuzz_line lines[FUZZ_CONNECTIONS];
    tac_arrival arriving; /* its `packet` is the rest of a message */
    tac_bytes lent;
    tac_record_reader reader;
} fuzz_talk;

/* It checks that all that is sent through it is well formed. */
tac_transport fuzz_talk_transport(fuzz_talk *talk);
/* Moves the clock. False once all has been heard. */
bool fuzz_talk_step(fuzz_talk *talk);
void fuzz_talk_free(fuzz_talk *talk);

/* --- ends.c: a real room and real seats, used as the programs use them. */

enum { FUZZ_ROOM_KINDS = 6, FUZZ_SEAT_KINDS = 5 };

typedef struct fuzz_host {
    tac_room *room;
    const tac_content *game;
    tac_buffer replay;
    int32_t ticks;
} fuzz_host;

/* `kind` chooses the game and the house rules. */
void fuzz_host_open(fuzz_host *host, const fuzz_games *games, int32_t kind,
                    tac_transport transport);
void fuzz_host_close(fuzz_host *host);

typedef struct fuzz_guest {
    tac_seat *seat;
    struct tac_player *player;
    tac_buffer replay;
    int32_t desyncs;
    bool failed;
} fuzz_guest;

/* `kind` chooses the role and the way of following. */
void fuzz_guest_open(fuzz_guest *guest, int32_t kind, tac_transport transport);
/* Uses all that the seat reports, and gives random commands. It stops early at a desync. */
void fuzz_guest_poll(fuzz_guest *guest, int64_t now_ns);
void fuzz_guest_close(fuzz_guest *guest);

/* --- session.c */

/* Plays a match in each kind of room. Each seed is [kind, beats], of the room or of each seat. */
void fuzz_record_sessions(const fuzz_games *games, tac_sender listener, fuzz_seeds *seeds);

#endif
