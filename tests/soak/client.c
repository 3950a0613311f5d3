/* A client's machine, which runs a seat and records each command that it gives. */
#include "logic/command.h"
#include "net/client/seat.h"
#include "soak.h"
#include <tactus/kit.h>

enum { LEAVING_MS = 1000, TIMEOUT_MS = 300000 };

client *client_add(soak *s, tac_role role, tac_sync sync)
{
    client *c = &s->clients[s->client_count];
    *c = (client){s, FIRST_CLIENT_MACHINE + s->client_count++,
                  .desc = {.role = role, .sync = sync, .natives = tac_kit()}};
    c->rng.state = tac_mix64(s->seed) + (uint64_t)c->machine * 1000003;
    return c;
}

static void corrupt(void *context, tac_world *world, tac_view_filter visibility)
{
    client *c = context;
    tac_fault fault = {0};
    if (c->corrupts) tac_fault_plant(&fault, world, visibility);
    if (!fault.planted) return;
    c->corrupts = false;
    c->faults++;
    c->soak->counters->corruptions++;
    planted_fault noted = {fault.tick, fault.entity};
    TAC_LABEL_SET(noted.field, fault.field);
    TAC_APPEND(c->soak->faults, noted);
}

static bool keep_replay(void *context, tac_bytes bytes, tac_error *error)
{
    (void)error;
    tac_buffer_append(context, bytes.data, bytes.size);
    return true;
}

static void start(client *c)
{
    tac_seat_desc desc = c->desc;
    c->udp = lan_connect(c->machine, c->soak->server.machine);
    desc.transport = forger_transport(c->udp);
    desc.token = *c->token ? c->token : NULL;
    desc.timeout_ms = TIMEOUT_MS;
    desc.wants_idle_ticks = true;
    c->seat = tac_seat_create(&desc, NULL);
    c->incarnation = ++c->soak->incarnations;
    c->replay.size = 0;
    c->fetched = false;
    memcpy(c->token, tac_seat_status_of(c->seat).token, sizeof c->token);
    tac_seat_set_tamperer(c->seat, corrupt, c);
    if (c->fetches) tac_seat_fetch_replay(c->seat, (tac_sink){&c->replay, keep_replay});
    trace(c->soak, "client %d: starts", c->machine);
}

void client_stop(client *c, bool leaves, int32_t down_ms)
{
    soak *s = c->soak;
    for (int32_t i = 0; !c->finished && i < s->commands.count; i++)
        s->commands.items[i].sender_stopped |= s->commands.items[i].incarnation == c->incarnation;
    if (!leaves) lan_silence(c->machine);
    action_player_free(&c->actor);
    tac_seat_destroy(c->seat);
    c->seat = NULL;
    c->wake_ms = lan_now_ms() + down_ms + (leaves ? LEAVING_MS : 0);
    if (leaves) {
        c->token[0] = '\0';
        c->kept_seat = 0;
        c->may_change_seat = false;
    } else if (c->udp) {
        lan_release(c->machine, c->udp);
        c->udp = NULL;
    }
}

static void give(client *c, const tac_command *command, int32_t tick)
{
    tac_verdict verdict;
    uint32_t sequence = tac_seat_give(c->seat, command, &verdict);
    if (sequence)
        TAC_APPEND(c->soak->commands,
                   (given_command){c->incarnation, c->match_seat, sequence, tick});
}

/* The units do not exist, so each muster must come back refused. */
static void give_musters(client *c)
{
    const tac_world *world = tac_seat_world(c->seat);
    if (!c->musters || !world) return;
    tac_entity *units = tac_allocate(TAC_MAX_UNITS, sizeof *units);
    for (int32_t i = 0; i < TAC_MAX_UNITS; i++) units[i] = INT32_MAX - i;
    tac_command muster = {tac_command_kind(world, "muster"), .unit_count = TAC_MAX_UNITS,
                          .units = units};
    for (; c->musters; c->musters--) give(c, &muster, world->tick);
    free(units);
}

void client_give(client *c)
{
    soak *s = c->soak;
    const tac_world *world = c->seat ? tac_seat_world(c->seat) : NULL;
    if (!world || !c->match_seat) return;
    int32_t rows = 0;
    const tac_entity *clerks = tac_world_ids(world, tac_schema_type(world->schema, "clerk"), &rows);
    tac_command command = {tac_command_kind(world, "enter"), .argument_count = 1,
                           .arguments = {s->commands.count}, .unit_count = 1,
                           .units = &clerks[c->match_seat - 1]};
    give(c, &command, world->tick);
}

static void note_outcome(client *c, uint32_t first, uint32_t last, bool lost)
{
    soak *s = c->soak;
    for (int32_t i = s->commands.count - 1; i >= 0; i--) {
        given_command *o = &s->commands.items[i];
        if (o->incarnation != c->incarnation || o->sequence > last) continue;
        if (o->sequence < first) break;
        *(lost ? &o->lost : &o->refused) = true;
    }
    /* A seat that fails loses its commands first, and the failure says more. */
    int32_t waiting = c->seat->events.count;
    bool has_failed = waiting && c->seat->events.items[waiting - 1].kind == TAC_SEAT_FAILED;
    if (lost && !c->may_change_seat && !has_failed)
        fail(s, "client %d kept its seat, yet was told that commands %u to %u were lost",
             c->machine, first, last);
}

static void note_seat(client *c)
{
    c->match_seat = tac_seat_status_of(c->seat).seat;
    if (c->kept_seat && c->match_seat != c->kept_seat && !c->may_change_seat)
        fail(c->soak, "client %d had seat %d, and has come back to seat %d", c->machine,
             c->kept_seat, c->match_seat);
    c->kept_seat = c->match_seat;
}

