/* A match as one viewer sees it. The scene keeps its own copy of the last two ticks, so it outlives
 * their source, and nothing that is done to it can reach a simulation. */
#ifndef TACTUS_WINDOW_SCENE_SCENE_H
#define TACTUS_WINDOW_SCENE_SCENE_H

#include "draw/text.h"
#include "scene/camera.h"
#include "scene/story.h"
#include <tactus/predictor.h>
#include <tactus/view.h>

/* An actor is what is drawn for an entity that has a Position. Lengths are in world units. */
typedef struct actor {
    tac_entity id;
    int32_t key; /* the predictor's, which outlasts a change of id; with no predictor, the id */
    int32_t type, owner;
    int32_t next; /* 1 + the index of the next actor in its hash bucket, or 0 */
    uint32_t conditions;
    point from, to; /* on the tick before, and on this one */
    point offset;   /* hides a correction; it is added to the position, times the scene's `blend` */
    point faced, facing;
    point half;
    int32_t first_sprite; /* the index of its first in its frame's `sprites` */
    bool faint, remembered, heads_left;
    bool is_predicted; /* it moves with the predicted ticks, and not with the verified ones */
} actor;

/* What one of an actor's sprites shows. */
typedef struct sprite_state {
    int32_t animation; /* among the sprite's, or -1 */
    int32_t frame;     /* if no animation plays */
    int32_t since;     /* the tick on which the animation was chosen */
} sprite_state;

typedef struct keyed_actor {
    int32_t key, index;
} keyed_actor;

/* The scene's copy of one tick. */
typedef struct scene_frame {
    tac_view *view;
    const tac_world *world;  /* the view's */
    TAC_ARRAY(actor) actors; /* from the bottom layer up */
    tac_ints buckets; /* a hash table by id; each is 1 + the index of its first actor, or 0 */
    TAC_ARRAY(keyed_actor) spawned; /* the actors whose keys are negative, sorted by key */
    TAC_ARRAY(sprite_state) sprites;
    int32_t verified_tick;
} scene_frame;

/* One row of a tac_notifier. */
typedef struct game_notice {
    tac_notice_kind kind;
    int32_t tick;
    int32_t seat; /* that it is for, or 0 for all */
    bool placed;
    point place;
    short_string text;
} game_notice;

game_notice game_notice_at(const tac_notifier *notifier, int32_t row, int32_t tick);

typedef struct flash {
    point place;
    float size;
    rgba colour;
    int32_t tick;
    int32_t serial; /* of its event if that was predicted, or 0 */
} flash;

enum { MAX_PARTICLES = 8192 };

/* A particle's place follows from its age, so nothing moves it. */
typedef struct particle {
    point origin, velocity;
    int32_t tick;
    float delay;    /* how far through that tick it starts, from 0 to 1 */
    float life;     /* in seconds */
    int32_t kind;   /* the index of the look's particles */
    int32_t serial; /* as in a flash */
    rgba owner;
} particle;

/* A sound that a tick has called for. */
typedef struct sound_cue {
    int32_t sound;
    int32_t tick;
    int32_t serial; /* as in a flash */
    bool placed;
    point place;
} sound_cue;

/* What has happened since the sound player last looked. It empties this. */
typedef struct sound_queue {
    TAC_ARRAY(sound_cue) cues;
    tac_ints cancelled; /* serial numbers */
    bool has_jumped;    /* in time, or to another viewer */
    bool is_known;      /* the player has met this scene before */
} sound_queue;

/* With no map, `columns` is 0, and `cell` only sets the scale of the ground's pattern. */
typedef struct terrain {
    int32_t columns, rows;
    float cell;
    const int32_t *blocked;
    uint64_t key;            /* a hash of the cells and the colours */
    bool has_tiles;          /* the look has tiles for a map of this size */
    bool differs_from_tiles; /* cells have been blocked or opened since the map was loaded */
} terrain;

