/* Owns the caches of searches, and lists the changes that they must catch up with. */
#include "logic/indexes.h"

#include "logic/rules.h"
#include "logic/search/search.h"

void tac_indexes_init(tac_indexes *indexes, const tac_schema *schema)
{
    indexes->generation = indexes->epoch = 1;
    indexes->set_count = schema->components.count + schema->types.count;
    indexes->sets = tac_allocate((size_t)indexes->set_count, sizeof(tac_set_index));
    TAC_RESERVE(indexes->written_fields, TAC_BLOCK);
    TAC_RESERVE(indexes->changed_types, TAC_BLOCK);
    TAC_RESERVE(indexes->moves, TAC_BLOCK);
}

void tac_indexes_free(tac_indexes *indexes)
{
    for (int32_t i = 0; i < indexes->set_count; i++) {
        tac_space_destroy(indexes->sets[i].space);
        free(indexes->sets[i].moved.items);
    }
    tac_search_cache_destroy(indexes->searches);
    TAC_FREE(indexes->sets, indexes->written_fields.items, indexes->changed_types.items,
             indexes->moves.items, indexes->points.items);
}

void tac_indexes_note_write(tac_run *run, tac_entity entity, int32_t field)
{
    tac_indexes *indexes = &run->indexes;
    if (field == run->rules->position[0] || field == run->rules->position[1])
        TAC_APPEND(indexes->moves, (tac_move){entity, tac_world_type_of(run->world, entity)});
    for (int i = 0; indexes->reach->memory && i < TAC_REACH_MAP_FIELDS; i++)
        if (field == run->rules->reach.fields[i]) indexes->reach->epoch = 0;
    for (int i = 0; indexes->rays->epoch && i < TAC_RAY_FIELDS; i++)
        if (field == run->rules->rays.fields[i]) indexes->rays->epoch = 0;
    tac_ints_add_once(&indexes->written_fields, field);
}

void tac_indexes_note_entity(tac_indexes *indexes, const tac_world *world, tac_entity entity)
{
    int32_t type = tac_world_type_of(world, entity);
    if (!type) return;
    TAC_APPEND(indexes->moves, (tac_move){entity, type});
    tac_ints_add_once(&indexes->changed_types, type);
    indexes->reach->epoch = indexes->rays->epoch = 0; /* it may be an obstacle or a collider */
}
