/* An <environment> as trees: what an agent observes, what it may do and what it is rewarded for. It
 * is read once the game has loaded, and changes nothing in the schema or the rules. env/ compiles
 * it. docs/environments.md describes the elements. */
#ifndef TAC_CONTENT_ENVIRONMENT_DECLARATION_H
#define TAC_CONTENT_ENVIRONMENT_DECLARATION_H

#include "content/loader/loader.h"

/* docs/limits.md lists these for users. */
enum {
    TAC_MAX_ENV_PARTS = 32,
    TAC_MAX_ENV_FEATURES = 256,  /* in one part */
    TAC_MAX_ENV_CHANNELS = 1024, /* likewise */
    TAC_MAX_ENV_SIDE = 512,      /* cells along a side of the planes */
    TAC_MAX_ENV_ROWS = 4096,     /* in a table of entities */
    TAC_MAX_ENV_OBSERVATION = 1 << 22,
    TAC_MAX_ENV_GROUPS = 128,
    TAC_MAX_ENV_CHOICES = 16384, /* in one group */
    TAC_MAX_ENV_VARIABLES = 16,  /* of one action */
    TAC_MAX_ENV_MASK = 1 << 24,
    TAC_MAX_ENV_REWARDS = 64,
    TAC_MAX_FRAME_SKIP = 1000,
};

/* The locals of every expression in a declaration. An action's variables follow the first two. */
enum {
    TAC_ENV_LOCAL_ME,
    TAC_ENV_LOCAL_SEAT, /* has no name; it stands for `self` in a program that has none */
    TAC_ENV_FIRST_VARIABLE,
};

typedef struct tac_channel_decl {
    const char *name;
    float low, high;
} tac_channel_decl;

/* A number fills one channel. An enumeration or a type sets one of several channels to 1. */
typedef struct tac_feature_decl {
    const tac_expr *value;
    int32_t channel;           /* of a number */
    int32_t low, high;         /* a number's 32-bit value is clamped to these, */
    float divisor;             /* and is then divided by this */
    const int32_t *channel_of; /* by value: its channel, or -1; NULL for a number */
    int32_t value_count;       /* of `channel_of` */
} tac_feature_decl;

typedef struct tac_observed_decl {
    const char *name;
    tac_element element; /* TAC_XML_GLOBALS, TAC_XML_PLANES or TAC_XML_ENTITIES */
    int32_t height, width;
    const int32_t *types; /* whose entities it shows, in order */
    int32_t type_count;
    const tac_expr *where, *by; /* of an entity; each may be NULL */
    const tac_expr *frame[3];   /* of the seat: the planes' least x and y, and a cell's side */
    bool shows_ground;          /* the planes' channel 0 says which cells are blocked */
    const tac_feature_decl *features;
    int32_t feature_count;
    const tac_channel_decl *channels;
    int32_t channel_count;
} tac_observed_decl;

/* A <choose>, or an argument that an <action> leaves out. Its nth value is `values[n]` if there is
 * such an array, and otherwise `first` + n. If it has a table, that is a row, which stands for the
 * entity in it. */
typedef struct tac_variable_decl {
    const char *name;
    tac_shape shape;
    int32_t count, first;
    const int32_t *values;
    int32_t table; /* a part, or -1 */
} tac_variable_decl;

/* An <action> has a choice for each combination of its variables, of which the last varies fastest.
 */
typedef struct tac_action_decl {
    int32_t kind; /* of its command */
    int32_t first_choice, choice_count;
    const tac_variable_decl *variables;
    int32_t variable_count;
    const tac_expr *when; /* or NULL */
    const tac_expr *const *arguments;
} tac_action_decl;

typedef struct tac_group_decl {
    const char *name;
    int32_t part; /* or -1 if the seat is the only actor */
    int32_t actor_count, choice_count;
    const tac_expr *where; /* or NULL */
    const tac_action_decl *actions;
    int32_t action_count;
} tac_group_decl;

typedef struct tac_reward_decl {
    const tac_expr *value;
    bool is_change; /* the reward is the value's rise during the step */
    double weight;  /* of one unit of its 32-bit value */
} tac_reward_decl;

typedef struct tac_environment_decl {
    int32_t frame_skip, max_ticks;
    double win, loss;
    const tac_expr *ends; /* or NULL */
    tac_observed_decl parts[TAC_MAX_ENV_PARTS];
    tac_group_decl groups[TAC_MAX_ENV_GROUPS];
    tac_reward_decl rewards[TAC_MAX_ENV_REWARDS];
    int32_t part_count, group_count, reward_count;
} tac_environment_decl;

/* Reads an <environment> into the resolver's arena. The result is of no use if it reports a
 * mistake. The resolver's model must be a shallow copy of a finished one, since reading a ray
 * completes the model's rules. */
const tac_environment_decl *tac_read_environment(tac_resolver *resolver, const tac_xml *node);
/* Reports the mistakes in each of a loaded game's environments, and returns the last, or NULL. */
const tac_xml *tac_check_environments(tac_loader *loader);
/* Returns what tac_check_environments did for this content. */
const tac_xml *tac_content_environment(const tac_content *content);

/* Writes the values that an action's variables have in its nth choice. */
void tac_action_values(const tac_action_decl *action, int32_t n, int32_t *values);

/* --- What the readers in this folder share. */

/* Where an expression of a declaration stands: `self` is an entity, or else the seat's entity. */
tac_environment tac_environment_scope(tac_resolver *resolver, bool of_entity);
/* Returns the index of the part with this name, or -1. */
int32_t tac_find_observed(const tac_environment_decl *decl, const char *name);
/* Whether a match may hold entities of the type. */
bool tac_is_real_type(const tac_model *model, int32_t type);
/* These two add a part (parts.c) and a group (actions.c) to the declaration, which has room. */
void tac_read_observed(tac_resolver *resolver, const tac_xml *node, tac_environment_decl *decl);
void tac_read_group(tac_resolver *resolver, const tac_xml *node, tac_environment_decl *decl);
/* Reports a mistake if the element's expressions have drawn a random number. */
void tac_refuse_draws(tac_environment *env, const tac_xml *node);

#endif
