/* A long match for four players who predict on equal links. They chat, and a spectator comes and
 * goes, so that other messages come between their frames and commands. In the simulator's own game,
 * which has 60 ticks a second, even seeds predict everything and odd ones from their views. */
#include <inttypes.h>
#include <stdio.h>

#include "soak.h"

enum {
    PLAYERS = 4,
    MOTES = 16,
    MOST_INPUT_TICKS = 2,
    LONGEST_STALL_MS = 60,
    LONGEST_BAD_STALL_MS = 150, /* a resent packet would take over a round trip of 200 ms */
    VISIT_MS = 2000,
};

static const double least_on_time_share = 0.99;

static void play_with_visitor(soak *s)
{
    client *visitor = client_add(s, TAC_ROLE_SPECTATOR, TAC_SYNC_MIRROR);
    while (!s->server.ended && !*s->failure) {
        soak_step(s);
        if (lan_now_ms() % VISIT_MS || !s->server.latest_tick || s->server.ended) continue;
        client_stop(visitor, true, 0);
        tac_seat_request(s->clients[lan_now_ms() / VISIT_MS % PLAYERS].seat,
                         &(tac_request){TAC_REQUEST_CHAT, .text = "nice shot"}, NULL);
    }
    client_stop(visitor, true, 0);
    lan_release(visitor->machine, visitor->udp);
    s->client_count--;
}

/* Returns the worst of the players' figures, having printed them. */
static action_figures play_action(soak *s, int32_t round_trip_ms, int32_t loss_percent)
{
    s->seats = PLAYERS;
    s->motes = MOTES;
    s->is_action = s->has_inputs = s->forbids_reconnection = true;
    s->predicts_all = s->rules.fog_lockstep = s->seed % 2 == 0;
    soak_open(s);
    if (*s->failure) return (action_figures){0};
    int32_t tick_rate = tac_world_tick_rate(s->server.room->match.world);
    s->server.room->context.rules.last_tick = s->action_seconds * tick_rate;
    for (int32_t i = 0; i < PLAYERS; i++) {
        client *c = client_add(s, TAC_ROLE_PLAYER, TAC_SYNC_AUTO);
        c->actor.rng = c->rng;
        /* A datagram also waits for its receiver's next step. */
        *lan_link(c->machine) =
            (link_quality){round_trip_ms / 2 - STEP_MS / 2, STEP_MS, loss_percent};
    }
    play_with_visitor(s);
    soak_finish(s);

    action_figures worst = {.on_time_share = 1};
    int32_t delay_ticks = 0;
    bool is_whole = s->clients[0].seat && tac_seat_match(s->clients[0].seat);
    for (client *c = s->clients; !*s->failure && c < s->clients + PLAYERS; c++) {
        action_figures own = action_player_figures(&c->actor, c->seat);
        if (own.inputs < s->server.latest_tick / tick_rate)
            fail(s, "client %d has had only %d inputs shown", c->machine, own.inputs);
        if (own.input_ticks > worst.input_ticks) worst.input_ticks = own.input_ticks;
        if (own.stall_ms > worst.stall_ms) worst.stall_ms = own.stall_ms;
        if (own.on_time_share < worst.on_time_share) worst.on_time_share = own.on_time_share;
        delay_ticks = tac_max(delay_ticks, tac_seat_status_of(c->seat).delay_ticks);
    }
    printf("seed %" PRIu64 ", %s, %d ms, %d%%: inputs shown in %.2f ticks, longest stall %" PRId64
           " ms, %.2f%% on time, input delay %d\n",
           s->seed, is_whole ? "whole state" : "view", round_trip_ms, loss_percent,
           worst.input_ticks, worst.stall_ms, 100 * worst.on_time_share, delay_ticks);
    return worst;
}

void play_action_on_fair_links(soak *s)
{
    action_figures worst = play_action(s, 100, 2);
    if (worst.input_ticks > MOST_INPUT_TICKS) fail(s, "inputs are shown too late");
    if (worst.stall_ms > LONGEST_STALL_MS) fail(s, "the world has stood still for too long");
    if (worst.on_time_share < least_on_time_share) fail(s, "too few inputs ran on time");
}

void play_action_on_bad_links(soak *s)
{
    if (play_action(s, 200, 10).stall_ms > LONGEST_BAD_STALL_MS)
        fail(s, "the world has stood still for too long");
}
