/* medics.xml in plain C. The tree is written out as tests in order, with the running leaf kept. */
#include "plain.h"

typedef enum task { NOTHING, RESTOCK, RUN, TREAT, FOLLOW, WAIT } task;

typedef struct hiker {
    float x, y;
    int32_t hp;
    int32_t healing; /* applied once every medic has decided */
} hiker;

typedef struct medic {
    float x, y;
    int32_t patient, bandages, treated;
    task task;
    int32_t due; /* the tick on which the task ends */
} medic;

typedef struct hills {
    hiker *hikers;
    medic *medics;
    int32_t hiker_count, medic_count, tick;
    uint64_t random;
} hills;

static void *create(int32_t count)
{
    hills *h = TAC_NEW(hills);
    h->hiker_count = count / 3;
    h->medic_count = count - h->hiker_count;
    h->hikers = tac_allocate((size_t)h->hiker_count, sizeof(hiker));
    h->medics = tac_allocate((size_t)h->medic_count, sizeof(medic));
    float side = side_for(count, 100);
    for (hiker *p = h->hikers; p < h->hikers + h->hiker_count; p++) {
        p->x = random_float(&h->random, 0, side);
        p->y = random_float(&h->random, 0, side);
        p->hp = random_int(&h->random, 40, 100);
    }
    for (medic *m = h->medics; m < h->medics + h->medic_count; m++) {
        m->patient = random_int(&h->random, 0, h->hiker_count);
        m->x = h->hikers[m->patient].x + random_float(&h->random, -15, 15);
        m->y = h->hikers[m->patient].y + random_float(&h->random, -15, 15);
        m->bandages = 3;
    }
    return h;
}

static void destroy(void *game)
{
    hills *h = game;
    free(h->hikers);
    free(h->medics);
    free(h);
}

/* Starts a timed task unless it is running, and says whether it has just ended. */
static bool has_ended(const hills *h, medic *m, task t, int32_t ticks)
{
    if (m->task != t) {
        m->task = t;
        m->due = h->tick + ticks;
    }
    if (h->tick < m->due) return false;
    m->task = NOTHING;
    return true;
}

static void approach(medic *m, const hiker *patient, task t, float gap_squared)
{
    float scale = 1.5F / clamp(sqrtf(gap_squared), 1.5F, INFINITY);
    m->task = t;
    m->x += (patient->x - m->x) * scale;
    m->y += (patient->y - m->y) * scale;
}

static void care(hills *h, medic *m)
{
    hiker *patient = &h->hikers[m->patient];
    float gap = squared(patient->x - m->x, patient->y - m->y);
    if (m->bandages == 0) {
        if (has_ended(h, m, RESTOCK, 8)) m->bandages = 3;
    } else if (patient->hp < 60) {
        if (m->task != TREAT && gap >= 3 * 3) {
            approach(m, patient, RUN, gap);
        } else if (has_ended(h, m, TREAT, 3)) {
            patient->healing += 25;
            m->bandages--;
            m->treated++;
        }
    } else if (m->task == FOLLOW && gap < 5 * 5) {
        m->task = NOTHING;
    } else if (m->task == FOLLOW || gap > 10 * 10) {
        approach(m, patient, FOLLOW, gap);
    } else if (!has_ended(h, m, WAIT, 4)) {
        m->y += random_float(&h->random, -0.5F, 0.5F);
    }
}

static void tick(void *game)
{
    hills *h = game;
    h->tick++;
    for (medic *m = h->medics; m < h->medics + h->medic_count; m++) care(h, m);
    for (hiker *p = h->hikers; p < h->hikers + h->hiker_count; p++) {
        p->hp += p->healing;
        p->healing = 0;
        p->x += random_float(&h->random, -1, 1.5F);
        p->y += random_float(&h->random, -1, 1);
        if (random_unit(&h->random) < 0.08F)
            p->hp = tac_max(p->hp - random_int(&h->random, 10, 30), 0);
    }
}

static double total(const void *game)
{
    const hills *h = game;
    double sum = 0;
    for (int32_t i = 0; i < h->medic_count; i++) sum += h->medics[i].treated;
    return sum;
}

const plain_game plain_medics = {"medics", "Medic.treated", 0.04, 0, create, tick, total, destroy};
