/* The tree walker's searches. They go through all the entities of a set, or those near a point, or
 * the map's cells under a rectangle. */
#include <string.h>

#include "base/sort.h"
#include "logic/rules.h"
#include "logic/search/search.h"
#include "logic/terrain.h"
#include "logic/walk.h"

enum {
    /* An index is rebuilt once the moves exceed this, and their square exceeds this times the
     * rows. */
    MIN_MOVES = 64,
    FEW_ROWS = 4, /* so few rows are quicker to walk than to answer by a plan */
};

/* Where an entity was when its set's index last caught up with it. */
typedef struct tac_moved {
    tac_entity id;
    tac_fixed x, y;
    bool has_left; /* the entity is no longer in the set */
} tac_moved;

int64_t tac_set_rows(const tac_world *world, tac_source_set set)
{
    int64_t rows = 0;
    for (int32_t i = 0; i < tac_set_type_count(world->schema, set); i++)
        rows += world->tables[tac_set_type(world->schema, set, i)].rows;
    return rows;
}

/* A table's entities as points. If `placed`, a table with no Position has none. The world's own row
 * is never a point. */
static tac_points points_of(const tac_run *run, int32_t type, bool placed)
{
    const tac_table *table = &run->world->tables[type];
    if (!table->rows || type == TAC_WORLD_TYPE) return (tac_points){0};
    const tac_entity *ids = table->columns[TAC_COLUMN_ID].values;
    tac_points points = {table->rows, .ids = ids, .groups = ids, .present = {ids, -1}};
    if (!placed) return points;
    points.x = tac_frozen_values(&run->frozen, type, run->rules->position[0]).values;
    points.y = tac_frozen_values(&run->frozen, type, run->rules->position[1]).values;
    return points.x ? points : (tac_points){0};
}

static void build_index(tac_run *run, tac_source_set set, tac_set_index *index)
{
    const tac_schema *schema = run->schema;
    run->indexes.points.count = 0;
    for (int32_t i = 0; i < tac_set_type_count(schema, set); i++) {
        tac_points points = points_of(run, tac_set_type(schema, set, i), true);
        if (points.count) TAC_APPEND(run->indexes.points, points);
    }
    if (!index->space) index->space = tac_space_create(run->simd);
    tac_space_build(index->space, run->indexes.points.items, run->indexes.points.count);
    index->generation = run->indexes.generation;
    index->moved.count = 0;
}

static bool has_moved(const tac_set_index *index, tac_entity id)
{
    int32_t place = tac_lower_bound(index->moved.items, index->moved.count, sizeof(tac_moved), id);
    return place < index->moved.count && index->moved.items[place].id == id;
}

bool tac_set_has_type(const tac_schema *schema, tac_source_set set, int32_t type)
{
    return set.component ? tac_type_part(&schema->types.items[type], set.component) != NULL
                         : type == set.type;
}

static void note_move(const tac_run *run, tac_source_set set, tac_set_index *index, tac_move move)
{
    const tac_schema *schema = run->schema;
    if (!move.type || !tac_set_has_type(schema, set, move.type)) return;
    tac_entity id = move.id;
    int32_t type = tac_world_type_of(run->world, id);
    bool has_left = !tac_set_has_type(schema, set, type) || !points_of(run, type, true).count;
    int32_t place = tac_lower_bound(index->moved.items, index->moved.count, sizeof(tac_moved), id);
    if (!has_moved(index, id)) {
        TAC_RESERVE(index->moved, index->moved.count + 1);
        memmove(index->moved.items + place + 1, index->moved.items + place,
                (size_t)(index->moved.count++ - place) * sizeof(tac_moved));
    }
    index->moved.items[place] =
        (tac_moved){id, tac_coordinate(run, id, 0), tac_coordinate(run, id, 1), has_left};
}

/* Returns the set's index, up to date. The entities that commands have moved, removed or spawned
 * since it was built are in its `moved` list. */
static const tac_set_index *current_index(tac_run *run, tac_source_set set)
{
    tac_set_index *index =
        &run->indexes
             .sets[set.component ? set.component : run->schema->components.count + set.type];
    /* Release 1.0 caught up only at the first search of a command or a scenario. */
    if (run->rules->revision == TAC_RULES_1_0 && index->epoch == run->indexes.epoch) return index;
    int64_t moves = (int64_t)index->moved.count + run->indexes.moves.count - index->moves_seen;
    if (index->generation != run->indexes.generation ||
        (moves > MIN_MOVES && moves * moves > MIN_MOVES * tac_set_rows(run->world, set)))
        build_index(run, set, index);
    else
        for (int32_t i = index->moves_seen; i < run->indexes.moves.count; i++)
            note_move(run, set, index, run->indexes.moves.items[i]);
    index->moves_seen = run->indexes.moves.count;
    index->epoch = run->indexes.epoch;
    return index;
}

