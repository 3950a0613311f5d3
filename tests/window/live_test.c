/* The lobby, and looking back over a live match. Servers here listen on loopback only. */
#include "window/harness.h"

#include "match/timeline.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/process.h"
#include "support/game.h"
#include "world/fog.h"

static uint64_t hash_of(const tac_world *world) { return tac_view_hash(world, TAC_VIEWER_ALL); }

Test(live, a_timeline_gives_back_each_tick_or_the_last_before_a_gap)
{
    tac_sim *sim = start_sim(load_shipped("zombies", NULL, NULL), 5, 2);
    const tac_world *world = tac_sim_world(sim);
    uint64_t hashes[601];
    tac_timeline *whole = tac_timeline_create(world, SIZE_MAX);
    tac_timeline *small = tac_timeline_create(world, 1);
    for (int32_t tick = 0; tick <= 600; tick++) {
        if (tick) tac_sim_step(sim, NULL, 0);
        hashes[tick] = tac_sim_hash(sim);
        if (tick <= 450 || tick >= 500) tac_timeline_add(whole, world);
        tac_timeline_add(small, world);
    }
    static const int32_t cases[][2] = {{600, 600}, {0, 0},     {199, 199}, {200, 200},
                                       {333, 333}, {332, 332}, {470, 450}, {500, 500},
                                       {599, 599}, {-5, 0},    {999, 600}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++)
        cr_assert_eq(hash_of(tac_timeline_seek(whole, cases[i][0], NULL)), hashes[cases[i][1]],
                     "%d", i);
    cr_assert(small->checkpoints.count == 1 && tac_timeline_first_tick(small) > 400);
    cr_assert_eq(hash_of(tac_timeline_seek(small, 0, NULL)),
                 hashes[tac_timeline_first_tick(small)]);

    /* A repair may leap backward. */
    tac_timeline_add(small, tac_timeline_seek(whole, 100, NULL));
    tac_timeline_add(small, tac_timeline_seek(whole, 101, NULL));
    cr_assert(tac_timeline_first_tick(small) == 100 && tac_timeline_last_tick(small) == 101);
    cr_assert_eq(hash_of(tac_timeline_seek(small, 100, NULL)), hashes[100]);
    tac_timeline_destroy(whole);
    tac_timeline_destroy(small);
    end_sim(sim);
}

static bool is_in_sight(const tac_view *view, const tac_world *world, tac_entity entity)
{
    int32_t count = 0;
    const tac_entity *remembered = tac_view_remembered(view, &count);
    while (count--)
        if (remembered[count] == entity) return false;
    return tac_world_alive(world, entity);
}

Test(live, the_fog_that_a_spectator_works_out_is_the_matchs_own)
{
    tac_sim *sim = start_sim(load_shipped("skirmish", "battle", NULL), 5, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_view *sent = tac_view_create(world, TAC_VIEWER_SPECTATOR);
    tac_view *estimate = tac_view_create(world, 1);
    int32_t counts[2] = {0};
    int32_t wrong = 0;
    while (world->tick < 300) {
        for (int i = 0; i < 20; i++) tac_sim_step(sim, NULL, 0);
        const tac_world *seen = tac_view_estimate(estimate, tac_view_update(sent, world));
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, tac_world_type(world, "spearman"), &rows);
        for (int32_t row = 0; row < rows; row++) {
            if (!ids[row] || tac_world_owner(world, ids[row]) != 2) continue;
            counts[tac_world_shows(world, ids[row], 1)]++;
            wrong += tac_world_shows(world, ids[row], 1) != is_in_sight(estimate, seen, ids[row]);
        }
    }
    cr_assert(counts[0] > 50 && counts[1] > 50, "%d hidden, %d shown", counts[0], counts[1]);
    cr_assert_eq(wrong, 0, "%d of %d", wrong, counts[0] + counts[1]);
    tac_view_destroy(estimate);
    tac_view_destroy(sent);
    end_sim(sim);
}

static const char *param_of(const harness *d, const char *name)
{
    const tac_setup *setup = &session_lobby(d->app->session)->setup;
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, name)) return setup->params[i].value;
    return "";
}

