/* Decoding PNG files, and writing a canvas as one. */
#include <png.h>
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

bool picture_decode(tac_bytes file, int32_t width, int32_t height, rgba *pixels)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    bool fits = png_image_begin_read_from_memory(&image, file.data, file.size) &&
                image.width == (uint32_t)width && image.height == (uint32_t)height;
    image.format = PNG_FORMAT_RGBA;
    image.flags |= PNG_IMAGE_FLAG_16BIT_sRGB;
    bool decoded = fits && png_image_finish_read(&image, NULL, pixels, 0, NULL);
    png_image_free(&image);
    return decoded;
}

/* The file has no alpha, so each pixel's fourth byte is dropped first. */
static bool encode(const canvas *c, png_image *image, tac_buffer *png)
{
    size_t count = tac_offset(c->width, c->height);
    rgba *pixels = tac_allocate(count, sizeof *pixels);
    canvas_rasterize(c, pixels);
    uint8_t *opaque = (uint8_t *)pixels;
    for (size_t i = 0; i < count; i++) memmove(opaque + 3 * i, &pixels[i], 3);
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(*image);
    bool encoded =
        png_image_write_to_memory(image, tac_buffer_reserve(png, size), &size, 0, opaque, 0, NULL);
    png->size = encoded ? size : 0;
    free(pixels);
    return encoded;
}

bool picture_write(const canvas *c, tac_draft *draft, tac_error *error)
{
    tac_buffer png = {0};
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (uint32_t)c->width,
                       .height = (uint32_t)c->height,
                       .format = PNG_FORMAT_RGB};
    bool written = (encode(c, &image, &png) || TAC_FAIL(error, TAC_ERROR_DISK, "cannot make %s: %s",
                                                        tac_draft_path(draft), image.message)) &&
                   tac_draft_write(draft, tac_buffer_bytes(&png), error) == png.size;
    tac_buffer_free(&png);
    return written;
}
