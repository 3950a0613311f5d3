/* Going from screen to screen. */
#include "screens/app.h"

#include <stdio.h>
#include <string.h>

#include "base/text.h"

app *app_create(canvas *c, settings *given)
{
    app *a = TAC_NEW(app);
    a->ui.canvas = c;
    a->settings = given;
    a->screen = "menu";
    a->errand.kind = ERRAND_MENU;
    return a;
}

void preview_close(preview *p)
{
    scene_destroy(p->scene);
    local_close(&p->local);
    tac_content_destroy(p->own_content);
    *p = (preview){0};
}

static void leave(app *a)
{
    preview_close(&a->preview);
    choices_free(&a->choices);
    menu_close(&a->menu);
    session_close(a->session);
    viewing_close(a->viewing);
    sandbox_close(a->sandbox);
    stage_close(&a->stage);
    a->session = NULL;
    a->viewing = NULL;
    a->sandbox = NULL;
    a->paused_for_menu = false;
    a->chat[0] = a->holdup.text[0] = '\0';
}

void app_destroy(app *a)
{
    leave(a);
    free(a->menu.games.items);
    free(a->ui.controls.items);
    free(a);
}

errand *app_go(app *a, errand_kind kind, const char *source)
{
    a->errand = (errand){kind, .tick = -1};
    snprintf(a->errand.source, sizeof a->errand.source, "%s", source);
    return &a->errand;
}

typedef struct command_line {
    tac_words words;
    tac_arena arena;
} command_line;

/* Nothing, if there is no value. */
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

/* The options that apply to a game: all of them to the one that the command line named. */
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

static bool add_new_match(const app *a, const errand *e, command_line *line, tac_error *error)
{
    const settings *given = a->settings;
    tac_match_options options = options_for(a, e->source);
    tac_error mistake = {0};
    tac_content *content = tac_game_open(e->source, &options, keep_first_mistake, &mistake, error);
    if (mistake.status) *error = mistake;
    if (!content) return false;
    tac_seat_range range = tac_content_seats(content);
    tac_content_destroy(content);
    int32_t players = e->kind == ERRAND_PLAY ? 1
                      : given->players > 0   ? given->players
                                             : tac_max(range.min, 2);
    players = tac_min(players, range.max);
    int32_t computers = given->computers >= 0 ? given->computers : tac_max(range.min - players, 0);
    TAC_APPEND(line->words, tac_arena_duplicate(&line->arena, e->source));
    add_option(line, "--players", words_of("%d", players).text);
    add_option(line, "--ai", words_of("%d", computers).text);
    add_option(line, "--scenario", options.scenario);
    add_each(line, "--param", options.params);
    add_each(line, "--mod", options.extensions.add_ons);
    if (options.seed_given)
        add_option(line, "--seed", words_of("%llu", (unsigned long long)options.seed).text);
    if (options.ticks_given) add_option(line, "--ticks", words_of("%d", options.ticks).text);
    return true;
}

/* With --at the match goes on in a new file, and so what was saved stays as it was. */
static bool add_resumption(const errand *e, command_line *line, tac_error *error)
{
    replay_source saved;
    if (!replay_source_open(&saved, e->source, (tac_natives){0}, error)) return false;
    add_option(line, "--resume", e->source);
    add_option(line, "--at",
               words_of("%d", e->tick < 0 ? tac_replay_last_tick(saved.replay) : e->tick).text);
    if (e->seat) add_option(line, "--ai", "0");
    replay_source_close(&saved);
    return true;
}

static bool start_server(const app *a, const errand *e, session *s, tac_error *error)
{
    settings *given = a->settings;
    command_line line = {0};
    const char *address = s->alone ? "127.0.0.1" : given->bind;
    bool started = e->resumes ? add_resumption(e, &line, error) : add_new_match(a, e, &line, error);
    add_each(&line, "--module", given->match.extensions.modules);
    add_option(&line, "--ai-level", given->level);
    add_option(&line, "--speed", given->speed);
    add_option(&line, "--threads", words_of("%d", tac_max(given->match.threads, 1)).text);
    if (given->match.simd == TAC_SIMD_OFF) add_option(&line, "--simd", "off");
    if (given->record && given->overwrite) TAC_APPEND(line.words, "--overwrite");
    add_option(&line, "--when-empty", "end");
    add_option(&line, "--bind", address);
    add_option(&line, "--port", s->alone ? "0" : *given->port ? given->port : NULL);
    if (s->alone) {
        add_option(&line, "--pauses", "1000");
        add_option(&line, "--pause-limit", "86400");
        add_option(&line, "--spectator-delay", "0");
        TAC_APPEND(line.words, "--hidden");
    } else if (*given->name) {
        add_option(&line, "--name", words_of("%.48s's match", given->name).text);
    }
    started = started && hosting_start(&s->hosting, given->record, s->password, &line.words, error);
    if (started) given->record = NULL;
    TAC_LABEL_SET(s->address, address && strcmp(address, "0.0.0.0") != 0 ? address : "127.0.0.1");
    free(line.words.items);
    tac_arena_free(&line.arena);
    return started;
}

static bool open_session(app *a, const errand *e, tac_error *error)
{
    session *s = a->session = TAC_NEW(session);
    s->role = e->kind == ERRAND_SPECTATE ? TAC_ROLE_SPECTATOR : TAC_ROLE_PLAYER;
    s->alone = e->kind == ERRAND_PLAY;
    s->straight = e->straight;
    s->wanted_seat = e->seat;
    s->timeout_ms = 1000 * a->settings->timeout_seconds;
    s->natives = app_natives(a);
    TAC_LABEL_SET(s->name, a->settings->name);
    TAC_LABEL_SET(s->password, s->alone ? "" : a->settings->password);
    TAC_LABEL_SET(s->token, e->other);
    TAC_LABEL_SET(s->address, e->source);
    return e->kind == ERRAND_JOIN || e->kind == ERRAND_SPECTATE || start_server(a, e, s, error);
}

