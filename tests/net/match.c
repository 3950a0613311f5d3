/* Running a room and its clients in one process. Time moves in steps of a millisecond. */
#include "match.h"

#include <stdio.h>

#include "cli/match.h"
#include "replay/recorder.h"
#include <tactus/kit.h>

enum { LONGEST_MS = 600000 };

tac_content *load_ledger(void)
{
    return load_xml(
        "<game name='ledger' tick-rate='20' seat-type='player' secrets='false'><components>"
        "<component name='Fate'><field name='defeated' type='bool'/></component>"
        "<component name='Purse'>"
        "  <field name='gold' type='int'/>"
        "  <field name='secret' type='int' send='owner'/>"
        "  <field name='hidden' type='int' send='none'/>"
        "  <field name='notes' type='int' max='6' send='owner'/>"
        "  <set field='secret' to='Purse.gold + owner'/>"
        "  <set field='hidden' to='Purse.hidden + 1'/>"
        "</component>"
        "<component name='Life'>"
        "  <field name='age' type='int'/><field name='trail' type='int' max='40'/>"
        "  <set field='age' to='Life.age + 1'/><push field='trail' value='tick'/>"
        "  <remove entity='self' when='Life.age > 30'/>"
        "</component></components><types>"
        "<type name='player'><component class='Fate'/></type>"
        "<type name='keeper'><component class='Purse'/></type>"
        "<type name='mayfly'><component class='Life'/></type></types><commands>"
        "<command name='mix' bot-weight='3'><units has='Purse' max='16384'/>"
        "  <arg name='n' type='int' min='0' max='99'/>"
        "  <require test='n != 13' reason='that is unlucky'/>"
        "  <set field='Purse.gold' to='Purse.gold * 100 + n'/></command>"
        "<command name='note' bot-weight='3'><units has='Purse' max='1'/>"
        "  <arg name='n' type='int' min='1' max='99'/><push field='Purse.notes' "
        "value='n'/></command>"
        "<command name='forget' bot-weight='2'><units has='Purse' max='1'/>"
        "  <erase field='Purse.notes' index='0'/></command>"
        "<command name='hatch' bot-weight='3'><units has='Purse' max='1'/>"
        "  <spawn type='mayfly'/></command>"
        "<command name='resign' bot-weight='0'><set field='Fate.defeated' to='true'/></command>"
        "<command name='win' bot-weight='0'><units has='Purse' max='1'/>"
        "  <end winner='owner'/></command></commands>"
        "<scenario name='main'><spawn type='keeper' per-seat='true'/></scenario></game>");
}

static uint64_t buffer_size(void *bytes) { return ((tac_buffer *)bytes)->size; }

static bool buffer_read(void *bytes, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    memcpy(out, ((tac_buffer *)bytes)->data + offset, size);
    return true;
}

static bool buffer_write(void *bytes, tac_bytes more, tac_error *error)
{
    (void)error;
    tac_buffer_append(bytes, more.data, more.size);
    return true;
}

tac_storage storage_of(tac_buffer *bytes) { return (tac_storage){bytes, buffer_size, buffer_read}; }
tac_sink sink_of(tac_buffer *bytes) { return (tac_sink){bytes, buffer_write}; }

static void record(match *m, const tac_room_event *event)
{
    if (event->kind == TAC_ROOM_LAUNCHED && !m->recorder) {
        const char *names[TAC_MAX_SEATS];
        for (int32_t i = 0; i < TAC_MAX_SEATS; i++)
            names[i] = tac_room_lobby(m->room)->seats[i].name;
        m->replay.size = 0;
        m->recorder = tac_recorder_create(&(tac_recorder_desc){sink_of(&m->replay), m->sim, names});
    }
    if (!m->recorder) return;
    if (event->kind == TAC_ROOM_STEPPING)
        tac_recorder_before_step(m->recorder, event->commands, event->command_count);
    if (event->kind == TAC_ROOM_STEPPED) tac_recorder_after_step(m->recorder, event->hash);
    if (event->kind == TAC_ROOM_ENDED) {
        cr_assert(tac_recorder_finish(m->recorder, NULL));
        m->recorder = NULL;
    }
    tac_room_offer_replay(m->room, storage_of(&m->replay), !m->recorder);
}

static void refresh_sim(match *m)
{
    m->sim = tac_room_sim(m->room);
    m->world = tac_sim_world(m->sim);
}

