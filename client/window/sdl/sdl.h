/* The only part of Tactus that uses SDL: fonts, picture files and the window itself. */
#ifndef TACTUS_WINDOW_SDL_SDL_H
#define TACTUS_WINDOW_SDL_SDL_H

#include "cli/options.h"
#include "draw/canvas.h"
#include "platform/draft.h"

/* Opens the system's fonts, with a fallback for each script that has one (fonts.c). */
bool fonts_open(font_backend *backend, tac_error *error);
void fonts_close(font_backend backend);

/* Renders the canvas, and writes it to the draft as a PNG file (picture.c). */
bool picture_write(const canvas *c, tac_draft *draft, tac_error *error);
/* Reads --size: WIDTHxHEIGHT. */
bool size_parse(const char *text, int32_t size[2], tac_error *error);

/* The subcommands. Each returns the exit status. */
int window_play(tac_arguments *arguments);
int window_watch(tac_arguments *arguments);
int window_render(tac_arguments *arguments);

#endif
