/* Timing a match's ticks. */
#include "net/server/scheduler.h"

enum {
    LEAST_DELAY_TICKS = 2,
    LAN_ROUND_TRIP_MS = 30, /* up to this the delay stays at its least, so LAN matches repeat */
    DECREASE_INTERVAL_MS = 5000, /* between steps down of the delay */
    CATCH_UP_MS = 250,           /* the most lost time that is made up by running ticks early */
    STALLED_MS = 5,              /* a stream that has not moved for this long has stalled */
    NOTICEABLE_WAIT_MS = 500,
    LONGEST_LOADING_SECONDS = 300,
    FURTHEST_TICKS = 1 << 16,  /* that a time is worked out for, so that it cannot overflow */
    UNCLOCKED_LEAD_TICKS = 32, /* how far a match with no clock may run ahead of a player */
};

void tac_scheduler_init(tac_scheduler *scheduler, const tac_connections *connections,
                        const tac_presence *presence)
{
    const tac_house_rules *rules = &connections->context->rules;
    *scheduler = (tac_scheduler){connections->context, connections, presence, presence->lobby, 1};
    if (rules->pace == TAC_PACE_STRICT)
        scheduler->delay_ticks = rules->delay_ticks ? rules->delay_ticks : LEAST_DELAY_TICKS;
}

void tac_scheduler_set_pause(tac_scheduler *scheduler, int32_t seat)
{
    const tac_room_context *context = scheduler->context;
    TAC_ASSERT(!seat || context->match->stage == TAC_STAGE_PLAYING);
    /* A pause delays the next tick by exactly its own length. */
    if (scheduler->paused_by)
        scheduler->next_tick_ns += context->clock.now_ns - scheduler->progress_ns;
    scheduler->paused_by = seat;
    scheduler->progress_ns = context->clock.now_ns;
    scheduler->pause_ends_ns = context->clock.now_ns + TAC_SECONDS(context->rules.pause_seconds);
    tac_lobby_mark_changed(scheduler->lobby);
}

void tac_scheduler_restart(tac_scheduler *scheduler)
{
    memset(scheduler->waited_for, 0, sizeof scheduler->waited_for);
    tac_scheduler_set_pause(scheduler, 0);
    scheduler->next_tick_ns = scheduler->progress_ns + scheduler->context->match->period_ns;
}

/* What is left of the present period is scaled, so a change never makes a tick overdue. */
void tac_scheduler_change_period(tac_scheduler *scheduler, int64_t former_ns)
{
    int64_t from_ns =
        scheduler->paused_by ? scheduler->progress_ns : scheduler->context->clock.now_ns;
    int64_t left_ns = scheduler->next_tick_ns - from_ns;
    if (left_ns <= 0) return;
    int64_t left_thousandths = 1000 * left_ns / former_ns;
    scheduler->next_tick_ns =
        from_ns + scheduler->context->match->period_ns * left_thousandths / 1000;
}

void tac_scheduler_end_wait(tac_scheduler *scheduler)
{
    int64_t now_ns = scheduler->context->clock.now_ns;
    if (scheduler->next_tick_ns < now_ns) scheduler->next_tick_ns = now_ns;
    scheduler->progress_ns = now_ns;
}

/* --- Waiting for players. */

/* A match at deadline pace waits for a player to load for as long as its download advances, and for
 * one timeout after that. The whole wait has a limit, in case the host cannot end it. */
static bool is_still_loading(const tac_scheduler *scheduler, const tac_connection *connection)
{
    int64_t now_ns = scheduler->context->clock.now_ns;
    int64_t timeout_ns = TAC_MILLISECONDS(scheduler->context->rules.timeout_ms);
    int64_t loading_ns = now_ns - scheduler->progress_ns;
    if (loading_ns >= timeout_ns && loading_ns >= TAC_SECONDS(LONGEST_LOADING_SECONDS))
        return false;
    return now_ns - connection->stream.progress_ns < timeout_ns ||
           now_ns - connection->link.download_moved_ns < timeout_ns;
}

