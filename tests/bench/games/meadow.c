/* meadow.xml in plain C: an array for each stage of life, whose gaps are filled from its end. */
#include "plain.h"

typedef struct seed {
    float x, y, vx, vy;
    int32_t ticks;
    bool fertile;
} seed;

/* A sprout's size is its height, and a flower's is its reach. */
typedef struct plant {
    float x, y, size;
    int32_t ticks;
} plant;

typedef struct meadow {
    seed *seeds;
    plant *sprouts, *flowers;
    int32_t seed_count, sprout_count, flower_count;
    int64_t blooms;
    uint64_t random;
} meadow;

static void *create(int32_t count)
{
    meadow *m = TAC_NEW(meadow);
    m->sprout_count = count * 3 / 5;
    m->seeds = tac_allocate(tac_offset(m->sprout_count, 6), sizeof(seed));
    m->sprouts = tac_allocate((size_t)m->sprout_count, sizeof(plant));
    m->flowers = tac_allocate((size_t)m->sprout_count, sizeof(plant));
    float side = side_for(count, 9);
    for (plant *p = m->sprouts; p < m->sprouts + m->sprout_count; p++) {
        p->x = random_float(&m->random, 0, side);
        p->y = random_float(&m->random, 0, side);
        p->ticks = random_int(&m->random, 1, 23);
    }
    return m;
}

static void destroy(void *game)
{
    meadow *m = game;
    free(m->seeds);
    free(m->sprouts);
    free(m->flowers);
    free(m);
}

static int32_t lifetime(meadow *m) { return random_int(&m->random, 4, 12); }

static void scatter(meadow *m, const plant *flower)
{
    for (int32_t i = 0; i < 3; i++) {
        float vx = random_float(&m->random, -1, 1) * flower->size;
        float vy = random_float(&m->random, -1, 1) * flower->size;
        m->seeds[m->seed_count++] = (seed){flower->x, flower->y, vx, vy, lifetime(m), i == 0};
    }
}

/* Each loop goes down from the count that the tick began with, and so passes over what is new. */
static void tick(void *game)
{
    meadow *m = game;
    int32_t sprouts = m->sprout_count, flowers = m->flower_count;
    for (int32_t i = m->seed_count - 1; i >= 0; i--) {
        seed *s = &m->seeds[i];
        s->x += s->vx;
        s->y += s->vy;
        if (--s->ticks > 0) continue;
        if (s->fertile) m->sprouts[m->sprout_count++] = (plant){s->x, s->y, 0, lifetime(m)};
        *s = m->seeds[--m->seed_count];
    }
    for (int32_t i = sprouts - 1; i >= 0; i--) {
        plant *p = &m->sprouts[i];
        p->size += random_float(&m->random, 0, 0.5F);
        if (--p->ticks > 0) continue;
        m->flowers[m->flower_count++] = (plant){p->x, p->y, p->size / 4, lifetime(m)};
        m->blooms++;
        *p = m->sprouts[--m->sprout_count];
    }
    for (int32_t i = flowers - 1; i >= 0; i--) {
        plant *p = &m->flowers[i];
        if (--p->ticks > 0) continue;
        scatter(m, p);
        *p = m->flowers[--m->flower_count];
    }
}

static double total(const void *game) { return (double)((const meadow *)game)->blooms; }

const plain_game plain_meadow = {"meadow", "Meadow.blooms", 0.02, 0, create, tick, total, destroy};
