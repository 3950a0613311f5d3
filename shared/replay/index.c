/* Building, searching and encoding a replay's index. */
#include "replay/index.h"

#include "base/limits.h"
#include "base/pack.h"

enum { FIRST_SPACING_TICKS = 256 };

void tac_index_offer(tac_index *index, tac_mark mark)
{
    int64_t spacing = (int64_t)FIRST_SPACING_TICKS << index->halvings;
    if (index->count && mark.tick - index->marks[index->count - 1].tick < spacing) return;
    if (index->count == TAC_MAX_MARKS) {
        index->count /= 2;
        index->halvings++;
        for (int32_t i = 0; i < index->count; i++) index->marks[i] = index->marks[i + i];
    }
    index->marks[index->count++] = mark;
}

int32_t tac_index_find(const tac_index *index, int32_t tick)
{
    int32_t low = 0;
    for (int32_t high = index->count; high - low > 1;) {
        int32_t middle = (low + high) / 2;
        *(index->marks[middle].tick <= tick ? &low : &high) = middle;
    }
    return low;
}

void tac_index_pack(const tac_index *index, tac_buffer *out)
{
    tac_pack_array(out, 1);
    tac_pack_array(out, 2 * index->count);
    for (int32_t i = 0; i < index->count; i++) {
        tac_pack_int(out, index->marks[i].tick);
        tac_pack_unsigned(out, index->marks[i].offset);
    }
}

bool tac_index_unpack(tac_index *index, tac_bytes bytes, uint64_t max_offset)
{
    tac_unpacker unpacker = {0};
    tac_items record = tac_unpack(&unpacker, bytes, 16 * TAC_MAX_MARKS);
    tac_mark last = {-1, 0};
    index->count = 0;
    for (tac_items list = tac_items_array(&record, 2 * TAC_MAX_MARKS);
         list.left && !unpacker.failed;) {
        tac_mark mark = {.tick = tac_items_int(&list, last.tick + 1, TAC_MAX_TICK + 1)};
        mark.offset = tac_items_unsigned(&list);
        unpacker.failed |= mark.offset <= last.offset || mark.offset > max_offset;
        index->marks[index->count++] = last = mark;
    }
    tac_unpacker_free(&unpacker);
    return index->count && !unpacker.failed;
}
