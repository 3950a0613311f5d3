/* The window on the screen, and its events. */
#ifndef TACTUS_WINDOW_SDL_DISPLAY_H
#define TACTUS_WINDOW_SDL_DISPLAY_H

#include "draw/ui.h"

typedef struct display display;

/* With `software`, or with no graphics card, frames are painted on the processor. */
display *display_open(const int32_t size[2], bool software, tac_error *error);
void display_close(display *d);

/* The next event, or false with just the state of the pointer and the keys. Its text is lent until
 * the next call. */
bool display_poll(display *d, input *in);
/* Until an event comes, or for that long. */
void display_wait(double seconds);
/* The least time from one frame to the next, beyond what display_show waits by itself. */
double display_period(const display *d);

/* Begins the canvas at the window's size. */
void display_begin(display *d, canvas *c);
void display_show(display *d, canvas *c);

#endif
