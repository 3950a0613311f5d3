/* Timing the lines of a game's files. */
#include "cli/profile_lines.h"

#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "base/text.h"
#include "platform/clock.h"

enum { PRINTED_LINES = 10 };

void tac_profile_lines_end(tac_profile_lines *lines, int64_t now_ns)
{
    if (!lines->file) return;
    tac_line_cost *cost = &lines->costs.items[lines->place];
    cost->total_ns += now_ns - lines->since_ns;
    cost->row_by_row_ns += lines->row_by_row ? now_ns - lines->since_ns : 0;
    lines->file = NULL;
}

static int32_t place_of(tac_profile_lines *lines, const char *file, int32_t line)
{
    int32_t place = tac_names_find(&lines->places, line, file);
    if (place >= 0) return place;
    const char *kept = tac_arena_duplicate(&lines->texts, file);
    tac_names_add(&lines->places, line, kept, lines->costs.count);
    TAC_APPEND(lines->costs, (tac_line_cost){kept, line});
    return lines->costs.count - 1;
}

void tac_profile_lines_begin(tac_profile_lines *lines, const char *file, int32_t line,
                             bool row_by_row)
{
    if (file == lines->file && line == lines->line && row_by_row == lines->row_by_row) return;
    int64_t now_ns = tac_clock_ns();
    tac_profile_lines_end(lines, now_ns);
    if (!file) return;
    lines->place = place_of(lines, file, line);
    lines->file = file;
    lines->line = line;
    lines->row_by_row = row_by_row;
    lines->since_ns = now_ns;
}

void tac_profile_lines_free(tac_profile_lines *lines)
{
    free(lines->costs.items);
    tac_names_free(&lines->places);
    tac_arena_free(&lines->texts);
}

static bool is_slower(const void *a, const void *b)
{
    return ((const tac_line_cost *)a)->total_ns > ((const tac_line_cost *)b)->total_ns;
}

static void sort(tac_profile_lines *lines)
{
    tac_sort(lines->costs.items, lines->costs.count, sizeof(tac_line_cost), is_slower, NULL);
}

/* A line that is mostly batched may leave a few rows to be handled alone, and is not marked. */
static bool goes_row_by_row(const tac_line_cost *cost)
{
    return 2 * cost->row_by_row_ns > cost->total_ns;
}

void tac_profile_lines_print(tac_profile_lines *lines, int64_t ticks, int64_t total_ns)
{
    sort(lines);
    if (lines->costs.count) fprintf(stderr, "\n   mean us   share  slowest lines\n");
    for (int32_t i = 0; i < tac_min(lines->costs.count, PRINTED_LINES); i++) {
        const tac_line_cost *cost = &lines->costs.items[i];
        char file[256];
        tac_text_copy_printable(file, sizeof file, cost->file, strlen(cost->file));
        fprintf(stderr, "%10.1f %6.1f%%  %s:%d%s\n", (double)cost->total_ns / (double)ticks / 1e3,
                100 * (double)cost->total_ns / (double)total_ns, file, cost->line,
                goes_row_by_row(cost) ? "  row by row" : "");
    }
}

void tac_profile_lines_add_json(tac_profile_lines *lines, tac_json *json)
{
    sort(lines);
    tac_json_begin_array(json, "lines");
    for (int32_t i = 0; i < lines->costs.count; i++) {
        const tac_line_cost *cost = &lines->costs.items[i];
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "file", cost->file);
        tac_json_int(json, "line", cost->line);
        tac_json_int(json, "total_ns", cost->total_ns);
        tac_json_bool(json, "row_by_row", goes_row_by_row(cost));
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
}
