/* Gamepads, through SDL's game controllers. All that are plugged in act as one. */
#ifndef TACTUS_WINDOW_SDL_GAMEPAD_H
#define TACTUS_WINDOW_SDL_GAMEPAD_H

#include <SDL.h>

#include "draw/ui.h"

/* Opens or closes a gamepad, or fills in the input for its movement. It ignores other events. */
void gamepad_take_event(const SDL_Event *e, input *in);

#endif
