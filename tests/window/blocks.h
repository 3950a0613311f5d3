/* A typesetter that needs no fonts: every character is a solid block. */
#ifndef TESTS_WINDOW_BLOCKS_H
#define TESTS_WINDOW_BLOCKS_H

#include <string.h>

#include "draw/canvas.h"

enum { LARGEST_BLOCK = 128 };

typedef struct blocks {
    uint8_t coverage[LARGEST_BLOCK * LARGEST_BLOCK];
    char last[128]; /* what it was last asked to set */
} blocks;

static inline glyph_bitmap set_block(void *context, const char *text, int32_t pixels, face which)
{
    (void)which;
    blocks *b = context;
    int32_t side = tac_min(pixels, LARGEST_BLOCK) / 2;
    memset(b->coverage, 255, tac_offset(side, side));
    memcpy(b->last, text, strlen(text) + 1);
    return (glyph_bitmap){b->coverage, side, side, 0, -side, side + 1};
}

#endif
