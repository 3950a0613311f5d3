/* Chooses among the objects that offer an action.
 *
 * The plain way tries them all. The planned way goes through them from the nearest. From the ranges
 * of the cost's operands, it computes a lower bound on the cost of any object that is at least as
 * far. It stops once that bound is no better than the best so far. */
#include "logic/deciders/offers.h"

#include "logic/rules.h"
#include "logic/search/cache.h"
#include "logic/search/join.h"

enum { OBJECT = 0, FIRST_COLUMN = TAC_CANDIDATE_Y + 1, MAX_COLUMNS = 8, QUICK_TRIES = 8 };

typedef struct tac_offer_plan {
    tac_search_call call;
    const tac_expr
        *columns[MAX_COLUMNS]; /* the parts of the cost that depend on the object alone */
    int32_t column_count;
    bool tries_all, has_distance;
} offer_plan;

static bool reads_object(const tac_expr *expr) { return expr && expr->locals >> OBJECT & 1; }

/* Whether the operation is monotonic in each operand, so that tac_long_range bounds it closely. */
static bool is_monotonic(tac_op op)
{
    return op == TAC_OP_COPY || op == TAC_OP_FIT || op == TAC_OP_ADD || op == TAC_OP_SUBTRACT ||
           op == TAC_OP_MULTIPLY || op == TAC_OP_DIVIDE || op == TAC_OP_FIXED_MULTIPLY ||
           op == TAC_OP_FIXED_DIVIDE || op == TAC_OP_MIN || op == TAC_OP_MAX || op == TAC_OP_SQRT ||
           (op >= TAC_OP_TO_FIXED && op <= TAC_OP_ROUND);
}

static void analyse_cost(offer_plan *plan, const int32_t position[2], const tac_expr *expr)
{
    const tac_expr *from[2];
    if (!reads_object(expr)) return;
    if (tac_expr_is_distance(expr, OBJECT, position, from)) {
        plan->has_distance = true;
        return;
    }
    if (!expr->reads_self && !expr->reads_scope && !expr->is_long &&
        plan->column_count < MAX_COLUMNS) {
        plan->columns[plan->column_count++] = expr;
    } else if (expr->node == TAC_NODE_OP && is_monotonic(expr->op)) {
        for (int i = 0; i < 2; i++) analyse_cost(plan, position, expr->operands[i]);
    } else {
        plan->tries_all = true;
    }
}

const offer_plan *tac_offer_plan(tac_compilation *compilation, const tac_goap_action *step)
{
    offer_plan *plan = TAC_ARENA_NEW(compilation->arena, offer_plan, 1);
    analyse_cost(plan, compilation->position, step->cost);
    plan->call = tac_plan_candidates(compilation, step->offers, plan->columns, plan->column_count);
    return plan;
}

bool tac_offer_tries_all(const offer_plan *plan)
{
    return plan->tries_all || (plan->column_count && !plan->has_distance);
}

typedef struct choice {
    tac_agent *agent;
    const tac_goap_action *step;
    tac_fixed x, y;
    tac_offer best;
    int64_t best_rank;
    tac_index *index;
    tac_bvh_cursor *cursor;
    tac_fixed radius;
} choice;

/* Bounds a part of the cost, over all objects whose distance is in the given range. */
static tac_interval range_of(const choice *c, const tac_expr *expr, tac_interval distance)
{
    const offer_plan *plan = c->step->offer_plan;
    tac_scope *scope = c->agent->scope;
    const tac_expr *from[2];
    if (!reads_object(expr)) {
        tac_long value = tac_evaluate_long(scope, expr);
        return (tac_interval){value, value};
    }
    if (tac_expr_is_distance(expr, OBJECT, scope->run->rules->position, from)) {
        if (tac_evaluate(scope, from[0]) != c->x || tac_evaluate(scope, from[1]) != c->y)
            distance = (tac_interval){0, INT32_MAX};
        if (expr->is_long && distance.high == INT32_MAX) distance.high = TAC_LONG_MAX;
        return distance;
    }
    for (int32_t i = 0; i < plan->column_count; i++)
        if (plan->columns[i] == expr)
            return (tac_interval){c->index->ranges.items[FIRST_COLUMN + i].first,
                                  c->index->ranges.items[FIRST_COLUMN + i].end};
    const tac_interval in[3] = {range_of(c, expr->operands[0], distance),
                                range_of(c, expr->operands[1], distance)};
    tac_interval range = tac_long_range(expr->op, in);
    return expr->is_long || tac_interval_fits(range) ? range : TAC_ANY_32_BITS;
}

