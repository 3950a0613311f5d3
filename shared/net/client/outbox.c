/* Keeping a client's commands, and working out which of them may have been lost. */
#include "net/client/outbox.h"

enum { KEPT_UNITS = 64 * TAC_MAX_UNITS };

static void erase(tac_outbox *outbox, int32_t place)
{
    tac_command *command = &outbox->commands.items[place];
    outbox->unit_count -= command->unit_count;
    free((void *)command->units);
    memmove(command, command + 1, (size_t)(--outbox->commands.count - place) * sizeof *command);
    int32_t *tick = &outbox->ticks.items[place];
    memmove(tick, tick + 1, (size_t)(--outbox->ticks.count - place) * sizeof *tick);
}

const tac_command *tac_outbox_add(tac_outbox *outbox, const tac_command *command, int32_t tick)
{
    if (outbox->last == TAC_MAX_SEQUENCE) return NULL;
    while (outbox->commands.count == TAC_KEPT_COMMANDS ||
           outbox->unit_count + command->unit_count > KEPT_UNITS) {
        if (outbox->commands.items[0].sequence > outbox->settled) return NULL;
        outbox->evicted = outbox->commands.items[0].sequence;
        erase(outbox, 0);
    }
    tac_entity *units = tac_allocate((size_t)command->unit_count, sizeof *units);
    for (int32_t i = 0; i < command->unit_count; i++) units[i] = command->units[i];
    tac_command copy = *command;
    copy.sequence = ++outbox->last;
    copy.units = units;
    outbox->unit_count += copy.unit_count;
    TAC_APPEND(outbox->commands, copy);
    TAC_APPEND(outbox->ticks, tick);
    return &outbox->commands.items[outbox->commands.count - 1];
}

void tac_outbox_list(const tac_outbox *outbox, uint32_t after, uint32_t last,
                     tac_commands *commands, tac_ints *ticks)
{
    tac_commands_clear(commands);
    if (ticks) ticks->count = 0;
    int32_t i = outbox->commands.count;
    while (i && outbox->commands.items[i - 1].sequence > after) i--;
    for (; i < outbox->commands.count && outbox->commands.items[i].sequence <= last; i++) {
        tac_commands_add(commands, &outbox->commands.items[i]);
        if (ticks) TAC_APPEND(*ticks, outbox->ticks.items[i]);
    }
}

bool tac_outbox_remove(tac_outbox *outbox, uint32_t sequence)
{
    for (int32_t i = outbox->commands.count - 1; i >= 0; i--) {
        if (outbox->commands.items[i].sequence != sequence) continue;
        erase(outbox, i);
        return true;
    }
    return false;
}

void tac_outbox_settle(tac_outbox *outbox, uint32_t sequence)
{
    if (sequence > outbox->settled && sequence <= outbox->last) outbox->settled = sequence;
}

bool tac_outbox_is_settled(const tac_outbox *outbox)
{
    int32_t count = outbox->commands.count;
    return !count || outbox->commands.items[count - 1].sequence <= outbox->settled;
}

tac_sequences tac_outbox_rewind(tac_outbox *outbox, uint32_t sequence)
{
    for (int32_t i = 0; i < outbox->ticks.count; i++) outbox->ticks.items[i] = 0;
    if (outbox->settled > sequence) outbox->settled = sequence;
    /* A client that has been restarted goes on from the number that it had reached before. */
    if (outbox->last < sequence)
        outbox->last = outbox->settled = outbox->accounted = outbox->evicted = sequence;
    uint32_t safe = sequence > outbox->accounted ? sequence : outbox->accounted;
    if (outbox->evicted <= safe) return (tac_sequences){0};
    tac_sequences lost = {safe + 1, outbox->evicted};
    outbox->accounted = outbox->evicted;
    return lost;
}

void tac_outbox_unsettle(tac_outbox *outbox) { outbox->settled = outbox->accounted; }

tac_sequences tac_outbox_abandon(tac_outbox *outbox)
{
    tac_sequences lost = {0};
    while (outbox->commands.count) {
        uint32_t sequence = outbox->commands.items[outbox->commands.count - 1].sequence;
        if (sequence > outbox->settled)
            lost = (tac_sequences){sequence, lost.first ? lost.last : sequence};
        erase(outbox, outbox->commands.count - 1);
    }
    outbox->settled = outbox->accounted = outbox->evicted = outbox->last;
    return lost;
}

void tac_outbox_free(tac_outbox *outbox)
{
    tac_outbox_abandon(outbox);
    free(outbox->commands.items);
    free(outbox->ticks.items);
}
