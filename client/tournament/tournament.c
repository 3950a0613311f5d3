/* tactus tournament: many matches between computer players, and who won them. */
#include "../subcommands.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"
#include "play.h"
#include "report.h"
#include "results.h"

typedef struct tournament {
    match_setup setup;
    const char *game, *results_folder;
    shard shard;
    bool is_sharded, json;
    int32_t jobs;

    tac_content *content; /* of the first point */
    int32_t size;         /* the number of matches in the shard */
    outcome *outcomes;    /* by place in the shard */
    tac_ints unplayed;    /* the place of each job's match */
    int32_t reported;     /* the places before this are in the report */
    report *report;
    tac_draft *results; /* NULL if there is no results file, or if it cannot be written */
    tac_progress progress;
    int status;
} tournament;

/* --- Loading the game. */

static int compare_names(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return strncmp(a, b, length + (a[length] == '='));
}

/* Sorts NAME=VALUE words by name, so that their order makes no other tournament. The sort is
 * stable, since the last value for a name counts. */
static void sort_params(tac_words *params)
{
    for (int32_t i = 1; i < params->count; i++) {
        const char *word = params->items[i];
        int32_t at = i;
        for (; at > 0 && compare_names(params->items[at - 1], word) > 0; at--)
            params->items[at] = params->items[at - 1];
        params->items[at] = word;
    }
}

static bool load_first_point(tournament *t, tac_error *error)
{
    schedule *s = &t->setup.schedule;
    tac_words *params = &t->setup.options.params;
    sort_params(params);
    const int32_t given = params->count;
    for (int32_t i = 0; i < s->sweep_count; i++) {
        for (int32_t p = 0; p < given; p++)
            if (!compare_names(s->sweeps[i].word, params->items[p]))
                return TAC_FAIL(error, TAC_ERROR_USAGE, "both --param and --sweep name %s",
                                s->sweeps[i].name);
        tac_buffer word = {0};
        tac_buffer_print(&word, "%s=%s", s->sweeps[i].name, s->sweeps[i].values[0]);
        TAC_APPEND(*params, tac_arena_duplicate(&s->arena, tac_buffer_text(&word)));
        tac_buffer_free(&word);
    }
    t->content = tac_game_open(t->game, &t->setup.options, NULL, NULL, error);
    params->count = given;
    return t->content;
}

/* Starts a match at a point, so that a mistake there is found before any match is played. */
static bool try_point(const tournament *t, int32_t point, tac_error *error)
{
    const schedule *s = &t->setup.schedule;
    tac_content *content =
        point ? play_load_point(&t->setup, tac_content_bundle(t->content), point, error)
              : t->content;
    const tac_sim_desc desc = {.content = content, .seed = s->first_seed, .seats = s->seats};
    tac_sim *trial = content ? tac_sim_create(&desc, error) : NULL;
    bool starts = trial;
    tac_sim_destroy(trial);
    if (point) tac_content_destroy(content);
    if (!starts && s->sweep_count) {
        tac_buffer name = {0};
        schedule_print_point(s, point, &name);
        tac_error_prefix(error, "with %s", tac_buffer_text(&name));
        tac_buffer_free(&name);
    }
    return starts;
}

/* --- The results file. */

static bool write_durably(tac_draft *draft, const tac_buffer *text, tac_error *error)
{
    return tac_draft_write(draft, tac_buffer_bytes(text), error) == text->size &&
           tac_draft_sync(draft, error);
}

/* Takes over the matches that an earlier run played. Those that failed are played again, since a
 * job that is being killed may see its workers die first. */
static bool adopt(tournament *t, const shard_results *own, const shard_results *found,
                  tac_error *error)
{
    if (found->identity != own->identity) {
        tac_buffer difference = {0};
        results_print_difference(found, own, &difference);
        tac_error_set(error, TAC_ERROR_USAGE,
                      "%s is from another tournament: %s. Remove it, or give another --results",
                      found->path, tac_buffer_text(&difference));
        tac_buffer_free(&difference);
        return false;
    }
    if (found->shard.number != t->shard.number)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s holds the results of shard %d/%d", found->path,
                        found->shard.number, found->shard.count);
    for (int32_t i = 0; i < found->matches.count; i++) {
        outcome result = found->matches.items[i].outcome;
        if (result.kind != OUTCOME_PLAYED) continue;
        result.message = tac_arena_duplicate(&t->setup.schedule.arena, result.message);
        t->outcomes[found->matches.items[i].match / t->shard.count] = result;
    }
    return true;
}

