/* The scene's binary heap, which puts impacts, events and piles in an order that rows do not
 * affect. */
#include "kit/collider/scene.h"

static bool precedes(const tac_heap_entry *a, const tac_heap_entry *b)
{
    for (int i = 0; i < KIT_COUNT(a->keys); i++)
        if (a->keys[i] != b->keys[i]) return a->keys[i] < b->keys[i];
    return a->index < b->index;
}

void tac_scene_heap_push(tac_collider_scene *scene, tac_heap_entry entry)
{
    tac_heap_entry *entries = KIT_RESERVE(scene->heap, scene->heap.count + 1);
    int32_t place = scene->heap.count++;
    for (; place && precedes(&entry, &entries[(place - 1) / 2]); place = (place - 1) / 2)
        entries[place] = entries[(place - 1) / 2];
    entries[place] = entry;
}

tac_heap_entry tac_scene_heap_pop(tac_collider_scene *scene)
{
    tac_heap_entry *entries = scene->heap.items;
    const tac_heap_entry first = entries[0];
    const int32_t count = --scene->heap.count;
    int32_t place = 0;
    for (int32_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(&entries[child + 1], &entries[child]);
        if (!precedes(&entries[child], &entries[count])) break;
        entries[place] = entries[child];
    }
    entries[place] = entries[count];
    return first;
}
