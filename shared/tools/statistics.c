/* A replay's statistics: actions by seat, entities by type, and bytes by field.
 *
 * Everything is gathered into tables first, and the three forms of output are made from those. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/sort.h"
#include "match/report.h"
#include "replay/chunk_scan.h"
#include "tools/duration.h"
#include "world/delta.h"
#include <tactus/timeline.h>
#include <tactus/tools.h>

enum { MAX_MEASURES = 4, ENTITY_COLUMNS = TAC_COLUMN_SWITCHES + 1 };

typedef struct row {
    int32_t seat; /* or 0 */
    const char *name;
    int64_t values[MAX_MEASURES];
} row;

typedef struct measure {
    const char *name;
    bool hundredths;
} measure;

typedef struct table {
    const char *name, *subject;
    measure measures[MAX_MEASURES];
    TAC_ARRAY(row) rows;
} table;

enum { SEATS, ENTITIES, FIELDS, TRACKS, TABLE_COUNT };
enum { COMMANDS, REFUSED, APM };
enum { FIRST, PEAK, MEAN, LAST };
enum { BYTES, BYTES_PER_TICK };

typedef struct stats {
    const tac_schema *schema;
    table tables[TABLE_COUNT];
    tac_arena names;
} stats;

static void count_bytes(void *context, int32_t type, int32_t column, size_t bytes)
{
    stats *s = context;
    int32_t field = s->schema->types.items[type].columns[column].field;
    int32_t place = field < 0 ? tac_min(column, TAC_COLUMN_SWITCHES) : ENTITY_COLUMNS + field;
    s->tables[FIELDS].rows.items[place].values[BYTES] += (int64_t)bytes;
}

static void add_rows(stats *s, const tac_header *header)
{
    static const char *const entity_columns[ENTITY_COLUMNS] = {"Entity.id", "Entity.owner",
                                                               "Entity.enabled"};
    for (int32_t i = 0; i < header->seats; i++)
        TAC_APPEND(s->tables[SEATS].rows, (row){i + 1, header->seat_names[i]});
    for (int32_t t = 0; t < s->schema->types.count; t++)
        TAC_APPEND(s->tables[ENTITIES].rows,
                   (row){0, t ? s->schema->types.items[t].name : "(all)"});
    for (int32_t i = 0; i < ENTITY_COLUMNS; i++)
        TAC_APPEND(s->tables[FIELDS].rows, (row){0, entity_columns[i]});
    for (int32_t f = 0; f < s->schema->fields.count; f++) {
        const tac_field *field = &s->schema->fields.items[f];
        char name[2 * TAC_MAX_NAME_BYTES + 2];
        snprintf(name, sizeof name, "%s.%s", s->schema->components.items[field->component].name,
                 field->name);
        TAC_APPEND(s->tables[FIELDS].rows, (row){0, tac_arena_duplicate(&s->names, name)});
    }
}

static void count_commands(table *seats, const tac_frame *frame)
{
    for (int32_t i = 0; i < frame->command_count; i++) {
        const tac_command *command = &frame->commands[i];
        if (command->kind < TAC_COMMAND_FIRST_DECLARED || command->seat < 1 ||
            command->seat > seats->rows.count)
            continue;
        seats->rows.items[command->seat - 1].values[COMMANDS]++;
        seats->rows.items[command->seat - 1].values[REFUSED] += frame->refusals[i] != TAC_ACCEPTED;
    }
}

static void count_entities(table *entities, const tac_world *world, bool is_first)
{
    for (int32_t t = 0; t < entities->rows.count; t++) {
        int64_t *values = entities->rows.items[t].values;
        values[LAST] = t ? world->tables[t].alive : world->entity_count;
        values[MEAN] += values[LAST];
        if (values[LAST] > values[PEAK]) values[PEAK] = values[LAST];
        if (is_first) values[FIRST] = values[LAST];
    }
}

