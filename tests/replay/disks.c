/* Recording to real files: through a crash, a disk that stalls and one that fills. */
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/recording.h"
#include "platform/async_writer.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/paths.h"
#include "replay/recorder.h"
#include "tape.h"
#include <tactus/kit.h>

typedef struct place {
    char *folder;
    tac_buffer path;
} place;

static const char *make_place(place *p)
{
    *p = (place){tac_folder_make_temporary(NULL)};
    tac_buffer_print(&p->path, "%s/test.tacreplay", p->folder);
    return tac_buffer_text(&p->path);
}

static void remove_place(place *p)
{
    tac_path_remove(tac_buffer_text(&p->path));
    tac_path_remove(p->folder);
    tac_buffer_free(&p->path);
    free(p->folder);
}

static tac_recording *start_recording(const char *path, tac_match *match, bool live)
{
    tac_recording *recording = NULL;
    if (!tac_recording_open(&recording, &(tac_recording_options){path}, "", live, NULL)) abort();
    tac_recording_start(recording, match, NULL);
    return recording;
}

static void assert_fatal_tick(tape *t)
{
    tac_replay *replay = tape_open(t);
    tac_replay_ending ending;
    cr_assert(tac_replay_read_ending(replay, &ending, NULL));
    cr_assert(ending.crashed && !tac_replay_complete(replay));
    cr_assert_eq(ending.last.tick, 26);
    cr_assert_eq(ending.fatal.tick, 27);
    cr_assert_eq(ending.fatal.command_count, 1);
    cr_assert_eq(ending.fatal.commands[0].arguments[0], 27);
    tac_replay_close(replay);
}

static void assert_crash_is_recorded(const char *component, int signal_number, bool live)
{
    place p;
    const char *path = make_place(&p);
    tac_content *content = load_planted(component);
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(signal_number, SIG_DFL);
        tac_match *match = tac_match_create(&(tac_sim_desc){content, 1, 1}, NULL);
        start_recording(path, match, live);
        for (int32_t tick = 1; tick < 100; tick++) {
            tac_match_give(match, &(tac_command){TAC_COMMAND_FIRST_DECLARED, 1, .argument_count = 1,
                                                 .arguments = {tick}});
            tac_match_step(match, NULL);
        }
        _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);

    tape t = {0};
    tape stripped = {0};
    cr_assert(tac_file_read(path, 1 << 20, &t.bytes, NULL));
    assert_fatal_tick(&t);
    tac_replay *replay = tape_open(&t);
    cr_assert(tac_replay_seek(replay, 26, NULL));
    cr_assert(tape_copy(replay, 0, 26, true, &stripped));
    assert_fatal_tick(&stripped);

    /* Verifying it meets the same crash. */
    child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(signal_number, SIG_DFL);
        _exit(tac_replay_verify(replay, &(tac_verify_desc){planted_natives()}, NULL));
    }
    waitpid(child, &status, 0);
    cr_assert(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
    tac_replay_close(replay);
    tac_buffer_free(&stripped.bytes);
    tac_buffer_free(&t.bytes);
    tac_content_destroy(content);
    remove_place(&p);
}

Test(disks, an_abort_leaves_the_fatal_ticks_commands)
{
    assert_crash_is_recorded("Aborts", SIGABRT, false);
}
Test(disks, a_segfault_leaves_the_fatal_ticks_commands)
{
    assert_crash_is_recorded("Segfaults", SIGSEGV, true);
}

Test(disks, a_replay_whose_fatal_tick_is_damaged_is_not_continued)
{
    tape t = {0};
    tac_sim *sim = start_sim(load_bank(), 1, 1);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){tape_sink(&t), sim});
    tac_recorder_add_fatal(recorder, NULL, 0);
    cr_assert(tac_recorder_finish(recorder, NULL));
    t.bytes.data[t.bytes.size - 1] ^= 1;
    place p;
    const char *path = make_place(&p);
    cr_assert(tac_file_write(path, tac_buffer_bytes(&t.bytes), false, NULL));

    tac_replay *replay = tape_open(&t);
    tac_recording *recording = NULL;
    tac_error error;
    cr_assert_not(
        tac_recording_reopen(&recording, &(tac_recording_options){0}, path, replay, &error));
    cr_assert_eq(error.status, TAC_ERROR_MALFORMED);
    tac_replay_close(replay);
    tac_buffer_free(&t.bytes);
    end_sim(sim);
    remove_place(&p);
}

typedef struct drain {
    int descriptor;
    tape tape;
} drain;

static void *drain_pipe(void *context)
{
    drain *d = context;
    for (ssize_t got = 1; got > 0; d->tape.bytes.size += got > 0 ? (size_t)got : 0)
        got = read(d->descriptor, tac_buffer_reserve(&d->tape.bytes, 1 << 16), 1 << 16);
    return NULL;
}

