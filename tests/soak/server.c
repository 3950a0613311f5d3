/* The server's machine and the standby's. They do in memory what tactus-server does with files. */
#include "cli/recording.h"
#include "replay/recorder.h"
#include "soak.h"
#include <tactus/kit.h>

enum { FINISH_MS = 180000, FAST_LAN_ROUNDS = 32, SLOWEST_SYNC_MS = 200 };

/* --- The disk. */

static void replace(tac_buffer *kept, tac_bytes bytes)
{
    kept->size = 0;
    tac_buffer_append(kept, bytes.data, bytes.size);
}

/* A standby's copy is taken to be synced at once. */
static bool write_copy(void *context, tac_bytes bytes, tac_error *error)
{
    disk *d = context;
    (void)error;
    tac_buffer_append(&d->replay, bytes.data, bytes.size);
    return true;
}

static tac_sink sink_of_disk(disk *d) { return (tac_sink){d, write_copy}; }

static void start_recording(soak *s, tac_replay *resumed)
{
    server *v = &s->server;
    v->disk.sync_ms = (int32_t)(tac_mix64(s->seed) % (SLOWEST_SYNC_MS + 1));
    v->durability = (durability){0};
    disk_open_writer(&v->disk, resumed ? tac_replay_whole_size(resumed) : 0);
    v->recorder = tac_recorder_create(&(tac_recorder_desc){
        tac_async_writer_sink(v->disk.writer), tac_room_sim(v->room), .continues = resumed});
}

/* --- The room. */

static void on_room_event(void *context, const tac_room_event *event)
{
    soak *s = context;
    server *v = &s->server;
    switch (event->kind) {
    case TAC_ROOM_LAUNCHED:
        if (!v->recorder) start_recording(s, NULL);
        tac_room_offer_replay(v->room, tac_async_writer_storage(v->disk.writer), false);
        break;
    case TAC_ROOM_ROSTER:
        replace(&v->roster, event->bytes);
        v->durability.roster_ms = v->durability.working_ms;
        tac_async_writer_set_sidecar(v->disk.writer, event->bytes);
        break;
    case TAC_ROOM_STEPPING:
        audit_waiting_step(s, event);
        tac_recorder_before_step(v->recorder, event->commands, event->command_count);
        for (int32_t i = 0; i < event->command_count; i++)
            if (is_entry(s, &event->commands[i]))
                s->commands.items[event->commands[i].arguments[0]].reached_a_tick = true;
        break;
    case TAC_ROOM_STEPPED:
        tac_recorder_after_step(v->recorder, event->hash);
        v->on_time_ms = lan_now_ms();
        v->latest_tick = tac_max(v->latest_tick, event->tick);
        s->counters->ticks++;
        audit_backlogs(s);
        break;
    case TAC_ROOM_IDLE: break;
    case TAC_ROOM_ENDED:
        v->ended = true;
        v->disk.full_until_ms = 0;
        tac_recorder_finish(v->recorder, NULL);
        v->recorder = NULL;
        if (!tac_async_writer_finish(v->disk.writer, true, NULL))
            fail(s, "the replay is not whole");
        tac_room_offer_replay(v->room, tac_async_writer_storage(v->disk.writer), true);
        trace(s, "server: the match has ended at tick %d", event->tick);
        break;
    default:
        trace(s, "server: event %d, tick %d, seat %d, %s: %s", event->kind, event->tick,
              event->seat, event->name ? event->name : "", event->text ? event->text : "");
        if (event->kind == TAC_ROOM_DESYNC) audit_desync(s, event);
    }
}

static void open_room(soak *s, tac_resumption resume)
{
    server *v = &s->server;
    tac_setup setup = {"soak", .seats = s->seats};
    v->udp = lan_listen(v->machine);
    v->waited_ms = v->last_wait_ms = 0;
    tac_error error;
    v->room = tac_room_create(
        &(tac_room_desc){forger_transport(v->udp), .port = SERVER_PORT, .standby_from = "192.0.2.2",
                         .rules = s->rules, .setup = &setup, .load = load_game, .resume = resume,
                         .notify = on_room_event, .context = s, .plays_computer_seats = s->waits},
        &error);
    if (!v->room) fail(s, "the room did not open: %s", error.message);
}

