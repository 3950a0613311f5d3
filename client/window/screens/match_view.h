/* What the screens for playing, watching and the sandbox share: a scene, and the panels round
 * it. */
#ifndef TACTUS_WINDOW_SCREENS_MATCH_VIEW_H
#define TACTUS_WINDOW_SCREENS_MATCH_VIEW_H

#include "play/controls.h"
#include "play/hotkeys.h"
#include "play/orders.h"
#include "scene/match_stats.h"
#include "screens/markers.h"
#include "screens/message_log.h"

enum { BAR_HEIGHT = 38, MINIMAP_SIDE = 172, INSPECTOR_WIDTH = 340, GAP = 8, COST_TICKS = 150 };

typedef enum dialog {
    DIALOG_NONE,
    DIALOG_MENU,
    DIALOG_LEAVE,
    DIALOG_KEYS,
    DIALOG_RESULT,
    DIALOG_TAKE_OVER,
    DIALOG_TYPES,
    DIALOG_TRIGGERS,
    DIALOG_MACHINES,
    DIALOG_ADD_MAP,
    DIALOG_RESTART,
    DIALOG_ADD_ON,
    DIALOG_SAVE,
    DIALOG_SETTINGS, /* this and the next two are the tabs of one dialog */
    DIALOG_WINDOW_KEYS,
    DIALOG_GAME_KEYS,
} dialog;

/* The cost of the latest ticks. */
typedef struct tick_costs {
    const char *time_label, *bytes_label;
    float milliseconds[COST_TICKS], bytes[COST_TICKS];
    int32_t count;
    int32_t dirty_blocks, blocks; /* on the last tick */
} tick_costs;

/* How prediction is going, as tac_seat_status has it. */
typedef struct prediction_stats {
    bool predicts;
    int32_t lead_ticks, delay_ticks, longest_rollback_ticks;
    int64_t rollbacks;
} prediction_stats;

typedef enum inspector_tab { TAB_FIELDS, TAB_WHY, TAB_LOG, TAB_COST, TAB_FIND } inspector_tab;

typedef struct inspector {
    bool open;
    inspector_tab tab;
    bool overlays[OVERLAY_COUNT];
    tac_entity visited, selected; /* `visited` is shown while `selected` stays selected */
    scroll scroll;
    char sought[TAC_NAME_SIZE];

    /* These mark a field that differs from another run's. */
    tac_entity marked_entity; /* or 0 */
    int32_t marked_field;
    bool seeks_mark; /* the inspector has yet to scroll to that field */

    /* The source of the match fills in `why`, for the entity that inspector_why_entity names. */
    tac_buffer why;
    tac_entity why_entity;
    int32_t why_tick;

    /* The source also notes the latest messages of the game's <log>s and <assert>s. */
    TAC_ARRAY(tac_log_message) log;
    int32_t log_end_tick; /* just past the last tick that has been noted */
    int64_t log_dropped;
    /* Why there is nothing to show, or "". It is NULL in a live match, and is not owned. */
    const char *log_remark;

    bool edits;
    int32_t edited; /* the field that `typed` is for */
    char typed[256];
} inspector;

enum { CARD_CELLS = 40 };

/* Where the command card's buttons are. */
typedef struct card_layout {
    const look_action *cells[CARD_CELLS]; /* by row; NULL is empty */
    int32_t columns, rows;
    uint32_t chosen; /* a hash of the selection that the layout is for */
} card_layout;

enum { PLAYERS_WIDTH = 540 };

/* The list of a live match's players. */
typedef struct players_panel {
    bool is_open;
    scroll scroll;
    int32_t level; /* at which the host would have the computer play, or 0 for the usual one */
    bool dismissed[TAC_MAX_SEATS]; /* the user has hidden the offer for the seat's present drop */
} players_panel;

