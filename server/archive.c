/* Writing each match's replay, tokens and desyncs to disk. */
#include "archive.h"

#include "base/limits.h"
#include "base/text.h"
#include "cli/output.h"
#include "platform/files.h"
#include "platform/paths.h"

enum { MAX_SAVED_DESYNCS = 16 }; /* in a match, so that no client can fill the disk */

const char *tokens_path(const char *replay, tac_buffer *name)
{
    name->size = 0;
    tac_buffer_print(name, "%s.tokens", replay);
    return tac_buffer_text(name);
}

static void note_path(archive *a, const char *game)
{
    const char *path = tac_recording_path(a->recording);
    free(a->path);
    a->path = path ? tac_duplicate(path) : NULL;
    TAC_LABEL_SET(a->game, game);
}

bool archive_open(archive *a, const tac_recording_options *options, const char *game,
                  const char *from, tac_replay *resumed, bool is_upgraded, tac_error *error)
{
    bool opened = !resumed ? tac_recording_open(&a->recording, options, game, true, error)
                  : is_upgraded
                      ? tac_recording_open_upgraded(&a->recording, options, from, resumed, error)
                      : tac_recording_reopen(&a->recording, options, from, resumed, error);
    note_path(a, game);
    return opened;
}

/* Sets `name` to the path without its extension. */
static void begin_name(archive *a, const char *path)
{
    size_t length = strlen(path);
    size_t ending = strlen(TAC_REPLAY_EXTENSION);
    if (length > ending && !strcmp(path + length - ending, TAC_REPLAY_EXTENSION)) length -= ending;
    a->name.size = 0;
    tac_buffer_append(&a->name, path, length);
}

/* Opens a new file, either for a later match, or because the host has chosen another game than the
 * one that the file was named after. */
static void open_another(archive *a, const tac_recording_options *options, const char *game)
{
    tac_recording_close(a->recording, NULL);
    tac_recording_options next = *options;
    if (options->path) {
        begin_name(a, options->path);
        tac_buffer_print(&a->name, "-%d" TAC_REPLAY_EXTENSION, a->matches);
        next.path = tac_buffer_text(&a->name);
    }
    if (!tac_recording_open(&a->recording, &next, game, true, &a->failure))
        tac_warn("%s. This match is not recorded", a->failure.message);
    note_path(a, game);
}

static uint64_t measure(void *context)
{
    archive *a = context;
    tac_storage file = tac_input_file_storage(a->input);
    return a->recording ? tac_recording_size(a->recording) : file.size(file.context);
}

static bool read_back(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    tac_storage file = tac_input_file_storage(((archive *)context)->input);
    return file.read(file.context, offset, out, size, error);
}

static void offer(archive *a, tac_room *room)
{
    if (room && a->input)
        tac_room_offer_replay(room, (tac_storage){a, measure, read_back}, !a->recording);
}

void archive_start(archive *a, const tac_recording_options *options, tac_room *room)
{
    const tac_lobby *lobby = tac_room_lobby(room);
    const char *game = tac_world_game(tac_sim_world(tac_room_sim(room)));
    char label[TAC_NAME_SIZE];
    TAC_LABEL_SET(label, game);
    a->failure.status = TAC_OK;
    if (a->matches++ || (!options->path && strcmp(label, a->game) != 0))
        open_another(a, options, game);
    const char *names[TAC_MAX_SEATS];
    for (int32_t i = 0; i < TAC_MAX_SEATS; i++) names[i] = lobby->seats[i].name;
    tac_recording_start(a->recording, tac_room_match(room), names);
    a->started = true;
    a->saved_desyncs = 0;
    /* A pipe or a device cannot be read back, so it has no input, and no files are kept beside
     * it. */
    tac_input_file_close(a->input);
    a->input = a->path ? tac_input_file_open(a->path, NULL) : NULL;
    offer(a, room);
}

void archive_keep_tokens(archive *a, tac_bytes roster)
{
    tac_error error;
    if (!a->input || tac_file_write_private(tokens_path(a->path, &a->name), roster, &error)) return;
    if (!a->told_of_tokens)
        tac_warn("%s. If this match is resumed, the host may have to give out its seats",
                 error.message);
    a->told_of_tokens = true;
}

const char *archive_keep_desync(archive *a, const tac_room_event *desync)
{
    if (!a->input || !desync->bytes.size || a->saved_desyncs == MAX_SAVED_DESYNCS) return NULL;
    a->saved_desyncs++;
    begin_name(a, a->path);
    tac_buffer_print(&a->name, ".seat-%d.tick-%d.desync", desync->seat, desync->tick);
    tac_error error;
    if (tac_file_write_private(tac_buffer_text(&a->name), desync->bytes, &error))
        return tac_buffer_text(&a->name);
    tac_warn("%s", error.message);
    return NULL;
}

void archive_finish(archive *a, tac_room *room)
{
    if (!a->recording) return;
    tac_error error;
    if (!tac_recording_close(a->recording, &error))
        a->failure = error;
    else if (a->input)
        tac_path_remove(tokens_path(a->path, &a->name));
    a->recording = NULL;
    offer(a, room);
}

void archive_close(archive *a)
{
    archive_finish(a, NULL);
    tac_input_file_close(a->input);
    tac_buffer_free(&a->name);
    free(a->path);
}
