/* A search's candidates, as columns. They are gathered when first needed in a generation, and put
 * in order only once enough seekers have asked to repay that: by group, and within a group by the
 * cells of a grid or along the curve of a hierarchy. No answer depends on the order. */
#ifndef TAC_LOGIC_SEARCH_INDEX_H
#define TAC_LOGIC_SEARCH_INDEX_H

#include "logic/search/search.h"
#include "world/bvh.h"

enum { TAC_MAX_CLASSES = 64 }; /* with more groups than this, only keys make groups */

typedef enum tac_grouping {
    TAC_UNGROUPED,
    TAC_GROUPED_BY_KEYS,
    TAC_GROUPED_BY_SMALL_CLASSES,
    TAC_GROUPED_BY_ALL
} tac_grouping;

/* One axis of the candidates' box. Its coordinates have 2^31 added, and so are unsigned. */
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

/* One group's cells. Where they would be too many, they wrap round, so that cells which are far
 * apart share a place, and yet stay small where candidates crowd. */
typedef struct tac_group_grid {
    int32_t left, right, top, bottom; /* all included */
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

/* A bit for each square cell of ground: whether some candidate may be near it. */
typedef struct tac_broad_phase {
    tac_fixed radius; /* the greatest that it serves, or 0 until it is made */
    int32_t cell_shift, side_shift;
    bool is_crowded; /* it turned few away */
    TAC_ARRAY(uint32_t) bits;
} tac_broad_phase;

typedef struct tac_index {
    const tac_search *search;
    int32_t count, pitch;
    tac_ints values; /* the columns, `pitch` apart */
    bool is_strict;  /* see TAC_FEW_CANDIDATES */
    tac_cell_axis axes[2];
    int64_t seekers; /* that have asked */
    enum { TAC_AS_GATHERED, TAC_BY_GROUP, TAC_BY_CELL, TAC_BY_CURVE } order;

    tac_broad_phase broad_phase;
    tac_grouping grouping;
    int32_t group_count;
    tac_ints group_starts; /* and the end */
    tac_ints slots;        /* a hash table of groups, from 1; its count is a power of two */

    TAC_ARRAY(tac_group_grid) grids;
    tac_ints cell_starts; /* and the end */
    tac_bvh bvh;
    TAC_ARRAY(tac_bvh_tree) trees;
    TAC_ARRAY(tac_stretch) ranges; /* of each column, for those who ask */
} tac_index;

/* What sorting an index uses, and one index after another can share. */
typedef struct tac_index_scratch {
    tac_ints groups, places, spare;
    tac_buffer sort;
} tac_index_scratch;

/* --- index.c */

void tac_index_gather(tac_index *index, tac_run *run, const tac_search *search);
void tac_index_free(tac_index *index);

static inline int32_t *tac_index_column(const tac_index *index, int32_t column)
{
    return index->values.items + tac_offset(column, index->pitch);
}

static inline tac_stretch tac_index_group(const tac_index *index, int32_t group)
{
    return (tac_stretch){index->group_starts.items[group], index->group_starts.items[group + 1]};
}

/* Without a hierarchy, a tree with no nodes. */
static inline tac_bvh_tree tac_index_tree(const tac_index *index, int32_t group)
{
    return index->order == TAC_BY_CURVE ? index->trees.items[group]
                                        : (tac_bvh_tree){tac_index_group(index, group), -1};
}

/* Whether every candidate of a group passes the group test, or every one fails it. */
static inline bool tac_index_groups_are_exact(const tac_index *index)
{
    return index->grouping == TAC_GROUPED_BY_ALL || !index->search->group_test;
}

/* --- layout.c */

/* Counts the seekers, and puts the candidates in a better order if it is time. */
void tac_index_arrange(tac_index *index, tac_index_scratch *scratch, bool simd,
                       tac_seekers seekers);
/* It must have a centre, and at least one candidate. */
void tac_index_sort_by_curve(tac_index *index, tac_index_scratch *scratch, bool simd);

/* --- groups.c */

/* For a hash table whose key is a few values. */
static inline uint32_t tac_hash_step(uint32_t hash, int32_t value)
{
    hash = (hash + (uint32_t)value) * 0x9e3779b1U;
    return hash ^ hash >> 15;
}

/* Numbers the groups that the first `column_count` group columns make. It fills `groups` for each
 * candidate, and `slots`. False if they are more than `most`. */
bool tac_index_find_groups(tac_index *index, int32_t column_count, int32_t most, int32_t *groups);
/* The group whose keys are these inputs of a seeker, or -1. Only keys may have made the groups. */
int32_t tac_index_group_of(const tac_index *index, const tac_operand *inputs, int32_t seeker);

/* Lists the seekers that may have a candidate within their radius, and returns how many they are;
 * or -1, if finding that out would not pay. `kept` has room for TAC_LANES more (broad_phase.c). */
int32_t tac_index_cull(tac_index *index, tac_run *run, tac_seekers seekers, int32_t *kept);

#endif
