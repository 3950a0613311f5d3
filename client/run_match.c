/* Playing an offline match. */
#include <stdio.h>

#include "base/hash.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "platform/signals.h"
#include "player/editor.h"
#include "player/player.h"
#include "replay/paranoid.h"
#include "run.h"

enum { MAX_SHOWN_REFUSALS = 20, TICKS_BETWEEN_SIGNAL_CHECKS = 16 };

typedef struct table {
    offline_match *match;
    const tac_world *world;
    int32_t first_computer_seat;
    tac_player *players[TAC_MAX_SEATS];
    tac_editor editor;
    tac_ints lines; /* the script's line for each of the first commands */
    tac_paranoid *paranoid;
    tac_progress progress;

    tac_commands commands; /* of one tick: the script's or the replay's, then the computer's */
    uint32_t sequences[TAC_MAX_SEATS + 1];
    int32_t next_line, next_expectation, script_refusals;
} table;

static bool add_recorded(table *t, int32_t tick, tac_error *error)
{
    tac_rerun *recorded = t->match->recorded;
    int32_t last = tac_replay_last_tick(recorded->replay);
    tac_finale ending = {0};
    tac_frame *frame = &ending.fatal; /* which is empty unless that tick crashed */
    if ((tick <= last && !tac_replay_frame(recorded->replay, tick, frame, error)) ||
        (tick == last + 1 && !tac_replay_finale(recorded->replay, &ending, error)))
        return false;
    tac_rerun_translate(recorded, frame);
    for (int32_t i = 0; i < recorded->commands.count; i++)
        if (recorded->commands.items[i].seat < t->first_computer_seat)
            tac_commands_add(&t->commands, &recorded->commands.items[i]);
    return true;
}

static bool gather_commands(table *t, int32_t tick, tac_error *error)
{
    tac_script *script = t->match->script;
    tac_commands_clear(&t->commands);
    t->lines.count = 0;
    for (;
         t->next_line < script->commands.count && script->commands.items[t->next_line].tick == tick;
         t->next_line++) {
        tac_command command =
            tac_script_command(script, &script->commands.items[t->next_line], t->world);
        command.sequence = ++t->sequences[command.seat];
        tac_editor_give(&t->editor, t->match->sim, &command, &t->commands);
        while (t->lines.count < t->commands.count) TAC_APPEND(t->lines, t->next_line);
    }
    if (t->match->recorded && !add_recorded(t, tick, error)) return false;
    for (int32_t i = 0; i < t->match->computer_seats; i++)
        tac_player_think(t->players[i], t->world, &t->commands);
    return true;
}

static tac_json begin_event(const char *event, const tac_script_line *line)
{
    tac_json json = tac_line_begin();
    tac_json_text(&json, "event", event);
    tac_json_int(&json, "tick", line->tick);
    tac_json_int(&json, "line", tac_spot_line(line->spot));
    return json;
}

static void report_refusal(table *t, const tac_script_line *line, const char *reason)
{
    const char *name = t->world->schema->commands.items[line->kind].name;
    tac_progress_clear(&t->progress);
    if (t->script_refusals++ < MAX_SHOWN_REFUSALS)
        tac_script_complain(t->match->script, line->spot, true, "%s is refused at tick %d: %s",
                            name, line->tick, reason);
    if (!t->match->json) return;
    tac_json json = begin_event("refused", line);
    tac_json_int(&json, "seat", line->seat);
    tac_json_text(&json, "command", name);
    tac_json_text(&json, "reason", reason);
    tac_line_print(&json);
}

static void count_verdicts(table *t)
{
    const tac_verdict *verdicts = tac_sim_verdicts(t->match->sim);
    for (int32_t i = 0; i < t->commands.count; i++) {
        bool own = t->commands.items[i].kind >= TAC_COMMAND_FIRST_DECLARED;
        t->match->commands += own;
        t->match->refused += own && verdicts[i].refusal;
        if (verdicts[i].refusal && i < t->lines.count)
            report_refusal(t, &t->match->script->commands.items[t->lines.items[i]],
                           verdicts[i].reason);
    }
}

/* One whose tick never came fails, so that a test cannot pass by stopping early. */
static void check_expectation(table *t, const tac_script_line *line)
{
    bool reached = line->tick == t->world->tick;
    if (reached && tac_query_holds(line->query, t->world)) {
        t->match->expectations_met++;
        return;
    }
    tac_buffer reason = {0};
    if (reached)
        tac_query_explain(line->query, t->world, &reason);
    else
        tac_buffer_print(&reason, "the run stopped at tick %d", t->world->tick);
    t->match->expectations_failed++;
    tac_progress_clear(&t->progress);
    tac_script_complain(t->match->script, line->spot, false, "this does not hold at tick %d%s%s",
                        line->tick, reason.size ? ": " : "", tac_buffer_text(&reason));
    if (t->match->json) {
        tac_json json = begin_event("expectation_failed", line);
        tac_json_text(&json, "reason", tac_buffer_text(&reason));
        tac_line_print(&json);
    }
    tac_buffer_free(&reason);
}

static void check_expectations(table *t, int32_t up_to_tick)
{
    const tac_script *script = t->match->script;
    for (; t->next_expectation < script->expectations.count; t->next_expectation++) {
        const tac_script_line *line = &script->expectations.items[t->next_expectation];
        if (line->tick > up_to_tick) return;
        if (line->tick >= t->world->tick) check_expectation(t, line);
    }
}

