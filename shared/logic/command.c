/* Stores, encodes and checks commands. */
#include "logic/command.h"

#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/sort.h"
#include "base/text.h"
#include "logic/edit.h"
#include "world/fog.h"

_Static_assert(TAC_COUNT(((tac_command *)0)->arguments) == TAC_MAX_ARGUMENTS, "the public struct");

int32_t tac_command_kind(const tac_world *world, const char *name)
{
    return tac_schema_command(world->schema, name);
}

/* The commands point into `units`, so growing it means repointing them. */
static void make_room_for_units(tac_commands *list, int32_t extra)
{
    if (list->units.items && list->units.count + extra <= list->units.capacity) return;
    tac_ints moved = {0};
    TAC_RESERVE(moved, 2 * (list->units.count + extra));
    for (tac_command *command = list->items; command && command < list->items + list->count;
         command++) {
        command->units = memcpy(moved.items + moved.count, command->units,
                                (size_t)command->unit_count * sizeof(tac_entity));
        moved.count += command->unit_count;
    }
    free(list->units.items);
    list->units = moved;
}

void tac_commands_add(tac_commands *list, const tac_command *command)
{
    TAC_ASSERT(command->unit_count >= 0);
    tac_command copy = *command;
    make_room_for_units(list, copy.unit_count);
    copy.units = list->units.items + list->units.count;
    TAC_EXTEND(list->units, command->units, copy.unit_count);
    TAC_APPEND(*list, copy);
}

static bool has_lower_seat(const void *a, const void *b)
{
    return ((const tac_command *)a)->seat < ((const tac_command *)b)->seat;
}

void tac_commands_sort(tac_commands *list)
{
    tac_sort(list->items, list->count, sizeof *list->items, has_lower_seat, &list->scratch);
}

void tac_commands_clear(tac_commands *list) { list->count = list->units.count = 0; }

void tac_commands_free(tac_commands *list)
{
    TAC_FREE(list->items, list->units.items);
    tac_buffer_free(&list->scratch);
    *list = (tac_commands){0};
}

void tac_command_pack(const tac_command *command, tac_buffer *out)
{
    tac_pack_array(out, 3);
    tac_pack_int(out, command->kind);
    tac_pack_ints(out, command->arguments, command->argument_count);
    tac_pack_ints(out, command->units, command->unit_count);
}

tac_command tac_command_unpack(tac_items *items, tac_ints *units)
{
    tac_items record = tac_items_array(items, INT32_MAX);
    tac_command command = {.kind = tac_items_int(&record, 0, INT32_MAX)};
    for (tac_items list = tac_items_array(&record, TAC_MAX_ARGUMENTS); list.left;)
        command.arguments[command.argument_count++] = tac_items_int(&list, INT32_MIN, INT32_MAX);
    units->count = 0;
    for (tac_items list = tac_items_array(&record, TAC_MAX_UNITS); list.left;)
        TAC_APPEND(*units, tac_items_int(&list, INT32_MIN, INT32_MAX));
    command.units = units->items;
    command.unit_count = units->count;
    return command;
}

bool tac_refuse(tac_verdict *verdict, tac_refusal refusal, const char *format, ...)
{
    TAC_ASSERT(refusal != TAC_ACCEPTED);
    char reason[2 * sizeof verdict->reason];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    verdict->refusal = refusal;
    tac_text_copy_printable(verdict->reason, sizeof verdict->reason, reason, strlen(reason));
    return false;
}

static bool check_range(const tac_argument *argument, int32_t value, tac_verdict *verdict)
{
    if (value >= argument->low && value <= argument->high) return true;
    if (argument->kind != TAC_FIXED)
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s is %d, but must be from %d to %d",
                          argument->name, value, argument->low, argument->high);
    tac_fixed_text texts[] = {tac_fixed_format(value), tac_fixed_format(argument->low),
                              tac_fixed_format(argument->high)};
    return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s is %s, but must be from %s to %s",
                      argument->name, texts[0].text, texts[1].text, texts[2].text);
}

