/* The API for components that are written in C. The built-in components use only this.
 *
 * An update must be a pure function of the fields that it declares, the tick and tac_step_random.
 * Anything else that it keeps is a cache. The engine may destroy a cache between any two ticks, or
 * keep it while the world jumps to an earlier or a later tick, so a cache must be checked against
 * the fields before it is used. */
#ifndef TACTUS_COMPONENT_H
#define TACTUS_COMPONENT_H

#include <tactus/host.h>
#include <tactus/world.h>

/* A tick runs the commands, then these phases in order, then the removals and spawns. */
typedef enum tac_phase {
    TAC_PHASE_SENSING = -2,
    TAC_PHASE_DECIDERS,
    TAC_PHASE_BEHAVIOURS, /* zero, and so the default */
    TAC_PHASE_MOVEMENT,
    TAC_PHASE_EVENTS,
} tac_phase;

/* One field of a component. */
typedef struct tac_field_desc {
    const char *name;
    tac_kind kind;
    int32_t initial; /* the default value */
    bool shared;     /* stored once per type */
    int32_t max;     /* above zero, the field is a list of this capacity */
    /* Which mirror clients are sent the field. */
    tac_send send;
    const char *labels; /* of an enumeration, with spaces between */
    /* NULL, or the "Component.field" that this field is added to on each tick, as a velocity is to
     * a position. It is only a hint, which makes deltas smaller. */
    const char *advances;
    /* NULL, or the "Component.field" that this field is a private copy of. A client that predicts
     * from a view keeps the two equal when the server corrects the other. */
    const char *copies;
} tac_field_desc;

/* How a component uses a field. */
typedef enum tac_access {
    TAC_READ,         /* in the rows being updated */
    TAC_WRITE,        /* read and write, in the rows being updated */
    TAC_READ_OTHERS,  /* on any entity, through tac_step_read or tac_step_tables */
    TAC_WRITE_OTHERS, /* on any entity, through tac_step_write */
    TAC_READ_WORLD,   /* in the world's own row, through tac_step_world */
    TAC_WRITE_WORLD,  /* read and write there; only in `begin` and `end` */
} tac_access;

/* A field that a component uses. Using a field in one's own rows also requires the component that
 * it belongs to, unless the use is optional. */
typedef struct tac_use {
    const char *field; /* "Component.field" */
    tac_access access;
    /* The field may be missing: the game may not use its component, or may have something else by
     * that name. No entity then has it. In one's own rows, its `values` is NULL for a type that
     * lacks it. This is not allowed for writing to others. */
    bool optional;
} tac_use;

/* Some consecutive rows of one table. Every array starts at the first of them, and is lent for the
 * length of the call. */
typedef struct tac_rows {
    int32_t type;
    int32_t count;
    const tac_entity *ids;
    const int32_t *owners;
    tac_mask active;          /* the rows to update; leave the others alone, since some are dead */
    const tac_values *fields; /* one for each use, in order; zero for uses of others or the world */
    const int32_t *dt;        /* ticks since each row last ran; NULL means 1, as without layers */
} tac_rows;

/* The context of one component on one tick. It is lent for the length of the call. */
typedef struct tac_step tac_step;

/* An event, as `hear` gets it. The arguments are lent for the length of the call. */
typedef struct tac_event {
    int32_t which; /* its index in the descriptor's `hears` */
    tac_entity sender, target;
    const int32_t *arguments;
} tac_event;

/* One argument of an event. It may not be an enumeration or text. */
typedef struct tac_event_argument {
    const char *name;
    tac_kind kind;
} tac_event_argument;

/* An event that a component declares, so that games need not. It joins a game only if the game, or
 * a component in C, names it. A game may declare it instead, with the first few of its arguments.
 */
typedef struct tac_event_desc {
    const char *name;
    tac_phase phase; /* it is delivered at the end of this phase */
    const tac_event_argument *arguments;
    int32_t argument_count;
} tac_event_desc;

