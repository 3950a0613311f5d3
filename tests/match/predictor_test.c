/* The predictor: its world, its rollbacks, its events and its keys. */
#include "base/random.h"
#include "client.h"
#include "support/game.h"
#include <tactus/look.h>

/* Each seat's runner moves by its axis, and fires a dart when its button is pressed. Seat 2 can jam
 * every gun, and can shove every runner. At 20 ticks a second, "about when" is 2 ticks. */
static const char lane[] =
    "<game name='lane' predict-ticks='8' snap-distance='5'>"
    "<inputs><axis name='go'/><button name='fire'/><button name='jam'/></inputs>"
    "<events><event name='bang' presentation='true'><arg name='loudness' type='int'/></event>"
    "  <event name='score' presentation='true' predict='false'/>"
    "  <event name='thud' presentation='true'/></events>"
    "<components>"
    "  <component name='Run' requires='Position' predict='true'>"
    "    <add field='Position.x' value='seat.Input.go'/></component>"
    "  <component name='Gun' requires='Position' predict='true'>"
    "    <emit event='bang'><loudness value='tick'/></emit><emit event='score'/>"
    "    <spawn type='dart'><component class='Position'><x value='Position.x'/></component></spawn>"
    "  </component>"
    "  <component name='Fly' requires='Position' predict='true'><add field='Position.y' value='1'/>"
    "    <if test='Position.y = 4'><emit event='thud'/><remove/></if></component>"
    "</components>"
    "<types><type name='dart'><component class='Fly'/></type><type name='stone'/>"
    "  <type name='runner'><component class='Run'/><component class='Gun'>"
    "    <activation>seat.Input.fire_pressed and not seat(2).Input.jam</activation>"
    "  </component></type></types>"
    "<commands>"
    "  <command name='shove'><arg name='by' type='int'/><require test='by != 0'/>"
    "    <each name='r' in='runner'><add field='r.Position.x' value='by'/></each></command>"
    "  <command name='drop'><spawn type='stone'/></command>"
    "  <command name='quit'><end/></command></commands>"
    "<scenario name='s'><spawn type='runner' per-seat='true'/></scenario>"
    "<look><notice event='bang' text='bang {loudness}'/></look></game>";

enum { RUNNER = 3, RIVAL = 4 };
#define TAP "fire down=true\nfire down=false"

static client *start_lane(bool from_view) { return client_create(load_xml(lane), 1, 2, from_view); }
static tac_predictor_status status_of(const client *c)
{
    return tac_predictor_status_of(c->predictor);
}
static int32_t shown_count(const client *c) { return client_count(c, TAC_PREDICTOR_EVENT_SERIAL); }

static int32_t x_of(const tac_world *world, tac_entity entity)
{
    return read_field(world, entity, "Position.x") / TAC_ONE;
}

/* Runs the body once from the whole state, and once from a view. */
#define BOTH_WAYS(name)                                                                            \
    static void name(client *c);                                                                   \
    Test(predictor, name)                                                                          \
    {                                                                                              \
        for (int from_view = 0; from_view < 2; from_view++) {                                      \
            client *c = start_lane(from_view);                                                     \
            name(c);                                                                               \
            client_destroy(c);                                                                     \
        }                                                                                          \
    }                                                                                              \
    static void name(client *c)

BOTH_WAYS(own_input_shows_at_once_and_goes_no_further_than_the_limit)
{
    client_give(c, "go value=1", 3, 3);
    cr_assert_eq(x_of(client_predict(c, 5), RUNNER), 3);
    cr_assert_eq(x_of(c->truth, RUNNER), 0);
    cr_assert_eq(tac_world_tick(client_predict(c, 100)), 8);
    cr_assert_eq(x_of(client_predict(c, 4), RUNNER), 2);
    cr_assert_eq(tac_world_tick(client_predict(c, -7)), 0);
    cr_assert_eq(status_of(c).rollbacks, 0);
}

BOTH_WAYS(a_right_guess_is_not_computed_again)
{
    client_give(c, "go value=1", 1, 1);
    client_predict(c, 6);
    client_predict(c, 6);
    cr_assert_eq(status_of(c).steps, 6);
    for (int32_t tick = 1; tick <= 20; tick++) {
        client_verify_to(c, tick);
        if (tick == 5) client_give(c, "go value=-1", 11, 11);
        if (tick == 7 && !c->from_view) client_rival(c, 2, "shove by=0"); /* it is refused */
        client_predict(c, tick + 6);
        cr_assert_eq(client_count(c, TAC_PREDICTOR_MOVED_KEY), 0);
    }
    cr_assert_eq(x_of(c->predicted, RUNNER), 10 - 16);
    cr_assert(status_of(c).steps == 26 && status_of(c).rollbacks == 0);
}

