/* The whole window, apart from SDL: which screen is open, and what it shows. */
#ifndef TACTUS_WINDOW_SCREENS_APP_H
#define TACTUS_WINDOW_SCREENS_APP_H

#include "base/json.h"
#include "cli/match.h"
#include "screens/lobby.h"
#include "screens/saving.h"
#include "screens/settings.h"
#include "screens/timeline.h"
#include "settings/preferences.h"
#include "sound/player.h"
#include "source/local_match.h"
#include "source/replay_player.h"
#include "source/sandbox.h"
#include "source/session.h"

enum { PATH_SIZE = 1024 };

/* The settings of this run come from the command line, and the menus change some of them. Those
 * that are kept between runs are `preferences`. */
typedef struct settings {
    const char *game; /* to which the scenario, the parameters and the add-ons apply; may be NULL */
    tac_match_options match;
    const char *replay_game; /* answers the inspector for the first replay shown; may be NULL */
    const char *bind, *level, *speed; /* may be NULL */
    const char *record; /* where the next match is recorded, or NULL for the default */
    bool overwrite;
    bool no_password;           /* a saved match that had a password may be hosted without one */
    int32_t players, computers; /* -1 if they are not given */
    int32_t timeout_seconds;    /* 0 for the default */
    int32_t sync;               /* a tac_sync */
    tac_link_options link;
    char name[TAC_NAME_SIZE], password[TAC_TEXT_SIZE], port[8];
} settings;

typedef enum transition_kind {
    TRANSITION_NONE,
    TRANSITION_MENU,
    TRANSITION_PLAY, /* a single-player match */
    TRANSITION_HOST,
    TRANSITION_JOIN,
    TRANSITION_SPECTATE,
    TRANSITION_WATCH,
    TRANSITION_SANDBOX,
} transition_kind;

/* A change of screen. It runs between passes, so that no pass has its state freed under it. */
typedef struct transition {
    transition_kind kind;
    char source[PATH_SIZE]; /* a game, an address or a replay */
    char other[PATH_SIZE];  /* a second replay, or a seat's token */
    bool skips_lobby;       /* start without waiting in the lobby */
    bool resumes;           /* go on from `tick` of the replay, or with -1 from its end */
    int32_t tick, seat;
    bool is_first; /* the command line asked for it */
} transition;

/* A match that is only for show, behind the menu or in the lobby. A zeroed struct is none. */
typedef struct preview {
    tac_content *own_content;
    tac_match *match;
    scene *scene;
    playback playback;
    bool centred;
    point centre;
} preview;

typedef struct listed_game {
    const char *source;
    short_string title, about;
    bool is_offered_alone; /* it has a computer player, or the command line named it */
} listed_game;

typedef struct listed_file {
    const char *path;
    short_string title, about; /* empty until it has been opened */
} listed_file;

typedef enum page {
    PAGE_HOME,
    PAGE_PLAY,
    PAGE_HOST,
    PAGE_SANDBOX,
    PAGE_JOIN,
    PAGE_SAVES,
    PAGE_REPLAYS
} page;

typedef struct menu {
    page page;
    bool listed; /* the page's files or servers have been listed */
    TAC_ARRAY(listed_game) games;
    int32_t game, previewed; /* indexes in `games` */
    TAC_ARRAY(listed_file) files;
    tac_arena paths;
    int32_t deleting; /* 1 + the index of the file that the user is asked about, or 0 */
    tac_finder *finder;
    const tac_found_server *servers;
    int32_t server_count;
    scroll scroll;
    char address[128], path[PATH_SIZE];
    transition rejoin;
} menu;

/* A session that stays connected while its user watches the last match's replay. */
typedef struct parked_session {
    session *session;
    local_match *local;
    match_view view;
} parked_session;

/* What the user is being asked: the screen, and the dialog or question that is over it. */
typedef struct prompt {
    const void *source, *scene, *error_title, *confirming, *rebinding;
    int32_t dialog, page, deleting, lobby_question;
    bool asks_to_replace;
} prompt;

typedef struct app {
    ui ui;
    settings *settings;
    preferences preferences;
    keymap keys; /* the window's */
    transition transition;
    bool done;
    bool wants_picture; /* whoever shows the next frame takes one, and clears this */
    double now;
    short_string status_line; /* why a live match is stalled, what a replay lacks, or "" */
    const char *screen;       /* the name of the screen that the last pass drew */
    const char *error_title;  /* of the error dialog, or NULL if that is closed */
    tac_error error;

    menu menu;
    choices choices;
    preview preview;
    match_view view;
    sound_player sound;
    settings_dialog settings_dialog;
    saving saving;
    /* At most one of these three is open. */
    session *session;
    replay_player *replay;
    sandbox *sandbox;
    local_match *local;     /* NULL unless the session's server was started from a game's files */
    parked_session *parked; /* or NULL */

    char chat[TAC_TEXT_SIZE];
    bool chats_to_team;
    bool paused_for_menu, back_to_lobby;
    const char *confirming; /* the label of a button that waits for a second click */
    prompt clicked_prompt;  /* as it was at the last single click */
} app;

