/* Reading the settings file, setting a damaged one aside, and merging changes into it. */
#include "settings/settings_file.h"

#include <string.h>

#include "base/encoding.h"
#include "base/error.h"
#include "platform/converter.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"

#define FOLDER "settings"

json_t *json_object_of_bytes(tac_bytes bytes, tac_error *error)
{
    tac_arena arena = {0};
    tac_bytes text = {0};
    json_t *root = NULL;
    if (!bytes.size) {
        tac_error_set(error, TAC_ERROR_MALFORMED, "it is empty");
    } else if (tac_encoding_decode(&arena, bytes, tac_system_converter(), &text, error)) {
        const bool is_marked =
            text.size >= TAC_UTF8_BOM_SIZE && !memcmp(text.data, TAC_UTF8_BOM, TAC_UTF8_BOM_SIZE);
        const size_t start = is_marked ? TAC_UTF8_BOM_SIZE : 0;
        json_error_t fault;
        root = json_loadb((const char *)text.data + start, text.size - start,
                          JSON_REJECT_DUPLICATES, &fault);
        if (!root) tac_error_set(error, TAC_ERROR_MALFORMED, "line %d: %s", fault.line, fault.text);
    }
    tac_arena_free(&arena);
    if (!root || json_is_object(root)) return root;
    tac_error_set(error, TAC_ERROR_MALFORMED, "it does not start with '{'");
    json_decref(root);
    return NULL;
}

/* The file is removed only once its copy is safe on the disk. */
static bool set_aside(settings_file *f, tac_bytes bytes, const char *fault)
{
    tac_buffer path = {0};
    tac_error failure = {0};
    tac_user_folder(FOLDER, &path);
    tac_buffer_print(&path, "damaged.json");
    tac_draft *copy = tac_draft_open(
        &(tac_draft_desc){{tac_buffer_text(&path)}, .finds_free_name = true, .is_durable = true},
        &failure);
    path.size = 0;
    if (copy) tac_buffer_print(&path, "%s", tac_draft_path(copy));
    const bool is_copied = copy && tac_draft_commit_bytes(copy, bytes, &failure);
    if (is_copied) {
        tac_path_remove(f->path);
        tac_error_set(&f->problem, TAC_ERROR_MALFORMED,
                      "The settings file is damaged (%s). It has been set aside as %s", fault,
                      tac_buffer_text(&path));
    } else {
        tac_error_set(&f->problem, TAC_ERROR_DISK,
                      "%s is damaged (%s), and is left as it is, so no change is stored: %s",
                      f->path, fault, failure.message);
    }
    tac_buffer_free(&path);
    return is_copied;
}

/* Sets `*found` to the file's object, or to NULL. Returns false if there is a file that could not
 * be used or set aside, which must therefore not be replaced. */
static bool read_file(settings_file *f, json_t **found)
{
    tac_buffer bytes = {0};
    tac_error fault = {0};
    *found = NULL;
    if (tac_path_kind_of(f->path) == TAC_PATH_MISSING) return true;
    bool is_replaceable = tac_file_read(f->path, MAX_SETTINGS_BYTES, &bytes, &fault);
    if (is_replaceable) {
        *found = json_object_of_bytes(tac_buffer_bytes(&bytes), &fault);
        is_replaceable = *found || set_aside(f, tac_buffer_bytes(&bytes), fault.message);
    } else {
        tac_error_set(&f->problem, fault.status,
                      "The settings file cannot be read, so no change is stored: %s",
                      fault.message);
    }
    tac_buffer_free(&bytes);
    return is_replaceable;
}

void settings_file_open(settings_file *f)
{
    tac_buffer path = {0};
    tac_user_folder(FOLDER, &path);
    tac_buffer_print(&path, "settings.json");
    *f = (settings_file){tac_duplicate(tac_buffer_text(&path)), .changes = json_array()};
    tac_buffer_free(&path);
    read_file(f, &f->document);
    if (!f->document) f->document = json_pack("{si}", "format", SETTINGS_FORMAT);
}

