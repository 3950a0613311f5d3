/* Environments for reinforcement learning. An environment codes what a seat sees as an array of
 * floats, and what it may do as discrete choices with masks. A batch steps many worlds at once, and
 * a coder does the same coding for one seat of any match. docs/environments.md describes them. */
#ifndef TACTUS_ENV_H
#define TACTUS_ENV_H

#include <tactus/replay.h>

/* --- An environment: a game's <environment>, checked and compiled. It never changes, so any number
 * of batches, coders and threads may share it. */

typedef struct tac_env tac_env;

/* Loads the <environment> in `file`. If that is NULL, it loads the game's own, or if the game has
 * none, makes a default from its declarations. The file is copied. The content must outlive the
 * environment. If it fails with TAC_ERROR_CONTENT, the message is the first mistake. */
TAC_API tac_env *tac_env_load(const tac_content *content, const tac_file *file, tac_error *error);
/* Frees the environment. Destroy its batches and coders first. */
TAC_API void tac_env_destroy(tac_env *env);

/* One of the values that each cell or row of a part has. */
typedef struct tac_env_channel {
    const char *name;
    float low, high; /* the least and the greatest that it can be */
} tac_env_channel;

typedef enum tac_env_part_kind {
    TAC_ENV_GLOBALS,  /* its height and width are 1 */
    TAC_ENV_PLANES,   /* a grid of cells */
    TAC_ENV_ENTITIES, /* a table with a row for each entity; its width is 1 */
} tac_env_part_kind;

/* A part of an observation: floats that are indexed [height][width][channel_count]. */
typedef struct tac_env_part {
    const char *name;
    tac_env_part_kind kind;
    int32_t offset; /* of its first float in the observation */
    int32_t height, width, channel_count;
    const tac_env_channel *channels;
} tac_env_part;

/* One <actions>: some actors, each of which picks one of the same choices on each step. An actor is
 * the seat, or a cell or a row of a part. Choice 0 does nothing, and is always allowed. */
typedef struct tac_env_group {
    const char *name;
    int32_t part; /* whose cells or rows are the actors, or TAC_NONE if the seat is the only one */
    int32_t actor_count, choice_count;
    int32_t action_offset; /* of its first actor in an action */
    int32_t mask_offset;   /* of its bytes in a mask, which are indexed [actor][choice] */
} tac_env_group;

typedef struct tac_env_layout {
    const tac_env_part *parts;
    const tac_env_group *groups;
    int32_t part_count, group_count;
    int32_t observation_size; /* in floats */
    int32_t action_size;      /* in int32_t: a choice for each actor of each group */
    int32_t mask_size;        /* in bytes, each of which is 1 if its choice is allowed */
    int32_t frame_skip;       /* the ticks in a step */
    int32_t max_ticks;        /* an episode is truncated after this many */
    const char *default_xml;  /* the declaration, if it is a default; otherwise NULL */
} tac_env_layout;

/* Returns the sizes and the meanings of the arrays. It is lent for the life of the environment. */
TAC_API const tac_env_layout *tac_env_describe(const tac_env *env);
/* Writes the name of a choice, such as "step way=north", as snprintf does, and returns its length.
 * For a group or a choice that is out of range, the name is empty. */
TAC_API size_t tac_env_choice_name(const tac_env *env, int32_t group, int32_t choice, char *out,
                                   size_t size);

/* --- A batch: many worlds of one game, which step together. */

typedef enum tac_env_control {
    TAC_ENV_AGENT,    /* the caller's actions play the seat */
    TAC_ENV_COMPUTER, /* as tac_match_set_computer gives */
    TAC_ENV_RANDOM,   /* each actor picks evenly among the choices that its mask allows */
    TAC_ENV_IDLE,     /* it gives no commands */
} tac_env_control;

typedef struct tac_env_seat {
    tac_env_control control;
    int32_t level; /* of a computer player, from 1; 0 is the game's default */
} tac_env_seat;

/* The arrays that a batch writes. Each is indexed [world][agent], and agents are in the order of
 * their seats. The caller owns them, and they must outlive the batch. A step rewrites only what has
 * changed in `observations` and `masks`, so the caller must not write to those. */
typedef struct tac_env_buffers {
    float *observations; /* with `observation_size` floats for each agent */
    uint8_t *masks;      /* with `mask_size` bytes for each agent */
    float *rewards;
    bool *terminated; /* the match has ended, the seat is defeated, or the rule `ends` holds */
    bool *truncated;  /* the episode has reached its last tick, and has not terminated */
    /* May be NULL. It is 1 if the agent has won, -1 if it has lost, and otherwise 0. */
    int32_t *outcomes;
    /* May be NULL. It counts the step's choices that were masked or out of range, and the commands
     * that the game refused. An actor that is allowed only choice 0 is not read, or counted. */
    int32_t *refused;
} tac_env_buffers;

