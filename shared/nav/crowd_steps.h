/* The steps of solving a crowd, each of which has a portable form and a vector form, and the search
 * for neighbours that both forms use. */
#ifndef TAC_NAV_CROWD_STEPS_H
#define TAC_NAV_CROWD_STEPS_H

#include "base/simd.h"
#include "nav/crowd.h"

enum {
    /* These two limits on each body bound the work where units are piled up. */
    TAC_MOST_CANDIDATES = 96,
    TAC_MOST_CONTACTS = 10,
    TAC_WINDOW_BINS = 16, /* the limits are granted again for every so many bins that it scans */
    TAC_SQUEEZE_STALLS = 12,
};

typedef struct tac_crowd_steps {
    /* Collides each near pair, in the order of the body that finds it. */
    void (*collide_all)(tac_crowd *crowd);
    /* Changes each body's velocity for what its collisions found. */
    void (*steer)(tac_crowd *crowd);
    /* Lists the contacts that close too fast, and returns how many they are. */
    int32_t (*list_violated)(tac_crowd *crowd);
} tac_crowd_steps;

/* Prepares the bodies and returns the vector steps, or returns NULL if some number is too large for
 * them. */
const tac_crowd_steps *tac_crowd_prepare_wide(tac_crowd *crowd);
void tac_crowd_collide_all_wide(tac_crowd *crowd);

/* Records how two bodies that are in reach affect each other, and perhaps adds a contact between
 * them. */
void tac_crowd_collide(tac_crowd *crowd, int32_t first, int32_t second);
/* Does the same for the crowd's first `count` pairs in turn, but skips a pair whose first body may
 * make no more contacts. */
void tac_crowd_collide_wide(tac_crowd *crowd, int32_t count);

/* Returns the column or row of bins that holds a coordinate. The grid of bins wraps round, so it
 * covers any spread of bodies; distant bodies merely share a bin. */
static inline int32_t tac_crowd_line(const tac_crowd *crowd, int64_t coordinate)
{
    return (int32_t)((uint64_t)(coordinate + (INT64_C(1) << 32)) >> crowd->bin_shift);
}

static inline int32_t tac_crowd_bin(const tac_crowd *crowd, int32_t column, int32_t row)
{
    int32_t mask = (1 << crowd->side_shift) - 1;
    return (row & mask) << crowd->side_shift | (column & mask);
}

/* Takes the bodies from `first` up to `end` as candidates for body `number`. `count` is how many
 * entries it has listed so far, and it returns the new count. Each pair is found once: by the body
 * that comes first or, in a crowd of mixed sizes, by the one that reaches farther. */
typedef int32_t tac_candidate_filter(const tac_crowd *crowd, int32_t number, int32_t first,
                                     int32_t end, bool same_size, int32_t count);

/* Passes the bodies in the bins round a body to the filter, and sets how many contacts that body
 * may make. */
TAC_INLINE int32_t tac_crowd_scan_bins(const tac_crowd *crowd, int32_t number, bool same_size,
                                       tac_candidate_filter *filter_candidates, int32_t count)
{
    const tac_xy at = {crowd->x[number], crowd->y[number]};
    int64_t range =
        (int64_t)crowd->reach[number] + (same_size ? crowd->farthest : crowd->reach[number]);
    int32_t last_line = (1 << crowd->side_shift) - 1;
    int32_t left = tac_crowd_line(crowd, at.x - range);
    int32_t top = tac_crowd_line(crowd, at.y - range);
    int32_t right = tac_min(tac_crowd_line(crowd, at.x + range), left + last_line);
    int32_t bottom = tac_min(tac_crowd_line(crowd, at.y + range), top + last_line);
    int32_t scale = 1 + (right - left) * (bottom - top) / TAC_WINDOW_BINS;
    int32_t candidates = TAC_MOST_CANDIDATES * scale;
    crowd->bodies[number].contacts_left = TAC_MOST_CONTACTS * scale;

    /* Unless they wrap round, the rows above the body's own hold only bodies that come before
     * it. */
    int32_t own_row = tac_crowd_line(crowd, at.y);
    if (same_size && own_row <= (top | last_line)) top = own_row;
    for (int32_t row = top; row <= bottom; row++) {
        for (int32_t column = left, last = 0; column <= right; column = last + 1) {
            last = tac_min(right, column | last_line);
            const int32_t *starts = crowd->starts.items + tac_crowd_bin(crowd, column, row);
            int32_t first = same_size ? tac_max(*starts, number + 1) : *starts;
            int32_t end = tac_min(starts[last - column + 1], first + candidates);
            count = filter_candidates(crowd, number, first, end, same_size, count);
            candidates -= tac_max(end - first, 0);
        }
    }
    return count;
}

#endif
