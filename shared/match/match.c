/* The match driver: sources, then the step, then observers. */
#include "match/match.h"

#include "content/waits.h"
#include "logic/rules.h"
#include "world/format.h"

enum { PATIENCE_SECONDS = 600 }; /* of game time, for computer players in a wait */

tac_match *tac_match_of_sim(tac_sim *sim)
{
    if (!sim) return NULL;
    tac_match *match = TAC_NEW(tac_match);
    match->sim = sim;
    return match;
}

tac_match *tac_match_create(const tac_sim_desc *desc, tac_error *error)
{
    return tac_match_of_sim(tac_sim_create(desc, error));
}

tac_match *tac_match_create_empty(const tac_content *content, bool portable)
{
    return tac_match_of_sim(tac_sim_create_empty(content, portable));
}

void tac_match_destroy(tac_match *match)
{
    if (!match) return;
    match->is_abandoned = true;
    tac_match_finish(match);
    tac_computers_free(&match->computers);
    tac_logger_free(&match->computer_log);
    tac_buffer_free(&match->refusal_text);
    tac_editor_free(&match->editor);
    tac_commands_free(&match->next);
    tac_commands_free(&match->current);
    tac_notices_free(&match->notices);
    free(match->sources.items);
    free(match->observers.items);
    tac_sim_destroy(match->sim);
    tac_content_destroy(match->own_content);
    free(match);
}

tac_sim *tac_match_sim(tac_match *match) { return match->sim; }
const tac_world *tac_match_world(const tac_match *match) { return tac_sim_world(match->sim); }
const tac_commands *tac_match_commands(const tac_match *match) { return &match->current; }

/* The caller may have restored the simulation or copied into it, which starts a new epoch. */
uint64_t tac_match_hash(tac_match *match)
{
    uint64_t epoch = tac_sim_run(match->sim)->indexes.epoch;
    if (match->hash_epoch != epoch) match->hash = tac_sim_hash(match->sim);
    match->hash_epoch = epoch;
    return match->hash;
}

int64_t tac_match_tally(const tac_match *match, tac_tally tally)
{
    TAC_ASSERT(tally < TAC_TALLY_COUNT);
    return tally == TAC_TALLY_OVERFLOWS ? match->notices.overflows : match->tallies[tally];
}

const tac_report *tac_match_poll(tac_match *match)
{
    return tac_notices_next(&match->notices, match->sim);
}

/* --- Sources. */

static bool is_seat(int32_t seat) { return seat >= 1 && seat <= TAC_MAX_SEATS; }

uint32_t tac_match_give(tac_match *match, const tac_command *command)
{
    tac_command numbered = *command;
    if (!numbered.sequence)
        numbered.sequence = ++match->sequences[is_seat(command->seat) ? command->seat : 0];
    tac_editor_give(&match->editor, match->sim, &numbered, &match->next);
    return numbered.sequence;
}

void tac_match_set_computer(tac_match *match, int32_t seat, int32_t level)
{
    tac_computers_set(&match->computers, match->sim, seat, level);
    match->waited_ticks = 0;
}

void tac_match_add_source(tac_match *match, const tac_command_source *source)
{
    TAC_ASSERT(source->gather);
    TAC_APPEND(match->sources, *source);
}

/* --- Observers. */

void tac_match_add_observer(tac_match *match, const tac_observer *observer)
{
    TAC_APPEND(match->observers, *observer);
}

static void record_commands(void *recorder, tac_match *match)
{
    tac_recorder_before_step(recorder, match->current.items, match->current.count);
}

static void record_result(void *recorder, tac_match *match)
{
    tac_recorder_after_step(recorder, tac_match_hash(match));
}

void tac_match_add_recorder(tac_match *match, tac_recorder *recorder)
{
    tac_match_add_observer(match,
                           &(tac_observer){recorder, record_commands, .after_step = record_result});
}

void tac_match_finish(tac_match *match)
{
    for (int32_t i = 0; i < match->observers.count; i++) {
        tac_observer observer = match->observers.items[i];
        if (observer.finish) observer.finish(observer.context, match);
    }
    match->observers.count = 0;
    match->notices.is_final = true;
}

/* --- The step. */

static void run_stages(tac_match *match)
{
    for (int32_t stage = 0; stage < tac_sim_stage_count(match->sim); stage++) {
        tac_sim_run_stage(match->sim, stage, match->current.items, match->current.count);
        match->hash_epoch = 0;
        for (int32_t i = 0; i < match->observers.count; i++) {
            const tac_observer *observer = &match->observers.items[i];
            if (observer->after_stage) observer->after_stage(observer->context, match, stage);
        }
    }
}

