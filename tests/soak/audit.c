/* The checks on a simulated match. The replay is taken as the record of what happened. */
#include <stdio.h>

#include "soak.h"
#include <tactus/kit.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define HAS_ASAN
#endif
#endif
#if defined(HAS_ASAN) || defined(__SANITIZE_ADDRESS__)
size_t __sanitizer_get_current_allocated_bytes(void); /* NOLINT: the name is the sanitizer's */
size_t heap_bytes(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
#include <malloc.h>
size_t heap_bytes(void)
{
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
#endif

enum {
    MAX_HEAP_BYTES = 32 << 20,      /* for all the machines together, not counting replays */
    BALLAST_HEAP_BYTES = 32 << 20,  /* more, for the copies of a large game and world */
    PREDICTOR_HEAP_BYTES = 8 << 20, /* more, for the simulations of each client that predicts */
    CACHED_BYTES = 256 << 10,       /* the allocator may count this much freed memory as in use */
    MAX_QUEUED_FRAMES = 110,        /* for one client: 5 s of the match, and a few other messages */
};

void fail(soak *s, const char *format, ...)
{
    if (*s->failure) return;
    int length =
        snprintf(s->failure, sizeof s->failure, "at %.3f s: ", (double)lan_now_ms() / 1000);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(s->failure + length, sizeof s->failure - (size_t)length, format, arguments);
    va_end(arguments);
}

void trace(const soak *s, const char *format, ...)
{
    if (!s->verbose) return;
    fprintf(stderr, "%8.3f ", (double)lan_now_ms() / 1000);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
}

/* --- At every moment. */

static void audit_pace(soak *s)
{
    server *v = &s->server;
    if (v->room && should_wait(s)) v->waited_ms = lan_now_ms();
    if (v->room && v->room->match.period_ns != v->period_ns) v->on_time_ms = lan_now_ms();
    if (v->room) v->period_ns = v->room->match.period_ns;
    const int64_t period_ms = s->is_action ? TICK_MS : v->period_ns / TAC_MILLISECONDS(1);
    if (!v->room || v->room->match.stage != TAC_STAGE_PLAYING || v->room->scheduler.paused_by ||
        lan_now_ms() < v->wake_ms || tac_fencing_holds_match(&v->room->fencing) || should_wait(s))
        v->on_time_ms = lan_now_ms();
    else if (s->rules.pace == TAC_PACE_DEADLINE &&
             lan_now_ms() - v->on_time_ms > period_ms + STEP_MS)
        fail(s, "tick %d is late", v->room->match.world->tick + 1);
}

static void audit_spectators(soak *s)
{
    const server *v = &s->server;
    int32_t delay = s->rules.spectator_delay_seconds * (1000 / TICK_MS);
    if (!delay || !v->room || !tac_match_in_progress(&v->room->match)) return;
    for (const client *c = s->clients; c < s->clients + s->client_count; c++) {
        const tac_world *world = c->seat ? tac_seat_world(c->seat) : NULL;
        if (!world || c->match_seat) continue;
        if (s->waits)
            audit_waiting_spectator(s, c, world->tick);
        else if (world->tick > v->latest_tick - delay)
            fail(s, "client %d watches tick %d of %d", c->machine, world->tick, v->latest_tick);
    }
}

static void audit_memory(soak *s)
{
    size_t replays =
        2 * (s->server.disk.replay.size + s->former.disk.replay.size + s->standby.disk.replay.size);
    for (int32_t i = 0; i < s->client_count; i++) replays += 2 * s->clients[i].replay.size;
    size_t allowed = MAX_HEAP_BYTES + (s->has_ballast ? BALLAST_HEAP_BYTES : 0);
    for (int32_t i = 0; i < s->client_count; i++)
        allowed += s->clients[i].desc.sync >= TAC_SYNC_PREDICT ? PREDICTOR_HEAP_BYTES : 0;
    if (heap_bytes() > s->heap_before + replays + allowed)
        fail(s, "%zu bytes are in use", heap_bytes() - s->heap_before - replays);
}

/* A client that is downloading a keyframe, or has just done so, is allowed to lag. */
void audit_backlogs(soak *s)
{
    const tac_room *room = s->server.room;
    for (int32_t i = 0; i < room->connections.all.count; i++) {
        const tac_connection *connection = room->connections.all.items[i];
        const tac_stream_state *stream = &connection->stream;
        int32_t queued = 0; /* A frame may have a receipt and a wait beside it. */
        for (int32_t m = 0; m < connection->link.queue.count; m++)
            queued += connection->link.queue.items[m]->type != TAC_MESSAGE_RECEIPT &&
                      connection->link.queue.items[m]->type != TAC_MESSAGE_WAIT;
        if (stream->source == &room->match.live && stream->turn >= stream->keyframe_tick &&
            room->context.clock.now_ns > stream->catch_up_ns &&
            queued > MAX_QUEUED_FRAMES * top_speed(s))
            fail(s, "%d messages are queued for one client", queued);
    }
}

void audit_moment(soak *s)
{
    audit_pace(s);
    audit_spectators(s);
    /* The bounds on memory are for the simulator's own game. */
    if (lan_now_ms() % 2000 == 0 && !s->game) audit_memory(s);
}

void audit_desync(soak *s, const tac_room_event *desync)
{
    const tac_difference *found = desync->difference;
    if (!found) return;
    s->counters->desyncs_named++;
    for (const planted_fault *f = s->faults.items; f < s->faults.items + s->faults.count; f++)
        if (f->tick == found->tick && f->entity == found->entity && !strcmp(f->field, found->field))
            return;
    fail(s, "the server blames a value that was not corrupted: %s", desync->text);
}

/* --- At the end. */

static bool is_servers_replay(const soak *s, const tac_buffer *copy)
{
    const tac_buffer *replay = &s->server.disk.replay;
    return copy->size == replay->size && !memcmp(copy->data, replay->data, replay->size);
}

void audit_standby(soak *s)
{
    if (!s->server.ended || !is_servers_replay(s, &s->standby.disk.replay))
        fail(s, "the standby has copied another replay than the server's");
}

static void audit_client(soak *s, const client *c)
{
    const tac_world *truth = s->server.room->match.world;
    const tac_world *held = tac_seat_world(c->seat);
    bool lockstep = tac_seat_match(c->seat);
    tac_view_filter visibility = lockstep ? TAC_FILTER_ALL
                                 : !c->match_seat && s->rules.spectator_delay_seconds
                                     ? TAC_FILTER_SPECTATOR
                                     : tac_view_filter_of_seat(truth->schema, c->match_seat);
    /* The fog has already been applied to a mirror's copy, so all of it is hashed. */
    tac_view_filter own = s->fogged && !lockstep ? TAC_FILTER_SPECTATOR : visibility;
    tac_hasher hashers[2] = {0};
    if (!held || held->tick != truth->tick ||
        tac_world_hash(held, own, &hashers[0]) != tac_world_hash(truth, visibility, &hashers[1]))
        fail(s, "client %d has ended with another world than the server's", c->machine);
    const tac_world *predicted = tac_seat_prediction_of(c->seat).world;
    if (predicted && (predicted->tick != truth->tick ||
                      (lockstep && tac_world_hash(predicted, own, &hashers[0]) !=
                                       tac_seat_status_of(c->seat).hash)))
        fail(s, "client %d has ended with a prediction that is not the server's world", c->machine);
    tac_hasher_free(&hashers[0]);
    tac_hasher_free(&hashers[1]);
    if (c->fetches && !is_servers_replay(s, &c->replay))
        fail(s, "client %d has fetched another replay than the server's", c->machine);
}

static void note_run(soak *s, const tac_command *command, int32_t tick, uint32_t *latest)
{
    int32_t number = command->arguments[0];
    given_command *o = &s->commands.items[number];
    if (o->run_tick) fail(s, "command %d ran twice, on ticks %d and %d", number, o->run_tick, tick);
    if (o->seat != command->seat) fail(s, "command %d ran for another seat", number);
    if (o->sequence < latest[o->incarnation]) fail(s, "command %d ran after a later one", number);
    latest[o->incarnation] = o->sequence;
    o->run_tick = tick;
}

static void audit_replay(soak *s)
{
    tac_error error;
    tac_frame frame = {0};
    uint32_t *latest = tac_allocate((size_t)s->incarnations + 1, sizeof *latest);
    tac_replay *replay = tac_replay_open(storage_of_disk(&s->server.disk), &error);
    bool sound = replay && tac_replay_verify(replay, &(tac_verify_desc){tac_kit()}, &error);
    for (int32_t tick = 1; sound && tick <= tac_replay_last_tick(replay); tick++) {
        sound = tac_replay_frame(replay, tick, &frame, &error);
        for (int32_t i = 0; sound && i < frame.command_count; i++)
            if (is_entry(s, &frame.commands[i]) && frame.refusals[i] == TAC_ACCEPTED)
                note_run(s, &frame.commands[i], tick, latest);
    }
    if (!sound) fail(s, "the replay does not verify: %s", error.message);
    if (frame.hash != tac_sim_hash(tac_room_sim(s->server.room)))
        fail(s, "the replay ends with another hash than the match");
    tac_replay_close(replay);
    free(latest);
}

void audit_end(soak *s)
{
    for (int32_t i = 0; i < s->client_count; i++) audit_client(s, &s->clients[i]);
    audit_replay(s);
    for (int32_t i = 0; i < s->commands.count; i++) {
        const given_command *o = &s->commands.items[i];
        s->counters->commands_run += o->run_tick != 0;
        s->counters->commands_refused += o->refused;
        s->counters->commands_reported_lost += o->lost;
        if (o->run_tick && o->refused) fail(s, "command %d was refused, and yet it ran", i);
        /* A crash may undo what a player did just before it gave up its seat. */
        bool excused = o->sender_stopped || (o->seat_given_up && o->reached_a_tick);
        if (!o->run_tick && !o->refused && !o->lost && !excused)
            fail(s, "command %d (seat %d, number %u, tick %d) never ran, and nobody was told", i,
                 o->seat, o->sequence, o->given_tick);
    }
}

void audit_leaks(soak *s)
{
    if (heap_bytes() > s->heap_before + CACHED_BYTES)
        fail(s, "%zu bytes have not been freed", heap_bytes() - s->heap_before);
}