bool tac_scheduler_waits_for(const tac_scheduler *scheduler, const tac_connection *connection)
{
    const tac_match_state *match = scheduler->context->match;
    const tac_house_rules *rules = &scheduler->context->rules;
    const tac_stream_state *stream = &connection->stream;
    if (match->stage == TAC_STAGE_OVER && tac_user_is_standby(connection->user))
        return connection->download.active;
    /* A client may send its last turn before `end` has told it that this tick is the last. */
    if (match->stage == TAC_STAGE_OVER)
        return stream->source && !(stream->sent_end && stream->turn == match->world->tick &&
                                   tac_link_delivered_end(&connection->link));
    if (match->stage == TAC_STAGE_LOBBY || !tac_connection_seat(connection) ||
        scheduler->paused_by || match->live.is_waiting)
        return false;
    bool strict = rules->pace == TAC_PACE_STRICT;
    bool patient = strict || rules->unclocked;
    if (match->stage == TAC_STAGE_LOADING)
        return !stream->loaded && (patient || is_still_loading(scheduler, connection));
    /* A match with a clock does not wait for a player who is being repaired or is rejoining. */
    if (!patient || !(stream->keeps_pace || rules->unclocked)) return false;
    int32_t lead = strict ? scheduler->delay_ticks : UNCLOCKED_LEAD_TICKS;
    return match->world->tick + 1 - stream->turn > lead || (strict && stream->turn < 0) ||
           connection->link.queued_bytes > TAC_MAX_BACKLOG_BYTES / 2;
}

/* Returns whether a resumed match should wait longer for the player who had this seat. */
static bool is_expected_back(const tac_scheduler *scheduler, int32_t seat)
{
    const tac_room_context *context = scheduler->context;
    return context->match->stage == TAC_STAGE_LOADING && context->match->resumptions &&
           scheduler->lobby->seats[seat].user && scheduler->presence->controllers[seat] &&
           context->clock.now_ns - scheduler->progress_ns <
               TAC_RETURN_TIMEOUTS * TAC_MILLISECONDS(context->rules.timeout_ms);
}

bool tac_scheduler_check_seats(tac_scheduler *scheduler)
{
    const tac_match_state *match = scheduler->context->match;
    TAC_ASSERT(tac_match_in_progress(match));
    bool waits = false;
    bool noticeable = scheduler->context->clock.now_ns - scheduler->progress_ns >
                      (match->world->tick > match->first_tick ? match->period_ns : 0) +
                          TAC_MILLISECONDS(NOTICEABLE_WAIT_MS);
    for (int32_t seat = 1; seat <= scheduler->lobby->seat_count; seat++) {
        const tac_connection *connection = tac_lobby_seat_connection(scheduler->lobby, seat);
        bool late = connection ? tac_scheduler_waits_for(scheduler, connection)
                               : is_expected_back(scheduler, seat);
        waits |= late;
        if (scheduler->waited_for[seat] == (late && noticeable)) continue;
        scheduler->waited_for[seat] = late && noticeable;
        tac_lobby_mark_changed(scheduler->lobby);
        if (scheduler->waited_for[seat] && (!connection || match->stage == TAC_STAGE_PLAYING))
            tac_room_notice(scheduler->context, "waiting", seat, "waiting for %s in seat %d",
                            scheduler->lobby->seats[seat].info.name, seat);
    }
    return waits;
}

/* --- Ticks. */

/* After a tick the room asks to be updated again at once, so the time between the two updates is
 * what the tick cost.
 *
 * A room that cannot keep its rate would run ticks back to back, and send each client only one
 * window of its stream between them. So after a tick that overran, the next one waits while any
 * stream is moving, for as long as that tick took. */
void tac_scheduler_time_last_tick(tac_scheduler *scheduler)
{
    const tac_net_clock *clock = &scheduler->context->clock;
    int64_t period_ns = scheduler->context->match->period_ns;
    if (!scheduler->just_ticked) return;
    scheduler->just_ticked = false;
    int64_t cost_us = (clock->caller_ns - scheduler->tick_began_ns) / 1000;
    scheduler->tick_costs_us[scheduler->timed_ticks++ % TAC_TIMED_TICKS] =
        cost_us < INT32_MAX ? tac_max((int32_t)cost_us, 0) : INT32_MAX;
    int64_t cost_ns = clock->now_ns - scheduler->progress_ns;
    if (!period_ns || cost_ns <= period_ns) return;
    scheduler->yield_from_ns = clock->now_ns;
    scheduler->yield_until_ns = clock->now_ns + cost_ns;
}

