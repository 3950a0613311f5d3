/* Changing the selection, by clicks, boxes, groups and shortcuts. */
#include "play/selection.h"

#include <string.h>

void selection_free(selection *sel)
{
    free(sel->ids.items);
    for (int32_t g = 0; g < GROUP_COUNT; g++) free(sel->groups[g].items);
    *sel = (selection){0};
}

static void keep_shown(tac_ints *ids, const scene *s)
{
    int32_t kept = 0;
    bool is_renamed = false;
    for (int32_t i = 0; i < ids->count; i++) {
        tac_entity id = scene_successor(s, ids->items[i]);
        is_renamed |= id && id != ids->items[i];
        if (id) ids->items[kept++] = id;
    }
    ids->count = kept;
    if (is_renamed) ids_sort_unique(ids);
}

void selection_prune(selection *sel, const scene *s)
{
    keep_shown(&sel->ids, s);
    for (int32_t g = 0; sel->seat && g < GROUP_COUNT; g++) keep_shown(&sel->groups[g], s);
}

void selection_set(selection *sel, tac_entity id)
{
    sel->ids.count = 0;
    if (id) TAC_APPEND(sel->ids, id);
}

static bool is_mine(const selection *sel, const actor *p)
{
    return p && (!sel->seat || p->owner == sel->seat);
}

/* Another seat's entity can only be selected alone. */
static bool can_grow(const selection *sel, const scene *s)
{
    return sel->ids.count && is_mine(sel, scene_actor(s, sel->ids.items[0]));
}

void selection_click(selection *sel, const scene *s, point at, bool adds)
{
    const actor *p = scene_pick(s, at);
    if (adds && !p) return;
    if (!adds || !is_mine(sel, p) || !can_grow(sel, s)) {
        selection_set(sel, p ? p->id : 0);
        return;
    }
    int32_t kept = 0;
    for (int32_t i = 0; i < sel->ids.count; i++)
        if (sel->ids.items[i] != p->id) sel->ids.items[kept++] = sel->ids.items[i];
    if (kept == sel->ids.count)
        TAC_APPEND(sel->ids, p->id);
    else
        sel->ids.count = kept;
    ids_sort_unique(&sel->ids);
}

static bool is_within(const scene *s, const actor *p, box world)
{
    return drawing_of(s, p->type)->selectable &&
           boxes_overlap(box_centred(actor_position(s, p), p->half.x, p->half.y), world);
}

static int32_t rank_of(const selection *sel, const scene *s, const actor *p)
{
    const look_drawing *d = drawing_of(s, p->type);
    return !is_mine(sel, p) ? 1 : d->turns || d->flips ? 3 : 2;
}

void selection_box(selection *sel, const scene *s, box b, bool adds)
{
    b = box_to_world(&s->camera, b);
    int32_t best = 0;
    EACH_ACTOR(p, s)
    {
        if (is_within(s, p, b)) best = tac_max(best, rank_of(sel, s, p));
    }
    if (adds && best < 2) return;
    if (!adds || !can_grow(sel, s)) sel->ids.count = 0;
    EACH_ACTOR(p, s)
    {
        if (is_within(s, p, b) && rank_of(sel, s, p) == best && (best > 1 || !sel->ids.count))
            TAC_APPEND(sel->ids, p->id);
    }
    ids_sort_unique(&sel->ids);
}

void selection_like(selection *sel, const scene *s, const actor *model, box b, bool adds)
{
    b = box_to_world(&s->camera, b);
    if (!is_mine(sel, model)) return;
    if (!adds || !can_grow(sel, s)) sel->ids.count = 0;
    EACH_ACTOR(p, s)
    {
        if (p->type == model->type && p->owner == model->owner && is_within(s, p, b))
            TAC_APPEND(sel->ids, p->id);
    }
    ids_sort_unique(&sel->ids);
}

void selection_filter(selection *sel, const scene *s, int32_t type, bool keeps)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < sel->ids.count; i++)
        if ((tac_world_type_of(scene_world(s), sel->ids.items[i]) == type) == keeps)
            sel->ids.items[kept++] = sel->ids.items[i];
    sel->ids.count = kept;
}

void selection_store(selection *sel, int32_t group, bool adds)
{
    TAC_ASSERT(group >= 0 && group < GROUP_COUNT);
    if (!adds) sel->groups[group].count = 0;
    for (int32_t i = 0; i < sel->ids.count; i++) TAC_APPEND(sel->groups[group], sel->ids.items[i]);
    ids_sort_unique(&sel->groups[group]);
}

/* Replaces the selection, unless the list is empty, and takes over the list's memory. Returns true
 * if just those entities were selected already. */
static bool replace(selection *sel, tac_ints ids)
{
    ids_sort_unique(&ids);
    bool same = ids.count && ids.count == sel->ids.count &&
                !memcmp(ids.items, sel->ids.items, (size_t)ids.count * sizeof *ids.items);
    free(ids.count ? sel->ids.items : ids.items);
    if (ids.count) sel->ids = ids;
    return same;
}

bool selection_recall(selection *sel, const scene *s, int32_t group)
{
    TAC_ASSERT(group >= 0 && group < GROUP_COUNT);
    tac_ints ids = {0};
    for (int32_t i = 0; i < sel->groups[group].count; i++)
        TAC_APPEND(ids, sel->groups[group].items[i]);
    keep_shown(&ids, s);
    return replace(sel, ids);
}

static bool shortcut_matches(const selection *sel, const scene *s, const look_shortcut *shortcut,
                             const actor *p)
{
    return is_mine(sel, p) && type_is_in(shortcut->types, p->type) &&
           scene_holds(s, shortcut->where, p->id);
}

int32_t shortcut_count(const selection *sel, const scene *s, const look_shortcut *shortcut)
{
    int32_t count = 0;
    for (int32_t i = 0; i < s->now.actors.count; i++)
        count += shortcut_matches(sel, s, shortcut, &s->now.actors.items[i]);
    return count;
}

bool shortcut_use(selection *sel, const scene *s, const look_shortcut *shortcut)
{
    tac_ints ids = {0};
    for (int32_t i = 0; i < s->now.actors.count; i++)
        if (shortcut_matches(sel, s, shortcut, &s->now.actors.items[i]))
            TAC_APPEND(ids, s->now.actors.items[i].id);
    if (shortcut->all || !ids.count) return replace(sel, ids);
    ids_sort_unique(&ids);
    int32_t next = 0;
    while (next < ids.count && ids.items[next] <= sel->last_cycled) next++;
    sel->last_cycled = ids.items[next < ids.count ? next : 0];
    selection_set(sel, sel->last_cycled);
    free(ids.items);
    return true;
}

bool selection_middle(const selection *sel, const scene *s, point *middle)
{
    point mean = {0};
    float nearest = INFINITY;
    for (int pass = 0; pass < 2; pass++) {
        for (int32_t i = 0; i < sel->ids.count; i++) {
            const actor *p = scene_actor(s, sel->ids.items[i]);
            if (!p) continue;
            if (!pass) mean = point_add(mean, point_scale(p->to, 1 / (float)sel->ids.count));
            if (!pass || point_length(point_subtract(p->to, mean)) >= nearest) continue;
            nearest = point_length(point_subtract(p->to, mean));
            *middle = actor_position(s, p);
        }
    }
    return nearest < INFINITY;
}
