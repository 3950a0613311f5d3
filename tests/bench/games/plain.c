/* The grid of the plain C games. */
#include "plain.h"

#include <string.h>

grid grid_create(float side, float cell_size, int32_t capacity)
{
    int32_t width = (int32_t)(side / cell_size) + 1;
    return (grid){
        .per_unit = 1 / cell_size,
        .width = width,
        .starts = tac_allocate(tac_offset(width, width) + 2, sizeof(int32_t)),
        .added = tac_allocate((size_t)capacity, sizeof(point)),
        .points = tac_allocate((size_t)capacity, sizeof(point)),
    };
}

void grid_destroy(grid *g)
{
    free(g->starts);
    free(g->added);
    free(g->points);
}

static int32_t cell_of(const grid *g, point p)
{
    return grid_cell(g, p.y) * g->width + grid_cell(g, p.x);
}

void grid_sort(grid *g)
{
    const grid copy = *g;
    int32_t cell_count = copy.width * copy.width;
    memset(copy.starts, 0, ((size_t)cell_count + 2) * sizeof *copy.starts);
    for (int32_t i = 0; i < copy.count; i++) copy.starts[cell_of(&copy, copy.added[i]) + 2]++;
    for (int32_t c = 2; c < cell_count + 2; c++) copy.starts[c] += copy.starts[c - 1];
    for (int32_t i = 0; i < copy.count; i++)
        copy.points[copy.starts[cell_of(&copy, copy.added[i]) + 1]++] = copy.added[i];
    g->count = 0;
}