static void close_room(server *v)
{
    lan_silence(v->machine);
    if (v->recorder) tac_recorder_finish(v->recorder, NULL);
    tac_room_destroy(v->room);
    lan_release(v->machine, v->udp);
    v->recorder = NULL;
    v->room = NULL;
    v->udp = NULL;
}

static bool can_resume(disk *d)
{
    tac_replay *replay = tac_replay_open(storage_of_disk(d), NULL);
    tac_frame frame;
    bool can = replay && d->roster.size &&
               tac_replay_frame(replay, tac_replay_last_tick(replay), &frame, NULL);
    tac_replay_close(replay);
    return can;
}

bool server_crash(soak *s, int32_t down_ms, int32_t chance)
{
    server *v = &s->server;
    if (!v->room || !can_resume(&v->disk)) return false;
    bool cuts_power = chance % 2 && power_cut_is_survivable(s);
    if (cuts_power) power_cut(s, (uint64_t)chance);
    close_room(v); /* what the recorder writes now is only queued, and goes with the writer */
    disk_drop_writer(&v->disk);
    v->wake_ms = lan_now_ms() + down_ms;
    return true;
}

void server_free(soak *s)
{
    server *v = &s->server;
    if (v->udp) close_room(v);
    free_disk(&v->disk);
    tac_buffer_free(&v->roster);
    *v = (server){0};
}

static void resume(soak *s)
{
    server *v = &s->server;
    disk *d = &v->disk;
    /* The resumed room does not know of anyone who took a seat after the roster was
     * last written. */
    bool stale = d->roster.size != v->roster.size ||
                 memcmp(d->roster.data, v->roster.data, d->roster.size) != 0;
    for (int32_t i = 0; stale && i < s->client_count; i++) s->clients[i].may_change_seat = true;
    d->full_until_ms = 0;
    tac_error error;
    tac_replay *replay = tac_replay_open(storage_of_disk(d), &error);
    if (replay) tac_replay_drop_torn_end(replay);
    if (replay && tac_replay_read_ending(replay, &(tac_replay_ending){0}, &error))
        open_room(s, (tac_resumption){replay, tac_kit(), tac_replay_last_tick(replay),
                                      tac_buffer_bytes(&d->roster)});
    else
        fail(s, "the replay of a crash cannot be read: %s", error.message);
    if (v->room) {
        trace(s, "server: resumed at tick %d%s", tac_replay_last_tick(replay),
              stale ? ", with an old roster" : "");
        start_recording(s, replay);
    }
    tac_replay_close(replay);
}

/* A server that has given up waiting is resumed, as its operator would do on finding that the
 * standby has not taken over. Its clients were sent to the standby, so they are started again. */
static void resume_if_given_up(soak *s)
{
    if (s->former.room || !s->server.room->fencing.is_superseded) return;
    s->split.is_active = false;
    if (!server_crash(s, 1000, 0)) fail(s, "a server that has given up cannot be resumed");
    for (int32_t i = 0; i < s->client_count; i++) client_stop(&s->clients[i], false, 1000);
}

void server_step(soak *s)
{
    server *v = &s->server;
    int64_t now_ms = lan_now_ms();
    if (now_ms < v->wake_ms) return;
    if (!v->room) resume(s);
    if (!v->room || tac_room_closed(v->room)) return;
    int64_t now_ns = TAC_MILLISECONDS(now_ms);
    for (int32_t turns = 0; turns < 50 && tac_room_update(v->room, now_ns) <= now_ns;) turns++;
    if (v->recorder && now_ms % TAC_RECORDING_FLUSH_MS == 0) tac_recorder_flush(v->recorder);
    disk_step(&v->disk);
    resume_if_given_up(s);
}

/* --- The standby. */

void standby_start(soak *s)
{
    standby *b = &s->standby;
    b->udp = lan_connect(STANDBY_MACHINE, s->server.machine);
    b->seat = tac_seat_create(&(tac_seat_desc){forger_transport(b->udp), .role = TAC_ROLE_STANDBY,
                                               .timeout_ms = INT32_MAX},
                              NULL);
    TAC_ASSERT(tac_seat_stand_by(b->seat, NULL, SERVER_PORT, sink_of_disk(&b->disk), NULL));
}