static void note_event(void *context, const tac_room_event *event)
{
    match *m = context;
    refresh_sim(m);
    m->counts[event->kind]++;
    if (m->options.recorded) record(m, event);
    if (event->text) snprintf(m->text, sizeof m->text, "%s", event->text);
    if (event->kind == TAC_ROOM_ROSTER || event->kind == TAC_ROOM_DESYNC) {
        tac_buffer *kept = event->kind == TAC_ROOM_ROSTER ? &m->roster : &m->evidence;
        kept->size = 0;
        tac_buffer_append(kept, event->bytes.data, event->bytes.size);
    }
    if (event->kind == TAC_ROOM_ENDED) m->ending = event->ending;
    if (event->kind == TAC_ROOM_DESYNC)
        m->differences[event->seat] =
            event->difference ? *event->difference : (tac_difference){.tick = event->tick};
    for (int32_t i = 0; i < event->command_count; i++) {
        const tac_command *command = &event->commands[i];
        TAC_APPEND(m->ran, (ran_command){event->tick + 1, command->seat, command->kind,
                                         command->arguments[0]});
    }
}

static tac_content *load_for_room(void *context, const tac_setup *setup, tac_error *error)
{
    const tac_bundle *bundle = tac_content_bundle(((match *)context)->original);
    tac_param params[TAC_LOBBY_PARAMS];
    for (int32_t i = 0; i < setup->param_count; i++)
        params[i] = (tac_param){setup->params[i].name, setup->params[i].value};
    tac_content_desc desc = {
        tac_bundle_files(bundle), bundle->files.items[0].name,
        .natives = tac_kit(),     .scenario = *setup->scenario ? setup->scenario : NULL,
        .params = params,         .param_count = setup->param_count};
    desc.rules_revision = ((match *)context)->options.rules_revision;
    return strcmp(setup->game, "own") ? tac_game_load(setup->game, desc, error)
                                      : tac_content_load(&desc, error);
}

static void open_room(match *m, tac_resumption resume)
{
    const tac_bundle *bundle = tac_content_bundle(m->original);
    tac_setup setup = {"own", .seats = m->options.players + m->options.computers,
                       .param_count = bundle->params.count};
    TAC_LABEL_SET(setup.scenario, bundle->scenario);
    for (int32_t i = 0; i < bundle->params.count; i++) {
        TAC_LABEL_SET(setup.params[i].name, bundle->params.items[i].name);
        TAC_LABEL_SET(setup.params[i].value, bundle->params.items[i].value);
    }
    tac_error error;
    m->room = tac_room_create(
        &(tac_room_desc){
            wire_listen(m->network), "den", resume.replay ? NULL : m->options.password,
            .standby_from = m->options.standby_from, .rules = m->options.rules, .setup = &setup,
            .computer_seats = m->options.computers, .games = (const char *[]){"zombies", NULL},
            .load = load_for_room, .has_seed = !m->options.has_random_seed,
            .seed = m->options.seed ? m->options.seed : 7, .resume = resume, .notify = note_event,
            .context = m, .plays_computer_seats = m->options.plays_computers},
        &error);
    cr_assert(m->room, "%s", error.message);
    refresh_sim(m);
}

match *match_create(tac_content *content, match_options options)
{
    match *m = TAC_NEW(match);
    m->network = wire_create(&m->now_ns);
    m->options = options;
    m->original = content;
    open_room(m, (tac_resumption){0});
    return m;
}

void match_crash_and_resume(match *m, bool with_roster, int32_t tick)
{
    size_t written = m->replay.size;
    tac_recorder_finish(m->recorder, NULL);
    m->recorder = NULL;
    m->replay.size = written;
    wire_listen(m->network);
    tac_room_destroy(m->room);
    tac_replay *replay = tac_replay_open(storage_of(&m->replay), NULL);
    cr_assert(replay);
    tac_resumption resume = {replay, tac_kit(), with_roster ? tac_replay_last_tick(replay) : tick};
    if (with_roster) resume.roster = tac_buffer_bytes(&m->roster);
    open_room(m, resume);
    while (m->ran.count && m->ran.items[m->ran.count - 1].tick > resume.tick) m->ran.count--;
    /* A match that is upgraded to newer rules gets a new recorder when it is launched. */
    if (with_roster && !tac_bundle_is_outdated(tac_replay_header(replay)->bundle, tac_kit()))
        m->recorder = tac_recorder_create(
            &(tac_recorder_desc){sink_of(&m->replay), m->sim, .continues = replay});
    tac_replay_close(replay);
}

void match_leave(client *c)
{
    tac_player_destroy(c->player);
    tac_seat_destroy(c->seat);
    c->player = NULL;
    c->seat = NULL;
}

