/* Text, set afresh for each size so that it is sharp at any. Any bytes are safe to pass. */
#ifndef TACTUS_WINDOW_DRAW_TEXT_H
#define TACTUS_WINDOW_DRAW_TEXT_H

#include "draw/canvas.h"
#include "draw/theme.h"

typedef enum alignment { ALIGN_LEFT, ALIGN_MIDDLE, ALIGN_RIGHT } alignment;

typedef struct pen {
    float size;
    tac_colour colour;
    face face;
    alignment align;
} pen;

#define BODY ((pen){13, INK})
#define QUIET ((pen){13, DIM})
#define SMALL ((pen){11, DIM})
#define STRONG ((pen){13, INK, FACE_BOLD})
#define HEADING ((pen){20, INK, FACE_BOLD})
#define CODE ((pen){11, INK, FACE_FIXED})

static inline pen pen_in(pen p, tac_colour colour)
{
    return (pen){p.size, colour, p.face, p.align};
}
static inline pen pen_at(pen p, alignment align) { return (pen){p.size, p.colour, p.face, align}; }
static inline float line_height(pen p) { return roundf(p.size * 1.4F); }

float text_width(canvas *c, pen p, const char *text);
/* One line, halfway down the box, ending in an ellipsis if it is too long. Returns its width. */
float text_put(canvas *c, box b, pen p, const char *text);
TAC_PRINTF(4) float text_print(canvas *c, box b, pen p, const char *format, ...);

/* Lines from the top of the box, broken to its width. Each returns their height. */
float text_wrap(canvas *c, box b, pen p, const char *text);
float text_height(canvas *c, float width, pen p, const char *text);

/* A little text that can be returned and passed on. */
typedef struct words {
    char text[320];
} words;

TAC_PRINTF(1) words words_of(const char *format, ...);
/* As "Town centre", of town_centre. */
words words_of_name(const char *name);
/* As "1:02:03" or "2:03". */
words words_of_time(int32_t ticks, int32_t tick_rate);
/* As "12", "0.5", "3,400" or "1.2M". */
words words_of_number(double value);

#endif
