/* A file that is appended to, under an advisory lock. */
#include "platform/append_file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/memory.h"
#include "platform/posix/descriptor.h"

struct tac_append_file {
    char *path;
    int descriptor;
    bool is_regular, is_new;
    bool is_cut;     /* what an old file held past `length` has been removed */
    uint64_t length; /* where the next byte goes */
};

tac_append_file *tac_append_file_open(const char *path, bool overwrite, uint64_t kept_bytes,
                                      tac_error *error)
{
    TAC_ASSERT(path && (overwrite || !kept_bytes));
    struct stat status;
    bool exists = stat(path, &status) == 0;
    bool is_regular = !exists || S_ISREG(status.st_mode);
    bool creates = !exists || (is_regular && !overwrite);
    int descriptor = open(path, O_WRONLY | O_CLOEXEC | (creates ? O_CREAT | O_EXCL : 0), 0666);
    if (descriptor < 0) {
        tac_fail_to_write(error, path, errno);
        return NULL;
    }
    /* A server that seems dead may only be suspended, and two writers would ruin the file. */
    if (is_regular && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        tac_error_set(error, TAC_ERROR_USAGE, "%s is still being written by another process", path);
        close(descriptor);
        return NULL;
    }
    tac_append_file *file = TAC_NEW(tac_append_file);
    *file = (tac_append_file){tac_duplicate(path), descriptor, is_regular, creates,
                              .length = kept_bytes};
    return file;
}

size_t tac_append_file_write(tac_append_file *file, tac_bytes bytes, tac_error *error)
{
    off_t length = (off_t)file->length;
    file->is_cut = file->is_cut || !file->is_regular ||
                   (ftruncate(file->descriptor, length) == 0 &&
                    lseek(file->descriptor, length, SEEK_SET) == length);
    size_t written = file->is_cut ? tac_descriptor_write(file->descriptor, bytes) : 0;
    file->length += written;
    if (written < bytes.size && error) tac_fail_to_write(error, file->path, errno);
    return written;
}

uint64_t tac_append_file_room(const tac_append_file *file)
{
    struct statvfs disk;
    struct rlimit limit;
    if (!file->is_regular || fstatvfs(file->descriptor, &disk) != 0 || !disk.f_blocks)
        return UINT64_MAX;
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        limit.rlim_cur < file->length + room)
        room = limit.rlim_cur > file->length ? limit.rlim_cur - file->length : 0;
    return room;
}

bool tac_append_file_sync(tac_append_file *file, tac_error *error)
{
    return !file->is_regular || fsync(file->descriptor) == 0 ||
           tac_fail_to_write(error, file->path, errno);
}

bool tac_append_file_is_regular(const tac_append_file *file) { return file->is_regular; }
bool tac_append_file_is_new(const tac_append_file *file) { return file->is_new; }

bool tac_append_file_close(tac_append_file *file, tac_error *error)
{
    bool closed = close(file->descriptor) == 0 || tac_fail_to_write(error, file->path, errno);
    free(file->path);
    free(file);
    return closed;
}
