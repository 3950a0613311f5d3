/* Groups the candidates that agree in some columns, with a hash table. `group_starts` holds the
 * index of one candidate of each group: any one while the groups are being found, and the first
 * once the index is sorted. */
#include "logic/search/index.h"

#include <string.h>

enum { FIRST_SLOTS = 4 * TAC_MAX_CLASSES };

static const int32_t *group_column(const tac_index *index, int32_t n)
{
    return tac_index_column(index, index->search->group_columns[n]);
}

/* The slot of the candidate's group, or the empty one where that would go. */
static inline int32_t *slot_for(const tac_index *index, int32_t column_count, int32_t place)
{
    uint32_t hash = 0;
    for (int32_t n = 0; n < column_count; n++)
        hash = tac_hash_step(hash, group_column(index, n)[place]);
    for (;; hash++) {
        int32_t *slot = &index->slots.items[hash & (uint32_t)(index->slots.count - 1)];
        if (!*slot) return slot;
        int32_t other = index->group_starts.items[*slot - 1];
        int32_t differences = 0;
        for (int32_t n = 0; n < column_count; n++)
            differences |= group_column(index, n)[place] ^ group_column(index, n)[other];
        if (!differences) return slot;
    }
}

static void resize_slots(tac_index *index, int32_t column_count, int32_t count)
{
    TAC_RESERVE_DENSE(NULL, index->slots, count);
    TAC_RESERVE(index->group_starts, count / 2 + 2);
    index->slots.count = count;
    memset(index->slots.items, 0, (size_t)count * sizeof *index->slots.items);
    for (int32_t group = 0; group < index->group_count; group++)
        *slot_for(index, column_count, index->group_starts.items[group]) = group + 1;
}

TAC_INLINE bool find_groups(tac_index *index, int32_t column_count, int32_t most,
                            int32_t *restrict groups)
{
    for (int32_t place = 0; place < index->count; place++) {
        int32_t *slot = slot_for(index, column_count, place);
        groups[place] = *slot - 1;
        if (*slot) continue;
        if (index->group_count == most) return false;
        index->group_starts.items[index->group_count] = place;
        groups[place] = index->group_count;
        *slot = ++index->group_count;
        if (2 * index->group_count == index->slots.count)
            resize_slots(index, column_count, 2 * index->slots.count);
    }
    return true;
}

bool tac_index_find_groups(tac_index *index, int32_t column_count, int32_t most, int32_t *groups)
{
    index->group_count = 0;
    resize_slots(index, column_count, FIRST_SLOTS);
    /* A constant count gives the commonest case a loop of its own. */
    return column_count == 1 ? find_groups(index, 1, most, groups)
                             : find_groups(index, column_count, most, groups);
}

int32_t tac_index_group_of(const tac_index *index, const tac_operand *inputs, int32_t seeker)
{
    const tac_search *search = index->search;
    int32_t keys[TAC_MAX_KEYS];
    uint32_t hash = 0;
    for (int32_t n = 0; n < search->key_count; n++) {
        keys[n] = tac_operand_at(inputs[search->key_inputs[n]], seeker);
        hash = tac_hash_step(hash, keys[n]);
    }
    for (;; hash++) {
        int32_t group = index->slots.items[hash & (uint32_t)(index->slots.count - 1)] - 1;
        int32_t differences = 0;
        for (int32_t n = 0; group >= 0 && n < search->key_count; n++)
            differences |= keys[n] ^ group_column(index, n)[index->group_starts.items[group]];
        if (!differences) return group;
    }
}
