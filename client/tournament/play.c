/* Playing one match of a tournament, and passing it between the parent and its worker. */
#include "play.h"

#include "cli/output.h"
#include "cli/watchdog.h"
#include <tactus/reflect.h>

enum { SECONDS_PER_HOUR = 3600 };

/* The output of a job. The outcome's message is in one of the other two members. */
typedef struct answer {
    outcome outcome;
    char first_failure[4 * TAC_LOG_TEXT_SIZE];
    tac_error error;
} answer;

bool play_arrange(match_setup *setup, const tac_content *content, tac_error *error)
{
    schedule *s = &setup->schedule;
    int32_t levels[TAC_MAX_SEATS];
    if (!tac_content_parse_levels(content, setup->level_text, levels, TAC_MAX_SEATS, error))
        return false;
    int32_t named = 1;
    for (const char *at = setup->level_text; at && *at; at++) named += *at == ',';
    if (!s->seats) s->seats = tac_min(tac_max(named, 2), TAC_MAX_SEATS);
    if (named > s->seats)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--ai-level names %d levels, for only %d seats",
                        named, s->seats);
    for (int32_t i = 0; i < s->seats; i++) {
        const char *name = levels[i] ? tac_content_level_name(content, levels[i]) : "random";
        s->levels[i] = (level){levels[i], tac_arena_duplicate(&s->arena, name)};
    }
    s->first_seed = setup->options.seed;
    if (!setup->options.ticks_given)
        setup->options.ticks =
            SECONDS_PER_HOUR * tac_world_tick_rate(tac_content_empty_world(content));
    return schedule_count(s, error);
}

static bool is_swept(const schedule *s, const char *name)
{
    for (int32_t i = 0; i < s->sweep_count; i++)
        if (!strcmp(s->sweeps[i].name, name)) return true;
    return false;
}

tac_content *play_load_point(const match_setup *setup, const tac_bundle *bundle, int32_t point,
                             tac_error *error)
{
    const schedule *s = &setup->schedule;
    tac_content_desc desc = tac_bundle_desc(bundle);
    TAC_ARRAY(tac_param) params = {0};
    for (int32_t i = 0; i < desc.param_count; i++)
        if (!is_swept(s, desc.params[i].name)) TAC_APPEND(params, desc.params[i]);
    for (int32_t i = 0; i < s->sweep_count; i++)
        TAC_APPEND(params, (tac_param){s->sweeps[i].name, schedule_value(s, point, i)});
    desc.params = params.items;
    desc.param_count = params.count;
    desc.natives = tac_extensions_natives(&setup->options.extensions);
    tac_content *content = tac_content_load(&desc, error);
    free(params.items);
    return content;
}

static void note_failed_asserts(tac_log log, answer *result)
{
    for (int32_t i = 0; i < log.count && !*result->first_failure; i++)
        if (log.messages[i].test)
            tac_log_message_format(&log.messages[i], TAC_FORMAT_SHORT, result->first_failure,
                                   sizeof result->first_failure);
    result->outcome.failed_asserts += log.failed_asserts;
}

static void play_out(const match_setup *setup, int32_t number, tac_match *match,
                     tac_recording *recording, tac_worker *worker, answer *result)
{
    const tac_world *world = tac_match_world(match);
    const char *names[TAC_MAX_SEATS];
    for (int32_t seat = 1; seat <= setup->schedule.seats; seat++) {
        level seated = schedule_level(&setup->schedule, number, seat);
        tac_match_set_computer(match, seat, seated.number);
        names[seat - 1] = seated.name;
    }
    tac_recording_start(recording, match, names);
    note_failed_asserts(tac_sim_log(tac_match_sim(match)), result);
    while (tac_world_tick(world) < setup->options.ticks && !tac_world_ended(world) &&
           !tac_recording_failed(recording)) {
        result->outcome.is_waiting = !tac_match_await_command(match);
        if (result->outcome.is_waiting || !tac_match_step(match, NULL)) break;
        note_failed_asserts(tac_sim_log(tac_match_sim(match)), result);
        tac_worker_progress(worker, tac_world_tick(world), setup->options.ticks);
    }
    note_failed_asserts(tac_match_take_computer_log(match), result);
    tac_print_notices(match, false);
}

/* Teams are read from the final state, since a scenario may set them itself. */
static void note_ending(tac_match *match, int32_t seats, outcome *result)
{
    const tac_world *world = tac_match_world(match);
    result->ticks = tac_world_tick(world);
    result->winner = tac_world_winner(world);
    result->hash = tac_match_hash(match);
    if (result->winner < 0 || result->winner > seats) result->winner = 0;
    for (int32_t seat = 1; result->winner && seat <= seats; seat++)
        if (tac_seats_are_friends(world, seat, result->winner))
            result->winners |= UINT64_C(1) << (seat - 1);
}

