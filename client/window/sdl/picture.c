/* Decoding PNG files, and writing a canvas as one. */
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

/* This names the format, so that a game's bytes reach no other of SDL_image's decoders. */
bool picture_decode(tac_bytes file, int32_t width, int32_t height, rgba *pixels)
{
    SDL_RWops *stream = SDL_RWFromConstMem(file.data, (int)file.size);
    SDL_Surface *loaded = stream ? IMG_LoadPNG_RW(stream) : NULL;
    SDL_Surface *plain =
        loaded ? SDL_ConvertSurfaceFormat(loaded, SDL_PIXELFORMAT_RGBA32, 0) : NULL;
    bool decoded = plain && plain->w == width && plain->h == height;
    for (int32_t y = 0; decoded && y < height; y++)
        memcpy(pixels + tac_offset(y, width),
               (const uint8_t *)plain->pixels + tac_offset(y, plain->pitch),
               (size_t)width * sizeof *pixels);
    SDL_FreeSurface(plain);
    SDL_FreeSurface(loaded);
    if (stream) SDL_RWclose(stream);
    return decoded;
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
