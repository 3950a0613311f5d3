/* What a look's story has in progress: the lines of dialogue that wait to be read, and the shot
 * that has the camera. Both run on the viewer's time, since a match may stand still while they
 * last. */
#ifndef TACTUS_WINDOW_SCENE_STORY_H
#define TACTUS_WINDOW_SCENE_STORY_H

#include "scene/camera.h"
#include "scene/widgets.h"
#include <tactus/predictor.h>

enum { MAX_QUEUED_LINES = 32 };

typedef struct story_line {
    widget_set said;    /* as it was on its event's tick; only the first row is used */
    widget_set answers; /* the same line, on the present tick */
    float seconds_left;
    int32_t tick;
    int32_t serial; /* of its event if that was predicted, or 0 */
    int32_t sound;  /* that is played when its turn comes, or -1 */
    bool is_logged;
} story_line;

typedef struct story_shot {
    bool is_running;
    bool has_home;   /* `home`, `from` and `left` are set */
    bool only_zooms; /* the player has scrolled, so only the zoom is still to be given back */
    tac_entity follows;
    point place;
    float span;         /* 0 keeps the zoom */
    float age, seconds; /* it starts back at `seconds` */
    int32_t serial;     /* as in a line */
    camera home;        /* where the player had the camera */
    camera from;        /* where the present move began */
    camera left;        /* where the last frame left it */
} story_shot;

typedef struct story {
    tac_notifier *notifier;
    TAC_ARRAY(story_line) lines; /* the first is shown */
    story_shot shot;
} story;

/* Takes the lines and shots of the world that the scene has just read. `predictor` may be NULL. */
void story_take(struct scene *s, const tac_predictor *predictor);
/* Drops the lines, and gives the camera back at once. Call it after a jump in time. */
void story_drop(struct scene *s);
/* Lets the viewer's time pass. A line that has answers waits for one if the viewer `can_answer`. */
void story_advance(struct scene *s, float seconds, bool can_answer);
/* Goes on to the next line. */
void story_dismiss(story *t);
void story_free(story *t);

/* Ends a shot if the camera is not where story_note_camera last saw it. */
void story_yield_camera(struct scene *s);
/* Moves the camera for the shot, and returns false if there is none. If `home` is not NULL, it is
 * the place to return to. */
bool story_move_camera(struct scene *s, const point *home);
void story_note_camera(struct scene *s);

#endif
