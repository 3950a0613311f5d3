/* Modules, which are shared libraries that hold a game's own components. */
#ifndef TAC_PLATFORM_MODULE_H
#define TAC_PLATFORM_MODULE_H

#include "base/memory.h"
#include <tactus/component.h>

/* Loads a module and runs its code, so the path must be one that the user gave. The module is never
 * searched for and never unloaded. `*natives` gets copies of its descriptors, in the arena, with
 * their `build` set. Fails with TAC_ERROR_VERSION if it was built for another major version. */
bool tac_module_load(const char *path, tac_arena *arena, tac_natives *natives, tac_error *error);

#endif
