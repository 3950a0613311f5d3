/* Tests of rejoining a match, and of joining one late. */
#include "match.h"

Test(rejoin, each_command_runs_once_or_is_refused_whatever_a_lost_connection_dropped)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    give_mix(m, bo, 1);
    uint32_t unlucky = give_mix(m, bo, 13);
    match_run_ms(m, 1);
    bo->quality.cut = true;
    give_mix(m, bo, 2);
    match_run_ms(m, 12000);
    cr_assert(bo->counts[TAC_SEAT_RECONNECTING] == 1 && !is_present(m, 2));
    cr_assert(tac_lobby_person(tac_seat_lobby(ada->seat), person_of(bo))->away);
    give_mix(m, bo, 3);
    bo->quality.cut = false;
    match_run_ms(m, 2500);
    for (int32_t n = 1; n <= 3; n++) cr_assert_eq(runs_of_mix(m, n), 1, "mix %d", n);
    cr_assert(bo->counts[TAC_SEAT_REFUSED] == 1 &&
              bo->latest[TAC_SEAT_REFUSED].sequence == unlucky);
    cr_assert(is_present(m, 2) && !bo->counts[TAC_SEAT_LOST] && bo->counts[TAC_SEAT_JOINED] == 1);
    match_destroy(m);
}

Test(rejoin, a_token_reclaims_its_seat_at_once_on_a_full_server_that_holds_the_dead_connection)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    give_mix(m, bo, 1);
    for (int32_t i = 0; i < TAC_MAX_CONNECTIONS - 2; i++)
        raw_client_send(raw_client_connect(m),
                        &(tac_message){TAC_MESSAGE_JOIN, .role = TAC_ROLE_SPECTATOR});
    match_run_ms(m, 600);
    assert_failed(match_join_manual(m, "cy", TAC_ROLE_SPECTATOR), "its limit of 256 connections");
    client *again = match_restart(m, bo);
    cr_assert(seat_of(again) == 2 && again->counts[TAC_SEAT_STARTED]);
    cr_assert_gt(give_mix(m, again, 2), 1, "it goes on from the number that it had reached");
    match_run_ms(m, 100);
    cr_assert(runs_of_mix(m, 1) == 1 && runs_of_mix(m, 2) == 1 && is_present(m, 2));
    match_destroy(m);
}

Test(rejoin, a_seat_is_kept_for_a_while_and_its_loss_is_told_with_the_commands)
{
    match *m = match_create(
        load_ledger(), (match_options){2, .rules = {.timeout_ms = 1000, .reserve_seconds = 3}});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    bo->quality.cut = true;
    uint32_t first = give_mix(m, bo, 1);
    uint32_t last = give_mix(m, bo, 2);
    match_run_ms(m, 2000);
    assert_failed(match_join(m, TAC_SYNC_MIRROR),
                  "slot 2 is kept for bo, unless the host opens it");
    match_run_ms(m, 2500);
    client *late = match_join(m, TAC_SYNC_LOCKSTEP);
    cr_assert(seat_of(late) == 2 && late->latest[TAC_SEAT_JOINED].tick >= 90);
    bo->quality.cut = false;
    match_run_ms(m, 2000);
    assert_failed(bo, "is full");
    const tac_seat_event *lost = &bo->latest[TAC_SEAT_LOST];
    cr_assert(lost->sequence == first && lost->last_sequence == last);
    match_destroy(m);
}

Test(rejoin, latecomers_can_be_kept_out_and_a_token_still_works)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.no_late_join = true});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    tac_seat_status status = tac_seat_status_of(bo->seat);
    match_leave(bo);
    assert_failed(match_join(m, TAC_SYNC_MIRROR), "no latecomers");
    cr_assert_eq(
        seat_of(match_join_with(m, (tac_seat_desc){.token = status.token}, (wire_quality){0}, -1)),
        2);
    match_destroy(m);
}

Test(rejoin, the_computer_holds_the_seat_meanwhile_and_only_then)
{
    match *m = match_create(load_ledger(),
                            (match_options){2, .rules = {.timeout_ms = 1000, .stand_in = true}});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    tac_entity unit = 0;
    tac_verdict verdict;
    tac_command command = keeper_command(m, "mix", 5, 2, &unit);
    cr_assert(!tac_room_give(m->room, &command, &verdict));
    bo->quality.cut = true;
    match_run_ms(m, 1200);
    cr_assert(tac_seat_lobby(ada->seat)->seats[1].stand_in && is_present(m, 2));
    cr_assert(tac_room_give(m->room, &command, &verdict));
    client *again = match_restart(m, bo);
    match_run_ms(m, 100);
    cr_assert(!tac_seat_lobby(ada->seat)->seats[1].stand_in && runs_of_mix(m, 5) == 1);
    cr_assert(!tac_room_give(m->room, &command, &verdict) && seat_of(again) == 2);
    match_destroy(m);
}

Test(rejoin, a_client_that_is_suspended_before_its_hello_tries_again)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    client *c = match_join_with(m, (tac_seat_desc){0}, (wire_quality){.cut = true}, -1);
    c->paused = true;
    c->quality.cut = false;
    match_run_ms(m, 6000);
    cr_assert_eq(m->counts[TAC_ROOM_TURNED_AWAY], 1);
    c->paused = false;
    match_run_to_tick(m, 1);
    match_destroy(m);
}

Test(rejoin, what_it_costs_does_not_grow_with_the_match)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.speed = 50 * TAC_ONE});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    client *early = match_restart(m, bo);
    int64_t early_bytes = tac_seat_status_of(early->seat).bytes_received;
    match_run_to_tick(m, 20000);
    client *late = match_restart(m, early);
    cr_assert_geq(late->latest[TAC_SEAT_JOINED].tick, 20000);
    cr_assert_lt(tac_seat_status_of(late->seat).bytes_received, early_bytes + 100);
    match_destroy(m);
}

Test(rejoin, a_download_that_outlasts_every_timeout_still_ends)
{
    match *m = match_create(load_shipped("zombies", "field", "count=2000"),
                            (match_options){1, .rules.timeout_ms = 2000});
    client *first = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 3);
    GRANTED(m, first, TAC_REQUEST_PAUSE);
    client *slow =
        match_join_with(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR, .timeout_ms = 2000},
                        (wire_quality){.bytes_per_ms = 1}, -1);
    match_run_ms(m, 6000);
    cr_assert(!slow->counts[TAC_SEAT_JOINED], "the download was too quick to prove it");
    match_run_ms(m, 40000);
    cr_assert(slow->counts[TAC_SEAT_JOINED] && !slow->counts[TAC_SEAT_RECONNECTING]);
    cr_assert(!m->counts[TAC_ROOM_LEFT] && !m->counts[TAC_ROOM_REJOINED]);
    match_destroy(m);
}
