/* Finds each seeker's nearest candidate with a hierarchy, and breaks ties among very far ones.
 *
 * The hierarchy gives the nearest candidate in a seeker's groups. If the search has residual terms,
 * its program then tests that candidate. A seeker whose nearest fails tries the next few, and more
 * in each round, until scanning the whole group is cheaper. */
#include "logic/search/join.h"

enum {
    FIRST_ROUND = 4,
    ROUND_GROWTH = 4,
    CURSOR_COST = 40, /* of a candidate from the cursor, relative to one that is scanned */
};

typedef struct nearest_search {
    tac_bvh_query *queries; /* by seeker */
    tac_bvh_cursor *cursor;
    bool *is_open; /* by seeker: its answer is not yet certain */
} nearest_search;

static void open_queries(const tac_join *join, tac_bvh_query *queries)
{
    const tac_circles *circles = &join->circles;
    int32_t except = join->search->except;
    for (int32_t i = 0; i < join->seekers.count; i++) {
        uint64_t reach = (uint64_t)tac_max(circles->radius[i], -1) + 1;
        uint64_t beyond = circles->radius[i] == INT32_MAX ? UINT64_MAX : reach * reach;
        queries[i] =
            (tac_bvh_query){circles->x[i],
                            circles->y[i],
                            except < 0 ? 0 : tac_operand_at(join->seekers.inputs[except], i),
                            true,
                            beyond,
                            beyond};
    }
}

static void find_nearest(tac_join *join, tac_probes probes)
{
    const nearest_search *s = join->context;
    const tac_bvh *bvh = &join->index->bvh;
    if (!probes.groups)
        tac_bvh_nearest_each(bvh, tac_index_tree(join->index, probes.group), s->queries,
                             probes.seekers, probes.count);
    for (int32_t n = 0; probes.groups && n < probes.count; n++)
        tac_bvh_nearest(bvh, tac_index_tree(join->index, probes.groups[n]),
                        &s->queries[probes.seekers[n]]);
}

/* Adds the candidates of a group from the `skipped`th nearest to before the `wanted`th. Returns the
 * rank of the last, which no later one can beat; or 0 if there are no more. */
static uint64_t add_round(tac_join *join, int32_t seeker, int32_t group, int32_t skipped,
                          int32_t wanted)
{
    tac_bvh_cursor *cursor = ((const nearest_search *)join->context)->cursor;
    tac_bvh_tree tree = tac_index_tree(join->index, group);
    if (tree.root < 0 || (int64_t)wanted * CURSOR_COST > tree.points.end - tree.points.first) {
        tac_join_add(join, (tac_span){seeker, tree.points.first, tree.points.end});
        return 0;
    }
    int32_t count = 0;
    tac_bvh_entry point = {0};
    tac_bvh_open(cursor, &join->index->bvh, tree, join->circles.x[seeker], join->circles.y[seeker],
                 true);
    while (count < wanted && tac_bvh_next(cursor, &point) &&
           (int64_t)point.distance <= join->circles.radius[seeker])
        if (count++ >= skipped)
            tac_join_add(join, (tac_span){seeker, point.place, point.place + 1});
    return count == wanted ? tac_rank_of(-(int32_t)point.distance, point.id) : 0;
}

typedef struct open_probe {
    int32_t seeker, group;
    uint64_t last_rank;
} open_probe;

static void look_further(tac_join *join, tac_probes probes)
{
    const nearest_search *s = join->context;
    tac_stack_mark mark = join->stack->top;
    open_probe *open = TAC_STACK_NEW(join->stack, open_probe, probes.count);
    int32_t count = 0;
    for (int32_t n = 0; n < probes.count; n++)
        if (s->is_open[probes.seekers[n]])
            open[count++] = (open_probe){probes.seekers[n], tac_probe_group(probes, n)};
    for (int32_t done = 0, wanted = FIRST_ROUND; count; done = wanted, wanted *= ROUND_GROWTH) {
        for (int32_t n = 0; n < count; n++)
            open[n].last_rank = add_round(join, open[n].seeker, open[n].group, done, wanted);
        tac_join_flush(join);
        int32_t kept = 0;
        for (int32_t n = 0; n < count; n++)
            if (join->ranks[0][open[n].seeker] < open[n].last_rank) open[kept++] = open[n];
        count = kept;
    }
    join->stack->top = mark;
}

void tac_join_nearest(tac_join *join, tac_bvh_cursor *cursor)
{
    int32_t count = join->seekers.count;
    uint64_t *ranks = join->ranks[0];
    nearest_search s = {TAC_STACK_NEW(join->stack, tac_bvh_query, count), cursor,
                        TAC_STACK_NEW(join->stack, bool, count)};
    join->context = &s;
    open_queries(join, s.queries);
    tac_join_probe(join, find_nearest);

    /* The hierarchy's distances stop at the greatest fixed. The program must judge a candidate that
     * is so far away, since it may be out of range, or may tie with others. */
    bool is_sure = !join->search->has_residual && tac_index_groups_are_exact(join->index);
    for (int32_t i = 0; i < count; i++) {
        const tac_bvh_query *query = &s.queries[i];
        if (!query->id) continue;
        if (is_sure && query->beyond != UINT64_MAX)
            ranks[i] = tac_rank_of(0, query->id);
        else
            tac_join_add(join, (tac_span){i, query->place, query->place + 1});
    }
    tac_join_flush(join);
    bool any_open = false;
    for (int32_t i = 0; i < count; i++) any_open |= s.is_open[i] = s.queries[i].id && !ranks[i];
    if (any_open) tac_join_probe(join, look_further);
    join->context = NULL;
}

static void scan_for_far_seekers(tac_join *join, tac_probes probes)
{
    for (int32_t n = 0; n < probes.count; n++)
        if (join->is_far[probes.seekers[n]])
            tac_join_scan(join,
                          (tac_probes){&probes.seekers[n], NULL, tac_probe_group(probes, n), 1});
}

void tac_join_break_far_ties(tac_join *join)
{
    bool *is_far = TAC_STACK_NEW(join->stack, bool, join->seekers.count);
    bool any = false;
    for (int32_t i = 0; i < join->seekers.count; i++)
        any |= is_far[i] = join->ranks[0][i] >> 32 == tac_unsigned_of(TAC_FAR_SCORE);
    if (!any) return;
    join->is_far = is_far;
    tac_join_probe(join, scan_for_far_seekers);
    tac_join_flush(join);
}
