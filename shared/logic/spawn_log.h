/* A list of one tick's spawns, for code that knows an entity by its origin: a predictor, and the
 * tools that play a replay under another version of its game. */
#ifndef TAC_LOGIC_SPAWN_LOG_H
#define TAC_LOGIC_SPAWN_LOG_H

#include "base/memory.h"
#include <tactus/world.h>

typedef struct tac_logged_spawn {
    tac_entity id, spawner;
    int32_t type, owner;
    int32_t command;   /* which of the tick's commands made it, from 1; or 0 */
    int32_t placement; /* which of the scenario's placements made it, from 1; or 0 */
    uint32_t site;     /* a hash of the <spawn> effect that made it, or 0 */
} tac_logged_spawn;

typedef TAC_ARRAY(tac_logged_spawn) tac_spawn_log;

/* Gives each spawn its id, in place of the world's counter. A simulation that has one serves only
 * as an experiment, since no other could reproduce it. */
typedef struct tac_id_chooser {
    void *context;
    tac_entity (*choose)(void *context, const tac_logged_spawn *spawn);
} tac_id_chooser;

#endif
