/* Waiting for a command, in a game that says so. No tick runs in a wait, but time still passes for
 * computer players and for the spectators' delay. */
#include "net/server/room.h"

static void begin_wait(tac_room *room)
{
    tac_match_state *match = &room->match;
    int64_t now_ns = room->context.clock.now_ns;
    tac_match_state_set_waiting(match, true);
    room->wait = (tac_wait){
        tac_idle_clock_start(now_ns, match->period_ns, match->world->schema->tick_rate), now_ns};
    tac_spectator_stream_begin_wait(&room->spectators);
}

/* Only the time for which the next tick is overdue is extra, since each tick counts for a period.
 */
static void count_time(tac_room *room, bool is_held)
{
    int64_t now_ns = room->context.clock.now_ns;
    int64_t from_ns = room->wait.counted_ns;
    if (from_ns < room->scheduler.next_tick_ns) from_ns = room->scheduler.next_tick_ns;
    if (!is_held && now_ns > from_ns)
        tac_spectator_stream_extend_wait(&room->spectators, now_ns - from_ns);
    room->wait.counted_ns = is_held ? INT64_MAX : now_ns;
}

static bool has_computer(const tac_room *room)
{
    for (int32_t seat = 1; seat <= room->lobby.seat_count; seat++)
        if (room->presence.controllers[seat] == TAC_CONTROLLER_COMPUTER) return true;
    return false;
}

/* Returns how soon the next idle tick is due, or INT64_MAX. */
static int64_t pass_time(tac_room *room)
{
    int64_t now_ns = room->context.clock.now_ns;
    bool is_held = room->scheduler.paused_by || tac_fencing_holds_match(&room->fencing);
    count_time(room, is_held);
    if (is_held || !has_computer(room)) return INT64_MAX;
    if (tac_idle_clock_take(&room->wait.clock, now_ns)) {
        tac_room_notify(&room->context, (tac_room_event){TAC_ROOM_IDLE});
        tac_computers_pass_idle_tick(&room->match.live.driver->computers);
        tac_room_play_computers(room);
    }
    return room->wait.clock.next_ns > now_ns ? room->wait.clock.next_ns - now_ns : 0;
}

int64_t tac_room_update_wait(tac_room *room)
{
    tac_match_state *match = &room->match;
    if (match->stage != TAC_STAGE_PLAYING || !match->needs_command) return INT64_MAX;
    /* A change of controller is otherwise noticed at the next tick, which may never come. */
    tac_presence_update_all(&room->presence);
    if (tac_command_queue_is_empty(&room->commands)) {
        if (!match->live.is_waiting) begin_wait(room);
        int64_t idle_wait_ns = pass_time(room);
        if (tac_command_queue_is_empty(&room->commands)) return idle_wait_ns;
    } else if (match->live.is_waiting) {
        count_time(room, room->scheduler.paused_by);
    }
    tac_command_queue_bring_forward(&room->commands);
    if (match->live.is_waiting) tac_scheduler_end_wait(&room->scheduler);
    tac_match_state_set_waiting(match, false);
    return INT64_MAX;
}

void tac_room_set_speed(tac_room *room, tac_fixed speed)
{
    const int64_t former_ns = room->match.period_ns;
    TAC_ASSERT(former_ns && speed > 0);
    if (room->match.live.is_waiting) count_time(room, room->scheduler.paused_by);
    tac_room_context_set_speed(&room->context, speed);
    tac_match_state_set_speed(&room->match, speed);
    tac_scheduler_change_period(&room->scheduler, former_ns);
    tac_idle_clock_set_period(&room->wait.clock, room->match.period_ns);
}
