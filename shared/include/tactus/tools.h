/* The engines of `tactus`'s subcommands, for your own tools. The manual describes what each does.
 *
 * A function that returns a report returns NULL, with the error, if it could not do its job. You
 * destroy the report. `desc` says how to simulate the replay, where that is needed. If a function
 * fails after writing to a sink, discard what it wrote. */
#ifndef TACTUS_TOOLS_H
#define TACTUS_TOOLS_H

#include <tactus/map.h>
#include <tactus/match.h>

/* --- Looking into a replay. */

/* `replay info`. Unless it is `quick`, it reads the whole file to look for damage. */
TAC_API tac_report *tac_replay_describe(tac_replay *replay, const tac_verify_desc *desc, bool quick,
                                        tac_error *error);
/* `replay stats`. With `csv`, the report's text is CSV. */
TAC_API tac_report *tac_replay_statistics(tac_replay *replay, const tac_verify_desc *desc, bool csv,
                                          tac_error *error);
/* `replay commands`. Writes a script, or with `json` a line for each command, to the sink. The
 * report's warnings say what the script cannot hold. */
TAC_API tac_report *tac_replay_write_script(tac_replay *replay, const tac_verify_desc *desc,
                                            bool json, const tac_sink *sink, tac_error *error);
/* `replay verify`, up to `last_tick`, or to the end with TAC_NONE. The first line of the text is
 * the verdict. A report that is not ok and has no tick means that the file is damaged. */
TAC_API tac_report *tac_replay_check(tac_replay *replay, const tac_verify_desc *desc,
                                     int32_t last_tick, tac_error *error);
/* `replay diff`. The report is ok if the two are the same. In its difference, `expected` is from
 * `a`. The names are for warnings. */
TAC_API tac_report *tac_replay_compare(tac_replay *a, const char *a_name, tac_replay *b, const char *b_name, const tac_verify_desc *desc,
                                       tac_error *error);
/* `replay why`. Steps the match once, and reports what a living entity's rules and deciders did. */
TAC_API tac_report *tac_match_explain_step(tac_match *match, tac_entity entity, tac_error *error);

/* --- Making one replay from another. */

/* `replay cut` and `replay strip`. Copies a range of ticks, with or without the state track. */
TAC_API bool tac_replay_copy(tac_replay *replay, const tac_verify_desc *desc, int32_t first_tick,
                             int32_t last_tick, bool commands_only, const tac_sink *sink,
                             tac_error *error);
/* `replay expand`. Simulates up to `last_tick`, and records that with a state track. If it is
 * `exact`, it fails with TAC_ERROR_DIFFERENT at a hash that is not the recorded one. */
TAC_API tac_report *tac_replay_expand(tac_replay *replay, const tac_verify_desc *desc,
                                      int32_t last_tick, bool exact, const tac_sink *sink,
                                      tac_error *error);
/* `replay rerecord`. Plays the commands under the newest rules, in `desc`'s content if it has one.
 * If nothing has changed, it writes nothing. The report is not ok if the winner changes or commands
 * are newly refused. */
TAC_API tac_report *tac_replay_rerecord(tac_replay *replay, const tac_verify_desc *desc,
                                        const tac_sink *sink, tac_error *error);

/* The test that a match fails: the twin's if `desc` is paranoid, or `expect`, or your own. */
typedef struct tac_shrink_desc {
    const char *expect; /* an expression that should hold on every tick */
    void *context;
    /* Your own test. A replay is written to the sink that `begin` fills in, and `judge` then sets
     * `*status` to 0 if that replay passes. A smaller match must fail with the same status. */
    bool (*begin)(void *context, tac_sink *sink, tac_error *error);
    bool (*judge)(void *context, int32_t *status, tac_error *error);
    /* May be NULL. Once it is true, the smallest match so far is the result. */
    bool (*interrupted)(void *context);
} tac_shrink_desc;

/* `replay shrink`. Writes the smallest match that fails the test in the same way. Fails with
 * TAC_ERROR_DIFFERENT if the replay passes. */
TAC_API tac_report *tac_replay_shrink(tac_replay *replay, const tac_verify_desc *desc,
                                      const tac_shrink_desc *test, const tac_sink *sink,
                                      tac_error *error);

/* --- Looking into a game. */

/* Compares two games' files, scenarios, parameters and revisions. The report has a warning for each
 * difference, and is ok if there is none. */
TAC_API tac_report *tac_bundle_compare(const tac_bundle *before, const tac_bundle *after);
/* `graph`. The text is Graphviz. `decider` may be NULL if the game has only one. */
TAC_API tac_report *tac_content_graph(const tac_content *content, const char *decider,
                                      tac_error *error);
/* `plan`. `domain` and `goal` may be NULL where there is only one. Each fact is assumed true, or
 * false if it starts with '!'. `max_nodes` may be 0, for a million. */
TAC_API tac_report *tac_content_plan(const tac_content *content, const char *domain,
                                     const char *goal, const char *const *facts, int32_t fact_count,
                                     int32_t max_nodes, tac_error *error);
/* `schema`. The text is an XML Schema for games that use these native components. */
TAC_API tac_report *tac_xml_schema(tac_natives natives);
/* `map info`. */
TAC_API tac_report *tac_map_describe(const tac_map *map);
/* `map generate`. The text is a Moving AI map. `size` and `cover` may be TAC_NONE, for defaults. */
TAC_API tac_report *tac_map_generate(uint64_t seed, int32_t seats, int32_t size, int32_t cover,
                                     tac_error *error);

#endif
