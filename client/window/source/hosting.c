/* Starting tactus-server, and reading its log. */
#include "source/hosting.h"

#include <string.h>

#include "base/fixed.h"
#include "platform/files.h"
#include "platform/places.h"
#include "source/replay_source.h"

enum { LONGEST_LOG = 16 << 20, COPY_BYTES = 1 << 20 };

char *fresh_user_path(const char *folder, const char *ending, tac_error *error)
{
    tac_buffer path = {0};
    tac_user_folder(folder, &path);
    bool made = tac_folder_make(tac_buffer_text(&path), error);
    tac_print_time(&path, "%Y-%m-%d-%H%M%S", 0);
    size_t stem = path.size;
    tac_buffer_print(&path, "%s", ending);
    for (int number = 2; tac_path_kind_of(tac_buffer_text(&path)) != TAC_PATH_MISSING; number++) {
        path.size = stem;
        tac_buffer_print(&path, "-%d%s", number, ending);
    }
    char *result = made ? tac_duplicate(tac_buffer_text(&path)) : NULL;
    tac_buffer_free(&path);
    return result;
}

bool hosting_start(hosting *h, const char *replay, const tac_words *options, tac_error *error)
{
    h->replay =
        replay ? tac_duplicate(replay) : fresh_user_path("replays", TAC_REPLAY_EXTENSION, error);
    h->log = h->replay ? fresh_user_path("logs", ".log", error) : NULL;
    if (!h->log) return false;
    tac_buffer program = {0};
    tac_sibling_program("../server", "tactus-server", &program);
    tac_words all = {0};
    const char *const first[] = {tac_buffer_text(&program), "--json", "--record", h->replay};
    for (int32_t i = 0; i < TAC_COUNT(first); i++) TAC_APPEND(all, first[i]);
    for (int32_t i = 0; i < options->count; i++) TAC_APPEND(all, options->items[i]);
    TAC_APPEND(all, NULL);
    bool started = tac_child_detach(&h->child, all.items, h->log, error);
    free(all.items);
    tac_buffer_free(&program);
    return started;
}

bool hosting_poll(hosting *h, tac_error *error)
{
    static const char port_key[] = "\"port\": ";
    static const char error_key[] = "error: ";
    bool running = tac_child_running(&h->child);
    if (running && h->port) return true;
    tac_buffer log = {0};
    tac_file_read(h->log, LONGEST_LOG, &log, NULL);
    const char *text = tac_buffer_text(&log);
    const char *port = strstr(text, port_key);
    const char *cause = strstr(text, error_key);
    if (port) port += strlen(port_key);
    if (port && strchr(port, '\n')) tac_int_parse(port, strspn(port, "0123456789"), &h->port);
    if (!running && cause && !h->port)
        tac_error_set(error, TAC_ERROR_NETWORK, "%.*s",
                      (int)strcspn(cause + strlen(error_key), "\n"), cause + strlen(error_key));
    else if (!running)
        tac_error_set(error, TAC_ERROR_NETWORK,
                      "the server has stopped. What was played is among the replays, where you can "
                      "take it over. Its log is %s",
                      h->log);
    tac_buffer_free(&log);
    return running;
}

void hosting_close(hosting *h, bool stops)
{
    if (stops) tac_child_stop(&h->child);
    free(h->replay);
    free(h->log);
    *h = (hosting){0};
}

static bool copy_whole_spans(const replay_source *from, const char *path, tac_error *error)
{
    tac_draft *draft = tac_draft_create(path, false, error);
    if (!draft) return false;
    tac_storage storage = tac_input_file_storage(from->input);
    tac_sink sink = tac_draft_sink(draft);
    uint8_t *bytes = tac_allocate(COPY_BYTES, 1);
    bool copied = true;
    for (uint64_t at = 0, end = tac_replay_whole_bytes(from->replay); copied && at < end;
         at += COPY_BYTES) {
        size_t size = end - at < COPY_BYTES ? (size_t)(end - at) : COPY_BYTES;
        copied = storage.read(storage.context, at, bytes, size, error) &&
                 sink.write(sink.context, (tac_bytes){bytes, size}, error);
    }
    free(bytes);
    if (!copied) tac_draft_discard(draft);
    return copied && tac_draft_commit(draft, error);
}

bool hosting_save(const hosting *h, int32_t tick, bool *saved, tac_error *error)
{
    replay_source recording;
    bool sound = replay_source_open(&recording, h->replay, (tac_natives){0}, error);
    *saved = sound && tac_replay_last_tick(recording.replay) >= tick;
    char *path = *saved ? fresh_user_path("saves", TAC_REPLAY_EXTENSION, error) : NULL;
    if (*saved) sound = *saved = path && copy_whole_spans(&recording, path, error);
    free(path);
    replay_source_close(&recording);
    return sound;
}
