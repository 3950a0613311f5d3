/* Printing results and messages. */
#include "cli/output.h"

#include <stdio.h>

tac_json tac_line_begin(void)
{
    tac_json line = {0};
    tac_json_begin_object(&line, NULL);
    return line;
}

void tac_line_print(tac_json *line)
{
    tac_json_end_object(line);
    puts(tac_buffer_text(&line->text));
    fflush(stdout);
    tac_buffer_free(&line->text);
}

void tac_warn(const char *format, ...)
{
    tac_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "warning: %s\n", tac_buffer_text(&text));
    tac_buffer_free(&text);
}

int tac_exit_status(const tac_error *error)
{
    if (error->status == TAC_ERROR_DIFFERENT) return TAC_EXIT_NO;
    bool outside = error->status == TAC_ERROR_DISK || error->status == TAC_ERROR_NETWORK ||
                   error->status == TAC_ERROR_REFUSED;
    return outside ? TAC_EXIT_FAILURE : TAC_EXIT_BAD_INPUT;
}

int tac_print_failure(bool json, const tac_error *error)
{
    fflush(stdout);
    fprintf(stderr, "error: %s\n", error->message);
    if (json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "event", "error");
        tac_json_text(&line, "error", error->message);
        tac_line_print(&line);
    }
    return tac_exit_status(error);
}

void tac_print_diagnostic(void *context, const tac_diagnostic *diagnostic)
{
    (void)context;
    fprintf(stderr, "%s:%d:%d: %s%s\n%s\n", diagnostic->file, diagnostic->line, diagnostic->column,
            diagnostic->is_warning ? "warning: " : "", diagnostic->message, diagnostic->excerpt);
}

void tac_print_warnings(const tac_report *report)
{
    for (int32_t i = 0; tac_report_warning(report, i); i++)
        tac_warn("%s", tac_report_warning(report, i));
}

int tac_print_report(tac_report *report, bool json)
{
    tac_print_warnings(report);
    if (json)
        puts(tac_report_json(report));
    else
        fputs(tac_report_text(report), stdout);
    int status = tac_report_ok(report) ? TAC_EXIT_SUCCESS : TAC_EXIT_NO;
    tac_report_destroy(report);
    return status;
}

void tac_print_notice(const tac_report *notice, bool json)
{
    tac_print_warnings(notice);
    fputs(tac_report_text(notice), stderr);
    if (!json || !strcmp(tac_report_json(notice), "{}")) return;
    puts(tac_report_json(notice));
    fflush(stdout);
}

void tac_print_notices(tac_match *match, bool json)
{
    for (const tac_report *notice; (notice = tac_match_poll(match));)
        tac_print_notice(notice, json);
}

int tac_finish_output(int status)
{
    if (fflush(stdout) == 0 && !ferror(stdout)) return status;
    fputs("error: cannot write to standard output\n", stderr);
    return TAC_EXIT_FAILURE;
}
