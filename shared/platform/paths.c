/* Searching folders: for files with an ending, and for a path that differs only in case. */
#include "platform/paths.h"

#include "base/bytes.h"
#include "base/sort.h"
#include "base/text.h"

/* `context` is a name, which takes the case of an entry that matches it. */
static void copy_case(void *context, const char *entry)
{
    if (tac_text_equal_ignoring_case(entry, context)) memcpy(context, entry, strlen(entry) + 1);
}

void tac_path_suggest(const char *path, tac_error *error)
{
    if (!error) return;
    tac_buffer found = {0};
    for (const char *at = path; *at;) {
        char *folder = tac_duplicate(found.size ? tac_buffer_text(&found) : ".");
        size_t start = found.size;
        size_t length = strcspn(at, "/");
        tac_buffer_append(&found, at, length);
        char *text = (char *)tac_buffer_text(&found);
        if (length && tac_path_kind_of(text) == TAC_PATH_MISSING)
            tac_folder_visit(folder, copy_case, text + start, NULL);
        free(folder);
        at += length;
        if (*at) tac_buffer_byte(&found, (uint8_t)*at++);
    }
    const char *corrected = tac_buffer_text(&found);
    if (tac_path_kind_of(corrected) != TAC_PATH_MISSING && strcmp(corrected, path) != 0)
        tac_error_set(error, error->status, "%s; did you mean '%s'?", error->message, corrected);
    tac_buffer_free(&found);
}

typedef struct listing {
    const char *folder, *ending;
    tac_paths *paths;
    tac_arena *arena;
    tac_error *error;
    bool failed;
} listing;

static void list_entry(void *context, const char *name);

static bool list_folder(listing l)
{
    return tac_folder_visit(l.folder, list_entry, &l, l.error) && !l.failed;
}

static void list_entry(void *context, const char *name)
{
    listing *l = context;
    if (l->failed || name[0] == '.') return;
    tac_buffer buffer = {0};
    tac_buffer_print(&buffer, "%s%s%s", l->folder, *tac_path_name(l->folder) ? "/" : "", name);
    const char *path = tac_buffer_text(&buffer);
    size_t ending_size = strlen(l->ending);
    if (tac_path_kind_of(path) == TAC_PATH_FOLDER && !tac_path_is_link(path))
        l->failed = !list_folder((listing){path, l->ending, l->paths, l->arena, l->error});
    else if (buffer.size > ending_size &&
             tac_text_equal_ignoring_case(path + buffer.size - ending_size, l->ending))
        TAC_APPEND(*l->paths, tac_arena_duplicate(l->arena, path));
    tac_buffer_free(&buffer);
}

static bool path_precedes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b) < 0;
}

bool tac_folder_list(const char *folder, const char *ending, tac_paths *paths, tac_arena *arena,
                     tac_error *error)
{
    TAC_ASSERT(folder && ending && paths && arena);
    int32_t first = paths->count;
    if (!list_folder((listing){folder, ending, paths, arena, error})) return false;
    if (paths->count > first)
        tac_sort(paths->items + first, paths->count - first, sizeof *paths->items, path_precedes,
                 NULL);
    return true;
}
