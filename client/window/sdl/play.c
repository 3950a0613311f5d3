/* tactus play and tactus watch: their options, and the loop that runs the window. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "cli/contact.h"
#include "cli/events.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "screens/app.h"
#include "sdl/display.h"
#include "sdl/sdl.h"

#define LONGEST_WAIT 0.01 /* seconds; the network is served at least this often */

typedef struct launch {
    settings settings;
    tac_password_options password;
    const char *name, *size;    /* NULL if they are not given */
    int32_t port, rate, volume; /* the port and the volume are -1 if they are not given */
    bool software, hosts, sandbox, json;
    transition transition;
    tac_option table[9];
} launch;

static void launch_init(launch *l)
{
    *l = (launch){
        .settings = {.players = -1, .computers = -1, .sync = TAC_SYNC_AUTO},
        .port = -1,
        .volume = -1,
        .transition = {TRANSITION_MENU, .tick = -1, .is_first = true},
        .table = {
            {"--name", "S", "What others see you as (default: as in your settings).",
             .text = &l->name},
            {"", .table = l->password.table},
            {"--timeout", "SECONDS",
             "How long to look for a server that falls silent (default: 30).",
             .number = &l->settings.timeout_seconds, .low = 1, .high = 3600},
            {"", .table = l->settings.link.table},
            {"--size", "WxH", "The window's size at first (default: 1280x720).", .text = &l->size},
            {"--rate", "N", "The most frames a second (default: the display's).",
             .number = &l->rate, .low = 1, .high = 1000},
            {"--software", .help = "Draw without the graphics card.", .flag = &l->software},
            {"--volume", "N",
             "How loud the sound is, from 0 to 100 (default: as in your settings).",
             .number = &l->volume, .high = 100},
        }};
    tac_match_options_init(&l->settings.match);
    tac_password_options_init(&l->password);
    tac_link_options_init(&l->settings.link);
}

static void take_picture(app *a)
{
    tac_error error;
    tac_draft *draft = user_draft_create("pictures", ".png", &error);
    char *path = draft ? tac_duplicate(tac_draft_path(draft)) : NULL;
    bool written = draft && picture_write(a->ui.canvas, draft, &error);
    if (!written) tac_draft_discard(draft);
    if (written && tac_draft_commit(draft, &error))
        message_log_print(&a->view.log, TAC_NOTICE_NEWS, "The picture is %s", path);
    else
        message_log_refuse(&a->view.log, error.message);
    free(path);
}

/* Prints the `screen` event, if it differs from the last one. */
static void report_screen(const app *a, int64_t inputs, tac_buffer *last)
{
    tac_json line = tac_event_begin("screen");
    tac_json_int(&line, "inputs", inputs);
    app_describe(a, &line);
    if (strcmp(tac_buffer_text(&line.text), tac_buffer_text(last)) == 0) {
        tac_buffer_free(&line.text);
        return;
    }
    last->size = 0;
    tac_buffer_append(last, line.text.data, line.text.size);
    tac_line_print(&line);
}

static double seconds_now(void) { return (double)tac_clock_ns() / 1e9; }

/* Waits for an event, the frame that is due, or the next predicted tick. */
static void wait_for_work(const app *a, double due)
{
    double patience = a->session ? session_patience(a->session) : LONGEST_WAIT;
    display_wait(fmin(fmin(due - seconds_now(), patience), LONGEST_WAIT));
}

static void run_window(const launch *l, display *d, app *a)
{
    canvas *c = a->ui.canvas;
    tac_buffer reported = {0};
    int64_t inputs = 0;
    for (double due = 0; !a->done; wait_for_work(a, due)) {
        input in;
        while (!a->transition.kind && display_poll(d, &in)) {
            inputs += in.kind == INPUT_KEY || in.kind == INPUT_RELEASE;
            display_begin(d, c, &a->preferences);
            app_pass(a, in);
        }
        display_set_full_screen(d, a->preferences.values[PREFERENCE_FULL_SCREEN]);
        double now = seconds_now();
        bool moves_on = a->transition.kind;
        if (now >= due || a->session || moves_on) app_advance(a, now);
        if (now < due || moves_on) continue;
        double period = l->rate ? 1.0 / l->rate : display_period(d);
        due = fmax(due + period, now + period / 2);
        for (int tries = 0; !tries || (tries < 3 && c->atlas.full); tries++) {
            display_begin(d, c, &a->preferences);
            app_pass(a, in);
        }
        display_show(d, c);
        if (a->wants_picture) take_picture(a);
        a->wants_picture = false;
        if (l->json) report_screen(a, inputs, &reported);
    }
    tac_buffer_free(&reported);
}

