/* The menu: a column of choices, beside a match that the computer is playing. */
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "games/games.h"
#include "platform/clock.h"
#include "platform/paths.h"
#include "screens/app.h"

enum { COLUMN_WIDTH = 460, PREVIEW_SEED = 3 };

void menu_close(menu *m)
{
    tac_finder_destroy(m->finder);
    free(m->files.items);
    tac_arena_free(&m->paths);
    m->finder = NULL;
    m->server_count = 0;
    memset(&m->files, 0, sizeof m->files);
    m->paths = (tac_arena){0};
    m->scroll.offset = 0;
    m->deleting = 0;
    m->listed = false;
}

static tac_content *load(const app *a, const char *source)
{
    tac_extensions extensions = a->settings->match.extensions;
    if (source != a->settings->game) extensions.add_ons.count = 0;
    return tac_game_load_extended(source, &extensions, (tac_content_desc){0}, &(tac_error){0});
}

static void list_game(app *a, const char *source)
{
    tac_content *content = load(a, source);
    if (!content) return;
    tac_look *look = tac_look_load(tac_content_bundle(content), tac_content_empty_world(content));
    TAC_APPEND(a->menu.games,
               (listed_game){source,
                             string_of("%s", tac_look_get_text(look, TAC_LOOK_ROOT, "title")),
                             string_of("%s", tac_look_get_text(look, TAC_LOOK_ROOT, "about")),
                             tac_content_level_name(content, 1) || source == a->settings->game});
    tac_look_destroy(look);
    tac_content_destroy(content);
}

static void list_games(app *a)
{
    const char *given = a->settings->game;
    if (given) list_game(a, given);
    for (const tac_shipped_game *shipped = tac_shipped_games; shipped->name; shipped++)
        if (!given || strcmp(given, shipped->name) != 0) list_game(a, shipped->name);
}

static void list_files(menu *m, const char *folder)
{
    tac_paths paths = {0};
    user_replays_list(folder, &paths, &m->paths);
    for (int32_t i = 0; i < paths.count; i++) TAC_APPEND(m->files, (listed_file){paths.items[i]});
    free(paths.items);
}

/* A replay goes by its game and its players. A save that has a name goes by that. */
static void describe_file(listed_file *file)
{
    tac_replay_file r;
    tac_buffer about = {0};
    json_t *notes = save_notes_read(file->path);
    const char *name = save_notes_are_automatic(notes) ? "Autosave" : save_notes_name(notes);
    tac_print_time(&about, "%e %b %Y, %H:%M", tac_file_time_ns(file->path));
    const short_string date =
        string_of("%s", tac_buffer_text(&about) + strspn(tac_buffer_text(&about), " "));
    file->title = string_of("A damaged file");
    file->about = name ? string_of("%s. %s", date.text, name) : date;
    if (tac_replay_file_open(&r, file->path, NULL)) {
        const tac_world *world = tac_replay_empty_world(r.replay);
        const char *scenario = tac_bundle_desc(tac_replay_bundle(r.replay)).scenario;
        file->title = string_of(
            "%s, %s, %s", string_of_name(tac_world_game(world)).text, scenario ? scenario : "",
            string_of_time(tac_replay_last_tick(r.replay), tac_world_tick_rate(world)).text);
        for (int32_t seat = 1; seat <= tac_replay_seat_count(r.replay); seat++)
            file->about = string_of("%s%s%s", file->about.text, seat > 1 ? ", " : ". ",
                                    tac_replay_seat_name(r.replay, seat));
    }
    if (r.replay && name && *name) {
        file->about = string_of("%s played. %s", file->title.text, date.text);
        file->title = string_of("%s", name);
    }
    tac_replay_file_close(&r);
    tac_buffer_free(&about);
    json_decref(notes);
}

void menu_open_keys(const app *a, keymap *map)
{
    const menu *m = &a->menu;
    tac_content *content = m->games.count ? load(a, m->games.items[m->game].source) : NULL;
    if (!content) return;
    game_look *look = look_load(tac_content_bundle(content), tac_content_empty_world(content));
    keymap_open_game(map, look, tac_content_empty_world(content));
    look_destroy(look);
    tac_content_destroy(content);
}

