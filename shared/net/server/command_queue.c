/* Queueing commands for their ticks, and keeping track of each seat's sequence numbers. */
#include "net/server/command_queue.h"

static tac_commands *commands_of(tac_command_queue *queue, int32_t tick)
{
    return &queue->ticks[tick % TAC_COUNT(queue->ticks)];
}

static tac_seat_commands *seat_of(tac_command_queue *queue, int32_t seat)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS);
    return &queue->seats[seat];
}

void tac_command_queue_free(tac_command_queue *queue)
{
    for (int32_t i = 0; i < TAC_COUNT(queue->ticks); i++) tac_commands_free(&queue->ticks[i]);
    for (int32_t i = 0; i < TAC_COUNT(queue->seats); i++) free(queue->seats[i].refusals);
}

void tac_command_queue_note_arrival(tac_command_queue *queue, const tac_command *command)
{
    TAC_ASSERT(command->sequence > seat_of(queue, command->seat)->sequence);
    queue->seats[command->seat].sequence = command->sequence;
}

/* A command that exceeds the seat's limits for one tick goes to the next. That happens when a
 * client sends many at once, as it does after a pause or a rejoin. */
static bool schedule(tac_command_queue *queue, const tac_command *command, int32_t tick)
{
    tac_seat_commands *seat = seat_of(queue, command->seat);
    int32_t horizon = queue->open_tick + TAC_MAX_DELAY_TICKS - 1;
    tick = tac_max(tac_min(tac_max(tick, queue->open_tick), horizon), seat->tick);
    if (tick == seat->tick && (seat->commands == TAC_MAX_SEAT_COMMANDS ||
                               seat->units + command->unit_count > TAC_MAX_SEAT_UNITS))
        tick++;
    if (tick > horizon) return false;
    if (tick > seat->tick) seat->commands = seat->units = 0;
    seat->tick = tick;
    seat->commands++;
    seat->units += command->unit_count;
    seat->waiting += command->sequence != 0;
    tac_commands_add(commands_of(queue, tick), command);
    return true;
}

bool tac_command_queue_add(tac_command_queue *queue, const tac_schema *schema,
                           const tac_command *command, int32_t tick, tac_verdict *verdict)
{
    if (command->kind == TAC_COMMAND_JOIN || command->kind == TAC_COMMAND_LEAVE)
        return tac_refuse(verdict, TAC_REFUSED_NOT_YOURS, "only the server gives %s",
                          schema->commands.items[command->kind].name);
    if (!tac_command_check_form(schema, command, verdict)) return false;
    if (!schedule(queue, command, tick))
        return tac_refuse(verdict, TAC_REFUSED_TOO_MANY,
                          "a seat may give %d commands a tick, to %d units in all, and its next "
                          "%d ticks are full",
                          TAC_MAX_SEAT_COMMANDS, TAC_MAX_SEAT_UNITS, TAC_MAX_DELAY_TICKS);
    verdict->refusal = TAC_ACCEPTED;
    verdict->reason[0] = '\0';
    return true;
}

bool tac_command_queue_add_presence(tac_command_queue *queue, int32_t seat, int32_t kind)
{
    TAC_ASSERT(kind == TAC_COMMAND_JOIN || kind == TAC_COMMAND_LEAVE);
    return schedule(queue, &(tac_command){kind, seat}, 0);
}

bool tac_command_queue_is_empty(const tac_command_queue *queue)
{
    for (int32_t seat = 1; seat <= TAC_MAX_SEATS; seat++)
        if (queue->seats[seat].tick >= queue->open_tick) return false;
    return true;
}

void tac_command_queue_bring_forward(tac_command_queue *queue)
{
    TAC_ASSERT(!tac_command_queue_is_empty(queue));
    int32_t open = queue->open_tick;
    int32_t gap = 0;
    while (!commands_of(queue, open + gap)->count) gap++;
    for (int32_t tick = open; gap && tick + gap < open + TAC_MAX_DELAY_TICKS; tick++) {
        tac_commands empty = *commands_of(queue, tick);
        *commands_of(queue, tick) = *commands_of(queue, tick + gap);
        *commands_of(queue, tick + gap) = empty;
    }
    for (int32_t seat = 1; seat <= TAC_MAX_SEATS; seat++)
        if (queue->seats[seat].tick >= open) queue->seats[seat].tick -= gap;
}

const tac_commands *tac_command_queue_seal(tac_command_queue *queue)
{
    /* The list that the last call returned is reused for the tick that now comes within reach. */
    tac_commands_clear(commands_of(queue, queue->open_tick + TAC_MAX_DELAY_TICKS));
    tac_commands *list = commands_of(queue, queue->open_tick++);
    tac_commands_sort(list);
    for (int32_t i = 0; i < list->count; i++) {
        if (!list->items[i].sequence) continue;
        tac_seat_commands *seat = &queue->seats[list->items[i].seat];
        seat->last_run = list->items[i].sequence;
        seat->waiting--;
    }
    return list;
}

uint32_t tac_command_queue_settled(const tac_command_queue *queue, int32_t seat)
{
    return queue->seats[seat].waiting ? queue->seats[seat].last_run : queue->seats[seat].sequence;
}

void tac_command_queue_keep_refusal(tac_command_queue *queue, int32_t seat, uint32_t sequence,
                                    const tac_verdict *verdict)
{
    tac_seat_commands *own = seat_of(queue, seat);
    if (!own->refusals) own->refusals = tac_allocate(TAC_KEPT_COMMANDS, sizeof *own->refusals);
    own->refusals[own->refusal_count++ % TAC_KEPT_COMMANDS] =
        (tac_kept_refusal){sequence, *verdict};
}

void tac_command_queue_start_after(tac_command_queue *queue, int32_t seat, uint32_t sequence)
{
    tac_seat_commands *own = seat_of(queue, seat);
    own->sequence = own->last_run = own->first_sequence = sequence;
}

void tac_command_queue_restore(tac_command_queue *queue, const tac_command *command,
                               tac_refusal refusal)
{
    tac_seat_commands *seat = seat_of(queue, command->seat);
    uint32_t sequence = command->sequence;
    if (sequence <= seat->sequence || sequence > TAC_MAX_SEQUENCE) return;
    /* If the replay skips a number, that command was refused before it reached a tick. */
    tac_verdict verdict = {TAC_REFUSED_TIMING, "it was refused before the server was restarted"};
    uint32_t skipped = sequence - seat->sequence - 1;
    for (uint32_t back = skipped < TAC_KEPT_COMMANDS ? skipped : TAC_KEPT_COMMANDS; back; back--)
        tac_command_queue_keep_refusal(queue, command->seat, sequence - back, &verdict);
    verdict.refusal = refusal;
    if (refusal) tac_command_queue_keep_refusal(queue, command->seat, sequence, &verdict);
    seat->sequence = seat->last_run = sequence;
}
