/* The one way to make an output file. <tactus/disk.h> has its public part.
 *
 * A draft reserves its name at once, but the file appears under that name only when it is
 * published. So a process that dies first leaves nothing behind, and harms no older file. A draft
 * never replaces a file unless it is asked to, and never one that another draft still holds. */
#ifndef TAC_PLATFORM_DRAFT_H
#define TAC_PLATFORM_DRAFT_H

#include "platform/file_system.h"
#include <tactus/disk.h>

typedef struct tac_draft_desc {
    tac_file_desc file;
    /* The name is the program's own choice. If it is taken, a number is put before its extension,
     * counting from 2: a.png, a-2.png, a-3.png. */
    bool finds_free_name;
    int32_t first_number; /* if this is not 0, the first name to try has this number already */
    /* If this is not NULL, a name is free only if the name with this suffix is free too. */
    const char *sidecar_suffix;
    bool is_durable;               /* once it is published, the file survives a power cut */
    const tac_file_system *system; /* NULL is this machine's */
} tac_draft_desc;

/* Does what tac_draft_create does, with more choices. */
tac_draft *tac_draft_open(const tac_draft_desc *desc, tac_error *error);
/* Writes a whole file through a draft. */
bool tac_draft_write_file(const tac_draft_desc *desc, tac_bytes bytes, tac_error *error);
/* Does the same for an ordinary file. */
bool tac_file_write(const char *path, tac_bytes bytes, bool overwrite, tac_error *error);
/* Writes these bytes to the draft, and commits it. It frees the draft, even if it fails. */
bool tac_draft_commit_bytes(tac_draft *draft, tac_bytes bytes, tac_error *error);
/* Appends all of the storage's bytes. */
bool tac_draft_copy(tac_draft *draft, tac_storage from, tac_error *error);
/* Returns the path that the draft has reserved. It is lent until the draft is freed. */
const char *tac_draft_path(const tac_draft *draft);

static inline tac_if_exists tac_replace_if(bool overwrite)
{
    return overwrite ? TAC_IF_EXISTS_REPLACE : TAC_IF_EXISTS_FAIL;
}

/* --- A file that others read while it grows. Discarding such a draft leaves the file in place. */

/* Returns whether the path is a pipe or a device, which cannot be read back. */
bool tac_draft_is_device(const tac_draft *draft);
/* These three are the file system's `write`, `read` and `room`. */
size_t tac_draft_write(tac_draft *draft, tac_bytes bytes, tac_error *error);
bool tac_draft_read(tac_draft *draft, uint64_t offset, void *out, size_t size, tac_error *error);
uint64_t tac_draft_room(const tac_draft *draft);
/* Gives the file its name, unless it has it already. The draft may still be written to. Fails with
 * TAC_ERROR_USAGE if another program has taken the name. */
bool tac_draft_publish(tac_draft *draft, tac_error *error);
/* Makes what has been written survive a power cut. */
bool tac_draft_sync(tac_draft *draft, tac_error *error);
/* Returns whether another program has removed, renamed or replaced the published file. */
bool tac_draft_has_lost_name(const tac_draft *draft);
/* Returns a published copy of a draft that has lost its name or cannot get it. The copy has that
 * name if it is free, and otherwise the next that is. The caller frees both. NULL on failure. */
tac_draft *tac_draft_rescue(tac_draft *draft, tac_error *error);
/* Lets others replace the file, to which nothing more may be written. With `shares`, a private file
 * gets the usual access. */
void tac_draft_release(tac_draft *draft, bool shares);
/* Removes the published file, and frees the draft. */
void tac_draft_remove(tac_draft *draft);

#endif