static void run_preview(app *a, float seconds)
{
    preview *p = &a->preview;
    menu *m = &a->menu;
    if (p->scene && (m->previewed != m->game || tac_world_ended(scene_world(p->scene))))
        preview_close(p);
    if (!p->own_content && m->games.count) {
        p->own_content = load(a, m->games.items[m->previewed = m->game].source);
        if (p->own_content) preview_start(p, PREVIEW_SEED, 2);
        for (int32_t seat = 1; p->scene && seat <= p->scene->seats; seat++)
            tac_match_set_computer(p->match, seat, 0);
    }
    if (!p->scene) return;
    playback_advance(&p->playback, seconds, p->scene->tick_rate);
    for (int steps = 0; steps < 4 && scene_tick(p->scene) < playback_tick(&p->playback); steps++) {
        tac_match_step(p->match, NULL);
        scene_show(p->scene, tac_match_world(p->match));
    }
    p->playback.time = fmin(p->playback.time, scene_tick(p->scene));
    p->scene->fraction = playback_fraction(&p->playback);
}

void menu_advance(app *a, float seconds)
{
    menu *m = &a->menu;
    if (!m->games.count) list_games(a);
    if (!m->listed) {
        m->listed = true;
        if (m->page == PAGE_SAVES || m->page == PAGE_REPLAYS)
            list_files(m, m->page == PAGE_SAVES ? "saves" : "replays");
        if (m->page == PAGE_JOIN) m->finder = tac_finder_create(NULL, NULL);
        m->rejoin.kind = session_load_token(m->rejoin.source, m->rejoin.other) ? TRANSITION_JOIN
                                                                               : TRANSITION_NONE;
    }
    if (m->finder) m->servers = tac_finder_poll(m->finder, 0, &m->server_count);
    run_preview(a, seconds);
}

static void turn_to(menu *m, page next)
{
    menu_close(m);
    m->page = next;
    m->path[0] = '\0';
}

/* Draws a button that has a title and a description. */
static bool entry(ui *u, box b, const char *title, const char *about, int state)
{
    bool clicked = ui_blank_button(u, b, title, state);
    b = box_inset(b, 14, 8);
    text_put(u->canvas, cut_top(&b, 20, 1),
             (pen){14,
                   state & IS_OFF  ? DIM
                   : state & IS_ON ? ACCENT
                                   : INK,
                   FACE_BOLD},
             title);
    if (b.h < 2 * line_height(SMALL))
        text_put(u->canvas, b, SMALL, about);
    else
        text_wrap(u->canvas, b, SMALL, about);
    return clicked;
}

/* `if_empty` says what it means to leave the field empty. */
static void labelled_field(ui *u, box row, const char *label, const char *if_empty, char *text,
                           size_t size, int flags)
{
    text_put(u->canvas, cut_left(&row, 96, 0), QUIET, label);
    ui_field(u, row, label, text, size, flags | FIELD_LABELLED);
    if (!*text && u->focus != text) text_put(u->canvas, box_inset(row, 8, 0), QUIET, if_empty);
}

void name_field(app *a, box b)
{
    char *name = a->settings->name;
    const short_string before = string_of("%s", name);
    ui_field(&a->ui, b, "Your name", name, sizeof a->settings->name, FIELD_LABELLED);
    if (strcmp(before.text, name) != 0) app_store_name(a, name);
}

static void home_page(app *a, box room)
{
    static const struct {
        page page;
        const char *title, *about;
    } entries[] = {
        {PAGE_PLAY, "Play the computer", "On this machine alone."},
        {PAGE_HOST, "Host a match", "For others on your network to join."},
        {PAGE_JOIN, "Join a match", "From the list, or by its address."},
        {PAGE_SAVES, "Resume a match", "Carry on from where you saved."},
        {PAGE_REPLAYS, "Open a replay", "Watch any match that you have played."},
        {PAGE_SANDBOX, "Sandbox", "Place things, change their rules, and see what happens."},
    };
    ui *u = &a->ui;
    box last = cut_bottom(&room, 34, 12);
    a->done |= ui_button(u, cut_right(&last, 60, 6), "Quit", IS_PLAIN);
    if (ui_button(u, cut_right(&last, 84, 12), "Settings", IS_PLAIN))
        a->view.dialog = DIALOG_SETTINGS;
    text_put(u->canvas, cut_left(&last, 80, 0), QUIET, "Your name");
    name_field(a, last);
    if (a->menu.rejoin.kind &&
        entry(u, cut_top(&room, 54, 8), "Rejoin",
              string_of("Go back to your match at %s.", a->menu.rejoin.source).text, IS_ON))
        a->transition = a->menu.rejoin;
    for (int32_t i = 0; i < TAC_COUNT(entries); i++)
        if (entry(u, cut_top(&room, 54, 8), entries[i].title, entries[i].about, IS_PLAIN))
            turn_to(&a->menu, entries[i].page);
}

