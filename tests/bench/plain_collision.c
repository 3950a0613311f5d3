/* Balls on a uniform grid, in plain C. */
#include "plain_collision.h"

#include <math.h>

#include "base/arrays.h"

plain_balls plain_balls_create(int32_t count, float radius, float side)
{
    /* There is about one ball to a cell, and a border of empty cells. */
    const int32_t columns = (int32_t)fminf(side / (2 * radius), sqrtf((float)count)) + 2;
    return (plain_balls){tac_allocate((size_t)count, sizeof(plain_ball)),
                         count,
                         radius,
                         side,
                         columns,
                         tac_allocate(tac_offset(columns, columns), sizeof(int32_t)),
                         tac_allocate((size_t)count, sizeof(int32_t))};
}

void plain_balls_free(plain_balls *world) { TAC_FREE(world->balls, world->heads, world->next); }

static void move(float *position, float *velocity, float low, float high)
{
    *position += *velocity;
    if (*position >= low && *position <= high) return;
    *velocity = *position < low ? fabsf(*velocity) : -fabsf(*velocity);
    *position = *position < low ? low : high;
}

static void collide(plain_ball *a, plain_ball *b, float reach)
{
    float x = a->x - b->x;
    float y = a->y - b->y;
    const float square = x * x + y * y;
    if (square >= reach * reach || square == 0) return;
    const float distance = sqrtf(square);
    x /= distance;
    y /= distance;
    const float push = (reach - distance) / 2;
    const float closing = fmaxf((b->vx - a->vx) * x + (b->vy - a->vy) * y, 0);
    *a = (plain_ball){a->x + push * x, a->y + push * y, a->vx + closing * x, a->vy + closing * y};
    *b = (plain_ball){b->x - push * x, b->y - push * y, b->vx - closing * x, b->vy - closing * y};
}

/* Each ball is tested against those already in the grid, and then joins them. */
void plain_balls_tick(void *balls)
{
    plain_balls *w = balls;
    const float scale = (float)(w->columns - 2) / w->side;
    memset(w->heads, -1, tac_offset(w->columns, w->columns) * sizeof *w->heads);
    for (int32_t i = 0; i < w->count; i++) {
        plain_ball *ball = &w->balls[i];
        move(&ball->x, &ball->vx, w->radius, w->side - w->radius);
        move(&ball->y, &ball->vy, w->radius, w->side - w->radius);
        const int32_t cell =
            ((int32_t)(ball->y * scale) + 1) * w->columns + (int32_t)(ball->x * scale) + 1;
        for (int32_t row = -1; row <= 1; row++)
            for (int32_t column = -1; column <= 1; column++)
                for (int32_t j = w->heads[cell + row * w->columns + column]; j >= 0; j = w->next[j])
                    collide(ball, &w->balls[j], 2 * w->radius);
        w->next[i] = w->heads[cell];
        w->heads[cell] = i;
    }
}
