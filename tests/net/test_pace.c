/* Tests of when a match starts, when its ticks run, and how it ends. */
#include "match.h"

static match *ledger(match_options desc) { return match_create(load_ledger(), desc); }

Test(pace, starts_when_the_seats_are_filled_and_ready)
{
    match *m = ledger((match_options){.players = 2});
    match_join(m, TAC_SYNC_MIRROR);
    match_run_ms(m, 30000);
    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN});
    match_run_ms(m, 1000);
    cr_assert(m->counts[TAC_ROOM_JOINED] == 2 && !m->counts[TAC_ROOM_STARTED]);
    s->loads = true;
    raw_client_send(s, &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    match_run_ms(m, 1010);
    cr_assert_eq(m->world->tick, 20);
    match_destroy(m);
}

Test(pace, with_no_players_starts_at_once_and_keeps_its_speed)
{
    match *m = ledger((match_options){.rules.speed = 5 * TAC_ONE / 2});
    match_run_ms(m, 2001);
    cr_assert_eq(m->world->tick, 100);
    match_destroy(m);
}

Test(pace, a_suspended_room_neither_rushes_nor_drops_anyone)
{
    match *m = ledger((match_options){.players = 1});
    match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 10);
    m->now_ns += TAC_MILLISECONDS(3600000);
    match_run_ms(m, 40);
    cr_assert_leq(m->world->tick, 15);
    cr_assert_eq(m->counts[TAC_ROOM_LEFT], 0);
    match_destroy(m);
}

/* Returns how many ticks the room runs beyond a player whose last turn is tick 10. */
static int32_t lead_over_a_stalled_player(match_options desc)
{
    desc.players = 2;
    match *m = ledger(desc);
    raw_client *stalled = raw_client_join(m, TAC_SYNC_MIRROR);
    match_join(m, TAC_SYNC_MIRROR);
    for (int32_t tick = 0; tick <= 10; tick++) {
        while (m->world->tick < tick) match_run_ms(m, 1);
        raw_client_send(stalled, &(tac_message){TAC_MESSAGE_TURN, .tick = tick});
    }
    match_run_ms(m, 4001);
    int32_t lead = m->world->tick - 10;
    match_destroy(m);
    return lead;
}

Test(pace, each_pace_lets_the_match_run_its_own_distance_ahead)
{
    cr_assert_eq(lead_over_a_stalled_player((match_options){0}), 80);
    cr_assert_eq(lead_over_a_stalled_player((match_options){.rules.unclocked = true}), 32);
    cr_assert_eq(lead_over_a_stalled_player((match_options){.rules.pace = TAC_PACE_STRICT}), 2);
    cr_assert_eq(lead_over_a_stalled_player((match_options){.rules.pace = TAC_PACE_STRICT,
                                                            .rules.delay_ticks = 32,
                                                            .rules.unclocked = true}),
                 32);
}

static uint64_t hash_with_latency(match_options desc, int32_t latency_ms)
{
    desc.players = 2;
    desc.rules.last_tick = 120;
    match *m = ledger(desc);
    match_join(m, TAC_SYNC_LOCKSTEP);
    match_join_with(m, (tac_seat_desc){0}, (wire_quality){latency_ms}, -1);
    match_finish(m);
    cr_assert_gt(m->ran.count, 20);
    uint64_t hash = tac_sim_hash(m->sim);
    match_destroy(m);
    return hash;
}

Test(pace, at_strict_the_network_cannot_change_the_match)
{
    for (int32_t delay = 1; delay <= 32; delay += 31) {
        match_options strict = {.rules.pace = TAC_PACE_STRICT, .rules.delay_ticks = delay};
        uint64_t hash = hash_with_latency(strict, 0);
        cr_assert_eq(hash_with_latency(strict, 130), hash);
        strict.rules.unclocked = true;
        cr_assert_eq(hash_with_latency(strict, 9), hash);
    }
    cr_assert_neq(hash_with_latency((match_options){0}, 0),
                  hash_with_latency((match_options){0}, 130));
}

