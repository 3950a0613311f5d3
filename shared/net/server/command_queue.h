/* The commands that are waiting for their tick. The queue limits what each seat may put in it, and
 * remembers what each seat's client must be told so that no command runs twice or is
 * lost unseen. */
#ifndef TAC_NET_SERVER_COMMAND_QUEUE_H
#define TAC_NET_SERVER_COMMAND_QUEUE_H

#include "net/protocol/message.h"

typedef struct tac_kept_refusal {
    uint32_t sequence;
    tac_verdict verdict;
} tac_kept_refusal;

/* What the queue knows of one seat's commands. A client numbers its commands from 1. Those that the
 * server gives for the seat have the number 0. */
typedef struct tac_seat_commands {
    uint32_t sequence;          /* the number of the latest command that has arrived */
    uint32_t last_run;          /* the number of the latest that has reached its tick */
    uint32_t first_sequence;    /* the number of the last one before the replay's first tick */
    int32_t waiting;            /* how many numbered commands have yet to reach their tick */
    int32_t tick;               /* the tick of the latest. No later command may run before it. */
    int32_t commands, units;    /* how many the seat has queued for that tick */
    tac_kept_refusal *refusals; /* a ring of the latest TAC_KEPT_COMMANDS, or NULL */
    uint32_t refusal_count;     /* how many have ever been put in the ring */
} tac_seat_commands;

/* To make a queue, set `open_tick` and leave the rest zero. */
typedef struct tac_command_queue {
    int32_t open_tick;                           /* the first tick that still takes commands */
    tac_commands ticks[TAC_MAX_DELAY_TICKS + 1]; /* a ring, indexed by tick */
    tac_seat_commands seats[TAC_MAX_SEATS + 1];  /* seat 0, for spectators, stays zero */
} tac_command_queue;

void tac_command_queue_free(tac_command_queue *queue);

/* Notes that a client's command has arrived, whether it is then queued or refused. */
void tac_command_queue_note_arrival(tac_command_queue *queue, const tac_command *command);
/* Checks a command, and queues a copy for `tick` or for the first later tick that has room. If it
 * returns false, the verdict says why. */
bool tac_command_queue_add(tac_command_queue *queue, const tac_schema *schema,
                           const tac_command *command, int32_t tick, tac_verdict *verdict);
/* Queues TAC_COMMAND_JOIN or TAC_COMMAND_LEAVE after the seat's other commands. Returns false if
 * there is no room for it yet. */
bool tac_command_queue_add_presence(tac_command_queue *queue, int32_t seat, int32_t kind);
bool tac_command_queue_is_empty(const tac_command_queue *queue);
/* Moves every command the same number of ticks earlier, so that the first are on the open tick. The
 * queue must not be empty. */
void tac_command_queue_bring_forward(tac_command_queue *queue);
/* Closes the open tick, and returns its commands in order. They are lent until the next call. */
const tac_commands *tac_command_queue_seal(tac_command_queue *queue);

/* Returns the number up to which every command of the seat has been run or refused. */
uint32_t tac_command_queue_settled(const tac_command_queue *queue, int32_t seat);
/* Keeps a refusal, so that it can be sent again if the client loses its connection first. */
void tac_command_queue_keep_refusal(tac_command_queue *queue, int32_t seat, uint32_t sequence,
                                    const tac_verdict *verdict);

/* The last two are for resuming a match. This one says that the replay begins after the seat's
 * command with this number. */
void tac_command_queue_start_after(tac_command_queue *queue, int32_t seat, uint32_t sequence);
/* Takes account of a command that the replay holds, and of whether the game refused it. */
void tac_command_queue_restore(tac_command_queue *queue, const tac_command *command,
                               tac_refusal refusal);

#endif
