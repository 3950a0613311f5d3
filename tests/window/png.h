/* A picture decoder that needs no SDL. It reads what the tests and scripts/media/ write: eight bits
 * to a sample, a palette or RGBA, one data chunk, and no filters. */
#ifndef TESTS_WINDOW_PNG_H
#define TESTS_WINDOW_PNG_H

#include <string.h>
#include <zlib.h>

#include "draw/canvas.h"

static inline tac_bytes png_chunk(tac_bytes file, const char *name)
{
    for (size_t at = 8, size = 0; at < file.size; at += 12 + size) {
        const uint8_t *chunk = file.data + at;
        size = (size_t)chunk[1] << 16 | (size_t)chunk[2] << 8 | chunk[3];
        if (!memcmp(chunk + 4, name, 4)) return (tac_bytes){chunk + 8, size};
    }
    return (tac_bytes){0};
}

static inline bool decode_plain_png(tac_bytes file, int32_t width, int32_t height, rgba *pixels)
{
    tac_bytes palette = png_chunk(file, "PLTE");
    tac_bytes alphas = png_chunk(file, "tRNS");
    tac_bytes data = png_chunk(file, "IDAT");
    size_t step = palette.size ? 1 : 4;
    uLongf size = (1 + step * (size_t)width) * (size_t)height;
    uint8_t *rows = tac_allocate(size, 1);
    bool decoded = uncompress(rows, &size, data.data, data.size) == Z_OK;
    for (size_t i = 0; i < tac_offset(height, width); i++) {
        const uint8_t *at = rows + 1 + i / (size_t)width + i * step;
        const uint8_t *colour = palette.size ? palette.data + 3 * (size_t)*at : at;
        pixels[i] =
            (rgba){colour[0], colour[1], colour[2], alphas.size ? alphas.data[*at] : at[step - 1]};
    }
    free(rows);
    return decoded;
}

#endif