/* If this build cannot simulate a replay that has no state, its commands are still counted. */
static bool walk(tac_replay *replay, const tac_verify_desc *desc, stats *s,
                 tac_string_list *warnings, tac_error *error)
{
    int32_t first = tac_replay_first_tick(replay);
    int32_t last = tac_replay_last_tick(replay);
    tac_timeline *timeline = tac_timeline_open(
        replay, &(tac_verify_desc){desc->natives, .portable = desc->portable, .host = desc->host});
    tac_replay_meter(replay, &(tac_delta_meter){s, count_bytes});
    bool read = true;
    for (int32_t tick = first; read && tick <= last; tick++) {
        tac_frame frame;
        read = tac_replay_frame(replay, tick, &frame, error);
        if (read) count_commands(&s->tables[SEATS], &frame);
        tac_tell_progress(desc, tick - first, last - first);
        if (!read || !s->tables[ENTITIES].rows.count) continue;

        tac_error failure;
        const tac_world *world = tac_timeline_seek(timeline, tick, &failure);
        if (world) {
            count_entities(&s->tables[ENTITIES], world, tick == first);
        } else if (failure.status == TAC_ERROR_MALFORMED || failure.status == TAC_ERROR_DISK) {
            read = TAC_FAIL(error, failure.status, "%s", failure.message);
        } else {
            tac_string_list_add(warnings, "entities are not counted: %s", failure.message);
            s->tables[ENTITIES].rows.count = 0;
        }
    }
    tac_replay_meter(replay, NULL);
    tac_timeline_destroy(timeline);
    return read;
}

static int64_t hundredths(int64_t amount, int64_t divisor)
{
    return divisor ? (int64_t)(100.0 * (double)amount / (double)divisor + 0.5) : 0;
}

static bool larger(const void *a, const void *b)
{
    return ((const row *)a)->values[BYTES] > ((const row *)b)->values[BYTES];
}

/* Removes the rows whose value in this measure is zero. */
static void drop_empty(table *t, int measured)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < t->rows.count; i++)
        if (t->rows.items[i].values[measured]) t->rows.items[kept++] = t->rows.items[i];
    t->rows.count = kept;
}

static void derive(stats *s, const tac_chunk_scan *scan, int32_t ticks)
{
    const row tracks[] = {{0, "deltas", {(int64_t)scan->state_bytes}},
                          {0, "keyframes", {(int64_t)scan->keyframe_bytes}},
                          {0, "commands and hashes", {(int64_t)scan->frame_bytes}},
                          {0, "content and index", {(int64_t)scan->other_bytes}}};
    for (int32_t i = 0; i < TAC_COUNT(tracks); i++) TAC_APPEND(s->tables[TRACKS].rows, tracks[i]);
    drop_empty(&s->tables[ENTITIES], PEAK);
    drop_empty(&s->tables[FIELDS], BYTES);
    tac_sort(s->tables[FIELDS].rows.items, s->tables[FIELDS].rows.count, sizeof(row), larger, NULL);
    for (int t = 0; t < TABLE_COUNT; t++) {
        for (int32_t i = 0; i < s->tables[t].rows.count; i++) {
            int64_t *values = s->tables[t].rows.items[i].values;
            if (t == SEATS)
                values[APM] = hundredths(values[COMMANDS] * 60 * s->schema->tick_rate, ticks);
            else if (t == ENTITIES)
                values[MEAN] = hundredths(values[MEAN], (int64_t)ticks + 1);
            else
                values[BYTES_PER_TICK] = hundredths(values[BYTES], ticks);
        }
    }
}

typedef struct number_text {
    char text[32];
} number_text;

static number_text format(const table *t, const row *r, int m)
{
    number_text number;
    if (t->measures[m].hundredths)
        snprintf(number.text, sizeof number.text, "%" PRId64 ".%02d", r->values[m] / 100,
                 (int)(r->values[m] % 100));
    else
        snprintf(number.text, sizeof number.text, "%" PRId64, r->values[m]);
    return number;
}

static int measure_count(const table *t)
{
    int count = 0;
    while (count < MAX_MEASURES && t->measures[count].name) count++;
    return count;
}

static void write_json(const table *t, tac_json *line)
{
    tac_json_begin_array(line, t->name);
    for (int32_t i = 0; i < t->rows.count; i++) {
        const row *r = &t->rows.items[i];
        tac_json_begin_object(line, NULL);
        if (r->seat) tac_json_int(line, "seat", r->seat);
        tac_json_text(line, t->subject, r->name);
        for (int m = 0; m < measure_count(t); m++) {
            number_text number = format(t, r, m);
            tac_json_raw(line, t->measures[m].name, number.text);
        }
        tac_json_end_object(line);
    }
    tac_json_end_array(line);
}

