/* Large files and folders. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): O_TMPFILE \
                     */
#include "platform/disk.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/sort.h"
#include "base/text.h"

struct tac_input_file {
    int descriptor;
};

tac_input_file *tac_input_file_open(const char *path, tac_error *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        tac_error_set(error, TAC_ERROR_USAGE, "%s is %s, not a replay file", path,
                      S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    } else {
        tac_input_file *file = TAC_NEW(tac_input_file);
        file->descriptor = descriptor;
        return file;
    }
    if (descriptor >= 0) close(descriptor);
    return NULL;
}

static uint64_t input_size(void *context)
{
    struct stat status;
    return fstat(((tac_input_file *)context)->descriptor, &status) ? 0 : (uint64_t)status.st_size;
}

static bool input_read(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(((tac_input_file *)context)->descriptor, (uint8_t *)out + done,
                            size - done, (off_t)(offset + done));
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0)
            return TAC_FAIL(error, TAC_ERROR_DISK, "cannot read the file: %s",
                            got ? strerror(errno) : "it has shrunk");
        done += (size_t)got;
    }
    return true;
}

tac_storage tac_input_file_storage(tac_input_file *file)
{
    return (tac_storage){file, input_size, input_read};
}

void tac_input_file_close(tac_input_file *file)
{
    if (file) close(file->descriptor);
    free(file);
}

bool tac_fail_to_write(tac_error *error, const char *path, int cause)
{
    if (cause == EEXIST)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s exists already; --overwrite replaces it", path);
    return TAC_FAIL(error, cause == EISDIR ? TAC_ERROR_USAGE : TAC_ERROR_DISK,
                    "cannot write %s: %s", path, strerror(cause));
}

size_t tac_descriptor_write(int descriptor, tac_bytes bytes)
{
    size_t done = 0;
    while (done < bytes.size) {
        ssize_t put = write(descriptor, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR) break;
        done += put > 0 ? (size_t)put : 0;
    }
    return done;
}

struct tac_draft {
    int descriptor;
    char *path;
    tac_buffer temporary; /* the name that it has, or will have for a moment, beside `path` */
    bool overwrite, direct, named;
};

