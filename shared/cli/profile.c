/* Timing the parts of each tick. */
#include "cli/profile.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/sort.h"
#include "cli/output.h"
#include "cli/profile_lines.h"
#include "platform/clock.h"
#include <tactus/disk.h>

#define TRACE_START "{\"traceEvents\":["

enum { MOST_SPANS = 500000, WRITE_BYTES = 1 << 16 };

/* A timed part of the tick. The part that stands for a whole phase has no name. */
typedef struct part {
    const char *phase, *name;
    int64_t total_ns, tick_ns, worst_ns;
    int32_t tick;       /* the tick that `tick_ns` belongs to */
    int32_t whole;      /* the index of the part for its whole phase */
    int64_t phase_rank; /* for sorting */
} part;

typedef struct span {
    int64_t start_ns, end_ns;
    int32_t part, tick;
} span;

struct tac_profile {
    tac_host host;
    const tac_host *pool;
    tac_draft *file;
    tac_arena texts;
    TAC_ARRAY(part) parts;
    TAC_ARRAY(span) spans;
    span current;
    tac_profile_lines lines;
    bool is_in_span;
    bool overflowed; /* there were more spans than a trace holds */
    int64_t ticks, total_ns;
};

bool tac_is_trace(tac_bytes start)
{
    return start.size >= strlen(TRACE_START) &&
           !memcmp(start.data, TRACE_START, strlen(TRACE_START));
}

/* Returns the index of a part, which it adds if it is new. Parts run in the same order on every
 * tick, so the search starts after the last one. */
static int32_t find_part(tac_profile *p, const char *phase, const char *name)
{
    for (int32_t i = 1; i <= p->parts.count; i++) {
        int32_t at = (p->current.part + i) % p->parts.count;
        const part *known = &p->parts.items[at];
        if (!known->name == !name && (!name || !strcmp(known->name, name)) &&
            !strcmp(known->phase, phase))
            return at;
    }
    part fresh = {tac_arena_duplicate(&p->texts, phase),
                  name ? tac_arena_duplicate(&p->texts, name) : NULL, .whole = p->parts.count};
    TAC_APPEND(p->parts, fresh);
    return p->parts.count - 1;
}

static void charge(part *to, span spent)
{
    if (to->tick != spent.tick) to->tick_ns = 0;
    to->tick = spent.tick;
    to->total_ns += spent.end_ns - spent.start_ns;
    to->tick_ns += spent.end_ns - spent.start_ns;
    if (to->tick_ns > to->worst_ns) to->worst_ns = to->tick_ns;
}

static void end_span(tac_profile *p)
{
    p->current.end_ns = tac_clock_ns();
    tac_profile_lines_end(&p->lines, p->current.end_ns);
    p->is_in_span = false;
    part *spent_on = &p->parts.items[p->current.part];
    charge(spent_on, p->current);
    charge(&p->parts.items[spent_on->whole], p->current);
    p->total_ns += p->current.end_ns - p->current.start_ns;
    p->overflowed = p->spans.count == MOST_SPANS;
    if (!p->overflowed) TAC_APPEND(p->spans, p->current);
}

static void mark(void *context, int32_t tick, const char *phase, const char *name)
{
    tac_profile *p = context;
    if (!name) {
        end_span(p);
        return;
    }
    int32_t found = find_part(p, phase, name);
    if (p->parts.items[found].whole == found) {
        int32_t whole = find_part(p, phase, NULL);
        p->parts.items[found].whole = whole;
    }
    p->ticks += !strcmp(phase, "commands");
    p->current = (span){tac_clock_ns(), 0, found, tick};
    p->is_in_span = true;
}

/* Lines that run while a match is being set up belong to no tick, and are not timed. */
static void mark_line(void *context, const char *file, int32_t line, bool row_by_row)
{
    tac_profile *p = context;
    if (p->is_in_span) tac_profile_lines_begin(&p->lines, file, line, row_by_row);
}

static void run(void *context, tac_job *job, void *data, int32_t pieces)
{
    const tac_host *pool = ((const tac_profile *)context)->pool;
    pool->run(pool->context, job, data, pieces);
}

tac_profile *tac_profile_create(const char *path, bool overwrite, const tac_host *pool,
                                tac_error *error)
{
    tac_draft *file = tac_draft_create(path, overwrite, error);
    if (!file) return NULL;
    tac_profile *p = TAC_NEW(tac_profile);
    *p = (tac_profile){
        {pool->threads, pool->grain, run, pool->will_fill, p, mark, mark_line}, pool, file};
    return p;
}

const tac_host *tac_profile_host(const tac_profile *profile) { return &profile->host; }

void tac_profile_destroy(tac_profile *profile)
{
    if (!profile) return;
    tac_draft_discard(profile->file);
    tac_arena_free(&profile->texts);
    tac_profile_lines_free(&profile->lines);
    free(profile->parts.items);
    free(profile->spans.items);
    free(profile);
}

/* --- The trace. */

static void add_microseconds(tac_json *json, const char *key, int64_t ns)
{
    char text[32];
    snprintf(text, sizeof text, "%" PRId64 ".%03d", ns / 1000, (int)(ns % 1000));
    tac_json_raw(json, key, text);
}

