/* Tests of who is let into a room, and of what happens to clients that break the protocol. */
#include "match.h"

static raw_client *join_as(match *m, const char *name)
{
    raw_client *s = raw_client_connect(m);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_JOIN, .name = tac_bytes_of_text(name)});
    match_run_ms(m, 2 + HANDSHAKE_MS);
    return s;
}

Test(admission, each_refusal_has_its_reason)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    char name[65] = {0};
    assert_disconnected(join_as(m, memset(name, 'a', 64)), TAC_GOODBYE_NAME, "63 bytes");
    assert_disconnected(join_as(m, "a\033[2J"), TAC_GOODBYE_NAME, "control codes");
    assert_disconnected(join_as(m, "a\xc2\x9b"), TAC_GOODBYE_NAME, "control codes");
    assert_disconnected(join_as(m, "a\xff"), TAC_GOODBYE_MALFORMED, "malformed");

    raw_client *seated = join_as(m, "Zoë \"的\"");
    cr_assert_str_eq(tac_room_lobby(m->room)->seats[0].name, "Zoë \"的\"");
    assert_disconnected(join_as(m, ""), TAC_GOODBYE_FULL, "full");
    raw_client_send(seated,
                    &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    match_run_ms(m, 2);
    assert_disconnected(join_as(m, ""), TAC_GOODBYE_STARTED, "already started");
    const tac_error *error = &match_join(m, TAC_SYNC_MIRROR)->latest[TAC_SEAT_FAILED].error;
    cr_assert(error->status == TAC_ERROR_REFUSED && strstr(error->message, "already started"));
    match_destroy(m);
}

Test(admission, a_seat_that_is_left_before_the_start_is_free_again)
{
    match *m = match_create(load_ledger(), (match_options){.players = 2, .rules.last_tick = 5});
    match_leave(match_join(m, TAC_SYNC_MIRROR));
    match_run_ms(m, 2);
    raw_client *never_ready = join_as(m, "");
    match_run_ms(m, 10010);
    assert_disconnected(never_ready, TAC_GOODBYE_TIMEOUT, "10000 ms");
    client *c = match_join(m, TAC_SYNC_LOCKSTEP);
    match_join(m, TAC_SYNC_MIRROR);
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_LOCKSTEP);
    cr_assert_eq(tac_seat_status_of(c->seat).seat, 1);
    cr_assert(tac_world_get_item(m->world, TAC_WORLD_ID, TAC_MATCH_PRESENT, 0));
    match_destroy(m);
}

Test(admission, silent_connections_cannot_keep_a_player_out)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1, .rules.last_tick = 110});
    for (int32_t i = 0; i < TAC_MAX_CONNECTIONS; i++) raw_client_open(m);
    match_run_ms(m, 1);
    client *c = match_join(m, TAC_SYNC_MIRROR);
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    assert_disconnected(m->raw_clients.items[0], TAC_GOODBYE_FULL, "256 connections");
    assert_disconnected(m->raw_clients.items[1], TAC_GOODBYE_TIMEOUT, "did not join");
    match_destroy(m);
}

Test(admission, sixty_four_players_agree)
{
    match *m = match_create(
        load_ledger(),
        (match_options){.players = 64, .rules.unclocked = true, .rules.last_tick = 60});
    for (int32_t i = 0; i < 64; i++) match_join(m, (tac_sync)(i % 8 == 0));
    match_finish(m);
    for (int32_t i = 0; i < 64; i++) assert_agrees(m, m->clients.items[i], (tac_sync)(i % 8 == 0));
    cr_assert_eq(m->counts[TAC_ROOM_DESYNC], 0);
    match_destroy(m);
}

Test(admission, a_player_who_breaks_the_protocol_loses_only_its_own_seat)
{
    enum { LAST = TAC_FLAG_LAST_PIECE };
    static const struct {
        tac_channel channel;
        uint8_t size, packet[12];
    } cases[] = {
        {TAC_CHANNEL_CONTROL, 1, {LAST}},
        {TAC_CHANNEL_CONTROL, 4, {4, 0x92, TAC_MESSAGE_TURN, 0}},
        {TAC_CHANNEL_CONTROL, 6, {LAST, 0xdd, 0x7f, 0xff, 0xff, 0xff}}, /* a huge array */
        {TAC_CHANNEL_CONTROL, 5, {LAST, 0x91, 0xcd, 1, 0}},             /* message number 256 */
        {TAC_CHANNEL_CONTROL, 5, {LAST, 0x92, TAC_MESSAGE_TURN, 0, 0}},
        {TAC_CHANNEL_CONTROL, 4, {LAST, 0x92, TAC_MESSAGE_TURN, 100}},
        {TAC_CHANNEL_CONTROL, 11, {LAST, 0x99, TAC_MESSAGE_JOIN, 0, 0xa0, 0, 0, 0xa0, 0xc2, 0, 0}},
        {TAC_CHANNEL_CONTROL, 6, {LAST, 0x93, TAC_MESSAGE_HELLO, TAC_PROTOCOL_VERSION, 0xc4, 0}},
        {TAC_CHANNEL_CONTROL, 5, {LAST, 0x92, TAC_MESSAGE_HANDSHAKE, 0xc4, 0}},
        {TAC_CHANNEL_STREAM, 4, {LAST, 0x92, TAC_MESSAGE_TURN, 0}},
        {TAC_CHANNEL_STREAM, 3, {LAST, 0x91, TAC_MESSAGE_START}},
    };
    match_options desc = {
        .players = TAC_COUNT(cases) + 2, .rules.pace = TAC_PACE_STRICT, .rules.last_tick = 9};
    match *m = match_create(load_ledger(), desc);
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) raw_client_join(m, TAC_SYNC_MIRROR);
    raw_client *endless = raw_client_join(m, TAC_SYNC_MIRROR);
    client *c = match_join(m, TAC_SYNC_LOCKSTEP);
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        send_packet(&m->raw_clients.items[i]->link, cases[i].channel, cases[i].packet,
                    cases[i].size);
    static const uint8_t more[16000] = {TAC_FLAG_MORE_PIECES};
    for (int32_t i = 0; i < 9; i++)
        send_packet(&endless->link, TAC_CHANNEL_CONTROL, more, sizeof more);
    match_finish(m);
    for (int32_t i = 0; i < m->raw_clients.count; i++)
        assert_disconnected(m->raw_clients.items[i], TAC_GOODBYE_MALFORMED, "the client sent");
    assert_agrees(m, c, TAC_SYNC_LOCKSTEP);
    cr_assert_lt(m->now_ns, TAC_MILLISECONDS(1000));
    match_destroy(m);
}

