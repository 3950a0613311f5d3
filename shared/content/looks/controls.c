/* The names of keys and other controls. A key is named for what it is on a US keyboard. */
#include "content/looks/look.h"

const char *tac_control_name(int32_t control)
{
    /* clang-format off */
    static const char *const names[TAC_CONTROL_COUNT] = {
        [TAC_KEY_A] = "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o",
            "p", "q", "r", "s", "t", "u", "v", "w", "x", "y", "z",
        [TAC_KEY_1] = "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
        [TAC_KEY_ENTER] = "enter", "escape", "backspace", "tab", "space", "minus", "equals",
            "left-bracket", "right-bracket", "backslash",
        [51] = "semicolon", "apostrophe", "grave", "comma", "period", "slash", "caps-lock",
        [TAC_KEY_F1] = "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10", "f11", "f12",
            "print-screen", "scroll-lock", "pause", "insert", "home", "page-up", "delete", "end",
            "page-down",
        [TAC_KEY_RIGHT] = "right", "left", "down", "up", "num-lock", "keypad-divide",
            "keypad-multiply", "keypad-minus", "keypad-plus", "keypad-enter", "keypad-1",
            "keypad-2", "keypad-3", "keypad-4", "keypad-5", "keypad-6", "keypad-7", "keypad-8",
            "keypad-9", "keypad-0", "keypad-period", "non-us-backslash", "menu",
        [TAC_KEY_LEFT_CTRL] = "left-ctrl", "left-shift", "left-alt", "left-super", "right-ctrl",
            "right-shift", "right-alt", "right-super",
        [TAC_MOUSE_LEFT] = "mouse-left", "mouse-middle", "mouse-right", "mouse-back",
            "mouse-forward", "wheel-up", "wheel-down",
        [TAC_PAD_A] = "pad-a", "pad-b", "pad-x", "pad-y", "pad-back", "pad-guide", "pad-start",
            "pad-left-click", "pad-right-click", "pad-left-shoulder", "pad-right-shoulder",
            "pad-up", "pad-down", "pad-left", "pad-right",
        [TAC_PAD_LEFT_X] = "pad-left-x", "pad-left-y", "pad-right-x", "pad-right-y",
            "pad-left-trigger", "pad-right-trigger",
        [TAC_PAD_LEFT_STICK] = "pad-left-stick", "pad-right-stick", "mouse",
    };
    /* clang-format on */
    return control >= 0 && control < TAC_CONTROL_COUNT ? names[control] : NULL;
}
