/* Tests of desyncs: finding the first difference, and restoring the client. */
#include <tactus/kit.h>

#include "base/random.h"
#include "match.h"
#include "net/client/replica.h"

static client *join_faulty(match *m, tac_sync sync, int32_t latency_ms, int32_t fault_tick)
{
    return match_join_with(m, (tac_seat_desc){.sync = sync, .natives = tac_kit()},
                           (wire_quality){latency_ms}, fault_tick);
}

static void assert_found(match *m, const client *c, tac_sync sync, int32_t tick)
{
    assert_agrees(m, c, sync);
    cr_assert_eq(tac_seat_status_of(c->seat).desyncs, 1);
    const tac_difference *found = &m->differences[tac_seat_status_of(c->seat).seat];
    cr_assert_eq(found->tick, tick);
    cr_assert_eq(found->entity, c->fault.entity, "%s", m->text);
    cr_assert_str_eq(found->component, c->fault.component);
    cr_assert_str_eq(found->field, c->fault.field);
    cr_assert_str_neq(found->expected, found->actual);
}

/* It tries the first and last ticks, and those around a checkpoint of the room's history. */
Test(repair, names_the_planted_fault_on_any_tick_and_pace)
{
    static const int32_t ticks[] = {0, 1, 127, 128, 129, 256, 299, 300};
    for (int32_t i = 0; i < 2 * TAC_COUNT(ticks); i++) {
        int32_t tick = ticks[i / 2];
        match_options desc = {.players = 3,
                              .rules.pace = (tac_pace)(i % 2),
                              .rules.speed = 10 * TAC_ONE,
                              .rules.last_tick = 300};
        match *m = match_create(load_ledger(), desc);
        client *mirror = join_faulty(m, TAC_SYNC_MIRROR, 12, tick);
        client *lockstep = join_faulty(m, TAC_SYNC_LOCKSTEP, 7, tick);
        client *healthy = match_join(m, TAC_SYNC_LOCKSTEP);
        match_finish(m);
        assert_found(m, mirror, TAC_SYNC_MIRROR, tick);
        assert_found(m, lockstep, TAC_SYNC_LOCKSTEP, tick);
        assert_agrees(m, healthy, TAC_SYNC_LOCKSTEP);
        cr_assert_eq(healthy->counts[TAC_SEAT_TICK], 300);
        cr_assert_eq(m->counts[TAC_ROOM_DESYNC], 2);
        match_destroy(m);
    }
}

static match *lag_behind(int32_t lag_ticks)
{
    tac_house_rules rules = {
        .speed = 25 * TAC_ONE, .last_tick = lag_ticks + 100, .timeout_ms = 60000};
    match *m = match_create(load_ledger(), (match_options){1, .rules = rules});
    client *c = join_faulty(m, TAC_SYNC_MIRROR, 0, 10);
    match_run_to_tick(m, 5);
    c->paused = true;
    match_run_to_tick(m, lag_ticks);
    c->paused = false;
    match_finish(m);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    return m;
}

Test(repair, a_lagging_clients_fault_is_found_and_one_too_far_back_is_still_restored)
{
    match *m = lag_behind(4000);
    assert_found(m, m->clients.items[0], TAC_SYNC_MIRROR, 10);
    match_destroy(m);
    m = lag_behind(4500);
    cr_assert(m->differences[1].tick == 10 && strstr(m->text, "too long ago"), "%s", m->text);
    match_destroy(m);
}

static void always_tamper(void *context, tac_world *world, tac_view_filter visibility)
{
    (void)context;
    tac_fault_plant(&(tac_fault){5}, world, visibility);
}

Test(repair, a_client_that_cannot_be_repaired_gives_up_and_the_match_goes_on)
{
    match *m = match_create(
        load_ledger(),
        (match_options){.players = 2, .rules.pace = TAC_PACE_STRICT, .rules.last_tick = 40});
    client *broken = match_join(m, TAC_SYNC_LOCKSTEP);
    client *healthy = match_join(m, TAC_SYNC_LOCKSTEP);
    tac_seat_set_tamperer(broken->seat, always_tamper, NULL);
    match_finish(m);
    cr_assert(strstr(broken->latest[TAC_SEAT_FAILED].error.message, "still wrong after 3 repairs"));
    assert_agrees(m, healthy, TAC_SYNC_LOCKSTEP);
    match_destroy(m);
}

/* Acts like a build that simulates differently, so it does no harm to a mirror. */
static void tamper_with_simulation(void *context, tac_world *world, tac_view_filter visibility)
{
    if (visibility.everything && world->tick % 10 == 5) always_tamper(context, world, visibility);
}

