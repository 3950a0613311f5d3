/* Going from screen to screen. */
#include "screens/app.h"

#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "cli/recording.h"
#include "source/save_notes.h"

app *app_create(canvas *c, settings *given)
{
    app *a = TAC_NEW(app);
    a->ui.canvas = c;
    a->settings = given;
    a->screen = "menu";
    sound_player_init(&a->sound);
    preferences_open(&a->preferences);
    keymap_open_window(&a->keys);
    a->ui.keys = &a->keys;
    a->ui.game_keys = &a->view.keys;
    if (!*given->name) TAC_LABEL_SET(given->name, a->preferences.name);
    a->transition.kind = TRANSITION_MENU;
    return a;
}

void preview_start(preview *p, uint64_t seed, int32_t seats)
{
    TAC_ASSERT(p->own_content && !p->match);
    seats = tac_min(tac_max(tac_max(seats, 1), tac_content_min_seats(p->own_content)),
                    tac_content_max_seats(p->own_content));
    p->match = tac_match_create(&(tac_sim_desc){p->own_content, seed, seats}, NULL);
    if (p->match) p->scene = scene_of_match(p->match);
}

void preview_close(preview *p)
{
    scene_destroy(p->scene);
    tac_match_destroy(p->match);
    tac_content_destroy(p->own_content);
    *p = (preview){0};
}

static void leave(app *a)
{
    preview_close(&a->preview);
    choices_free(&a->choices);
    menu_close(&a->menu);
    settings_close(&a->settings_dialog);
    local_match_destroy(a->local);
    saving_close(&a->saving);
    session_close(a->session);
    replay_player_close(a->replay);
    sandbox_close(a->sandbox);
    match_view_close(&a->view);
    a->local = NULL;
    a->session = NULL;
    a->replay = NULL;
    a->sandbox = NULL;
    a->paused_for_menu = false;
    a->chat[0] = a->status_line.text[0] = '\0';
}

void app_destroy(app *a)
{
    leave(a);
    parking_close(a);
    preferences_close(&a->preferences);
    keymap_close(&a->keys);
    free(a->menu.games.items);
    free(a->ui.controls.items);
    free(a);
}

transition *app_go(app *a, transition_kind kind, const char *source)
{
    a->transition = (transition){kind, .tick = -1};
    snprintf(a->transition.source, sizeof a->transition.source, "%s", source);
    return &a->transition;
}

typedef struct command_line {
    tac_words words;
    tac_arena arena;
} command_line;

/* Adds an option with its value. If the value is NULL, it adds nothing. */
static void add_option(command_line *line, const char *name, const char *value)
{
    if (!value) return;
    TAC_APPEND(line->words, name);
    TAC_APPEND(line->words, tac_arena_duplicate(&line->arena, value));
}

static void add_each(command_line *line, const char *name, tac_words values)
{
    for (int32_t i = 0; i < values.count; i++) add_option(line, name, values.items[i]);
}

/* The scenario, parameters and add-ons apply only to the game that the command line named. */
static tac_match_options options_for(const app *a, const char *game)
{
    tac_match_options options = a->settings->match;
    if (a->settings->game && !strcmp(game, a->settings->game)) return options;
    options.scenario = NULL;
    options.params.count = options.extensions.add_ons.count = 0;
    return options;
}

static void keep_first_mistake(void *context, const tac_diagnostic *d)
{
    tac_error *first = context;
    if (!d->is_warning && !first->status)
        tac_error_set(first, TAC_ERROR_CONTENT, "%s:%d:%d: %s", d->file, d->line, d->column,
                      d->message);
}

static bool add_new_match(const app *a, const transition *e, command_line *line, tac_error *error)
{
    const settings *given = a->settings;
    tac_match_options options = options_for(a, e->source);
    tac_error mistake = {0};
    tac_content *content = tac_game_open(e->source, &options, keep_first_mistake, &mistake, error);
    if (mistake.status) *error = mistake;
    if (!content) return false;
    int32_t min_seats = tac_content_min_seats(content);
    int32_t max_seats = tac_content_max_seats(content);
    tac_content_destroy(content);
    int32_t players = e->kind == TRANSITION_PLAY ? 1
                      : given->players > 0       ? given->players
                                                 : tac_max(min_seats, 2);
    players = tac_min(players, max_seats);
    int32_t computers = given->computers >= 0 ? given->computers : tac_max(min_seats - players, 0);
    TAC_APPEND(line->words, tac_arena_duplicate(&line->arena, e->source));
    add_option(line, "--players", string_of("%d", players).text);
    add_option(line, "--ai", string_of("%d", computers).text);
    add_option(line, "--scenario", options.scenario);
    add_each(line, "--param", options.params);
    add_each(line, "--mod", options.extensions.add_ons);
    if (options.seed_given)
        add_option(line, "--seed", string_of("%llu", (unsigned long long)options.seed).text);
    if (options.ticks_given) add_option(line, "--ticks", string_of("%d", options.ticks).text);
    return true;
}

