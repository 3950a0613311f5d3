/* Reading whole files, and a folder as the source of a game's files. An error's message names the
 * path. <tactus/disk.h> reads files in pieces, and draft.h writes them. */
#ifndef TAC_PLATFORM_FILES_H
#define TAC_PLATFORM_FILES_H

#include "base/bytes.h"
#include "platform/draft.h"

/* Replaces the buffer's contents with the file's. Fails with TAC_ERROR_LIMIT past `max_size`. */
bool tac_file_read(const char *path, size_t max_size, tac_buffer *out, tac_error *error);
/* The same for all of standard input. */
bool tac_standard_input_read(size_t max_size, tac_buffer *out, tac_error *error);
/* The same for the first line of a text file, converted to UTF-8 and without its line end. */
bool tac_file_read_line(const char *path, size_t max_size, tac_buffer *out, tac_error *error);

/* Reports that the file exists and that --overwrite was not given. Always returns false. */
bool tac_fail_file_exists(tac_error *error, const char *path);

/* Set `path`, which is "" or ends in a separator. Release with tac_buffer_free(&folder.contents).
 */
typedef struct tac_folder {
    const char *path;
    tac_buffer contents; /* the file or the path that was last lent out */
} tac_folder;

/* The folder must outlive the result. */
tac_files tac_folder_files(tac_folder *folder);

#endif
