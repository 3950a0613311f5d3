/* A view: a world of its own, which holds what one viewer sees of another. */
#include "base/simd.h"
#include "world/fog.h"
#include "world/hash.h"
#include <tactus/view.h>

struct tac_view {
    tac_schema *schema;
    tac_world *world;
    tac_world *estimate; /* a spectator's world with its fog worked out; NULL until it is needed */
    int32_t viewer;
    tac_view_filter filter;
    tac_ints remembered;
};

static tac_view_filter filter_of(const tac_schema *schema, int32_t viewer)
{
    /* A seat that has no bit in the fog's sets would see through the fog. */
    TAC_ASSERT(viewer >= TAC_VIEWER_ALL && viewer <= TAC_MAX_SEATS);
    if (viewer > 0) return tac_view_filter_of_seat(schema, viewer);
    return viewer == TAC_VIEWER_SPECTATOR ? TAC_FILTER_SPECTATOR : TAC_FILTER_ALL;
}

tac_view *tac_view_create(const tac_world *world, int32_t viewer)
{
    tac_buffer bytes = {0};
    tac_schema_write(world->schema, &bytes);
    tac_view *view = TAC_NEW(tac_view);
    view->schema = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
    TAC_ASSERT(view->schema);
    view->world = tac_world_create(view->schema);
    view->viewer = viewer;
    view->filter = filter_of(view->schema, viewer);
    tac_buffer_free(&bytes);
    return view;
}

void tac_view_destroy(tac_view *view)
{
    if (!view) return;
    tac_world_destroy(view->world);
    tac_world_destroy(view->estimate);
    tac_schema_destroy(view->schema);
    free(view->remembered.items);
    free(view);
}

void tac_view_set_viewer(tac_view *view, int32_t viewer)
{
    view->viewer = viewer;
    view->filter = filter_of(view->schema, viewer);
    view->remembered.count = 0;
    /* A projection leaves alone the columns that its filter lacks, so they are cleared here. */
    tac_world_clear(view->world);
}

static void assert_same_game(const tac_view *view, const tac_world *world)
{
    TAC_ASSERT(world->schema->fields.count == view->schema->fields.count &&
               world->schema->types.count == view->schema->types.count);
}

const tac_world *tac_view_update(tac_view *view, const tac_world *world)
{
    assert_same_game(view, world);
    tac_world_project(view->world, world, view->filter);
    if (view->viewer > 0) tac_world_add_remembered(view->world, view->viewer, &view->remembered);
    return view->world;
}

const tac_world *tac_view_estimate(tac_view *view, const tac_world *world)
{
    assert_same_game(view, world);
    if (view->viewer <= 0 || !view->schema->has_fog) return tac_view_update(view, world);
    if (!view->estimate) view->estimate = tac_world_create(view->schema);
    tac_world_project(view->estimate, world, TAC_FILTER_ALL);
    tac_world_estimate_fog(view->estimate, view->viewer);
    return tac_view_update(view, view->estimate);
}

const tac_world *tac_view_world(const tac_view *view) { return view->world; }

const tac_entity *tac_view_remembered(const tac_view *view, int32_t *count)
{
    *count = view->remembered.count;
    return view->remembered.items;
}

uint64_t tac_view_hash(const tac_world *world, int32_t viewer)
{
    tac_hasher hasher = {.simd = tac_simd_available()};
    uint64_t hash = tac_world_hash(world, filter_of(world->schema, viewer), &hasher);
    tac_hasher_free(&hasher);
    return hash;
}
