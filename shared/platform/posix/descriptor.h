/* What the files of posix/ share for working with file descriptors. */
#ifndef TAC_PLATFORM_POSIX_DESCRIPTOR_H
#define TAC_PLATFORM_POSIX_DESCRIPTOR_H

#include "base/bytes.h"

/* Writes as much as it can, and returns how much. If that is not all, errno says why. */
size_t tac_descriptor_write(int descriptor, tac_bytes bytes);
/* Appends what it reads, until the end or until the buffer holds over `max_size`. If it returns
 * false, errno says why. */
bool tac_descriptor_read(int descriptor, size_t max_size, tac_buffer *out);
/* Reads exactly `size` bytes from a place in a file. */
bool tac_descriptor_read_at(int descriptor, uint64_t offset, void *out, size_t size,
                            tac_error *error);
/* Sets the error that an errno from writing to the path calls for. Always returns false. */
bool tac_fail_to_write(tac_error *error, const char *path, int cause);

#endif