Test(live, the_lobby_explains_its_settings_and_sets_them)
{
    harness *d = harness_open();
    harness_go(d, TRANSITION_PLAY, "skirmish", "");
    UNTIL(d, has_control(d, "gold") && has_control(d, "Level 2 +"));
    cr_assert(!has_control(d, "Scroll") && !has_control(d, "teams") &&
              !has_control(d, "sandbox +"));
    cr_assert_str_eq(d->app->choices.about.text, "Open country between ridges.");
    cr_assert_str_eq(player_state(d->app, 2).text, "Computer (Normal)");
    cr_assert_str_eq(d->app->choices.params.items[0].about, "What each player starts with.");
    click(d, "More settings");
    click(d, "to_the_last +");
    UNTIL(d, !strcmp(param_of(d, "to_the_last"), "true") && has_control(d, "gold"));
    click(d, "gold");
    type_line(d, "750");
    UNTIL(d, !strcmp(param_of(d, "gold"), "750") && has_control(d, "gold"));
    cr_assert_str_eq(param_of(d, "to_the_last"), "true");
    click(d, "Scenario -");
    UNTIL(d, has_control(d, "count"));
    cr_assert(!has_control(d, "ranks"));
    harness_close(d);
}

Test(live, each_player_has_a_faction_which_outlasts_a_change_of_scenario)
{
    harness *d = harness_open();
    harness_go(d, TRANSITION_PLAY, "skirmish", "");
    UNTIL(d, has_control(d, "Faction 2 +"));
    click(d, "Faction 2 +");
    UNTIL(d, !strcmp(param_of(d, "faction"), ",clans"));
    click(d, "Scenario +");
    UNTIL(d, !strcmp(session_lobby(d->app->session)->setup.scenario, "fords"));
    cr_assert_str_eq(param_of(d, "faction"), ",clans");
    harness_close(d);
}

Test(live, a_host_is_told_where_others_can_join)
{
    harness *d = harness_open();
    d->settings.bind = "127.0.0.1";
    strcpy(d->settings.port, "0");
    harness_go(d, TRANSITION_HOST, "zombies", "");
    UNTIL(d, has_control(d, "difficulty"));
    cr_assert_str_eq(
        d->app->choices.join_hint.text,
        string_of("Only this machine can join, at 127.0.0.1:%d.", d->app->session->hosting.port)
            .text);
    tac_process_terminate(d->app->session->hosting.server);
    harness_close(d);
}

Test(live, the_port_is_found_beside_a_seed_of_64_bits_and_a_failure_gives_the_servers_cause)
{
    harness *host = harness_open();
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    host->settings.match.seed = UINT64_MAX;
    host->settings.match.seed_given = true;
    harness_go(host, TRANSITION_HOST, "zombies", "");
    const hosting *first = &host->app->session->hosting;
    UNTIL(host, first->port);
    tac_buffer events = {0};
    cr_assert(tac_file_read(first->events, 1 << 20, &events, NULL));
    cr_assert(strstr(tac_buffer_text(&events), "18446744073709551615"));
    tac_buffer_free(&events);

    short_string port = string_of("%d", first->port);
    const char *options[] = {"zombies", "--bind", "127.0.0.1", "--port", port.text};
    hosting second = {0};
    tac_error error;
    cr_assert(hosting_start(&second, "second.tacreplay", "",
                            &(tac_words){options, TAC_COUNT(options)}, NULL));
    UNTIL(host, !hosting_poll(&second, &error));
    cr_assert_str_eq(error.message, string_of("cannot listen on 127.0.0.1:%d: the port is in use; "
                                              "choose another, or 0 for any free one",
                                              first->port)
                                        .text);
    cr_assert(tac_file_read(second.log, 1 << 20, &events, NULL));
    cr_assert(strstr(tac_buffer_text(&events), error.message));
    tac_buffer_free(&events);
    hosting_close(&second, true);
    tac_process_terminate(first->server);
    harness_close(host);
}

