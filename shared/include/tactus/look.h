/* A game's look: how to draw it, and what to offer a player. docs/look.md describes the XML.
 *
 * A look needs no native component, so a mirror can use it where it cannot load the game. Nothing
 * here changes a world. Each `world` must be of the look's game, and may be a view. A `viewer` is
 * the seat that is looking, or 0. What is lent lasts as long as the look, unless a comment says
 * otherwise. */
#ifndef TACTUS_LOOK_H
#define TACTUS_LOOK_H

#include <tactus/content.h>
#include <tactus/events.h>
#include <tactus/fixed.h>
#include <tactus/map.h>

typedef struct tac_look tac_look;

/* Reads the look from a bundle, which may be empty and need not outlive it. It never fails:
 * whatever is missing or wrong gets a default. `world` must outlive the look. */
TAC_API tac_look *tac_look_load(const tac_bundle *bundle, const tac_world *world);
/* Frees the look and all that it has lent. */
TAC_API void tac_look_destroy(tac_look *look);
/* Sets the name that texts print for a seat, from 1 to 64, and lends the printable copy of it. */
TAC_API const char *tac_look_name_seat(tac_look *look, int32_t seat, const char *name);

/* --- Parts. A look is a tree of parts, with defaults and inheritance applied. Below are the kinds,
 * each under its parent, with their attributes. Most mean what they do in the XML. An attribute is
 * a number unless it is marked as a text ("), a formula (=), a set of types (*) or a list (+). A
 * sheet, picture, clip or sound is named by its index, and -1 is none.
 *
 * the root       title" about" span fill patches blocked rocks panels marker-sound
 *   drawing      label" about" size layer turns selectable faces= faint= range= progress=;
 *                y-sort; reach, how far its shapes extend; queue, a field or -1; first-particles
 *                and particles, the index and the count of its streams; queue-position, the
 *                argument of its button that takes an item's place, or -1. Its index is its type.
 *     shape      kind x y half-width half-height round fill edge; points, a count; condition, the
 *                index of the one that must hold, or -1. A sprite also has sheet frame= flips;
 *                fills-area, if it states no size; first-animation and animations, a count.
 *     animation  frames+ rate loop stagger; when=, which includes its state
 *     text       x y size fill edge when=
 *     condition  when=
 *     bar        label" value= max= when= fill, which is 0 for green to red
 *     link       to= x= y= when= fill always
 *     detail     when=
 *     button     the command that a click on the queue gives, if any
 *   figure       label" of= fill top table world allies
 *   button       command label" key icon menu resigns ground for* on* when= enabled=; type, that
 *                it makes; point, whether it takes one; target, the argument for the clicked
 *                entity, or -1; drag-x and drag-y, the arguments for the start of a drag, or -1
 *   click        as for a button
 *   gift         as for a button. Its `target` is the entity of the ally's seat.
 *   shortcut     label" key all for* where=
 *   binding      input, its kind of command; control, a tac_control; label", the input's name as
 *                words; name", the control's; sign, which is -1 if it pushes an axis the negative
 *                way and otherwise 1; reach. There is one for each control that a <bind> lists.
 *   camera       follows= span smoothing. A look has one or none.
 *   picture      file" width height. It is a PNG file.
 *   sheet        name" picture mask width height smooth; frames, a count
 *   particles    rate when= x y radius life speed spread direction drag gravity size end-size fill
 *                end-fill sheet frames+; fades, if end-fill is `fill` made transparent. A burst
 *                has no rate, and comes from a notifier.
 *   clip         file" seconds. It is a WAV or Ogg Vorbis file.
 *   sound        clips+ volume limit vary placed; command, which is -1 if it comes from a notifier,
 *                and for* when= that go with it
 *   music        clip volume when=
 *   widget       kind, a tac_widget_kind; anchor, from 0 to 8 by rows; direction align gap padding
 *                size bold fill edge seconds; width and height, or 0 for the content's; value= max=
 *                done= failed=; subject=, a picture's type, a portrait or a button's unit;
 *                of-entity, if that gives an entity. A button also has what the root's buttons
 *                have. Even a widget that is inside another is a child of the root.
 *     drawing    what a picture holds, if anything
 *
 * A colour is the number 0xRRGGBBAA, or the negative of a tac_ink_kind. A key is the ASCII code of
 * a lower-case letter or of Delete, which is 127; or 0. */

enum { TAC_LOOK_ROOT = 1 };

