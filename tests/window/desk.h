/* The window with no SDL: a test sits here, gives events and reads the canvas. */
#ifndef TESTS_WINDOW_DESK_H
#define TESTS_WINDOW_DESK_H

#include <criterion/criterion.h>

#include "screens/app.h"
#include "window/blocks.h"

typedef struct desk {
    char *folder; /* temporary, and the current one */
    blocks blocks;
    canvas canvas;
    settings settings;
    app *app;
    stage *stage;
    input in;   /* the pointer and the modifiers stay as they are set */
    bool holds; /* events are not followed by an advance, so orders stay where they can be read */
} desk;

desk *desk_open(void);
void desk_close(desk *d);
/* The errand must succeed. */
void desk_go(desk *d, errand_kind kind, const char *source, const char *other);

/* Lets time pass, and draws. */
void wait_for(desk *d, double seconds);
/* One event, and then a frame in which no time passes. */
void give(desk *d, input_kind kind, int32_t code);
void press(desk *d, int32_t key);
/* Into whatever has the caret, and then Enter. */
void type_line(desk *d, const char *text);
void click_at(desk *d, point at, int32_t button);
void drag(desk *d, point from, point to);
/* The control must be there. */
box control(const desk *d, const char *label);
bool has_control(const desk *d, const char *label);
void click(desk *d, const char *label);

/* On the screen. It must be in the scene. */
point place_of(const desk *d, tac_entity entity);
tac_entity named(const desk *d, const char *name);
int32_t shown_value(const desk *d, tac_entity entity, const char *field);
int32_t count_owned(const desk *d, int32_t owner);
bool was_said(const desk *d, const char *text);
tac_colour pixel_at(desk *d, point at);

void write_file(const char *path, const char *text);
/* Of a game that the computer plays. At `slip`, if that is not 0, entity 3 is moved. */
void record_match(const char *path, const char *game, int32_t ticks, bool commands_only,
                  int32_t slip);

#endif
