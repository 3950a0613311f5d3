/* Input files, as <tactus/disk.h> declares them. */
#include <tactus/disk.h>

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "platform/posix/descriptor.h"

struct tac_input_file {
    int descriptor;
};

tac_input_file *tac_input_file_open(const char *path, tac_error *error)
{
    TAC_ASSERT(path);
    /* Without O_NONBLOCK, opening a named pipe would wait for a writer. */
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
    } else if (!S_ISREG(status.st_mode)) {
        tac_error_set(error, TAC_ERROR_USAGE, "%s is %s, not a replay file", path,
                      S_ISDIR(status.st_mode) ? "a folder" : "a pipe or a device");
    } else {
        tac_input_file *file = TAC_NEW(tac_input_file);
        file->descriptor = descriptor;
        return file;
    }
    if (descriptor >= 0) close(descriptor);
    return NULL;
}

static uint64_t input_size(void *context)
{
    struct stat status;
    return fstat(((tac_input_file *)context)->descriptor, &status) ? 0 : (uint64_t)status.st_size;
}

static bool input_read(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    return tac_descriptor_read_at(((tac_input_file *)context)->descriptor, offset, out, size,
                                  error);
}

tac_storage tac_input_file_storage(tac_input_file *file)
{
    TAC_ASSERT(file);
    return (tac_storage){file, input_size, input_read};
}

void tac_input_file_close(tac_input_file *file)
{
    if (file) close(file->descriptor);
    free(file);
}
