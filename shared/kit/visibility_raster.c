/* Rasterizing a team's discs into a bitmap. Viewers are first marked as single bits. Each word that
 * holds any is then spread into all its discs at once, so a dense army costs little more than its
 * outline. */
#include <string.h>

#include "kit/visibility.h"

/* Draws the discs of the viewers in one word of the seeds. It goes from a disc's top and bottom
 * rows to its middle, so the run of bits only ever widens. */
static void spread(tac_visibility *v, uint64_t *bits, int32_t word, const int32_t *widths,
                   int32_t radius)
{
    uint64_t run[3] = {0, v->seeds[word], 0};
    const int32_t words = v->words;
    v->seeds[word] = 0;
    for (int32_t dy = radius, width = 0; dy >= 0; dy--) {
        for (; width < widths[dy]; width++) {
            run[0] |= run[0] >> 1 | run[1] << 63;
            run[2] |= run[2] << 1 | run[1] >> 63;
            run[1] |= run[1] << 1 | run[1] >> 1;
        }
        for (int32_t i = 0; i < 3; i++) {
            bits[word - dy * words + i - 1] |= run[i];
            bits[word + dy * words + i - 1] |= run[i];
        }
    }
}

/* Draws the run of discs from `first` on that have the same radius, and returns the index after
 * them. */
static int32_t rasterize_same_radius(tac_visibility *v, uint64_t *bits, int32_t first, int32_t end)
{
    const int32_t radius = v->radii[first];
    int32_t widths[KIT_MOST_RADIUS + 1];
    for (int32_t dy = radius, width = 0; dy >= 0; dy--) {
        while ((width + 1) * (width + 1) + dy * dy <= radius * (radius + 1)) width++;
        widths[dy] = width;
    }
    int32_t count = 0;
    int32_t disc = first;
    for (const int32_t words = v->words; disc < end && v->radii[disc] == radius; disc++) {
        int32_t word = v->ys[disc] * words + (uint16_t)v->xs[disc] / 64;
        v->touched[count] = word;
        count += !v->seeds[word];
        v->seeds[word] |= UINT64_C(1) << (uint16_t)v->xs[disc] % 64;
    }
    for (int32_t i = 0; i < count; i++) spread(v, bits, v->touched[i], widths, radius);
    return disc;
}

void tac_visibility_rasterize(tac_visibility *v, int32_t team)
{
    tac_team_sight *sight = &v->teams[team];
    uint64_t *bits = v->bits + (ptrdiff_t)team * v->rows * v->words;
    memset(bits, 0, (size_t)v->rows * (size_t)v->words * sizeof *bits);
    for (int32_t disc = sight->first; disc < sight->end;)
        disc = rasterize_same_radius(v, bits, disc, sight->end);
    sight->is_rasterized = true;
}
