/* Writing a replay's commands as a script that `tactus run` reads, or as lines of JSON. */
#include <string.h>

#include "base/hash.h"
#include "match/report.h"
#include "match/script.h"
#include "replay/reader.h"
#include "world/format.h"
#include <tactus/tools.h>

typedef struct script_writer {
    const tac_header *header;
    bool json;
    tac_buffer out; /* what the sink has yet to be given */
    tac_string_list *warnings;
} script_writer;

static void end_json_line(script_writer *w, tac_json *line)
{
    tac_json_end_object(line);
    tac_buffer_print(&w->out, "%s\n", tac_buffer_text(&line->text));
    tac_buffer_free(&line->text);
}

static void print_json(script_writer *w, const tac_frame *frame, int32_t index, const char *text)
{
    const tac_command *command = &frame->commands[index];
    const tac_signature *signature = &w->header->schema->commands.items[command->kind];
    tac_json line = {0};
    tac_buffer unused = {0};
    tac_json_begin_object(&line, NULL);
    tac_json_int(&line, "tick", frame->tick);
    tac_json_int(&line, "seat", command->seat);
    tac_json_text(&line, "command", signature->name);
    tac_arguments_json(&line, &unused, w->header->schema, signature->arguments,
                       signature->argument_count, command->arguments);
    tac_json_begin_array(&line, "units");
    for (int32_t u = 0; u < command->unit_count; u++) tac_json_int(&line, NULL, command->units[u]);
    tac_json_end_array(&line);
    tac_json_bool(&line, "refused", frame->refusals[index]);
    tac_json_text(&line, "line", text);
    end_json_line(w, &line);
    tac_buffer_free(&unused);
}

/* Returns whether a command is malformed. A script with such a line would not load. */
static bool is_unwritable(const tac_header *header, const tac_command *command)
{
    tac_verdict verdict = {0};
    return command->seat < 1 || command->seat > header->seats ||
           (!tac_command_check_form(header->schema, command, &verdict) &&
            verdict.refusal == TAC_REFUSED_MALFORMED);
}

static void print_frame(script_writer *w, const tac_frame *frame)
{
    tac_buffer text = {0};
    for (int32_t i = 0; i < frame->command_count; i++) {
        const tac_command *command = &frame->commands[i];
        if (i && command->seat < command[-1].seat)
            tac_string_list_add(w->warnings,
                                "tick %d did not run in the order of seats, as a script does",
                                frame->tick);
        text.size = 0;
        tac_script_print_command(w->header->schema, frame->tick, command, &text);
        if (w->json)
            print_json(w, frame, i, tac_buffer_text(&text));
        else
            tac_buffer_print(&w->out, "%s%s%s\n", is_unwritable(w->header, command) ? "# " : "",
                             tac_buffer_text(&text), frame->refusals[i] ? "  # refused" : "");
    }
    tac_buffer_free(&text);
}

/* Says what the script cannot hold, both in the script and in warnings. */
static void print_omissions(script_writer *w, tac_natives natives)
{
    const tac_bundle *bundle = w->header->bundle;
    tac_string_list omissions = {0};
    int32_t add_ons = tac_bundle_files(bundle).add_on_count;
    if (add_ons)
        tac_string_list_add(&omissions,
                            "the match's %d add-on%s: give --mod for each, in the same order",
                            add_ons, add_ons == 1 ? "" : "s");
    for (int32_t i = 0; i < bundle->revisions.count; i++)
        if (bundle->revisions.items[i].build)
            tac_string_list_add(&omissions, "the module that has %s: give it with --module",
                                bundle->revisions.items[i].component);
    if (w->header->first_tick)
        tac_string_list_add(&omissions, "the state at tick %d: give the replay with --resume",
                            w->header->first_tick);
    if (tac_bundle_is_outdated(bundle, natives))
        tac_string_list_add(&omissions,
                            "the older rules or native components that the match had: a new match "
                            "has the newest, and may come out otherwise");
    for (int32_t i = 0; i < omissions.lines.count; i++) {
        tac_buffer_print(&w->out, "# It lacks %s.\n", omissions.lines.items[i]);
        tac_string_list_add(w->warnings, "the script lacks %s", omissions.lines.items[i]);
    }
    tac_string_list_free(&omissions);
}

