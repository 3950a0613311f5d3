/* Giving keys to spawns, by their origin. */
#include "match/keys.h"

#include "base/arrays.h"

enum { FEW_KEYS = 64 };

void tac_keys_free(tac_keys *keys)
{
    free(keys->entities.items);
    tac_occurrences_free(&keys->spawns);
}

static int32_t place_of(const tac_keys *keys, tac_entity id)
{
    return tac_lower_bound(keys->entities.items, keys->entities.count, sizeof(tac_keyed_entity),
                           id);
}

int32_t tac_keys_find(const tac_keys *keys, tac_entity id)
{
    int32_t at = place_of(keys, id);
    return at < keys->entities.count && keys->entities.items[at].id == id
               ? keys->entities.items[at].key
               : id;
}

/* After a jump back in time an id may be given again, so any that are not lower are forgotten. */
static void append(tac_keys *keys, tac_entity id, int32_t key)
{
    while (keys->entities.count && keys->entities.items[keys->entities.count - 1].id >= id)
        keys->entities.count--;
    TAC_APPEND(keys->entities, (tac_keyed_entity){id, key});
}

/* Spawns that are alike are told apart by their order alone, which serves as an ordinal. */
static tac_occurrence occurrence_of(const tac_keys *keys, tac_logged_spawn spawn, int32_t tick)
{
    return (tac_occurrence){tac_spawn_kind(spawn.type, spawn.owner),
                            tac_keys_find(keys, spawn.spawner), tick,
                            .is_anonymous = !spawn.spawner};
}

/* The keys count down from below the world's id. */
static int32_t next_key(tac_keys *keys)
{
    bool starts = keys->last_key >= TAC_WORLD_ID || keys->last_key == INT32_MIN;
    return keys->last_key = (starts ? TAC_WORLD_ID : keys->last_key) - 1;
}

void tac_keys_add_predicted(tac_keys *keys, const tac_spawn_log *spawns, int32_t tick)
{
    for (int32_t i = 0; i < spawns->count; i++) {
        tac_occurrence spawn = occurrence_of(keys, spawns->items[i], tick);
        spawn.name = tac_occurrences_take(&keys->spawns, spawn);
        if (!spawn.name) spawn.name = next_key(keys);
        spawn.is_anonymous = true;
        TAC_APPEND(keys->spawns.current, spawn);
        append(keys, spawns->items[i].id, spawn.name);
    }
}

void tac_keys_add_verified(tac_keys *keys, const tac_spawn_log *spawns, int32_t tick)
{
    for (int32_t i = 0; i < spawns->count; i++) {
        int32_t key =
            tac_occurrences_take(&keys->spawns, occurrence_of(keys, spawns->items[i], tick));
        if (key) append(keys, spawns->items[i].id, key);
    }
}

void tac_keys_discard(tac_keys *keys, tac_entity last_verified_id)
{
    while (keys->entities.count &&
           keys->entities.items[keys->entities.count - 1].id > last_verified_id)
        keys->entities.count--;
    tac_occurrences_reopen(&keys->spawns);
}

void tac_keys_prune(tac_keys *keys, const tac_world *verified, tac_entity last_verified_id,
                    const tac_occurrences *events, bool at_once)
{
    if (!at_once && keys->entities.count < 2 * keys->count_after_pruning + FEW_KEYS) return;
    int32_t kept = 0;
    for (int32_t i = 0; i < keys->entities.count; i++) {
        const tac_keyed_entity entity = keys->entities.items[i];
        if (entity.id > last_verified_id || tac_world_locate(verified, entity.id) ||
            (events && tac_occurrences_have_origin(events, entity.key)))
            keys->entities.items[kept++] = entity;
    }
    keys->entities.count = keys->count_after_pruning = kept;
}
