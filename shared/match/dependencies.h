/* A script's dependencies: what it needs, besides its own lines, to reproduce the match that it was
 * printed from. Its `needs` directives list them.
 *
 * Each is a name and a value. For `game` and `add-ons` the value is a hash of their files, for
 * `rules` a revision, and for `start` the tick of a keyframe. For a native component it is the
 * revision, and the build of any module. */
#ifndef TAC_MATCH_DEPENDENCIES_H
#define TAC_MATCH_DEPENDENCIES_H

#include "replay/translate.h"

/* A zeroed list is empty. Its texts are in an arena that belongs to the list's owner. */
typedef TAC_ARRAY(tac_param) tac_dependencies;

/* Appends the dependencies of a match that has this bundle and begins at this tick. The native
 * components come last, one for each of the bundle's revisions. */
void tac_dependencies_list(const tac_bundle *bundle, int32_t first_tick, tac_arena *arena,
                           tac_dependencies *dependencies);
/* Adds a sentence to `unmet` for each dependency that a match with this bundle and first tick
 * lacks. */
void tac_dependencies_check(const tac_dependencies *dependencies, const tac_bundle *bundle,
                            int32_t first_tick, tac_string_list *unmet);

#endif
