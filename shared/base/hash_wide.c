/* XXH3 compiled for the vector unit: about twice as fast as the shared library's build. */
#include "base/hash.h"

/* Columns are hashed 4 KiB at a time, one block after another. Looking two blocks ahead more than
 * doubles the speed on one that has left the cache. */
#define XXH_PREFETCH_DIST 8192

#ifndef __clang_analyzer__ /* which would otherwise review the library's code */
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t tac_hash_bytes_wide(const void *data, size_t size) { return XXH3_64bits(data, size); }
