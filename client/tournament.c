/* tactus tournament: many matches between computer players, and who won them. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/limits.h"
#include "cli/match.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "cli/recording.h"
#include "cli/watchdog.h"
#include "platform/files.h"
#include "platform/jobs.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "subcommands.h"
#include <tactus/reflect.h>

enum { SECONDS_PER_HOUR = 3600, MOST_SEEDS = 100000 };

/* The result of one match, which is the output of its job. */
typedef struct outcome {
    int32_t ticks, winner;
    uint64_t hash;
    bool is_waiting; /* it stopped because the game waits for a command that no player gives */
    int64_t failed_asserts;
    char first_failure[4 * TAC_LOG_TEXT_SIZE];
    tac_error error;
} outcome;

typedef struct record {
    int32_t played, won;
} record;

typedef struct tournament {
    tac_match_options options;
    tac_recording_options recording;
    const char *game, *level_text, *folder;
    int32_t seeds, seats, jobs;
    bool json;

    tac_content *content;
    int32_t levels[TAC_MAX_SEATS];
    int32_t turns; /* matches for each seed; the levels rotate by a seat for each */
    tac_progress progress;
    record by_level[TAC_MAX_SEATS], by_seat[TAC_MAX_SEATS];
    int32_t played, decided;
    int64_t ticks;
    int status;
} tournament;

static uint64_t seed_of(const tournament *t, int32_t match)
{
    return t->options.seed + (uint64_t)(match / t->turns);
}

static int32_t level_of(const tournament *t, int32_t match, int32_t seat)
{
    return t->levels[(seat - 1 + match % t->turns) % t->seats];
}

static const char *level_name(const tournament *t, int32_t level)
{
    return level ? tac_content_level_name(t->content, level) : "random";
}

static void name_replay(const tournament *t, int32_t match, tac_buffer *path)
{
    tac_buffer_print(path, "%s/seed-%" PRIu64 "-%c.tacreplay", t->folder, seed_of(t, match),
                     "abcdefghijklmnopqrstuvwxyz"[match % t->turns % 26]);
}

static bool is_unchanged_by(const tournament *t, int32_t turns)
{
    for (int32_t i = 0; i < t->seats; i++)
        if (t->levels[i] != t->levels[(i + turns) % t->seats]) return false;
    return true;
}

/* Chooses the seats, their levels and the tick limit, from the options and the content. */
static bool arrange(tournament *t, tac_error *error)
{
    if (!tac_content_parse_levels(t->content, t->level_text, t->levels, TAC_MAX_SEATS, error))
        return false;
    int32_t named = 1;
    for (const char *at = t->level_text; at && *at; at++) named += *at == ',';
    if (!t->seats) t->seats = tac_min(tac_max(named, 2), TAC_MAX_SEATS);
    if (named > t->seats)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--ai-level names %d levels, for only %d seats",
                        named, t->seats);
    for (t->turns = 1; !is_unchanged_by(t, t->turns);) t->turns++;
    if (t->turns > 26)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "different levels can take turns in at most 26 seats");
    if (!t->options.ticks_given)
        t->options.ticks =
            SECONDS_PER_HOUR * tac_world_tick_rate(tac_content_empty_world(t->content));
    return true;
}

static void note_failed_asserts(tac_log log, outcome *result)
{
    for (int32_t i = 0; i < log.count && !*result->first_failure; i++)
        if (log.messages[i].test)
            tac_log_message_format(&log.messages[i], TAC_FORMAT_SHORT, result->first_failure,
                                   sizeof result->first_failure);
    result->failed_asserts += log.failed_asserts;
}

static void play_out(const tournament *t, int32_t number, tac_match *match,
                     tac_recording *recording, tac_worker *worker, tac_watchdog *watchdog,
                     outcome *result)
{
    const tac_world *world = tac_match_world(match);
    const char *names[TAC_MAX_SEATS];
    for (int32_t seat = 1; seat <= t->seats; seat++) {
        tac_match_set_computer(match, seat, level_of(t, number, seat));
        names[seat - 1] = level_name(t, level_of(t, number, seat));
    }
    tac_recording_start(recording, match, names);
    tac_watchdog_watch(watchdog, match, recording);
    note_failed_asserts(tac_sim_log(tac_match_sim(match)), result);
    while (tac_world_tick(world) < t->options.ticks && !tac_world_ended(world) &&
           !tac_recording_failed(recording)) {
        result->is_waiting = !tac_match_await_command(match);
        if (result->is_waiting || !tac_match_step(match, NULL)) break;
        note_failed_asserts(tac_sim_log(tac_match_sim(match)), result);
        tac_worker_progress(worker, tac_world_tick(world), t->options.ticks);
    }
    note_failed_asserts(tac_match_take_computer_log(match), result);
    tac_watchdog_watch(watchdog, NULL, NULL);
    tac_print_notices(match, false);
}