/* Appends a CSV cell. A spreadsheet reads a cell that starts with = + - or @ as a formula, even in
 * quotes, so such a cell gets an apostrophe first. */
static void print_cell(const char *text, tac_buffer *out)
{
    const char *first = text + strspn(text, " ");
    tac_buffer_print(out, "\"%s", *first && strchr("=+-@", *first) ? "'" : "");
    for (; *text; text++) tac_buffer_print(out, *text == '"' ? "\"\"" : "%c", *text);
    tac_buffer_print(out, "\"");
}

static void print_csv(const table *t, tac_buffer *out)
{
    for (int32_t i = 0; i < t->rows.count; i++) {
        const row *r = &t->rows.items[i];
        for (int m = 0; m < measure_count(t); m++) {
            number_text number = format(t, r, m);
            tac_buffer_print(out, r->seat ? "%s,%d," : "%s,,", t->name, r->seat);
            print_cell(r->name, out);
            tac_buffer_print(out, ",%s,%s\n", t->measures[m].name, number.text);
        }
    }
}

static void print_plain(const table *t, tac_buffer *out)
{
    if (!t->rows.count) return;
    tac_buffer_print(out, "\n%-32s", t->name);
    for (int m = 0; m < measure_count(t); m++) tac_buffer_print(out, " %14s", t->measures[m].name);
    for (int32_t i = 0; i < t->rows.count; i++) {
        const row *r = &t->rows.items[i];
        char seat[16] = "";
        if (r->seat) snprintf(seat, sizeof seat, "%d ", r->seat);
        tac_buffer_print(out, "\n  %s%-*s", seat, 30 - (int)strlen(seat), r->name);
        for (int m = 0; m < measure_count(t); m++) {
            number_text number = format(t, r, m);
            tac_buffer_print(out, " %14s", number.text);
        }
    }
    tac_buffer_print(out, "\n");
}

static void print_tables(const tac_replay *replay, const stats *s, bool csv, tac_report *report)
{
    int32_t ticks = tac_replay_last_tick(replay) - tac_replay_first_tick(replay);
    tac_json_int(&report->json, "first_tick", tac_replay_first_tick(replay));
    tac_json_int(&report->json, "ticks", tac_replay_last_tick(replay));
    tac_buffer_print(&report->text, csv ? "table,seat,name,measure,value" : "%d ticks, ", ticks);
    if (!csv) tac_duration_print(&report->text, ticks, s->schema->tick_rate);
    tac_buffer_byte(&report->text, '\n');
    for (int t = 0; t < TABLE_COUNT; t++) {
        write_json(&s->tables[t], &report->json);
        (csv ? print_csv : print_plain)(&s->tables[t], &report->text);
    }
}

tac_report *tac_replay_statistics(tac_replay *replay, const tac_verify_desc *desc, bool csv,
                                  tac_error *error)
{
    stats s = {
        tac_replay_header(replay)->schema,
        {
            [SEATS] = {"seats", "name", {{"commands"}, {"refused"}, {"apm", true}}},
            [ENTITIES] = {"entities", "type", {{"first"}, {"peak"}, {"mean", true}, {"last"}}},
            [FIELDS] = {"fields", "field", {{"bytes"}, {"bytes_per_tick", true}}},
            [TRACKS] = {"tracks", "track", {{"bytes"}, {"bytes_per_tick", true}}},
        }};
    add_rows(&s, tac_replay_header(replay));
    tac_report *report = tac_report_begin();
    tac_chunk_scan scan;
    bool counted = walk(replay, desc, &s, &report->warnings, error) &&
                   tac_replay_scan_chunks(replay, &scan, &(tac_verify_desc){0}, error);
    if (counted) {
        derive(&s, &scan, tac_replay_last_tick(replay) - tac_replay_first_tick(replay));
        print_tables(replay, &s, csv, report);
    }
    for (int t = 0; t < TABLE_COUNT; t++) free(s.tables[t].rows.items);
    tac_arena_free(&s.names);
    return tac_report_end_if(report, counted, true);
}
