/* tactus merge: the report of a tournament, from its shards' results. */
#include <stdio.h>

#include "../subcommands.h"
#include "cli/output.h"
#include "platform/paths.h"
#include "report.h"
#include "results.h"

typedef struct merge {
    bool json, is_partial;
    results_list shards;
    const shard_results *model;      /* a shard of the tournament that is being merged */
    const shard_results **by_number; /* from shard 1; NULL for one that is missing */
    int32_t expected;                /* how many shards have any matches */
    const match_result **by_match;   /* NULL for one that no shard has */
    int32_t problems;
} merge;

/* `problem` is its name in JSON. `path` is NULL if no file is at fault. */
TAC_PRINTF(5)
static void complain(merge *m, const char *problem, shard part, const char *path,
                     const char *format, ...)
{
    tac_buffer text = {0};
    tac_buffer_print(&text, "shard %d/%d ", part.number, part.count);
    va_list arguments;
    va_start(arguments, format);
    tac_buffer_vprint(&text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "%s\n", tac_buffer_text(&text));
    if (m->json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "event", "shard");
        tac_json_text(&line, "problem", problem);
        tac_json_int(&line, "shard", part.number);
        tac_json_int(&line, "shards", part.count);
        tac_json_text(&line, "file", path);
        tac_json_text(&line, "message", tac_buffer_text(&text));
        tac_line_print(&line);
    }
    tac_buffer_free(&text);
    m->problems++;
}

static bool read_shards(merge *m, const tac_arguments *arguments, tac_arena *arena,
                        tac_error *error)
{
    tac_paths paths = {0};
    bool is_read = true;
    for (int32_t i = 0; is_read && i < arguments->count; i++) {
        if (tac_path_kind_of(arguments->words[i]) == TAC_PATH_FOLDER)
            is_read = tac_folder_list(arguments->words[i], RESULTS_EXTENSION, &paths, arena, error);
        else
            TAC_APPEND(paths, arguments->words[i]);
    }
    for (int32_t i = 0; is_read && i < paths.count; i++)
        is_read = results_read(paths.items[i], &m->shards, error);
    free(paths.items);
    if (is_read && !m->shards.count)
        tac_error_set(
            error, TAC_ERROR_NOT_FOUND,
            "found no results; 'tactus tournament --shard' writes them as " RESULTS_EXTENSION
            " files");
    return is_read && m->shards.count;
}

/* Returns the first shard of the tournament that has the most, so that a stray file is the one that
 * gets the blame. */
static const shard_results *choose_model(const results_list *shards)
{
    const shard_results *model = &shards->items[0];
    int32_t most = 0;
    for (int32_t i = 0; shards->count - i > most; i++) {
        int32_t count = 0;
        for (int32_t other = i; other < shards->count; other++)
            count += shards->items[other].identity == shards->items[i].identity;
        if (count <= most) continue;
        most = count;
        model = &shards->items[i];
    }
    return model;
}

static void take_matches(merge *m, const shard_results *found)
{
    for (int32_t i = 0; i < found->matches.count; i++) {
        const match_result *result = &found->matches.items[i];
        const match_result *first = m->by_match[result->match];
        if (first)
            complain(m, "duplicate", found->shard, found->path,
                     "counts match %d twice, on lines %d and %d of %s", result->match + 1,
                     first->line, result->line, found->path);
        else
            m->by_match[result->match] = result;
    }
}

static void take_shard(merge *m, const shard_results *found)
{
    if (found->identity != m->model->identity) {
        tac_buffer difference = {0};
        results_print_difference(found, m->model, &difference);
        complain(m, "foreign", found->shard, found->path,
                 "in %s is from another tournament than %s: %s", found->path, m->model->path,
                 tac_buffer_text(&difference));
        tac_buffer_free(&difference);
        return;
    }
    if (found->shard.number > m->expected) return;
    const shard_results *first = m->by_number[found->shard.number - 1];
    if (first) {
        complain(m, "duplicate", found->shard, found->path, "is counted twice, in %s and %s",
                 first->path, found->path);
        return;
    }
    m->by_number[found->shard.number - 1] = found;
    take_matches(m, found);
}

static void check_shard(merge *m, shard part)
{
    const shard_results *found = m->by_number[part.number - 1];
    if (!found) {
        complain(m, "missing", part, NULL, "is missing");
        return;
    }
    int32_t size = shard_size(part, m->model->schedule.matches);
    int32_t done = 0;
    for (int32_t place = 0; place < size; place++)
        done += m->by_match[shard_job(part, place)] != NULL;
    if (done < size)
        complain(m, "unfinished", part, found->path, "is unfinished: %s has %d of its %d matches",
                 found->path, done, size);
}

static int merge_shards(merge *m, tac_arena *arena)
{
    m->model = choose_model(&m->shards);
    const schedule *s = &m->model->schedule;
    m->expected = tac_min(m->model->shard.count, s->matches);
    m->by_number = TAC_ARENA_NEW(arena, const shard_results *, m->expected);
    m->by_match = TAC_ARENA_NEW(arena, const match_result *, s->matches);
    for (int32_t i = 0; i < m->shards.count; i++) take_shard(m, &m->shards.items[i]);
    for (int32_t number = 1; number <= m->expected; number++)
        check_shard(m, (shard){number, m->model->shard.count});
    if (m->problems && !m->is_partial) {
        tac_error error;
        tac_error_set(&error, TAC_ERROR_DIFFERENT,
                      "the shards do not make one whole tournament; --partial reports on the "
                      "matches that there are");
        return tac_print_failure(m->json, &error);
    }
    report *r = report_begin(s, m->json);
    for (int32_t match = 0; match < s->matches; match++)
        if (m->by_match[match]) report_add(r, match, &m->by_match[match]->outcome);
    return tac_max(report_end(r, true), m->problems ? TAC_EXIT_NO : TAC_EXIT_SUCCESS);
}

int tactus_merge(tac_arguments *arguments)
{
    merge m = {0};
    const tac_option options[] = {
        {"--partial", .help = "Report on the matches that there are, even if some are lacking.",
         .flag = &m.is_partial},
        {0},
    };
    const tac_usage usage = {
        "tactus merge",
        "FILE|FOLDER...",
        1,
        INT32_MAX,
        "Reads the results of 'tactus tournament --shard', and prints the report that one machine "
        "would have. If a shard is missing, unfinished, counted twice or from another tournament, "
        "it names that shard and exits with 1.",
        "  tactus merge results\n"
        "  tactus merge results --partial --json\n",
        options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    m.json = arguments->json;
    tac_error error;
    tac_arena arena = {0};
    int status = read_shards(&m, arguments, &arena, &error) ? merge_shards(&m, &arena)
                                                            : tac_print_failure(m.json, &error);
    results_free(&m.shards);
    tac_arena_free(&arena);
    return status;
}
