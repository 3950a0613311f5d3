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
    tac_buffer_print(name, "%s" TAC_TOKENS_SUFFIX, replay);
    return tac_buffer_text(name);
}

/* The tokens file of an earlier match is replaced, since its replay is gone or is being replaced.
 * Anything else under that name is not. */
static bool check_tokens_path(archive *a, const tac_recording_options *options, tac_error *error)
{
    if (!a->recording || options->overwrite) return true;
    const char *path = tokens_path(tac_recording_path(a->recording), &a->name);
    tac_buffer old = {0};
    bool is_free = tac_path_kind_of(path) == TAC_PATH_MISSING ||
                   (tac_file_read(path, MAX_TOKENS_BYTES, &old, NULL) &&
                    tac_roster_read(tac_buffer_bytes(&old), &(tac_roster_info){0}, NULL));
    tac_buffer_free(&old);
    return is_free || tac_fail_file_exists(error, path);
}

bool archive_open(archive *a, const tac_recording_options *options, const char *game,
                  const char *from, tac_replay *resumed, bool is_upgraded, tac_error *error)
{
    bool opened = !resumed ? tac_recording_open(&a->recording, options, game, true, error)
                  : is_upgraded
                      ? tac_recording_open_upgraded(&a->recording, options, from, resumed, error)
                      : tac_recording_reopen(&a->recording, options, from, resumed, error);
    TAC_LABEL_SET(a->game, game);
    return opened && check_tokens_path(a, options, error);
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
    tac_recording_finish(a->recording, false, NULL);
    tac_recording_close(a->recording, NULL);
    tac_recording_options next = *options;
    if (options->path) {
        begin_name(a, options->path);
        tac_buffer_print(&a->name, TAC_REPLAY_EXTENSION);
        next.path = tac_buffer_text(&a->name);
        next.number = a->matches;
    }
    if (!tac_recording_open(&a->recording, &next, game, true, &a->failure))
        tac_warn("%s. This match is not recorded", a->failure.message);
    TAC_LABEL_SET(a->game, game);
}

/* A pipe or a device cannot be read back, and no files are kept beside it. */
static bool has_file(const archive *a) { return tac_recording_storage(a->recording).read; }

void archive_start(archive *a, const tac_recording_options *options, tac_bytes settings,
                   tac_room *room)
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
    for (int32_t seat = 1; seat <= lobby->seat_count; seat++)
        tac_recording_set_colour(a->recording, seat, lobby->seats[seat - 1].colour);
    tac_recording_set_settings(a->recording, settings);
    tac_recording_start(a->recording, tac_room_match(room), names);
    a->started = true;
    a->finished = false;
    a->saved_desyncs = 0;
    tac_room_offer_replay(room, tac_recording_storage(a->recording), false);
}

const char *archive_keep_desync(archive *a, const tac_room_event *desync)
{
    if (!has_file(a) || !desync->bytes.size || a->saved_desyncs == MAX_SAVED_DESYNCS) return NULL;
    a->saved_desyncs++;
    begin_name(a, tac_recording_path(a->recording));
    tac_buffer_print(&a->name, ".seat-%d.tick-%d.desync", desync->seat, desync->tick);
    tac_error error;
    tac_draft *draft =
        tac_draft_open(&(tac_draft_desc){{tac_buffer_text(&a->name), .access = TAC_ACCESS_PRIVATE},
                                         .finds_free_name = true},
                       &error);
    if (draft) {
        a->name.size = 0;
        tac_buffer_print(&a->name, "%s", tac_draft_path(draft));
        if (tac_draft_commit_bytes(draft, desync->bytes, &error)) return tac_buffer_text(&a->name);
    }
    tac_warn("%s", error.message);
    return NULL;
}

void archive_finish(archive *a, archive_ending ending, tac_room *room)
{
    if (!a->started || a->finished) return;
    a->finished = true;
    if (ending == ARCHIVE_SUSPENDED && tac_room_lobby(room)->has_secrets)
        tac_recording_keep_private(a->recording);
    tac_error error;
    if (!tac_recording_finish(a->recording, ending != ARCHIVE_ABANDONED, &error))
        a->failure = error;
    else if (ending == ARCHIVE_OVER && has_file(a))
        tac_path_remove(tokens_path(tac_recording_path(a->recording), &a->name));
    tac_room_offer_replay(room, tac_recording_storage(a->recording), true);
    if (a->failure.status) tac_room_mark_replay_cut_short(room);
}

void archive_close(archive *a)
{
    tac_recording_finish(a->recording, false, NULL);
    tac_recording_close(a->recording, NULL);
    tac_buffer_free(&a->name);
}
