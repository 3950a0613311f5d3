/* Tests events, searches, triggers and update layers, from XML and from components in C. */
#include <string.h>

#include "stage.h"
#include <tactus/fixed.h>
#include <tactus/kit.h>

#define EVENT(attributes)                                                                          \
    "<events><event name='e' " attributes "><arg name='k' type='int'/></event></events>"
#define NOTE_K "<set field='T.log' to='T.log * 10 + k'/>"
#define EMIT(k, more) "<emit event='e' " more "><k value='" #k "'/></emit>"
#define D(body) "<components><component name='D'>" body "</component></components>"

Test(events, reach_only_those_whom_the_filters_let_through)
{
    static const struct {
        const char *to, *filter;
        int32_t a, b;
    } cases[] = {
        {"", "", 12, 12},
        {"to='@b'", "", 0, 12},
        {"to='@b'", "overhears='true'", 12, 12},
        {"to='none'", "", 0, 0},
        {"", "owner='own'", 1, 2},
        {"", "owner='rivals'", 2, 1},
        {"", "within='9.9'", 1, 2},
        {"", "within='5 * k'", 12, 2},
        {"to='@b'", "within='5'", 0, 2},
        {"", "when='sender != self and sender_x = 10'", 2, 0},
        {"", "from='t'", 12, 12},
        {"", "from='Q'", 0, 0},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_buffer text = {0};
        tac_buffer_print(
            &text,
            EVENT("") D("<emit event='e' %s><k value='id(self)'/></emit><on event='e' %s>" NOTE_K
                        "</on>"),
            cases[i].to, cases[i].filter);
        tac_sim *sim = start_stage(tac_buffer_text(&text), "");
        run_ticks(sim, 1);
        cr_assert(value_of(sim, 1, "T.log") == cases[i].a &&
                      value_of(sim, 2, "T.log") == cases[i].b,
                  "case %d", i);
        tac_buffer_free(&text);
        end_sim(sim);
    }
}

Test(events, are_delivered_at_their_phase_after_their_delay_older_first)
{
    tac_sim *sim = start_stage(EVENT("phase='deciders'") D(EMIT(3, "to='self' when='T.n = 1'") LOG(
                                   9) "<on event='e'>" NOTE_K "</on>"),
                               EMIT(2, "delay='2'") EMIT(1, ""));
    PLAY(sim, 1, 1, 19);
    PLAY(sim, 0, 1, 239);
    end_sim(sim);
}

Test(events, wait_for_a_subscriber_and_expire)
{
    for (int32_t delay = 3; delay <= 4; delay++) {
        tac_sim *sim =
            start_stage(EVENT("waits='3'") D("<on event='e' when='T.n = 1'>" NOTE_K "</on>"),
                        "<trigger at='1'>" EMIT(4, "") "</trigger>");
        PLAY(sim, 0, delay, 0);
        PLAY(sim, 1, 3, delay == 3 ? 4 : 0);
        end_sim(sim);
    }
}

Test(events, can_be_changed_redirected_and_dropped_on_their_way)
{
    tac_sim *sim = start_stage(
        EVENT("presentation='true'") D(
            "<on event='e'>" NOTE_K "</on><on event='e' priority='5'>"
            "<change arg='k' to='k + 1'/><change arg='target' to='@a'/><drop when='k = 3'/></on>"),
        EMIT(1, "to='@b'") EMIT(2, "to='@b'") EMIT(3, "to='@a'"));
    const tac_world *world = tac_sim_world(sim);
    int32_t shown = tac_world_field(world, "event-e.k");
    PLAY(sim, 0, 1, 24);
    cr_assert(tac_world_get(world, TAC_WORLD_ID, shown) == 2 &&
              tac_world_get_item(world, TAC_WORLD_ID, shown, 1) == 4);
    PLAY(sim, 0, 1, 0);
    cr_assert_eq(tac_world_get(world, TAC_WORLD_ID, shown), 0);
    end_sim(sim);
}

Test(events, a_runaway_chain_and_a_full_store_are_cut_off_and_reported)
{
    tac_sim *sim =
        start_stage(EVENT("max='2'") D("<on event='e'><add field='T.n' value='1'/>" EMIT(
                        0, "to='self' when='k = 0'") "</on>"),
                    EMIT(0, "to='@a'") EMIT(1, "to='@b' delay='2'") EMIT(1, "to='@b' delay='2'"));
    run_ticks(sim, 3);
    EXPECT(sim, "@a.T.n = 32 and @b.T.n = 1");
    const tac_loss *losses = tac_sim_losses(sim);
    cr_assert(losses[TAC_LOST_RUNAWAYS].count == 1 && losses[TAC_LOST_RUNAWAYS].tick == 1 &&
              !strcmp(losses[TAC_LOST_RUNAWAYS].subject, "e"));
    cr_assert_eq(losses[TAC_LOST_EVENTS].count, 1);
    end_sim(sim);
}

