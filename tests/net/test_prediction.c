/* Tests of seats that predict: the stream that each gets, the tick clock, and held inputs. */
#include <stdio.h>

#include "match.h"
#include "net/client/seat.h"
#include <tactus/kit.h>
#include <tactus/reflect.h>

enum { TICK_MS = 20, MAX_TICKS = 10 };

/* Each seat has a runner, which its axis moves. `attributes` are those of <game>. */
static match *create(const char *attributes, match_options options)
{
    char xml[1024];
    snprintf(xml, sizeof xml,
             "<game name='race' tick-rate='50' predict-ticks='10' %s>"
             "<inputs><axis name='run'/></inputs><components>"
             "<component name='Legs' predict='true'><field name='x' type='fixed'/>"
             "<add field='x' value='seat.Input.run'/></component></components>"
             "<types><type name='runner'><component class='Legs'/></type></types>"
             "<scenario name='main'><spawn type='runner' per-seat='true'/></scenario></game>",
             attributes);
    return match_create(load_xml(xml), options);
}

static client *join(match *m, tac_sync sync, int32_t latency_ms)
{
    client *c = match_add_client(m, (tac_seat_desc){.sync = sync, .natives = tac_kit()},
                                 (wire_quality){latency_ms, .has_unreliable_channel = true});
    c->plays = false;
    match_run_ms(m, 8 * latency_ms + 6 + HANDSHAKE_MS);
    return c;
}

static void set_run(const match *m, client *c, tac_fixed value)
{
    cr_assert(tac_seat_set_input(c->seat, tac_command_kind(m->world, "run"), value, 0));
}

static tac_fixed run_of(const tac_world *world, int32_t seat)
{
    int32_t field = tac_command_input_field(world, tac_command_kind(world, "run"), 0);
    return tac_world_get(world, tac_world_seat(world, seat), field);
}

static const tac_world *shown(const client *c) { return tac_seat_prediction_of(c->seat).world; }

/* Changes the input, and returns the milliseconds until it is shown. It must run on that tick. */
static int32_t time_input(match *m, client *c, tac_fixed value)
{
    int32_t ms = 0;
    set_run(m, c, value);
    for (; run_of(shown(c), seat_of(c)) != value && ms < 1000; ms++) match_run_ms(m, 1);
    int32_t tick = shown(c)->tick;
    match_run_ms(m, 1000);
    cr_assert_eq(m->ran.items[m->ran.count - 1].argument, value);
    cr_assert_eq(m->ran.items[m->ran.count - 1].tick, tick);
    return ms;
}

Test(prediction, the_game_and_the_room_choose_what_is_predicted)
{
    static const struct {
        const char *attributes;
        bool fog_lockstep;
        tac_sync asked, given;
        bool simulates;
    } cases[] = {
        {"predicts='all'", false, TAC_SYNC_AUTO, TAC_SYNC_PREDICT, true},
        {"predicts='all'", false, TAC_SYNC_MIRROR, TAC_SYNC_MIRROR, false},
        {"predicts='all'", false, TAC_SYNC_LOCKSTEP, TAC_SYNC_LOCKSTEP, true},
        {"predicts='all' secrets='true'", false, TAC_SYNC_PREDICT, TAC_SYNC_PREDICT, false},
        {"predicts='all' secrets='true'", true, TAC_SYNC_PREDICT, TAC_SYNC_PREDICT, true},
        {"", false, TAC_SYNC_AUTO_INPUTS, TAC_SYNC_PREDICT, false},
        {"predicts='none'", false, TAC_SYNC_AUTO, TAC_SYNC_MIRROR, false},
        {"predicts='none'", false, TAC_SYNC_PREDICT, TAC_SYNC_PREDICT, true},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        match *m = create(
            cases[i].attributes,
            (match_options){1, .rules = {.last_tick = 30, .fog_lockstep = cases[i].fog_lockstep}});
        client *c = join(m, cases[i].asked, 0);
        client *watcher = match_add_client(m,
                                           (tac_seat_desc){.role = TAC_ROLE_SPECTATOR,
                                                           .sync = TAC_SYNC_PREDICT,
                                                           .natives = tac_kit()},
                                           (wire_quality){0});
        match_finish(m);
        cr_assert_eq(tac_seat_status_of(c->seat).sync, cases[i].given, "case %d", i);
        cr_assert_eq(shown(c) != NULL, cases[i].given == TAC_SYNC_PREDICT);
        cr_assert(!shown(c) || shown(c)->tick == 30);
        assert_agrees(m, c, cases[i].simulates ? TAC_SYNC_LOCKSTEP : TAC_SYNC_MIRROR);
        cr_assert_eq(tac_seat_status_of(watcher->seat).sync, TAC_SYNC_MIRROR);
        match_destroy(m);
    }
}

