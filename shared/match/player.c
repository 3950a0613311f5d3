/* A computer player: the game's own (game_ai.h), or the random player, which builds seeded commands
 * from nothing but the game's declarations. Both read only what their seat is shown, so they play
 * the same on a mirror's world as on the whole one. */
#include <tactus/match.h>

#include "base/random.h"
#include "match/computers.h"
#include "match/game_ai.h"
#include "match/random_inputs.h"
#include "world/fog.h"

enum {
    COMMANDS_PER_SECOND = 3,
    MOST_UNITS = 32, /* in one command, as a person might select */
    TRIES = 4,       /* at finding a command that has something to act on */
    NONE_ONE_IN = 4, /* how often an optional argument is left out */
};

struct tac_player {
    const tac_schema *schema; /* the schema of the first world that it is shown */
    int32_t seat;
    tac_rng rng;
    int64_t total_weight;
    int64_t next_tick;
    uint32_t sequence;
    tac_ints choices, units;
    tac_filtered filtered;
    tac_game_ai *ai;    /* NULL for the random player */
    tac_inputs *inputs; /* made from the first world that it is shown */
    int32_t last_tick;
    int64_t idle_ticks; /* in all the waits that it has seen */
    TAC_ARRAY(tac_random_input) random_inputs;
};

tac_player *tac_player_create(const tac_content *content, int32_t seat, uint64_t seed,
                              int32_t level)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS);
    tac_player *player = TAC_NEW(tac_player);
    player->seat = seat;
    player->rng.state = tac_mix64(tac_mix64(seed) + (uint64_t)seat);
    if (content) player->ai = tac_game_ai_create(content, seat, seed, level);
    return player;
}

/* An input's weight says how often it changes, and takes nothing from the other commands. */
static int32_t weight_of(const tac_signature *signature)
{
    return signature->input ? 0 : tac_max(signature->bot_weight, 0);
}

static void learn_commands(tac_player *player, const tac_world *world)
{
    const tac_schema *schema = player->schema = world->schema;
    player->inputs = tac_inputs_create(world, player->seat);
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < schema->commands.count; kind++) {
        const tac_signature *signature = &schema->commands.items[kind];
        player->total_weight += weight_of(signature);
        if (signature->input && signature->bot_weight > 0)
            TAC_APPEND(player->random_inputs, (tac_random_input){kind, .is_down = true});
    }
}

void tac_player_destroy(tac_player *player)
{
    if (!player) return;
    tac_game_ai_destroy(player->ai);
    tac_filtered_free(&player->filtered);
    tac_inputs_destroy(player->inputs);
    free(player->random_inputs.items);
    free(player->choices.items);
    free(player->units.items);
    free(player);
}

static bool type_has(const tac_schema *schema, int32_t type, int32_t component)
{
    return component < 0 || tac_type_part(&schema->types.items[type], component);
}

/* Lists the seat's entities that have the component. Reading their owner columns costs far less
 * than a tick does. */
static void list_own(const tac_player *player, const tac_world *world, int32_t has, tac_ints *own)
{
    own->count = 0;
    for (int32_t type = 1; type < player->schema->types.count; type++) {
        const tac_table *table = &world->tables[type];
        if (!table->alive || !type_has(player->schema, type, has)) continue;
        const int32_t *owners = table->columns[TAC_COLUMN_OWNER].values;
        for (int32_t row = 0; row < table->rows; row++)
            if (owners[row] == player->seat)
                TAC_APPEND(*own, table->columns[TAC_COLUMN_ID].values[row]);
    }
}

static int32_t pick_choice(tac_player *player)
{
    const tac_ints *choices = &player->choices;
    return choices->count ? choices->items[tac_rng_between(&player->rng, 0, choices->count - 1)]
                          : 0;
}

static int32_t pick_type(tac_player *player, int32_t has)
{
    player->choices.count = 0;
    for (int32_t type = 1; type < player->schema->types.count; type++)
        if (type_has(player->schema, type, has)) TAC_APPEND(player->choices, type);
    return pick_choice(player);
}

/* Picks a table, weighted by its number of entities, and then the first living row at or after a
 * random one. */
static tac_entity pick_anyone(tac_player *player, const tac_world *world, int32_t has)
{
    int32_t chosen = 0;
    int32_t seen = 0;
    for (int32_t type = 1; type < player->schema->types.count; type++) {
        int32_t alive = world->tables[type].alive;
        if (!alive || !type_has(player->schema, type, has)) continue;
        seen += alive;
        if (tac_rng_between(&player->rng, 1, seen) <= alive) chosen = type;
    }
    if (!chosen) return 0;
    const tac_table *table = &world->tables[chosen];
    const tac_entity *ids = table->columns[TAC_COLUMN_ID].values;
    int32_t row = tac_rng_between(&player->rng, 0, table->rows - 1);
    while (!ids[row]) row = (row + 1) % table->rows;
    return ids[row];
}

static bool pick_argument(tac_player *player, const tac_world *world, const tac_argument *argument,
                          int32_t *value)
{
    if (argument->kind != TAC_ENTITY && argument->kind != TAC_TYPE) {
        *value = tac_rng_between(&player->rng, argument->low, argument->high);
        return true;
    }
    if (argument->optional && tac_rng_between(&player->rng, 1, NONE_ONE_IN) == 1) {
        *value = 0;
    } else if (argument->kind == TAC_TYPE) {
        *value = pick_type(player, argument->has);
    } else if (argument->own) {
        list_own(player, world, argument->has, &player->choices);
        *value = pick_choice(player);
    } else {
        *value = pick_anyone(player, world, argument->has);
    }
    return *value || argument->optional;
}

