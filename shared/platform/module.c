/* Loading a module, and refusing one that was built for another major version. */
#include <stdio.h>

#include "base/hash.h"
#include "base/memory.h"
#include "content/loader/natives.h"
#include "platform/files.h"
#include "platform/library.h"
#include "platform/paths.h"
#include <tactus/games.h>
#include <tactus/kit.h>

enum { MAX_MODULE_BYTES = 1 << 30, HIGHEST_MAJOR_VERSION = 99 };

struct tac_modules {
    TAC_ARRAY(const tac_component_desc *) natives;
    tac_arena arena; /* for copies of the modules' descriptors, which have `build` set */
};

typedef tac_natives module_entry(void);

/* <tactus/component.h> adds the major version to the entry point's name, from version 2 on. */
static module_entry *entry_of_version(tac_library *library, int major)
{
    char name[32] = "tac_module";
    if (major > 1) snprintf(name, sizeof name, "tac_module_v%d", major);
    return (module_entry *)tac_library_find(library, name);
}

/* The major version that a library was built for, or 0 if it is not a module. */
static int version_of(tac_library *library)
{
    int major = HIGHEST_MAJOR_VERSION;
    while (major && !entry_of_version(library, major)) major--;
    return major;
}

static module_entry *load_entry(const char *path, tac_error *error)
{
    int own_major = (int)strtol(tac_version(), NULL, 10);
    tac_error failure = {0};
    tac_library *library = tac_library_open(path, &failure);
    module_entry *entry = library ? entry_of_version(library, own_major) : NULL;
    if (entry) return entry;

    /* A module for another version may import functions that this one lacks. The version is then
     * the cause to report, and not the missing function. */
    if (!library) library = tac_library_open_unbound(path);
    int major = library ? version_of(library) : 0;
    if (library) tac_library_close(library);
    if (major && major != own_major)
        tac_error_set(error, TAC_ERROR_VERSION,
                      "the module %s was built for Tactus %d.x, and this is Tactus %s; rebuild it "
                      "with this release's headers",
                      path, major, tac_version());
    else if (failure.status)
        tac_error_set(error, failure.status, "cannot load the module %s", failure.message);
    else
        tac_error_set(error, TAC_ERROR_USAGE, "%s is not a module: it does not define tac_module()",
                      path);
    return NULL;
}

/* The hash is never 0, which stands for a built-in component. */
static bool hash_file(const char *path, uint64_t *build, tac_error *error)
{
    if (tac_path_kind_of(path) == TAC_PATH_FOLDER)
        return TAC_FAIL(error, TAC_ERROR_USAGE,
                        "%s is a folder; --module takes a shared object, and --mod an add-on",
                        path);
    tac_buffer file = {0};
    bool read = tac_file_read(path, MAX_MODULE_BYTES, &file, error);
    *build = tac_hash_bytes(file.data, file.size) | 1;
    tac_buffer_free(&file);
    return read;
}

tac_modules *tac_modules_create(void)
{
    tac_modules *modules = TAC_NEW(tac_modules);
    tac_natives kit = tac_kit();
    for (int32_t i = 0; i < kit.count; i++) TAC_APPEND(modules->natives, kit.items[i]);
    return modules;
}

void tac_modules_destroy(tac_modules *modules)
{
    if (!modules) return;
    free(modules->natives.items);
    tac_arena_free(&modules->arena);
    free(modules);
}

static int32_t find_native(const tac_modules *modules, const char *name)
{
    for (int32_t i = 0; i < modules->natives.count; i++)
        if (!strcmp(modules->natives.items[i]->name, name)) return i;
    return -1;
}

/* A module's component hides a built-in of the same name, so that a new built-in breaks no game. */
bool tac_modules_load(tac_modules *modules, const char *path, tac_error *error)
{
    TAC_ASSERT(modules && path);
    uint64_t build = 0;
    module_entry *entry = hash_file(path, &build, error) ? load_entry(path, error) : NULL;
    if (!entry) return false;
    tac_natives own = entry();
    if (!tac_natives_check(own, error)) {
        tac_error_prefix(error, "%s", path);
        return false;
    }
    for (int32_t i = 0; i < own.count; i++) {
        tac_component_desc *native =
            tac_arena_copy(&modules->arena, own.items[i], 1, sizeof *native);
        native->build = build;
        int32_t place = find_native(modules, native->name);
        uint64_t holder = place < 0 ? 0 : modules->natives.items[place]->build;
        if (holder && holder != build)
            return TAC_FAIL(error, TAC_ERROR_USAGE, "%s and an earlier module both define %s", path,
                            native->name);
        if (place >= 0 && !holder)
            modules->natives.items[place] = native;
        else
            TAC_APPEND(modules->natives, native);
    }
    return true;
}

tac_natives tac_modules_natives(const tac_modules *modules)
{
    return (tac_natives){modules->natives.items, modules->natives.count};
}
