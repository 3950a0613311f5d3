/* Tests of a game that waits for commands. */
#include "match.h"
#include <tactus/kit.h>

enum { TICK_MS = 50, MINUTE_MS = 60000 };

/* `play N` passes the turn on, and keeps the match busy for N more ticks. The computer player takes
 * 100 ticks over a move. Its `try` is refused except on each fifth tick, which it cannot know. */
static tac_content *load_turns(void)
{
    return load_xml(
        "<game seat-type='player' secrets='false' waits='tick >= world.Table.busy_until'>"
        "<components><component name='Table'>"
        "  <field name='turn' type='int' default='1'/><field name='busy_until' type='int'/>"
        "  <field name='luck' type='int' send='none'/><set field='luck' to='(tick + 1) % 5'/>"
        "</component><component name='Wit'><field name='ready_at' type='int'/>"
        "  <set field='ready_at' to='tick + 100' when='world.Table.turn != owner'/>"
        "  <send command='try' when='tick >= Wit.ready_at'/></component></components>"
        "<world><component class='Table'/></world>"
        "<types><type name='player'/><type name='mind'><component class='Wit'/></type></types>"
        "<commands><command name='play'><arg name='n' type='int' min='0' max='20'/>"
        "  <require test='world.Table.turn = owner'/>"
        "  <set field='world.Table.turn' to='owner % world.Match.seats + 1'/>"
        "  <set field='world.Table.busy_until' to='tick + n'/></command>"
        "<command name='try' bot-weight='0'><require test='world.Table.luck = 0'/>"
        "  <do command='play'><n value='0'/></do></command></commands>"
        "<computer><level name='slow' type='mind' every='10'/></computer></game>");
}

static client *join_as(match *m, tac_seat_desc desc)
{
    desc.natives = tac_kit();
    client *c = match_add_client(m, desc, (wire_quality){.has_unreliable_channel = true});
    c->plays = false;
    match_run_ms(m, 6 + HANDSHAKE_MS);
    return c;
}

static client *join(match *m) { return join_as(m, (tac_seat_desc){0}); }

static void play(const match *m, client *c, int32_t busy_ticks)
{
    tac_command command = {tac_command_kind(m->world, "play"), .argument_count = 1,
                           .arguments = {busy_ticks}};
    cr_assert(tac_seat_give(c->seat, &command, &(tac_verdict){0}));
}

static bool is_waiting_at(const client *c, int32_t tick)
{
    return tac_seat_status_of(c->seat).waiting && tac_seat_world(c->seat)->tick == tick;
}

static int32_t turn_of(const match *m)
{
    return tac_world_get(m->world, TAC_WORLD_ID, tac_world_field(m->world, "Table.turn"));
}

Test(waiting, a_command_runs_at_once_and_ticks_then_keep_their_pace)
{
    const tac_house_rules rules[] = {
        {.timeout_ms = 2000},
        {TAC_PACE_STRICT, .delay_ticks = 6, .timeout_ms = 2000},
        {.speed = 2 * TAC_ONE, .timeout_ms = 2000},
    };
    for (int32_t i = 0; i < TAC_COUNT(rules); i++) {
        match *m = match_create(load_turns(), (match_options){.players = 2, .rules = rules[i]});
        client *ada = join_as(m, (tac_seat_desc){.sync = TAC_SYNC_LOCKSTEP});
        client *bo = join_as(m, (tac_seat_desc){.sync = TAC_SYNC_PREDICT});
        int32_t period_ms = rules[i].speed ? TICK_MS / 2 : TICK_MS;
        match_run_ms(m, 5000);
        cr_assert(is_waiting_at(ada, 1) && is_waiting_at(bo, 1));
        cr_assert_eq(tac_seat_status_of(bo->seat).sync, TAC_SYNC_MIRROR);
        cr_assert_geq(tac_room_update(m->room, m->now_ns) - m->now_ns, TAC_MILLISECONDS(100));

        play(m, ada, 4);
        match_run_ms(m, 2);
        cr_assert(m->world->tick == 2 && turn_of(m) == 2);
        cr_assert_not(tac_seat_status_of(bo->seat).waiting);
        match_run_ms(m, 4 * period_ms - 3);
        cr_assert_eq(m->world->tick, 5);
        match_run_ms(m, 3000);
        cr_assert(is_waiting_at(ada, 6) && is_waiting_at(bo, 6));
        cr_assert_eq(bo->counts[TAC_SEAT_WAITING], 2);
        cr_assert(!bo->counts[TAC_SEAT_RECONNECTING] && !bo->counts[TAC_SEAT_IDLE]);
        cr_assert_leq(tac_seat_status_of(bo->seat).longest_stall_ms, period_ms + 2);
        cr_assert(!m->counts[TAC_ROOM_LEFT] && !m->counts[TAC_ROOM_IDLE]);
        match_destroy(m);
    }
}

