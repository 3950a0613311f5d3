/* Components written in C. The built-in ones use this and nothing else.
 *
 * An update must be a pure function of the fields that it declares, the tick and tac_step_random.
 * Whatever it keeps elsewhere is a cache, which the engine may drop between any two ticks. */
#ifndef TACTUS_COMPONENT_H
#define TACTUS_COMPONENT_H

#include <tactus/host.h>
#include <tactus/world.h>

/* The order of a tick is commands, these phases, removals and spawns. */
typedef enum tac_phase {
    TAC_PHASE_SENSING = -2,
    TAC_PHASE_DECIDERS,
    TAC_PHASE_BEHAVIOURS, /* zero, and so the default */
    TAC_PHASE_MOVEMENT,
    TAC_PHASE_EVENTS,
} tac_phase;

typedef struct tac_field_desc {
    const char *name;
    tac_kind kind;
    int32_t initial; /* the default value */
    bool shared;     /* stored once per type */
    int32_t max;     /* above zero, the field is a list of this capacity */
    tac_send send;
    const char *labels; /* of an enumeration, with spaces between */
    /* "Component.field": a field that this one is added to on each tick. It makes deltas smaller.
     */
    const char *advances;
} tac_field_desc;

typedef enum tac_access {
    TAC_READ,         /* in the rows being updated */
    TAC_WRITE,        /* likewise, and read as well */
    TAC_READ_OTHERS,  /* on any entity, through tac_step_read or tac_step_tables */
    TAC_WRITE_OTHERS, /* on any entity, through tac_step_write */
    TAC_READ_WORLD,   /* in the world's own row, through tac_step_world */
    TAC_WRITE_WORLD,  /* likewise, and read as well; only in `begin` and `end` */
} tac_access;

/* A dependency, by name. A component whose field is used in one's own rows is thereby required. */
typedef struct tac_use {
    const char *field; /* "Component.field" */
    tac_access access;
    /* Only for reading others, and for the world. If the game has no use for the field, or has
     * something else by its name, then nothing has it. */
    bool optional;
} tac_use;

/* Some rows of one table. Every array starts at the first of them. */
typedef struct tac_rows {
    int32_t type;
    int32_t count;
    const tac_entity *ids;
    const int32_t *owners;
    tac_mask active;          /* leave other rows as they are: some of them are empty */
    const tac_values *fields; /* one for each use, in order; all zero where it does not apply */
    const int32_t
        *dt; /* ticks since each row last ran; NULL if the type has no layers, and it is 1 */
} tac_rows;

/* One run of one component. Lent for the length of the call. */
typedef struct tac_step tac_step;

typedef struct tac_event {
    int32_t which; /* its place in the descriptor's `hears` */
    tac_entity sender, target;
    const int32_t *arguments;
} tac_event;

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
    /* Up to 32 components that this one is a decider of. The nth may run only where bit n of this
     * one's int field "runs" is set. */
    const char *runs;

    /* Each of these may be NULL. */
    void (*begin)(tac_step *step); /* once a tick, before the updates, if there will be any */
    void (*update)(tac_step *step, const tac_rows *rows);
    void (*end)(tac_step *step); /* after them; the fields that they were given are still lent */
    /* `rows` is the one entity that gets the event. Returns whether it took it up. */
    bool (*hear)(tac_step *step, const tac_rows *rows, const tac_event *event);
    bool every_tick;    /* update layers pass over neither it nor what it requires */
    bool whole_tables;  /* give `update` each table in one piece */
    bool sees_inactive; /* give it rows even if none of them is active, to tidy up after itself */
    /* Above zero, `update` may run on several threads at once, for different rows, and so may only
     * read its cache. It is about how many nanoseconds a row takes. */
    int32_t thread_weight;
    void *(*create_cache)(void);
    void (*destroy_cache)(void *cache);
    /* Tells one build of the code from another, so that users can be told; replays record it. Leave
     * it 0: loading a module sets it. */
    uint64_t build;
} tac_component_desc;