Test(repair, a_lockstep_client_that_keeps_failing_goes_on_as_a_mirror)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1, .rules.last_tick = 200});
    client *c = match_join(m, TAC_SYNC_LOCKSTEP);
    tac_seat_set_tamperer(c->seat, tamper_with_simulation, NULL);
    match_finish(m);
    tac_seat_status status = tac_seat_status_of(c->seat);
    cr_assert(status.sync == TAC_SYNC_MIRROR && status.desyncs == 3 && !c->counts[TAC_SEAT_LOST]);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    match_destroy(m);
}

Test(repair, repeated_desync_reports_get_keyframes_ever_more_slowly)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    raw_client *s = raw_client_join(m, TAC_SYNC_MIRROR);
    for (int32_t i = 0; i < 2400; i++) {
        raw_client_send(s, &(tac_message){TAC_MESSAGE_DESYNC, .tick = m->world->tick, .round = 1});
        raw_client_send(s, &(tac_message){TAC_MESSAGE_EVIDENCE, .tick = m->world->tick,
                                          .snapshot = tac_bytes_of_text("junk")});
        match_run_ms(m, 10);
    }
    /* Its first state, and repairs after 0, 1, 3, 7, 15 and 23 seconds. */
    cr_assert_eq(s->counts[TAC_MESSAGE_KEYFRAME], 7);
    cr_assert(strstr(m->text, "cannot be read"), "%s", m->text);
    match_destroy(m);
}

Test(repair, evidence_cannot_declare_a_world_far_larger_than_the_match)
{
    match *m = match_create(load_ledger(), (match_options){.players = 1});
    raw_client *s = raw_client_join(m, TAC_SYNC_LOCKSTEP);
    tac_replica vast = {.view = tac_world_create(m->world->schema), .visibility = TAC_FILTER_ALL};
    tac_world_begin(vast.view, 1);
    tac_table_resize(vast.view, tac_schema_type(m->world->schema, "mayfly"), 10000);
    tac_buffer copy = {0};
    tac_replica_write(&vast, &copy);
    raw_client_send(s, &(tac_message){TAC_MESSAGE_DESYNC, .round = 1});
    raw_client_send(s, &(tac_message){TAC_MESSAGE_EVIDENCE, .snapshot = tac_buffer_bytes(&copy)});
    match_run_ms(m, 10);
    cr_assert(strstr(m->text, "cannot be read"), "%s", m->text);
    tac_buffer_free(&copy);
    tac_replica_free(&vast);
    match_destroy(m);
}

Test(repair, random_matches_converge)
{
    for (uint64_t seed = 1; seed <= 30; seed++) {
        cr_log_info("seed %d", (int)seed);
        tac_rng rng = {seed};
        match_options desc = {.players = 3, .rules.speed = 4 * TAC_ONE, .rules.last_tick = 150};
        desc.rules.pace = (tac_pace)tac_rng_between(&rng, 0, 1);
        desc.rules.unclocked = tac_rng_between(&rng, 0, 1);
        match *m = match_create(load_ledger(), desc);
        tac_sync syncs[3];
        for (int32_t i = 0; i < 3; i++) {
            syncs[i] = (tac_sync)tac_rng_between(&rng, 0, 1);
            int32_t latency_ms = tac_rng_between(&rng, 0, 30);
            join_faulty(m, syncs[i], latency_ms, tac_rng_between(&rng, 0, 200));
        }
        for (int32_t spell = 0; spell < 12; spell++) {
            client *c = m->clients.items[tac_rng_between(&rng, 0, 2)];
            c->quality.bytes_per_ms = tac_rng_between(&rng, 0, 20);
            c->quality.cut = tac_rng_between(&rng, 0, 1);
            match_run_ms(m, tac_rng_between(&rng, 1, 400));
            c->quality.cut = false;
        }
        match_finish(m);
        int32_t planted = 0;
        for (int32_t i = 0; i < 3; i++) {
            const client *c = m->clients.items[i];
            cr_assert(c->counts[TAC_SEAT_FINISHED], "seed %d: %s", (int)seed,
                      c->latest[TAC_SEAT_FAILED].error.message);
            if (c->fault.planted) assert_found(m, c, syncs[i], c->fault.tick);
            assert_agrees(m, c, syncs[i]);
            planted += c->fault.planted;
        }
        cr_assert_eq(m->counts[TAC_ROOM_DESYNC], planted, "seed %d", (int)seed);
        match_destroy(m);
    }
}
