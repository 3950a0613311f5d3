/* The settings file, as a JSON document. docs/settings.md describes its format.
 *
 * Only changes are stored, and each is made to the file as it is at that moment. So the file keeps
 * what another window has stored, and whatever this release does not understand. */
#ifndef TACTUS_WINDOW_SETTINGS_SETTINGS_FILE_H
#define TACTUS_WINDOW_SETTINGS_SETTINGS_FILE_H

#include <jansson.h>

#include "base/bytes.h"

enum { SETTINGS_FORMAT = 1, MAX_SETTINGS_BYTES = 1 << 20 };

typedef struct settings_file {
    char *path;
    json_t *document; /* the file as it was opened, with this window's changes */
    json_t *changes;  /* those that are not stored yet */
    /* What the user must be told, if its status is set. Whoever shows it clears it. */
    tac_error problem;
} settings_file;

/* Reads the user's file. If that is missing or cannot be used, the document is empty. */
void settings_file_open(settings_file *f);
void settings_file_close(settings_file *f);
/* Returns whether the file is of a later format than this release's. */
bool settings_file_is_later(const settings_file *f);

/* `keys` leads to a value through nested objects, and ends with NULL. The first function lends the
 * value, or returns NULL. The second takes the reference, and with NULL removes the value. */
json_t *settings_file_get(const settings_file *f, const char *const *keys);
void settings_file_set(settings_file *f, const char *const *keys, json_t *value);
/* Stores the changes. Returns false if another window is storing its own, and then the caller
 * should try again soon. Any other failure sets `problem`. */
bool settings_file_store(settings_file *f);

/* Reads a JSON object from a file's bytes, in UTF-8 or with a byte-order mark. NULL on failure. */
json_t *json_object_of_bytes(tac_bytes bytes, tac_error *error);

#endif
