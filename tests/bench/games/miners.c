/* miners.xml in plain C: a switch on the innermost state. */
#include "plain.h"

/* The first four are inside `working`, and the last two inside `resting`. */
typedef enum state { DESCENDING, DIGGING, HAULING, UNLOADING, COUGHING, EATING, SLEEPING } state;

typedef struct miner {
    float x, y, depth, seam;
    int32_t energy, load, ore, coughs;
    state state, interrupted;
    int32_t since; /* the tick on which the state was entered */
} miner;

typedef struct pit {
    miner *miners;
    int32_t count, tick;
    uint64_t random;
} pit;

static void enter(pit *p, miner *m, state next)
{
    if (m->state == UNLOADING) {
        m->ore += m->load;
        m->load = 0;
    }
    m->state = next;
    m->since = p->tick;
    if (next == DESCENDING) m->seam = random_float(&p->random, 4, 12);
    if (next == COUGHING) m->coughs++;
    if (next == EATING) m->energy += 10;
}

static void *create(int32_t count)
{
    pit *p = TAC_NEW(pit);
    *p = (pit){tac_allocate((size_t)count, sizeof(miner)), count};
    float side = side_for(count, 25);
    for (miner *m = p->miners; m < p->miners + count; m++) {
        m->x = random_float(&p->random, 0, side);
        m->y = random_float(&p->random, 0, side);
        m->energy = random_int(&p->random, 1, 80);
        enter(p, m, DESCENDING);
    }
    return p;
}

static void destroy(void *game)
{
    free(((pit *)game)->miners);
    free(game);
}

static void decide(pit *p, miner *m)
{
    if (m->state <= UNLOADING && m->energy <= 0 && m->depth <= 0) {
        enter(p, m, EATING);
        return;
    }
    if (m->state <= UNLOADING && m->depth > 4 && random_unit(&p->random) < 0.02F) {
        m->interrupted = m->state;
        enter(p, m, COUGHING);
        return;
    }
    if (m->state >= EATING && m->energy >= 80) {
        enter(p, m, DESCENDING);
        return;
    }
    int32_t spent = p->tick - m->since;
    switch (m->state) {
    case DESCENDING:
        if (m->depth >= m->seam) enter(p, m, DIGGING);
        break;
    case DIGGING:
        if (m->load >= 20 || m->energy <= 0) enter(p, m, HAULING);
        break;
    case HAULING:
        if (m->depth <= 0) enter(p, m, UNLOADING);
        break;
    case UNLOADING:
        if (spent >= 3) enter(p, m, DESCENDING);
        break;
    case COUGHING:
        if (spent >= 2) enter(p, m, m->interrupted);
        break;
    case EATING:
        if (spent >= 5) enter(p, m, SLEEPING);
        break;
    case SLEEPING:
        if (random_unit(&p->random) < 0.03F) enter(p, m, EATING);
        break;
    }
}

static void act(pit *p, miner *m)
{
    if (m->state <= UNLOADING) m->energy--;
    switch (m->state) {
    case DESCENDING: m->depth += 1.5F; break;
    case DIGGING:
        m->load += random_int(&p->random, 1, 4);
        m->energy--;
        break;
    case HAULING: m->depth = m->depth > 1 ? m->depth - 1 : 0; break;
    case EATING: m->x += random_float(&p->random, -0.5F, 0.5F); break;
    case SLEEPING: m->energy += 4; break;
    default: break;
    }
}

static void tick(void *game)
{
    pit *p = game;
    p->tick++;
    for (miner *m = p->miners; m < p->miners + p->count; m++) {
        decide(p, m);
        act(p, m);
    }
}

static double total(const void *game)
{
    const pit *p = game;
    double sum = 0;
    for (int32_t i = 0; i < p->count; i++) sum += p->miners[i].ore;
    return sum;
}

const plain_game plain_miners = {"miners", "Miner.ore", 0.03, 0, create, tick, total, destroy};
