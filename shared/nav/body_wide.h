/* Helpers for the vector crowd code: loading and storing eight bodies at a time, and exact products
 * of their vectors in 32-bit lanes. */
#ifndef TAC_NAV_BODY_WIDE_H
#define TAC_NAV_BODY_WIDE_H

#include <assert.h>

#include "base/wide.h"
#include "nav/crowd_steps.h"

/* The vector steps run only if every speed, and each coordinate of every desired velocity, is under
 * the first of these, and every radius is under the second. A difference of velocities is then
 * under 2^21, and a distance between neighbours under 2^24. */
enum { WIDE_SPEED_LIMIT = 1 << 20, WIDE_RADIUS_LIMIT = 1 << 21 };

static_assert(sizeof(tac_body) == 128 && offsetof(tac_body, mode) == 28 &&
                  offsetof(tac_body, group) == 44 && sizeof(tac_contact) == 32,
              "records of 16 bytes");

typedef struct wide_xy {
    tac_wide x, y;
} wide_xy;

/* The same 16-byte record from eight structs, with one vector for each of its four values. */
typedef struct wide_record {
    wide_xy xy;
    tac_wide third, fourth;
} wide_record;

static const int32_t wide_in_turn[TAC_LANES] = {0, 1, 2, 3, 4, 5, 6, 7};

/* Loads one record from each of eight items of an array. `first` points to that record in item 0,
 * and `size` is the size of an item. */
TAC_INLINE wide_record record_load(const void *first, size_t size, const int32_t *items)
{
    const char *bytes = first;
    tac_wide rows[4];
    tac_wide members[4];
    for (int i = 0; i < 4; i++)
        rows[i] = wide_load_halves((const int32_t *)(bytes + size * (uint32_t)items[i]),
                                   (const int32_t *)(bytes + size * (uint32_t)items[i + 4]));
    wide_transpose(rows, members);
    return (wide_record){{members[0], members[1]}, members[2], members[3]};
}

/* Stores one record to each of eight consecutive items. */
TAC_INLINE void record_store(void *first, size_t size, wide_record record)
{
    char *bytes = first;
    tac_wide rows[4];
    wide_transpose((const tac_wide[]){record.xy.x, record.xy.y, record.third, record.fourth}, rows);
    for (size_t i = 0; i < 4; i++)
        wide_store_halves((int32_t *)(bytes + size * i), (int32_t *)(bytes + size * (i + 4)),
                          rows[i]);
}

/* These load and store the record that starts at the named member. */
#define RECORD_LOAD(array, member, items) record_load(&(array)->member, sizeof *(array), items)
#define RECORD_STORE(array, member, ...)                                                           \
    record_store(&(array)->member, sizeof *(array), __VA_ARGS__)

/* Extracts a byte of a record's fourth value, given the byte's offset in the struct. */
TAC_INLINE tac_wide byte_of(wide_record record, size_t offset)
{
    return wide_and(wide_shift_right(record.fourth, (int)(offset % 4 * 8)), wide_of(0xFF));
}

/* Extracts a bool likewise, as a mask. */
TAC_INLINE tac_wide flag_of(wide_record record, size_t offset)
{
    return wide_shift_right_signed(wide_shift_left(record.fourth, (int)(31 - offset % 4 * 8)), 31);
}

/* A mask of the first `count` lanes. */
TAC_INLINE tac_wide lanes_below(int32_t count)
{
    return wide_less(wide_lane_numbers(), wide_of(count));
}

TAC_INLINE wide_xy xy_between(wide_xy from, wide_xy to)
{
    return (wide_xy){wide_subtract(to.x, from.x), wide_subtract(to.y, from.y)};
}

TAC_INLINE wide_xy xy_right(wide_xy v) { return (wide_xy){wide_subtract(wide_of(0), v.y), v.x}; }

TAC_INLINE wide_xy xy_select(tac_wide mask, wide_xy yes, wide_xy no)
{
    return (wide_xy){wide_select(mask, yes.x, no.x), wide_select(mask, yes.y, no.y)};
}

TAC_INLINE wide_xy xy_unit(wide_xy v, tac_wide length)
{
    return (wide_xy){wide_divide(v.x, length, TAC_ONE), wide_divide(v.y, length, TAC_ONE)};
}

/* As tac_xy_along, where the coordinates of `v` are under 2^21. Each coordinate of `unit` is split
 * into its low byte and the rest, so that both sums of products fit. Adding 65535 to a negative
 * total before the shifts makes them round toward zero. */
TAC_INLINE tac_wide xy_along(wide_xy v, wide_xy unit)
{
    const tac_wide byte = wide_of(0xFF);
    tac_wide high = wide_add(wide_multiply(v.x, wide_shift_right_signed(unit.x, 8)),
                             wide_multiply(v.y, wide_shift_right_signed(unit.y, 8)));
    tac_wide low = wide_add(wide_multiply(v.x, wide_and(unit.x, byte)),
                            wide_multiply(v.y, wide_and(unit.y, byte)));
    tac_wide sign = wide_shift_right_signed(wide_add(high, wide_shift_right_signed(low, 8)), 31);
    low = wide_add(low, wide_shift_right(sign, 16));
    return wide_shift_right_signed(wide_add(high, wide_shift_right_signed(low, 8)), 8);
}

/* value / 2^bits, toward zero. */
TAC_INLINE tac_wide shift_toward_zero(tac_wide value, int bits)
{
    return wide_signed_as(wide_shift_right(wide_abs(value), bits), value);
}

/* As tac_body_reach. */
TAC_INLINE tac_wide reach_of(tac_wide radius, tac_wide speed)
{
    tac_wide twice = wide_add(radius, radius);
    return wide_add(radius,
                    wide_min(wide_max(speed, wide_shift_right(wide_add(twice, radius), 2)), twice));
}

#endif
