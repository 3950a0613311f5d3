/* Finds and stops the deciders that removals and changes of type take away.
 *
 * Exits run in rounds, since they may remove further entities. Nothing is removed until the last
 * round is over, so an exit can read any entity that departs with its own. A decider stops only
 * once, and none starts meanwhile, so the rounds come to an end. */
#include "logic/deciders/exits.h"

#include <stddef.h>

#include "base/sort.h"

static bool runs_deciders(const tac_decider *decider)
{
    uint32_t any = 0;
    for (int word = 0; word < TAC_MAX_RUNS_WORDS; word++) any |= decider->nested.words[word];
    return any;
}

void tac_exits_analyse(tac_rules *rules, tac_arena *arena)
{
    if (rules->revision == TAC_RULES_1_0) return; /* it stopped none */
    tac_exit_rules *exits = &rules->exits;
    exits->stages = TAC_ARENA_NEW(arena, int32_t, rules->stage_count);
    exits->on_removal = TAC_ARENA_NEW(arena, bool, rules->schema->types.count);
    exits->on_becoming = TAC_ARENA_NEW(arena, bool, rules->schema->types.count);
    for (int32_t s = 0; s < rules->stage_count; s++) {
        const tac_decider *decider = rules->stages[s].decider;
        if (!decider || !(decider->has_exits || runs_deciders(decider))) continue;
        exits->stages[exits->stage_count++] = s;
        const tac_component *component = &rules->schema->components.items[decider->component];
        for (int32_t i = 0; i < component->type_count; i++) {
            exits->on_removal[component->types[i]] |= decider->has_exits;
            exits->on_becoming[component->types[i]] = true;
        }
    }
}

static bool any_alive(const tac_world *world, const bool *types)
{
    for (int32_t type = TAC_WORLD_TYPE + 1; type < world->schema->types.count; type++)
        if (types[type] && world->tables[type].alive) return true;
    return false;
}

static void add_departure(tac_run *run, tac_entity entity, int32_t becomes, const bool *types)
{
    const tac_place *place = entity > 0 ? tac_world_locate(run->world, entity) : NULL;
    if (place && types[place->type])
        TAC_APPEND(run->deciders.departures, (tac_departure){place->type, place->row, becomes});
}

/* How much of each queue earlier rounds have dealt with. */
typedef struct progress {
    int32_t removals, spawns;
} progress;

/* Lists the departures that are new since the last round, and returns whether there are any. They
 * are sorted by type and row, since the order of the removals depends on how rows were batched. */
static bool list_departures(tac_run *run, progress *done)
{
    const tac_exit_rules *exits = &run->rules->exits;
    tac_changes *changes = &run->changes;
    run->deciders.departures.count = 0;
    if (done->removals < changes->removals.count && any_alive(run->world, exits->on_removal))
        for (int32_t i = done->removals; i < changes->removals.count; i++)
            add_departure(run, changes->removals.items[i], 0, exits->on_removal);
    if (done->spawns < changes->spawns.count && any_alive(run->world, exits->on_becoming))
        for (int32_t i = done->spawns; i < changes->spawns.count; i++)
            if (changes->spawns.items[i].type != TAC_SAME_TYPE)
                add_departure(run, changes->spawns.items[i].becomes, changes->spawns.items[i].type,
                              exits->on_becoming);
    *done = (progress){changes->removals.count, changes->spawns.count};
    if (!run->deciders.departures.count) return false;

    static const size_t keys[] = {offsetof(tac_departure, row), offsetof(tac_departure, type)};
    for (int32_t k = 0; k < TAC_COUNT(keys); k++)
        tac_sort_by_key(run->deciders.departures.items, run->deciders.departures.count,
                        sizeof(tac_departure), (tac_sort_key){keys[k]}, &changes->scratch);
    return true;
}

/* Lists the rows where the decider must stop, among the departures of one type from `*next` on. */
static int32_t list_rows(const tac_run *run, const tac_decider *decider, int32_t *next,
                         int32_t *rows)
{
    const tac_type *types = run->schema->types.items;
    const int32_t type = run->deciders.departures.items[*next].type;
    const tac_column *columns = tac_decider_columns(run, decider, type);
    int32_t count = 0;
    for (; *next < run->deciders.departures.count &&
           run->deciders.departures.items[*next].type == type;
         ++*next) {
        tac_departure d = run->deciders.departures.items[*next];
        if (!columns || !columns[TAC_FIELD_RUNNING].values[d.row] ||
            (count && rows[count - 1] == d.row))
            continue;
        if (d.becomes ? !tac_type_part(&types[d.becomes], decider->component) : decider->has_exits)
            rows[count++] = d.row;
    }
    return count;
}

static void halt_directly(tac_run *run, const tac_decider *decider, int32_t type, int32_t row)
{
    tac_scope scope;
    tac_agent agent;
    tac_scope_enter_row(&scope, run, type, row);
    scope.direct = true;
    tac_journal_save_entities(&run->journal, run->world, &scope.self, 1);
    if (tac_agent_find(&agent, &scope, decider)) tac_agent_halt(&agent);
}

static void run_stage(tac_run *run, const tac_stage *stage, bool direct)
{
    tac_stack_mark mark = run->vm.stack.top;
    int32_t *rows = TAC_STACK_NEW(&run->vm.stack, int32_t, run->deciders.departures.count);
    bool has_begun = false;
    for (int32_t next = 0; next < run->deciders.departures.count;) {
        int32_t type = run->deciders.departures.items[next].type;
        int32_t count = list_rows(run, stage->decider, &next, rows);
        if (!count) continue;
        if (!direct && !has_begun) tac_run_freeze(run, &stage->freeze);
        has_begun = true;
        if (!direct) tac_agents_halt(run, stage->decider, type, rows, count);
        for (int32_t i = 0; direct && i < count; i++)
            halt_directly(run, stage->decider, type, rows[i]);
    }
    if (has_begun) tac_run_flush(run, direct ? NULL : &stage->freeze);
    run->vm.stack.top = mark;
}

/* An outer decider's stage comes first, and it stops the deciders that it runs before its own
 * exit. */
void tac_exits_run(tac_run *run, bool direct)
{
    const tac_exit_rules *exits = &run->rules->exits;
    progress done = {0};
    while (exits->stage_count && list_departures(run, &done))
        for (int32_t i = 0; i < exits->stage_count; i++)
            run_stage(run, &run->rules->stages[exits->stages[i]], direct);
}
