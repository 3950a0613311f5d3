/* Matching the entities of a recorded match with those of the same match under another version of
 * the game, in which they may have other ids.
 *
 * Two entities match if they have the same origin. That is an entity's name, if it has one in both
 * games. Otherwise it is its type and owner, what made it, about when, and its order among those
 * that are alike in all that. What made it is a placement of the scenario, one recorded command, or
 * else the match of its spawner; and which <spawn>, if both games have that unchanged. None of this
 * is state. */
#ifndef TAC_MATCH_ORIGINS_H
#define TAC_MATCH_ORIGINS_H

#include "logic/rules.h"
#include "logic/spawn_log.h"
#include "match/occurrences.h"

typedef enum tac_side { TAC_RECORDED, TAC_ACTUAL, TAC_SIDES } tac_side;

/* A spawn is looked for on its own tick, then within a few seconds, and then further off. */
enum { TAC_ORIGIN_WINDOWS = 3 };

typedef struct tac_known_entity {
    tac_entity id;
    tac_entity other; /* its match, or 0 */
    int32_t type, tick;
    int32_t window; /* that its match was found in; a match in a narrower one replaces it */
} tac_known_entity;

typedef struct tac_origins {
    const tac_rules *rules[TAC_SIDES];
    int32_t *types;                 /* for each recorded type, the actual one, or -1 */
    int32_t *placements[TAC_SIDES]; /* for each placement, the origin of its entities */
    tac_ints sites;                 /* of the <spawn> effects that have not changed, sorted */
    bool knows_commands;            /* both logs say which command made an entity */
    tac_entity last_shared_id;      /* ids up to this were given before the two matches began */
    bool has_shifted; /* some actual entity has no match, or has another id than its match */
    TAC_ARRAY(tac_known_entity) entities[TAC_SIDES]; /* every spawn so far, in order */
    tac_occurrences spawns[TAC_ORIGIN_WINDOWS];      /* the recorded ones that are in reach */
    int32_t window_count;
} tac_origins;

/* The rules must outlive the origins. Unless it `allows_drift`, only spawns of the same tick
 * match. */
void tac_origins_init(tac_origins *origins, const tac_rules *recorded, const tac_rules *actual,
                      bool allows_drift);
void tac_origins_free(tac_origins *origins);
/* How many ticks the recorded match must be ahead of the actual one. */
int32_t tac_origins_lead_ticks(const tac_origins *origins);

/* Adds one tick of the recorded match. */
void tac_origins_add_recorded(tac_origins *origins, const tac_spawn_log *spawns, int32_t tick);
/* Makes the recorded ticks that have been added ready for matching, and forgets those that are too
 * long before the actual match's `tick`. It sorts all that are left, so add many ticks at a time.
 */
void tac_origins_open(tac_origins *origins, int32_t tick);
/* Finds matches for the spawns of the actual match's tick. It skips those that it has seen. */
void tac_origins_add_actual(tac_origins *origins, const tac_spawn_log *spawns, int32_t tick);
/* For an actual match whose ids are the recorded ones: returns the recorded id that a spawn of this
 * tick should have, or 0 if it has no match. */
tac_entity tac_origins_claim(tac_origins *origins, const tac_logged_spawn *spawn, int32_t tick);

/* Returns one side's spawn that has this id, or NULL. It is lent until the next spawn is added. */
tac_known_entity *tac_origins_find(const tac_origins *origins, tac_side side, tac_entity id);
/* Returns the match of one side's entity, or 0. */
tac_entity tac_origins_match(const tac_origins *origins, tac_side side, tac_entity id);

#endif