typedef struct scene {
    game_look *look;
    int32_t tick_rate, type_count;
    int32_t velocity_fields[2]; /* Motion.vx and Motion.vy, or -1 */
    bool has_map;               /* some type has a Position */
    bool has_fog;
    bool estimates_fog; /* the worlds that it is shown are a spectator's */
    int32_t viewer;     /* a seat, or 0 for all */
    int32_t editor;     /* the seat that gives orders while `viewer` is 0, or 0 */
    bool begun;
    bool is_continuous; /* the last three ticks that were shown follow one another */
    int32_t seats;
    const char *seat_names[TAC_MAX_SEATS];
    int32_t colour_numbers[TAC_MAX_SEATS + 1]; /* by seat, as in tac_lobby_seat; 0 is nobody */
    rgba colours[TAC_MAX_SEATS + 1];           /* what those numbers stand for */
    uint32_t renamings;                        /* counts the calls of scene_name_seat */

    scene_frame now, before;
    scene_frame replaced;        /* an earlier prediction of the tick of `now` */
    const scene_frame *previous; /* what was shown last: `before` or `replaced` */
    tac_view *verified;          /* the last verified tick, or NULL if `now` is not a prediction */
    tac_entity last_verified_id; /* a higher id is a predicted spawn's */
    bool predicts_from_view;
    /* These are for interpolation, and run from 0 at an actor's `from` to 1 at its `to`. */
    float fraction, predicted_fraction;
    float blend;         /* how much is left of the actors' offsets, from 1 down to 0 */
    uint64_t revision;   /* changes with each tick and viewer */
    tac_ints draw_order; /* the types, from the bottom layer up */
    TAC_ARRAY(keyed_actor)
    painting_order; /* every actor, from the first that is drawn to the last */
    tac_buffer sort_scratch;
    tac_entity
        highest_id; /* that has been seen; an actor with a higher one has just been spawned */
    TAC_ARRAY(double) values; /* scratch, for a formula's column */
    terrain terrain;
    box extent;
    camera camera;

    tac_notifier *notifier;
    int32_t notice_count;    /* on the last tick */
    tac_ints notice_serials; /* for each of those, as in a flash */
    TAC_ARRAY(flash) flashes;

    tac_notifier *effects;
    int32_t effects_tick; /* the last whose effects were taken */
    TAC_ARRAY(particle) particles;
    sound_queue sounds;

    widget_set widgets;
    float *scroll_offsets; /* by widget */
    story story;
} scene;

/* Makes a scene for the game of `world`, which shows nothing until scene_show is called. The bundle
 * may be empty. Neither has to outlive the scene. */
scene *scene_create(const tac_world *world, const tac_bundle *bundle);
/* Makes a scene that shows the match's present tick. */
scene *scene_of_match(tac_match *match);
void scene_destroy(scene *s);
/* If the name is NULL or "", the seat is called "Player N". */
void scene_name_seat(scene *s, int32_t seat, const char *name);
/* A seat starts with the colour of its own number. */
void scene_colour_seat(scene *s, int32_t seat, int32_t colour);
/* Changes the viewer, and empties the scene until the next tick is shown. */
void scene_set_viewer(scene *s, int32_t seat);
/* Copies what the viewer may see of a world. */
void scene_show(scene *s, const tac_world *world);
/* Copies a verified tick, for a seat that predicts. The picture stays as it is. */
void scene_verify(scene *s, const tac_world *world);
/* Works as scene_show for the world that a predictor has just given, and takes its results. It may
 * be of the same tick as the last. scene_verify must have been called. */
void scene_predict(scene *s, const tac_world *world, const tac_predictor *predictor);
/* Points the camera at what the seat owns, or with 0 at the whole map. */
void scene_go_home(scene *s, int32_t seat);

static inline const tac_world *scene_world(const scene *s) { return s->now.world; }
static inline int32_t scene_tick(const scene *s) { return tac_world_tick(s->now.world); }
/* Figures and results come from this, so that they are never taken back. */
static inline const tac_world *scene_verified_world(const scene *s)
{
    return s->verified ? tac_view_world(s->verified) : s->now.world;
}

/* These two return a seat's colour, and that lightened for text. Any other number is nobody's. */
static inline rgba seat_colour(const scene *s, int32_t seat)
{
    return s->colours[seat > 0 && seat <= TAC_MAX_SEATS ? seat : 0];
}
static inline rgba seat_ink(const scene *s, int32_t seat)
{
    return player_ink(seat_colour(s, seat));
}

/* Returns the seat whose panels and story are shown. Someone who watches all is shown the first's.
 */
