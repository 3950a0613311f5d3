/* Working on samples, which are floats for the left and the right ear in turn. */
#ifndef TACTUS_WINDOW_SOUND_SAMPLES_H
#define TACTUS_WINDOW_SOUND_SAMPLES_H

#include <tactus/base.h>

enum { SAMPLE_RATE = 44100 };

#define SAMPLE_CEILING 0.95F

/* Turns a mix down wherever it would pass SAMPLE_CEILING, and lets it come back slowly. `*gain`
 * starts at 1, and carries over from one call to the next. `count` counts pairs. */
void samples_limit(float *samples, int32_t count, float *gain);
/* Plays `count` pairs `pitch` times as fast into `out`, and returns how many that makes, which is
 * at most 1 + count / pitch. */
int32_t samples_repitch(const float *samples, int32_t count, float pitch, float *out);

#endif
