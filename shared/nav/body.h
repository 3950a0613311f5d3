/* A body, which is one unit as the crowd solver (crowd.h) sees it, and a contact between two. */
#ifndef TAC_NAV_BODY_H
#define TAC_NAV_BODY_H

#include "base/memory.h"
#include "nav/vector.h"

/* The greatest radius and the greatest speed, so that products fit in 64 bits. */
enum { TAC_MAX_BODY_LENGTH = 1024 * TAC_ONE };

/* A unit that waits in a queue stops counting its stalls here. */
enum { TAC_QUEUE_STALLS = 20 };

/* The flags in tac_body.group, which are its highest bits. */
enum {
    TAC_CHANGES_RANK = 0x4000, /* the body walks through moving friends of its group */
    /* The body walks through those that go another way, and through idle friends. */
    TAC_PASSES_THROUGH = 0x8000,
    TAC_GROUP_FLAGS = TAC_CHANGES_RANK | TAC_PASSES_THROUGH,
};

/* Shares and overlaps are fractions, in which this is one. */
enum { TAC_WHOLE = 256 };

typedef enum tac_body_mode {
    TAC_BODY_MOVING,
    TAC_BODY_YIELDING, /* it stands, and gives way to friends */
    TAC_BODY_FIRM,     /* the solver never changes its velocity */
} tac_body_mode;

/* The bits of tac_body.flags, which say what the solver found. */
enum {
    TAC_BODY_SEES_TRAFFIC = 1,
    TAC_BODY_QUEUES = 2,
    TAC_BODY_BLOCKED = 4, /* one that stands and will not give way is in its path */
};

/* The nearest other body that is in a body's path. */
typedef struct tac_threat {
    tac_xy normal;
    tac_fixed gap; /* INT32_MAX if there is none */
    int32_t stands;
} tac_threat;

/* Vector code reads and writes this in records of 16 bytes, which blank lines set apart here. The
 * caller sets every member that tac_body_prepare does not, apart from `contacts_left`. */
typedef struct tac_body {
    tac_xy at;
    tac_fixed radius, speed;

    /* The velocity that it would have if it were alone. */
    tac_xy desired;
    int32_t team;
    uint8_t mode;
    bool halted;      /* it is waiting in a queue, and ignores others that are */
    bool keeps_right; /* it has lately met oncoming traffic, or followed one that has */
    /* It has a range to come within, so it does not treat rivals as oncoming traffic. */
    bool chases;

    tac_xy waypoint;
    int32_t item;   /* the caller's number for it, which is unique */
    uint16_t group; /* bodies of one group are never oncoming traffic to each other */
    uint8_t stalls; /* the more it has, the less it gives way */
    bool by_wall;   /* it may be within one step of a wall */

    tac_xy heading; /* the unit vector toward its waypoint */
    /* The distance to its waypoint, and its tac_body_reach. */
    tac_fixed away, reach;

    tac_xy velocity; /* the solver's answer */
    int32_t overlap; /* how deep it is in one ahead of it, in parts of TAC_WHOLE */
    int32_t flags;

    tac_xy low, high; /* the limits of its velocity: its speed, unless walls narrow them */

    tac_threat threat;

    int32_t blocker; /* the item of a standing body that is in its way, or -1 */
    /* For this many more ticks, a standing body moves out of other standing bodies. It is above
     * zero for a moving body. A body that pushes another passes on its own count, so all such
     * shuffling starts from a moving body, and dies out. */
    int32_t settle_ticks;
    /* How many more contacts it may make with the neighbours that it finds. */
    int32_t contacts_left;
    /* If this is not negative, `desired` holds the body's last velocity, and tac_body_prepare turns
     * that toward the waypoint unless it is within this tolerance already. */
    tac_fixed tolerance;
} tac_body;

/* A limit on how fast two near bodies may approach each other. */
typedef struct tac_contact {
    int32_t a, b;
    tac_xy normal; /* from a to b */

    tac_fixed slack;     /* how fast they may close; if negative, how fast they must part */
    tac_fixed tolerance; /* how much faster than that is tolerated */
    int32_t share;       /* the part of a correction that `a` takes, out of TAC_WHOLE */
    int32_t padding;
} tac_contact;

/* Returns a body's reach. Two bodies interact when they are nearer than the sum of their
 * reaches. */
static inline tac_fixed tac_body_reach(tac_fixed radius, tac_fixed speed)
{
    return radius + tac_min(tac_max(speed, radius * 3 / 4), 2 * radius);
}

/* Two bodies that are both still do not interact. */
static inline bool tac_body_is_still(const tac_body *body)
{
    return body->halted || (body->mode == TAC_BODY_FIRM && tac_xy_is_zero(body->desired));
}

/* Returns the velocity toward a point at offset `off`, whose length is `distance`. It returns
 * `last` if that is within `tolerance` of the ideal. */
static inline tac_xy tac_velocity_toward(tac_vector off, int64_t distance, tac_fixed speed,
                                         tac_xy last, tac_fixed tolerance)
{
    if (distance <= speed) return tac_xy_of(off);
    tac_xy ideal = tac_xy_of(tac_vector_scale(off, speed, distance));
    tac_vector error = tac_vector_between(ideal, last);
    return tac_magnitude(error.x) + tac_magnitude(error.y) <= tolerance ? last : ideal;
}

/* Derives the rest of a body from what the caller has set, and clears its results. */
static inline void tac_body_prepare(tac_body *body)
{
    tac_vector off =
        tac_vector_between(body->at, body->mode == TAC_BODY_MOVING ? body->waypoint : body->at);
    int64_t away = tac_vector_length(off);
    body->heading = tac_xy_of(tac_vector_scale(off, TAC_ONE, away));
    body->away = tac_int_saturate(away);
    body->reach = tac_body_reach(body->radius, body->speed);
    if (body->tolerance >= 0)
        body->desired = tac_velocity_toward(off, away, body->speed, body->desired, body->tolerance);
    body->velocity = body->desired;
    body->overlap = body->flags = 0;
    body->threat = (tac_threat){.gap = INT32_MAX};
    body->blocker = -1;
}

/* Adds `amount`, which is a few speeds at most, along a unit vector, and keeps the velocity within
 * its limits. */
static inline void tac_body_push(tac_body *body, tac_xy unit, int64_t amount)
{
    tac_fixed x = body->velocity.x + (tac_fixed)(unit.x * amount / TAC_ONE);
    tac_fixed y = body->velocity.y + (tac_fixed)(unit.y * amount / TAC_ONE);
    body->velocity = (tac_xy){tac_max(tac_min(x, body->high.x), body->low.x),
                              tac_max(tac_min(y, body->high.y), body->low.y)};
}

#endif