void match_destroy(match *m)
{
    if (m->recorder) tac_recorder_finish(m->recorder, NULL);
    tac_room_destroy(m->room);
    for (int32_t i = 0; i < m->clients.count; i++) {
        match_leave(m->clients.items[i]);
        tac_buffer_free(&m->clients.items[i]->copy);
        free(m->clients.items[i]);
    }
    for (int32_t i = 0; i < m->raw_clients.count; i++) {
        tac_link_free(&m->raw_clients.items[i]->link);
        tac_attempt_cancel(&m->raw_clients.items[i]->attempt);
        tac_shared_buffers_free(&m->raw_clients.items[i]->unsent);
        free(m->raw_clients.items[i]);
    }
    wire_destroy(m->network);
    tac_content_destroy(m->original);
    tac_buffer_free(&m->evidence);
    tac_buffer_free(&m->replay);
    tac_buffer_free(&m->roster);
    tac_record_reader_free(&m->reader);
    tac_commands_free(&m->commands);
    free(m->clients.items);
    free(m->raw_clients.items);
    free(m->ran.items);
    free(m);
}

client *match_add_client(match *m, tac_seat_desc desc, wire_quality quality)
{
    client *c = TAC_NEW(client);
    *c = (client){quality, .plays = true};
    desc.transport = wire_connect(m->network, &c->quality);
    tac_error error;
    c->seat = tac_seat_create(&desc, &error);
    cr_assert(c->seat, "%s", error.message);
    TAC_APPEND(m->clients, c);
    return c;
}

client *match_join_with(match *m, tac_seat_desc desc, wire_quality quality, int32_t fault_tick)
{
    client *c = match_add_client(m, desc, quality);
    c->fault.tick = fault_tick;
    if (fault_tick >= 0) tac_seat_set_tamperer(c->seat, tac_fault_plant, &c->fault);
    match_run_ms(m, 8 * quality.latency_ms + 6 + HANDSHAKE_MS);
    return c;
}

client *match_join(match *m, tac_sync sync)
{
    return match_join_with(m, (tac_seat_desc){.sync = sync, .natives = tac_kit()},
                           (wire_quality){0}, -1);
}

client *match_join_manual(match *m, const char *name, tac_role role)
{
    tac_seat_desc desc = {.name = name,
                          .role = role,
                          .wants_content = true,
                          .manual_ready = true,
                          .stays = true,
                          .natives = tac_kit()};
    client *c = match_join_with(m, desc, (wire_quality){0}, -1);
    c->plays = false;
    return c;
}

void match_start_with_two(match *m, client **ada, client **bo)
{
    *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    GRANTED(m, *ada, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, *bo, TAC_REQUEST_READY, .value = 1);
    match_run_to_tick(m, m->world->tick + 2);
}

client *match_restart(match *m, client *c)
{
    tac_seat_status status = tac_seat_status_of(c->seat);
    c->quality.cut = true;
    match_leave(c);
    client *again =
        match_join_with(m, (tac_seat_desc){.token = status.token}, (wire_quality){0}, -1);
    again->plays = false;
    return again;
}

const char *ask(match *m, client *c, tac_request request)
{
    tac_error error;
    int32_t denials = c->counts[TAC_SEAT_DENIED];
    cr_assert(tac_seat_request(c->seat, &request, &error), "%s", error.message);
    match_run_ms(m, 60);
    return c->counts[TAC_SEAT_DENIED] > denials ? c->latest[TAC_SEAT_DENIED].text : NULL;
}

int32_t person_of(const client *c) { return tac_seat_status_of(c->seat).person; }
int32_t seat_of(const client *c) { return tac_seat_status_of(c->seat).seat; }

bool is_present(const match *m, int32_t seat)
{
    return tac_world_get_item(m->world, TAC_WORLD_ID, TAC_MATCH_PRESENT, seat - 1);
}

static void play(match *m, client *c)
{
    const tac_world *world = tac_seat_world(c->seat);
    if (!c->player) c->player = tac_player_create(NULL, tac_seat_status_of(c->seat).seat, 5, 0);
    tac_commands_clear(&m->commands);
    tac_player_think(c->player, world, &m->commands);
    tac_verdict verdict;
    for (int32_t i = 0; i < m->commands.count; i++)
        tac_seat_give(c->seat, &m->commands.items[i], &verdict);
}

