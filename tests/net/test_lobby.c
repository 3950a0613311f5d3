/* Tests of the lobby: its host, its seats, its chat, and going from one match to the next. */
#include "match.h"

static const tac_lobby *lobby_of(const client *c) { return tac_seat_lobby(c->seat); }

Test(lobby, the_first_to_join_is_the_host_and_can_pass_that_on)
{
    match *m = match_create(load_ledger(), (match_options){.players = 3});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_PLAYER);
    cr_assert_eq(lobby_of(cy)->host, person_of(ada));
    for (tac_request_kind kind = TAC_REQUEST_SETUP; kind <= TAC_REQUEST_ADMIT; kind++)
        DENIED(m, bo, "only the host", kind, person_of(cy), 3);
    GRANTED(m, ada, TAC_REQUEST_PASS_HOST, person_of(cy));
    cr_assert_eq(lobby_of(bo)->host, person_of(cy));
    DENIED(m, ada, "only the host", TAC_REQUEST_START);
    DENIED(m, cy, "not here", TAC_REQUEST_PASS_HOST, 99);
    match_leave(cy);
    match_run_ms(m, 60);
    cr_assert_eq(lobby_of(bo)->host, person_of(ada));
    match_destroy(m);
}

Test(lobby, names_teams_and_seats_reach_everyone_and_the_match)
{
    match *m = match_create(load_shipped("skirmish", NULL, NULL),
                            (match_options){.players = 2, .computers = 2});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    GRANTED(m, bo, TAC_REQUEST_RENAME, .text = "Bø");
    DENIED(m, bo, "empty", TAC_REQUEST_RENAME, .text = "");
    GRANTED(m, bo, TAC_REQUEST_TEAM, .seat = 2, .value = 2);
    DENIED(m, bo, "only the host", TAC_REQUEST_TEAM, .seat = 1, .value = 2);
    DENIED(m, ada, "no slot 5", TAC_REQUEST_TEAM, .seat = 5, .value = 2);
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 4, .value = 2);
    DENIED(m, bo, "not open", TAC_REQUEST_SIT, .seat = 1);
    DENIED(m, bo, "not open", TAC_REQUEST_SIT, .seat = 3);
    GRANTED(m, ada, TAC_REQUEST_SIT, .seat = 2);
    cr_assert(seat_of(ada) == 2 && seat_of(bo) == 1);
    cr_assert_str_eq(lobby_of(ada)->seats[0].name, "Bø");

    DENIED(m, ada, "Bø is not ready", TAC_REQUEST_START);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 3);
    const tac_bundle *played = tac_content_bundle(tac_sim_content(m->sim));
    cr_assert_str_eq(played->params.items[played->params.count - 1].value, "0,2,0,2");
    cr_assert(ada->counts[TAC_SEAT_TICK] && bo->counts[TAC_SEAT_TICK]);
    DENIED(m, bo, "during the match", TAC_REQUEST_TEAM, .seat = 1, .value = 1);
    match_destroy(m);
}

Test(lobby, each_seats_choice_of_a_parameter_reaches_everyone_and_the_match)
{
    match *m = match_create(load_shipped("skirmish", NULL, NULL),
                            (match_options){.players = 2, .computers = 1});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    GRANTED(m, bo, TAC_REQUEST_SEAT_PARAM, .seat = 2, .text = "faction", .value = 1);
    GRANTED(m, ada, TAC_REQUEST_SEAT_PARAM, .seat = 3, .text = "faction", .value = 1);
    DENIED(m, bo, "only the host", TAC_REQUEST_SEAT_PARAM, .seat = 1, .text = "faction");
    DENIED(m, ada, "no slot 4", TAC_REQUEST_SEAT_PARAM, .seat = 4, .text = "faction");
    DENIED(m, bo, "no such choice", TAC_REQUEST_SEAT_PARAM, .seat = 2, .text = "faction",
           .value = 2);
    DENIED(m, bo, "no such choice", TAC_REQUEST_SEAT_PARAM, .seat = 2, .text = "gold");
    cr_assert_str_eq(lobby_of(bo)->setup.params[0].value, ",clans,clans");
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 3);
    EXPECT(m->sim, "seat(1).Nation.faction = kingdom and count(p in player where p.Nation.faction "
                   "= clans) = 2");
    DENIED(m, bo, "during the match", TAC_REQUEST_SEAT_PARAM, .seat = 2, .text = "faction");
    match_destroy(m);
}

