/* Writing, finding and deleting the files of saved matches. */
#include "source/saves.h"

#include <stdatomic.h>
#include <string.h>

#include "base/error.h"
#include "cli/replay_file.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/thread.h"
#include "settings/settings_file.h"

#define NOTES_SUFFIX ".json"

enum { NOTES_FORMAT = 1, MAX_NOTES_BYTES = 64 << 20 };
enum { POLL_NS = 50000000, PATIENCE_POLLS = 600 }; /* for the server to write the tick */

static const char *notes_path(const char *save, tac_buffer *path)
{
    tac_buffer_print(path, "%s" NOTES_SUFFIX, save);
    return tac_buffer_text(path);
}

json_t *save_notes_read(const char *save)
{
    tac_buffer path = {0};
    tac_buffer bytes = {0};
    tac_error error;
    json_t *notes = tac_file_read(notes_path(save, &path), MAX_NOTES_BYTES, &bytes, &error)
                        ? json_object_of_bytes(tac_buffer_bytes(&bytes), &error)
                        : NULL;
    tac_buffer_free(&path);
    tac_buffer_free(&bytes);
    return notes;
}

json_t *save_notes_create(const char *name)
{
    json_t *notes = json_pack("{si}", "format", NOTES_FORMAT);
    json_object_set_new(notes, name ? "name" : "autosave", name ? json_string(name) : json_true());
    return notes;
}

const char *save_notes_name(const json_t *notes)
{
    return json_string_value(json_object_get(notes, "name"));
}

bool save_notes_are_automatic(const json_t *notes)
{
    return json_is_true(json_object_get(notes, "autosave"));
}

/* --- Finding. */

typedef struct dated_path {
    const char *path;
    int64_t time_ns;
} dated_path;

static int newest_first(const void *a, const void *b)
{
    const dated_path *first = a;
    const dated_path *second = b;
    if (first->time_ns == second->time_ns) return strcmp(second->path, first->path);
    return first->time_ns < second->time_ns ? 1 : -1;
}

static void list_folder(const char *folder, tac_paths *paths, tac_arena *arena)
{
    tac_paths found = {0};
    tac_folder_list(folder, TAC_REPLAY_EXTENSION, &found, arena, NULL);
    dated_path *dated = TAC_ARENA_NEW(arena, dated_path, found.count + 1);
    for (int32_t i = 0; i < found.count; i++)
        dated[i] = (dated_path){found.items[i], tac_file_time_ns(found.items[i])};
    qsort(dated, (size_t)found.count, sizeof *dated, newest_first);
    for (int32_t i = 0; i < found.count; i++) TAC_APPEND(*paths, dated[i].path);
    free(found.items);
}

void user_replays_list(const char *folder, tac_paths *paths, tac_arena *arena)
{
    tac_buffer path = {0};
    tac_user_folder(folder, &path);
    list_folder(tac_buffer_text(&path), paths, arena);
    tac_buffer_free(&path);
}

/* Keeps only the paths of the saves that have this name, or with NULL, of the autosaves. */
static void keep_named(tac_paths *paths, const char *name)
{
    int32_t kept = 0;
    for (int32_t i = 0; i < paths->count; i++) {
        json_t *notes = save_notes_read(paths->items[i]);
        const char *own = save_notes_name(notes);
        if (name ? own && !strcmp(own, name) : !own && save_notes_are_automatic(notes))
            paths->items[kept++] = paths->items[i];
        json_decref(notes);
    }
    paths->count = kept;
}

bool save_name_is_taken(const char *name)
{
    tac_paths paths = {0};
    tac_arena arena = {0};
    user_replays_list("saves", &paths, &arena);
    keep_named(&paths, name);
    free(paths.items);
    tac_arena_free(&arena);
    return paths.count > 0;
}

bool save_delete(const char *save)
{
    tac_path_remove(save);
    if (tac_path_kind_of(save) != TAC_PATH_MISSING) return false;
    tac_buffer path = {0};
    tac_path_remove(notes_path(save, &path));
    tac_buffer_free(&path);
    return true;
}

/* --- Writing. */