/* What the command line gives is for this run alone, and is not stored. */
static void override_preferences(const launch *l, app *a)
{
    int32_t *values = a->preferences.values;
    if (l->volume >= 0) values[PREFERENCE_VOLUME] = l->volume;
    if (l->size) values[PREFERENCE_FULL_SCREEN] = 0;
    if (!l->name && !*a->settings->name) TAC_LABEL_SET(a->settings->name, tac_user_name());
}

static bool open_window(launch *l, tac_error *error)
{
    int32_t size[2];
    font_backend backend;
    if (!size_parse(l->size ? l->size : "1280x720", size, error) ||
        !tac_password_options_read(&l->password, error))
        return false;
    if (!TAC_LABEL_SET(l->settings.name, l->name) ||
        !TAC_LABEL_SET(l->settings.password, l->password.text ? l->password.text : ""))
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "a name has at most %d bytes and a password %d, of UTF-8 with no control codes",
            TAC_NAME_SIZE - 1, TAC_TEXT_SIZE - 1);
    if (l->port >= 0) TAC_LABEL_SET(l->settings.port, string_of("%d", l->port).text);
    display *d = display_open(size, l->software, error);
    if (!d) return false;
    bool opened = fonts_open(&backend, error);
    if (opened) {
        canvas c;
        canvas_open(&c, backend);
        c.decode = picture_decode;
        app *a = app_create(&c, &l->settings);
        audio_backend audio = a->sound.backend = audio_create();
        override_preferences(l, a);
        a->ui.key_name = display_key_name;
        a->transition = l->transition;
        a->now = seconds_now();
        /* A mistyped name or option is reported on the command line, not in a window. */
        opened = app_run_transition(a, error) ||
                 (error->status != TAC_ERROR_NOT_FOUND && error->status != TAC_ERROR_USAGE);
        if (opened) run_window(l, d, a);
        app_destroy(a);
        audio_destroy(audio);
        canvas_close(&c);
        fonts_close(backend);
    }
    display_close(d);
    return opened;
}

static bool is_address(const char *word)
{
    return strchr(word, ':') && tac_path_kind_of(word) == TAC_PATH_MISSING;
}

static bool plan_play(launch *l, const tac_arguments *arguments, tac_error *error)
{
    const tac_match_options *m = &l->settings.match;
    const char *word = arguments->count ? arguments->words[0] : NULL;
    const char *ending = word ? strrchr(word, '.') : NULL;
    transition *e = &l->transition;
    e->resumes = ending && !strcmp(ending, TAC_REPLAY_EXTENSION);
    if (word && !e->resumes && !is_address(word)) l->settings.game = word;
    if (l->hosts && (l->sandbox || !word || is_address(word)))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--host goes with a GAME or a saved match, and not with --sandbox");
    if (!l->settings.game &&
        (l->sandbox || m->scenario || m->params.count || m->extensions.add_ons.count))
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "--sandbox, --scenario, --param and --mod go with a GAME");
    const char *record = l->settings.record;
    if (record && (l->sandbox || (word && is_address(word))))
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "--record goes with a match that this window starts, and not with --sandbox");
    if (record && !l->settings.overwrite && tac_path_kind_of(record) == TAC_PATH_FILE)
        return tac_fail_file_exists(error, record);
    if (word)
        e->kind = is_address(word) ? TRANSITION_JOIN
                  : l->sandbox     ? TRANSITION_SANDBOX
                  : l->hosts       ? TRANSITION_HOST
                                   : TRANSITION_PLAY;
    e->skips_lobby = e->kind != TRANSITION_HOST;
    return true;
}

static bool plan_watch(launch *l, const tac_arguments *arguments, tac_error *error)
{
    l->transition.kind = is_address(arguments->words[0]) ? TRANSITION_SPECTATE : TRANSITION_WATCH;
    for (int32_t i = 0; i < arguments->count; i++)
        if ((l->transition.kind == TRANSITION_WATCH || i) &&
            tac_path_kind_of(arguments->words[i]) != TAC_PATH_FILE)
            return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "there is no file %s", arguments->words[i]);
    if (l->settings.replay_game && l->transition.kind != TRANSITION_WATCH)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--game goes with a replay");
    return l->transition.kind == TRANSITION_WATCH || arguments->count == 1 ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "only two files can be compared");
}

