/* Building, searching and encoding a replay's index. */
#include "replay/index.h"

#include "base/limits.h"
#include "base/pack.h"

enum { FIRST_SPACING_TICKS = 256 };

void tac_index_offer(tac_index *index, tac_index_entry entry)
{
    int64_t spacing = (int64_t)FIRST_SPACING_TICKS << index->halvings;
    if (index->count && entry.tick - index->entries[index->count - 1].tick < spacing) return;
    if (index->count == TAC_MAX_INDEX_ENTRIES) {
        index->count /= 2;
        index->halvings++;
        for (int32_t i = 0; i < index->count; i++) index->entries[i] = index->entries[i + i];
    }
    index->entries[index->count++] = entry;
}

int32_t tac_index_find(const tac_index *index, int32_t tick)
{
    int32_t low = 0;
    for (int32_t high = index->count; high - low > 1;) {
        int32_t middle = (low + high) / 2;
        *(index->entries[middle].tick <= tick ? &low : &high) = middle;
    }
    return low;
}

void tac_index_pack(const tac_index *index, tac_buffer *out)
{
    tac_pack_array(out, 1);
    tac_pack_array(out, 2 * index->count);
    for (int32_t i = 0; i < index->count; i++) {
        tac_pack_int(out, index->entries[i].tick);
        tac_pack_unsigned(out, index->entries[i].offset);
    }
}

bool tac_index_unpack(tac_index *index, tac_bytes bytes, uint64_t max_offset)
{
    tac_unpacker unpacker = {0};
    tac_items record = tac_unpack(&unpacker, bytes, 16 * TAC_MAX_INDEX_ENTRIES);
    tac_index_entry last = {-1, 0};
    index->count = 0;
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_INDEX_ENTRIES);
         list.left && !unpacker.failed;) {
        tac_index_entry entry = {.tick = tac_items_int(&list, last.tick + 1, TAC_MAX_TICK + 1)};
        entry.offset = tac_items_unsigned(&list);
        unpacker.failed |= entry.offset <= last.offset || entry.offset > max_offset;
        index->entries[index->count++] = last = entry;
    }
    tac_unpacker_free(&unpacker);
    return index->count && !unpacker.failed;
}
