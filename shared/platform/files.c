/* The functions on whole files that are the same on every system. */
#include "platform/files.h"

#include "base/limits.h"
#include "base/source.h"
#include "platform/converter.h"
#include "platform/paths.h"

bool tac_file_read_line(const char *path, size_t max_size, tac_buffer *out, tac_error *error)
{
    if (!tac_file_read(path, max_size, out, error)) return false;
    tac_arena arena = {0};
    const tac_source *source =
        tac_source_decode(&arena, path, tac_buffer_bytes(out), tac_system_converter());
    bool decoded = tac_source_check(source, error);
    out->size = 0;
    if (decoded) tac_buffer_append(out, source->text, strcspn(source->text, "\n"));
    tac_arena_free(&arena);
    return decoded;
}

bool tac_fail_file_exists(tac_error *error, const char *path)
{
    return TAC_FAIL(error, TAC_ERROR_USAGE, "%s exists already; --overwrite replaces it", path);
}

static bool read_from_folder(void *context, const char *name, tac_bytes *bytes, tac_error *error)
{
    tac_folder *folder = context;
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s%s", folder->path, name);
    bool found =
        tac_file_read(tac_buffer_text(&path), TAC_MAX_CONTENT_BYTES, &folder->contents, error);
    tac_buffer_free(&path);
    *bytes = tac_buffer_bytes(&folder->contents);
    return found;
}

static const char *path_in_folder(void *context, const char *name)
{
    tac_folder *folder = context;
    folder->contents.size = 0;
    tac_buffer_print(&folder->contents, "%s%s", folder->path, name);
    return tac_buffer_text(&folder->contents);
}

static void list_folder(void *context, const char *name, void (*visit)(void *, const char *),
                        void *visitor)
{
    const char *path = path_in_folder(context, name);
    tac_folder_visit(*path ? path : ".", visit, visitor, NULL);
}

tac_files tac_folder_files(tac_folder *folder)
{
    TAC_ASSERT(folder->path && !*tac_path_name(folder->path));
    return (tac_files){folder, read_from_folder, path_in_folder, .list = list_folder,
                       .converter = tac_system_converter()};
}
