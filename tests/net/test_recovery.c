/* Tests of resuming a match after its room is lost, and of standbys. */
#include "logic/revision.h"
#include "match.h"

static match *play_for_a_while(match_options options, client **ada, client **bo)
{
    options.recorded = true;
    match *m = match_create(load_ledger(), options);
    match_start_with_two(m, ada, bo);
    give_mix(m, *bo, 1);
    match_run_to_tick(m, 70);
    return m;
}

Test(recovery, clients_return_to_their_seats_drop_later_ticks_and_resend)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .rules.last_tick = 100}, &ada, &bo);
    give_mix(m, bo, 2);
    match_run_to_tick(m, 75);
    match_crash_and_resume(m, true, 0);
    int32_t resumed = m->world->tick;
    cr_assert(resumed <= 70 && !runs_of_mix(m, 2), "the crash must lose a command that has run");
    give_mix(m, bo, 3);
    match_run_ms(m, 8000);
    cr_assert_eq(bo->latest[TAC_SEAT_RESTORED].tick, resumed);
    for (int32_t n = 1; n <= 3; n++) cr_assert_eq(runs_of_mix(m, n), 1, "mix %d", n);
    cr_assert(seat_of(ada) == 1 && seat_of(bo) == 2 && !bo->counts[TAC_SEAT_LOST]);
    cr_assert_eq(tac_room_lobby(m->room)->host, person_of(ada));
    assert_agrees(m, bo, TAC_SYNC_MIRROR);
    tac_replay *replay = tac_replay_open(storage_of(&m->replay), NULL);
    tac_error error;
    cr_assert(tac_replay_verify(replay, &(tac_verify_desc){0}, &error), "%s", error.message);
    cr_assert(tac_replay_first_tick(replay) == 0 && tac_replay_last_tick(replay) == 100);
    tac_replay_close(replay);
    match_destroy(m);
}

Test(recovery, clients_follow_a_match_to_newer_rules_and_repeat_no_command)
{
    client *ada = NULL;
    client *bo = NULL;
    match_options old = {2, .rules.last_tick = 400, .rules_revision = TAC_RULES_1_0};
    match *m = play_for_a_while(old, &ada, &bo);
    tac_seat_desc watcher = {.role = TAC_ROLE_SPECTATOR, .sync = TAC_SYNC_LOCKSTEP};
    client *twin = match_join_with(m, watcher, (wire_quality){0}, -1);
    ada->plays = bo->plays = false;
    for (int crash = 0; crash < 2; crash++) {
        match_run_to_tick(m, m->world->tick + 70);
        match_crash_and_resume(m, true, 0);
        cr_assert_eq(tac_content_bundle(tac_sim_content(m->sim))->rules_revision, TAC_RULES_NEWEST);
    }
    match_run_ms(m, 30000);
    cr_assert_eq(runs_of_mix(m, 1), 1);
    cr_assert_eq(m->counts[TAC_ROOM_DESYNC], 0);
    assert_agrees(m, twin, TAC_SYNC_LOCKSTEP);
    assert_agrees(m, bo, TAC_SYNC_MIRROR);
    match_destroy(m);
}

Test(recovery, it_does_not_wait_for_ever_for_a_player_who_is_gone)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .rules.timeout_ms = 2000}, &ada, &bo);
    bo->paused = true;
    match_crash_and_resume(m, true, 0);
    int32_t resumed = m->world->tick;
    match_run_ms(m, 5000);
    cr_assert(m->world->tick == resumed && tac_seat_lobby(ada->seat)->seats[1].waited_for);
    match_run_ms(m, 1200);
    cr_assert(m->world->tick > resumed && !is_present(m, 2));
    cr_assert_eq(seat_of(match_restart(m, bo)), 2);
    match_destroy(m);
}

