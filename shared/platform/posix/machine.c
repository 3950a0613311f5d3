/* This machine, its user, and where the programs are. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
#include "platform/machine.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "platform/paths.h"

#define OWN_PROGRAM "/proc/self/exe"

enum { MAX_PROCESSORS = 1024, LARGE_PAGE = 2 << 20 };

void tac_machine_name(char *out, size_t size)
{
    TAC_ASSERT(size > 0);
    out[0] = '\0';
    gethostname(out, size);
    out[size - 1] = '\0';
}

int32_t tac_processor_count(void)
{
    long count = sysconf(_SC_NPROCESSORS_ONLN);
    return count < 1 ? 1 : count > MAX_PROCESSORS ? MAX_PROCESSORS : (int32_t)count;
}

void tac_memory_prefer_large_pages(void *memory, size_t size)
{
    size_t lead = -(uintptr_t)memory % LARGE_PAGE;
    if (size < lead + LARGE_PAGE) return;
#ifdef MADV_HUGEPAGE
    madvise((char *)memory + lead, (size - lead) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
}

const char *tac_user_name(void)
{
    const char *name = getenv("USER");
    return name ? name : "";
}

void tac_user_folder(const char *name, tac_buffer *path)
{
    const char *data = getenv("XDG_DATA_HOME");
    const char *home = getenv("HOME");
    if (data && *data == '/')
        tac_buffer_print(path, "%s/tactus/%s/", data, name);
    else
        tac_buffer_print(path, "%s/.local/share/tactus/%s/", home && *home ? home : ".", name);
}

bool tac_user_folder_make(const char *name, tac_buffer *path, tac_error *error)
{
    size_t start = path->size;
    tac_user_folder(name, path);
    char *folder = (char *)tac_buffer_text(path) + start;
    char *inner = folder + strlen(folder) - strlen(name) - 1;
    /* The outer folder is closed to others first, even if it was there already. */
    char kept = *inner;
    *inner = '\0';
    bool made = tac_folder_make(folder, error);
    if (made) chmod(folder, S_IRWXU);
    *inner = kept;
    made = made && tac_folder_make(folder, error);
    if (made) chmod(folder, S_IRWXU);
    return made;
}

/* The path that the running program was started from, for the caller to free(); or NULL. */
static char *find_program_file(void)
{
#ifdef __linux__
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    if (!tac_path_is_link(OWN_PROGRAM)) return realpath((const char *)getauxval(AT_EXECFN), NULL);
#endif
    char path[4096] = "";
    return readlink(OWN_PROGRAM, path, sizeof path - 1) > 0 ? tac_duplicate(path) : NULL;
}

/* The file's own path is preferred, since `ps` shows its name. If the file has been replaced since
 * the program started, as by a rebuild, only the link in /proc still leads to the same build. */
void tac_own_program(tac_buffer *path)
{
    char *file = find_program_file();
    tac_buffer_print(path, "%s", file && !access(file, X_OK) ? file : OWN_PROGRAM);
    free(file);
}

void tac_sibling_program(const char *build_folder, const char *name, tac_buffer *path)
{
    char *own = find_program_file();
    size_t start = path->size;
    for (int in_tree = 0; own && in_tree < 2 && path->size == start; in_tree++) {
        tac_buffer_print(path, "%.*s%s%s/%s", (int)(tac_path_name(own) - own), own,
                         in_tree ? "../" : ".", in_tree ? build_folder : "", name);
        if (access(tac_buffer_text(path) + start, X_OK) != 0) path->size = start;
    }
    if (path->size == start) tac_buffer_print(path, "%s", name);
    free(own);
}

bool tac_stream_is_terminal(tac_standard_stream stream)
{
    const char *kind = getenv("TERM");
    return isatty(stream == TAC_STANDARD_OUTPUT ? STDOUT_FILENO : STDERR_FILENO) &&
           !(kind && !strcmp(kind, "dumb"));
}
