/* The names by which one file of a game refers to another. */
#include <string.h>

#include "content/xml/xml.h"

const char *tac_join_names(tac_arena *arena, const char *includer, const char *name)
{
    TAC_ASSERT(includer && name);
    const char *slash = strrchr(includer, '/');
    tac_buffer path = {0};
    tac_buffer_append(&path, includer, slash ? (size_t)(slash + 1 - includer) : 0);
    while (*name) {
        size_t length = strcspn(name, "/\\");
        size_t last = path.size ? path.size - 1 : 0;
        while (last && path.data[last - 1] != '/') last--;
        bool up = length == 2 && !strncmp(name, "..", 2);
        if (up && path.size && strcmp(tac_buffer_text(&path) + last, "../") != 0)
            path.size = last;
        else if (length && (length > 1 || *name != '.'))
            tac_buffer_print(&path, "%.*s%s", (int)length, name, name[length] ? "/" : "");
        name += length + (name[length] != '\0');
    }
    const char *joined = tac_arena_duplicate(arena, tac_buffer_text(&path));
    tac_buffer_free(&path);
    return joined;
}

bool tac_is_relative_name(const char *name)
{
    return *name && *name != '/' && *name != '\\' && name[1] != ':';
}