void settings_file_close(settings_file *f)
{
    json_decref(f->document);
    json_decref(f->changes);
    free(f->path);
}

static bool is_later(const json_t *document)
{
    return json_number_value(json_object_get(document, "format")) > SETTINGS_FORMAT;
}

bool settings_file_is_later(const settings_file *f) { return is_later(f->document); }

json_t *settings_file_get(const settings_file *f, const char *const *keys)
{
    json_t *at = f->document;
    for (; *keys; keys++) at = json_object_get(at, *keys);
    return at;
}

/* A change is an object of "keys" and perhaps a "value". If a later format has something else in
 * place of an object on the way, the change is dropped, so as not to destroy that. */
static void apply(const json_t *change, json_t *document)
{
    const json_t *keys = json_object_get(change, "keys");
    const json_t *value = json_object_get(change, "value");
    const size_t last = json_array_size(keys) - 1;
    json_t *at = document;
    for (size_t i = 0; i < last; i++) {
        const char *key = json_string_value(json_array_get(keys, i));
        const json_t *inner = json_object_get(at, key);
        if (!json_is_object(inner)) {
            if (!value || (inner && is_later(document))) return;
            json_object_set_new(at, key, json_object());
        }
        at = json_object_get(at, key);
    }
    const char *key = json_string_value(json_array_get(keys, last));
    if (value)
        json_object_set_new(at, key, json_deep_copy(value));
    else
        json_object_del(at, key);
}

void settings_file_set(settings_file *f, const char *const *keys, json_t *value)
{
    TAC_ASSERT(*keys);
    json_t *path = json_array();
    for (; *keys; keys++) json_array_append_new(path, json_string_nocheck(*keys));
    json_t *change = json_pack("{so}", "keys", path);
    if (value) json_object_set_new(change, "value", value);
    apply(change, f->document);
    json_array_append_new(f->changes, change);
}

/* If the file has gone, or has just been set aside, this window's document takes its place. */
static bool merge_into(settings_file *f, tac_draft *draft, tac_error *error)
{
    json_t *merged = NULL;
    if (!read_file(f, &merged)) {
        tac_draft_discard(draft);
        return true;
    }
    if (!merged) merged = json_deep_copy(f->document);
    for (size_t i = 0; i < json_array_size(f->changes); i++)
        apply(json_array_get(f->changes, i), merged);
    char *dumped = json_dumps(merged, JSON_INDENT(2));
    tac_buffer text = {0};
    bool is_stored = dumped || TAC_FAIL(error, TAC_ERROR_MALFORMED, "a name is not UTF-8");
    if (is_stored) {
        tac_buffer_print(&text, "%s\n", dumped);
        is_stored = tac_draft_commit_bytes(draft, tac_buffer_bytes(&text), error);
    } else {
        tac_draft_discard(draft);
    }
    if (is_stored) json_array_clear(f->changes);
    tac_buffer_free(&text);
    free(dumped);
    json_decref(merged);
    return is_stored;
}

/* The draft reserves the file's name, which keeps other windows out between the read and the
 * write. */
bool settings_file_store(settings_file *f)
{
    if (!json_array_size(f->changes)) return true;
    tac_buffer folder = {0};
    tac_error error = {0};
    const bool has_folder = tac_user_folder_make(FOLDER, &folder, &error);
    tac_buffer_free(&folder);
    tac_draft *draft = has_folder ? tac_draft_create(f->path, true, &error) : NULL;
    if (has_folder && !draft && error.status == TAC_ERROR_USAGE &&
        tac_path_kind_of(f->path) != TAC_PATH_FOLDER)
        return false;
    if (!draft || !merge_into(f, draft, &error))
        tac_error_set(&f->problem, error.status, "The settings could not be stored: %s",
                      error.message);
    return true;
}
