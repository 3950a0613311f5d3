/* The queues that hold events between their emission and their delivery, one for each kind. An
 * event is a run of values, laid out as events.h says. Every queue is empty between ticks. */
#ifndef TAC_LOGIC_EVENT_QUEUES_H
#define TAC_LOGIC_EVENT_QUEUES_H

#include "base/bytes.h"
#include "base/stack.h"

struct tac_event_rule;

typedef struct tac_event_queue {
    tac_ints values, round;     /* the events that wait, and those that are being delivered */
    int32_t settled;            /* how many of `values` are in their final order */
    int32_t emitted, delivered; /* counts of events on this tick */
    int32_t last_sequence;      /* of the latest event */
    bool out_of_order;          /* the values after `settled` need sorting */
    bool has_delayed;           /* some of `values` may not be due on this tick */
} tac_event_queue;

/* An event, by its index in the round, and a row that is to handle it. */
typedef struct tac_delivery {
    int32_t event, type, row;
} tac_delivery;

typedef struct tac_event_queues {
    const struct tac_event_rule *rules; /* by kind; borrowed */
    tac_event_queue *queues;            /* by kind */
    int32_t count;
    bool has_fresh;                        /* an event has been emitted since tac_events_settle */
    const struct tac_event_tracer *tracer; /* borrowed from a tool, or NULL */
    TAC_ARRAY(tac_delivery) deliveries, sorted; /* scratch for handlers.c, as is `starts` */
    tac_ints starts;
} tac_event_queues;

void tac_event_queues_init(tac_event_queues *events, const struct tac_event_rule *rules,
                           int32_t count);
void tac_event_queues_free(tac_event_queues *events);

/* Empties a queue and resets its counts. It keeps its memory. */
static inline void tac_event_queue_clear(tac_event_queue *queue)
{
    *queue = (tac_event_queue){{queue->values.items, 0, queue->values.capacity}, queue->round};
}

/* Records the sequence number and the delay of an event that has just been appended. */
static inline void tac_event_queue_note(tac_event_queue *queue, int32_t sequence, int32_t delay)
{
    queue->out_of_order |= sequence < queue->last_sequence;
    queue->has_delayed |= delay > 0;
    queue->last_sequence = sequence;
}

/* Returns a copy of the queues as they stand before a decider's batch, taken from the stack. */
const tac_event_queue *tac_events_mark(const tac_event_queues *events, tac_stack *stack);
/* Sorts the events that have been emitted since the marks by their sequence numbers, which are
 * rows. They then get sequence number 0, as all of a decider's events have. `marks` may be NULL. */
void tac_events_order_since(tac_event_queues *events, const tac_event_queue *marks,
                            tac_buffer *scratch);
/* Sorts the events that a component has emitted by their sequence numbers. */
void tac_events_settle(tac_event_queues *events, tac_buffer *scratch);

#endif
