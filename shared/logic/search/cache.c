/* Keeps searches' indexes and memoized answers until the world changes under them. */
#include "logic/search/cache.h"

#include <string.h>

enum { FIRST_SLOTS = 64 };

void tac_search_cache_destroy(tac_search_cache *cache)
{
    if (!cache) return;
    for (int32_t i = 0; i < cache->searches.count; i++) {
        TAC_FREE(cache->searches.items[i]->answers.items, cache->searches.items[i]->slots.items,
                 cache->searches.items[i]->cursor.heap.items, cache->searches.items[i]);
    }
    for (int32_t i = 0; i < cache->indexes.count; i++) {
        tac_index_free(cache->indexes.items[i]);
        free(cache->indexes.items[i]);
    }
    TAC_FREE(cache->searches.items, cache->indexes.items, cache->scratch.groups.items,
             cache->scratch.places.items, cache->scratch.spare.items);
    tac_buffer_free(&cache->scratch.sort);
    free(cache);
}

void tac_search_drop_index(tac_cached_search *cached)
{
    if (cached->index) cached->index->search = NULL;
    cached->index = NULL;
}

bool tac_search_is_outdated(const tac_indexes *indexes, const tac_search *search)
{
    return tac_ints_contain_any(indexes->written_fields, search->reads, search->read_count);
}

static void note_other_entities(void *found, const tac_expr *expr)
{
    const tac_expr *entity = tac_expr_reads_entity(expr) ? expr->operands[0] : NULL;
    *(bool *)found |= tac_expr_is_search(expr) || tac_expr_asks_reach(expr) ||
                      expr->node == TAC_NODE_RAY || (entity && entity->node != TAC_NODE_LOCAL);
}

/* Whether the search may read an entity of one of the types, as a candidate or through one. */
static bool sees_any(const tac_schema *schema, const tac_search *search, tac_ints types)
{
    bool found = false;
    for (int32_t i = 0; i < types.count; i++)
        found |= tac_set_has_type(schema, search->set, types.items[i]);
    for (int32_t i = 0; types.count && !found && i < search->shape_count; i++)
        tac_expr_visit(search->shape[i], &(tac_visitor){note_other_entities, NULL, &found});
    return found;
}

static void drop_what_has_changed(tac_indexes *indexes, const tac_schema *schema)
{
    tac_search_cache *cache = indexes->searches;
    bool is_stale = cache->generation != indexes->generation;
    bool any = is_stale || indexes->written_fields.count || indexes->changed_types.count;
    for (int32_t i = 0; any && i < cache->searches.count; i++) {
        tac_cached_search *cached = cache->searches.items[i];
        if (!cached->search || (!is_stale && !tac_search_is_outdated(indexes, cached->search) &&
                                !sees_any(schema, cached->search, indexes->changed_types)))
            continue;
        TAC_ASSERT(!cached->is_busy);
        tac_search_drop_index(cached);
        cached->search = NULL;
    }
    cache->generation = indexes->generation;
    indexes->written_fields.count = indexes->changed_types.count = 0;
}

tac_cached_search *tac_search_open(tac_run *run, const tac_search *search)
{
    if (!run->indexes.searches) run->indexes.searches = TAC_NEW(tac_search_cache);
    tac_search_cache *cache = run->indexes.searches;
    drop_what_has_changed(&run->indexes, run->schema);
    tac_cached_search *found = NULL;
    for (int32_t i = 0; i < cache->searches.count && (!found || !found->search); i++) {
        tac_cached_search *cached = cache->searches.items[i];
        if (cached->search ? cached->search == search && !cached->is_busy : !found) found = cached;
    }
    if (!found) TAC_APPEND(cache->searches, found = TAC_NEW(tac_cached_search));
    if (!found->search) found->answers.count = found->slots.count = 0;
    found->search = search;
    found->is_busy = true;
    return found;
}

tac_index *tac_search_candidates(tac_run *run, tac_cached_search *cached)
{
    if (cached->index) return cached->index;
    tac_search_cache *cache = run->indexes.searches;
    int32_t i = 0;
    while (i < cache->indexes.count && cache->indexes.items[i]->search) i++;
    if (i == cache->indexes.count) TAC_APPEND(cache->indexes, TAC_NEW(tac_index));
    cached->index = cache->indexes.items[i];
    tac_index_gather(cached->index, run, cached->search);

    return cached->index;
}

tac_index *tac_search_index(tac_run *run, tac_cached_search *cached, tac_seekers seekers)
{
    tac_index_arrange(tac_search_candidates(run, cached), &run->indexes.searches->scratch,
                      run->simd, seekers);
    return cached->index;
}

tac_index *tac_search_hierarchy(tac_run *run, tac_cached_search *cached)
{
    if (cached->index) return cached->index;
    tac_index *index = tac_search_candidates(run, cached);
    if (!index->count) return index;
    tac_index_sort_by_curve(index, &run->indexes.searches->scratch, run->simd);
    TAC_RESERVE(index->ranges, cached->search->column_count);
    for (int32_t c = 0; c < cached->search->column_count; c++)
        index->ranges.items[c] = tac_range_of(tac_index_column(index, c), index->count);
    return index;
}

static int32_t *slot_for(const tac_cached_search *cached, const int32_t *inputs)
{
    int32_t count = cached->search->input_count;
    uint32_t hash = 0;
    for (int32_t i = 0; i < count; i++) hash = tac_hash_step(hash, inputs[i]);
    for (;; hash++) {
        int32_t *slot = &cached->slots.items[hash & (uint32_t)(cached->slots.count - 1)];
        int32_t differences = 0;
        for (int32_t i = 0; *slot && i < count; i++)
            differences |= inputs[i] ^ cached->answers.items[*slot - 1 + i];
        if (!differences) return slot;
    }
}

static void grow_slots(tac_cached_search *cached, int32_t size)
{
    int32_t count = tac_max(2 * cached->slots.count, FIRST_SLOTS);
    TAC_RESERVE_DENSE(NULL, cached->slots, count);
    cached->slots.count = count;
    memset(cached->slots.items, 0, (size_t)count * sizeof *cached->slots.items);
    for (int32_t at = 0; at < cached->answers.count; at += size)
        *slot_for(cached, cached->answers.items + at) = at + 1;
}

int32_t tac_search_memo_find(tac_cached_search *cached, const tac_operand *inputs, int32_t seeker,
                             bool *is_new)
{
    int32_t input_count = cached->search->input_count;
    int32_t size = input_count + cached->search->answer_count;
    if (cached->answers.count >= (int64_t)cached->slots.count / 2 * size) grow_slots(cached, size);
    TAC_RESERVE(cached->answers, cached->answers.count + size);
    int32_t *record = cached->answers.items + cached->answers.count;
    for (int32_t i = 0; i < input_count; i++) record[i] = tac_operand_at(inputs[i], seeker);
    int32_t *slot = slot_for(cached, record);
    *is_new = !*slot;
    if (*is_new) {
        *slot = cached->answers.count + 1;
        cached->answers.count += size;
    }
    return *slot - 1 + input_count;
}
