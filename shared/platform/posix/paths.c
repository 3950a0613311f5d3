/* Asking the file system about paths, and making and listing folders. */
#include "platform/paths.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "platform/posix/descriptor.h"

tac_path_kind tac_path_kind_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) return TAC_PATH_MISSING;
    return S_ISDIR(status.st_mode) ? TAC_PATH_FOLDER : TAC_PATH_FILE;
}

bool tac_path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

const char *tac_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void tac_path_remove(const char *path) { remove(path); }

bool tac_same_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int64_t tac_file_time_ns(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) return 0;
    return (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec;
}

bool tac_folder_make(const char *path, tac_error *error)
{
    char *parent = tac_duplicate(path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(parent, 0777);
    }
    free(parent);
    int cause = mkdir(path, 0777) ? errno : 0;
    return tac_path_kind_of(path) == TAC_PATH_FOLDER ||
           TAC_FAIL(error, TAC_ERROR_DISK, "cannot make the folder %s: %s", path, strerror(cause));
}

char *tac_folder_make_temporary(tac_error *error)
{
    const char *parent = getenv("TMPDIR");
    tac_buffer path = {0};
    tac_buffer_print(&path, "%s/tactus-XXXXXX", parent && *parent ? parent : "/tmp");
    char *name = (char *)tac_buffer_text(&path);
    if (mkdtemp(name)) return name;
    tac_fail_to_write(error, name, errno);
    tac_buffer_free(&path);
    return NULL;
}

bool tac_folder_visit(const char *folder, void (*visit)(void *context, const char *name),
                      void *context, tac_error *error)
{
    TAC_ASSERT(folder && visit);
    DIR *listing = opendir(folder);
    if (!listing)
        return TAC_FAIL(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", folder, strerror(errno));
    for (const struct dirent *entry = readdir(listing); entry; entry = readdir(listing))
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    closedir(listing);
    return true;
}