static void poll_client(match *m, client *c)
{
    tac_seat_event event;
    while (c->seat && !c->paused && m->now_ns >= c->busy_until_ns &&
           tac_seat_poll(c->seat, m->now_ns, &event)) {
        c->counts[event.kind]++;
        c->latest[event.kind] = event;
        if (c->on_event) c->on_event(c, &event);
        if (event.kind == TAC_SEAT_JOINED || event.kind == TAC_SEAT_CONTENT) {
            tac_player_destroy(c->player);
            c->player = NULL;
        }
        if (c->plays && seat_of(c) &&
            (event.kind == TAC_SEAT_TICK || event.kind == TAC_SEAT_STARTED))
            play(m, c);
        if (event.kind == TAC_SEAT_IDLE && c->on_idle) c->on_idle(m, c);
        if (event.kind != TAC_SEAT_TICK) continue;
        c->busy_until_ns = m->now_ns + TAC_MILLISECONDS(c->ms_per_tick);
        if (c->on_tick) c->on_tick(m, c);
    }
}

static void advance_attempt(raw_client *s, const tac_arrival *arrival)
{
    if (tac_attempt_receive(&s->attempt, &s->credentials, arrival, NULL) != TAC_ATTEMPT_SUCCEEDED)
        return;
    tac_attempt_take_link(&s->attempt, &s->link);
    for (int32_t i = 0; i < s->unsent.count; i++)
        tac_link_send_shared(&s->link, s->unsent.items[i]);
    tac_link_pump(&s->link, 0, false);
}

/* Returns whether the packet completes a message. */
static bool receive_packet(raw_client *s, const tac_arrival *arrival, tac_bytes *message)
{
    return s->link.encrypted ? tac_link_receive(&s->link, arrival, message) == TAC_PIECE_LAST
                             : tac_packet_read_plain(arrival, message);
}

static void poll_raw_client(match *m, raw_client *s)
{
    for (tac_arrival arrival; s->transport.receive(s->transport.context, &arrival);) {
        tac_bytes bytes;
        tac_message message;
        s->closed |= arrival.kind == TAC_ARRIVAL_CLOSED;
        bool whole = arrival.kind == TAC_ARRIVAL_PACKET && receive_packet(s, &arrival, &bytes);
        if (tac_attempt_owns(&s->attempt, &arrival)) advance_attempt(s, &arrival);
        if (!whole) continue;
        if (!tac_message_read(&m->reader, bytes, TAC_FROM_ROOM, arrival.channel, &message))
            cr_assert_fail("the room sent a malformed message");
        if (s->transcript) tac_buffer_append(s->transcript, bytes.data, bytes.size);
        s->counts[message.type]++;
        s->latest[message.type] = message;
        if (s->loads &&
            (message.type == TAC_MESSAGE_KEYFRAME || message.type == TAC_MESSAGE_ORIGIN))
            raw_client_send(
                s, &(tac_message){TAC_MESSAGE_LOADED, .round = s->latest[TAC_MESSAGE_MATCH].round});
        if (message.reason.size)
            snprintf(s->reason, sizeof s->reason, "%.*s", (int)message.reason.size,
                     (const char *)message.reason.data);
    }
}

void match_run_ms(match *m, int32_t duration_ms)
{
    for (int32_t ms = 0; ms < duration_ms; ms++) {
        m->now_ns += TAC_MILLISECONDS(1);
        for (int32_t i = 0; i < m->clients.count; i++) poll_client(m, m->clients.items[i]);
        for (int32_t i = 0; i < m->raw_clients.count; i++)
            poll_raw_client(m, m->raw_clients.items[i]);
        tac_room_update(m->room, m->now_ns);
        refresh_sim(m);
    }
}

void match_run_to_tick(match *m, int32_t tick)
{
    for (int32_t ms = 0; m->world->tick < tick && ms < LONGEST_MS; ms++) match_run_ms(m, 1);
    cr_assert_eq(m->world->tick, tick, "stuck at tick %d: %s", m->world->tick, m->text);
}

void match_finish(match *m)
{
    for (int32_t ms = 0; !tac_room_closed(m->room) && ms < LONGEST_MS; ms++) match_run_ms(m, 1);
    cr_assert(tac_room_closed(m->room), "stuck at tick %d: %s", m->world->tick, m->text);
    match_run_ms(m, 200);
}

void assert_agrees(match *m, const client *c, tac_sync sync)
{
    cr_assert_eq(c->counts[TAC_SEAT_FINISHED], 1, "%s", c->latest[TAC_SEAT_FAILED].error.message);
    cr_assert_eq(c->latest[TAC_SEAT_FINISHED].tick, m->world->tick);
    tac_seat_status status = tac_seat_status_of(c->seat);
    tac_view_filter visibility = sync == TAC_SYNC_LOCKSTEP ? TAC_FILTER_ALL
                                 : !status.seat && m->room->match.spectator_delay_ticks
                                     ? TAC_FILTER_SPECTATOR
                                     : tac_view_filter_of_seat(m->world->schema, status.seat);
    tac_hasher hasher = {0};
    cr_assert_eq(status.hash, tac_world_hash(m->world, visibility, &hasher));
    tac_hasher_free(&hasher);
}

