/* Subscribing clients to feeds, and encoding the messages of their streams. */
#include "net/server/stream.h"

#include "base/hash.h"

enum {
    COMPRESSION_LEVEL = 1,
    KEYFRAME_INTERVAL_MS = 1000, /* for one client, so that none can keep the room busy */
    MAX_INTERVAL_DOUBLINGS = 3,
    LONGEST_LAG_TICKS = 4096,  /* the furthest back that the history is kept for a slow client */
    CHECKPOINTS_PER_DELAY = 8, /* the most that the history takes within the spectators' delay */
};

void tac_stream_free(tac_stream *stream)
{
    TAC_ASSERT(!stream->subscribers.count && !stream->feeds.count);
    free(stream->subscribers.items);
    free(stream->feeds.items);
    tac_checkpoints_free(&stream->history);
    tac_buffer_free(&stream->schema);
    tac_shared_buffer_release(stream->whole_content.message);
    tac_shared_buffer_release(stream->public_content.message);
    tac_buffer_free(&stream->plain);
    tac_buffer_free(&stream->compressed);
    tac_compressor_free(&stream->compressor);
    tac_hasher_free(&stream->hasher);
}

/* Compresses `plain` into `out`, and empties `plain`. */
static tac_bytes compress_plain(tac_stream *stream, tac_buffer *out)
{
    out->size = 0;
    tac_compress(&stream->compressor, tac_buffer_bytes(&stream->plain), COMPRESSION_LEVEL, out);
    stream->plain.size = 0;
    return tac_buffer_bytes(out);
}

/* --- Subscribers and feeds. */

static tac_feed *open_feed(tac_stream *stream, const tac_stream_source *source,
                           tac_view_filter visibility)
{
    for (int32_t i = 0; i < stream->feeds.count; i++) {
        tac_feed *feed = stream->feeds.items[i];
        if (feed->source == source && tac_view_filter_equal(feed->visibility, visibility))
            return feed;
    }
    tac_feed *feed = TAC_NEW(tac_feed);
    *feed = (tac_feed){source, visibility};
    if (!visibility.everything)
        feed->view = tac_delta_writer_create(tac_match_world(source->driver), visibility);
    TAC_APPEND(stream->feeds, feed);
    return feed;
}

void tac_stream_interrupt(tac_stream *stream, tac_stream_state *state)
{
    tac_feed *feed = state->feed;
    state->feed = NULL;
    state->keeps_pace = false;
    if (!feed) return;
    tac_link_drop_frames(state->link);
    if (--feed->subscriber_count) return;
    TAC_REMOVE(stream->feeds, feed);
    tac_delta_writer_destroy(feed->view);
    tac_shared_buffer_release(feed->keyframe);
    free(feed);
}

void tac_stream_unsubscribe(tac_stream *stream, tac_stream_state *state)
{
    tac_stream_interrupt(stream, state);
    TAC_REMOVE(stream->subscribers, state);
    *state = (tac_stream_state){state->link,  state->wants_content,    state->content_hash,
                                state->round, state->loaded_any_round, state->progress_ns};
}

void tac_stream_subscribe(tac_stream *stream, tac_stream_state *state,
                          const tac_stream_source *source, tac_view_filter visibility)
{
    TAC_ASSERT(state->link && !state->source && stream->context->match->stage != TAC_STAGE_LOBBY);
    TAC_APPEND(stream->subscribers, state);
    state->source = source;
    state->visibility = visibility;
    state->turn = -1;
    state->round = state->round % (INT32_MAX - 1) + 1;
    state->progress_ns = stream->context->clock.now_ns;
    tac_history_begin(&stream->history, stream->context->match->world);
}

/* --- What clients report. */

bool tac_stream_note_loaded(tac_stream *stream, tac_stream_state *state, int32_t round)
{
    if (round != state->round || !state->sent_state || state->loaded) return false;
    state->loaded = state->loaded_any_round = true;
    state->progress_ns = stream->context->clock.now_ns;
    return true;
}