Test(predictor, other_seats_hold_their_inputs_only_in_the_whole_state)
{
    for (int from_view = 0; from_view < 2; from_view++) {
        client *c = start_lane(from_view);
        client_predict(c, 4);
        client_rival(c, 2, "go value=1");
        client_verify_to(c, 1);
        cr_assert_eq(x_of(client_predict(c, 5), RIVAL), from_view ? 1 : 5);
        cr_assert_eq(status_of(c).rollbacks, !from_view);
        cr_assert_eq(client_count(c, TAC_PREDICTOR_MOVED_KEY), !from_view);
        client_destroy(c);
    }
}

BOTH_WAYS(a_correction_is_measured_at_the_tick_that_was_shown)
{
    client_give(c, "go value=1", 1, 1);
    client_predict(c, 6);
    client_verify_to(c, 1);
    client_rival(c, 2, "shove by=-2");
    client_verify_to(c, 3);
    cr_assert_eq(x_of(client_predict(c, 9), RUNNER), 7);
    cr_assert_eq(client_count(c, TAC_PREDICTOR_MOVED_KEY), c->from_view ? 1 : 2);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_KEY, 0), RUNNER);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_X, 0), -2 * TAC_ONE);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_Y, 0), 0);
    cr_assert_not(client_value(c, TAC_PREDICTOR_MOVED_SNAPS, 0));
    cr_assert(status_of(c).rollbacks == 1 && status_of(c).longest_rollback_ticks == 5);

    /* Here the verified ticks overtake the prediction. */
    client_rival(c, 2, "shove by=6");
    client_verify_to(c, 12);
    client_predict(c, 14);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_X, 0), 6 * TAC_ONE);
    cr_assert(client_value(c, TAC_PREDICTOR_MOVED_SNAPS, 0));
    cr_assert(status_of(c).rollbacks == 2 && status_of(c).rollback_ticks == 5 + 6);
    client_predict(c, 14);
    cr_assert_eq(client_count(c, TAC_PREDICTOR_MOVED_KEY), 0);
}

BOTH_WAYS(a_command_for_a_tick_that_is_predicted_already_rolls_back)
{
    client_predict(c, 6);
    client_give(c, "go value=1", 4, 4);
    cr_assert_eq(x_of(client_predict(c, 6), RUNNER), 3);
    cr_assert_eq(status_of(c).longest_rollback_ticks, 3);
}

BOTH_WAYS(an_event_is_shown_once_through_many_rollbacks)
{
    client_give(c, TAP, 6, 6);
    client_predict(c, 6);
    const tac_event_list *events = tac_predictor_events(c->predictor);
    cr_assert_eq(tac_event_list_count(events), 1);
    cr_assert_str_eq(tac_component_event(c->truth, *tac_event_list_column(events, TAC_EVENTS_KIND)),
                     "bang");
    cr_assert_eq(*tac_event_list_column(events, TAC_EVENTS_ARGUMENT), 6);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_EVENT_TICK, 0), 6);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_EVENT_SENDER_KEY, 0), RUNNER);
    for (int32_t tick = 1; tick <= 5; tick++) {
        client_rival(c, 2, "shove by=1");
        client_verify_to(c, tick);
        client_predict(c, 7);
        cr_assert(!shown_count(c) && !c->confirmed && !c->cancelled);
    }
    /* The event that waits comes with the confirmation. */
    client_verify_to(c, 6);
    client_predict(c, 7);
    cr_assert(c->confirmed == 1 && shown_count(c) == 1 && c->unpredicted == 1);
    cr_assert_str_eq(tac_component_event(c->truth, *tac_event_list_column(events, TAC_EVENTS_KIND)),
                     "score");
}

BOTH_WAYS(an_event_that_does_not_happen_is_cancelled_when_its_time_has_passed)
{
    client_give(c, TAP, 4, 4);
    client_predict(c, 5);
    client_rival(c, 2, "jam down=true");
    for (int32_t tick = 1; tick <= 6; tick++) {
        client_verify_to(c, tick);
        client_predict(c, tick + 5);
        cr_assert_eq(c->cancelled, tick == 6);
    }
    cr_assert(c->fates.count == 1 && !c->unpredicted);
}

Test(predictor, an_event_that_only_a_rollback_brings_is_shown)
{
    client *c = start_lane(false);
    client_predict(c, 7);
    client_rival(c, 2, TAP);
    client_verify_to(c, 1);
    client_predict(c, 7);
    cr_assert(c->unpredicted == 2 && shown_count(c) == 3);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_EVENT_TICK, 2), 5); /* the dart's thud */
    client_verify_to(c, 5);
    client_predict(c, 7);
    cr_assert(c->confirmed == 1 && !shown_count(c));
    client_destroy(c);
}

