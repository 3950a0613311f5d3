/* Native components with planted faults, and one with none. Each has one field, `value`. */
#ifndef TESTS_REPLAY_PLANTED_H
#define TESTS_REPLAY_PLANTED_H

#include <tactus/component.h>

/* Honest, HiddenStatic, UnsavedCache, Address, SkipsDirtyFlag, Clock, VectorOnly; Aborts and
 * Segfaults, which crash in tick 27; and Versioned, which goes another way from tick 12 in
 * `later_natives`. */
tac_natives planted_natives(void);
tac_natives later_natives(void);

#endif
