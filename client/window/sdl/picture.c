/* Writing a canvas as a PNG file. */
#include <SDL_image.h>
#include <string.h>

#include "base/fixed.h"
#include "sdl/sdl.h"

enum { SMALLEST_SIDE = 64, LARGEST_SIDE = 8192 };

bool size_parse(const char *text, int32_t size[2], tac_error *error)
{
    size_t length = strcspn(text, "x");
    return (text[length] && tac_int_parse(text, length, &size[0]) &&
            tac_int_parse(text + length + 1, strlen(text + length + 1), &size[1]) &&
            tac_min(size[0], size[1]) >= SMALLEST_SIDE &&
            tac_max(size[0], size[1]) <= LARGEST_SIDE) ||
           TAC_FAIL(error, TAC_ERROR_USAGE,
                    "--size takes a width and a height from %d to %d, such as 1280x720, not '%s'",
                    SMALLEST_SIDE, LARGEST_SIDE, text);
}

static size_t append(SDL_RWops *stream, const void *items, size_t size, size_t count)
{
    tac_buffer_append(stream->hidden.unknown.data1, items, size * count);
    return count;
}

/* SDL_image writes this format as it is, with no alpha. */
static bool encode(const canvas *c, tac_buffer *png)
{
    rgba *pixels = tac_allocate(tac_offset(c->width, c->height), sizeof *pixels);
    canvas_rasterize(c, pixels);
    SDL_Surface *painted = SDL_CreateRGBSurfaceWithFormatFrom(pixels, c->width, c->height, 32,
                                                              4 * c->width, SDL_PIXELFORMAT_RGBA32);
    SDL_Surface *opaque =
        painted ? SDL_ConvertSurfaceFormat(painted, SDL_PIXELFORMAT_RGB24, 0) : NULL;
    SDL_RWops stream = {.write = append, .hidden.unknown.data1 = png};
    bool encoded = opaque && !IMG_SavePNG_RW(opaque, &stream, 0);
    SDL_FreeSurface(opaque);
    SDL_FreeSurface(painted);
    free(pixels);
    return encoded;
}

bool picture_write(const canvas *c, tac_draft *draft, tac_error *error)
{
    tac_buffer png = {0};
    bool written = (encode(c, &png) || TAC_FAIL(error, TAC_ERROR_DISK, "cannot make %s: %s",
                                                tac_draft_path(draft), SDL_GetError())) &&
                   tac_draft_write(draft, tac_buffer_bytes(&png), error) == png.size;
    tac_buffer_free(&png);
    return written;
}
