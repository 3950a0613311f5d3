/* Keeping a match's recent checkpoints and steps, and running them again. */
#include "net/server/history.h"

enum { FULL_CHECKPOINT_BYTES = 16 << 20, LEAST_CHECKPOINTS = 2 };

static void take_checkpoint(tac_history *history, const tac_world *world)
{
    tac_checkpoint checkpoint = {world->tick};
    tac_shared_buffer *snapshot = tac_shared_buffer_create(NULL);
    tac_snapshot_write(world, TAC_SIGHT_ALL, &snapshot->bytes);
    history->bytes += snapshot->bytes.size;
    TAC_APPEND(checkpoint.buffers, snapshot);
    TAC_APPEND(history->checkpoints, checkpoint);
}

void tac_history_begin(tac_history *history, const tac_world *world)
{
    if (!history->checkpoints.count) take_checkpoint(history, world);
}

void tac_history_add(tac_history *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t checkpoint_ticks)
{
    TAC_ASSERT(history->checkpoints.count && step->type == TAC_MESSAGE_STEP);
    tac_checkpoint *last = &history->checkpoints.items[history->checkpoints.count - 1];
    TAC_ASSERT(world->tick == last->tick + last->buffers.count);
    TAC_APPEND(last->buffers, tac_shared_buffer_retain(step));
    last->step_bytes += step->bytes.size;
    history->bytes += step->bytes.size;
    if (world->tick - last->tick >= checkpoint_ticks || last->step_bytes >= FULL_CHECKPOINT_BYTES)
        take_checkpoint(history, world);
}

void tac_history_forget(tac_history *history, int32_t tick)
{
    tac_checkpoint *checkpoints = history->checkpoints.items;
    while (history->checkpoints.count > LEAST_CHECKPOINTS &&
           (checkpoints[1].tick <= tick || history->bytes > TAC_MAX_HISTORY_BYTES)) {
        history->bytes -= checkpoints->step_bytes + checkpoints->buffers.items[0]->bytes.size;
        tac_shared_buffers_free(&checkpoints->buffers);
        memmove(checkpoints, checkpoints + 1,
                (size_t)--history->checkpoints.count * sizeof *checkpoints);
    }
}

void tac_history_free(tac_history *history)
{
    for (int32_t i = 0; i < history->checkpoints.count; i++)
        tac_shared_buffers_free(&history->checkpoints.items[i].buffers);
    free(history->checkpoints.items);
    *history = (tac_history){0};
}

const tac_checkpoint *tac_history_checkpoint(const tac_history *history, int32_t tick)
{
    for (int32_t i = history->checkpoints.count - 1; i >= 0; i--)
        if (history->checkpoints.items[i].tick <= tick) return &history->checkpoints.items[i];
    return NULL;
}

tac_shared_buffer *tac_history_step(const tac_history *history, int32_t tick)
{
    const tac_checkpoint *checkpoint = tac_history_checkpoint(history, tick - 1);
    return checkpoint && tick - checkpoint->tick < checkpoint->buffers.count
               ? checkpoint->buffers.items[tick - checkpoint->tick]
               : NULL;
}

tac_sim *tac_history_restore_sim(const tac_sim *match, const tac_shared_buffer *snapshot,
                                 const tac_host *host)
{
    return tac_sim_create(&(tac_sim_desc){.content = tac_sim_content(match),
                                          .seed = tac_sim_seed(match),
                                          .seats = tac_sim_seats(match),
                                          .portable = !tac_sim_simd(match),
                                          .snapshot = tac_buffer_bytes(&snapshot->bytes),
                                          .host = host},
                          NULL);
}

tac_message tac_history_run_step(tac_sim *sim, const tac_shared_buffer *step,
                                 tac_record_reader *reader)
{
    tac_message message;
    /* The room wrote this message itself. */
    TAC_ASSERT(tac_message_read(reader, tac_buffer_bytes(&step->bytes), TAC_FROM_ROOM,
                                TAC_CHANNEL_STREAM, &message));
    tac_sim_step(sim, message.commands->items, message.commands->count);
    return message;
}
