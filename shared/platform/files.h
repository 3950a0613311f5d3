/* Whole files, and a folder as the source of a game's files. */
#ifndef TAC_PLATFORM_FILES_H
#define TAC_PLATFORM_FILES_H

#include "base/bytes.h"
#include <tactus/content.h>

typedef enum tac_path_kind { TAC_PATH_MISSING, TAC_PATH_FOLDER, TAC_PATH_FILE } tac_path_kind;
tac_path_kind tac_path_kind_of(const char *path);
/* Adds to the error's message the path that differs from this one only in case, if there is one, as
 * there may be in a game that was written on Windows. */
void tac_path_suggest(const char *path, tac_error *error);

/* Replaces the buffer's contents. Messages name the path. */
bool tac_file_read(const char *path, size_t max_size, tac_buffer *out, tac_error *error);
/* The same for the first line of a text file, as UTF-8 and without its end. */
bool tac_file_read_line(const char *path, size_t max_size, tac_buffer *out, tac_error *error);

/* Makes a file that does not exist yet. */
bool tac_file_create(const char *path, tac_bytes bytes, bool executable, tac_error *error);
/* Replaces the file, whole or not at all, with one that only its owner may read. */
bool tac_file_write_private(const char *path, tac_bytes bytes, tac_error *error);

/* Set `path`, which is "" or ends in '/'. Release with tac_buffer_free(&folder.contents). */
typedef struct tac_folder {
    const char *path;
    tac_buffer contents; /* or the path that was last asked for */
} tac_folder;

tac_files tac_folder_files(tac_folder *folder);

#endif
