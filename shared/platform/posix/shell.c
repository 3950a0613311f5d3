/* Running and quoting commands for /bin/sh. */
#include "platform/shell.h"

#include "base/text.h"
#include "platform/process.h"

enum { NOT_EXECUTABLE = 126, NOT_FOUND = 127 }; /* the shell's own exit statuses */

int tac_shell_run(const char *command, const char *argument)
{
    TAC_ASSERT(command && argument);
    tac_buffer script = {0};
    tac_buffer_print(&script, "%s \"$1\"", command);
    const char *const words[] = {"/bin/sh", "-c", tac_buffer_text(&script), "sh", argument, NULL};
    const tac_redirect nowhere = {TAC_REDIRECT_NULL};
    tac_process *shell = tac_process_start(
        &(tac_process_desc){words, .input = nowhere, .output = nowhere, .errors = nowhere}, NULL);
    tac_buffer_free(&script);
    int status = shell ? tac_process_finish(shell, TAC_WAIT_FOREVER).status : NOT_FOUND;
    return status == NOT_EXECUTABLE || status == NOT_FOUND ? TAC_SHELL_CANNOT_RUN : status;
}

void tac_shell_print_path(tac_buffer *out, const char *path)
{
    bool plain = *path != '\0';
    for (const char *c = path; *c; c++) plain &= tac_name_span(c, 1) || strchr("-./+,:@%", *c);
    tac_buffer_print(out, " %s%s", plain ? "" : "'", *path == '-' ? "./" : "");
    for (const char *c = path; *c; c++)
        tac_buffer_print(out, *c == '\'' ? "'\\''" : "%c", (uint8_t)*c < ' ' ? '?' : *c);
    if (!plain) tac_buffer_byte(out, '\'');
}
