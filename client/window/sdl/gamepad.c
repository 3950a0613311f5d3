/* Turning the events of SDL's game controllers into the window's. */
#include "sdl/gamepad.h"

_Static_assert(TAC_PAD_RIGHT - TAC_PAD_A == SDL_CONTROLLER_BUTTON_DPAD_RIGHT &&
                   TAC_PAD_RIGHT_TRIGGER - TAC_PAD_LEFT_X == SDL_CONTROLLER_AXIS_TRIGGERRIGHT,
               "a gamepad's controls must be in SDL's order");

static void set_control(input *in, int32_t control, float value)
{
    in->kind = INPUT_PHYSICAL;
    in->physical = (tac_control)control;
    in->value = value;
}

/* SDL reports the gamepads that are there at the start as added, and SDL_Quit closes them. */
void gamepad_take_event(const SDL_Event *e, input *in)
{
    switch (e->type) {
    case SDL_CONTROLLERDEVICEADDED: SDL_GameControllerOpen(e->cdevice.which); break;
    case SDL_CONTROLLERDEVICEREMOVED:
        SDL_GameControllerClose(SDL_GameControllerFromInstanceID(e->cdevice.which));
        in->kind = INPUT_PAD_LOST;
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        if (e->cbutton.button <= SDL_CONTROLLER_BUTTON_DPAD_RIGHT)
            set_control(in, TAC_PAD_A + e->cbutton.button,
                        e->cbutton.state == SDL_PRESSED ? 1.0F : 0.0F);
        break;
    case SDL_CONTROLLERAXISMOTION:
        if (e->caxis.axis <= SDL_CONTROLLER_AXIS_TRIGGERRIGHT)
            set_control(in, TAC_PAD_LEFT_X + e->caxis.axis,
                        max_float((float)e->caxis.value / SDL_JOYSTICK_AXIS_MAX, -1));
        break;
    default: break;
    }
}
