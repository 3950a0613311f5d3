/* When a room takes and drops checkpoints, and running their steps again. */
#include "net/server/history.h"

enum { FULL_CHECKPOINT_BYTES = 16 << 20, LEAST_CHECKPOINTS = 2 };

void tac_history_begin(tac_checkpoints *history, const tac_world *world)
{
    if (!history->count) tac_checkpoints_add(history, world);
}

void tac_history_add(tac_checkpoints *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t checkpoint_ticks)
{
    const tac_checkpoint *last = tac_checkpoints_append(history, step);
    TAC_ASSERT(step->type == TAC_MESSAGE_STEP && world->tick == tac_checkpoint_last_tick(last));
    if (world->tick - last->tick >= checkpoint_ticks ||
        last->size - tac_checkpoint_snapshot(last).size >= FULL_CHECKPOINT_BYTES)
        tac_checkpoints_add(history, world);
}

void tac_history_forget(tac_checkpoints *history, int32_t tick)
{
    while (history->count > LEAST_CHECKPOINTS &&
           (history->items[1].tick <= tick || history->size > TAC_MAX_HISTORY_BYTES))
        tac_checkpoints_remove(history, 0);
}

tac_match *tac_history_restore(const tac_match *live, tac_bytes snapshot, const tac_host *host)
{
    return tac_match_create(&(tac_sim_desc){.content = tac_sim_content(live->sim),
                                            .seed = tac_sim_seed(live->sim),
                                            .portable = !tac_sim_simd(live->sim),
                                            .snapshot = snapshot,
                                            .host = host},
                            NULL);
}

tac_message tac_history_run_step(tac_match *match, const tac_shared_buffer *step,
                                 tac_record_reader *reader)
{
    tac_message message;
    /* The room wrote this message itself. */
    TAC_ASSERT(tac_message_read(reader, tac_buffer_bytes(&step->bytes), TAC_FROM_ROOM,
                                TAC_CHANNEL_STREAM, &message));
    tac_match_step_with(match, message.commands->items, message.commands->count);
    return message;
}
