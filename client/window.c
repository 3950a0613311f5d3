/* The commands that need SDL, each of which runs tactus-window in its place. */
#include <string.h>

#include "cli/output.h"
#include "platform/machine.h"
#include "platform/process.h"
#include "subcommands.h"

#define MISSING                                                                                    \
    "this command needs the program tactus-window, which is built where SDL2, SDL2_ttf, "          \
    "SDL2_mixer, libpng and Fontconfig are installed; scripts/run installs them"

static int run_window(const char *command, const char *operands, tac_arguments *arguments)
{
    tac_buffer program = {0};
    tac_sibling_program("client/window", "tactus-window", &program);
    const char **words = tac_allocate((size_t)arguments->count + 3, sizeof *words);
    words[0] = tac_buffer_text(&program);
    words[1] = strrchr(command, ' ') + 1;
    bool wants_help = false;
    for (int32_t i = 0; i < arguments->count; i++) {
        words[2 + i] = arguments->words[i];
        arguments->json |= !strcmp(arguments->words[i], "--json");
        wants_help |= !strcmp(arguments->words[i], "--help");
    }
    tac_error error;
    tac_process_exec(words, &error);
    free(words);
    tac_buffer_free(&program);
    const tac_usage usage = {command, operands, .about = "Not in this build: " MISSING "."};
    if (wants_help && !tac_options_parse(&usage, arguments)) return arguments->status;
    if (error.status == TAC_ERROR_NOT_FOUND) tac_error_set(&error, TAC_ERROR_USAGE, MISSING);
    return tac_print_failure(arguments->json, &error);
}

int tactus_render(tac_arguments *arguments)
{
    return run_window("tactus replay render", "FILE", arguments);
}

int tactus_play(tac_arguments *arguments) { return run_window("tactus play", "[GAME]", arguments); }

int tactus_watch(tac_arguments *arguments) { return run_window("tactus watch", "FILE", arguments); }
