/* The lobby's screen, the results, and going from one match to the next. Servers here listen on
 * loopback only. */
#include "window/harness.h"

#include <xxhash.h>

#include "base/text.h"
#include "support/game.h"

/* A match of this lasts three ticks, and seat 2 wins it. */
static const char brief_game[] =
    "<game name='brief' tick-rate='20'><enum name='season' values='summer winter'/>"
    "<param name='gold' default='200' min='1' max='500' common='true'/>"
    "<param name='dig_time' default='110' min='1' label='Time to dig' unit='ticks'/>"
    "<param name='season' type='season' default='summer'/>"
    "<types><type name='t'><component class='Position'/></type></types>"
    "<scenario name='s' min-seats='2'><map generate='ridges' size='48' clearing='4'/>"
    "<trigger at='3'><end winner='2'/></trigger></scenario></game>";

static harness *host_brief_game(const char *port)
{
    harness *host = harness_open();
    write_file("brief.xml", brief_game);
    host->settings.bind = "127.0.0.1";
    TAC_LABEL_SET(host->settings.port, port);
    strcpy(host->settings.name, "ada");
    harness_go(host, TRANSITION_HOST, "brief.xml", "");
    UNTIL(host, has_control(host, "gold") && has_control(host, "New map"));
    return host;
}

static harness *join(harness *host)
{
    harness *guest = harness_open();
    strcpy(guest->settings.name, "bo");
    harness_go(guest, TRANSITION_JOIN, host->app->session->address, "");
    UNTIL(guest, (wait_for(host, 0), has_control(guest, "Ready") && guest->app->preview.scene &&
                                         guest->app->preview.scene->terrain.columns));
    return guest;
}

#define BOTH_UNTIL(a, b, condition) UNTIL(a, (wait_for(b, 0), (condition)))

static const tac_lobby *lobby_of(const harness *d) { return session_lobby(d->app->session); }
static bool shows(const harness *d, const char *screen) { return !strcmp(d->app->screen, screen); }

static void play_to_the_results(harness *host, harness *guest)
{
    click(guest, "Ready");
    BOTH_UNTIL(host, guest, lobby_of(host)->people[1].ready);
    click(host, "Start");
    BOTH_UNTIL(host, guest,
               has_control(host, "Rematch on this map") && has_control(guest, "Rematch"));
}

static bool has_chat(const harness *d, const char *text)
{
    for (int32_t i = 0; i < d->view->log.count; i++)
        if (d->view->log.messages[i].kind == MESSAGE_CHAT &&
            !strcmp(d->view->log.messages[i].text.text, text))
            return true;
    return false;
}

static void say(harness *d, const char *text)
{
    click(d, "Say something");
    type_line(d, text);
}

static uint64_t ground_of(const scene *s)
{
    return XXH3_64bits(s->terrain.blocked, sizeof *s->terrain.blocked * 2 * 48);
}

