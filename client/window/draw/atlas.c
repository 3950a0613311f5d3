/* Packing tiles on shelves, and finding them again. */
#include "draw/atlas.h"

#include <string.h>

enum { WHITE_SIDE = 4, WHITE_KEY = 1, COARSEST = 6 };

static void empty(atlas *a)
{
    memset(a->slots, 0, ATLAS_SLOTS * sizeof *a->slots);
    a->used_slots = a->shelves.count = 0;
    a->full = false;
    const tile *white = atlas_add(a, WHITE_KEY, WHITE_SIDE, WHITE_SIDE);
    TAC_ASSERT(white);
    for (int32_t y = 0; y < WHITE_SIDE; y++)
        memset(atlas_row(a, white, y), 255, WHITE_SIDE * sizeof *a->pixels);
    a->white = (tile){white->x + WHITE_SIDE / 2, white->y + WHITE_SIDE / 2};
}

void atlas_open(atlas *a)
{
    *a = (atlas){tac_allocate(tac_offset(ATLAS_SIDE, ATLAS_SIDE), sizeof *a->pixels),
                 tac_allocate(ATLAS_SLOTS, sizeof *a->slots)};
    empty(a);
}

void atlas_close(atlas *a)
{
    free(a->pixels);
    free(a->slots);
    free(a->shelves.items);
}

void atlas_begin(atlas *a)
{
    if (a->full)
        a->coarseness =
            a->is_fresh ? tac_min(a->coarseness + 1, COARSEST) : tac_max(a->coarseness - 1, 0);
    a->is_fresh = a->full;
    if (a->full) empty(a);
}

static struct atlas_slot *slot_of(const atlas *a, uint64_t key)
{
    size_t at = key % ATLAS_SLOTS;
    while (a->slots[at].key && a->slots[at].key != key) at = (at + 1) % ATLAS_SLOTS;
    return &a->slots[at];
}

const tile *atlas_find(const atlas *a, uint64_t key)
{
    const struct atlas_slot *slot = slot_of(a, key);
    return slot->key ? &slot->tile : NULL;
}

static void soil(tile *dirty, tile t)
{
    if (!dirty->w) *dirty = t;
    int32_t x = tac_min(dirty->x, t.x);
    int32_t y = tac_min(dirty->y, t.y);
    *dirty = (tile){x, y, tac_max(dirty->x + dirty->w, t.x + t.w) - x,
                    tac_max(dirty->y + dirty->h, t.y + t.h) - y};
}

static shelf *shelf_for(atlas *a, int32_t w, int32_t h)
{
    int32_t bottom = REGION_SIDE;
    for (int32_t i = 0; i < a->shelves.count; i++) {
        shelf *row = &a->shelves.items[i];
        if (row->h >= h && row->h <= h + h / 2 + 4 && row->used + w <= ATLAS_SIDE) return row;
        bottom = row->y + row->h;
    }
    if (bottom + h > ATLAS_SIDE || w > ATLAS_SIDE) return NULL;
    TAC_APPEND(a->shelves, (shelf){bottom, h});
    return &a->shelves.items[a->shelves.count - 1];
}

/* Each tile has a transparent border, so that filtering never picks up a neighbour. */
tile *atlas_add(atlas *a, uint64_t key, int32_t w, int32_t h)
{
    TAC_ASSERT(key);
    shelf *row = a->used_slots < ATLAS_SLOTS / 2 ? shelf_for(a, w + 2, h + 2) : NULL;
    a->full |= !row;
    if (!row) return NULL;
    tile rim = {row->used, row->y, w + 2, h + 2};
    row->used += rim.w;
    for (int32_t y = 0; y < rim.h; y++)
        memset(atlas_row(a, &rim, y), 0, (size_t)rim.w * sizeof *a->pixels);
    a->used_slots++;
    struct atlas_slot *slot = slot_of(a, key);
    *slot = (struct atlas_slot){key, {rim.x + 1, rim.y + 1, w, h}};
    return &slot->tile;
}

bool atlas_region(atlas *a, region which, uint64_t key, int32_t w, int32_t h, tile *t)
{
    TAC_ASSERT(which < REGION_COUNT);
    *t = (tile){(int32_t)which * REGION_SIDE + 1, 1, w, h};
    if (a->region_keys[which] == key) return false;
    a->region_keys[which] = key;
    soil(&a->dirty[which], (tile){t->x - 1, 0, w + 2, h + 2});
    return true;
}