Test(lobby, a_match_with_too_few_teams_does_not_start)
{
    match *m = match_create(load_shipped("skirmish", NULL, NULL), (match_options){.players = 2});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 1, .value = 3);
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 2, .value = 3);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    DENIED(m, ada, "needs at least 2 teams, so its players cannot", TAC_REQUEST_START);
    match_run_ms(m, 500);
    cr_assert_eq(lobby_of(bo)->stage, TAC_STAGE_LOBBY);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 3);
    match_destroy(m);
}

Test(lobby, the_host_changes_the_game_and_its_seats_with_nobody_reconnecting)
{
    match *m = match_create(load_ledger(), (match_options){.players = 3, .rules.last_tick = 5});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_PLAYER);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    DENIED(m, ada, "does not offer", TAC_REQUEST_SETUP, .setup = &(tac_setup){"/etc/game.xml"});
    DENIED(m, ada, "moon", TAC_REQUEST_SETUP, .setup = &(tac_setup){"zombies", "moon"});
    DENIED(m, ada, "cuont", TAC_REQUEST_SETUP,
           .setup = &(tac_setup){"zombies", "", 2, 1, {{"cuont", "9"}}});
    cr_assert(tac_lobby_person(lobby_of(ada), person_of(bo))->ready);

    GRANTED(m, ada, TAC_REQUEST_SETUP,
            .setup = &(tac_setup){"zombies", "outbreak", 2, 1, {{"count", "9"}}});
    cr_assert(!tac_lobby_person(lobby_of(ada), person_of(bo))->ready);
    cr_assert_str_eq(lobby_of(cy)->setup.params[0].value, "9");
    cr_assert_str_eq(tac_content_schema(tac_seat_content(cy->seat, NULL))->game, "zombies");
    const char *entry = NULL;
    cr_assert(tac_seat_files(cy->seat, &entry).read && !strcmp(entry, "game.xml"));
    cr_assert_eq(seat_of(cy), 0);
    GRANTED(m, ada, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    match_run_ms(m, 1000);
    for (int32_t i = 0; i < 3; i++) assert_agrees(m, m->clients.items[i], TAC_SYNC_MIRROR);
    cr_assert(m->counts[TAC_ROOM_JOINED] == 3 && !m->counts[TAC_ROOM_REJOINED]);
    match_destroy(m);
}

Test(lobby, computer_seats_are_given_and_taken_back)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2, .computers = 1});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    DENIED(m, ada, "ada is in slot 1", TAC_REQUEST_COMPUTER, .seat = 1);
    GRANTED(m, ada, TAC_REQUEST_COMPUTER, .seat = 2, .value = 3);
    GRANTED(m, ada, TAC_REQUEST_OPEN, .seat = 3);
    cr_assert(lobby_of(ada)->seats[1].computer && lobby_of(ada)->seats[1].level == 3);
    GRANTED(m, ada, TAC_REQUEST_START);
    match_run_to_tick(m, 2);
    cr_assert(is_present(m, 2) && !is_present(m, 3));
    cr_assert_eq(seat_of(match_join(m, TAC_SYNC_MIRROR)), 3);
    match_destroy(m);
}

Test(lobby, one_who_is_kicked_is_told_and_stays_out)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    DENIED(m, ada, "itself", TAC_REQUEST_KICK, person_of(ada));
    GRANTED(m, ada, TAC_REQUEST_KICK, person_of(bo));
    assert_failed(bo, "the host has removed you");
    assert_failed(match_restart(m, bo), "the host has removed you");
    cr_assert(lobby_of(ada)->seats[1].open && !is_present(m, 2));
    match_destroy(m);
}