Test(events, a_chain_that_doubles_is_not_blamed_on_the_store)
{
    tac_sim *sim =
        start_stage(EVENT("") D("<on event='e'>" EMIT(0, "to='self'") EMIT(0, "to='self'") "</on>"),
                    EMIT(0, "to='@a'"));
    run_ticks(sim, 1);
    cr_assert_gt(tac_sim_losses(sim)[TAC_LOST_FLOODS].count, 0);
    cr_assert_eq(tac_sim_losses(sim)[TAC_LOST_EVENTS].count, 0);
    end_sim(sim);
}

/* Batches of events, sparse rows, searches and changes of type, against the tree walker and
 * snapshots. */
Test(events, a_storm_is_the_same_however_it_is_run)
{
    static const char xml[] =
        "<game><events><event name='e'><arg name='k' type='int'/></event><event name='echo' "
        "phase='movement' max='9000'><arg name='k' type='int'/></event></events><components>"
        "<component name='N' requires='Motion'><field name='n' type='int'/><field name='seen' "
        "type='int' max='3'/><field name='age' type='int'/>"
        "  <emit event='e' to='entity(random(1, 1600))' when='chance(0.7)'><k "
        "value='N.n'/></emit><add field='age' value='dt'/>"
        "  <set field='Motion.vx' to='random(-9.0, 9.0)'/><emit event='e' to='entity(random(1, "
        "9))' delay='random(2)' when='chance(0.05)'><k value='N.age'/></emit>"
        "  <on event='e'><set field='n' to='N.n * 31 + k + random(100) + sender.N.n'/><emit "
        "event='echo' when='chance(0.02)'><k value='N.n'/></emit>"
        "    <if test='chance(0.1)'><clear field='seen' when='length(N.seen) = 3'/><push "
        "field='seen' value='N.n'/><add field='n' value='length(N.seen)'/></if></on>"
        "  <on event='echo' within='30'><set field='n' to='N.n * 7 + k + "
        "N.seen[0]'/></on></component>"
        "<component name='Rare' requires='N'><add field='Position.y' value='3'/><add field='N.n' "
        "value='sum(o in N within 40 where o != self, o.N.n % 5 + random(3))'/>"
        "  <each name='o' in='x' within='25'><add field='o.N.n' value='random(9)'/><add "
        "field='N.n' value='1'/></each>"
        "  <become type='if(self.type = x, y, x)' when='chance(0.2)'/></component></components>"
        "<layers name='L' near='beacon' hysteresis='9' check='3'><layer name='a' "
        "within='200'/><layer name='b' within='500' every='3'/><layer name='c' frozen='true'/>"
        "  <wake event='echo' within='15' for='4'/></layers>"
        "<types><type name='beacon'><component class='Position'/></type><type name='x'><component "
        "class='Rare'><activation>chance(0.08)</activation></component></type>"
        "<type name='y' extends='x'><component class='L'/></type></types><scenario name='s'>"
        "<spawn type='y' count='1500'><component class='Position'><x value='random(700.0)'/><y "
        "value='random(700.0)'/></component></spawn><spawn type='beacon'/></scenario></game>";
    tac_sim *sim = start_sim(load_xml(xml), 9, 0);
    tac_sim *twin =
        tac_sim_create(&(tac_sim_desc){tac_sim_content(sim), 9, .portable = true}, NULL);
    tac_sim_walk_trees(twin);
    for (int32_t tick = 1; tick <= 60; tick++) {
        cr_assert(tac_sim_restore(twin, tac_sim_snapshot(sim), NULL));
        run_ticks(sim, 1);
        run_ticks(twin, 1);
        cr_assert_eq(tac_sim_hash(sim), tac_sim_hash(twin), "seed 9, tick %d", tick);
    }
    EXPECT(sim, "count(o in x) > 100 and count(o in y where o.L.layer = c) > 100 and count(o in N "
                "where length(o.N.seen) > 0) > 500");
    tac_sim_destroy(twin);
    end_sim(sim);
}

Test(searches, count_sum_and_pick_by_filter_and_radius)
{
    tac_sim *sim = start_stage(
        D("<set field='T.log' to='count(o in T within 2 where o != self)'/>"),
        "<spawn type='t' count='100'><component class='Position'><x value='100 + "
        "index'/></component><component class='T'><n value='index % 7'/></component></spawn>");
    run_ticks(sim, 1);
    EXPECT(sim, "entity(3).T.log = 2 and entity(50).T.log = 4 and @a.T.log = 0 and count(o in t) = "
                "102 and count(o in Q) = 0");
    EXPECT(sim, "sum(o in T within 2 of entity(3), o.Position.x) = 303 and best(o in T, o.T.n) = "
                "entity(9) and best(o in T where false, 1) = none");
    EXPECT(sim,
           "nearest(o in T of @b where o != @b and count(p in T within 1 of o) = 3) = entity(4)");
    end_sim(sim);
}