BOTH_WAYS(a_late_burst_is_not_shown_again_and_keeps_its_keys)
{
    for (int32_t tick = 2; tick <= 6; tick += 2) client_give(c, TAP, tick, tick + 3);
    client_predict(c, 8);
    int32_t last_key = client_key(c, find_owned(c->predicted, "dart", 1, 0));
    for (int32_t tick = 1; tick <= 16; tick++) {
        client_verify_to(c, tick);
        client_predict(c, tick + 8);
    }
    cr_assert_lt(last_key, TAC_WORLD_ID);
    cr_assert_eq(c->unpredicted, 3, "%d", c->unpredicted); /* the scores */
    cr_assert_eq(c->confirmed, 6);
}

BOTH_WAYS(a_spawn_keeps_its_key_when_its_id_changes)
{
    client_give(c, TAP, 3, 3);
    client_give(c, TAP, 4, 4);
    client_predict(c, 5);
    const tac_entity first = find_owned(c->predicted, "dart", 1, 0);
    const int32_t keys[] = {client_key(c, first),
                            client_key(c, find_owned(c->predicted, "dart", 1, 1))};
    cr_assert(first > status_of(c).last_verified_id && keys[0] < 0 && keys[0] != keys[1]);
    cr_assert_eq(client_key(c, RUNNER), RUNNER);

    for (int32_t tick = 1; tick <= 5; tick++) {
        client_rival(c, 2, tick == 2 ? "drop\nshove by=1" : "drop");
        client_verify_to(c, tick);
        client_predict(c, 5);
        for (int32_t n = 0; n < 2; n++)
            cr_assert_eq(client_key(c, find_owned(c->predicted, "dart", 1, n)), keys[n]);
        int32_t moved = client_count(c, TAC_PREDICTOR_MOVED_KEY);
        cr_assert_eq(moved, tick != 2 ? 0 : c->from_view ? 3 : 4);
        if (moved) cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_KEY, moved - 1), keys[1]);
    }
    cr_assert_neq(find_owned(c->predicted, "dart", 1, 0), first);
    cr_assert_eq(find_owned(c->predicted, "dart", 1, 0), find_owned(c->truth, "dart", 1, 0));
}

BOTH_WAYS(the_end_of_the_match_cancels_what_is_open)
{
    client_give(c, TAP, 4, 4);
    client_predict(c, 5);
    client_rival(c, 2, "quit");
    client_verify_to(c, 1);
    cr_assert_eq(tac_world_tick(client_predict(c, 6)), 1);
    cr_assert_eq(c->cancelled, 1);
}

Test(predictor, a_repair_is_noticed_even_with_the_same_commands)
{
    client *c = start_lane(false);
    tac_match *other = start_match(c->content, 1, 2);
    step_with(other, 2, "shove by=3");
    client_predict(c, 5);
    client_verify_to(c, 1);
    cr_assert(
        tac_sim_restore(tac_match_sim(c->server), tac_sim_snapshot(tac_match_sim(other)), NULL));
    client_verify_to(c, 2);
    cr_assert_eq(x_of(client_predict(c, 5), RUNNER), 3);
    cr_assert_eq(client_value(c, TAC_PREDICTOR_MOVED_X, 0), 3 * TAC_ONE);
    tac_match_destroy(other);
    client_destroy(c);
}

BOTH_WAYS(a_jump_back_in_time_cancels_what_is_out_of_reach)
{
    tac_match *other = start_match(c->content, 1, 2);
    client_verify_to(c, 30);
    client_give(c, TAP, 32, 32);
    client_predict(c, 33);
    c->pending.count = c->meant.count = c->real.count = 0;
    tac_sim_copy(tac_match_sim(c->server), tac_match_sim(other));
    client_verify_to(c, 1);
    cr_assert_eq(tac_world_tick(client_predict(c, 4)), 4);
    cr_assert(c->cancelled == 1 && !find_owned(c->predicted, "dart", 1, 0));
    tac_match_destroy(other);
}

