/* What the programs print, and how they exit. Results go to standard output, and messages go to
 * standard error. */
#ifndef TAC_CLI_OUTPUT_H
#define TAC_CLI_OUTPUT_H

#include "base/json.h"
#include <tactus/match.h>

enum {
    TAC_EXIT_SUCCESS,
    TAC_EXIT_NO, /* the answer is no: a difference, say */
    TAC_EXIT_BAD_INPUT,
    TAC_EXIT_FAILURE, /* the network or the disk failed, or a join was refused */
};

/* Begins a JSON object, for tac_line_print. */
tac_json tac_line_begin(void);
/* Closes the object, prints it as one line, flushes the output, and frees the object. */
void tac_line_print(tac_json *line);

/* Prints "warning: " and the message on standard error. */
TAC_PRINTF(1) void tac_warn(const char *format, ...);
/* Returns the exit status for an error. */
int tac_exit_status(const tac_error *error);
/* Prints the message, with --json also as an `error` event, and returns its exit status. */
int tac_print_failure(bool json, const tac_error *error);
/* Prints a diagnostic on standard error. It suits tac_content_desc.report, and ignores the
 * context. */
void tac_print_diagnostic(void *context, const tac_diagnostic *diagnostic);

/* Prints a report's warnings on standard error. */
void tac_print_warnings(const tac_report *report);
/* Prints a report's warnings, and then its JSON or its text. It destroys the report, and returns
 * the exit status for it. */
int tac_print_report(tac_report *report, bool json);
/* Prints one of a match's notices: its words on standard error, and with `json` its event. */
void tac_print_notice(const tac_report *notice, bool json);
/* Prints every notice that the match has. */
void tac_print_notices(tac_match *match, bool json);

/* Flushes standard output, and returns the status for main: `status`, or a failure if the output
 * could not be written. */
int tac_finish_output(int status);

#endif
