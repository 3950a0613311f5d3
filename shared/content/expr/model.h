/* The model: a game as its files declare it, and the names that expressions resolve against. The
 * loader fills it in, one pass at a time. It stays with the content, so that queries can be
 * resolved later.
 *
 * A component has two numbers. Its declaration is its index in the model, and its `number` is its
 * index in the schema, which leaves out unused natives and is in the order of a tick. */
#ifndef TAC_CONTENT_EXPR_MODEL_H
#define TAC_CONTENT_EXPR_MODEL_H

#include "content/xml/grammar.h"
#include "logic/rules.h"

/* The static type of a value: its kind, and the labels if it is an enumeration. ("Type" alone
 * always means a type of entity.) */
typedef struct tac_shape {
    tac_kind kind;
    tac_labels labels;
    bool is_vector; /* its kind is then fixed */
} tac_shape;

typedef struct tac_field_decl {
    tac_field field;
    int32_t number; /* in the schema, or -1 if its component is left out */
    tac_text initial, advances;
    int32_t initial_value; /* used if `initial` is absent */
    bool broken;           /* its declaration had a mistake, so its uses report nothing more */
    bool read_only;        /* only the engine writes it */
    bool is_from_xml;      /* a <field> declares it */
    bool is_estimated;     /* the game accepts that a predicting client only estimates it */
    const char *copies;    /* as in tac_field_desc */
    int32_t half; /* 1 or 2 if it is the x or the y of a declared vector, whose text `initial` and
                     `advances` have */
    /* A planner's fact is the bit `bit` of the field `number`. If the fact is remembered for a
     * limited time, `deadline` is the field that holds the tick at which it is forgotten. */
    int32_t bit, deadline;
} tac_field_decl;

typedef struct tac_component_decl {
    const char *name;
    const tac_xml *node; /* NULL for a native, and for one that the engine adds */
    const tac_component_desc *native;
    tac_phase phase;
    tac_field_decl *fields;
    int32_t field_count;
    tac_constant *defaults;
    tac_ints required; /* the declarations of the components that it requires */
    tac_ints types;    /* the types that have it */
    bool used;         /* a native that the game does not use is left out of the schema */
    int32_t number;    /* in the schema, or -1 */
    bool is_predicted; /* unless a type says otherwise */
    bool on_world;     /* the engine gives it to the world */
    int32_t timer;     /* if it is timed, 1 + the index of its field `from`; `until` follows */

    /* For a decider. */
    tac_decider *decider;
    void *partial;      /* what its reader keeps between its two passes, in the arena */
    int32_t runs_field; /* the index of its first field of switch bits */
    tac_ints switched;  /* the components that it switches; a type that has it gets them too */
    tac_field_decl *facts;
} tac_component_decl;

/* A component as one type has it. */
typedef struct tac_part_decl {
    int32_t component; /* its declaration */
    tac_constant *constants;
    const tac_xml *activation;
    bool unlayered, is_predicted;
    const tac_expr *test;     /* its <activation>, parsed */
    tac_activation runs_when; /* that test, with those of its timer, deciders and layers */
} tac_part_decl;

typedef struct tac_alias {
    const char *name;
    int32_t component; /* in the game-wide list, -1 if types give the name different meanings */
} tac_alias;

typedef struct tac_type_decl {
    const char *name;
    tac_nodes nodes;                /* the element that declares it, and those that extend it */
    int32_t parent;                 /* or 0 */
    TAC_ARRAY(tac_part_decl) parts; /* in the order of the components' declarations */
    TAC_ARRAY(tac_alias) aliases;
    bool broken; /* after a mistake it may lack components, so a missing one is not reported */
} tac_type_decl;

typedef struct tac_param_decl {
    tac_shape shape;
    int32_t value;
    bool broken;
    bool has_min, has_max;
    int32_t min, max;
} tac_param_decl;

typedef struct tac_order_decl {
    int32_t component; /* the declaration of its queue */
    int32_t number, priority;
    const tac_argument *arguments;
    int32_t argument_count;
} tac_order_decl;

/* A handler, and the kind of event that it handles. */
typedef struct tac_subscription {
    int32_t kind;
    tac_handler handler;
} tac_subscription;

