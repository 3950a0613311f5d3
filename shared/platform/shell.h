/* The system's command shell, for commands that the user writes or is shown. */
#ifndef TAC_PLATFORM_SHELL_H
#define TAC_PLATFORM_SHELL_H

#include "base/bytes.h"

enum { TAC_SHELL_CANNOT_RUN = -1 };

/* Runs a shell command with one more argument after it, and with no input or output. Returns the
 * status of its tac_process_exit, or TAC_SHELL_CANNOT_RUN if the shell could not start it. */
int tac_shell_run(const char *command, const char *argument);

/* Appends a space and the path, quoted so that the shell takes it as one word and a program does
 * not take it for an option. It is for showing to the user, so control codes become '?'. */
void tac_shell_print_path(tac_buffer *out, const char *path);

#endif