/* A file with no name, where the system has them. */
static int open_unnamed(const char *path)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) != 0) return -1;
    const char *slash = strrchr(path, '/');
    tac_buffer folder = {0};
    tac_buffer_print(&folder, "%.*s.", slash ? (int)(slash + 1 - path) : 0, path);
    int descriptor = open(tac_buffer_text(&folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    tac_buffer_free(&folder);
    return descriptor;
#else
    (void)path;
    return -1;
#endif
}

tac_draft *tac_draft_create(const char *path, bool overwrite, tac_error *error)
{
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && !overwrite) {
        tac_fail_to_write(error, path, EEXIST);
        return NULL;
    }
    signal(SIGXFSZ, SIG_IGN); /* a file that may grow no more is then an error like any other */
    tac_draft *draft = TAC_NEW(tac_draft);
    char *target = exists ? realpath(path, NULL) : NULL; /* a link stays a link */
    draft->path = target ? target : tac_duplicate(path);
    draft->overwrite = overwrite;
    draft->direct = exists && !S_ISREG(status.st_mode);
    tac_buffer_print(&draft->temporary, "%s.%ld.part", draft->path, (long)getpid());

    draft->descriptor =
        draft->direct ? open(path, O_WRONLY | O_CLOEXEC) : open_unnamed(draft->path);
    if (draft->descriptor < 0 && !draft->direct) {
        draft->descriptor =
            open(tac_buffer_text(&draft->temporary), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        draft->named = draft->descriptor >= 0;
    }
    if (draft->descriptor < 0) {
        tac_fail_to_write(error, path, errno);
        tac_draft_discard(draft);
        return NULL;
    }
    if (exists && !draft->direct) fchmod(draft->descriptor, status.st_mode & 0777);
    return draft;
}

static bool draft_write(void *context, tac_bytes bytes, tac_error *error)
{
    tac_draft *draft = context;
    return tac_descriptor_write(draft->descriptor, bytes) == bytes.size ||
           tac_fail_to_write(error, draft->path, errno);
}

tac_sink tac_draft_sink(tac_draft *draft) { return (tac_sink){draft, draft_write}; }

/* Sets errno if it fails. */
static bool give_name(tac_draft *draft)
{
    const char *temporary = tac_buffer_text(&draft->temporary);
    bool replaces = access(draft->path, F_OK) == 0;
    if (replaces && !draft->overwrite) {
        errno = EEXIST;
        return false;
    }
    /* What it replaces may be the only copy, so the new bytes reach the disk first. */
    if (replaces && fsync(draft->descriptor) != 0) return false;
    if (!draft->named) {
        char self[64];
        snprintf(self, sizeof self, "/proc/self/fd/%d", draft->descriptor);
        if (linkat(AT_FDCWD, self, AT_FDCWD, replaces ? temporary : draft->path,
                   AT_SYMLINK_FOLLOW) != 0)
            return false;
        draft->named = replaces;
    }
    if (draft->named && rename(temporary, draft->path) != 0) return false;
    draft->named = false;
    return true;
}

bool tac_draft_commit(tac_draft *draft, tac_error *error)
{
    bool done = draft->direct || give_name(draft) || tac_fail_to_write(error, draft->path, errno);
    tac_draft_discard(draft);
    return done;
}

void tac_draft_discard(tac_draft *draft)
{
    if (!draft) return;
    if (draft->descriptor >= 0) close(draft->descriptor);
    if (draft->named) unlink(tac_buffer_text(&draft->temporary));
    tac_buffer_free(&draft->temporary);
    free(draft->path);
    free(draft);
}

bool tac_file_write(const char *path, tac_bytes bytes, bool overwrite, tac_error *error)
{
    tac_draft *draft = tac_draft_create(path, overwrite, error);
    if (!draft) return false;
    tac_sink sink = tac_draft_sink(draft);
    if (sink.write(sink.context, bytes, error)) return tac_draft_commit(draft, error);
    tac_draft_discard(draft);
    return false;
}

bool tac_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool tac_folder_make(const char *path, tac_error *error)
{
    char *parent = tac_duplicate(path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(parent, 0777);
    }
    free(parent);
    int cause = mkdir(path, 0777) ? errno : 0;
    struct stat status;
    return (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) ||
           TAC_FAIL(error, TAC_ERROR_DISK, "cannot make the folder %s: %s", path, strerror(cause));
}

char *tac_folder_make_temporary(tac_error *error)
{
    const char *parent = getenv("TMPDIR");
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/tactus-XXXXXX", parent && *parent ? parent : "/tmp");
    char *name = (char *)tac_buffer_text(&path);
    if (mkdtemp(name)) return name;
    tac_fail_to_write(error, name, errno);
    tac_buffer_free(&path);
    return NULL;
}

void tac_path_remove(const char *path) { remove(path); }

static bool path_precedes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b) < 0;
}

static bool gather(const char *folder, const char *ending, tac_paths *paths, tac_arena *arena,
                   tac_error *error)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", folder, strerror(errno));
    bool listed = true;
    tac_buffer path = {0};
    for (const struct dirent *entry; listed && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        path.size = 0;
        tac_buffer_print(&path, "%s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/",
                         entry->d_name);
        const char *name = tac_buffer_text(&path);
        struct stat status;
        if (lstat(name, &status) == 0 && S_ISDIR(status.st_mode))
            listed = gather(name, ending, paths, arena, error);
        else if (path.size > strlen(ending) &&
                 tac_text_equal_ignoring_case(name + path.size - strlen(ending), ending))
            TAC_APPEND(*paths, tac_arena_duplicate(arena, name));
    }
    tac_buffer_free(&path);
    closedir(listing);
    return listed;
}

bool tac_folder_list(const char *folder, const char *ending, tac_paths *paths, tac_arena *arena,
                     tac_error *error)
{
    int32_t first = paths->count;
    if (!gather(folder, ending, paths, arena, error)) return false;
    if (paths->count > first)
        tac_sort(paths->items + first, paths->count - first, sizeof *paths->items, path_precedes,
                 NULL);
    return true;
}
