/* Choosing the tick to show and the tick for each command, and keeping the predictor up to date.
 *
 * At deadline pace both follow the tick clock. At strict pace, or in a match with no clock, the
 * room waits for the seat, so both follow from the verified tick and the room's input delay. No
 * time then reaches a command's tick, and a match can be repeated. */
#include "net/client/seat.h"
#include "net/protocol/sync.h"

enum {
    LEAST_PERIOD_MS = 2, /* a faster match is treated as one with no clock */
    LONGEST_PERIOD_SECONDS = 3600,
    REPORT_MS = 1000,
};

static bool is_paused(const tac_seat *seat) { return seat->lobby && seat->lobby->paused_by; }

static bool is_in_play(const tac_seat *seat)
{
    return seat->state == TAC_CLIENT_PLAYING && seat->match.progress == TAC_PROGRESS_STARTED &&
           seat->match.last_tick < 0;
}

static bool uses_clock(const tac_seat *seat)
{
    uint64_t period_ns = seat->match.period_ns;
    return seat->match.replica.predictor && seat->lobby && seat->lobby->pace == TAC_PACE_DEADLINE &&
           period_ns >= TAC_MILLISECONDS(LEAST_PERIOD_MS) &&
           period_ns <= TAC_SECONDS(LONGEST_PERIOD_SECONDS);
}

static int32_t room_delay_ticks(const tac_seat *seat)
{
    return tac_min(seat->lobby ? seat->lobby->delay_ticks : 1, TAC_MAX_DELAY_TICKS);
}

int32_t tac_seat_command_tick(const tac_seat *seat)
{
    const tac_client_match *match = &seat->match;
    const tac_tick_clock *clock = &seat->prediction.clock;
    if (!match->replica.predictor) return 0;
    if (uses_clock(seat)) return clock->is_running ? tac_min(clock->tick + 1, TAC_MAX_TICK) : 0;
    /* Once it has had this tick's turn, the room may go on before the command arrives. */
    int32_t tick = match->tick + room_delay_ticks(seat) + (match->turn >= match->tick);
    return tac_min(tick, TAC_MAX_TICK);
}

/* --- Verified ticks. */

static void note_shown_tick(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    int64_t stall_ms = (p->play_ns - p->shown_ns) / TAC_MILLISECONDS(1);
    if (p->has_shown && stall_ms > seat->status.longest_stall_ms)
        seat->status.longest_stall_ms = stall_ms;
    p->has_shown = seat->match.progress == TAC_PROGRESS_STARTED;
    p->shown_ns = p->play_ns;
}

/* A spectator has nothing to predict, and nor has a seat that cannot load the game. */
static void create_predictor(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    tac_replica *replica = &seat->match.replica;
    p->world = NULL;
    p->has_shown = false;
    p->counted_rollbacks = 0;
    if (!seat->match.seat || seat->desc.sync < TAC_SYNC_PREDICT) return;
    const tac_content *content = tac_seat_content(seat, NULL);
    if (!content || !tac_sync_predicts(seat->desc.sync, content)) return;
    p->max_ticks = tac_content_prediction(content).max_ticks;
    replica->predictor = tac_predictor_create(&(tac_predictor_desc){
        content, seat->match.seat, replica->view != NULL, .portable = seat->desc.portable});
}

/* Lists the seat's commands that the latest frame has run, and counts those that were on time. */
static void list_ran(tac_seat *seat, bool is_next)
{
    tac_client_prediction *p = &seat->prediction;
    const tac_client_match *match = &seat->match;
    tac_outbox_list(&match->outbox, match->ran, is_next ? match->receipt : 0, &p->commands,
                    &p->ticks);
    for (int32_t i = 0; i < p->ticks.count; i++) {
        seat->status.commands_on_time += p->ticks.items[i] == match->tick;
        seat->status.commands_mistimed += p->ticks.items[i] != match->tick;
    }
}

