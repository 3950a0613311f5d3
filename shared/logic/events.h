/* Events. One that is emitted and delivered within a tick lives only in a queue. Those that outlast
 * their tick are put in the world's state, and so are presentation events, for clients to see. */
#ifndef TAC_LOGIC_EVENTS_H
#define TAC_LOGIC_EVENTS_H

#include "logic/program.h"

/* An event is this many values and then its arguments. From the sender on, they are a handler's
 * locals. */
typedef enum tac_event_slot {
    TAC_EVENT_DUE,   /* the tick from which it can be delivered */
    TAC_EVENT_STATE, /* a tac_event_state */
    TAC_EVENT_SENDER,
    TAC_EVENT_TARGET,
    TAC_EVENT_OWNER, /* these four are the sender's, as it emitted */
    TAC_EVENT_TYPE,
    TAC_EVENT_X,
    TAC_EVENT_Y,
    TAC_EVENT_SERIAL, /* until its component has finished, where it was emitted; then its place in
                         the tick */
    TAC_EVENT_ARGUMENTS,
} tac_event_slot;

typedef enum tac_event_state {
    TAC_EVENT_FRESH,
    TAC_EVENT_HANDLED,
    TAC_EVENT_DROPPED
} tac_event_state;

enum {
    TAC_EVENT_LOCALS = TAC_EVENT_ARGUMENTS - TAC_EVENT_SENDER,
    TAC_MAX_EVENT_ROUNDS = 32, /* the length of a chain within a tick */
    TAC_MAX_EVENTS = 1 << 20,  /* of one kind in one tick */
};

/* The fields of an event's component in the world. Only a presentation event has more than the
 * first, and its arguments follow. */
typedef enum tac_event_field {
    TAC_SHOWN_PENDING,
    TAC_SHOWN_SENDER,
    TAC_SHOWN_TARGET,
    TAC_SHOWN_X,
    TAC_SHOWN_Y,
    TAC_SHOWN_ARGUMENTS
} tac_event_field;
#define TAC_EVENT_PREFIX "event-"

/* One component's subscription to one kind of event. */
typedef struct tac_handler {
    int32_t component;
    int32_t stage; /* the component's, or -1 */
    int32_t priority;
    const tac_expr *within; /* of the sender; it reads only the event */
    bool overhears;         /* it gets events that have another target */
    bool always;            /* even while its component is off */
    tac_spot spot;

    /* What it does: an effect, which `program` is compiled from; or else its decider's or native's
     * own. */
    const tac_effect *effect;
    const tac_program *program; /* NULL too if it may change or drop the event, since its entities
                                   must then take turns */
    tac_freeze freeze;
} tac_handler;

typedef struct tac_event_rule {
    const char *name;
    tac_phase phase; /* at whose end it is delivered */
    const tac_argument *arguments;
    int32_t argument_count;
    int32_t waits; /* ticks for which it stays, if nothing has handled it */
    bool presentation;
    bool numbered; /* something reads its serial number, to draw a random one */
    bool located;  /* something reads where it was emitted */
    int32_t first_field;
    tac_handler *handlers; /* in the order in which they get it */
    int32_t handler_count;
} tac_event_rule;

static inline int32_t tac_event_size(const tac_event_rule *event)
{
    return TAC_EVENT_ARGUMENTS + event->argument_count;
}

/* Room for `*count` more events, or for fewer at the limit. The caller fills them with
 * tac_event_fill. */
int32_t *tac_events_append(tac_run *run, int32_t kind, int32_t *count);
/* Fills in all but the arguments. */
void tac_event_fill(tac_run *run, int32_t kind, int32_t *event, tac_entity sender, int32_t owner,
                    tac_entity target, int32_t delay, int32_t sequence);

/* Delivers the events of one phase, and those that their handlers emit. */
void tac_events_deliver(tac_run *run, tac_phase phase);
/* At the end of the tick, moves what is left into the world. */
void tac_events_store(tac_run *run);

/* One round of one handler (handlers.c). */
void tac_handler_run(tac_run *run, int32_t kind, const tac_handler *handler, int32_t *events,
                     int32_t count);

/* For tools that want to see events go by. */
typedef struct tac_event_tracer {
    /* After the handler has had it. */
    void (*handled)(void *context, const int32_t *event, int32_t component, tac_entity entity);
    /* After every handler has. */
    void (*delivered)(void *context, const tac_event_rule *kind, const int32_t *event);
    void *context;
} tac_event_tracer;

#endif
