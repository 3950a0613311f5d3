/* A seat's inputs. They are compared with each verified tick, so that any which the room has
 * released or lost are given again. */
#include "net/client/seat.h"
#include "net/protocol/sync.h"

void tac_seat_forget_inputs(tac_seat *seat)
{
    tac_inputs_destroy(seat->inputs.held);
    tac_commands_free(&seat->inputs.changes);
    seat->inputs = (tac_client_inputs){0};
}

void tac_seat_verify_inputs(tac_seat *seat)
{
    tac_client_inputs *inputs = &seat->inputs;
    const tac_world *world = tac_seat_world(seat);
    TAC_ASSERT(world);
    if (!inputs->held) {
        if (!seat->match.seat || !tac_schema_has_inputs(world->schema)) return;
        /* What the world holds was pressed by the seat's last player. */
        inputs->held = tac_inputs_create(world, seat->match.seat);
        tac_inputs_release(inputs->held);
    }
    tac_outbox_list(&seat->match.outbox, seat->match.ran, UINT32_MAX, &inputs->changes, NULL);
    tac_inputs_resync(inputs->held, world, &inputs->changes);
    inputs->is_flushed = false;
}

bool tac_seat_set_input(tac_seat *seat, int32_t kind, int32_t x, int32_t y)
{
    return seat->inputs.held && tac_inputs_set(seat->inputs.held, kind, x, y);
}

void tac_seat_release_inputs(tac_seat *seat)
{
    if (seat->inputs.held) tac_inputs_release(seat->inputs.held);
}

void tac_seat_flush_inputs(tac_seat *seat, int32_t run_tick)
{
    tac_client_inputs *inputs = &seat->inputs;
    if (!inputs->held) return;
    tac_commands_clear(&inputs->changes);
    tac_inputs_flush(inputs->held, &inputs->changes);
    inputs->is_flushed |= inputs->changes.count > 0;
    for (int32_t i = 0; i < inputs->changes.count; i++)
        tac_seat_queue_command(seat, &inputs->changes.items[i], run_tick, &(tac_verdict){0});
}

void tac_seat_note_given_input(tac_seat *seat, const tac_command *command)
{
    tac_client_inputs *inputs = &seat->inputs;
    if (!inputs->held) return;
    const tac_signature *signature =
        &tac_replica_world(&seat->match.replica)->schema->commands.items[command->kind];
    /* The room will refuse a value that is out of range. */
    for (int32_t a = 0; a < signature->argument_count; a++)
        if (command->arguments[a] < signature->arguments[a].low ||
            command->arguments[a] > signature->arguments[a].high)
            return;
    if (!tac_inputs_set(inputs->held, command->kind, command->arguments[0], command->arguments[1]))
        return;
    /* The command itself makes this change, so the change counts as given. */
    tac_commands_clear(&inputs->changes);
    tac_inputs_flush(inputs->held, &inputs->changes);
}
