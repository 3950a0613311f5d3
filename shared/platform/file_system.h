/* The operations on an output file that differ between systems. draft.c builds everything else on
 * them. They are a function table so that a test can put a simulated disk in their place.
 *
 * Each function may wait for the disk, and an error's message names the path. */
#ifndef TAC_PLATFORM_FILE_SYSTEM_H
#define TAC_PLATFORM_FILE_SYSTEM_H

#include <tactus/base.h>

/* What to do about a file that has the name already. */
typedef enum tac_if_exists {
    TAC_IF_EXISTS_FAIL,
    TAC_IF_EXISTS_REPLACE, /* it is untouched until the new file is given the name */
    TAC_IF_EXISTS_APPEND, /* it is untouched until the first write, which cuts it to `kept_bytes` */
} tac_if_exists;

typedef enum tac_file_access {
    TAC_ACCESS_USUAL,   /* that of the file that it replaces, or else of any new file */
    TAC_ACCESS_PRIVATE, /* only its owner may read it */
    TAC_ACCESS_PROGRAM, /* it is marked as a program, on systems that have such a mark */
} tac_file_access;

typedef struct tac_file_desc {
    const char *path;
    tac_if_exists if_exists;
    tac_file_access access;
    uint64_t kept_bytes;
} tac_file_desc;

/* Every `file` is a handle from `open`. */
typedef struct tac_file_system {
    void *context;
    /* Returns whether anything has the name, even a link that leads nowhere. */
    bool (*exists)(void *context, const char *path);
    /* Reserves the name, and makes a file that does not have it yet. If the process dies, both the
     * reservation and such a file vanish. A pipe, a device or a file to append to is opened as it
     * is. Fails with TAC_ERROR_USAGE if the name is taken or reserved, or its file is held. */
    void *(*open)(void *context, const tac_file_desc *desc, tac_error *error);
    /* Returns whether it is a pipe or a device. Only `write` and `close` may be called for one. */
    bool (*is_device)(const void *file);
    /* Appends, and returns how many bytes it wrote. It sets the error if that is not all, or if
     * another program has changed the file. With a NULL error, a crash handler may call it. */
    size_t (*write)(void *file, tac_bytes bytes, tac_error *error);
    /* Reads what has been written. Another thread may be writing. */
    bool (*read)(void *file, uint64_t offset, void *out, size_t size, tac_error *error);
    /* Makes what has been written survive a power cut. */
    bool (*sync)(void *file, tac_error *error);
    /* Gives the file its name in one step, and holds it: `open` refuses to replace it. Fails as
     * `open` does if the name has been taken since. */
    bool (*give_name)(void *file, tac_error *error);
    /* Makes the name survive a power cut. */
    bool (*sync_name)(void *file, tac_error *error);
    /* Returns whether the name that was given still leads to this file. */
    bool (*has_name)(const void *file);
    /* Returns how many more bytes the disk would take, or UINT64_MAX if that is unknown. */
    uint64_t (*room)(const void *file);
    /* Stops reserving the name and holding the file, which may still be read. With `shares`, a
     * private file gets the usual access. */
    void (*release)(void *file, bool shares);
    /* Frees the handle. With `removes`, a file that has its name is removed, unless another program
     * has changed it. */
    void (*close)(void *file, bool removes);
} tac_file_system;

/* Returns this machine's own. */
const tac_file_system *tac_native_file_system(void);

#endif
