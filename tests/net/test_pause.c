/* Tests of pausing, and of waiting for a player at strict pace. */
#include "match.h"

Test(pause, holds_ticks_and_commands_and_keeps_everyone_connected)
{
    for (tac_pace pace = TAC_PACE_DEADLINE; pace <= TAC_PACE_STRICT; pace++) {
        match *m = match_create(load_ledger(), (match_options){2, .rules.pace = pace});
        client *ada = NULL;
        client *bo = NULL;
        match_start_with_two(m, &ada, &bo);
        GRANTED(m, bo, TAC_REQUEST_PAUSE);
        int32_t tick = m->world->tick;
        for (int32_t i = 0; i < 100; i++) give_mix(m, ada, 8);
        match_run_ms(m, 25000);
        cr_assert(m->world->tick == tick && !runs_of_mix(m, 8));
        cr_assert_eq(tac_seat_lobby(ada->seat)->paused_by, 2);
        cr_assert(!m->counts[TAC_ROOM_LEFT] && !ada->counts[TAC_SEAT_RECONNECTING]);
        DENIED(m, ada, "already", TAC_REQUEST_PAUSE);

        GRANTED(m, ada, TAC_REQUEST_UNPAUSE);
        match_run_ms(m, 500);
        cr_assert_eq(m->world->tick, tick + 11, "there is no rush of ticks");
        cr_assert_eq(runs_of_mix(m, 8), 100);
        match_destroy(m);
    }
}

Test(pause, is_limited_in_length_and_in_number_even_across_a_rejoin)
{
    match *m =
        match_create(load_ledger(), (match_options){2, .rules = {.pauses = 2, .pause_seconds = 1}});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    for (int32_t left = 1; left >= 0; left--) {
        GRANTED(m, bo, TAC_REQUEST_PAUSE);
        cr_assert_eq(tac_lobby_person(tac_seat_lobby(ada->seat), person_of(bo))->pauses_left, left);
        int32_t tick = m->world->tick;
        match_run_ms(m, 900);
        cr_assert_eq(m->world->tick, tick);
        match_run_ms(m, 200);
        cr_assert_gt(m->world->tick, tick);
    }
    DENIED(m, match_restart(m, bo), "no pauses left", TAC_REQUEST_PAUSE);
    GRANTED(m, ada, TAC_REQUEST_PAUSE);
    match_destroy(m);
}

Test(pause, is_not_for_spectators_or_the_defeated_who_may_go_and_watch)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    tac_verdict verdict;
    cr_assert(
        tac_seat_give(bo->seat, &(tac_command){tac_command_kind(m->world, "resign")}, &verdict));
    match_run_ms(m, 100);
    cr_assert(tac_seat_status_of(bo->seat).defeated);
    DENIED(m, bo, "still in the match", TAC_REQUEST_PAUSE);
    DENIED(m, cy, "still in the match", TAC_REQUEST_PAUSE);
    GRANTED(m, ada, TAC_REQUEST_PAUSE);
    DENIED(m, bo, "still in the match", TAC_REQUEST_UNPAUSE);

    GRANTED(m, bo, TAC_REQUEST_SIT, .seat = 0);
    cr_assert(!seat_of(bo) && bo->counts[TAC_SEAT_JOINED] == 2);
    DENIED(m, cy, "not open", TAC_REQUEST_SIT, .seat = 2);
    match_destroy(m);
}

Test(strict, the_delay_follows_the_worst_round_trip_up_and_down)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.pace = TAC_PACE_STRICT});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    cr_assert_eq(tac_seat_lobby(ada->seat)->delay_ticks, 2);
    bo->quality.latency_ms = 100;
    match_run_ms(m, 1000);
    cr_assert_eq(tac_seat_lobby(ada->seat)->delay_ticks, 2 + 200 / 50);
    int32_t tick = m->world->tick;
    match_run_ms(m, 2000);
    cr_assert_eq(m->world->tick, tick + 40);
    bo->quality.latency_ms = 0;
    match_run_ms(m, 21000);
    cr_assert_eq(tac_seat_lobby(ada->seat)->delay_ticks, 2);
    match_destroy(m);
}

Test(strict, everyone_is_told_who_is_waited_for_until_the_timeout_drops_that_seat)
{
    match *m = match_create(load_ledger(),
                            (match_options){2, .rules = {TAC_PACE_STRICT, .timeout_ms = 3000}});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    bo->paused = true;
    match_run_ms(m, 1000);
    const tac_lobby_seat *seats = tac_seat_lobby(ada->seat)->seats;
    cr_assert(seats[1].waited_for && !seats[0].waited_for);
    int32_t tick = m->world->tick;
    match_run_ms(m, 2500);
    cr_assert(m->world->tick > tick && !seats[1].waited_for && !is_present(m, 2));
    bo->paused = false;
    match_run_ms(m, 1000);
    cr_assert(is_present(m, 2) && tac_seat_status_of(bo->seat).rejoins == 1);
    match_destroy(m);
}
