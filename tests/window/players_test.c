/* Several windows in one match: leaving it, dropping out, coming back, and being allies. The
 * windows share one user's folder, and their servers listen on loopback only. */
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

static harness *open_lobby(harness *host, const char *game)
{
    host->settings.bind = "127.0.0.1";
    strcpy(host->settings.port, "0");
    strcpy(host->settings.name, "Ada");
    write_file("g.xml", game);
    harness_go(host, TRANSITION_HOST, "g.xml", "");
    UNTIL(host, has_control(host, "Start"));
    return host;
}

static harness *start_hosting(harness *host, const char *game)
{
    click(open_lobby(host, game), "Start");
    UNTIL(host, host->app->session->started);
    return host;
}

static harness *host_match(const char *game) { return start_hosting(harness_open(), game); }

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

Test(players, one_who_crashes_in_the_lobby_gets_the_same_slot_back_at_once)
{
    harness *host = open_lobby(harness_open(), GAME);
    harness *guest = open_guest(host);
    harness_go(guest, TRANSITION_JOIN, host->app->session->address, "");
    UNTIL(guest, (wait_for(host, 0), has_control(guest, "Ready")));
    crash(guest);
    harness *again = open_guest(host);
    wait_for(again, 0);
    cr_assert_not(has_control(again, "Rejoin"));
    harness_go(again, TRANSITION_JOIN, host->app->session->address, "");
    UNTIL(again, (wait_for(host, 0), has_control(again, "Ready")));
    const session *s = again->app->session;
    cr_assert(session_self(s)->seat == 2 && session_lobby(s)->person_count == 2);
    harness_close(again);
    close_all(host, guest);
}