Test(lobby, an_evening_keeps_names_colours_chat_and_score_and_plays_the_map_that_it_shows)
{
    harness *host = host_brief_game("0");
    harness *guest = join(host);
    click(guest, "Your name");
    retype(guest, "Bo Peep");
    click(guest, "Colour 2");
    cr_assert(!has_control(guest, "Colour 1") && !has_control(guest, "Sky blue"));
    click(guest, "Violet");
    say(guest, "good luck");
    BOTH_UNTIL(host, guest,
               has_chat(host, "good luck") && guest->app->preview.scene->terrain.columns);
    cr_assert_str_eq(guest->settings.name, "Bo Peep");
    uint64_t first = ground_of(guest->app->preview.scene);
    click(host, "New map");
    BOTH_UNTIL(host, guest,
               guest->app->preview.scene->terrain.columns &&
                   ground_of(guest->app->preview.scene) != first);
    uint64_t shown = ground_of(guest->app->preview.scene);

    play_to_the_results(host, guest);
    cr_assert_eq(ground_of(guest->view->scene), shown);
    cr_assert_str_eq(host->view->scene->seat_names[1], "Bo Peep");
    cr_assert_eq(host->view->scene->colour_numbers[2], 10);
    for (int i = 0; i < 2 * MAX_MESSAGES; i++)
        message_log_print(&host->view->log, TAC_NOTICE_NEWS, "%d", i);
    say(guest, "again?");
    BOTH_UNTIL(host, guest, has_chat(host, "again?") && guest->app->session->has_replay);

    /* Watching the replay does not leave the lobby. */
    click(guest, "Watch the replay");
    BOTH_UNTIL(host, guest, has_control(guest, "Timeline"));
    cr_assert_eq(guest->view->scene->colour_numbers[2], 10);
    short_string first_replay = string_of("%s", host->app->session->replay);
    click(host, "Rematch on this map");
    BOTH_UNTIL(host, guest, !strcmp(host->app->status_line.text, "Waiting for Bo Peep."));
    cr_assert(has_chat(host, "good luck") && has_chat(host, "again?"));
    app_go(guest->app, TRANSITION_MENU, "");
    BOTH_UNTIL(host, guest, has_control(guest, "Rematch"));
    click(guest, "Rematch");
    BOTH_UNTIL(host, guest,
               shows(host, "result") && shows(guest, "result") &&
                   lobby_of(guest)->matches_played == 2);
    cr_assert_eq(ground_of(guest->view->scene), shown);
    cr_assert(session_self(guest->app->session)->wins == 2 &&
              !session_self(host->app->session)->wins);
    cr_assert_str_neq(host->app->session->replay, first_replay.text);
    harness_close(guest);
    harness_close(host);
}

Test(lobby, the_host_can_leave_and_host_again_while_a_guest_stays_on_the_results)
{
    harness *host = host_brief_game("0");
    harness *guest = join(host);
    play_to_the_results(host, guest);
    int32_t port = host->app->session->hosting.port;
    double_click(host, "Main menu");
    click(host, "Leave anyway");
    cr_assert_null(host->app->session);

    /* The harness has left the host's folder for the guest's. */
    write_file("brief.xml", brief_game);
    TAC_LABEL_SET(host->settings.port, string_of("%d", port).text);
    /* On a loaded machine, the old server may stall for longer than the new one waits for it. */
    for (int tries = 0; tries < 5 && !host->app->session; tries++) {
        host->app->error_title = NULL;
        harness_go(host, TRANSITION_HOST, "brief.xml", "");
        BOTH_UNTIL(host, guest,
                   host->app->error_title ||
                       (has_control(host, "Start") && guest->app->session->gone));
    }
    cr_assert_null(host->app->error_title, "%s", host->app->error.message);
    cr_assert_eq(host->app->session->hosting.port, port);
    cr_assert(shows(guest, "result") && !has_control(guest, "Rematch"));
    cr_assert_str_eq(guest->app->status_line.text, "The host has left.");
    harness_close(guest);
    harness_close(host);
}

Test(lobby, a_host_is_asked_before_closing_the_lobby_on_a_guest_even_from_a_replay)
{
    harness *host = host_brief_game("0");
    harness *guest = join(host);
    BOTH_UNTIL(host, guest, lobby_of(host)->person_count == 2);
    give(host, INPUT_CLOSE, 0);
    cr_assert(!host->app->done && has_control(host, "Leave anyway"));
    play_to_the_results(host, guest);
    BOTH_UNTIL(host, guest, has_control(host, "Watch the replay"));
    click(host, "Watch the replay");
    BOTH_UNTIL(host, guest, has_control(host, "Timeline"));
    cr_assert_not(has_control(host, "Take over from here"));
    press(host, KEY_ESCAPE);
    cr_assert(has_control(host, "Back to the results") && !has_control(host, "Quit"));
    give(host, INPUT_CLOSE, 0);
    cr_assert(!host->app->done && has_control(host, "Leave and close the window"));
    give(host, INPUT_CLOSE, 0);
    cr_assert(host->app->done);
    harness_close(guest);
    harness_close(host);
}

