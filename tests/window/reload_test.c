/* Saving a game's files during a sandbox or a live match. Servers here listen on loopback only. */
#include "window/harness.h"

#include <stdio.h>
#include <unistd.h>

#include "cli/replay_file.h"
#include "platform/paths.h"
#include <tactus/kit.h>

#define GAME(more)                                                                                 \
    "<game name='pond' tick-rate='50'><include file='age.xml'/>" more                              \
    "<types><type name='frog'><component class='Position'/><component class='Age'/></type>"        \
    "<type name='mind'/></types>"                                                                  \
    "<computer default='easy'><level name='easy' type='mind'/><level name='hard' type='mind'/>"    \
    "</computer><scenario name='spring' min-seats='2'><map file='pond.map'/>"                      \
    "<spawn type='frog' name='first' owner='1'><component class='Position'><x value='2'/>"         \
    "<y value='1'/></component></spawn></scenario></game>"
#define AGE(step)                                                                                  \
    "<components>\n<component name='Age'><field name='years' type='int'/>"                         \
    "<add field='years' value='" step "'/></component></components>"
#define MAP(row) "type octile\nheight 2\nwidth 4\nmap\n" row "\n....\n"

static harness *write_pond(void)
{
    harness *d = harness_open();
    cr_assert(tac_folder_make("pond", NULL));
    write_file("pond/game.xml", GAME(""));
    write_file("pond/age.xml", AGE("1"));
    write_file("pond/pond.map", MAP("...."));
    return d;
}

static harness *open_paused_sandbox(void)
{
    harness *d = write_pond();
    harness_go(d, TRANSITION_SANDBOX, "pond", "");
    press(d, ' ');
    for (int i = 0; i < 3; i++) press(d, '.');
    return d;
}

static int32_t years(const harness *d) { return shown_value(d, named(d, "first"), "Age.years"); }

Test(reload, the_sandbox_keeps_its_world_until_it_is_restarted)
{
    harness *d = open_paused_sandbox();
    selection_set(&d->view->selection, named(d, "first"));
    d->view->scene->camera.zoom = 77;
    save_file(d, "pond/age.xml", AGE("100"));
    cr_assert(was_said(d, "Reloaded age.xml. Nothing was lost."));
    press(d, '.');
    cr_assert(scene_tick(d->view->scene) == 4 && years(d) == 103);
    cr_assert(d->view->selection.ids.count == 1 && d->view->scene->camera.zoom == 77);

    save_file(d, "pond/pond.map", MAP(".@.."));
    cr_assert(terrain_blocked(&d->view->scene->terrain, 1, 0) && years(d) == 103);
    click(d, "Restart");
    click(d, "Restart");
    cr_assert(!scene_tick(d->view->scene) && !years(d));
    harness_close(d);
}

Test(reload, a_mistake_leaves_the_sandbox_running_until_any_file_mends_it)
{
    harness *d = open_paused_sandbox();
    tac_buffer *mistake = &d->app->sandbox->watch.mistake;
    save_file(d, "pond/age.xml", AGE("Age.yars"));
    cr_assert(strstr(tac_buffer_text(mistake), "pond/age.xml:2:") &&
                  strstr(tac_buffer_text(mistake), "Age.yars"),
              "%s", tac_buffer_text(mistake));
    press(d, '.');
    cr_assert_eq(years(d), 4);
    save_file(d, "pond/age.xml", AGE("1"));
    cr_assert(!mistake->size && !was_said(d, "Reloaded"));

    cr_assert(tac_folder_make("pond/far/away", NULL));
    save_file(d, "pond/game.xml", GAME("<include file='far/away/toad.xml'/>"));
    cr_assert(mistake->size);
    write_file("pond/far/away/toad.xml", "<types><type name='toad'/></types>");
    for (int i = 0; i < 100 && mistake->size; i++) wait_for(d, 1);
    cr_assert(was_said(d, "Reloaded game.xml and far/away/toad.xml.") && years(d) == 4);
    harness_close(d);
}

Test(reload, a_file_that_is_saved_in_steps_is_read_only_when_it_is_whole)
{
    harness *d = open_paused_sandbox();
    const game_watch *watch = &d->app->sandbox->watch;
    cr_assert(!rename("pond/age.xml", "pond/age.xml~"));
    for (int i = 0; i < 10 && !watch->is_changing; i++) wait_for(d, 0.05);
    write_file("pond/age.xml", "");
    wait_for(d, 0.2);
    cr_assert(watch->is_changing && !watch->mistake.size);
    save_file(d, "pond/age.xml", AGE("10"));
    press(d, '.');
    cr_assert_eq(years(d), 13);
    harness_close(d);
}

/* --- Live matches. */

static void play_until_watching(harness *d)
{
    UNTIL(d, d->view->scene && scene_tick(d->view->scene) > 2 && d->app->local->is_checked);
}

