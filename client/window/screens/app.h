/* The whole window, short of SDL: which screen is up, and what it shows. */
#ifndef TACTUS_WINDOW_SCREENS_APP_H
#define TACTUS_WINDOW_SCREENS_APP_H

#include "cli/match.h"
#include "screens/timeline.h"
#include "source/sandbox.h"
#include "source/session.h"
#include "source/viewing.h"

enum { PATH_SIZE = 1024 };

/* From the command line. The menus change some. */
typedef struct settings {
    const char *game; /* to which the scenario, the parameters and the add-ons apply; may be NULL */
    tac_match_options match;
    const char *bind, *level, *speed; /* may be NULL */
    const char *record;               /* where the next match is recorded; NULL for the usual */
    bool overwrite;
    int32_t players, computers; /* -1 if they are not given */
    int32_t timeout_seconds;    /* 0 is the usual */
    char name[TAC_NAME_SIZE], password[TAC_TEXT_SIZE], port[8];
} settings;

typedef enum errand_kind {
    ERRAND_NONE,
    ERRAND_MENU,
    ERRAND_PLAY, /* alone with the computer */
    ERRAND_HOST,
    ERRAND_JOIN,
    ERRAND_SPECTATE,
    ERRAND_WATCH,
    ERRAND_SANDBOX,
} errand_kind;

/* Where to go next. It is done between passes, so that none has the ground cut from under it. */
typedef struct errand {
    errand_kind kind;
    char source[PATH_SIZE]; /* a game, an address or a replay */
    char other[PATH_SIZE];  /* a second replay, or a seat's token */
    bool straight;          /* past the lobby */
    bool resumes;           /* the replay, from `tick`, or with -1 from its end */
    int32_t tick, seat;
} errand;

/* A game that is simulated only to be looked at. Zero is none. */
typedef struct preview {
    tac_content *own_content;
    local local;
    scene *scene;
    pace pace;
    bool centred;
    point centre;
} preview;

typedef struct listed_game {
    const char *source;
    words title, about;
} listed_game;

typedef struct listed_file {
    const char *path;
    int64_t time_ns;
    words title, about; /* empty until it has been opened */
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
    bool listed; /* what the page shows has been looked for */
    TAC_ARRAY(listed_game) games;
    int32_t game, previewed; /* places in `games` */
    TAC_ARRAY(listed_file) files;
    tac_arena paths;
    tac_finder *finder;
    const tac_found_server *servers;
    int32_t server_count;
    scroll scroll;
    char address[128], path[PATH_SIZE];
    errand rejoin;
} menu;

typedef struct listed_param {
    tac_setting_text setting; /* with the value that holds, or that is being typed */
    const char *about;
    bool is_switch, is_derived; /* its default is true or false; or is worked out from others */
} listed_param;

/* What the lobby's host may choose from. Zero is nothing. */
typedef struct choices {
    int32_t games_heard, edition; /* that these were made for */
    tac_words scenarios, levels;
    int32_t usual_level;
    bool generated;          /* the map */
    words about;             /* the scenario; or why there is no picture of it */
    words way_in;            /* for others, to a match that this window hosts */
    int32_t typed;           /* one more than the place of the parameter that has the caret */
    tac_setting_text before; /* what that was */
    TAC_ARRAY(listed_param) params;
    tac_arena arena;
    scroll seat_scroll, param_scroll;
} choices;

typedef struct app {
    ui ui;
    settings *settings;
    errand errand;
    bool done;
    double now;
    words holdup;        /* why a live match is standing still, what a replay lacks, or "" */
    const char *screen;  /* its name, as of the last pass */
    const char *trouble; /* the title of a message that awaits an answer, or NULL */
    tac_error trouble_text;

    menu menu;
    choices choices;
    preview preview;
    stage stage;
    /* At most one of these. */
    session *session;
    viewing *viewing;
    sandbox *sandbox;

    char chat[TAC_TEXT_SIZE];
    bool chats_to_team;
    bool paused_for_menu, back_to_lobby;
    const char *confirming; /* the label of a button that has been pressed once of twice */
} app;

/* The canvas and the settings must outlive it. */
app *app_create(canvas *c, settings *given);
void app_destroy(app *a);
/* Sets the errand, and returns it for the rest to be filled in. */
errand *app_go(app *a, errand_kind kind, const char *source);
/* Does the errand now. False if it fails, which leaves the menu up and says why there too. */
bool app_do_errand(app *a, tac_error *error);
/* Lets time pass. `now` is in seconds. */
void app_advance(app *a, double now);
/* Draws the screen on a canvas that has been begun, and acts on the one event. */
void app_pass(app *a, input in);
/* Adds members to an open object, for a script to find its way about the screen by. */
void app_describe(const app *a, tac_json *json);

static inline tac_natives app_natives(const app *a)
{
    return tac_extensions_natives(&a->settings->match.extensions);
}

/* --- The screens, and what they share. */

void menu_advance(app *a, float seconds);
void menu_pass(app *a);
void menu_close(menu *m);
void lobby_advance(app *a);
void lobby_pass(app *a);
void choices_free(choices *c);
void match_pass(app *a);
void watch_pass(app *a);
void sandbox_pass(app *a);
void types_dialogue(app *a);
/* From the top of the box. Returns its height. */
float mistake_draw(const sandbox *s, canvas *c, box b);

void preview_close(preview *p);
/* A line to chat in. */
void chat_field(app *a, box b, const char *label);
/* Opens the menu's dialogue with room for that many rows, of which it draws the first. */
box menu_dialogue(app *a, int32_t rows);
/* The next of those. With `grave`, it asks to be pressed again. */
bool menu_row(app *a, box *room, const char *label, bool grave);
/* Leave and Quit. */
void menu_last_rows(app *a, box *room, bool grave);

#endif
