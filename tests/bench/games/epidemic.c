/* epidemic.xml in plain C. Only the sick are put in the grid. */
#include "plain.h"

typedef enum health { HEALTHY, SICK, IMMUNE } health;

typedef struct person {
    float x, y;
    health health;
    int32_t days, infections;
    bool masked, cautious;
} person;

typedef struct town {
    person *people;
    int32_t count;
    float side;
    grid sick;
    uint64_t random;
} town;

static void *create(int32_t count)
{
    town *t = TAC_NEW(town);
    *t = (town){tac_allocate((size_t)count, sizeof(person)), count, side_for(count, 25)};
    t->sick = grid_create(t->side, 10, count);
    for (int32_t i = 0; i < count; i++) {
        person *p = &t->people[i];
        *p =
            (person){.health = i % 4 ? HEALTHY : SICK, .masked = i % 3 == 0, .cautious = i % 5 < 2};
        p->x = random_float(&t->random, 0, t->side);
        p->y = random_float(&t->random, 0, t->side);
        p->days = random_int(&t->random, 1, 20);
    }
    return t;
}

static void destroy(void *game)
{
    town *t = game;
    grid_destroy(&t->sick);
    free(t->people);
    free(t);
}

static float risk_at(const grid *sick, float x, float y)
{
    float risk = 0.005F;
    cells near = grid_cells(sick, x, y, 6);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(sick, near, row);
        for (const point *p = s.begin; p < s.end; p++)
            if (squared(p->x - x, p->y - y) <= 6 * 6) risk += p->item ? 0.02F : 0.06F;
    }
    return risk;
}

static void avoid(const grid *sick, person *self)
{
    const point *threat = NULL;
    float least = 10 * 10;
    cells near = grid_cells(sick, self->x, self->y, 10);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(sick, near, row);
        for (const point *p = s.begin; p < s.end; p++) {
            float gap = squared(p->x - self->x, p->y - self->y);
            if (gap >= least) continue;
            least = gap;
            threat = p;
        }
    }
    if (!threat) return;
    float scale = 0.5F / clamp(sqrtf(least), 0.1F, 10);
    self->x += (self->x - threat->x) * scale;
    self->y += (self->y - threat->y) * scale;
}

static void tick(void *game)
{
    town *t = game;
    for (const person *p = t->people; p < t->people + t->count; p++)
        if (p->health == SICK) grid_add(&t->sick, (point){p->x, p->y, p->masked});
    grid_sort(&t->sick);
    for (person *p = t->people; p < t->people + t->count; p++) {
        if (p->health == HEALTHY) {
            if (random_unit(&t->random) < risk_at(&t->sick, p->x, p->y)) {
                p->health = SICK;
                p->days = random_int(&t->random, 10, 20);
                p->infections++;
            }
        } else if (--p->days <= 0) {
            p->health = p->health == SICK ? IMMUNE : HEALTHY;
            p->days = random_int(&t->random, 5, 25);
        }
        if (p->cautious && p->health == HEALTHY) avoid(&t->sick, p);
        p->x = clamp(p->x + random_float(&t->random, -2, 2), 0, t->side);
        p->y = clamp(p->y + random_float(&t->random, -2, 2), 0, t->side);
    }
}

static double total(const void *game)
{
    const town *t = game;
    double sum = 0;
    for (int32_t i = 0; i < t->count; i++) sum += t->people[i].infections;
    return sum;
}

const plain_game plain_epidemic = {"epidemic", "Person.infections", 0.05, 0, create, tick, total,
                                   destroy};
