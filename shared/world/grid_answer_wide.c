/* Turning the places that a search found into each row's answer, eight rows at a time. Whether the
 * winner is in range, and its distance, are worked out exactly here. */
#include "base/wide.h"
#include "world/grid.h"

enum {
    CHUNK = 256,
    FETCH_AHEAD = 1 << 15, /* a grid of this many points is seldom in the cache, so prefetch it */
};

static inline tac_wide absent_from(const tac_points *seekers, int32_t row)
{
    return wide_is_zero(
        wide_and(wide_load(seekers->present.words + row), wide_of(seekers->present.bit)));
}

/* Stores a vector. If `absent` is not NULL, the lanes that are set in it keep their old values. */
TAC_INLINE void store_where(int32_t *to, const tac_wide *absent, tac_wide value)
{
    wide_store(to, absent ? wide_select(*absent, wide_load(to), value) : value);
}

TAC_INLINE void answer_group(const tac_nearest_query *query, const tac_points *seekers, int32_t row,
                             const int32_t *places, const tac_wide *absent)
{
    tac_wide found[4];
    wide_load_records(&query->grid->points.items->x, places, found);
    tac_wide none = absent ? wide_or(wide_is_zero(found[2]), *absent) : wide_is_zero(found[2]);
    tac_wide dx = wide_unless(none, wide_subtract(found[0], wide_load(seekers->x + row)));
    tac_wide dy = wide_unless(none, wide_subtract(found[1], wide_load(seekers->y + row)));
    tac_wide range = wide_of(query->range);
    tac_wide distance =
        wide_length(wide_min_unsigned(wide_abs(dx), range), wide_min_unsigned(wide_abs(dy), range));
    distance = wide_min_unsigned(wide_or(distance, none), range);
    tac_wide seen = wide_less(distance, range);
    store_where(query->out.entity + row, absent, wide_and(seen, found[2]));
    store_where(query->out.distance + row, absent, distance);
    store_where(query->out.dx + row, absent, wide_and(seen, dx));
    store_where(query->out.dy + row, absent, wide_and(seen, dy));
}

int32_t tac_nearest_query_answer_wide(const tac_nearest_query *shared_query, tac_range rows)
{
    const tac_nearest_query query = *shared_query; /* copies, which no store can alias */
    const tac_points seekers = *query.seekers;
    const tac_grid grid = *query.grid;
    const int32_t *own_places = query.sorted->places.items;
    if (!query.sorted->count) return 0;
    for (int32_t first = rows.first; first < rows.end; first += CHUNK) {
        int32_t count = (tac_min(rows.end - first, CHUNK) + TAC_LANES - 1) & -TAC_LANES;
        int32_t places[CHUNK];
        tac_wide absent[CHUNK / TAC_LANES];
        /* An absent row looks up the first seeker's answer, which is then ignored. */
        for (int32_t i = 0; i < count; i += TAC_LANES) {
            tac_wide past = wide_less(wide_of(seekers.count - first - i - 1), wide_lane_numbers());
            absent[i / TAC_LANES] = wide_or(absent_from(&seekers, first + i), past);
            wide_store(places + i,
                       wide_unless(absent[i / TAC_LANES], wide_load(own_places + first + i)));
        }
#pragma GCC unroll 8
        for (int32_t i = 0; i < count; i++) places[i] = query.found[places[i]];
        for (int32_t i = 0; grid.count >= FETCH_AHEAD && i < count; i++)
            __builtin_prefetch(grid.points.items + places[i]);
        for (int32_t i = 0; i < count; i += TAC_LANES) {
            if (wide_any(absent[i / TAC_LANES]))
                answer_group(&query, &seekers, first + i, places + i, &absent[i / TAC_LANES]);
            else
                answer_group(&query, &seekers, first + i, places + i, NULL);
        }
    }
    return 0;
}
