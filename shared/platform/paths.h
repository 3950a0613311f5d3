/* Paths and folders. A path is UTF-8, and '/' separates its parts on every system. An error's
 * message names the path. */
#ifndef TAC_PLATFORM_PATHS_H
#define TAC_PLATFORM_PATHS_H

#include "base/memory.h"

/* Anything that exists and is not a folder counts as a file. Links are followed. */
typedef enum tac_path_kind { TAC_PATH_MISSING, TAC_PATH_FOLDER, TAC_PATH_FILE } tac_path_kind;
tac_path_kind tac_path_kind_of(const char *path);
/* Whether the path itself is a symbolic link. */
bool tac_path_is_link(const char *path);
/* Points into `path`, just after its last separator; or to its start, if it has none. */
const char *tac_path_name(const char *path);
/* If a path exists that differs from this one only in case, adds it to the error's message as a
 * suggestion. A game that was written on Windows may have such a mistake. */
void tac_path_suggest(const char *path, tac_error *error);
/* Removes a file or an empty folder, if it can. */
void tac_path_remove(const char *path);

/* Whether both paths exist and lead to the same file. */
bool tac_same_file(const char *a, const char *b);
/* When the file was last written, in nanoseconds from 1970; or 0 if it is missing. */
int64_t tac_file_time_ns(const char *path);

/* Makes a folder and its parents. It is not an error if they exist. */
bool tac_folder_make(const char *path, tac_error *error);
/* Makes a new folder for temporary files, which only this user can read. Returns its path, for the
 * caller to free(), or NULL. */
char *tac_folder_make_temporary(tac_error *error);
/* Calls `visit` with the name of each entry of a folder, in no particular order, and without "."
 * and "..". The name is lent for the call. */
bool tac_folder_visit(const char *folder, void (*visit)(void *context, const char *name),
                      void *context, tac_error *error);

typedef TAC_ARRAY(const char *) tac_paths;
/* Appends the paths of the files under a folder, at any depth, whose names have this ending in any
 * case. They are sorted by their bytes, and belong to the arena. Names that start with a dot are
 * skipped, and links to folders are not followed. */
bool tac_folder_list(const char *folder, const char *ending, tac_paths *paths, tac_arena *arena,
                     tac_error *error);

#endif
