/* SDL's side of gamepads, with a virtual one. It needs no display. */
#include "sdl/gamepad.h"

#include <criterion/criterion.h>

/* Takes SDL's events. Returns the last input of that kind and control, or an empty one. */
static input drain(input_kind kind, tac_control physical)
{
    input found = {0};
    for (SDL_Event e; SDL_PollEvent(&e);) {
        input in = {0};
        gamepad_take_event(&e, &in);
        if (in.kind == kind && in.physical == physical) found = in;
    }
    return found;
}

Test(gamepad, one_that_is_plugged_in_late_gives_its_buttons_and_sticks_until_it_is_unplugged)
{
    cr_assert_eq(SDL_Init(SDL_INIT_GAMECONTROLLER), 0, "%s", SDL_GetError());
    drain(INPUT_NONE, TAC_CONTROL_NONE);
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, 6, 15, 0);
    cr_assert_geq(index, 0, "%s", SDL_GetError());
    drain(INPUT_NONE, TAC_CONTROL_NONE);
    SDL_Joystick *pad = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    cr_assert(pad, "the window has not opened it");

    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_PRESSED);
    cr_assert_eq(drain(INPUT_PHYSICAL, TAC_PAD_LEFT).value, 1);
    SDL_JoystickSetVirtualButton(pad, SDL_CONTROLLER_BUTTON_DPAD_LEFT, SDL_RELEASED);
    input released = drain(INPUT_PHYSICAL, TAC_PAD_LEFT);
    cr_assert(released.kind && released.value == 0);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY, SDL_JOYSTICK_AXIS_MIN);
    cr_assert_eq(drain(INPUT_PHYSICAL, TAC_PAD_RIGHT_Y).value, -1);
    SDL_JoystickSetVirtualAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MAX);
    cr_assert_eq(drain(INPUT_PHYSICAL, TAC_PAD_LEFT_TRIGGER).value, 1);

    SDL_JoystickDetachVirtual(index);
    cr_assert(drain(INPUT_PAD_LOST, TAC_CONTROL_NONE).kind);
    SDL_Quit();
}
