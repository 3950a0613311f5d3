/* A game's <look>: how to draw the game, and what to offer a player. docs/look.md describes the
 * XML. A look is read from a schema and the game's files, and needs no native component, so it
 * works where the rules cannot be loaded. Nothing here reaches a schema, a state or a hash, so it
 * may use floating point. */
#ifndef TAC_CONTENT_LOOKS_LOOK_H
#define TAC_CONTENT_LOOKS_LOOK_H

#include "base/source.h"
#include "content/expr/formulas.h"
#include "content/looks/formula.h"
#include "logic/events.h"
#include <tactus/look.h>

enum {
    TAC_MAX_DRAWING_SHAPES = 128,
    TAC_MAX_SHAPE_POINTS = 64,
    TAC_MAX_DRAWING_CONDITIONS = 16,
    /* The limit for each other kind of element, in a look or in one drawing. */
    TAC_MAX_LOOK_ITEMS = 256,
    TAC_MAX_WIDGETS = 1024,
    TAC_MAX_SCREEN_ROWS = 4096, /* widgets that are shown at once, with their lists' repetitions */
    TAC_MAX_SCREEN_VISITS = 1 << 18, /* items and widgets that are considered for those */
    TAC_MAX_SHEETS = 4096,
    TAC_MAX_LISTED_FRAMES = 1 << 16, /* in all the `frames` attributes of a look */
};

typedef struct tac_colour {
    uint8_t r, g, b, a;
} tac_colour;

/* Returns 0xRRGGBBAA. */
static inline uint32_t tac_colour_bits(tac_colour c)
{
    return (uint32_t)c.r << 24 | (uint32_t)c.g << 16 | (uint32_t)c.b << 8 | c.a;
}

/* A colour, or a shade of the owner's. */
typedef struct tac_ink {
    tac_ink_kind kind;
    tac_colour colour;
} tac_ink;

/* A picture or a sound file. */
typedef struct tac_media {
    const char *name;
    tac_bytes bytes; /* empty if it cannot be used */
    int32_t width, height;
    float seconds;
    const char *fault; /* why it cannot be used, or NULL */
} tac_media;

typedef TAC_ARRAY(tac_media) tac_media_list;

/* A picture that is cut into frames. */
typedef struct tac_sheet {
    const char *name; /* NULL for the picture of a <sprite file> */
    int32_t picture, mask;
    int32_t width, height; /* of a frame, in pixels */
    int32_t frame_count;   /* 0 if the picture cannot be used */
    bool smooth;
    tac_source_span spot;
} tac_sheet;

typedef struct tac_look_list {
    const int32_t *items;
    int32_t count;
} tac_look_list;

typedef struct tac_animation {
    tac_look_list frames;
    float rate; /* frames a second */
    bool loops, staggers;
    const tac_formula *when;
} tac_animation;

/* What a shape has if it is a sprite. */
typedef struct tac_look_sprite {
    int32_t sheet;
    const tac_formula *frame;
    int32_t first_animation, animation_count; /* among those of its drawing */
    bool flips, fills_area;
} tac_look_sprite;

/* One shape of a drawing. Lengths are in units of the drawing's size, and x points to the front. */
typedef struct tac_look_shape {
    tac_shape_kind kind; /* a circle is a round box */
    /* For a line, `half_width` is half the width of its stroke. */
    float x, y, half_width, half_height, round;
    const float *points; /* x and y in turn */
    int32_t point_count;
    tac_ink fill, edge;
    uint32_t needs; /* the bit of the condition under which it is drawn, or 0 */
    tac_look_sprite sprite;
} tac_look_shape;

typedef struct tac_look_caption {
    tac_phrase text;
    float x, y, size;
    tac_ink fill, edge;
    const tac_formula *when;
} tac_look_caption;

typedef struct tac_look_bar {
    const tac_formula *value, *max, *when;
    const char *label; /* may be NULL */
    /* If it is transparent, the bar goes from green to red as it empties. */
    tac_ink fill;
} tac_look_bar;

/* A line to another entity, or else to a point. */
typedef struct tac_look_link {
    const tac_formula *to, *x, *y, *when;
    tac_ink fill;
    bool always; /* if false, it is drawn only while its entity is selected */
} tac_look_link;

typedef struct tac_look_detail {
    tac_phrase text;
    const tac_formula *when;
} tac_look_detail;

typedef struct tac_look_queue {
    int32_t list; /* a field that lists types, or -1 for no queue */
    const tac_formula *progress;
    int32_t command;  /* the command that a click on an item gives, or -1 */
    int32_t position; /* its argument that takes the item's place in the list, or -1 */
} tac_look_queue;

