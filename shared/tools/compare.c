/* Finding where two recordings first differ. */
#include <string.h>

#include "base/hash.h"
#include "match/script.h"
#include "tools/verify.h"
#include <tactus/timeline.h>

enum { SIDES = 2, MAX_SHOWN_BYTES = 400 };

/* What differs first between two replays. A cause is listed before its effects. */
typedef enum divergence {
    DIVERGED_NEVER,
    DIVERGED_CONTENT, /* the game's files, the scenario, a parameter, the seed or the seats */
    DIVERGED_COMMANDS,
    DIVERGED_STATE,
    DIVERGED_LENGTH, /* they agree on every tick that both hold */
} divergence;

typedef struct comparison {
    divergence first;
    int32_t first_tick, last_tick; /* the range that both replays hold */
    tac_string_list content;
    int32_t commands_tick;           /* or -1 */
    tac_string_list commands[SIDES]; /* each side's first differing command, as a script line */
    int32_t state_tick;              /* or -1 */
    uint64_t hashes[SIDES];
    int64_t differing; /* the number of differing values; 0 if a side has no state */
    tac_difference difference;
} comparison;

typedef struct comparer {
    tac_replay *const *replays;
    tac_timeline *timelines[SIDES];
    const tac_header *headers[SIDES];
    bool alike;
    comparison *result;
    tac_buffer lines[SIDES];
} comparer;

static void compare_content(const tac_header *a, const tac_header *b, tac_string_list *list)
{
    tac_bundles_compare(a->bundle, b->bundle, list);
    tac_revisions_compare(a->bundle, b->bundle, false, list);
    if (a->seed != b->seed)
        tac_string_list_add(list, "the seed is %" PRIu64 ", not %" PRIu64, b->seed, a->seed);
    if (a->seats != b->seats)
        tac_string_list_add(list, "there are %d seats, not %d", b->seats, a->seats);
}

/* Commands are compared as text, which matches them by name and leaves out their sequence
 * numbers. */
static void compare_commands(comparer *c, const tac_frame *frames)
{
    for (int32_t i = 0; i < tac_max(frames[0].command_count, frames[1].command_count); i++) {
        for (int s = 0; s < SIDES; s++) {
            c->lines[s].size = 0;
            if (i < frames[s].command_count)
                tac_script_print_command(c->headers[s]->schema, frames[s].tick,
                                         &frames[s].commands[i], &c->lines[s]);
        }
        if (!strcmp(tac_buffer_text(&c->lines[0]), tac_buffer_text(&c->lines[1]))) continue;
        c->result->commands_tick = frames[0].tick;
        for (int s = 0; s < SIDES; s++)
            if (c->lines[s].size)
                tac_string_list_add(&c->result->commands[s], "%.*s", MAX_SHOWN_BYTES,
                                    tac_buffer_text(&c->lines[s]));
        return;
    }
}

/* Compares the two worlds. If this build cannot simulate one of them, it compares their hashes. */
static bool compare_state(comparer *c, int32_t tick, tac_error *error)
{
    const tac_world *worlds[SIDES];
    for (int s = 0; s < SIDES; s++) {
        tac_error failure = {0};
        worlds[s] = tac_timeline_seek(c->timelines[s], tick, &failure);
        if (!worlds[s] &&
            (failure.status == TAC_ERROR_MALFORMED || failure.status == TAC_ERROR_DISK))
            return TAC_FAIL(error, failure.status, "the %s file: %s", s ? "second" : "first",
                            failure.message);
    }
    bool both = worlds[0] && worlds[1];
    c->result->differing = both ? tac_world_diff(worlds[0], worlds[1], &c->result->difference) : 0;
    if (both ? c->alike || c->result->differing : c->result->hashes[0] != c->result->hashes[1])
        c->result->state_tick = tick;
    return true;
}

