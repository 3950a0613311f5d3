/* A frame as a list of tinted quads from one atlas, which a display draws in a single call. The
 * list is in pixels. Callers work in units, of which at least 1280 by 720 fit the window. */
#ifndef TACTUS_WINDOW_DRAW_CANVAS_H
#define TACTUS_WINDOW_DRAW_CANVAS_H

#include "draw/atlas.h"

typedef struct vertex {
    float x, y;
    rgba colour; /* with premultiplied alpha */
    float u, v;  /* from 0 to 1 */
} vertex;

typedef enum face { FACE_PLAIN, FACE_BOLD, FACE_FIXED, FACE_COUNT } face;

/* Rendered text, as coverage from 0 to 255. It is lent until the backend's next call. */
typedef struct glyph_bitmap {
    const uint8_t *coverage;
    int32_t w, h, left, top, advance;
} glyph_bitmap;

typedef struct font_backend {
    void *context;
    /* The text is one character, or a run of a script whose letters join or reorder. */
    glyph_bitmap (*set)(void *context, const char *text, int32_t pixels, face face);
} font_backend;

/* Decodes a PNG file of a known size into rows of pixels whose alpha is not premultiplied. */
typedef bool picture_decoder(tac_bytes file, int32_t width, int32_t height, rgba *pixels);

/* A parallelogram, in pixels. A texture's top left goes at `corner`, and its x runs `across`. */
typedef struct quad {
    point corner, across, down;
} quad;

typedef struct canvas {
    atlas atlas;
    font_backend fonts;
    picture_decoder *decode;    /* if it is NULL, every picture is a placeholder */
    TAC_ARRAY(vertex) vertices; /* four for each quad, clockwise from the texture's top left */
    int32_t width, height;      /* in pixels */
    float scale;                /* pixels in a unit */
    box bounds;
    box clip; /* quads that are not rotated are clipped to this */
} canvas;

void canvas_open(canvas *c, font_backend backend);
void canvas_close(canvas *c);
void canvas_begin(canvas *c, int32_t width, int32_t height, float scale);

/* These three snap to whole pixels, so their edges are sharp. */
void canvas_fill(canvas *c, box b, rgba colour);
void canvas_rounded(canvas *c, box b, float radius, rgba colour);
void canvas_outline(canvas *c, box b, float radius, float width, rgba colour);

/* These four do not snap, so they move smoothly. */
void canvas_strip(canvas *c, box b, rgba colour);
void canvas_line(canvas *c, point a, point b, float width, rgba colour);
void canvas_ring(canvas *c, point middle, float radius, float width, rgba colour);
void canvas_disc(canvas *c, point middle, float radius, rgba colour);

/* Draws a part of the atlas, with no rotation. Both boxes are in pixels. */
void canvas_copy(canvas *c, box to, box from, rgba colour);
/* The same, mirrored or rotated as the quad says. It is clipped if its sides lie along the axes. */
void canvas_quad(canvas *c, quad to, box from, rgba colour);
/* Draws a tile, rotated so that its x axis points along the unit vector `heading`. */
void canvas_stamp(canvas *c, const tile *t, point middle, point half, point heading, rgba colour);

static inline box canvas_pixels(const canvas *c, box b)
{
    return (box){b.x * c->scale, b.y * c->scale, b.w * c->scale, b.h * c->scale};
}

static inline box quad_bounds(quad q)
{
    return (box){q.corner.x + min_float(q.across.x, 0) + min_float(q.down.x, 0),
                 q.corner.y + min_float(q.across.y, 0) + min_float(q.down.y, 0),
                 fabsf(q.across.x) + fabsf(q.down.x), fabsf(q.across.y) + fabsf(q.down.y)};
}

/* Returns the part of a quad that lies at these fractions of its sides. */
static inline quad quad_part(quad q, box part)
{
    return (quad){
        point_add(q.corner, point_add(point_scale(q.across, part.x), point_scale(q.down, part.y))),
        point_scale(q.across, part.w), point_scale(q.down, part.h)};
}

/* Draws the frame on the CPU, into rows of `width` pixels (rasterizer.c). */
void canvas_rasterize(const canvas *c, rgba *pixels);
/* Takes the vertices from `first` on out of the frame, and draws them into a tile of the atlas. */
void canvas_bake(canvas *c, int32_t first, const tile *into);

#endif