typedef struct tac_drawing {
    const char *label, *about;
    float size;  /* in world units; 0 is half the entity's Area, each way */
    float reach; /* how far the shapes reach from the middle, in units of the size */
    int32_t layer;
    bool turns, selectable, sorts_by_y;
    const tac_formula *faces, *faint, *range;
    const tac_look_shape *shapes;
    int32_t shape_count;
    const tac_formula *const *conditions;
    int32_t condition_count;
    const tac_look_bar *bars;
    const tac_look_link *links;
    const tac_look_detail *details;
    const tac_animation *animations;
    const tac_look_caption *captions;
    int32_t bar_count, link_count, detail_count, animation_count, caption_count;
    int32_t first_stream, stream_count; /* among the look's particles */
    tac_look_queue queue;
} tac_drawing;

/* A flag for each type. NULL is the set of all types. */
typedef const bool *tac_type_set;

enum { TAC_SHOW_TOP = 1, TAC_SHOW_TABLE = 2, TAC_SHOW_WORLD = 4, TAC_SHOW_ALLIES = 8 };

/* A number that is shown for each seat. It is `value` of the seat's entity; or with `counted`, the
 * sum of `value` over the seat's entities of those types. */
typedef struct tac_figure {
    const char *label;
    const tac_formula *value, *where, *of;
    tac_type_set counted;
    tac_colour colour;
    int32_t show;
} tac_figure;

/* A command with some of its arguments given: a button, or what a right-click may mean. */
typedef struct tac_look_action {
    int32_t command;
    const tac_formula *arguments[TAC_MAX_ARGUMENTS]; /* NULL where the player supplies it */
    tac_type_set units, targets;                     /* `targets` is for a click */
    const tac_formula *when, *enabled;
    const char *label;
    tac_phrase about;
    char key;     /* a lower-case letter, or 0 */
    int32_t icon; /* a tac_action_icon */
    bool in_menu; /* it is in the menu, and not on the command card */
    bool resigns; /* it gives up the match */
    int32_t type; /* the type that it makes or places, or 0 */
    tac_placing ground;
    bool drags;
    int32_t drag_start[2]; /* if it drags, the two arguments for the point where the drag began */
} tac_look_action;

#define TAC_ACTION_ICONS "none move attack stop hold patrol flag cancel repair gather upgrade bell"

/* What a <list> goes through: the counts from `low` to just under `high`, or else the entities of
 * `source`. */
typedef struct tac_repetition {
    const tac_formula *low, *high, *where, *by;
    tac_source_set source;
    int32_t local;  /* holds the count or the entity; the next one holds the index */
    bool is_listed; /* the counts are positions in a list, and so are the indexes too */
} tac_repetition;

/* A panel or something in one, an objective or a line of dialogue. tactus/look.h and
 * docs/screens.md explain the members. */
typedef struct tac_widget {
    tac_widget_kind kind;
    int32_t end; /* the index of the first widget after those that it holds */
    const tac_formula *when, *owner, *value, *max, *subject, *done, *failed;
    tac_phrase text, speaker;
    int32_t anchor, direction, align;
    float gap, padding, width, height, size, seconds;
    tac_ink fill, edge;
    bool is_bold;
    bool needs_event;              /* it is a line of dialogue that a notifier starts */
    const tac_drawing *drawing;    /* may be NULL */
    const tac_look_action *action; /* of a button */
    tac_repetition repetition;
} tac_widget;

/* A button that selects the next entity of some kind, such as an idle worker. */
typedef struct tac_shortcut {
    const char *label;
    tac_type_set types;
    const tac_formula *where;
    char key;
    bool all; /* it selects all such entities at once */
} tac_shortcut;

/* A stream or a burst. docs/pictures.md explains the members. */
typedef struct tac_particles {
    float rate;              /* 0 for a burst */
    const tac_formula *when; /* of a stream */
    float x, y, radius, life, speed, spread, direction, drag, gravity, size, end_size;
    tac_ink fill, end_fill;
    bool fades;    /* no end-fill is given */
    int32_t sheet; /* or -1 */
    tac_look_list frames;
} tac_particles;

typedef struct tac_sound {
    tac_look_list clips;
    float volume, vary;
    int32_t limit;
    bool is_placed;
    /* The command that it answers, or -1 if a reaction plays it. The two below go with a command.
     */
    int32_t command;
    tac_type_set units;
    const tac_formula *when;
} tac_sound;

typedef struct tac_music {
    int32_t clip;
    float volume;
    const tac_formula *when;
} tac_music;