/* The namespaces. The namespace of a component's fields is the component's declaration. */
typedef enum tac_namespace {
    TAC_NAMES_COMPONENT = -1,
    TAC_NAMES_TYPE = -2,
    TAC_NAMES_ENUM = -3,
    TAC_NAMES_PARAM = -4,
    TAC_NAMES_ALIAS = -5,
    TAC_NAMES_ENTITY = -6,
    TAC_NAMES_COMMAND = -7,
    TAC_NAMES_SCENARIO = -8,
    TAC_NAMES_TEXT = -9,
    TAC_NAMES_FILE = -10,
    TAC_NAMES_EVENT = -20,
    TAC_NAMES_ORDER = -21,
    TAC_NAMES_FUNCTION = -22,
    TAC_NAMES_LEVEL = -23,
    TAC_NAMES_PROCEDURE = -24,
    TAC_NAMES_LOG_TEXT = -25,
    /* Each scenario has two namespaces from here down, for its parameters and its entities. */
    TAC_NAMES_OF_SCENARIOS = -64,
} tac_namespace;

static inline int32_t tac_scenario_params(int32_t n) { return TAC_NAMES_OF_SCENARIOS - 2 * n; }
static inline int32_t tac_scenario_entities(int32_t n) { return tac_scenario_params(n) - 1; }

/* The namespace of a decider's facts, actions, goals or states. `kind` is one of those below. */
static inline int32_t tac_decider_names(int32_t component, int32_t kind)
{
    return kind * TAC_MAX_FIELDS + component;
}
enum { TAC_INNER_FACTS = 1, TAC_INNER_ACTIONS, TAC_INNER_GOALS, TAC_INNER_STATES };

typedef struct tac_declared {
    int32_t space, value;
    tac_text name;
} tac_declared;

/* The world's component that holds the state of the chosen scenario's triggers. Each trigger has
 * its fields in turn, and their names end with its number, counted from 1. */
#define TAC_TRIGGERS_NAME "the-triggers"

/* The first two components that the loader declares. */
enum { TAC_DECL_MATCH, TAC_DECL_NAMED };

typedef struct tac_model {
    const tac_schema *schema; /* borrowed */
    tac_rules rules;
    int32_t min_seats, max_seats;                /* of the chosen scenario */
    int32_t names_component, position_component; /* the declarations of Named and Position, or -1 */
    int32_t fog_fields[2];                       /* the fields that sees() reads, or -1 */
    bool changes_types; /* the game has a <become type>, so an entity's type is not known at load */
    bool has_targeted_events; /* some presentation event may have a target */
    bool has_bad_seat_type;   /* that mistake has been reported, so uses of `seat` are not */
    bool is_finished;         /* nothing more may be declared, and threads may share the model */

    TAC_ARRAY(tac_component_decl) components;
    TAC_ARRAY(tac_type_decl) types; /* numbered as in the schema */
    TAC_ARRAY(tac_labels) enums;
    TAC_ARRAY(tac_param_decl) params;
    TAC_ARRAY(tac_alias) aliases;
    tac_ints named_types; /* of each entity that a scenario names; 0 if scenarios disagree */
    TAC_ARRAY(tac_order_decl) orders;
    TAC_ARRAY(tac_subscription) subscriptions;
    const tac_xml *const *functions, *const *procedures;
    int32_t procedure_count;
    TAC_ARRAY(tac_declared) declared; /* every name, for look-up and for suggestions */
    tac_names names;                  /* maps a name to its index in `declared` */
    tac_arena arena;
} tac_model;

tac_model *tac_model_create(const tac_schema *schema, int32_t rules_revision);
void tac_model_destroy(tac_model *model);

/* These look things up, and report nothing. resolver.h has the functions that report. */

/* Returns the value that the name was declared with, or -1. */
int32_t tac_model_find(const tac_model *model, int32_t space, const char *name);
/* Returns NULL if the component is -1, or has no such field. */
const tac_field_decl *tac_model_field(const tac_model *model, int32_t component, const char *name);
/* Finds the two fields that are the vector of this name. Returns false if there are none, or if a
 * field or a fact has the name itself. */
bool tac_model_vector(const tac_model *model, int32_t component, const char *name,
                      const tac_field_decl *halves[2]);
/* Returns NULL if the type lacks the component. */
tac_part_decl *tac_model_part(const tac_type_decl *type, int32_t component);
/* Returns the index at which the component is among the type's parts, or would be inserted. */
int32_t tac_model_part_place(const tac_type_decl *type, int32_t component);
/* Each returns a component's declaration, or -1. A class is an alias or a component's name. */
int32_t tac_find_alias(const tac_type_decl *type, const char *name);
int32_t tac_find_class(const tac_model *model, const tac_type_decl *type, const char *name);
/* Whether a field of the schema, or -1, holds one int for each entity. */
bool tac_is_plain_int(const tac_model *model, int32_t field);
/* Returns the built-in Terrain, or NULL if the game hides it or is loaded without it. */
tac_component_decl *tac_find_terrain(const tac_model *model);

#endif
