/* Choosing an output file's name, and the order in which its bytes and its name reach the disk. */
#include "platform/draft.h"

#include "base/bytes.h"
#include "base/error.h"
#include "platform/paths.h"

enum { MAX_NAMES_TRIED = 100000, COPY_BYTES = 1 << 20 };

struct tac_draft {
    tac_draft_desc desc; /* its path is `wanted`, and its system is not NULL */
    char *wanted;        /* the path as it was given, with no number */
    tac_buffer path;
    int32_t number; /* in the path, or 0 */
    void *file;
    uint64_t size;
    bool is_device, is_named, is_published;
};

static const char *set_path(tac_draft *draft, const char *suffix)
{
    const char *name = tac_path_name(draft->wanted);
    const char *dot = strrchr(name, '.');
    const char *extension = dot && dot != name ? dot : name + strlen(name);
    draft->path.size = 0;
    tac_buffer_append(&draft->path, draft->wanted, (size_t)(extension - draft->wanted));
    if (draft->number) tac_buffer_print(&draft->path, "-%d", draft->number);
    tac_buffer_print(&draft->path, "%s%s", extension, suffix);
    return tac_buffer_text(&draft->path);
}

/* The file system would open a pipe or a device that has the name, so it is asked first. */
static bool is_name_taken(tac_draft *draft)
{
    const tac_draft_desc *desc = &draft->desc;
    const tac_file_system *system = desc->system;
    if (!desc->finds_free_name || desc->file.if_exists != TAC_IF_EXISTS_FAIL) return false;
    return system->exists(system->context, set_path(draft, "")) ||
           (desc->sidecar_suffix &&
            system->exists(system->context, set_path(draft, desc->sidecar_suffix)));
}

static bool open_file(tac_draft *draft, tac_error *error)
{
    const tac_file_system *system = draft->desc.system;
    for (int32_t tried = 0; tried < MAX_NAMES_TRIED; tried++) {
        if (!is_name_taken(draft)) {
            tac_error failure = {0};
            tac_file_desc file = draft->desc.file;
            file.path = set_path(draft, "");
            draft->file = system->open(system->context, &file, &failure);
            if (draft->file) return true;
            if (!draft->desc.finds_free_name || failure.status != TAC_ERROR_USAGE)
                return TAC_FAIL(error, failure.status, "%s", failure.message);
        }
        draft->number = tac_max(draft->number, 1) + 1;
    }
    return TAC_FAIL(error, TAC_ERROR_DISK, "found no free name like %s", draft->wanted);
}

static void close_draft(tac_draft *draft, bool removes)
{
    if (draft->file) draft->desc.system->close(draft->file, removes);
    tac_buffer_free(&draft->path);
    free(draft->wanted);
    free(draft);
}

tac_draft *tac_draft_open(const tac_draft_desc *desc, tac_error *error)
{
    bool appends = desc->file.if_exists == TAC_IF_EXISTS_APPEND;
    TAC_ASSERT(desc->file.path && (appends || !desc->file.kept_bytes));
    tac_draft *draft = TAC_NEW(tac_draft);
    *draft = (tac_draft){*desc, tac_duplicate(desc->file.path), .number = desc->first_number,
                         .size = desc->file.kept_bytes};
    draft->desc.file.path = draft->wanted;
    if (!desc->system) draft->desc.system = tac_native_file_system();
    if (!open_file(draft, error)) {
        close_draft(draft, false);
        return NULL;
    }
    draft->is_device = draft->desc.system->is_device(draft->file);
    draft->is_named = draft->is_published = appends || draft->is_device;
    return draft;
}

tac_draft *tac_draft_create(const char *path, bool overwrite, tac_error *error)
{
    return tac_draft_open(&(tac_draft_desc){{path, tac_replace_if(overwrite)}}, error);
}

const char *tac_draft_path(const tac_draft *draft) { return (const char *)draft->path.data; }
bool tac_draft_is_device(const tac_draft *draft) { return draft->is_device; }

size_t tac_draft_write(tac_draft *draft, tac_bytes bytes, tac_error *error)
{
    size_t written = draft->desc.system->write(draft->file, bytes, error);
    draft->size += written;
    return written;
}

static bool write_all(void *draft, tac_bytes bytes, tac_error *error)
{
    return tac_draft_write(draft, bytes, error) == bytes.size;
}

tac_sink tac_draft_sink(tac_draft *draft)
{
    TAC_ASSERT(draft);
    return (tac_sink){draft, write_all};
}

bool tac_draft_read(tac_draft *draft, uint64_t offset, void *out, size_t size, tac_error *error)
{
    TAC_ASSERT(!draft->is_device);
    return draft->desc.system->read(draft->file, offset, out, size, error);
}

