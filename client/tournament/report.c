/* Counting a tournament's wins, and printing its matches and win rates. */
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/fixed.h"
#include "cli/output.h"

enum { NAME_SIZE = 24, RATE_COLUMN = 22 };

typedef struct record {
    int32_t played, won;
} record;

/* The counts of some matches: those of one point, or all. */
typedef struct standings {
    record by_level[TAC_MAX_SEATS], by_seat[TAC_MAX_SEATS];
    int32_t played, decided;
    int64_t ticks;
} standings;

struct report {
    const schedule *schedule;
    bool json;
    const char *level_names[TAC_MAX_SEATS]; /* by number; NULL for a level that is not compared */
    standings all;
    standings *by_point;
    int status;
};

report *report_begin(const schedule *s, bool json)
{
    report *r = TAC_NEW(report);
    r->schedule = s;
    r->json = json;
    r->by_point = tac_allocate((size_t)s->points, sizeof(standings));
    for (int32_t i = 0; s->turns > 1 && i < s->seats; i++)
        r->level_names[s->levels[i].number] = s->levels[i].name;
    return r;
}

/* A level that holds several seats of a match plays it once, and wins it if any of them does. */
static void count(standings *into, const schedule *s, int32_t match, const outcome *result)
{
    bool played[TAC_MAX_SEATS] = {0};
    bool won[TAC_MAX_SEATS] = {0};
    for (int32_t seat = 1; seat <= s->seats; seat++) {
        bool wins = result->winners >> (seat - 1) & 1;
        int32_t number = schedule_level(s, match, seat).number;
        into->by_seat[seat - 1].played++;
        into->by_seat[seat - 1].won += wins;
        played[number] = true;
        won[number] |= wins;
    }
    for (int32_t number = 0; number < TAC_MAX_SEATS; number++) {
        into->by_level[number].played += played[number];
        into->by_level[number].won += won[number];
    }
    into->played++;
    into->decided += result->winner != 0;
    into->ticks += result->ticks;
}

static void print_match_text(const schedule *s, int32_t match, const outcome *result)
{
    tac_buffer text = {0};
    schedule_print_match(s, match, &text);
    for (int32_t seat = 1; seat <= s->seats; seat++)
        tac_buffer_print(&text, ",%s%s", seat > 1 ? "" : " ", schedule_level(s, match, seat).name);
    printf("%s: ", tac_buffer_text(&text));
    if (result->winner)
        printf("seat %d (%s) wins at tick %d\n", result->winner,
               schedule_level(s, match, result->winner).name, result->ticks);
    else if (result->is_waiting)
        printf("no winner; at tick %d the game waits for a command that no player gives\n",
               result->ticks);
    else
        printf("no winner by tick %d\n", result->ticks);
    if (result->failed_asserts)
        printf("  %" PRId64 " assert%s failed, first %s\n", result->failed_asserts,
               result->failed_asserts == 1 ? "" : "s", result->message);
    fflush(stdout);
    tac_buffer_free(&text);
}

static void put_point(tac_json *json, const schedule *s, int32_t point)
{
    tac_json_int(json, "point", point + 1);
    tac_json_begin_object(json, "params");
    for (int32_t i = 0; i < s->sweep_count; i++)
        tac_json_text(json, s->sweeps[i].name, schedule_value(s, point, i));
    tac_json_end_object(json);
}

static void print_match_json(const schedule *s, int32_t match, const outcome *result)
{
    tac_buffer path = {0};
    tac_json line = tac_line_begin();
    tac_json_text(&line, "event", "match");
    if (s->sweep_count) put_point(&line, s, schedule_point(s, match));
    tac_json_unsigned(&line, "seed", schedule_seed(s, match));
    tac_json_begin_array(&line, "levels");
    for (int32_t seat = 1; seat <= s->seats; seat++)
        tac_json_text(&line, NULL, schedule_level(s, match, seat).name);
    tac_json_end_array(&line);
    tac_json_id(&line, "winner", result->winner);
    tac_json_int(&line, "ticks", result->ticks);
    tac_json_hash(&line, "hash", result->hash);
    tac_json_bool(&line, "waiting", result->is_waiting);
    tac_json_int(&line, "asserts_failed", result->failed_asserts);
    if (result->failed_asserts) tac_json_text(&line, "first_failure", result->message);
    if (s->replay_folder) schedule_print_replay(s, match, &path);
    tac_json_text(&line, "replay", s->replay_folder ? tac_buffer_text(&path) : NULL);
    tac_line_print(&line);
    tac_buffer_free(&path);
}

static void print_failure(const report *r, int32_t match, const outcome *result)
{
    tac_error error;
    tac_buffer name = {0};
    schedule_print_match(r->schedule, match, &name);
    tac_error_set(&error, TAC_ERROR_CONTENT, "%s: %s", tac_buffer_text(&name), result->message);
    tac_print_failure(r->json, &error);
    tac_buffer_free(&name);
}

void report_add(report *r, int32_t match, const outcome *result)
{
    TAC_ASSERT(result->kind != OUTCOME_PENDING);
    const schedule *s = r->schedule;
    if (result->kind == OUTCOME_FAILED) {
        r->status = tac_max(r->status, result->status);
        print_failure(r, match, result);
        return;
    }
    if (result->failed_asserts) r->status = tac_max(r->status, TAC_EXIT_NO);
    count(&r->all, s, match, result);
    count(&r->by_point[schedule_point(s, match)], s, match, result);
    (r->json ? print_match_json : print_match_text)(s, match, result);
}

static double rate(record r) { return (double)r.won / r.played; }

/* Returns one end of Wilson's 95% interval, which stays accurate for few matches and for rates near
 * 0 or 1. */
