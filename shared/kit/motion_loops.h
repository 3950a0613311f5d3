/* The loops of Motion and Bounds. They have no branches, so that the compiler vectorises them: for
 * the baseline processor in motion.c, and for the vector unit in motion_wide.c. */
#ifndef TAC_KIT_MOTION_LOOPS_H
#define TAC_KIT_MOTION_LOOPS_H

#include "kit/components.h"

static inline int32_t all_if_active(tac_mask active, int32_t row)
{
    return -(int32_t)tac_mask_test(active, row);
}

/* Adds the velocities with sums that wrap, and returns whether any did. That is so rare that the
 * caller corrects those rows afterwards, which costs less than saturating every sum. */
static inline bool advance(tac_fixed *restrict position, const tac_fixed *restrict velocity,
                           const tac_rows *rows)
{
    const tac_mask active = rows->active;
    const int32_t *dt = rows->dt;
    const int32_t count = rows->count;
    int32_t wrapped = 0; /* in its sign bit */
    for (int32_t row = 0; !dt && row < count; row++) {
        tac_fixed step = velocity[row] & all_if_active(active, row);
        tac_fixed moved = tac_int_add(position[row], step);
        wrapped |= (position[row] ^ moved) & (step ^ moved);
        position[row] = moved;
    }
    for (int32_t row = 0; dt && row < count; row++) {
        int64_t moved =
            position[row] + (int64_t)velocity[row] * (dt[row] & all_if_active(active, row));
        position[row] = tac_int_wrap(moved);
        wrapped |= -(int32_t)(moved != position[row]);
    }
    return wrapped < 0;
}

static inline void clamp(tac_fixed *restrict position, tac_fixed low, tac_fixed high,
                         const tac_rows *rows)
{
    const tac_mask active = rows->active;
    for (int32_t row = 0, count = rows->count; row < count; row++) {
        tac_fixed inside = position[row] > high ? high : position[row];
        inside = inside < low ? low : inside;
        position[row] ^= (position[row] ^ inside) & all_if_active(active, row);
    }
}

/* For each axis, the uses are the position and the velocity. Returns whether a position wrapped. */
static inline bool move_rows(const tac_rows *rows)
{
    bool wrapped = false;
    for (const tac_values *axis = rows->fields; axis < rows->fields + 4; axis += 2)
        wrapped |= advance(axis[0].values, axis[1].values, rows);
    return wrapped;
}

/* For each axis, the uses are the position and its two bounds. */
static inline void confine_rows(const tac_rows *rows)
{
    for (const tac_values *axis = rows->fields; axis < rows->fields + 6; axis += 3)
        clamp(axis[0].values, *axis[1].values, *axis[2].values, rows);
}

bool tac_move_rows_wide(const tac_rows *rows);
void tac_confine_rows_wide(const tac_rows *rows);

#endif