/* A zeroed struct is closed. */
typedef struct match_view {
    scene *scene;
    bool is_mirror;  /* its world lacks the fields that are not sent */
    bool is_clean;   /* it has no strategy panels, because the look turns them off for players */
    bool is_partial; /* it is a spectator's, and the server hides the game's secrets from it */
    int32_t watched_seat; /* then, a seat of the team whose view it is, or 0 */
    bool homed;
    bool has_turned_to_ally; /* since the player's defeat */
    bool roams;         /* the user has moved the camera away from what the look has it follow */
    float screen_width; /* for which the look's camera last set the zoom */
    /* The app sets these three from the user's settings. */
    float scroll_speed; /* 1 is the usual */
    bool scrolls_at_edges;
    keymap keys; /* the game's */
    controls controls;
    selection selection;
    orders orders;
    message_log log;
    match_stats match_stats;
    floats figures; /* of the last verified tick that is shown */
    uint64_t figures_revision;
    tick_costs costs;
    prediction_stats prediction;
    card_layout card;
    inspector inspector;
    players_panel players;
    markers markers;
    dialog dialog;
    bool quits; /* DIALOG_LEAVE was opened by closing the window */
    bool shows_stats, follows, boxing;
    /* The line of dialogue that the last frame drew without an event, or NULL. */
    const look_widget *standing_line;
    float headroom;      /* the height that the screen uses above the notices */
    float notice_drop;   /* the further height that the game's own panels use there */
    float notice_width;  /* what those panels leave for the notices, or 0 if there are none */
    float refusal_limit; /* the lowest that a refusal may stand without hiding those, or 0 */
    point box_corner;    /* where the selection box began, in the world */
    int32_t graphed;     /* the index of the figure that the graph shows */
    scroll table_scroll, keys_scroll;
} match_view;

/* Opens the view on a scene, which it then owns. It keeps its messages and its open panels. */
void match_view_open(match_view *mv, scene *s);
void match_view_close(match_view *mv);
/* Moves `next`, which shows another version of the game, into the view. The view keeps its camera,
 * messages, panels and dialog, and if it `keeps_world`, its selection and control groups. */
void match_view_replace(match_view *mv, match_view *next, bool keeps_world);
/* Posts the notices of the tick that the scene has just been shown. */
void match_view_post_notices(match_view *mv);
/* Shows a new prediction, with its notices, and takes back those that it cancels. */
void match_view_predict(match_view *mv, const tac_world *world, const tac_predictor *predictor);
/* `world` must be the source's own and not a copy, so that its dirty flags are those of the
 * tick. */
void tick_costs_add(tick_costs *m, const tac_world *world, int64_t time_ns, size_t bytes);
/* Handles the keys that open and close dialogs. Call it last, so that other controls can consume
 * them first. */
void match_view_take_keys(match_view *mv, ui *u);

/* --- The viewport (viewport.c). It is drawn first, and is the last to be offered input. */

/* Draws the map, and returns the area that is left for panels. */
box viewport_draw(match_view *mv, ui *u);
void viewport_take_input(match_view *mv, ui *u);
/* Starts, draws or finishes the line of an armed action that is dragged. */
void dragging_take_input(match_view *mv, ui *u, aim at);
/* Draws the minimap at the bottom left of the area, and returns its box, which is empty if the
 * game has no map. */
box minimap_panel(match_view *mv, ui *u, box room);

/* --- Panels (panels.c, command_card.c, mistake.c). */

/* Draws a seat's figure, with its label and its limit, and cuts that much from the row's left. */
void figure_draw(match_view *mv, canvas *c, box *row, int32_t figure, int32_t seat);
float figure_width(match_view *mv, canvas *c, int32_t figure, int32_t seat);
/* Draws the top bar's common buttons and figures, and returns the space between them. */
box top_bar(match_view *mv, ui *u);
/* Draws the game's own panels, objectives and dialogue, and sets `notice_drop` and `refusal_limit`.
 * Call it before the other panels that may lie over the area. */