static void games_page(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    menu *m = &a->menu;
    settings *given = a->settings;
    transition_kind kind = m->page == PAGE_PLAY   ? TRANSITION_PLAY
                           : m->page == PAGE_HOST ? TRANSITION_HOST
                                                  : TRANSITION_SANDBOX;
    if (kind == TRANSITION_HOST) {
        labelled_field(u, cut_bottom(&room, 30, 8), "Port", "Automatic", given->port,
                       sizeof given->port, 0);
        labelled_field(u, cut_bottom(&room, 30, 8), "Password", "None", given->password,
                       sizeof given->password, FIELD_SECRET);
    }
    box list = ui_scroll_begin(u, room, &m->scroll);
    bool goes = false;
    for (int32_t i = 0; i < m->games.count; i++) {
        if (kind == TRANSITION_PLAY && !m->games.items[i].is_offered_alone) {
            if (m->game == i) m->game = 0;
            continue;
        }
        if (!entry(u, cut_top(&list, 70, 8), m->games.items[i].title.text,
                   m->games.items[i].about.text, m->game == i ? IS_ON : IS_PLAIN))
            continue;
        goes = u->doubled;
        m->game = i;
    }
    ui_scroll_end(u, room, &m->scroll, list);
    goes |= ui_button(u, cut_right(&buttons, 130, 0), "Next", m->games.count ? IS_MAIN : IS_OFF) ||
            ui_key(u, KEY_ENTER);
    if (goes && m->games.count) app_go(a, kind, m->games.items[m->game].source);
}

static void draw_server(app *a, box row, const tac_found_server *server)
{
    const tac_advert *ad = &server->advert;
    short_string about =
        string_of("%s, %s. %s, with %d of %d slots open.%s", string_of_name(ad->game).text,
                  ad->scenario, ad->stage == TAC_STAGE_LOBBY ? "Not started" : "Being played",
                  ad->open_seats, ad->seats, ad->has_password ? " Needs a password." : "");
    if (!server->compatible)
        about = string_of("It runs Tactus %s, which this one cannot talk to.", ad->version);
    int state = !server->compatible                        ? IS_OFF
                : strcmp(a->menu.address, server->address) ? IS_PLAIN
                                                           : IS_ON;
    if (entry(&a->ui, row, ad->name, about.text, state)) {
        TAC_LABEL_SET(a->menu.address, server->address);
        if (a->ui.doubled)
            app_go(a, ad->open_seats ? TRANSITION_JOIN : TRANSITION_SPECTATE, server->address);
    }
    text_put(a->ui.canvas, (box){row.x, row.y + 8, row.w - 14, 20}, pen_at(SMALL, ALIGN_RIGHT),
             server->address);
}

static void join_page(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    menu *m = &a->menu;
    labelled_field(u, cut_bottom(&room, 30, 8), "Password", "None", a->settings->password,
                   sizeof a->settings->password, FIELD_SECRET);
    box row = cut_bottom(&room, 30, 12);
    text_put(u->canvas, cut_left(&row, 96, 0), QUIET, "Address");
    bool joins = ui_field(u, row, "host:port", m->address, sizeof m->address, 0);
    box list = ui_scroll_begin(u, room, &m->scroll);
    for (int32_t i = 0; i < m->server_count; i++)
        draw_server(a, cut_top(&list, 54, 6), &m->servers[i]);
    if (!m->server_count)
        text_wrap(u->canvas, list, QUIET,
                  m->finder ? "Looking for matches on your network. None has answered yet."
                            : "This network cannot be searched. Type an address below.");
    ui_scroll_end(u, room, &m->scroll, list);
    joins |= ui_button(u, cut_right(&buttons, 110, 8), "Join", *m->address ? IS_MAIN : IS_OFF);
    if (joins && *m->address) app_go(a, TRANSITION_JOIN, m->address);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Watch", *m->address ? IS_PLAIN : IS_OFF))
        app_go(a, TRANSITION_SPECTATE, m->address);
}

static void ask_to_delete(app *a)
{
    ui *u = &a->ui;
    menu *m = &a->menu;
    const listed_file *file = &m->files.items[m->deleting - 1];
    box room = ui_dialog(u, 520, 196, "Delete this save?");
    box buttons = cut_bottom(&room, 32, 0);
    text_put(u->canvas, cut_top(&room, 22, 0), STRONG, file->title.text);
    text_put(u->canvas, cut_top(&room, 22, 0), QUIET, file->about.text);
    const bool deletes = ui_button(u, cut_right(&buttons, 110, 8), "Delete", IS_MAIN);
    if (ui_button(u, cut_right(&buttons, 110, 0), "Cancel", IS_PLAIN) || ui_key(u, KEY_ESCAPE))
        m->deleting = 0;
    if (!deletes) return;
    if (!save_delete(file->path)) {
        a->error_title = "The save is not deleted";
        tac_error_set(&a->error, TAC_ERROR_DISK, "The system would not remove %s", file->path);
    }
    if (!strcmp(m->path, file->path)) m->path[0] = '\0';
    const scroll kept = m->scroll;
    menu_close(m);
    m->scroll = kept;
}

