/* Takes the place of the built-in components, to make a `tactus` that has the planted ones. */
#include "planted.h"
#include <tactus/kit.h>

tac_natives tac_kit(void) { return planted_natives(); }