bool tac_command_check_form(const tac_schema *schema, const tac_command *command,
                            tac_verdict *verdict)
{
    if (command->kind < 0 || command->kind >= schema->commands.count)
        return tac_refuse(verdict, TAC_REFUSED_MALFORMED, "the game has no command number %d",
                          command->kind);
    const tac_signature *signature = &schema->commands.items[command->kind];
    if (command->argument_count != signature->argument_count)
        return tac_refuse(verdict, TAC_REFUSED_MALFORMED, "%s takes %d arguments, not %d",
                          signature->name, signature->argument_count, command->argument_count);
    if (command->unit_count < 0 || command->unit_count > signature->max_units)
        return tac_refuse(verdict, TAC_REFUSED_MALFORMED, "%s takes at most %d units, not %d",
                          signature->name, signature->max_units, command->unit_count);
    if (signature->max_units && !command->unit_count)
        return tac_refuse(verdict, TAC_REFUSED_MALFORMED, "%s needs at least one unit",
                          signature->name);
    for (int32_t a = 0; a < signature->argument_count; a++)
        if (!check_range(&signature->arguments[a], command->arguments[a], verdict)) return false;
    return true;
}

static bool check_reference(const tac_world *world, int32_t seat, const tac_argument *argument,
                            int32_t value, tac_verdict *verdict)
{
    const tac_schema *schema = world->schema;
    if (!value && argument->optional) return true;
    int32_t type = argument->kind == TAC_TYPE ? value : tac_world_type_of(world, value);
    /* A hidden entity gets the same answer as a dead one, so that a refusal leaks nothing. A
     * sandbox has no secrets. */
    if (argument->kind == TAC_ENTITY && !tac_world_shows(world, value, seat) &&
        tac_schema_command(schema, tac_edit_name(TAC_EDIT_REVIVE)) < 0)
        type = 0;
    if (type <= 0 || type >= schema->types.count)
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s must be %s", argument->name,
                          argument->kind == TAC_TYPE ? "a type"
                          : schema->has_fog          ? "a living entity that you can see"
                                                     : "a living entity");
    if (argument->own && tac_world_owner(world, value) != seat)
        return tac_refuse(verdict, TAC_REFUSED_NOT_YOURS,
                          "%s must be your own, and entity %d is not", argument->name, value);
    if (argument->has >= 0 && !tac_type_part(&schema->types.items[type], argument->has))
        return tac_refuse(verdict, TAC_REFUSED_ARGUMENT, "%s must have %s, and a %s does not",
                          argument->name, schema->components.items[argument->has].name,
                          schema->types.items[type].name);
    return true;
}

bool tac_command_check_rights(const tac_world *world, const tac_command *command,
                              tac_verdict *verdict)
{
    if (command->seat < 1 || command->seat > tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_SEATS))
        return tac_refuse(verdict, TAC_REFUSED_MALFORMED, "the match has no seat %d",
                          command->seat);
    for (int32_t u = 0; u < command->unit_count; u++) {
        tac_entity unit = command->units[u];
        if (tac_world_shows(world, unit, command->seat) &&
            tac_world_owner(world, unit) != command->seat)
            return tac_refuse(verdict, TAC_REFUSED_NOT_YOURS, "entity %d is not yours", unit);
    }
    return tac_command_check_arguments(world, command, verdict);
}

bool tac_command_check_arguments(const tac_world *world, const tac_command *command,
                                 tac_verdict *verdict)
{
    TAC_ASSERT(command->kind >= 0 && command->kind < world->schema->commands.count);
    const tac_signature *signature = &world->schema->commands.items[command->kind];
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        bool refers = argument->kind == TAC_ENTITY || argument->kind == TAC_TYPE;
        if (refers &&
            !check_reference(world, command->seat, argument, command->arguments[a], verdict))
            return false;
    }
    return true;
}