Test(waiting, commands_cannot_make_ticks_come_faster_than_the_tick_rate)
{
    match *m = match_create(load_turns(), (match_options){.players = 1});
    client *ada = join(m);
    match_run_ms(m, 1000);
    for (int32_t ms = 0; ms < 1000; ms += 5) {
        play(m, ada, 0);
        match_run_ms(m, 5);
    }
    cr_assert_eq(m->world->tick, 1 + 1000 / TICK_MS);
    match_destroy(m);
}

Test(waiting, a_command_for_a_later_tick_is_brought_forward)
{
    match *m = match_create(load_turns(), (match_options){.players = 1});
    raw_client *raw = raw_client_join(m, TAC_SYNC_MIRROR);
    match_run_ms(m, 500);
    cr_assert_eq(raw->latest[TAC_MESSAGE_WAIT].tick, 1);
    tac_command command = {tac_command_kind(m->world, "play"), .argument_count = 1};
    for (int32_t i = 1; i <= 2; i++)
        raw_client_send(raw, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = i, .tick = 1,
                                            .command = command, .run_tick = 15 * i});
    match_run_ms(m, 2000);
    cr_assert(m->ran.count == 2 && m->ran.items[0].tick == 2 && m->ran.items[1].tick == 3);
    cr_assert_eq(raw->latest[TAC_MESSAGE_WAIT].tick, 3);
    match_destroy(m);
}

Test(waiting, a_player_who_is_slow_to_take_the_last_tick_is_not_late_until_the_wait_ends)
{
    tac_house_rules rules = {TAC_PACE_STRICT, .delay_ticks = 1, .timeout_ms = 2000};
    match *m = match_create(load_turns(), (match_options){.players = 2, .rules = rules});
    client *ada = join(m);
    raw_client *raw = raw_client_join(m, TAC_SYNC_MIRROR);
    raw_client_send(raw, &(tac_message){TAC_MESSAGE_TURN});
    for (int32_t seconds = 0; seconds < 5; seconds++) {
        if (seconds == 4) play(m, ada, 0);
        raw_client_send(raw, &(tac_message){TAC_MESSAGE_HEARTBEAT});
        match_run_ms(m, 1000);
        cr_assert_eq(tac_room_lobby(m->room)->seats[1].waited_for, seconds == 4);
    }
    cr_assert(!raw->closed && m->world->tick == 1);
    raw_client_send(raw, &(tac_message){TAC_MESSAGE_TURN, .tick = 1});
    match_run_to_tick(m, 2);
    match_destroy(m);
}

Test(waiting, a_pause_holds_the_command_that_would_end_the_wait)
{
    match *m = match_create(load_turns(), (match_options){.players = 1});
    client *ada = join_as(m, (tac_seat_desc){.wants_idle_ticks = true});
    match_run_ms(m, 1000);
    GRANTED(m, ada, TAC_REQUEST_PAUSE);
    int32_t idle_ticks = ada->counts[TAC_SEAT_IDLE];
    cr_assert(idle_ticks >= 18 && idle_ticks <= 21, "%d", idle_ticks);
    match_run_ms(m, 1000);
    cr_assert_eq(ada->counts[TAC_SEAT_IDLE], idle_ticks);
    play(m, ada, 10);
    match_run_ms(m, 1000);
    cr_assert_eq(m->world->tick, 1);
    GRANTED(m, ada, TAC_REQUEST_UNPAUSE);
    cr_assert_eq(m->world->tick, 3, "one at once, and one a period later");
    match_destroy(m);
}

Test(waiting, joining_leaving_and_repairs_work_in_a_wait)
{
    match *m = match_create(load_turns(), (match_options){.players = 2});
    client *ada = join(m);
    client *bo = join(m);
    match_run_ms(m, 500);
    client *watcher = join_as(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR});
    client *monitor = join_as(m, (tac_seat_desc){.role = TAC_ROLE_MONITOR});
    cr_assert(is_waiting_at(watcher, 1) && tac_seat_health(monitor->seat)->waiting);

    tac_seat_plant_fault(ada->seat, 2);
    match_leave(bo);
    match_run_ms(m, 500);
    cr_assert(!is_present(m, 2) && ada->counts[TAC_SEAT_RESTORED] == 1 && is_waiting_at(ada, 2));
    bo = join(m);
    match_run_ms(m, 500);
    cr_assert(is_present(m, 2) && is_waiting_at(bo, 3));
    ada = match_restart(m, ada);
    match_run_ms(m, 2000);
    cr_assert(is_present(m, 1) && is_waiting_at(ada, m->world->tick));

    tac_room_stop(m->room);
    match_finish(m);
    assert_agrees(m, ada, TAC_SYNC_MIRROR);
    cr_assert_not(tac_seat_status_of(ada->seat).waiting);
    match_destroy(m);
}

