/* The recent past of a match. */
#include "net/history.h"

enum { FULL_CHAPTER_BYTES = 16 << 20, LEAST_CHAPTERS = 2 };

static void begin_chapter(tac_history *history, const tac_world *world)
{
    tac_chapter chapter = {world->tick};
    tac_shared_buffer *snapshot = tac_shared_buffer_create(NULL);
    tac_snapshot_write(world, TAC_SIGHT_ALL, &snapshot->bytes);
    history->bytes += snapshot->bytes.size;
    TAC_APPEND(chapter.shared_buffers, snapshot);
    TAC_APPEND(history->chapters, chapter);
}

void tac_history_begin(tac_history *history, const tac_world *world)
{
    if (!history->chapters.count) begin_chapter(history, world);
}

void tac_history_add(tac_history *history, const tac_world *world, tac_shared_buffer *step,
                     int32_t chapter_ticks)
{
    tac_chapter *last = &history->chapters.items[history->chapters.count - 1];
    TAC_APPEND(last->shared_buffers, tac_shared_buffer_retain(step));
    last->step_bytes += step->bytes.size;
    history->bytes += step->bytes.size;
    if (world->tick - last->tick >= chapter_ticks || last->step_bytes >= FULL_CHAPTER_BYTES)
        begin_chapter(history, world);
}

void tac_history_forget(tac_history *history, int32_t tick)
{
    tac_chapter *chapters = history->chapters.items;
    while (history->chapters.count > LEAST_CHAPTERS &&
           (chapters[1].tick <= tick || history->bytes > TAC_MAX_HISTORY_BYTES)) {
        history->bytes -= chapters->step_bytes + chapters->shared_buffers.items[0]->bytes.size;
        tac_shared_buffers_free(&chapters->shared_buffers);
        memmove(chapters, chapters + 1, (size_t)--history->chapters.count * sizeof *chapters);
    }
}

void tac_history_free(tac_history *history)
{
    for (int32_t i = 0; i < history->chapters.count; i++)
        tac_shared_buffers_free(&history->chapters.items[i].shared_buffers);
    free(history->chapters.items);
    *history = (tac_history){0};
}

const tac_chapter *tac_history_chapter(const tac_history *history, int32_t tick)
{
    for (int32_t i = history->chapters.count - 1; i >= 0; i--)
        if (history->chapters.items[i].tick <= tick) return &history->chapters.items[i];
    return NULL;
}

tac_shared_buffer *tac_history_step(const tac_history *history, int32_t tick)
{
    const tac_chapter *chapter = tac_history_chapter(history, tick - 1);
    return chapter && tick - chapter->tick < chapter->shared_buffers.count
               ? chapter->shared_buffers.items[tick - chapter->tick]
               : NULL;
}

tac_sim *tac_sim_revisit(const tac_sim *match, const tac_shared_buffer *snapshot,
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

tac_message tac_sim_repeat(tac_sim *sim, const tac_shared_buffer *step, tac_record_reader *reader)
{
    tac_message message;
    TAC_ASSERT(tac_message_read(reader, tac_buffer_bytes(&step->bytes), TAC_FROM_ROOM,
                                TAC_CHANNEL_STREAM, &message));
    tac_sim_step(sim, message.commands->items, message.commands->count);
    return message;
}
