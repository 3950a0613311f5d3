/* The only part of Tactus that uses SDL: fonts, picture files, sound and the window itself. */
#ifndef TACTUS_WINDOW_SDL_SDL_H
#define TACTUS_WINDOW_SDL_SDL_H

#include "cli/options.h"
#include "draw/canvas.h"
#include "platform/draft.h"
#include "sound/player.h"

/* Opens the system's fonts, with a fallback for each script that has one (fonts.c). */
bool fonts_open(font_backend *backend, tac_error *error);
void fonts_close(font_backend backend);

/* Makes a backend that opens the audio device when it is first asked to (audio.c). */
audio_backend audio_create(void);
void audio_destroy(audio_backend backend);

/* This is a picture_decoder (picture.c). */
bool picture_decode(tac_bytes file, int32_t width, int32_t height, rgba *pixels);
/* Renders the canvas, and writes it to the draft as a PNG file. */
bool picture_write(const canvas *c, tac_draft *draft, tac_error *error);
/* Reads --size: WIDTHxHEIGHT. */
bool size_parse(const char *text, int32_t size[2], tac_error *error);

/* The subcommands. Each returns the exit status. */
int window_play(tac_arguments *arguments);
int window_watch(tac_arguments *arguments);
int window_render(tac_arguments *arguments);

#endif
