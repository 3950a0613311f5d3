/* foragers.xml in plain C. The domain has only four plans, so tests choose among them, with no
 * search. Bushes and beds do not move, so their grids are built once. */
#include "plain.h"

/* The first three serve the goal of being fed. */
typedef enum action { PICK, FISH, EAT, GO_TO_BED, DOZE, IDLE } action;

/* A bush or a bed. A bed's stock never runs out. */
typedef struct object {
    float x, y;
    int32_t stock;
    bool reserved;
} object;

typedef struct objects {
    object *items;
    int32_t count;
    grid grid;
} objects;

typedef struct forager {
    float x, y;
    int32_t hunger, fatigue, meals;
    action action;
    int32_t due; /* the tick on which a timed action ends */
    object *object;
} forager;

typedef struct valley {
    forager *foragers;
    int32_t count, tick;
    objects bushes, beds;
    uint64_t random;
} valley;

static objects scatter(valley *v, int32_t count, float side)
{
    objects o = {tac_allocate((size_t)count, sizeof(object)), count, grid_create(side, 20, count)};
    for (int32_t i = 0; i < count; i++) {
        float x = random_float(&v->random, 0, side);
        float y = random_float(&v->random, 0, side);
        o.items[i] = (object){x, y, 2};
        grid_add(&o.grid, (point){x, y, i});
    }
    grid_sort(&o.grid);
    return o;
}

static void *create(int32_t count)
{
    valley *v = TAC_NEW(valley);
    float side = side_for(count, 25);
    v->count = count - count / 4 - count / 10;
    v->foragers = tac_allocate((size_t)v->count, sizeof(forager));
    for (forager *f = v->foragers; f < v->foragers + v->count; f++) {
        f->x = random_float(&v->random, 0, side);
        f->y = random_float(&v->random, 0, side);
        f->hunger = random_int(&v->random, 0, 30);
        f->fatigue = random_int(&v->random, 0, 70);
        f->action = IDLE;
    }
    v->bushes = scatter(v, count / 4, side);
    v->beds = scatter(v, count / 10, side);
    return v;
}

static void destroy(void *game)
{
    valley *v = game;
    grid_destroy(&v->bushes.grid);
    grid_destroy(&v->beds.grid);
    free(v->bushes.items);
    free(v->beds.items);
    free(v->foragers);
    free(v);
}

/* Takes the nearest free one within 20, since a bush past that costs more than fishing. */
static bool reserve(const objects *o, forager *f)
{
    float least = 20 * 20;
    cells near = grid_cells(&o->grid, f->x, f->y, 20);
    for (int32_t row = near.top; row <= near.bottom; row++) {
        strip s = grid_strip(&o->grid, near, row);
        for (const point *p = s.begin; p < s.end; p++) {
            float gap = squared(p->x - f->x, p->y - f->y);
            object *candidate = &o->items[p->item];
            if (gap >= least || candidate->reserved || candidate->stock <= 0) continue;
            least = gap;
            f->object = candidate;
        }
    }
    if (f->object) f->object->reserved = true;
    return f->object != NULL;
}

static void begin(const valley *v, forager *f, action next, int32_t ticks)
{
    if (f->object) f->object->reserved = false;
    f->object = NULL;
    f->action = next;
    f->due = v->tick + ticks;
}

static void finish(const valley *v, forager *f)
{
    if (f->object && f->action == PICK) f->object->stock--;
    if (f->action == GO_TO_BED) f->fatigue = 0;
    if (f->action == DOZE) f->fatigue = 30;
    if (f->action == EAT) {
        f->hunger = 0;
        f->meals++;
    }
    begin(v, f, f->action < EAT ? EAT : IDLE, 3);
}

static void think(valley *v, forager *f)
{
    if (f->hunger >= 30 && f->action > EAT) {
        begin(v, f, FISH, 20);
        if (reserve(&v->bushes, f)) f->action = PICK;
    } else if (f->fatigue >= 70 && f->action == IDLE) {
        begin(v, f, DOZE, 10);
        if (reserve(&v->beds, f)) f->action = GO_TO_BED;
    }
    if (f->action == IDLE) return;
    if (!f->object) {
        if (v->tick >= f->due) finish(v, f);
        return;
    }
    float dx = f->object->x - f->x, dy = f->object->y - f->y;
    if (squared(dx, dy) < 0.5F * 0.5F) {
        finish(v, f);
    } else {
        f->x += clamp(dx, -1, 1);
        f->y += clamp(dy, -1, 1);
    }
}

static void tick(void *game)
{
    valley *v = game;
    v->tick++;
    for (forager *f = v->foragers; f < v->foragers + v->count; f++) {
        think(v, f);
        f->hunger++;
        f->fatigue++;
    }
    for (object *bush = v->bushes.items; bush < v->bushes.items + v->bushes.count; bush++)
        if (bush->stock < 3 && random_unit(&v->random) < 0.06F) bush->stock++;
}

static double total(const void *game)
{
    const valley *v = game;
    double sum = 0;
    for (int32_t i = 0; i < v->count; i++) sum += v->foragers[i].meals;
    return sum;
}

const plain_game plain_foragers = {"foragers", "Body.meals", 0.03, 0, create, tick, total, destroy};