static void print_preface(script_writer *w, const tac_replay_ending *ending, tac_natives natives)
{
    const tac_header *header = w->header;
    tac_buffer *out = &w->out;
    char game[TAC_MAX_NAME_BYTES + 1];
    tac_text_copy_printable(game, sizeof game, header->schema->game, strlen(header->schema->game));
    tac_buffer_print(out, "# A match of %s. To play it: tactus run ", game);
    if (header->first_tick)
        tac_buffer_print(out, "--resume REPLAY --at %d --commands SCRIPT\n", header->first_tick);
    else
        tac_buffer_print(out, "GAME --commands SCRIPT\n");
    print_omissions(w, natives);
    for (int32_t i = 0; i < header->seats; i++)
        if (*header->seat_names[i])
            tac_buffer_print(out, "# Seat %d: %s\n", i + 1, header->seat_names[i]);
    tac_script_print_directives(header, ending->last.tick + ending->crashed, out);
    tac_buffer_print(out, "hash %d " TAC_HASH_FORMAT "\n\n", ending->last.tick, ending->last.hash);
}

static void print_ending(script_writer *w, const tac_replay_ending *ending)
{
    const tac_frame *last = &ending->last;
    if (!w->json)
        tac_buffer_print(&w->out, "# The hash at tick %d is " TAC_HASH_FORMAT ".\n", last->tick,
                         last->hash);
    if (!w->json && ending->crashed)
        tac_buffer_print(&w->out, "# The simulation crashed in tick %d.\n", last->tick + 1);
    print_frame(w, &ending->fatal);
    if (!w->json) return;
    tac_json line = {0};
    tac_json_begin_object(&line, NULL);
    tac_json_int(&line, "ticks", last->tick);
    tac_json_hash(&line, "hash", last->hash);
    tac_json_unsigned(&line, "commands", ending->totals.commands);
    end_json_line(w, &line);
}

static bool flush(script_writer *w, const tac_sink *sink, tac_error *error)
{
    tac_bytes bytes = tac_buffer_bytes(&w->out);
    w->out.size = 0;
    return !bytes.size || sink->write(sink->context, bytes, error);
}

static bool write_all(script_writer *w, tac_replay *replay, const tac_verify_desc *desc,
                      const tac_sink *sink, tac_error *error)
{
    /* A script that stopped at damage would look whole, so the damage is looked for first. */
    int32_t first = tac_replay_first_tick(replay);
    int32_t last = tac_replay_last_tick(replay);
    tac_frame frame;
    tac_replay_ending ending;
    for (int32_t tick = first; tick <= last; tick++) {
        if (!tac_replay_frame(replay, tick, &frame, error)) return false;
        tac_tell_progress(desc, tick - first, last - first);
    }
    if (!tac_replay_read_ending(replay, &ending, error)) return false;

    if (!w->json) print_preface(w, &ending, desc->natives);
    for (int32_t tick = first + 1; tick <= last; tick++) {
        if (!flush(w, sink, error) || !tac_replay_frame(replay, tick, &frame, error)) return false;
        print_frame(w, &frame);
    }
    if (!tac_replay_read_ending(replay, &ending, error)) return false;
    print_ending(w, &ending);
    return flush(w, sink, error);
}

tac_report *tac_replay_write_script(tac_replay *replay, const tac_verify_desc *desc, bool json,
                                    const tac_sink *sink, tac_error *error)
{
    tac_report *report = tac_report_begin();
    script_writer w = {tac_replay_header(replay), json, .warnings = &report->warnings};
    bool is_written = write_all(&w, replay, desc, sink, error);
    tac_buffer_free(&w.out);
    return tac_report_end_if(report, is_written, true);
}
