/* Running a game's own computer player in a private world. */
#include "match/game_ai.h"

#include <string.h>

#include "base/random.h"
#include "base/simd.h"
#include "logic/rules.h"
#include "sim/sim.h"
#include "world/fog.h"

/* Imagined entities take ids that a match is unlikely ever to reach, in the last slots of the
 * largest entity directory. Pages of the directory that are never touched take no memory. */
enum { ID_SPAN = 1 << 22, IMAGINED_IDS = 1 << 16, FIRST_ID = (1 << 30) - IMAGINED_IDS };

struct tac_game_ai {
    tac_run run;
    const tac_level *level;
    int32_t seat;
    int64_t next_tick; /* 0 until it has first thought */
    tac_ints stages;   /* the stages that an imagined type takes part in */
    tac_commands sent, commands;
    tac_changes set_aside; /* the AI's queued removals and spawns, while commands run */
    tac_ints units, remembered;
    tac_logger *match_log;        /* where its own entities' messages go, or NULL */
    tac_refused_command *refused; /* where a command that it drops goes, or NULL */
};

static bool takes_part(const tac_rules *rules, const tac_stage *stage)
{
    if (stage->component < 0) return true;
    const tac_component *component = &rules->schema->components.items[stage->component];
    for (int32_t i = 0; i < component->type_count; i++)
        if (rules->computer.imagined[component->types[i]]) return true;
    return false;
}

tac_game_ai *tac_game_ai_create(const tac_content *content, int32_t seat, uint64_t seed,
                                int32_t level)
{
    const tac_rules *rules = tac_content_rules(content);
    const tac_computer *computer = &rules->computer;
    if (!computer->level_count) return NULL;
    tac_game_ai *ai = TAC_NEW(tac_game_ai);
    tac_world *world = tac_world_create(rules->schema);
    tac_run_init(&ai->run, rules, world, tac_mix64(tac_mix64(seed) + (uint64_t)seat),
                 tac_simd_available());
    ai->run.outbox = &ai->sent;
    ai->seat = seat;
    ai->level =
        &computer
             ->levels[level >= 1 && level <= computer->level_count ? level - 1 : computer->usual];
    for (int32_t s = 0; s < rules->stage_count; s++)
        if (takes_part(rules, &rules->stages[s])) TAC_APPEND(ai->stages, s);

    tac_world_begin(world, seat);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_ID_SPAN, ID_SPAN);
    tac_world_set(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID, FIRST_ID);
    tac_directory_fit(world);
    tac_world_spawn(world, ai->level->type, seat);
    return ai;
}

void tac_game_ai_report_to(tac_game_ai *ai, tac_sim *sim, tac_refused_command *refused)
{
    ai->refused = refused;
    tac_vm_report_to(&ai->run.vm, tac_sim_run(sim)->vm.location, 0);
    ai->match_log = &tac_sim_run(sim)->players_log;
    ai->run.log.is_on = true;
}

void tac_game_ai_destroy(tac_game_ai *ai)
{
    if (!ai) return;
    tac_run_free(&ai->run);
    tac_world_destroy(ai->run.world);
    tac_changes_free(&ai->set_aside);
    tac_commands_free(&ai->sent);
    tac_commands_free(&ai->commands);
    free(ai->stages.items);
    free(ai->units.items);
    free(ai->remembered.items);
    free(ai);
}

/* Sets the fog bits of the entities that the seat only remembers, so that sees() is false for
 * them. */
static void set_remembered_fog(tac_game_ai *ai, int32_t hidden)
{
    tac_world *own = ai->run.world;
    for (int32_t i = 0; own->schema->has_fog && i < 2 * ai->remembered.count; i++)
        tac_world_set(own, ai->remembered.items[i / 2], own->schema->fog_field + i % 2, hidden);
}

static void update_world(tac_game_ai *ai, const tac_world *world)
{
    tac_world *own = ai->run.world;
    set_remembered_fog(ai, 0);
    tac_world_project_except(own, world, tac_view_filter_of_seat(own->schema, ai->seat),
                             ai->run.rules->computer.imagined);
    tac_world_add_remembered(own, ai->seat, &ai->remembered);
    set_remembered_fog(ai, -1);
    if (tac_world_get(own, TAC_WORLD_ID, TAC_MATCH_LAST_ID) >= FIRST_ID + IMAGINED_IDS / 2)
        tac_world_set(own, TAC_WORLD_ID, TAC_MATCH_LAST_ID, FIRST_ID);
    tac_run_world_replaced(&ai->run);
}