/* Describes a component. The engine keeps pointers into this and copies nothing. */
typedef struct tac_component_desc {
    const char *name;
    int32_t revision; /* raise it whenever results change; replays record it */
    tac_phase phase;
    const char *requires_components; /* names, with spaces between */
    const tac_field_desc *fields;
    int32_t field_count;
    const tac_use *uses;
    int32_t use_count;

    /* Names from the game's files, with spaces between. */
    const char *sends; /* events and orders, for tac_step_send */
    const char *hears; /* events, for `hear` */
    /* Up to 32 components that this one decides for. The nth may run only where bit n of this
     * component's int field "runs" is set. */
    const char *runs;

    /* Each of these may be NULL. */
    void (*begin)(tac_step *step); /* once a tick before the updates, if there will be any */
    void (*update)(tac_step *step, const tac_rows *rows);
    void (*end)(tac_step *step); /* after the updates, while their fields are still lent */
    /* Handles an event for the one entity in `rows`. Returns whether it took the event up. */
    bool (*hear)(tac_step *step, const tac_rows *rows, const tac_event *event);
    bool every_tick;    /* update layers never skip it, or the components that it requires */
    bool whole_tables;  /* give `update` each table in one piece */
    bool sees_inactive; /* call `update` even if no row is active, so that it can tidy up */
    /* If this is above zero, `update` may run on several threads at once, for different rows, and
     * so must not write to its cache. The value is about how many nanoseconds a row takes. */
    int32_t thread_weight;
    /* Creates the cache that tac_step_cache returns, when it is first needed. The engine owns it,
     * and passes it to `destroy_cache`. */
    void *(*create_cache)(void);
    void (*destroy_cache)(void *cache);
    /* Identifies the build of the code. Replays record it, so that a user can be told that it
     * differs. Leave it 0: loading a module sets it. */
    uint64_t build;
    /* Fog of war hides an entity from the seats that this component names. Its first two fields
     * must be the ints "hidden" and "hidden_high", with TAC_SEND_NONE. Bit n of the first stands
     * for seat n + 1, and bit n of the second for seat n + 33. A game may use one such component.
     */
    bool hides_entities;
    /* The fields that it withholds are only its working state, so a game does not have secrets just
     * because it uses this component. */
    bool no_secrets;
    /* Events that it declares. Each must be in `sends` too. */
    const tac_event_desc *events;
    int32_t event_count;
    /* If this is not NULL, it gets each whole table before any component of the phase has run, so
     * that the update can tell what those have changed. It may only read the rows and write to the
     * cache. Rules that come later in the tick have not yet set `active`. */
    void (*before_phase)(tac_step *step, const tac_rows *rows);
} tac_component_desc;

/* The components that a game may name. They must outlive any content that is loaded with them. A
 * name may appear again with an older revision, which then serves only the replays that recorded
 * it. */
typedef struct tac_natives {
    const tac_component_desc *const *items;
    int32_t count;
} tac_natives;

/* A module is a shared object that defines this function, which returns its components. They must
 * last as long as the module is loaded. The programs load a module with --module. The exported name
 * carries the library's major version, so that they can refuse one that was built for another. */
#define tac_module tac_module_v2
TAC_API tac_natives tac_module(void);

/* How writes to one field of one entity are combined. They apply in this order. */
typedef enum tac_combine {
    TAC_COMBINE_SET, /* the writer with the lowest id wins */
    TAC_COMBINE_ADD,
    TAC_COMBINE_MIN,
    TAC_COMBINE_MAX,
} tac_combine;

/* Returns the tick that is being computed. */
TAC_API int32_t tac_step_tick(const tac_step *step);
/* Returns what `create_cache` made, or NULL if there is no such function. The engine owns it. */
TAC_API void *tac_step_cache(const tac_step *step);
/* Returns whether vector code may be used. Such code must give the same bits as the plain code. */
TAC_API bool tac_step_simd(const tac_step *step);
/* Returns the simulation's host, or NULL. A component with no `thread_weight` can use it to run
 * jobs of its own on threads. A job must not use the step. */