static int run(launch *l, const tac_usage *usage, tac_arguments *arguments,
               bool (*plan)(launch *, const tac_arguments *, tac_error *))
{
    tac_error error = {0};
    bool parsed = tac_options_parse(usage, arguments);
    bool fits = true;
    for (int32_t i = 0; parsed && i < arguments->count; i++)
        fits &=
            snprintf(i ? l->transition.other : l->transition.source, PATH_SIZE, "%s",
                     arguments->words[i]) < PATH_SIZE ||
            TAC_FAIL(&error, TAC_ERROR_USAGE, "a path has at most %d bytes here", PATH_SIZE - 1);
    l->json = arguments->json;
    int status = !parsed ? arguments->status
                 : fits && plan(l, arguments, &error) && open_window(l, &error)
                     ? TAC_EXIT_SUCCESS
                     : tac_print_failure(l->json, &error);
    tac_match_options_free(&l->settings.match);
    tac_password_options_free(&l->password);
    return status;
}

int window_play(tac_arguments *arguments)
{
    launch l;
    launch_init(&l);
    settings *s = &l.settings;
    const tac_option options[] = {
        {"--host", .help = "Open a lobby for others to join.", .flag = &l.hosts},
        {"--sandbox", .help = "Open the game in the sandbox.", .flag = &l.sandbox},
        {"--players", "N", "Seats for people, in a match that you host (default: 2).",
         .number = &s->players, .low = 1, .high = TAC_MAX_SEATS},
        {"--ai", "N", "Computer seats (default: as many as the scenario needs).",
         .number = &s->computers, .high = TAC_MAX_SEATS - 1},
        {"--ai-level", "LEVEL", TAC_LEVELS_HELP, .text = &s->level},
        {"--speed", "X", "Times the game's tick rate (default: 1).", .text = &s->speed},
        {"--sync", TAC_SYNC_CHOICES,
         "Apply the server's deltas, simulate from its commands, predict as well, or do as the "
         "game says (default: auto).",
         .choice = &s->sync},
        {"--bind", "ADDR", "The IPv4 address to host on (default: all of this machine's).",
         .text = &s->bind},
        {"--port", "P", "The UDP port to host on (default: 8228). 0 picks a free one.",
         .number = &l.port, .high = UINT16_MAX},
        {"--no-password", .help = "Host a saved match with no password, even if it had one.",
         .flag = &s->no_password},
        {"--record", "FILE", "Record the first match here (default: among your replays).",
         .text = &s->record},
        {"--overwrite", .help = "Replace that file if it exists.", .flag = &s->overwrite},
        {"", .table = s->match.content_table},
        {"", .table = s->match.match_table},
        {"", .table = s->match.engine_table},
        {"", .table = l.table},
        {0},
    };
    const tac_usage usage = {"tactus play",
                             "[GAME|HOST:PORT|FILE]",
                             0,
                             1,
                             "Opens the window: at its menu, or in a match of that game against "
                             "the computer, or at that server, or "
                             "where that replay ends. Each match is recorded.",
                             "  tactus play\n  tactus play skirmish --ai 2 --ai-level easy\n  "
                             "tactus play 192.168.1.20:8228\n  tactus play my-game --sandbox\n",
                             options};
    return run(&l, &usage, arguments, plan_play);
}

int window_watch(tac_arguments *arguments)
{
    launch l;
    launch_init(&l);
    const tac_option options[] = {
        {"--game", "GAME",
         "Answer the Why and Log tabs with this game, such as one with <log>s added.",
         .text = &l.settings.replay_game},
        {"", .table = l.table},
        {"", .table = l.settings.match.extensions.module_table},
        {0}};
    const tac_usage usage = {"tactus watch",
                             "FILE [FILE] | HOST:PORT",
                             1,
                             2,
                             "Shows a replay, or a match that is being played. Given two replays, "
                             "or a server's .desync file, it goes "
                             "to the first difference.",
                             "  tactus watch match.tacreplay\n  tactus watch before.tacreplay "
                             "after.tacreplay\n  tactus watch 192.168.1.20:8228\n",
                             options};
    return run(&l, &usage, arguments, plan_watch);
}