static bool compare_tick(comparer *c, int32_t tick, tac_error *error)
{
    tac_frame frames[SIDES];
    for (int s = 0; s < SIDES; s++) {
        if (!tac_replay_frame(c->replays[s], tick, &frames[s], error)) {
            tac_error_prefix(error, "the %s file", s ? "second" : "first");
            return false;
        }
        c->result->hashes[s] = frames[s].hash;
    }
    /* A replay does not hold the commands that led to its first tick. */
    if (tick > c->result->first_tick && c->result->commands_tick < 0) compare_commands(c, frames);
    return (c->alike && frames[0].hash == frames[1].hash) || compare_state(c, tick, error);
}

/* Compares the replays tick by tick, and stops at the first tick whose state differs. */
static bool compare(tac_replay *const replays[SIDES], const tac_verify_desc *desc, comparison *r,
                    tac_error *error)
{
    int32_t firsts[] = {tac_replay_first_tick(replays[0]), tac_replay_first_tick(replays[1])};
    int32_t lasts[] = {tac_replay_last_tick(replays[0]), tac_replay_last_tick(replays[1])};
    *r = (comparison){.first_tick = tac_max(firsts[0], firsts[1]),
                      .last_tick = tac_min(lasts[0], lasts[1]),
                      .commands_tick = -1,
                      .state_tick = -1};
    if (r->first_tick > r->last_tick)
        return TAC_FAIL(
            error, TAC_ERROR_USAGE,
            "the replays have no tick in common: one holds %d to %d, the other %d to %d", firsts[0],
            lasts[0], firsts[1], lasts[1]);
    tac_verify_desc own_game = {desc->natives, .portable = desc->portable, .host = desc->host};
    comparer c = {
        replays,
        {tac_timeline_open(replays[0], &own_game), tac_timeline_open(replays[1], &own_game)},
        {tac_replay_header(replays[0]), tac_replay_header(replays[1])},
        .result = r};
    c.alike = tac_schemas_alike(c.headers[0]->schema, c.headers[1]->schema);
    compare_content(c.headers[0], c.headers[1], &r->content);

    bool compared = true;
    for (int32_t tick = r->first_tick; compared && tick <= r->last_tick && r->state_tick < 0;
         tick++) {
        compared = compare_tick(&c, tick, error);
        tac_tell_progress(desc, tick - r->first_tick, r->last_tick - r->first_tick);
    }
    r->first = r->content.lines.count                           ? DIVERGED_CONTENT
               : r->commands_tick >= 0                          ? DIVERGED_COMMANDS
               : r->state_tick >= 0                             ? DIVERGED_STATE
               : firsts[0] != firsts[1] || lasts[0] != lasts[1] ? DIVERGED_LENGTH
                                                                : DIVERGED_NEVER;
    for (int s = 0; s < SIDES; s++) {
        tac_timeline_destroy(c.timelines[s]);
        tac_buffer_free(&c.lines[s]);
    }
    return compared;
}

static const char *const divergences[] = {[DIVERGED_CONTENT] = "content",
                                          [DIVERGED_COMMANDS] = "commands",
                                          [DIVERGED_STATE] = "state",
                                          [DIVERGED_LENGTH] = "length"};

static void write_tick(tac_json *line, const char *key, int32_t tick)
{
    if (tick < 0)
        tac_json_null(line, key);
    else
        tac_json_int(line, key, tick);
}

static void write_json(const comparison *c, tac_json *line)
{
    tac_json_bool(line, "same", !c->first);
    tac_json_text(line, "parted", divergences[c->first]);
    write_tick(line, "tick", c->commands_tick >= 0 ? c->commands_tick : c->state_tick);
    tac_json_int(line, "first_common_tick", c->first_tick);
    tac_json_int(line, "last_common_tick", c->last_tick);
    tac_string_list_json(&c->content, line, "content");
    write_tick(line, "commands_tick", c->commands_tick);
    tac_json_begin_array(line, "commands");
    for (int s = 0; c->commands_tick >= 0 && s < 2; s++)
        tac_json_text(line, NULL,
                      c->commands[s].lines.count ? c->commands[s].lines.items[0] : NULL);
    tac_json_end_array(line);
    if (c->state_tick < 0)
        tac_json_null(line, "difference");
    else
        tac_divergence_json(line, c->differing ? &c->difference : NULL, c->state_tick, c->hashes);
    if (c->differing) tac_json_int(line, "other_differences", c->differing - 1);
}

