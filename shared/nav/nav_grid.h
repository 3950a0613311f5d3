/* The map as units of one size find it, and the tables that searches read. A cell is open if the
 * square of that size whose top left it is holds nothing blocked, so every search is for a unit of
 * one cell. All of it is made in a few passes over the bits, and so is cheap to make again. */
#ifndef TAC_NAV_NAV_GRID_H
#define TAC_NAV_NAV_GRID_H

#include "nav/bitmap.h"

/* The costs of steps. Their ratio is the root of 2 to five places, and the longest path on the
 * largest map fits in 32 bits. */
enum { TAC_STRAIGHT = 169, TAC_DIAGONAL = 239 };

/* Open cells side by side in a row. */
typedef struct tac_strip {
    int16_t first, last;
    int32_t region;
} tac_strip;

typedef struct tac_region {
    int32_t cells;
    int32_t longest, row; /* its longest strip, and where that is */
} tac_region;

/* Zero is empty. */
typedef struct tac_nav_grid {
    tac_bitmap open[2]; /* by rows, and transposed */
    /* Where a straight jump ends: at a wall, or just past a corner. By axis, then backward and
     * forward. */
    tac_bitmap stops[2][2];
    TAC_ARRAY(tac_strip) strips;
    tac_ints row_starts;                /* in `strips` */
    TAC_ARRAY(tac_region) regions;      /* by number, which is that of a region's first strip */
    int32_t open_count, largest_region; /* both in cells */
} tac_nav_grid;

void tac_nav_grid_build(tac_nav_grid *grid, const tac_bitmap *open);
/* Leaves out the tables that only searches and lines read. */
void tac_nav_grid_build_regions(tac_nav_grid *grid, const tac_bitmap *open);
void tac_nav_grid_free(tac_nav_grid *grid);

/* Two cells have a path between them if they have the same region. -1 if the cell is not open. */
int32_t tac_nav_grid_region(const tac_nav_grid *grid, tac_cell cell);
/* A cell that stands for a region: the middle of its longest strip. */
tac_cell tac_nav_grid_landmark(const tac_nav_grid *grid, int32_t region);
/* The first strip of the row that does not end before the cell, or the next row's first. */
int32_t tac_nav_grid_strip_from(const tac_nav_grid *grid, tac_cell cell);
/* The cell of a region, or with -1 of any, that is nearest `goal`; of several, the nearest `from`.
 * Both must be on the map. False if there is no open cell. */
bool tac_nav_grid_nearest(const tac_nav_grid *grid, int32_t region, tac_cell goal, tac_cell from,
                          tac_cell *nearest);

#endif