tac_space *tac_set_space(tac_run *run, tac_source_set set)
{
    const tac_set_index *index = current_index(run, set);
    TAC_ASSERT(!index->moved.count);
    return index->space;
}

static void find_in_index(tac_run *run, const tac_set_index *index, tac_fixed x, tac_fixed y,
                          tac_fixed radius)
{
    tac_ints *found = &run->vm.found;
    int32_t first = found->count;
    int32_t count = 0;
    const tac_entity *near = tac_space_within(index->space, x, y, radius, &count);
    TAC_RESERVE(*found, first + count + index->moved.count);
    for (int32_t i = 0; i < count; i++)
        if (!has_moved(index, near[i])) found->items[found->count++] = near[i];
    for (int32_t i = 0; i < index->moved.count; i++) {
        tac_moved moved = index->moved.items[i];
        if (!moved.has_left && tac_is_within((int64_t)moved.x - x, (int64_t)moved.y - y, radius))
            found->items[found->count++] = moved.id;
    }
    if (index->moved.count)
        tac_sort_ints(found->items + first, found->count - first, &run->vm.scratch);
}

int32_t tac_find(tac_run *run, tac_source_set set, tac_fixed x, tac_fixed y, tac_fixed radius)
{
    tac_ints *found = &run->vm.found;
    int32_t first = found->count;
    if (radius >= 0 && tac_set_rows(run->world, set) > TAC_FEW_CANDIDATES) {
        find_in_index(run, current_index(run, set), x, y, radius);
        return first;
    }
    const tac_schema *schema = run->schema;
    for (int32_t i = 0; i < tac_set_type_count(schema, set); i++) {
        tac_points points = points_of(run, tac_set_type(schema, set, i), radius >= 0);
        for (int32_t row = 0; row < points.count; row++)
            if (points.ids[row] &&
                (!points.x || tac_fixed_distance(x, y, points.x[row], points.y[row]) <= radius))
                TAC_APPEND(*found, points.ids[row]);
    }
    if (found->count > first)
        tac_sort_ints(found->items + first, found->count - first, &run->vm.scratch);
    return first;
}

tac_fixed tac_coordinate(const tac_run *run, tac_entity entity, int axis)
{
    const tac_place *place =
        run->rules->position[axis] >= 0 ? tac_world_locate(run->world, entity) : NULL;
    const tac_fixed *values =
        place ? tac_frozen_values(&run->frozen, place->type, run->rules->position[axis]).values
              : NULL;
    return values ? values[place->row] : 0;
}

int32_t tac_find_candidates(tac_scope *scope, const tac_expr *search)
{
    tac_run *run = scope->run;
    if (!search->operands[TAC_SEARCH_RADIUS]) return tac_find(run, search->source, 0, 0, -1);
    tac_fixed radius = tac_evaluate(scope, search->operands[TAC_SEARCH_RADIUS]);
    tac_entity centre = tac_evaluate(scope, search->operands[TAC_SEARCH_CENTRE]);
    if (radius >= 0 && search->operands[TAC_SEARCH_CENTRE_Y])
        return tac_find(run, search->source, centre,
                        tac_evaluate(scope, search->operands[TAC_SEARCH_CENTRE_Y]), radius);
    if (radius < 0 || !tac_world_type_of(run->world, centre)) return run->vm.found.count;
    return tac_find(run, search->source, tac_coordinate(run, centre, 0),
                    tac_coordinate(run, centre, 1), radius);
}

/* Whether to answer a search by its plan. Once a command has changed something, a search with a
 * radius uses the set's own index instead. That index keeps up with changes, whereas a plan's would
 * be rebuilt after each. In release 1.0, such a search in a command always used the set's index. */
static bool follows_plan(const tac_scope *scope, const tac_expr *search)
{
    const tac_run *run = scope->run;
    if (!search->calls || tac_vm_searches_plainly(&run->vm) || scope->skips_plans) return false;
    bool may_be_stale = scope->direct && search->operands[TAC_SEARCH_RADIUS] &&
                        (run->rules->revision == TAC_RULES_1_0 || run->indexes.moves.count ||
                         tac_search_is_outdated(&run->indexes, search->calls->search));
    return !may_be_stale && tac_set_rows(run->world, search->source) > FEW_ROWS;
}