Test(prediction, a_seat_that_cannot_load_the_game_goes_on_as_a_mirror)
{
    match *m = match_create(
        load_xml("<game predicts='all'><types><type name='dot'><component class='Motion'/></type>"
                 "</types><scenario name='main'><spawn type='dot'/></scenario></game>"),
        (match_options){1, .rules.last_tick = 20});
    client *c = match_add_client(m, (tac_seat_desc){.sync = TAC_SYNC_PREDICT}, (wire_quality){10});
    match_finish(m);
    cr_assert_eq(tac_seat_status_of(c->seat).sync, TAC_SYNC_MIRROR);
    cr_assert(c->counts[TAC_SEAT_JOINED] == 1 && !c->counts[TAC_SEAT_PREDICTED]);
    assert_agrees(m, c, TAC_SYNC_MIRROR);
    match_destroy(m);
}

Test(prediction, an_input_is_shown_within_a_tick_and_runs_there_at_any_speed_and_after_a_pause)
{
    for (int32_t speed = 1; speed <= 2; speed++) {
        match *m = create(speed == 1 ? "predicts='all'" : "",
                          (match_options){1, .rules.speed = speed * TAC_ONE});
        client *c = join(m, TAC_SYNC_AUTO, 25);
        match_run_to_tick(m, 100);
        cr_assert_leq(time_input(m, c, 1), TICK_MS / speed + 1);
        GRANTED(m, c, TAC_REQUEST_PAUSE);
        int32_t paused_tick = shown(c)->tick;
        match_run_ms(m, 3000);
        cr_assert_eq(shown(c)->tick, paused_tick);
        cr_assert_eq(tac_seat_prediction_of(c->seat).next_tick_ns, INT64_MAX);
        GRANTED(m, c, TAC_REQUEST_UNPAUSE);
        cr_assert_leq(time_input(m, c, 2), TICK_MS / speed + 1);
        tac_seat_status status = tac_seat_status_of(c->seat);
        cr_assert(status.commands_on_time == 2 && !status.rollbacks && !status.delay_ticks);
        cr_assert_leq(status.longest_stall_ms, TICK_MS / speed + 3);
        match_destroy(m);
    }
}

Test(prediction, the_clock_follows_a_change_of_latency_at_five_percent)
{
    match *m = create("", (match_options){1});
    client *c = join(m, TAC_SYNC_AUTO, 10);
    match_run_to_tick(m, 200);
    c->quality.latency_ms = 60;
    for (int32_t i = 0; i < 10; i++) {
        int32_t before = shown(c)->tick;
        match_run_ms(m, 400);
        cr_assert(abs(shown(c)->tick - before - 400 / TICK_MS) <= 1);
    }
    /* The shown tick begins 60 ms and the margin of 10 before the server runs it. */
    int32_t tick = shown(c)->tick + 1;
    int64_t begins_ns = tac_seat_prediction_of(c->seat).next_tick_ns;
    match_run_ms(m, (int32_t)((begins_ns - m->now_ns) / 1000000) + 1 + TICK_MS / 2);
    cr_assert_eq(shown(c)->tick, tick);
    cr_assert(abs(tac_seat_prediction_of(c->seat).fraction - TAC_ONE / 2) < TAC_ONE / 10);
    match_run_to_tick(m, tick);
    cr_assert(llabs(m->now_ns - begins_ns - TAC_MILLISECONDS(70)) <= TAC_MILLISECONDS(3));
    match_destroy(m);
}