/* Beside a replay that has tokens, a server would wait for its old players, and open no lobby. */
static bool has_tokens(const char *replay)
{
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s" TAC_TOKENS_SUFFIX, replay);
    const bool found = tac_path_kind_of(tac_buffer_text(&path)) != TAC_PATH_MISSING;
    tac_buffer_free(&path);
    return found;
}

/* The server records to a new file, so the saved match is left unchanged. That file starts with a
 * copy of the old one, unless --at is given. The match keeps its settings, except those that the
 * window would not show, and those that depend on whether it plays alone or hosts. */
static bool add_resumption(app *a, const transition *e, command_line *line, tac_error *error)
{
    static const char *const resets[] = {"bind",         "port",          "hidden",
                                         "name",         "pauses",        "pause-limit",
                                         "after-match",  "admit-standby", "spectator-delay",
                                         "fog-lockstep", "late-join"};
    for (int32_t i = 0; i < TAC_COUNT(resets); i++) add_option(line, "--reset", resets[i]);
    /* A replay that is taken over is often of computers, who played unclocked to a set tick. */
    if (e->seat) {
        add_option(line, "--reset", "speed");
        add_option(line, "--reset", "ticks");
    }
    if (e->kind == TRANSITION_PLAY || (a->settings->no_password && !*a->settings->password))
        TAC_APPEND(line->words, "--no-password");
    tac_replay_file saved;
    if (!tac_replay_file_open(&saved, e->source, error)) return false;
    add_option(line, "--resume", e->source);
    const int32_t tick = e->tick < 0 ? tac_replay_last_tick(saved.replay) : e->tick;
    /* Without --at, a --record of the same file would be appended to. */
    const char *record = a->settings->record;
    if (e->tick >= 0 || has_tokens(e->source) || (record && tac_same_file(record, e->source)))
        add_option(line, "--at", string_of("%d", tick).text);
    if (e->tick < 0) saving_resume(a, e->source, tick);
    if (e->seat) add_option(line, "--ai", "0");
    tac_replay_file_close(&saved);
    return true;
}

static bool start_server(app *a, const transition *e, session *s, tac_error *error)
{
    settings *given = a->settings;
    command_line line = {0};
    const char *address = s->single_player ? "127.0.0.1" : given->bind;
    bool started =
        e->resumes ? add_resumption(a, e, &line, error) : add_new_match(a, e, &line, error);
    add_each(&line, "--module", given->match.extensions.modules);
    /* A save that is chosen in the menu keeps its own levels and speed. */
    const bool is_from_menu = e->resumes && !e->is_first && !e->seat;
    const tac_fixed saved_speed = save_notes_speed(a->saving.resumed);
    add_option(&line, "--ai-level", is_from_menu ? NULL : given->level);
    add_option(&line, "--speed",
               saved_speed && (is_from_menu || !given->speed) ? tac_fixed_format(saved_speed).text
                                                              : given->speed);
    add_option(&line, "--threads", string_of("%d", tac_max(given->match.threads, 1)).text);
    if (given->match.simd == TAC_SIMD_OFF) add_option(&line, "--simd", "off");
    if (given->record && given->overwrite) TAC_APPEND(line.words, "--overwrite");
    add_option(&line, "--when-empty", "end");
    add_option(&line, "--when-host-leaves", "exit");
    add_option(&line, "--after-match", "lobby");
    add_option(&line, "--bind", address);
    add_option(&line, "--port", s->single_player ? "0" : *given->port ? given->port : NULL);
    if (s->single_player) {
        add_option(&line, "--pauses", "1000");
        add_option(&line, "--pause-limit", "86400");
        add_option(&line, "--spectator-delay", "0");
        TAC_APPEND(line.words, "--hidden");
    } else if (*given->name) {
        add_option(&line, "--name", string_of("%.48s's match", given->name).text);
    }
    started = started && hosting_start(&s->hosting, given->record, s->password, &line.words, error);
    if (started) given->record = NULL;
    s->hosting.busy_port = *given->port ? BUSY_PORT_WAITS : BUSY_PORT_TAKES_ANOTHER;
    if (started)
        a->local = e->resumes ? saving_watch_game(a, e->source, address)
                              : local_match_create(e->source, options_for(a, e->source), address);
    TAC_LABEL_SET(s->address, address && strcmp(address, "0.0.0.0") != 0 ? address : "127.0.0.1");
    free(line.words.items);
    tac_arena_free(&line.arena);
    return started;
}

