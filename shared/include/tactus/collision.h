/* Collision queries on circles, axis-aligned boxes and the blocked cells of a map, for a game's own
 * components. To make entities collide, give them the Collider component, which docs/collision.md
 * describes.
 *
 * Everything is computed in integers. Two shapes that only touch do not overlap. An index is a
 * cache: its answers depend only on its items and its map, and not on the order of the items. */
#ifndef TACTUS_COLLISION_H
#define TACTUS_COLLISION_H

#include <tactus/fixed.h>
#include <tactus/world.h>

enum {
    /* The length of a normal, and the time at which a move ends. */
    TAC_COLLISION_UNIT = 1 << 29,
    /* The limits of a radius, and of half a box's side, in the steps of a tac_fixed. */
    TAC_COLLISION_MIN_SIZE = 1 << 6,
    TAC_COLLISION_MAX_SIZE = 1 << 30,
};

/* A box around (x, y), grown by `radius` in every direction. So it is a circle if it has only a
 * radius, and a point if it has no size. No size may be negative, and the radius may not pass
 * TAC_COLLISION_MAX_SIZE. */
typedef struct tac_collision_shape {
    tac_fixed x, y;
    tac_fixed half_width, half_height, radius;
} tac_collision_shape;

/* Clamps a radius, or half a side, to the limits. */
static inline tac_fixed tac_collision_size(tac_fixed size)
{
    return size < TAC_COLLISION_MIN_SIZE   ? TAC_COLLISION_MIN_SIZE
           : size > TAC_COLLISION_MAX_SIZE ? TAC_COLLISION_MAX_SIZE
                                           : size;
}

/* Returns the shape of a Collider from its fields. `width` and `height` point to those of its Area,
 * or are NULL if it has none. Half a side rounds up, so that boxes that meet leave no crack. */
static inline tac_collision_shape tac_collider_shape(tac_fixed x, tac_fixed y, bool is_box,
                                                     tac_fixed radius, const tac_fixed *width,
                                                     const tac_fixed *height)
{
    tac_collision_shape shape = {x, y, 0, 0, 0};
    if (is_box) {
        shape.half_width = tac_collision_size(width ? *width - *width / 2 : radius);
        shape.half_height = tac_collision_size(height ? *height - *height / 2 : radius);
    } else {
        shape.radius = tac_collision_size(radius);
    }
    return shape;
}

/* Where one shape meets another, or comes nearest to it. */
typedef struct tac_collision_hit {
    int32_t time;               /* of a move, from 0 to TAC_COLLISION_UNIT */
    tac_fixed x, y;             /* the first shape's centre at that time */
    tac_fixed point_x, point_y; /* on the first shape's outline */
    int32_t normal_x, normal_y; /* from the other shape toward the first */
    tac_entity id;              /* of an index's item; 0 for the map */
    /* The distance between the shapes, rounded down, in the steps of a tac_fixed. It is negative if
     * and only if they overlap. A sweep gives 0 unless they overlap at its start. */
    int64_t gap;
} tac_collision_hit;

/* Returns the gap between two shapes, and the direction in which moving `a` widens it fastest. */
TAC_API tac_collision_hit tac_collision_measure(const tac_collision_shape *a,
                                                const tac_collision_shape *b);

/* Moves `a` by (dx, dy), which count in the steps of a tac_fixed and must be less than 2^33 in
 * size. If it runs into `b`, or overlaps it at the start, this fills `hit` and returns true. A
 * shape that slides along a side does not run into it, but a point that slides along a box does. */
TAC_API bool tac_collision_sweep(const tac_collision_shape *a, int64_t dx, int64_t dy,
                                 const tac_collision_shape *b, tac_collision_hit *hit);

/* --- An index of many shapes, and a map. */

typedef struct tac_collision_item {
    tac_collision_shape shape;
    tac_entity id;
    int32_t layers; /* a bit mask */
    int32_t owner;  /* a seat, or 0 */
} tac_collision_item;

/* The fields of the world's Terrain. Blocked cells, and everything outside the map, are on layer 1.
 * If `blocked` is NULL or has too few words, or a size is not positive, there is no map. */
typedef struct tac_collision_map {
    int32_t width, height; /* in cells */
    tac_fixed cell_size;
    const int32_t *blocked; /* (width + 31) / 32 words a row; cell x is bit x % 32 of word x / 32 */
    int32_t word_count;     /* the length of `blocked` */
} tac_collision_map;

/* A shape, its move, and what it can meet. */
typedef struct tac_collision_query {
    tac_collision_shape shape;
    int32_t mask;            /* it meets what has one of these layers */
    int64_t dx, dy;          /* as for tac_collision_sweep */
    tac_entity except;       /* it ignores the item with this id */
    uint64_t ignored_owners; /* and, for each bit n, the items of seat n + 1 */
} tac_collision_query;

typedef struct tac_collision_index tac_collision_index;

/* Makes an empty index, which the caller destroys. `simd` allows vector instructions, which change
 * no answer. */
TAC_API tac_collision_index *tac_collision_index_create(bool simd);
/* Frees the index. `index` may be NULL. */
TAC_API void tac_collision_index_destroy(tac_collision_index *index);

/* Replaces the items with a copy of these, and the map with `map`, which may be NULL. The map's
 * cells are borrowed until the last query about them. If the items have not changed, this costs
 * only a comparison, so a component may call it on every tick. */
TAC_API void tac_collision_index_set(tac_collision_index *index, const tac_collision_item *items,
                                     int32_t count, const tac_collision_map *map);

/* The three queries below write nothing to the index, so threads may call them together. */

/* Finds the first thing that the shape runs into, and returns false if there is none. Ties go to a
 * side before a corner, so that a shape slides over the seams between walls, and then to the lowest
 * id. At the place that `hit` gives, the shape overlaps nothing. If it overlaps something at the
 * start, `hit` is for the deepest such thing instead.
 *
 * A point makes a ray. It ignores the items that it starts inside, and its ties go by id first. */
TAC_API bool tac_collision_index_sweep(const tac_collision_index *index,
                                       const tac_collision_query *query, tac_collision_hit *hit);

/* Moves the query's shape to a near place where it overlaps nothing, and returns whether it found
 * one. It looks past at most 16 cells or items in each direction. It ignores the query's move. */
TAC_API bool tac_collision_index_escape(const tac_collision_index *index,
                                        tac_collision_query *query);

/* Finds the items whose bounding boxes are touched by the shape's, on its move, and returns their
 * count. It writes the places that the first `room` of them had in `items` to `found`, in no
 * particular order. It ignores the map. */
TAC_API int32_t tac_collision_index_find(const tac_collision_index *index,
                                         const tac_collision_query *query, int32_t *found,
                                         int32_t room);

#endif
