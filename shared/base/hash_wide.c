/* XXH3 compiled for the vector unit: about twice as fast as the shared library's build. */
#include "base/hash.h"

#ifndef __clang_analyzer__ /* which would otherwise review the library's code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t tac_hash_bytes_wide(const void *data, size_t size) { return XXH3_64bits(data, size); }
