/* The public handle of a list of commands, and building commands by name. */
#include <string.h>

#include "base/text.h"
#include "logic/command.h"
#include <tactus/reflect.h>

tac_commands *tac_commands_create(void) { return TAC_NEW(tac_commands); }

void tac_commands_destroy(tac_commands *commands)
{
    if (commands) tac_commands_free(commands);
    free(commands);
}

int32_t tac_commands_count(const tac_commands *commands) { return commands->count; }

const tac_command *tac_commands_at(const tac_commands *commands, int32_t index)
{
    return index >= 0 && index < commands->count ? &commands->items[index] : NULL;
}

bool tac_commands_add_named(tac_commands *commands, const tac_world *world, int32_t seat,
                            const char *name, const tac_entity *units, int32_t unit_count,
                            tac_error *error)
{
    int32_t kind = tac_command_kind(world, name);
    if (kind >= 0) {
        const tac_signature *signature = &world->schema->commands.items[kind];
        tac_command command = {kind, seat, .argument_count = signature->argument_count,
                               .unit_count = unit_count, .units = units};
        for (int32_t a = 0; a < signature->argument_count; a++)
            command.arguments[a] = signature->arguments[a].default_value;
        tac_commands_add(commands, &command);
        return true;
    }
    tac_suggestion near = {.word = name};
    for (kind = 0; kind < tac_command_count(world); kind++)
        tac_suggestion_consider(&near, tac_command_name(world, kind));
    return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "the game has no command '%s'%s", name,
                    tac_suggestion_phrase(&near));
}

bool tac_commands_set(tac_commands *commands, const tac_world *world, const char *name,
                      int32_t value, tac_error *error)
{
    if (!commands->count)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "add a command before setting its arguments");
    tac_command *command = &commands->items[commands->count - 1];
    tac_suggestion near = {.word = name};
    const tac_argument *argument = NULL;
    for (int32_t a = 0; (argument = tac_command_argument(world, command->kind, a)); a++) {
        tac_suggestion_consider(&near, argument->name);
        if (strcmp(argument->name, name) != 0) continue;
        command->arguments[a] = value;
        return true;
    }
    return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "the command has no argument '%s'%s", name,
                    tac_suggestion_phrase(&near));
}
