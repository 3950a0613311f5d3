/* The schema: every component, field, type and command of a game, as data. Storage, hashes,
 * snapshots, deltas, diffs and dumps all derive from it. It travels to clients and into replays,
 * so neither needs the game's code.
 *
 * To make one, fill the members that are not marked as derived, then call tac_schema_finish. */
#ifndef TAC_WORLD_SCHEMA_H
#define TAC_WORLD_SCHEMA_H

#include "base/bytes.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/names.h"
#include <tactus/reflect.h>

typedef struct tac_labels {
    const char **names;
    int32_t count;
} tac_labels;

typedef struct tac_field {
    const char *name;
    tac_kind kind;
    tac_labels labels;
    tac_send send;
    bool shared;
    int32_t max; /* a list's capacity, or 0 */
    /* The field that this one is added to on each tick, or -1. It helps deltas to predict. */
    int32_t advances;
    int32_t component; /* derived */
    /* Derived: its column, counted from the component's first. A list's items are in the next
     * column. */
    int32_t column;
} tac_field;

typedef struct tac_component {
    const char *name;
    int32_t field_count;
    const char *event;                 /* the kind of event that it stores in the world, or NULL */
    int32_t first_field, column_count; /* derived */
    int32_t *types, type_count;        /* derived: the types that have it, in order */
} tac_component;

/* A shared field's value, or the value that a field starts with. For a list, `value` is its length.
 */
typedef struct tac_constant {
    int32_t value;
    int32_t *items;
} tac_constant;

/* A component as one type has it. */
typedef struct tac_part {
    int32_t component;
    bool starts_enabled;
    tac_constant *constants; /* one for each field */
    int32_t first_column;    /* derived */
} tac_part;

/* Every table starts with these columns. There is one switch column for each 32 parts, and part n
 * is bit n % 32 of the (n / 32)th. */
enum { TAC_COLUMN_ID, TAC_COLUMN_OWNER, TAC_COLUMN_SWITCHES };

typedef struct tac_layout {
    int32_t stride; /* values in a row: 1, or a list's capacity */
    bool is_items;  /* it holds a list's items; the lengths are in the column before */
    int32_t field;  /* or -1 for the id, the owner and the switches */
    int32_t rate;   /* the column that advances this one, or -1 */
    tac_send send;
} tac_layout;

typedef struct tac_type {
    const char *name;
    tac_part *parts; /* in the order of their components */
    int32_t part_count;
    tac_layout *columns; /* derived */
    int32_t column_count;
    /* Derived: for each component, 1 + the index of its part, or 0. It is NULL if the game has too
     * many types and components for such a table. */
    const uint16_t *part_of;
    /* Derived: the columns that a seat remembers of an entity under fog, in order. */
    const int32_t *remembered;
    int32_t remembered_count;
    int64_t row_values; /* derived: the sum of the strides */
} tac_type;

/* A command's arguments and its signature, below, are enough to write, check and print the
 * command. */
struct tac_argument {
    const char *name;
    tac_kind kind;
    tac_labels labels;
    int32_t low, high; /* the limits of the 32-bit value, both included */
    int32_t has;       /* the component that an entity or type must have, or -1 */
    bool own;          /* the entity must belong to the sender */
    bool optional;     /* the entity or type may be none */
    bool has_default;
    int32_t default_value; /* for when the argument is left out; 0 without `has_default` */
};

typedef struct tac_signature {
    const char *name;
    int32_t max_units;  /* 0 if the command is not given to units */
    int32_t units_have; /* the component that each unit must have, or -1 */
    int32_t bot_weight; /* how often a random bot picks it; 0 is never */
    tac_argument *arguments;
    int32_t argument_count;
    tac_input_kind input;
    int32_t input_field; /* derived: an input's first field; its arguments are held from there on */
} tac_signature;

/* The component Input has the fields of each input in turn, in the order of their commands. An axis
 * and a pointer have only their arguments, and a button has these. */
typedef enum tac_button_field {
    TAC_BUTTON_DOWN,    /* the last value that was given */
    TAC_BUTTON_HELD,    /* it is down, or was pressed on this tick */
    TAC_BUTTON_PRESSED, /* it was pressed on this tick */
    TAC_BUTTON_TICK,    /* the tick of the last press */
    TAC_BUTTON_FIELD_COUNT,
} tac_button_field;

static inline int32_t tac_input_field_count(tac_input_kind kind)
{
    static const int32_t counts[] = {0, TAC_BUTTON_FIELD_COUNT, 1, 2};
    return counts[kind];
}

/* Type 0 is the world itself: one row, for singletons, queues and grids. Its first part is
 * component 0, "Match", which has these fields. */
typedef enum tac_match_field {
    TAC_MATCH_SEATS,
    TAC_MATCH_ENDED,
    TAC_MATCH_WINNER,
    TAC_MATCH_LAST_ID,
    TAC_MATCH_ID_SPAN,  /* living ids differ modulo this; see entities.c */
    TAC_MATCH_PRESENT,  /* a list with an item for each seat; seat 1 is at index 0 */
    TAC_MATCH_ENTITIES, /* a list of each seat's entity, in the same order */
    TAC_MATCH_FIELD_COUNT,
} tac_match_field;

