/* Reading whole files, and the loops that read and write through a descriptor. */
#include "platform/files.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "platform/paths.h"
#include "platform/posix/descriptor.h"

enum { READ_BYTES = 64 << 10 };

bool tac_fail_to_write(tac_error *error, const char *path, int cause)
{
    if (cause == EEXIST) return tac_fail_file_exists(error, path);
    return TAC_FAIL(error, cause == EISDIR ? TAC_ERROR_USAGE : TAC_ERROR_DISK,
                    "cannot write %s: %s", path, strerror(cause));
}

size_t tac_descriptor_write(int descriptor, tac_bytes bytes)
{
    size_t done = 0;
    while (done < bytes.size) {
        ssize_t put = write(descriptor, bytes.data + done, bytes.size - done);
        if (put < 0 && errno != EINTR) break;
        done += put > 0 ? (size_t)put : 0;
    }
    return done;
}

bool tac_descriptor_read(int descriptor, size_t max_size, tac_buffer *out)
{
    for (ssize_t got = 1; got && out->size <= max_size;) {
        got = read(descriptor, tac_buffer_reserve(out, READ_BYTES), READ_BYTES);
        if (got < 0 && errno != EINTR) return false;
        if (got > 0) out->size += (size_t)got;
    }
    return true;
}

bool tac_descriptor_read_at(int descriptor, uint64_t offset, void *out, size_t size,
                            tac_error *error)
{
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (uint8_t *)out + done, size - done, (off_t)(offset + done));
        if (got < 0 && errno == EINTR) continue;
        if (got <= 0)
            return TAC_FAIL(error, TAC_ERROR_DISK, "cannot read the file: %s",
                            got ? strerror(errno) : "it has shrunk");
        done += (size_t)got;
    }
    return true;
}

static bool read_whole(int descriptor, const char *name, size_t max_size, tac_buffer *out,
                       tac_error *error)
{
    out->size = 0;
    if (!tac_descriptor_read(descriptor, max_size, out))
        return TAC_FAIL(error, errno == EISDIR ? TAC_ERROR_USAGE : TAC_ERROR_DISK,
                        "cannot read %s: %s", name, strerror(errno));
    return out->size <= max_size ||
           TAC_FAIL(error, TAC_ERROR_LIMIT, "%s is larger than the limit of %zu MiB", name,
                    max_size >> 20);
}

bool tac_file_read(const char *path, size_t max_size, tac_buffer *out, tac_error *error)
{
    TAC_ASSERT(path && out);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        tac_error_set(error, TAC_ERROR_NOT_FOUND, "cannot open %s: %s", path, strerror(errno));
        tac_path_suggest(path, error);
        return false;
    }
    bool whole = read_whole(descriptor, path, max_size, out, error);
    close(descriptor);
    return whole;
}

bool tac_standard_input_read(size_t max_size, tac_buffer *out, tac_error *error)
{
    return read_whole(STDIN_FILENO, "standard input", max_size, out, error);
}