static bool is_same_but_for_units(const tac_command *a, const tac_command *b)
{
    return a->kind == b->kind && a->unit_count && b->unit_count &&
           !memcmp(a->arguments, b->arguments, sizeof a->arguments);
}

/* An entity that a command has spawned in the AI's world will have another id in the match. */
static bool is_in_the_match(tac_entity entity) { return entity <= FIRST_ID; }

static bool names_only_real_entities(const tac_signature *signature, const tac_command *command)
{
    for (int32_t a = 0; a < signature->argument_count; a++)
        if (signature->arguments[a].kind == TAC_ENTITY && !is_in_the_match(command->arguments[a]))
            return false;
    return true;
}

static void swap_changes(tac_game_ai *ai)
{
    tac_changes changes = ai->run.changes;
    ai->run.changes = ai->set_aside;
    ai->set_aside = changes;
}

/* Merges consecutive commands that differ only in their units, and runs each in the AI's own world.
 * That drops most commands that would be refused, and lets later stages see what they cost. */
static void try_commands(tac_game_ai *ai)
{
    const tac_commands *sent = &ai->sent;
    if (!sent->count) return;
    swap_changes(ai);
    ai->run.log.is_on = false; /* the commands log when they run in the match */
    for (int32_t i = 0; i < sent->count;) {
        tac_command command = sent->items[i];
        const tac_signature *signature = &ai->run.world->schema->commands.items[command.kind];
        ai->units.count = 0;
        do {
            if (sent->items[i].unit_count && is_in_the_match(sent->items[i].units[0]))
                TAC_APPEND(ai->units, sent->items[i].units[0]);
        } while (++i < sent->count && ai->units.count < signature->max_units &&
                 is_same_but_for_units(&command, &sent->items[i]));
        if (signature->input == TAC_INPUT_AXIS)
            command.arguments[0] = tac_min(tac_max(command.arguments[0], -TAC_ONE), TAC_ONE);
        command.seat = ai->seat;
        command.units = ai->units.items;
        command.unit_count = ai->units.count;
        tac_verdict verdict;
        if (names_only_real_entities(signature, &command))
            tac_command_run(&ai->run, &command, (uint32_t)ai->commands.count, &verdict);
        else
            tac_refuse(&verdict, TAC_REFUSED_ARGUMENT, "it names an entity that is only imagined");
        if (!verdict.refusal)
            tac_commands_add(&ai->commands, &command);
        else if (ai->refused)
            *ai->refused = (tac_refused_command){command, verdict};
    }
    ai->run.log.is_on = ai->match_log != NULL;
    swap_changes(ai);
    tac_commands_clear(&ai->sent);
}

const tac_commands *tac_game_ai_think(tac_game_ai *ai, const tac_world *world, int32_t tick)
{
    int32_t every = ai->level->every;
    tac_commands_clear(&ai->commands);
    /* Each seat starts on a different tick, to spread the work. */
    if (!ai->next_tick) ai->next_tick = (int64_t)tick + 1 + (ai->seat - 1) % every;
    if (tick < ai->next_tick && tick >= ai->next_tick - every) return &ai->commands;
    ai->next_tick = (int64_t)tick + every;
    update_world(ai, world);
    tac_run_location *location = ai->run.vm.location;
    for (int32_t i = 0; i < ai->stages.count; i++) {
        if (location)
            tac_run_location_enter(location, world->tick, ai->seat, ai->stages.items[i] + 1);
        ai->run.world->tick = tick;
        tac_stage_run(&ai->run, ai->stages.items[i]);
        ai->run.world->tick = world->tick; /* which is what a command's requirements read */
        try_commands(ai);
    }
    ai->run.world->tick = tick;
    tac_run_commit(&ai->run);
    if (ai->match_log)
        tac_logger_forward(ai->match_log, &ai->run.log, FIRST_ID, ai->seat, world->tick);
    if (location) tac_run_location_leave(location);
    return &ai->commands;
}
