/* A state machine, compiled for its batched form. */
#ifndef TAC_LOGIC_DECIDERS_MACHINE_CODE_H
#define TAC_LOGIC_DECIDERS_MACHINE_CODE_H

#include "logic/deciders/batch.h"
#include "logic/deciders/machine.h"

typedef struct tac_transition_code {
    const tac_program *test; /* NULL if it is always open */
    const tac_program *effects;
} tac_transition_code;

typedef struct tac_state_code {
    tac_task_code task;
    const tac_transition_code *transitions;
    /* Outside parallel regions, the active states are a path from the root. A state's place in the
     * lists is then its depth, and the innermost one tells all the others. */
    bool is_in_region;
    int32_t place;
    int32_t deepest; /* the last place that it, or a state inside it, takes */
    int32_t leaf;    /* where entering it ends, outside parallel regions */
    tac_runs runs;   /* with those of the states round it */
} tac_state_code;

typedef struct tac_machine_code {
    const tac_state_code *states;
    bool has_regions, has_stack;
    /* Nothing can see the machine's fields while a transition is under way, so they are written
     * once, at its end. */
    bool jumps;
} tac_machine_code;

#endif