/* What the window does about a presentation event or a rising value. It shows a notice, a flash or
 * a burst of particles, or plays a sound. */
typedef struct tac_reaction {
    int32_t event; /* the event's component in the world, or -1 */
    /* With no event, the reaction happens when this grows for a seat, or with `types`, for any
     * entity of those types. With an event, `types` are those that its sender may have. */
    const tac_formula *rises;
    tac_type_set types;
    int32_t sound, particles; /* each is an index, or -1 */
    const tac_formula *when, *seat, *size;
    tac_phrase text;
    tac_notice_kind kind;
    float every_seconds;
    tac_colour colour;
    int32_t widget; /* of a line of dialogue, or -1 */
    /* These are a shot's, and `size` is its span. */
    const tac_formula *x, *y, *follows;
    float seconds;
} tac_reaction;

/* One control that sets an input. */
typedef struct tac_binding {
    int32_t input; /* its kind of command */
    tac_control control;
    int32_t sign;      /* -1 if the control pushes an axis the negative way, and otherwise 1 */
    float reach;       /* how far from the followed entity a stick aims, in world units */
    const char *label; /* the input's name as words */
} tac_binding;

typedef struct tac_look_camera {
    const tac_formula *follows; /* of a seat's entity; NULL if the look has no camera */
    float span;                 /* world units across the view; 0 is the whole map */
    float smoothing;            /* the seconds by which it trails an entity at a steady speed */
} tac_look_camera;

struct tac_look {
    const tac_schema *schema;
    const char *title, *about;
    float span;                  /* world units across the window at first; 0 is the whole map */
    const tac_formula *defeated; /* of a seat's entity; see tac_look_is_defeated */
    bool is_defeat_public;       /* every seat is sent all that `defeated` reads */
    int32_t marker_sound;        /* or -1 */
    tac_colour ground, patches, blocked;
    bool rocky;
    bool has_panels; /* a player has selection, the command card and the minimap */
    tac_look_camera camera;
    tac_drawing *drawings; /* by type */
    TAC_ARRAY(tac_figure) figures;
    TAC_ARRAY(tac_look_action) buttons, clicks, gifts;
    TAC_ARRAY(tac_shortcut) shortcuts;
    TAC_ARRAY(tac_binding) bindings;
    TAC_ARRAY(tac_reaction) reactions, effects; /* notices and flashes; sounds and bursts */
    TAC_ARRAY(tac_reaction) story;              /* lines of dialogue, and shots */
    TAC_ARRAY(tac_widget) widgets;              /* each is followed by those that it holds */
    tac_formula_texts texts;
    tac_media_list pictures, clips;
    TAC_ARRAY(tac_sheet) sheets;
    TAC_ARRAY(tac_particles) particles;
    TAC_ARRAY(tac_sound) sounds;
    TAC_ARRAY(tac_music) music; /* in the order in which it is tried */
    const tac_tile_map *tiles;  /* may be NULL */
    struct tac_loader *loader;  /* if not NULL, the look owns it; formulas borrow from its model */
    char *seat_names[TAC_MAX_SEATS]; /* from seat 1; NULL until it is named */
    tac_arena arena;
};

/* Reads the look from a game's files. It never fails: whatever is missing or wrong gets a default.
 * If `game->entry` is NULL, no files are read. The schema must outlive the look. */
tac_look *tac_look_read(const tac_content_desc *game, const tac_schema *schema);

/* Evaluates the game's rule for defeat, for tac_content_is_defeated. */
bool tac_look_is_defeated(const tac_look *look, const tac_world *world, int32_t seat);

/* Returns a part's attribute that is a phrase, which is empty if the part lacks it (parts.c). */
tac_phrase tac_look_get_phrase(const tac_look *look, int32_t part, const char *name);

/* A presentation event's values, by tac_event_field. */
typedef struct tac_event_values {
    int32_t values[TAC_SHOWN_ARGUMENTS + TAC_MAX_ARGUMENTS];
} tac_event_values;

/* Makes the screen of a line of dialogue (screen.c). */
tac_screen *tac_screen_of_event(const tac_look *look, int32_t widget,
                                const tac_event_values *event);

/* The arguments of a command that the window fills in. Each is an argument's index, or -1. */
typedef struct tac_open_arguments {
    int32_t x, y;   /* a point on the map */
    int32_t entity; /* the entity that is clicked */
    int32_t queued; /* whether Shift is held */
} tac_open_arguments;

/* Finds those among the arguments that the action does not give itself. */
tac_open_arguments tac_look_open_arguments(const tac_schema *schema, const tac_look_action *action);

#endif