static inline int32_t scene_shown_seat(const scene *s)
{
    return s->viewer ? s->viewer : s->editor ? s->editor : tac_min(s->seats, 1);
}

/* Whether an id may yet come to mean another entity, so that no command may name it. */
static inline bool scene_is_unverified(const scene *s, tac_entity id)
{
    return id > s->last_verified_id;
}

/* Whether `before` holds the tick just before `now`. */
static inline bool scene_has_before(const scene *s)
{
    return tac_world_entity_count(s->before.world) &&
           tac_world_tick(s->before.world) + 1 == scene_tick(s);
}

static inline bool scene_had(const scene *s, tac_entity id)
{
    return scene_has_before(s) && tac_world_alive(s->before.world, id);
}

#define EACH_ACTOR(p, s)                                                                           \
    for (const actor *(p) = (s)->now.actors.items;                                                 \
         (p) && (p) < (s)->now.actors.items + (s)->now.actors.count; (p)++)

static inline const look_drawing *drawing_of(const scene *s, int32_t type)
{
    return &s->look->drawings[type];
}

/* The value of a formula for one entity. A NULL formula gives 0. */
static inline double scene_value(const scene *s, const tac_formula *formula, tac_entity self)
{
    double value = 0;
    if (formula) tac_formula_evaluate(formula, s->now.world, s->viewer, &self, 1, 0, &value);
    return value;
}

/* Whether a condition is true for one entity. A NULL condition is true. */
static inline bool scene_holds(const scene *s, const tac_formula *condition, tac_entity self)
{
    return !condition || scene_value(s, condition, self) != 0;
}

static inline float actor_fraction(const scene *s, const actor *p)
{
    return p->is_predicted ? s->predicted_fraction : s->fraction;
}

/* How far the match has come from the tick before to the one that is shown, from 0 to 1. */
static inline float scene_fraction(const scene *s)
{
    return s->verified ? s->predicted_fraction : s->fraction;
}

static inline point actor_position(const scene *s, const actor *p)
{
    return point_add(point_lerp(p->from, p->to, actor_fraction(s, p)),
                     point_scale(p->offset, s->blend));
}

/* Returns an entity's actor, or NULL if it has none. It is lent until the next tick is shown. */
const actor *scene_actor(const scene *s, tac_entity id);
/* The same for the entity that a formula gives. */
const actor *scene_actor_of(const scene *s, const tac_formula *formula, tac_entity self);
/* Returns the actor that the look's camera follows for a seat, or NULL. */
const actor *scene_followed(const scene *s, int32_t seat);
/* Returns the actor that a click at this point on the screen would select, or NULL. */
const actor *scene_pick(const scene *s, point screen);
/* Returns half the width and height that a new entity of the type would have. */
point scene_type_half(const scene *s, int32_t type);
/* The text of a detail or a button of the look, for one entity. */
short_string scene_phrase(const scene *s, int32_t part, tac_entity self);

static inline bool terrain_blocked(const terrain *t, int32_t x, int32_t y)
{
    return x >= 0 && y >= 0 && x < t->columns && y < t->rows &&
           (uint32_t)t->blocked[y * ((t->columns + 31) / 32) + x / 32] >> x % 32 & 1;
}

static inline float from_fixed(int32_t bits) { return (float)bits / 65536; }
static inline int32_t to_fixed(float value)
{
    return (int32_t)lroundf(clamp(value, -32767, 32767) * 65536);
}

/* --- Motion from one picture to the next (motion.c). */

actor *frame_actor(const scene_frame *f, tac_entity id);
/* Sets where each new actor comes from, and how it turns. `predictor` may be NULL. */
void scene_link_actors(scene *s, const tac_predictor *predictor);
/* Returns the present id of an entity of the picture before, or 0 if its actor is gone. */
tac_entity scene_successor(const scene *s, tac_entity former);
/* Lets corrections fade. */
void scene_blend(scene *s, float seconds);

/* --- Sprites' frames (animation.c). */

/* Chooses the animations and frames of a type's actors, which begin at `first`. */
void scene_choose_animations(scene *s, int32_t type, actor *first);
/* Notes when each of an actor's animations began. `was` is its actor in the picture before, or
 * NULL. `follows` says that no jump in time lies between the two pictures. */