Test(triggers, fire_on_each_rising_edge_and_each_entry)
{
    tac_sim *sim = start_stage(
        D("<set field='Position.y' to='T.n'/>") "<types><type name='zone'><component "
                                                "class='Area'/></type></types>",
        "<spawn type='zone' name='zone'><component class='Area'><width value='2'/><height "
        "value='4'/></component><component class='Position'><y value='7'/></component></spawn>"
        "<trigger when='@a.T.n = 1'><set field='@a.T.log' to='@a.T.log * 10 + "
        "1'/></trigger><trigger when='@a.T.n = 2' once='true'><set field='@a.T.log' "
        "to='2'/></trigger>"
        "<trigger enters='@zone' who='T'><set field='entrant.T.log' to='entrant.T.log * 10 + "
        "3'/></trigger>");
    static const int32_t steps[][2] = {{1, 1}, {2, 2}, {1, 1},  {2, 0},
                                       {5, 3}, {9, 0}, {10, 0}, {9, 3}};
    for (int32_t i = 0; i < TAC_COUNT(steps); i++) play_at(sim, steps[i][0], 3, steps[i][1], i);
    end_sim(sim);
}

#define LAYERS                                                                                     \
    "<layers name='D' near='beacon' hysteresis='5' check='1'><layer name='near' "                  \
    "within='20'/><layer name='far' every='4'/></layers>"                                          \
    "<types><type name='beacon'><component class='Position'/></type><type name='mover' "           \
    "extends='t'><component class='Motion'><vy value='0.0625'/></component><component "            \
    "class='P'/></type></types>"

Test(layers, borders_have_hysteresis)
{
    static const int32_t walk[][2] = {{19, 0}, {24, 0}, {25, 1}, {21, 1}, {20, 1}, {19, 0}};
    tac_sim *sim = start_stage(LAYERS, "<spawn type='beacon'/>");
    for (int32_t i = 0; i < TAC_COUNT(walk); i++) {
        tac_world_set(tac_sim_tamper(sim), 1, tac_world_field(tac_sim_world(sim), "Position.x"),
                      walk[i][0] * TAC_ONE);
        run_ticks(sim, 2);
        cr_assert_eq(value_of(sim, 1, "D.layer"), walk[i][1], "step %d", i);
    }
    end_sim(sim);
}

Test(layers, spread_work_evenly_and_make_up_the_time)
{
    tac_sim *sim = start_stage(LAYERS, "<spawn type='mover' count='1000'/>");
    for (int32_t tick = 1; tick <= 40; tick++) {
        run_ticks(sim, 1);
        EXPECT(sim, "count(m in mover where m.P.enabled) = 250");
    }
    EXPECT(sim, "count(m in mover where m.P.ticks = 10 and m.Position.y = 37 * 0.0625) = 1000");
    end_sim(sim);
}

enum { SEEN, RUNS, SENDS_EVENT = 0, SENDS_ORDER };

static void decide(tac_step *step, const tac_rows *rows)
{
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) continue;
        rows->fields[RUNS].values[row] = tac_step_tick(step) % 2;
        if (tac_step_tick(step) == 1)
            tac_step_send(step, SENDS_EVENT,
                          &(tac_sending){rows->ids[row], .delay = 1, .arguments = {6}});
    }
}

static bool hear(tac_step *step, const tac_rows *rows, const tac_event *event)
{
    rows->fields[SEEN].values[0] = event->arguments[0];
    tac_step_send(
        step, SENDS_ORDER,
        &(tac_sending){rows->ids[0], event->sender, .arguments = {event->arguments[0] + 1}});
    tac_step_become(step, rows->ids[0], rows->type + 1);
    return true;
}

Test(native, decides_sends_hears_and_changes_type)
{
    static const tac_field_desc fields[] = {{"seen"}, {"runs"}};
    static const tac_use uses[] = {[SEEN] = {"C.seen", TAC_WRITE}, [RUNS] = {"C.runs", TAC_WRITE}};
    static const tac_component_desc native = {
        "C",         1, TAC_PHASE_DECIDERS, NULL,         fields,      2,
        uses,        2, .sends = "e say",   .hears = "e", .runs = "P", .update = decide,
        .hear = hear};
    tac_error error;
    tac_content *content = try_xml(
        "<game>" EVENT("") "<components><component name='P'><field name='n' type='int'/><add "
                           "field='n' value='1'/></component></components>"
                           "<orders name='O'><order name='say' for='9'><arg name='d' "
                           "type='int'/></order></orders>"
                           "<types><type name='t'><component class='C'/><component "
                           "class='O'/></type><type name='u' extends='t'/></types><scenario "
                           "name='s'><spawn type='t' name='a'/></scenario></game>",
        (tac_content_desc){.natives = {&(const tac_component_desc *){&native}, 1}}, &error);
    cr_assert(content, "%s", error.message);
    tac_sim *sim = start_sim(content, 1, 0);
    run_ticks(sim, 6);
    EXPECT(sim, "@a.P.n = 3 and @a.C.seen = 6 and @a.O.d = 7 and @a.type = u");
    end_sim(sim);
}
