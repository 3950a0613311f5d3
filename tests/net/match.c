/* A whole match in one process. Time moves a millisecond at a step. */
#include "match.h"

#include <stdio.h>

#include <tactus/kit.h>

enum { LONGEST_MS = 600000 };

tac_content *load_ledger(void)
{
    return load_xml(
        "<game name='ledger' tick-rate='20'><components>"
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
        "<command name='win' bot-weight='0'><units has='Purse' max='1'/>"
        "  <end winner='owner'/></command></commands>"
        "<scenario name='main'><spawn type='keeper' per-seat='true'/></scenario></game>");
}

static void note_event(void *context, const tac_room_event *event)
{
    match *m = context;
    m->counts[event->kind]++;
    if (event->text) snprintf(m->text, sizeof m->text, "%s", event->text);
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

match *match_create(tac_content *content, tac_room_desc desc, int32_t more_seats)
{
    match *m = TAC_NEW(match);
    m->network = wire_create(&m->now_ns);
    m->sim = desc.sim = start_sim(content, 7, desc.players + more_seats);
    m->world = tac_sim_world(m->sim);
    desc.transport = wire_listen(m->network);
    desc.notify = note_event;
    desc.context = m;
    tac_error error;
    m->room = tac_room_create(&desc, &error);
    cr_assert(m->room, "%s", error.message);
    return m;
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
    tac_room_destroy(m->room);
    for (int32_t i = 0; i < m->clients.count; i++) {
        match_leave(m->clients.items[i]);
        free(m->clients.items[i]);
    }
    for (int32_t i = 0; i < m->strangers.count; i++) {
        tac_link_free(&m->strangers.items[i]->link);
        free(m->strangers.items[i]);
    }
    wire_destroy(m->network);
    end_sim(m->sim);
    tac_message_reader_free(&m->reader);
    tac_commands_free(&m->commands);
    free(m->clients.items);
    free(m->strangers.items);
    free(m->ran.items);
    free(m);
}

client *match_join_with(match *m, tac_seat_desc desc, wire_quality quality, int32_t fault_tick)
{
    client *c = TAC_NEW(client);
    *c = (client){quality, .plays = true, .fault = {fault_tick}};
    desc.transport = wire_connect(m->network, &c->quality);
    tac_error error;
    c->seat = tac_seat_create(&desc, &error);
    cr_assert(c->seat, "%s", error.message);
    if (fault_tick >= 0) tac_seat_set_tamperer(c->seat, tac_fault_plant, &c->fault);
    TAC_APPEND(m->clients, c);
    match_run_ms(m, 2 * quality.latency_ms + 2);
    return c;
}

client *match_join(match *m, tac_sync sync)
{
    return match_join_with(m, (tac_seat_desc){.sync = sync, .natives = tac_kit()},
                           (wire_quality){0}, -1);
}

static void play(match *m, client *c)
{
    const tac_world *world = tac_seat_world(c->seat);
    if (!c->player)
        c->player = tac_player_create(world->schema, tac_seat_status_of(c->seat).seat, 5);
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
        if (c->plays && (event.kind == TAC_SEAT_TICK || event.kind == TAC_SEAT_STARTED)) play(m, c);
        if (event.kind != TAC_SEAT_TICK) continue;
        c->busy_until_ns = m->now_ns + TAC_MILLISECONDS(c->ms_per_tick);
        if (c->on_tick) c->on_tick(m, c);
    }
}

static void poll_stranger(match *m, stranger *s)
{
    for (tac_arrival arrival; s->transport.receive(s->transport.context, &arrival);) {
        tac_bytes bytes;
        tac_message message;
        s->closed |= arrival.kind == TAC_ARRIVAL_CLOSED;
        if (arrival.kind != TAC_ARRIVAL_PACKET ||
            tac_link_receive(&s->link, &arrival, &bytes) != TAC_PIECE_LAST)
            continue;
        if (!tac_message_read(&m->reader, bytes, TAC_FROM_ROOM, arrival.channel, &message))
            cr_assert_fail("the room sent a malformed message");
        s->counts[message.type]++;
        s->latest[message.type] = message;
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
        for (int32_t i = 0; i < m->strangers.count; i++) poll_stranger(m, m->strangers.items[i]);
        tac_room_update(m->room, m->now_ns);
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
    tac_sight sight = sync == TAC_SYNC_LOCKSTEP ? TAC_SIGHT_ALL
                                                : tac_sight_of_seat(m->world->schema, status.seat);
    tac_hasher hasher = {0};
    cr_assert_eq(status.hash, tac_world_hash(m->world, sight, &hasher));
    tac_hasher_free(&hasher);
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

stranger *stranger_connect(match *m)
{
    stranger *s = TAC_NEW(stranger);
    s->transport = wire_connect(m->network, &s->quality);
    /* Its watch never moves, so it sends no heartbeats. */
    s->link = (tac_link){&s->transport, 0, &m->watch, {SIZE_MAX, SIZE_MAX}};
    TAC_APPEND(m->strangers, s);
    return s;
}

stranger *stranger_join(match *m, tac_sync sync)
{
    stranger *s = stranger_connect(m);
    stranger_send(s, &(tac_message){TAC_MESSAGE_HELLO, TAC_PROTOCOL_VERSION, (int32_t)sync});
    stranger_send(s, &(tac_message){TAC_MESSAGE_READY});
    match_run_ms(m, 2);
    return s;
}

void stranger_send(stranger *s, const tac_message *message)
{
    tac_link_send(&s->link, message);
    tac_link_pump(&s->link);
}

void stranger_send_packet(stranger *s, tac_channel channel, const void *packet, size_t size)
{
    s->transport.send(s->transport.context, 0, channel, (tac_bytes){packet, size});
}

void assert_dismissed(const stranger *s, tac_parting parting, const char *words)
{
    cr_assert(s->closed && s->counts[TAC_MESSAGE_GOODBYE] == 1, "expected '%s'", words);
    cr_assert_eq(s->latest[TAC_MESSAGE_GOODBYE].code, (int32_t)parting, "%s", s->reason);
    cr_assert(strstr(s->reason, words), "expected '%s' in '%s'", words, s->reason);
}
