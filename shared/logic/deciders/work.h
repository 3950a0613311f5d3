/* The work that waits for deciders within a tick, and their scratch memory. */
#ifndef TAC_LOGIC_DECIDERS_WORK_H
#define TAC_LOGIC_DECIDERS_WORK_H

#include "base/arrays.h"

/* Zero is empty. Each type is defined beside the code that serves it. */
typedef struct tac_decider_work {
    TAC_ARRAY(struct tac_order_request) orders; /* issued by the running component (orders.h) */
    TAC_ARRAY(struct tac_plan_request) plans; /* wanted by the running planner's agents (goap.h) */
    TAC_ARRAY(struct tac_departure) departures; /* whose deciders must stop (exits.h) */
    tac_ints distances;                         /* scratch for layers.c */
} tac_decider_work;

static inline void tac_decider_work_free(tac_decider_work *work)
{
    TAC_FREE(work->orders.items, work->plans.items, work->departures.items, work->distances.items);
}

#endif
