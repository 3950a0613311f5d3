/* The simulated disk's file system, and what a power cut does to it. */
#include "disk.h"

#include <string.h>

#include "base/duration.h"
#include "base/error.h"
#include "base/memory.h"
#include "cli/recording.h"
#include "lan.h"

enum { SECTOR_BYTES = 512, MOST_OPERATIONS = 5 };

typedef struct file {
    disk *disk;
    bool is_roster, is_named;
    tac_buffer bytes; /* until it is named */
    size_t synced_bytes;
    size_t kept_bytes; /* the size to cut it to at the first write, or SIZE_MAX */
} file;

bool disk_is_full(const disk *d) { return lan_now_ms() < d->full_until_ms; }

static void replace(tac_buffer *kept, const tac_buffer *bytes)
{
    kept->size = 0;
    tac_buffer_append(kept, bytes->data, bytes->size);
}

static tac_buffer *bytes_of(file *f)
{
    return !f->is_named ? &f->bytes : f->is_roster ? &f->disk->roster : &f->disk->replay;
}

static size_t *synced_bytes_of(file *f)
{
    if (!f->is_named) return &f->synced_bytes;
    return f->is_roster ? &f->disk->synced_roster_bytes : &f->disk->synced_replay_bytes;
}

/* Once the power has gone, each operation seems to succeed and does nothing. */
static bool has_power(disk *d) { return !d->is_failing || d->operations_left-- > 0; }

static bool is_roster_path(const char *path) { return strstr(path, TAC_TOKENS_SUFFIX); }

static bool path_exists(void *context, const char *path)
{
    const disk *d = context;
    return is_roster_path(path) ? d->roster.size : d->replay.size;
}

static void *open_file(void *context, const tac_file_desc *desc, tac_error *error)
{
    (void)error;
    bool appends = desc->if_exists == TAC_IF_EXISTS_APPEND;
    file *f = TAC_NEW(file);
    *f = (file){context, is_roster_path(desc->path), appends,
                .kept_bytes = appends ? (size_t)desc->kept_bytes : SIZE_MAX};
    return f;
}

static size_t write_bytes(void *handle, tac_bytes bytes, tac_error *error)
{
    file *f = handle;
    if (!bytes.size || !has_power(f->disk)) return bytes.size;
    if (disk_is_full(f->disk)) return TAC_FAIL(error, TAC_ERROR_DISK, "the disk is full");
    if (f->kept_bytes < bytes_of(f)->size) bytes_of(f)->size = f->kept_bytes;
    if (f->kept_bytes < *synced_bytes_of(f)) *synced_bytes_of(f) = f->kept_bytes;
    f->kept_bytes = SIZE_MAX;
    tac_buffer_append(bytes_of(f), bytes.data, bytes.size);
    return bytes.size;
}

static bool read_bytes(void *handle, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    TAC_ASSERT(offset + size <= bytes_of(handle)->size);
    if (size) memcpy(out, bytes_of(handle)->data + offset, size);
    return true;
}

static bool begin_sync(disk *d)
{
    if (d->busy_until_ms < lan_now_ms()) d->busy_until_ms = lan_now_ms();
    d->busy_until_ms += d->sync_ms;
    return has_power(d);
}

static bool sync_bytes(void *handle, tac_error *error)
{
    (void)error;
    file *f = handle;
    if (begin_sync(f->disk)) *synced_bytes_of(f) = bytes_of(f)->size;
    return true;
}

static bool give_name(void *handle, tac_error *error)
{
    (void)error;
    file *f = handle;
    disk *d = f->disk;
    if (!has_power(d)) return true;
    if (f->is_roster && !d->roster_name_is_unsynced) {
        replace(&d->former_roster, &d->roster);
        d->former_roster.size = d->synced_roster_bytes;
    }
    *(f->is_roster ? &d->roster_name_is_unsynced : &d->replay_name_is_unsynced) = true;
    f->is_named = true;
    replace(bytes_of(f), &f->bytes);
    *synced_bytes_of(f) = f->synced_bytes;
    return true;
}