BOTH_WAYS(the_notifier_takes_predicted_events)
{
    tac_look *look = tac_look_load(tac_content_bundle(c->content), c->truth);
    tac_notifier *notifier = tac_notifier_create(look, 1);
    const tac_event_list *events = tac_predictor_events(c->predictor);
    client_give(c, TAP, 2, 2);
    cr_assert_eq(tac_notifier_update_predicted(notifier, c->truth, client_predict(c, 4), events),
                 1);
    cr_assert_str_eq(tac_notifier_text(notifier, 0), "bang 2");
    cr_assert_eq(*tac_notifier_column(notifier, TAC_NOTICES_EVENT), 0);
    client_verify_to(c, 2);
    cr_assert_eq(tac_notifier_update_predicted(notifier, c->truth, client_predict(c, 4), events),
                 0);
    tac_notifier_destroy(notifier);
    tac_look_destroy(look);
}

/* --- Random matches. */

static tac_content *load_shooter(void)
{
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/docs/examples/shooter", getenv("TACTUS_SOURCE"));
    tac_content *content = load_shipped(tac_buffer_text(&path), NULL, NULL);
    tac_buffer_free(&path);
    return content;
}

/* The reference: a snapshot, stepped with the pending commands. */
static uint64_t hash_by_hand(const client *c, int32_t tick)
{
    tac_sim *server = tac_match_sim(c->server);
    tac_sim *sim = tac_sim_create(
        &(tac_sim_desc){c->content, tac_sim_seed(server), .snapshot = tac_sim_snapshot(server)},
        NULL);
    const tac_world *world = tac_sim_world(sim);
    for (int32_t first = 0, end = 0; world->tick < tick && !tac_world_ended(world); first = end) {
        while (end < c->pending.count && c->meant.items[end] <= world->tick + 1) end++;
        tac_sim_step(sim, end > first ? c->pending.items + first : NULL, end - first);
    }
    uint64_t hash = tac_sim_hash(sim);
    tac_sim_destroy(sim);
    return hash;
}

static void expect_distinct_keys(const client *c)
{
    const int32_t count = c->predicted->entity_count;
    int32_t *keys = tac_allocate((size_t)count, sizeof *keys);
    tac_world_entities(c->predicted, keys);
    tac_predictor_keys(c->predictor, keys, count, keys);
    for (int32_t i = 0; i < count; i++)
        for (int32_t j = 0; j < i; j++)
            if (keys[i] == keys[j]) cr_assert_fail("two entities have the key %d", keys[i]);
    free(keys);
}

/* One command in eight is late, and verified ticks come in bunches. */
static void play_at_random(client *c, uint64_t seed, int32_t ticks, int32_t lead)
{
    tac_rng rng = {seed};
    tac_player *player = tac_player_create(c->content, 1, seed, 0);
    tac_commands given = {0};
    for (int32_t seat = 2; seat <= tac_world_seat_count(c->truth); seat++)
        tac_match_set_computer(c->server, seat, 0);
    for (int32_t now = lead; now < ticks && !tac_world_ended(c->truth); now++) {
        tac_commands_clear(&given);
        tac_player_think(player, c->truth, &given);
        for (int32_t i = 0; i < given.count; i++)
            client_add(c, &given.items[i], now,
                       now + (tac_rng_between(&rng, 0, 7) ? 0 : tac_rng_between(&rng, 1, 3)));
        client_predict(c, now);
        expect_distinct_keys(c);
        if (!c->from_view && now % 7 == 0)
            cr_assert_eq(tac_view_hash(c->predicted, TAC_VIEWER_ALL),
                         hash_by_hand(c, c->predicted->tick), "seed %d, tick %d", (int)seed, now);
        if (tac_rng_between(&rng, 0, 3)) client_verify_to(c, now - lead + 1);
    }
    tac_commands_free(&given);
    tac_player_destroy(player);
}

Test(predictor, every_event_of_a_shooter_is_settled_exactly_once)
{
    for (uint64_t seed = 1; seed <= 4; seed++) {
        client *c = client_create(load_shooter(), seed, 4, seed % 2);
        play_at_random(c, seed, 3000, 8);
        cr_log_info("seed %d: %d confirmed, %d cancelled, %d unpredicted, %d rollbacks", (int)seed,
                    c->confirmed, c->cancelled, c->unpredicted, (int)status_of(c).rollbacks);
        cr_assert(c->confirmed > 100 && c->confirmed > 4 * c->cancelled, "seed %d", (int)seed);
        cr_assert_gt(status_of(c).rollbacks, 50);
        client_destroy(c);
    }
}

Test(predictor, every_shipped_game_is_predicted_both_ways)
{
    static const char *const games[] = {"skirmish", "zombies", "village"};
    for (int32_t i = 0; i < 2 * TAC_COUNT(games); i++) {
        client *c = client_create(load_shipped(games[i / 2], NULL, NULL), 1, 2, i % 2);
        play_at_random(c, 1, 500, 4);
        cr_assert_gt(status_of(c).steps, 400);
        client_destroy(c);
    }
}
