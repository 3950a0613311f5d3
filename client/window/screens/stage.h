/* What playing, watching and the sandbox have in common: a scene, and the panels round it. */
#ifndef TACTUS_WINDOW_SCREENS_STAGE_H
#define TACTUS_WINDOW_SCREENS_STAGE_H

#include "play/orders.h"
#include "scene/match_stats.h"
#include "screens/bulletin.h"

enum { BAR_HEIGHT = 38, MINIMAP_SIDE = 172, INSPECTOR_WIDTH = 340, GAP = 8, METERED_TICKS = 150 };

typedef enum dialogue {
    DIALOGUE_NONE,
    DIALOGUE_MENU,
    DIALOGUE_KEYS,
    DIALOGUE_RESULT,
    DIALOGUE_TAKE_OVER,
    DIALOGUE_TYPES,
    DIALOGUE_ADD_ON,
} dialogue;

/* The cost of the latest ticks. */
typedef struct meter {
    const char *time_label, *bytes_label;
    float milliseconds[METERED_TICKS], bytes[METERED_TICKS];
    int32_t count;
    int32_t dirty_blocks, blocks; /* of the last */
} meter;

typedef enum inspector_tab { TAB_FIELDS, TAB_WHY, TAB_COST, TAB_FIND } inspector_tab;

typedef struct inspector {
    bool open;
    inspector_tab tab;
    bool overlays[OVERLAY_COUNT];
    tac_entity visited, selected; /* the first is shown for as long as the second is selected */
    scroll scroll;
    char sought[TAC_NAME_SIZE];

    /* A field that differs from another run's. */
    tac_entity marked_entity; /* or 0 */
    int32_t marked_field;
    bool seeks_mark; /* it is yet to be scrolled to */

    /* The source fills `why` in, for inspector_question. */
    tac_buffer why;
    tac_entity why_entity;
    int32_t why_tick;

    bool edits;
    int32_t edited; /* the field that `typed` is for */
    char typed[256];
} inspector;

enum { CARD_CELLS = 40 };

/* Where the command card's buttons are. */
typedef struct card_layout {
    const tac_look_action *cells[CARD_CELLS]; /* by row; NULL is empty */
    int32_t columns, rows;
    uint32_t chosen; /* stands for the selection that it is of */
} card_layout;

/* Zero is closed. */
typedef struct stage {
    scene *scene;
    bool is_mirror; /* it lacks what is not sent */
    bool homed;
    selection selection;
    orders orders;
    bulletin bulletin;
    match_stats match_stats;
    floats figures; /* of the tick that is shown */
    uint64_t figures_showing;
    meter meter;
    card_layout card;
    inspector inspector;
    dialogue dialogue;
    bool shows_figures, follows, boxing;
    float headroom;   /* that the screen has taken, left of the inspector */
    point box_corner; /* in the world */
    int32_t graphed;  /* a figure */
    scroll table_scroll;
} stage;

/* It takes the scene, and keeps the bulletin and the choice of panels. */
void stage_open(stage *st, scene *s);
void stage_close(stage *st);
/* After the scene has been shown a tick. */
void stage_hear(stage *st);
/* `world` is the source's own, whose dirty flags are those of the tick. */
void meter_note(meter *m, const tac_world *world, int64_t time_ns, size_t bytes);
/* Escape and F1, once nothing else has taken them. */
void stage_take_keys(stage *st, ui *u);

/* --- The map (field.c). It is drawn first, and is the last to be offered input. */

/* Returns the room for panels. */
box field_draw(stage *st, ui *u);
void field_take_input(stage *st, ui *u);
/* In the bottom left of the room. Returns its box. */
box minimap_panel(stage *st, ui *u, box room);

/* --- Panels (panels.c, card.c). */

/* Draws the buttons and figures that all have, and returns the room that is left between them. */
box top_bar(stage *st, ui *u);
/* Notices, the table and the inspector, in the room. Returns a field that was typed in, or -1. */
int32_t side_panels(stage *st, ui *u, box room);
/* What is selected, at the bottom of the room. */
void details_panel(stage *st, ui *u, box room);
/* In the bottom right of the room. Returns its box, which may be empty. */
box command_card(stage *st, ui *u, box room);
/* The look's shortcuts and the control groups, up from the bottom of the room. */
void shortcut_buttons(stage *st, ui *u, box room);
/* Rows of a key and what it does, after those that all have. They end with NULL. */
void keys_dialogue(stage *st, ui *u, const char *const *rows);

/* --- Figures (figures.c). */

float stage_figure(stage *st, int32_t figure, int32_t seat);
float figures_width(const scene *s, float room);
void figures_panel(stage *st, ui *u, box room);
/* Draws the outcome, the table and the graphs, and returns a row for buttons. */
box result_dialogue(stage *st, ui *u, const char *title);
/* Who won, as an onlooker would say it. */
words outcome_of(const scene *s, int32_t player); /* a seat, or 0 for an onlooker */
bool is_defeated(const scene *s, int32_t seat);
/* `count` values, `stride` apart, across the box, on a scale from `range.x` to `range.y`. */
void plot_draw(canvas *c, box b, const float *values, int32_t count, int32_t stride, point range,
               tac_colour colour);

/* --- The inspector (inspector.c). */

/* An entity, or TAC_WORLD_ID. */
tac_entity inspector_subject(const stage *st);
/* The entity that it would like to know the reasons of, or 0. */
tac_entity inspector_question(const stage *st);
/* A list of the entities that match what is typed (finder.c). Returns one that is chosen, or 0. */
tac_entity finder_draw(stage *st, ui *u, box b);
/* Returns a field that was typed in, or -1. */
int32_t inspector_panel(stage *st, ui *u, box b);

#endif
