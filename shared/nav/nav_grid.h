/* A navigation grid: the map as it is for units of one size, with the tables that searches read. A
 * cell is open if a square of that size, with the cell at its top left, holds nothing blocked. So
 * every search is for a unit of one cell. A grid is built in a few passes over the bits, and so is
 * cheap to rebuild. */
#ifndef TAC_NAV_NAV_GRID_H
#define TAC_NAV_NAV_GRID_H

#include "nav/bitmap.h"

/* The costs of a straight step and a diagonal one. Their ratio is within 0.00002 of the root of 2,
 * and the longest path on the largest map fits in 32 bits. */
enum { TAC_STRAIGHT = 169, TAC_DIAGONAL = 239 };

/* A run of open cells in one row, with both ends included. */
typedef struct tac_strip {
    int16_t first, last;
    int32_t region;
} tac_strip;

/* A set of open cells that are connected. */
typedef struct tac_region {
    int32_t cells;
    int32_t longest, row; /* the index of its longest strip, and that strip's row */
} tac_region;

/* It is empty when zeroed. */
typedef struct tac_nav_grid {
    tac_bitmap open[2]; /* the open cells, by rows and transposed */
    /* The cells at which a straight jump ends: a wall, or just past a corner. They are indexed by
     * axis, and then by backward or forward. */
    tac_bitmap stops[2][2];
    TAC_ARRAY(tac_strip) strips;
    tac_ints row_starts;                /* the index of each row's first strip */
    TAC_ARRAY(tac_region) regions;      /* a region's number is the index of its first strip */
    int32_t open_count, largest_region; /* both in cells */
} tac_nav_grid;

void tac_nav_grid_build(tac_nav_grid *grid, const tac_bitmap *open);
/* Builds only the regions, and not the tables that searches and tests of lines need. */
void tac_nav_grid_build_regions(tac_nav_grid *grid, const tac_bitmap *open);
void tac_nav_grid_free(tac_nav_grid *grid);

/* Returns a cell's region, or -1 if it is not open. Two cells have a path between them if they have
 * the same region. */
int32_t tac_nav_grid_region(const tac_nav_grid *grid, tac_cell cell);
/* Returns a cell that stands for a region: the middle of its longest strip. */
tac_cell tac_nav_grid_landmark(const tac_nav_grid *grid, int32_t region);
/* Returns the first strip of the cell's row that does not end before the cell or, if there is none,
 * the next row's first. */
int32_t tac_nav_grid_strip_from(const tac_nav_grid *grid, tac_cell cell);
/* Finds the cell of a region that is nearest `goal`, and of several, the nearest `from`. Region -1
 * means any. Both cells must be on the map. Returns false if there is no open cell. */
bool tac_nav_grid_nearest(const tac_nav_grid *grid, int32_t region, tac_cell goal, tac_cell from,
                          tac_cell *nearest);

#endif