/* Reads the file if it is there. `header` is the first line that it should have. */
static bool resume(tournament *t, const char *path, const tac_buffer *header, tac_error *error)
{
    if (tac_path_kind_of(path) == TAC_PATH_MISSING) return true;
    results_list shards = {0};
    bool is_own = results_parse(tac_buffer_bytes(header), path, &shards, error) &&
                  results_read(path, &shards, error);
    for (int32_t i = 1; is_own && i < shards.count; i++)
        is_own = adopt(t, &shards.items[0], &shards.items[i], error);
    /* The earlier run may have begun the replay of a match that it did not finish. */
    t->setup.recording.overwrite |= shards.count > 1;
    results_free(&shards);
    return is_own;
}

/* Checks every replay's name before any match is played. Otherwise some matches could fail to open
 * their files, and the rates would cover only the rest. */
static bool prepare_replays(const tournament *t, tac_error *error)
{
    const schedule *s = &t->setup.schedule;
    if (!s->replay_folder) return true;
    tac_buffer path = {0};
    bool are_free = tac_folder_make(s->replay_folder, error);
    for (int32_t place = 0; are_free && !t->setup.recording.overwrite && place < t->size; place++) {
        path.size = 0;
        schedule_print_replay(s, shard_job(t->shard, place), &path);
        are_free = tac_path_kind_of(tac_buffer_text(&path)) == TAC_PATH_MISSING ||
                   tac_fail_file_exists(error, tac_buffer_text(&path));
    }
    tac_buffer_free(&path);
    return are_free;
}

/* The draft is opened before the old file is read, which keeps a second run of the shard out. It
 * replaces the old file in one step, with the lines that were whole. */
static bool prepare_results(tournament *t, tac_error *error)
{
    tac_buffer path = {0};
    tac_buffer text = {0};
    tac_buffer_print(&path, "%s/shard-%d-of-%d" RESULTS_EXTENSION, t->results_folder,
                     t->shard.number, t->shard.count);
    results_print_header(&t->setup.schedule, t->shard, t->content, &t->setup.options, &text);
    const tac_draft_desc desc = {{tac_buffer_text(&path), TAC_IF_EXISTS_REPLACE},
                                 .is_durable = true};
    t->results = tac_folder_make(t->results_folder, error) ? tac_draft_open(&desc, error) : NULL;
    bool is_ready = t->results &&
                    (!tac_draft_is_device(t->results) ||
                     TAC_FAIL(error, TAC_ERROR_USAGE, "%s is not a file", desc.file.path)) &&
                    resume(t, desc.file.path, &text, error) && prepare_replays(t, error);
    for (int32_t place = 0; place < t->size; place++)
        if (t->outcomes[place].kind == OUTCOME_PLAYED)
            results_print_match(shard_job(t->shard, place), &t->outcomes[place], &text);
    is_ready =
        is_ready && write_durably(t->results, &text, error) && tac_draft_publish(t->results, error);
    tac_buffer_free(&text);
    tac_buffer_free(&path);
    return is_ready;
}

/* After a failure nothing more is written, so that only the file's last line can be cut short. */
static void save(tournament *t, int32_t place)
{
    tac_error error;
    tac_buffer line = {0};
    results_print_match(shard_job(t->shard, place), &t->outcomes[place], &line);
    if (!write_durably(t->results, &line, &error)) {
        t->status = tac_print_failure(t->json, &error);
        tac_draft_discard(t->results);
        t->results = NULL;
    }
    tac_buffer_free(&line);
}

/* --- Playing. */

static void describe(void *context, int32_t job, tac_buffer *input)
{
    const tournament *t = context;
    play_describe(&t->setup, t->content, shard_job(t->shard, t->unplayed.items[job]), input);
}

static int work(void *context, tac_worker *worker, tac_bytes input, tac_buffer *output)
{
    return play_work(&((tournament *)context)->setup, worker, input, output);
}

/* Matches finish in any order, but are reported in theirs. */
static void report_finished(tournament *t)
{
    for (; t->reported < t->size && t->outcomes[t->reported].kind != OUTCOME_PENDING; t->reported++)
        report_add(t->report, shard_job(t->shard, t->reported), &t->outcomes[t->reported]);
}

static void finished(void *context, int32_t job, const tac_job_result *result)
{
    tournament *t = context;
    int32_t place = t->unplayed.items[job];
    t->outcomes[place] = play_outcome(result, &t->setup.schedule.arena);
    tac_progress_clear(&t->progress);
    if (t->results) save(t, place);
    report_finished(t);
}

static void waiting(void *context, int64_t thousandths)
{
    tournament *t = context;
    tac_progress_update(&t->progress, thousandths, 1000 * (int64_t)t->unplayed.count);
}

