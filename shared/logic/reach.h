/* How logic asks whether a place can be reached. The navigator answers, and since it comes after
 * logic, the loader hands it in as a table of functions. */
#ifndef TAC_LOGIC_REACH_H
#define TAC_LOGIC_REACH_H

#include "logic/expr.h"

struct tac_run;

/* What the answers depend on, beside their operands and which obstacles are enabled. */
typedef enum tac_reach_field {
    TAC_REACH_WIDTH,
    TAC_REACH_HEIGHT,
    TAC_REACH_CELL_SIZE,
    TAC_REACH_BLOCKED,
    TAC_REACH_X,
    TAC_REACH_Y,
    TAC_REACH_AREA_WIDTH,
    TAC_REACH_AREA_HEIGHT,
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
    /* The value of a TAC_NODE_REGION or a TAC_NODE_REACHES. */
    int32_t (*answer)(const struct tac_run *run, tac_node node,
                      const int32_t operands[TAC_OPERANDS]);
    /* Works out all that answers may need. They then write nothing, so threads can share the cache.
     */
    void (*prepare)(const struct tac_run *run);
    void (*destroy)(void *memory);
} tac_reach_class;

typedef struct tac_reach_rule {
    const tac_reach_class *class;     /* NULL with no map */
    int32_t fields[TAC_REACH_FIELDS]; /* each -1 if the game lacks it */
    int32_t obstacle;                 /* the component, or -1 */
} tac_reach_rule;

/* A run shares one with its helpers. It is read afresh from the world when it is next used in
 * another generation or epoch. */
typedef struct tac_reach_cache {
    void *memory;
    uint64_t generation, epoch;
} tac_reach_cache;

static inline bool tac_expr_asks_reach(const tac_expr *expr)
{
    return expr->node == TAC_NODE_REGION || expr->node == TAC_NODE_REACHES;
}

static inline void tac_reach_list_reads(const tac_reach_rule *rule, tac_ints *fields)
{
    for (int i = 0; i < TAC_REACH_FIELDS; i++)
        if (rule->fields[i] >= 0) TAC_APPEND(*fields, rule->fields[i]);
}

#endif
