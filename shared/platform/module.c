/* Loading a module. */
#include "platform/module.h"

#include <dlfcn.h>
#include <string.h>

#include "base/hash.h"
#include "content/natives.h"
#include "platform/files.h"

enum { MAX_MODULE_BYTES = 1 << 30 };

typedef tac_natives module_entry(void);

static module_entry *find_entry(const char *path, tac_error *error)
{
    /* A name with no slash would be looked for among the system's libraries. */
    tac_buffer exact = {0};
    tac_buffer_print(&exact, "%s%s", strchr(path, '/') ? "" : "./", path);
    void *library = dlopen(tac_buffer_text(&exact), RTLD_NOW | RTLD_LOCAL);
    tac_buffer_free(&exact);
    void *symbol = library ? dlsym(library, "tac_module") : NULL;
    if (!library)
        tac_error_set(error, TAC_ERROR_USAGE, "cannot load the module %s", dlerror());
    else if (!symbol)
        tac_error_set(error, TAC_ERROR_USAGE, "%s is not a module: it does not define tac_module()",
                      path);
    module_entry *entry = NULL;
    memcpy(&entry, &symbol, sizeof entry);
    return entry;
}

static bool fingerprint(const char *path, uint64_t *build, tac_error *error)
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

bool tac_module_load(const char *path, tac_arena *arena, tac_natives *natives, tac_error *error)
{
    uint64_t build = 0;
    module_entry *entry = fingerprint(path, &build, error) ? find_entry(path, error) : NULL;
    if (!entry) return false;
    tac_natives own = entry();
    if (!tac_natives_check(own, error)) {
        tac_error_prefix(error, "%s", path);
        return false;
    }
    const tac_component_desc **items = TAC_ARENA_NEW(arena, const tac_component_desc *, own.count);
    for (int32_t i = 0; i < own.count; i++) {
        tac_component_desc *copy = tac_arena_copy(arena, own.items[i], 1, sizeof *copy);
        copy->build = build;
        items[i] = copy;
    }
    *natives = (tac_natives){items, own.count};
    return true;
}
