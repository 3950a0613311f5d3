/* The checks on a match whose game waits for commands. They go by the world and the clock, and not
 * by what the room thinks. */
#include "soak.h"

enum {
    SETTLING_MS = 5000, /* in which every client hears of a wait, on a poor link */
    /* A room that was late runs ticks early, and the spectators' ticks follow those. */
    CATCH_UP_MS = 250 + 2 * TICK_MS,
};

static bool needs_command(const soak *s)
{
    const tac_world *world = s->server.room->match.world;
    return s->waits && world->tick &&
           world->tick >=
               tac_world_get(world, TAC_WORLD_ID, tac_world_field(world, "Turn.busy_until"));
}

bool should_wait(const soak *s)
{
    const tac_command_queue *queue = &s->server.room->commands;
    if (!needs_command(s)) return false;
    for (int32_t ahead = 0; ahead < TAC_MAX_DELAY_TICKS; ahead++)
        if (queue->ticks[(queue->open_tick + ahead) % TAC_COUNT(queue->ticks)].count) return false;
    return true;
}

void audit_waiting_step(soak *s, const tac_room_event *stepping)
{
    server *v = &s->server;
    int32_t tick = stepping->tick + 1;
    if (!s->waits) return;
    if (needs_command(s) && !stepping->command_count) fail(s, "tick %d is idle", tick);
    /* The host may have raised the speed since the last tick. */
    if (v->last_wait_ms && lan_now_ms() < v->last_wait_ms + TICK_MS / top_speed(s))
        fail(s, "tick %d has come early after a wait", tick);
    v->last_wait_ms = v->waited_ms;
    s->counters->waits += v->waited_ms > 0;
    v->waited_ms = 0;
    while (s->tick_times_ms.count <= tick) TAC_APPEND(s->tick_times_ms, (int32_t)lan_now_ms());
}

void audit_waiting_spectator(soak *s, const client *c, int32_t tick)
{
    int64_t age_ms = tick ? lan_now_ms() - s->tick_times_ms.items[tick] : INT32_MAX;
    if (age_ms < 1000 * s->rules.spectator_delay_seconds / top_speed(s) - CATCH_UP_MS)
        fail(s, "client %d watches tick %d after only %d ms", c->machine, tick, (int)age_ms);
}

void audit_long_wait(soak *s)
{
    const tac_room *room = s->server.room;
    /* At half speed, the spectators' delay lasts twice as long. */
    int32_t quiet_steps = (2000 * s->rules.spectator_delay_seconds + SETTLING_MS) / STEP_MS;
    s->is_quiet = true;
    for (int32_t steps = 0, left = quiet_steps; left && !*s->failure; steps++, left--) {
        int32_t tick = room->match.world->tick;
        soak_step(s);
        if (room->match.world->tick != tick || !should_wait(s) || room->scheduler.paused_by)
            left = quiet_steps;
        /* The computer stands in for a player who has gone, and is never quiet. */
        if (steps == 3 * quiet_steps) break;
        for (const client *c = s->clients; left == 1 && c < s->clients + s->client_count; c++) {
            const tac_world *world = tac_seat_world(c->seat);
            if (!world || world->tick != room->match.world->tick ||
                !tac_seat_status_of(c->seat).waiting)
                fail(s, "client %d does not know of the wait", c->machine);
        }
        s->counters->long_waits += left == 1;
    }
    s->is_quiet = false;
}