void assert_failed(const client *c, const char *words)
{
    const char *message = c->latest[TAC_SEAT_FAILED].error.message;
    cr_assert(strstr(message, words), "expected '%s' in '%s'", words, message);
}

tac_command keeper_command(const match *m, const char *name, int32_t argument, int32_t owner,
                           tac_entity *unit)
{
    int32_t rows = 0;
    const tac_entity *ids =
        tac_world_ids(m->world, tac_schema_type(m->world->schema, "keeper"), &rows);
    for (int32_t row = 0; row < rows; row++)
        if (tac_world_owner(m->world, ids[row]) == owner) *unit = ids[row];
    int32_t kind = tac_command_kind(m->world, name);
    return (tac_command){kind,
                         owner,
                         .argument_count = m->world->schema->commands.items[kind].argument_count,
                         .arguments = {argument},
                         .unit_count = 1,
                         .units = unit};
}

uint32_t give_mix(const match *m, client *c, int32_t n)
{
    tac_entity unit = 0;
    tac_verdict verdict;
    tac_command command = keeper_command(m, "mix", n, seat_of(c), &unit);
    uint32_t sequence = tac_seat_give(c->seat, &command, &verdict);
    cr_assert(sequence, "%s", verdict.reason);
    return sequence;
}

int32_t runs_of_mix(const match *m, int32_t n)
{
    int32_t runs = 0;
    for (const ran_command *r = m->ran.items; r < m->ran.items + m->ran.count; r++)
        runs += r->kind == tac_command_kind(m->world, "mix") && r->argument == n;
    return runs;
}

static raw_client *add_raw_client(match *m)
{
    raw_client *s = TAC_NEW(raw_client);
    s->transport = wire_connect(m->network, &s->quality);
    TAC_APPEND(m->raw_clients, s);
    return s;
}

/* A raw client's clock never moves, so its link sends no heartbeats. */
raw_client *raw_client_open(match *m)
{
    raw_client *s = add_raw_client(m);
    s->link = (tac_link){&s->transport, s->transport.open(s->transport.context, NULL), &m->clock};
    return s;
}

raw_client *raw_client_connect(match *m)
{
    raw_client *s = add_raw_client(m);
    tac_token_make(&s->transport, s->token);
    s->credentials = (tac_credentials){s->token};
    tac_attempt_begin(&s->attempt, &s->transport, &m->clock, NULL);
    return s;
}

raw_client *raw_client_join(match *m, tac_sync sync)
{
    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .sync = (int32_t)sync});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    s->loads = true;
    match_run_ms(m, 6 + HANDSHAKE_MS);
    return s;
}

void raw_client_send(raw_client *s, const tac_message *message)
{
    if (s->attempt.stage != TAC_ATTEMPT_NONE) {
        TAC_APPEND(s->unsent, tac_shared_buffer_of_message(message));
        return;
    }
    tac_link_send(&s->link, message);
    if (s->link.encrypted) tac_link_pump(&s->link, 0, false);
}

void send_packet(tac_link *link, tac_channel channel, const void *flag_and_bytes, size_t size)
{
    const uint8_t *given = flag_and_bytes;
    uint8_t encrypted[TAC_MAX_PACKET_BYTES];
    tac_bytes packet = {given, size};
    if (link->encrypted) {
        packet = (tac_bytes){encrypted, size - 1 + TAC_PACKET_OVERHEAD_BYTES};
        cr_assert(size && packet.size <= sizeof encrypted);
        tac_cipher_encrypt(&link->cipher, channel, given[0], (tac_bytes){given + 1, size - 1},
                           encrypted);
    }
    if (channel == TAC_CHANNEL_STREAM) link->streamed_bytes += packet.size;
    link->transport->send(link->transport->context, link->connection, channel, packet);
}

void assert_disconnected(const raw_client *s, tac_goodbye_code code, const char *words)
{
    cr_assert(s->closed && s->counts[TAC_MESSAGE_GOODBYE] == 1, "expected '%s'", words);
    cr_assert_eq(s->latest[TAC_MESSAGE_GOODBYE].code, (int32_t)code, "%s", s->reason);
    cr_assert(strstr(s->reason, words), "expected '%s' in '%s'", words, s->reason);
}