static bool sync_name(void *handle, tac_error *error)
{
    (void)error;
    disk *d = ((file *)handle)->disk;
    if (begin_sync(d)) d->replay_name_is_unsynced = d->roster_name_is_unsynced = false;
    return true;
}

static bool is_device(const void *handle) { return (void)handle, false; }
static bool has_name(const void *handle) { return (void)handle, true; }
static uint64_t room_on_disk(const void *handle) { return (void)handle, UINT64_MAX; }
static void release(void *handle, bool shares) { (void)handle, (void)shares; }

static void close_file(void *handle, bool removes)
{
    TAC_ASSERT(!removes);
    tac_buffer_free(&((file *)handle)->bytes);
    free(handle);
}

/* --- The functions of disk.h. */

void disk_open_writer(disk *d, uint64_t kept_bytes)
{
    TAC_ASSERT(!d->writer);
    d->system = (tac_file_system){
        d,         path_exists, open_file, is_device,    write_bytes, read_bytes, sync_bytes,
        give_name, sync_name,   has_name,  room_on_disk, release,     close_file};
    tac_file_desc replay = {"match" TAC_REPLAY_EXTENSION,
                            kept_bytes ? TAC_IF_EXISTS_APPEND : TAC_IF_EXISTS_FAIL,
                            .kept_bytes = kept_bytes};
    tac_draft_desc draft = {replay, .sidecar_suffix = TAC_TOKENS_SUFFIX, .system = &d->system};
    d->writer = tac_async_writer_open(&(tac_async_writer_desc){draft, true, true}, NULL);
}

void disk_step(disk *d)
{
    if (d->writer && lan_now_ms() >= d->busy_until_ms)
        tac_async_writer_step(d->writer, TAC_MILLISECONDS(lan_now_ms()));
}

void disk_drop_writer(disk *d)
{
    if (d->writer) tac_async_writer_destroy(d->writer);
    d->writer = NULL;
}

/* Any part of the unsynced bytes may have reached the disk, and a sector among them may not have.
 */
static void tear(tac_buffer *bytes, size_t synced, tac_rng *rng)
{
    if (tac_rng_between(rng, 0, 1))
        bytes->size = synced + (size_t)tac_rng_between(rng, 0, (int32_t)(bytes->size - synced));
    if (bytes->size == synced || tac_rng_between(rng, 0, 1)) return;
    size_t hole = synced + (size_t)tac_rng_between(rng, 0, (int32_t)(bytes->size - synced) - 1);
    memset(bytes->data + hole, 0,
           bytes->size - hole < SECTOR_BYTES ? bytes->size - hole : SECTOR_BYTES);
}

void disk_cut_power(disk *d, tac_rng *rng)
{
    d->is_failing = true;
    d->operations_left = tac_rng_between(rng, 0, tac_rng_between(rng, 1, MOST_OPERATIONS));
    disk_step(d);
    d->is_failing = false;
    tear(&d->replay, d->synced_replay_bytes, rng);
    tear(&d->roster, d->synced_roster_bytes, rng);
    if (d->replay_name_is_unsynced && tac_rng_between(rng, 0, 1)) d->replay.size = 0;
    if (d->roster_name_is_unsynced && tac_rng_between(rng, 0, 1))
        replace(&d->roster, &d->former_roster);
    d->synced_replay_bytes = d->replay.size;
    d->synced_roster_bytes = d->roster.size;
    d->replay_name_is_unsynced = d->roster_name_is_unsynced = false;
}

void free_disk(disk *d)
{
    disk_drop_writer(d);
    tac_buffer_free(&d->replay);
    tac_buffer_free(&d->roster);
    tac_buffer_free(&d->former_roster);
    *d = (disk){0};
}

static uint64_t replay_size(void *context) { return ((disk *)context)->replay.size; }

static bool read_replay(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    memcpy(out, ((disk *)context)->replay.data + offset, size);
    return true;
}

tac_storage storage_of_disk(disk *d) { return (tac_storage){d, replay_size, read_replay}; }
