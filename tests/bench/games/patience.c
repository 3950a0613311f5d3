/* patience.xml in plain C. */
#include "plain.h"

enum { SUITS = 4, RANKS = 13, CARDS = SUITS * RANKS, HAND = 7 };

typedef struct player {
    int32_t stock[CARDS], hand[HAND];
    int32_t stock_size, hand_size, score;
} player;

typedef struct club {
    player *players;
    int32_t count;
    uint64_t random;
} club;

static void fill_stock(player *p, int32_t size)
{
    for (int32_t c = 0; c < size; c++) p->stock[c] = c;
    p->stock_size = size;
}

static void *create(int32_t count)
{
    club *c = TAC_NEW(club);
    *c = (club){tac_allocate((size_t)count, sizeof(player)), count};
    for (int32_t i = 0; i < count; i++) fill_stock(&c->players[i], i % CARDS);
    return c;
}

static void destroy(void *game)
{
    club *c = game;
    free(c->players);
    free(c);
}

static void draw(player *p, uint64_t *random)
{
    if (p->stock_size == 0) {
        fill_stock(p, CARDS);
        for (int32_t i = CARDS - 1; i > 0; i--) {
            const int32_t other = random_int(random, 0, i + 1), card = p->stock[i];
            p->stock[i] = p->stock[other];
            p->stock[other] = card;
        }
    }
    while (p->hand_size < HAND && p->stock_size > 0)
        p->hand[p->hand_size++] = p->stock[--p->stock_size];
}

static void play(player *p)
{
    int32_t lengths[SUITS] = {0};
    int32_t suit = 0, card = -1, place = 0;
    for (int32_t i = 0; i < p->hand_size; i++) lengths[p->hand[i] / RANKS]++;
    for (int32_t s = 1; s < SUITS; s++)
        if (lengths[s] > lengths[suit]) suit = s;
    for (int32_t i = 0; i < p->hand_size; i++) {
        if (p->hand[i] / RANKS != suit || p->hand[i] <= card) continue;
        card = p->hand[i];
        place = i;
    }
    p->hand_size--;
    for (int32_t i = place; i < p->hand_size; i++) p->hand[i] = p->hand[i + 1];
    for (int32_t i = 0; i < p->hand_size; i++)
        if (p->hand[i] % RANKS == card % RANKS) p->score += 1 + card % RANKS;
}

static void tick(void *game)
{
    club *c = game;
    for (player *p = c->players; p < c->players + c->count; p++) {
        draw(p, &c->random);
        play(p);
    }
}

static double total(const void *game)
{
    const club *c = game;
    double sum = 0;
    for (int32_t i = 0; i < c->count; i++) sum += c->players[i].score;
    return sum;
}

const plain_game plain_patience = {"patience", "Player.score", 0.03,  1,
                                   create,     tick,           total, destroy};