Test(pace, a_match_goes_on_without_those_who_leave_or_fall_silent)
{
    for (tac_pace pace = TAC_PACE_DEADLINE; pace <= TAC_PACE_STRICT; pace++) {
        match *m =
            ledger((match_options){.players = 3, .rules.pace = pace, .rules.last_tick = 400});
        client *leaver = match_join(m, TAC_SYNC_MIRROR);
        client *lost = match_join(m, TAC_SYNC_MIRROR);
        client *stayer = match_join(m, TAC_SYNC_LOCKSTEP);
        match_run_to_tick(m, 20);
        match_leave(leaver);
        match_run_to_tick(m, 23);
        cr_assert(!is_present(m, 1) && is_present(m, 2));
        lost->quality.cut = true;
        match_finish(m);
        cr_assert(!is_present(m, 2) && is_present(m, 3));
        cr_assert(m->counts[TAC_ROOM_LEFT] == 2 && m->ending == TAC_ENDING_TICKS);
        match_run_ms(m, 30000);
        cr_assert(strstr(lost->latest[TAC_SEAT_FAILED].error.message, "lost the server"));
        assert_agrees(m, stayer, TAC_SYNC_LOCKSTEP);
        match_destroy(m);
    }
}

Test(pace, a_player_who_is_there_but_never_takes_a_turn_is_dropped)
{
    match *m = ledger((match_options){.players = 1,
                                      .rules.pace = TAC_PACE_STRICT,
                                      .rules.timeout_ms = 1000,
                                      .rules.last_tick = 30});
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    for (int32_t i = 0; i < 11; i++) {
        cr_assert_eq(m->world->tick, 0);
        raw_client_send(s, &(tac_message){TAC_MESSAGE_HEARTBEAT});
        match_run_ms(m, 95);
    }
    assert_disconnected(s, TAC_GOODBYE_TIMEOUT, "kept the match waiting");
    match_finish(m);
    cr_assert_eq(m->world->tick, 30);
    match_destroy(m);
}

Test(pace, a_stop_reaches_every_client_that_is_listening)
{
    match *m = ledger((match_options){.players = 2});
    client *far = match_join_with(m, (tac_seat_desc){0}, (wire_quality){150}, -1);
    client *asleep = match_join(m, TAC_SYNC_LOCKSTEP);
    match_run_to_tick(m, 33);
    asleep->paused = true;
    int64_t stopped_ns = m->now_ns;
    tac_room_stop(m->room);
    match_finish(m);
    cr_assert_lt(m->now_ns - stopped_ns, TAC_MILLISECONDS(3500));
    cr_assert_eq(m->world->tick, 33);
    assert_agrees(m, far, TAC_SYNC_MIRROR);
    cr_assert_eq(far->latest[TAC_SEAT_FINISHED].ending, TAC_ENDING_STOPPED);
    asleep->paused = false;
    match_run_ms(m, 1);
    assert_agrees(m, asleep, TAC_SYNC_LOCKSTEP);
    match_destroy(m);
}

Test(pace, the_game_itself_can_end_the_match)
{
    match *m = ledger((match_options){.players = 2});
    match_join(m, TAC_SYNC_LOCKSTEP);
    client *winner = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 9);
    tac_entity unit = 0;
    tac_verdict verdict;
    tac_command win = keeper_command(m, "win", 0, 2, &unit);
    cr_assert(tac_seat_give(winner->seat, &win, &verdict));
    match_finish(m);
    assert_agrees(m, winner, TAC_SYNC_MIRROR);
    cr_assert(m->world->tick == 10 && m->ending == TAC_ENDING_GAME);
    cr_assert_eq(tac_world_winner(tac_seat_world(winner->seat)), 2);
    cr_assert(!tac_seat_give(winner->seat, &win, &verdict) &&
              verdict.refusal == TAC_REFUSED_TIMING);
    match_destroy(m);
}
