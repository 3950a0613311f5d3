/* The limiter, and changing a sound's pitch. */
#include "sound/samples.h"

#include "draw/geometry.h"

#define RELEASE_SECONDS 0.4F

void samples_limit(float *samples, int32_t count, float *gain)
{
    float now = *gain;
    for (float *pair = samples; pair < samples + tac_offset(count, 2); pair += 2) {
        /* A WAV file of floats may hold anything. */
        if (!(fabsf(pair[0]) + fabsf(pair[1]) < 1000)) pair[0] = pair[1] = 0;
        float peak = max_float(fabsf(pair[0]), fabsf(pair[1]));
        now = min_float(now * (1 + 1 / (RELEASE_SECONDS * SAMPLE_RATE)), 1);
        if (peak * now > SAMPLE_CEILING) now = SAMPLE_CEILING / peak;
        pair[0] *= now;
        pair[1] *= now;
    }
    *gain = now;
}

int32_t samples_repitch(const float *samples, int32_t count, float pitch, float *out)
{
    TAC_ASSERT(pitch > 0);
    int32_t made = 0;
    for (; made * (double)pitch < count - 1; made++) {
        double place = made * (double)pitch;
        const float *pair = samples + tac_offset((int32_t)place, 2);
        float part = (float)(place - (int32_t)place);
        *out++ = pair[0] + (pair[2] - pair[0]) * part;
        *out++ = pair[1] + (pair[3] - pair[1]) * part;
    }
    return made;
}
