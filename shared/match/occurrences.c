/* Matching occurrences by their kind, their origin and about when they happened. */
#include "match/occurrences.h"

#include "base/arrays.h"
#include "base/sort.h"

void tac_occurrences_free(tac_occurrences *list)
{
    TAC_FREE(list->current.items, list->open.items);
    tac_buffer_free(&list->scratch);
}

static bool precedes(const void *left, const void *right)
{
    const tac_occurrence *a = left;
    const tac_occurrence *b = right;
    return a->kind != b->kind       ? a->kind < b->kind
           : a->origin != b->origin ? a->origin < b->origin
           : a->tick != b->tick     ? a->tick < b->tick
                                    : a->detail < b->detail;
}

void tac_occurrences_reopen(tac_occurrences *list)
{
    TAC_EXTEND(list->open, list->current.items, list->current.count);
    list->current.count = 0;
    for (int32_t i = 0; i < list->open.count; i++) list->open.items[i].taken_after = 0;
    tac_sort(list->open.items, list->open.count, sizeof(tac_occurrence), precedes, &list->scratch);
}

/* Returns the index of the first open occurrence that does not precede `key`. */
static int32_t lower_bound(const tac_occurrences *list, tac_occurrence key)
{
    int32_t low = 0;
    for (int32_t high = list->open.count; low < high;) {
        int32_t middle = low + (high - low) / 2;
        if (precedes(&list->open.items[middle], &key))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Returns the index of the first occurrence from `low` to `high` that is not taken, or -1. One
 * spawner may make thousands that are alike, so each run of taken ones is passed in one step once
 * it is known. */
static int32_t first_between(tac_occurrences *list, tac_occurrence low, tac_occurrence high)
{
    tac_occurrence *open = list->open.items;
    const int32_t start = lower_bound(list, low);
    int32_t found = start;
    while (found < list->open.count && open[found].is_taken) found += 1 + open[found].taken_after;
    for (int32_t at = start, next = 0; at < found; at = next) {
        next = at + 1 + open[at].taken_after;
        open[at].taken_after = found - at - 1;
    }
    return found < list->open.count && !precedes(&high, &open[found]) ? found : -1;
}

static int32_t first_in_ticks(tac_occurrences *list, tac_occurrence wanted, int32_t margin)
{
    int32_t last = wanted.tick < INT32_MAX - margin ? wanted.tick + margin : INT32_MAX;
    return first_between(
        list,
        (tac_occurrence){wanted.kind, wanted.origin, tac_max(wanted.tick, 0) - margin, INT32_MIN},
        (tac_occurrence){wanted.kind, wanted.origin, last, INT32_MAX});
}

static int32_t nearest_anonymous(const tac_occurrences *list, tac_occurrence wanted)
{
    int32_t best = -1;
    int64_t least = (int64_t)list->tolerance_ticks + 1;
    for (int32_t at = lower_bound(list, (tac_occurrence){wanted.kind, INT32_MIN, INT32_MIN});
         least && at < list->open.count && list->open.items[at].kind == wanted.kind; at++) {
        const tac_occurrence *open = &list->open.items[at];
        int64_t gap = llabs((int64_t)open->tick - wanted.tick);
        if (open->is_taken || !open->is_anonymous || gap >= least) continue;
        best = at;
        least = gap;
    }
    return best;
}

/* If nothing happened on the very tick, the earliest is taken and not the nearest. So each of a
 * burst of shots that all come late is still matched with itself. */
int32_t tac_occurrences_take(tac_occurrences *list, tac_occurrence wanted)
{
    if (!list->open.count) return 0;
    int32_t at = first_between(list, wanted, wanted);
    if (at < 0) at = first_in_ticks(list, wanted, 0);
    if (at < 0) at = first_in_ticks(list, wanted, list->tolerance_ticks);
    if (at < 0 && wanted.is_anonymous) at = nearest_anonymous(list, wanted);
    if (at < 0) return 0;
    list->open.items[at].is_taken = true;
    return list->open.items[at].name;
}

void tac_occurrences_confirm(tac_occurrences *list, int32_t tick, tac_ints *names)
{
    int32_t count = 0;
    for (; count < list->current.count && list->current.items[count].tick <= tick; count++)
        if (names) TAC_APPEND(*names, list->current.items[count].name);
    if (!count) return;
    list->current.count -= count;
    memmove(list->current.items, list->current.items + count,
            (size_t)list->current.count * sizeof(tac_occurrence));
}

void tac_occurrences_expire(tac_occurrences *list, int64_t first, int64_t last, tac_ints *names)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < list->open.count; i++) {
        const tac_occurrence open = list->open.items[i];
        if (open.is_taken) continue;
        if (open.tick >= first - list->tolerance_ticks && open.tick <= last + list->tolerance_ticks)
            list->open.items[kept++] = open;
        else if (names)
            TAC_APPEND(*names, open.name);
    }
    list->open.count = kept;
}

bool tac_occurrences_have_origin(const tac_occurrences *list, int32_t origin)
{
    for (int32_t i = 0; i < list->current.count; i++)
        if (list->current.items[i].origin == origin) return true;
    for (int32_t i = 0; i < list->open.count; i++)
        if (list->open.items[i].origin == origin) return true;
    return false;
}
