/* armies.xml in plain C. The nearest enemy may be far across empty ground, where a grid is slow, so
 * each army is put in a k-d tree on each tick. The last target bounds the search for the next. */
#include "plain.h"

enum { LEAF_SIZE = 16 };

typedef struct soldier {
    float x, y;
    int32_t hp, reload;
    int32_t target; /* in the other army */
    bool alive;
} soldier;

typedef struct box {
    float left, right, top, bottom;
} box;

typedef struct army {
    soldier *soldiers;
    point *points; /* the living, in the tree's order */
    box *boxes;    /* node n has the halves 2n and 2n + 1 */
    int32_t living;
    int64_t hp;
} army;

typedef struct battle {
    army armies[2];
    int32_t size; /* of each army */
    int64_t blows;
    uint64_t random;
} battle;

typedef struct query {
    float x, y, least; /* a squared distance */
    point found;
} query;

static void *create(int32_t count)
{
    battle *b = TAC_NEW(battle);
    float side = side_for(count, 16);
    b->size = count / 2;
    for (int32_t a = 0; a < 2; a++) {
        size_t size = (size_t)b->size;
        b->armies[a] =
            (army){tac_allocate(size, sizeof(soldier)), tac_allocate(size, sizeof(point)),
                   tac_allocate(size / 2 + 4, sizeof(box))};
        for (int32_t i = 0; i < b->size; i++) {
            float x = 20 + random_float(&b->random, 0, side / 2);
            float y = random_float(&b->random, 0, side);
            b->armies[a].soldiers[i] = (soldier){a ? x : -x, y, 200, .alive = true};
        }
    }
    return b;
}

static void destroy(void *game)
{
    battle *b = game;
    for (int32_t a = 0; a < 2; a++) {
        free(b->armies[a].soldiers);
        free(b->armies[a].points);
        free(b->armies[a].boxes);
    }
    free(b);
}

static float along(point p, bool is_x) { return is_x ? p.x : p.y; }

/* Quickselect: puts the lower half of the points before the upper. */
static void split(point *points, int32_t count, bool is_x)
{
    int32_t middle = count / 2;
    for (int32_t low = 0, high = count - 1; low < high;) {
        float pivot = along(points[middle], is_x);
        int32_t i = low, j = high;
        while (i <= j) {
            while (along(points[i], is_x) < pivot) i++;
            while (along(points[j], is_x) > pivot) j--;
            if (i > j) break;
            point swapped = points[i];
            points[i++] = points[j];
            points[j--] = swapped;
        }
        if (j < middle) low = i;
        if (middle < i) high = j;
    }
}

static void build(box *boxes, int32_t node, point *points, int32_t count)
{
    box b = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (const point *p = points; p < points + count; p++)
        b = (box){p->x < b.left ? p->x : b.left, p->x > b.right ? p->x : b.right,
                  p->y < b.top ? p->y : b.top, p->y > b.bottom ? p->y : b.bottom};
    boxes[node] = b;
    if (count <= LEAF_SIZE) return;
    split(points, count, b.right - b.left > b.bottom - b.top);
    build(boxes, 2 * node, points, count / 2);
    build(boxes, 2 * node + 1, points + count / 2, count - count / 2);
}

static float gap_to(box b, const query *q)
{
    return squared(clamp(q->x, b.left, b.right) - q->x, clamp(q->y, b.top, b.bottom) - q->y);
}

static void find(const box *boxes, int32_t node, const point *points, int32_t count, query *q)
{
    if (count <= LEAF_SIZE) {
        for (const point *p = points; p < points + count; p++) {
            float gap = squared(p->x - q->x, p->y - q->y);
            if (gap >= q->least) continue;
            q->least = gap;
            q->found = *p;
        }
        return;
    }
    int32_t lower = 2 * node, half = count / 2;
    float gaps[] = {gap_to(boxes[lower], q), gap_to(boxes[lower + 1], q)};
    for (int32_t turn = 0, upper = gaps[1] < gaps[0]; turn < 2; turn++, upper = !upper)
        if (gaps[upper] < q->least)
            find(boxes, lower + upper, upper ? points + half : points, upper ? count - half : half,
                 q);
}

/* Removes the fallen, and then takes the totals and builds the tree. */
static void prepare(army *a, int32_t size)
{
    a->living = 0;
    a->hp = 0;
    for (int32_t i = 0; i < size; i++) {
        soldier *s = &a->soldiers[i];
        s->alive = s->hp > 0;
        if (!s->alive) continue;
        a->points[a->living++] = (point){s->x, s->y, i};
        a->hp += s->hp;
    }
    build(a->boxes, 1, a->points, a->living);
}

static void fight(battle *b, army *ours, army *theirs)
{
    int32_t bonus = ours->hp / ours->living > theirs->hp / theirs->living;
    for (soldier *s = ours->soldiers; s < ours->soldiers + b->size; s++) {
        if (!s->alive) continue;
        query q = {s->x, s->y, INFINITY};
        const soldier *last = &theirs->soldiers[s->target];
        if (last->alive) {
            q.least = squared(last->x - s->x, last->y - s->y);
            q.found = (point){last->x, last->y, s->target};
        }
        find(theirs->boxes, 1, theirs->points, theirs->living, &q);
        s->target = q.found.item;
        if (s->reload > 0) s->reload--;
        if (q.least > 12 * 12) {
            float scale = 0.5F / sqrtf(q.least);
            s->x += (q.found.x - s->x) * scale;
            s->y += (q.found.y - s->y) * scale;
        } else if (s->reload == 0) {
            theirs->soldiers[s->target].hp -= random_int(&b->random, 4, 9) + bonus;
            s->reload = 4;
            b->blows++;
        }
    }
}

static void tick(void *game)
{
    battle *b = game;
    for (int32_t a = 0; a < 2; a++) prepare(&b->armies[a], b->size);
    if (!b->armies[0].living || !b->armies[1].living) return;
    for (int32_t a = 0; a < 2; a++) fight(b, &b->armies[a], &b->armies[!a]);
}

static double total(const void *game) { return (double)((const battle *)game)->blows; }

const plain_game plain_armies = {"armies", "Army.blows", 0.08, 2, create, tick, total, destroy};
