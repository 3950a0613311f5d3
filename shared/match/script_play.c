/* A script as a match's source of commands, and as the observer that checks its expectations. */
#include "base/hash.h"
#include "match/match.h"
#include "match/script.h"

enum { MAX_SHOWN_REFUSALS = 20 };

static bool give_commands(void *context, tac_match *match, tac_commands *commands, tac_error *error)
{
    (void)commands, (void)error;
    tac_script *script = context;
    tac_script_position *at = &script->position;
    const tac_world *world = tac_match_world(match);
    /* If another source cancelled this tick's step, its commands were dropped, and are given again.
     */
    if (at->first_command < at->next_command &&
        script->commands.items[at->first_command].tick > world->tick)
        at->next_command = at->first_command;
    for (at->first_command = at->next_command; at->next_command < script->commands.count;
         at->next_command++) {
        tac_script_line *line = &script->commands.items[at->next_command];
        if (line->tick != world->tick + 1) break;
        tac_command command = tac_script_command(script, line, world);
        line->sequence = tac_match_give(match, &command);
    }
    return true;
}

static tac_report *begin_notice(const char *event, const tac_script_line *line)
{
    tac_report *report = tac_notice_begin(event);
    tac_json_int(&report->json, "tick", line->tick);
    tac_json_int(&report->json, "line", tac_source_span_line(line->span));
    return report;
}

static void report_refusal(tac_script *script, tac_match *match, const tac_script_line *line,
                           const char *reason)
{
    const char *name = tac_command_name(tac_match_world(match), line->kind);
    if (script->position.refusals++ < MAX_SHOWN_REFUSALS)
        tac_script_diagnose(script, line->span, true, "%s is refused at tick %d: %s", name,
                            line->tick, reason);
    tac_report *report = begin_notice("refused", line);
    tac_json_int(&report->json, "seat", line->seat);
    tac_json_text(&report->json, "command", name);
    tac_json_text(&report->json, "reason", reason);
    tac_notices_post(&match->notices, report, true);
}

static bool is_from(const tac_command *command, const tac_script_line *line)
{
    return command->seat == line->seat && command->sequence == line->sequence;
}

/* Reports the refused commands of this tick's lines. The commands ran in the order of the lines,
 * and one line may have become several commands, as an undo does. */
static void report_refusals(tac_script *script, tac_match *match)
{
    const tac_commands *ran = &match->current;
    int32_t i = 0;
    for (int32_t n = script->position.first_command; n < script->position.next_command; n++) {
        const tac_script_line *line = &script->commands.items[n];
        while (i < ran->count && !is_from(&ran->items[i], line)) i++;
        for (; i < ran->count && is_from(&ran->items[i], line); i++)
            if (tac_sim_refusal(match->sim, i))
                report_refusal(script, match, line, tac_sim_refusal(match->sim, i));
    }
}

/* An expectation whose tick never came fails, so that a test cannot pass by stopping early. */
static void check_expectation(tac_script *script, tac_match *match, const tac_script_line *line)
{
    const tac_world *world = tac_match_world(match);
    bool is_reached = line->tick == world->tick;
    if (is_reached && tac_query_holds(line->query, world)) {
        match->tallies[TAC_TALLY_EXPECTATIONS_MET]++;
        return;
    }
    tac_buffer reason = {0};
    if (is_reached)
        tac_query_explain(line->query, world, &reason);
    else
        tac_buffer_print(&reason, "the run stopped at tick %d", world->tick);
    match->tallies[TAC_TALLY_EXPECTATIONS_FAILED]++;
    tac_script_diagnose(script, line->span, false, "this does not hold at tick %d%s%s", line->tick,
                        reason.size ? ": " : "", tac_buffer_text(&reason));
    tac_report *report = begin_notice("expectation_failed", line);
    tac_json_text(&report->json, "reason", tac_buffer_text(&reason));
    tac_notices_post(&match->notices, report, false);
    tac_buffer_free(&reason);
}