static void give_up(app *a, const char *title, const tac_error *error)
{
    a->trouble = title;
    a->trouble_text = *error;
    leave(a);
}

bool app_do_errand(app *a, tac_error *error)
{
    errand e = a->errand;
    a->errand.kind = ERRAND_NONE;
    if (!e.kind) return true;
    leave(a);
    if (e.kind == ERRAND_MENU) a->menu.page = PAGE_HOME;
    if (e.kind == ERRAND_WATCH)
        a->viewing =
            viewing_open(&a->stage, e.source, *e.other ? e.other : NULL, app_natives(a), error);
    if (e.kind == ERRAND_SANDBOX)
        a->sandbox = sandbox_open(&a->stage, e.source, options_for(a, e.source),
                                  1 + tac_max(a->settings->computers, 0), error);
    bool done = e.kind == ERRAND_WATCH     ? a->viewing != NULL
                : e.kind == ERRAND_SANDBOX ? a->sandbox != NULL
                                           : e.kind == ERRAND_MENU || open_session(a, &e, error);
    if (!done)
        give_up(a,
                e.kind == ERRAND_WATCH ? "The replay cannot be opened" : "The match cannot start",
                error);
    return done;
}

/* One who was in a match is taken to the first page, which offers the seat back. */
static void give_up_session(app *a, const tac_error *error)
{
    const session *s = a->session;
    if (s->admitted) a->menu.page = PAGE_HOME;
    if (!s->admitted)
        give_up(a, s->hosting.log ? "The match cannot start" : "Could not join", error);
    else
        give_up(a,
                error->status == TAC_ERROR_REFUSED ? "You are out of the match"
                                                   : "The server is lost",
                error);
}

void app_advance(app *a, double now)
{
    float seconds = clamp((float)(now - a->now), 0, 0.25F);
    tac_error error = {0};
    a->now = now;
    app_do_errand(a, &error);
    bulletin_age(&a->stage.bulletin, seconds);
    if (a->session) {
        if (!session_advance(a->session, &a->stage, seconds, &error))
            give_up_session(a, &error);
        else
            lobby_advance(a);
    } else if (a->viewing) {
        if (!viewing_advance(a->viewing, &a->stage, seconds, &error))
            give_up(a, "The replay cannot go on", &error);
    } else if (a->sandbox) {
        sandbox_advance(a->sandbox, &a->stage, seconds);
    }
    if (!a->session && !a->viewing && !a->sandbox) menu_advance(a, seconds);
}

static void show_trouble(app *a)
{
    ui *u = &a->ui;
    const char *message = a->trouble_text.message;
    if (!strncmp(message, "refused: ", strlen("refused: "))) message += strlen("refused: ");
    words said = sentence_of(message);
    if (strlen(message) < sizeof said.text - 2) message = said.text;
    box room = ui_dialogue(u, 540, text_height(u->canvas, 492, BODY, message) + 140, a->trouble);
    box buttons = cut_bottom(&room, 32, 0);
    text_wrap(u->canvas, room, BODY, message);
    if (ui_button(u, cut_right(&buttons, 110, 0), "OK", IS_MAIN) || ui_key(u, KEY_ENTER) ||
        ui_key(u, KEY_ESCAPE))
        a->trouble = NULL;
}

void app_pass(app *a, input in)
{
    ui *u = &a->ui;
    ui_begin(u, in, a->now);
    a->done |= ui_take(u, INPUT_CLOSE, 0);
    if (!a->session && ui_take(u, INPUT_FILE, 0)) app_go(a, ERRAND_WATCH, in.text);
    u->blocked = a->trouble;
    if (!a->stage.dialogue) a->confirming = NULL;
    if (a->session)
        (a->stage.scene ? match_pass : lobby_pass)(a);
    else
        (a->viewing ? watch_pass : a->sandbox ? sandbox_pass : menu_pass)(a);
    if (a->trouble) show_trouble(a);
    ui_end(u);
}

box menu_dialogue(app *a, int32_t rows)
{
    box room = ui_dialogue(&a->ui, 320, (float)(80 + 42 * rows), "Menu");
    if (ui_button(&a->ui, cut_top(&room, 34, 8), "Carry on", IS_MAIN))
        a->stage.dialogue = DIALOGUE_NONE;
    return room;
}

bool menu_row(app *a, box *room, const char *label, bool grave)
{
    bool again = a->confirming == label;
    if (!ui_button(&a->ui, cut_top(room, 34, 8),
                   again ? words_of("%s? Click again", label).text : label,
                   again ? IS_ON : IS_PLAIN))
        return false;
    a->confirming = label;
    if (grave && !again) return false;
    a->confirming = NULL;
    return true;
}

void menu_last_rows(app *a, box *room, bool grave)
{
    ui_tip(&a->ui, (box){room->x, room->y, room->w, 34}, "Leave", "Go to the main menu.");
    ui_tip(&a->ui, (box){room->x, room->y + 42, room->w, 34}, "Quit", "Close the window.");
    if (menu_row(a, room, "Leave", grave)) app_go(a, ERRAND_MENU, "");
    a->done |= menu_row(a, room, "Quit", grave);
}
