/* Appending to a file from a background thread. */
#include "platform/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/bytes.h"
#include "platform/clock.h"
#include "platform/disk.h"
#include "platform/signals.h"

enum {
    /* It lags from when it holds the first until it holds less than the second. */
    LAG_BYTES = 16 << 20,
    CAUGHT_UP_BYTES = 1 << 20,
    MAX_HELD_BYTES = 256 << 20,
    RETRY_NS = 100000000,
    LAST_WORDS_WAIT_NS = 1000000,
    LAST_WORDS_WAITS = 5000,
};

struct tac_spool {
    char *path;
    int descriptor;
    bool live, created, regular;
    uint64_t kept_bytes;
    pthread_t thread;
    atomic_size_t held_bytes; /* atomic for the last words, which cannot take the lock */

    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    tac_buffer waiting;
    uint64_t accepted_bytes, room_bytes;
    int cause; /* the errno of the latest write */
    bool lagging, closing, given_up;
};

static uint64_t measure_room(const tac_spool *spool, uint64_t written)
{
    struct statvfs disk;
    struct rlimit limit;
    if (!spool->regular || fstatvfs(spool->descriptor, &disk) != 0 || !disk.f_blocks)
        return UINT64_MAX;
    uint64_t room = (uint64_t)disk.f_bavail * disk.f_frsize;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY &&
        limit.rlim_cur < written + room)
        room = limit.rlim_cur > written ? limit.rlim_cur - written : 0;
    return room;
}

static bool cut_to_length(const tac_spool *spool)
{
    off_t length = (off_t)spool->kept_bytes;
    return ftruncate(spool->descriptor, length) == 0 &&
           lseek(spool->descriptor, length, SEEK_SET) == length;
}

/* Called with the lock, which it lets go of while it is at the disk. */
static void write_batch(tac_spool *spool, tac_bytes batch, uint64_t *written)
{
    while (batch.size && !spool->given_up) {
        bool last_try = spool->closing || !spool->live;
        bool retrying = spool->cause && !last_try;
        pthread_mutex_unlock(&spool->lock);
        if (retrying) tac_sleep_ns(RETRY_NS);
        bool ready = *written > spool->kept_bytes || !spool->regular || cut_to_length(spool);
        size_t done = ready ? tac_descriptor_write(spool->descriptor, batch) : 0;
        int cause = done < batch.size ? errno : 0;
        *written += done;
        uint64_t room = measure_room(spool, *written);
        pthread_mutex_lock(&spool->lock);

        batch = (tac_bytes){batch.data + done, batch.size - done};
        spool->held_bytes -= done;
        spool->room_bytes = room;
        spool->cause = cause;
        spool->given_up |= cause && last_try;
        pthread_cond_broadcast(&spool->changed);
    }
}

static void *run_thread(void *context)
{
    tac_spool *spool = context;
    tac_buffer batch = {0};
    uint64_t written = spool->kept_bytes;
    pthread_mutex_lock(&spool->lock);
    while (!spool->given_up && (spool->waiting.size || !spool->closing)) {
        if (!spool->waiting.size) {
            pthread_cond_wait(&spool->changed, &spool->lock);
            continue;
        }
        tac_buffer taken = spool->waiting;
        spool->waiting = (tac_buffer){batch.data, 0, batch.capacity};
        batch = taken;
        write_batch(spool, tac_buffer_bytes(&batch), &written);
    }
    pthread_mutex_unlock(&spool->lock);
    tac_buffer_free(&batch);
    return NULL;
}

/* The thread takes no signal, so a broken pipe or a file at its size limit is a plain error. */
static int start_thread(tac_spool *spool)
{
    return tac_thread_start(&spool->thread, run_thread, spool);
}

static void destroy(tac_spool *spool, bool remove_file)
{
    if (remove_file) unlink(spool->path);
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    tac_buffer_free(&spool->waiting);
    free(spool->path);
    free(spool);
}