void tac_seat_verify_prediction(tac_seat *seat, tac_seat_event_kind kind)
{
    tac_client_prediction *p = &seat->prediction;
    tac_replica *replica = &seat->match.replica;
    TAC_ASSERT(replica->verified);
    if (kind == TAC_SEAT_JOINED) create_predictor(seat);
    if (kind != TAC_SEAT_TICK) {
        p->clock.is_running = false;
        p->shown_tick = seat->match.tick;
    }
    p->has_new_tick = true;
    p->awaits_frame = false;
    if (!replica->predictor) {
        if (kind != TAC_SEAT_JOINED) note_shown_tick(seat);
        return;
    }
    list_ran(seat, kind == TAC_SEAT_TICK);
    if (replica->driver) {
        tac_predictor_verify_match(replica->predictor, replica->driver);
    } else if (!tac_predictor_verify_view(replica->predictor, replica->view, &p->commands, NULL) &&
               kind == TAC_SEAT_JOINED) {
        tac_predictor_destroy(replica->predictor);
        replica->predictor = NULL;
    }
}

/* --- Time. */

static void advance_clock(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    tac_tick_clock *clock = &p->clock;
    if (!clock->is_running) {
        if (p->awaits_frame || !seat->match.replica.verified) return;
        tac_tick_clock_start(
            clock, &(tac_tick_clock_desc){p->play_ns, (int64_t)seat->match.period_ns, p->max_ticks,
                                          seat->match.tick,
                                          tac_link_route(&seat->connection.link).round_trip_ms});
    } else if (tac_tick_clock_advance(clock, p->play_ns, seat->match.tick)) {
        tac_seat_flush_inputs(seat, clock->tick);
        if (tac_tick_clock_take_probe(clock))
            tac_seat_send(seat, &(tac_message){TAC_MESSAGE_PROBE, .tick = clock->tick});
    }
    p->awaits_frame = !clock->is_running && clock->tick > seat->match.tick;
}

static void send_report(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    if (!seat->match.replica.predictor || seat->clock.now_ns < p->next_report_ns) return;
    p->next_report_ns = seat->clock.now_ns + TAC_MILLISECONDS(REPORT_MS);
    tac_seat_send(seat, &(tac_message){TAC_MESSAGE_REPORT,
                                       .rollbacks = tac_int_saturate(seat->status.rollbacks),
                                       .delay_ticks = seat->status.delay_ticks});
}

/* The tick clock starts afresh at a new speed, since all that it has learnt is of the old one. */
static void follow_speed(tac_seat *seat)
{
    tac_client_match *match = &seat->match;
    if (!match->period_ns || !match->replica.verified || !seat->lobby || !seat->lobby->speed)
        return;
    int64_t period_ns =
        tac_tick_period_ns(tac_seat_world(seat)->schema->tick_rate, seat->lobby->speed);
    if (!period_ns || (uint64_t)period_ns == match->period_ns) return;
    match->period_ns = (uint64_t)period_ns;
    seat->prediction.clock.is_running = false;
    tac_idle_clock_set_period(&seat->wait.clock, period_ns);
}

/* This goes by the caller's own time, because the room's ticks go on while the seat is suspended.
 */
void tac_seat_advance_time(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    int64_t elapsed_ns = seat->clock.caller_ns - p->caller_ns;
    if (p->has_time && elapsed_ns > 0 && !is_paused(seat) && !tac_seat_is_waiting(seat))
        p->play_ns += elapsed_ns;
    p->has_time = true;
    p->caller_ns = seat->clock.caller_ns;
    if (!is_in_play(seat)) {
        p->clock.is_running = false;
        return;
    }
    follow_speed(seat);
    if (uses_clock(seat))
        advance_clock(seat);
    else if (seat->match.replica.verified && !seat->inputs.is_flushed)
        tac_seat_flush_inputs(seat, tac_seat_command_tick(seat));
    send_report(seat);
}

/* --- Predicting. */