Test(lobby, teams_are_offered_only_by_a_game_that_takes_them_and_do_not_bar_another_game)
{
    harness *d = harness_open();
    d->settings.bind = "127.0.0.1";
    strcpy(d->settings.port, "0");
    harness_go(d, TRANSITION_HOST, "skirmish", "");
    UNTIL(d, has_control(d, "gold") && has_control(d, "Team 1 +"));
    click(d, "Team 1 +");
    UNTIL(d, lobby_of(d)->seats[0].team);
    while (strcmp(lobby_of(d)->setup.game, "zombies") != 0) {
        const int32_t edition = lobby_of(d)->edition;
        click(d, "Game +");
        UNTIL(d, lobby_of(d)->edition != edition);
    }
    UNTIL(d, has_control(d, "waves"));
    cr_assert(!has_control(d, "Team 1 +") && !lobby_of(d)->seats[0].team);
    harness_close(d);
}

Test(lobby, a_player_chooses_a_faction_in_their_own_row_and_not_among_the_settings)
{
    harness *d = harness_open();
    harness_go(d, TRANSITION_PLAY, "skirmish", "");
    UNTIL(d, has_control(d, "Faction 1 +") && has_control(d, "Level 2 +"));
    click(d, "More settings");
    cr_assert_not(has_control(d, "faction +"));
    click(d, "Faction 1 +");
    UNTIL(d, lobby_of(d)->setup.param_count);
    const tac_setting_text *chosen = lobby_of(d)->setup.params;
    cr_assert(!strcmp(chosen->name, "faction") && !strncmp(chosen->value, "clans", 5));
    harness_close(d);
}

Test(lobby, a_server_can_take_another_port_if_its_own_is_in_use)
{
    harness *host = host_brief_game("0");
    int32_t taken = host->app->session->hosting.port;
    short_string port = string_of("%d", taken);
    const char *options[] = {"brief.xml", "--players", "2",      "--bind",
                             "127.0.0.1", "--port",    port.text};
    hosting second = {.busy_port = BUSY_PORT_TAKES_ANOTHER};
    tac_error error = {0};
    cr_assert(hosting_start(&second, "second.tacreplay", "",
                            &(tac_words){options, TAC_COUNT(options)}, NULL));
    UNTIL(host, !hosting_poll(&second, &error) || second.port);
    cr_assert(second.port && second.port != taken, "%s", error.message);
    hosting_close(&second, true);
    harness_close(host);
}

Test(lobby, one_who_stays_on_the_results_neither_holds_up_the_next_match_nor_is_pulled_into_it)
{
    harness *host = host_brief_game("0");
    harness *guest = join(host);
    play_to_the_results(host, guest);
    const scene *results = guest->view->scene;
    click(host, "Back to the lobby");
    session_request(host->app->session, host->view,
                    (tac_request){TAC_REQUEST_SETUP, .setup = &(tac_setup){"zombies"}});
    BOTH_UNTIL(host, guest, !strcmp(lobby_of(host)->setup.game, "zombies"));
    click(host, "Start");
    click(host, "Start anyway");
    BOTH_UNTIL(host, guest,
               guest->app->session->next == NEXT_STARTED && host->view->scene &&
                   scene_tick(host->view->scene) > 3);
    cr_assert(shows(guest, "result") && guest->view->scene == results && scene_tick(results) == 3);
    click(guest, "Join the next match");
    BOTH_UNTIL(host, guest,
               shows(guest, "match") && guest->app->session->started && count_owned(guest, 2));

    /* Leaving in play ends the match, so that the server can close. */
    app_go(host->app, TRANSITION_MENU, "");
    BOTH_UNTIL(host, guest, guest->app->session->gone);
    cr_assert_str_eq(guest->app->status_line.text, "The host has left.");
    harness_close(guest);
    harness_close(host);
}

static const char *param_of(const harness *d, const char *name)
{
    const tac_setup *setup = &lobby_of(d)->setup;
    for (int32_t i = 0; i < setup->param_count; i++)
        if (!strcmp(setup->params[i].name, name)) return setup->params[i].value;
    return "";
}

