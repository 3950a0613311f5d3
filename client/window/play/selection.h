/* What is selected, and the control groups. */
#ifndef TACTUS_WINDOW_PLAY_SELECTION_H
#define TACTUS_WINDOW_PLAY_SELECTION_H

#include "scene/scene.h"

enum { GROUP_COUNT = 10 };

/* Zero is empty. */
typedef struct selection {
    int32_t seat; /* whose things are preferred; 0 prefers nobody's */
    tac_ints ids; /* in order */
    tac_ints groups[GROUP_COUNT];
    tac_entity last_cycled;
} selection;

void selection_free(selection *sel);
/* Drops whatever the scene no longer shows. */
void selection_prune(selection *sel, const scene *s);
/* 0 is nothing. */
void selection_set(selection *sel, tac_entity id);

/* Places are on the screen. With `adds`, a click switches one in or out. */
void selection_click(selection *sel, const scene *s, point at, bool adds);
/* The seat's own that move; failing those, its own that stand; failing those, one thing. */
void selection_box(selection *sel, const scene *s, box b, bool adds);
/* All within the box that have the type and owner of this one. */
void selection_like(selection *sel, const scene *s, const piece *model, box b, bool adds);
/* Of those that are selected, keeps only this type, or drops only it. */
void selection_filter(selection *sel, const scene *s, int32_t type, bool keeps);

void selection_store(selection *sel, int32_t group, bool adds);
/* True if just that was selected already, so that the camera may as well go there. */
bool selection_recall(selection *sel, const scene *s, int32_t group);

int32_t shortcut_count(const selection *sel, const scene *s, const tac_shortcut *shortcut);
/* Selects all that it stands for, or the next. True if the camera should go there. */
bool shortcut_use(selection *sel, const scene *s, const tac_shortcut *shortcut);

/* The place of the one that is nearest the middle of them all. False if there are none. */
bool selection_middle(const selection *sel, const scene *s, point *middle);

#endif
