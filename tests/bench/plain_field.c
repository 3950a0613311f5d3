/* The `field` scenario by hand. */
#include "plain_field.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/random.h"

enum { SIGHT = 100 * TAC_ONE, CELL_BITS = 22, BORDER = 2, INDEX_BITS = 18 };

typedef struct zombie {
    tac_fixed x, y, vx, vy;
    tac_fixed distance, dx, dy;
    int32_t target, hp, ready;
    uint32_t active; /* a bit for each behaviour */
} zombie;

typedef struct entry {
    tac_fixed x, y;
    int32_t index;
} entry;

struct plain_field {
    int32_t count, side, width, tick;
    zombie *zombies;
    entry *entries;
    int32_t *cell_ends, *victims;
    tac_dice dice;
};

static void scatter(plain_field *field, zombie *z)
{
    z->x = tac_dice_roll(&field->dice, 0, field->side - 1);
    z->y = tac_dice_roll(&field->dice, 0, field->side - 1);
    z->vx = z->vy = 0;
}

plain_field *plain_field_create(int32_t count, int32_t side)
{
    if (count > 1 << INDEX_BITS) return NULL;
    plain_field *field = TAC_NEW(plain_field);
    *field = (plain_field){count, side * TAC_ONE, (side * TAC_ONE >> CELL_BITS) + 1 + 2 * BORDER};
    field->zombies = tac_allocate((size_t)count, sizeof(zombie));
    field->entries = tac_allocate((size_t)count, sizeof(entry));
    field->victims = tac_allocate((size_t)count, sizeof(int32_t));
    field->cell_ends = tac_allocate(tac_offset(field->width, field->width) + 2, sizeof(int32_t));
    for (int32_t i = 0; i < count; i++) {
        scatter(field, &field->zombies[i]);
        field->zombies[i].hp = tac_dice_roll(&field->dice, 1, 100);
    }
    return field;
}

void plain_field_destroy(plain_field *field)
{
    free(field->zombies);
    free(field->entries);
    free(field->victims);
    free(field->cell_ends);
    free(field);
}

static int32_t cell_at(const plain_field *field, tac_fixed x, tac_fixed y)
{
    return ((y >> CELL_BITS) + BORDER) * field->width + (x >> CELL_BITS) + BORDER;
}

/* Afterwards cell c's entries are from cell_ends[c] to before cell_ends[c + 1]. */
static void fill_grid(plain_field *field)
{
    int32_t cells = field->width * field->width;
    int32_t *ends = memset(field->cell_ends, 0, ((size_t)cells + 2) * sizeof *ends);
    for (const zombie *z = field->zombies; z < field->zombies + field->count; z++)
        ends[cell_at(field, z->x, z->y) + 2]++;
    for (int32_t c = 0; c < cells; c++) ends[c + 2] += ends[c + 1];
    for (int32_t i = 0; i < field->count; i++) {
        const zombie *z = &field->zombies[i];
        field->entries[ends[cell_at(field, z->x, z->y) + 1]++] = (entry){z->x, z->y, i};
    }
}

/* The squared distance above the index, so that the least is the nearest, with ties by index. */
static inline uint64_t best_within(const plain_field *field, entry me, int32_t rings)
{
    const uint64_t sight = (uint64_t)SIGHT * SIGHT;
    uint64_t best = sight << INDEX_BITS;
    const int32_t *ends = field->cell_ends + cell_at(field, me.x, me.y);
    for (int32_t down = -rings * field->width; down <= rings * field->width; down += field->width) {
        const entry *last = field->entries + ends[down + rings + 1];
        for (const entry *e = field->entries + ends[down - rings]; e < last; e++) {
            uint64_t square = (uint64_t)((int64_t)(e->x - me.x) * (e->x - me.x) +
                                         (int64_t)(e->y - me.y) * (e->y - me.y));
            uint64_t rank = (square < sight ? square : sight) << INDEX_BITS | (uint64_t)e->index |
                            (0 - (uint64_t)(e->index == me.index));
            best = rank < best ? rank : best;
        }
    }
    return best;
}

static void sense(plain_field *field)
{
    for (const entry *me = field->entries; me < field->entries + field->count; me++) {
        uint64_t best = best_within(field, *me, 1);
        if (best >> INDEX_BITS >> 2 * CELL_BITS) best = best_within(field, *me, BORDER);
        zombie *z = &field->zombies[me->index];
        z->distance = (tac_fixed)sqrt((double)(int64_t)(best >> INDEX_BITS));
        z->target = (int32_t)(best % (1 << INDEX_BITS));
    }
}

static int32_t behave(plain_field *field)
{
    int32_t hits = 0;
    for (zombie *z = field->zombies; z < field->zombies + field->count; z++) {
        bool alone = z->distance >= SIGHT;
        bool brave = z->hp >= 40;
        bool pursues = !alone & brave & (z->distance >= 20 * TAC_ONE);
        bool evades = !alone & !brave;
        z->active =
            (uint32_t)(alone << WANDER | pursues << PURSUE | brave << SHOOT | evades << EVADE);
        if (!alone) {
            int64_t speed = pursues * 2 * TAC_ONE - evades * 3 * TAC_ONE / 2;
            z->dx = field->zombies[z->target].x - z->x;
            z->dy = field->zombies[z->target].y - z->y;
            z->vx = (tac_fixed)(z->dx * speed / tac_max(z->distance, 1));
            z->vy = (tac_fixed)(z->dy * speed / tac_max(z->distance, 1));
        } else if (tac_dice_next(&field->dice) % 16 == 0) {
            z->vx = tac_dice_roll(&field->dice, -TAC_ONE, TAC_ONE - 1);
            z->vy = tac_dice_roll(&field->dice, -TAC_ONE, TAC_ONE - 1);
        }
        bool fires = brave & (z->distance <= 30 * TAC_ONE) & (field->tick >= z->ready);
        z->ready = fires ? field->tick + 10 : z->ready;
        field->victims[hits] = z->target;
        hits += fires;
    }
    return hits;
}

void plain_field_tick(void *subject)
{
    plain_field *field = subject;
    field->tick++;
    fill_grid(field);
    sense(field);
    for (int32_t hits = behave(field); hits--;) field->zombies[field->victims[hits]].hp -= 25;
    for (int32_t i = 0; i < field->count; i++) {
        zombie *z = &field->zombies[i];
        if (z->hp <= 0) {
            scatter(field, z);
            z->hp = 100;
            continue;
        }
        z->x = tac_max(0, tac_min(z->x + z->vx, field->side));
        z->y = tac_max(0, tac_min(z->y + z->vy, field->side));
        z->hp = tac_min(z->hp + ((i + field->tick) % 8 == 0), 100);
    }
}

int32_t plain_field_active(const plain_field *field, behaviour which)
{
    int32_t count = 0;
    for (int32_t i = 0; i < field->count; i++)
        count += (int32_t)(field->zombies[i].active >> which & 1);
    return count;
}