tac_spool *tac_spool_open(const tac_spool_desc *desc, tac_error *error)
{
    struct stat status;
    bool exists = stat(desc->path, &status) == 0;
    bool regular = !exists || S_ISREG(status.st_mode);
    bool create = !exists || (regular && !desc->overwrite);
    int descriptor = open(desc->path, O_WRONLY | O_CLOEXEC | (create ? O_CREAT | O_EXCL : 0), 0666);
    if (descriptor < 0) {
        tac_fail_to_write(error, desc->path, errno);
        return NULL;
    }
    /* Its writer may only be suspended, and two would ruin it. */
    if (regular && flock(descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        tac_error_set(error, TAC_ERROR_USAGE, "%s is still being written by another process",
                      desc->path);
        close(descriptor);
        return NULL;
    }
    tac_spool *spool = TAC_NEW(tac_spool);
    spool->kept_bytes = desc->kept_bytes;
    spool->path = tac_duplicate(desc->path);
    spool->descriptor = descriptor;
    spool->live = desc->live;
    spool->created = create;
    spool->regular = regular;
    spool->room_bytes = UINT64_MAX;
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->changed, NULL);
    int cause = start_thread(spool);
    if (!cause) return spool;
    tac_fail_to_write(error, desc->path, cause);
    close(descriptor);
    destroy(spool, create);
    return NULL;
}

static bool describe_failure(const tac_spool *spool, tac_error *error)
{
    if (spool->cause) return tac_fail_to_write(error, spool->path, spool->cause);
    return TAC_FAIL(error, TAC_ERROR_DISK, "cannot write %s: the disk has fallen %d MiB behind",
                    spool->path, MAX_HELD_BYTES >> 20);
}

static bool accept_bytes(void *context, tac_bytes bytes, tac_error *error)
{
    tac_spool *spool = context;
    pthread_mutex_lock(&spool->lock);
    while (!spool->live && !spool->given_up && spool->held_bytes > LAG_BYTES)
        pthread_cond_wait(&spool->changed, &spool->lock);
    /* Only small writes come while it lags, so one huge keyframe does not count against it. */
    spool->given_up |= spool->waiting.size > MAX_HELD_BYTES;
    bool accepted = !spool->given_up || describe_failure(spool, error);
    if (accepted) {
        tac_buffer_append(&spool->waiting, bytes.data, bytes.size);
        spool->held_bytes += bytes.size;
        spool->accepted_bytes += bytes.size;
    }
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    return accepted;
}

static bool is_lagging(void *context)
{
    tac_spool *spool = context;
    pthread_mutex_lock(&spool->lock);
    size_t limit = spool->lagging ? CAUGHT_UP_BYTES : LAG_BYTES;
    bool lagging = spool->lagging = spool->live && (spool->cause || spool->held_bytes > limit);
    pthread_mutex_unlock(&spool->lock);
    return lagging;
}

tac_sink tac_spool_sink(tac_spool *spool) { return (tac_sink){spool, accept_bytes, is_lagging}; }

tac_spool_status tac_spool_status_of(tac_spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    tac_spool_status status = {spool->accepted_bytes,
                               spool->kept_bytes + spool->accepted_bytes - spool->held_bytes,
                               spool->room_bytes, spool->lagging};
    if (spool->cause || spool->given_up) describe_failure(spool, &status.failure);
    pthread_mutex_unlock(&spool->lock);
    return status;
}

void tac_spool_last_words(tac_spool *spool, tac_bytes bytes)
{
    for (int i = 0; i < LAST_WORDS_WAITS && spool->held_bytes; i++)
        tac_sleep_ns(LAST_WORDS_WAIT_NS);
    if (!spool->held_bytes) tac_descriptor_write(spool->descriptor, bytes);
}

bool tac_spool_close(tac_spool *spool, tac_error *error)
{
    pthread_mutex_lock(&spool->lock);
    spool->closing = true;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    pthread_join(spool->thread, NULL);

    /* A live match cannot be played again, so it is worth waiting for the disk itself. */
    if (spool->live && spool->regular && !spool->cause && fsync(spool->descriptor) != 0)
        spool->cause = errno;
    if (close(spool->descriptor) != 0 && !spool->cause) spool->cause = errno;
    bool written = (!spool->cause && !spool->given_up) || describe_failure(spool, error);
    bool unused = spool->created && !spool->accepted_bytes;
    destroy(spool, unused || (!written && !spool->live && spool->regular));
    return written;
}
