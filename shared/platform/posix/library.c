/* Shared libraries, over dlopen. A tac_library is dlopen's handle. */
#include "platform/library.h"

#include <dlfcn.h>

#include "base/bytes.h"

static tac_library *open_exactly(const char *path, int binding)
{
    /* A name with no slash would be searched for among the system's libraries. */
    tac_buffer exact = {0};
    tac_buffer_print(&exact, "%s%s", strchr(path, '/') ? "" : "./", path);
    tac_library *library = dlopen(tac_buffer_text(&exact), binding | RTLD_LOCAL);
    tac_buffer_free(&exact);
    return library;
}

tac_library *tac_library_open(const char *path, tac_error *error)
{
    tac_library *library = open_exactly(path, RTLD_NOW);
    if (!library) tac_error_set(error, TAC_ERROR_USAGE, "%s", dlerror());
    return library;
}

tac_library *tac_library_open_unbound(const char *path) { return open_exactly(path, RTLD_LAZY); }

void tac_library_close(tac_library *library) { dlclose(library); }

tac_library_function *tac_library_find(tac_library *library, const char *name)
{
    TAC_ASSERT(library); /* dlsym would take NULL to mean the program itself */
    void *symbol = dlsym(library, name);
    tac_library_function *function = NULL;
    memcpy(&function, &symbol, sizeof function);
    return function;
}
