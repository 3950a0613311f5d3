/* What is selected, and the control groups. */
#ifndef TACTUS_WINDOW_PLAY_SELECTION_H
#define TACTUS_WINDOW_PLAY_SELECTION_H

#include "scene/scene.h"

enum { GROUP_COUNT = 10 };

/* A zeroed struct is an empty selection. */
typedef struct selection {
    int32_t seat; /* whose entities are preferred, or 0 for no preference */
    tac_ints ids; /* sorted */
    tac_ints groups[GROUP_COUNT];
    tac_entity last_cycled;
} selection;

void selection_free(selection *sel);
/* Call this once for each new picture. It drops whatever the scene no longer shows, and follows a
 * predicted spawn to its new id. */
void selection_prune(selection *sel, const scene *s);
/* Selects one entity, or with 0 nothing. */
void selection_set(selection *sel, tac_entity id);

/* Points and boxes here are on the screen. With `adds`, a click toggles one entity. */
void selection_click(selection *sel, const scene *s, point at, bool adds);
/* Selects the seat's own units in the box. If there are none, it selects the seat's buildings, and
 * failing those, any one entity. */
void selection_box(selection *sel, const scene *s, box b, bool adds);
/* Selects everything in the box that has the model's type and owner. */
void selection_like(selection *sel, const scene *s, const actor *model, box b, bool adds);
/* Keeps only the selected entities of a type, or if `keeps` is false, drops those. */
void selection_filter(selection *sel, const scene *s, int32_t type, bool keeps);

void selection_store(selection *sel, int32_t group, bool adds);
/* Selects a group. Returns true if it was selected already, and then the camera should go there. */
bool selection_recall(selection *sel, const scene *s, int32_t group);

int32_t shortcut_count(const selection *sel, const scene *s, const look_shortcut *shortcut);
/* Selects all of a shortcut's entities, or the next one. Returns true if the camera should go
 * there. */
bool shortcut_use(selection *sel, const scene *s, const look_shortcut *shortcut);

/* Finds the position of the selected entity that is nearest their centre. Returns false if there is
 * none. */
bool selection_middle(const selection *sel, const scene *s, point *middle);

#endif