Test(admission, messages_of_a_later_release_are_ignored_at_both_ends)
{
    static const uint8_t later[] = {TAC_FLAG_LAST_PIECE, 0x93, 0xcc, 255, 0xa1, 'x', 0x80};
    match *m = match_create(load_ledger(), (match_options){.players = 2, .rules.last_tick = 9});
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    client *c = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 3);
    send_packet(&s->link, TAC_CHANNEL_CONTROL, later, sizeof later);
    tac_link *link = &tac_lobby_seat_connection(&m->room->lobby, 2)->link;
    for (int32_t channel = 0; channel < TAC_RELIABLE_CHANNELS; channel++)
        send_packet(link, (tac_channel)channel, later, sizeof later);
    match_run_to_tick(m, 8);
    cr_assert(!s->closed && is_present(m, 1), "%s", s->reason);
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    match_destroy(m);
}

static bool receive_nothing(void *context, tac_arrival *arrival)
{
    (void)context;
    (void)arrival;
    return false;
}

Test(admission, a_flood_whose_answers_go_unread_is_cut_off)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    s->transport.receive = receive_nothing;
    for (int32_t i = 1; i <= 50000; i++)
        raw_client_send(s, &(tac_message){TAC_MESSAGE_COMMAND, .sequence = i});
    match_run_ms(m, 100);
    cr_assert(strstr(m->text, "faster than it reads"), "%s", m->text);
    cr_assert_eq(m->world->tick, 2);
    match_destroy(m);
}

/* In a sanitizer build, this also finds any bad memory access that damage can cause. */
Test(admission, damaged_packets_either_way_harm_only_that_client)
{
    int32_t harmed = 0;
    for (uint64_t seed = 1; seed <= 150; seed++) {
        cr_log_info("seed %d", (int)seed);
        match_options desc = {
            .players = 2, .rules.unclocked = true, .rules.last_tick = 60, .rules.timeout_ms = 600};
        match *m = match_create(load_ledger(), desc);
        client *healthy = match_join(m, TAC_SYNC_LOCKSTEP);
        client *victim = match_join_with(m, (tac_seat_desc){.sync = (tac_sync)(seed % 2)},
                                         (wire_quality){.damage_one_in = 25, .rng = {seed}}, 20);
        match_run_ms(m, 700);
        const tac_lobby *lobby = tac_seat_lobby(healthy->seat);
        if (lobby->stage == TAC_STAGE_LOBBY && lobby->person_count > 1)
            ask(m, healthy, (tac_request){TAC_REQUEST_KICK, lobby->people[1].id});
        if (lobby->stage == TAC_STAGE_LOBBY) ask(m, healthy, (tac_request){TAC_REQUEST_START});
        match_run_ms(m, 3000);
        tac_room_stop(m->room);
        match_finish(m);
        harmed += victim->counts[TAC_SEAT_FAILED] || victim->counts[TAC_SEAT_RECONNECTING];
        cr_assert_leq(victim->counts[TAC_SEAT_DESYNC], victim->fault.planted, "seed %d", (int)seed);
        cr_assert(healthy->counts[TAC_SEAT_FINISHED] && !healthy->counts[TAC_SEAT_DESYNC],
                  "seed %d: %s", (int)seed, healthy->latest[TAC_SEAT_FAILED].error.message);
        match_destroy(m);
    }
    cr_assert_gt(harmed, 50);
}

Test(admission, the_most_connections_follow_a_match_and_one_more_is_told_the_limit)
{
    match *m = match_create(load_ledger(), (match_options){.players = 64, .rules.last_tick = 20});
    for (int32_t i = 0; i < 256; i++) {
        tac_seat_desc desc = {.role = i < 192 ? TAC_ROLE_SPECTATOR : TAC_ROLE_PLAYER};
        match_join_with(m, desc, (wire_quality){0}, -1);
    }
    client *late = match_join_manual(m, "late", TAC_ROLE_SPECTATOR);
    match_finish(m);
    for (int32_t i = 0; i < 256; i++) assert_agrees(m, m->clients.items[i], TAC_SYNC_MIRROR);
    const char *reason = late->latest[TAC_SEAT_FAILED].error.message;
    cr_assert(strstr(reason, "256"), "%s", reason);
    match_destroy(m);
}
