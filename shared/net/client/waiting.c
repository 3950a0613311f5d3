/* Knowing that the match waits for a command, and giving a computer player its idle ticks. */
#include "net/client/seat.h"

enum {
    ANSWER_MS = 250, /* beyond a round trip, for which a command is expected to end the wait */
    LONGEST_PERIOD_SECONDS = 3600,
};

bool tac_seat_is_waiting(const tac_seat *seat)
{
    return seat->wait.is_on && seat->state == TAC_CLIENT_PLAYING && seat->match.replica.verified &&
           seat->match.last_tick < 0 && !seat->status.reconnecting;
}

/* A seat that awaits a repair is told again after its keyframe. */
void tac_seat_receive_wait(tac_seat *seat, int32_t tick)
{
    const tac_client_match *match = &seat->match;
    if (!match->replica.verified || tick != match->tick || seat->wait.is_on) return;
    int64_t period_ns = TAC_SECONDS(LONGEST_PERIOD_SECONDS);
    if (match->period_ns < (uint64_t)period_ns) period_ns = (int64_t)match->period_ns;
    seat->wait.is_on = true;
    seat->wait.clock = tac_idle_clock_start(seat->clock.now_ns, period_ns,
                                            tac_seat_world(seat)->schema->tick_rate);
    if (tac_seat_is_waiting(seat)) tac_seat_add_event(seat, TAC_SEAT_WAITING);
}

void tac_seat_end_wait(tac_seat *seat) { seat->wait = (tac_client_wait){0}; }

/* Otherwise a player in a fast match would give its command many times before the first had run. */
void tac_seat_hold_idle_ticks(tac_seat *seat)
{
    if (!seat->desc.wants_idle_ticks) return;
    int64_t round_trip_ms = tac_link_route(&seat->connection.link).round_trip_ms;
    seat->wait.held_until_ns = seat->clock.now_ns + TAC_MILLISECONDS(round_trip_ms + ANSWER_MS);
}

void tac_seat_pass_idle_tick(tac_seat *seat)
{
    int64_t now_ns = seat->clock.now_ns;
    if (seat->desc.wants_idle_ticks && tac_seat_is_waiting(seat) &&
        !(seat->lobby && seat->lobby->paused_by) && now_ns >= seat->wait.held_until_ns &&
        tac_idle_clock_take(&seat->wait.clock, now_ns))
        tac_seat_add_event(seat, TAC_SEAT_IDLE);
}