Test(prediction, latency_beyond_the_limit_becomes_input_delay)
{
    match *m = create("", (match_options){1});
    client *c = join(m, TAC_SYNC_AUTO, 150);
    match_run_to_tick(m, 300);
    /* The round trip and the margin take 16 ticks, and 2 of the limit's 10 are kept spare. */
    int32_t delay = tac_seat_status_of(c->seat).delay_ticks;
    cr_assert(delay == 8 || delay == 9, "%d", delay);
    int32_t ms = time_input(m, c, 1);
    cr_assert(ms >= delay * TICK_MS && ms <= (delay + 1) * TICK_MS + 1, "%d", ms);
    cr_assert_leq(tac_seat_status_of(c->seat).longest_stall_ms, (int64_t)2 * TICK_MS);
    match_destroy(m);
}

Test(prediction, the_world_goes_on_through_late_frames_up_to_the_limit)
{
    match *m = create("predicts='all'", (match_options){1});
    client *c = join(m, TAC_SYNC_AUTO, 5);
    match_run_to_tick(m, 100);
    c->quality.holds_down = true;
    match_run_ms(m, 400);
    cr_assert_eq(shown(c)->tick, tac_seat_world(c->seat)->tick + MAX_TICKS);
    cr_assert_eq(tac_seat_prediction_of(c->seat).fraction, TAC_ONE);
    c->quality.holds_down = false;
    match_run_ms(m, 2);
    cr_assert_geq(shown(c)->tick, m->world->tick);
    cr_assert_gt(tac_seat_status_of(c->seat).longest_stall_ms, 200);
    match_destroy(m);
}

Test(prediction, a_silent_seat_lets_go_of_its_inputs_and_takes_them_up_when_it_returns)
{
    for (int32_t i = 0; i < 4; i++) {
        match *m = create("", (match_options){1});
        client *c = join(m, i % 2 ? TAC_SYNC_PREDICT : TAC_SYNC_MIRROR, 10);
        match_run_to_tick(m, 10);
        tac_command run = {tac_command_kind(m->world, "run"), .argument_count = 1,
                           .arguments = {9}};
        cr_assert(tac_seat_give(c->seat, &run, &(tac_verdict){0}));
        match_run_ms(m, 200);
        c->quality.cut = true;
        match_run_ms(m, 600);
        cr_assert_eq(run_of(m->world, 1), 9);
        match_run_ms(m, 300);
        cr_assert_eq(run_of(m->world, 1), 0);
        cr_assert_eq(m->ran.count, 2);
        if (i >= 2) wire_sever(m->network, &c->quality);
        c->quality.cut = false;
        match_run_ms(m, i >= 2 ? 4000 : 200);
        cr_assert_eq(run_of(m->world, 1), 9, "case %d", i);
        cr_assert_eq(m->ran.count, 3);
        match_destroy(m);
    }
}

static uint64_t play_strictly(const char *attributes, tac_sync sync, int32_t latency_ms,
                              bool unclocked)
{
    match *m =
        create(attributes, (match_options){2, .rules = {TAC_PACE_STRICT, 3, .unclocked = unclocked,
                                                        .last_tick = 300}});
    client *clients[] = {join(m, sync, 0), NULL};
    clients[0]->plays = true;
    clients[1] = match_add_client(
        m, (tac_seat_desc){.sync = sync, .natives = tac_kit()},
        (wire_quality){latency_ms, .has_unreliable_channel = true, .unreliable_loss_percent = 20});
    match_finish(m);
    for (int32_t i = 0; sync == TAC_SYNC_PREDICT && i < 2; i++) {
        tac_seat_status status = tac_seat_status_of(clients[i]->seat);
        cr_assert(status.commands_on_time && !status.commands_mistimed);
    }
    uint64_t hash = tac_sim_hash(m->sim);
    match_destroy(m);
    return hash;
}

Test(prediction, at_strict_pace_the_match_is_the_same_as_with_mirrors_on_any_link)
{
    for (int32_t i = 0; i < 2; i++) {
        const char *attributes = i ? "predicts='all'" : "";
        uint64_t hash = play_strictly(attributes, TAC_SYNC_MIRROR, 0, false);
        cr_assert_eq(play_strictly(attributes, TAC_SYNC_PREDICT, 1, false), hash);
        cr_assert_eq(play_strictly(attributes, TAC_SYNC_PREDICT, 90, false), hash);
        cr_assert_eq(play_strictly(attributes, TAC_SYNC_PREDICT, 7, true), hash);
    }
}
