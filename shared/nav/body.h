/* A member of a crowd, and a contact between two. */
#ifndef TAC_NAV_BODY_H
#define TAC_NAV_BODY_H

#include "base/memory.h"
#include "nav/vector.h"

/* Of a radius and a speed, so that products fit in 64 bits. */
enum { TAC_MAX_BODY_LENGTH = 1024 * TAC_ONE };

/* One that waits behind others counts no more stalls than this. */
enum { TAC_QUEUE_STALLS = 20 };

/* A flag in tac_body.errand: it walks through those that go another way, and through idle friends.
 */
enum { TAC_PASSES_THROUGH = 0x8000 };

/* Shares and depths are counted in parts of this. */
enum { TAC_WHOLE = 256 };

typedef enum tac_body_mode {
    TAC_BODY_MOVING,
    TAC_BODY_YIELDING, /* it stands, and gives way to friends */
    TAC_BODY_FIRM,     /* nothing changes its velocity */
} tac_body_mode;

/* tac_body.findings */
enum {
    TAC_BODY_SEES_TRAFFIC = 1,
    TAC_BODY_QUEUES = 2,
    TAC_BODY_BLOCKED = 4, /* by one that stands and will not give way */
};

/* The nearest body in another's path. */
typedef struct tac_threat {
    tac_xy normal;
    tac_fixed gap; /* INT32_MAX if there is none */
    int32_t stands;
} tac_threat;

/* Vector code reads and writes it in records of 16 bytes, which blank lines set apart here. The
 * caller fills in all that tac_body_prepare does not. */
typedef struct tac_body {
    tac_xy at;
    tac_fixed radius, speed;

    tac_xy desired;
    int32_t team;
    uint8_t mode;
    bool halted; /* it goes, but for now waits in a queue, and takes no notice of others that do */
    bool keeps_right; /* it has met oncoming traffic lately, or followed one that has */
    bool chases;      /* its goal is a range from something, so rivals in its way are no traffic */

    tac_xy waypoint;
    int32_t item;   /* the caller's own, and no two have the same */
    uint16_t group; /* those with the same are never oncoming traffic to each other */
    uint8_t stalls; /* the more, the less it gives way */
    bool by_wall;   /* or it may be */

    tac_xy heading; /* toward its aim, and of unit length */
    tac_fixed away, reach;

    tac_xy velocity; /* the answer */
    int32_t overlap; /* how deep it is in one that goes before it */
    int32_t flags;

    tac_xy low, high; /* the limits of its velocity, which are its speed until walls narrow them */

    tac_threat threat;

    int32_t blocker; /* the item of a standing body that is in its way, or -1 */
    /* For so many more ticks, if it stands, it moves out of others that stand. Whoever pushes it
     * passes on its own count, so all unrest starts from one that goes, and dies out. It is above
     * zero for one that goes. */
    int32_t settle_ticks;
    int32_t contacts_left; /* that it may still make with the neighbours that it finds */
    /* If this is not negative, its wish is its last velocity, which is yet to be turned toward its
     * aim. */
    tac_fixed tolerance;
} tac_body;

typedef struct tac_contact {
    int32_t a, b;
    tac_xy normal; /* from a to b */

    tac_fixed slack;     /* how fast they may close; if negative, how fast they must part */
    tac_fixed tolerance; /* how much faster than that is let be */
    int32_t share;       /* of a correction that a takes */
    int32_t padding;
} tac_contact;

/* Two bodies take notice of each other when they are nearer than their reaches together. */
static inline tac_fixed tac_body_reach(tac_fixed radius, tac_fixed speed)
{
    return radius + tac_min(tac_max(speed, radius * 3 / 4), 2 * radius);
}

/* Two that are take no notice of each other. */
static inline bool tac_body_is_still(const tac_body *body)
{
    return body->halted || (body->mode == TAC_BODY_FIRM && tac_xy_is_zero(body->desired));
}

/* The velocity toward a point that is `off` and `distance` away. The last one is kept while it is
 * within `tolerance` of that. */
static inline tac_xy tac_velocity_toward(tac_vector off, int64_t distance, tac_fixed speed,
                                         tac_xy last, tac_fixed tolerance)
{
    if (distance <= speed) return tac_xy_of(off);
    tac_xy ideal = tac_xy_of(tac_vector_scale(off, speed, distance));
    tac_vector error = tac_vector_between(ideal, last);
    return tac_magnitude(error.x) + tac_magnitude(error.y) <= tolerance ? last : ideal;
}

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

/* `amount` is a few speeds at most. */
static inline void tac_body_push(tac_body *body, tac_xy unit, int64_t amount)
{
    tac_fixed x = body->velocity.x + (tac_fixed)(unit.x * amount / TAC_ONE);
    tac_fixed y = body->velocity.y + (tac_fixed)(unit.y * amount / TAC_ONE);
    body->velocity = (tac_xy){tac_max(tac_min(x, body->high.x), body->low.x),
                              tac_max(tac_min(y, body->high.y), body->low.y)};
}

#endif
