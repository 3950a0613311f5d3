/* The `field` scenario as one would write it by hand: scalar C, with the game in the code, a fixed
 * grid and no hash. It has the same rules and constants, and its own random numbers. */
#ifndef TESTS_BENCH_PLAIN_FIELD_H
#define TESTS_BENCH_PLAIN_FIELD_H

#include <tactus/base.h>

typedef enum behaviour { WANDER, PURSUE, SHOOT, EVADE, BEHAVIOUR_COUNT } behaviour;

typedef struct plain_field plain_field;

plain_field *plain_field_create(int32_t count, int32_t side);
void plain_field_destroy(plain_field *field);
void plain_field_tick(void *subject);
/* How many zombies it was active for on the last tick. */
int32_t plain_field_active(const plain_field *field, behaviour which);

#endif
