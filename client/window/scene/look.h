/* A game's look, read once from tactus/look.h into the structs that each frame draws from. That
 * header and docs/look.md explain the members. */
#ifndef TACTUS_WINDOW_SCENE_LOOK_H
#define TACTUS_WINDOW_SCENE_LOOK_H

#include "draw/pictures.h"
#include "draw/shapes.h"

typedef struct look_sheet {
    picture_frame first;
    int32_t columns, frame_count;
} look_sheet;

typedef struct look_animation {
    const int32_t *frames;
    int32_t frame_count;
    float rate;
    bool loops, staggers;
    const tac_formula *when;
} look_animation;

typedef struct look_sprite {
    const look_sheet *sheet;
    const tac_formula *frame;
    const look_animation *animations;
    int32_t animation_count;
    point middle, half;
    look_ink fill;
    bool flips;
} look_sprite;

/* What one quad draws of a drawing: a sprite, or else a run of shapes that follow one another. */
typedef struct look_piece {
    const look_sprite *sprite;
    shape_group shapes;
    uint32_t conditions; /* the bits of those that it depends on */
    bool is_conditional; /* it shows nothing unless one of them holds */
} look_piece;

typedef struct look_caption {
    int32_t part;
    point middle;
    float size;
    look_ink fill, edge;
    const tac_formula *when;
} look_caption;

typedef struct look_particles {
    float rate;
    const tac_formula *when;
    point offset;
    float radius, life, speed, spread, direction, drag, gravity, size, end_size;
    look_ink fill, end_fill;
    bool fades;
    const look_sheet *sheet; /* may be NULL */
    const int32_t *frames;
    int32_t frame_count;
} look_particles;

typedef struct look_clip {
    tac_bytes file; /* empty if it cannot be used */
    float seconds;
    uint64_t key; /* a hash of the file */
} look_clip;

typedef struct look_sound {
    const int32_t *clips;
    int32_t clip_count, limit, command;
    float volume, vary;
    bool is_placed;
    const bool *units;
    const tac_formula *when;
} look_sound;

typedef struct look_music {
    const look_clip *clip;
    float volume;
    const tac_formula *when;
} look_music;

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
    bool in_menu, takes_point, resigns;
    int32_t drag_arguments[2]; /* for the point where a drag began; -1 if it is not dragged */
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
    int32_t queue_position;    /* its argument for the item's place, or -1 */
    int32_t shape_count, condition_count, bar_count, link_count, detail_count, cancel_count;

    const look_piece *pieces;
    const look_sprite *sprites; /* in the order of their pieces */
    const look_animation *animations;
    const look_caption *captions;
    int32_t piece_count, sprite_count, animation_count, caption_count;
    int32_t first_stream, stream_count; /* among the look's particles */
    box bounds; /* of its unit square and its upright sprites, in units of its size */
    box target; /* what a click selects: its unit square, stretched to the middles of those sprites
                 */
    bool flips; /* it has a sprite that does */
    bool rotates; /* to its heading */
    bool sorts_by_y;
} look_drawing;

/* A panel or something in one, an objective or a line of dialogue. */
typedef struct look_widget {
    int32_t part;
    tac_widget_kind kind;
    int32_t anchor;
    tac_widget_direction direction;
    tac_align align;
    float gap, padding, width, height, size, seconds;
    look_ink fill, edge;
    bool is_bold, is_of_entity;
    const tac_formula *value, *max, *done, *failed, *subject, *enabled;
    const look_drawing *drawing;
    int32_t drawing_count; /* 0 or 1 */
    look_action action; /* of a button; it has no conditions, since a tac_screen evaluates those */
} look_widget;

typedef struct look_figure {
    int32_t part;
    const char *label;
    const tac_formula *of;
    rgba colour;
    bool in_top_bar, in_table, is_of_world, is_for_allies;
} look_figure;

typedef struct look_shortcut {
    const char *label;
    const bool *types;
    const tac_formula *where;
    char key;
    bool all;
    int32_t part;
} look_shortcut;

typedef struct look_binding {
    int32_t input;
    tac_control control;
    float sign, reach;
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
    const look_widget *widgets;
    int32_t widget_count;
    const look_action *gifts;
    int32_t gift_count;
    int32_t marker_sound; /* or -1 */

    png_picture *pictures;
    const look_sheet *sheets;
    const look_particles *particles;
    const look_clip *clips;
    const look_sound *sounds;
    const look_music *music;
    int32_t picture_count, sheet_count, particles_count, clip_count, sound_count, music_count;
    const tac_tile_map *tiles; /* may be NULL */
    point tile_reach;          /* how many cells a tile may extend from its own */
    uint64_t tiles_key;        /* a hash of all that the tiles show */
    tac_arena arena;
} game_look;

/* The world must outlive the look. */
game_look *look_load(const tac_bundle *bundle, const tac_world *world);
void look_destroy(game_look *look);

/* Returns a sheet's frame, or a placeholder if it has none of that number. */
static inline picture_frame sheet_frame(const look_sheet *sheet, int32_t number)
{
    if (number < 0 || number >= sheet->frame_count) return (picture_frame){0};
    picture_frame f = sheet->first;
    f.x = number % sheet->columns * f.width;
    f.y = number / sheet->columns * f.height;
    return f;
}

static inline bool type_is_in(const bool *set, int32_t type) { return !set || set[type]; }

#endif
