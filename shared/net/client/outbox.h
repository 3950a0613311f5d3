/* The commands that a client has given. It keeps them so that it can send them again, if a lost
 * connection dropped them or if a server ran them and crashed before it had recorded them. */
#ifndef TAC_NET_CLIENT_OUTBOX_H
#define TAC_NET_CLIENT_OUTBOX_H

#include "net/protocol/message.h"

/* A zeroed outbox is empty. */
typedef struct tac_outbox {
    TAC_ARRAY(tac_command) commands; /* in the order of their numbers; each owns its units */
    tac_ints ticks;     /* the tick that each is meant for, or 0 for the first that it can have */
    int32_t unit_count; /* in all of them */
    uint32_t last;      /* the number of the latest command */
    uint32_t settled;   /* the room has run or refused every command up to this one */
    uint32_t evicted;   /* those up to this one have been dropped to make room */
    uint32_t accounted; /* none up to this one needs to be reported as lost any more */
} tac_outbox;

/* A range of sequence numbers, which is empty if `first` is 0. */
typedef struct tac_sequences {
    uint32_t first, last;
} tac_sequences;

/* Keeps a copy of the command, with the next number, and returns that copy. It is lent until the
 * outbox changes. Returns NULL if too many commands are not yet settled. */
const tac_command *tac_outbox_add(tac_outbox *outbox, const tac_command *command, int32_t tick);
/* Replaces `commands` with those numbered above `after` and up to `last`, and `ticks`, which may be
 * NULL, with their ticks. */
void tac_outbox_list(const tac_outbox *outbox, uint32_t after, uint32_t last,
                     tac_commands *commands, tac_ints *ticks);
/* Removes a refused command. Returns false if it was not there, as when a refusal comes twice. */
bool tac_outbox_remove(tac_outbox *outbox, uint32_t sequence);
/* Notes that the room has run or refused every command up to this one. */
void tac_outbox_settle(tac_outbox *outbox, uint32_t sequence);
bool tac_outbox_is_settled(const tac_outbox *outbox);

/* Notes that the room has no command after `sequence`. Returns those that it lacks and that have
 * been evicted, so that they cannot be sent again. The rest lose their ticks, since the match may
 * have gone back in time. */
tac_sequences tac_outbox_rewind(tac_outbox *outbox, uint32_t sequence);
/* Counts no command as settled, because a crash of the server may have undone any of them. */
void tac_outbox_unsettle(tac_outbox *outbox);
/* Empties the outbox, and returns the commands that were not settled. Numbers go on rising. */
tac_sequences tac_outbox_abandon(tac_outbox *outbox);
void tac_outbox_free(tac_outbox *outbox);

#endif
