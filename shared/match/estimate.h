/* A client's estimate of the whole state at the verified tick, from which it predicts when it is
 * sent only a view.
 *
 * Marked rules need fields that no view holds, such as a unit's route or a weapon's cooldown. So
 * the estimate runs those rules itself, one verified tick at a time. After each, it takes whatever
 * the view holds, and keeps its own values of the predicted entities' other fields. */
#ifndef TAC_MATCH_ESTIMATE_H
#define TAC_MATCH_ESTIMATE_H

#include "logic/partial.h"
#include "match/match.h"

typedef struct tac_estimate tac_estimate;

/* How a view compared with what the marked rules made of the tick before it. */
typedef enum tac_agreement {
    TAC_AGREES,          /* in every value */
    TAC_DIFFERS_OUTSIDE, /* only in what is not predicted */
    TAC_DISAGREES,
} tac_agreement;

tac_estimate *tac_estimate_create(const tac_content *content, int32_t seat, bool portable);
void tac_estimate_destroy(tac_estimate *estimate);

/* Whether the world has its own row, and its tables are laid out as the game's are. */
bool tac_estimate_accepts(const tac_estimate *estimate, const tac_world *view);
/* Brings the estimate to a view that it accepts. If that is of the next tick, the marked `commands`
 * are run first. */
tac_agreement tac_estimate_update(tac_estimate *estimate, const tac_world *view,
                                  const tac_commands *commands);

/* These are lent for the life of the estimate. The spawns are those that the last view showed for
 * the first time, and have no spawner unless the estimate made them too. */
tac_sim *tac_estimate_sim(tac_estimate *estimate);
const tac_partial *tac_estimate_partial(const tac_estimate *estimate);
const tac_spawn_log *tac_estimate_spawns(const tac_estimate *estimate);

#endif
