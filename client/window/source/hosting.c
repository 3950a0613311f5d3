/* Starting tactus-server, and reading its events. */
#include "source/hosting.h"

#include <jansson.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/replay_file.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/process.h"

enum { MAX_EVENTS_BYTES = 16 << 20 };

static tac_draft *open_user_file(const char *folder, const char *ending, tac_file_access access,
                                 tac_error *error)
{
    tac_buffer path = {0};
    bool made = tac_user_folder_make(folder, &path, error);
    tac_print_time(&path, "%Y-%m-%d-%H%M%S", 0);
    tac_buffer_print(&path, "%s", ending);
    tac_draft_desc desc = {{tac_buffer_text(&path), .access = access}, .finds_free_name = true};
    tac_draft *draft = made ? tac_draft_open(&desc, error) : NULL;
    tac_buffer_free(&path);
    return draft;
}

tac_draft *user_draft_create(const char *folder, const char *ending, tac_error *error)
{
    return open_user_file(folder, ending, TAC_ACCESS_USUAL, error);
}

/* The server makes the file, so this only finds a name that is free now. */
static char *choose_replay_path(tac_error *error)
{
    tac_draft *draft = user_draft_create("replays", TAC_REPLAY_EXTENSION, error);
    char *path = draft ? tac_duplicate(tac_draft_path(draft)) : NULL;
    tac_draft_discard(draft);
    return path;
}

/* Makes the two empty files that the server appends to. */
static bool make_logs(hosting *h, tac_error *error)
{
    tac_draft *log = open_user_file("logs", ".log", TAC_ACCESS_PRIVATE, error);
    if (!log) return false;
    h->log = tac_duplicate(tac_draft_path(log));
    if (!tac_draft_commit(log, error)) return false;
    tac_buffer path = {0};
    tac_buffer_print(&path, "%.*s.jsonl", (int)(strlen(h->log) - strlen(".log")), h->log);
    tac_draft *events = tac_draft_open(
        &(tac_draft_desc){{tac_buffer_text(&path), .access = TAC_ACCESS_PRIVATE}, true}, error);
    tac_buffer_free(&path);
    if (!events) return false;
    h->events = tac_duplicate(tac_draft_path(events));
    return tac_draft_commit(events, error);
}

bool hosting_start(hosting *h, const char *replay, const char *password, const tac_words *options,
                   tac_error *error)
{
    TAC_ASSERT(!h->server && password);
    h->replay = replay ? tac_duplicate(replay) : choose_replay_path(error);
    if (!h->replay || !make_logs(h, error)) return false;

    tac_buffer program = {0};
    tac_sibling_program("../server", "tactus-server", &program);
    tac_words all = {0};
    const char *const first[] = {tac_buffer_text(&program), "--json", "--record", h->replay};
    for (int32_t i = 0; i < TAC_COUNT(first); i++) TAC_APPEND(all, first[i]);
    for (int32_t i = 0; i < options->count; i++) TAC_APPEND(all, options->items[i]);
    TAC_APPEND(all, NULL);
    /* The password is not an argument, because other users of the machine can read those. */
    tac_buffer variable = {0};
    tac_buffer_print(&variable, "TACTUS_PASSWORD=%s", password);
    /* The events go to a file, because a pipe would break when the window closes. */
    h->server = tac_process_start(
        &(tac_process_desc){all.items, .variable = *password ? tac_buffer_text(&variable) : NULL,
                            .mode = TAC_PROCESS_DETACHED, .input = {TAC_REDIRECT_NULL},
                            .output = {TAC_REDIRECT_FILE, h->events},
                            .errors = {TAC_REDIRECT_FILE, h->log}},
        error);
    tac_buffer_free(&variable);
    free(all.items);
    tac_buffer_free(&program);
    return h->server;
}

/* A line that the server has not finished writing is not JSON yet, and is skipped. */
static void read_event(hosting *h, const char *line, size_t length, tac_error *failure)
{
    /* Integers are read as reals, because a seed may be too large for Jansson's. */
    json_t *event = json_loadb(line, length, JSON_DECODE_INT_AS_REAL, NULL);
    const char *name = json_string_value(json_object_get(event, "event"));
    const char *message = json_string_value(json_object_get(event, "error"));
    double port = json_number_value(json_object_get(event, "port"));
    if (name && !strcmp(name, "listening") && port >= 1 && port <= UINT16_MAX)
        h->port = (int32_t)port;
    if (name && !strcmp(name, "reloaded"))
        TAC_LABEL_SET(h->news, json_string_value(json_object_get(event, "text")));
    if (name && !strcmp(name, "error") && message)
        tac_error_set(failure, TAC_ERROR_NETWORK, "%s", message);
    json_decref(event);
}

/* Reads as far as the event that gives the port, or the error that kept the server from starting.
 */
static void read_first_events(hosting *h, tac_error *failure)
{
    tac_buffer events = {0};
    tac_file_read(h->events, MAX_EVENTS_BYTES, &events, NULL);
    for (const char *line = tac_buffer_text(&events); *line && !h->port && !failure->status;) {
        size_t length = strcspn(line, "\n");
        read_event(h, line, length, failure);
        line += length + (line[length] == '\n');
    }
    tac_buffer_free(&events);
}

bool hosting_poll(hosting *h, tac_error *error)
{
    TAC_ASSERT(h->server);
    /* This is asked first, so that the events of a server that has exited are all there. */
    bool running = tac_process_running(h->server);
    tac_error failure = {0};
    if (!h->port) read_first_events(h, &failure);
    if (running) return true;
    if (failure.status) return TAC_FAIL(error, failure.status, "%s", failure.message);
    return TAC_FAIL(error, TAC_ERROR_NETWORK,
                    "the server has stopped. What was played is among the replays, where you can "
                    "take it over. Its log is %s",
                    h->log);
}

void hosting_close(hosting *h, bool stops)
{
    if (stops && h->server) tac_process_terminate(h->server);
    tac_process_release(h->server);
    free(h->replay);
    free(h->log);
    free(h->events);
    *h = (hosting){0};
}

static bool save_copy(const tac_replay *replay, tac_error *error)
{
    tac_draft *draft = user_draft_create("saves", TAC_REPLAY_EXTENSION, error);
    if (!draft) return false;
    tac_sink sink = tac_draft_sink(draft);
    bool copied = tac_replay_write_whole(replay, &sink, error);
    if (!copied) tac_draft_discard(draft);
    return copied && tac_draft_commit(draft, error);
}

bool hosting_save(const hosting *h, int32_t tick, bool *saved, tac_error *error)
{
    tac_replay_file recording;
    bool sound = tac_replay_file_open(&recording, h->replay, error);
    *saved = sound && tac_replay_last_tick(recording.replay) >= tick;
    if (*saved) sound = *saved = save_copy(recording.replay, error);
    tac_replay_file_close(&recording);
    return sound;
}
