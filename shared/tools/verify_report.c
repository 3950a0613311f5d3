/* Explaining what verification found, to people and as JSON. */
#include <string.h>

#include "base/hash.h"
#include "logic/writers.h"
#include "match/script.h"
#include "tools/verify.h"

enum {
    LOOK_BACK_SECONDS = 10,
    MAX_SHOWN_COMMANDS = 5,
    MAX_SHOWN_TYPES = 8,
    MAX_SHOWN_BYTES = 200,
    MAX_NOTED_BYTES = 120
};

static void list_writers(const tac_difference *d, const tac_content *content, tac_writers *writers)
{
    const tac_schema *schema = tac_content_schema(content);
    int32_t component = tac_schema_component(schema, d->component);
    int32_t field = component < 0 ? -1 : tac_schema_field(schema, component, d->field);
    int32_t type = d->entity ? tac_schema_type(schema, d->type) : TAC_WORLD_TYPE;
    if (field >= 0)
        tac_value_writers(tac_content_rules(content), type, field, d->tick == 0, writers);
    else if (component >= 0 && type >= 0)
        tac_switch_writers(tac_content_rules(content), type, component, writers);
}

typedef struct command_filter {
    const tac_schema *schema; /* the replay's */
    tac_entity entity;
    int32_t owner;
    bool anyone; /* nothing is known but the tick */
    tac_writers writers;
} command_filter;

/* Returns whether a command may have caused the difference. It may if it names the entity, or if it
 * has no units, can write the field, and comes from the entity's owner. */
static bool touches(const command_filter *s, const tac_command *command)
{
    const tac_signature *signature = &s->schema->commands.items[command->kind];
    for (int32_t u = 0; s->entity && u < command->unit_count; u++)
        if (command->units[u] == s->entity) return true;
    for (int32_t a = 0; s->entity && a < command->argument_count; a++)
        if (signature->arguments[a].kind == TAC_ENTITY && command->arguments[a] == s->entity)
            return true;
    bool may_reach =
        !s->entity || (!command->unit_count && (!s->owner || s->owner == command->seat));
    for (int32_t w = 0; may_reach && w < s->writers.count; w++)
        if (s->writers.items[w].is_command && !strcmp(s->writers.items[w].name, signature->name))
            return true;
    return s->anyone;
}

static void list_commands(tac_verify_result *result, tac_replay *replay, const command_filter *s)
{
    int32_t look_back = s->anyone ? 0 : LOOK_BACK_SECONDS * s->schema->tick_rate;
    int32_t earliest = tac_max(result->ticks - look_back, tac_replay_first_tick(replay));
    tac_string_list *list = &result->commands;
    tac_buffer line = {0};
    tac_frame frame;
    for (int32_t tick = result->ticks;
         tick >= earliest && tac_replay_frame(replay, tick, &frame, NULL); tick--) {
        for (int32_t i = frame.command_count; i-- && list->lines.count < MAX_SHOWN_COMMANDS;) {
            if (!touches(s, &frame.commands[i])) continue;
            line.size = 0;
            tac_script_print_command(s->schema, tick, &frame.commands[i], &line);
            tac_string_list_add(list, "%.*s%s%s", MAX_SHOWN_BYTES, tac_buffer_text(&line),
                                line.size > MAX_SHOWN_BYTES ? "..." : "",
                                frame.refusals[i] ? "  # refused" : "");
        }
    }
    for (int32_t a = 0, b = list->lines.count - 1; a < b; a++, b--) {
        const char *later = list->lines.items[a];
        list->lines.items[a] = list->lines.items[b];
        list->lines.items[b] = later;
    }
    tac_buffer_free(&line);
}

void tac_verify_result_explain(tac_verify_result *result, tac_replay *replay, tac_match *match)
{
    const tac_content *content = tac_sim_content(match->sim);
    const tac_world *world = tac_match_world(match);
    command_filter s = {tac_replay_header(replay)->schema, result->difference.entity,
                        tac_world_owner(world, result->difference.entity), !result->differing};
    if (result->differing) list_writers(&result->difference, content, &s.writers);
    for (int32_t w = 0; w < s.writers.count; w++) {
        const tac_writer *writer = &s.writers.items[w];
        const char *what = writer->is_command ? "the command " : "";
        if (writer->file)
            tac_string_list_add(&result->writers, "%s%s (%s:%d)", what, writer->name, writer->file,
                                writer->line);
        else
            tac_string_list_add(&result->writers, "%s%s (native)", what, writer->name);
    }
    list_commands(result, replay, &s);
    free(s.writers.items);
}

