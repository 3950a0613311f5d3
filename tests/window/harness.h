/* The window with no SDL: a test gives it events and reads the canvas. */
#ifndef TESTS_WINDOW_HARNESS_H
#define TESTS_WINDOW_HARNESS_H

#include <criterion/criterion.h>

#include "platform/clock.h"
#include "screens/app.h"
#include "window/blocks.h"

typedef struct harness {
    char *folder; /* temporary, and the current one */
    blocks blocks;
    canvas canvas;
    settings settings;
    app *app;
    match_view *view;
    input in; /* the pointer and the modifiers stay as they are set */
    int32_t saves;
    int32_t width; /* of the canvas */
    bool holds; /* events are not followed by an advance, so orders stay where they can be read */
} harness;

harness *harness_open(void);
void harness_close(harness *d);
/* Closes the window, and opens another at its menu, with no name on its command line. */
void harness_restart(harness *d);
/* The transition must succeed. */
void harness_go(harness *d, transition_kind kind, const char *source, const char *other);

/* Lets time pass, and draws. */
void wait_for(harness *d, double seconds);

enum { PATIENCE_SECONDS = 60 };

/* By the server's clock. None of the window's own time passes. */
#define UNTIL(d, condition)                                                                        \
    for (int64_t end_ns = tac_clock_ns() + PATIENCE_SECONDS * INT64_C(1000000000); !(condition);)  \
    harness_idle(d, end_ns, #condition)
void harness_idle(harness *d, int64_t end_ns, const char *condition);

/* One event, and then a frame in which no time passes. */
void give(harness *d, input_kind kind, int32_t code);
void press(harness *d, int32_t key);
/* Sets a key, a button or an axis, with the event that SDL's side would give. */
void set_physical(harness *d, tac_control physical, float value);
/* Scrolls the list under the middle of the screen until it shows the control, and clicks that. */
void scroll_and_click(harness *d, const char *label);
/* Into whatever has the caret, and then Enter. */
void type_line(harness *d, const char *text);
/* The same, in place of all that the field holds. */
void retype(harness *d, const char *text);
void click_at(harness *d, point at, int32_t button);
void drag(harness *d, point from, point to);
/* The control must be there. */
box control(const harness *d, const char *label);
bool has_control(const harness *d, const char *label);
void click(harness *d, const char *label);
/* Clicks the control, and then whatever is in its place, as the second half of a double click. */
void double_click(harness *d, const char *label);

/* On the screen. It must be in the scene. */
point place_of(const harness *d, tac_entity entity);
tac_entity named(const harness *d, const char *name);
int32_t shown_value(const harness *d, tac_entity entity, const char *field);
int32_t count_owned(const harness *d, int32_t owner);
bool was_said(const harness *d, const char *text);
rgba pixel_at(harness *d, point at);

void write_file(const char *path, const char *text);
/* Writes a file, and lets the window notice. */
void save_file(harness *d, const char *path, const char *text);
/* Of a game that the computer plays. At `slip`, if that is not 0, entity 3 is moved. */
void record_match(const char *path, const char *game, int32_t ticks, bool commands_only,
                  int32_t slip);
/* The same from a simulation, which it destroys with its content. */
void record_sim(const char *path, tac_sim *sim, int32_t ticks, bool commands_only, int32_t slip);

#endif
