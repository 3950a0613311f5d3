/* The history of a match: the look's figures over time, and the notices that mark the timeline. */
#ifndef TACTUS_WINDOW_SCENE_MATCH_STATS_H
#define TACTUS_WINDOW_SCENE_MATCH_STATS_H

#include "scene/scene.h"

enum { MAX_SAMPLES = 256 };

typedef TAC_ARRAY(float) floats;

/* Appends a row for each figure: the whole world's value, and then each seat's. */
void figures_measure(const scene *s, const tac_world *world, floats *out);

static inline int32_t figure_index(const scene *s, int32_t figure, int32_t seat)
{
    return figure * (s->seats + 1) + seat;
}

/* A zeroed struct is empty. In a long match, samples and marks are thinned out to bound its
 * size. */
typedef struct match_stats {
    tac_ints ticks; /* of the samples */
    floats values;  /* the output of figures_measure for each sample */
    int32_t halvings;
    TAC_ARRAY(game_notice) marks;
    int32_t marks_apart; /* the fewest ticks between two marks of one kind and seat */
    tac_notifier *notifier;
} match_stats;

/* Call this for each tick in turn. The world must be of the scene's game. */
void match_stats_add_tick(match_stats *c, const scene *s, const tac_world *world, bool is_last);
void match_stats_free(match_stats *c);

#endif
