/* Whole files. */
#include "platform/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/limits.h"
#include "base/source.h"
#include "base/text.h"
#include "platform/converter.h"
#include "platform/disk.h"

enum { READ_BYTES = 64 << 10 };

tac_path_kind tac_path_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) return TAC_PATH_MISSING;
    return S_ISDIR(status.st_mode) ? TAC_PATH_FOLDER : TAC_PATH_FILE;
}

/* Gives `name`, which ends `path`, the case that it has in its folder. */
static void correct_last_name(char *path, char *name)
{
    char first = *name;
    *name = '\0';
    DIR *listing = opendir(*path ? path : ".");
    *name = first;
    if (!listing) return;
    const struct dirent *entry = readdir(listing);
    while (entry && !tac_text_equal_ignoring_case(entry->d_name, name)) entry = readdir(listing);
    if (entry) memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(listing);
}

void tac_path_suggest(const char *path, tac_error *error)
{
    tac_buffer found = {0};
    for (const char *at = path; *at;) {
        size_t start = found.size;
        size_t length = strcspn(at, "/");
        tac_buffer_append(&found, at, length);
        char *text = (char *)tac_buffer_text(&found);
        if (length && tac_path_kind_of(text) == TAC_PATH_MISSING)
            correct_last_name(text, text + start);
        at += length;
        if (*at) tac_buffer_byte(&found, (uint8_t)*at++);
    }
    if (error && tac_path_kind_of(tac_buffer_text(&found)) != TAC_PATH_MISSING &&
        strcmp(tac_buffer_text(&found), path) != 0) {
        tac_error former = *error;
        tac_error_set(error, former.status, "%s; did you mean '%s'?", former.message,
                      tac_buffer_text(&found));
    }
    tac_buffer_free(&found);
}

bool tac_file_read(const char *path, size_t max_size, tac_buffer *out, tac_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
        tac_path_suggest(path, error);
        return false;
    }
    out->size = 0;
    for (size_t got = READ_BYTES; got == READ_BYTES && out->size <= max_size; out->size += got)
        got = fread(tac_buffer_reserve(out, READ_BYTES), 1, READ_BYTES, file);
    int cause = ferror(file) ? errno : 0;
    fclose(file);
    if (cause)
        return TAC_FAIL(error, cause == EISDIR ? TAC_ERROR_USAGE : TAC_ERROR_DISK,
                        "cannot read %s: %s", path, strerror(cause));
    return out->size <= max_size ||
           TAC_FAIL(error, TAC_ERROR_LIMIT, "%s is larger than the limit of %zu MiB", path,
                    max_size >> 20);
}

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
    DIR *listing = opendir(*path ? path : ".");
    if (!listing) return;
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        visit(visitor, entry->d_name);
    closedir(listing);
}

tac_files tac_folder_files(tac_folder *folder)
{
    return (tac_files){folder, read_from_folder, path_in_folder, .list = list_folder,
                       .converter = tac_system_converter()};
}

bool tac_file_create(const char *path, tac_bytes bytes, bool executable, tac_error *error)
{
    int descriptor = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, executable ? 0777 : 0666);
    bool written = (descriptor >= 0 && tac_descriptor_write(descriptor, bytes) == bytes.size) ||
                   tac_fail_to_write(error, path, errno);
    if (descriptor >= 0) close(descriptor);
    return written;
}

bool tac_file_write_private(const char *path, tac_bytes bytes, tac_error *error)
{
    tac_buffer draft = {0};
    tac_buffer_print(&draft, "%s.XXXXXX", path);
    char *name = (char *)tac_buffer_text(&draft);
    int descriptor = mkstemp(name);
    bool written = descriptor >= 0 && tac_descriptor_write(descriptor, bytes) == bytes.size &&
                   rename(name, path) == 0;
    if (!written) tac_fail_to_write(error, path, errno);
    if (!written && descriptor >= 0) unlink(name);
    if (descriptor >= 0) close(descriptor);
    tac_buffer_free(&draft);
    return written;
}
