/* Lists of native components. */
#ifndef TAC_CONTENT_LOADER_NATIVES_H
#define TAC_CONTENT_LOADER_NATIVES_H

#include <tactus/component.h>

/* Whether every descriptor is well formed. The names that they use from a game are checked when
 * that game loads. */
bool tac_natives_check(tac_natives natives, tac_error *error);
/* Returns the index of the first native with this name, which is the one that new matches use; or
 * -1. */
int32_t tac_natives_find(tac_natives natives, const char *name);

#endif
