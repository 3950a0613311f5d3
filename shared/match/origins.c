/* Turning two matches' spawns into occurrences, and pairing them. */
#include "match/origins.h"

#include "base/arrays.h"
#include "base/random.h"
#include "base/sort.h"

enum { BY_ID = TAC_ORIGIN_WINDOWS }; /* as a window: the pair has only an id in common */

static const int32_t window_seconds[TAC_ORIGIN_WINDOWS] = {0, 2, 30};

/* An occurrence's origin is a spawner's recorded id, the world's id, or 0 for the scenario. Below
 * those, the numbers are shared out in turn among these. */
enum { FROM_NAME, FROM_PLACEMENT, FROM_COMMAND, SOURCES };

static int32_t origin_number(int source, uint64_t which)
{
    return TAC_WORLD_ID - 1 - (int32_t)(which % (1U << 29)) * SOURCES - source;
}

static bool is_name(int32_t origin)
{
    return origin < TAC_WORLD_ID && (TAC_WORLD_ID - 1 - origin) % SOURCES == FROM_NAME;
}

/* Returns 0 for FROM_NAME if the placement has no name. */
static int32_t placement_origin(const tac_rules *rules, int32_t number, int source)
{
    const tac_placement *placement = &rules->placements[number];
    if (source == FROM_PLACEMENT) return origin_number(source, tac_mix64(placement->identity));
    if (placement->name_field < 0) return 0;
    return origin_number(source,
                         tac_hash_text(rules->schema->fields.items[placement->name_field].name, 0));
}

/* A name or a placement is an origin only if both games have it. So one that has been edited is
 * still matched, by its order among the rest. */
static int32_t *list_placements(const tac_rules *rules, const tac_rules *other)
{
    tac_ints known = {0};
    TAC_APPEND(known, 0);
    for (int32_t p = 0; p < other->placement_count; p++)
        for (int source = FROM_NAME; source <= FROM_PLACEMENT; source++)
            TAC_APPEND(known, placement_origin(other, p, source));
    tac_sort(known.items, known.count, sizeof *known.items, tac_int_precedes, NULL);
    int32_t *origins = tac_allocate((size_t)rules->placement_count + 1, sizeof *origins);
    for (int32_t p = 0; p < rules->placement_count; p++) {
        for (int source = FROM_NAME; source <= FROM_PLACEMENT && !origins[p + 1]; source++) {
            int32_t origin = placement_origin(rules, p, source);
            if (known.items[tac_lower_bound(known.items, known.count, sizeof origin, origin)] ==
                origin)
                origins[p + 1] = origin;
        }
    }
    free(known.items);
    return origins;
}

static void note_site(void *sites, const tac_effect *effect)
{
    if (effect->kind == TAC_EFFECT_SPAWN) TAC_APPEND(*(tac_ints *)sites, (int32_t)effect->site);
}

static tac_ints list_sites(const tac_rules *rules)
{
    tac_ints sites = {0};
    tac_rules_visit(rules, &(tac_visitor){NULL, note_site, &sites});
    if (sites.count)
        tac_sort(sites.items, sites.count, sizeof *sites.items, tac_int_precedes, NULL);
    return sites;
}

/* Several spawns may be written alike. If fewer are now, it is not known which was edited, so none
 * of them counts as unchanged. */
static tac_ints list_unchanged_sites(const tac_rules *recorded, const tac_rules *actual)
{
    const tac_ints before = list_sites(recorded);
    const tac_ints after = list_sites(actual);
    tac_ints unchanged = {0};
    for (int32_t b = 0, a = 0; b < before.count;) {
        const int32_t site = before.items[b];
        int32_t lost = 0;
        for (; b < before.count && before.items[b] == site; b++) lost++;
        for (; a < after.count && after.items[a] <= site; a++) lost -= after.items[a] == site;
        if (lost <= 0) TAC_APPEND(unchanged, site);
    }
    TAC_FREE(before.items, after.items);
    return unchanged;
}

static bool is_unchanged(const tac_origins *o, int32_t site)
{
    int32_t at = tac_lower_bound(o->sites.items, o->sites.count, sizeof site, site);
    return at < o->sites.count && o->sites.items[at] == site;
}

void tac_origins_init(tac_origins *o, const tac_rules *recorded, const tac_rules *actual,
                      bool allows_drift)
{
    const tac_schema *schema = recorded->schema;
    *o = (tac_origins){{recorded, actual},
                       tac_allocate((size_t)schema->types.count, sizeof *o->types),
                       {list_placements(recorded, actual), list_placements(actual, recorded)},
                       list_unchanged_sites(recorded, actual),
                       recorded->revision != TAC_RULES_1_0 && actual->revision != TAC_RULES_1_0,
                       .window_count = allows_drift ? TAC_ORIGIN_WINDOWS : 1};
    for (int32_t t = 1; t < schema->types.count; t++)
        o->types[t] = tac_schema_type(actual->schema, schema->types.items[t].name);
    for (int32_t w = 0; w < TAC_ORIGIN_WINDOWS; w++)
        o->spawns[w].tolerance_ticks = window_seconds[w] * schema->tick_rate;
}

void tac_origins_free(tac_origins *o)
{
    TAC_FREE(o->types, o->sites.items);
    for (int side = 0; side < TAC_SIDES; side++)
        TAC_FREE(o->placements[side], o->entities[side].items);
    for (int32_t w = 0; w < o->window_count; w++) tac_occurrences_free(&o->spawns[w]);
}

int32_t tac_origins_lead_ticks(const tac_origins *o)
{
    return o->spawns[o->window_count - 1].tolerance_ticks;
}

