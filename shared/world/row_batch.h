/* Writing the values of rows, a column at a time, as entities are spawned, change type and are
 * removed. The caller updates the directory of ids. */
#ifndef TAC_WORLD_ROW_BATCH_H
#define TAC_WORLD_ROW_BATCH_H

#include "world/world.h"

/* Some distinct rows of one table, in any order. */
typedef struct tac_row_batch {
    int32_t type, count;
    const int32_t *rows;
} tac_row_batch;

/* Gives dead rows their type's starting values. It leaves the id and the owner to the caller. */
void tac_row_batch_fill(tac_world *world, tac_row_batch batch);

/* Gives each dead row of `to` the id, the owner and the components of the same row of `from`, which
 * is of another type. Its switches, and any components that `from` lacks, take their starting
 * values. The rows of `from` are then dead. */
void tac_row_batch_move(tac_world *world, tac_row_batch from, tac_row_batch to);

/* Zeroes the rows, which makes them dead. */
void tac_row_batch_clear(tac_world *world, tac_row_batch batch);

#endif