/* Shuffles some of the seat's units to the front of `units`, and returns how many. */
static int32_t pick_units(tac_player *player, const tac_world *world,
                          const tac_signature *signature)
{
    tac_ints *units = &player->units;
    list_own(player, world, signature->units_have, units);
    if (!units->count) return 0;
    int32_t most = tac_min(tac_min(signature->max_units, MOST_UNITS), units->count);
    int32_t count = tac_rng_between(&player->rng, 1, most);
    for (int32_t i = 0; i < count && i < units->count; i++) {
        int32_t other = tac_rng_between(&player->rng, i, units->count - 1);
        tac_entity unit = units->items[other];
        units->items[other] = units->items[i];
        units->items[i] = unit;
    }
    return count;
}

static int32_t pick_kind(tac_player *player)
{
    int64_t left = (int64_t)(tac_rng_next(&player->rng) % (uint64_t)player->total_weight);
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED;; kind++) {
        left -= weight_of(&player->schema->commands.items[kind]);
        if (left < 0) return kind;
    }
}

static bool pick_command(tac_player *player, const tac_world *world, tac_command *command)
{
    *command = (tac_command){.kind = pick_kind(player), .seat = player->seat};
    const tac_signature *signature = &player->schema->commands.items[command->kind];
    if (signature->max_units) {
        command->unit_count = pick_units(player, world, signature);
        command->units = player->units.items;
        if (!command->unit_count) return false;
    }
    command->argument_count = signature->argument_count;
    for (int32_t a = 0; a < signature->argument_count; a++)
        if (!pick_argument(player, world, &signature->arguments[a], &command->arguments[a]))
            return false;
    return true;
}

static const tac_world *view_of(tac_player *player, const tac_world *world)
{
    return tac_world_filter(&player->filtered, world,
                            tac_view_filter_of_seat(player->schema, player->seat));
}

static void change_inputs_at_random(tac_player *player, const tac_world *world)
{
    const tac_schema *schema = player->schema;
    for (int32_t i = 0; i < player->random_inputs.count; i++) {
        tac_random_input *input = &player->random_inputs.items[i];
        if (world->tick < input->next_tick) continue;
        tac_entity aim = 0;
        if (schema->commands.items[input->kind].input == TAC_INPUT_POINTER &&
            schema->position[0] >= 0)
            aim = pick_anyone(player, view_of(player, world),
                              schema->fields.items[schema->position[0]].component);
        tac_random_input_change(input, player->inputs, &player->rng, world, aim);
    }
}

void tac_player_pass_idle_tick(tac_player *player) { player->idle_ticks++; }

/* Returns the tick that the match would be at if it had never waited. */
static int32_t own_tick(const tac_player *player, const tac_world *world)
{
    return tac_int_saturate(world->tick + player->idle_ticks);
}

static void play_at_random(tac_player *player, const tac_world *world, tac_commands *out)
{
    change_inputs_at_random(player, world);
    int32_t tick = own_tick(player, world);
    if (!player->total_weight || tick < player->next_tick) return;
    world = view_of(player, world);
    int32_t longest_pause = tac_max(2 * player->schema->tick_rate / COMMANDS_PER_SECOND - 1, 1);
    player->next_tick = (int64_t)tick + tac_rng_between(&player->rng, 1, longest_pause);

    for (int32_t try = 0; try < TRIES; try++) {
        tac_command command;
        if (!pick_command(player, world, &command)) continue;
        tac_commands_add(out, &command);
        return;
    }
}

void tac_player_report_to(tac_player *player, tac_sim *sim, tac_refused_command *refused)
{
    if (player->ai) tac_game_ai_report_to(player->ai, sim, refused);
}

/* Inputs that were set before another command are given before it, since it may read them. */
static void play_the_games_own(tac_player *player, const tac_world *world, tac_commands *out)
{
    const tac_commands *commands = tac_game_ai_think(player->ai, world, own_tick(player, world));
    for (int32_t i = 0; i < commands->count; i++) {
        const tac_command *command = &commands->items[i];
        if (tac_inputs_set(player->inputs, command->kind, command->arguments[0],
                           command->arguments[1]))
            continue;
        tac_inputs_flush(player->inputs, out);
        tac_commands_add(out, command);
    }
}

void tac_player_think(tac_player *player, const tac_world *world, tac_commands *out)
{
    if (tac_world_ended(world)) return;
    const int32_t first = out->count;
    if (!player->schema) {
        /* A new player does not inherit what the seat's last player was holding. */
        learn_commands(player, world);
        tac_inputs_release(player->inputs);
        tac_inputs_flush(player->inputs, out);
    }
    if (world->tick < player->last_tick) tac_inputs_resync(player->inputs, world, NULL);
    player->last_tick = world->tick;
    (player->ai ? play_the_games_own : play_at_random)(player, world, out);
    tac_inputs_flush(player->inputs, out);
    for (int32_t i = first; i < out->count; i++) out->items[i].sequence = ++player->sequence;
}
