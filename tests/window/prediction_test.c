/* Showing a prediction. Most tests play the server's part by hand, so that they choose each wrong
 * guess. */
#include "window/harness.h"

#include "support/game.h"

/* Each seat has a ship at the origin. Firing launches a probe, and scores. A probe is announced
 * only if the other seat is not jamming. */
static const char game[] =
    "<game name='probe' tick-rate='20' seat-type='player' snap-distance='5' predict-ticks='10'>"
    "<inputs><axis name='move'/><button name='fire'/><button name='jam'/></inputs>"
    "<events><event name='launched' presentation='true'/></events><components>"
    "<component name='Score'><field name='launches' type='int'/>"
    "<add field='launches' value='1' when='seat.Input.fire_pressed'/></component>"
    "<component name='Helm' requires='Position'><add field='Position.x' value='2 * "
    "seat.Input.move'/>"
    "<spawn type='probe' when='seat.Input.fire_pressed'><component class='Position'>"
    "<y value='5 * owner'/></component></spawn>"
    "<emit event='launched' when='seat.Input.fire_pressed and not seat(3 - owner).Input.jam'/>"
    "</component><component name='Drift' requires='Position'><field name='mark' type='entity'/>"
    "<add field='Position.x' value='1'/></component></components>"
    "<types><type name='player'><component class='Score'/></type>"
    "<type name='ship'><component class='Helm'/></type>"
    "<type name='probe'><component class='Drift'/></type></types>"
    "<commands><command name='mark'><units has='Drift'/><arg name='what' type='entity' "
    "optional='true'/>"
    "<set field='Drift.mark' to='what'/></command></commands>"
    "<scenario name='s' min-seats='2' max-seats='2'><spawn type='ship' owner='1' name='mine'/>"
    "<spawn type='ship' owner='2' name='theirs'/></scenario>"
    "<look><draw type='probe' size='0.5' turns='true'><circle r='1'/></draw>"
    "<figure label='Launches' value='Score.launches'/><flash event='launched'/>"
    "<notice event='launched' text='Launched'/>"
    "<dialogue event='launched' text='Away'/><shot event='launched' x='9' y='9'/></look></game>";

/* Seat 1's view of a match. */
typedef struct client {
    tac_content *content;
    tac_match *match;
    tac_predictor *predictor;
    tac_commands *pending;
    int32_t ticks[4];
    match_view view;
    scene *scene;
} client;

static client *client_open(void)
{
    client *c = TAC_NEW(client);
    c->content = load_xml(game);
    c->match = tac_match_create(&(tac_sim_desc){c->content, 1, 2}, NULL);
    c->predictor = tac_predictor_create(&(tac_predictor_desc){c->content, 1});
    c->pending = tac_commands_create();
    c->scene = scene_of_match(c->match);
    match_view_open(&c->view, c->scene);
    c->view.orders.seat = c->view.selection.seat = 1;
    scene_set_viewer(c->scene, 1);
    scene_show(c->scene, tac_match_world(c->match));
    scene_verify(c->scene, tac_match_world(c->match));
    tac_predictor_verify_match(c->predictor, c->match);
    return c;
}

static void client_close(client *c)
{
    match_view_close(&c->view);
    tac_commands_destroy(c->pending);
    tac_predictor_destroy(c->predictor);
    tac_match_destroy(c->match);
    tac_content_destroy(c->content);
    free(c);
}

static tac_command input_of(const client *c, int32_t seat, const char *name, int32_t value)
{
    return (tac_command){tac_command_kind(tac_match_world(c->match), name), seat,
                         .argument_count = 1, .arguments = {value}};
}

static void plan_fire(client *c, int32_t tick)
{
    tac_command fire = input_of(c, 1, "fire", true);
    c->ticks[0] = tick;
    tac_commands_add(c->pending, &fire);
}

/* Runs the server's next tick, with seat 2's input if `name` is not NULL. */
static void verify(client *c, const char *name, int32_t value)
{
    if (name) {
        tac_command command = input_of(c, 2, name, value);
        tac_match_give(c->match, &command);
    }
    if (tac_commands_count(c->pending) &&
        c->ticks[0] == tac_world_tick(tac_match_world(c->match)) + 1) {
        tac_match_give(c->match, tac_commands_at(c->pending, 0));
        tac_commands_clear(c->pending);
    }
    cr_assert(tac_match_step(c->match, NULL));
    tac_predictor_verify_match(c->predictor, c->match);
    scene_verify(c->scene, tac_match_world(c->match));
}

static void predict(client *c, int32_t tick)
{
    match_view_predict(&c->view, tac_predictor_predict(c->predictor, tick, c->pending, c->ticks),
                       c->predictor);
}

static float drawn_x(const client *c, const char *name)
{
    return actor_position(c->scene,
                          scene_actor(c->scene, tac_world_named(scene_world(c->scene), name)))
        .x;
}