Test(waiting, a_resumed_match_goes_on_waiting)
{
    match *m = match_create(load_turns(), (match_options){.players = 1, .recorded = true});
    client *ada = join(m);
    match_run_ms(m, 500);
    play(m, ada, 2);
    match_run_ms(m, 500);
    tac_recorder_flush(m->recorder);
    match_crash_and_resume(m, true, 0);
    match_run_ms(m, 10000);
    cr_assert(tac_seat_status_of(ada->seat).rejoins == 1 && is_waiting_at(ada, 4));
    play(m, ada, 0);
    match_run_ms(m, 10);
    cr_assert(is_waiting_at(ada, 5));
    match_destroy(m);
}

static void think(match *m, client *c)
{
    if (!c->player) c->player = tac_player_create(m->original, seat_of(c), 1, 0);
    tac_commands_clear(&m->commands);
    tac_player_think(c->player, tac_seat_world(c->seat), &m->commands);
    for (int32_t i = 0; i < m->commands.count; i++)
        tac_seat_give(c->seat, &m->commands.items[i], &(tac_verdict){0});
}

static void think_when_idle(match *m, client *c)
{
    if (c->player) tac_player_pass_idle_tick(c->player);
    think(m, c);
}

Test(waiting, a_computer_player_that_is_slow_and_is_refused_still_moves)
{
    for (int32_t way = 0; way < 4; way++) {
        bool is_client = way % 2;
        bool is_unclocked = way / 2;
        match *m = match_create(load_turns(), (match_options){1 + is_client,
                                                              !is_client,
                                                              {.unclocked = is_unclocked},
                                                              .plays_computers = true});
        client *ada = join(m);
        if (is_client) {
            client *bot = join_as(m, (tac_seat_desc){.wants_idle_ticks = true});
            bot->on_tick = think;
            bot->on_idle = think_when_idle;
        }
        match_run_ms(m, 2000);
        play(m, ada, 0);
        match_run_ms(m, is_unclocked ? 2 : 4000);
        cr_assert(is_unclocked || m->world->tick == 2);
        match_run_ms(m, 8000);
        cr_assert(turn_of(m) == 1 && is_waiting_at(ada, 5), "way %d", way);
        cr_assert_eq(m->ran.count, 4, "two of its three tries are refused");
        match_destroy(m);
    }
}

Test(waiting, idle_ticks_slow_down_in_a_match_with_no_clock)
{
    match *m = match_create(load_turns(), (match_options){1, 1, {.unclocked = true}});
    client *ada = join_as(m, (tac_seat_desc){.wants_idle_ticks = true});
    match_run_ms(m, 2000);
    int32_t in_room = m->counts[TAC_ROOM_IDLE];
    int32_t in_seat = ada->counts[TAC_SEAT_IDLE];
    cr_assert(in_room >= MINUTE_MS / TICK_MS && in_seat >= MINUTE_MS / TICK_MS);
    match_run_ms(m, 1000);
    cr_assert_eq(m->counts[TAC_ROOM_IDLE] - in_room, 1000 / TICK_MS);
    cr_assert_eq(ada->counts[TAC_SEAT_IDLE] - in_seat, 1000 / TICK_MS);
    match_destroy(m);
}

Test(waiting, spectators_see_each_move_and_each_line_of_chat_after_the_true_delay)
{
    match *m = match_create(load_turns(), (match_options){1, .rules.spectator_delay_seconds = 3});
    client *watcher = join_as(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR});
    client *ada = join(m);
    match_run_ms(m, 5000);
    cr_assert(is_waiting_at(watcher, 1));

    play(m, ada, 0);
    match_run_ms(m, 1000);
    GRANTED(m, ada, TAC_REQUEST_CHAT, .text = "your move");
    match_run_ms(m, 940);
    play(m, ada, 0);
    match_run_ms(m, 1000 - TICK_MS);
    cr_assert(is_waiting_at(watcher, 1));
    match_run_ms(m, 3 * TICK_MS);
    cr_assert(is_waiting_at(watcher, 2));
    match_run_ms(m, 1000 - 3 * TICK_MS);
    cr_assert_eq(watcher->counts[TAC_SEAT_CHAT], 0);
    match_run_ms(m, 3 * TICK_MS);
    cr_assert_eq(watcher->counts[TAC_SEAT_CHAT], 1);

    /* A pause is not game time. */
    GRANTED(m, ada, TAC_REQUEST_PAUSE);
    match_run_ms(m, 5000);
    cr_assert(is_waiting_at(watcher, 2));
    GRANTED(m, ada, TAC_REQUEST_UNPAUSE);
    match_run_ms(m, 1000);
    cr_assert(is_waiting_at(watcher, 3));

    play(m, ada, 5);
    match_run_ms(m, 500);
    GRANTED(m, watcher, TAC_REQUEST_END);
    match_run_ms(m, 10 * TICK_MS);
    assert_agrees(m, watcher, TAC_SYNC_MIRROR);
    match_destroy(m);
}