/* Returns the other entity that has reserved the object, or 0. A reservation lapses if its holder
 * has died, or has lost its planner. */
static tac_entity holder_of(const tac_agent *agent, tac_entity object, int32_t reservation)
{
    const tac_run *run = agent->scope->run;
    tac_entity holder = reservation >= 0 ? tac_world_get(run->world, object, reservation) : 0;
    if (!holder || holder == agent->scope->self) return 0;
    if (tac_world_has(run->world, holder, agent->decider->component)) return holder;
    for (const tac_stage *stage = run->rules->stages;
         stage < run->rules->stages + run->rules->stage_count; stage++)
        if (stage->decider && stage->decider->class == &tac_goap_class &&
            tac_world_has(run->world, holder, stage->component))
            return holder;
    return 0;
}

static int64_t rank_of(int64_t cost, int64_t distance)
{
    return (cost > 0 ? cost : 0) << 31 | distance;
}

static void consider(choice *c, tac_entity object)
{
    tac_scope *scope = c->agent->scope;
    scope->locals[OBJECT] = object;
    if (!tac_evaluate_or(scope, c->step->offers->operands[TAC_SEARCH_FILTER], true)) return;
    int32_t cost = tac_goap_cost(c->agent, c->step);
    int64_t rank =
        rank_of(cost, tac_fixed_distance(c->x, c->y, tac_coordinate(scope->run, object, 0),
                                         tac_coordinate(scope->run, object, 1)));
    if (rank > c->best_rank || (rank == c->best_rank && object >= c->best.object)) return;
    c->best_rank = rank;
    c->best = (tac_offer){object, cost};
}

static void try_all(choice *c)
{
    tac_run *run = c->agent->scope->run;
    int32_t first = tac_find_candidates(c->agent->scope, c->step->offers);
    for (int32_t i = first, end = run->vm.found.count; i < end; i++)
        if (!holder_of(c->agent, run->vm.found.items[i], c->step->reservation))
            consider(c, run->vm.found.items[i]);
    run->vm.found.count = first;
}

/* The distance from the agent to the farthest corner of the objects' bounding box. */
static tac_fixed farthest(const choice *c)
{
    const tac_range *box = c->index->ranges.items + TAC_CANDIDATE_X;
    const tac_fixed at[] = {c->x, c->y};
    tac_fixed corner[2];
    for (int axis = 0; axis < 2; axis++)
        corner[axis] = 2 * (int64_t)at[axis] < (int64_t)box[axis].first + box[axis].end
                           ? box[axis].end
                           : box[axis].first;
    return tac_fixed_distance(c->x, c->y, corner[0], corner[1]);
}

typedef enum verdict { SETTLED, HIDDEN, GO_ON } verdict;

/* Only an agent that waits for a plan can release an object before this stage ends. So an object
 * that any other agent holds is hidden in the hierarchy, and later agents skip it. */
static verdict try_object(choice *c, tac_bvh_tree tree, tac_bvh_entry point)
{
    tac_index *index = c->index;
    const tac_fixed radius = c->radius;
    const tac_world *world = c->agent->scope->run->world;
    int32_t waiting = tac_decider_field(world->schema, c->agent->decider, TAC_GOAP_WAITING);
    if ((int64_t)point.distance > radius) return SETTLED;
    if (index->is_strict && !tac_is_within((int64_t)index->bvh.x[point.place] - c->x,
                                           (int64_t)index->bvh.y[point.place] - c->y, radius))
        return GO_ON;
    tac_entity holder = holder_of(c->agent, point.id, c->step->reservation);
    bool hides = holder && !tac_world_get(world, holder, waiting);
    if (hides) tac_bvh_hide(&index->bvh, tree, point.place);
    if (!holder) consider(c, point.id);
    tac_interval from_here = {(int64_t)point.distance, tac_min(farthest(c), radius)};
    int64_t least =
        c->best.object
            ? rank_of(tac_int_saturate(range_of(c, c->step->cost, from_here).low), from_here.low)
            : 0;
    if (least > c->best_rank || (least == c->best_rank && point.id >= c->best.object))
        return SETTLED;
    return hides ? HIDDEN : GO_ON;
}