static const actor *own_probe(const client *c)
{
    EACH_ACTOR(p, c->scene)
    {
        if (p->owner == 1 && p->type == tac_world_type(scene_world(c->scene), "probe")) return p;
    }
    cr_assert_fail("there is no probe");
    return NULL;
}

Test(prediction, a_small_correction_fades_and_a_large_one_snaps)
{
    client *c = client_open();
    predict(c, 2);
    verify(c, "move", TAC_ONE);
    predict(c, 2);
    cr_assert_eq(drawn_x(c, "theirs"), 0, "it is really at 4, but does not jump there");
    scene_blend(c->scene, 0.08F);
    cr_assert_float_eq(drawn_x(c, "theirs"), 4 - 4 / 2.71828, 0.01);
    float shown = drawn_x(c, "theirs");
    predict(c, 3);
    c->scene->predicted_fraction = 0;
    cr_assert_float_eq(drawn_x(c, "theirs"), shown, 0.001);
    scene_blend(c->scene, 2);
    c->scene->predicted_fraction = 0.5F;
    cr_assert_float_eq(drawn_x(c, "theirs"), 5, 0.001);

    verify(c, "move", -TAC_ONE);
    predict(c, 3);
    c->scene->predicted_fraction = 1;
    cr_assert_eq(drawn_x(c, "theirs"), -2, "a correction of 8 is past the snap-distance");
    client_close(c);
}

Test(prediction, a_spawn_keeps_its_selection_and_motion_when_its_id_changes)
{
    client *c = client_open();
    plan_fire(c, 2);
    for (int32_t tick = 1; tick <= 4; tick++) predict(c, tick);
    actor was = *own_probe(c);
    selection_set(&c->view.selection, was.id);
    verify(c, "fire", true);
    predict(c, 4);
    const actor *p = own_probe(c);
    cr_assert_eq(p->id, was.id + 1, "the other seat's probe has taken its id");
    cr_assert(c->view.selection.ids.count == 1 && c->view.selection.ids.items[0] == p->id);
    cr_assert(p->from.x == was.from.x && p->to.x == p->from.x + 1 && p->facing.x == was.facing.x);
    client_close(c);
}

Test(prediction, a_command_names_a_spawn_only_once_it_is_verified)
{
    client *c = client_open();
    orders *o = &c->view.orders;
    plan_fire(c, 1);
    predict(c, 3);
    aim at = {.target = own_probe(c)->id};
    selection_set(&c->view.selection, at.target);
    orders_click(o, &c->view.selection, c->scene, at);
    cr_assert_eq(tac_commands_count(o->out), 0);

    verify(c, NULL, 0);
    verify(c, "fire", true);
    predict(c, 3);
    orders_click(o, &c->view.selection, c->scene, at);
    c->scene->last_verified_id = at.target;
    orders_click(o, &c->view.selection, c->scene, (aim){.target = at.target + 1});
    cr_assert_eq(tac_commands_count(o->out), 2);
    cr_assert_eq(tac_commands_at(o->out, 0)->arguments[0], at.target);
    cr_assert_eq(tac_commands_at(o->out, 1)->arguments[0], 0);
    client_close(c);
}

Test(prediction, an_event_shows_once_and_a_figure_waits_for_the_server)
{
    client *c = client_open();
    plan_fire(c, 2);
    predict(c, 3);
    cr_assert(c->scene->flashes.count == 1 && c->view.log.count == 1);
    cr_assert_eq(match_view_figure(&c->view, 0, 1), 0);
    c->view.log.count = 0;
    for (int32_t tick = 1; tick <= 6; tick++) {
        verify(c, "move", tick % 2 * TAC_ONE);
        predict(c, tick + 2);
        cr_assert(c->scene->flashes.count == 1 && c->view.log.count == 0);
        cr_assert_eq(match_view_figure(&c->view, 0, 1), tick >= 2);
    }
    client_close(c);
}

Test(prediction, a_cancelled_event_takes_back_its_flash_its_notice_its_line_and_its_shot)
{
    client *c = client_open();
    message_log_print(&c->view.log, TAC_NOTICE_NEWS, "Other news");
    plan_fire(c, 2);
    predict(c, 3);
    cr_assert(c->scene->flashes.count == 1 && c->view.log.count == 2);
    const story *told = &c->scene->story;
    cr_assert(told->lines.count == 1 && told->shot.is_running && told->shot.age == 0);
    for (int32_t tick = 1; tick <= 5; tick++) {
        verify(c, "jam", true);
        predict(c, tick + 2);
    }
    cr_assert(c->scene->flashes.count == 0 && c->view.log.count == 1);
    cr_assert(!told->lines.count && told->shot.age == told->shot.seconds);
    cr_assert_str_eq(c->view.log.messages[0].text.text, "Other news");
    client_close(c);
}