Test(recovery, a_player_who_finds_its_seat_gone_is_told_of_commands_that_the_crash_undid)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .computers = 1}, &ada, &bo);
    match_run_to_tick(m, 80);
    uint32_t undone = give_mix(m, bo, 2);
    match_run_to_tick(m, 95);
    bo->paused = true;
    match_crash_and_resume(m, true, 0);
    cr_assert(!runs_of_mix(m, 2));
    match_run_ms(m, 3000);
    GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 2);
    GRANTED(m, ada, TAC_REQUEST_COMPUTER, .seat = 2);
    GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 3);
    bo->paused = false;
    match_run_ms(m, 3000);
    cr_assert_eq(seat_of(bo), 3);
    const tac_seat_event *lost = &bo->latest[TAC_SEAT_LOST];
    cr_assert(lost->sequence <= undone && lost->last_sequence == undone);
    match_destroy(m);
}

Test(recovery, without_tokens_or_from_any_tick_the_host_gives_out_the_seats)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .rules.last_tick = 90}, &ada, &bo);
    give_mix(m, bo, 2);
    match_run_to_tick(m, 75);
    match_crash_and_resume(m, false, 33);
    match_run_ms(m, 3000);
    const tac_lobby *lobby = tac_seat_lobby(ada->seat);
    cr_assert(lobby->resumed && lobby->stage == TAC_STAGE_LOBBY && lobby->first_tick == 33);
    cr_assert_eq(bo->latest[TAC_SEAT_LOST].last_sequence, 2);
    cr_assert(seat_of(ada) == 1 && seat_of(bo) == 2);
    client *host = lobby->host == person_of(ada) ? ada : bo;
    DENIED(m, host, "keeps its game", TAC_REQUEST_SETUP, .setup = &(tac_setup){"zombies"});
    GRANTED(m, host, TAC_REQUEST_SIT, person_of(bo), 1);
    GRANTED(m, ada, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    cr_assert(bo->latest[TAC_SEAT_JOINED].tick == 33 && seat_of(bo) == 1);
    give_mix(m, bo, 3);
    give_mix(m, ada, 4);
    match_run_ms(m, 4000);
    cr_assert(runs_of_mix(m, 3) == 1 && runs_of_mix(m, 4) == 1 && !runs_of_mix(m, 2));
    assert_agrees(m, bo, TAC_SYNC_MIRROR);
    match_destroy(m);
}

static raw_client *stand_by(match *m)
{
    raw_client *s = raw_client_connect(m);
    s->quality.address = "10.0.0.9";
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .role = TAC_ROLE_STANDBY, .port = 9000});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_FETCH});
    match_run_ms(m, 60);
    return s;
}

Test(recovery, a_standby_is_sent_nothing_until_the_host_admits_it)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .standby_from = "10.0.0.8"}, &ada, &bo);
    raw_client *s = stand_by(m);
    cr_assert(!s->counts[TAC_MESSAGE_ROSTER] && !s->latest[TAC_MESSAGE_REPLAY].bytes.size);
    cr_assert_str_empty(tac_seat_lobby(bo->seat)->standby);
    DENIED(m, ada, "not a standby", TAC_REQUEST_ADMIT, person_of(bo));
    GRANTED(m, ada, TAC_REQUEST_ADMIT, s->latest[TAC_MESSAGE_WELCOME].person);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_FETCH});
    match_run_to_tick(m, 130);
    const tac_message *piece = &s->latest[TAC_MESSAGE_REPLAY];
    cr_assert(s->counts[TAC_MESSAGE_ROSTER] && piece->offset + piece->bytes.size == m->replay.size);
    cr_assert_str_eq(tac_seat_lobby(bo->seat)->standby, "10.0.0.9:9000");
    match_destroy(m);
}

/* A standby that has lost its connection assumes that the server is dead, and starts its
 * own match. */
Test(recovery, clients_look_for_a_standby_only_while_the_room_names_it)
{
    client *ada = NULL;
    client *bo = NULL;
    match *m = play_for_a_while((match_options){2, .standby_from = "10.0.0.9"}, &ada, &bo);
    stand_by(m);
    bo->quality.cut = true;
    match_run_ms(m, 6000);
    cr_assert_gt(bo->quality.standby_attempts, 0);
    bo->quality.cut = false;
    match_run_ms(m, 6000);
    cr_assert_str_empty(tac_seat_lobby(bo->seat)->standby);
    bo->quality = (wire_quality){.cut = true};
    match_run_ms(m, 8000);
    cr_assert_eq(bo->quality.standby_attempts, 0);
    match_destroy(m);
}