static double bound(record r, int side)
{
    const double z = 1.96;
    double n = r.played;
    double spread = z * sqrt(r.won * (n - r.won) / n + z * z / 4);
    return (r.won + z * z / 2 + side * spread) / (n + z * z);
}

static void put_record(tac_json *json, const char *name, record r)
{
    static const char *const keys[] = {"rate", "low", "high"};
    const double figures[] = {rate(r), bound(r, -1), bound(r, 1)};
    tac_json_begin_object(json, name);
    tac_json_int(json, "played", r.played);
    tac_json_int(json, "won", r.won);
    for (int32_t i = 0; i < TAC_COUNT(keys); i++) {
        char text[16];
        snprintf(text, sizeof text, "%.4f", figures[i]);
        tac_json_raw(json, keys[i], text);
    }
    tac_json_end_object(json);
}

static void put_standings(tac_json *json, const report *r, const standings *counts)
{
    tac_json_int(json, "matches", counts->played);
    tac_json_int(json, "decided", counts->decided);
    tac_json_int(json, "mean_ticks", counts->ticks / counts->played);
    tac_json_begin_object(json, "levels");
    for (int32_t number = 0; number < TAC_MAX_SEATS; number++)
        if (r->level_names[number])
            put_record(json, r->level_names[number], counts->by_level[number]);
    tac_json_end_object(json);
    tac_json_begin_object(json, "seats");
    for (int32_t seat = 1; seat <= r->schedule->seats; seat++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "%d", seat);
        put_record(json, name, counts->by_seat[seat - 1]);
    }
    tac_json_end_object(json);
}

static void print_rates_json(const report *r)
{
    for (int32_t point = 0; r->schedule->sweep_count && point < r->schedule->points; point++) {
        if (!r->by_point[point].played) continue;
        tac_json line = tac_line_begin();
        tac_json_text(&line, "event", "point");
        put_point(&line, r->schedule, point);
        put_standings(&line, r, &r->by_point[point]);
        tac_line_print(&line);
    }
    tac_json line = tac_line_begin();
    put_standings(&line, r, &r->all);
    tac_line_print(&line);
}

static int width_of(const sweep *column)
{
    size_t width = strlen(column->name);
    for (int32_t i = 0; i < column->count; i++)
        if (strlen(column->values[i]) > width) width = strlen(column->values[i]);
    return (int)width;
}

/* Prints the heading of a column of rates if `r` is NULL, and otherwise one of its cells. */
static void print_rate_cell(const char *heading, const record *r)
{
    char cell[2 * NAME_SIZE];
    if (r)
        snprintf(cell, sizeof cell, "%.1f%% (%.0f to %.0f)", 100 * rate(*r),
                 fabs(100 * bound(*r, -1)), 100 * bound(*r, 1));
    printf(" %*s", RATE_COLUMN, r ? cell : heading);
}

/* Prints a point's row, or with TAC_NONE the headings. It has the levels' rates if they differ, and
 * otherwise the seats'. */
static void print_point_row(const report *r, int32_t point)
{
    const schedule *s = r->schedule;
    const standings *counts = point == TAC_NONE ? NULL : &r->by_point[point];
    for (int32_t i = 0; i < s->sweep_count; i++)
        printf("  %-*s", width_of(&s->sweeps[i]),
               counts ? schedule_value(s, point, i) : s->sweeps[i].name);
    if (counts)
        printf(" %8d %8d %11" PRId64, counts->played, counts->decided,
               counts->ticks / counts->played);
    else
        printf(" %8s %8s %11s", "matches", "decided", "mean ticks");
    for (int32_t number = 0; number < TAC_MAX_SEATS; number++)
        if (r->level_names[number])
            print_rate_cell(r->level_names[number], counts ? &counts->by_level[number] : NULL);
    for (int32_t seat = 1; s->turns == 1 && seat <= s->seats; seat++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "seat %d", seat);
        print_rate_cell(name, counts ? &counts->by_seat[seat - 1] : NULL);
    }
    printf("\n");
}

static void print_record(const char *name, record r)
{
    printf("  %-12s %5d of %-5d %5.1f%%   %5.1f%% to %.1f%%\n", name, r.won, r.played,
           100 * rate(r), 100 * bound(r, -1), 100 * bound(r, 1));
}

static void print_rates_text(const report *r)
{
    const schedule *s = r->schedule;
    if (s->sweep_count) {
        printf("\nWin rates at each point, with their 95%% intervals:\n");
        print_point_row(r, TAC_NONE);
        for (int32_t point = 0; point < s->points; point++)
            if (r->by_point[point].played) print_point_row(r, point);
    }
    printf("\n%d of %d matches had a winner; they lasted %" PRId64 " ticks on average.\n"
           "  %-12s %14s %6s   95%% interval\n",
           r->all.decided, r->all.played, r->all.ticks / r->all.played, "", "won      ", "rate");
    for (int32_t number = 0; number < TAC_MAX_SEATS; number++)
        if (r->level_names[number]) print_record(r->level_names[number], r->all.by_level[number]);
    for (int32_t seat = 1; seat <= s->seats; seat++) {
        char name[NAME_SIZE];
        snprintf(name, sizeof name, "seat %d", seat);
        print_record(name, r->all.by_seat[seat - 1]);
    }
    if (s->replay_folder) printf("The replays are in %s.\n", s->replay_folder);
}

int report_end(report *r, bool prints_rates)
{
    if (prints_rates && r->all.played) (r->json ? print_rates_json : print_rates_text)(r);
    int status = r->status;
    free(r->by_point);
    free(r);
    return status;
}
