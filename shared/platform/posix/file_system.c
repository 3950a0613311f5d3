/* Output files, as file_system.h describes them.
 *
 * On Linux a new file has no name at all until it is linked into its folder. Elsewhere, and on a
 * file system that cannot do that, it has a temporary name from its first write on. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/file_system.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/arrays.h"
#include "base/hash.h"
#include "platform/paths.h"
#include "platform/posix/descriptor.h"

enum { PERMISSION_BITS = 0777, PRIVATE_MODE = 0600, USUAL_MODE = 0666, PROGRAM_MODE = 0777 };

typedef struct output {
    tac_file_desc desc; /* its path is `shown` */
    char *shown;        /* the path as the caller gave it, for messages */
    char *path;         /* the same, or the target of a link that is there */
    int folder;         /* a descriptor, which carries the reservation; or -1 */
    int descriptor;     /* -1 until the file is made */
    char *temporary;    /* the file's name before it gets its own, or NULL */
    int old_mode;       /* of the file that is replaced, or -1 */
    uint64_t size;
    bool is_device, is_named;
    bool needs_cut;  /* the file holds old bytes past `size` */
    bool is_altered; /* another program has written to it */
} output;

static bool fail_as_held(const output *o, tac_error *error)
{
    return TAC_FAIL(error, TAC_ERROR_USAGE, "%s is still being written by another process",
                    o->shown);
}

/* Returns the path of `name` in the file's folder, for the caller to free(). */
static char *path_beside(const output *o, const char *name)
{
    tac_buffer path = {0};
    tac_buffer_print(&path, "%.*s%s", (int)(tac_path_name(o->path) - o->path), o->path, name);
    return (char *)tac_buffer_text(&path);
}

/* A name is reserved by a lock on one byte of its folder, at an offset that is the name's hash. A
 * folder takes only shared locks, so each process takes one and then looks for another's. Where
 * there are no such locks, a clash is found only when the name is given. */
