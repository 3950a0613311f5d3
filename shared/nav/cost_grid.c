/* Giving memory to a flow field's tiles, evicting them, and restoring a tile from its edges. */
#include "nav/cost_grid.h"

#include <string.h>

enum {
    PITCH = TAC_TILE_PITCH,
    /* Tiles are evicted only past this many slots, which is about twice the tiles along the front
     * of a search on a large map. */
    AMPLE_SLOTS = 256,
    EVICTION_TRIES = 8,
};

void tac_cost_grid_free(tac_cost_grid *grid)
{
    free(grid->states);
    free(grid->edges);
    free(grid->slot_tiles);
    tac_free_aligned(grid->slots);
}

/* It allocates a slot for every tile. The pages of slots that are never claimed take no memory. */
void tac_cost_grid_reset(tac_cost_grid *grid, const tac_bitmap *open, tac_cell goal)
{
    tac_cell last = tac_tile_of((tac_cell){open->width - 1, open->height - 1});
    size_t count = tac_offset(last.x + 1, last.y + 1);
    if (last.x + 1 == grid->across && last.y + 1 == grid->down) {
        memset(grid->states, 0, count * sizeof *grid->states);
    } else {
        tac_cost_grid_free(grid);
        grid->across = last.x + 1;
        grid->down = last.y + 1;
        grid->states = tac_allocate(count, sizeof *grid->states);
        grid->edges = tac_reallocate(NULL, count, sizeof *grid->edges);
        grid->slot_tiles = tac_allocate(count + 1, sizeof *grid->slot_tiles);
        grid->slots = tac_allocate_aligned(count + 1, sizeof *grid->slots);
        for (int y = 0; y < TAC_TILE_SIDE; y++)
            for (int x = 0; x < TAC_TILE_SIDE; x++) grid->slots->costs[y][x] = TAC_TILE_FAR;
    }
    grid->open = open;
    grid->goal = goal;
    grid->slot_count = 1;
    grid->last_evicted = grid->touched_count = 0;
}

static void read_open(const tac_bitmap *open, tac_cell tile, uint32_t rows[TAC_TILE_SIDE])
{
    int32_t word = (tile.x * PITCH + 1) / 64;
    int32_t shift = (tile.x * PITCH + 1) % 64;
    int32_t count = tac_min(open->height - tile.y * PITCH, TAC_TILE_SIDE);
    bool straddles = shift > 64 - TAC_TILE_SIDE && word + 1 < open->row_words;
    for (int32_t y = 0; y < count; y++) {
        const uint64_t *words = tac_bitmap_row(open, tile.y * PITCH + y) + word;
        rows[y] = (uint32_t)(words[0] >> shift | (straddles ? words[1] << (64 - shift) : 0));
    }
    for (int32_t y = count; y < TAC_TILE_SIDE; y++) rows[y] = 0;
}

void tac_cost_grid_relax(tac_cost_grid *grid, tac_cell tile, uint32_t seeded)
{
    tac_tile_relaxer *relax =
        TAC_SIMD_CHOOSE(grid->simd, tac_tile_relax_wide, tac_tile_relax_portable);
    uint32_t open[TAC_TILE_SIDE];
    read_open(grid->open, tile, open);
    relax(&grid->slots[grid->states[tac_cost_grid_index(grid, tile)].slot], open, seeded);
}

/* Tries the next few slots in turn. Returns the one that it has freed, or 0. */
static int32_t evict(tac_cost_grid *grid)
{
    for (int try = 0; try < EVICTION_TRIES; try++) {
        int32_t slot = grid->last_evicted = grid->last_evicted % (grid->slot_count - 1) + 1;
        int32_t index = tac_cost_grid_index(grid, grid->slot_tiles[slot]);
        if (grid->states[index].seeded) continue;
        const tac_cost_tile *tile = &grid->slots[slot];
        tac_tile_edges *edges = &grid->edges[index];
        for (int side = 0, line = 0; side < 2; side++, line = PITCH) {
            for (int i = 0; i < TAC_TILE_SIDE; i++) edges->costs[0][side][i] = tile->costs[i][line];
            memcpy(edges->costs[1][side], tile->costs[line], sizeof tile->costs[line]);
        }
        grid->states[index].slot = 0;
        grid->states[index].evicted = true;
        return slot;
    }
    return 0;
}

/* Recomputes an evicted tile from its edges. That is exact because the tile had been relaxed, so
 * each of its costs was that of the best path within it from an edge or from the goal. */
static void restore(tac_cost_grid *grid, tac_cell place, tac_cost_tile *tile)
{
    const tac_tile_edges *edges = &grid->edges[tac_cost_grid_index(grid, place)];
    for (int side = 0, line = 0; side < 2; side++, line = PITCH) {
        for (int i = 0; i < TAC_TILE_SIDE; i++) tile->costs[i][line] = edges->costs[0][side][i];
        memcpy(tile->costs[line], edges->costs[1][side], sizeof tile->costs[line]);
    }
    uint32_t x = (uint32_t)(grid->goal.x - place.x * PITCH);
    uint32_t y = (uint32_t)(grid->goal.y - place.y * PITCH);
    if (x < TAC_TILE_SIDE && y < TAC_TILE_SIDE) tile->costs[y][x] = 0;
    tac_cost_grid_relax(grid, place, UINT32_MAX);
}

tac_cost_tile *tac_cost_grid_claim(tac_cost_grid *grid, tac_cell tile, bool may_evict)
{
    tac_tile_state *state = &grid->states[tac_cost_grid_index(grid, tile)];
    if (state->slot) return &grid->slots[state->slot];
    if (may_evict && grid->slot_count > AMPLE_SLOTS) state->slot = evict(grid);
    if (!state->slot) state->slot = grid->slot_count++;
    grid->slot_tiles[state->slot] = tile;
    tac_cost_tile *costs = &grid->slots[state->slot];
    memcpy(costs, grid->slots, sizeof *costs);
    if (state->evicted)
        restore(grid, tile, costs);
    else
        grid->touched_count++;
    state->evicted = false;
    return costs;
}
