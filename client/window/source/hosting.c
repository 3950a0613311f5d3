/* Starting tactus-server, and reading its events. */
#include "source/hosting.h"

#include <jansson.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "platform/clock.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/process.h"

enum {
    MAX_EVENTS_BYTES = 256 << 20,
    RELAUNCH_NS = 400000000, /* between tries at a port that is in use */
    MAX_LAUNCHES = 16,
};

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

static void add_argument(hosting *h, const char *word)
{
    TAC_APPEND(h->arguments, tac_arena_duplicate(&h->arena, word));
}

static bool launch(hosting *h, tac_error *error)
{
    TAC_APPEND(h->arguments, NULL);
    h->arguments.count--;
    /* The events go to a file, because a pipe would break when the window closes. */
    tac_process *server = tac_process_start(
        &(tac_process_desc){h->arguments.items, .variable = h->variable,
                            .mode = TAC_PROCESS_DETACHED, .input = {TAC_REDIRECT_NULL},
                            .output = {TAC_REDIRECT_FILE, h->events},
                            .errors = {TAC_REDIRECT_FILE, h->log}},
        error);
    if (!server) return false;
    tac_process_release(h->server);
    h->server = server;
    h->launches++;
    h->launched_ns = tac_clock_ns();
    h->failure.status = TAC_OK;
    return true;
}

bool hosting_start(hosting *h, const char *replay, const char *password, const tac_words *options,
                   tac_error *error)
{
    TAC_ASSERT(!h->server && password);
    h->replay = replay ? tac_duplicate(replay) : choose_replay_path(error);
    if (!h->replay || !make_logs(h, error)) return false;

    tac_buffer text = {0};
    tac_sibling_program("../server", "tactus-server", &text);
    const char *const first[] = {tac_buffer_text(&text), "--json", "--record", h->replay};
    for (int32_t i = 0; i < TAC_COUNT(first); i++) add_argument(h, first[i]);
    for (int32_t i = 0; i < options->count; i++) add_argument(h, options->items[i]);
    /* The password is not an argument, because other users of the machine can read those. */
    text.size = 0;
    tac_buffer_print(&text, "TACTUS_PASSWORD=%s", password);
    h->variable = *password ? tac_arena_duplicate(&h->arena, tac_buffer_text(&text)) : NULL;
    tac_buffer_free(&text);
    return launch(h, error);
}

static void read_event(hosting *h, const char *line, size_t length)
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
        tac_error_set(&h->failure, TAC_ERROR_NETWORK, "%s", message);
    /* The first match is recorded where it was asked to be, which JSON may be unable to spell. */
    const char *replay = json_string_value(json_object_get(event, "replay"));
    if (name && !strcmp(name, "started") && h->matches++ && replay) {
        free(h->replay);
        h->replay = tac_duplicate(replay);
    }
    json_decref(event);
}

/* Reads the events that are new. A line that the server has not finished is left for later. */
static void read_events(hosting *h)
{
    tac_buffer events = {0};
    tac_file_read(h->events, MAX_EVENTS_BYTES, &events, NULL);
    while (h->events_read < events.size) {
        const char *line = (const char *)events.data + h->events_read;
        const char *end = memchr(line, '\n', events.size - h->events_read);
        if (!end) break;
        read_event(h, line, (size_t)(end - line));
        h->events_read += (size_t)(end - line) + 1;
    }
    tac_buffer_free(&events);
}

void hosting_follow_match(hosting *h) { read_events(h); }

static bool try_port_again(hosting *h, tac_error *error)
{
    if (h->busy_port == BUSY_PORT_WAITS)
        return tac_clock_ns() - h->launched_ns < RELAUNCH_NS || launch(h, error);
    h->busy_port = BUSY_PORT_FAILS;
    add_argument(h, "--port");
    add_argument(h, "0");
    return launch(h, error);
}

bool hosting_poll(hosting *h, tac_error *error)
{
    TAC_ASSERT(h->server);
    /* This is asked first, so that the events of a server that has exited are all there. */
    bool running = tac_process_running(h->server);
    if (!h->port) read_events(h);
    if (running) return true;
    bool never_listened = !h->port && h->failure.status;
    if (never_listened && h->busy_port && h->launches < MAX_LAUNCHES &&
        strstr(h->failure.message, "the port is in use"))
        return try_port_again(h, error);
    if (never_listened) return TAC_FAIL(error, h->failure.status, "%s", h->failure.message);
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
    free(h->arguments.items);
    tac_arena_free(&h->arena);
    *h = (hosting){0};
}
