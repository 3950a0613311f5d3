/* One seat's observation and choices, and what is kept so that a step rewrites only what changed.
 */
#ifndef TAC_ENV_CODER_H
#define TAC_ENV_CODER_H

#include "base/random.h"
#include "env/env.h"
#include "logic/walk.h"

/* The results that a scan last had. */
typedef struct tac_scan_memory {
    int32_t rows;
    int32_t capacity; /* a multiple of TAC_STRIDE */
    /* Each result has `capacity` values, which are 0 in a row that is not shown. For planes, a last
     * array of that size holds 1 + each row's cell, or 0 if it is in none. */
    int32_t *values;
} tac_scan_memory;

/* An entity in a table of an observation. */
typedef struct tac_table_row {
    int32_t key;
    tac_entity id;
    int32_t scan, row; /* where its results are */
} tac_table_row;

typedef struct tac_part_memory {
    tac_scan_memory *scans;
    tac_fixed frame[3]; /* of planes, as in the declaration; a cell's side is 0 until it is known */
    tac_ints terrain;   /* from which the blocked cells were drawn: its sizes, and then its words */
    tac_ints stale;     /* the cells that must be drawn again, */
    bool *is_stale;     /* and the same by cell */
    TAC_ARRAY(tac_table_row) rows; /* of a table, in order */
} tac_part_memory;

/* A choice that the mask allows, and one unit that could carry it out. */
typedef struct tac_legal_choice {
    const tac_action_decl *action;
    int32_t actor; /* its index in an action */
    int32_t choice;
    tac_entity unit; /* 0 for the seat's own choice */
    int32_t mask_index;
} tac_legal_choice;

/* An actor that is allowed some choice other than 0. */
typedef struct tac_ready_actor {
    int32_t actor, group;
} tac_ready_actor;

/* Some consecutive floats of one part of an observation. */
typedef struct tac_part_span {
    int32_t part, first, count;
} tac_part_span;

enum { TAC_KEPT_REWRITES = 64 };

struct tac_env_coder {
    const tac_env *env;
    int32_t seat;
    /* Its world is what the seat sees. It is borrowed, unless it is `own_run`. */
    tac_run *run;
    float *observation; /* both are borrowed, and are NULL for a seat that plays at random */
    uint8_t *mask;
    TAC_ARRAY(tac_legal_choice) legal;
    TAC_ARRAY(tac_ready_actor) ready;
    int32_t *legal_counts; /* by actor: how many of `legal` are its */
    tac_column passed;     /* scratch for a prefilter's result */
    int32_t passed_capacity;
    tac_ints remembered; /* the entities that are in the view only as they were last seen */
    tac_part_memory *parts;
    tac_run *own_run; /* has a world that holds the seat's view; NULL if there is no need */
    /* The last spans of the observation to be rewritten, as a ring, and how many there have been.
     */
    uint64_t rewrite_count;
    tac_part_span rewrites[TAC_KEPT_REWRITES];
};

/* Makes a coder. If `whole` is not NULL, it is a run of the environment's rules on the only world
 * that will be observed, and is used where that is as good as a view. */
tac_env_coder *tac_coder_create(const tac_env *env, int32_t seat, tac_run *whole,
                                float *observation, uint8_t *mask);
/* Brings the coder up to date with a world of its game. `follows` says that the world's dirty flags
 * cover every change since the last call. Unless `may_act`, only choice 0 is allowed. */
void tac_coder_update(tac_env_coder *coder, const tac_world *world, bool follows, bool may_act);
/* Picks a random allowed choice for each ready actor, and leaves the others' as they are. */
void tac_coder_sample(const tac_env_coder *coder, tac_rng *rng, int32_t *action);

/* Brings a copy of the observation up to date, as tac_env_batch_copy_observations does. It is item
 * `index` of each of the arrays. */
void tac_coder_update_copy(const tac_env_coder *coder, float *const *parts, uint64_t *versions,
                           size_t index);

/* These two are the halves of an update (observation.c and choices.c). */
void tac_update_observation(tac_env_coder *coder, bool follows);
void tac_update_choices(tac_env_coder *coder, bool may_act);
void tac_part_memory_free(tac_part_memory *memory, int32_t scan_count);

/* Makes the run forget what it has derived from its world, which has changed. */
static inline void tac_env_run_refresh(tac_run *run)
{
    tac_indexes_invalidate(&run->indexes);
    run->indexes.epoch++;
}

/* Enters the scope of a declaration's expression. A `unit` of 0 stands for the seat's entity. */
static inline void tac_env_scope_enter(tac_scope *scope, tac_run *run, int32_t seat,
                                       tac_entity unit)
{
    tac_scope_enter(scope, run, unit ? unit : tac_world_seat(run->world, seat), seat);
    scope->locals[TAC_ENV_LOCAL_ME] = seat;
    scope->locals[TAC_ENV_LOCAL_SEAT] = scope->self;
}

/* Returns the cell of the planes that a point is in, or -1. */
static inline int32_t tac_cell_at(const tac_observed_decl *part, const tac_fixed frame[3],
                                  tac_fixed x, tac_fixed y)
{
    if (x < frame[0] || y < frame[1] || frame[2] <= 0) return -1;
    const uint32_t column = ((uint32_t)x - (uint32_t)frame[0]) / (uint32_t)frame[2];
    const uint32_t row = ((uint32_t)y - (uint32_t)frame[1]) / (uint32_t)frame[2];
    return column < (uint32_t)part->width && row < (uint32_t)part->height
               ? (int32_t)row * part->width + (int32_t)column
               : -1;
}

#endif
