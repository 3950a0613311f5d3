/* Tests of spectators, and of the delay that keeps them from helping a player. */
#include "match.h"

Test(spectators, join_at_any_time_agree_and_give_no_commands)
{
    match *m = match_create(load_ledger(), (match_options){1, .rules.last_tick = 60});
    client *early =
        match_join_with(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR}, (wire_quality){0}, -1);
    match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 30);
    client *late =
        match_join_with(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR, .sync = TAC_SYNC_LOCKSTEP},
                        (wire_quality){0}, -1);
    cr_assert_eq(late->latest[TAC_SEAT_JOINED].tick, 30);

    raw_client *s = raw_client_connect(m);
    tac_entity unit = 0;
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .role = TAC_ROLE_SPECTATOR});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = 1,
                                      .command = keeper_command(m, "win", 0, 1, &unit)});
    match_finish(m);
    cr_assert_eq(s->latest[TAC_MESSAGE_REFUSAL].code, TAC_REFUSED_NOT_YOURS);
    cr_assert_eq(m->ending, TAC_ENDING_TICKS);
    assert_agrees(m, early, TAC_SYNC_MIRROR);
    assert_agrees(m, late, TAC_SYNC_LOCKSTEP);
    match_destroy(m);
}

static void check_two_minutes_behind(match *m, client *c)
{
    if (tac_match_in_progress(&m->room->match))
        cr_assert_leq(tac_seat_world(c->seat)->tick,
                      m->world->tick - 120 * m->world->schema->tick_rate);
}

Test(spectators, who_see_through_fog_are_two_minutes_behind_and_still_see_the_end)
{
    tac_content *content = load_shipped("skirmish", NULL, NULL);
    int32_t delay = 120 * tac_content_schema(content)->tick_rate;
    match *m =
        match_create(content, (match_options){2, .rules = {.speed = 40 * TAC_ONE,
                                                           .last_tick = delay + 100,
                                                           .spectators = TAC_SPECTATORS_ALL}});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    cy->on_tick = check_two_minutes_behind;
    assert_failed(
        match_join_with(m, (tac_seat_desc){.role = TAC_ROLE_SPECTATOR, .sync = TAC_SYNC_LOCKSTEP},
                        (wire_quality){0}, -1),
        "fog");
    match_run_to_tick(m, delay - 1);
    cr_assert(!tac_seat_world(cy->seat));
    match_run_to_tick(m, delay + 100);
    cr_assert_geq(cy->counts[TAC_SEAT_TICK], 95);
    match_run_ms(m, 4000);
    assert_agrees(m, cy, TAC_SYNC_MIRROR);
    cr_assert_eq(cy->counts[TAC_SEAT_TICK], delay + 100);
    match_destroy(m);
}

Test(spectators, get_the_players_chat_late_and_cannot_chat_to_them)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.spectator_delay_seconds = 2});
    client *ada = NULL;
    client *bo = NULL;
    match_start_with_two(m, &ada, &bo);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    client *di = match_join_manual(m, "di", TAC_ROLE_SPECTATOR);
    GRANTED(m, cy, TAC_REQUEST_CHAT, .text = "behind you");
    cr_assert_str_eq(di->latest[TAC_SEAT_CHAT].text, "behind you");
    GRANTED(m, ada, TAC_REQUEST_CHAT, .text = "attack");
    match_run_ms(m, 1800);
    cr_assert_eq(di->counts[TAC_SEAT_CHAT], 1);
    match_run_ms(m, 300);
    cr_assert_str_eq(di->latest[TAC_SEAT_CHAT].text, "attack");
    cr_assert(bo->counts[TAC_SEAT_CHAT] == 1 && m->counts[TAC_ROOM_CHAT] == 1);
    match_destroy(m);
}

Test(spectators, cannot_fetch_the_replay_of_a_match_in_play_or_become_its_host)
{
    match *m = match_create(load_ledger(), (match_options){1, .recorded = true});
    client *player = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 40);
    client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .role = TAC_ROLE_SPECTATOR});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_FETCH});
    match_leave(player);
    match_run_ms(m, 60);
    cr_assert(s->counts[TAC_MESSAGE_REPLAY] == 1 && strstr(s->reason, "not over"));
    DENIED(m, cy, "only the host", TAC_REQUEST_END);
    match_destroy(m);
}

/* With no clock the match steps at every update, so the delayed one must go faster to reach it. */
Test(spectators, catch_up_with_a_match_that_has_no_clock)
{
    for (int32_t joins_at = 300; joins_at < 300 + TAC_CHECKPOINT_TICKS; joins_at += 25) {
        match *m = match_create(
            load_ledger(),
            (match_options){
                0, 1, {.unclocked = true, .spectator_delay_seconds = 1, .last_tick = 100000}});
        while (m->world->tick < joins_at) match_run_ms(m, 1);
        client *cy = match_join_manual(m, "cy", TAC_ROLE_SPECTATOR);
        match_run_ms(m, 2 * TAC_CHECKPOINT_TICKS);
        cr_assert(m->room->match.stage == TAC_STAGE_PLAYING);
        cr_assert_gt(cy->counts[TAC_SEAT_TICK], 0, "joining at tick %d", joins_at);
        cr_assert_leq(tac_seat_world(cy->seat)->tick, m->world->tick - m->world->schema->tick_rate);
        match_destroy(m);
    }
}
