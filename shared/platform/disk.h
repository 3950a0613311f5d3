/* Paths and folders. Messages name the path. */
#ifndef TAC_PLATFORM_DISK_H
#define TAC_PLATFORM_DISK_H

#include "base/memory.h"
#include <tactus/disk.h>

/* A draft of these bytes, committed. */
bool tac_file_write(const char *path, tac_bytes bytes, bool overwrite, tac_error *error);

/* Whether both exist and are one file, under whatever names. */
bool tac_same_file(const char *a, const char *b);
/* Makes its parents too. It may exist already. */
bool tac_folder_make(const char *path, tac_error *error);
/* A new, private folder for temporary files. Release the name with free(). */
char *tac_folder_make_temporary(tac_error *error);
/* A file, or an empty folder. */
void tac_path_remove(const char *path);

typedef TAC_ARRAY(const char *) tac_paths;
/* Appends the files under a folder, at any depth, whose names have this ending, in the order of
 * their bytes. Hidden files and links to folders are passed over. */
bool tac_folder_list(const char *folder, const char *ending, tac_paths *paths, tac_arena *arena,
                     tac_error *error);

/* For the rest of host/. Each always returns false, with the status that errno calls for. */
bool tac_fail_to_write(tac_error *error, const char *path, int cause);
/* Writes as much as it can, and returns how much. If that is not all, errno says why. */
size_t tac_descriptor_write(int descriptor, tac_bytes bytes);

#endif
