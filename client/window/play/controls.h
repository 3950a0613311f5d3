/* Turning keys, the mouse and a gamepad into a seat's inputs, by the look's bindings. */
#ifndef TACTUS_WINDOW_PLAY_CONTROLS_H
#define TACTUS_WINDOW_PLAY_CONTROLS_H

#include "play/chords.h"
#include "scene/scene.h"
#include <tactus/input.h>

/* A zeroed struct plays no seat, and takes no event. */
typedef struct controls {
    int32_t seat;
    tac_inputs *inputs;           /* NULL if there is no seat, or nothing is bound */
    const look_binding *bindings; /* the look's, until the view lends the user's own */
    int32_t binding_count;
    float values[TAC_CONTROL_COUNT]; /* a stick's are raw, with no dead zone */
    bool tapped[TAC_CONTROL_COUNT];  /* it has gone down during this tick */
    float steps[TAC_CONTROL_COUNT];  /* an analogue control's last quantised value */
    bool is_active;      /* the game has the keyboard, since no dialog or text field is open */
    bool has_pointer;    /* the mouse has been in the window */
    point pointer;       /* on the screen */
    point directions[2]; /* where each stick last aimed; zero once the mouse has moved */
} controls;

void controls_free(controls *c);
/* Starts to play a seat, or with 0 none. The commands that release the former seat's inputs are
 * appended to `out`. */
void controls_set_seat(controls *c, const scene *s, int32_t seat, tac_commands *out);
/* Call it on each pass. While the controls are not active, everything is released. */
void controls_update(controls *c, const ui *u, bool is_active);
/* Takes the mouse's place on the screen, which may be newer than that of the last pass. */
void controls_move_mouse(controls *c, const canvas *screen, point at);

/* Whether a control now belongs to the game, and not to the window. */
bool controls_claim(const controls *c, tac_control control);
/* Acts on an event. Returns true if it was the game's, so that the window must ignore it. */
bool controls_take(controls *c, const scene *s, const input *in);
/* Appends the commands for whatever has changed. */
void controls_sample(controls *c, const scene *s, tac_commands *out);
/* Call it once a tick has taken the last sample. Until then, a key that was tapped holds its axis.
 */
void controls_end_tick(controls *c);

#endif