/* The shown tick never goes back because of the clock. It waits for the clock instead. */
static int32_t choose_shown_tick(tac_seat *seat)
{
    const tac_client_prediction *p = &seat->prediction;
    const tac_client_match *match = &seat->match;
    int32_t tick = p->shown_tick;
    if (p->clock.is_running) {
        seat->status.delay_ticks = p->clock.delay_ticks;
        tick = tac_max(tick, p->clock.tick - p->clock.delay_ticks);
    } else if (!uses_clock(seat) && is_in_play(seat)) {
        seat->status.delay_ticks = tac_max(room_delay_ticks(seat) - p->max_ticks, 0);
        tick = tac_max(tick, match->tick + room_delay_ticks(seat));
    }
    if (match->last_tick >= 0) tick = tac_min(tick, match->last_tick);
    return tac_min(tac_max(tick, match->tick), match->tick + p->max_ticks);
}

static void report_prediction(tac_seat *seat, const tac_world *world)
{
    tac_client_prediction *p = &seat->prediction;
    tac_predictor_status counts = tac_predictor_status_of(seat->match.replica.predictor);
    tac_seat_status *status = &seat->status;
    status->rollbacks += counts.rollbacks - p->counted_rollbacks;
    p->counted_rollbacks = counts.rollbacks;
    status->longest_rollback_ticks =
        tac_max(status->longest_rollback_ticks, counts.longest_rollback_ticks);
    status->lead_ticks = world->tick - seat->match.tick;
    p->world = world;
    p->has_new_tick = false;
    tac_seat_add_event(seat, TAC_SEAT_PREDICTED)->tick = world->tick;
}

static bool can_predict(const tac_seat *seat)
{
    const tac_client_match *match = &seat->match;
    return match->replica.predictor && match->replica.verified &&
           (match->progress == TAC_PROGRESS_JOINING || match->progress == TAC_PROGRESS_STARTED);
}

void tac_seat_predict(tac_seat *seat)
{
    tac_client_prediction *p = &seat->prediction;
    const tac_client_match *match = &seat->match;
    if (!can_predict(seat)) return;
    int32_t tick = choose_shown_tick(seat);
    if (tick == p->shown_tick && !p->has_new_tick) return;
    if (tick > p->shown_tick) note_shown_tick(seat);
    p->shown_tick = tick;
    tac_outbox_list(&match->outbox, match->ran, UINT32_MAX, &p->commands, &p->ticks);
    report_prediction(
        seat, tac_predictor_predict(match->replica.predictor, tick, &p->commands, p->ticks.items));
}

void tac_seat_finish_prediction(tac_seat *seat)
{
    seat->prediction.clock.is_running = false;
    if (can_predict(seat))
        report_prediction(seat, tac_predictor_finish(seat->match.replica.predictor));
}

tac_seat_prediction tac_seat_prediction_of(const tac_seat *seat)
{
    const tac_client_prediction *p = &seat->prediction;
    const tac_tick_clock *clock = &p->clock;
    tac_seat_prediction result = {.next_tick_ns = INT64_MAX, .fraction = TAC_ONE};
    if (!seat->match.replica.predictor || !p->world) return result;
    result.world = p->world;
    result.predictor = seat->match.replica.predictor;
    int64_t period_ns = (int64_t)seat->match.period_ns;
    if (clock->is_running) {
        int64_t left_ns = tac_tick_clock_time_to_tick(clock);
        if (!is_paused(seat)) result.next_tick_ns = p->caller_ns + left_ns;
        if (p->shown_tick == clock->tick - clock->delay_ticks)
            result.fraction =
                (tac_fixed)((clock->period_ns - left_ns) * TAC_ONE / clock->period_ns);
    } else if (period_ns <= TAC_SECONDS(LONGEST_PERIOD_SECONDS) &&
               p->play_ns - p->shown_ns < period_ns) {
        result.fraction = (tac_fixed)((p->play_ns - p->shown_ns) * TAC_ONE / period_ns);
    }
    return result;
}
