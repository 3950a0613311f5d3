/* Running the spectators' delayed simulation, and passing on the players' chat in step with it. */
#include "net/server/spectator_stream.h"

enum {
    MAX_DELAYED_CHAT = 4096,
    /* A match with no clock, or one that is behind its clock, runs a tick in every update. The
     * delayed simulation starts from an older checkpoint, so it must go faster to catch up. */
    TICKS_PER_UPDATE = 2,
};

static void destroy_sim(tac_spectator_stream *spectators)
{
    tac_match_destroy(spectators->source.driver);
    spectators->source.driver = NULL;
}

void tac_spectator_stream_free(tac_spectator_stream *spectators)
{
    for (int32_t i = 0; i < spectators->chat.count; i++)
        tac_shared_buffer_release(spectators->chat.items[i].message);
    free(spectators->chat.items);
    free(spectators->waits.items);
    tac_record_reader_free(&spectators->reader);
    destroy_sim(spectators);
}

void tac_spectator_stream_add_chat(tac_spectator_stream *spectators, tac_shared_buffer *message)
{
    const tac_match_state *match = spectators->context->match;
    TAC_ASSERT(message->type == TAC_MESSAGE_CHAT);
    if (match->spectator_delay_ticks && match->stage != TAC_STAGE_LOBBY &&
        spectators->chat.count < MAX_DELAYED_CHAT)
        TAC_APPEND(spectators->chat, (tac_delayed_chat){match->world->tick, spectators->idle_ticks,
                                                        tac_shared_buffer_retain(message)});
}

void tac_spectator_stream_begin_wait(tac_spectator_stream *spectators)
{
    const tac_match_state *match = spectators->context->match;
    if (match->spectator_delay_ticks)
        TAC_APPEND(spectators->waits,
                   (tac_delayed_wait){match->world->tick, spectators->idle_ticks});
}

/* A match with no clock has no period, so its waits are counted at the game's own rate. */
void tac_spectator_stream_extend_wait(tac_spectator_stream *spectators, int64_t elapsed_ns)
{
    const tac_match_state *match = spectators->context->match;
    if (!spectators->waits.count) return;
    int64_t period_ns =
        match->period_ns ? match->period_ns : TAC_SECONDS(1) / match->world->schema->tick_rate;
    spectators->idle_ns += elapsed_ns;
    spectators->idle_ticks += spectators->idle_ns / period_ns;
    spectators->idle_ns %= period_ns;
    spectators->waits.items[spectators->waits.count - 1].idle_ticks = spectators->idle_ticks;
}

/* Returns the game time that spectators have reached, while the match is in progress. */
static int64_t shown_time(const tac_spectator_stream *spectators)
{
    const tac_match_state *match = spectators->context->match;
    return match->world->tick + spectators->idle_ticks - match->spectator_delay_ticks;
}

/* Returns the tick of that time, and forgets the waits that ended before it. */
static int32_t find_shown_tick(tac_spectator_stream *spectators)
{
    tac_delayed_wait *waits = spectators->waits.items;
    int64_t time = shown_time(spectators);
    int32_t passed = 0;
    while (passed < spectators->waits.count && time > waits[passed].tick + waits[passed].idle_ticks)
        spectators->passed_idle_ticks = waits[passed++].idle_ticks;
    spectators->waits.count -= passed;
    if (passed) memmove(waits, waits + passed, (size_t)spectators->waits.count * sizeof *waits);
    int32_t tick = tac_int_saturate(time - spectators->passed_idle_ticks);
    return tac_max(spectators->waits.count ? tac_min(tick, waits[0].tick) : tick, -1);
}

static bool is_due(const tac_spectator_stream *spectators, const tac_delayed_chat *chat)
{
    if (spectators->context->match->stage == TAC_STAGE_OVER) return chat->tick <= spectators->tick;
    return chat->tick + chat->idle_ticks <= shown_time(spectators);
}

