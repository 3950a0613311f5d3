/* Measuring how far a rollback has moved each entity. The positions of a prediction are kept when
 * it is discarded, and are compared with those of the next state that reaches the same tick. */
#ifndef TAC_MATCH_CORRECTIONS_H
#define TAC_MATCH_CORRECTIONS_H

#include "logic/partial.h"
#include "match/keys.h"
#include <tactus/predictor.h>

typedef struct tac_old_position {
    int32_t name; /* a verified entity's id, or a predicted spawn's key */
    tac_fixed x, y;
} tac_old_position;

/* Zero has no positions. */
typedef struct tac_corrections {
    int32_t tick;                                  /* of the positions */
    TAC_ARRAY(tac_old_position) verified, spawned; /* the second is sorted */
    tac_buffer scratch;
} tac_corrections;

void tac_corrections_free(tac_corrections *corrections);

/* Keeps the positions in a predicted world. If `partial` is not NULL, it keeps only those of the
 * entities that are predicted. */
void tac_corrections_keep(tac_corrections *corrections, const tac_world *world,
                          const tac_keys *keys, tac_entity last_verified_id,
                          const tac_partial *partial);
/* If the world is at the tick of the kept positions, appends what has moved to the predictor's
 * columns, and forgets the positions. */
void tac_corrections_measure(tac_corrections *corrections, const tac_world *world,
                             const tac_keys *keys, tac_fixed snap_distance, tac_ints *columns);

static inline void tac_corrections_forget(tac_corrections *corrections)
{
    corrections->verified.count = corrections->spawned.count = 0;
}

#endif
