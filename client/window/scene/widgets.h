/* The values of a look's widgets on one tick. Frames are drawn from these, so that formulas are
 * evaluated only when the tick changes. */
#ifndef TACTUS_WINDOW_SCENE_WIDGETS_H
#define TACTUS_WINDOW_SCENE_WIDGETS_H

#include "scene/look.h"

/* The values that a drawing's formulas have been found to have. */
typedef struct drawing_values {
    const look_drawing *drawing;
    uint32_t conditions;
    const struct sprite_state *sprites;
    const char *const *captions; /* NULL where one is hidden */
} drawing_values;

/* What a panel's button passes to its command. */
typedef struct given_arguments {
    uint32_t bits; /* one for each of `values` that is set */
    int32_t values[TAC_MAX_ARGUMENTS];
} given_arguments;

/* One row of a tac_screen. */
typedef struct shown_widget {
    const look_widget *look;
    int32_t end, owner;
    const char *text, *about, *speaker;
    bool enabled, done, failed;
    float fullness; /* of a bar, from 0 to 1 */
    /* These are the subject's. `entity` is 0 if the subject is a type. */
    tac_entity entity;
    int32_t type, subject_owner;
    const drawing_values *picture;    /* may be NULL */
    const given_arguments *arguments; /* of a button */

    /* Layout sets these. A widget may be given less than its natural size, down to the least. */
    point natural, least;
    box place; /* the part that was visible on the last frame */
} shown_widget;

typedef struct widget_set {
    tac_screen *screen; /* owned */
    TAC_ARRAY(shown_widget) rows;
    tac_arena arena;      /* holds what the rows point to */
    uint64_t key;         /* identifies the tick, the seat and the names that the rows are for */
    float measured_scale; /* of the canvas that the rows were measured on, or 0 */
} widget_set;

#define EACH_CHILD(child, set, parent)                                                             \
    for (shown_widget * (child) = (parent) + 1; (child) < (set)->rows.items + (parent)->end;       \
         (child) = (set)->rows.items + (child)->end)
#define EACH_OUTERMOST(w, set)                                                                     \
    for (shown_widget * (w) = (set)->rows.items;                                                   \
         (w) && (w) < (set)->rows.items + (set)->rows.count; (w) = (set)->rows.items + (w)->end)

struct scene;

/* Evaluates the widgets that a seat is shown, unless the set already holds them for this tick. */
void widget_set_update(widget_set *set, const struct scene *s, int32_t seat);
void widget_set_free(widget_set *set);

#endif