const char *tac_replayed_refusal(const tac_match *match, int32_t index)
{
    const char *reason = tac_sim_refusal(match->sim, index);
    return reason && match->current.items[index].kind < 0
               ? "the game no longer has this command or value"
               : reason;
}

void tac_describe_command(const tac_replay *replay, const tac_frame *frame, int32_t index,
                          const char *remark, tac_string_list *list)
{
    tac_buffer line = {0};
    tac_script_print_command(tac_replay_header(replay)->schema, frame->tick,
                             &frame->commands[index], &line);
    tac_string_list_add(list, "%.*s: %s", MAX_NOTED_BYTES, tac_buffer_text(&line), remark);
    tac_buffer_free(&line);
}

void tac_verify_result_compare_verdicts(tac_verify_result *result, tac_replay *replay,
                                        const tac_match *match)
{
    tac_frame frame;
    if (result->ticks == tac_replay_first_tick(replay) ||
        !tac_replay_frame(replay, result->ticks, &frame, NULL))
        return;
    for (int32_t i = 0; i < frame.command_count; i++) {
        const char *refusal = tac_replayed_refusal(match, i);
        tac_string_list *list = refusal ? &result->refused : &result->accepted;
        if (!refusal != !frame.refusals[i] && list->lines.count < MAX_SHOWN_COMMANDS)
            tac_describe_command(replay, &frame, i, refusal ? refusal : "it was refused", list);
    }
}

/* Appends a phrase such as "3 new entities of type flag". */
static void print_new_entities(const tac_new_types *types, tac_buffer *out)
{
    int64_t total = 0;
    for (int32_t i = 0; i < types->count; i++) total += types->items[i].count;
    tac_buffer_print(out, "%" PRId64 " new entit%s", total, total == 1 ? "y" : "ies");
    if (types->count == 1) tac_buffer_print(out, " of type %s", types->items[0].type);
    for (int32_t i = 0; types->count > 1 && i < tac_min(types->count, MAX_SHOWN_TYPES); i++)
        tac_buffer_print(out, "%s%d of type %s", i ? ", " : ": ", types->items[i].count,
                         types->items[i].type);
    if (types->count > MAX_SHOWN_TYPES) tac_buffer_print(out, ", and others");
}

void tac_verify_result_print_shift(const tac_verify_result *result, tac_buffer *out)
{
    if (result->finding && result->has_shifted) {
        tac_buffer_print(out,
                         "  Ids have shifted, so entities are matched by origin, and have their "
                         "recorded ids here.\n");
        if (result->new_types.count) {
            tac_buffer_print(out, "  Not compared: ");
            print_new_entities(&result->new_types, out);
            tac_buffer_print(out, ", from tick %d on.\n", result->new_types.items[0].first_tick);
        }
    }
    if (result->may_be_drift)
        tac_buffer_print(out,
                         "  The shift alone may be the cause, but the match has too many ids to "
                         "test that.\n");
    if (!result->has_drift) return;
    tac_buffer_print(out,
                     "  That is with each entity keeping its recorded id. Random draws, ties and "
                     "staggered work\n  depend on ids, so the shifted ids alone would send "
                     "this match another way from:\n    ");
    tac_difference_print(&result->drift, out);
    tac_buffer_byte(out, '\n');
}

void tac_verify_result_shift_json(const tac_verify_result *result, tac_json *json)
{
    if (!result->has_shifted) return;
    tac_json_begin_array(json, "new_entities");
    for (int32_t i = 0; i < result->new_types.count; i++) {
        const tac_new_type *type = &result->new_types.items[i];
        tac_json_begin_object(json, NULL);
        tac_json_text(json, "type", type->type);
        tac_json_int(json, "count", type->count);
        tac_json_int(json, "first_tick", type->first_tick);
        tac_json_end_object(json);
    }
    tac_json_end_array(json);
    if (!result->has_drift) {
        tac_json_null(json, "id_drift");
        return;
    }
    tac_json_begin_object(json, "id_drift");
    tac_difference_json(&result->drift, json);
    tac_json_end_object(json);
}

