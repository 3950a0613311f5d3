/* Tests of fetching the replay over a link that fails at the end of the match. */
#include "match.h"

enum { LAST_TICK = 20, STEP_MS = 30, SWEEP_MS = 900 };

/* A match of two ledger players. The second has a narrow link, and fetches the replay. */
typedef struct fetch {
    match *m;
    client *other, *fetcher;
    tac_buffer copy;
} fetch;

static void begin(fetch *f, tac_house_rules rules, bool stays)
{
    rules.last_tick = LAST_TICK;
    *f = (fetch){match_create(load_ledger(), (match_options){2, .rules = rules, .recorded = true})};
    tac_seat_desc other = {.manual_ready = true, .stays = rules.returns_to_lobby};
    f->other = match_join_with(f->m, other, (wire_quality){0}, -1);
    f->fetcher = match_add_client(f->m, (tac_seat_desc){.stays = stays, .manual_ready = true},
                                  (wire_quality){10, .bytes_per_ms = 5});
    tac_seat_fetch_replay(f->fetcher->seat, sink_of(&f->copy));
    match_run_ms(f->m, 300);
    GRANTED(f->m, f->other, TAC_REQUEST_READY, .value = 1);
    GRANTED(f->m, f->fetcher, TAC_REQUEST_READY, .value = 1);
    match_run_to_tick(f->m, LAST_TICK - 2);
}

static void end(fetch *f)
{
    match_destroy(f->m);
    tac_buffer_free(&f->copy);
}

/* What was in flight is lost with the connection, as it is when a new one wins the race. */
static void lose_connection(match *m, client *c, int32_t outage_ms)
{
    c->quality.cut = true;
    wire_sever(m->network, &c->quality);
    match_run_ms(m, outage_ms);
    c->quality.cut = false;
}

static void assert_fetched(const match *m, const client *c, const tac_buffer *copy, int32_t at_ms)
{
    const tac_error *error = &c->latest[TAC_SEAT_FETCHED].error;
    cr_assert(c->counts[TAC_SEAT_FETCHED] == 1 && !error->status, "cut at %d ms: %s", at_ms,
              error->message);
    cr_assert(copy->size == m->replay.size && !memcmp(copy->data, m->replay.data, copy->size));
}

/* Cuts the link at each moment from two ticks before the end until the fetch is complete. */
static void sweep(tac_house_rules rules, bool stays, int32_t outage_ms)
{
    for (int32_t at_ms = 0;; at_ms += STEP_MS) {
        cr_assert_lt(at_ms, SWEEP_MS);
        fetch f;
        begin(&f, rules, stays);
        match_run_ms(f.m, at_ms);
        bool was_complete = f.fetcher->counts[TAC_SEAT_FETCHED];
        lose_connection(f.m, f.fetcher, outage_ms);
        match_run_ms(f.m, 5000);
        assert_fetched(f.m, f.fetcher, &f.copy, at_ms);
        cr_assert(f.fetcher->counts[TAC_SEAT_STARTED] == 1 &&
                      f.fetcher->counts[TAC_SEAT_FINISHED] == 1,
                  "cut at %d ms", at_ms);
        if (stays) match_leave(f.fetcher);
        match_run_ms(f.m, 100);
        if (!was_complete) cr_assert_eq(f.m->counts[TAC_ROOM_FINISHED], 1, "cut at %d ms", at_ms);
        end(&f);
        if (!was_complete) continue;
        cr_assert_gt(at_ms, 300, "the fetch was too quick to be cut in the middle");
        return;
    }
}

Test(fetch, goes_on_after_an_outage_at_any_moment_of_the_end)
{
    for (int32_t stays = 0; stays < 2; stays++) {
        sweep((tac_house_rules){0}, stays, 3000);
        sweep((tac_house_rules){.pace = TAC_PACE_STRICT}, stays, 3000);
        sweep((tac_house_rules){.returns_to_lobby = true}, stays, 3000);
    }
}

Test(fetch, a_room_that_is_about_to_close_waits_out_an_outage_that_is_longer_than_its_timeout)
{
    sweep((tac_house_rules){0}, false, 25000);
    sweep((tac_house_rules){0}, true, 25000);
}

Test(fetch, a_seat_that_stays_gets_it_from_a_room_that_has_gone_back_to_its_lobby)
{
    sweep((tac_house_rules){.returns_to_lobby = true}, true, 15000);
}

/* Returns how many seconds the room stays open after one player's link is cut for good. */
static int64_t seconds_to_close(bool cuts_fetcher, bool stops)
{
    fetch f;
    begin(&f, (tac_house_rules){0}, false);
    (cuts_fetcher ? f.fetcher : f.other)->quality.cut = true;
    int64_t cut_ns = f.m->now_ns;
    if (stops) tac_room_stop(f.m->room);
    match_finish(f.m);
    int64_t seconds = (f.m->now_ns - cut_ns) / TAC_SECONDS(1);
    end(&f);
    return seconds;
}

