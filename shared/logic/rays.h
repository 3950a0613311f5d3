/* The rays of expressions, which hit the map and the solid colliders as a rule would read them: as
 * they were when the running component began. */
#ifndef TAC_LOGIC_RAYS_H
#define TAC_LOGIC_RAYS_H

#include "logic/expr.h"
#include <tactus/collision.h>

struct tac_run;

/* What a TAC_NODE_RAY gives, as its `value` says. */
enum { TAC_RAY_DISTANCE, TAC_RAY_HIT };

/* The fields that a ray depends on. It also depends on which colliders are enabled. */
typedef enum tac_ray_field {
    TAC_RAY_MAP_WIDTH,
    TAC_RAY_MAP_HEIGHT,
    TAC_RAY_CELL_SIZE,
    TAC_RAY_BLOCKED,
    TAC_RAY_X,
    TAC_RAY_Y,
    TAC_RAY_WIDTH,
    TAC_RAY_HEIGHT,
    TAC_RAY_SHAPE,
    TAC_RAY_RADIUS,
    TAC_RAY_LAYERS,
    TAC_RAY_TRIGGER,
    TAC_RAY_FIELDS,
} tac_ray_field;

/* The parser fills this in when it first reads a ray. */
typedef struct tac_ray_rule {
    int32_t fields[TAC_RAY_FIELDS]; /* each -1 if the game lacks it */
    int32_t collider, motion;       /* components, or -1 */
} tac_ray_rule;

/* The indexes that rays are cast through, which a run shares with its workers. They are checked
 * against the world again whenever the run's generation or epoch differs from these. */
typedef struct tac_ray_cache {
    /* The first has the map and the colliders with no Motion, and so is seldom built again. Both
     * are NULL until a ray is cast. */
    tac_collision_index *indexes[2];
    TAC_ARRAY(tac_collision_item) items; /* scratch */
    uint64_t generation, epoch;
} tac_ray_cache;

/* Frees the cache's memory, and leaves it empty. */
void tac_ray_cache_clear(tac_ray_cache *cache);
/* Brings the run's cache up to date. Casting then writes nothing, so threads can do it. */
void tac_rays_prepare(const struct tac_run *run);
/* Returns the value of a TAC_NODE_RAY, from the cache, which must be up to date. */
int32_t tac_ray_cast(const struct tac_run *run, const tac_expr *ray,
                     const int32_t operands[TAC_OPERANDS]);
/* Returns the same by testing every collider. This is the definition. */
int32_t tac_ray_cast_plainly(const struct tac_run *run, const tac_expr *ray,
                             const int32_t operands[TAC_OPERANDS]);

/* Appends the fields that a ray may read. */
static inline void tac_ray_list_reads(const tac_ray_rule *rule, tac_ints *fields)
{
    for (int i = 0; i < TAC_RAY_FIELDS; i++)
        if (rule->fields[i] >= 0) TAC_APPEND(*fields, rule->fields[i]);
}

#endif