Test(lobby, uncommon_settings_are_folded_and_times_are_in_seconds)
{
    harness *d = host_brief_game("0");
    cr_assert(!has_control(d, "dig_time") && !has_control(d, "season +"));
    click(d, "gold");
    retype(d, "lots");
    cr_assert_str_eq(d->app->choices.form.mistake.text, "Enter a whole number from 1 to 500.");
    click(d, "More settings");
    const listed_param *time = &d->app->choices.params.items[1];
    cr_assert(!strcmp(time->shown, "5.5") && !strcmp(time->format.hints.label, "Time to dig"));
    click(d, "dig_time");
    retype(d, "2.5");
    UNTIL(d, !strcmp(param_of(d, "dig_time"), "50"));
    click(d, "season +");
    UNTIL(d, !strcmp(param_of(d, "season"), "winter"));
    cr_assert(has_control(d, "dig_time") && !has_control(d, "Fewer settings"));
    cr_assert_str_eq(param_of(d, "gold"), "");
    harness_close(d);
}

/* Returns a 1 or a 0 for whether each of a game's own parameters is common. */
static short_string list_common(const char *params)
{
    tac_content *game = load_xml(string_of("<game>%s</scenario></game>", params).text);
    tac_outline *outline = tac_outline_read(tac_content_bundle(game), NULL);
    short_string list = {""};
    for (int32_t i = 0; tac_outline_param_name(outline, i); i++)
        if (tac_outline_param_origin(outline, i) != TAC_PARAM_BUILT_IN)
            list = string_of("%s%d", list.text, tac_outline_param_hints(outline, i).is_common);
    tac_outline_destroy(outline);
    tac_content_destroy(game);
    return list;
}

Test(lobby, a_game_marks_either_its_common_settings_or_its_uncommon_ones)
{
    cr_assert_str_eq(
        list_common("<param name='a' default='1'/><param name='b' default='1' common='false'/>"
                    "<scenario name='s'>")
            .text,
        "10");
    cr_assert_str_eq(
        list_common("<param name='a' default='1'/><param name='b' default='1' common='false'/>"
                    "<scenario name='s'><param name='b' default='2' common='true'/>")
            .text,
        "01");
    tac_error error;
    cr_assert_null(try_xml("<game><param name='a' default='true' unit='ticks'/></game>",
                           (tac_content_desc){0}, &error));
    cr_assert(strstr(error.message, "only a parameter that is a number"), "%s", error.message);
    cr_assert_null(try_xml("<game><param name='a' default='1' common='often'/></game>",
                           (tac_content_desc){0}, &error));
    cr_assert(strstr(error.message, "often"), "%s", error.message);
}

Test(lobby, a_typed_number_is_checked_in_plain_words)
{
    const param_format time = {TAC_INT, {"", "ticks", .has_min = true, .min = 1}, 20};
    const param_format share = {TAC_FIXED, {"", "", .has_max = true, .max = TAC_ONE / 2}};
    const param_format count = {TAC_INT, {"", "ticks"}};
    const struct {
        const param_format *format;
        const char *typed, *result;
    } cases[] = {
        {&time, " 0.05 ", "1"},
        {&time, "0.01", "Enter a number of seconds, at least 0.05."},
        {&share, "0.25", "0.25"},
        {&share, "0.75", "Enter a number, at most 0.5."},
        {&count, "7", "7"},
        {&count, "1.5", "Enter a whole number."},
        {&count, "99999999999", "Enter a whole number."},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        short_string result;
        bool is_valid = param_parse(cases[i].format, cases[i].typed, &result);
        cr_assert_str_eq(result.text, cases[i].result);
        cr_assert_eq(is_valid, *cases[i].result != 'E');
    }
}

/* A font that draws nothing, and notes whether it has been asked for an ellipsis. */
static glyph_bitmap note_ellipsis(void *context, const char *text, int32_t pixels, face which)
{
    (void)which;
    *(bool *)context |= !strcmp(text, "\u2026");
    return (glyph_bitmap){.advance = pixels * 3 / 5};
}