Test(fetch, a_room_waits_three_timeouts_for_it_but_not_for_other_clients_nor_after_a_stop)
{
    cr_assert_eq(seconds_to_close(true, false), 30);
    cr_assert_eq(seconds_to_close(false, false), 10);
    cr_assert_eq(seconds_to_close(true, true), 3);
}

Test(fetch, never_goes_on_with_the_replay_of_the_next_match)
{
    fetch f;
    begin(&f, (tac_house_rules){.returns_to_lobby = true}, false);
    match_run_ms(f.m, 250);
    cr_assert(f.other->counts[TAC_SEAT_FINISHED] && !f.fetcher->counts[TAC_SEAT_FETCHED]);
    lose_connection(f.m, f.fetcher, 0);
    f.fetcher->quality.cut = true;
    match_run_ms(f.m, 11000);
    GRANTED(f.m, f.other, TAC_REQUEST_START);
    match_run_ms(f.m, 2000);
    cr_assert_eq(f.m->counts[TAC_ROOM_FINISHED], 2);
    f.fetcher->quality.cut = false;
    match_run_ms(f.m, 5000);
    cr_assert(strstr(f.fetcher->latest[TAC_SEAT_FETCHED].error.message, "no longer has"));
    cr_assert(f.fetcher->counts[TAC_SEAT_FINISHED] == 1 && !f.copy.size);
    end(&f);
}

Test(fetch, that_was_asked_for_before_a_crash_gets_the_resumed_match)
{
    match *m =
        match_create(load_ledger(), (match_options){1, .rules.last_tick = 90, .recorded = true});
    tac_buffer copy = {0};
    client *c = match_join(m, TAC_SYNC_MIRROR);
    tac_seat_fetch_replay(c->seat, sink_of(&copy));
    match_run_to_tick(m, 75);
    match_crash_and_resume(m, true, 0);
    match_finish(m);
    assert_fetched(m, c, &copy, 0);
    match_destroy(m);
    tac_buffer_free(&copy);
}

static void sweep_observer(tac_role role, bool returns_to_lobby, int32_t outage_ms)
{
    for (int32_t at_ms = 0; at_ms < 300; at_ms += STEP_MS) {
        tac_house_rules rules = {.last_tick = LAST_TICK, .returns_to_lobby = returns_to_lobby};
        match *m = match_create(load_ledger(), (match_options){1, .rules = rules, .recorded = true,
                                                               .standby_from = "10.0.0.2"});
        client *c = match_add_client(m, (tac_seat_desc){.role = role},
                                     (wire_quality){10, .bytes_per_ms = 10});
        if (role == TAC_ROLE_STANDBY)
            cr_assert(tac_seat_stand_by(c->seat, NULL, 9000, sink_of(&c->copy), NULL));
        else
            tac_seat_fetch_replay(c->seat, sink_of(&c->copy));
        match_join(m, TAC_SYNC_MIRROR);
        match_run_to_tick(m, LAST_TICK - 1);
        match_run_ms(m, at_ms);
        bool was_complete = c->counts[TAC_SEAT_FETCHED];
        if (!was_complete) lose_connection(m, c, outage_ms);
        match_run_ms(m, 5000);
        assert_fetched(m, c, &c->copy, at_ms);
        match_destroy(m);
    }
}

Test(fetch, a_standby_and_a_spectator_complete_their_copies_after_such_outages_too)
{
    for (int32_t outage_ms = 3000; outage_ms < 30000; outage_ms += 20000) {
        sweep_observer(TAC_ROLE_STANDBY, false, outage_ms);
        sweep_observer(TAC_ROLE_STANDBY, true, outage_ms);
        sweep_observer(TAC_ROLE_SPECTATOR, false, outage_ms);
    }
}

Test(fetch, a_room_waits_for_a_standby_that_it_dropped_shortly_before_the_end)
{
    tac_content *content = load_ledger();
    tac_house_rules rules = {.last_tick =
                                 13 * tac_world_tick_rate(tac_content_empty_world(content))};
    match *m = match_create(
        content, (match_options){1, .rules = rules, .recorded = true, .standby_from = "10.0.0.2"});
    client *c = match_add_client(m, (tac_seat_desc){.role = TAC_ROLE_STANDBY}, (wire_quality){10});
    cr_assert(tac_seat_stand_by(c->seat, NULL, 9000, sink_of(&c->copy), NULL));
    match_join(m, TAC_SYNC_MIRROR);
    match_run_ms(m, 1000);
    lose_connection(m, c, 20000);
    cr_assert_eq(m->world->tick, rules.last_tick);
    match_run_ms(m, 5000);
    assert_fetched(m, c, &c->copy, 0);
    match_destroy(m);
}
