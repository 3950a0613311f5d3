/* Five minutes of a game at 60 ticks a second, for four players who predict on equal links. Even
 * seeds predict everything, and odd ones from their views. */
#include <inttypes.h>
#include <stdio.h>

#include "soak.h"

enum { PLAYERS = 4, SECONDS = 300, MOTES = 16, MOST_INPUT_TICKS = 2, LONGEST_STALL_MS = 60 };

static const double least_on_time_share = 0.99;

/* Returns the worst of the players' figures, having printed them. */
static action_figures play_action(soak *s, int32_t round_trip_ms, int32_t loss_percent)
{
    s->seats = PLAYERS;
    s->motes = MOTES;
    s->is_action = s->has_inputs = s->forbids_reconnection = true;
    s->predicts_all = s->rules.fog_lockstep = s->seed % 2 == 0;
    s->rules.last_tick = SECONDS * ACTION_TICK_RATE;
    soak_open(s);
    for (int32_t i = 0; i < PLAYERS; i++) {
        client *c = client_add(s, TAC_ROLE_PLAYER, TAC_SYNC_AUTO);
        c->actor.rng = c->rng;
        /* A datagram also waits for its receiver's next step. */
        *lan_link(c->machine) =
            (link_quality){round_trip_ms / 2 - STEP_MS / 2, STEP_MS, loss_percent};
    }
    while (!s->server.ended && !*s->failure) soak_step(s);
    soak_finish(s);

    action_figures worst = {.on_time_share = 1};
    int32_t delay_ticks = 0;
    for (client *c = s->clients; !*s->failure && c < s->clients + PLAYERS; c++) {
        action_figures own = action_player_figures(&c->actor, c->seat);
        if (own.inputs < SECONDS)
            fail(s, "client %d has had only %d inputs shown", c->machine, own.inputs);
        if (own.input_ticks > worst.input_ticks) worst.input_ticks = own.input_ticks;
        if (own.stall_ms > worst.stall_ms) worst.stall_ms = own.stall_ms;
        if (own.on_time_share < worst.on_time_share) worst.on_time_share = own.on_time_share;
        delay_ticks = tac_max(delay_ticks, tac_seat_status_of(c->seat).delay_ticks);
    }
    printf("seed %" PRIu64 ", %s, %d ms, %d%%: inputs shown in %.2f ticks, longest stall %" PRId64
           " ms, %.2f%% on time, input delay %d\n",
           s->seed, s->predicts_all ? "whole state" : "view", round_trip_ms, loss_percent,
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

void play_action_on_bad_links(soak *s) { play_action(s, 200, 10); }
