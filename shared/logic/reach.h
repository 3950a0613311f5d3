/* The interface through which expressions ask whether a place can be reached. The navigator
 * answers. Since nav/ is a later layer than logic/, the loader passes it in as a table of
 * functions. */
#ifndef TAC_LOGIC_REACH_H
#define TAC_LOGIC_REACH_H

#include "logic/expr.h"

struct tac_run;

/* The fields that the answers depend on. They also depend on which obstacles are enabled. */
typedef enum tac_reach_field {
    TAC_REACH_WIDTH,
    TAC_REACH_HEIGHT,
    TAC_REACH_CELL_SIZE,
    TAC_REACH_BLOCKED,
    TAC_REACH_X,
    TAC_REACH_Y,
    TAC_REACH_AREA_WIDTH,
    TAC_REACH_AREA_HEIGHT,
    TAC_REACH_ADMITS_TEAM,
    TAC_REACH_TEAM,       /* it counts only in a game that has gates */
    TAC_REACH_MAP_FIELDS, /* those above make the map, and the rest are Travel's */
    TAC_REACH_RADIUS = TAC_REACH_MAP_FIELDS,
    TAC_REACH_STAGE,
    TAC_REACH_MARKS,
    TAC_REACH_POST_X,
    TAC_REACH_POST_Y,
    TAC_REACH_PLACE_X,
    TAC_REACH_PLACE_Y,
    TAC_REACH_FIELDS,
} tac_reach_field;

typedef struct tac_reach_class {
    /* Returns the value of a TAC_NODE_REGION or a TAC_NODE_REACHES. */
    int32_t (*answer)(const struct tac_run *run, tac_node node,
                      const int32_t operands[TAC_OPERANDS]);
    /* Fills the cache with all that `answer` may need. It then writes nothing, so threads can call
     * it. */
    void (*prepare)(const struct tac_run *run);
    void (*destroy)(void *memory);
} tac_reach_class;

typedef struct tac_reach_rule {
    const tac_reach_class *class;     /* NULL with no map */
    int32_t fields[TAC_REACH_FIELDS]; /* each -1 if the game lacks it */
    int32_t obstacle;                 /* the component, or -1 */
} tac_reach_rule;

/* The navigator's cache, which a run shares with its workers. It is checked against the world again
 * whenever the run's generation or epoch differs from these. */
typedef struct tac_reach_cache {
    void *memory;
    uint64_t generation, epoch;
} tac_reach_cache;

static inline bool tac_expr_asks_reach(const tac_expr *expr)
{
    return expr->node == TAC_NODE_REGION || expr->node == TAC_NODE_REACHES;
}

/* Appends the fields that an answer may read. */
static inline void tac_reach_list_reads(const tac_reach_rule *rule, tac_ints *fields)
{
    for (int i = 0; i < TAC_REACH_FIELDS; i++)
        if (rule->fields[i] >= 0) TAC_APPEND(*fields, rule->fields[i]);
}

#endif
