/* A list of one tick's spawns, for a predictor, which knows an entity by its origin. */
#ifndef TAC_LOGIC_SPAWN_LOG_H
#define TAC_LOGIC_SPAWN_LOG_H

#include "base/memory.h"
#include <tactus/world.h>

typedef struct tac_logged_spawn {
    tac_entity id, spawner;
    int32_t type, owner;
} tac_logged_spawn;

typedef TAC_ARRAY(tac_logged_spawn) tac_spawn_log;

#endif