typedef enum tac_shape_kind {
    TAC_SHAPE_BOX,
    TAC_SHAPE_POLYGON,
    TAC_SHAPE_LINE,
    TAC_SHAPE_SPRITE
} tac_shape_kind;

typedef enum tac_widget_kind {
    TAC_WIDGET_PANEL,
    TAC_WIDGET_LIST,
    TAC_WIDGET_LABEL,
    TAC_WIDGET_PICTURE,
    TAC_WIDGET_BAR,
    TAC_WIDGET_BUTTON,
    TAC_WIDGET_OBJECTIVE,
    TAC_WIDGET_DIALOGUE,
} tac_widget_kind;

typedef enum tac_widget_direction {
    TAC_DIRECTION_COLUMN,
    TAC_DIRECTION_ROW,
    TAC_DIRECTION_STACK
} tac_widget_direction;

typedef enum tac_align { TAC_ALIGN_START, TAC_ALIGN_MIDDLE, TAC_ALIGN_END } tac_align;

typedef enum tac_placing { TAC_ON_OPEN, TAC_ON_BLOCKED, TAC_ON_ANY } tac_placing; /* ground */

typedef enum tac_ink_kind {
    TAC_INK_FIXED,
    TAC_INK_OWNER,
    TAC_INK_OWNER_DARK,
    TAC_INK_OWNER_LIGHT,
} tac_ink_kind;

typedef enum tac_action_icon {
    TAC_ICON_NONE,
    TAC_ICON_MOVE,
    TAC_ICON_ATTACK,
    TAC_ICON_STOP,
    TAC_ICON_HOLD,
    TAC_ICON_PATROL,
    TAC_ICON_FLAG,
    TAC_ICON_CANCEL,
    TAC_ICON_REPAIR,
    TAC_ICON_GATHER,
    TAC_ICON_UPGRADE,
    TAC_ICON_BELL,
    TAC_ACTION_ICON_COUNT,
} tac_action_icon;

/* A control is a part of a keyboard, a mouse or a gamepad. A key is known by its position: its
 * number is its usage in USB HID, which is also its scancode in SDL. A gamepad's buttons and axes
 * are in SDL's order. */
typedef enum tac_control {
    TAC_CONTROL_NONE,
    TAC_KEY_A = 4,  /* the other letters follow */
    TAC_KEY_1 = 30, /* 2 to 9 and then 0 follow */
    TAC_KEY_ENTER = 40,
    TAC_KEY_ESCAPE,
    TAC_KEY_BACKSPACE,
    TAC_KEY_TAB,
    TAC_KEY_SPACE,
    TAC_KEY_F1 = 58, /* F2 to F12 follow */
    TAC_KEY_RIGHT = 79,
    TAC_KEY_LEFT,
    TAC_KEY_DOWN,
    TAC_KEY_UP,
    TAC_KEY_LEFT_CTRL = 224,
    TAC_KEY_RIGHT_CTRL = 228,

    TAC_MOUSE_LEFT = 256, /* every lower number is a key */
    TAC_MOUSE_MIDDLE,
    TAC_MOUSE_RIGHT,
    TAC_MOUSE_BACK,
    TAC_MOUSE_FORWARD,
    TAC_WHEEL_UP,
    TAC_WHEEL_DOWN,

    TAC_PAD_A,
    TAC_PAD_B,
    TAC_PAD_X,
    TAC_PAD_Y,
    TAC_PAD_BACK,
    TAC_PAD_GUIDE,
    TAC_PAD_START,
    TAC_PAD_LEFT_CLICK,
    TAC_PAD_RIGHT_CLICK,
    TAC_PAD_LEFT_SHOULDER,
    TAC_PAD_RIGHT_SHOULDER,
    TAC_PAD_UP,
    TAC_PAD_DOWN,
    TAC_PAD_LEFT,
    TAC_PAD_RIGHT,
    TAC_PAD_LEFT_X, /* these four run from -1 to 1; right and down are positive */
    TAC_PAD_LEFT_Y,
    TAC_PAD_RIGHT_X,
    TAC_PAD_RIGHT_Y,
    TAC_PAD_LEFT_TRIGGER, /* these two run from 0 to 1 */
    TAC_PAD_RIGHT_TRIGGER,

    TAC_PAD_LEFT_STICK, /* the last three give a point, and are bound only to pointers */
    TAC_PAD_RIGHT_STICK,
    TAC_MOUSE_POINTER,
    TAC_CONTROL_COUNT,
} tac_control;

