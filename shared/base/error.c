/* Filling in errors, reporting failed assertions, and the library's version. */
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

const char *tac_version(void) { return TACTUS_VERSION; }

void tac_error_set(tac_error *error, tac_status status, const char *format, ...)
{
    if (!error) return;
    char message[sizeof error->message]; /* a copy, since an argument may be the old message */
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    error->status = status;
    tac_text_copy_printable(error->message, sizeof error->message, message, strlen(message));
}

void tac_error_prefix(tac_error *error, const char *format, ...)
{
    if (!error) return;
    char place[sizeof error->message / 2];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    tac_error_set(error, error->status, "%s: %s", place, error->message);
}

void tac_assertion_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: this is a bug in Tactus: expected %s\n", file, line, condition);
    abort();
}
