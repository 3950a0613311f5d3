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

/* Describes a replay, as `replay info` does. Unless it is `quick`, it reads the whole file to look
 * for damage, and the report is not ok if there is any. */
TAC_API tac_report *tac_replay_describe(tac_replay *replay, const tac_verify_desc *desc, bool quick,
                                        tac_error *error);
/* Counts commands, entities and bytes, as `replay stats` does. With `csv`, the report's text is
 * CSV. */
TAC_API tac_report *tac_replay_statistics(tac_replay *replay, const tac_verify_desc *desc, bool csv,
                                          tac_error *error);
/* Writes the replay's commands to the sink, as `replay commands` does: as a script, or with `json`
 * as one line for each. The report's warnings say what the script cannot hold. */
TAC_API tac_report *tac_replay_write_script(tac_replay *replay, const tac_verify_desc *desc,
                                            bool json, const tac_sink *sink, tac_error *error);
/* Verifies the replay up to `last_tick`, or to its end with TAC_NONE, as `replay verify` does. The
 * first line of the text is the verdict. A report that is not ok and has no tick means that the
 * file is damaged. */
TAC_API tac_report *tac_replay_check(tac_replay *replay, const tac_verify_desc *desc,
                                     int32_t last_tick, tac_error *error);
/* Finds where two replays first differ, as `replay diff` does. The report is ok if they are the
 * same. In its difference, `expected` is from `a`. The names are for warnings. */
TAC_API tac_report *tac_replay_compare(tac_replay *a, const char *a_name, tac_replay *b,
                                       const char *b_name, const tac_verify_desc *desc,
                                       tac_error *error);
/* Steps the match once, and reports what an entity's rules, effects and deciders did, as `replay
 * why` does. It fails without stepping if the entity is not alive. */
TAC_API tac_report *tac_match_explain_step(tac_match *match, tac_entity entity, tac_error *error);
/* Does the same for tick 0, by running the match's scenario again in another simulation. The match
 * must be at tick 0, and does not change. */
TAC_API tac_report *tac_match_explain_start(tac_match *match, tac_entity entity, tac_error *error);

/* --- Making one replay from another. */

/* Copies a range of ticks to the sink, with or without the state track, as `replay cut` and `replay
 * strip` do. It does not fill gaps in the state track. */
TAC_API bool tac_replay_copy(tac_replay *replay, const tac_verify_desc *desc, int32_t first_tick,
                             int32_t last_tick, bool commands_only, const tac_sink *sink,
                             tac_error *error);
/* Simulates up to `last_tick`, and records that to the sink with a state track, as `replay expand`
 * does. If it is `exact`, it fails with TAC_ERROR_DIFFERENT at a hash that is not the recorded one.
 * The report has only warnings. */
TAC_API tac_report *tac_replay_expand(tac_replay *replay, const tac_verify_desc *desc,
                                      int32_t last_tick, bool exact, const tac_sink *sink,
                                      tac_error *error);
/* Records the replay's commands again under the newest rules, as `replay rerecord` does, using
 * `desc`'s content if it has one. If nothing has changed, it writes nothing. The report is not ok
 * if the winner changes or commands are newly refused. */
TAC_API tac_report *tac_replay_rerecord(tac_replay *replay, const tac_verify_desc *desc,
                                        const tac_sink *sink, tac_error *error);

/* The test that a match fails. Choose exactly one: the twin's, by making `desc` paranoid; `expect`;
 * or your own, with `begin` and `judge`. */
typedef struct tac_shrink_desc {
    const char *expect; /* an expression that should hold on every tick */
    void *context;
    /* Your own test. A replay is written to the sink that `begin` fills in, and `judge` then sets
     * `*status` to 0 if that replay passes. A smaller match must fail with the same status. */
    bool (*begin)(void *context, tac_sink *sink, tac_error *error);
    bool (*judge)(void *context, int32_t *status, tac_error *error);
    /* May be NULL. Once it returns true, the smallest match so far is the result. */
    bool (*interrupted)(void *context);
} tac_shrink_desc;

/* Writes the smallest match that fails the test in the same way to the sink, as `replay shrink`
 * does. Fails with TAC_ERROR_DIFFERENT if the replay passes the test. */
TAC_API tac_report *tac_replay_shrink(tac_replay *replay, const tac_verify_desc *desc,
                                      const tac_shrink_desc *test, const tac_sink *sink,
                                      tac_error *error);

/* --- Looking into a game. */

/* Compares two games' files, scenarios, parameters and revisions. The report has a warning for each
 * difference, and is ok if there is none. */
TAC_API tac_report *tac_bundle_compare(const tac_bundle *before, const tac_bundle *after);
/* Whether two games are the same in everything, even in files that cannot change a match. */
TAC_API bool tac_bundle_identical(const tac_bundle *a, const tac_bundle *b);
/* Draws the named decider, as `graph` does. The report's text is Graphviz. `decider` may be NULL if
 * the game has only one. */
TAC_API tac_report *tac_content_graph(const tac_content *content, const char *decider,
                                      tac_error *error);
/* Finds the cheapest plan for a goal, as `plan` does. `domain` and `goal` may be NULL where there
 * is only one. Each of `facts` is assumed true, or false if it starts with '!'. `max_nodes` may be
 * 0, for a million. The report is not ok if there is no plan. */
TAC_API tac_report *tac_content_plan(const tac_content *content, const char *domain,
                                     const char *goal, const char *const *facts, int32_t fact_count,
                                     int32_t max_nodes, tac_error *error);
/* Makes an XML Schema for games that use these natives, as `schema` does. It is the report's
 * text. */
TAC_API tac_report *tac_xml_schema(tac_natives natives);
/* Counts a map's cells, tiles and objects, as `map info` does. */
TAC_API tac_report *tac_map_describe(const tac_map *map);
/* Generates a map, as `map generate` does. The report's text is a Moving AI map. `size` is in cells
 * and `cover` is a percentage; either may be TAC_NONE, for its default. */
TAC_API tac_report *tac_map_generate(uint64_t seed, int32_t seats, int32_t size, int32_t cover,
                                     tac_error *error);

#endif
