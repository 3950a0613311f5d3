/* A standby takes over from a server that is only suspended or cut off. Exactly one of the two must
 * go on with the match.
 *
 * The new server becomes the soak's `server`, and the old one its `former`. The rest of the
 * simulator knows only of the first, so the two change places whenever the old one is to run. */
#include <stdio.h>

#include "net/client/seat.h"
#include "soak.h"

enum {
    DRAINED_MS = 1200, /* after a link is cut, what was on its way has arrived by then */
    RESOLUTION_MS = 5000,
};

static void swap_servers(soak *s)
{
    server other = s->former;
    other.latest_tick = s->server.latest_tick = tac_max(other.latest_tick, s->server.latest_tick);
    s->former = s->server;
    s->server = other;
}

bool split_brain_begin(soak *s, tac_rng *rng)
{
    server *v = &s->server;
    split_brain *b = &s->split;
    int64_t now_ms = lan_now_ms();
    if (b->kind || !s->standby.seat || !v->room || now_ms < v->wake_ms ||
        v->room->match.stage != TAC_STAGE_PLAYING ||
        v->room->fencing.contact != TAC_STANDBY_WATCHED || lan_link(v->machine)->cut)
        return false;
    *b = (split_brain){(split_kind)tac_rng_between(rng, SPLIT_SUSPENDED, SPLIT_STANDBY_CUT_OFF),
                       .is_active = true, .began_ms = now_ms};
    b->takeover_ms = now_ms + tac_rng_between(rng, 3000, 10000);
    b->heal_ms =
        b->takeover_ms + tac_rng_between(rng, 50, tac_rng_between(rng, 0, 3) ? 8000 : 35000);
    if (b->kind == SPLIT_SUSPENDED) v->wake_ms = b->heal_ms;
    b->tries_to_end = b->kind != SPLIT_STANDBY_CUT_OFF && tac_rng_between(rng, 0, 1);
    trace(s, "split brain %d: a takeover at %.3f, and contact at %.3f", b->kind,
          (double)b->takeover_ms / 1000, (double)b->heal_ms / 1000);
    return true;
}

/* Gives the old server a result to report. One that has no player to miss may report it. */
static void end_old_match(soak *s)
{
    tac_room *room = s->server.room;
    bool has_player = false;
    for (int32_t seat = 1; seat <= s->seats; seat++)
        has_player |= room->lobby.seats[seat].user != 0;
    s->split.tries_to_end = false;
    if (s->split.kind == SPLIT_SUSPENDED ||
        (has_player && room->fencing.players_then && room->fencing.contact == TAC_STANDBY_WATCHED))
        room->context.rules.last_tick = room->match.world->tick;
}

static void allow_any_seats(soak *s)
{
    for (int32_t i = 0; i < s->client_count; i++) s->clients[i].may_change_seat = true;
}

static void take_over(soak *s)
{
    split_brain *b = &s->split;
    b->tick = s->server.room->match.world->tick;
    b->first_incarnation = s->incarnations + 1;
    swap_servers(s);
    if (standby_take_over(s)) {
        s->server.on_time_ms = lan_now_ms();
        b->last_incarnation = INT32_MAX;
        s->counters->split_brains++;
        return;
    }
    swap_servers(s);
    s->server.room->context.rules.last_tick = TAC_MAX_TICK;
    s->server.wake_ms = b->heal_ms = lan_now_ms();
    b->is_active = false;
}

/* The loser is in the place of `former`. */
static void resolve(soak *s)
{
    split_brain *b = &s->split;
    trace(s, "split brain: machine %d has stopped", s->former.machine);
    if (s->former.machine == STANDBY_MACHINE) {
        b->last_incarnation = s->incarnations;
        s->counters->overrulings++;
        if (b->kind != SPLIT_STANDBY_CUT_OFF) fail(s, "the old server has overruled its standby");
    }
    swap_servers(s);
    server_free(s);
    swap_servers(s);
    allow_any_seats(s);
    b->is_active = false;
}

static bool names_server(const soak *s, const char *address)
{
    char own[TAC_NAME_SIZE];
    snprintf(own, sizeof own, "192.0.2.%d:%d", s->server.machine + 1, SERVER_PORT);
    return !strcmp(address, own);
}

/* A client that was out of reach when the loser stopped may know only of the loser. A person would
 * start it again with the winner's address. */
static void restart_strays(soak *s)
{
    const split_brain *b = &s->split;
    for (client *c = s->clients; c < s->clients + s->client_count; c++) {
        if (!c->seat || c->finished) continue;
        if (!tac_seat_status_of(c->seat).reconnecting && !tac_client_is_new(c->seat->state))
            continue;
        const char *last = c->seat->connection.server;
        bool began_at_standby =
            c->incarnation >= b->first_incarnation && c->incarnation <= b->last_incarnation;
        bool knows = *last ? names_server(s, last)
                           : began_at_standby == (s->server.machine == STANDBY_MACHINE);
        if (!knows && !(c->seat->lobby && names_server(s, c->seat->lobby->standby)))
            client_stop(c, false, 0);
    }
}

static void step_both(soak *s)
{
    const split_brain *b = &s->split;
    swap_servers(s);
    server_step(s);
    swap_servers(s);
    const tac_room *old = s->former.room;
    if (s->former.ended) fail(s, "the old server has reported a result");
    if (b->kind == SPLIT_SUSPENDED && old->match.world->tick != b->tick)
        fail(s, "the old server has played on after it woke");
    if (s->server.room && tac_room_closed(s->server.room)) swap_servers(s);
    if (tac_room_closed(s->former.room))
        resolve(s);
    else if (lan_now_ms() > b->heal_ms + RESOLUTION_MS)
        fail(s, "two servers have played on");
}

void split_brain_step(soak *s)
{
    split_brain *b = &s->split;
    int64_t now_ms = lan_now_ms();
    if (b->kind > SPLIT_SUSPENDED && now_ms <= b->heal_ms + STEP_MS)
        lan_link(b->kind == SPLIT_CUT_OFF ? 0 : STANDBY_MACHINE)->cut = now_ms < b->heal_ms;
    if (b->last_incarnation && !b->is_active) restart_strays(s);
    if (!b->is_active) return;
    if (b->tries_to_end && now_ms >= b->began_ms + DRAINED_MS) end_old_match(s);
    if (s->former.room)
        step_both(s);
    else if (now_ms >= b->takeover_ms)
        take_over(s);
}
