/* A search's index: its candidates, as columns. They are gathered when they are first needed in a
 * generation. They are sorted only once enough seekers have asked to repay that: by group, and
 * within a group by the cells of a grid or along the curve of a hierarchy. No answer depends on the
 * order. */
#ifndef TAC_LOGIC_SEARCH_INDEX_H
#define TAC_LOGIC_SEARCH_INDEX_H

#include "logic/search/search.h"
#include "world/bvh.h"

enum { TAC_MAX_CLASSES = 64 }; /* with more groups than this, classes are not used */

/* Which of a search's group columns the candidates are grouped by; see plan.h. */
typedef enum tac_grouping {
    TAC_UNGROUPED,
    TAC_GROUPED_BY_KEYS,
    TAC_GROUPED_BY_SMALL_CLASSES,
    TAC_GROUPED_BY_ALL
} tac_grouping;

/* One axis of the candidates' bounding box. Its coordinates have 2^31 added, and so are
 * unsigned. */
typedef struct tac_cell_axis {
    uint32_t low, high;
    uint32_t scale; /* 2^32 over a cell's size; 0 puts everything in cell 0 */
} tac_cell_axis;

static inline uint32_t tac_unsigned_of(tac_fixed coordinate)
{
    return (uint32_t)coordinate ^ 1U << 31;
}

static inline int32_t tac_cell_of(tac_cell_axis axis, uint32_t coordinate)
{
    return (int32_t)((uint64_t)(coordinate - axis.low) * axis.scale >> 32);
}

/* The grid of one group. A strip is a row of cells. If the cells would be too many, the grid wraps
 * round, so that distant cells share storage and cells can stay small where candidates crowd. */
typedef struct tac_group_grid {
    int32_t left, right, top, bottom; /* in cells, with both ends included */
    int32_t columns, strips;
    int32_t column_mask, strip_mask; /* -1 if it does not wrap */
    int32_t first_cell;
} tac_group_grid;

TAC_INLINE int32_t tac_cell_in(const tac_group_grid *grid, const tac_cell_axis axes[2], tac_fixed x,
                               tac_fixed y)
{
    int32_t column = (tac_cell_of(axes[0], tac_unsigned_of(x)) - grid->left) & grid->column_mask;
    int32_t strip = (tac_cell_of(axes[1], tac_unsigned_of(y)) - grid->top) & grid->strip_mask;
    return grid->first_cell + strip * grid->columns + column;
}

/* A bitmap with a bit for each square cell of ground, which is set if a candidate may be near that
 * cell. */
typedef struct tac_broad_phase {
    tac_fixed radius; /* the greatest radius that it serves, or 0 until it is built */
    int32_t cell_shift, side_shift;
    bool is_crowded; /* it culled too few seekers to be worth using */
    TAC_ARRAY(uint32_t) bits;
} tac_broad_phase;

typedef struct tac_index {
    const tac_search *search;
    int32_t count, pitch;
    tac_ints values; /* the columns, `pitch` apart */
    bool is_strict;  /* see TAC_FEW_CANDIDATES */
    tac_cell_axis axes[2];
    int64_t seekers; /* how many have asked */
    enum { TAC_AS_GATHERED, TAC_BY_GROUP, TAC_BY_CELL, TAC_BY_CURVE } order;

    tac_broad_phase broad_phase;
    tac_grouping grouping;
    int32_t group_count;
    tac_ints group_starts; /* with the end of the last as a further item */
    tac_ints slots;        /* a hash table of group numbers plus 1; its count is a power of two */

    TAC_ARRAY(tac_group_grid) grids;
    tac_ints cell_starts; /* with the end of the last as a further item */
    tac_bvh bvh;
    TAC_ARRAY(tac_bvh_tree) trees;
    TAC_ARRAY(tac_range) ranges; /* each column's least and greatest; see tac_search_hierarchy */
} tac_index;

/* Scratch memory for sorting an index, which all of a run's indexes share. */
typedef struct tac_index_scratch {
    tac_ints groups, places, spare;
    tac_buffer sort;
} tac_index_scratch;

/* --- index.c */

/* Fills the index with the search's candidates, unsorted. It reuses the index's memory. */
void tac_index_gather(tac_index *index, tac_run *run, const tac_search *search);
void tac_index_free(tac_index *index);

static inline int32_t *tac_index_column(const tac_index *index, int32_t column)
{
    return index->values.items + tac_offset(column, index->pitch);
}

static inline tac_range tac_index_group(const tac_index *index, int32_t group)
{
    return (tac_range){index->group_starts.items[group], index->group_starts.items[group + 1]};
}

/* Returns a group's tree. If the index has no hierarchy, the tree has no nodes. */
static inline tac_bvh_tree tac_index_tree(const tac_index *index, int32_t group)
{
    return index->order == TAC_BY_CURVE ? index->trees.items[group]
                                        : (tac_bvh_tree){tac_index_group(index, group), -1};
}

/* Whether the candidates of each group all pass the group test or all fail it. */
static inline bool tac_index_groups_are_exact(const tac_index *index)
{
    return index->grouping == TAC_GROUPED_BY_ALL || !index->search->group_test;
}

/* --- layout.c */

/* Counts the seekers, and sorts the candidates if enough have now asked. */
void tac_index_arrange(tac_index *index, tac_index_scratch *scratch, bool simd,
                       tac_seekers seekers);
/* Builds a hierarchy for each group. The search must have a centre, and at least one candidate. */
void tac_index_sort_by_curve(tac_index *index, tac_index_scratch *scratch, bool simd);

/* --- groups.c */

/* Mixes one more value into the hash of a key. */
static inline uint32_t tac_hash_step(uint32_t hash, int32_t value)
{
    hash = (hash + (uint32_t)value) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

/* Groups the candidates by the first `column_count` group columns. It fills `groups` with each
 * candidate's group, and fills the index's `slots`. Returns false if there are more than `most`
 * groups. */
bool tac_index_find_groups(tac_index *index, int32_t column_count, int32_t most, int32_t *groups);
/* Returns the group whose keys equal a seeker's inputs, or -1. The index must be grouped by keys
 * alone. */
int32_t tac_index_group_of(const tac_index *index, const tac_operand *inputs, int32_t seeker);

/* Lists in `kept` the seekers that may have a candidate within their radius, and returns their
 * count. Returns -1 if culling would not pay. `kept` needs room for TAC_LANES more than the seekers
 * (broad_phase.c). */
int32_t tac_index_cull(tac_index *index, tac_run *run, tac_seekers seekers, int32_t *kept);

#endif
