/* The timeline's panel, for seeking in a replay or in the past of a live match. */
#ifndef TACTUS_WINDOW_SCREENS_TIMELINE_H
#define TACTUS_WINDOW_SCREENS_TIMELINE_H

#include "screens/match_view.h"
#include "source/playback.h"

enum { TIMELINE_HEIGHT = 84 };

typedef struct timeline {
    /* This is the source's own playback, so the source acts on a change when it next advances. */
    playback *playback;

    int32_t first, reach, last; /* ticks; those after `reach` are not ready yet */
    int32_t difference_tick;    /* or -1 */
    const char *fixed_view;     /* names the only view that the source has, or is NULL */
} timeline;

/* Draws the panel and its track, and returns the row that is left for controls. */
box timeline_track(match_view *mv, ui *u, box panel, const timeline *line);
/* Draws the controls for playback, the viewer and following, in what is left of that row. */
void timeline_controls(match_view *mv, ui *u, box row, const timeline *line);
/* Draws pause, step and speed at the left of the row. Returns the ticks to step, which may be
 * negative. */
int32_t playback_controls(ui *u, box *row, playback *p, bool goes_back);

#endif