/* Two failures are expected, and after them a person would try again: a first connection that gets
 * no answer, and finding no open seat when the client has no right to one. */
static void note_failure(client *c, const tac_error *error)
{
    bool unanswered = !tac_seat_status_of(c->seat).person && strstr(error->message, "no answer");
    bool seatless =
        (!c->kept_seat || c->may_change_seat) && strstr(error->message, "as a spectator");
    if (!unanswered && !seatless) fail(c->soak, "client %d failed: %s", c->machine, error->message);
    if (seatless) c->desc.role = TAC_ROLE_SPECTATOR;
    client_stop(c, false, 0);
}

/* The seat is closed and not destroyed, because the audit reads its world. */
static void leave_if_done(client *c)
{
    if (!c->saw_end || (c->fetches && !c->fetched)) return;
    c->finished = true;
    c->soak->counters->rejoins += tac_seat_status_of(c->seat).rejoins;
    if (c->desc.stays) tac_seat_close(c->seat);
}

/* In the lobby, players compete for two colours. No two seats may ever have the same. */
static void choose_colour(client *c)
{
    const tac_lobby *lobby = tac_seat_lobby(c->seat);
    int32_t seat = tac_seat_status_of(c->seat).seat;
    for (int32_t i = 0; i < lobby->seat_count; i++)
        for (int32_t j = 0; j < i; j++)
            if (lobby->seats[i].colour == lobby->seats[j].colour)
                fail(c->soak, "seats %d and %d have the same colour", j + 1, i + 1);
    if (lobby->stage == TAC_STAGE_LOBBY && seat && lobby->seats[seat - 1].colour == seat)
        tac_seat_request(
            c->seat,
            &(tac_request){TAC_REQUEST_COLOUR, .seat = seat, .value = TAC_LOBBY_COLOURS - seat % 2},
            NULL);
}

static void react(client *c, const tac_seat_event *event)
{
    soak *s = c->soak;
    if (event->kind != TAC_SEAT_TICK && event->kind != TAC_SEAT_REFUSED &&
        event->kind != TAC_SEAT_LOBBY && event->kind != TAC_SEAT_PREDICTED &&
        event->kind != TAC_SEAT_IDLE)
        trace(s, "client %d: event %d, tick %d %s%s", c->machine, event->kind, event->tick,
              event->text, event->error.message);
    client_follow_prediction(c, event);
    switch (event->kind) {
    case TAC_SEAT_LOBBY: choose_colour(c); break;
    case TAC_SEAT_JOINED: note_seat(c); break;
    case TAC_SEAT_STARTED:
        if (c->saw_end) fail(s, "client %d was told of the start a second time", c->machine);
        give_musters(c);
        break;
    case TAC_SEAT_TICK:
        c->wake_ms = lan_now_ms() + c->tick_ms;
        if (!s->is_action && !s->is_quiet && tac_rng_between(&c->rng, 1, s->waits ? 40 : 4) == 1)
            client_give(c);
        break;
    case TAC_SEAT_IDLE:
        if (!s->is_quiet && tac_rng_between(&c->rng, 1, 30) == 1) client_give(c);
        break;
    case TAC_SEAT_REFUSED: note_outcome(c, event->sequence, event->sequence, false); break;
    case TAC_SEAT_LOST: note_outcome(c, event->sequence, event->last_sequence, true); break;
    case TAC_SEAT_DESYNC:
        if (++c->desyncs > c->faults)
            fail(s, "client %d fell out of step at tick %d by itself", c->machine, event->tick);
        break;
    case TAC_SEAT_MARKER:
        s->counters->markers++;
        if (event->person != tac_seat_status_of(c->seat).person)
            fail(s, "client %d, which has no ally, was sent another's marker", c->machine);
        break;
    case TAC_SEAT_RESTORED: s->counters->restores++; break;
    case TAC_SEAT_RECONNECTING:
        if (s->forbids_reconnection) fail(s, "client %d has had to reconnect", c->machine);
        break;
    case TAC_SEAT_FETCHED:
        if (event->error.status && s->server.ended)
            fail(s, "client %d: %s", c->machine, event->error.message);
        c->fetched = !event->error.status;
        leave_if_done(c);
        break;
    case TAC_SEAT_FINISHED:
        if (c->saw_end) fail(s, "client %d was told of the end a second time", c->machine);
        c->saw_end = true;
        c->corrupts = false; /* it has reported its result, so nothing is left to repair */
        leave_if_done(c);
        break;
    case TAC_SEAT_FAILED: note_failure(c, &event->error); break;
    default: break;
    }
}

void client_step(client *c)
{
    int64_t now_ms = lan_now_ms();
    /* A program that exits serves its transport a little longer, so that the server learns
     * it left. */
    if (c->udp && (!c->seat || c->finished)) {
        tac_transport transport = tac_udp_transport(c->udp);
        for (tac_arrival arrival; transport.receive(transport.context, &arrival);) continue;
    }
    if (c->finished || now_ms < c->wake_ms) return;
    if (!c->seat) {
        client_stop(c, false, 0);
        start(c);
    }
    action_player_act(&c->actor, c->seat, TAC_MILLISECONDS(now_ms));
    tac_seat_event event;
    while (c->seat && now_ms >= c->wake_ms &&
           tac_seat_poll(c->seat, TAC_MILLISECONDS(now_ms), &event))
        react(c, &event);
}
