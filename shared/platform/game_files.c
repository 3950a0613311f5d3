/* Loading a game and its add-ons from the disk. */
#include "platform/game_files.h"

#include <string.h>

#include "base/limits.h"
#include "content/content.h"
#include "platform/converter.h"
#include "platform/files.h"
#include "platform/paths.h"
#include <tactus/kit.h>

/* Where a game or an add-on is: its folder, and the name of its first file there. */
typedef struct location {
    tac_folder folder;
    const char *entry;
} location;

typedef struct layers {
    tac_files base;
    location add_ons[TAC_MAX_ADD_ONS];
    int32_t count;
} layers;

/* This is here because its default is the system's converter. none.c has the core's version. */
tac_content *tac_content_load(const tac_content_desc *desc, tac_error *error)
{
    TAC_ASSERT(desc);
    tac_content_desc complete = *desc;
    if (!complete.files.converter) complete.files.converter = tac_system_converter();
    return tac_content_build(&complete, error);
}

static bool locate(const char *path, const char *usual_entry, tac_arena *arena, location *found,
                   tac_error *error)
{
    tac_path_kind kind = tac_path_kind_of(path);
    if (kind == TAC_PATH_MISSING)
        return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "there is no file or folder %s", path);
    const char *name = tac_path_name(path);
    if (kind == TAC_PATH_FILE) {
        *found = (location){{tac_arena_text(arena, path, (size_t)(name - path))}, name};
        return true;
    }
    tac_buffer text = {0};
    tac_buffer_print(&text, "%s%s", path, *name ? "/" : "");
    *found = (location){{tac_arena_duplicate(arena, tac_buffer_text(&text))}, usual_entry};
    tac_buffer_print(&text, "%s", usual_entry);
    bool holds = tac_path_kind_of(tac_buffer_text(&text)) == TAC_PATH_FILE;
    tac_buffer_free(&text);
    return holds ||
           TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "the folder %s holds no %s", path, usual_entry);
}

/* Returns the files of the game or add-on that `*name` is in, and changes `*name` to the file's
 * name within that. */
static tac_files layer_of(layers *all, const char **name)
{
    const char *within = NULL;
    int32_t number = tac_add_on_of(*name, &within);
    if (!number || number > all->count) return all->base;
    location *add_on = &all->add_ons[number - 1];
    *name = strcmp(within, TAC_ADD_ON_ENTRY) ? within : add_on->entry;
    return tac_folder_files(&add_on->folder);
}

static bool read_layered(void *context, const char *name, tac_bytes *bytes, tac_error *error)
{
    tac_files files = layer_of(context, &name);
    return files.read(files.context, name, bytes, error);
}

static const char *layered_path(void *context, const char *name)
{
    tac_files files = layer_of(context, &name);
    return files.path_of ? files.path_of(files.context, name) : name;
}

static void list_layered(void *context, const char *folder, void (*visit)(void *, const char *),
                         void *visitor)
{
    tac_files files = layer_of(context, &folder);
    if (files.list) files.list(files.context, folder, visit, visitor);
}

tac_content *tac_content_load_over(const tac_content_desc *desc, const char *const *add_ons,
                                   int32_t add_on_count, tac_error *error)
{
    TAC_ASSERT(desc && add_on_count >= 0 && (add_ons || !add_on_count));
    if (!add_on_count) return tac_content_load(desc, error);
    layers all = {desc->files};
    tac_arena arena = {0};
    bool found =
        add_on_count <= TAC_MAX_ADD_ONS ||
        TAC_FAIL(error, TAC_ERROR_LIMIT, "a game takes at most %d add-ons", TAC_MAX_ADD_ONS);
    for (; found && all.count < add_on_count; all.count++)
        found =
            locate(add_ons[all.count], TAC_ADD_ON_ENTRY, &arena, &all.add_ons[all.count], error);
    tac_content_desc layered = *desc;
    layered.files = (tac_files){&all,      read_layered, layered_path,
                                all.count, list_layered, desc->files.converter};
    tac_content *content = found ? tac_content_load(&layered, error) : NULL;
    for (int32_t i = 0; i < all.count; i++) tac_buffer_free(&all.add_ons[i].folder.contents);
    tac_arena_free(&arena);
    return content;
}

tac_content *tac_content_load_path(const char *path, const char *const *add_ons,
                                   int32_t add_on_count, const tac_content_desc *desc,
                                   tac_error *error)
{
    TAC_ASSERT(path);
    const tac_content_desc defaults = {.natives = tac_kit()};
    if (!desc) desc = &defaults;
    tac_arena arena = {0};
    location game = {0};
    tac_content *content = NULL;
    if (locate(path, "game.xml", &arena, &game, error)) {
        tac_content_desc from_disk = *desc;
        from_disk.files = tac_folder_files(&game.folder);
        from_disk.files.converter = desc->files.converter;
        from_disk.entry = game.entry;
        content = tac_content_load_over(&from_disk, add_ons, add_on_count, error);
    }
    tac_buffer_free(&game.folder.contents);
    tac_arena_free(&arena);
    return content;
}
