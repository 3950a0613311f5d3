/* Tests of what lasts from one match to the next: colours, the score, and the room's owner. */
#include "match.h"

static const tac_lobby *lobby_of(const client *c) { return tac_seat_lobby(c->seat); }
static int32_t colour_of(const client *c) { return lobby_of(c)->seats[seat_of(c) - 1].colour; }
static int32_t wins_of(const client *c)
{
    return tac_lobby_person(lobby_of(c), person_of(c))->wins;
}

Test(evening, colours_are_chosen_are_never_shared_and_go_with_their_players)
{
    match *m = match_create(load_ledger(), (match_options){.players = 3, .computers = 1});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    cr_assert(colour_of(ada) == 1 && colour_of(bo) == 2);
    DENIED(m, bo, "ada has that colour", TAC_REQUEST_COLOUR, .seat = 2, .value = 1);
    DENIED(m, bo, "only the host", TAC_REQUEST_COLOUR, .seat = 4, .value = 9);
    DENIED(m, bo, "from 1 to 12", TAC_REQUEST_COLOUR, .seat = 2, .value = 13);
    DENIED(m, bo, "from 1 to 12", TAC_REQUEST_COLOUR, .seat = 2);
    DENIED(m, ada, "no slot 5", TAC_REQUEST_COLOUR, .seat = 5, .value = 9);
    GRANTED(m, bo, TAC_REQUEST_COLOUR, .seat = 2, .value = 4);
    cr_assert(colour_of(bo) == 4 && lobby_of(ada)->seats[3].colour == 2);
    GRANTED(m, ada, TAC_REQUEST_COLOUR, .seat = 1, .value = 5);

    GRANTED(m, bo, TAC_REQUEST_SIT, .seat = 3);
    GRANTED(m, ada, TAC_REQUEST_SIT, .seat = 3);
    GRANTED(m, ada, TAC_REQUEST_SETUP, .setup = &(tac_setup){"own", "", 6});
    cr_assert(seat_of(ada) == 3 && seat_of(bo) == 1);
    static const int32_t expected[] = {4, 3, 5, 2, 1, 6};
    for (int32_t i = 0; i < TAC_COUNT(expected); i++)
        cr_assert_eq(lobby_of(bo)->seats[i].colour, expected[i], "seat %d", i + 1);
    match_destroy(m);
}

static void play_until_won_by(match *m, client *winner, client *loser)
{
    GRANTED(m, winner, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, loser, TAC_REQUEST_READY, .value = 1);
    match_run_to_tick(m, 3);
    tac_entity keeper = 0;
    tac_command win = keeper_command(m, "win", 0, seat_of(winner), &keeper);
    tac_verdict verdict;
    win.argument_count = 0;
    cr_assert(tac_seat_give(winner->seat, &win, &verdict), "%s", verdict.reason);
    match_run_ms(m, 500);
    cr_assert_eq(lobby_of(loser)->stage, TAC_STAGE_LOBBY);
}

Test(evening, wins_follow_a_player_to_another_seat_and_back_into_the_room)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.returns_to_lobby = true});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    play_until_won_by(m, bo, ada);
    GRANTED(m, ada, TAC_REQUEST_SIT, .seat = 2);
    play_until_won_by(m, bo, ada);
    cr_assert(seat_of(bo) == 1 && wins_of(bo) == 2 && wins_of(ada) == 0);

    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 3);
    GRANTED(m, ada, TAC_REQUEST_END);
    match_leave(bo);
    match_run_ms(m, 100);
    cr_assert_eq(wins_of(match_join_manual(m, "cy", TAC_ROLE_SPECTATOR)), 0);
    cr_assert_eq(wins_of(match_join_manual(m, "bo", TAC_ROLE_PLAYER)), 2);
    cr_assert_eq(wins_of(match_join_manual(m, "bo", TAC_ROLE_SPECTATOR)), 0);
    cr_assert_eq(lobby_of(ada)->matches_played, 3);

    client *monitor = match_join_manual(m, "", TAC_ROLE_MONITOR);
    const tac_health *health = tac_seat_health(monitor->seat);
    cr_assert(health->matches_played == 3 && health->clients[2].wins == 2);
    match_destroy(m);
}

Test(evening, the_host_can_start_although_a_player_is_not_ready)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    DENIED(m, ada, "bo is not ready", TAC_REQUEST_START);
    GRANTED(m, ada, TAC_REQUEST_START, .value = 1);
    match_run_to_tick(m, 3);
    cr_assert(seat_of(bo) == 2 && bo->counts[TAC_SEAT_TICK]);
    match_destroy(m);
}

/* --- The owner. */

static match *create_owned(void)
{
    return match_create(
        load_ledger(),
        (match_options){2, .rules = {.returns_to_lobby = true, .closes_with_host = true},
                        .recorded = true});
}

static client *join_locally(match *m, const char *name)
{
    client *c =
        match_join_with(m, (tac_seat_desc){.name = name, .manual_ready = true, .stays = true},
                        (wire_quality){.address = "127.0.0.1"}, -1);
    c->plays = false;
    match_run_ms(m, 60);
    return c;
}

Test(evening, the_owner_is_the_first_from_the_rooms_machine_and_the_room_closes_with_it)
{
    match *m = create_owned();
    client *early = match_join_manual(m, "early", TAC_ROLE_SPECTATOR);
    client *ada = join_locally(m, "ada");
    client *bo = join_locally(m, "bo");
    cr_assert(lobby_of(early)->owner == person_of(ada) && lobby_of(early)->host == person_of(ada));
    match_leave(ada);
    match_run_ms(m, 50);
    cr_assert(tac_room_closed(m->room));
    assert_failed(early, "the host has left");
    assert_failed(bo, "the host has left");
    match_destroy(m);
}

Test(evening, a_match_outlives_the_owner_and_its_replay_is_sent_before_the_room_closes)
{
    match *m = create_owned();
    client *ada = join_locally(m, "ada");
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    client *frozen = match_join_manual(m, "frozen", TAC_ROLE_SPECTATOR);
    tac_buffer fetched = {0};
    GRANTED(m, ada, TAC_REQUEST_START, .value = 1);
    match_run_to_tick(m, 3);
    tac_seat_fetch_replay(bo->seat, sink_of(&fetched));
    match_leave(ada);
    match_run_to_tick(m, 40);
    frozen->quality.cut = true;
    GRANTED(m, bo, TAC_REQUEST_END);
    match_run_ms(m, 100);
    assert_failed(bo, "the host has left");
    cr_assert(bo->counts[TAC_SEAT_FINISHED] == 1 && fetched.size == m->replay.size);
    match_run_ms(m, 3000);
    cr_assert(tac_room_closed(m->room));
    tac_buffer_free(&fetched);
    match_destroy(m);
}

Test(evening, an_owner_who_crashes_has_a_minute_to_come_back)
{
    match *m = create_owned();
    client *ada = join_locally(m, "ada");
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    ada->paused = true;
    match_run_ms(m, 15000);
    ada = join_locally(m, "ada");
    cr_assert(lobby_of(bo)->owner == person_of(ada) && lobby_of(bo)->host == person_of(ada));
    ada->paused = true;
    match_run_ms(m, 65000);
    cr_assert_not(tac_room_closed(m->room));
    match_run_ms(m, 6000);
    assert_failed(bo, "the host has left");
    match_destroy(m);
}