static void files_page(app *a, box room, box buttons)
{
    ui *u = &a->ui;
    menu *m = &a->menu;
    bool saves = m->page == PAGE_SAVES;
    bool opens =
        ui_field(u, cut_bottom(&room, 30, 12), "Or type a file's path", m->path, sizeof m->path, 0);
    box list = ui_scroll_begin(u, room, &m->scroll);
    for (int32_t i = 0; i < m->files.count; i++) {
        listed_file *file = &m->files.items[i];
        box b = cut_top(&list, 54, 6);
        if (!boxes_overlap(b, room)) continue;
        if (!*file->title.text) describe_file(file);
        if (saves) {
            const box cross = box_inset(cut_right(&b, 30, 2), 0, 12);
            ui_tip(u, cross, "Delete this save", "");
            if (ui_icon_button(u, cross, TAC_ICON_CANCEL,
                               string_of("Delete %s", file->title.text).text, IS_FLAT))
                m->deleting = i + 1;
        }
        if (!entry(u, b, file->title.text, file->about.text,
                   strcmp(m->path, file->path) ? IS_PLAIN : IS_ON))
            continue;
        snprintf(m->path, sizeof m->path, "%s", file->path);
        opens = u->doubled;
    }
    if (!m->files.count)
        text_wrap(u->canvas, list, QUIET,
                  saves ? "Nothing is saved yet. During a match, choose Menu and then Save."
                        : "Each match that you play is listed here. You can also drop a replay on "
                          "this window.");
    ui_scroll_end(u, room, &m->scroll, list);
    opens |= ui_button(u, cut_right(&buttons, 110, 8), saves ? "Resume" : "Open",
                       *m->path ? IS_MAIN : IS_OFF);
    if (opens && *m->path)
        app_go(a, saves ? TRANSITION_PLAY : TRANSITION_WATCH, m->path)->resumes = saves;
    if (saves && ui_button(u, cut_right(&buttons, 150, 0), "Host it for others",
                           *m->path ? IS_PLAIN : IS_OFF))
        app_go(a, TRANSITION_HOST, m->path)->resumes = true;
}

static void draw_backdrop(app *a, box port)
{
    canvas *c = a->ui.canvas;
    scene *s = a->preview.scene;
    canvas_fill(c, c->bounds, NIGHT);
    if (!s) return;
    c->clip = s->camera.port = port;
    scene_go_home(s, 1);
    s->camera.centre = a->preview.centred ? a->preview.centre : s->camera.centre;
    a->preview.centre = s->camera.centre;
    a->preview.centred = true;
    camera_fill(&s->camera, s->extent);
    scene_draw(s, c, NULL);
    c->clip = c->bounds;
}

void menu_pass(app *a)
{
    static const char *const titles[] = {"Tactus",       "Play the computer", "Host a match",
                                         "Sandbox",      "Join a match",      "Resume a match",
                                         "Open a replay"};
    ui *u = &a->ui;
    canvas *c = u->canvas;
    page shown = a->menu.page;
    box port = c->bounds;
    box room = cut_left(&port, COLUMN_WIDTH, 0);
    a->screen = "menu";
    u->blocked |= a->menu.deleting > 0;
    draw_backdrop(a, port);
    canvas_fill(c, room, PANEL);
    canvas_fill(c, (box){room.w - 1, 0, 1, room.h}, RULE);
    room = box_inset(room, 36, max_float((room.h - 720) / 2, 0) + 32);
    if (shown == PAGE_HOME) {
        text_put(c, cut_top(&room, 60, 0), (pen){44, INK, FACE_BOLD}, titles[shown]);
        text_put(c, cut_top(&room, 22, 34), pen_in(BODY, ACCENT),
                 "Play it, replay it, and see why.");
        home_page(a, room);
        return;
    }
    text_put(c, cut_top(&room, 60, 16), (pen){28, INK, FACE_BOLD}, titles[shown]);
    box buttons = cut_bottom(&room, 34, 16);
    box back = cut_left(&buttons, 90, 0);
    (shown == PAGE_JOIN    ? join_page
     : shown >= PAGE_SAVES ? files_page
                           : games_page)(a, room, buttons);
    if (ui_button(u, back, "Back", IS_PLAIN) || ui_key(u, KEY_ESCAPE)) turn_to(&a->menu, PAGE_HOME);
    if (a->menu.deleting) ask_to_delete(a);
}
