/* What a game says about prediction. docs/prediction.md describes it, tactus/content.h reads it
 * from a game, and tactus/predictor.h predicts. */
#ifndef TACTUS_PREDICTION_H
#define TACTUS_PREDICTION_H

#include <tactus/fixed.h>

/* What a game's clients predict, unless they are told otherwise. */
typedef enum tac_predicts {
    TAC_PREDICTS_NONE,
    TAC_PREDICTS_MARKED, /* the marked components and commands, from the seat's view */
    TAC_PREDICTS_ALL,    /* everything, from the whole state */
} tac_predicts;

typedef struct tac_prediction {
    tac_predicts predicts;
    int32_t max_ticks;       /* how far past the verified tick a client may predict */
    tac_fixed snap_distance; /* a correction that is longer than this is not blended */
} tac_prediction;

#endif