static bool play(tournament *t, int32_t number, tac_worker *worker, outcome *result)
{
    tac_buffer path = {0};
    tac_recording *recording = NULL;
    name_replay(t, number, &path);
    t->recording.path = t->folder ? tac_buffer_text(&path) : NULL;
    tac_match *match =
        tac_match_create(&(tac_sim_desc){.content = t->content,
                                         .seed = seed_of(t, number),
                                         .seats = t->seats,
                                         .portable = t->options.simd == TAC_SIMD_OFF},
                         &result->error);
    bool played = match && tac_recording_open(&recording, &t->recording, "", false, &result->error);
    tac_watchdog *watchdog = tac_watchdog_create((tac_watchdog_desc){0});
    if (played) {
        play_out(t, number, match, recording, worker, watchdog, result);
        result->ticks = tac_world_tick(tac_match_world(match));
        result->winner = tac_world_winner(tac_match_world(match));
        result->hash = tac_match_hash(match);
        played = tac_recording_close(recording, &result->error);
    }
    tac_match_destroy(match);
    tac_watchdog_destroy(watchdog);
    tac_buffer_free(&path);
    return played;
}

/* A job's input is the number of its match, and the game as the parent read it. So every match is
 * of the same game, even if that came from a pipe or is edited during the tournament. */
static void describe(void *context, int32_t match, tac_buffer *input)
{
    const tac_bundle *bundle = tac_content_bundle(((tournament *)context)->content);
    size_t size = tac_bundle_write(bundle, NULL, 0);
    tac_buffer_varint(input, (uint32_t)match);
    input->size += tac_bundle_write(bundle, tac_buffer_reserve(input, size), size);
}

static bool read_job(tournament *t, tac_bytes input, int32_t *match, tac_error *error)
{
    tac_cursor cursor = tac_cursor_of(input);
    *match = (int32_t)(tac_cursor_varint(&cursor) & INT32_MAX);
    tac_bundle *bundle = tac_bundle_read((tac_bytes){cursor.at, cursor.left}, error);
    tac_natives natives = tac_extensions_natives(&t->options.extensions);
    if (bundle && !tac_bundle_modules_match(bundle, natives, NULL))
        tac_error_set(error, TAC_ERROR_VERSION, "a module has changed since the tournament began");
    else if (bundle)
        t->content = tac_bundle_load(bundle, natives, error);
    tac_bundle_destroy(bundle);
    return t->content;
}

static int work(void *context, tac_worker *worker, tac_bytes input, tac_buffer *output)
{
    tournament *t = context;
    outcome result = {0};
    int32_t match = 0;
    bool played = read_job(t, input, &match, &result.error) && arrange(t, &result.error) &&
                  play(t, match, worker, &result);
    tac_buffer_append(output, &result, sizeof result);
    return played ? TAC_EXIT_SUCCESS : tac_exit_status(&result.error);
}

static bool shares_the_win(const tournament *t, int32_t seat, int32_t winner)
{
    int32_t team = tac_content_team(t->content, seat);
    return winner && (seat == winner || (team && team == tac_content_team(t->content, winner)));
}

/* A level that holds several seats of a match plays it once, and wins it if any of them does. */
static void count(tournament *t, int32_t match, const outcome *result)
{
    bool played[TAC_MAX_SEATS] = {0};
    bool won[TAC_MAX_SEATS] = {0};
    for (int32_t seat = 1; seat <= t->seats; seat++) {
        t->by_seat[seat - 1].played++;
        t->by_seat[seat - 1].won += shares_the_win(t, seat, result->winner);
        played[level_of(t, match, seat)] = true;
        won[level_of(t, match, seat)] |= shares_the_win(t, seat, result->winner);
    }
    for (int32_t level = 0; level < TAC_MAX_SEATS; level++) {
        t->by_level[level].played += played[level];
        t->by_level[level].won += won[level];
    }
    t->played++;
    t->decided += result->winner != 0;
    t->ticks += result->ticks;
}