static bool open_session(app *a, const transition *e, tac_error *error)
{
    session *s = a->session = TAC_NEW(session);
    s->role = e->kind == TRANSITION_SPECTATE ? TAC_ROLE_SPECTATOR : TAC_ROLE_PLAYER;
    s->single_player = e->kind == TRANSITION_PLAY;
    s->skips_lobby = e->skips_lobby;
    s->wanted_seat = e->seat;
    s->timeout_ms = 1000 * a->settings->timeout_seconds;
    s->sync = (tac_sync)a->settings->sync;
    s->link = (tac_link_options){a->settings->link.lag_ms, a->settings->link.loss_percent};
    s->natives = app_natives(a);
    TAC_LABEL_SET(s->name, a->settings->name);
    TAC_LABEL_SET(s->password, s->single_player ? "" : a->settings->password);
    TAC_LABEL_SET(s->token, e->other);
    TAC_LABEL_SET(s->address, e->source);
    return e->kind == TRANSITION_JOIN || e->kind == TRANSITION_SPECTATE ||
           start_server(a, e, s, error);
}

static void give_up(app *a, const char *title, const tac_error *error)
{
    a->error_title = title;
    a->error = *error;
    leave(a);
}

static bool use_replay_game(app *a, tac_error *error)
{
    const char *game = a->settings->replay_game;
    a->settings->replay_game = NULL;
    return !game || replay_player_use_game(a->replay, game, &a->settings->match.extensions, error);
}

bool app_run_transition(app *a, tac_error *error)
{
    transition e = a->transition;
    a->transition.kind = TRANSITION_NONE;
    if (!e.kind) return true;
    parking_begin(a, &e);
    if (a->session) session_stop_hosting(a->session);
    leave(a);
    if (e.kind == TRANSITION_MENU) a->menu.page = PAGE_HOME;
    if (e.kind == TRANSITION_WATCH)
        a->replay = replay_player_open(&a->view, e.source, *e.other ? e.other : NULL,
                                       app_natives(a), error);
    if (e.kind == TRANSITION_SANDBOX)
        a->sandbox = sandbox_open(&a->view, e.source, options_for(a, e.source),
                                  1 + tac_max(a->settings->computers, 0), error);
    bool done = e.kind == TRANSITION_WATCH ? a->replay && use_replay_game(a, error)
                : e.kind == TRANSITION_SANDBOX
                    ? a->sandbox != NULL
                    : e.kind == TRANSITION_MENU || open_session(a, &e, error);
    if (!done)
        give_up(a,
                e.kind == TRANSITION_WATCH ? "The replay cannot be opened"
                                           : "The match cannot start",
                error);
    return done;
}

/* A player who had been admitted goes to the home page, which offers to rejoin. */
static void give_up_session(app *a, const tac_error *error)
{
    const session *s = a->session;
    if (s->admitted) a->menu.page = PAGE_HOME;
    if (!s->admitted)
        give_up(a, s->hosting.log ? "The match cannot start" : "Could not join", error);
    else
        give_up(a,
                error->status != TAC_ERROR_REFUSED ? "The server is lost"
                : a->view.scene                    ? "You are out of the match"
                                                   : "You are out of the lobby",
                error);
}

/* Whether the user is dragging along a timeline, or playing it faster than the match ran. */
static bool is_seeking(const app *a)
{
    const playback *p = a->replay                             ? &a->replay->playback
                        : a->sandbox                          ? &a->sandbox->playback
                        : a->session && a->session->spectator ? &a->session->spectator->playback
                                                              : NULL;
    return p && (p->scrubbing || (p->speed_log2 > 0 && !p->paused));
}

/* A story stands still behind a dialog and in a pause of a replay. At speed, it could only fall
 * behind. */
static void advance_story(app *a, float seconds)
{
    if (is_seeking(a))
        story_drop(a->view.scene);
    else if (!a->view.dialog && !(a->replay && a->replay->playback.paused))
        story_advance(a->view.scene, seconds, a->view.orders.seat);
}

void app_advance(app *a, double now)
{
    float seconds = clamp((float)(now - a->now), 0, 0.25F);
    tac_error error = {0};
    a->now = now;
    app_run_transition(a, &error);
    parking_advance(a, seconds);
    message_log_age(&a->view.log, seconds);
    if (a->view.scene) sound_queue_orders(a->view.scene, a->view.orders.out);
    if (a->session) {
        if (!(a->local ? local_match_advance(a->local, &a->session, &a->view, seconds, &error)
                       : session_advance(a->session, &a->view, seconds, &error)))
            give_up_session(a, &error);
        else
            lobby_advance(a);
    } else if (a->replay) {
        if (!replay_player_advance(a->replay, &a->view, seconds, &error))
            give_up(a, "The replay cannot go on", &error);
    } else if (a->sandbox) {
        sandbox_advance(a->sandbox, &a->view, seconds);
    }
    if (!a->session && !a->replay && !a->sandbox) menu_advance(a, seconds);
    if (a->session) saving_advance(a, seconds);
    app_advance_preferences(a, seconds);
    if (a->view.scene) advance_story(a, seconds);
    sound_player_advance(&a->sound, a->view.scene, seconds, is_seeking(a));
}

