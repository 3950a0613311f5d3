/* Keeping a discarded prediction's positions, and comparing them with the new ones. */
#include "match/corrections.h"

#include "base/sort.h"

void tac_corrections_free(tac_corrections *corrections)
{
    TAC_FREE(corrections->verified.items, corrections->spawned.items);
    tac_buffer_free(&corrections->scratch);
}

/* One table's positions. Both are NULL if it has none. */
typedef struct position_columns {
    int32_t type;
    const tac_fixed *xs, *ys;
} position_columns;

static position_columns positions_of(const tac_world *world, int32_t type)
{
    const int32_t *fields = world->schema->position;
    if (fields[0] < 0 || type == TAC_WORLD_TYPE) return (position_columns){type};
    return (position_columns){type, tac_world_values(world, type, fields[0]).values,
                              tac_world_values(world, type, fields[1]).values};
}

void tac_corrections_keep(tac_corrections *corrections, const tac_world *world,
                          const tac_keys *keys, tac_entity last_verified_id,
                          const tac_partial *partial)
{
    tac_corrections_forget(corrections);
    corrections->tick = world->tick;
    for (int32_t type = 0; type < world->schema->types.count; type++) {
        const tac_table *table = &world->tables[type];
        const position_columns at = table->rows ? positions_of(world, type) : (position_columns){0};
        for (int32_t row = 0; at.xs && row < table->rows; row++) {
            tac_entity id = table->columns[TAC_COLUMN_ID].values[row];
            int32_t owner = table->columns[TAC_COLUMN_OWNER].values[row];
            if (id > last_verified_id)
                TAC_APPEND(corrections->spawned,
                           (tac_old_position){tac_keys_find(keys, id), at.xs[row], at.ys[row]});
            else if (id && (!partial || tac_partial_predicts(partial, id, owner)))
                TAC_APPEND(corrections->verified, (tac_old_position){id, at.xs[row], at.ys[row]});
        }
    }
    tac_sort(corrections->spawned.items, corrections->spawned.count, sizeof(tac_old_position),
             tac_int_precedes, &corrections->scratch);
}

typedef struct comparison {
    const tac_world *world;
    const tac_keys *keys;
    tac_fixed snap_distance;
    tac_ints *columns;
    position_columns at; /* of the last entity's table, which is usually the next one's too */
} comparison;

static void compare(comparison *c, tac_entity id, tac_old_position old)
{
    const tac_place *place = tac_world_locate(c->world, id);
    if (!place) return;
    if (place->type != c->at.type) c->at = positions_of(c->world, place->type);
    if (!c->at.xs) return;
    tac_fixed x = c->at.xs[place->row];
    tac_fixed y = c->at.ys[place->row];
    if (x == old.x && y == old.y) return;
    TAC_APPEND(c->columns[TAC_PREDICTOR_MOVED_KEY], tac_keys_find(c->keys, id));
    TAC_APPEND(c->columns[TAC_PREDICTOR_MOVED_X], tac_int_saturate((int64_t)x - old.x));
    TAC_APPEND(c->columns[TAC_PREDICTOR_MOVED_Y], tac_int_saturate((int64_t)y - old.y));
    TAC_APPEND(c->columns[TAC_PREDICTOR_MOVED_SNAPS],
               tac_fixed_distance(old.x, old.y, x, y) > c->snap_distance);
}

void tac_corrections_measure(tac_corrections *corrections, const tac_world *world,
                             const tac_keys *keys, tac_fixed snap_distance, tac_ints *columns)
{
    if (world->tick != corrections->tick) return;
    comparison c = {world, keys, snap_distance, columns};
    for (int32_t i = 0; i < corrections->verified.count; i++)
        compare(&c, corrections->verified.items[i].name, corrections->verified.items[i]);
    const tac_old_position *spawned = corrections->spawned.items;
    const int32_t count = corrections->spawned.count;
    for (int32_t i = 0; count && i < keys->entities.count; i++) {
        const tac_keyed_entity entity = keys->entities.items[i];
        int32_t at = tac_lower_bound(spawned, count, sizeof *spawned, entity.key);
        if (at < count && spawned[at].name == entity.key) compare(&c, entity.id, spawned[at]);
    }
    tac_corrections_forget(corrections);
}
