/* Keeping an episode's commands, and simulating them again into a replay. */
#include "env/episode.h"

#include "base/arrays.h"
#include "logic/command.h"

/* A command is packed as these values, followed by its arguments and then its units. */
enum { TICK, KIND, SEAT, ARGUMENT_COUNT, UNIT_COUNT, HEAD_SIZE };

void tac_episode_add(tac_episode *episode, const tac_command *command)
{
    tac_ints *packed = &episode->commands;
    TAC_RESERVE(*packed, packed->count + HEAD_SIZE + command->argument_count + command->unit_count);
    int32_t *next = packed->items + packed->count;
    next[TICK] = episode->ticks;
    next[KIND] = command->kind;
    next[SEAT] = command->seat;
    next[ARGUMENT_COUNT] = command->argument_count;
    next[UNIT_COUNT] = command->unit_count;
    next += HEAD_SIZE;
    for (int32_t a = 0; a < command->argument_count; a++) *next++ = command->arguments[a];
    for (int32_t u = 0; u < command->unit_count; u++) *next++ = command->units[u];
    packed->count = (int32_t)(next - packed->items);
}

/* Reads the command at `*at`, and moves past it. Its units point into the episode. */
static tac_command unpack(const tac_episode *episode, int32_t *at)
{
    const int32_t *head = episode->commands.items + *at;
    tac_command command = {head[KIND], head[SEAT], .argument_count = head[ARGUMENT_COUNT],
                           .unit_count = head[UNIT_COUNT],
                           .units = head + HEAD_SIZE + head[ARGUMENT_COUNT]};
    memcpy(command.arguments, head + HEAD_SIZE, (size_t)command.argument_count * sizeof *head);
    *at += HEAD_SIZE + command.argument_count + command.unit_count;
    return command;
}

bool tac_episode_record(const tac_episode *episode, const tac_content *content,
                        const char *const *names, int32_t seats, const tac_sink *sink,
                        tac_error *error)
{
    TAC_ASSERT(episode->exists);
    tac_sim *sim = tac_sim_create(&(tac_sim_desc){content, episode->seed, seats}, error);
    if (!sim) return false;
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){*sink, sim, names});
    tac_commands commands = {0};
    uint32_t sequences[TAC_MAX_SEATS] = {0};
    for (int32_t tick = 1, at = 0; tick <= episode->ticks && !tac_recorder_failed(recorder);
         tick++) {
        tac_commands_clear(&commands);
        while (at < episode->commands.count && episode->commands.items[at + TICK] == tick) {
            tac_command command = unpack(episode, &at);
            command.sequence = ++sequences[command.seat - 1];
            tac_commands_add(&commands, &command);
        }
        tac_recorder_before_step(recorder, commands.items, commands.count);
        tac_sim_step(sim, commands.items, commands.count);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    const bool is_written = tac_recorder_finish(recorder, error);
    tac_commands_free(&commands);
    tac_sim_destroy(sim);
    return is_written;
}