static bool play(match_setup *setup, const tac_content *content, int32_t number, tac_worker *worker,
                 answer *result)
{
    const schedule *s = &setup->schedule;
    tac_buffer path = {0};
    tac_recording *recording = NULL;
    if (s->replay_folder) schedule_print_replay(s, number, &path);
    setup->recording.path = s->replay_folder ? tac_buffer_text(&path) : NULL;
    tac_match *match =
        tac_match_create(&(tac_sim_desc){.content = content,
                                         .seed = schedule_seed(s, number),
                                         .seats = s->seats,
                                         .portable = setup->options.simd == TAC_SIMD_OFF},
                         &result->error);
    bool played =
        match && tac_recording_open(&recording, &setup->recording, "", false, &result->error);
    tac_watchdog *watchdog = tac_watchdog_create((tac_watchdog_desc){0});
    if (played) {
        tac_watchdog_watch(watchdog, match, recording);
        play_out(setup, number, match, recording, worker, result);
        tac_watchdog_watch(watchdog, NULL, NULL);
        note_ending(match, s->seats, &result->outcome);
        played = tac_recording_close(recording, &result->error);
    }
    tac_match_destroy(match);
    tac_watchdog_destroy(watchdog);
    tac_buffer_free(&path);
    return played;
}

void play_describe(const match_setup *setup, const tac_content *content, int32_t match,
                   tac_buffer *input)
{
    const tac_bundle *bundle = tac_content_bundle(content);
    size_t size = tac_bundle_write(bundle, NULL, 0);
    tac_buffer_varint(input, (uint32_t)match);
    tac_buffer_varint(input, (uint32_t)schedule_point(&setup->schedule, match));
    tac_buffer_byte(input, setup->recording.overwrite);
    input->size += tac_bundle_write(bundle, tac_buffer_reserve(input, size), size);
}

static tac_content *read_job(match_setup *setup, tac_bytes input, int32_t *match, tac_error *error)
{
    tac_cursor cursor = tac_cursor_of(input);
    *match = (int32_t)(tac_cursor_varint(&cursor) & INT32_MAX);
    int32_t point = (int32_t)(tac_cursor_varint(&cursor) & INT32_MAX);
    setup->recording.overwrite = tac_cursor_byte(&cursor);
    tac_bundle *bundle = tac_bundle_read((tac_bytes){cursor.at, cursor.left}, error);
    tac_natives natives = tac_extensions_natives(&setup->options.extensions);
    tac_content *content = NULL;
    if (bundle && !tac_bundle_modules_match(bundle, natives, NULL))
        tac_error_set(error, TAC_ERROR_VERSION, "a module has changed since the tournament began");
    else if (bundle)
        content = play_load_point(setup, bundle, point, error);
    tac_bundle_destroy(bundle);
    return content;
}

int play_work(void *context, tac_worker *worker, tac_bytes input, tac_buffer *output)
{
    match_setup *setup = context;
    answer result = {0};
    int32_t match = 0;
    tac_content *content = read_job(setup, input, &match, &result.error);
    bool played = content && play_arrange(setup, content, &result.error) &&
                  play(setup, content, match, worker, &result);
    tac_content_destroy(content);
    tac_buffer_append(output, &result, sizeof result);
    return played ? TAC_EXIT_SUCCESS : tac_exit_status(&result.error);
}

outcome play_outcome(const tac_job_result *job, tac_arena *arena)
{
    answer result = {0};
    bool answered = job->output.size == sizeof result;
    if (answered) memcpy(&result, job->output.data, sizeof result);
    if (job->crash)
        tac_error_set(&result.error, TAC_ERROR_CONTENT, "%s after tick %d", job->crash, job->done);
    else if (!answered || (job->status && !*result.error.message))
        tac_error_set(&result.error, TAC_ERROR_CONTENT, "exited with status %d after tick %d",
                      job->status, job->done);
    if (job->crash || job->status || !answered)
        return (outcome){OUTCOME_FAILED,
                         .message = tac_arena_duplicate(arena, result.error.message),
                         .status = tac_exit_status(&result.error)};
    result.outcome.kind = OUTCOME_PLAYED;
    result.outcome.message = tac_arena_duplicate(arena, result.first_failure);
    return result.outcome;
}