void own_panels(match_view *mv, ui *u, box room);
/* Draws the notices, the statistics and the inspector. Returns a field that was edited, or -1. */
int32_t side_panels(match_view *mv, ui *u, box room);
/* Describes the selection, at the bottom of the area. */
void details_panel(match_view *mv, ui *u, box room);
/* Draws the command card at the bottom right of the area. Returns its box, which may be empty. */
box command_card(match_view *mv, ui *u, box room);
/* Draws buttons for the look's shortcuts and the control groups, up from the bottom of the area. */
void shortcut_buttons(match_view *mv, ui *u, box room);
/* Draws the list of keys (keys.c), if it is open. `screen` is ON_MATCH or the like. */
void keys_dialog(match_view *mv, ui *u, int screen);
/* Returns the length of an entity's queue (queues.c), which is 0 if it has none or `p` is NULL. */
int32_t queue_length(const scene *s, const actor *p);
/* Draws that queue in a row of squares. */
void queue_draw(match_view *mv, ui *u, const actor *p, box row);
/* Draws the queues of all that is selected, at the left of the box, if there are any. */
void queues_panel(match_view *mv, ui *u, box room);

#define NOT_RELOADED "Not reloaded. The last good version is still running."
/* Draws a mistake in a game, and its excerpt if it has one, at the top of the box. Returns the
 * height that it takes, which is 0 if there is no mistake. `heading` may be NULL. */
float mistake_draw(const tac_buffer *mistake, const char *heading, canvas *c, box b);
float mistake_height(const tac_buffer *mistake, const char *heading, canvas *c, float width);

/* --- Statistics (stats.c). */

float match_view_figure(match_view *mv, int32_t figure, int32_t seat);
/* Whether the viewer has what it takes to measure that figure for the seat. */
bool figure_is_known(const match_view *mv, int32_t figure, int32_t seat);
float stats_width(const scene *s, canvas *c, float room);
/* Draws a small table of the seats, with the leader first, at the top right of the area. */
void score_table(match_view *mv, canvas *c, box room);
void stats_panel(match_view *mv, ui *u, box room);
/* Draws the table, with achievements, beside a large graph and a few small ones. */
void stats_sheet(match_view *mv, ui *u, box room);
/* Draws a seat's name after a disc of its colour. */
void seat_name_draw(const scene *s, canvas *c, box b, int32_t seat, pen p);
/* Plots `count` values, which are `stride` apart, on a vertical scale from `range.x` to
 * `range.y`. */
void plot_draw(canvas *c, box b, const float *values, int32_t count, int32_t stride, point range,
               rgba colour);

/* --- The results (results.c). */

/* Draws the outcome, the table and the graphs. Returns a row for buttons, with `extra_height` more
 * above it. */
box result_dialog(match_view *mv, ui *u, const char *title, float extra_height);
/* Says how the match ended, for the seat `player`, or with 0 for a spectator. */
short_string outcome_of(const scene *s, int32_t player, bool defeated);

/* --- The inspector (inspector.c). */

/* Returns the entity that is being inspected, which may be TAC_WORLD_ID. */
tac_entity inspector_subject(const match_view *mv);
/* Returns the entity that the Why tab needs explained, or 0 if that tab is closed. */
tac_entity inspector_why_entity(const match_view *mv);
/* Steps a match, and appends the entity's reasons to `why`. Returns false, with nothing stepped, if
 * the entity is not alive. */
bool explain_step(tac_match *match, tac_entity entity, tac_buffer *why, tac_error *error);
/* Returns whether the Log tab is showing (log_tab.c). */
bool inspector_shows_log(const match_view *mv);
/* Notes the messages of a simulation's last step, unless that tick has been noted already. They
 * point into its content, so clear them before that is destroyed. */
void inspector_note_log(inspector *in, const tac_sim *sim);
void inspector_clear_log(inspector *in);
/* Draws the Log tab: an entity's messages, or for the world everyone's. */
void inspector_draw_log(const match_view *mv, canvas *c, box *room, tac_entity entity);
/* Draws the Find tab (entity_search.c). Returns the entity that the user has chosen, or 0. */
tac_entity entity_search_draw(match_view *mv, ui *u, box b);
/* Draws the inspector. Returns a field that was edited, or -1. */
int32_t inspector_panel(match_view *mv, ui *u, box b);

#endif
