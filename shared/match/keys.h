/* Keys, by which a picture knows an entity while rollbacks change its id. An entity whose spawn was
 * predicted gets a negative key, and keeps it for life. Any other's key is its id. */
#ifndef TAC_MATCH_KEYS_H
#define TAC_MATCH_KEYS_H

#include "logic/spawn_log.h"
#include "match/occurrences.h"
#include "world/world.h"

typedef struct tac_keyed_entity {
    tac_entity id;
    int32_t key;
} tac_keyed_entity;

/* Zero is empty. */
typedef struct tac_keys {
    TAC_ARRAY(tac_keyed_entity) entities; /* by id, so the predicted spawns come last */
    tac_occurrences spawns;
    int32_t last_key;
    int32_t count_after_pruning;
} tac_keys;

void tac_keys_free(tac_keys *keys);

int32_t tac_keys_find(const tac_keys *keys, tac_entity id);

/* Gives keys to one tick's spawns, which are in the order of their ids. A spawn that was predicted
 * before gets the key that it had then. */
void tac_keys_add_predicted(tac_keys *keys, const tac_spawn_log *spawns, int32_t tick);
void tac_keys_add_verified(tac_keys *keys, const tac_spawn_log *spawns, int32_t tick);
/* Forgets the ids of the predicted spawns, when the prediction is discarded. */
void tac_keys_discard(tac_keys *keys, tac_entity last_verified_id);
/* Forgets verified entities that are dead, except the senders of `events`. Unless `at_once` is
 * true, it waits until there may be enough of them to repay the work. */
void tac_keys_prune(tac_keys *keys, const tac_world *verified, tac_entity last_verified_id,
                    const tac_occurrences *events, bool at_once);

#endif