static harness *play_pond(void)
{
    harness *d = write_pond();
    harness_go(d, TRANSITION_PLAY, "pond", "");
    UNTIL(d, has_control(d, "Level 2 +"));
    click(d, "Level 2 +");
    UNTIL(d, session_lobby(d->app->session)->seats[1].level == 2);
    session_request(d->app->session, d->view, (tac_request){TAC_REQUEST_READY, .value = 1});
    play_until_watching(d);
    return d;
}

static bool is_paused(const harness *d) { return session_lobby(d->app->session)->paused_by; }

/* Returns its last tick. */
static int32_t check_replay(const char *path, int32_t first_tick)
{
    tac_replay_file file;
    tac_error error;
    cr_assert(tac_replay_file_open(&file, path, &error) && tac_replay_complete(file.replay) &&
                  tac_replay_verify(file.replay, &(tac_verify_desc){tac_kit()}, &error),
              "%s", error.message);
    cr_assert_eq(tac_replay_first_tick(file.replay), first_tick);
    const int32_t last_tick = tac_replay_last_tick(file.replay);
    tac_replay_file_close(&file);
    return last_tick;
}

Test(reload, a_local_match_goes_on_in_a_new_replay_and_keeps_the_view)
{
    harness *d = play_pond();
    const short_string first_replay = string_of("%s", d->app->session->hosting.replay);
    selection_set(&d->view->selection, named(d, "first"));
    selection_store(&d->view->selection, 3, false);
    d->view->scene->camera.zoom = 77;
    save_file(d, "pond/age.xml", AGE("Age.yars"));
    cr_assert(d->app->local->watch.mistake.size && !d->app->session->is_reloading);
    press(d, KEY_F2);
    UNTIL(d, is_paused(d));

    save_file(d, "pond/age.xml", AGE("1000"));
    UNTIL(d, was_said(d, "Reloaded age.xml.") && is_paused(d));
    cr_assert(!d->app->local->watch.mistake.size && !d->view->dialog);
    const int32_t reloaded = check_replay(first_replay.text, 0);
    press(d, KEY_F2);
    UNTIL(d, scene_tick(d->view->scene) > reloaded + 2);
    cr_assert_eq(years(d), reloaded + 1000 * (scene_tick(d->view->scene) - reloaded));
    cr_assert(d->view->selection.ids.count == 1 && d->view->selection.groups[3].count == 1 &&
              d->view->orders.seat == 1 && d->view->scene->camera.zoom == 77);
    const tac_lobby_seat computer = session_lobby(d->app->session)->seats[1];
    cr_assert(computer.computer && computer.level == 2);

    session_request(d->app->session, d->view, (tac_request){TAC_REQUEST_END});
    UNTIL(d, d->app->session->finished);
    cr_assert_gt(check_replay(d->app->session->hosting.replay, reloaded), reloaded);
    harness_close(d);
}

Test(reload, a_game_that_breaks_during_the_reload_leaves_the_old_one_running)
{
    harness *d = play_pond();
    write_file("pond/age.xml", AGE("1000"));
    d->app->local->is_checked = false;
    wait_for(d, 0);
    cr_assert_eq(d->app->local->stage, RELOAD_STOPPING);
    write_file("pond/age.xml", "<components>");
    UNTIL(d, d->app->local->stage == RELOAD_NONE);
    const int32_t tick = scene_tick(d->view->scene);
    UNTIL(d, scene_tick(d->view->scene) > tick + 2);
    cr_assert(d->app->local->watch.mistake.size && years(d) == scene_tick(d->view->scene));
    harness_close(d);
}

Test(reload, a_hosted_match_reloads_on_its_port_until_someone_else_joins)
{
    harness *d = write_pond();
    d->settings.bind = "127.0.0.1";
    strcpy(d->settings.port, "0");
    harness_go(d, TRANSITION_HOST, "pond", "");
    UNTIL(d, session_self(d->app->session));
    session_request(d->app->session, d->view, (tac_request){TAC_REQUEST_START});
    play_until_watching(d);
    const short_string address = string_of("%s", d->app->session->address);
    save_file(d, "pond/age.xml", AGE("2"));
    UNTIL(d, was_said(d, "Reloaded age.xml."));
    cr_assert_str_eq(d->app->session->address, address.text);

    harness *guest = harness_open();
    cr_assert(!chdir(d->folder) && !setenv("XDG_DATA_HOME", d->folder, 1));
    harness_go(guest, TRANSITION_JOIN, address.text, "");
    UNTIL(d, (wait_for(guest, 0), session_lobby(d->app->session)->person_count == 2));
    save_file(d, "pond/age.xml", AGE("3"));
    UNTIL(d, (wait_for(guest, 0), was_said(d, "with other people is not reloaded")));
    cr_assert(!d->app->session->is_reloading);
    harness_close(guest);
    tac_process_terminate(d->app->session->hosting.server);
    harness_close(d);
}