/* The fields of the world's component for one kind of event. Each is a list. Every kind has the
 * first, which holds the events that wait. A presentation event has the others too, and then one
 * for each argument. */
typedef enum tac_event_field {
    TAC_SHOWN_PENDING,
    TAC_SHOWN_SENDER,
    TAC_SHOWN_TARGET,
    TAC_SHOWN_X,
    TAC_SHOWN_Y,
    TAC_SHOWN_ARGUMENTS
} tac_event_field;

/* The names of the components and fields that have a meaning to the engine. They are looked up
 * only while a schema is made or read. Everything else uses the schema's members. */
#define TAC_NAMES_NAME "Named"
#define TAC_INPUT_NAME "Input"
#define TAC_POSITION_NAME "Position"
#define TAC_TEAM_NAME "Team"
#define TAC_FOG_NAME "Seen"
#define TAC_FOG_FIELD "hidden"
#define TAC_FOG_HIGH_FIELD "hidden_high"
#define TAC_TERRAIN_NAME "Terrain"
#define TAC_EVENT_PREFIX "event-"
#define TAC_EVENT_FIELD "stored-events"

typedef struct tac_schema {
    const char *game;
    int32_t tick_rate;
    TAC_ARRAY(tac_component) components;
    TAC_ARRAY(tac_field) fields; /* each component's together */
    TAC_ARRAY(tac_type) types;
    TAC_ARRAY(const char *) texts; /* number 0 is "" */
    TAC_ARRAY(tac_signature) commands;

    /* These have a meaning to the engine. Each is -1 if the game lacks it. */
    int32_t names_component; /* the world's component whose fields hold the named entities */
    int32_t position[2];     /* the fields x and y; see tac_schema_set_position */
    int32_t team_field;      /* the field that holds a seat's team */
    int32_t fog_field; /* with the next field, a bit for each seat that an entity is hidden from */
    int32_t start_fields[2]; /* derived: the world's lists of the seats' starts, x and y */

    bool has_secrets;       /* some of the state must be kept from some players; fog implies it */
    bool has_seat_events;   /* a presentation event may be sent to a seat's entity */
    bool has_owner_fields;  /* derived: some field is sent only to its owner, or its team */
    bool has_fog;           /* derived: tac_schema_can_hide holds for `fog_field` */
    tac_world *empty_world; /* derived: for reflection */
    tac_names names;        /* derived */
    tac_arena arena;        /* holds whatever the members above point to */
} tac_schema;

/* Returns a schema that has only Match, the empty text, and the commands "join" and "leave". */
tac_schema *tac_schema_create(void);
/* Checks everything that readers of the schema rely on, and derives the rest. */
bool tac_schema_finish(tac_schema *schema, tac_error *error);
void tac_schema_destroy(tac_schema *schema);

/* Makes two fields the position, if each holds one fixed for each entity. Either may be -1. */
void tac_schema_set_position(tac_schema *schema, int32_t x, int32_t y);
/* Whether fog can use this field and the next: some type has them, each holds one value for each
 * entity, and neither is sent. The schema's types must have been indexed. */
bool tac_schema_can_hide(const tac_schema *schema, int32_t field);

/* Whether the world has lists of which each seat is shown different items. */
static inline bool tac_schema_has_seat_lists(const tac_schema *schema)
{
    return schema->has_seat_events || (schema->has_secrets && schema->start_fields[0] >= 0);
}

/* A schema is sent and stored as one MessagePack array. Equal schemas give equal bytes. */
void tac_schema_write(const tac_schema *schema, tac_buffer *out);
tac_schema *tac_schema_read(tac_bytes bytes, tac_error *error);

/* Each gives -1 for an unknown name. */
int32_t tac_schema_component(const tac_schema *schema, const char *name);
int32_t tac_schema_field(const tac_schema *schema, int32_t component, const char *name);
int32_t tac_schema_type(const tac_schema *schema, const char *name);
int32_t tac_schema_command(const tac_schema *schema, const char *name);
int32_t tac_labels_find(tac_labels labels, const char *name);

/* These return NULL if the type lacks the component. */
__attribute__((cold, pure)) const tac_part *tac_type_search(const tac_type *type,
                                                            int32_t component);
static inline const tac_part *tac_type_part(const tac_type *type, int32_t component)
{
    if (!type->part_of || component < 0) return tac_type_search(type, component);
    return type->part_of[component] ? &type->parts[type->part_of[component] - 1] : NULL;
}

static inline int32_t tac_part_switch_column(const tac_type *type, const tac_part *part)
{
    return TAC_COLUMN_SWITCHES + (int32_t)((uint32_t)(part - type->parts) / 32);
}

static inline int32_t tac_part_switch_bit(const tac_type *type, const tac_part *part)
{
    uint32_t bit = (uint32_t)(part - type->parts) % 32;
    return bit == 31 ? INT32_MIN : 1 << bit;
}

static inline const tac_constant *tac_part_constant(const tac_schema *schema, const tac_part *part,
                                                    int32_t field)
{
    return &part->constants[field - schema->components.items[part->component].first_field];
}

#endif