static void show_error(app *a)
{
    ui *u = &a->ui;
    const char *message = reason_of(&a->error);
    short_string said = sentence_of(message);
    if (strlen(message) < sizeof said.text - 2) message = said.text;
    box room = ui_dialog(u, 540, text_height(u->canvas, 492, BODY, message) + 140, a->error_title);
    box buttons = cut_bottom(&room, 32, 0);
    text_wrap(u->canvas, room, BODY, message);
    if (ui_button(u, cut_right(&buttons, 110, 0), "OK", IS_MAIN) || ui_key(u, KEY_ENTER) ||
        ui_key(u, KEY_ESCAPE))
        a->error_title = NULL;
}

/* Returns false if nothing is at stake, or if the user has been asked already. */
static bool ask_to_close(app *a)
{
    if (a->parked) return parking_ask_to_close(a);
    return a->session && (a->view.scene ? game_menu_ask_to_leave(a, true) : lobby_ask_to_close(a));
}

void app_pass(app *a, input in)
{
    TAC_ASSERT((a->session != NULL) + (a->replay != NULL) + (a->sandbox != NULL) <= 1);
    ui *u = &a->ui;
    app_apply_preferences(a);
    drop_stray_click(a, &in);
    hotkeys_track(&a->keys, &in);
    /* A mouse or a stick sends hundreds of these a second. Only the choice of a binding acts on
     * any of them. */
    if (in.kind == INPUT_PHYSICAL && !control_pressed(&in) &&
        !(a->settings_dialog.rebinding.row && in.physical >= TAC_PAD_LEFT_X)) {
        controls_move_mouse(&a->view.controls, u->canvas,
                            point_scale(in.pointer, 1 / u->canvas->scale));
        controls_take(&a->view.controls, a->view.scene, &in);
        return;
    }
    ui_begin(u, in, a->now);
    a->done |= ui_take(u, INPUT_QUIT, 0) || (ui_take(u, INPUT_CLOSE, 0) && !ask_to_close(a));
    if (!a->session && ui_take(u, INPUT_FILE, 0)) app_go(a, TRANSITION_WATCH, in.text);
    app_take_window_keys(a);
    /* Dialogs unblock input for themselves, so the event is kept from them for the error's sake. */
    const bool has_error = a->error_title;
    const input_kind kind = u->in.kind;
    if (has_error) u->in.kind = INPUT_NONE;
    u->blocked = has_error || (a->view.dialog && !a->view.scene);
    if (!a->view.dialog) a->confirming = NULL;
    if (a->session)
        (a->view.scene ? match_pass : lobby_pass)(a);
    else
        (a->replay ? watch_pass : a->sandbox ? sandbox_pass : menu_pass)(a);
    if (a->session) saving_pass(a);
    settings_pass(a);
    if (has_error) u->in.kind = kind;
    if (a->error_title) show_error(a);
    ui_end(u);
}

box menu_dialog(app *a, int32_t rows)
{
    box room = ui_dialog(&a->ui, 320, (float)(80 + 42 * rows), "Menu");
    if (ui_button(&a->ui, cut_top(&room, 34, 8), "Continue", IS_MAIN)) a->view.dialog = DIALOG_NONE;
    return room;
}

bool menu_row(app *a, box *room, const char *label, bool needs_confirming)
{
    bool again = a->confirming == label;
    if (!ui_button(&a->ui, cut_top(room, 34, 8),
                   again ? string_of("%s? Click again", label).text : label,
                   again ? IS_ON : IS_PLAIN))
        return false;
    a->confirming = label;
    if (needs_confirming && !again) return false;
    a->confirming = NULL;
    return true;
}

void menu_last_rows(app *a, box *room, bool needs_confirming)
{
    if (menu_row(a, room, "Settings", false)) a->view.dialog = DIALOG_SETTINGS;
    ui_tip(&a->ui, (box){room->x, room->y, room->w, 34}, "Leave", "Go to the main menu.");
    ui_tip(&a->ui, (box){room->x, room->y + 42, room->w, 34}, "Quit", "Close the window.");
    if (menu_row(a, room, "Leave", needs_confirming)) app_go(a, TRANSITION_MENU, "");
    a->done |= menu_row(a, room, "Quit", needs_confirming);
}