static bool reserve_name(output *o, tac_error *error)
{
    char *folder = path_beside(o, ".");
    o->folder = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(folder);
#ifdef F_OFD_SETLK
    const char *name = tac_path_name(o->path);
    struct flock lock = {
        .l_type = F_RDLCK, .l_start = (off_t)(tac_hash_bytes(name, strlen(name)) >> 2), .l_len = 1};
    if (o->folder < 0 || fcntl(o->folder, F_OFD_SETLK, &lock) != 0) return true;
    lock.l_type = F_WRLCK;
    if (fcntl(o->folder, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK)
        return fail_as_held(o, error);
#endif
    (void)error;
    return true;
}

static bool lock_file(int descriptor, int kind)
{
    return flock(descriptor, kind | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

static bool path_exists(void *context, const char *path)
{
    (void)context;
    struct stat status;
    return lstat(path, &status) == 0;
}

/* A server that seems dead may only be suspended, so its file is not replaced even when asked. */
static bool may_take_name(const output *o, tac_error *error)
{
    if (!path_exists(NULL, o->path)) return true;
    int old = open(o->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    bool is_held = old >= 0 && !lock_file(old, LOCK_SH);
    if (old >= 0) close(old);
    if (is_held) return fail_as_held(o, error);
    return o->desc.if_exists == TAC_IF_EXISTS_REPLACE || tac_fail_to_write(error, o->shown, EEXIST);
}

/* Returns a path beside the file that nothing has, for the caller to free(). */
static char *temporary_path(const output *o)
{
    for (int number = 1;; number++) {
        char name[64];
        snprintf(name, sizeof name, ".tactus-%ld-%d-%d.part", (long)getpid(), o->folder, number);
        char *path = path_beside(o, name);
        if (!path_exists(NULL, path)) return path;
        free(path);
    }
}

/* Makes a file in the output's folder. If it needs a name, `*temporary` is set to that. Returns its
 * descriptor, or -1 with errno set. */
static int make_file(const output *o, mode_t mode, char **temporary)
{
    int descriptor = -1;
#ifdef O_TMPFILE
    char *folder = path_beside(o, ".");
    if (!access("/proc/self/fd", X_OK))
        descriptor = open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    free(folder);
    if (descriptor >= 0) return descriptor;
#endif
    char *path = temporary_path(o);
    descriptor = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (descriptor >= 0) {
        *temporary = path;
        return descriptor;
    }
    int cause = errno;
    free(path);
    errno = cause;
    return -1;
}

static void remove_temporary(char **temporary)
{
    if (*temporary) unlink(*temporary);
    free(*temporary);
    *temporary = NULL;
}

static bool ensure_made(output *o, tac_error *error)
{
    if (o->descriptor >= 0) return true;
    tac_file_access access = o->desc.access;
    o->descriptor = make_file(o,
                              access == TAC_ACCESS_PRIVATE   ? PRIVATE_MODE
                              : access == TAC_ACCESS_PROGRAM ? PROGRAM_MODE
                                                             : USUAL_MODE,
                              &o->temporary);
    if (o->descriptor < 0) return tac_fail_to_write(error, o->shown, errno);
    if (access == TAC_ACCESS_USUAL && o->old_mode >= 0) fchmod(o->descriptor, (mode_t)o->old_mode);
    lock_file(o->descriptor, LOCK_EX);
    return true;
}

/* The file is made now, to find out whether it can be. If it needed a temporary name, it is removed
 * again until it is written to, so that a process that is killed while it waits leaves nothing. */
static bool open_new(output *o, tac_error *error)
{
    if (!may_take_name(o, error) || !ensure_made(o, error)) return false;
    if (!o->temporary) return true;
    close(o->descriptor);
    o->descriptor = -1;
    remove_temporary(&o->temporary);
    return true;
}

static bool open_to_append(output *o, tac_error *error)
{
    o->descriptor = open(o->path, O_RDWR | O_CLOEXEC);
    if (o->descriptor < 0) return tac_fail_to_write(error, o->shown, errno);
    o->is_named = o->needs_cut = true;
    return lock_file(o->descriptor, LOCK_EX) || fail_as_held(o, error);
}

static bool open_path(output *o, tac_error *error)
{
    struct stat status;
    bool exists = stat(o->shown, &status) == 0;
    if (!exists && (errno != ENOENT || !*tac_path_name(o->shown)))
        return tac_fail_to_write(error, o->shown, errno);
    o->is_device = exists && !S_ISREG(status.st_mode);
    if (o->is_device) {
        o->descriptor = open(o->shown, O_WRONLY | O_CLOEXEC);
        return o->descriptor >= 0 || tac_fail_to_write(error, o->shown, errno);
    }
    o->path = exists ? realpath(o->shown, NULL) : NULL;
    if (!o->path) o->path = tac_duplicate(o->shown);
    if (exists && o->desc.if_exists == TAC_IF_EXISTS_REPLACE)
        o->old_mode = (int)(status.st_mode & PERMISSION_BITS);
    return reserve_name(o, error) &&
           (o->desc.if_exists == TAC_IF_EXISTS_APPEND ? open_to_append : open_new)(o, error);
}

static bool has_name(const void *file)
{
    const output *o = file;
    struct stat own;
    struct stat named;
    if (stat(o->path, &named) != 0) return errno != ENOENT && errno != ENOTDIR;
    return fstat(o->descriptor, &own) != 0 ||
           (own.st_dev == named.st_dev && own.st_ino == named.st_ino);
}

static void close_file(void *file, bool removes)
{
    output *o = file;
    if (removes && o->is_named && !o->is_altered && has_name(o)) unlink(o->path);
    remove_temporary(&o->temporary);
    if (o->descriptor >= 0) close(o->descriptor);
    if (o->folder >= 0) close(o->folder);
    TAC_FREE(o->shown, o->path, o);
}

static void *open_file(void *context, const tac_file_desc *desc, tac_error *error)
{
    (void)context;
    signal(SIGXFSZ, SIG_IGN); /* so that the limit on file size gives an ordinary error */
    output *o = TAC_NEW(output);
    *o = (output){*desc,          tac_duplicate(desc->path), .folder = -1, .descriptor = -1,
                  .old_mode = -1, .size = desc->kept_bytes};
    o->desc.path = o->shown;
    if (open_path(o, error)) return o;
    close_file(o, false);
    return NULL;
}

static bool is_device(const void *file) { return ((const output *)file)->is_device; }

static bool cut_old_bytes(output *o, tac_error *error)
{
    off_t size = (off_t)o->size;
    if (!o->needs_cut) return true;
    if (o->desc.access == TAC_ACCESS_PRIVATE) fchmod(o->descriptor, PRIVATE_MODE);
    o->needs_cut =
        ftruncate(o->descriptor, size) != 0 || lseek(o->descriptor, size, SEEK_SET) != size;
    return !o->needs_cut || (error && tac_fail_to_write(error, o->shown, errno));
}

static bool is_unaltered(output *o, tac_error *error)
{
    struct stat status;
    if (o->is_named && !o->needs_cut && fstat(o->descriptor, &status) == 0)
        o->is_altered |= (uint64_t)status.st_size != o->size;
    return !o->is_altered || (error && TAC_FAIL(error, TAC_ERROR_DISK,
                                                "another program has written over %s", o->shown));
}

static size_t write_bytes(void *file, tac_bytes bytes, tac_error *error)
{
    output *o = file;
    if (!is_unaltered(o, error) || !bytes.size || !ensure_made(o, error) ||
        !cut_old_bytes(o, error))
        return 0;
    size_t written = tac_descriptor_write(o->descriptor, bytes);
    o->size += written;
    if (written < bytes.size && error) tac_fail_to_write(error, o->shown, errno);
    return written;
}

static bool read_bytes(void *file, uint64_t offset, void *out, size_t size, tac_error *error)
{
    return !size || tac_descriptor_read_at(((output *)file)->descriptor, offset, out, size, error);
}

/* EINVAL means that the file system has no way to sync. */
static bool sync_descriptor(const output *o, int descriptor, tac_error *error)
{
    return descriptor < 0 || fsync(descriptor) == 0 || errno == EINVAL ||
           tac_fail_to_write(error, o->shown, errno);
}

static bool sync_bytes(void *file, tac_error *error)
{
    return sync_descriptor(file, ((output *)file)->descriptor, error);
}

static bool sync_name(void *file, tac_error *error)
{
    return sync_descriptor(file, ((output *)file)->folder, error);
}

/* Fails with EEXIST if anything has that path. */
static bool link_as(const output *o, const char *path)
{
    char self[64];
    snprintf(self, sizeof self, "/proc/self/fd/%d", o->descriptor);
    return !linkat(AT_FDCWD, o->temporary ? o->temporary : self, AT_FDCWD, path, AT_SYMLINK_FOLLOW);
}

/* Only rename() can replace a file in one step, and it needs a name to start from. It is also the
 * only way on a file system that has no links. */
static bool link_or_rename(output *o)
{
    if (link_as(o, o->path)) return true;
    if (errno == EEXIST && o->desc.if_exists != TAC_IF_EXISTS_REPLACE) return false;
    if (!o->temporary) {
        if (errno != EEXIST) return false;
        char *path = temporary_path(o);
        if (!link_as(o, path)) {
            int cause = errno;
            free(path);
            errno = cause;
            return false;
        }
        o->temporary = path;
    }
    return rename(o->temporary, o->path) == 0;
}

static bool give_name(void *file, tac_error *error)
{
    output *o = file;
    if (!ensure_made(o, error) || !may_take_name(o, error)) return false;
    if (!link_or_rename(o)) return tac_fail_to_write(error, o->shown, errno);
    remove_temporary(&o->temporary);
    o->is_named = true;
    return true;
}

static uint64_t room_on_disk(const void *file)
{
    const output *o = file;
    struct statvfs disk;
    struct rlimit limit;
    if (fstatvfs(o->descriptor, &disk) != 0 || !disk.f_blocks) return UINT64_MAX;
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        limit.rlim_cur < o->size + room)
        room = limit.rlim_cur > o->size ? limit.rlim_cur - o->size : 0;
    return room;
}

/* Reading the umask means changing it, which is unsafe with threads. So this makes a file, and
 * looks at the mode that it gets. */
static mode_t usual_mode(const output *o)
{
    if (o->old_mode >= 0) return (mode_t)o->old_mode;
    char *temporary = NULL;
    struct stat status = {.st_mode = PRIVATE_MODE};
    int descriptor = make_file(o, USUAL_MODE, &temporary);
    if (descriptor >= 0) {
        fstat(descriptor, &status);
        close(descriptor);
    }
    remove_temporary(&temporary);
    return status.st_mode & PERMISSION_BITS;
}

static void release(void *file, bool shares)
{
    output *o = file;
    if (shares && o->is_named && !o->needs_cut && o->desc.access == TAC_ACCESS_PRIVATE)
        fchmod(o->descriptor, usual_mode(o));
    if (o->descriptor >= 0) flock(o->descriptor, LOCK_UN);
    if (o->folder >= 0) close(o->folder);
    o->folder = -1;
}

const tac_file_system *tac_native_file_system(void)
{
    static const tac_file_system native = {
        NULL,      path_exists, open_file, is_device,    write_bytes, read_bytes, sync_bytes,
        give_name, sync_name,   has_name,  room_on_disk, release,     close_file};
    return &native;
}
