/* A state machine as it is compiled for its batched form. */
#ifndef TAC_LOGIC_DECIDERS_MACHINE_CODE_H
#define TAC_LOGIC_DECIDERS_MACHINE_CODE_H

#include "logic/deciders/batch.h"
#include "logic/deciders/machine.h"

typedef struct tac_transition_code {
    const tac_program *test; /* NULL if the transition has no condition */
    const tac_program *effects;
} tac_transition_code;

typedef struct tac_state_code {
    tac_task_code task;
    const tac_transition_code *transitions;
    /* Outside parallel regions, the active states are a path from the root. A state's index in the
     * lists is then its depth, and the innermost state determines all the others. */
    bool is_in_region;
    int32_t place;
    int32_t deepest; /* the greatest index that it, or a state inside it, takes in the lists */
    int32_t leaf;    /* the state in which entering it ends, outside parallel regions */
    tac_runs runs;   /* its own, and those of the states that enclose it */
} tac_state_code;

typedef struct tac_machine_code {
    const tac_state_code *states;
    bool has_regions, has_stack;
    /* Nothing can read the machine's fields during a transition, so they are written only once, at
     * its end. */
    bool jumps;
} tac_machine_code;

#endif