static void print_state(const comparison *c, tac_buffer *out)
{
    if (c->state_tick < 0) {
        tac_buffer_print(out, "  The state agrees from tick %d to %d.\n", c->first_tick,
                         c->last_tick);
    } else if (c->differing) {
        tac_buffer_print(out,
                         "  The state parts (A is 'expected', and B 'actual') in %" PRId64
                         " value%s, first:\n    ",
                         c->differing, c->differing == 1 ? "" : "s");
        tac_difference_print(&c->difference, out);
        tac_buffer_byte(out, '\n');
    } else {
        tac_buffer_print(
            out,
            "  The hashes part at tick %d: " TAC_HASH_FORMAT " and " TAC_HASH_FORMAT ".\n"
            "  To learn the field, run 'tactus replay expand' on each file with the build "
            "that recorded it.\n",
            c->state_tick, c->hashes[0], c->hashes[1]);
    }
}

static void print_text(const comparison *c, tac_replay *const replays[SIDES], tac_buffer *out)
{
    static const char *const headlines[] = {
        [DIVERGED_NEVER] = "The recordings are the same.",
        [DIVERGED_CONTENT] = "The content parted first.",
        [DIVERGED_COMMANDS] = "The commands parted first.",
        [DIVERGED_STATE] = "The state parted first, with the same content and commands.",
        [DIVERGED_LENGTH] = "The recordings differ only in length.",
    };
    tac_buffer_print(out, "%s\n", headlines[c->first]);
    tac_string_list_print(&c->content, "In B:", out);
    if (c->commands_tick >= 0)
        tac_buffer_print(out, "  The commands part at tick %d:\n", c->commands_tick);
    for (int s = 0; c->commands_tick >= 0 && s < 2; s++)
        tac_buffer_print(out, "    %c: %s\n", "AB"[s],
                         c -> commands[s].lines.count ? c->commands[s].lines.items[0]
                                                      : "(no more)");
    print_state(c, out);
    for (int s = 0; (c->first == DIVERGED_LENGTH || c->first == DIVERGED_STATE) && s < 2; s++) {
        tac_build build = tac_replay_header(replays[s])->build;
        tac_buffer_print(out, "  %c holds ticks %d to %d, from Tactus %s (%s, %s).\n", "AB"[s],
                         tac_replay_first_tick(replays[s]), tac_replay_last_tick(replays[s]),
                         build.version, build.compiler, build.architecture);
    }
}

/* Ticks whose hashes agree are compared no further, so damage to their state would go unseen. */
static bool warn_of_damage(tac_replay *const replays[SIDES], const char *const names[SIDES],
                           const tac_verify_desc *desc, tac_string_list *warnings, tac_error *error)
{
    for (int s = 0; s < SIDES; s++) {
        tac_chunk_scan scan;
        if (!tac_replay_scan_chunks(replays[s], &scan, desc, error)) return false;
        if (!scan.damage_count) continue;
        tac_error damage;
        tac_chunk_damaged(tac_replay_chunks(replays[s]), scan.damage, &damage);
        tac_string_list_add(warnings, "%s: %s", names[s], damage.message);
    }
    return true;
}

tac_report *tac_replay_compare(tac_replay *a, const char *a_name, tac_replay *b, const char *b_name,
                               const tac_verify_desc *desc, tac_error *error)
{
    tac_replay *const replays[SIDES] = {a, b};
    tac_report *report = tac_report_begin();
    comparison c;
    bool done =
        compare(replays, desc, &c, error) &&
        warn_of_damage(replays, (const char *[]){a_name, b_name}, desc, &report->warnings, error);
    if (done) {
        write_json(&c, &report->json);
        print_text(&c, replays, &report->text);
        tac_report_locate(report, c.state_tick >= 0 ? c.state_tick : c.commands_tick,
                          c.state_tick >= 0 && c.differing ? &c.difference : NULL);
    }
    tac_string_list_free(&c.content);
    for (int s = 0; s < SIDES; s++) tac_string_list_free(&c.commands[s]);
    return tac_report_end_if(report, done, !c.first);
}
