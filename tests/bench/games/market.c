/* market.xml in plain C: an array for each kind of event. Nobody moves, so the grid is built once.
 */
#include "plain.h"

typedef struct trader {
    float x, y;
    int32_t stock, supplier, bought, paid;
    bool pays_toll;
} trader;

typedef struct event {
    int32_t sender, target, quantity;
} event;

typedef struct queue {
    event *events;
    int32_t count;
} queue;

enum { REQUEST, DELIVERY, REFUSAL, ADVERT, KINDS };

typedef struct market {
    trader *traders;
    int32_t count;
    queue queues[KINDS];
    grid stalls;
    uint64_t random;
} market;

static void *create(int32_t count)
{
    market *m = TAC_NEW(market);
    *m = (market){tac_allocate((size_t)count, sizeof(trader)), count};
    float side = side_for(count, 25);
    m->stalls = grid_create(side, 8, count);
    for (int32_t k = 0; k < KINDS; k++)
        m->queues[k].events = tac_allocate((size_t)count, sizeof(event));
    for (int32_t i = 0; i < count; i++) {
        trader *t = &m->traders[i];
        t->x = random_float(&m->random, 0, side);
        t->y = random_float(&m->random, 0, side);
        t->stock = random_int(&m->random, 0, 31);
        t->supplier = random_int(&m->random, 0, count);
        t->pays_toll = i >= count - count / 4;
        grid_add(&m->stalls, (point){t->x, t->y, i});
    }
    grid_sort(&m->stalls);
    return m;
}

static void destroy(void *game)
{
    market *m = game;
    for (int32_t k = 0; k < KINDS; k++) free(m->queues[k].events);
    grid_destroy(&m->stalls);
    free(m->traders);
    free(m);
}

static void emit(queue *q, event e) { q->events[q->count++] = e; }

static void advertise(market *m, int32_t sender)
{
    float x = m->traders[sender].x, y = m->traders[sender].y;
    cells near = grid_cells(&m->stalls, x, y, 8);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(&m->stalls, near, row);
        for (const point *p = s.begin; p < s.end; p++)
            if (squared(p->x - x, p->y - y) <= 8 * 8 && p->item != sender)
                m->traders[p->item].supplier = sender;
    }
}

static void tick(void *game)
{
    market *m = game;
    queue requests = m->queues[REQUEST], deliveries = m->queues[DELIVERY];
    queue refusals = m->queues[REFUSAL], adverts = m->queues[ADVERT];
    for (int32_t i = 0; i < m->count; i++) {
        trader *t = &m->traders[i];
        if (t->stock < 30) t->stock++;
        if (random_unit(&m->random) < 0.3F)
            emit(&requests, (event){i, t->supplier, random_int(&m->random, 1, 7)});
        if (t->stock >= 30 && random_unit(&m->random) < 0.01F) emit(&adverts, (event){i});
    }
    for (const event *e = requests.events; e < requests.events + requests.count; e++) {
        trader *t = &m->traders[e->target];
        bool has_enough = t->stock >= e->quantity;
        if (has_enough) t->stock -= e->quantity;
        emit(has_enough ? &deliveries : &refusals, (event){e->target, e->sender, e->quantity});
    }
    for (int32_t i = 0; i < adverts.count; i++) advertise(m, adverts.events[i].sender);
    for (const event *e = deliveries.events; e < deliveries.events + deliveries.count; e++) {
        trader *t = &m->traders[e->target];
        int32_t toll = t->pays_toll && e->quantity > 2;
        t->paid += toll;
        t->bought += e->quantity - toll;
    }
    for (const event *e = refusals.events; e < refusals.events + refusals.count; e++)
        m->traders[e->target].supplier = random_int(&m->random, 0, m->count);
}

static double total(const void *game)
{
    const market *m = game;
    double sum = 0;
    for (int32_t i = 0; i < m->count; i++) sum += m->traders[i].bought;
    return sum;
}

const plain_game plain_market = {"market", "Trader.bought", 0.02, 0, create, tick, total, destroy};