static void check_expectations(tac_script *script, tac_match *match, int32_t last_tick)
{
    for (int32_t *next = &script->position.next_expectation; *next < script->expectations.count;
         ++*next) {
        const tac_script_line *line = &script->expectations.items[*next];
        if (line->tick > last_tick) return;
        if (line->tick >= tac_match_world(match)->tick) check_expectation(script, match, line);
    }
}

static void check_dependencies(tac_script *script, tac_match *match)
{
    tac_string_list unmet = {0};
    tac_dependencies_check(&script->dependencies, tac_content_bundle(tac_sim_content(match->sim)),
                           tac_match_world(match)->tick, &unmet);
    script->position.has_unmet_dependencies = unmet.lines.count;
    for (int32_t i = 0; i < unmet.lines.count; i++) {
        tac_report *report = tac_notice_begin("unmet_need");
        tac_string_list_add(&report->warnings, "the script's match %s", unmet.lines.items[i]);
        tac_json_text(&report->json, "reason", unmet.lines.items[i]);
        tac_notices_post(&match->notices, report, true);
    }
    tac_string_list_free(&unmet);
}

/* The hash is checked at the tick that the script names, or at an earlier one on which the match
 * ends. A script may be changed on purpose, so a different hash is a failure only if a dependency
 * is unmet too. */
static void check_hash(const tac_script *script, tac_match *match)
{
    const tac_world *world = tac_match_world(match);
    bool is_due = world->tick == script->hash_tick ||
                  (world->tick < script->hash_tick && tac_world_ended(world));
    if (!script->has_hash || !is_due || tac_match_hash(match) == script->hash) return;
    tac_report *report = tac_notice_begin("hash_differs");
    tac_string_list_add(&report->warnings,
                        "this is not the script's match: that had hash " TAC_HASH_FORMAT
                        " at tick %d, and this has " TAC_HASH_FORMAT " at tick %d",
                        script->hash, script->hash_tick, tac_match_hash(match), world->tick);
    tac_json_int(&report->json, "tick", world->tick);
    tac_json_hash(&report->json, "expected", script->hash);
    tac_json_hash(&report->json, "actual", tac_match_hash(match));
    tac_notices_post(&match->notices, report, !script->position.has_unmet_dependencies);
}

static void check_tick(void *context, tac_match *match)
{
    report_refusals(context, match);
    check_expectations(context, match, tac_match_world(match)->tick);
    check_hash(context, match);
}

/* Reports the lines that the match never reached, unless a desync stopped it. */
static void finish(void *context, tac_match *match)
{
    if (match->is_abandoned) return;
    tac_script *script = context;
    const tac_script_position *at = &script->position;
    bool is_desynced = match->tallies[TAC_TALLY_DESYNCS];
    if (!is_desynced) check_expectations(script, match, TAC_MAX_TICK);
    tac_report *report = tac_notice_begin(NULL);
    if (at->refusals > MAX_SHOWN_REFUSALS)
        tac_string_list_add(&report->warnings, "%d more of the script's commands were refused",
                            at->refusals - MAX_SHOWN_REFUSALS);
    if (at->next_command < script->commands.count && !is_desynced)
        tac_string_list_add(&report->warnings,
                            "the run stopped at tick %d, so %d of the script's commands never ran",
                            tac_match_world(match)->tick,
                            script->commands.count - at->next_command);
    if (report->warnings.lines.count)
        tac_notices_post(&match->notices, report, true);
    else
        tac_report_destroy(report);
}

void tac_match_add_script(tac_match *match, tac_script *script)
{
    TAC_ASSERT(script->content == tac_sim_content(match->sim));
    int32_t first = 0;
    while (first < script->commands.count &&
           script->commands.items[first].tick <= tac_match_world(match)->tick)
        first++;
    script->position = (tac_script_position){first, first};
    int32_t last_tick = tac_max(script->setup.last_tick, script->has_hash ? script->hash_tick : 0);
    match->scripted_tick = tac_max(match->scripted_tick, last_tick);
    tac_match_add_source(match, &(tac_command_source){script, give_commands});
    tac_match_add_observer(match,
                           &(tac_observer){script, .after_step = check_tick, .finish = finish});
    check_dependencies(script, match);
    check_tick(script, match);
}
