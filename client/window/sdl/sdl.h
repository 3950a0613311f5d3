/* The only part of Tactus that uses SDL: fonts, picture files and the window itself. */
#ifndef TACTUS_WINDOW_SDL_SDL_H
#define TACTUS_WINDOW_SDL_SDL_H

#include "cli/options.h"
#include "draw/canvas.h"

/* The system's own, with a fallback for each script that it has a font for (fonts.c). */
bool fonts_open(typesetter *setter, tac_error *error);
void fonts_close(typesetter setter);

/* Paints the canvas, and writes it whole or not at all (picture.c). */
bool picture_write(const canvas *c, const char *path, tac_error *error);
/* Reads --size: WIDTHxHEIGHT. */
bool size_parse(const char *text, int32_t size[2], tac_error *error);

/* The subcommands. Each returns the exit status. */
int window_play(tac_arguments *arguments);
int window_watch(tac_arguments *arguments);
int window_render(tac_arguments *arguments);

#endif
