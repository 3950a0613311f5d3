/* Modules: shared objects that hold a game's own components. */
#ifndef TAC_PLATFORM_MODULE_H
#define TAC_PLATFORM_MODULE_H

#include "base/memory.h"
#include <tactus/component.h>

/* Runs the code at that path, which must be one that the user gave. It is never searched for and
 * never unloaded. The descriptors are copies in the arena, with their `build` set. */
bool tac_module_load(const char *path, tac_arena *arena, tac_natives *natives, tac_error *error);

#endif
