/* A shard's results file, which docs/clusters.md describes. It has a line of JSON that says which
 * tournament and shard it belongs to, and then a line for each match, in the order of finishing. */
#ifndef TACTUS_CLIENT_TOURNAMENT_RESULTS_H
#define TACTUS_CLIENT_TOURNAMENT_RESULTS_H

#include "../shard.h"
#include "cli/match.h"
#include "schedule.h"

#define RESULTS_EXTENSION ".jsonl"

typedef struct match_result {
    int32_t match;
    outcome outcome;
    int32_t line; /* where its file has it */
} match_result;

typedef struct shard_results {
    const char *path;
    struct json_t *tournament; /* all that the shards of one tournament have in common */
    uint64_t identity;         /* a hash of that */
    shard shard;
    schedule schedule; /* its arena also holds the outcomes' messages */
    TAC_ARRAY(match_result) matches;
} shard_results;

typedef TAC_ARRAY(shard_results) results_list;

/* Appends a shard's first line. The content is that of the schedule's first point. */
void results_print_header(const schedule *s, shard part, const tac_content *content,
                          const tac_match_options *options, tac_buffer *out);
/* Appends a match's line. */
void results_print_match(int32_t match, const outcome *result, tac_buffer *out);

/* These two append the shards of a text or a file, which holds several if files were joined. A last
 * line that was cut short is left out, and any other mistake is an error. The path is borrowed. */
bool results_parse(tac_bytes text, const char *path, results_list *list, tac_error *error);
bool results_read(const char *path, results_list *list, tac_error *error);
void results_free(results_list *list);

/* Appends the first way in which a shard's tournament differs from the expected one, such as
 * `its "seeds" is 10, not 20`. Their identities must differ. */
void results_print_difference(const shard_results *found, const shard_results *expected,
                              tac_buffer *out);

#endif