Test(lobby, chat_reaches_all_or_the_team_and_is_bounded)
{
    match *m = match_create(load_ledger(), (match_options){.players = 3});
    client *ada = match_join_manual(m, "ada", TAC_ROLE_PLAYER);
    client *bo = match_join_manual(m, "bo", TAC_ROLE_PLAYER);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_PLAYER);
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 1, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_TEAM, .seat = 3, .value = 1);
    GRANTED(m, ada, TAC_REQUEST_CHAT, .value = TAC_AUDIENCE_TEAM, .text = "left flank");
    cr_assert_str_eq(cy->latest[TAC_SEAT_CHAT].text, "left flank");
    cr_assert(!bo->counts[TAC_SEAT_CHAT] && !m->counts[TAC_ROOM_CHAT]);
    GRANTED(m, ada, TAC_REQUEST_CHAT, .text = "héllo %s");
    cr_assert_str_eq(bo->latest[TAC_SEAT_CHAT].text, "héllo %s");
    cr_assert_str_eq(bo->latest[TAC_SEAT_CHAT].name, "ada");

    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .role = TAC_ROLE_SPECTATOR});
    char longer[TAC_TEXT_SIZE + 1] = {0};
    const char *const lines[] = {"\033]0;title\a", "a\nb", "\302\2332J", "",
                                 memset(longer, 'a', TAC_TEXT_SIZE)};
    for (int32_t i = 0; i < 2 * TAC_COUNT(lines); i++)
        raw_client_send(s, &(tac_message){TAC_MESSAGE_REQUEST,
                                          .code = i % 2 ? TAC_REQUEST_CHAT : TAC_REQUEST_RENAME,
                                          .text = tac_bytes_of_text(lines[i / 2])});
    match_run_ms(m, 10);
    cr_assert_eq(s->counts[TAC_MESSAGE_DENIAL], 2 * TAC_COUNT(lines));
    cr_assert_eq(bo->counts[TAC_SEAT_CHAT], 1);

    for (int32_t i = 0; i < 1000; i++)
        tac_seat_request(cy->seat, &(tac_request){TAC_REQUEST_CHAT, .text = "spam"}, NULL);
    match_run_ms(m, 10);
    cr_assert_leq(bo->counts[TAC_SEAT_CHAT], 1 + 41);
    GRANTED(m, ada, TAC_REQUEST_CHAT, .text = "still heard");
    cr_assert_str_eq(bo->latest[TAC_SEAT_CHAT].text, "still heard");
    match_destroy(m);
}

Test(lobby, after_a_match_its_replay_is_fetched_and_the_next_is_played)
{
    match *m = match_create(load_ledger(),
                            (match_options){2, .rules.returns_to_lobby = true, .recorded = true});
    client *ada = NULL;
    client *bo = NULL;
    tac_buffer fetched = {0};
    match_start_with_two(m, &ada, &bo);
    tac_seat_fetch_replay(bo->seat, sink_of(&fetched));
    match_run_to_tick(m, 60);
    cr_assert_eq(fetched.size, 0);
    GRANTED(m, ada, TAC_REQUEST_END);
    cr_assert(bo->counts[TAC_SEAT_FETCHED] && !bo->latest[TAC_SEAT_FETCHED].error.status);
    cr_assert(fetched.size == m->replay.size &&
              !memcmp(fetched.data, m->replay.data, fetched.size));
    cr_assert_eq(bo->latest[TAC_SEAT_FINISHED].ending, TAC_ENDING_STOPPED);
    cr_assert(lobby_of(bo)->stage == TAC_STAGE_LOBBY && m->world->tick == 0);

    GRANTED(m, ada, TAC_REQUEST_READY, .value = 1);
    GRANTED(m, bo, TAC_REQUEST_READY, .value = 1);
    give_mix(m, bo, 8);
    match_run_to_tick(m, 10);
    tac_room_stop(m->room);
    match_run_ms(m, 100);
    cr_assert(bo->counts[TAC_SEAT_FINISHED] == 2 && bo->latest[TAC_SEAT_FINISHED].tick == 10);
    cr_assert(runs_of_mix(m, 8) == 1 && m->counts[TAC_ROOM_JOINED] == 2);
    tac_buffer_free(&fetched);
    match_destroy(m);
}

Test(lobby, one_that_has_asked_for_the_replay_beforehand_is_still_ready)
{
    match *m =
        match_create(load_ledger(), (match_options){1, .rules.last_tick = 5, .recorded = true});
    tac_buffer fetched = {0};
    client *c = match_join_with(m, (tac_seat_desc){0}, (wire_quality){.cut = true}, -1);
    tac_seat_fetch_replay(c->seat, sink_of(&fetched));
    c->quality.cut = false;
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    cr_assert_eq(fetched.size, m->replay.size);
    tac_buffer_free(&fetched);
    match_destroy(m);
}

/* A full link holds a lobby back, so one from before a move can follow the new stream. */
Test(lobby, a_late_lobby_does_not_change_whose_world_a_client_holds)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2});
    client *ada, *bo;
    match_start_with_two(m, &ada, &bo);
    tac_shared_buffer *old =
        tac_shared_buffer_of_record(TAC_MESSAGE_LOBBY, &tac_lobby_form, tac_room_lobby(m->room));
    GRANTED(m, bo, TAC_REQUEST_SIT, .seat = 0);
    cr_assert_eq(bo->counts[TAC_SEAT_JOINED], 2);

    tac_link_send_shared(&tac_lobby_find_user(&m->room->lobby, person_of(bo))->connection->link,
                         old);
    tac_shared_buffer_release(old);
    match_run_ms(m, 2);
    cr_assert_eq(tac_lobby_person(lobby_of(bo), person_of(bo))->seat, 2);
    cr_assert_eq(seat_of(bo), 0);
    match_destroy(m);
}