/* The components that a game may name. They must outlive whatever is loaded with them. A name may
 * stand again with an older revision, which then serves only the replays that recorded it. */
typedef struct tac_natives {
    const tac_component_desc *const *items;
    int32_t count;
} tac_natives;

/* A module is a shared object that defines this function. The programs load one with --module. The
 * exported name carries the library's major version, so that they can refuse a module that was
 * built for another. */
#define tac_module tac_module_v2
TAC_API tac_natives tac_module(void);

/* How writes to one field of one entity are combined. They apply in this order. */
typedef enum tac_combine {
    TAC_COMBINE_SET, /* the writer with the lowest id wins */
    TAC_COMBINE_ADD,
    TAC_COMBINE_MIN,
    TAC_COMBINE_MAX,
} tac_combine;

/* The tick being computed. */
TAC_API int32_t tac_step_tick(const tac_step *step);
TAC_API void *tac_step_cache(const tac_step *step);
/* Whether vector code may be used. It must give the same bits. */
TAC_API bool tac_step_simd(const tac_step *step);
/* For a component with no `thread_weight` to share out work of its own. It may be NULL. A job must
 * not use the step. */
TAC_API const tac_host *tac_step_host(const tac_step *step);
/* 32 random bits. Give each call in the component its own `ordinal`. */
TAC_API uint32_t tac_step_random(const tac_step *step, tac_entity entity, uint32_t ordinal);

/* `use` is a place in the descriptor's list. Reads see values from before this component began. */
TAC_API int32_t tac_step_read(const tac_step *step, tac_entity entity, int32_t use);
/* Whether the entity is alive and has the field. */
TAC_API bool tac_step_has(const tac_step *step, tac_entity entity, int32_t use);
/* The tables that have the component of that use's field, whole, with it as their mask. Their
 * fields are the TAC_READ_OTHERS ones. The list is never NULL, and is lent until the next call. */
TAC_API const tac_rows *tac_step_tables(const tac_step *step, int32_t use, int32_t *count);
/* Fills `values` with what any seat that sees the entity is shown of it, for LastSeen to keep. */
TAC_API void tac_step_glimpse(const tac_step *step, tac_entity entity, int32_t *values,
                              int32_t room);
/* `values` is NULL if the world lacks the field. */
TAC_API tac_values tac_step_world(tac_step *step, int32_t use);
/* Applied when this component has finished. */
TAC_API void tac_step_write(tac_step *step, tac_entity writer, tac_entity entity, int32_t use,
                            tac_combine combine, int32_t value);

/* Reports that a fixed result for `entity` did not fit, and that the component has stopped it at
 * the end of the range. Programs warn of a component's first, as of a rule's. It changes no state.
 */
TAC_API void tac_step_overflow(tac_step *step, tac_entity entity);

/* An event or an order. */
typedef struct tac_sending {
    tac_entity from;
    tac_entity to;    /* for an event, 0 is everyone */
    int32_t delay;    /* in ticks */
    int32_t priority; /* of an order */
    bool appends;     /* an order joins the queue, and does not replace it */
    int32_t arguments[16];
} tac_sending;

/* `which` is a place in the descriptor's `sends`. */
TAC_API void tac_step_send(tac_step *step, int32_t which, const tac_sending *sending);

/* These are applied at the end of the tick. */
TAC_API void tac_step_spawn(tac_step *step, tac_entity spawner, int32_t type, int32_t owner);
TAC_API void tac_step_become(tac_step *step, tac_entity entity, int32_t type);
/* Gives a field of the entity just spawned or changed a value. The use is TAC_WRITE_OTHERS. */
TAC_API void tac_step_spawn_value(tac_step *step, int32_t use, int32_t value);
TAC_API void tac_step_remove(tac_step *step, tac_entity entity);

#endif
