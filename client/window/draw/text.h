/* Drawing text. It is rendered again for each size, so it is always sharp. Any bytes are safe to
 * pass. */
#ifndef TACTUS_WINDOW_DRAW_TEXT_H
#define TACTUS_WINDOW_DRAW_TEXT_H

#include "draw/canvas.h"
#include "draw/theme.h"

typedef enum alignment { ALIGN_LEFT, ALIGN_MIDDLE, ALIGN_RIGHT } alignment;

typedef struct pen {
    float size;
    rgba colour;
    face face;
    alignment align;
    bool is_struck; /* text_wrap draws a line through the text */
} pen;

#define BODY ((pen){13, INK})
#define QUIET ((pen){13, DIM})
#define SMALL ((pen){11, DIM})
#define STRONG ((pen){13, INK, FACE_BOLD})
#define HEADING ((pen){20, INK, FACE_BOLD})
#define CODE ((pen){11, INK, FACE_FIXED})

static inline pen pen_in(pen p, rgba colour) { return (pen){p.size, colour, p.face, p.align}; }
static inline pen pen_at(pen p, alignment align) { return (pen){p.size, p.colour, p.face, align}; }
static inline float line_height(pen p) { return roundf(p.size * 1.4F); }

float text_width(canvas *c, pen p, const char *text);
/* Draws one line, centred vertically, with an ellipsis if it is too long. Returns its width. */
float text_put(canvas *c, box b, pen p, const char *text);
TAC_PRINTF(4) float text_print(canvas *c, box b, pen p, const char *format, ...);

/* The first draws wrapped lines from the top of the box. Both return the height of the lines. */
float text_wrap(canvas *c, box b, pen p, const char *text);
float text_height(canvas *c, float width, pen p, const char *text);

/* A string that is passed and returned by value. Longer text is cut short. */
typedef struct short_string {
    char text[320];
} short_string;

TAC_PRINTF(1) short_string string_of(const char *format, ...);
/* Turns town_centre into "Town centre". */
short_string string_of_name(const char *name);
/* Formats a time as "1:02:03" or "2:03". */
short_string string_of_time(int32_t ticks, int32_t tick_rate);
/* Formats a number as "12", "0.5", "3,400" or "1.2M". */
short_string string_of_number(double value);

#endif