void tac_stream_note_turn(tac_stream *stream, tac_stream_state *state, int32_t tick)
{
    int32_t lag_ticks = stream->context->match->world->tick - tick;
    TAC_ASSERT(state->loaded && lag_ticks >= 0);
    if (tick <= state->turn) return;
    state->progress_ns = stream->context->clock.now_ns;
    if (state->turn < state->keyframe_tick)
        state->catch_up_ns = state->progress_ns + TAC_MILLISECONDS(TAC_MAX_BACKLOG_MS);
    state->turn = tick;
    state->keeps_pace |= state->feed && lag_ticks <= TAC_MAX_DELAY_TICKS;
}

void tac_stream_repair(tac_stream *stream, tac_stream_state *state)
{
    TAC_ASSERT(state->sent_state && !state->needs_repair);
    state->needs_repair = true;
    tac_stream_interrupt(stream, state);
}

/* --- Frames. */

void tac_stream_launch(tac_stream *stream)
{
    const tac_match_state *match = stream->context->match;
    stream->hasher.simd = tac_sim_simd(match->live.driver->sim);
    if (match->spectator_delay_ticks) tac_history_begin(&stream->history, match->world);
}

void tac_stream_start(tac_stream *stream)
{
    for (int32_t i = 0; i < stream->subscribers.count; i++) {
        tac_stream_state *state = stream->subscribers.items[i];
        if (state->sent_match) tac_link_send(state->link, &(tac_message){TAC_MESSAGE_START});
        state->keeps_pace = state->loaded;
    }
}

void tac_stream_send_receipt(tac_stream_state *state, uint32_t sequence)
{
    if (!state->feed || !state->wants_receipts || sequence == state->receipt) return;
    state->receipt = sequence;
    tac_link_send(state->link, &(tac_message){TAC_MESSAGE_RECEIPT, .sequence = (int32_t)sequence});
}

static uint64_t hash_of(tac_stream *stream, const tac_feed *feed)
{
    if (feed->visibility.everything) return feed->source->hash;
    return tac_delta_writer_hash(feed->view, tac_match_world(feed->source->driver),
                                 &stream->hasher);
}

/* Lag is measured by turns, because a client may receive frames much faster than it applies them.
 * A client that is downloading a keyframe, or has just done so, is allowed to lag. */
static bool is_too_far_behind(const tac_stream *stream, const tac_stream_state *state)
{
    int64_t period_ns = stream->context->match->period_ns;
    if (state->link->queue.count > 1 && state->link->queued_bytes > TAC_MAX_BACKLOG_BYTES)
        return true;
    int32_t lag_ticks = tac_match_world(state->source->driver)->tick - state->turn;
    return period_ns && state->turn >= state->keyframe_tick &&
           stream->context->clock.now_ns > state->catch_up_ns && lag_ticks > TAC_MAX_DELAY_TICKS &&
           lag_ticks > TAC_MILLISECONDS(TAC_MAX_BACKLOG_MS) / period_ns;
}

static tac_shared_buffer *make_delta(tac_stream *stream, const tac_feed *feed)
{
    const tac_world *world = tac_match_world(feed->source->driver);
    tac_delta_writer_advance(feed->view, world, &stream->plain);
    tac_shared_buffer *frame = tac_shared_buffer_of_message(
        &(tac_message){TAC_MESSAGE_DELTA, .tick = world->tick, .hash = hash_of(stream, feed),
                       .delta = tac_buffer_bytes(&stream->plain)});
    stream->plain.size = 0;
    return frame;
}

void tac_stream_broadcast(tac_stream *stream, const tac_stream_source *source,
                          tac_shared_buffer *step)
{
    TAC_ASSERT(step->type == TAC_MESSAGE_STEP);
    tac_stream_state **states = stream->subscribers.items;
    for (int32_t i = 0; i < stream->subscribers.count; i++)
        if (states[i]->feed && states[i]->source == source && is_too_far_behind(stream, states[i]))
            tac_stream_interrupt(stream, states[i]);
    for (int32_t f = 0; f < stream->feeds.count; f++) {
        tac_feed *feed = stream->feeds.items[f];
        if (feed->source != source) continue;
        tac_shared_buffer_release(feed->keyframe);
        feed->keyframe = NULL;
        tac_shared_buffer *frame =
            feed->view ? make_delta(stream, feed) : tac_shared_buffer_retain(step);
        for (int32_t i = 0; i < stream->subscribers.count; i++) {
            if (states[i]->feed != feed) continue;
            tac_link_send_shared(states[i]->link, frame);
            states[i]->sent_wait = false;
        }
        tac_shared_buffer_release(frame);
    }
}