/* The nearest free object is usually the answer, and is found without a cursor. */
static void try_from_nearest(choice *c, int32_t group)
{
    const tac_bvh *bvh = &c->index->bvh;
    const tac_bvh_tree tree = tac_index_tree(c->index, group);
    verdict last = HIDDEN;
    for (int tries = 0; last == HIDDEN && tries < QUICK_TRIES; tries++) {
        tac_bvh_query query = {c->x, c->y, 0, true, UINT64_MAX, UINT64_MAX};
        tac_bvh_nearest(bvh, tree, &query);
        if (!query.id) return;
        last = try_object(
            c, tree, (tac_bvh_entry){tac_distance_of_square(query.nearer), query.id, query.place});
    }
    if (last != SETTLED) tac_bvh_open(c->cursor, bvh, tree, c->x, c->y, true);
    for (tac_bvh_entry point; last != SETTLED && tac_bvh_next(c->cursor, &point);)
        last = try_object(c, tree, point);
}

static void try_probes(tac_join *join, tac_probes probes)
{
    for (int32_t n = 0; n < probes.count; n++)
        try_from_nearest(join->context, tac_probe_group(probes, n));
}

/* Tries the groups that the agent's keys and classes select. */
static void try_groups(choice *c, const tac_search_call *call)
{
    tac_scope *scope = c->agent->scope;
    if (c->index->grouping == TAC_UNGROUPED) {
        try_from_nearest(c, 0);
        return;
    }
    tac_stack_mark mark = scope->run->vm.stack.top;
    tac_join *join = tac_join_open(scope->run, c->index, tac_one_seeker(scope, call));
    join->context = c;
    tac_join_probe(join, try_probes);
    scope->run->vm.stack.top = mark;
}

tac_offer tac_offer_choose(tac_agent *agent, const tac_goap_action *step)
{
    tac_scope *scope = agent->scope;
    tac_run *run = scope->run;
    choice c = {agent, step, tac_coordinate(run, scope->self, 0),
                tac_coordinate(run, scope->self, 1), .best_rank = INT64_MAX};
    tac_vm_at_line(&run->vm, &step->offers->spot, true);
    if (!step->offer_plan || step->offer_plan->tries_all || tac_vm_searches_plainly(&run->vm)) {
        try_all(&c);
        return c.best;
    }
    const tac_expr *within = step->offers->operands[TAC_SEARCH_RADIUS];
    if (within && !tac_world_type_of(run->world, scope->self)) return c.best;
    const tac_search_call *call = &step->offer_plan->call;
    if (!tac_evaluate_or(scope, call->guard, true)) return c.best;
    c.radius = tac_evaluate_or(scope, within, INT32_MAX);
    tac_cached_search *cached = tac_search_open(run, call->search);
    c.index = tac_search_hierarchy(run, cached);
    c.cursor = &cached->cursor;
    if (c.index->count) try_groups(&c, call);
    cached->is_busy = false;
    return c.best;
}

bool tac_offer_is_valid(tac_agent *agent, const tac_goap_action *step, tac_entity object)
{
    tac_scope *scope = agent->scope;
    const tac_run *run = scope->run;
    int32_t type = tac_world_type_of(run->world, object);
    if (!type || !tac_set_has_type(run->schema, step->offers->source, type)) return false;
    const tac_expr *within = step->offers->operands[TAC_SEARCH_RADIUS];
    if (within &&
        tac_fixed_distance(tac_coordinate(run, scope->self, 0), tac_coordinate(run, scope->self, 1),
                           tac_coordinate(run, object, 0),
                           tac_coordinate(run, object, 1)) > tac_evaluate(scope, within))
        return false;
    scope->locals[OBJECT] = object;
    return tac_evaluate_or(scope, step->offers->operands[TAC_SEARCH_FILTER], true);
}