static bool yields_to_streams(const tac_scheduler *scheduler, int64_t now_ns)
{
    if (now_ns >= scheduler->yield_until_ns) return false;
    for (int32_t i = 0; i < scheduler->connections->all.count; i++) {
        const tac_link *link = &scheduler->connections->all.items[i]->link;
        if (link->queue.count && (now_ns == scheduler->yield_from_ns ||
                                  now_ns - link->stream_moved_ns < TAC_MILLISECONDS(STALLED_MS)))
            return true;
    }
    return false;
}

int64_t tac_scheduler_time_to_tick(tac_scheduler *scheduler)
{
    const tac_room_context *context = scheduler->context;
    int64_t now_ns = context->clock.now_ns;
    if (context->match->stage != TAC_STAGE_PLAYING) return INT64_MAX;
    if (scheduler->paused_by && now_ns >= scheduler->pause_ends_ns) {
        tac_scheduler_set_pause(scheduler, 0);
        tac_room_notice(context, "unpaused", 0, "the pause has reached its limit");
    }
    if (tac_scheduler_check_seats(scheduler) || scheduler->paused_by ||
        context->match->live.is_waiting)
        return INT64_MAX;
    if (yields_to_streams(scheduler, now_ns)) return TAC_MILLISECONDS(1);
    if (now_ns < scheduler->next_tick_ns) return scheduler->next_tick_ns - now_ns;
    if (context->clock.was_suspended) scheduler->next_tick_ns = now_ns;
    return 0;
}

bool tac_scheduler_time_until(const tac_scheduler *scheduler, int32_t tick, int64_t *time_ns)
{
    const tac_match_state *match = scheduler->context->match;
    if (match->stage != TAC_STAGE_PLAYING || scheduler->paused_by || !match->period_ns)
        return false;
    int32_t ticks =
        tac_min(tac_max(tick - match->world->tick - 1, -FURTHEST_TICKS), FURTHEST_TICKS);
    int64_t next_ns = scheduler->next_tick_ns - scheduler->context->clock.now_ns;
    *time_ns = (next_ns > 0 ? next_ns : 0) + ticks * match->period_ns;
    return true;
}

/* The delay follows the worst round trip. It rises at once, because too short a delay slows the
 * match, and it falls by one tick at a time. */
static void adapt_delay(tac_scheduler *scheduler)
{
    const tac_room_context *context = scheduler->context;
    int64_t period_ns = context->match->period_ns;
    if (context->rules.pace != TAC_PACE_STRICT || context->rules.delay_ticks || !period_ns) return;
    int32_t worst_ms = 0;
    for (int32_t seat = 1; seat <= scheduler->lobby->seat_count; seat++) {
        const tac_connection *connection = tac_lobby_seat_connection(scheduler->lobby, seat);
        if (connection && connection->stream.keeps_pace && !connection->watches)
            worst_ms = tac_max(worst_ms, tac_link_route(&connection->link).round_trip_ms);
    }
    int64_t needed = LEAST_DELAY_TICKS;
    if (worst_ms > LAN_ROUND_TRIP_MS) needed += TAC_MILLISECONDS(worst_ms) / period_ns;
    int32_t delay = scheduler->delay_ticks;
    if (needed < delay && context->clock.now_ns < scheduler->next_decrease_ns) return;
    if (needed < delay)
        delay--;
    else
        delay = needed < TAC_MAX_DELAY_TICKS ? (int32_t)needed : TAC_MAX_DELAY_TICKS;
    scheduler->next_decrease_ns = context->clock.now_ns + TAC_MILLISECONDS(DECREASE_INTERVAL_MS);
    if (delay != scheduler->delay_ticks) tac_lobby_mark_changed(scheduler->lobby);
    scheduler->delay_ticks = delay;
}

void tac_scheduler_finish_tick(tac_scheduler *scheduler)
{
    const tac_net_clock *clock = &scheduler->context->clock;
    TAC_ASSERT(!scheduler->just_ticked && !scheduler->paused_by);
    adapt_delay(scheduler);
    int64_t earliest_ns = clock->now_ns - TAC_MILLISECONDS(CATCH_UP_MS);
    scheduler->next_tick_ns += scheduler->context->match->period_ns;
    if (scheduler->next_tick_ns < earliest_ns) scheduler->next_tick_ns = earliest_ns;
    scheduler->progress_ns = clock->now_ns;
    scheduler->tick_began_ns = clock->caller_ns;
    scheduler->just_ticked = true;
}