static void print_match(const tournament *t, int32_t match, const outcome *result)
{
    tac_buffer text = {0};
    if (!t->json) {
        for (int32_t seat = 1; seat <= t->seats; seat++)
            tac_buffer_print(&text, "%s%s", seat > 1 ? "," : "",
                             level_name(t, level_of(t, match, seat)));
        printf("seed %" PRIu64 ", %s: ", seed_of(t, match), tac_buffer_text(&text));
        if (result->winner)
            printf("seat %d (%s) wins at tick %d\n", result->winner,
                   level_name(t, level_of(t, match, result->winner)), result->ticks);
        else if (result->is_waiting)
            printf("no winner; at tick %d the game waits for a command that no player gives\n",
                   result->ticks);
        else
            printf("no winner by tick %d\n", result->ticks);
        if (result->failed_asserts)
            printf("  %" PRId64 " assert%s failed, first %s\n", result->failed_asserts,
                   result->failed_asserts == 1 ? "" : "s", result->first_failure);
        fflush(stdout);
        tac_buffer_free(&text);
        return;
    }
    tac_json line = tac_line_begin();
    tac_json_text(&line, "event", "match");
    tac_json_unsigned(&line, "seed", seed_of(t, match));
    tac_json_begin_array(&line, "levels");
    for (int32_t seat = 1; seat <= t->seats; seat++)
        tac_json_text(&line, NULL, level_name(t, level_of(t, match, seat)));
    tac_json_end_array(&line);
    tac_json_id(&line, "winner", result->winner);
    tac_json_int(&line, "ticks", result->ticks);
    tac_json_hash(&line, "hash", result->hash);
    tac_json_bool(&line, "waiting", result->is_waiting);
    tac_json_int(&line, "asserts_failed", result->failed_asserts);
    if (result->failed_asserts) tac_json_text(&line, "first_failure", result->first_failure);
    if (t->folder) name_replay(t, match, &text);
    tac_json_text(&line, "replay", t->folder ? tac_buffer_text(&text) : NULL);
    tac_line_print(&line);
    tac_buffer_free(&text);
}

static void finished(void *context, int32_t match, const tac_job_result *job)
{
    tournament *t = context;
    outcome result = {0};
    bool answered = job->output.size == sizeof result;
    if (answered) memcpy(&result, job->output.data, sizeof result);
    tac_progress_clear(&t->progress);
    if (job->crash)
        tac_error_set(&result.error, TAC_ERROR_CONTENT, "%s after tick %d", job->crash, job->done);
    else if (!answered)
        tac_error_set(&result.error, TAC_ERROR_CONTENT, "exited with status %d after tick %d",
                      job->status, job->done);
    if (job->crash || job->status || !answered) {
        tac_error_prefix(&result.error, "seed %" PRIu64, seed_of(t, match));
        t->status = tac_max(t->status, tac_print_failure(t->json, &result.error));
        return;
    }
    if (result.failed_asserts) t->status = tac_max(t->status, TAC_EXIT_NO);
    count(t, match, &result);
    print_match(t, match, &result);
}

static void waiting(void *context, int64_t thousandths)
{
    tournament *t = context;
    tac_progress_update(&t->progress, thousandths, 1000 * (int64_t)t->seeds * t->turns);
}

/* Returns one end of Wilson's 95% interval, which stays accurate for few matches and for rates near
 * 0 or 1. */
static double bound(record r, int side)
{
    const double z = 1.96;
    double n = r.played;
    double spread = z * sqrt(r.won * (n - r.won) / n + z * z / 4);
    return (r.won + z * z / 2 + side * spread) / (n + z * z);
}

