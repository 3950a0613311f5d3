/* The working memory of Collider, and the steps of its tick, in order:
 *
 *   walls.c     traces each body's move through the walls, which gives it a path
 *   pairs.c     finds the bodies whose paths come near each other
 *   impacts.c   finds when those meet, and cuts short the paths that must not go on
 *   solver.c    pushes overlapping bodies apart, and corrects their velocities
 *   contacts.c  works out which contacts begin and which last, and sends the events
 *
 * A wall is the map, or a solid collider with no Motion. Every other collider is a body. Bodies and
 * pairs are stored in the order of rows, so no step lets that order reach a result: each combines
 * values in a way that commutes, or takes them from a heap whose order ends in ids.
 *
 * Lengths count in the steps of a tac_fixed. Times run from 0 to KIT_UNIT within the tick. Arrays
 * of two hold x and then y, or a pair's first body and then its second. */
#ifndef TAC_KIT_COLLIDER_SCENE_H
#define TAC_KIT_COLLIDER_SCENE_H

#include "kit/environment.h"
#include <tactus/collision.h>

enum {
    KIT_UNIT = TAC_COLLISION_UNIT,
    KIT_MAX_CONTACTS = 8,
    KIT_CONTACT_GAP = TAC_ONE / 256, /* a contact lasts until its gap is wider than this */
};

/* The places of Collider's uses. */
enum {
    COLLIDER_X = KIT_OWN_USES,
    COLLIDER_Y,
    COLLIDER_VX,
    COLLIDER_VY,
    COLLIDER_WIDTH,
    COLLIDER_HEIGHT,
    COLLIDER_SHAPE,
    COLLIDER_RADIUS,
    COLLIDER_LAYERS,
    COLLIDER_MASK,
    COLLIDER_TRIGGER,
    COLLIDER_MASS,
    COLLIDER_RESPONSE,
    COLLIDER_RESTITUTION,
    COLLIDER_THRESHOLD,
    COLLIDER_IGNORES,
    COLLIDER_EXCEPT,
    COLLIDER_CONTACTS,
    COLLIDER_SIDES,
    COLLIDER_NORMAL_X,
    COLLIDER_NORMAL_Y,
    COLLIDER_GROUNDED,
};

typedef enum tac_response { KIT_SLIDE, KIT_STOP, KIT_BOUNCE } tac_response;

/* The sides of a body, as bits. Side n is on axis n / 2, and faces forward if n is odd. */
enum { KIT_LEFT = 1, KIT_RIGHT = 2, KIT_TOP = 4, KIT_BOTTOM = 8 };

#define KIT_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                      \
        int32_t count, capacity;                                                                   \
    }
#define KIT_RESERVE(array, wanted)                                                                 \
    ((array).items =                                                                               \
         tac_kit_reserve((array).items, &(array).capacity, (wanted), sizeof *(array).items))
/* Appends an item that is not yet set, and gives its address. */
#define KIT_ADD(array) (KIT_RESERVE(array, (array).count + 1), &(array).items[(array).count++])

/* One type's rows, and its shared fields. */
typedef struct tac_body_type {
    tac_rows rows;
    tac_response response;
    tac_fixed mass, restitution, threshold; /* the restitution is 0 unless it bounces */
    bool is_trigger, has_motion;
} tac_body_type;

/* A body's path goes from `start` through its wall hits to `end`, and then stays there. */
typedef struct tac_collider {
    tac_collision_shape shape; /* at `end`, until the solver pushes it */
    tac_entity id, except;
    int32_t layers, mask, owner;
    uint64_t ignored_owners;
    const tac_body_type *type;
    int32_t row;
    tac_fixed start[2], end[2], velocity[2];
    int32_t end_time;
    int32_t first_hit, hit_count; /* in the scene's `wall_hits` */
    /* These are indexes in the scene's arrays, or -1. */
    int32_t first_pair, cut_by, node, touches;
    bool is_target;  /* other bodies can find it */
    bool is_stopped; /* its response is to stop, and it has hit something */
} tac_collider;

typedef struct tac_wall_hit {
    tac_collision_hit hit; /* its time is within the tick */
    int32_t body;
    tac_fixed speed;       /* toward the wall, before the hit */
    tac_fixed velocity[2]; /* after it */
    bool bounces;
} tac_wall_hit;

/* Two bodies that may touch. The first has the lower id. */
typedef struct tac_body_pair {
    int32_t bodies[2];
    int32_t next[2];      /* each body's next pair, or -1 */
    int32_t cut_times[2]; /* when each body's path must end for this pair's sake, or -1 */
    /* Once they have met, these say when, how fast they were closing, and on which line they touch.
     * Their gap across that line is `base` plus the first centre less the second, along `normal`.
     */
    int32_t time;
    tac_fixed speed;
    int32_t normal[2];
    int64_t base;
    tac_fixed restitution; /* 0 unless they bounce */
    bool yields[2];        /* the body is stopped or pushed by the other */
    bool is_solid, has_met;
} tac_body_pair;

/* An entry of the heap, which gives out the lowest keys first, and then the lowest index. */
typedef struct tac_heap_entry {
    int32_t keys[3];
    int32_t index;
} tac_heap_entry;

