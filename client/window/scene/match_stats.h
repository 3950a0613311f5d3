/* The course of a match: its figures over time, and the moments that are worth a mark. */
#ifndef TACTUS_WINDOW_SCENE_MATCH_STATS_H
#define TACTUS_WINDOW_SCENE_MATCH_STATS_H

#include "scene/scene.h"

typedef TAC_ARRAY(float) floats;

/* Appends a row for each figure: the whole world's value, and then each seat's. */
void figures_measure(const scene *s, const tac_world *world, floats *out);

static inline int32_t figure_place(const scene *s, int32_t figure, int32_t seat)
{
    return figure * (s->seats + 1) + seat;
}

/* Zero is empty. A long match is thinned out, so that this stays small. */
typedef struct match_stats {
    tac_ints ticks; /* of the samples */
    floats values;  /* figures_measure's, for each */
    int32_t thinnings;
    TAC_ARRAY(tiding) marks;
    int32_t marks_apart; /* the least ticks between two of one kind for one seat */
    notifier notifier;
} match_stats;

/* For each tick in turn. The world must number things as the scene's does. */
void match_stats_note(match_stats *c, const scene *s, const tac_world *world, bool is_last);
void match_stats_free(match_stats *c);

#endif