/* Returns the name that a <bind> uses for a control, or NULL if it has none. The name is static. */
TAC_API const char *tac_control_name(int32_t control);

typedef struct tac_formula tac_formula;

/* Returns the id of a parent's part of some kind, at `index`, or 0 past the last. */
TAC_API int32_t tac_look_part(const tac_look *look, int32_t parent, const char *kind,
                              int32_t index);

/* These read one attribute, and give 0 or NULL if the part lacks it. They search by name, so read
 * the attributes once and not on each frame. */
TAC_API double tac_look_get_number(const tac_look *look, int32_t part, const char *name);
TAC_API const char *tac_look_get_text(const tac_look *look, int32_t part, const char *name);
TAC_API const tac_formula *tac_look_get_formula(const tac_look *look, int32_t part,
                                                const char *name);
/* Returns a flag for each type. NULL means every type. */
TAC_API const bool *tac_look_get_types(const tac_look *look, int32_t part, const char *name);
/* Returns a polygon's or a line's points, as x and y in turn. */
TAC_API const float *tac_look_get_points(const tac_look *look, int32_t shape);
/* Returns a list of numbers, and sets `*count`. */
TAC_API const int32_t *tac_look_get_list(const tac_look *look, int32_t part, const char *name,
                                         int32_t *count);
/* Returns a picture's or a clip's file, checked against its format and the limits, and without the
 * parts that decoding does not need. It is empty if the file is missing or fails those checks. */
TAC_API tac_bytes tac_look_get_bytes(const tac_look *look, int32_t part);
/* Returns the tiles of the scenario's map, or NULL if the ground is to be drawn plain. */
TAC_API const tac_tile_map *tac_look_tiles(const tac_look *look);

/* --- Evaluating. */

/* Writes a formula's value for each of `count` entities to `values`. `entities` may be a column
 * from tac_world_ids. `target` is the entity that was clicked, or 0. A NULL formula gives zeros,
 * though a condition that is absent is meant to hold. */
TAC_API void tac_formula_evaluate(const tac_formula *formula, const tac_world *world,
                                  int32_t viewer, const tac_entity *entities, int32_t count,
                                  tac_entity target, double *values);
/* Returns a formula's value for an entity that the viewer has yet to make, from a type's defaults.
 */
TAC_API double tac_formula_preview(const tac_formula *formula, const tac_world *world,
                                   int32_t viewer, int32_t type);
/* Writes a detail's or a text's `text`, or a button's `about`, for an entity, as snprintf does. */
TAC_API size_t tac_look_format(const tac_look *look, int32_t part, const tac_world *world,
                               int32_t viewer, tac_entity entity, char *out, size_t size);
/* Writes a figure's value for the whole world to `values[0]`, and each seat's after that. */
TAC_API void tac_look_measure(const tac_look *look, int32_t figure, const tac_world *world,
                              float *values);
/* Writes the arguments of a button's or a click's command, and returns how many there are, which is
 * at most 16. `entity` is its first unit, or else the seat's entity. The player has clicked on the
 * point (x, y) and on `target`, which may be 0. */
TAC_API int32_t tac_look_arguments(const tac_look *look, int32_t part, const tac_world *world,
                                   int32_t seat, tac_entity entity, tac_entity target, tac_fixed x,
                                   tac_fixed y, bool queued, int32_t *arguments);

/* --- A notifier turns each tick's presentation events into the look's notices and flashes, or
 * into its effects (sounds, and bursts of particles), or into its dialogue and shots. */

typedef struct tac_notifier tac_notifier;

typedef enum tac_notice_kind {
    TAC_NOTICE_NEWS,
    TAC_NOTICE_ALERT,
    TAC_NOTICE_HINT,
    TAC_NOTICE_ACHIEVEMENT,
    TAC_NOTICE_FLASH,
    TAC_NOTICE_EFFECT,
    TAC_NOTICE_DIALOGUE,
    TAC_NOTICE_SHOT,
} tac_notice_kind;

typedef enum tac_notice_column {
    TAC_NOTICES_KIND,
    TAC_NOTICES_SEAT, /* that it is for, or 0 for all */
    TAC_NOTICES_X,    /* in fixed point; both are 0 if it has no place */
    TAC_NOTICES_Y,
    TAC_NOTICES_SIZE,   /* of a flash, a burst's count or a shot's span, in fixed point */
    TAC_NOTICES_FILL,   /* of a flash, with the bits 0xRRGGBBAA */
    TAC_NOTICES_EVENT,  /* its event's row in the list that the notifier was given, or -1 */
    TAC_NOTICES_ENTITY, /* the event's sender, the entity whose value rose, or that a shot follows
                         */
    TAC_NOTICES_SOUND,  /* the index of the sound to play, or -1 */
    TAC_NOTICES_PARTICLES, /* the index of the particles to emit, or -1 */
    TAC_NOTICES_WIDGET,    /* the index of a line of dialogue's, or -1 */
    TAC_NOTICES_SECONDS,   /* that a shot lasts, in fixed point */
    TAC_NOTICES_COLUMN_COUNT,
} tac_notice_column;

