/* The user's folders and our own programs. */
#include "platform/places.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { NS_PER_SECOND = 1000000000, PATH_BYTES = 4096 };

void tac_user_folder(const char *name, tac_buffer *path)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data && *data == '/')
        tac_buffer_print(path, "%s/tactus/%s/", data, name);
    else
        tac_buffer_print(path, "%s/.local/share/tactus/%s/", home && *home ? home : ".", name);
}

const char *tac_user_name(void)
{
    const char *name = getenv("USER");
    return name ? name : "";
}

void tac_sibling_program(const char *folder, const char *name, tac_buffer *path)
{
    char own[PATH_BYTES] = "";
    char *slash = readlink("/proc/self/exe", own, sizeof own - 1) > 0 ? strrchr(own, '/') : NULL;
    size_t start = path->size;
    for (int in_tree = 0; slash && in_tree < 2; in_tree++) {
        tac_buffer_print(path, "%.*s/%s%s/%s", (int)(slash - own), own, in_tree ? "../" : ".",
                         in_tree ? folder : "", name);
        if (!access(tac_buffer_text(path) + start, X_OK)) return;
        path->size = start;
    }
    tac_buffer_print(path, "%s", name);
}

int64_t tac_file_time_ns(const char *path)
{
    struct stat status;
    if (stat(path, &status)) return 0;
    return (int64_t)status.st_mtim.tv_sec * NS_PER_SECOND + status.st_mtim.tv_nsec;
}

void tac_print_time(tac_buffer *out, const char *format, int64_t time_ns)
{
    time_t seconds = time_ns ? (time_t)(time_ns / NS_PER_SECOND) : time(NULL);
    struct tm parts;
    char text[128];
    if (localtime_r(&seconds, &parts))
        tac_buffer_append(out, text, strftime(text, sizeof text, format, &parts));
}