/* Returns the earliest tick that a spectator has yet to see, or at which a client may yet report a
 * desync. Returns INT32_MAX if nobody needs a history. */
static int32_t oldest_needed_tick(const tac_stream *stream, int32_t spectator_tick)
{
    int32_t tick = stream->context->match->world->tick;
    int32_t delay = stream->context->match->spectator_delay_ticks;
    int32_t oldest = delay ? tac_min(tick - delay, spectator_tick) : INT32_MAX;
    for (int32_t i = 0; i < stream->subscribers.count; i++) {
        const tac_stream_state *state = stream->subscribers.items[i];
        int32_t held = state->sent_state ? tac_max(state->turn, state->first_tick) : tick;
        oldest = tac_min(oldest, tac_max(held, tick - delay - LONGEST_LAG_TICKS) - 1);
    }
    return oldest;
}

void tac_stream_publish_tick(tac_stream *stream, int32_t spectator_tick)
{
    const tac_match_state *match = stream->context->match;
    int32_t oldest = oldest_needed_tick(stream, spectator_tick);
    if (oldest == INT32_MAX) {
        tac_checkpoints_free(&stream->history);
        return;
    }
    tac_shared_buffer *step = tac_shared_buffer_of_message(
        &(tac_message){TAC_MESSAGE_STEP, .tick = match->world->tick, .hash = match->live.hash,
                       .commands = &match->accepted});
    int32_t interval = match->spectator_delay_ticks / CHECKPOINTS_PER_DELAY;
    tac_history_add(&stream->history, match->world, step, tac_max(interval, TAC_CHECKPOINT_TICKS));
    tac_history_forget(&stream->history, oldest);
    tac_stream_broadcast(stream, &match->live, step);
    tac_shared_buffer_release(step);
}

/* --- The other messages of a stream. */

static tac_content_message make_content_message(tac_stream *stream, bool whole)
{
    const tac_content *content = stream->context->match->content;
    tac_bundle public_bundle = {0};
    if (!whole) tac_content_make_public(content, &public_bundle);
    tac_pack_array(&stream->plain, 1);
    tac_bundle_pack(whole ? tac_content_bundle(content) : &public_bundle, &stream->plain);
    tac_bundle_free(&public_bundle);
    uint64_t hash = tac_hash_bytes(stream->plain.data, stream->plain.size);
    tac_message message = {TAC_MESSAGE_CONTENT, .hash = hash,
                           .bundle = compress_plain(stream, &stream->compressed)};
    return (tac_content_message){tac_shared_buffer_of_message(&message), hash};
}

/* Returns false if the client needs the game's files and they cannot be queued yet. */
static bool send_content(tac_stream *stream, tac_stream_state *state, bool whole)
{
    if (!state->wants_content) return true;
    tac_content_message *content = whole ? &stream->whole_content : &stream->public_content;
    if (!content->message) *content = make_content_message(stream, whole);
    if (state->content_hash == content->hash) return true;
    if (tac_link_has_queued(state->link, TAC_MESSAGE_CONTENT)) return false;
    tac_link_send_shared(state->link, content->message);
    state->content_hash = content->hash;
    return true;
}

