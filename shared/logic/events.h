/* Events: their layout, their handlers, and their delivery. An event that is emitted and delivered
 * within one tick lives only in a queue (event_queues.h). One that outlasts its tick is stored in
 * the world. So is a presentation event, for clients to see. */
#ifndef TAC_LOGIC_EVENTS_H
#define TAC_LOGIC_EVENTS_H

#include "logic/program.h"

/* An event is these values, followed by its arguments. A handler sees the values from the sender on
 * as its locals. */
typedef enum tac_event_slot {
    TAC_EVENT_DUE,   /* the tick from which it can be delivered */
    TAC_EVENT_STATE, /* a tac_event_state */
    TAC_EVENT_SENDER,
    TAC_EVENT_TARGET,
    TAC_EVENT_OWNER, /* this and the next three are the sender's, when it emitted the event */
    TAC_EVENT_TYPE,
    TAC_EVENT_X,
    TAC_EVENT_Y,
    /* Until the emitting component has finished, this is the sequence number by which the queue is
     * sorted. During delivery it is the event's index among those of its kind on this tick. */
    TAC_EVENT_SERIAL,
    TAC_EVENT_ARGUMENTS,
} tac_event_slot;

typedef enum tac_event_state {
    TAC_EVENT_FRESH,
    TAC_EVENT_HANDLED,
    TAC_EVENT_DROPPED
} tac_event_state;

enum {
    TAC_EVENT_LOCALS = TAC_EVENT_ARGUMENTS - TAC_EVENT_SENDER,
    TAC_MAX_EVENT_ROUNDS = 32, /* the longest chain of events that cause events, within one tick */
    TAC_MAX_EVENTS = 1 << 20,  /* of one kind in one tick */
};

/* One component's subscription to one kind of event. */
typedef struct tac_handler {
    int32_t component;
    int32_t stage; /* the component's, or -1 */
    int32_t priority;
    /* The greatest distance from the sender, or NULL; it reads only the event. */
    const tac_expr *within;
    bool overhears; /* it gets events that have another target */
    bool always;    /* it gets events even while its component is off */
    tac_source_span spot;

    /* The handler's effect. If this is NULL, the component's decider or native code handles the
     * event. */
    const tac_effect *effect;
    /* The effect as bytecode. It is also NULL if the effect may change or drop the event, since the
     * entities must then handle it one at a time. */
    const tac_program *program;
    tac_freeze freeze;
} tac_handler;

/* One kind of event. */
typedef struct tac_event_rule {
    const char *name;
    tac_phase phase; /* the event is delivered at the end of this phase */
    const tac_argument *arguments;
    int32_t argument_count;
    int32_t waits; /* ticks for which the event stays, if nothing has handled it */
    bool presentation;
    bool is_predicted; /* a predicting client may show it before it is verified */
    bool numbered;     /* something reads its serial number, to draw a random number */
    bool located;      /* something reads where it was emitted */
    int32_t first_field;
    int32_t first_column;  /* that field's, in the world's table; set by tac_rules_analyse */
    tac_handler *handlers; /* in the order in which they get it */
    int32_t handler_count;
} tac_event_rule;

static inline int32_t tac_event_size(const tac_event_rule *event)
{
    return TAC_EVENT_ARGUMENTS + event->argument_count;
}

/* Returns the length of one of a kind's lists, by tac_event_field. Each list has a column of
 * lengths, and then one of items. */
static inline int32_t tac_event_field_length(const tac_world *world, const tac_event_rule *event,
                                             int32_t field)
{
    return *world->tables[TAC_WORLD_TYPE].columns[event->first_column + 2 * field].values;
}

/* Queues `*count` events, and returns them for the caller to fill with tac_event_fill. At the
 * limit, it lowers `*count` and records the loss. */
int32_t *tac_events_append(tac_run *run, int32_t kind, int32_t *count);
/* Fills in all of an event but its arguments. `delay` is in ticks. */
void tac_event_fill(tac_run *run, int32_t kind, int32_t *event, tac_entity sender, int32_t owner,
                    tac_entity target, int32_t delay, int32_t sequence);

/* Delivers the events of one phase, and those that their handlers emit. */
void tac_events_deliver(tac_run *run, tac_phase phase);
/* Moves the undelivered events into the world. Call it at the end of the tick. */
void tac_events_store(tac_run *run);

/* Gives one round of `count` events to one handler, which may change them (handlers.c). */
void tac_handler_run(tac_run *run, int32_t kind, const tac_handler *handler, int32_t *events,
                     int32_t count);

/* Callbacks for a tool that lists events. Set one as the `tracer` of a run's event queues. */
typedef struct tac_event_tracer {
    /* Called after an entity has handled the event. */
    void (*handled)(void *context, const int32_t *event, int32_t component, tac_entity entity);
    /* Called after every handler has had the event. */
    void (*delivered)(void *context, const tac_event_rule *kind, const int32_t *event);
    void *context;
} tac_event_tracer;

#endif
