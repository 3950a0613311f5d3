/* The interface between the built-in Travel component (kit/travel.c) and the code that routes and
 * steers its units. It is not public, because these structs change whenever steering does. */
#ifndef TAC_NAV_TRAVEL_H
#define TAC_NAV_TRAVEL_H

#include <tactus/nav.h>

enum {
    TAC_ROUTE_CORNERS = 6, /* how many corners of its route a unit keeps at a time */
    TAC_NAV_OWNERS = 65,   /* owner 0, which is nobody, and every seat */
};

/* What a unit remembers from one tick to the next. Each member is a field of Travel, and so is
 * state. It starts as zeros, and the caller only stores it. */
typedef struct tac_journey {
    int32_t stage, marks; /* nav/nav.h lists the stages, and the flags in `marks` */
    tac_xy goal;          /* the goal that the route was made for */
    tac_xy place;         /* where the route ends: at the goal, or at a spot near it */
    tac_xy velocity;      /* the last that steering gave, to tell it from one that the game set */
    /* While the unit waits for a route, the tick on which it asked. While it stands, the tick until
     * which it may move out of others. */
    int32_t due;
    /* The distance to its waypoint when it last made progress, or 0 if that is not being measured.
     */
    int32_t left;
    int32_t stalls; /* how many periodic checks in a row have found no progress */
    /* While the unit walks, where it was some time ago, if it was being turned aside then; this
     * shows whether it is stuck. Otherwise, a position on the side of the walls that it came from.
     * A spawn sets it to the spawner's position. */
    tac_xy post;
    int32_t lane;  /* how many cells of its group's width lie to its left and its right, packed */
    int32_t field; /* the goal cell of its group's flow field, packed */
    int32_t corner_count, corners[TAC_ROUTE_CORNERS]; /* the next corners, as packed cells */
} tac_journey;

/* One unit that has Travel. Every member is 32 bits, so that columns can be copied in and out by
 * offset. docs/movement.md describes those that are Travel's own fields. */
typedef struct tac_traveller {
    tac_entity id;
    int32_t owner, team;
    int32_t active; /* whether Travel is switched on */
    int32_t solid;  /* whether walls stop it and others avoid it even while Travel is off */
    int32_t holds;  /* whether it refuses to give way */
    tac_xy at, goal;
    tac_fixed speed, pace, radius, range;

    /* The members below are both read and written. */
    tac_xy velocity;
    int32_t going, arrived;
    tac_journey journey;
} tac_traveller;

/* The fields of the world's Routing component. All but the budget start as zeros. */
typedef struct tac_routing {
    int32_t budget;                /* the nodes of search that each owner may use on a tick */
    int32_t debts[TAC_NAV_OWNERS]; /* the nodes that each owner has used and not yet paid off */
    int32_t digest;                /* a hash of the blocked cells */
    int32_t changed;               /* the tick on which that hash last changed */
} tac_routing;

/* An obstacle that its owner's team passes through. */
typedef struct tac_nav_gate {
    int32_t obstacle; /* its index among the map's obstacles */
    int32_t owner;    /* under TAC_NAV_OWNERS */
} tac_nav_gate;

typedef struct tac_nav_gates {
    const tac_nav_gate *items; /* in the order of their obstacles */
    int32_t count;
    const int32_t *teams; /* for each owner, the lowest owner that is on its team */
} tac_nav_gates;

/* A traveller that has Formation, with that component's fields. */
typedef struct tac_ranked {
    int32_t item; /* the traveller's index */
    int32_t rank;
    tac_fixed group_speed; /* read and written: its speed in its group, or 0 if it is in none */
} tac_ranked;

/* Does what tac_nav_set_map does, for a map of whose obstacles some are gates. */
void tac_nav_set_gated_map(tac_nav *nav, const tac_nav_map *map, tac_nav_gates gates);

/* Says which travellers of the next tac_nav_travel have Formation, in the order of their indexes.
 * The array is borrowed until that call returns. */
void tac_nav_set_ranked(tac_nav *nav, tac_ranked *ranked, int32_t count);

/* Says whether steering may use vector instructions, as it does at first. Results are the same. */
void tac_nav_set_simd(tac_nav *nav, bool allowed);

/* Makes tac_nav_travel give the results of an old revision of Travel, for a replay that was
 * recorded with it. Release 1.0 had revision 1. At first, or with 0, it gives the newest. */
void tac_nav_set_revision(tac_nav *nav, int32_t revision);

/* Runs one tick: gives each traveller the velocity that the caller is to add to its position. The
 * results depend on the order of the travellers. */
void tac_nav_travel(tac_nav *nav, tac_traveller *travellers, int32_t count, tac_routing *routing,
                    int32_t tick);

#endif
