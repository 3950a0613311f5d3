/* Running one stage of a tick, and what a run keeps for each stage from one tick to the next. A
 * stage is one component's turn, or the delivery of a phase's events; rules.h describes it. */
#ifndef TAC_LOGIC_STAGE_H
#define TAC_LOGIC_STAGE_H

#include <tactus/base.h>

struct tac_run;
struct tac_stage;

/* Zero is empty. The two flags describe the world's values, and are cleared when anything but the
 * rules writes to the world. */
typedef struct tac_stage_cache {
    void *memory;       /* the cache of the stage's native component or decider, or NULL */
    bool is_off;        /* the stage's precondition has switched the component off in every row */
    bool is_consistent; /* the decider's fields have been checked; see deciders/batch.h */
} tac_stage_cache;

/* Destroys the memory, and leaves the cache empty. */
void tac_stage_cache_free(tac_stage_cache *cache, const struct tac_stage *stage);

/* Runs the stage at that index in the rules, and applies the writes that it queued. */
void tac_stage_run(struct tac_run *run, int32_t number);
/* Does that for a component's stage, but does not announce the start of its phase. */
void tac_stage_run_component(struct tac_run *run, int32_t number);

#endif
