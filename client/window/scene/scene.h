/* A match as one viewer sees it. The scene keeps its own copy of the schema and of the last two
 * ticks, so it outlives their source, and nothing that is done to it can reach a simulation. */
#ifndef TACTUS_WINDOW_SCENE_SCENE_H
#define TACTUS_WINDOW_SCENE_SCENE_H

#include "content/content.h"
#include "draw/sprites.h"
#include "scene/camera.h"
#include "scene/notifier.h"

/* An entity that has a Position, in world units. */
typedef struct piece {
    tac_entity id;
    int32_t type, owner;
    uint32_t conditions;
    point from, to; /* on the tick before, and on this one */
    point faced, facing;
    point half;
    bool faint, remembered;
} piece;

/* One tick. */
typedef struct cast {
    tac_world *world;
    TAC_ARRAY(piece) pieces; /* from the bottom layer up */
    tac_ints places;         /* in `pieces`, laid out as the world's directory is */
} cast;

typedef struct flash {
    point place;
    float size;
    tac_colour colour;
    int32_t tick;
} flash;

/* With no map, `columns` is 0, and `cell` only sets the scale of the ground's pattern. */
typedef struct terrain {
    int32_t columns, rows;
    float cell;
    const int32_t *blocked;
    uint64_t key; /* differs for each look of it */
} terrain;

typedef struct scene {
    tac_schema *schema;
    tac_look *look;
    int32_t viewer; /* a seat, or 0 for all */
    bool begun;
    bool flowing; /* the last three ticks that were shown follow one another */
    int32_t seats;
    char names[TAC_MAX_SEATS][64];
    const char *seat_names[TAC_MAX_SEATS];

    cast now, before;
    float part;         /* of the way from `before` to `now` */
    uint64_t showing;   /* differs for each tick and viewer */
    tac_ints layered;   /* the types, from the bottom layer up */
    uint64_t *drawings; /* by type: a sprite's name */
    tac_ints recalled;
    terrain terrain;
    box extent;
    camera camera;

    notifier notifier; /* holds the tidings of the last tick */
    TAC_ARRAY(flash) flashes;
} scene;

/* The bundle may have no files. It shows nothing until it has been given a world. */
scene *scene_of_bundle(const tac_schema *schema, const tac_bundle *bundle);
void scene_destroy(scene *s);
/* NULL or "" gives "Seat N". */
void scene_name_seat(scene *s, int32_t seat, const char *name);
/* It holds from the next tick that is shown. */
void scene_set_viewer(scene *s, int32_t seat);
/* Copies what the viewer may see of a world. `projected` says that it holds no more than that. */
void scene_show(scene *s, const tac_world *world, bool projected);
/* Marks in a spectator's copy of a world with fog what is hidden from the viewer (sight.c). */
void sight_work_out(const scene *s, tac_world *world);
/* Points the camera at what the seat owns, or with 0 at the whole map. */
void scene_go_home(scene *s, int32_t seat);

static inline const tac_world *scene_world(const scene *s) { return s->now.world; }
static inline int32_t scene_tick(const scene *s) { return s->now.world->tick; }
/* Whether `before` is the tick just before. */
static inline bool scene_has_before(const scene *s)
{
    return s->before.world->entity_count && s->before.world->tick + 1 == scene_tick(s);
}

static inline bool scene_had(const scene *s, tac_entity id)
{
    return scene_has_before(s) && tac_world_locate(s->before.world, id);
}

#define EACH_PIECE(p, s)                                                                           \
    for (const piece *(p) = (s)->now.pieces.items;                                                 \
         (p) && (p) < (s)->now.pieces.items + (s)->now.pieces.count; (p)++)

static inline const tac_drawing *drawing_of(const scene *s, int32_t type)
{
    return &s->look->drawings[type];
}

static inline tac_formula_scope scene_outlook(const scene *s, tac_entity self, tac_entity target)
{
    return (tac_formula_scope){s->now.world, self, target, s->viewer, .seat_names = s->seat_names};
}

static inline point piece_place(const scene *s, const piece *p)
{
    return point_between(p->from, p->to, s->part);
}

/* NULL if it is not shown. Lent until the next tick is. */
const piece *scene_piece(const scene *s, tac_entity id);
/* What a click at that place on the screen would mean, or NULL. */
const piece *scene_pick(const scene *s, point screen);
/* Of an entity that is yet to be made. */
point scene_type_half(const scene *s, int32_t type);
words scene_phrase(const scene *s, tac_phrase phrase, tac_entity self);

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

/* --- Drawing (ground.c, fog.c, pieces.c, overlays.c). */

void ground_draw(const scene *s, canvas *c);
/* The whole map, into a box of its shape. */
void ground_draw_small(const scene *s, canvas *c, box to);
void fog_draw(const scene *s, canvas *c, box to);

/* Ground, pieces, fog, bars and flashes. `chosen` may be NULL. */
void scene_draw(const scene *s, canvas *c, const tac_ints *chosen);
/* Returns the part of the box that the map fills. */
box minimap_draw(const scene *s, canvas *c, box b);
/* A type's picture, as large as fits the box. */
void portrait_draw(const scene *s, canvas *c, box b, int32_t type, int32_t owner, float opacity);
/* One that is not there yet, at a place in the world. */
void ghost_draw(const scene *s, canvas *c, point place, int32_t type, int32_t owner);
void piece_outline(const scene *s, canvas *c, const piece *p, float width, tac_colour colour);
/* How full it is, or -1 if it is not shown. */
float bar_part(const tac_look_bar *bar, const tac_formula_scope *outlook);
tac_colour bar_colour(const tac_look_bar *bar, float part, int32_t owner);

enum { OVERLAY_PATHS, OVERLAY_SIGHT, OVERLAY_LAYERS, OVERLAY_DIRTY, OVERLAY_COUNT };
void overlays_draw(const scene *s, canvas *c, const bool shown[OVERLAY_COUNT]);
/* Whether any type has update layers. */
bool scene_has_layers(const scene *s);
/* Whether this tick changed the field of an entity that was there before. */
bool scene_changed(const scene *s, tac_entity id, int32_t field);

tac_schema *schema_copy(const tac_schema *schema);

/* Sorts them, and drops those that repeat. */
void ids_put_in_order(tac_ints *ids);
/* Whether a list that is in order holds the id. */
bool ids_have(const tac_ints *ids, tac_entity id);

#endif