static void standby_stop(standby *b)
{
    tac_seat_destroy(b->seat);
    if (b->udp) lan_release(STANDBY_MACHINE, b->udp);
    free_disk(&b->disk);
    *b = (standby){0};
}

bool standby_take_over(soak *s)
{
    standby *b = &s->standby;
    if (!b->seat || !can_resume(&b->disk)) return false;
    for (client *c = s->clients; c < s->clients + s->client_count; c++) {
        const tac_lobby *lobby = c->seat ? tac_seat_lobby(c->seat) : NULL;
        if (c->seat && !(lobby && *lobby->standby)) client_stop(c, false, 1000);
    }
    free_disk(&s->server.disk);
    s->server.disk = b->disk;
    s->server.disk.synced_replay_bytes = b->disk.replay.size;
    s->server.disk.synced_roster_bytes = b->disk.roster.size;
    s->server.machine = STANDBY_MACHINE;
    b->disk = (disk){0};
    standby_stop(b);
    return true;
}

static void standby_step(soak *s)
{
    standby *b = &s->standby;
    tac_seat_event event;
    while (b->seat && tac_seat_poll(b->seat, TAC_MILLISECONDS(lan_now_ms()), &event)) {
        if (event.kind == TAC_SEAT_COPY_BEGUN) free_disk(&b->disk);
        if (event.kind == TAC_SEAT_ROSTER) replace(&b->disk.roster, tac_seat_roster(b->seat));
        if (event.kind == TAC_SEAT_FETCHED) audit_standby(s);
        /* A person would start it again if its first connection got no answer. */
        bool failed = event.kind == TAC_SEAT_FAILED;
        if (failed && tac_seat_status_of(b->seat).person)
            fail(s, "the standby failed: %s", event.error.message);
        if (failed || event.kind == TAC_SEAT_FETCHED) standby_stop(b);
        if (failed) standby_start(s);
    }
}

/* --- Stepping every machine. */

void soak_open(soak *s)
{
    s->heap_before = heap_bytes();
    lan_open(s->seed);
    s->server.on_time_ms = lan_now_ms();
    open_room(s, (tac_resumption){0});
}

void soak_step(soak *s)
{
    lan_advance(STEP_MS);
    split_brain_step(s);
    if (lan_now_ms() >= s->server.wake_ms) power_cut_note_step(s);
    int64_t sent = -1;
    for (int32_t rounds = s->has_fast_lan ? FAST_LAN_ROUNDS : 1;
         rounds && sent != lan_datagrams_sent(); rounds--) {
        sent = lan_datagrams_sent();
        for (int32_t i = 0; i < s->client_count; i++) client_step(&s->clients[i]);
        standby_step(s);
        server_step(s);
    }
    audit_moment(s);
}

void soak_cut_link(soak *s, int32_t machine, int32_t duration_ms)
{
    trace(s, "link %d: cut for %d ms", machine, duration_ms);
    lan_link(machine)->cut = true;
    for (int32_t steps = duration_ms / STEP_MS; steps && !*s->failure; steps--) soak_step(s);
    lan_link(machine)->cut = false;
}

void soak_finish(soak *s)
{
    for (int64_t until_ms = lan_now_ms() + FINISH_MS; !*s->failure; soak_step(s)) {
        bool done = s->server.room && tac_room_closed(s->server.room) && !s->standby.seat;
        for (int32_t i = 0; i < s->client_count; i++) done &= s->clients[i].finished;
        if (done) audit_end(s);
        if (done) return;
        if (lan_now_ms() > until_ms) fail(s, "the match did not come to its end for everyone");
    }
}

void soak_close(soak *s)
{
    for (client *c = s->clients; c < s->clients + s->client_count; c++) {
        client_stop(c, false, 0);
        tac_buffer_free(&c->replay);
        free(c->event_states.items);
    }
    standby_stop(&s->standby);
    server_free(s);
    s->server = s->former;
    server_free(s);
    free(s->commands.items);
    free(s->faults.items);
    free(s->tick_times_ms.items);
    lan_close();
    audit_leaks(s);
}