uint64_t tac_draft_room(const tac_draft *draft)
{
    return draft->is_device ? UINT64_MAX : draft->desc.system->room(draft->file);
}

bool tac_draft_sync(tac_draft *draft, tac_error *error)
{
    return draft->is_device || draft->desc.system->sync(draft->file, error);
}

/* A name may reach the disk before the bytes do, so the bytes are synced first. That is done for
 * any file that replaces another, which may be the only copy. */
bool tac_draft_publish(tac_draft *draft, tac_error *error)
{
    const tac_file_system *system = draft->desc.system;
    if (draft->is_published) return true;
    if (!draft->is_named) {
        bool syncs =
            draft->desc.is_durable || system->exists(system->context, tac_draft_path(draft));
        draft->is_named =
            (!syncs || system->sync(draft->file, error)) && system->give_name(draft->file, error);
    }
    draft->is_published =
        draft->is_named && (!draft->desc.is_durable || system->sync_name(draft->file, error));
    return draft->is_published;
}

bool tac_draft_has_lost_name(const tac_draft *draft)
{
    return draft->is_named && !draft->is_device && !draft->desc.system->has_name(draft->file);
}

bool tac_draft_copy(tac_draft *draft, tac_storage from, tac_error *error)
{
    uint8_t *bytes = tac_allocate(COPY_BYTES, 1);
    uint64_t total = from.size(from.context);
    bool copied = true;
    for (uint64_t at = 0; copied && at < total; at += COPY_BYTES) {
        size_t size = total - at < COPY_BYTES ? (size_t)(total - at) : COPY_BYTES;
        copied = from.read(from.context, at, bytes, size, error) &&
                 write_all(draft, (tac_bytes){bytes, size}, error);
    }
    free(bytes);
    return copied;
}

static uint64_t size_of(void *draft) { return ((tac_draft *)draft)->size; }

static bool read_from(void *draft, uint64_t offset, void *out, size_t size, tac_error *error)
{
    return tac_draft_read(draft, offset, out, size, error);
}

tac_draft *tac_draft_rescue(tac_draft *draft, tac_error *error)
{
    const tac_file_system *system = draft->desc.system;
    /* An empty write fails if another program has also written over the bytes. */
    tac_error failure = {0};
    tac_draft_write(draft, (tac_bytes){0}, &failure);
    if (failure.status) {
        tac_error_set(error, failure.status, "%s", failure.message);
        return NULL;
    }
    tac_draft_desc desc = draft->desc;
    desc.file = (tac_file_desc){draft->wanted, .access = desc.file.access};
    desc.finds_free_name = true;
    desc.first_number = draft->number;
    /* A sidecar under the draft's own name is the draft's, and is no reason to avoid that name. */
    if (!system->exists(system->context, tac_draft_path(draft))) desc.sidecar_suffix = NULL;
    tac_draft_release(draft, false);
    tac_draft *copy = tac_draft_open(&desc, error);
    if (!copy) return NULL;
    copy->desc.sidecar_suffix = draft->desc.sidecar_suffix;
    if (tac_draft_copy(copy, (tac_storage){draft, size_of, read_from}, error) &&
        tac_draft_publish(copy, error))
        return copy;
    tac_draft_remove(copy);
    return NULL;
}

void tac_draft_release(tac_draft *draft, bool shares)
{
    if (!draft->is_device) draft->desc.system->release(draft->file, shares);
}

bool tac_draft_commit(tac_draft *draft, tac_error *error)
{
    TAC_ASSERT(draft);
    bool published = tac_draft_publish(draft, error);
    close_draft(draft, false);
    return published;
}

bool tac_draft_commit_bytes(tac_draft *draft, tac_bytes bytes, tac_error *error)
{
    if (write_all(draft, bytes, error)) return tac_draft_commit(draft, error);
    close_draft(draft, false);
    return false;
}

bool tac_draft_write_file(const tac_draft_desc *desc, tac_bytes bytes, tac_error *error)
{
    tac_draft *draft = tac_draft_open(desc, error);
    return draft && tac_draft_commit_bytes(draft, bytes, error);
}

bool tac_file_write(const char *path, tac_bytes bytes, bool overwrite, tac_error *error)
{
    return tac_draft_write_file(&(tac_draft_desc){{path, tac_replace_if(overwrite)}}, bytes, error);
}

void tac_draft_discard(tac_draft *draft)
{
    if (draft) close_draft(draft, false);
}

void tac_draft_remove(tac_draft *draft) { close_draft(draft, true); }