typedef struct tac_env_batch_desc {
    const tac_env *env; /* must outlive the batch */
    int32_t world_count;
    const tac_env_seat *seats; /* from seat 1; at least one is an agent */
    int32_t seat_count;
    uint64_t seed;     /* world n's seed is this plus n */
    int32_t max_ticks; /* 0 is the environment's own */
    tac_env_buffers buffers;
    const tac_host *host; /* if given, its threads share the worlds; it must outlive the batch */
} tac_env_batch_desc;

typedef struct tac_env_batch tac_env_batch;

/* Makes a batch, starts each world's first episode, and fills the buffers. It fails for a count
 * that is out of range, and as tac_sim_create does. */
TAC_API tac_env_batch *tac_env_batch_create(const tac_env_batch_desc *desc, tac_error *error);
/* Frees the batch and its worlds. */
TAC_API void tac_env_batch_destroy(tac_env_batch *batch);

/* Steps every world with `actions`, which is indexed [world][agent][actor], and fills the buffers.
 * Any values are safe. A world whose agents have all terminated or been truncated starts its next
 * episode instead, and ignores its actions. That is the only way in which a step can fail: the
 * scenario may not fit for the new seed. The other worlds then step as usual, and that one counts
 * as truncated. No result depends on the number of threads. */
TAC_API bool tac_env_batch_step(tac_env_batch *batch, const int32_t *actions, tac_error *error);
/* Starts a new episode in each world for which `which` is true, or if that is NULL in all of them.
 * If `seeds` is not NULL, it has an item for each world, and those worlds take their new seeds and
 * count their episodes from 0 again. It fails as a step does. */
TAC_API bool tac_env_batch_reset(tac_env_batch *batch, const bool *which, const uint64_t *seeds,
                                 tac_error *error);
/* Fills `actions` with what TAC_ENV_RANDOM would choose for each agent. It draws from the episodes'
 * seeds, and changes no other result. */
TAC_API void tac_env_batch_sample(tac_env_batch *batch, int32_t *actions);
/* Brings a copy of the observations up to date, so that a caller can keep several steps' cheaply.
 * `parts` has an array for each part, which is indexed [world][agent] and then as the part is.
 * `versions` belongs with them, and has an item for each agent of each world. Where that is 0, the
 * whole observation is written. The call sets it, and the next writes only what has changed. */
TAC_API void tac_env_batch_copy_observations(tac_env_batch *batch, float *const *parts,
                                             uint64_t *versions);

/* Returns a world's simulation, or NULL if there is no such world. It is lent for the life of the
 * batch. You may read, hash and copy it, but not change it. Its seed is that of the episode. */
TAC_API tac_sim *tac_env_batch_sim(tac_env_batch *batch, int32_t world);
/* Simulates a world's present episode again, as far as it has gone, and writes it as a replay. With
 * `previous`, it takes the episode before that. Fails if there is no such world or episode, or if
 * the sink fails. */
TAC_API bool tac_env_batch_record(const tac_env_batch *batch, int32_t world, bool previous,
                                  const tac_sink *sink, tac_error *error);

/* --- A coder: one seat's observations and actions in any match, so that a policy can play live. */

typedef struct tac_env_coder tac_env_coder;

/* Makes a coder for a seat from 1 to 64. It writes to `observation` and `mask`, which are one
 * agent's share of a batch's buffers, under the same rules. Fails for a seat that is out of range.
 */
TAC_API tac_env_coder *tac_env_coder_create(const tac_env *env, int32_t seat, float *observation,
                                            uint8_t *mask, tac_error *error);
/* Frees the coder. */
TAC_API void tac_env_coder_destroy(tac_env_coder *coder);
/* Brings the observation and the mask up to date with what the seat sees of `world`, which may be a
 * whole state or the seat's view. It keeps nothing of the world. Fails if that is of another game.
 */
TAC_API bool tac_env_coder_observe(tac_env_coder *coder, const tac_world *world, tac_error *error);
/* Appends the commands that an action stands for in the last world that was observed, with no
 * sequence numbers. Returns how many choices it left out for being masked or out of range. */
TAC_API int32_t tac_env_coder_act(tac_env_coder *coder, const int32_t *action,
                                  tac_commands *commands);

#endif
