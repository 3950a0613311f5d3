/* Test results as JUnit XML, which most CI systems show. */
#ifndef TACTUS_CLIENT_REPLAY_JUNIT_H
#define TACTUS_CLIENT_REPLAY_JUNIT_H

#include "base/bytes.h"

typedef enum junit_outcome {
    JUNIT_PASSED,
    JUNIT_FAILED,
    JUNIT_ERROR,
    JUNIT_OUTCOMES
} junit_outcome;

/* A zeroed suite is empty. Free it with tac_buffer_free(&suite.cases). */
typedef struct junit_suite {
    tac_buffer cases;
    int32_t counts[JUNIT_OUTCOMES];
    int64_t duration_ns;
} junit_suite;

void junit_add(junit_suite *suite, const char *name, junit_outcome outcome, const char *message,
               const char *details, int64_t duration_ns);
/* Appends the whole document. */
void junit_write(const junit_suite *suite, tac_buffer *out);

#endif