/* The disk is a pipe that nobody reads until the match is over. A tick that waited would hang. */
Test(disks, a_stalled_disk_costs_state_and_never_a_tick)
{
    enum { TICKS = 400 };
    place p;
    const char *path = make_place(&p);
    cr_assert_eq(mkfifo(path, 0600), 0);
    drain d = {open(path, O_RDONLY | O_NONBLOCK)};
    tac_content *content =
        load_xml("<game name='noise'><components><component name='N'>"
                 "<field name='n' type='int'/><set field='n' to='random(0, 2000000000)'/>"
                 "</component></components>"
                 "<types><type name='t'><component class='N'/></type></types>"
                 "<scenario name='s'><spawn type='t' count='15000'/></scenario></game>");
    tac_match *match = tac_match_create(&(tac_sim_desc){content, 1}, NULL);
    tac_recording *recording = start_recording(path, match, true);
    for (int32_t tick = 1; tick <= TICKS; tick++) cr_assert(tac_match_step(match, NULL));

    pthread_t thread;
    fcntl(d.descriptor, F_SETFL, 0);
    cr_assert_eq(pthread_create(&thread, NULL, drain_pipe, &d), 0);
    cr_assert(tac_recording_close(recording, NULL));
    pthread_join(thread, NULL);
    close(d.descriptor);

    tac_verify_result result = tape_check(&d.tape, (tac_verify_desc){tac_kit()});
    cr_assert(!result.finding && result.complete);
    cr_assert_eq(result.ticks, TICKS);
    cr_assert_eq(result.hash, tac_match_hash(match));
    cr_assert(result.scan.ticks_with_state > 100 && result.scan.ticks_with_state < 350);
    tac_verify_result_free(&result);
    tac_buffer_free(&d.tape.bytes);
    tac_match_destroy(match);
    tac_content_destroy(content);
    remove_place(&p);
}

static void wait_for_failure(tac_async_writer *writer, bool failed)
{
    for (int i = 0; (tac_async_writer_status_of(writer).failure.status != TAC_OK) != failed; i++) {
        cr_assert_lt(i, 6000);
        tac_sleep_ns(10000000);
    }
}

Test(disks, a_full_disk_that_recovers_loses_no_command)
{
    place p;
    const char *path = make_place(&p);
    struct rlimit unlimited;
    getrlimit(RLIMIT_FSIZE, &unlimited);
    tac_async_writer *writer =
        tac_async_writer_open(&(tac_async_writer_desc){{{path}}, .live = true}, NULL);
    tac_sim *sim = start_sim(load_bank(), 1, 1);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){500, unlimited.rlim_max});
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){tac_async_writer_sink(writer), sim});
    wait_for_failure(writer, true);
    for (int32_t tick = 1; tick <= 60; tick++) {
        if (tick == 41) {
            setrlimit(RLIMIT_FSIZE, &unlimited);
            wait_for_failure(writer, false);
        }
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL) && tac_async_writer_finish(writer, true, NULL));
    tac_async_writer_destroy(writer);

    tape t = {0};
    cr_assert(tac_file_read(path, 1 << 20, &t.bytes, NULL));
    tac_verify_result result = tape_check(&t, (tac_verify_desc){0});
    cr_assert(!result.finding && result.ticks == 60);
    cr_assert_eq(result.scan.ticks_with_state, 1 + 20);
    tac_verify_result_free(&result);
    tac_buffer_free(&t.bytes);
    end_sim(sim);
    remove_place(&p);
}

Test(disks, a_match_that_never_starts_leaves_no_file_and_spares_an_old_one)
{
    place p;
    const char *path = make_place(&p);
    tac_recording *recording = NULL;
    cr_assert(tac_recording_open(&recording, &(tac_recording_options){path}, "", true, NULL));
    cr_assert(tac_recording_close(recording, NULL));
    cr_assert_eq(tac_path_kind_of(path), TAC_PATH_MISSING);

    tac_draft *draft = tac_draft_create(path, false, NULL);
    tac_draft_sink(draft).write(draft, (tac_bytes){(const uint8_t *)"old", 3}, NULL);
    cr_assert_eq(tac_path_kind_of(path), TAC_PATH_MISSING);
    cr_assert(tac_draft_commit(draft, NULL));
    cr_assert(tac_recording_open(&recording, &(tac_recording_options){path, .overwrite = true}, "",
                                 true, NULL));
    cr_assert(tac_recording_close(recording, NULL));
    tac_buffer bytes = {0};
    cr_assert(tac_file_read(path, 100, &bytes, NULL));
    cr_assert_str_eq(tac_buffer_text(&bytes), "old");
    tac_buffer_free(&bytes);
    remove_place(&p);
}