/* Reads the user's settings file, which gives the name if `given` has none. The canvas and `given`
 * must outlive it. */
app *app_create(canvas *c, settings *given);
void app_destroy(app *a);
/* Requests a transition, and returns it so that the caller can fill in the rest. */
transition *app_go(app *a, transition_kind kind, const char *source);
/* Runs the requested transition now. If that fails, it returns false and the menu shows the
 * error. */
bool app_run_transition(app *a, tac_error *error);
/* Lets time pass. `now` is in seconds. */
void app_advance(app *a, double now);
/* Draws the screen on a canvas that has been begun, and acts on one event. It may draw nothing
 * for an INPUT_PHYSICAL. */
void app_pass(app *a, input in);
/* Sets the user's name, for this run and for later ones. It does not tell a server. */
void app_store_name(app *a, const char *name);
/* Adds members to an open JSON object, from which a script can find what is on the screen. */
void app_describe(const app *a, tac_json *json);

static inline tac_natives app_natives(const app *a)
{
    return tac_extensions_natives(&a->settings->match.extensions);
}

/* --- The screens, and what they share. */

/* These three are in app_preferences.c. The first gives the sound and the view the user's settings.
 * The second also stores changes, and opens the error dialog for a problem with the file. The third
 * handles the keys that work on every screen, even behind a dialog. */
void app_apply_preferences(app *a);
void app_advance_preferences(app *a, float seconds);
void app_take_window_keys(app *a);

/* Drops a press that continues a double click, if the prompt has changed since its first click
 * (double_click.c). */
void drop_stray_click(app *a, input *in);

void menu_advance(app *a, float seconds);
void menu_pass(app *a);
void menu_close(menu *m);
/* Fills an empty keymap with the keys of the game that is chosen in the menu, if there is one. */
void menu_open_keys(const app *a, keymap *map);
/* Draws the field for the user's name, and stores what is typed there. */
void name_field(app *a, box b);
void lobby_advance(app *a);
void lobby_pass(app *a);
void match_pass(app *a);
/* Draws a live match's menu or its dialog for leaving, if either is open (game_menu.c). */
void game_menu_pass(app *a);
/* Opens that dialog, with `quits` for closing the window. Returns false if the user may go at once,
 * because nothing is at stake or because this is the second attempt to close the window. */
bool game_menu_ask_to_leave(app *a, bool quits);
/* Draws the results of the session's match, with the score, the chat and the ways on (results.c).
 */
void results_pass(app *a, const tac_lobby *lobby);
/* The list of a live match's players (players_panel.c). The first cuts its button from the right
 * of the top bar. The second draws the list, or the offer that follows a drop, in the area. */
void players_button(app *a, box *row);
void players_pass(app *a, box room);
/* Returns what that list says of a seat, such as "Playing". */
short_string player_state(const app *a, int32_t seat);
/* Whether this is another seat of the player's team, which is not known to be out. */
bool is_living_ally(const app *a, int32_t seat);
void watch_pass(app *a);
void sandbox_pass(app *a);
/* The sandbox's editors (types.c, clauses.c). The second is for triggers and for machines. */
void types_dialog(app *a);
void clauses_dialog(app *a);
/* Painting the sandbox's terrain (brush.c): its part of the palette, the stroke on the map, the
 * pointer's work, and the dialog for a game that has no map. */
void brush_palette(app *a, box room);
void brush_draw(const app *a);
void brush_take_input(app *a, point place);
void add_map_dialog(app *a);

/* Keeping a session while its replay is watched (parking.c). The first is called before each
 * transition runs, and the second on each advance. */
void parking_begin(app *a, const transition *e);
void parking_advance(app *a, float seconds);
/* If closing the window would close the lobby on others, this goes back to the session to ask, and
 * returns true. */
bool parking_ask_to_close(app *a);
void parking_close(app *a);

/* Starts a match of the preview's content, with as near to that many seats as its scenario takes.
 */
void preview_start(preview *p, uint64_t seed, int32_t seats);
void preview_close(preview *p);
/* Says what the lobby's spectators see. */
short_string spectators_phrase(const tac_lobby *lobby);
/* Draws the chat's text field, and sends the line when Enter is pressed. */
void chat_field(app *a, box b, const char *label);
/* Opens the in-match menu with room for that many rows, and draws the first, "Continue". */
box menu_dialog(app *a, int32_t rows);
/* Draws the menu's next row. With `needs_confirming`, it returns true only on a second click. */
bool menu_row(app *a, box *room, const char *label, bool needs_confirming);
/* Draws the rows "Settings", "Leave" and "Quit". */
void menu_last_rows(app *a, box *room, bool needs_confirming);

#endif
