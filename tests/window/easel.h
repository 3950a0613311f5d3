/* A match of a small game, drawn on a small canvas whose top left is the world's origin. */
#ifndef TESTS_WINDOW_EASEL_H
#define TESTS_WINDOW_EASEL_H

#include "window/harness.h"

enum { EASEL_SIDE = 128 };

/* The colours that write_picture's letters stand for. Any other letter is clear. */
#define RED HEX(0xff0000)
#define GREEN HEX(0x00ff00)
#define BLUE HEX(0x0000ff)

typedef struct easel {
    harness *harness; /* borrowed */
    tac_content *content;
    tac_match *match;
    scene *scene;
    canvas *canvas;
    rgba pixels[EASEL_SIDE * EASEL_SIDE];
} easel;

/* Writes a PNG file with a pixel for each of the letters r, g, b, w (white) and k (black). Rows end
 * at a space. Each letter is `scale` pixels each way. */
void write_picture(const char *path, const char *rows, int32_t scale);

/* The game must pass `check`, and its files are in the harness's folder. */
easel *easel_open(harness *d, const char *xml, float zoom);
/* Replaces the scene by one that is made from another bundle of the same game. */
void easel_use_bundle(easel *e, const tac_bundle *bundle);
void easel_close(easel *e);
/* Steps the match, and shows each tick. */
void easel_step(easel *e, int32_t ticks);
void easel_draw(easel *e);
/* Returns the letter of the colour at a place in the world, or '?' if it is none of them. */
char letter_at(const easel *e, float x, float y);
/* Returns the letters at the centres of a grid of squares, in the form that write_picture takes. */
short_string letters_in(const easel *e, box area, int32_t columns, int32_t rows);

#endif
