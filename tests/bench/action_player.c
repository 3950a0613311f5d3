/* Setting an input, and timing it until the shown world has it. */
#include "action_player.h"

#include "base/duration.h"
#include "base/sort.h"
#include <tactus/reflect.h>

enum { SHORTEST_HOLD_MS = 30, LONGEST_HOLD_MS = 300 };

/* It measures the first axis or button. */
static void start(action_player *p, tac_seat *seat)
{
    const tac_world *world = tac_seat_world(seat);
    p->computer = tac_player_create(tac_seat_content(seat, NULL), tac_seat_status_of(seat).seat,
                                    tac_rng_next(&p->rng), 0);
    p->commands = tac_commands_create();
    p->tick_rate = tac_world_tick_rate(world);
    for (int32_t kind = tac_command_count(world) - 1; kind >= TAC_COMMAND_FIRST_DECLARED; kind--) {
        tac_input_kind input = tac_command_input(world, kind);
        if (input != TAC_INPUT_AXIS && input != TAC_INPUT_BUTTON) continue;
        p->kind = kind;
        p->field = tac_command_input_field(world, kind, 0);
    }
}

void action_player_act(action_player *p, tac_seat *seat, int64_t now_ns)
{
    const tac_world *world = tac_seat_world(seat);
    if (!p->kind || !world || p->is_waiting || now_ns < p->next_ns) return;
    if (tac_command_input(world, p->kind) == TAC_INPUT_BUTTON)
        p->value = !p->value;
    else
        p->value = tac_rng_between(&p->rng, TAC_ONE / 2, TAC_ONE) * (p->value > 0 ? -1 : 1);
    p->is_waiting = tac_seat_set_input(seat, p->kind, p->value, 0);
    p->set_ns = now_ns;
}

static void play_the_rest(action_player *p, tac_seat *seat)
{
    tac_commands_clear(p->commands);
    tac_player_think(p->computer, tac_seat_world(seat), p->commands);
    for (int32_t i = 0; i < tac_commands_count(p->commands); i++) {
        const tac_command *command = tac_commands_at(p->commands, i);
        if (command->kind != p->kind &&
            !tac_seat_set_input(seat, command->kind, command->arguments[0], command->arguments[1]))
            tac_seat_give(seat, command, &(tac_verdict){0});
    }
}

static void look(action_player *p, const tac_seat *seat, int64_t now_ns)
{
    const tac_world *shown = tac_seat_prediction_of(seat).world;
    if (!shown) shown = tac_seat_world(seat);
    tac_entity own = tac_world_seat(shown, tac_seat_status_of(seat).seat);
    if (!p->is_waiting || tac_world_get(shown, own, p->field) != p->value) return;
    TAC_APPEND(p->waits_us, (int32_t)((now_ns - p->set_ns) / 1000));
    p->is_waiting = false;
    p->next_ns =
        now_ns + TAC_MILLISECONDS(tac_rng_between(&p->rng, SHORTEST_HOLD_MS, LONGEST_HOLD_MS));
}

void action_player_react(action_player *p, tac_seat *seat, const tac_seat_event *event,
                         int64_t now_ns)
{
    if (event->kind == TAC_SEAT_STARTED && !p->computer) start(p, seat);
    if (!p->computer) return;
    if (event->kind == TAC_SEAT_TICK) play_the_rest(p, seat);
    if (event->kind == TAC_SEAT_TICK || event->kind == TAC_SEAT_PREDICTED) look(p, seat, now_ns);
}

action_figures action_player_figures(action_player *p, const tac_seat *seat)
{
    tac_seat_status status = tac_seat_status_of(seat);
    tac_ints *waits = &p->waits_us;
    action_figures figures = {waits->count, .stall_ms = status.longest_stall_ms};
    tac_sort(waits->items, waits->count, sizeof *waits->items, tac_int_precedes, NULL);
    int32_t rank = waits->count * 99 / 100;
    if (waits->count) figures.input_ticks = waits->items[rank] / 1e6 * p->tick_rate;
    if (status.commands_on_time)
        figures.on_time_share = (double)status.commands_on_time /
                                (double)(status.commands_on_time + status.commands_mistimed);
    return figures;
}

void action_player_free(action_player *p)
{
    tac_player_destroy(p->computer);
    if (p->commands) tac_commands_destroy(p->commands);
    free(p->waits_us.items);
    *p = (action_player){0};
}