void tac_verify_result_headline(const tac_verify_result *result, tac_buffer *out)
{
    if (!result->finding && result->failed_asserts) {
        tac_buffer_print(out, "%" PRId64 " assert%s failed, first %s", result->failed_asserts,
                         result->failed_asserts == 1 ? "" : "s",
                         result->log.lines.items[result->first_failure]);
    } else if (!result->finding && result->has_shifted) {
        tac_buffer_print(out, "%d ticks, and the only difference is ", result->ticks);
        if (result->new_types.count)
            print_new_entities(&result->new_types, out);
        else
            tac_buffer_print(out, "the order of ids");
    } else if (!result->finding) {
        tac_buffer_print(out, "%d ticks, hash " TAC_HASH_FORMAT, result->ticks, result->hash);
    } else if (result->finding == TAC_FOUND_DAMAGE) {
        tac_error first = result->damage;
        if (!first.status) tac_chunk_damaged(&(tac_chunk_reader){0}, result->scan.damage, &first);
        tac_buffer_print(out, "%s", first.message);
    } else if (result->differing) {
        if (result->finding == TAC_FOUND_FAULT)
            tac_buffer_print(out, "%s is at fault: ", result->fault.component);
        tac_difference_print(&result->difference, out);
    } else {
        tac_buffer_print(out, "tick %d: expected hash " TAC_HASH_FORMAT ", actual " TAC_HASH_FORMAT,
                         result->ticks, result->recorded_hash, result->hash);
    }
}

static void print_difference(const tac_verify_result *result, tac_buffer *out)
{
    int64_t others = result->differing - 1;
    if (result->finding == TAC_FOUND_FAULT) {
        tac_buffer_print(out, "  ");
        tac_twin_fault_print(&result->fault, out);
        tac_buffer_print(out, ".\n");
    } else if (result->differing == 1) {
        tac_buffer_print(out, "  No other value differs on that tick.\n");
    } else if (result->differing) {
        tac_buffer_print(out, "  %" PRId64 " other value%s on that tick.\n", others,
                         others == 1 ? " differs" : "s differ");
    } else if (result->finding != TAC_FOUND_BAD_TRACK) {
        tac_buffer_print(
            out,
            "  Only hashes were kept for that tick, so the field cannot be named. To learn it, "
            "run\n  'tactus replay expand' with the build that recorded the file, and verify "
            "the result here.\n");
    }
    tac_string_list_print(&result->writers, "Written by:", out);
    tac_string_list_print(&result->commands,
                          result->differing ? "Commands that touched it just before:"
                                            : "Commands on that tick:",
                          out);
    tac_string_list_print(&result->refused, "Commands newly refused on that tick:", out);
    tac_string_list_print(&result->accepted, "Commands newly accepted on that tick:", out);
    if (result->finding == TAC_FOUND_GAME_CHANGE)
        tac_string_list_print(
            &result->changes,
            "The game changed; this build still reproduces the replay's own copy:", out);
    if (result->finding == TAC_FOUND_ENGINE_CHANGE)
        tac_string_list_print(
            &result->changes,
            "The engine changed, or is not deterministic (--paranoid looks for that); it "
            "does not\n  reproduce the replay's own copy of the game:",
            out);
    if (result->finding == TAC_FOUND_BAD_TRACK)
        tac_buffer_print(out, "  The state track does not match the replay's own hash, so the "
                              "recorder missed a write.\n  --paranoid names the component.\n");
}

static void print_details(const tac_verify_result *result, tac_buffer *out)
{
    if (result->scan.damage_count > 1) tac_damage_print(&result->scan, "    ", out);
    if (result->finding && result->finding != TAC_FOUND_DAMAGE) print_difference(result, out);
    tac_verify_result_print_shift(result, out);
    tac_string_list_print(&result->added, "Fields that are new, and not compared:", out);
    tac_string_list_print(&result->removed, "Fields that are gone, and not compared:", out);
    if (result->survived_fatal_tick && !result->finding)
        tac_buffer_print(out, "  Its recorder crashed in tick %d, which runs here with no crash.\n",
                         result->ticks + 1);
    else if (!result->complete && !result->finding)
        tac_buffer_print(out, "  The replay is incomplete, and is right as far as it goes.\n");
    for (int32_t i = 0; i < result->overflows.count; i++) {
        tac_buffer_print(out, "  warning: ");
        tac_overflow_print(&result->overflows.items[i], out);
        tac_buffer_byte(out, '\n');
    }
    tac_string_list_print(&result->log, "The game's log:", out);
    if (result->dropped_messages)
        tac_buffer_print(out, "  More messages were dropped: %" PRId64 ".\n",
                         result->dropped_messages);
}