typedef struct tac_collider_scene {
    tac_environment environment;
    tac_collision_index *walls, *targets;
    bool has_walls;
    KIT_ARRAY(tac_collision_item) wall_items;
    KIT_ARRAY(struct tac_body_starts) starts; /* by type */
    KIT_ARRAY(tac_body_type) types;
    KIT_ARRAY(tac_collider) bodies;
    KIT_ARRAY(tac_wall_hit) wall_hits;
    int32_t first_push_hit; /* the wall hits from here on come from the solver */
    KIT_ARRAY(tac_body_pair) pairs;
    KIT_ARRAY(tac_heap_entry) heap;

    /* Scratch arrays, each for one step. */
    KIT_ARRAY(tac_collision_item) items;
    KIT_ARRAY(int32_t) item_bodies, found;
    KIT_ARRAY(struct tac_solver_node) nodes;
    KIT_ARRAY(struct tac_constraint) constraints;
    KIT_ARRAY(struct tac_touches) touches;
    KIT_ARRAY(struct tac_new_contact) new_contacts;
} tac_collider_scene;

static inline int32_t *tac_collider_field(const tac_collider *body, int32_t use)
{
    const tac_values *field = &body->type->rows.fields[use];
    return field->values + (size_t)body->row * (size_t)field->stride;
}

/* The distance from a shape's centre to its nearest side. */
static inline tac_fixed tac_inner_radius(const tac_collision_shape *shape)
{
    return shape->radius +
           (shape->half_width < shape->half_height ? shape->half_width : shape->half_height);
}

/* How far two bodies that slide may sink into each other on their paths. It is also the furthest
 * that the solver pushes them in a tick, so both together cannot take one past the other's centre.
 */
static inline tac_fixed tac_sinking_limit(const tac_collision_shape *a,
                                          const tac_collision_shape *b)
{
    return tac_inner_radius(a) / 4 + tac_inner_radius(b) / 4;
}

/* Returns the part of (x, y) that lies along a normal, rounded toward zero. */
static inline int64_t tac_along(int64_t x, int64_t y, const int32_t normal[2])
{
    return (x * normal[0] + y * normal[1]) / KIT_UNIT;
}

/* Returns one coordinate of a normal times a length that is not negative. It rounds away from zero,
 * so that a push is never too short. */
static inline int64_t tac_scale_normal(int32_t coordinate, int64_t length)
{
    return (coordinate * length + (coordinate < 0 ? 1 - KIT_UNIT : KIT_UNIT - 1)) / KIT_UNIT;
}

/* Returns the sides of a body that something presses on, given its normal: one side, or two if the
 * normal is within 15 degrees of a diagonal. */
static inline int32_t tac_pressed_sides(int32_t x, int32_t y)
{
    enum { HALF = KIT_UNIT / 2 };
    return (x >= HALF) * KIT_LEFT | (x <= -HALF) * KIT_RIGHT | (y >= HALF) * KIT_TOP |
           (y <= -HALF) * KIT_BOTTOM;
}

/* A query for the walls that a body meets, from where it is now. */
static inline tac_collision_query tac_wall_query(const tac_collider *body, int64_t dx, int64_t dy)
{
    return (tac_collision_query){body->shape, body->mask,   dx,
                                 dy,          body->except, body->ignored_owners};
}

/* --- heap.c */

void tac_scene_heap_push(tac_collider_scene *scene, tac_heap_entry entry);
/* The heap must not be empty. */
tac_heap_entry tac_scene_heap_pop(tac_collider_scene *scene);

/* --- walls.c */

/* Gives each body its path, from its `start` toward its `end`. */
void tac_trace_paths(tac_collider_scene *scene);
/* Moves a body along the walls, and returns the sides on which it met them. */
int32_t tac_push_body(tac_collider_scene *scene, int32_t number, const int64_t move[2]);

/* --- pairs.c */

void tac_find_pairs(tac_collider_scene *scene);

/* --- impacts.c */

/* Returns a body's shape where its path has it at a time. */
tac_collision_shape tac_shape_at(const tac_collider_scene *scene, const tac_collider *body,
                                 int32_t time);
/* Gives the pair its line, from where its bodies are at a time and their gap and normal there. */
void tac_set_line(tac_body_pair *pair, const tac_collision_shape shapes[2],
                  const tac_collision_hit *hit);
/* Returns the restitution of a pair that closes at that speed, or 0 if it does not bounce. */
tac_fixed tac_restitution_at(const tac_collider_scene *scene, const tac_body_pair *pair,
                             int64_t speed);
/* Notes that the pair meets on its line at a time. */
void tac_note_meeting(const tac_collider_scene *scene, tac_body_pair *pair, int32_t time);
void tac_find_impacts(tac_collider_scene *scene);

/* --- solver.c */

void tac_solve_contacts(tac_collider_scene *scene);

/* --- contacts.c */

/* Writes each body's contact fields, and sends the events. */
void tac_report_contacts(tac_collider_scene *scene, tac_step *step);
/* Sets the contact fields of a row to say that it touches nothing. */
void tac_clear_contacts(const tac_values *fields, int32_t row);

#endif
