/* Input files and drafts, as <tactus/disk.h> declares them. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include <tactus/disk.h>

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/paths.h"
#include "platform/posix/descriptor.h"

struct tac_input_file {
    int descriptor;
};

tac_input_file *tac_input_file_open(const char *path, tac_error *error)
{
    TAC_ASSERT(path);
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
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
    TAC_ASSERT(file);
    return (tac_storage){file, input_size, input_read};
}

void tac_input_file_close(tac_input_file *file)
{
    if (file) close(file->descriptor);
    free(file);
}

struct tac_draft {
    int descriptor;
    char *path;
    tac_buffer temporary; /* a name beside `path`, from which the file is renamed */
    bool overwrite;
    bool direct; /* `path` is a device or a pipe, and is written as it is */
    bool named;  /* the file exists under the temporary name */
};

/* Opens a file with no name in the folder of `path`. Returns -1 if the system cannot. */
static int open_unnamed(const char *path)
{
#ifdef O_TMPFILE
    if (access("/proc/self/fd", X_OK) != 0) return -1;
    tac_buffer folder = {0};
    tac_buffer_print(&folder, "%.*s.", (int)(tac_path_name(path) - path), path);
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
    TAC_ASSERT(path);
    struct stat status;
    bool exists = stat(path, &status) == 0;
    if (exists && S_ISREG(status.st_mode) && !overwrite) {
        tac_fail_to_write(error, path, EEXIST);
        return NULL;
    }
    signal(SIGXFSZ, SIG_IGN); /* so that the limit on file size gives an ordinary error */
    tac_draft *draft = TAC_NEW(tac_draft);
    char *target = exists ? realpath(path, NULL) : NULL; /* a link's target is replaced */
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

tac_sink tac_draft_sink(tac_draft *draft)
{
    TAC_ASSERT(draft);
    return (tac_sink){draft, draft_write};
}

/* Gives the file its final name. Sets errno if it fails. */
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
    TAC_ASSERT(draft);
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
