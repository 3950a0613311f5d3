/* A tracer: it records what the tree walker does for one entity, which is its subject, and what
 * others do to that entity. It changes no result. While a run has no trace, the walker only tests
 * for one, once for each list of effects, and bytecode does nothing at all. */
#ifndef TAC_LOGIC_TRACE_H
#define TAC_LOGIC_TRACE_H

#include "logic/explain.h"

typedef enum tac_trace_kind {
    TAC_TRACE_COMMAND, /* the command `name` begins, from the seat in `value` */
    TAC_TRACE_EVENT,   /* the event `name` reaches `component`, from the sender in `value` */
    TAC_TRACE_TEST,    /* `test`, whose kind is `name`, gave `value` */
    TAC_TRACE_ELSE,
    TAC_TRACE_LET,    /* `name` became `value` */
    TAC_TRACE_LOOP,   /* it took `turns`, of which `folded_turns` are left out */
    TAC_TRACE_TURN,   /* of a loop, in which `name` is `value` */
    TAC_TRACE_WRITE,  /* `write` */
    TAC_TRACE_ACTION, /* any other `effect` */
} tac_trace_kind;

typedef enum tac_write_outcome {
    TAC_OUTCOME_WAITING, /* it is still in its queue */
    TAC_OUTCOME_APPLIED,
    TAC_OUTCOME_LOST,    /* it is a set, and so is that of `winner` */
    TAC_OUTCOME_IGNORED, /* its entity is dead, or has no such field or item */
    TAC_OUTCOME_FULL,    /* its list had no room */
    TAC_OUTCOME_UNDONE,  /* its macro was refused */
} tac_write_outcome;

/* An entity, and the type that it had at the time. That is 0 if it was not alive. */
typedef struct tac_traced_entity {
    tac_entity id;
    int32_t type;
} tac_traced_entity;

typedef struct tac_trace_step {
    tac_trace_kind kind;
    int32_t depth;        /* of the tests and loops round it */
    tac_source_span spot; /* it has no source for the write of a native component */
    tac_traced_entity actor, target;
    const tac_effect *effect; /* or NULL */
    const tac_expr *test;
    const char *name, *component;
    tac_reading value;
    int32_t first_reading, reading_count; /* the values of its parts, among the trace's readings */
    int32_t turns, folded_turns;
    /* These are among the trace's items. A command or an event has one for each of `arguments`. A
     * sort or a shuffle has the first items of its list before, and then as many after. */
    int32_t first_item, item_count;
    const tac_argument *arguments;
    bool has_reordered; /* a sort or a shuffle changed its list, whose length is `before` */

    tac_write write; /* the value of an erase is the item that it removed */
    bool is_queued;
    bool is_folded; /* it is in a turn that is left out, and is kept only for what it changed */
    int32_t queue_index;
    tac_write_outcome outcome;
    int32_t before, after; /* the value; or if the write adds or removes items, the list's length */
    tac_traced_entity winner;
    int64_t order; /* a write that was applied later has a greater one */
} tac_trace_step;

enum { TAC_MAX_TRACE_STEPS = 20000, TAC_MAX_TRACED_ITEMS = 64 };

/* To make one, set `subject` and leave the rest zero. */
typedef struct tac_trace {
    tac_entity subject;
    TAC_ARRAY(tac_trace_step) steps;
    TAC_ARRAY(tac_reading) readings, items;
    int64_t dropped; /* steps past the limit */
    int64_t last_order;

    /* The rest is the tracer's own. */
    int32_t depth;
    int32_t first_unflushed; /* no step before this one is waiting */
    bool is_folding;         /* only writes and actions are being recorded */
    struct tac_traced_loop *loop;
} tac_trace;

void tac_trace_free(tac_trace *trace);

/* --- What the engine calls while its run has a trace. */

/* Does what tac_perform does. */
void tac_trace_effects(tac_scope *scope, const tac_effect *effects);
/* Does that for one effect, and returns whether its `when` held. */
bool tac_trace_effect(tac_scope *scope, const tac_effect *effect);
void tac_trace_command(const tac_scope *scope, int32_t kind);
void tac_trace_event(const tac_scope *scope, int32_t kind, int32_t component);
/* Marks the writes and actions from this step on as undone. */
void tac_trace_roll_back(tac_trace *trace, int32_t first_step);
/* Call this just before queued writes are applied. It works out what will become of each one that
 * is from the subject or to it (trace_writes.c). */
void tac_trace_flush(tac_run *run);

/* --- What the tracer's two files share, and what reads a trace. */

/* Appends a step, and returns it. It is lent until the next one. Returns NULL at the limit. */
tac_trace_step *tac_trace_add(tac_trace *trace, tac_trace_step step);
/* Performs a write, whose `when` holds, and records it as `step`. */
void tac_trace_write(tac_scope *scope, const tac_effect *effect, tac_trace_step step);
/* Does the same for a sort or a shuffle. */
void tac_trace_reorder(tac_scope *scope, const tac_effect *effect, tac_trace_step step);
tac_traced_entity tac_trace_entity(const tac_world *world, tac_entity id);
/* Whether the spot is of an element that has one of these tags, which are separated by spaces. */
bool tac_spot_has_tag(tac_source_span spot, const char *tags);

static inline bool tac_effect_reorders(const tac_effect *effect)
{
    return effect && (effect->kind == TAC_EFFECT_SHUFFLE || effect->kind == TAC_EFFECT_SORT);
}

static inline bool tac_write_resizes(tac_write_op op)
{
    return op == TAC_WRITE_ERASE || op == TAC_WRITE_CLEAR || op == TAC_WRITE_PUSH;
}

#endif