/* Makes a notifier for one viewer. The look must outlive it. */
TAC_API tac_notifier *tac_notifier_create(const tac_look *look, int32_t viewer);
/* Makes one that finds effects instead. Its rows are of the kind TAC_NOTICE_EFFECT. */
TAC_API tac_notifier *tac_notifier_create_for_effects(const tac_look *look, int32_t viewer);
/* Makes one whose rows are of the kinds TAC_NOTICE_DIALOGUE and TAC_NOTICE_SHOT. */
TAC_API tac_notifier *tac_notifier_create_for_story(const tac_look *look, int32_t viewer);
/* Frees the notifier. */
TAC_API void tac_notifier_destroy(tac_notifier *notifier);
/* Finds the notices of the world's tick, and returns how many there are. Call it for each tick in
 * turn: after a jump in time, nothing counts as having risen. */
TAC_API int32_t tac_notifier_update(tac_notifier *notifier, const tac_world *world);
/* Works as tac_notifier_update for a client that predicts; call it after each prediction. It takes
 * `events` from tac_predictor_events, and evaluates their formulas in the `predicted` world. It
 * watches for values that rise only in the `verified` world, which may skip or repeat ticks. */
TAC_API int32_t tac_notifier_update_predicted(tac_notifier *notifier, const tac_world *verified,
                                              const tac_world *predicted,
                                              const tac_event_list *events);
/* These two return one value for each of those notices, and one notice's text. Both are lent until
 * the next update. */
TAC_API const int32_t *tac_notifier_column(const tac_notifier *notifier, tac_notice_column column);
TAC_API const char *tac_notifier_text(const tac_notifier *notifier, int32_t row);

/* --- A screen lists the widgets that are shown on one tick. Each is a row, which is followed by
 * the rows of what it holds. A list holds its content once for each item. docs/screens.md describes
 * the widgets, and the caller lays them out. */

typedef struct tac_screen tac_screen;

typedef enum tac_screen_field {
    TAC_SCREEN_WIDGET, /* its index among the root's */
    TAC_SCREEN_END,    /* the first row after those that it holds */
    TAC_SCREEN_OWNER,  /* the seat whose colour it has, or 0 */
} tac_screen_field;

/* Makes a screen of the look's panels, its objectives and the dialogue that needs no event. The
 * look must outlive it. */
TAC_API tac_screen *tac_screen_create(const tac_look *look);
/* Makes a screen of one line of dialogue and its answers, from a row of the kind
 * TAC_NOTICE_DIALOGUE. It keeps the event's values, and so may outlive the notifier. */
TAC_API tac_screen *tac_screen_create_for_line(const tac_notifier *notifier, int32_t row);
/* Frees the screen. */
TAC_API void tac_screen_destroy(tac_screen *screen);
/* Finds the rows that a seat is shown, and returns how many there are. The functions below read
 * `world`, so it must not change until they have been called. */
TAC_API int32_t tac_screen_update(tac_screen *screen, const tac_world *world, int32_t seat);
/* Returns one of a row's values. */
TAC_API int32_t tac_screen_get(const tac_screen *screen, int32_t row, tac_screen_field field);
/* Evaluates a formula of a row's widget, or of its drawing, with the items of the lists round it. A
 * NULL formula gives 0. */
TAC_API double tac_screen_evaluate(const tac_screen *screen, int32_t row,
                                   const tac_formula *formula);
/* Likewise writes the `text`, `about` or `speaker` of that widget, or the `text` of a text in its
 * drawing, as snprintf does. A bar's or a button's label is its `text`. */
TAC_API size_t tac_screen_format(const tac_screen *screen, int32_t row, int32_t part,
                                 const char *name, char *out, size_t size);
/* Writes the arguments that a row's button gives itself, over those from tac_look_arguments.
 * Returns a bit for each that it has written. */
TAC_API uint32_t tac_screen_arguments(const tac_screen *screen, int32_t row, int32_t *arguments);

#endif