int32_t tac_find_for_each(tac_scope *scope, const tac_expr *search, const tac_expr **filter)
{
    *filter = search->operands[TAC_SEARCH_FILTER];
    if (!follows_plan(scope, search)) return tac_find_candidates(scope, search);
    const tac_search_call *call = &search->calls[scope->direct];
    *filter = call->late_filter;
    return tac_search_list_for(scope, call);
}

/* The score of a `nearest` in 64 bits. */
static tac_long long_closeness(tac_scope *scope, tac_entity id, const tac_expr *const from[2])
{
    tac_long x = (tac_long)tac_coordinate(scope->run, id, 0) - tac_evaluate(scope, from[0]);
    tac_long y = (tac_long)tac_coordinate(scope->run, id, 1) - tac_evaluate(scope, from[1]);
    return -tac_long_apply(TAC_OP_LENGTH, x, y, 0);
}

/* Goes through every candidate. `from` is NULL, except in the second pass of a `nearest` whose
 * candidates all tie at TAC_FAR_SCORE. Release 1.0 made no such pass, and took the lowest id. */
static tac_long scan(tac_scope *scope, const tac_expr *search, const tac_expr *const from[2])
{
    const tac_rules *rules = scope->run->rules;
    tac_ints *found = &scope->run->vm.found;
    int32_t first = tac_find_candidates(scope, search);
    bool skipped_plans = scope->skips_plans;
    scope->skips_plans |= search->has_shadowing;
    const tac_expr *term = search->operands[TAC_SEARCH_VALUE];
    uint64_t total = 0;
    tac_entity best = 0;
    tac_long best_score = 0;
    for (int32_t i = first, end = found->count; i < end; i++) {
        scope->locals[search->value] = found->items[i];
        if (!tac_evaluate_or(scope, search->operands[TAC_SEARCH_FILTER], true)) continue;
        tac_long value = from   ? long_closeness(scope, found->items[i], from)
                         : term ? tac_evaluate_long(scope, term)
                                : 1;
        total += (uint64_t)value;
        if (best && value <= best_score) continue;
        best = found->items[i];
        best_score = value;
    }
    found->count = first;
    scope->skips_plans = skipped_plans;
    int32_t low = tac_int_wrap((uint32_t)total);
    if (search->node == TAC_NODE_SUM)
        return search->is_long ? tac_long_join(low, tac_carry_of_bits(total)) : low;
    const tac_expr *origin[2];
    bool is_far = best_score == TAC_FAR_SCORE && !from && rules->revision != TAC_RULES_1_0 &&
                  tac_expr_is_closeness(term, search->value, rules->position, origin);
    return is_far ? scan(scope, search, origin) : best;
}

tac_long tac_evaluate_search(tac_scope *scope, const tac_expr *search)
{
    return follows_plan(scope, search) ? tac_search_answer_for(scope, search->calls)
                                       : scan(scope, search, NULL);
}

bool tac_is_blocked(const tac_run *run, const tac_fixed rectangle[4])
{
    const tac_world *world = run->world;
    const tac_map_rule *map = run->rules->map;
    if (!map) return false;
    int64_t cell =
        tac_max(tac_world_get(world, TAC_WORLD_ID, map->first_field + TAC_TERRAIN_CELL_SIZE), 1);
    int32_t sides[2];
    int32_t from[2];
    int32_t to[2];
    for (int axis = 0; axis < 2; axis++) {
        int64_t centre = rectangle[axis];
        int64_t half = tac_max(rectangle[2 + axis], 0) / 2;
        int64_t last = (centre + half - (half > 0)) / cell;
        sides[axis] =
            tac_world_get(world, TAC_WORLD_ID, map->first_field + TAC_TERRAIN_WIDTH + axis);
        if (centre < half || last >= tac_min(sides[axis], TAC_MAX_MAP_SIDE)) return true;
        from[axis] = (int32_t)((centre - half) / cell);
        to[axis] = (int32_t)last;
    }
    tac_accessor blocked = {
        tac_frozen_values(&run->frozen, TAC_WORLD_TYPE, map->first_field + TAC_TERRAIN_BLOCKED)};
    int32_t words = tac_terrain_words(tac_min(sides[0], TAC_MAX_MAP_SIDE));
    for (int32_t y = from[1]; y <= to[1]; y++)
        for (int32_t x = from[0]; x <= to[0]; x++)
            if ((uint32_t)tac_accessor_read(&blocked, TAC_NODE_ITEM, 0, y * words + x / 32) >>
                    x % 32 &
                1)
                return true;
    return false;
}