/* The chat is in the order of its ticks, so what is due is at the front. */
static void send_due_chat(tac_spectator_stream *spectators)
{
    const tac_stream *stream = spectators->stream;
    tac_delayed_chat *chat = spectators->chat.items;
    int32_t due = 0;
    for (; due < spectators->chat.count && is_due(spectators, &chat[due]); due++) {
        for (int32_t i = 0; i < stream->subscribers.count; i++)
            if (stream->subscribers.items[i]->source == &spectators->source)
                tac_link_send_droppable(stream->subscribers.items[i]->link, chat[due].message);
        tac_shared_buffer_release(chat[due].message);
    }
    spectators->chat.count -= due;
    if (due) memmove(chat, chat + due, (size_t)spectators->chat.count * sizeof *chat);
}

/* Moves `tick` on. After the end there is nothing left to hide, so the rest of the match is shown
 * at its own pace and without its waits, or at once if the room is in a hurry. */
static void release_ticks(tac_spectator_stream *spectators, bool hurry)
{
    const tac_match_state *match = spectators->context->match;
    int64_t now_ns = spectators->context->clock.now_ns;
    if (match->stage != TAC_STAGE_OVER) {
        spectators->tick = find_shown_tick(spectators);
        spectators->next_tick_ns = now_ns;
    } else if (hurry || !match->period_ns) {
        spectators->tick = match->world->tick;
    } else if (spectators->tick < match->world->tick && now_ns >= spectators->next_tick_ns) {
        spectators->tick = tac_max(spectators->tick + 1, match->first_tick);
        spectators->next_tick_ns += match->period_ns;
    }
}

/* Returns false if the history has no checkpoint that spectators may see yet. */
static bool create_sim(tac_spectator_stream *spectators)
{
    const tac_room_context *context = spectators->context;
    const tac_checkpoint *start =
        tac_checkpoints_find(&spectators->stream->history, spectators->tick);
    if (!start) return false;
    tac_match *driver = tac_history_restore(context->match->live.driver,
                                            tac_checkpoint_snapshot(start), context->desc.host);
    spectators->source = (tac_stream_source){driver, driver ? tac_match_hash(driver) : 0};
    return driver != NULL;
}

/* Returns false if the simulation is up to date. */
static bool run_next_tick(tac_spectator_stream *spectators)
{
    tac_stream *stream = spectators->stream;
    tac_stream_source *source = &spectators->source;
    int32_t next = tac_match_world(source->driver)->tick + 1;
    if (next > spectators->tick) return false;
    tac_shared_buffer *step = tac_checkpoints_step(&stream->history, next);
    if (step) {
        source->hash = tac_history_run_step(source->driver, step, &spectators->reader).hash;
        tac_stream_broadcast(stream, source, step);
        return true;
    }
    /* The history grew too large and dropped that tick, so start again from a later checkpoint. */
    for (int32_t i = 0; i < stream->subscribers.count; i++)
        if (stream->subscribers.items[i]->source == source)
            tac_stream_interrupt(stream, stream->subscribers.items[i]);
    destroy_sim(spectators);
    return true;
}

bool tac_spectator_stream_update(tac_spectator_stream *spectators, bool hurry)
{
    const tac_match_state *match = spectators->context->match;
    if (!match->spectator_delay_ticks || !match->launched) return false;
    release_ticks(spectators, hurry);
    send_due_chat(spectators);
    bool watched = false;
    for (int32_t i = 0; i < spectators->stream->subscribers.count; i++)
        watched |= spectators->stream->subscribers.items[i]->source == &spectators->source;
    if (!watched) destroy_sim(spectators);
    if (!spectators->source.driver) return watched && create_sim(spectators);
    int32_t ticks = 0;
    while (ticks < TICKS_PER_UPDATE && spectators->source.driver && run_next_tick(spectators))
        ticks++;
    spectators->source.is_waiting =
        spectators->source.driver && match->stage != TAC_STAGE_OVER && spectators->waits.count &&
        tac_match_world(spectators->source.driver)->tick == spectators->waits.items[0].tick;
    return ticks > 0;
}

bool tac_spectator_stream_is_behind(const tac_spectator_stream *spectators,
                                    const tac_stream_state *state)
{
    const tac_match *driver = spectators->source.driver;
    return state->source == &spectators->source &&
           (!driver || tac_match_world(driver)->tick != spectators->tick);
}
