/* A file that is only appended to, with calls that wait for the disk. Only platform/ uses this;
 * others use async_writer.h. An error's message names the path. */
#ifndef TAC_PLATFORM_APPEND_FILE_H
#define TAC_PLATFORM_APPEND_FILE_H

#include <tactus/base.h>

typedef struct tac_append_file tac_append_file;

/* Opens a file, a pipe or a device. Other processes may read a file while it is open, but may not
 * open it with this function. Fails with TAC_ERROR_USAGE if one has, or if the file exists and
 * `overwrite` is false. An old file is untouched until the first write, which cuts it to
 * `kept_bytes` and appends there. */
tac_append_file *tac_append_file_open(const char *path, bool overwrite, uint64_t kept_bytes,
                                      tac_error *error);
/* Returns how many bytes were written, and sets the error if that is not all. With a NULL error, a
 * crash handler may call it. */
size_t tac_append_file_write(tac_append_file *file, tac_bytes bytes, tac_error *error);
/* How many more bytes the disk would take, or UINT64_MAX if that is unknown. */
uint64_t tac_append_file_room(const tac_append_file *file);
/* Waits until what was written is on the disk itself. */
bool tac_append_file_sync(tac_append_file *file, tac_error *error);

/* Whether it is a file, and not a pipe or a device. */
bool tac_append_file_is_regular(const tac_append_file *file);
/* Whether opening it made the file. */
bool tac_append_file_is_new(const tac_append_file *file);
/* Frees the handle, even if it fails. */
bool tac_append_file_close(tac_append_file *file, tac_error *error);

#endif