static void count_commands(tac_match *match)
{
    for (int32_t i = 0; i < match->current.count; i++) {
        const tac_command *command = &match->current.items[i];
        if (command->kind < TAC_COMMAND_FIRST_DECLARED) continue;
        match->tallies[TAC_TALLY_COMMANDS]++;
        if (!tac_sim_refusal(match->sim, i)) {
            match->waited_ticks = 0;
            match->computers.refused.verdict.refusal = TAC_ACCEPTED;
            continue;
        }
        match->tallies[TAC_TALLY_REFUSED]++;
        if (tac_computers_play(&match->computers, command->seat) &&
            command->kind < tac_match_world(match)->schema->commands.count)
            match->computers.refused =
                (tac_refused_command){*command, tac_sim_verdicts(match->sim)[i]};
    }
}

static void step(tac_match *match)
{
    TAC_ASSERT(!match->is_stepping);
    match->is_stepping = true;
    match->has_thought = false;
    for (int32_t i = 0; i < match->observers.count; i++) {
        const tac_observer *observer = &match->observers.items[i];
        if (observer->before_step) observer->before_step(observer->context, match);
    }
    run_stages(match);
    count_commands(match);
    tac_editor_observe(&match->editor, match->sim);
    for (int32_t i = 0; i < match->observers.count; i++) {
        const tac_observer *observer = &match->observers.items[i];
        if (observer->after_step) observer->after_step(observer->context, match);
    }
    match->is_stepping = false;
}

void tac_match_step_with(tac_match *match, const tac_command *commands, int32_t count)
{
    tac_commands_clear(&match->current);
    for (int32_t i = 0; i < count; i++) tac_commands_add(&match->current, &commands[i]);
    step(match);
}

/* The players think as often as they do in a room, so the same seed gives the same match there. */
bool tac_match_await_command(tac_match *match)
{
    const tac_world *world = tac_match_world(match);
    if (match->next.count || world->tick < match->scripted_tick ||
        !tac_content_waits(tac_sim_content(match->sim), world)) {
        match->waited_ticks = 0;
        return true;
    }
    while (match->waited_ticks < PATIENCE_SECONDS * world->schema->tick_rate &&
           !match->next.count && match->computers.seat_count) {
        match->waited_ticks++;
        if (match->has_thought) tac_computers_pass_idle_tick(&match->computers);
        tac_computers_think(&match->computers, world, &match->next);
        match->has_thought = true;
    }
    return match->next.count;
}

tac_log tac_match_take_computer_log(tac_match *match)
{
    tac_logger_clear(&match->computer_log);
    tac_logger_take(&match->computer_log, &tac_sim_run(match->sim)->players_log);
    tac_logger_settle(&match->computer_log);
    return tac_logger_view(&match->computer_log);
}

const char *tac_match_computer_refusal(tac_match *match)
{
    const tac_refused_command *refused = &match->computers.refused;
    if (!refused->verdict.refusal) return NULL;
    const tac_schema *schema = tac_match_world(match)->schema;
    const tac_signature *signature = &schema->commands.items[refused->command.kind];
    tac_buffer *text = &match->refusal_text;
    text->size = 0;
    tac_buffer_print(text, "%s", signature->name);
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        tac_buffer_print(text, " %s=", argument->name);
        tac_value_print(text, schema, argument->kind, argument->labels,
                        refused->command.arguments[a], TAC_FORMAT_SHORT);
    }
    tac_buffer_print(text, " from seat %d: %s", refused->command.seat, refused->verdict.reason);
    return tac_buffer_text(text);
}

bool tac_match_step(tac_match *match, tac_error *error)
{
    int32_t given = match->next.count;
    for (int32_t i = 0; i < match->sources.count; i++) {
        tac_command_source source = match->sources.items[i];
        if (source.gather(source.context, match, &match->next, error)) continue;
        match->next.count = given;
        return false;
    }
    if (!match->has_thought)
        tac_computers_think(&match->computers, tac_match_world(match), &match->next);
    if (!match->keeps_order) tac_commands_sort(&match->next);

    tac_commands spare = match->current;
    match->current = match->next;
    match->next = spare;
    tac_commands_clear(&match->next);
    step(match);
    return true;
}
