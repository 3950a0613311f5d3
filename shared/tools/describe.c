/* Describing a replay: what it holds, and whether it is whole. */
#include "base/hash.h"
#include "logic/revision.h"
#include "match/report.h"
#include "replay/chunk_scan.h"
#include "tools/duration.h"
#include <tactus/tools.h>

typedef struct facts {
    bool scanned, ending_known;
    tac_chunk_scan scan;
    tac_replay_ending ending;
    uint64_t bytes;
} facts;

static void write_setup(const tac_header *header, tac_json *line)
{
    tac_json_text(line, "game", header->schema->game);
    tac_json_text(line, "scenario", *header->bundle->scenario ? header->bundle->scenario : NULL);
    tac_json_begin_object(line, "params");
    for (int32_t i = 0; i < header->bundle->params.count; i++)
        tac_json_text(line, header->bundle->params.items[i].name,
                      header->bundle->params.items[i].value);
    tac_json_end_object(line);
    tac_json_unsigned(line, "seed", header->seed);
    tac_json_int(line, "seats", header->seats);
    tac_json_begin_array(line, "seat_names");
    for (int32_t i = 0; i < header->seats; i++) tac_json_text(line, NULL, header->seat_names[i]);
    tac_json_end_array(line);
    tac_json_int(line, "tick_rate", header->schema->tick_rate);
    tac_json_int(line, "format", TAC_REPLAY_FORMAT);
    tac_json_int(line, "rules", header->bundle->rules_revision);
    tac_json_begin_object(line, "build");
    tac_json_text(line, "version", header->build.version);
    tac_json_text(line, "compiler", header->build.compiler);
    tac_json_text(line, "architecture", header->build.architecture);
    tac_json_end_object(line);
    tac_json_text(line, "tracks", header->has_state ? "all" : "commands");
}

static void write_json(const tac_replay *replay, const facts *f, tac_json *line)
{
    write_setup(tac_replay_header(replay), line);
    tac_json_int(line, "first_tick", tac_replay_header(replay)->first_tick);
    tac_json_int(line, "ticks", tac_replay_last_tick(replay));
    tac_json_bool(line, "complete", tac_replay_complete(replay));
    tac_json_id(line, "winner", f->ending.last.winner);
    tac_json_id(line, "fatal_tick", f->ending.fatal.tick);
    if (f->ending_known) {
        tac_json_bool(line, "ended", f->ending.last.ended);
        tac_json_hash(line, "hash", f->ending.last.hash);
        tac_json_unsigned(line, "commands", f->ending.totals.commands);
        tac_json_unsigned(line, "refused", f->ending.totals.refused);
    } else {
        static const char *const unknown[] = {"ended", "hash", "commands", "refused"};
        for (int32_t i = 0; i < TAC_COUNT(unknown); i++) tac_json_null(line, unknown[i]);
    }
    tac_json_unsigned(line, "bytes", f->bytes);
    if (f->scanned) {
        tac_json_int(line, "keyframes", f->scan.keyframes);
        tac_json_int(line, "ticks_with_state", f->scan.ticks_with_state);
        tac_damage_json(&f->scan, line, "damage");
    }
}

static void print_setup(const tac_header *header, tac_buffer *out)
{
    tac_string_list list = {0}; /* the list makes the replay's own text safe to print */
    tac_string_list_add(&list, "game      %s", header->schema->game);
    if (*header->bundle->scenario)
        tac_string_list_add(&list, "scenario  %s", header->bundle->scenario);
    for (int32_t i = 0; i < header->bundle->params.count; i++)
        tac_string_list_add(&list, "param     %s=%s", header->bundle->params.items[i].name,
                            header->bundle->params.items[i].value);
    for (int32_t i = 0; i < list.lines.count; i++)
        tac_buffer_print(out, "%s\n", list.lines.items[i]);
    tac_string_list_free(&list);
    tac_buffer_print(out, "seed      %" PRIu64 "\nseats     %d", header->seed, header->seats);
    for (int32_t i = 0; i < header->seats; i++)
        tac_buffer_print(out, "%s%s", i ? ", " : ": ",
                         *header->seat_names[i] ? header->seat_names[i] : "-");
    tac_buffer_print(out, "\nbuild     Tactus %s, %s, %s\n", header->build.version,
                     header->build.compiler, header->build.architecture);
    int32_t rules = header->bundle->rules_revision;
    tac_buffer_print(out, "rules     revision %d", rules);
    if (rules != TAC_RULES_NEWEST)
        tac_buffer_print(out, "; this build's new matches have revision %d", TAC_RULES_NEWEST);
    tac_buffer_byte(out, '\n');
}

static void print_ending(const tac_replay_ending *ending, tac_buffer *out)
{
    tac_buffer_print(out, "commands  %" PRIu64 ", of which %" PRIu64 " refused\n",
                     ending->totals.commands, ending->totals.refused);
    tac_buffer_print(out, "hash      " TAC_HASH_FORMAT "\n", ending->last.hash);
    if (ending->last.winner)
        tac_buffer_print(out, "winner    seat %d\n", ending->last.winner);
    else
        tac_buffer_print(out, "winner    none%s\n", ending->last.ended ? "; the match ended" : "");
}

static void print_text(const tac_replay *replay, const facts *f, tac_buffer *out)
{
    const tac_header *header = tac_replay_header(replay);
    int32_t last = tac_replay_last_tick(replay);
    print_setup(header, out);
    tac_buffer_print(out, "ticks     %d to %d (", header->first_tick, last);
    tac_duration_print(out, last - header->first_tick, header->schema->tick_rate);
    tac_buffer_print(out, " at %d a second)\n", header->schema->tick_rate);
    if (f->ending_known) print_ending(&f->ending, out);
    tac_buffer_print(out, "tracks    commands and hashes%s",
                     header->has_state ? ", and state" : " only");
    int32_t missing = last - header->first_tick + 1 - f->scan.ticks_with_state;
    if (f->scanned && header->has_state && missing)
        tac_buffer_print(out, " but for %d ticks", missing);
    tac_buffer_print(out, "\nsize      %" PRIu64 " bytes\ncomplete  ", f->bytes);
    if (f->ending.crashed)
        tac_buffer_print(out, "no: the simulation crashed in tick %d, whose commands are here\n",
                         last + 1);
    else
        tac_buffer_print(out, "%s\n",
                         tac_replay_complete(replay)
                             ? "yes"
                             : "no: it is still being written, or was cut short");
    tac_damage_print(&f->scan, "DAMAGED   ", out);
}

tac_report *tac_replay_describe(tac_replay *replay, const tac_verify_desc *desc, bool quick,
                                tac_error *error)
{
    facts f = {.scanned = !quick, .bytes = tac_replay_chunks(replay)->size};
    if (f.scanned && !tac_replay_scan_chunks(replay, &f.scan, desc, error)) return NULL;
    f.ending_known = tac_replay_read_ending(replay, &f.ending, error);
    if (!f.ending_known && !f.scan.damage_count) return NULL;

    tac_report *report = tac_report_begin();
    write_json(replay, &f, &report->json);
    print_text(replay, &f, &report->text);
    if (f.scan.damage_count) {
        tac_error damage;
        tac_chunk_damaged(tac_replay_chunks(replay), f.scan.damage, &damage);
        tac_string_list_add(&report->warnings, "%s", damage.message);
    }
    return tac_report_end(report, !f.scan.damage_count);
}
