/* A spawn's continuation: the effects that are nested in a <spawn>, which run once the entity has
 * been made. The spawn captures the locals that they read (changes.h).
 *
 * The spawner is still `self` for them. So its own removal, or its change of type or owner, is held
 * back until they have run. They may queue more spawns, so a commit goes in rounds. Each round is
 * one level deeper in the game's XML, or follows the exit of a decider, so the rounds come to an
 * end. */
#ifndef TAC_LOGIC_CONTINUATIONS_H
#define TAC_LOGIC_CONTINUATIONS_H

#include "logic/changes.h"
#include "logic/frozen.h"

struct tac_run;

typedef struct tac_continuation {
    const tac_effect *effects;
    uint64_t locals; /* a bit for each local from outside the spawn that they read */
    bool is_direct;  /* it is in a command or a scenario, so its writes apply at once */

    /* Set by tac_rules_analyse. */
    int32_t number;                    /* 1 + its index in the rules */
    const struct tac_program *program; /* NULL if it is direct */
    tac_freeze freeze;
    /* It holds only <log>s and <assert>s. So that those change no result, it makes nothing wait. */
    bool only_logs;
} tac_continuation;

/* A continuation sees the spawn's locals, and then these. */
enum { TAC_CONTINUATION_INDEX, TAC_CONTINUATION_ENTITY, TAC_CONTINUATION_LOCALS };

/* Working memory. Zero is empty. */
typedef struct tac_continuation_work {
    tac_changes held;  /* the spawners' own removals and changes */
    tac_ints spawners; /* sorted */
    tac_ints captures; /* of the round that is running */
    TAC_ARRAY(struct tac_resumption) resumptions;
} tac_continuation_work;

void tac_continuation_work_free(tac_continuation_work *work);

/* Call this before tac_changes_commit. It takes the spawners' own changes out of the queues. */
void tac_continuations_hold(struct tac_run *run);
/* Call this after tac_changes_commit. It queues what was held back, and runs the continuations.
 * With `direct` their writes apply at once. Otherwise each spawn's continuations run as a handler
 * does. */
void tac_continuations_run(struct tac_run *run, bool direct);
/* Whether some queued spawn has a continuation that does more than log. */
bool tac_continuations_may_act(const struct tac_run *run);

#endif