void tac_divergence_json(tac_json *json, const tac_difference *difference, int32_t tick,
                         const uint64_t hashes[2])
{
    static const char *const unknown[] = {"entity", "type", "component", "field"};
    tac_json_begin_object(json, "difference");
    if (difference) {
        tac_difference_json(difference, json);
    } else {
        tac_json_int(json, "tick", tick);
        for (int32_t i = 0; i < TAC_COUNT(unknown); i++) tac_json_null(json, unknown[i]);
        tac_json_hash(json, "expected", hashes[0]);
        tac_json_hash(json, "actual", hashes[1]);
    }
    tac_json_end_object(json);
}

void tac_verify_result_difference_json(const tac_verify_result *result, tac_json *json)
{
    if (result->finding && result->finding != TAC_FOUND_DAMAGE)
        tac_divergence_json(json, result->differing ? &result->difference : NULL, result->ticks,
                            (uint64_t[]){result->recorded_hash, result->hash});
    else
        tac_json_null(json, "difference");
}

static void write_json(const tac_verify_result *result, tac_json *json)
{
    static const char *const causes[] = {
        [TAC_FOUND_DAMAGE] = "damage",        [TAC_FOUND_GAME_CHANGE] = "game",
        [TAC_FOUND_ENGINE_CHANGE] = "engine", [TAC_FOUND_BAD_TRACK] = "state-track",
        [TAC_FOUND_FAULT] = "fault",
    };
    tac_json_bool(json, "ok", !result->finding && !result->failed_asserts);
    tac_json_int(json, "ticks", result->ticks);
    if (result->finding == TAC_FOUND_DAMAGE)
        tac_json_null(json, "hash");
    else
        tac_json_hash(json, "hash", result->hash);
    tac_json_bool(json, "complete", result->complete);
    tac_json_text(json, "cause",
                  !result->finding && result->failed_asserts ? "assert" : causes[result->finding]);
    tac_verify_result_difference_json(result, json);
    if (result->finding && result->finding != TAC_FOUND_DAMAGE) {
        if (result->differing) tac_json_int(json, "other_differences", result->differing - 1);
        tac_string_list_json(&result->writers, json, "writers");
        tac_string_list_json(&result->commands, json, "commands");
        tac_string_list_json(&result->refused, json, "newly_refused");
        tac_string_list_json(&result->accepted, json, "newly_accepted");
        tac_string_list_json(&result->changes, json, "changes");
    }
    if (result->finding == TAC_FOUND_FAULT) tac_twin_fault_json(&result->fault, json, "fault");
    if (result->finding == TAC_FOUND_DAMAGE) tac_damage_json(&result->scan, json, "damage");
    if (result->overflows.count) {
        tac_overflow_json(result->overflows.items, json, "overflow");
        tac_json_begin_array(json, "overflows");
        for (int32_t i = 0; i < result->overflows.count; i++)
            tac_overflow_json(&result->overflows.items[i], json, NULL);
        tac_json_end_array(json);
    }
    if (result->log.lines.count) {
        tac_json_begin_array(json, "log");
        for (int32_t i = 0; i < result->log_json.lines.count; i++)
            tac_json_raw(json, NULL, result->log_json.lines.items[i]);
        tac_json_end_array(json);
        tac_json_int(json, "log_dropped", result->dropped_messages);
        tac_json_int(json, "asserts_failed", result->failed_asserts);
    }
    tac_string_list_json(&result->added, json, "added_fields");
    tac_string_list_json(&result->removed, json, "removed_fields");
    tac_verify_result_shift_json(result, json);
}

tac_report *tac_replay_check(tac_replay *replay, const tac_verify_desc *desc, int32_t last_tick,
                             tac_error *error)
{
    tac_verify_result result;
    tac_report *report =
        tac_verify(replay, desc, last_tick, &result, error) ? tac_report_begin() : NULL;
    if (report) {
        tac_verify_result_headline(&result, &report->text);
        tac_buffer_byte(&report->text, '\n');
        print_details(&result, &report->text);
        write_json(&result, &report->json);
        if (result.finding && result.finding != TAC_FOUND_DAMAGE)
            tac_report_locate(report, result.ticks, result.differing ? &result.difference : NULL);
        tac_report_end(report, !result.finding && !result.failed_asserts);
    }
    tac_verify_result_free(&result);
    return report;
}
