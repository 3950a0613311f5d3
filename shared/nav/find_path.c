/* The public query for a shortest path. It runs the search that units use, and lists the places at
 * which the path of cells changes direction. */
#include "nav/nav.h"

static void add_corner(tac_found_path *path, tac_xy at)
{
    tac_xy last = path->corners.items[path->corners.count - 1];
    if (tac_xy_equal(last, at)) return;
    path->length += tac_xy_distance(last, at);
    TAC_APPEND(path->corners, at);
}

static bool is_straight(tac_cell before, tac_cell at, tac_cell after)
{
    return at.x - before.x == after.x - at.x && at.y - before.y == after.y - at.y;
}

/* Leaves the cells of the path in `nav->path`. There must be a map. */
static tac_nav_path_status find_cells(tac_nav *nav, const tac_clearance *clearance, tac_xy from,
                                      tac_xy to)
{
    if (!tac_clearance_fits(clearance, from)) return TAC_NAV_PATH_START_BLOCKED;
    if (!tac_clearance_fits(clearance, to)) return TAC_NAV_PATH_GOAL_BLOCKED;
    tac_cell start = tac_clearance_cell(clearance, from);
    if (!tac_path_search_run(&nav->search, clearance->grid, start,
                             tac_clearance_cell(clearance, to)))
        return TAC_NAV_PATH_UNREACHABLE;
    nav->found.nodes = nav->search.nodes;
    TAC_APPEND(nav->path, start);
    tac_path_search_trace(&nav->search, &nav->path);
    return TAC_NAV_PATH_FOUND;
}

tac_nav_path_status tac_nav_find_path(tac_nav *nav, tac_xy from, tac_xy to, tac_fixed radius)
{
    tac_found_path *found = &nav->found;
    found->length = found->nodes = found->corners.count = nav->path.count = 0;
    tac_clearance clearance = tac_map_cache_clearance(
        &nav->map_cache, (tac_fixed)tac_clamp(radius, 0, TAC_MAX_BODY_LENGTH));
    tac_nav_path_status status =
        clearance.grid ? find_cells(nav, &clearance, from, to) : TAC_NAV_PATH_FOUND;
    if (status != TAC_NAV_PATH_FOUND) return status;

    TAC_APPEND(found->corners, from);
    const tac_cell *cells = nav->path.items;
    for (int32_t i = 0, last = nav->path.count - 1; i <= last; i++)
        if (i == 0 || i == last || !is_straight(cells[i - 1], cells[i], cells[i + 1]))
            add_corner(found, tac_clearance_centre(&clearance, cells[i]));
    add_corner(found, to);
    return status;
}

const tac_xy *tac_nav_path_corners(const tac_nav *nav, int32_t *count)
{
    *count = nav->found.corners.count;
    return nav->found.corners.items;
}

int64_t tac_nav_path_length(const tac_nav *nav) { return nav->found.length; }
int32_t tac_nav_path_nodes(const tac_nav *nav) { return nav->found.nodes; }