Test(players, no_menu_offers_to_rejoin_a_match_that_ended_when_its_host_left)
{
    harness *host = host_match(GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    press(host, KEY_ESCAPE);
    click(host, "Leave the match");
    click(host, "Leave");
    cr_assert(has_control(host, "Host a match") && !has_control(host, "Rejoin"));
    UNTIL(guest, guest->app->session->gone);
    click(guest, "Main menu");
    cr_assert(has_control(guest, "Host a match") && !has_control(guest, "Rejoin"));
    harness_close(guest);
    harness_close(host);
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

static bool says_of(const harness *d, int32_t seat, const char *words)
{
    return strstr(player_state(d->app, seat).text, words);
}

/* This waits for the server's three seconds of silence, which cost no processor time. */
Test(players, a_drop_is_announced_with_an_offer_and_so_are_the_computer_and_the_return)
{
    harness *host = host_match(GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    UNTIL(host, was_said(host, "Bo has joined as player 2."));
    crash(guest);
    UNTIL(host, (tac_sleep_ns(50000000), has_control(host, "Let the computer play 2")));
    cr_assert(was_said(host, "Bo has lost the connection.") && says_of(host, 2, "Dropped, "));
    cr_assert(has_control(host, "Open the slot 2"));
    host->width = 800;
    press(host, KEY_TAB);
    cr_assert(host->view->shows_stats && control(host, "Pause").x > 0);
    click(host, "Pause");
    UNTIL(host, has_control(host, "End the pause"));
    cr_assert_eq(session_self(host->app->session)->pauses_left, 3);
    click(host, "Let the computer play 2");
    UNTIL(host, was_said(host, "The computer now plays for Bo."));
    cr_assert(says_of(host, 2, "Computer") && !has_control(host, "Hide"));

    harness *again = open_guest(host);
    join(again, host, TRANSITION_JOIN, host->app->session->address);
    UNTIL(host, was_said(host, "Bo is back."));
    cr_assert_eq(again->view->orders.seat, 2);
    harness_close(again);
    UNTIL(host, was_said(host, "Bo has left the match."));
    close_all(host, guest);
}

/* Seats 1 and 2 are allies, and the computer's seat 3 is far away in the fog. The rate is low
 * so that two minutes of game time are few ticks. */
#define TEAM_GAME                                                                                  \
    "<game name='g' tick-rate='4' seat-type='player' defeated='Life.over'>"                        \
    "<components><component name='Life'>"                                                          \
    "<field name='over' type='bool'/><field name='gold' type='int' default='7' send='team'/>"      \
    "</component></components><types><type name='player'><component class='Life'/>"                \
    "<component class='Team'/></type><type name='scout'><component class='Seen'/>"                 \
    "<component class='Vision'/></type></types><commands>"                                         \
    "<command name='quit' bot-weight='0'><set field='Life.over' to='true'/></command>"             \
    "<command name='pay' bot-weight='0'><arg name='to' type='entity' has='Life'/>"                 \
    "<add field='Life.gold' value='-5'/><add field='to.Life.gold' value='5'/></command>"           \
    "</commands><look span='20'><button command='quit' resigns='true'/>"                           \
    "<figure label='Gold' value='Life.gold' allies='true'/>"                                       \
    "<gift command='pay' label='5 gold' enabled='Life.gold >= 5'/></look>"                         \
    "<scenario name='s' min-seats='3'><each name='p' in='player'>"                                 \
    "<set field='p.Team.number' to='if(p.owner = 3, 2, 1)'/></each>"                               \
    "<spawn type='scout' per-seat='true'><component class='Position'><x value='100 * owner'/>"     \
    "</component></spawn></scenario></game>"

Test(players, allies_see_figures_send_gifts_and_mark_the_map_and_the_host_sets_the_speed)
{
    harness *host = host_match(TEAM_GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    press(guest, KEY_F5);
    wait_for(guest, 0);
    cr_assert(!has_control(guest, "Send 5 gold to 3") && !has_control(guest, "Match speed +"));
    click(guest, "Send 5 gold to 1");
    UNTIL(guest, (wait_for(host, 0), match_view_figure(guest->view, 0, 1) == 12));
    cr_assert(match_view_figure(guest->view, 0, 3) == 0 && !has_control(guest, "Send 5 gold to 1"));

    cr_assert(figure_is_known(guest->view, 0, 1) && !figure_is_known(guest->view, 0, 3));

    const point at = {400, 400};
    const point place = to_world(&guest->view->scene->camera, at);
    click(guest, "Mark the map");
    click_at(guest, at, BUTTON_LEFT);
    UNTIL(host, (wait_for(guest, 0), was_said(host, "Bo has marked the map.")));
    const marker *shown = host->view->markers.items;
    const rgba colour = seat_colour(host->view->scene, 2);
    cr_assert(!memcmp(&shown->colour, &colour, sizeof colour) &&
              point_length(point_subtract(shown->place, place)) < 0.01F);

    press(host, KEY_F8);
    UNTIL(guest, (wait_for(host, 0), was_said(guest, "Speed: Fast")));
    press(guest, KEY_F8);
    cr_assert(was_said(guest, "Only the host"));
    close_all(host, guest);
}

Test(players, a_spectator_who_is_kept_from_the_secrets_is_told_so_and_shown_no_false_figures)
{
    harness *host = host_match(TEAM_GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    harness *watcher = open_guest(host);
    harness_go(watcher, TRANSITION_SPECTATE, host->app->session->address, "");
    UNTIL(watcher, (wait_for(host, 0), wait_for(guest, 0), watcher->app->session->started));
    cr_assert(was_said(watcher, "Spectators see only what every player knows."));
    cr_assert(!figure_is_known(watcher->view, 0, 1) && !watcher->view->shows_stats);
    harness_close(watcher);
    close_all(host, guest);
}

static void give_up(harness *d)
{
    press(d, KEY_ESCAPE);
    click(d, "Leave the match");
    click(d, "Give up, but stay to watch");
}

Test(players, one_whose_ally_is_out_much_later_is_told_why_there_is_only_fog)
{
    harness *host = host_match(TEAM_GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    give_up(host);
    UNTIL(host, (wait_for(guest, 0), host->app->session->defeated));
    host->app->session->out_seconds = 1000;
    give_up(guest);
    UNTIL(host, (wait_for(guest, 0), strstr(host->app->status_line.text, "see everything")));
    close_all(host, guest);
}

Test(players, one_who_is_out_sees_the_teams_view_and_then_everything_and_is_told_which)
{
    harness *host = harness_open();
    host->settings.speed = "40";
    start_hosting(host, TEAM_GAME);
    harness *guest = open_guest(host);
    join(guest, host, TRANSITION_JOIN, host->app->session->address);
    give_up(host);
    UNTIL(host, (wait_for(guest, 0), strstr(host->app->status_line.text, "what your team sees")));
    cr_assert(count_owned(host, 2) == 1 && count_owned(host, 3) == 0);
    host->view->scene->camera.centre = (point){100, 0};
    wait_for(host, 2.1);
    cr_assert_gt(host->view->scene->camera.centre.x, 150, "the view must turn to the ally");
    give_up(guest);
    UNTIL(host, (tac_sleep_ns(20000000), wait_for(guest, 0),
                 strstr(host->app->status_line.text, "now see everything, 2 minutes behind")));
    cr_assert(count_owned(host, 3) == 1 && says_of(host, 1, "Out"));
    session_request(host->app->session, host->view, (tac_request){TAC_REQUEST_END});
    UNTIL(host, (wait_for(guest, 0), has_control(host, "Rematch")));
    cr_assert_eq(host->view->selection.seat, 1, "the result is that of the player's own seat");
    close_all(host, guest);
}
