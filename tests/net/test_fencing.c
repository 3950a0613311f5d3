/* Tests of how a room finds out that another server has taken its match over. The match simulator
 * plays such takeovers with both servers; here the other server's messages are written by hand. */
#include "match.h"

typedef struct cast {
    match *m;
    client *ada, *bo, *standby;
} cast;

static cast play_with_a_standby(void)
{
    cast c = {match_create(load_ledger(),
                           (match_options){2, .standby_from = "10.0.0.9", .recorded = true})};
    c.standby =
        match_add_client(c.m, (tac_seat_desc){.role = TAC_ROLE_STANDBY, .timeout_ms = 600000},
                         (wire_quality){.address = "10.0.0.9"});
    cr_assert(tac_seat_stand_by(c.standby->seat, NULL, 9000, sink_of(&c.standby->copy), NULL));
    match_start_with_two(c.m, &c.ada, &c.bo);
    match_run_to_tick(c.m, 70);
    cr_assert(c.standby->counts[TAC_SEAT_CAUGHT_UP]);
    return c;
}

static void cut_off(cast c, bool ada, bool bo, bool standby)
{
    c.ada->quality.cut = ada;
    c.bo->quality.cut = bo;
    c.standby->quality.cut = standby;
}

/* Makes the certificate that the standby would have if it took over now. */
static tac_buffer takeover_certificate(cast c)
{
    tac_roster roster;
    cr_assert(tac_record_read(&tac_roster_form, tac_seat_roster(c.standby->seat), &roster));
    tac_buffer record = {0};
    tac_certificate_write((tac_certificate){roster.succession.epoch, roster.resumptions + 1},
                          roster.succession.secret, &record);
    return record;
}

/* Frees the record. */
static raw_client *send_fence(match *m, tac_buffer record)
{
    raw_client *server = raw_client_open(m);
    raw_client_send(server, &(tac_message){TAC_MESSAGE_FENCE, .record = tac_buffer_bytes(&record)});
    tac_buffer_free(&record);
    match_run_ms(m, 50);
    return server;
}

static void assert_plays_on(match *m)
{
    int32_t tick = m->world->tick;
    match_run_ms(m, 3000);
    cr_assert(m->world->tick > tick && !m->counts[TAC_ROOM_SUPERSEDED]);
}

static void assert_superseded(match *m)
{
    cr_assert(m->counts[TAC_ROOM_SUPERSEDED] == 1 && tac_room_closed(m->room));
    int32_t tick = m->world->tick;
    match_run_ms(m, 1000);
    cr_assert(m->world->tick == tick && !m->counts[TAC_ROOM_ENDED] &&
              !m->counts[TAC_ROOM_FINISHED]);
}

Test(fencing, only_the_holder_of_the_roster_can_stop_a_room)
{
    cast c = play_with_a_standby();
    cut_off(c, true, false, true);
    tac_buffer guessed = {0};
    tac_certificate_write((tac_certificate){9, 9, true}, tac_seat_status_of(c.bo->seat).token,
                          &guessed);
    cr_assert_eq(send_fence(c.m, guessed)->counts[TAC_MESSAGE_FENCE], 0);

    /* The room's own certificate, which a player may hold, is changed in each of its first bits. */
    const tac_buffer *own = &c.m->room->fencing.certificate;
    for (size_t bit = 0; bit < (size_t)8 * 6; bit++) {
        tac_buffer changed = {0};
        tac_buffer_append(&changed, own->data, own->size);
        changed.data[bit / 8] ^= (uint8_t)(1 << bit % 8);
        send_fence(c.m, changed);
    }
    assert_plays_on(c.m);
    send_fence(c.m, takeover_certificate(c));
    match_run_ms(c.m, 2100);
    assert_superseded(c.m);
    cr_assert_gt(c.bo->quality.standby_attempts, 0);
    cr_assert(!c.bo->counts[TAC_SEAT_FINISHED] && !c.bo->counts[TAC_SEAT_FAILED]);
    match_destroy(c.m);
}

