/* What the programs print, and how they exit. Results go to standard output, messages to error. */
#ifndef TAC_CLI_OUTPUT_H
#define TAC_CLI_OUTPUT_H

#include "base/json.h"
#include <tactus/match.h>

enum {
    TAC_EXIT_SUCCESS,
    TAC_EXIT_NO, /* the answer is no: a difference, say */
    TAC_EXIT_BAD_INPUT,
    TAC_EXIT_FAILURE, /* of the network or the disk, or a refused join */
};

/* An object, opened. */
tac_json tac_line_begin(void);
/* Closes it, prints it as one line, flushes, and frees it. */
void tac_line_print(tac_json *line);

/* "warning: ..." on standard error. */
TAC_PRINTF(1) void tac_warn(const char *format, ...);
int tac_exit_status(const tac_error *error);
/* Prints the message, with --json also as an `error` event, and returns its exit status. */
int tac_print_failure(bool json, const tac_error *error);
/* For tac_content_desc.report. The context is not used. */
void tac_print_diagnostic(void *context, const tac_diagnostic *diagnostic);

/* Prints a report's warnings on standard error. */
void tac_print_warnings(const tac_report *report);
/* Prints those, and then its JSON as a line, or its text. Returns the exit status that it calls
 * for, and destroys it. */
int tac_print_report(tac_report *report, bool json);
/* Prints one of a match's notices: its words on standard error, and with `json` its event. */
void tac_print_notice(const tac_report *notice, bool json);
/* Prints every notice that the match has. */
void tac_print_notices(tac_match *match, bool json);

/* The status to leave main with: a failure after all, if standard output could not be written. */
int tac_finish_output(int status);

#endif