static void check_needs(table *t)
{
    offline_match *m = t->match;
    tac_notes unmet = {0};
    tac_needs_check(&m->script->needs, tac_content_bundle(tac_sim_content(m->sim)), t->world->tick,
                    &unmet);
    m->has_unmet_needs = unmet.lines.count;
    for (int32_t i = 0; i < unmet.lines.count; i++) {
        tac_warn("the script's match %s", unmet.lines.items[i]);
        if (!m->json) continue;
        tac_json json = tac_line_begin();
        tac_json_text(&json, "event", "unmet_need");
        tac_json_text(&json, "reason", unmet.lines.items[i]);
        tac_line_print(&json);
    }
    tac_notes_free(&unmet);
}

/* At the tick that the script names, or at an earlier one on which the match has ended. */
static void check_hash(table *t)
{
    offline_match *m = t->match;
    const tac_script *script = m->script;
    int32_t tick = t->world->tick;
    bool is_due =
        tick == script->hash_tick || (tick < script->hash_tick && tac_world_ended(t->world));
    if (!script->has_hash || !is_due || tac_sim_hash(m->sim) == script->hash) return;
    m->hash_differs = true;
    tac_progress_clear(&t->progress);
    tac_warn("this is not the script's match: that had hash " TAC_HASH_FORMAT
             " at tick %d, and this has " TAC_HASH_FORMAT " at tick %d",
             script->hash, script->hash_tick, tac_sim_hash(m->sim), tick);
    if (!m->json) return;
    tac_json json = tac_line_begin();
    tac_json_text(&json, "event", "hash_differs");
    tac_json_int(&json, "tick", tick);
    tac_json_hash(&json, "expected", script->hash);
    tac_json_hash(&json, "actual", tac_sim_hash(m->sim));
    tac_line_print(&json);
}

static void report_fault(table *t, const tac_flaw *fault)
{
    tac_buffer text = {0};
    tac_flaw_print(fault, &text);
    tac_buffer_print(&text, "\n  ");
    tac_difference_print(&fault->difference, &text);
    tac_progress_clear(&t->progress);
    fprintf(stderr, "desync: %s\n", tac_buffer_text(&text));
    tac_buffer_free(&text);
    t->match->faulted = true;
    if (!t->match->json) return;
    tac_json json = tac_line_begin();
    tac_json_text(&json, "event", "desync");
    tac_flaw_json(fault, &json, "fault");
    tac_difference_json(&fault->difference, &json);
    tac_line_print(&json);
}

static void report_overflows(table *t)
{
    offline_match *m = t->match;
    if (tac_sim_overflows(m->sim)->count > m->overflows) tac_progress_clear(&t->progress);
    tac_warn_of_overflows(m->sim, m->json, &m->overflows);
}

static void step(table *t)
{
    offline_match *m = t->match;
    tac_flaw fault;
    bool agreed = true;
    tac_recording_before_step(m->recording, t->commands.items, t->commands.count);
    if (t->paranoid)
        agreed = tac_paranoid_step(t->paranoid, t->commands.items, t->commands.count, &fault);
    else
        tac_sim_step(m->sim, t->commands.items, t->commands.count);
    if (m->recording) tac_recording_after_step(m->recording, tac_sim_hash(m->sim));
    report_overflows(t);
    if (!agreed) report_fault(t, &fault);
}

static bool play_ticks(table *t, tac_error *error)
{
    offline_match *m = t->match;
    const tac_script *script = m->script;
    int32_t first = t->world->tick;
    while (t->next_line < script->commands.count &&
           script->commands.items[t->next_line].tick <= first)
        t->next_line++;
    check_needs(t);
    report_overflows(t);
    check_expectations(t, first);
    check_hash(t);
    while (t->world->tick < m->last_tick && !tac_world_ended(t->world) && !m->faulted &&
           !m->interrupted) {

        if (!gather_commands(t, t->world->tick + 1, error)) return false;
        step(t);
        if (tac_recording_failed(m->recording)) return true; /* closing it will say why */
        count_verdicts(t);
        tac_editor_observe(&t->editor, m->sim);
        check_expectations(t, t->world->tick);
        check_hash(t);
        tac_progress_update(&t->progress, t->world->tick - first, m->last_tick - first);
        m->interrupted = m->hears_signals && t->world->tick % TICKS_BETWEEN_SIGNAL_CHECKS == 0 &&
                         tac_stop_signal_poll();
    }
    tac_progress_clear(&t->progress);
    if (!m->faulted) check_expectations(t, TAC_MAX_TICK);
    if (t->script_refusals > MAX_SHOWN_REFUSALS)
        tac_warn("%d more of the script's commands were refused",
                 t->script_refusals - MAX_SHOWN_REFUSALS);
    if (t->next_line < script->commands.count && !m->faulted)
        tac_warn("the run stopped at tick %d, so %d of the script's commands never ran",
                 t->world->tick, script->commands.count - t->next_line);
    return true;
}

bool offline_match_play(offline_match *match, tac_error *error)
{
    table t = {match, tac_sim_world(match->sim),
               tac_sim_seats(match->sim) - match->computer_seats + 1,
               .progress = tac_progress_begin("tactus run")};
    if (match->paranoid && !(t.paranoid = tac_paranoid_create(match->sim, error))) return false;
    for (int32_t i = 0; i < match->computer_seats; i++)
        t.players[i] = tac_player_create_for(tac_sim_content(match->sim), t.first_computer_seat + i,
                                             tac_sim_seed(match->sim), match->levels[i]);
    bool played = play_ticks(&t, error);
    tac_progress_clear(&t.progress);
    for (int32_t i = 0; i < match->computer_seats; i++) tac_player_destroy(t.players[i]);
    tac_paranoid_destroy(t.paranoid);
    tac_commands_free(&t.commands);
    tac_editor_free(&t.editor);
    free(t.lines.items);
    return played;
}