tac_known_entity *tac_origins_find(const tac_origins *o, tac_side side, tac_entity id)
{
    tac_known_entity *all = o->entities[side].items;
    int32_t at = tac_lower_bound(all, o->entities[side].count, sizeof *all, id);
    return at < o->entities[side].count && all[at].id == id ? &all[at] : NULL;
}

tac_entity tac_origins_match(const tac_origins *o, tac_side side, tac_entity id)
{
    if (id <= o->last_shared_id) return id;
    const tac_known_entity *known = tac_origins_find(o, side, id);
    return known ? known->other : 0;
}

/* `spawner` is a recorded id. */
static tac_occurrence occurrence_of(const tac_origins *o, tac_side side, tac_logged_spawn spawn,
                                    tac_entity spawner, int32_t tick)
{
    const int32_t type = side == TAC_RECORDED ? o->types[spawn.type] : spawn.type;
    tac_occurrence made = {tac_spawn_kind(type, spawn.owner), spawner, tick, .name = spawn.id};
    if (is_unchanged(o, (int32_t)spawn.site)) made.kind ^= (int32_t)spawn.site;
    if (spawn.placement) made.origin = o->placements[side][spawn.placement];
    if (is_name(made.origin)) made.kind = 0;
    if (spawn.command && o->knows_commands) {
        made.origin = origin_number(FROM_COMMAND, (uint32_t)spawn.command);
        made.detail = spawner;
    }
    return made;
}

/* Commands are given on their recorded ticks, so their spawns cannot drift. */
static int32_t windows_for(const tac_origins *o, tac_logged_spawn spawn)
{
    return spawn.command && o->knows_commands ? 1 : o->window_count;
}

void tac_origins_add_recorded(tac_origins *o, const tac_spawn_log *spawns, int32_t tick)
{
    for (int32_t i = 0; i < spawns->count; i++) {
        const tac_logged_spawn spawn = spawns->items[i];
        const tac_occurrence made = occurrence_of(o, TAC_RECORDED, spawn, spawn.spawner, tick);
        TAC_APPEND(o->entities[TAC_RECORDED], (tac_known_entity){spawn.id, 0, spawn.type, tick});
        for (int32_t w = 0; w < windows_for(o, spawn); w++) TAC_APPEND(o->spawns[w].current, made);
    }
}

void tac_origins_open(tac_origins *o, int32_t tick)
{
    for (int32_t w = 0; w < o->window_count; w++) {
        tac_occurrences_expire(&o->spawns[w], tick, INT32_MAX, NULL);
        tac_occurrences_reopen(&o->spawns[w]);
    }
}

tac_entity tac_origins_claim(tac_origins *o, const tac_logged_spawn *spawn, int32_t tick)
{
    return tac_occurrences_take(&o->spawns[0],
                                occurrence_of(o, TAC_ACTUAL, *spawn, spawn->spawner, tick));
}

/* Returns false if the recorded entity has a match already that is as good. */
static bool pair(tac_origins *o, tac_known_entity *recorded, tac_known_entity *actual,
                 int32_t window)
{
    if (recorded->other && recorded->window <= window) return false;
    tac_known_entity *displaced = tac_origins_find(o, TAC_ACTUAL, recorded->other);
    if (displaced) displaced->other = 0;
    recorded->other = actual->id;
    actual->other = recorded->id;
    recorded->window = actual->window = window;
    return true;
}

static void find_match(tac_origins *o, tac_logged_spawn spawn, tac_known_entity *actual)
{
    const tac_entity spawner = tac_origins_match(o, TAC_ACTUAL, spawn.spawner);
    if (spawn.spawner && !spawner && !(spawn.command && o->knows_commands)) return;
    const tac_occurrence wanted = occurrence_of(o, TAC_ACTUAL, spawn, spawner, actual->tick);
    for (int32_t w = 0; w < windows_for(o, spawn); w++)
        for (tac_entity id = 0; (id = tac_occurrences_take(&o->spawns[w], wanted));)
            if (pair(o, tac_origins_find(o, TAC_RECORDED, id), actual, w)) return;
}

/* A change to the game may rename a type, or move a spawn to another spawner, and shift no id. So
 * two spawns of one tick that are left over are paired if they have the same id. Once ids have
 * shifted, that could be chance, and they must have the same type too. */
static void match_by_id(tac_origins *o, tac_known_entity *actual)
{
    tac_known_entity *recorded = tac_origins_find(o, TAC_RECORDED, actual->id);
    if (recorded && recorded->tick == actual->tick &&
        (!o->has_shifted || o->types[recorded->type] == actual->type))
        pair(o, recorded, actual, BY_ID);
}

void tac_origins_add_actual(tac_origins *o, const tac_spawn_log *spawns, int32_t tick)
{
    const int32_t first = o->entities[TAC_ACTUAL].count;
    const tac_entity last_seen = first ? o->entities[TAC_ACTUAL].items[first - 1].id : 0;
    for (int32_t i = 0; i < spawns->count; i++) {
        const tac_logged_spawn spawn = spawns->items[i];
        if (spawn.id <= last_seen) continue;
        TAC_APPEND(o->entities[TAC_ACTUAL], (tac_known_entity){spawn.id, 0, spawn.type, tick});
        find_match(o, spawn, &o->entities[TAC_ACTUAL].items[o->entities[TAC_ACTUAL].count - 1]);
    }
    for (int32_t i = first; i < o->entities[TAC_ACTUAL].count; i++) {
        tac_known_entity *actual = &o->entities[TAC_ACTUAL].items[i];
        if (!actual->other) match_by_id(o, actual);
        o->has_shifted |= actual->other != actual->id;
    }
}
