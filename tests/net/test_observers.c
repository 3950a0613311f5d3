/* Tests of the seats that do not play: a standby that copies the match, and a monitor. */
#include "match.h"

static match *play_recorded(match_options options, client **ada)
{
    client *bo = NULL;
    options.recorded = true;
    match *m = match_create(load_ledger(), options);
    match_start_with_two(m, ada, &bo);
    match_run_to_tick(m, 70);
    return m;
}

static void empty_copy(client *c, const tac_seat_event *event)
{
    if (event->kind == TAC_SEAT_COPY_BEGUN) c->copy.size = 0;
}

/* The room admits it unasked, because it comes from the network's default address. */
static client *stand_by(match *m, bool (*write)(void *, tac_bytes, tac_error *))
{
    client *c = match_add_client(m, (tac_seat_desc){.role = TAC_ROLE_STANDBY}, (wire_quality){0});
    tac_sink sink = sink_of(&c->copy);
    if (write) sink.write = write;
    c->on_event = empty_copy;
    cr_assert(tac_seat_stand_by(c->seat, "10.0.0.2", 9000, sink, NULL));
    match_run_ms(m, 100);
    return c;
}

static void assert_has_the_replay(const match *m, const client *c)
{
    cr_assert_eq(c->copy.size, m->replay.size);
    cr_assert_arr_eq(c->copy.data, m->replay.data, m->replay.size);
}

Test(standby, copies_the_replay_as_it_grows_and_the_roster_with_its_own_address)
{
    client *ada = NULL;
    match *m =
        play_recorded((match_options){2, .rules.last_tick = 200, .standby_from = "10.0.0.2"}, &ada);
    client *c = stand_by(m, NULL);
    cr_assert(c->counts[TAC_SEAT_COPY_BEGUN] == 1 && c->counts[TAC_SEAT_CAUGHT_UP] == 1);
    assert_has_the_replay(m, c);
    cr_assert_str_eq(tac_seat_lobby(ada->seat)->standby, "10.0.0.2:9000");

    tac_roster_info info;
    tac_bytes roster = tac_seat_roster(c->seat);
    cr_assert(tac_roster_read(roster, &info, NULL));
    cr_assert(info.seed == 7 && info.port == 9000 && info.rules.last_tick == 200 &&
              !info.has_password);
    cr_assert(!strcmp(info.name, "den") && !strcmp(info.address, "10.0.0.2"));
    cr_assert_not(tac_roster_read((tac_bytes){roster.data, roster.size - 1}, &info, NULL));

    cr_assert_eq(c->counts[TAC_SEAT_FETCHED], 0);
    match_run_ms(m, 8000);
    cr_assert(c->counts[TAC_SEAT_FETCHED] == 1 && !c->latest[TAC_SEAT_FETCHED].error.status);
    assert_has_the_replay(m, c);
    match_destroy(m);
}

Test(standby, goes_on_with_its_copy_after_a_rejoin_and_starts_again_after_a_resume)
{
    client *ada = NULL;
    match *m = play_recorded((match_options){2, .standby_from = "10.0.0.2"}, &ada);
    client *c = stand_by(m, NULL);
    c->quality.cut = true;
    match_run_ms(m, 12000);
    c->quality.cut = false;
    match_run_ms(m, 3000);
    cr_assert(tac_seat_status_of(c->seat).rejoins == 1 && c->counts[TAC_SEAT_COPY_BEGUN] == 1);
    assert_has_the_replay(m, c);

    match_crash_and_resume(m, true, 0);
    match_run_ms(m, 5000);
    cr_assert(c->counts[TAC_SEAT_COPY_BEGUN] == 2 && c->counts[TAC_SEAT_CAUGHT_UP] == 2);
    assert_has_the_replay(m, c);
    match_destroy(m);
}

static bool write_to_full_disk(void *context, tac_bytes bytes, tac_error *error)
{
    (void)context, (void)bytes;
    return TAC_FAIL(error, TAC_ERROR_DISK, "the disk is full");
}

Test(standby, fails_with_its_sinks_error_and_must_be_a_fresh_standby)
{
    client *ada = NULL;
    match *m = play_recorded((match_options){2, .standby_from = "10.0.0.2"}, &ada);
    client *c = stand_by(m, write_to_full_disk);
    assert_failed(c, "the disk is full");
    cr_assert(c->latest[TAC_SEAT_FAILED].error.status == TAC_ERROR_DISK &&
              !c->counts[TAC_SEAT_CAUGHT_UP]);

    client *player = match_add_client(m, (tac_seat_desc){0}, (wire_quality){0});
    cr_assert_not(tac_seat_stand_by(player->seat, NULL, 9000, sink_of(&player->copy), NULL));
    cr_assert_not(tac_seat_stand_by(c->seat, NULL, 9000, sink_of(&c->copy), NULL));
    match_destroy(m);
}

Test(monitor, is_sent_the_health_once_a_second_and_it_counts_a_planted_fault)
{
    client *ada = NULL;
    match *m = play_recorded((match_options){2}, &ada);
    const tac_fault *fault = tac_seat_plant_fault(ada->seat, 80);
    client *monitor = match_join_manual(m, NULL, TAC_ROLE_MONITOR);
    cr_assert_not(fault->planted);
    match_run_ms(m, 2500);
    cr_assert(fault->planted && fault->tick == 80);
    cr_assert_str_eq(m->differences[1].field, fault->field);

    const tac_health *health = tac_seat_health(monitor->seat);
    cr_assert_eq(monitor->counts[TAC_SEAT_HEALTH], 3);
    cr_assert(health->stage == TAC_STAGE_PLAYING && health->period_us == 50000 &&
              health->tick == 110);
    cr_assert(health->client_count == 2 && health->clients[0].desyncs == 1 &&
              !health->clients[1].desyncs);
    cr_assert_str_eq(health->clients[1].name, "bo");
    cr_assert(!tac_seat_lobby(monitor->seat) && !tac_seat_health(ada->seat));
    match_destroy(m);
}