void scene_time_animations(scene *s, const actor *p, const actor *was, bool follows);
/* Returns the frame that a sprite shows. `fraction` is as in scene_fraction. */
int32_t sprite_frame(const scene *s, const look_sprite *sprite, sprite_state state, int32_t key,
                     float fraction);

/* --- Sounds and particles (effects.c, particles.c). */

/* Takes the sounds, particles and story of the world that has just been read, after its notices.
 * `predictor` may be NULL. */
void scene_take_effects(scene *s, const tac_predictor *predictor);
/* Drops the particles, the sounds and the story, after a jump in time. */
void scene_drop_effects(scene *s);

typedef struct burst {
    int32_t kind, count, serial;
    tac_entity entity;
    point place;
    uint64_t seed;
} burst;

void particles_burst(scene *s, burst b);
/* Drops the particles that are over, and emits the streams of the ticks that have passed. */
void particles_advance(scene *s, int32_t ticks);
void particles_cancel(scene *s, int32_t serial);
void particles_draw(const scene *s, canvas *c);

/* --- A drawing, at any place and size on the screen (drawings.c). */

typedef struct drawing_pose {
    int32_t type, owner;
    /* The entity whose values it shows, which needs no Position. With 0 it shows the type's
     * starting values, and no text. */
    tac_entity entity;
    const actor *actor; /* the entity's, if it has one */
    point middle;
    point half;    /* the width and height on the screen of one unit of the drawing */
    point heading; /* a unit vector; it is ignored unless the drawing rotates */
    rgba tint;
    bool flat;                    /* its shapes cast no shadow */
    const drawing_values *values; /* if not NULL, it stands in for the type and the entity */
} drawing_pose;

/* Draws a drawing's shapes, sprites and texts. */
void drawing_put(const scene *s, canvas *c, const drawing_pose *pose);
/* These two draw a type's picture and an entity's, as large as fits the box. */
void portrait_draw(const scene *s, canvas *c, box b, int32_t type, int32_t owner, float opacity);
void entity_portrait_draw(const scene *s, canvas *c, box b, tac_entity entity);

/* --- The map (ground.c, tiles.c, fog.c, actors.c, overlays.c). */

/* Draws the look's tiles. `to` is where the whole map is, or would be, on the screen. */
void tiles_draw(const scene *s, canvas *c, box to);
void ground_draw(const scene *s, canvas *c);
/* Draws the whole map's ground into a box that has the map's proportions. */
void ground_draw_small(const scene *s, canvas *c, box to);
void fog_draw(const scene *s, canvas *c, box to);

/* Draws the ground, fog, actors, particles, bars and flashes. `chosen` is the selection, and may be
 * NULL. */
void scene_draw(const scene *s, canvas *c, const tac_ints *chosen);
/* Returns the colour that the minimap gives to an entity that has no owner. */
rgba unowned_colour(const canvas *c, const look_drawing *d);
/* Draws the minimap, and returns the part of the box that it fills. */
box minimap_draw(const scene *s, canvas *c, box b);
/* Draws a translucent preview of an entity, at a place in the world. */
void ghost_draw(const scene *s, canvas *c, point place, int32_t type, int32_t owner);
void actor_outline(const scene *s, canvas *c, const actor *p, float width, rgba colour);
/* Returns how full a bar is, from 0 to 1, or -1 if it is not shown. */
float bar_fraction(const scene *s, const look_bar *bar, tac_entity self);
rgba bar_colour(const look_bar *bar, float part, rgba owner);

enum { OVERLAY_PATHS, OVERLAY_VISION, OVERLAY_LAYERS, OVERLAY_DIRTY, OVERLAY_COUNT };
void overlays_draw(const scene *s, canvas *c, const bool shown[OVERLAY_COUNT]);
/* Whether any type has update layers. */
bool scene_has_layers(const scene *s);
/* Whether this tick changed the field of an entity that was there before. */
bool scene_changed(const scene *s, tac_entity id, int32_t field);

/* Sorts the ids, and drops duplicates. */
void ids_sort_unique(tac_ints *ids);
/* Whether a sorted list holds the id. */
bool ids_contain(const tac_ints *ids, tac_entity id);

#endif