static void print_record(tac_json *json, const char *name, record r)
{
    const double figures[] = {(double)r.won / r.played, bound(r, -1), bound(r, 1)};
    if (!json) {
        printf("  %-12s %5d of %-5d %5.1f%%   %5.1f%% to %.1f%%\n", name, r.won, r.played,
               100 * figures[0], 100 * figures[1], 100 * figures[2]);
        return;
    }
    static const char *const keys[] = {"rate", "low", "high"};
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

static void print_standings(const tournament *t)
{
    tac_json line = t->json ? tac_line_begin() : (tac_json){0};
    tac_json *json = t->json ? &line : NULL;
    if (json) {
        tac_json_int(json, "matches", t->played);
        tac_json_int(json, "decided", t->decided);
        tac_json_int(json, "mean_ticks", t->ticks / t->played);
        tac_json_begin_object(json, "levels");
    } else {
        printf("\n%d of %d matches had a winner; they lasted %" PRId64 " ticks on average.\n"
               "  %-12s %14s %6s   95%% interval\n",
               t->decided, t->played, t->ticks / t->played, "", "won      ", "rate");
    }
    for (int32_t level = 0; t->turns > 1 && level < TAC_MAX_SEATS; level++)
        if (t->by_level[level].played) print_record(json, level_name(t, level), t->by_level[level]);
    if (json) tac_json_end_object(json);
    if (json) tac_json_begin_object(json, "seats");
    for (int32_t seat = 1; seat <= t->seats; seat++) {
        char name[24];
        snprintf(name, sizeof name, "%s%d", json ? "" : "seat ", seat);
        print_record(json, name, t->by_seat[seat - 1]);
    }
    if (json) tac_json_end_object(json);
    if (json) tac_line_print(json);
}

/* Checks every replay's name before any match is played. Otherwise some matches could fail to open
 * their files, and the rates would cover only the rest. */
static bool check_names_are_free(const tournament *t, tac_error *error)
{
    tac_buffer path = {0};
    bool are_free = true;
    for (int32_t match = 0; are_free && match < t->seeds * t->turns; match++) {
        path.size = 0;
        name_replay(t, match, &path);
        are_free = tac_path_kind_of(tac_buffer_text(&path)) == TAC_PATH_MISSING ||
                   tac_fail_file_exists(error, tac_buffer_text(&path));
    }
    tac_buffer_free(&path);
    return are_free;
}

static bool prepare(tournament *t, tac_error *error)
{
    t->content = tac_game_open(t->game, &t->options, NULL, NULL, error);
    if (!t->content || !arrange(t, error)) return false;
    tac_sim *trial = tac_sim_create(
        &(tac_sim_desc){.content = t->content, .seed = t->options.seed, .seats = t->seats}, error);
    bool starts = trial;
    tac_sim_destroy(trial);
    if (!starts || !t->folder) return starts;
    return tac_folder_make(t->folder, error) &&
           (t->recording.overwrite || check_names_are_free(t, error));
}

static bool run(tournament *t, const tac_arguments *arguments, tac_error *error)
{
    if (!prepare(t, error)) return false;
    t->progress = tac_progress_begin("tactus tournament");
    tac_words command = {0};
    TAC_APPEND(command, "tournament");
    tac_arguments_repeat(arguments, &command);
    bool ran = tac_jobs_run(&(tac_jobs_desc){t->seeds * t->turns, t->jobs, 0, command.items, t,
                                             describe, work, finished, waiting},
                            error);
    free(command.items);
    tac_progress_clear(&t->progress);
    if (ran && t->played) print_standings(t);
    if (ran && t->played && t->folder && !t->json) printf("The replays are in %s.\n", t->folder);
    return ran;
}

int tactus_tournament(tac_arguments *arguments)
{
    tournament t = {.folder = "tournament", .seeds = 20, .jobs = tac_processor_count()};
    tac_match_options_init(&t.options);
    t.recording.tracks = TAC_TRACKS_COMMANDS;
    const tac_option options[] = {
        {"--seeds", "N", "How many seeds to play, counting on from --seed (default: 20).",
         .number = &t.seeds, .low = 1, .high = MOST_SEEDS},
        {"--ai", "N", "The seats of each match (default: 2, or one for each level).",
         .number = &t.seats, .low = 1, .high = TAC_MAX_SEATS},
        {"--ai-level", "LEVEL", TAC_LEVELS_HELP, .text = &t.level_text},
        {"--jobs", "N", "How many matches to play at once (default: one for each processor).",
         .number = &t.jobs, .low = 1, .high = 1024},
        {"--replays", "FOLDER", "Where to keep the replays (default: tournament).",
         .text = &t.folder},
        {"--tracks", "all|commands|none", "What to record of each match (default: commands).",
         .choice = &t.recording.tracks},
        {"--overwrite", .help = "Replace replays that are there already.",
         .flag = &t.recording.overwrite},
        {"", .table = t.options.content_table},
        {"", .table = t.options.match_table},
        {"", .table = t.options.engine_table},
        {0},
    };
    const tac_usage usage = {
        "tactus tournament",
        "GAME",
        1,
        1,
        "Plays many matches between computer players, and reports how often each level and each "
        "seat "
        "won. Different levels swap sides, so each seed is played once for each seating. A match "
        "that "
        "has no winner after --ticks, or an hour of game time, is won by nobody.",
        "  tactus tournament skirmish --ai-level hard,normal\n"
        "  tactus tournament skirmish --scenario fords --seeds 100 --tracks none\n",
        options};
    tac_error error;
    if (tac_options_parse(&usage, arguments)) {
        t.game = arguments->words[0];
        t.json = arguments->json;
        if (t.recording.tracks == TAC_TRACKS_NONE) t.folder = NULL;
        if (!tac_worker_serve(work, &t, &t.status) && !run(&t, arguments, &error))
            t.status = tac_print_failure(t.json, &error);
    } else {
        t.status = arguments->status;
    }
    tac_content_destroy(t.content);
    tac_match_options_free(&t.options);
    return t.status;
}
