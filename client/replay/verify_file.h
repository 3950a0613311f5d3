/* Verifying one file, which `tactus replay verify` does in a process of its own. */
#ifndef TACTUS_CLIENT_REPLAY_VERIFY_FILE_H
#define TACTUS_CLIENT_REPLAY_VERIFY_FILE_H

#include "platform/jobs.h"
#include "tool.h"

typedef struct verify_options {
    const char *game, *artifacts;
    bool paranoid, by_id, overwrite;
    tac_match_options match; /* its ticks and engine settings */
} verify_options;

/* The parts of one file's summary. Each ends with a zero byte. */
enum { SUMMARY_JSON, SUMMARY_HEADLINE, SUMMARY_DETAILS, SUMMARY_PARTS };

/* Verifies a file, appends its summary, and returns its exit status. It reports each tick to the
 * worker's parent before simulating it. */
int verify_file(const verify_options *options, const char *path, tac_worker *worker,
                tac_buffer *summary);
/* Appends the summary of a file that could not be tested. `cause` is for programs, and `message` is
 * for people. */
void verify_summarise_failure(const char *path, const char *cause, const char *message,
                              const char *details, tac_buffer *summary);
/* Appends a command line that verifies only this file, up to `tick` unless that is -1. */
void verify_print_command(const verify_options *options, const char *path, int32_t tick,
                          tac_buffer *out);

#endif