Test(lobby, the_results_show_whole_names)
{
    harness *d = harness_open();
    tac_sim *sim = start_sim(load_shipped("skirmish", NULL, NULL), 1, 8);
    match_view_open(d->view,
                    scene_create(tac_sim_world(sim), tac_content_bundle(tac_sim_content(sim))));
    scene_show(d->view->scene, tac_sim_world(sim));
    for (int32_t seat = 1; seat <= 8; seat++)
        scene_name_seat(d->view->scene, seat,
                        seat == 1 ? "Augusta Ada King" : string_of("computer %d", seat).text);
    canvas c;
    bool has_ellipsis = false;
    canvas_open(&c, (font_backend){&has_ellipsis, note_ellipsis});
    canvas_begin(&c, 1280, 720, 1);
    ui u = {&c};
    result_dialog(d->view, &u, "Victory", 0);
    cr_assert_not(has_ellipsis);
    text_put(&c, (box){0, 0, 30, 20}, BODY, "computer 3");
    cr_assert(has_ellipsis);
    free(u.controls.items);
    canvas_close(&c);
    match_view_close(d->view);
    end_sim(sim);
    harness_close(d);
}

/* --- Colours. */

typedef struct triple {
    double v[3];
} triple;

static triple multiply(const double matrix[3][3], triple t)
{
    triple result = {0};
    for (int i = 0; i < 9; i++) result.v[i / 3] += matrix[i / 3][i % 3] * t.v[i % 3];
    return result;
}

/* Returns a colour in CIELAB, as an eye with that response to linear RGB sees it. */
static triple seen_by(const double eye[3][3], rgba colour)
{
    static const double to_xyz[3][3] = {
        {0.4339, 0.3762, 0.1899}, {0.2126, 0.7152, 0.0722}, {0.0177, 0.1095, 0.8728}};
    triple t = {{colour.r / 255.0, colour.g / 255.0, colour.b / 255.0}};
    for (int i = 0; i < 3; i++)
        t.v[i] = t.v[i] <= 0.04045 ? t.v[i] / 12.92 : pow((t.v[i] + 0.055) / 1.055, 2.4);
    t = multiply(eye, t);
    for (int i = 0; i < 3; i++) t.v[i] = fmin(fmax(t.v[i], 0), 1);
    t = multiply(to_xyz, t);
    for (int i = 0; i < 3; i++)
        t.v[i] = t.v[i] > 0.008856 ? cbrt(t.v[i]) : 7.787 * t.v[i] + 16.0 / 116;
    return (triple){{116 * t.v[1] - 16, 500 * (t.v[0] - t.v[1]), 200 * (t.v[1] - t.v[2])}};
}

Test(lobby, any_two_colours_can_be_told_apart_with_any_one_kind_of_cone_missing)
{
    /* Normal sight, and Machado, Oliveira and Fernandes's protanopia, deuteranopia and tritanopia.
     */
    static const double eyes[4][3][3] = {
        {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
        {{0.152, 1.053, -0.205}, {0.115, 0.786, 0.099}, {-0.004, -0.048, 1.052}},
        {{0.367, 0.861, -0.228}, {0.280, 0.673, 0.047}, {-0.012, 0.043, 0.969}},
        {{1.256, -0.077, -0.179}, {-0.078, 0.931, 0.148}, {0.005, 0.691, 0.304}},
    };
    for (int32_t eye = 0; eye < TAC_COUNT(eyes); eye++)
        for (int32_t a = 1; a <= TAC_LOBBY_COLOURS; a++)
            for (int32_t b = 1; b < a; b++) {
                triple p = seen_by(eyes[eye], player_colour(a));
                triple q = seen_by(eyes[eye], player_colour(b));
                double distance = hypot(p.v[0] - q.v[0], hypot(p.v[1] - q.v[1], p.v[2] - q.v[2]));
                cr_expect_gt(distance, 15, "%s and %s are %.1f apart for eye %d",
                             tac_colour_name(a), tac_colour_name(b), distance, eye);
            }
}
