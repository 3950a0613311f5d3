/* The caches that searches, rays and reachable() derive from the world's values, and the counters
 * that say when those are stale.
 *
 * A generation is a stretch of time in which nothing changes what other entities read, except for
 * commands and planners' reservations. Those changes are listed here, so that a cache can catch up
 * with them and need not be rebuilt. An epoch is shorter: each command has its own. */
#ifndef TAC_LOGIC_INDEXES_H
#define TAC_LOGIC_INDEXES_H

#include "logic/rays.h"
#include "logic/reach.h"
#include <tactus/space.h>

/* An entity whose position or type a command has changed, and a type that it had before or after
 * the change. */
typedef struct tac_move {
    tac_entity id;
    int32_t type;
} tac_move;

/* The tree walker's spatial index of one set of entities. walk_searches.c builds it on demand. */
typedef struct tac_set_index {
    tac_space *space;
    uint64_t generation, epoch;        /* in which it was built, and last brought up to date */
    TAC_ARRAY(struct tac_moved) moved; /* the entities for which `space` is stale, sorted by id */
    int32_t moves_seen;                /* how many of the generation's moves are in `moved` */
} tac_set_index;

typedef struct tac_indexes {
    uint64_t generation, epoch;             /* both count from 1 */
    tac_ints written_fields, changed_types; /* since `searches` last caught up; no repeats */
    TAC_ARRAY(tac_move) moves;              /* in this generation */
    struct tac_search_cache *searches;      /* of planned searches; NULL until there is one */
    tac_reach_cache *reach;                 /* the run owns it, and shares it with its workers */
    tac_ray_cache *rays;                    /* likewise */
    tac_set_index *sets;                    /* one for each component, and then for each type */
    int32_t set_count;
    TAC_ARRAY(tac_points) points; /* scratch for building one of `sets` */
} tac_indexes;

/* Neither function touches `reach` or `rays`. The rest of the struct must start as zeros. */
void tac_indexes_init(tac_indexes *indexes, const tac_schema *schema);
void tac_indexes_free(tac_indexes *indexes);

/* Starts a new generation, which makes every cache stale. Their memory is kept. */
static inline void tac_indexes_invalidate(tac_indexes *indexes)
{
    indexes->generation++;
    indexes->written_fields.count = indexes->changed_types.count = indexes->moves.count = 0;
}

/* Call this after a write that other entities see at once. */
void tac_indexes_note_write(struct tac_run *run, tac_entity entity, int32_t field);
/* Call this before an entity leaves its table within a generation, and after it enters one. */
void tac_indexes_note_entity(tac_indexes *indexes, const tac_world *world, tac_entity entity);

#endif