struct save_job {
    tac_thread *thread; /* NULL if the work was done without one */
    atomic_bool is_done, is_cancelled;
    /* The rest belong to the thread until it is done. */
    char *replay;
    tac_buffer folder, path;
    json_t *notes;
    int32_t tick;
    tac_error error;
};

static bool wait_for_tick(save_job *job, tac_replay *replay)
{
    for (int32_t polls = 0; tac_replay_last_tick(replay) < job->tick; polls++) {
        if (polls == PATIENCE_POLLS || tac_replay_complete(replay) ||
            atomic_load(&job->is_cancelled))
            return TAC_FAIL(&job->error, TAC_ERROR_DISK, "the recording has fallen behind");
        tac_sleep_ns(POLL_NS);
        if (!tac_replay_refresh(replay, &job->error)) return false;
    }
    job->tick = tac_replay_last_tick(replay);
    return true;
}

/* The notes are written first, so that a save is never listed without its name. */
static bool write_files(save_job *job, const tac_replay *replay)
{
    tac_draft *draft = tac_draft_open(&(tac_draft_desc){{tac_buffer_text(&job->path)},
                                                        .finds_free_name = true,
                                                        .sidecar_suffix = NOTES_SUFFIX,
                                                        .is_durable = true},
                                      &job->error);
    if (!draft) return false;
    tac_buffer path = {0};
    const tac_sink sink = tac_draft_sink(draft);
    const tac_draft_desc notes = {{notes_path(tac_draft_path(draft), &path)}, .is_durable = true};
    char *text = json_dumps(job->notes, JSON_COMPACT | JSON_REAL_PRECISION(9));
    const bool has_notes = tac_replay_write_whole(replay, &sink, &job->error) &&
                           tac_draft_write_file(&notes, tac_bytes_of_text(text), &job->error);
    if (!has_notes) tac_draft_discard(draft);
    const bool is_saved = has_notes && tac_draft_commit(draft, &job->error);
    if (has_notes && !is_saved) tac_path_remove(notes.file.path);
    free(text);
    tac_buffer_free(&path);
    return is_saved;
}

/* The saves to replace are listed before the new one exists, and deleted only once it does. So two
 * windows that save under one name cannot each delete the other's. */
static void run_job(void *context)
{
    save_job *job = context;
    const char *name = save_notes_name(job->notes);
    tac_replay_file file = {0};
    tac_paths old = {0};
    tac_arena arena = {0};
    list_folder(tac_buffer_text(&job->folder), &old, &arena);
    keep_named(&old, name);
    const bool is_saved = !job->error.status &&
                          tac_replay_file_open(&file, job->replay, &job->error) &&
                          wait_for_tick(job, file.replay) && write_files(job, file.replay);
    for (int32_t i = name ? 0 : KEPT_AUTOSAVES - 1; is_saved && i < old.count; i++)
        save_delete(old.items[i]);
    if (!is_saved) job->tick = -1;
    tac_replay_file_close(&file);
    free(old.items);
    tac_arena_free(&arena);
    atomic_store(&job->is_done, true);
}

save_job *save_job_start(const char *replay, int32_t tick, json_t *notes)
{
    save_job *job = TAC_NEW(save_job);
    atomic_init(&job->is_done, false);
    atomic_init(&job->is_cancelled, false);
    job->replay = tac_duplicate(replay);
    job->notes = notes;
    job->tick = tick;
    tac_user_folder_make("saves", &job->folder, &job->error);
    tac_buffer_print(&job->path, "%s", tac_buffer_text(&job->folder));
    tac_print_time(&job->path, "%Y-%m-%d-%H%M%S" TAC_REPLAY_EXTENSION, 0);
    job->thread = tac_thread_start(run_job, job, NULL);
    if (!job->thread) run_job(job);
    return job;
}

bool save_job_is_done(const save_job *job) { return atomic_load(&job->is_done); }

void save_job_cancel(save_job *job) { atomic_store(&job->is_cancelled, true); }

int32_t save_job_finish(save_job *job, tac_error *error)
{
    if (job->thread) tac_thread_join(job->thread);
    const int32_t tick = job->tick;
    *error = job->error;
    json_decref(job->notes);
    tac_buffer_free(&job->folder);
    tac_buffer_free(&job->path);
    free(job->replay);
    free(job);
    return tick;
}