Test(fencing, a_room_that_has_kept_its_players_overrules_a_standby_that_was_cut_off)
{
    cast c = play_with_a_standby();
    cut_off(c, false, false, true);
    int32_t tick = c.m->world->tick;
    match_run_ms(c.m, 15000);
    cr_assert_geq(c.m->world->tick, tick + 15 * tac_world_tick_rate(c.m->world) - 1);
    send_fence(c.m, takeover_certificate(c));
    assert_plays_on(c.m);

    const tac_fencing *fencing = &c.m->room->fencing;
    tac_buffer record = takeover_certificate(c);
    tac_certificate theirs;
    tac_certificate ours;
    cr_assert(tac_certificate_read(tac_buffer_bytes(&record), fencing->succession.secret, &theirs));
    cr_assert(tac_certificate_read(tac_buffer_bytes(&fencing->certificate),
                                   fencing->succession.secret, &ours));
    cr_assert(tac_certificate_is_later(&ours, &theirs) && ours.overrules);
    tac_buffer_free(&record);
    match_destroy(c.m);
}

/* The room's clock stood still, so everyone seems to have been heard from a moment ago. */
Test(fencing, a_machine_that_slept_without_knowing_it_overrules_nobody_and_reports_nothing)
{
    cast c = play_with_a_standby();
    cut_off(c, true, true, true);
    c.m->room->context.rules.last_tick = c.m->world->tick + 2;
    match_run_ms(c.m, 500);
    send_fence(c.m, takeover_certificate(c));
    match_run_ms(c.m, 2100);
    assert_superseded(c.m);
    match_destroy(c.m);
}

Test(fencing, a_room_that_is_cut_off_waits_and_plays_on_if_everyone_comes_back)
{
    cast c = play_with_a_standby();
    cut_off(c, true, true, true);
    match_run_ms(c.m, 2600);
    int32_t tick = c.m->world->tick;
    match_run_ms(c.m, 12000);
    cr_assert_eq(c.m->world->tick, tick);
    cut_off(c, false, false, false);
    assert_plays_on(c.m);
    match_destroy(c.m);
}

Test(fencing, a_link_that_is_up_for_an_instant_does_not_end_the_wait)
{
    cast c = play_with_a_standby();
    cut_off(c, true, true, true);
    match_run_ms(c.m, 4000);
    int32_t tick = c.m->world->tick;
    cut_off(c, false, false, true);
    match_run_ms(c.m, 600);
    cut_off(c, true, true, true);
    match_run_ms(c.m, 4000);
    cr_assert_eq(c.m->world->tick, tick);
    cut_off(c, false, false, true);
    assert_plays_on(c.m);
    match_destroy(c.m);
}

Test(fencing, a_room_that_wakes_to_find_nobody_assumes_that_it_has_been_succeeded)
{
    cast c = play_with_a_standby();
    int32_t tick = c.m->world->tick;
    cut_off(c, true, true, true);
    c.m->now_ns += TAC_SECONDS(60);
    match_run_ms(c.m, 5100);
    cr_assert_eq(c.m->world->tick, tick);
    assert_superseded(c.m);
    match_destroy(c.m);
}

Test(fencing, a_client_stops_a_room_that_is_older_than_its_last_and_is_not_let_in)
{
    cast c = play_with_a_standby();
    match_leave(c.standby);
    tac_buffer old_roster = {0};
    tac_buffer_append(&old_roster, c.m->roster.data, c.m->roster.size);
    for (int32_t i = 0; i < 2; i++) {
        match_crash_and_resume(c.m, true, 0);
        match_run_to_tick(c.m, c.m->world->tick + 70);
    }
    tac_buffer_free(&c.m->roster);
    c.m->roster = old_roster;
    match_crash_and_resume(c.m, true, 0);
    int32_t rejoins = c.m->counts[TAC_ROOM_REJOINED];
    match_run_ms(c.m, 8000);
    assert_superseded(c.m);
    cr_assert_eq(c.m->counts[TAC_ROOM_REJOINED], rejoins);
    match_destroy(c.m);
}
