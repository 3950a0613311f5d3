/* The window on the screen, and its events. */
#ifndef TACTUS_WINDOW_SDL_DISPLAY_H
#define TACTUS_WINDOW_SDL_DISPLAY_H

#include "settings/preferences.h"

typedef struct display display;

/* With `software`, or with no graphics card, frames are rendered on the CPU. */
display *display_open(const int32_t size[2], bool software, tac_error *error);
void display_close(display *d);

/* Fills in the next event, whose text is lent until the next call. If there is none, it returns
 * false and fills in only the state of the pointer and the keys. */
bool display_poll(display *d, input *in);
/* Returns what is printed on a key of this keyboard, or "". It is lent until the next call. */
const char *display_key_name(tac_control key);
void display_set_full_screen(display *d, bool full);
/* Waits until an event comes, or for at most that long. */
void display_wait(double seconds);
/* Returns the least time between frames, in seconds. display_show may wait for vsync as well. */
double display_period(const display *d);

/* Begins the canvas at the window's size, and the user's scale. */
void display_begin(display *d, canvas *c, const preferences *p);
void display_show(display *d, canvas *c);

#endif
