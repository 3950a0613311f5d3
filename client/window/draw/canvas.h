/* A frame as a list of tinted quads from one atlas, which a display draws in a single call.
 *
 * Callers work in units of which at least 1280 by 720 fit the window; the list is in pixels. */
#ifndef TACTUS_WINDOW_DRAW_CANVAS_H
#define TACTUS_WINDOW_DRAW_CANVAS_H

#include "draw/atlas.h"

typedef struct vertex {
    float x, y;
    tac_colour colour; /* multiplied by its alpha */
    float u, v;        /* from 0 to 1 */
} vertex;

typedef enum face { FACE_PLAIN, FACE_BOLD, FACE_FIXED, FACE_COUNT } face;

/* Some text as coverage from 0 to 255, lent until the next call. */
typedef struct lettering {
    const uint8_t *coverage;
    int32_t w, h, left, top, advance;
} lettering;

typedef struct typesetter {
    void *context;
    /* The text is one character, or a run of a script whose letters join or reorder. */
    lettering (*set)(void *context, const char *text, int32_t pixels, face face);
} typesetter;

typedef struct canvas {
    atlas atlas;
    typesetter typesetter;
    TAC_ARRAY(vertex) vertices; /* four to a parallelogram, clockwise from its texture's top left */
    int32_t width, height;      /* in pixels */
    float scale;                /* pixels in a unit */
    box bounds;
    box clip; /* upright quads are cut to it */
} canvas;

void canvas_open(canvas *c, typesetter setter);
void canvas_close(canvas *c);
void canvas_begin(canvas *c, int32_t width, int32_t height, float scale);

/* These keep to whole pixels, so their edges are sharp. */
void canvas_fill(canvas *c, box b, tac_colour colour);
void canvas_rounded(canvas *c, box b, float radius, tac_colour colour);
void canvas_outline(canvas *c, box b, float radius, float width, tac_colour colour);

/* These do not, so they move smoothly. */
void canvas_strip(canvas *c, box b, tac_colour colour);
void canvas_line(canvas *c, point a, point b, float width, tac_colour colour);
void canvas_ring(canvas *c, point middle, float radius, float width, tac_colour colour);
void canvas_disc(canvas *c, point middle, float radius, tac_colour colour);

/* Part of the atlas, upright. Both boxes are in pixels. */
void canvas_copy(canvas *c, box to, box from, tac_colour colour);
/* A tile, turned so that its x points along `heading`, which has length 1. */
void canvas_stamp(canvas *c, const tile *t, point middle, point half, point heading,
                  tac_colour colour);

static inline box canvas_pixels(const canvas *c, box b)
{
    return (box){b.x * c->scale, b.y * c->scale, b.w * c->scale, b.h * c->scale};
}

/* Draws the list with no display, over rows of `width` pixels (painter.c). */
void canvas_paint(const canvas *c, tac_colour *pixels);

#endif
