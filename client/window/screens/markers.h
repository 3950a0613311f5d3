/* The places on the map that the player and its allies have marked for each other. */
#ifndef TACTUS_WINDOW_SCREENS_MARKERS_H
#define TACTUS_WINDOW_SCREENS_MARKERS_H

#include "draw/ui.h"
#include "scene/camera.h"

enum { MAX_MARKERS = 16 };

typedef struct marker {
    point place;
    rgba colour;
    float seconds_left;
} marker;

/* A zeroed struct has no markers, and lets the user make none. */
typedef struct markers {
    marker items[MAX_MARKERS]; /* a ring */
    uint32_t count;            /* how many have ever been added */
    bool is_allowed;
    bool is_armed; /* the next click marks a place */
    /* The user has marked `requested`. The source of the match sends that, and clears this. */
    bool has_request;
    point requested;
} markers;

void markers_add(markers *m, point place, rgba colour);
void markers_age(markers *m, float seconds);
/* Draws them as this camera sees them. `radius` is in the screen's units. */
void markers_draw(const markers *m, canvas *c, const camera *view, float radius);
/* Marks the place, which is under the pointer, if the event says to. */
void markers_take_input(markers *m, ui *u, point place);

#endif