static void send_match(tac_stream *stream, tac_stream_state *state, tac_stream_client client)
{
    const tac_match_state *match = stream->context->match;
    bool lockstep = state->visibility.everything;
    if (!stream->schema.size) {
        tac_schema_write(match->world->schema, &stream->plain);
        compress_plain(stream, &stream->schema);
    }
    tac_message message = {TAC_MESSAGE_MATCH, .round = state->round,
                           .session_id = client.session_id, .seat = client.seat,
                           .sequence = (int32_t)client.sequence};
    message.seats = tac_world_seat_count(tac_match_world(match->live.driver));
    message.sync = lockstep ? TAC_SYNC_LOCKSTEP : TAC_SYNC_MIRROR;
    message.overview = tac_view_filter_equal(state->visibility, TAC_FILTER_SPECTATOR);
    message.replay_id = tac_replay_id(match->id, match->resumptions);
    message.schema = tac_buffer_bytes(&stream->schema);
    message.seed = lockstep ? tac_sim_seed(match->live.driver->sim) : 0;
    message.period_ns = (uint64_t)match->period_ns;
    tac_link_send(state->link, &message);
    state->sent_match = true;
    if (match->stage != TAC_STAGE_LOADING)
        tac_link_send(state->link, &(tac_message){TAC_MESSAGE_START});
}

/* Joins the client to its feed, and sends it the state from which that feed's frames go on. */
static void send_state(tac_stream *stream, tac_stream_state *state, tac_stream_client client)
{
    const tac_world *world = tac_match_world(state->source->driver);
    bool first = !state->sent_state;
    tac_feed *feed = state->feed = open_feed(stream, state->source, state->visibility);
    feed->subscriber_count++;
    state->keyframe_tick = world->tick;
    if (first) state->first_tick = world->tick;
    state->sent_state = true;
    state->sent_wait = false;
    /* The last receipt may have been dropped along with the frames. */
    state->wants_receipts = client.wants_receipts;
    state->receipt = 0;
    tac_stream_send_receipt(state, client.settled);
    /* A lockstep client makes tick 0 itself. That saves a download, and checks the spawns too. */
    if (first && feed->visibility.everything && !world->tick) {
        tac_link_send(state->link, &(tac_message){TAC_MESSAGE_ORIGIN, .hash = feed->source->hash});
        return;
    }
    if (!feed->keyframe) {
        tac_snapshot_write(world, feed->visibility, &stream->plain);
        feed->keyframe = tac_shared_buffer_of_message(
            &(tac_message){TAC_MESSAGE_KEYFRAME, .tick = world->tick, .hash = hash_of(stream, feed),
                           .snapshot = compress_plain(stream, &stream->compressed)});
    }
    tac_link_send_shared(state->link, feed->keyframe);
    state->needs_repair = false;
    int32_t doublings = tac_min(tac_max(client.recent_desyncs - 1, 0), MAX_INTERVAL_DOUBLINGS);
    if (!first)
        state->next_keyframe_ns =
            stream->context->clock.now_ns + TAC_MILLISECONDS(KEYFRAME_INTERVAL_MS << doublings);
}

void tac_stream_send(tac_stream *stream, tac_stream_state *state, tac_stream_client client)
{
    const tac_match_state *match = stream->context->match;
    tac_link *link = state->link;
    if (!send_content(stream, state, client.whole_content) || !state->source) return;
    if (!state->sent_match) {
        /* An earlier round's large messages go first, so that no client can pile them up. */
        if (tac_link_has_queued(link, TAC_MESSAGE_MATCH) ||
            tac_link_has_queued(link, TAC_MESSAGE_KEYFRAME))
            return;
        send_match(stream, state, client);
    }
    if (!state->feed && !client.source_is_behind &&
        stream->context->clock.now_ns >= state->next_keyframe_ns &&
        (!state->sent_state || tac_link_drained(link)))
        send_state(stream, state, client);
    if (state->feed && state->source->is_waiting && !state->sent_wait) {
        state->sent_wait = true;
        tac_link_send(link, &(tac_message){TAC_MESSAGE_WAIT,
                                           .tick = tac_match_world(state->source->driver)->tick});
    }
    if (match->stage == TAC_STAGE_OVER && state->feed && !state->sent_end &&
        tac_match_world(state->source->driver)->tick == match->world->tick) {
        state->sent_end = true;
        tac_link_send(link, &(tac_message){TAC_MESSAGE_END, .tick = match->world->tick,
                                           .code = (int32_t)match->ending});
    }
}
