/* mages.xml in plain C, with a grid for each side. */
#include "plain.h"

typedef struct fighter {
    float x, y, hp;
    int32_t falls, hits;
} fighter;

/* Its mages come first, and then its priests. */
typedef struct team {
    fighter *fighters;
    grid grid;
} team;

typedef struct melee {
    team teams[2];
    int32_t size, mages, priests; /* of each team */
    float side;
    uint64_t random;
} melee;

static void place(melee *m, fighter *f)
{
    f->x = random_float(&m->random, 0, m->side);
    f->y = random_float(&m->random, 0, m->side);
    f->hp = 100;
}

static void *create(int32_t count)
{
    melee *m = TAC_NEW(melee);
    *m = (melee){.size = count / 2, count / 10, count / 20, side_for(count, 9)};
    for (team *t = m->teams; t < m->teams + 2; t++) {
        *t = (team){tac_allocate((size_t)m->size, sizeof(fighter)),
                    grid_create(m->side, 8, m->size)};
        for (int32_t i = 0; i < m->size; i++) place(m, &t->fighters[i]);
    }
    return m;
}

static void destroy(void *game)
{
    melee *m = game;
    for (team *t = m->teams; t < m->teams + 2; t++) {
        grid_destroy(&t->grid);
        free(t->fighters);
    }
    free(m);
}

static void wander(melee *m, team *t)
{
    for (int32_t i = 0; i < m->size; i++) {
        fighter *f = &t->fighters[i];
        f->x = clamp(f->x + random_float(&m->random, -4, 4), 0, m->side);
        f->y = clamp(f->y + random_float(&m->random, -4, 4), 0, m->side);
        if (f->hp <= 0) {
            f->falls++;
            f->hp = 100;
        }
        f->hp = clamp(f->hp, 0, 100);
        grid_add(&t->grid, (point){f->x, f->y, i});
    }
    grid_sort(&t->grid);
}

static void throw_fireball(melee *m, fighter *mage, team *enemies)
{
    float x = mage->x + random_float(&m->random, -10, 10);
    float y = mage->y + random_float(&m->random, -10, 10);
    cells near = grid_cells(&enemies->grid, x, y, 8);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(&enemies->grid, near, row);
        for (const point *p = s.begin; p < s.end; p++) {
            float dx = p->x - x, dy = p->y - y;
            if (squared(dx, dy) > 8 * 8) continue;
            fighter *f = &enemies->fighters[p->item];
            f->hp += 3 * sqrtf(squared(dx, dy)) - 30;
            f->x += dx / 8;
            f->y += dy / 8;
            mage->hits++;
        }
    }
}

static void heal(const fighter *priest, team *friends)
{
    float x = priest->x, y = priest->y;
    cells near = grid_cells(&friends->grid, x, y, 5);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(&friends->grid, near, row);
        for (const point *p = s.begin; p < s.end; p++)
            if (squared(p->x - x, p->y - y) <= 5 * 5 && friends->fighters[p->item].hp < 100)
                friends->fighters[p->item].hp += 2;
    }
}

static void tick(void *game)
{
    melee *m = game;
    for (int32_t t = 0; t < 2; t++) wander(m, &m->teams[t]);
    for (int32_t t = 0; t < 2; t++)
        for (int32_t i = 0; i < m->mages; i++)
            if (random_unit(&m->random) < 0.25F)
                throw_fireball(m, &m->teams[t].fighters[i], &m->teams[!t]);
    for (int32_t t = 0; t < 2; t++)
        for (int32_t i = m->mages; i < m->mages + m->priests; i++)
            heal(&m->teams[t].fighters[i], &m->teams[t]);
}

static double total(const void *game)
{
    const melee *m = game;
    double sum = 0;
    for (int32_t t = 0; t < 2; t++)
        for (int32_t i = 0; i < m->size; i++) sum += m->teams[t].fighters[i].falls;
    return sum;
}

const plain_game plain_mages = {"mages", "Fighter.falls", 0.03, 2, create, tick, total, destroy};
