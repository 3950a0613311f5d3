/* Running commands against the world. */
#ifndef TAC_LOGIC_DISPATCH_H
#define TAC_LOGIC_DISPATCH_H

#include "logic/command.h"
#include "logic/new_entities.h"

struct tac_run;

typedef struct tac_dispatcher {
    tac_new_entities new_entities; /* of this tick */
    tac_ints units;                /* scratch: the running command's units, sorted */
    tac_ints changed;              /* scratch: the entities that it removes, changes or spawns */
} tac_dispatcher;

/* The struct must start as zeros. */
void tac_dispatcher_init(tac_dispatcher *dispatcher);
void tac_dispatcher_free(tac_dispatcher *dispatcher);

/* Checks a command, which may hold anything, and carries it out unless the verdict is a refusal.
 * `ordinal` counts the seat's accepted commands on this tick, and keys the random numbers. */
void tac_command_run(struct tac_run *run, const tac_command *command, uint32_t ordinal,
                     tac_verdict *verdict);

#endif
