/* Drawing parts of a game's PNG files. A part is put into the atlas at about the size that it is
 * shown at, with its seat's colour mixed in, and from then on costs one quad. */
#ifndef TACTUS_WINDOW_DRAW_PICTURES_H
#define TACTUS_WINDOW_DRAW_PICTURES_H

#include "draw/canvas.h"

/* A picture is decoded when it is first drawn. Release it with free(pixels). */
typedef struct png_picture {
    tac_bytes file; /* empty if it cannot be used */
    int32_t width, height;
    uint64_t key; /* a hash of the file */
    rgba *pixels; /* with premultiplied alpha; NULL until it is decoded, or if that fails */
    rgba mean;    /* transparent until it has been asked for */
    bool has_been_tried;
} png_picture;

/* A rectangle of a picture. It must lie within the picture, and within the mask. */
typedef struct picture_frame {
    png_picture *picture; /* NULL for a placeholder */
    png_picture *mask;    /* its white marks what takes the owner's colour; may be NULL */
    int32_t x, y, width, height;
    uint32_t transparent; /* pixels of this colour, 0xRRGGBBFF, are not drawn; or 0 */
    bool smooth;          /* when it is enlarged, its pixels blend and do not stay square */
} picture_frame;

/* Frames that share an edge on the screen show no seam, if that edge is at a whole pixel. */
void picture_put(canvas *c, const picture_frame *f, quad to, rgba owner, rgba tint);
/* Returns the mean of a picture's visible pixels, as an opaque colour. */
rgba picture_mean_colour(const canvas *c, png_picture *p);

#endif
