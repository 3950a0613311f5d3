/* Several windows in one match: leaving it, dropping out and coming back. The windows share one
 * user's folder, and their servers listen on loopback only. */
#include "window/harness.h"

#include "platform/process.h"

/* A seat is out once it has given `quit`, and the match never ends. */
#define GAME                                                                                       \
    "<game name='g' seat-type='player' defeated='Life.over'><components><component name='Life'>"   \
    "<field name='over' type='bool'/></component></components>"                                    \
    "<types><type name='player'><component class='Life'/></type></types><commands>"                \
    "<command name='quit'><set field='Life.over' to='true'/></command></commands>"                 \
    "<look><button command='quit' resigns='true'/></look>"                                         \
    "<scenario name='s' min-seats='2'/></game>"

static harness *host_match(const char *game)
{
    harness *host = harness_open();
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    strcpy(host->settings.name, "Ada");
    write_file("g.xml", game);
    harness_go(host, TRANSITION_HOST, "g.xml", "");
    UNTIL(host, has_control(host, "Start"));
    click(host, "Start");
    UNTIL(host, host->app->session->started);
    return host;
}

static harness *open_guest(const harness *host)
{
    harness *guest = harness_open();
    cr_assert(!setenv("XDG_DATA_HOME", host->folder, 1));
    strcpy(guest->settings.name, "Bo");
    return guest;
}

static void join(harness *guest, harness *host, transition_kind kind, const char *address)
{
    harness_go(guest, kind, address, "");
    UNTIL(guest, (wait_for(host, 0), guest->app->session->started));
}

/* Leaves the window as a crash would: it says nothing more, and its files are unlocked. */
static void crash(harness *d) { token_store_unlock(&d->app->session->tokens); }

static void close_all(harness *host, harness *guest)
{
    tac_process_terminate(host->app->session->hosting.server);
    harness_close(guest);
    harness_close(host);
}

static bool is_over(const harness *d, int32_t seat)
{
    return shown_value(d, tac_world_seat(scene_world(d->view->scene), seat), "Life.over");
}

Test(players, joining_by_any_address_takes_back_the_seat_that_this_machine_holds)
{
    harness *host = host_match(GAME);
    const session *s = host->app->session;
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, s->address);
    cr_assert_eq(guest->view->orders.seat, 2, "a window must not take another's seat");
    crash(guest);

    /* The newest token is of some other match, and so is tried first. */
    token_store other = {0};
    token_store_save(&other, "0123456789abcdef0123456789abcdef", "127.0.0.1:1");
    token_store_unlock(&other);
    harness *again = open_guest(host);
    join(again, host, TRANSITION_SPECTATE, string_of("localhost:%d", s->hosting.port).text);
    cr_assert(again->view->orders.seat == 2 && host->view->orders.seat == 1);
    stored_token offered;
    cr_assert(token_store_latest(&offered));
    cr_assert_str_eq(offered.address, "127.0.0.1:1");
    harness_close(again);
    close_all(host, guest);
}

Test(players, the_menu_and_the_windows_button_lead_to_one_dialog_and_leaving_is_a_defeat)
{
    harness *host = host_match(GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    UNTIL(host, session_lobby(host->app->session)->seats[1].person);
    give(host, INPUT_CLOSE, 0);
    cr_assert(!host->app->done && has_control(host, "End it for everyone") &&
              has_control(host, "Leave and close the window"));
    click(host, "Stay");

    press(guest, KEY_ESCAPE);
    cr_assert(has_control(guest, "Continue") && !has_control(guest, "Quit"));
    click(guest, "Leave the match");
    cr_assert(has_control(guest, "Give up, but stay to watch") &&
              !has_control(guest, "End it for everyone"));
    click(guest, "Leave");
    cr_assert(!guest->app->session && !has_control(guest, "Rejoin"));
    UNTIL(host, is_over(host, 2));

    give(host, INPUT_CLOSE, 0);
    give(host, INPUT_CLOSE, 0);
    cr_assert(host->app->done && !is_over(host, 1));
    close_all(host, guest);
}