Test(prediction, a_prediction_from_a_view_shows_what_a_mirror_sees_and_remembers)
{
    tac_content *content = load_shipped("skirmish", NULL, NULL);
    tac_match *match = tac_match_create(&(tac_sim_desc){content, 5, 2}, NULL);
    const tac_world *world = tac_match_world(match);
    tac_predictor *predictor = tac_predictor_create(&(tac_predictor_desc){content, 1, true});
    scene *mirror = scene_of_match(match);
    scene *predicted = scene_of_match(match);
    scene_set_viewer(mirror, 1);
    scene_set_viewer(predicted, 1);
    for (int32_t seat = 1; seat <= 2; seat++) tac_match_set_computer(match, seat, 0);
    int32_t remembered = 0;
    while (!remembered) {
        cr_assert_lt(tac_world_tick(world), 30000, "seat 1 never remembers anything");
        for (int32_t i = 0; i < 200; i++) tac_match_step(match, NULL);
        scene_show(mirror, world);
        tac_view_remembered(mirror->now.view, &remembered);
    }
    cr_assert(tac_predictor_verify_view(predictor, world, NULL, NULL));
    scene_verify(predicted, world);
    scene_predict(predicted,
                  tac_predictor_predict(predictor, tac_world_tick(world) + 3, NULL, NULL),
                  predictor);
    cr_assert_eq(predicted->now.actors.count, mirror->now.actors.count);
    EACH_ACTOR(p, mirror)
    {
        const actor *same = scene_actor(predicted, p->id);
        cr_assert(same && same->remembered == p->remembered, "entity %d", p->id);
    }
    scene_destroy(predicted);
    scene_destroy(mirror);
    tac_predictor_destroy(predictor);
    tac_match_destroy(match);
    tac_content_destroy(content);
}

/* --- With a real server, over a link that lags. */

static harness *join(const char *source, tac_sync sync)
{
    harness *d = harness_open();
    write_file("probe.xml", game);
    d->settings.sync = (int32_t)sync;
    d->settings.link.lag_ms = 200;
    app_go(d->app, TRANSITION_PLAY, source)->skips_lobby = true;
    UNTIL(d, d->view->scene && scene_tick(d->view->scene) > 20);
    return d;
}

static int32_t verified_value(const harness *d, tac_entity entity, const char *field)
{
    const tac_world *world = tac_seat_world(d->app->session->seat);
    return tac_world_get(world, entity, tac_world_field(world, field));
}

/* A machine that stalls for a round trip sees the answer as soon as the prediction. So these tests
 * may try again. A client that did not predict would fail every try. */
enum { TRIES = 6 };

/* Returns whether the ship was shown to move before the server had answered. */
static bool key_is_predicted(tac_sync sync)
{
    harness *d = join("probe.xml", sync);
    tac_entity ship = named(d, "mine");
    set_physical(d, (tac_control)(TAC_KEY_A + 3), 1);
    set_physical(d, (tac_control)(TAC_KEY_A + 3), 0);
    UNTIL(d, shown_value(d, ship, "Position.x"));
    bool is_early = verified_value(d, ship, "Position.x") == 0;
    cr_assert(!is_early || d->view->prediction.lead_ticks > 0);
    cr_assert(sync != TAC_SYNC_MIRROR || !d->view->prediction.lead_ticks);
    UNTIL(d, verified_value(d, ship, "Position.x"));
    harness_close(d);
    return is_early;
}

Test(prediction, a_key_moves_the_ship_before_the_server_has_answered_unless_it_is_a_mirror)
{
    cr_assert_not(key_is_predicted(TAC_SYNC_MIRROR));
    for (int tries = 1; !key_is_predicted(TAC_SYNC_AUTO); tries++) cr_assert_lt(tries, TRIES);
}

/* Returns whether a worker was shown to move before the server had answered. */
static bool click_is_predicted(void)
{
    harness *d = join("skirmish", TAC_SYNC_AUTO);
    const scene *s = d->view->scene;
    tac_entity worker = 0;
    cr_assert(d->view->prediction.predicts && s->predicts_from_view);
    EACH_ACTOR(p, s)
    {
        if (p->type == tac_world_type(scene_world(s), "worker") && p->owner == 1) worker = p->id;
    }

    int32_t start = shown_value(d, worker, "Position.y");
    selection_set(&d->view->selection, worker);
    click_at(d, point_add(place_of(d, worker), (point){0, 70}), BUTTON_RIGHT);
    UNTIL(d, shown_value(d, worker, "Position.y") != start);
    bool is_early = verified_value(d, worker, "Position.y") == start;
    cr_assert(!is_early || scene_actor(s, worker)->is_predicted);
    UNTIL(d, verified_value(d, worker, "Position.y") != start);
    harness_close(d);
    return is_early;
}

Test(prediction, skirmish_answers_a_click_at_once)
{
    for (int tries = 1; !click_is_predicted(); tries++) cr_assert_lt(tries, TRIES);
}