Test(live, a_spectator_takes_an_open_seat_and_is_told_of_being_removed)
{
    harness *host = harness_open();
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    harness_go(host, TRANSITION_HOST, "zombies", "");
    UNTIL(host, has_control(host, "Start"));
    click(host, "Start");
    UNTIL(host, host->app->session->started);

    harness *d = harness_open();
    d->app->menu.page = PAGE_REPLAYS;
    harness_go(d, TRANSITION_SPECTATE, host->app->session->address, "");
    UNTIL(d, has_control(d, "Join the match"));
    click(d, "Join the match");
    UNTIL(d, d->view->orders.seat == 2 && d->app->session->started);
    cr_assert(!has_control(d, "Timeline"));
    session_request(host->app->session, host->view,
                    (tac_request){TAC_REQUEST_KICK, session_self(d->app->session)->id});
    UNTIL(host, (wait_for(d, 0), d->app->error_title));
    cr_assert_str_eq(d->app->error_title, "You are out of the match");
    click(d, "OK");
    cr_assert(has_control(d, "Sandbox"));
    tac_process_terminate(host->app->session->hosting.server);
    harness_close(d);
    harness_close(host);
}

Test(live, the_host_chooses_what_spectators_see_and_opens_a_seat_that_was_left)
{
    harness *host = harness_open();
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    harness_go(host, TRANSITION_HOST, "skirmish", "");
    UNTIL(host, has_control(host, "Spectators +") && host->app->preview.scene);
    session *s = host->app->session;
    cr_assert_eq(session_lobby(s)->spectator_view, TAC_SPECTATORS_PUBLIC);
    for (int32_t choice = TAC_SPECTATORS_OFF; choice <= TAC_SPECTATORS_TEAM; choice++) {
        click(host, "Spectators +");
        UNTIL(host, session_lobby(s)->spectators == choice);
    }
    click(host, "Start");
    UNTIL(host, s->started);

    harness *d = harness_open();
    harness_go(d, TRANSITION_SPECTATE, s->address, "");
    UNTIL(d, (wait_for(host, 0), has_control(d, "Join the match") && count_owned(d, 1) >= 6));
    press(d, 'v');
    cr_assert(!d->view->scene->viewer && count_owned(d, 2) == 0);
    click(d, "Join the match");
    UNTIL(d, (wait_for(host, 0), d->view->orders.seat == 2 && d->app->session->started));
    harness_close(d);
    UNTIL(host, !session_lobby(s)->seats[1].person && *session_lobby(s)->seats[1].name);
    cr_assert_not(session_lobby(s)->seats[1].open);
    click(host, "Players");
    wait_for(host, 0);
    click(host, "Open the slot 2");
    UNTIL(host, session_lobby(s)->seats[1].open);
    tac_process_terminate(s->hosting.server);
    harness_close(host);
}

Test(live, a_spectator_scrubs_back_sees_as_a_seat_and_comes_to_the_result_in_its_own_time)
{
    harness *d = harness_open();
    d->settings.speed = "10";
    harness_go(d, TRANSITION_PLAY, "skirmish", "");
    UNTIL(d, has_control(d, "Level 2 +"));
    click(d, "Only watch");
    UNTIL(d, has_control(d, "Level 1 +"));
    click(d, "Start");
    UNTIL(d, has_control(d, "Timeline") && scene_tick(d->view->scene) > 20);
    session *s = d->app->session;
    const scene *shown = d->view->scene;
    const tac_timeline *t = s->spectator->timeline;

    press(d, ' ');
    int32_t paused = scene_tick(shown);
    uint64_t hash = hash_of(scene_world(shown));
    UNTIL(d, tac_timeline_last_tick(t) > paused + 60);
    cr_assert_eq(scene_tick(shown), paused);
    box line = control(d, "Timeline");
    click_at(d, (point){line.x + 1, line.y + line.h - 4}, BUTTON_LEFT);
    cr_assert_eq(scene_tick(shown), tac_timeline_first_tick(t));
    while (scene_tick(shown) < paused) press(d, '.');
    cr_assert_eq(hash_of(scene_world(shown)), hash);

    cr_assert(count_owned(d, 1) >= 6 && count_owned(d, 2) >= 6);
    press(d, 'v');
    cr_assert(count_owned(d, 1) >= 6 && count_owned(d, 2) == 0);
    click(d, "Catch up");
    int32_t caught = scene_tick(shown);
    cr_assert_eq(caught, tac_timeline_last_tick(t));
    UNTIL(d, scene_tick(shown) > caught);
    cr_assert(count_owned(d, 1) >= 6 && count_owned(d, 2) == 0);

    press(d, ',');
    press(d, ',');
    session_request(s, d->view, (tac_request){TAC_REQUEST_END});
    UNTIL(d, s->finished);
    wait_for(d, 0.2);
    cr_assert_str_eq(d->app->screen, "match");
    press(d, ' ');
    for (int i = 0; i < 600 && s->spectator; i++) wait_for(d, 0.05);
    cr_assert_str_eq(d->app->screen, "result");
    cr_assert_geq(count_owned(d, 2), 6);
    harness_close(d);
}

