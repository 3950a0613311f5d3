/* The part of a profile that says which lines of a game's files the time goes to. */
#ifndef TAC_CLI_PROFILE_LINES_H
#define TAC_CLI_PROFILE_LINES_H

#include "base/memory.h"
#include "base/names.h"
#include "cli/output.h"

typedef struct tac_line_cost {
    const char *file;
    int32_t line;
    int64_t total_ns, row_by_row_ns;
} tac_line_cost;

/* The time of each line so far. A zeroed one is empty. */
typedef struct tac_profile_lines {
    TAC_ARRAY(tac_line_cost) costs;
    tac_names places; /* in `costs`, by line and file */
    tac_arena texts;

    /* The line that is being timed. `file` is borrowed from the caller, and is NULL if there is
     * none. */
    const char *file;
    int32_t line, place;
    bool row_by_row;
    int64_t since_ns;
} tac_profile_lines;

/* Stops timing the previous line, and starts timing this one unless `file` is NULL. */
void tac_profile_lines_begin(tac_profile_lines *lines, const char *file, int32_t line,
                             bool row_by_row);
void tac_profile_lines_end(tac_profile_lines *lines, int64_t now_ns);
void tac_profile_lines_free(tac_profile_lines *lines);

/* These two list the lines from the slowest. No line may be timed afterward. */
void tac_profile_lines_print(tac_profile_lines *lines, int64_t ticks, int64_t total_ns);
void tac_profile_lines_add_json(tac_profile_lines *lines, tac_json *json);

#endif