/* Adds a slice that lasts from the start of one span to the end of another. */
static void add_slice(const tac_profile *p, tac_json *json, const char *category, const char *name,
                      const span *first, const span *last)
{
    tac_json_begin_object(json, NULL);
    tac_json_text(json, "name", name);
    tac_json_text(json, "cat", category);
    tac_json_text(json, "ph", "X");
    add_microseconds(json, "ts", first->start_ns - p->spans.items->start_ns);
    add_microseconds(json, "dur", last->end_ns - first->start_ns);
    tac_json_int(json, "pid", 1);
    tac_json_int(json, "tid", 1);
    tac_json_begin_object(json, "args");
    tac_json_int(json, "tick", first->tick);
    tac_json_end_object(json);
    tac_json_end_object(json);
}

/* Returns the last of the consecutive spans that have the same tick as `first`, and with `by_phase`
 * the same phase. */
static const span *last_alike(const tac_profile *p, const span *first, bool by_phase)
{
    const part *parts = p->parts.items;
    const span *next = first + 1;
    while (next < p->spans.items + p->spans.count && next->tick == first->tick &&
           (!by_phase || parts[next->part].whole == parts[first->part].whole))
        next++;
    return next - 1;
}

/* Writes the trace, in which ticks contain phases and phases contain components. */
static bool write_trace(const tac_profile *p, tac_error *error)
{
    tac_sink sink = tac_draft_sink(p->file);
    tac_json json = {0};
    tac_buffer_print(&json.text, TRACE_START);
    const span *tick_end = NULL;
    const span *phase_end = NULL;
    bool written = true;
    for (int32_t i = 0; written && i < p->spans.count; i++) {
        const span *s = &p->spans.items[i];
        const part *spent_on = &p->parts.items[s->part];
        if (!tick_end || s > tick_end) {
            tick_end = last_alike(p, s, false);
            add_slice(p, &json, "tick", "tick", s, tick_end);
        }
        if (!phase_end || s > phase_end) {
            phase_end = last_alike(p, s, true);
            add_slice(p, &json, "phase", spent_on->phase, s, phase_end);
        }
        if (strcmp(spent_on->name, spent_on->phase) != 0)
            add_slice(p, &json, "component", spent_on->name, s, s);
        if (json.text.size < WRITE_BYTES) continue;
        written = sink.write(sink.context, tac_buffer_bytes(&json.text), error);
        json.text.size = 0;
    }
    tac_buffer_print(&json.text, "],\"displayTimeUnit\":\"ns\"}\n");
    written = written && sink.write(sink.context, tac_buffer_bytes(&json.text), error);
    tac_buffer_free(&json.text);
    return written;
}

/* --- The totals. */

/* Orders the phases from the slowest, each followed by its parts. */
static bool part_precedes(const void *left, const void *right)
{
    const part *a = left;
    const part *b = right;
    if (a->phase_rank != b->phase_rank) return a->phase_rank > b->phase_rank;
    if (a->whole != b->whole) return a->whole < b->whole;
    return !a->name != !b->name ? !a->name : a->total_ns > b->total_ns;
}

static void print_table(tac_profile *p, const part *parts)
{
    double ticks = p->ticks ? (double)p->ticks : 1;
    double total_ns = p->total_ns ? (double)p->total_ns : 1;
    fprintf(stderr, "%" PRId64 " ticks, %.1f us each\n   mean us  worst us   share\n", p->ticks,
            (double)p->total_ns / ticks / 1e3);
    for (const part *at = parts; at < parts + p->parts.count; at++) {
        if (at->name && !strcmp(at->name, at->phase)) continue;
        fprintf(stderr, "%10.1f %9.1f %6.1f%%  %s%s\n", (double)at->total_ns / ticks / 1e3,
                (double)at->worst_ns / 1e3, 100 * (double)at->total_ns / total_ns,
                at->name ? "  " : "", at->name ? at->name : at->phase);
    }
    tac_profile_lines_print(&p->lines, p->ticks, p->total_ns);
}

static void print_event(tac_profile *p, const part *parts)
{
    tac_json line = tac_line_begin();
    tac_json_text(&line, "event", "profile");
    tac_json_int(&line, "ticks", p->ticks);
    tac_json_int(&line, "total_ns", p->total_ns);
    tac_json_begin_array(&line, "parts");
    for (const part *at = parts; at < parts + p->parts.count; at++) {
        tac_json_begin_object(&line, NULL);
        tac_json_text(&line, "phase", at->phase);
        tac_json_text(&line, "name", at->name);
        tac_json_int(&line, "total_ns", at->total_ns);
        tac_json_int(&line, "worst_ns", at->worst_ns);
        tac_json_end_object(&line);
    }
    tac_json_end_array(&line);
    tac_profile_lines_add_json(&p->lines, &line);
    tac_line_print(&line);
}

bool tac_profile_finish(tac_profile *p, bool json, tac_error *error)
{
    part *sorted = TAC_ARENA_KEEP(&p->texts, p->parts);
    for (int32_t i = 0; i < p->parts.count; i++)
        sorted[i].phase_rank = p->parts.items[sorted[i].whole].total_ns;
    tac_sort(sorted, p->parts.count, sizeof *sorted, part_precedes, NULL);
    (json ? print_event : print_table)(p, sorted);
    if (p->overflowed)
        tac_warn("the trace is full at tick %d; the totals are of every tick",
                 p->spans.items[p->spans.count - 1].tick);
    if (!write_trace(p, error)) return false;
    tac_draft *file = p->file;
    p->file = NULL;
    return tac_draft_commit(file, error);
}
