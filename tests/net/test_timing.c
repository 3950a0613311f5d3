/* Tests of slow downloads, late packets and very short pauses. */
#include <stdio.h>

#include "match.h"

/* The host loads at once. The other player's link carries 1 kB/s. */
static match *load_slowly(int32_t zombies, bool wants_content, client **host, client **slow)
{
    char count[32];
    snprintf(count, sizeof count, "count=%d", zombies);
    match *m = match_create(load_shipped("zombies", "field", count),
                            (match_options){2, .rules.timeout_ms = 2000});
    *host = match_join(m, TAC_SYNC_MIRROR);
    *slow = match_add_client(m, (tac_seat_desc){.wants_content = wants_content},
                             (wire_quality){.bytes_per_ms = 1});
    while (!m->counts[TAC_ROOM_LAUNCHED]) match_run_ms(m, 1);
    return m;
}

static int64_t ms_to_start(match *m)
{
    int64_t ms = 0;
    for (; !m->counts[TAC_ROOM_STARTED] && ms < 400000; ms++) match_run_ms(m, 1);
    return ms;
}

Test(loading, a_match_at_deadline_pace_waits_for_a_download_that_advances)
{
    for (int32_t wants_content = 0; wants_content < 2; wants_content++) {
        client *host = NULL;
        client *slow = NULL;
        match *m = load_slowly(wants_content ? 10 : 1000, wants_content, &host, &slow);
        cr_assert_gt(ms_to_start(m), 3000, "the download was too quick to prove it");
        cr_assert(slow->counts[TAC_SEAT_JOINED] && !m->counts[TAC_ROOM_LEFT]);
        match_destroy(m);
    }
}

Test(loading, it_waits_one_timeout_for_a_player_that_is_heard_from_and_does_not_load)
{
    match *m = match_create(load_ledger(), (match_options){2, .rules.timeout_ms = 2000});
    client *host = match_join(m, TAC_SYNC_MIRROR);
    raw_client *stuck = raw_client_connect(m);
    raw_client_send(stuck, &(tac_message){TAC_MESSAGE_JOIN});
    raw_client_send(stuck,
                    &(tac_message){TAC_MESSAGE_REQUEST, .code = TAC_REQUEST_READY, .value = 1});
    /* The answer to each `fetch` moves its stream, but is no part of the download. */
    for (int32_t ms = 0; ms < 2100; ms += 100) {
        cr_assert(!m->counts[TAC_ROOM_STARTED], "at %d ms", ms);
        raw_client_send(stuck, &(tac_message){TAC_MESSAGE_FETCH});
        match_run_ms(m, 100);
    }
    cr_assert(host->counts[TAC_SEAT_STARTED] && stuck->counts[TAC_MESSAGE_REPLAY] > 10);
    match_destroy(m);
}

Test(loading, it_does_not_wait_for_a_download_that_has_stopped)
{
    client *host = NULL;
    client *slow = NULL;
    match *m = load_slowly(1000, false, &host, &slow);
    match_run_ms(m, 3000);
    cr_assert(!m->counts[TAC_ROOM_STARTED]);
    slow->paused = true;
    cr_assert_leq(ms_to_start(m), 2010);
    match_destroy(m);
}

Test(loading, the_host_is_told_who_is_waited_for_and_can_start_without_that_player)
{
    client *host = NULL;
    client *slow = NULL;
    match *m = load_slowly(1000, false, &host, &slow);
    match_run_ms(m, 3000);
    cr_assert(tac_seat_lobby(host->seat)->seats[1].waited_for);
    GRANTED(m, host, TAC_REQUEST_START);
    cr_assert(host->counts[TAC_SEAT_STARTED] && !slow->counts[TAC_SEAT_JOINED]);
    match_destroy(m);
}

Test(loading, no_download_holds_the_match_for_more_than_five_minutes)
{
    client *host = NULL;
    client *slow = NULL;
    match *m = load_slowly(50000, false, &host, &slow);
    cr_assert_eq(ms_to_start(m), 300000);
    cr_assert(!slow->counts[TAC_SEAT_JOINED] && !m->counts[TAC_ROOM_LEFT]);
    match_destroy(m);
}

Test(rejoin, the_late_join_of_an_earlier_connection_does_not_replace_a_later_one)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    raw_client *earlier = raw_client_connect(m);
    client *later =
        match_join_with(m, (tac_seat_desc){.token = earlier->token}, (wire_quality){0}, -1);
    raw_client_send(earlier, &(tac_message){TAC_MESSAGE_JOIN});
    match_run_ms(m, 200);
    assert_disconnected(earlier, TAC_GOODBYE_REPLACED, "token");
    cr_assert(later->counts[TAC_SEAT_TICK] && !later->counts[TAC_SEAT_FAILED]);
    match_destroy(m);
}

Test(rejoin, a_client_whose_packets_are_acknowledged_waits_longer_for_the_rooms)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    client *c = match_join(m, TAC_SYNC_MIRROR);
    match_run_to_tick(m, 5);
    c->quality.holds_down = true;
    match_run_ms(m, 7400);
    cr_assert_eq(c->counts[TAC_SEAT_RECONNECTING], 0);
    match_run_ms(m, 200);
    cr_assert_eq(c->counts[TAC_SEAT_RECONNECTING], 1);
    match_destroy(m);
}

Test(pause, delays_the_next_tick_by_exactly_its_own_length)
{
    for (int32_t length_ms = 0; length_ms <= 120; length_ms += 120) {
        match *m = match_create(load_ledger(), (match_options){.players = 1});
        client *c = match_join(m, TAC_SYNC_MIRROR);
        match_run_to_tick(m, 5);
        int64_t ticked_ns = m->now_ns;
        match_run_ms(m, 30);
        cr_assert(tac_seat_request(c->seat, &(tac_request){TAC_REQUEST_PAUSE}, NULL));
        match_run_ms(m, length_ms);
        cr_assert(tac_seat_request(c->seat, &(tac_request){TAC_REQUEST_UNPAUSE}, NULL));
        match_run_to_tick(m, 6);
        cr_assert_eq(m->now_ns - ticked_ns, TAC_MILLISECONDS(50 + length_ms));
        match_destroy(m);
    }
}
