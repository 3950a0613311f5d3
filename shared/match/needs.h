/* What a script needs, besides its own lines, to play the match that it was printed from.
 *
 * Each need is a name and a value: `game` and `add-ons`, a hash of their files; `rules`, a
 * revision; `start`, the tick of a keyframe; or a native component, its revision and any module's
 * build. */
#ifndef TAC_MATCH_NEEDS_H
#define TAC_MATCH_NEEDS_H

#include "replay/translate.h"

/* Zero is empty. The text is in an arena of the owner's. */
typedef TAC_ARRAY(tac_param) tac_needs;

/* Those of a match that has this content and begins at this tick. The last of them, one for each of
 * the bundle's revisions, are the native components. */
void tac_needs_list(const tac_bundle *bundle, int32_t first_tick, tac_arena *arena,
                    tac_needs *needs);
/* Adds a sentence for each need that such a match does not meet. */
void tac_needs_check(const tac_needs *needs, const tac_bundle *bundle, int32_t first_tick,
                     tac_notes *unmet);

#endif
