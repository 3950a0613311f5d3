/* Reporting failures: a tac_error for bad input, and an assertion for a bug. */
#ifndef TAC_BASE_ERROR_H
#define TAC_BASE_ERROR_H

#include <tactus/base.h>

#define TAC_PRINTF(format_index) __attribute__((format(printf, (format_index), (format_index) + 1)))

/* Formats the message, and makes it safe to print. `error` may be NULL. */
TAC_PRINTF(3) void tac_error_set(tac_error *error, tac_status status, const char *format, ...);
/* Puts a place in front of the message: "place: message". */
TAC_PRINTF(2) void tac_error_prefix(tac_error *error, const char *format, ...);

/* Sets the error and gives false, for `return TAC_FAIL(error, status, format, ...);`. */
#define TAC_FAIL(...) (tac_error_set(__VA_ARGS__), false)

_Noreturn void tac_assertion_failed(const char *condition, const char *file, int line);
/* Ends the process if the condition is false, in every build. No file or packet may be able to make
 * one fail. */
#define TAC_ASSERT(condition)                                                                      \
    ((condition) ? (void)0 : tac_assertion_failed(#condition, __FILE__, __LINE__))

#endif