Test(live, a_defeat_is_learnt_from_the_server_even_if_nobody_wins)
{
    harness *d = harness_open();
    write_file("doom.xml", "<game name='doom' seat-type='player' defeated='tick >= 3'>"
                           "<types><type name='player'/></types><scenario name='s' min-seats='1'>"
                           "<trigger at='3'><end/></trigger></scenario></game>");
    harness_go(d, TRANSITION_PLAY, "doom.xml", "");
    UNTIL(d, has_control(d, "Start"));
    cr_assert(!d->app->session->defeated);
    click(d, "Start");
    UNTIL(d, has_control(d, "Main menu") && d->app->session->defeated);
    short_string outcome = outcome_of(d->view->scene, 1, d->app->session->defeated);
    cr_assert_str_eq(outcome.text, "Defeat");
    harness_close(d);
}

/* The add-on decides the match before its first tick. */
Test(live, a_siege_of_zombies_is_won_or_lost_by_the_whole_team)
{
    static const char *const cases[][2] = {{"won", "Victory"}, {"lost", "Defeat"}};
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        harness *d = harness_open();
        write_file("end.xml", string_of("<game><scenario name='siege' extend='true'><set "
                                        "field='@siege.Siege.stage' to='%s'/></scenario></game>",
                                        cases[i][0])
                                  .text);
        d->settings.game = "zombies";
        d->settings.computers = 1;
        TAC_APPEND(d->settings.match.extensions.add_ons, "end.xml");
        harness_go(d, TRANSITION_PLAY, "zombies", "");
        UNTIL(d, has_control(d, "Start"));
        click(d, "Start");
        UNTIL(d, has_control(d, "Main menu") && (!i || d->app->session->defeated));
        for (int32_t seat = 1; seat <= 2; seat++)
            cr_assert_str_eq(outcome_of(d->view->scene, seat, d->app->session->defeated).text,
                             cases[i][1]);
        harness_close(d);
    }
}

Test(live, the_host_can_start_without_a_player_who_is_still_loading)
{
    harness *host = harness_open();
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    harness_go(host, TRANSITION_HOST, "zombies", "");
    UNTIL(host, has_control(host, "Start"));
    harness *guest = harness_open();
    harness_go(guest, TRANSITION_JOIN, host->app->session->address, "");
    UNTIL(guest, has_control(guest, "Ready"));
    click(guest, "Ready");
    UNTIL(guest, has_control(guest, "Not ready"));
    /* Until the host has heard that too, "Start" would only ask whether to start anyway. */
    UNTIL(host, session_lobby(host->app->session)->people[1].ready);

    /* From here on the guest does nothing, so it never loads. */
    click(host, "Start");
    UNTIL(host, has_control(host, "Menu"));
    click(host, "Menu");
    cr_assert_not(host->app->session->started);
    click(host, "Start without waiting");
    UNTIL(host, host->app->session->started);
    const tac_lobby *lobby = tac_seat_lobby(host->app->session->seat);
    cr_assert(lobby->seats[1].person && !lobby->people[1].away, "the guest timed out instead");
    tac_process_terminate(host->app->session->hosting.server);
    harness_close(guest);
    harness_close(host);
}