TAC_API const tac_host *tac_step_host(const tac_step *step);
/* Returns 32 random bits, which depend on the seed, the tick, the component, the entity and
 * `ordinal`. Give each call in the component its own `ordinal`. */
TAC_API uint32_t tac_step_random(const tac_step *step, tac_entity entity, uint32_t ordinal);

/* Returns an entity's field as it was before this component began: its length if it is a list, and
 * 0 if the entity is dead or lacks it. `use` is the index of a TAC_READ_OTHERS use in the
 * descriptor. */
TAC_API int32_t tac_step_read(const tac_step *step, tac_entity entity, int32_t use);
/* Returns whether the entity is alive and has the field of a TAC_READ_OTHERS use. */
TAC_API bool tac_step_has(const tac_step *step, tac_entity entity, int32_t use);
/* Returns each table that has the component of a TAC_READ_OTHERS use, and sets `*count`. Each table
 * is whole, its `active` mask is that component's switch, and its `fields` are those of the
 * TAC_READ_OTHERS uses. The array is never NULL, and is lent until the next call. */
TAC_API const tac_rows *tac_step_tables(const tac_step *step, int32_t use, int32_t *count);
/* Fills `values`, which has `room` items, with the entity's values that any seat that sees it is
 * shown. The first is its owner. LastSeen stores these. */
TAC_API void tac_step_glimpse(const tac_step *step, tac_entity entity, int32_t *values,
                              int32_t room);
/* Returns the world's own field for a TAC_READ_WORLD or TAC_WRITE_WORLD use, lent for the length of
 * the call. Its `values` is NULL if the world lacks the field. */
TAC_API tac_values tac_step_world(tac_step *step, int32_t use);
/* Queues a write by `writer` to `entity`, for a TAC_WRITE_OTHERS use. It is combined with other
 * writes as `combine` says, when this component has finished. */
TAC_API void tac_step_write(tac_step *step, tac_entity writer, tac_entity entity, int32_t use,
                            tac_combine combine, int32_t value);

/* Reports that a fixed result for `entity` did not fit, and that the component has clamped it. It
 * changes no state. The programs warn of each component's first overflow. */
TAC_API void tac_step_overflow(tac_step *step, tac_entity entity);

/* An event or an order to send. */
typedef struct tac_sending {
    tac_entity from;
    tac_entity to;    /* for an event, 0 is everyone */
    int32_t delay;    /* in ticks */
    int32_t priority; /* of an order */
    bool appends;     /* an order joins the queue, and does not replace it */
    int32_t arguments[16];
} tac_sending;

/* Emits an event or issues an order. `which` is its index in the descriptor's `sends`. `sending` is
 * copied. */
TAC_API void tac_step_send(tac_step *step, int32_t which, const tac_sending *sending);
/* Returns whether sending `which` can have any effect: the game has that event and handles it,
 * keeps it or shows it, or a tool is listing events. If not, the work of preparing it can be saved.
 */
TAC_API bool tac_step_is_heard(const tac_step *step, int32_t which);

/* Queues a new entity of a type, for a seat or for 0, to be spawned at the end of the tick. Spawns
 * get their ids in the order of their spawners. */
TAC_API void tac_step_spawn(tac_step *step, tac_entity spawner, int32_t type, int32_t owner);
/* Queues a change of the entity's type, for the end of the tick. */
TAC_API void tac_step_become(tac_step *step, tac_entity entity, int32_t type);
/* Sets a field of the entity whose spawn or change of type was queued last. `use` is a
 * TAC_WRITE_OTHERS use. */
TAC_API void tac_step_spawn_value(tac_step *step, int32_t use, int32_t value);
/* Queues the entity's removal, for the end of the tick. */
TAC_API void tac_step_remove(tac_step *step, tac_entity entity);

#endif