static bool prepare(tournament *t, tac_error *error)
{
    const schedule *s = &t->setup.schedule;
    if (!load_first_point(t, error) || !play_arrange(&t->setup, t->content, error)) return false;
    for (int32_t point = 0; point < s->points; point++)
        if (!try_point(t, point, error)) return false;
    shard_warn_if_empty(t->shard, s->matches, "matches");
    t->size = shard_size(t->shard, s->matches);
    t->outcomes = tac_allocate((size_t)t->size + 1, sizeof(outcome));
    return t->results_folder ? prepare_results(t, error) : prepare_replays(t, error);
}

static bool run(tournament *t, const tac_arguments *arguments, tac_error *error)
{
    for (int32_t place = 0; place < t->size; place++)
        if (t->outcomes[place].kind == OUTCOME_PENDING) TAC_APPEND(t->unplayed, place);
    t->report = report_begin(&t->setup.schedule, t->json);
    report_finished(t);
    t->progress = tac_progress_begin("tactus tournament");
    tac_words command = {0};
    TAC_APPEND(command, "tournament");
    tac_arguments_repeat(arguments, &command);
    bool ran =
        tac_jobs_run(&(tac_jobs_desc){t->unplayed.count, t->jobs, 0, command.items, t, describe,
                                      work, finished, waiting, .is_unordered = true},
                     error);
    free(command.items);
    tac_progress_clear(&t->progress);
    t->status = tac_max(t->status, report_end(t->report, ran));
    return ran;
}

int tactus_tournament(tac_arguments *arguments)
{
    tournament t = {.setup.schedule = {.seeds = 20, .replay_folder = "tournament"},
                    .shard = SHARD_WHOLE,
                    .jobs = tac_processor_count()};
    match_setup *setup = &t.setup;
    tac_match_options_init(&setup->options);
    setup->recording.tracks = TAC_TRACKS_COMMANDS;
    const tac_option options[] = {
        {"--seeds", "N", "How many seeds to play, counting on from --seed (default: 20).",
         .number = &setup->schedule.seeds, .low = 1, .high = MAX_SEEDS},
        {"--ai", "N", "The seats of each match (default: 2, or one for each level).",
         .number = &setup->schedule.seats, .low = 1, .high = TAC_MAX_SEATS},
        {"--ai-level", "LEVEL", TAC_LEVELS_HELP, .text = &setup->level_text},
        {"--sweep", "NAME=A,B,C",
         "Play every seed with each of these values of a parameter. If it is repeated, every "
         "combination is played.",
         .take = schedule_add_sweep, .context = &setup->schedule},
        {"--jobs", "N", "How many matches to play at once (default: one for each processor).",
         .number = &t.jobs, .low = 1, .high = 1024},
        {"--shard", "I/N",
         "Play only the Ith of N shares of the matches, counting from 1, for 'tactus merge'.",
         .take = shard_parse, .context = &t.shard, .given = &t.is_sharded},
        {"--results", "FOLDER",
         "Save each match's result there, and go on from any that are there already (default "
         "with --shard: results).",
         .text = &t.results_folder},
        {"--replays", "FOLDER", "Where to keep the replays (default: tournament).",
         .text = &setup->schedule.replay_folder},
        {"--tracks", "all|commands|none", "What to record of each match (default: commands).",
         .choice = &setup->recording.tracks},
        {"--overwrite", .help = "Replace replays that are there already.",
         .flag = &setup->recording.overwrite},
        {"", .table = setup->options.content_table},
        {"", .table = setup->options.match_table},
        {"", .table = setup->options.engine_table},
        {0},
    };
    const tac_usage usage = {
        "tactus tournament",
        "GAME",
        1,
        1,
        "Plays many matches between computer players, and reports how often each level and each "
        "seat won. Different levels swap sides, so each seed is played once for each seating. A "
        "match that has no winner after --ticks, or an hour of game time, is won by nobody.",
        "  tactus tournament skirmish --ai-level hard,normal\n"
        "  tactus tournament skirmish --scenario fords --seeds 100 --tracks none\n"
        "  tactus tournament cards --ai-level expert,random --sweep goal=50,100 --shard 3/8\n",
        options};
    tac_error error;
    if (tac_options_parse(&usage, arguments)) {
        t.game = arguments->words[0];
        t.json = arguments->json;
        if (setup->recording.tracks == TAC_TRACKS_NONE) setup->schedule.replay_folder = NULL;
        if (t.is_sharded && !t.results_folder) t.results_folder = "results";
        if (!tac_worker_serve(work, &t, &t.status) &&
            (!prepare(&t, &error) || !run(&t, arguments, &error)))
            t.status = tac_print_failure(t.json, &error);
    } else {
        t.status = arguments->status;
    }
    tac_draft_discard(t.results);
    free(t.unplayed.items);
    free(t.outcomes);
    tac_content_destroy(t.content);
    tac_arena_free(&setup->schedule.arena);
    tac_match_options_free(&setup->options);
    return t.status;
}
