/* A game's look, read once from tactus/look.h into the structs that each frame draws from. That
 * header and docs/look.md explain the members. */
#ifndef TACTUS_WINDOW_SCENE_LOOK_H
#define TACTUS_WINDOW_SCENE_LOOK_H

#include "draw/sprites.h"

typedef struct look_bar {
    const tac_formula *value, *max, *when;
    const char *label;
    look_ink fill;
} look_bar;

typedef struct look_link {
    const tac_formula *to, *x, *y, *when;
    look_ink fill;
    bool always;
} look_link;

typedef struct look_detail {
    int32_t part;
    const tac_formula *when;
} look_detail;

/* A button, or one meaning of a right-click. */
typedef struct look_action {
    int32_t part, command, icon, type, target_argument;
    const char *label;
    const bool *units, *targets;
    const tac_formula *when, *enabled;
    tac_placing ground;
    char key;
    bool in_menu, takes_point;
} look_action;

typedef struct look_drawing {
    const char *label, *about;
    float size, reach;
    int32_t layer, queue;
    bool turns, selectable;
    const tac_formula *faces, *faint, *range, *progress;
    const look_shape *shapes;
    const tac_formula *const *conditions;
    const look_bar *bars;
    const look_link *links;
    const look_detail *details;
    const look_action *cancel; /* what a click on the queue gives */
    int32_t shape_count, condition_count, bar_count, link_count, detail_count, cancel_count;
} look_drawing;

typedef struct look_figure {
    int32_t part;
    const char *label;
    const tac_formula *of;
    rgba colour;
    bool in_top_bar, in_table, is_of_world;
} look_figure;

typedef struct look_shortcut {
    const char *label;
    const bool *types;
    const tac_formula *where;
    char key;
    bool all;
} look_shortcut;

typedef struct look_binding {
    int32_t input;
    tac_control control;
    float sign, reach;
    const char *label, *name;
} look_binding;

typedef struct look_camera {
    const tac_formula *follows; /* NULL if the look has no camera */
    float span, smoothing;
} look_camera;

typedef struct game_look {
    tac_look *source;
    const char *title;
    float span;
    rgba ground, patches, blocked;
    bool rocky, has_panels;
    look_camera camera;
    const look_drawing *drawings; /* by type */
    const look_figure *figures;
    const look_action *buttons, *clicks;
    const look_shortcut *shortcuts;
    const look_binding *bindings;
    int32_t drawing_count, figure_count, button_count, click_count, shortcut_count, binding_count;
    tac_arena arena;
} game_look;

/* The world must outlive the look. */
game_look *look_load(const tac_bundle *bundle, const tac_world *world);
void look_destroy(game_look *look);

static inline bool type_is_in(const bool *set, int32_t type) { return !set || set[type]; }

#endif
