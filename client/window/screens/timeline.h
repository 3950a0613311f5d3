/* Moving about in time, in a replay or in what has come of a live match. */
#ifndef TACTUS_WINDOW_SCREENS_TIMELINE_H
#define TACTUS_WINDOW_SCREENS_TIMELINE_H

#include "screens/stage.h"
#include "source/pace.h"

enum { TIMELINE_HEIGHT = 84 };

typedef struct timeline {
    /* The source's own, which it acts on when it next advances. */
    pace *pace;
    int32_t *viewer;
    bool *scrubbing;

    int32_t first, reach, last; /* ticks; those past the second are not ready yet */
    int32_t parting_tick;       /* or -1 */
} timeline;

/* Draws the panel with the track in it, and returns its row for controls. */
box timeline_track(stage *st, ui *u, box panel, const timeline *line);
/* Pace, view and following, in what is left of that row. */
void timeline_controls(stage *st, ui *u, box row, const timeline *line);
/* For keys_dialogue. */
const char *const *timeline_keys(bool live);
/* Pause, steps and speed, from the left of the row. Returns the steps asked for, of either sign. */
int32_t pace_controls(ui *u, box *row, pace *p, bool goes_back);

#endif
